//! Which choices to try for a kernel.
//!
//! First come stock, the plugin's own choices and both settings of `guard`. Then a grid of depth
//! against L2 prefetch size, which matter most and depend on each other. Then every single change
//! to the best choices so far and, once those are timed, the changes that gained, together.

use ptx_load_opt::{Access, Pointer};
use ptx_load_opt_measure::Launches;
use ptx_load_opt_timer::judge::LEAST_NOISE;

use super::choices::{Choices, DEPTH, DISTANCE, GUARD, L2_PREFETCH, Setting, WIDTH};
use super::choices::{OF_ARGUMENT, OF_KERNEL};

/// The deepest batch for a launch that may fill the GPU.
const DEEP: f64 = 32.0;
/// Registers cost a launch nothing if it takes no more than this share of the GPU.
const SMALL_LAUNCH: f64 = 0.25;

/// Choices that have been built.
pub struct Tried {
    pub choices: Choices,
    /// Names its code.
    pub ptx: String,
    pub speed_up: Option<f64>,
}

/// The deepest batch that can pay, given what is known of the launches.
pub fn deepest(launches: Option<Launches>) -> f64 {
    let Some(Launches { trips, fullness }) = launches else {
        return DEEP;
    };
    let trips = trips.unwrap_or(f64::INFINITY);
    match fullness <= SMALL_LAUNCH {
        true => trips,
        false => trips.min(DEEP),
    }
}

/// For an argument or else the kernel: a value, or else the plugin's own choice.
#[derive(Clone, Copy)]
struct Change<'a>(Option<&'a Pointer>, Setting, Option<&'static str>);

const GUARDED: Change = Change(None, GUARD, Some("true"));

fn changed(base: &Choices, changes: &[Change]) -> Choices {
    let mut new = base.clone();
    for &Change(pointer, (key, _), value) in changes {
        new.set(pointer.map(Pointer::key), key, value);
    }
    new
}

pub struct Search<'a> {
    pub pointers: &'a [Pointer],
    pub tried: &'a [Tried],
    /// The choices to improve on.
    pub best: &'a Choices,
    pub deepest: f64,
}

impl<'a> Search<'a> {
    /// What every kernel needs, in this order.
    pub fn essentials(&self) -> Vec<Choices> {
        self.untried([Choices::stock(), Choices::default()].into_iter())
    }

    fn opening(&self) -> Vec<Choices> {
        let guards = self.values(None, GUARD);
        let guards = guards.map(|guard| changed(&Choices::default(), &[guard]));
        let essentials = self.essentials().into_iter();
        self.untried(essentials.chain(guards).chain([self.best.clone()]))
    }

    /// A short first round for a whole program: each change to the kernel, or to all that it reads,
    /// by itself. Building it may lead to more.
    pub fn broad(&self) -> Vec<Choices> {
        let opening = self.opening();
        if !opening.is_empty() {
            return opening;
        }
        let alone = self.kernel_changes().map(|change| vec![change]);
        let to_all = [(L2_PREFETCH, "256"), (L2_PREFETCH, "0"), (DISTANCE, "2")];
        let to_all = to_all.map(|(setting, value)| self.for_reads(setting, |_| value));
        let steps: Vec<_> = alone.chain(to_all).collect();
        let bases = self.bases();
        let all = steps.iter();
        self.untried(all.flat_map(|step| bases.iter().map(|base| changed(base, step))))
    }

    /// What to build next, the likeliest first. Building it may lead to more.
    pub fn proposals(&self) -> Vec<Choices> {
        let opening = self.opening();
        if !opening.is_empty() {
            return opening;
        }
        let neighbours = self
            .changes()
            .into_iter()
            .map(|change| changed(self.best, &[change]));
        self.untried(
            self.combinations()
                .into_iter()
                .chain(self.grid())
                .chain(neighbours),
        )
    }

    fn find(&self, choices: &Choices) -> Option<&Tried> {
        self.tried.iter().find(|tried| tried.choices == *choices)
    }

    fn untried(&self, all: impl Iterator<Item = Choices>) -> Vec<Choices> {
        let mut untried = Vec::new();
        for choices in all {
            if self.find(&choices).is_none() && !untried.contains(&choices) {
                untried.push(choices);
            }
        }
        untried
    }

    fn read(&self) -> impl Iterator<Item = &'a Pointer> + use<'a> {
        self.pointers
            .iter()
            .filter(|pointer| pointer.access.reads())
    }

    /// The plugin's own choices, and those with every guard if that is other code.
    fn bases(&self) -> Vec<Choices> {
        let default = Choices::default();
        let guarded = changed(&default, &[GUARDED]);
        let code = |choices| self.find(choices).map(|tried| &tried.ptx);
        if code(&guarded) == code(&default) {
            vec![default]
        } else {
            vec![default, guarded]
        }
    }

    fn for_reads(
        &self,
        setting: Setting,
        value: impl Fn(&Pointer) -> &'static str,
    ) -> Vec<Change<'a>> {
        let change = |pointer| Change(Some(pointer), setting, Some(value(pointer)));
        self.read().map(change).collect()
    }

    fn grid(&self) -> Vec<Choices> {
        let mut patterns = vec![Vec::new()];
        let sizes = L2_PREFETCH.1.iter();
        patterns.extend(sizes.map(|&bytes| self.for_reads(L2_PREFETCH, |_| bytes)));
        let only = |one| self.for_reads(L2_PREFETCH, |it| if it == one { "256" } else { "0" });
        patterns.extend(self.read().map(only));

        let (bases, mut grid) = (self.bases(), Vec::new());
        for pattern in &patterns {
            for depth in self.values(None, DEPTH) {
                let of = |base| changed(&changed(base, pattern), &[depth]);
                grid.extend(bases.iter().map(of));
            }
        }
        grid
    }

    /// The plugin's own choice, then each value that can pay.
    fn values(
        &self,
        pointer: Option<&'a Pointer>,
        setting: Setting,
    ) -> impl Iterator<Item = Change<'a>> {
        let is_too_deep = |value: &str| value.parse().is_ok_and(|depth: f64| depth > self.deepest);
        let values = setting.1.iter().copied();
        let values = values.filter(move |value| setting != DEPTH || !is_too_deep(value));
        let all = [None].into_iter().chain(values.map(Some));
        all.map(move |value| Change(pointer, setting, value))
    }

    fn kernel_changes(&self) -> impl Iterator<Item = Change<'a>> {
        OF_KERNEL.iter().flat_map(|&each| self.values(None, each))
    }

    fn changes(&self) -> Vec<Change<'a>> {
        let mut changes = Vec::from_iter(self.kernel_changes());
        for pointer in self.pointers {
            // Only the width matters to stores.
            let applies = |&&setting: &&Setting| match setting == WIDTH {
                true => pointer.access != Access::Unused,
                false => pointer.access.reads(),
            };
            let settings = OF_ARGUMENT.iter().filter(applies);
            changes.extend(settings.flat_map(|&setting| self.values(Some(pointer), setting)));
        }
        changes
    }

    /// The two, three and more changes that gained most, together. They are measured from the
    /// best choices and from the plugin's own, since the best may have been found in the same timing.
    fn combinations(&self) -> Vec<Choices> {
        let gain_of = |base: &Choices, change: Change| {
            Some(self.find(&changed(base, &[change]))?.speed_up? / self.find(base)?.speed_up?)
        };
        let mut gains: Vec<(Change, f64)> = (self.changes().into_iter())
            .filter_map(|change| {
                let gain = gain_of(self.best, change).or(gain_of(&Choices::default(), change))?;
                (gain > 1.0 + LEAST_NOISE).then_some((change, gain))
            })
            .collect();
        // Of two values for one setting, the better is applied later.
        gains.sort_by(|a, b| a.1.total_cmp(&b.1));
        let changes: Vec<Change> = gains.into_iter().map(|(change, _)| change).collect();
        let starts = (0..changes.len().saturating_sub(1)).rev();
        starts
            .map(|start| changed(self.best, &changes[start..]))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use ptx_load_opt::{Input, Target};

    use super::*;

    /// Searches until nothing is left to try, and returns the best choices and the number tried.
    fn search(speed_up: impl Fn(&Choices) -> f64) -> (Choices, usize) {
        let kernel = b"define ptx_kernel void @k(ptr %out, ptr %a, ptr %b, ptr %unused) {
            %x = load i32, ptr %a
            %y = load i32, ptr %b
            %sum = add i32 %x, %y
            store i32 %sum, ptr %out
            ret void
        }";
        let input = Input::new(kernel, "k.ll", &Target::default()).unwrap();
        let pointers = &input.kernels()[0].pointers;
        let (mut tried, mut best) = (Vec::new(), Choices::default());
        loop {
            let proposals = Search {
                pointers,
                tried: &tried,
                best: &best,
                deepest: DEEP,
            }
            .proposals();
            if proposals.is_empty() {
                return (best, tried.len());
            }
            for choices in proposals {
                let speed = speed_up(&choices);
                if speed > speed_up(&best) {
                    best = choices.clone();
                }
                tried.push(Tried {
                    choices,
                    ptx: speed.to_string(),
                    speed_up: Some(speed),
                });
            }
        }
    }

    #[test]
    fn finds_choices_that_pay_only_together_and_adds_those_that_pay_alone() {
        let (best, count) = search(|choices| {
            let has = |argument: Option<&str>, key: &str, value: &str| {
                let values = choices.of(argument.map(String::from));
                values.contains(&(&key.into(), &value.into()))
            };
            let together = has(None, "depth", "16")
                && has(Some("1"), "l2_prefetch", "256")
                && has(Some("2"), "l2_prefetch", "0");
            let gains = [
                together,
                has(Some("2"), "eviction", "\"last\""),
                has(Some("0"), "width", "64"),
            ];
            1.0 + gains.into_iter().filter(|&gained| gained).count() as f64
        });
        let expected = "[kernel.f]\ndepth = 16\nargument.0 = { width = 64 }\nargument.1 = { l2_prefetch = 256 }\n\
                        argument.2 = { l2_prefetch = 0, eviction = \"last\" }\n";
        assert_eq!(best.entry("f"), expected);
        assert!(count < 200, "{count}");
    }

    #[test]
    fn ends_after_one_round_where_nothing_matters() {
        let (best, count) = search(|_| 1.0);
        assert_eq!(best, Choices::default());
        assert!(count < 110, "{count}");
    }
}
