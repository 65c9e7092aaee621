//! Which choices to try for a kernel.
//!
//! First come stock, the plugin's own choices and both settings of `guard`. Then a grid of depth
//! against L2 prefetch size, which matter most and depend on each other. Then every single change
//! to the best choices so far and, once those are timed, the changes that gained, together.

use ptx_load_opt::plan::choices::{ArgumentChoices, Eviction, KernelChoices};
use ptx_load_opt_timer::judge::LEAST_NOISE;

use ptx_load_opt::{Access, Pointer};

const DEPTHS: [u32; 6] = [4, 8, 16, 2, 32, 1];
const L2_SIZES: [u32; 3] = [256, 0, 128];
const DISTANCES: [u32; 4] = [0, 1, 2, 4];
const WIDTHS: [u32; 3] = [128, 64, 32];
const EVICTIONS: [Eviction; 4] = [
    Eviction::Normal,
    Eviction::NoAllocate,
    Eviction::First,
    Eviction::Last,
];

/// Choices that have been built.
pub struct Tried {
    pub choices: KernelChoices,
    /// Names its code.
    pub ptx: String,
    pub speed_up: Option<f64>,
}

pub fn stock() -> KernelChoices {
    KernelChoices {
        optimize: Some(false),
        ..KernelChoices::default()
    }
}

#[derive(Clone, Copy)]
enum Change<'a> {
    Guard(Option<bool>),
    Depth(Option<u32>),
    L2Prefetch(&'a Pointer, Option<u32>),
    Distance(&'a Pointer, Option<u32>),
    Eviction(&'a Pointer, Option<Eviction>),
    Width(&'a Pointer, Option<u32>),
    Nc(&'a Pointer, Option<bool>),
}

fn changed(base: &KernelChoices, changes: &[Change]) -> KernelChoices {
    fn argument<'a>(choices: &'a mut KernelChoices, pointer: &Pointer) -> &'a mut ArgumentChoices {
        choices.arguments.entry(pointer.key()).or_default()
    }
    let mut new = base.clone();
    for &change in changes {
        match change {
            Change::Guard(guard) => new.guard = guard,
            Change::Depth(depth) => new.depth = depth,
            Change::L2Prefetch(pointer, bytes) => argument(&mut new, pointer).l2_prefetch = bytes,
            Change::Distance(pointer, batches) => {
                argument(&mut new, pointer).prefetch_distance = batches
            }
            Change::Eviction(pointer, priority) => argument(&mut new, pointer).eviction = priority,
            Change::Width(pointer, bits) => argument(&mut new, pointer).width = bits,
            Change::Nc(pointer, nc) => argument(&mut new, pointer).nc = nc,
        }
    }
    new.arguments
        .retain(|_, choices| *choices != ArgumentChoices::default());
    new
}

/// The plugin's own choice, then these.
fn settings<T>(values: impl IntoIterator<Item = T>) -> impl Iterator<Item = Option<T>> {
    [None].into_iter().chain(values.into_iter().map(Some))
}

pub struct Search<'a> {
    pub pointers: &'a [Pointer],
    pub tried: &'a [Tried],
    /// The choices to improve on.
    pub best: &'a KernelChoices,
}

impl<'a> Search<'a> {
    /// What to build next, the likeliest first. Building it may lead to more.
    pub fn proposals(&self) -> Vec<KernelChoices> {
        let guards = [true, false]
            .map(|guard| changed(&KernelChoices::default(), &[Change::Guard(Some(guard))]));
        let opening = self.untried(
            [stock(), KernelChoices::default()]
                .into_iter()
                .chain(guards)
                .chain([self.best.clone()]),
        );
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

    fn find(&self, choices: &KernelChoices) -> Option<&Tried> {
        self.tried.iter().find(|tried| tried.choices == *choices)
    }

    fn untried(&self, all: impl Iterator<Item = KernelChoices>) -> Vec<KernelChoices> {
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

    fn grid(&self) -> Vec<KernelChoices> {
        let default = KernelChoices::default();
        let guarded = changed(&default, &[Change::Guard(Some(true))]);
        let code = |choices| self.find(choices).map(|tried| &tried.ptx);
        let bases = if code(&guarded) == code(&default) {
            vec![&default]
        } else {
            vec![&default, &guarded]
        };

        let sizes = |size_of: &dyn Fn(&Pointer) -> u32| -> Vec<Change> {
            self.read()
                .map(|pointer| Change::L2Prefetch(pointer, Some(size_of(pointer))))
                .collect()
        };
        let mut patterns = vec![Vec::new()];
        patterns.extend(L2_SIZES.map(|bytes| sizes(&|_| bytes)));
        patterns.extend(
            self.read()
                .map(|only| sizes(&|pointer| if pointer == only { 256 } else { 0 })),
        );

        let mut grid = Vec::new();
        for pattern in &patterns {
            for depth in settings(DEPTHS) {
                grid.extend(
                    bases
                        .iter()
                        .map(|base| changed(&changed(base, pattern), &[Change::Depth(depth)])),
                );
            }
        }
        grid
    }

    fn changes(&self) -> Vec<Change<'a>> {
        let mut changes = Vec::from_iter(settings([true, false]).map(Change::Guard));
        changes.extend(settings(DEPTHS).map(Change::Depth));
        for pointer in self.read() {
            changes.extend(settings(L2_SIZES).map(|bytes| Change::L2Prefetch(pointer, bytes)));
            changes.extend(settings(DISTANCES).map(|batches| Change::Distance(pointer, batches)));
            changes.extend(settings(EVICTIONS).map(|priority| Change::Eviction(pointer, priority)));
            changes.extend(settings([false, true]).map(|nc| Change::Nc(pointer, nc)));
        }
        for pointer in self
            .pointers
            .iter()
            .filter(|pointer| pointer.access != Access::Unused)
        {
            changes.extend(settings(WIDTHS).map(|bits| Change::Width(pointer, bits)));
        }
        changes
    }

    /// The two, three and more changes that gained most, together. They are measured from the
    /// best choices and from the plugin's own, since the best may have been found in the same timing.
    fn combinations(&self) -> Vec<KernelChoices> {
        let gain_of = |base: &KernelChoices, change: Change| {
            Some(self.find(&changed(base, &[change]))?.speed_up? / self.find(base)?.speed_up?)
        };
        let mut gains: Vec<(Change, f64)> = (self.changes().into_iter())
            .filter_map(|change| {
                let gain =
                    gain_of(self.best, change).or(gain_of(&KernelChoices::default(), change))?;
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
    fn search(speed_up: impl Fn(&KernelChoices) -> f64) -> (KernelChoices, usize) {
        let kernel = b"define ptx_kernel void @k(ptr %out, ptr %a, ptr %b, ptr %unused) {
            %x = load i32, ptr %a
            %y = load i32, ptr %b
            %sum = add i32 %x, %y
            store i32 %sum, ptr %out
            ret void
        }";
        let input = Input::new(kernel, "k.ll", &Target::default()).unwrap();
        let pointers = &input.kernels()[0].pointers;
        let (mut tried, mut best) = (Vec::new(), KernelChoices::default());
        loop {
            let proposals = Search {
                pointers,
                tried: &tried,
                best: &best,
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
            let of = |key: &str| choices.arguments.get(key).copied().unwrap_or_default();
            let together = choices.depth == Some(16)
                && of("1").l2_prefetch == Some(256)
                && of("2").l2_prefetch == Some(0);
            let gains = [
                together,
                of("2").eviction == Some(Eviction::Last),
                of("0").width == Some(64),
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
        assert_eq!(best, KernelChoices::default());
        assert!(count < 90, "{count}");
    }
}
