//! Turns other ways to load a word into plain loads.

use crate::llvm::{Builder, Op, Value};
use crate::plan::function::TAGGED_BY_LLC;
use crate::plan::legality::reshape::words::Word;
use crate::rewrite::loads;

/// Leaves the bytes' loads unused.
pub(crate) fn join(word: &Word) {
    let first = word.loads[word.first];
    let builder = Builder::before(first);
    let ty = builder.module.integer_type(8 * word.loads.len() as u32);
    let pointer = builder.offset(first.operand(0), builder.i64(-(word.first as i64)));
    let mut value = builder.load(ty, pointer, word.loads[0].alignment());
    for kind in ["invariant.load", TAGGED_BY_LLC, "alias.scope", "noalias"] {
        let is_alike = |load: &Value| load.metadata(kind) == first.metadata(kind);
        if word.loads.iter().all(is_alike) {
            value.copy_metadata(kind, first);
        }
    }
    builder.move_before(word.result);
    if word.is_big_endian {
        value = builder.intrinsic(&format!("llvm.bswap.{ty}"), ty, &[value]);
    }
    let whole = builder.cast(Op::ZExt, value, word.result.ty());
    let placed = builder.binary(Op::Shl, whole, whole.ty().constant(word.shift));
    word.result.replace_uses_with(placed);
}

/// Replaces `ld.global.nc` in assembly.
pub(crate) fn make_plain(call: Value) {
    let builder = Builder::before(call);
    let bytes = builder.module.store_size(call.ty());
    let load = builder.load(call.ty(), call.operand(0), bytes.unwrap_or(1));
    loads::tag(load);
    call.replace_uses_with(load);
    call.erase();
}
