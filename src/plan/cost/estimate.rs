//! What a region costs and what a batch would gain.

use super::Loss;
use super::model::Model;
use crate::analysis::effects::is_marker;
use crate::analysis::pattern::Spread;
use crate::analysis::poly::Poly;
use crate::analysis::streams::Stream;
use crate::llvm::{Op, Value};
use crate::plan::legality::facts::Facts;
use crate::plan::legality::motion::Motion;
use crate::plan::schedule::Version;
use crate::plan::schedule::batch::{Batch, Load};
use crate::plan::schedule::outline::Subject;

#[derive(Clone, Copy)]
pub(crate) struct Estimate<'a> {
    pub model: &'a Model,
    pub subject: Subject<'a>,
}

pub(super) fn loaded_words(motion: &Motion, batch: &Batch) -> i64 {
    batch.loads.iter().map(Load::words).sum::<i64>() + batch.interleave * motion.early.len() as i64
}

/// Whether a trace pays that saves these accesses and waits. `scale_four` saves 6 and 3 for a few
/// tests, and reaches 2.4.
pub fn trace_pays(saved: usize, waits: usize, tests: usize) -> bool {
    (saved >= 2 || waits >= 2) && 2 * saved + 4 * waits >= tests
}

impl<'a> Estimate<'a> {
    pub fn facts(self) -> &'a Facts {
        self.subject.facts
    }

    pub fn rereads_rows(self) -> bool {
        let subject = self.subject;
        (subject.streams()).any(|stream| {
            subject.is_row_walk(stream) && subject.outline.patterns[stream].is_revisited
        })
    }

    /// Whether it has an exact division or root.
    pub fn calls_subroutine(self) -> bool {
        let is_exact = |name: String| {
            !name.contains("approx")
                && [".sqrt.", ".div.", ".rcp."]
                    .iter()
                    .any(|part| name.contains(part))
        };
        self.facts()
            .region
            .instructions
            .iter()
            .any(|at| at.op() == Op::FDiv || at.intrinsic().is_some_and(is_exact))
    }

    /// How often the source's loop body is repeated in the region, going by its streams.
    pub fn unrolling(self) -> i64 {
        let moving = self
            .facts()
            .streams
            .iter()
            .filter(|stream| !stream.is_stationary());
        let repeats = moving.map(|stream| stream.loads().count().max(stream.stores().count()));
        repeats
            .min()
            .unwrap_or(1)
            .clamp(1, self.model.least_iterations as usize) as i64
    }

    /// The iterations of a loop that is short and always as long, and so is one batch.
    pub fn few_fixed_trips(self) -> Option<i64> {
        let trips = self.facts().trips.count.as_constant()?;
        (2..=self.model.least_iterations)
            .contains(&(trips * self.unrolling()))
            .then_some(trips)
    }

    /// The fewest iterations for which a loop's guard is worth testing.
    pub fn least_trips(self) -> i64 {
        self.few_fixed_trips()
            .unwrap_or(self.model.least_iterations / self.unrolling())
    }

    /// What is positive if a loop is long enough for this version. Fails if it never is.
    pub fn screen(self, version: &Version) -> Result<Vec<Poly>, Loss> {
        let Facts { atoms, trips, .. } = self.facts();
        let smallest = version.batches().last().map_or(1, |batch| batch.interleave);
        let least = self.least_trips().max(smallest);
        match atoms.bounds(&trips.count) {
            Some((_, most)) if most < least => Err(Loss::Short),
            _ => Ok(trips.screen(atoms, least)),
        }
    }

    /// The iterations of the batch that takes what the main one leaves.
    pub fn remainder_interleave(self) -> i64 {
        let wanted = self.model.remainder_iterations / self.unrolling();
        self.few_fixed_trips().unwrap_or(1 << wanted.max(1).ilog2())
    }

    /// Whether a loop is only what unrolling left over.
    pub fn is_leftover(self) -> bool {
        let of = self
            .facts()
            .region
            .cycle
            .and_then(|cycle| self.subject.memory.analyses.loop_of(cycle.header));
        let max_trips = of.and_then(|of| self.subject.memory.analyses.max_trip_count(of));
        max_trips.is_some_and(|trips| i64::from(trips) < self.model.least_iterations)
            && self.facts().trips.count.as_constant().is_none()
    }

    /// How many more words a batch keeps live than the original.
    pub fn added_words(self, motion: &Motion, promoted: &Batch, batch: &Batch) -> i64 {
        let in_flight = loaded_words(motion, batch);
        // Without stores, the original was free to issue the loads of one pass together too.
        let has_stores = self.facts().streams.iter().any(Stream::is_written);
        let before = if has_stores {
            0
        } else {
            in_flight / batch.interleave
        };
        promoted.loads.iter().map(Load::words).sum::<i64>() + in_flight - before
    }

    /// The words that a batch for misaligned addresses keeps live.
    pub fn misaligned_words(self, motion: &Motion, batch: &Batch) -> i64 {
        // Bytes take one more round of shifts and are unpacked; doubles take aligned pairs of registers.
        let realigned = batch.loads.iter().filter(|load| load.is_realigned());
        let shifting = realigned.map(|load| match load.at.piece.alignment {
            ..4 if load.at.piece.cells[0].size < 4 => 12,
            4 => 0,
            _ => 4,
        });
        // What a whole warp shares is in L1, and ptxas loads it late.
        let is_shared = |load: &&Load| *self.subject.spread(load.at.stream) == Spread::Bytes(0);
        let shared: i64 = batch.loads.iter().filter(is_shared).map(Load::words).sum();
        loaded_words(motion, batch) + shifting.max().unwrap_or(0) - shared / 2
    }

    /// Whether a loop gains from a version for misaligned addresses. Scalar stores along a row leave
    /// little to gain: `scan_rows` 1.04.
    pub fn misaligned_version_pays(self) -> bool {
        let writes_row = |stream: usize| {
            self.facts().streams[stream].is_written() && self.subject.is_row_walk(stream)
        };
        !self.subject.streams().any(writes_row)
            && !self.calls_subroutine()
            && self.few_fixed_trips().is_none()
    }

    /// Whether windows pay with no aligned version beside them: `ragged_row_norm` has 0.85 on an H100.
    pub fn has_regular_rows(self) -> bool {
        self.subject
            .outline
            .patterns
            .iter()
            .all(|pattern| pattern.spread != Spread::Irregular)
    }

    /// Whether each thread walks bytes from a start that it has loaded, as strings have them.
    pub fn has_ragged_bytes(self) -> bool {
        self.subject.streams().any(|stream| {
            *self.subject.spread(stream) == Spread::Irregular
                && self.facts().streams[stream].first().alignment() == 1
        })
    }

    fn work(self) -> usize {
        let of_instruction = |at: &Value| match at.op() {
            Op::UDiv | Op::SDiv | Op::URem | Op::SRem if at.operand(1).as_integer().is_none() => {
                self.model.division_work
            }
            _ => usize::from(!is_marker(*at)),
        };
        self.facts()
            .region
            .instructions
            .iter()
            .map(of_instruction)
            .sum()
    }

    pub fn loop_pays(self, motion: &Motion, promoted: &Batch, batch: &Batch) -> bool {
        let accesses = self
            .facts()
            .streams
            .iter()
            .map(|stream| stream.accesses.len())
            .sum::<usize>()
            + self.facts().loose.len();
        // ptxas itself overlaps the loads of a loop that has a constant step, one exit and no stores.
        let is_serial = self.facts().trips.has_runtime_step()
            || self.facts().trips.has_side_exits()
            || self
                .facts()
                .region
                .instructions
                .iter()
                .any(|&at| !self.subject.memory.effect(at).writes.is_empty());
        let overlaps_latency = is_serial
            && (batch.interleave > 1 || self.unrolling() >= self.model.remainder_iterations)
            && loaded_words(motion, batch) > 0
            && self.work() <= self.model.light_work * accesses;
        // Widening only what a whole warp shares is too little for an inner loop: `convolve_2d` 0.90.
        let counts = |stream: usize| {
            !self.subject.is_nested()
                || self.subject.outline.patterns[stream].spread != Spread::Bytes(0)
        };
        let widens = batch
            .transfers()
            .any(|transfer| transfer.piece.is_wide() && counts(transfer.stream));
        (widens || overlaps_latency || !promoted.is_empty())
            && self.work() <= self.model.heavy_work * accesses
    }

    /// How often a trace waits for a load only because a store comes first.
    pub fn waits(self, motion: &Motion) -> usize {
        let (mut waits, mut stored, mut is_blocked) = (0, Vec::new(), false);
        for &instruction in &self.facts().region.instructions {
            match self.facts().access(instruction) {
                Some((stream, access)) if !access.writes && motion.moves(stream, access) => {
                    let is_tested = |&other: &usize| {
                        motion
                            .apart
                            .contains(&(stream.min(other), stream.max(other)))
                    };
                    if is_blocked || stored.iter().flatten().any(is_tested) {
                        (waits, is_blocked) = (waits + 1, false);
                        stored.clear();
                    }
                }
                found if instruction.op() == Op::Store => {
                    stored.push(found.map(|(stream, _)| stream))
                }
                _ => {
                    is_blocked |= !stored.is_empty()
                        && instruction.is_terminator()
                        && instruction.block().branch().is_some()
                }
            }
        }
        waits
    }

    /// Whether a clone of the loop should finish what the batches leave. Inside another loop, that takes
    /// `nearest_centre` on rows of 4 from 0.80 to 0.98; elsewhere it only costs registers. A batch whose
    /// check fails may leave most of the loop, which the original does best.
    pub fn wants_remainder_loop(self, motion: &Motion) -> bool {
        self.subject.is_nested() && motion.checks.is_empty()
    }
}
