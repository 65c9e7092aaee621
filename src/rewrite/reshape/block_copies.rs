//! Puts loops over vectors in front of a `memcpy`, `memmove` or `memset`.

use super::{continue_if, open_before};
use crate::llvm::{Block, Builder, IntPredicate, Op, Value};
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::legality::reshape::block_copies::{LEFTOVER, SHORTEST};
use crate::plan::search::COPIED;
use crate::rewrite::bytes::{self, join};
use crate::rewrite::fast_loop::ROLLED;
use crate::rewrite::guard::address_bits;

struct Mover {
    builder: Builder,
    /// Variables: the call's first three operands, for the bytes that are still to be moved.
    target: Value,
    source: Value,
    left: Value,
    /// Where the call does the rest.
    rest: Block,
}

impl Mover {
    fn number(&self, value: i64) -> Value {
        let ty = self.left.allocated_type().expect("it is a variable");
        ty.constant(value)
    }

    fn is_fill(&self) -> bool {
        !self
            .source
            .allocated_type()
            .is_some_and(|ty| ty.is_pointer())
    }

    fn has(&self, bytes: Value) -> Value {
        let left = self.builder.get(self.left);
        self.builder.compare(IntPredicate::UGE, left, bytes)
    }

    /// How far a pointer is past an aligned vector.
    fn skew(&self, pointer: Value) -> Value {
        let (builder, mask) = (&self.builder, self.number(VECTOR - 1));
        let bits = builder.cast(Op::Trunc, address_bits(builder, pointer), mask.ty());
        builder.binary(Op::And, bits, mask)
    }

    fn advance(&self, bytes: Value) {
        let builder = &self.builder;
        let cursors = [self.target, self.source].into_iter();
        for cursor in cursors.take(if self.is_fill() { 1 } else { 2 }) {
            builder.set(cursor, builder.offset(builder.get(cursor), bytes));
        }
        let left = builder.binary(Op::Sub, builder.get(self.left), bytes);
        builder.set(self.left, left);
    }

    /// Has `call` move this many bytes from the cursors on.
    fn aim(&self, call: Value, bytes: Value) {
        let builder = Builder::before(call);
        call.set_operand(0, builder.get(self.target));
        call.set_operand(1, builder.get(self.source));
        call.set_operand(2, bytes);
        call.mark(LEFTOVER);
    }

    fn move_vectors(&self, count: i64, is_realigned: bool) {
        let builder = &self.builder;
        let (word, source) = (builder.module.integer_type(32), builder.get(self.source));
        let at = |pointer: Value, index: i64| builder.offset(pointer, builder.i64(index * VECTOR));
        let load = |pointer: Value| builder.load(word.vector(4), pointer, VECTOR as u64);
        let vectors: Vec<Value> = if self.is_fill() {
            let byte = builder.cast(Op::ZExt, source, word);
            let four = builder.binary(Op::Mul, byte, word.constant(0x0101_0101));
            vec![join(builder, &[four; 4]); count as usize]
        } else if is_realigned {
            let words = bytes::realigned_words(builder, source, count * VECTOR, 1, load);
            let fours = words.chunks_exact(4);
            fours.map(|four| join(builder, four)).collect()
        } else {
            (0..count).map(|index| load(at(source, index))).collect()
        };
        for (vector, index) in vectors.into_iter().zip(0..count) {
            builder.store(vector, at(builder.get(self.target), index), VECTOR as u64);
        }
        self.advance(self.number(count * VECTOR));
    }

    /// Moves `most` vectors at a time for as long as it can, then one more if it can, and leaves.
    fn finish(&self, most: i64, is_realigned: bool) {
        let builder = &self.builder;
        // The last aligned vector that is read ends this far past what is moved.
        let beyond = match is_realigned {
            true => {
                let skew = self.skew(builder.get(self.source));
                builder.binary(Op::Sub, self.number(VECTOR), skew)
            }
            false => self.number(0),
        };
        let fits =
            |count: i64| self.has(builder.binary(Op::Add, beyond, self.number(count * VECTOR)));
        let [body, after] = ["ptx.vectors", "ptx.after"].map(|name| self.rest.new_before(name));
        builder.branch(fits(most), body, after);
        builder.move_to_end(body);
        self.move_vectors(most, is_realigned);
        builder.branch(fits(most), body, after);
        [COPIED, ROLLED]
            .into_iter()
            .for_each(|name| body.add_loop_attribute(name));
        builder.move_to_end(after);
        if most > 1 {
            continue_if(builder, fits(1), self.rest, "ptx.vector");
            self.move_vectors(1, is_realigned);
        }
        builder.jump(self.rest);
    }

    /// Goes on unless the target begins inside the source.
    fn require_apart(&self, call: Value) {
        let builder = &self.builder;
        let [to, from] = [0, 1].map(|index| address_bits(builder, call.operand(index)));
        let length = builder.cast(Op::ZExt, call.operand(2), to.ty());
        let distance = builder.binary(Op::Sub, to, from);
        let is_apart = builder.compare(IntPredicate::UGE, distance, length);
        continue_if(builder, is_apart, self.rest, "ptx.apart");
    }
}

/// Leaves variables for `mem2reg`. Without `realigns`, it moves one vector at a time, and none between
/// sides that are aligned differently.
pub(crate) fn widen(call: Value, realigns: bool) {
    call.drop_argument_claims();
    let variable = |index: usize| Builder::before(call).variable_with(call.operand(index));
    let [target, source, left] = [0, 1, 2].map(variable);
    let (builder, rest) = open_before(call, "ptx.bytes");
    let mover = Mover {
        builder,
        target,
        source,
        left,
        rest,
    };
    let (builder, zero) = (&mover.builder, mover.number(0));
    continue_if(builder, mover.has(mover.number(SHORTEST)), rest, "ptx.long");
    if !mover.is_fill() {
        mover.require_apart(call);
    }
    let negated = builder.binary(Op::Sub, zero, mover.skew(call.operand(0)));
    let mut head = builder.binary(Op::And, negated, mover.number(VECTOR - 1));
    let mut is_alike = builder.boolean(true);
    if !mover.is_fill() {
        let skew = mover.skew(builder.offset(call.operand(1), head));
        is_alike = builder.compare(IntPredicate::EQ, skew, zero);
        // The aligned vector around the source's cursor must not begin before the source.
        let is_early = builder.compare(IntPredicate::UGT, skew, head);
        let more = builder.select(is_early, mover.number(VECTOR), zero);
        head = builder.binary(Op::Add, head, more);
    }
    let enters = builder.binary(Op::Or, is_alike, builder.boolean(realigns));
    continue_if(builder, enters, rest, "ptx.fast");
    mover.aim(builder.copy(call), head);
    mover.advance(head);
    if realigns && !mover.is_fill() {
        let shifted = rest.new_before("ptx.unaligned");
        continue_if(builder, is_alike, shifted, "ptx.aligned");
        mover.finish(2, false);
        builder.move_to_end(shifted);
        mover.finish(2, true);
    } else {
        mover.finish(1, false);
    }
    mover.aim(call, Builder::before(call).get(left));
}
