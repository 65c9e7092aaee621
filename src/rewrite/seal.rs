//! Makes seals: identities that hide where a value came from. `analysis::rounding` says why.
//!
//! A soft seal is a `mov` in assembly, which llc cannot look into and ptxas removes. Each has a
//! number of its own, so that no two are merged. A hard seal first ors the bits with a zero that
//! ptxas takes for unknown: the top bit of the grid's depth, which is below 2^16.

use std::cell::Cell;
use std::collections::HashMap;

use crate::analysis::rounding::{HIDDEN_ZERO, Seal, Strength, follows_sum};
use crate::llvm::{Block, Builder, Function, Op, Value};

const COMMENT: &str = "// seal $2";

pub(crate) struct Sealer {
    next: Cell<i64>,
}

/// The seals that the instructions of a block share, by the value that is sealed.
pub(crate) type Shared = HashMap<(Block, Value), Value>;

fn number_of(instruction: Value) -> Option<i64> {
    let (text, _) = instruction.assembly()?;
    text.ends_with(COMMENT)
        .then(|| instruction.operand(1).as_integer())?
}

/// A zero that ptxas takes for unknown.
pub(super) fn hidden_zero(builder: &Builder) -> Value {
    builder.pure_assembly(HIDDEN_ZERO, "=r", builder.module.integer_type(32), &[])
}

impl Sealer {
    pub fn new(function: Function) -> Sealer {
        let last = function.instructions().filter_map(number_of).max();
        Sealer {
            next: Cell::new(last.map_or(0, |last| last + 1)),
        }
    }

    fn number(&self, builder: &Builder) -> Value {
        let number = self.next.replace(self.next.get() + 1);
        builder.module.integer_type(32).constant(number)
    }

    /// Makes the copy of a seal a seal of its own.
    pub fn renumber(&self, builder: &Builder, copy: Value) {
        if number_of(copy).is_some() {
            copy.set_operand(1, self.number(builder));
        }
    }

    pub fn seal(&self, builder: &Builder, value: Value, strength: Strength) -> Value {
        let (module, ty) = (builder.module, value.ty());
        let bytes = module.store_size(ty).unwrap_or(0);
        let is_number = |lane: crate::llvm::Type| {
            lane.is_float() || lane.integer_bits().is_some_and(|bits| bits % 8 == 0)
        };
        let lane = ty
            .elements()
            .filter(|_| ty.is_vector())
            .map_or(ty, |(lane, _)| lane);
        let register = match bytes {
            2 => "h",
            4 => "r",
            8 => "l",
            _ => "",
        };
        if register.is_empty() || !is_number(lane) {
            let parts = ty
                .elements()
                .map_or(ty.fields().len() as u32, |(_, count)| count as u32);
            return (0..parts).fold(value, |whole, index| {
                let part = self.seal(builder, builder.extract(value, index), strength);
                builder.insert(whole, part, index)
            });
        }
        let word = module.integer_type(8 * bytes as u32);
        let mut bits = builder.cast(Op::BitCast, value, word);
        if strength == Strength::Hard {
            let zero = hidden_zero(builder);
            let fitted = builder.cast(if bytes < 4 { Op::Trunc } else { Op::ZExt }, zero, word);
            bits = builder.binary(Op::Or, bits, fitted);
        }
        let text = format!("mov.b{} $0, $1; {COMMENT}", 8 * bytes);
        let constraints = format!("={register},{register},n");
        let sealed =
            builder.pure_assembly(&text, &constraints, word, &[bits, self.number(builder)]);
        builder.cast(Op::BitCast, sealed, ty)
    }

    /// The next value of a loop's variable, such that llc sees no induction. Its strength reduction would
    /// add counters of its own, and keep each pointer as a base and an offset.
    pub fn uncounted(&self, builder: &Builder, next: Value) -> Value {
        match next.ty().is_pointer() {
            true => builder.offset(next, self.seal(builder, builder.i64(0), Strength::Soft)),
            false => self.seal(builder, next, Strength::Soft),
        }
    }

    /// The sealed operand of `original`, whose value here is `value`.
    pub fn operand(
        &self,
        builder: &Builder,
        original: Value,
        seal: Seal,
        value: Value,
        shared: &mut Shared,
    ) -> Value {
        let make = || self.seal(builder, value, seal.strength);
        match seal.is_shared {
            true => *shared.entry((original.block(), value)).or_insert_with(make),
            false => make(),
        }
    }
}

/// Freezes a value, and leaves the arithmetic behind it as it is.
pub(crate) fn freeze(builder: &Builder, value: Value) -> Value {
    let sealer = Sealer { next: Cell::new(0) };
    builder.freeze(match follows_sum(value) {
        true => sealer.seal(builder, value, Strength::Soft),
        false => value,
    })
}

/// Seals operands where they are.
pub(crate) fn apply(function: Function, seals: &[(Value, Seal)]) {
    let (sealer, mut shared) = (Sealer::new(function), Shared::new());
    for &(user, seal) in seals {
        let value = user.operand(seal.operand);
        let sealed = sealer.operand(&Builder::before(user), user, seal, value, &mut shared);
        user.set_operand(seal.operand, sealed);
    }
}
