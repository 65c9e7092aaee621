//! Forms for quotients and remainders by a constant that divides the steps of the counters.
//!
//! If `x` is `c * moving + rest` and neither it nor `rest` is negative, then `x / c` is `moving + rest / c`
//! and `x % c` is `rest % c`. So `j / 2` is a stream in a loop that is unrolled twice, and `j % 32` stands
//! still where `j` goes up by 32.

use super::{Form, Linear, MIN_GUARDED_BITS, Scope, Sign, range_of, width};
use crate::analysis::atoms::Atoms;
use crate::analysis::poly::Poly;
use crate::analysis::streams::MAX_DISTANCE;
use crate::llvm::{Op, Value};

/// The divisor of an instruction, and whether it gives the remainder.
fn division(value: Value) -> Option<(i64, bool)> {
    let by = value.operand(1).as_integer()?;
    let (divisor, is_remainder) = match value.op() {
        Op::LShr | Op::AShr => (1i64.checked_shl(by.try_into().ok()?)?, false),
        Op::And => (by.checked_add(1).filter(|by| by.count_ones() == 1)?, true),
        op => (by, matches!(op, Op::URem | Op::SRem)),
    };
    (2..=MAX_DISTANCE)
        .contains(&divisor)
        .then_some((divisor, is_remainder))
}

impl Linear<'_> {
    pub(super) fn divided(&mut self, atoms: &mut Atoms, value: Value) -> Option<Form> {
        let (divisor, is_remainder) = division(value)?;
        let bits = width(value).filter(|&bits| bits >= MIN_GUARDED_BITS)?;
        (!matches!(self.scope, Scope::Proved) && !self.is_better_whole(value)).then_some(())?;
        let natural = (0, range_of(bits, Sign::Signed).1);
        let whole = self.congruent(atoms, value.operand(0), Sign::Signed)?;
        let whole = self.within(atoms, whole, natural, true)?;
        let mut rest = whole.poly.clone();
        for counter in atoms.counters(&whole.poly) {
            rest = rest.factor_out(counter).0;
        }
        let moving = Some(&whole.poly - &rest).filter(|moving| !moving.is_zero())?;
        let moving = moving.divided(divisor)?;
        let (varying, constant) = rest.split_constant();
        let (form, quotient) = match varying.divided(divisor) {
            Some(part) => (whole, part.plus(constant.div_euclid(divisor))),
            // For an estimate, such an atom would hide how threads differ.
            None if matches!(self.scope, Scope::Pattern) => return None,
            None => {
                let first = Form {
                    poly: rest.clone(),
                    ..whole
                };
                let lowered = rest.plus(1 - divisor);
                let quotient = atoms.quotient_up(&lowered, &Poly::constant(divisor));
                (self.within(atoms, first, natural, true)?, quotient)
            }
        };
        let poly = match is_remainder {
            true => &rest - &quotient.times(divisor),
            false => &moving + &quotient,
        };
        Some(Form {
            poly,
            base: None,
            ..form
        })
    }
}
