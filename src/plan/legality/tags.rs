//! When a load may be tagged `!invariant.load`. No other code decides that.
//!
//! A tag claims that every byte of the load has one value during the whole launch, and llc heeds it
//! only in global memory. So a tagged load must be plain (a volatile or atomic one expects change),
//! from global memory, and of bytes that no write can change which the program could observe:
//!
//! - **By proof.** `analysis::invariance` shows that no thread writes them, and that the kernel sees no
//!   writes from outside its launch.
//! - **By a guard.** In such a kernel, a write that is no race comes from the thread itself or, with
//!   barriers, from its block. The guard keeps the stream's span apart from all of those (`writes`).
//!   The tags are on the fast copy alone.
//! - **By its parts.** A wide load is invariant if the loads that it stands for are.
//!
//! Each argument covers only bytes that the program reads. Other threads may write the rest without a
//! race, so a wide load that spans unused bytes is never tagged. It is marked, lest a later round
//! take it for a load of the program's own.

use std::collections::HashSet;
use std::rc::Rc;

use super::Grounds;
use super::facts::Facts;
use super::guard::Guard;
use super::motion::Motion;
use super::pieces::Piece;
use super::writes::{ThreadWrites, Untestable};
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Reveals;
use crate::analysis::given::Source;
use crate::analysis::invariance::Invariance;
use crate::analysis::streams::{Stream, spans_gap};
use crate::analysis::summary::Summary;
use crate::llvm::{Block, Flag, Function, Op, Value};
use crate::plan::policy::Policy;

/// The mark that a new load gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marking {
    Plain,
    Invariant,
    SpansGap,
}

fn is_eligible(memory: &Memory<'_>, policy: &Policy, load: Value) -> bool {
    !spans_gap(load) && policy.of_access(memory, load).nc != Some(false)
}

/// Why a load may be tagged where it is.
pub(crate) fn by_proof(
    memory: &Memory<'_>,
    policy: &Policy,
    invariance: &Invariance<'_>,
    load: Value,
) -> Option<Source> {
    let is_candidate = load.op() == Op::Load
        && load.is_plain_access()
        && memory.is_global(load.operand(0))
        && is_eligible(memory, policy, load);
    is_candidate.then(|| invariance.of_load(load).ok())?
}

/// For each stream that has untagged loads, the tests under which a fast copy may tag those it moves.
pub(super) fn by_guard(
    grounds: Grounds<'_>,
    facts: &mut Facts,
    motion: &Motion,
) -> Vec<Option<Guard>> {
    let Grounds {
        memory,
        policy,
        invariance,
        ..
    } = grounds;
    let region = Rc::clone(&facts.region);
    let writes = ThreadWrites::new(memory, invariance, &region, &facts.constants);
    let Some(mut writes) = writes.filter(|_| policy.tests_overlap) else {
        return vec![None; facts.streams.len()];
    };
    let is_candidate = |stream: &Stream| {
        let loads = || stream.loads().map(|load| load.instruction);
        !stream.is_written()
            && loads().all(|load| is_eligible(memory, policy, load))
            && !loads().all(Value::is_tagged)
    };
    let count = facts.streams.len();
    let of_stream = |index: usize| {
        (motion.hoisted[index]
            && !motion.read_ahead.contains(&index)
            && is_candidate(&facts.streams[index]))
        .then(|| writes.guard_for(facts, index).ok())?
    };
    let tests = (0..count).map(of_stream).collect();
    for (value, operands) in writes.into_recipes() {
        facts.recipes.entry(value).or_insert(operands);
    }
    tests
}

/// Why no guard could make a stream of a closed launch invariant, wherever its loads went.
pub(crate) fn test(
    grounds: Grounds<'_>,
    facts: &mut Facts,
    stream: usize,
) -> Result<(), Untestable> {
    let region = Rc::clone(&facts.region);
    let writes = ThreadWrites::new(
        grounds.memory,
        grounds.invariance,
        &region,
        &facts.constants,
    );
    writes
        .ok_or(Untestable::ManyWriters)?
        .guard_for(facts, stream)
        .map(drop)
}

/// The mark of the load of a piece. `is_guarded` if the guard has the tests of `by_guard`.
pub(crate) fn of_piece(piece: &Piece, is_guarded: bool) -> Marking {
    match piece.has_gaps() {
        true => Marking::SpansGap,
        false if is_guarded || piece.is_invariant() => Marking::Invariant,
        false => Marking::Plain,
    }
}

/// The same in a batch, where a stream may be read ahead of what the program reads.
pub(crate) fn in_batch(motion: &Motion, stream: usize, piece: &Piece, is_guarded: bool) -> Marking {
    match motion.read_ahead.contains(&stream) && piece.is_wide() {
        true => Marking::SpansGap,
        false => of_piece(piece, is_guarded),
    }
}

/// Whether merging a piece's loads costs none of them its tag.
pub(super) fn survive(piece: &Piece) -> bool {
    of_piece(piece, false) == Marking::Invariant
        || !piece.cells.iter().any(|cell| cell.access.is_tagged())
}

/// Whether llc makes a kernel's load `.nc` by itself, as its argument is `noalias` and `readonly`.
pub(crate) fn is_implied(at: Value) -> bool {
    at.op() == Op::Load && at.is_plain_access() && at.operand(0).is_read_only_argument()
}

/// The loads whose tags are implied, and that no write can precede. With nothing for them to pass,
/// the tags leave a kernel's code as it was.
pub(crate) fn inert(kernel: Function, summary: &Summary) -> Vec<Value> {
    let mut passed = HashSet::new();
    let is_entered_once = |block: &Block| {
        let from = block.predecessors();
        from.iter().all(|from| passed.contains(from)) && passed.insert(*block)
    };
    let blocks = kernel.reverse_post_order().into_iter();
    let early = blocks
        .take_while(is_entered_once)
        .flat_map(Block::instructions)
        .take_while(|at| summary.reveals < Reveals::Outside && !at.has(Flag::Writes));
    early.filter(|&at| is_implied(at)).collect()
}
