//! Integers of which the low bits are known.

use crate::llvm::{IntPredicate, Op};

/// The integers whose lowest `bits` bits are those of `low`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    low: i64,
    bits: u32,
}

fn truncate(value: i64, bits: u32) -> i64 {
    value & 1i64.checked_shl(bits).unwrap_or(0).wrapping_sub(1)
}

impl Number {
    pub const ANY: Number = Number { low: 0, bits: 0 };
    pub const ZERO: Number = Number::exactly(0);

    pub const fn exactly(low: i64) -> Number {
        Number { low, bits: 64 }
    }

    fn new(low: i64, bits: u32) -> Number {
        let bits = bits.min(64);
        Number {
            low: truncate(low, bits),
            bits,
        }
    }

    pub fn exact(self) -> Option<i64> {
        (self.bits == 64).then_some(self.low)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.low.trailing_zeros().min(self.bits)
    }

    pub fn join(self, other: Number) -> Number {
        let agreed = (self.low ^ other.low).trailing_zeros();
        Number::new(self.low, self.bits.min(other.bits).min(agreed))
    }

    /// Whether the two are known to differ within their lowest `bits` bits.
    pub fn differs(self, other: Number, bits: u32) -> bool {
        (self.low ^ other.low).trailing_zeros() < self.bits.min(other.bits).min(bits)
    }

    /// The least member from `start` on, and a lower bound on the distance between members.
    pub fn first_from(self, start: i64) -> (i64, i64) {
        let step = 1 << self.bits.min(56);
        (start + self.low.wrapping_sub(start).rem_euclid(step), step)
    }

    /// Reads the lowest `width` bits as a signed integer.
    pub fn signed(self, width: u32) -> Number {
        if self.bits < width {
            return self;
        }
        Number::exactly(self.low << (64 - width) >> (64 - width))
    }

    /// Reads the lowest `width` bits as an unsigned integer.
    pub fn unsigned(self, width: u32) -> Number {
        if self.bits < width {
            return self;
        }
        Number::exactly(truncate(self.low, width))
    }

    pub fn plus(self, other: Number) -> Number {
        Number::new(self.low.wrapping_add(other.low), self.bits.min(other.bits))
    }

    pub fn times(self, other: Number) -> Number {
        let bits = (self.bits + other.trailing_zeros()).min(other.bits + self.trailing_zeros());
        Number::new(self.low.wrapping_mul(other.low), bits)
    }

    fn and(self, other: Number) -> Number {
        let covers = |a: Number, mask: Number| {
            mask.exact()
                .is_some_and(|mask| truncate(mask, a.bits) == mask)
        };
        let zeros = self.trailing_zeros().max(other.trailing_zeros());
        if covers(self, other) || covers(other, self) {
            return Number::exactly(self.low & other.low);
        }
        Number::new(self.low & other.low, self.bits.min(other.bits).max(zeros))
    }

    /// An operation on two unsigned integers of `width` bits.
    pub fn binary(self, op: Op, other: Number, width: u32) -> Number {
        let bits = self.bits.min(other.bits);
        let signed = self.signed(width).exact().zip(other.signed(width).exact());
        let unsigned = self.exact().zip(other.exact());
        let unsigned = unsigned.map(|(a, b)| (a as u64, b as u64));
        let shift = other.exact().filter(|by| (0..width.into()).contains(by));
        let power_of_two = other
            .signed(width)
            .exact()
            .filter(|&divisor| divisor > 0 && divisor.count_ones() == 1);
        let exactly = |value: Option<i64>| value.map_or(Number::ANY, Number::exactly);
        let result = match (op, power_of_two) {
            (Op::Add, _) => self.plus(other),
            (Op::Sub, _) => Number::new(self.low.wrapping_sub(other.low), bits),
            (Op::Mul, _) => self.times(other),
            (Op::And, _) => self.and(other),
            (Op::Or, _) => Number::new(self.low | other.low, bits),
            (Op::Xor, _) => Number::new(self.low ^ other.low, bits),
            (Op::Shl, _) => self.times(exactly(shift.map(|by| 1 << by))),
            (Op::LShr, _) => exactly(unsigned.zip(shift).map(|((a, _), by)| (a >> by) as i64)),
            (Op::AShr, _) => exactly(signed.zip(shift).map(|((a, _), by)| a >> by)),
            (Op::URem, Some(divisor)) => self.and(Number::exactly(divisor - 1)),
            (Op::SRem, Some(divisor)) if signed.is_none() => {
                let kept = divisor.trailing_zeros();
                if self.trailing_zeros() >= kept {
                    Number::ZERO
                } else {
                    Number::new(self.low, self.bits.min(kept))
                }
            }
            (Op::SRem, _) => exactly(signed.and_then(|(a, b)| a.checked_rem(b))),
            (Op::SDiv, _) => exactly(signed.and_then(|(a, b)| a.checked_div(b))),
            (Op::URem, _) => exactly(unsigned.and_then(|(a, b)| Some(a.checked_rem(b)? as i64))),
            (Op::UDiv, _) => exactly(unsigned.and_then(|(a, b)| Some(a.checked_div(b)? as i64))),
            _ => Number::ANY,
        };
        result.unsigned(width)
    }

    /// The outcome of comparing two unsigned integers of `width` bits, if it is certain.
    pub fn compare(self, predicate: IntPredicate, other: Number, width: u32) -> Option<bool> {
        use IntPredicate::*;
        if matches!(predicate, EQ | NE) && self.differs(other, width) {
            return Some(predicate == NE);
        }
        let order = match predicate {
            SLT | SLE | SGT | SGE => {
                (self.signed(width).exact()?).cmp(&other.signed(width).exact()?)
            }
            _ => (self.exact()? as u64).cmp(&(other.exact()? as u64)),
        };
        Some(match predicate {
            EQ => order.is_eq(),
            NE => order.is_ne(),
            SLT | ULT => order.is_lt(),
            SLE | ULE => order.is_le(),
            SGT | UGT => order.is_gt(),
            SGE | UGE => order.is_ge(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: u32 = 4;

    /// Every abstract number of four bits, with each of its members.
    fn members() -> impl Iterator<Item = (Number, i64)> + Clone {
        (0..=WIDTH).flat_map(|bits| (0..16).map(move |n| (Number::new(n, bits).unsigned(WIDTH), n)))
    }

    fn signed(n: i64) -> i64 {
        if n < 8 { n } else { n - 16 }
    }

    #[test]
    fn every_operation_contains_its_concrete_result() {
        type Concrete = fn(i64, i64) -> Option<i64>;
        let operations: [(Op, Concrete); 13] = [
            (Op::Add, |a, b| Some(a + b)),
            (Op::Sub, |a, b| Some(a - b)),
            (Op::Mul, |a, b| Some(a * b)),
            (Op::And, |a, b| Some(a & b)),
            (Op::Or, |a, b| Some(a | b)),
            (Op::Xor, |a, b| Some(a ^ b)),
            (Op::Shl, |a, b| (b < 4).then(|| a << b)),
            (Op::LShr, |a, b| (b < 4).then(|| a >> b)),
            (Op::AShr, |a, b| (b < 4).then(|| signed(a) >> b)),
            (Op::UDiv, |a, b| a.checked_div(b)),
            (Op::URem, |a, b| a.checked_rem(b)),
            (Op::SDiv, |a, b| signed(a).checked_div(signed(b))),
            (Op::SRem, |a, b| signed(a).checked_rem(signed(b))),
        ];
        for (op, concrete) in operations {
            for ((x, a), (y, b)) in members().flat_map(|x| members().map(move |y| (x, y))) {
                let Some(result) = concrete(a, b) else {
                    continue;
                };
                let known = x.binary(op, y, WIDTH);
                let result = Number::exactly(result & 15);
                assert!(!known.differs(result, 64), "{op:?} {x:?} {y:?} {a} {b}");
            }
        }
    }

    #[test]
    fn a_certain_comparison_is_right() {
        for ((x, a), (y, b)) in members().flat_map(|x| members().map(move |y| (x, y))) {
            assert_ne!(x.compare(IntPredicate::EQ, y, WIDTH), Some(a != b));
            assert_ne!(x.compare(IntPredicate::ULT, y, WIDTH), Some(a >= b));
            let is_less = signed(a) < signed(b);
            assert_ne!(x.compare(IntPredicate::SLT, y, WIDTH), Some(!is_less));
        }
    }

    #[test]
    fn a_multiple_keeps_its_zeros() {
        let offset = Number::ANY.times(Number::exactly(48));
        assert_eq!(offset.plus(Number::exactly(64)).trailing_zeros(), 4);
    }
}
