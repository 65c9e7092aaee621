//! Emits votes and shuffles. `legality::lanes` says when they are sound.

use std::collections::HashSet;

use super::bytes::{join, split};
use crate::llvm::{Builder, Function, IntPredicate, Op, Place, Value};
use crate::plan::legality::lanes::WARP;

fn word(builder: &Builder, value: i64) -> Value {
    builder.module.integer_type(32).constant(value)
}

pub fn whole(builder: &Builder) -> Value {
    word(builder, -1)
}

/// The lanes that run this instruction together. Older LLVMs have no intrinsic for it.
pub fn active(builder: &Builder) -> Value {
    let mask = builder.assembly(
        "activemask.b32 $0;",
        "=r",
        builder.module.integer_type(32),
        &[],
    );
    mask.set_call_attribute("convergent");
    make_convergent(mask.function());
    mask
}

/// Corrects what a function and its callers claim, now that their threads meet.
fn make_convergent(function: Function) {
    let (mut seen, mut pending) = (HashSet::from([function]), vec![function]);
    while let Some(each) = pending.pop() {
        each.set_attribute(Place::Function, "convergent", 0);
        ["nosync", "memory"]
            .into_iter()
            .for_each(|name| each.remove_attribute(Place::Function, name));
        let calls = each
            .as_value()
            .users()
            .filter(|user| user.callee() == Some(each));
        pending.extend(
            calls
                .map(|call| call.function())
                .filter(|&caller| seen.insert(caller)),
        );
    }
}

/// Whether a condition holds in all lanes of a mask.
pub fn all(builder: &Builder, mask: Value, condition: Value) -> Value {
    builder.intrinsic(
        "llvm.nvvm.vote.all.sync",
        condition.ty(),
        &[mask, condition],
    )
}

/// Orders the memory accesses of the whole warp.
pub fn barrier(builder: &Builder) {
    builder.intrinsic(
        "llvm.nvvm.bar.warp.sync",
        builder.module.void_type(),
        &[whole(builder)],
    );
}

/// A lane's number within its group, whose size is a power of two.
pub fn place(builder: &Builder, lanes: i64) -> Value {
    let lane = builder.intrinsic(
        "llvm.nvvm.read.ptx.sreg.laneid",
        builder.module.integer_type(32),
        &[],
    );
    builder.binary(Op::And, lane, word(builder, lanes - 1))
}

/// Applies `each` to the words of some values of one type, whose size is a multiple of a word.
fn by_words<const N: usize>(
    builder: &Builder,
    values: [Value; N],
    each: impl Fn([Value; N]) -> Value,
) -> Value {
    let (ty, word) = (values[0].ty(), builder.module.integer_type(32));
    let count = builder.module.store_size(ty).unwrap_or(4) as u32 / 4;
    let as_words = if count == 1 { word } else { word.vector(count) };
    let words =
        values.map(|value| split(builder, builder.cast(Op::BitCast, value, as_words), count));
    let made =
        (0..count as usize).map(|index| each(std::array::from_fn(|value| words[value][index])));
    builder.cast(Op::BitCast, join(builder, &Vec::from_iter(made)), ty)
}

fn shuffle(builder: &Builder, mode: &str, value: Value, lane: i64, lanes: i64) -> Value {
    let (name, segments) = (
        format!("llvm.nvvm.shfl.sync.{mode}.i32"),
        (WARP - lanes) << 8 | (WARP - 1),
    );
    by_words(builder, [value], |[own]| {
        let operands = [
            whole(builder),
            own,
            word(builder, lane),
            word(builder, segments),
        ];
        builder.intrinsic(&name, own.ty(), &operands)
    })
}

/// The value that the lane at this place of the group has.
pub fn of_lane(builder: &Builder, value: Value, place: i64, lanes: i64) -> Value {
    shuffle(builder, "idx", value, place, lanes)
}

/// Makes slot `i` of the lane at place `p` what its slot `i ^ p` was.
fn permute(builder: &Builder, slots: &mut [Value]) {
    let place = place(builder, slots.len() as i64);
    for bit in (0..slots.len().ilog2()).map(|shift| 1 << shift) {
        let is_set = builder.compare(
            IntPredicate::NE,
            builder.binary(Op::And, place, word(builder, bit as i64)),
            word(builder, 0),
        );
        let before = slots.to_vec();
        for (index, slot) in slots.iter_mut().enumerate() {
            *slot = by_words(builder, [before[index ^ bit], *slot], |[other, own]| {
                builder.select(is_set, other, own)
            });
        }
    }
}

/// Swaps slot `i` with the lane whose place differs by the bits of `i`.
fn swap(builder: &Builder, slots: &mut [Value]) {
    for (index, slot) in slots.iter_mut().enumerate().skip(1) {
        *slot = shuffle(builder, "bfly", *slot, index as i64, WARP);
    }
}

/// In slot `r`, the lane at place `p` has vector `p ^ r` of the row of lane `r`. Afterwards, slot `i` of
/// each lane has vector `i` of its own row.
pub fn to_owners(builder: &Builder, slots: &mut [Value]) {
    permute(builder, slots);
    swap(builder, slots);
}

/// The reverse of `to_owners`.
pub fn from_owners(builder: &Builder, slots: &mut [Value]) {
    swap(builder, slots);
    permute(builder, slots);
}
