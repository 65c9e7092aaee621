//! Estimates of how the threads of a warp walk a region. A wrong one costs speed and nothing else.

use std::collections::HashSet;

use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::Alignment;
use crate::analysis::pattern::{Pattern, Patterns, Spread};
use crate::analysis::poly::{AtomId, Poly};
use crate::analysis::typical::Typical;
use crate::llvm::{Op, Value};
use crate::options::Guards;
use crate::plan::legality::alignment::alignment_of;
use crate::plan::legality::facts::Facts;
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::legality::peeling::Peel;
use crate::plan::legality::pieces::Aligned;
use crate::plan::policy::Policy;

/// The unit in which L2 moves memory.
pub const SECTOR: i64 = 32;
pub(crate) const CACHE_LINE: i64 = 128;

#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    /// For each stream: how its address varies between threads.
    pub patterns: Vec<Pattern>,
    /// For each stream: the offset at which it is aligned in a typical thread.
    pub anchors: Vec<i64>,
    /// For each stream: the alignment that is proved, or that a whole warp may pass a test for.
    pub hoped: Vec<Aligned>,
    /// What comes first, if the alignment is hoped for only after it.
    pub peel: Option<Peel>,
}

/// A region, with all that is known or estimated of it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub memory: &'a Memory<'a>,
    pub policy: &'a Policy,
    pub facts: &'a Facts,
    pub outline: &'a Outline,
}

/// Whether a number is loaded from global memory, give or take a conversion.
fn is_loaded(memory: &Memory<'_>, mut value: Value) -> bool {
    while matches!(value.op(), Op::SExt | Op::ZExt | Op::Trunc | Op::Freeze) {
        value = value.operand(0);
    }
    value.op() == Op::Load
        && memory.may_be_global(value.operand(0))
        && !memory.is_constant(value.operand(0))
}

impl Outline {
    /// `divergent` are the values that may differ between the threads of a warp.
    pub fn new(
        memory: &Memory<'_>,
        policy: &Policy,
        divergent: &HashSet<Value>,
        facts: &mut Facts,
    ) -> Outline {
        let (mut estimates, atoms) = (Patterns::new(memory, divergent), &mut facts.atoms);
        let constants = facts.constants.iter().copied().collect();
        let patterns: Vec<Pattern> = (facts.streams.iter())
            .map(|stream| estimates.of(atoms, stream.first(), &constants))
            .collect();
        let alignment = Alignment::new(memory, atoms, facts.region.guard_point());
        let is_computed = |id| {
            facts
                .atoms
                .value(id)
                .is_some_and(|value| value.is_instruction() && value.op() != Op::Call)
        };
        let may_be_skewed = facts.is_loop()
            && facts
                .streams
                .iter()
                .any(|stream| stream.start.atoms().any(is_computed));
        let typical = may_be_skewed
            .then(|| Typical::at(memory, facts.region.guard_point().block()))
            .flatten();
        let anchor = |index: usize| {
            let start = |it: &Typical<'_>| it.address(&facts.atoms, &facts.streams[index].start);
            typical.as_ref().map_or(0, start).wrapping_neg()
        };
        let anchors: Vec<i64> = (0..patterns.len()).map(anchor).collect();
        let hope = |index: usize| {
            let (stream, proved) = (&facts.streams[index], facts.aligned[index].aligned);
            let is_irregular = patterns[index].spread == Spread::Irregular;
            let is_index = |value: Value| {
                !value.ty().is_pointer()
                    && (is_irregular && divergent.contains(&value) || is_loaded(memory, value))
            };
            let of_index = |(product, scale): (&[AtomId], i64)| match *product {
                [id] if facts.atoms.value(id).is_some_and(is_index) => {
                    Some(alignment.of(&facts.atoms, &Poly::atom(id).times(scale)))
                }
                _ => None,
            };
            // A test that passes in only some threads of a warp makes it run both copies, and one on an
            // index that is data passes too seldom for a trace.
            let of_lanes = match patterns[index].spread {
                Spread::Bytes(bytes) => Some(alignment_of(bytes)),
                _ => None,
            };
            let of_data = stream
                .start
                .terms()
                .filter_map(of_index)
                .filter(|_| !facts.is_loop());
            let shared = of_data.chain(of_lanes).min();
            let widest = policy.widest(memory, stream.first());
            match shared.map_or(widest, |bytes| bytes.min(widest)) {
                bytes if policy.guards != Guards::Never && bytes > proved.bytes => {
                    let anchor = anchors[index].rem_euclid(bytes);
                    Aligned { anchor, bytes }
                }
                _ => proved,
            }
        };
        Outline {
            hoped: (0..patterns.len()).map(hope).collect(),
            patterns,
            anchors,
            peel: None,
        }
    }
}

impl Subject<'_> {
    pub fn streams(self) -> std::ops::Range<usize> {
        0..self.facts.streams.len()
    }

    pub fn spread(&self, stream: usize) -> &Spread {
        &self.outline.patterns[stream].spread
    }

    /// Whether the guard runs inside a loop.
    pub fn is_nested(self) -> bool {
        let home = self.facts.region.guard_point().block();
        self.memory.analyses.loop_of(home).is_some()
    }

    /// Whether neighbouring threads are far apart, so that each walks memory of its own.
    pub fn is_row_walk(self, stream: usize) -> bool {
        let stride = self.facts.streams[stream].stride.as_constant();
        stride.is_some_and(|stride| (1..=CACHE_LINE).contains(&stride.abs()))
            && !matches!(self.spread(stream), Spread::Bytes(bytes) if bytes.unsigned_abs() < SECTOR as u64)
    }

    /// Whether a stream begins at an offset that the launch chooses, and that some other stream lacks.
    pub fn has_own_offset(self, stream: usize) -> bool {
        let Facts { atoms, streams, .. } = self.facts;
        let is_given = |value: Value| {
            !value.ty().is_pointer() && matches!(value.op(), Op::None | Op::Load | Op::ExtractValue)
        };
        let is_lacked = |id: AtomId| {
            let mut others = streams
                .iter()
                .filter(|other| !other.is_stationary() || !self.facts.is_loop());
            others.any(|other| other.start.terms().all(|(product, _)| product != [id]))
        };
        streams[stream].start.terms().any(|(product, scale)| {
            matches!(*product, [id] if scale % VECTOR != 0 && atoms.value(id).is_some_and(is_given) && is_lacked(id))
        })
    }

    /// Whether a batch of this many iterations walks enough of a row to realign it. A window of one
    /// vector takes two loads, which saves any only for bytes and halves.
    pub fn fills_windows(self, stream: usize, interleave: i64) -> bool {
        let walked = &self.facts.streams[stream];
        let vectors = if walked.first().alignment() < 4 { 1 } else { 2 };
        self.is_row_walk(stream)
            && walked.stride.constant_term().abs() * interleave >= vectors * VECTOR
    }
}
