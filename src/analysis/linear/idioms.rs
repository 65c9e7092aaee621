//! Forms for indices that are written with masks, shifts and selects.

use super::{Form, LARGE, Linear, MIN_GUARDED_BITS, Sign, range_of, width};
use crate::analysis::atoms::Atoms;
use crate::analysis::poly::Poly;
use crate::llvm::{IntPredicate, Op, Value};

impl Linear<'_> {
    /// `x ^ c` is `c + x` or, for a negative `c`, `c - x`, if `c` stays within the zero bits of `x`.
    pub(super) fn flipped(&mut self, atoms: &mut Atoms, value: Value, sign: Sign) -> Option<Form> {
        let constant = value.operand(1).as_integer()?;
        let form = self.congruent(atoms, value.operand(0), sign)?;
        let zeros = form
            .poly
            .terms()
            .map(|(_, coefficient)| coefficient.trailing_zeros())
            .fold(62, u32::min);
        let (low_bits, direction) = if constant < 0 {
            (!constant, -1)
        } else {
            (constant, 1)
        };
        let exact = form.exact && (sign == Sign::Signed || constant >= 0);
        (low_bits < 1 << zeros).then(|| Form {
            poly: form.poly.times(direction).plus(constant),
            exact,
            base: None,
            ..form
        })
    }

    /// The ways in which front ends and InstCombine write "this index, which is small or not negative".
    pub(super) fn index_idiom(
        &mut self,
        atoms: &mut Atoms,
        value: Value,
        sign: Sign,
    ) -> Option<Form> {
        let bits =
            width(value).filter(|&bits| bits >= MIN_GUARDED_BITS && !value.ty().is_pointer())?;
        let (first, second) = (value.operand(0), value.operand(1));
        let natural = (0, range_of(bits, Sign::Signed).1);
        match (value.op(), second.as_integer()) {
            // Python's `i < 0 ? i + n : i`.
            (Op::Select, _) => {
                let (tested, limit) = (
                    first.predicate().map(|_| first.operand(0))?,
                    first.operand(1).as_integer()?,
                );
                let chosen = match (first.predicate()?, limit) {
                    (IntPredicate::SLT, 0) => value.operand(2),
                    (IntPredicate::SGT, -1) => second,
                    _ => return None,
                };
                let index = self
                    .congruent(atoms, tested, Sign::Signed)
                    .filter(|_| tested.ty() == value.ty())?;
                let index =
                    self.within(atoms, index, natural, chosen == tested || chosen.is_null())?;
                Some(self.congruent(atoms, chosen, sign)?.add(&index, 0, true))
            }
            // The same with a mask: `i + (n & i >> 63)`.
            (Op::And, None) => {
                let is_sign = |mask: &Value| {
                    mask.op() == Op::AShr
                        && mask.operand(1).as_integer() == Some(i64::from(bits) - 1)
                };
                let index = self.congruent(
                    atoms,
                    [first, second].into_iter().find(is_sign)?.operand(0),
                    Sign::Signed,
                )?;
                Some(Form {
                    poly: Poly::default(),
                    ..self.within(atoms, index, natural, true)?
                })
            }
            // A truncation and an extension in one.
            (Op::And, Some(mask @ 0x7fff_ffff..LARGE))
                if (mask as u64 + 1).is_power_of_two() && !self.is_better_whole(value) =>
            {
                let form = self.congruent(atoms, first, sign)?;
                self.within(atoms, form, (0, mask), true)
            }
            (Op::AShr, Some(by @ 4..=32)) if bits == 64 => {
                let form = self.congruent(atoms, first, sign)?;
                let shifted = Form {
                    poly: form.poly.divided(1 << by)?,
                    ..form
                };
                self.within(atoms, shifted, range_of(64 - by as u32, Sign::Signed), true)
            }
            _ => None,
        }
    }
}
