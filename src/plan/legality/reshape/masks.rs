//! When a masked load or store may be one vector access. llc makes it a branch for each lane.
//!
//! With every lane on, it is the plain access of the same vector. So that runs in its place if the mask
//! is full and the address is aligned to the whole vector, and the masked one runs otherwise.

use super::block_copies::LEFTOVER;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Masked;
use crate::analysis::rounding::Fusions;
use crate::analysis::streams::is_packable;
use crate::llvm::Value;

/// A masked access of a vector that one instruction can move. llc resolves a constant mask by itself.
pub(crate) fn candidate(call: Value) -> Option<Masked> {
    Masked::of(call).filter(|masked| {
        is_packable(call.function().module(), masked.ty)
            && !masked.mask.is_constant()
            && call.metadata(LEFTOVER).is_none()
    })
}

pub(crate) fn may_widen(memory: &Memory<'_>, fusions: &Fusions, call: Value) -> Option<Masked> {
    candidate(call)
        .filter(|masked| memory.may_be_global(masked.pointer) && !fusions.has_pair_around(call))
}
