//! Puts a plain vector access beside a masked one.

use super::open_before;
use crate::analysis::effects::Masked;
use crate::llvm::{IntPredicate, Op, Value};
use crate::plan::legality::reshape::block_copies::LEFTOVER;
use crate::rewrite::guard::{address_bits, all};

/// `bytes` is the size of the vector.
pub(crate) fn widen(call: Value, bytes: i64) {
    let masked = Masked::of(call).expect("it is a masked access");
    let next = call.next().expect("a call ends no block");
    let join = next.split_block("ptx.join");
    let (builder, slow) = open_before(call, "ptx.masked");
    let (_, lanes) = masked.ty.elements().expect("it is a vector");
    let is_on = |lane: u32| builder.extract(masked.mask, lane);
    let address = address_bits(&builder, masked.pointer);
    let skew = builder.binary(Op::And, address, builder.i64(bytes - 1));
    let is_aligned = builder.compare(IntPredicate::EQ, skew, builder.i64(0));
    // With no lane on, the address may be poison.
    let tests = (0..lanes as u32).map(is_on);
    let passes = all(&builder, tests.chain([builder.freeze(is_aligned)]));
    super::continue_if(&builder, passes, slow, "ptx.fast");
    let made = match masked.stored {
        Some(value) => builder.store(value, masked.pointer, bytes as u64),
        None => builder.load(masked.ty, masked.pointer, bytes as u64),
    };
    builder.jump(join);
    if masked.stored.is_none() {
        call.merge_with_copies(&[(made, builder.block())]);
    }
    call.mark(LEFTOVER);
}
