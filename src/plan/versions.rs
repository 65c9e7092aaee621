//! The versions of a fast copy: one for aligned addresses and, in a loop, one for the rest.

use super::batch::{Batch, Layout, VECTOR, can_shift};
use super::cost;
use super::guard::{Guard, Test};
use super::hints::Hint;
use super::motion::Motion;
use super::pieces::Aligned;
use super::registers::Registers;
use super::room::Effort;
use super::survey::{Context, Survey};
use crate::analysis::alignment::Alignment;
use crate::analysis::given::Source;
use crate::analysis::pattern::Spread;
use crate::analysis::poly::Poly;
use crate::options::Guards;

/// Enough iterations for bytes to fill a vector.
const SAMPLE_DEPTH: i64 = 16;

pub struct Version {
    pub guard: Guard,
    /// Each runs when its predecessor can run no more.
    pub batches: Vec<Batch>,
}

/// A stream's alignment as it is proved, and as a test could make it.
#[derive(Clone, Copy)]
pub struct Widths {
    pub proved: Aligned,
    pub source: Source,
    pub hoped: Aligned,
}

fn alignment_of(bytes: i64) -> i64 {
    1 << bytes.trailing_zeros().min(5)
}

pub fn widths(context: &Context<'_>, survey: &mut Survey<'_>) -> Vec<Widths> {
    let alignment = Alignment::new(
        context.memory,
        &mut survey.atoms,
        survey.region.guard_point(),
    );
    let survey = &*survey;
    let known = |poly: &Poly| alignment.of(&survey.atoms, poly);
    let of_stream = |index: usize| {
        let stream = &survey.streams[index];
        let widest = survey.policy.widest(survey.memory, stream.first());
        let at = |anchor: i64| Aligned {
            anchor,
            bytes: known(&stream.start.plus(anchor))
                .min(known(&stream.unit))
                .min(widest),
        };
        let proved = std::cmp::max_by_key(at(stream.extent().0), at(0), |aligned| aligned.bytes);
        let source = alignment
            .source(
                &survey.atoms,
                &stream.start.plus(proved.anchor),
                proved.bytes,
            )
            .unwrap_or(Source::Proof);
        // A test that passes in only some threads of a warp makes it run both copies.
        let shared = match survey.patterns[index].spread {
            Spread::Bytes(bytes) => alignment_of(bytes),
            Spread::Irregular if survey.region.cycle.is_none() => {
                let is_index = |value: crate::llvm::Value| {
                    !value.ty().is_pointer() && context.divergent.contains(&value)
                };
                let indices = stream
                    .start
                    .terms()
                    .filter_map(|(product, scale)| match *product {
                        [id] if survey.atoms.value(id).is_some_and(is_index) => {
                            Some(known(&Poly::atom(id).times(scale)))
                        }
                        _ => None,
                    });
                indices.min().unwrap_or(widest)
            }
            _ => widest,
        };
        let tested = Aligned {
            anchor: 0,
            bytes: shared.min(widest),
        };
        let may_test = survey.policy.guards != Guards::Never && tested.bytes > proved.bytes;
        Widths {
            proved,
            source,
            hoped: if may_test { tested } else { proved },
        }
    };
    (0..survey.streams.len()).map(of_stream).collect()
}

/// Lays out batches once it is settled what moves.
pub struct Layouts<'a> {
    pub survey: &'a Survey<'a>,
    pub motion: &'a Motion,
    pub widths: &'a [Widths],
}

impl Layouts<'_> {
    /// Whether a stream stays in registers for the whole loop.
    fn is_resident(&self, stream: usize) -> bool {
        let walked = &self.survey.streams[stream];
        self.survey.region.cycle.is_some()
            && walked.is_stationary()
            && (self.motion.sunk[stream] || !walked.stores().any(|store| store.is_movable))
    }

    fn batch(&self, depth: i64, layout: impl Fn(usize) -> Layout) -> Batch {
        let layouts: Vec<_> = (0..self.widths.len())
            .map(|stream| (!self.is_resident(stream)).then(|| layout(stream)))
            .collect();
        let mut batch = Batch::new(self.survey, self.motion, &layouts, depth);
        self.add_hints(&mut batch, cost::L2_PREFETCH_BYTES);
        batch
    }

    fn add_hints(&self, batch: &mut Batch, l2_prefetch: u32) {
        let depth = batch.depth;
        for load in batch
            .loads
            .iter_mut()
            .filter(|load| self.survey.streams[load.stream].is_global)
        {
            let choices = self
                .survey
                .policy
                .of_access(self.survey.memory, load.piece.cells[0].access);
            let suggested = (cost::is_streamed(self.survey, load.stream)
                && load.piece.size >= VECTOR)
                .then_some(l2_prefetch);
            // A hint makes it one instruction, where llc would have split it.
            if load.is_shifted || load.piece.size <= self.survey.policy.target.widest_load() {
                load.hint = Hint::choose(self.survey.policy, choices, suggested);
            }
            let stream = &self.survey.streams[load.stream];
            let suggested = load
                .hint
                .l2_prefetch
                .filter(|_| load.is_shifted)
                .map_or(0, |_| cost::prefetch_distance(stream, depth));
            let is_walked = self.survey.region.cycle.is_some() && !stream.is_stationary();
            load.prefetch = if is_walked {
                choices.prefetch_distance.map_or(suggested, i64::from)
            } else {
                0
            };
        }
    }

    pub fn resident(&self) -> Batch {
        let layout = |stream: usize| {
            self.is_resident(stream)
                .then_some(Layout::Aligned(self.widths[stream].proved))
        };
        Batch::new(
            self.survey,
            self.motion,
            &(0..self.widths.len()).map(layout).collect::<Vec<_>>(),
            1,
        )
    }

    fn hoped(&self, depth: i64) -> Batch {
        self.batch(depth, |stream| Layout::Aligned(self.widths[stream].hoped))
    }

    pub fn sample(&self) -> Batch {
        self.hoped(if self.survey.region.cycle.is_some() {
            SAMPLE_DEPTH
        } else {
            1
        })
    }

    /// The fewest iterations after which every widened stream is aligned again.
    fn filling(&self, batch: &Batch) -> i64 {
        let is_shifted = |stream: usize| {
            batch
                .loads
                .iter()
                .any(|load| load.stream == stream && load.is_shifted)
        };
        let of_stream = |stream: usize| {
            Some(
                batch.widest(stream).filter(|_| !is_shifted(stream))?
                    / alignment_of(self.survey.streams[stream].stride.as_constant()?),
            )
        };
        (0..self.widths.len())
            .filter_map(of_stream)
            .fold(1, i64::max)
    }

    /// The depth of the batch that follows `deep`. It divides `deep`'s, which thus leaves every
    /// stream as aligned as that batch needs it.
    fn tail_depth(&self, deep: &Batch) -> i64 {
        match cost::shallow_depth(self.survey, deep.depth, self.filling(deep)) {
            shallow if deep.depth % shallow == 0 => shallow,
            _ => 1 << deep.depth.trailing_zeros(),
        }
    }

    fn alignment_tests(&self, batches: &[Batch]) -> Guard {
        let mut guard = Guard::default();
        for (index, stream) in self.survey.streams.iter().enumerate() {
            let Widths { proved, hoped, .. } = self.widths[index];
            let Some(bytes) = batches.iter().filter_map(|batch| batch.widest(index)).max() else {
                continue;
            };
            if bytes <= proved.bytes && (proved.anchor - hoped.anchor) % bytes == 0 {
                continue;
            }
            // With the pitch in the test, all threads of a warp agree.
            let pitch = match &self.survey.patterns[index].spread {
                Spread::Pitch(pitch) if self.survey.is_at_hand(pitch) => pitch.clone(),
                _ => Poly::default(),
            };
            for poly in [&stream.start, &stream.unit, &pitch]
                .map(|poly| poly.modulo(bytes))
                .into_iter()
                .filter(|poly| !poly.is_zero())
            {
                guard.add(
                    Test::Multiple(poly, bytes),
                    format!("`{}` is aligned to {bytes} bytes", self.survey.name(index)),
                );
            }
        }
        guard
    }

    pub fn aligned(&self, depth: i64) -> Version {
        let mut batches = vec![self.hoped(depth)];
        let shallow = self.tail_depth(&batches[0]);
        batches.extend((shallow < depth).then(|| self.hoped(shallow)));
        Version {
            guard: self.alignment_tests(&batches),
            batches,
        }
    }

    /// The version that needs no more alignment than is proved. Its batches are as deep as
    /// `is_small` allows.
    fn unaligned(&self, depth: i64, is_small: impl Fn(&Batch) -> bool) -> Version {
        let survey = self.survey;
        let proved = |stream: usize| Layout::Aligned(self.widths[stream].proved);
        let shifts = |stream: usize, depth: i64| {
            let walked = &survey.streams[stream];
            self.widths[stream].proved.bytes < VECTOR
                && survey.policy.widest(survey.memory, walked.first()) >= VECTOR
                && cost::shifting_pays(survey, stream, depth)
                && can_shift(survey.memory.function.module(), walked)
        };
        let shifted = |depth: i64| {
            self.batch(depth, |stream| {
                if shifts(stream, depth) {
                    Layout::Shifted
                } else {
                    proved(stream)
                }
            })
        };
        let depths =
            || std::iter::successors(Some(depth), |&depth| (depth > 1).then_some(depth / 2));
        let narrow = || {
            depths()
                .map(|depth| self.batch(depth, proved))
                .find(|batch| batch.depth == 1 || is_small(batch))
        };
        let deep = depths()
            .map(shifted)
            .find(|batch| batch.reserve > 0 && is_small(batch))
            .or_else(narrow)
            .unwrap_or_default();
        let depth = deep.depth;
        let tail = self.batch(self.tail_depth(&deep), proved);
        let mut batches = Vec::new();
        if deep.reserve > 0 {
            // Windows reach back too, so some iterations must have gone before.
            // They leave every stream aligned for both of the batches that follow.
            let (until, lead) = (
                Some(deep.reserve),
                self.filling(&deep).max(self.filling(&tail)),
            );
            // A loop that is too short for them must be too short for the windows.
            debug_assert!(lead <= depth);
            batches.push(Batch {
                until,
                ..self.batch(lead, proved)
            });
        }
        let has_tail = tail.depth < depth || deep.reserve > 0;
        batches.push(deep);
        batches.extend(has_tail.then_some(tail));
        Version {
            guard: Guard::default(),
            batches,
        }
    }

    /// Has L2 fetch further ahead for as long as much of a row remains or, if threads are few
    /// anyway, throughout.
    fn favour_long_rows(&self, batches: &mut Vec<Batch>, is_roomy: bool) {
        let mut long = batches[0].clone();
        self.add_hints(&mut long, cost::LONG_L2_PREFETCH_BYTES);
        let differs = long
            .loads
            .iter()
            .zip(&batches[0].loads)
            .any(|(a, b)| a.hint != b.hint);
        match cost::long_row_trips(self.survey).filter(|_| differs) {
            Some(_) if is_roomy => batches[0] = long,
            Some(reserve) => batches.insert(0, Batch { reserve, ..long }),
            None => {}
        }
    }

    /// The versions of a loop, and whether any of them pays.
    pub fn of_loop(
        &self,
        registers: &Registers,
        resident: &Batch,
        is_roomy: bool,
        only_aligned: bool,
    ) -> (Vec<Version>, bool) {
        let Layouts { survey, motion, .. } = *self;
        let is_chosen = survey.policy.choices.depth.is_some();
        let depth = cost::depth(survey, motion, &self.sample(), registers.peak(), is_roomy);
        let is_small = survey.room.effort == Effort::SmallBatches;
        let (depth, only_aligned) = match is_small {
            true => ((depth / 2).max(1), true),
            false => (depth, only_aligned),
        };
        let pays = |version: &Version| {
            let moves = |batch: &Batch| is_chosen && batch.transfers().next().is_some();
            version
                .batches
                .iter()
                .any(|batch| moves(batch) || cost::loop_pays(survey, motion, resident, batch))
        };
        let taken = registers.taken(survey);
        let mut aligned = self.aligned(depth);
        self.favour_long_rows(&mut aligned.batches, is_roomy);
        let unaligned = self.unaligned(depth, |batch| {
            cost::unaligned_batch_fits(survey, motion, batch, taken, is_roomy || is_chosen)
        });
        let has_use = !only_aligned && cost::unaligned_version_pays(survey) && pays(&unaligned);
        let versions = match (has_use, aligned.guard.is_empty()) {
            (true, false) => vec![aligned, unaligned],
            // Where no test of alignment is allowed, windows still widen.
            (true, true)
                if unaligned.batches[0].until.is_some() && cost::has_regular_rows(survey) =>
            {
                vec![unaligned]
            }
            _ => vec![aligned],
        };
        let any_pays = versions.iter().any(pays);
        (versions, any_pays)
    }
}
