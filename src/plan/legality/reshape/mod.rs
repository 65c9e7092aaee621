//! The changes that come before tags, merges and fast copies, and clear the way for them. Each file
//! opens with the argument for one.

pub(crate) mod arrays;
pub(crate) mod block_copies;
pub(crate) mod forwarding;
pub(crate) mod masks;
pub(crate) mod nests;
pub(crate) mod stale;
pub(crate) mod stated;
pub(crate) mod words;

use crate::analysis::aliasing::Memory;
use crate::llvm::Value;

/// Whether the instructions from `first` up to `last`, in one block, let `last` run whenever `first` has.
fn reaches(memory: &Memory<'_>, first: Value, last: Value) -> bool {
    between(first, last).is_some_and(|passed| passed.iter().all(|&at| !memory.effect(at).may_stop))
}

/// The instructions from `first` up to `last`, if that follows soon in the same block.
fn between(first: Value, last: Value) -> Option<Vec<Value>> {
    let following = std::iter::successors(Some(first), |at| at.next());
    let near = following.take(super::merges::MAX_REACH);
    let passed = Vec::from_iter(near.take_while(|&at| at != last));
    (passed.last().map_or(Some(first), |at| at.next()) == Some(last)).then_some(passed)
}
