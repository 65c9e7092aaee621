//! When the lanes of a warp may load and store each other's rows.
//!
//! A *trade* is some adjacent, aligned vectors of one batch, as many as a group has lanes. The group
//! takes its lanes' rows in turn, each lane moving one vector, and shuffles bring every value to or from
//! its owner. Each lane still computes its own iterations in their order, so the bits are the same.
//!
//! - **All lanes are there.** The stage starts only if `activemask` shows the whole warp at one
//!   instruction, past the guard. Every branch that leaves it is decided by a vote of all 32, so none
//!   is missing at a shuffle. Any other warp skips to the next stage.
//! - **Nothing new is read or written.** A batch runs only if every lane is sure to run it, and a trade
//!   moves exactly the vectors that its owners' batches would. The addresses come from the owners, so
//!   rows may lie anywhere in global memory, which all lanes see alike.
//! - **Each lane sees its own stores.** `bar.warp.sync` orders memory among the lanes. One stands before
//!   the stage and one after it. If a traded stream is written, one follows each batch's loads and one its
//!   stores. So an access made for an owner keeps its order with all others of that owner.
//! - **No race is added.** The loop has no ordering point and no release. Whatever happened before the
//!   owner's access therefore happens before the stage, and whatever happened after it, after the stage.
//!   Accesses of two owners that meet within the stage raced in the original too.
//!
//! In a *pool*, nothing is traded. Where each stored element depends only on the elements loaded in its
//! own iteration and on values that are fixed for the row, the lane that has loaded a vector also computes
//! and stores it, with the owner's fixed values. Those are the same operations on the same operands, and
//! no iteration reads what another writes, so their order is free.
//!
//! A vote outside such a stage only sends a warp to one version together, and each is right for every
//! lane that passes its tests.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::facts::Facts;
use super::motion::Motion;
use super::neighbours::are_sure;
use super::slices::{Goal, Slice};
use crate::analysis::aliasing::Memory;
use crate::analysis::effects;
use crate::analysis::kernels::Target;
use crate::analysis::rounding::{is_fusable, is_product};
use crate::analysis::streams::Stream;
use crate::llvm::{Op, Value};

pub(crate) const WARP: i64 = 32;
/// A group's vectors then fill one cache line.
pub(crate) const MAX_LANES: i64 = 8;

/// Whether a stream's vectors may be traded. `is_tagged` if the guard shows it to be in global memory.
pub(crate) fn may_trade(
    target: Target,
    facts: &Facts,
    motion: &Motion,
    stream: usize,
    is_tagged: bool,
) -> bool {
    let walked = &facts.streams[stream];
    target.has_warp_masks()
        && facts.orderings.is_empty()
        && !facts.may_release
        && are_sure(facts, motion, stream)
        && (walked.is_global || is_tagged)
        && walked
            .stride
            .as_constant()
            .is_some_and(|stride| stride != 0)
}

/// An element-wise body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pool {
    /// The size of a group.
    pub lanes: i64,
    /// Its loads, its stores, and what lies between.
    pub work: HashSet<Value>,
    /// The values from before the loop that this takes, and that may differ between lanes.
    pub fixed: IndexSet<Value>,
    /// What the loop hands on, which each lane computes for itself.
    pub counters: HashSet<Value>,
}

/// Whether an instruction gives every lane the same result for the same operands.
fn is_impersonal(at: Value) -> bool {
    let is_plain_call = || match at.assembly() {
        Some((text, _)) => !text.contains('%'),
        None => at
            .intrinsic()
            .is_some_and(|name| !name.contains(".sreg.") && !name.contains("isspacep")),
    };
    at.op() != Op::Phi
        && at.op() != Op::Load
        && effects::of(at).is_pure()
        && (!at.is_call() || is_plain_call())
}

fn is_whole_words(memory: &Memory<'_>, value: Value) -> bool {
    let bytes = memory.function.module().store_size(value.ty());
    matches!(bytes, Some(4 | 8))
        && (value.ty().is_float() || matches!(value.ty().integer_bits(), Some(32 | 64)))
}

/// The pool of a loop, all of whose moving streams must also be tradable.
pub(crate) fn pool(
    memory: &Memory<'_>,
    facts: &Facts,
    motion: &Motion,
    lanes: i64,
) -> Option<Pool> {
    let (region, cycle) = (&facts.region, facts.region.cycle?);
    let is_element_wise = |(index, stream): (usize, &Stream)| {
        let (low, high) = stream.extent();
        let has_own_bytes = stream
            .stride
            .as_constant()
            .is_some_and(|stride| high - low <= stride.abs());
        stream
            .accesses
            .iter()
            .all(|access| motion.moves(index, access))
            && match stream.is_stationary() {
                true => stream
                    .accesses
                    .iter()
                    .all(|access| !access.writes && is_whole_words(memory, access.instruction)),
                false => has_own_bytes,
            }
    };
    let is_plain = facts.loose.is_empty()
        && !region.has_conditional_blocks()
        && facts.streams.iter().enumerate().all(is_element_wise);
    let stores = facts
        .streams
        .iter()
        .flat_map(Stream::stores)
        .filter(|_| is_plain);
    let mut work: HashSet<Value> = stores.map(|store| store.instruction).collect();
    let ordered = region.instructions.iter().filter(|at| work.contains(at));
    let (mut pending, mut fixed) = (
        Vec::from_iter(ordered.map(|store| store.operand(0))),
        IndexSet::new(),
    );
    while let Some(value) = pending.pop() {
        if region.position(value).is_none() {
            let is_same = value.is_constant()
                || value.is_argument() && memory.launch.is_some()
                || value.ty().is_pointer() && value.op() == Op::None && !value.is_argument();
            // A shuffle would hide a product from the sums that ptxas may fuse it with.
            (is_same || is_whole_words(memory, value) && !is_product(value)).then_some(())?;
            fixed.extend((!is_same).then_some(value));
        } else if work.insert(value) && facts.access(value).is_none() {
            is_impersonal(value).then_some(())?;
            pending.extend(value.operands());
        }
    }
    let is_handed_on = |at: &&Value| {
        at.users().any(|user| {
            region.position(user).is_none()
                || user.block() == cycle.header && user.op() == Op::Phi
                || user == cycle.latch.terminator()
        })
    };
    let goals = region
        .instructions
        .iter()
        .filter(is_handed_on)
        .map(|&at| Goal::Value(at));
    let is_promoted = |at: Value| {
        facts
            .access(at)
            .is_some_and(|(stream, _)| facts.streams[stream].is_stationary())
    };
    let counters = Slice::find(memory, region, goals.collect(), is_promoted)?;
    let is_counted =
        counters.needed.is_empty() && !counters.values.iter().any(|&at| is_fusable(at));
    (is_counted && !work.is_empty()).then_some(Pool {
        lanes,
        work,
        fixed,
        counters: counters.values,
    })
}
