//! Where prefetches help: before misaligned windows, and in launches too small to hide any latency.

use std::collections::BTreeSet;

use super::estimate::Estimate;
use super::model::Model;
use crate::analysis::effects::special_register;
use crate::analysis::pattern::Spread;
use crate::analysis::streams::Stream;
use crate::analysis::walk::sources;
use crate::llvm::{Op, Value};
use crate::options::Hints;
use crate::plan::legality::lanes::WARP;
use crate::plan::schedule::batch::Batch;
use crate::plan::schedule::outline::{CACHE_LINE, Subject};
use crate::plan::schedule::prefetches::{self, Lead};
use crate::plan::switches::Transform;

impl Model {
    /// How many batches ahead to prefetch a realigned window. Aligned rows only lose by it:
    /// `rms_norm_rows` 2.6 against 3.4.
    pub fn prefetch_distance(&self, stream: &Stream, interleave: i64) -> i64 {
        (self.prefetch_bytes / (stream.stride.constant_term().abs() * interleave).max(1)).max(1)
    }
}

impl Estimate<'_> {
    /// The most threads of a launch in which a batch's prefetches pay.
    pub fn small_launch(self, interleave: i64) -> i64 {
        let walked = self
            .facts()
            .streams
            .iter()
            .filter(|stream| !stream.is_stationary());
        let bytes: i64 = walked
            .flat_map(Stream::loads)
            .map(|load| load.size * interleave)
            .sum();
        (self.model.small_launch_bytes / bytes.max(1)).min(self.model.small_launch_threads)
    }

    /// Whether other blocks read other addresses of a stream: its start follows each index of the block
    /// that the kernel reads, by more than a remainder. If not, most find it in the caches, and
    /// prefetches only crowd L2.
    pub(super) fn is_blocks_own(self, stream: &Stream) -> bool {
        let Subject { memory, facts, .. } = self.subject;
        let is_remainder = |at: Value| match at.op() {
            Op::Sub if at.operand(1).op() == Op::Mul => {
                let mut factors = at.operand(1).operands();
                factors.any(|it| {
                    matches!(it.op(), Op::SDiv | Op::UDiv) && it.operand(0) == at.operand(0)
                })
            }
            op => matches!(op, Op::URem | Op::SRem),
        };
        let starts = stream.start.atoms().filter_map(|id| facts.atoms.value(id));
        let sources = sources(starts, |at| at.is_instruction() && !is_remainder(at));
        let axes = |values: &mut dyn Iterator<Item = Value>| {
            BTreeSet::from_iter(values.filter_map(|at| special_register(at, "ctaid")))
        };
        axes(&mut memory.flow.instructions()) == axes(&mut sources.flatten())
    }

    /// How a small launch prefetches a stream, if it would wait for it. That is so for a column, of which
    /// each iteration takes new lines. Along rows, it made `credit_backwards` a quarter slower.
    fn small_lead(self, index: usize, interleave: i64) -> Option<Lead> {
        let (
            Subject {
                policy,
                facts,
                outline,
                ..
            },
            model,
        ) = (self.subject, self.model);
        let (stream, pattern) = (&facts.streams[index], &outline.patterns[index]);
        let is_row = stream
            .stride
            .as_constant()
            .is_some_and(|stride| stride.abs() <= CACHE_LINE * WARP / 4);
        let (batches, spread) = match pattern.spread {
            _ if is_row => (
                model
                    .prefetch_distance(stream, interleave)
                    .max(model.prefetch_batches),
                1,
            ),
            Spread::Bytes(bytes @ 1..) => {
                let sharing = (CACHE_LINE / bytes).clamp(1, WARP);
                (
                    model.prefetch_batches,
                    1 << sharing.ilog2().min(interleave.trailing_zeros()),
                )
            }
            _ => (model.prefetch_batches, 1),
        };
        let is_long = (facts.atoms.bounds(&facts.trips.count))
            .is_none_or(|(_, most)| most > 2 * batches * interleave);
        let is_forced = model.switches.forces(Transform::Prefetch);
        let is_cached = || pattern.is_revisited || !self.is_blocks_own(stream);
        // With a line for each lane, prefetches double L1's work: a rotation in place has 1.02, and 1.27 without.
        let is_shared = matches!(pattern.spread, Spread::Bytes(bytes) if bytes.abs() < CACHE_LINE);
        let waits = pattern.spread != Spread::Bytes(0)
            && (is_forced || !is_row && is_shared && !is_cached());
        let is_allowed = policy.hints == Hints::Auto && model.switches.allows(Transform::Prefetch);
        (is_allowed && is_long && waits).then(|| Lead {
            batches,
            spread,
            // A thin loop leaves memory idle in every launch: `gate_row_bf16` 1.31, against 1.22.
            most_threads: (!is_forced && !self.is_thin()).then(|| self.small_launch(interleave)),
        })
    }

    /// Gives a batch the prefetches that the plan file chooses or, failing that, that the model suggests.
    /// Those for small launches go only into batches that repeat for long.
    pub fn prefetch(self, batch: &mut Batch, repeats: bool) {
        let (
            Subject {
                memory,
                policy,
                facts,
                ..
            },
            interleave,
        ) = (self.subject, batch.interleave);
        for (index, stream) in facts.streams.iter().enumerate() {
            if !stream.is_global
                || stream.is_stationary()
                || !facts.trips.gates.is_empty()
                || batch.loads.iter().all(|load| load.at.stream != index)
            {
                continue;
            }
            let always = |batches: i64| Lead {
                batches,
                spread: 1,
                most_threads: None,
            };
            let mut own = batch.loads.iter().filter(|load| load.at.stream == index);
            let hinted = own.find(|load| load.hint.l2_prefetch.is_some());
            let lead = match (
                policy.of_access(memory, stream.first()).prefetch_distance,
                hinted,
            ) {
                (Some(chosen), _) => (chosen > 0).then(|| always(chosen.into())),
                (_, Some(load)) if load.is_realigned() => {
                    Some(always(self.model.prefetch_distance(stream, interleave)))
                }
                _ => self.small_lead(index, interleave).filter(|_| repeats),
            };
            batch.prefetches.extend(
                lead.into_iter()
                    .flat_map(|lead| prefetches::of(index, stream, interleave, lead)),
            );
        }
    }
}
