//! When a `memcpy`, `memmove` or `memset` may move vectors. llc makes each a loop over bytes.
//!
//! Single bytes are moved until the target is aligned, then vectors, and the call itself does the rest.
//! A source that is then misaligned is cut from the aligned vectors around it, but only from those that
//! lie wholly within it. So the same bytes are read and written, and each is written once.
//!
//! They go upwards, and each is read before its place in the target is written. That is right unless the
//! target begins inside the source, which is tested. Nothing else of the thread runs in between.

use crate::analysis::aliasing::Memory;
use crate::analysis::holders::is_copy;
use crate::analysis::roots::Root;
use crate::analysis::rounding::Fusions;
use crate::llvm::{Value, space};

/// On a call that moves only what the vectors leave.
pub(crate) const LEFTOVER: &str = "ptx.leftover";

/// With fewer bytes, the target may never be aligned with a source vector behind it.
pub(crate) const SHORTEST: i64 = 32;

/// Whether an instruction copies or sets bytes, is not volatile, and may move enough of them.
pub(crate) fn is_candidate(call: Value) -> bool {
    let is_set = |name: String| name.starts_with("llvm.memset.p");
    (is_copy(call) || call.intrinsic().is_some_and(is_set))
        && call.call_arguments().last().is_some_and(|at| at.is_null())
        && call.metadata(LEFTOVER).is_none()
        && matches!(call.operand(2).ty().integer_bits(), Some(32 | 64))
        && (call.operand(2).as_integer()).is_none_or(|length| length >= SHORTEST)
        && call
            .intrinsic()
            .is_some_and(|name| !name.contains("inline"))
}

pub(crate) fn may_widen(memory: &Memory<'_>, fusions: &Fusions, call: Value) -> bool {
    let sides = || call.operands().take(2).filter(|at| at.ty().is_pointer());
    let takes_vectors = |pointer: Value| {
        let space = pointer.ty().address_space();
        matches!(space, Some(space::GENERIC | space::GLOBAL | space::SHARED))
            && !memory.roots.of(pointer).contains(Root::Private)
    };
    is_candidate(call)
        && sides().all(takes_vectors)
        && sides().any(|pointer| memory.may_be_global(pointer))
        && !fusions.has_pair_around(call)
}
