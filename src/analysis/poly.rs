//! Polynomials with 64-bit wrapping arithmetic: the normal form of addresses and bounds.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

/// An index into `Atoms`. Atoms are numbered as they are met, so every order is reproducible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AtomId(pub usize);

/// A sum of products of atoms. Each product is sorted, and no coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Poly(BTreeMap<Vec<AtomId>, i64>);

impl Poly {
    pub fn constant(value: i64) -> Poly {
        Poly::from_terms([(Vec::new(), value)])
    }

    pub fn atom(id: AtomId) -> Poly {
        Poly::from_terms([(vec![id], 1)])
    }

    fn from_terms(terms: impl IntoIterator<Item = (Vec<AtomId>, i64)>) -> Poly {
        let mut sum: BTreeMap<Vec<AtomId>, i64> = BTreeMap::new();
        for (product, coefficient) in terms {
            let total = sum.entry(product).or_default();
            *total = total.wrapping_add(coefficient);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Poly(sum)
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[AtomId], i64)> {
        self.0
            .iter()
            .map(|(product, &coefficient)| (product.as_slice(), coefficient))
    }

    fn owned_terms(&self) -> impl Iterator<Item = (Vec<AtomId>, i64)> {
        self.terms()
            .map(|(product, coefficient)| (product.to_vec(), coefficient))
    }

    /// Each atom once for each time it occurs.
    pub fn atoms(&self) -> impl Iterator<Item = AtomId> {
        self.0.keys().flatten().copied()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn constant_term(&self) -> i64 {
        self.0.get([].as_slice()).copied().unwrap_or(0)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.atoms().next().is_none().then(|| self.constant_term())
    }

    /// The part with atoms, and the constant.
    pub fn split_constant(&self) -> (Poly, i64) {
        (
            self.plus(self.constant_term().wrapping_neg()),
            self.constant_term(),
        )
    }

    /// The atom and coefficient of a polynomial that is just their product.
    pub fn as_scaled_atom(&self) -> Option<(AtomId, i64)> {
        match self.terms().collect::<Vec<_>>()[..] {
            [(&[id], coefficient)] => Some((id, coefficient)),
            _ => None,
        }
    }

    pub fn plus(&self, constant: i64) -> Poly {
        self + &Poly::constant(constant)
    }

    pub fn times(&self, factor: i64) -> Poly {
        Poly::from_terms(
            self.owned_terms()
                .map(|(product, c)| (product, c.wrapping_mul(factor))),
        )
    }

    /// The quotient by a positive number that divides every coefficient.
    pub fn divided(&self, divisor: i64) -> Option<Poly> {
        let is_exact = self
            .terms()
            .all(|(_, coefficient)| coefficient % divisor == 0);
        is_exact.then(|| {
            Poly::from_terms(
                self.owned_terms()
                    .map(|(product, c)| (product, c / divisor)),
            )
        })
    }

    /// `(quotient, rest)` with `self = quotient * divisor + rest`. The quotient is that of the terms which
    /// the divisor's leading one divides.
    pub(crate) fn divided_with_rest(&self, divisor: &Poly) -> (Poly, Poly) {
        let leading = divisor.terms().max_by_key(|(product, _)| product.len());
        let of_term = |(mut product, coefficient): (Vec<AtomId>, i64)| {
            let (factors, scale) = leading?;
            for factor in factors {
                product.remove(product.iter().position(|atom| atom == factor)?);
            }
            (coefficient.checked_rem(scale)? == 0).then(|| (product, coefficient / scale))
        };
        let quotient = Poly::from_terms(self.owned_terms().filter_map(of_term));
        let rest = self - &(&quotient * divisor);
        (quotient, rest)
    }

    /// Without the terms that are multiples of `modulus`.
    pub fn modulo(&self, modulus: i64) -> Poly {
        Poly::from_terms(
            self.owned_terms()
                .filter(|(_, coefficient)| coefficient % modulus != 0),
        )
    }

    /// `(rest, factor)` with `self = rest + id * factor`, where `rest` is free of `id`.
    pub fn factor_out(&self, id: AtomId) -> (Poly, Poly) {
        let (mut rest, mut factor) = (Vec::new(), Vec::new());
        for (mut product, coefficient) in self.owned_terms() {
            match product.iter().position(|&atom| atom == id) {
                Some(at) => {
                    product.remove(at);
                    factor.push((product, coefficient));
                }
                None => rest.push((product, coefficient)),
            }
        }
        (Poly::from_terms(rest), Poly::from_terms(factor))
    }

    /// Whether it has atoms and would be negative if they were all large and positive.
    pub fn leans_negative(&self) -> bool {
        let leading = self.terms().max_by_key(|(product, _)| product.len());
        leading.is_some_and(|(product, coefficient)| !product.is_empty() && coefficient < 0)
    }
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: &Poly) -> Poly {
        Poly::from_terms(self.owned_terms().chain(other.owned_terms()))
    }
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        self.times(-1)
    }
}

impl Sub for &Poly {
    type Output = Poly;
    fn sub(self, other: &Poly) -> Poly {
        self.add(&-other)
    }
}

impl Mul for &Poly {
    type Output = Poly;
    fn mul(self, other: &Poly) -> Poly {
        Poly::from_terms(self.terms().flat_map(|(a, x)| {
            other.terms().map(move |(b, y)| {
                let mut product = [a, b].concat();
                product.sort();
                (product, x.wrapping_mul(y))
            })
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn xy() -> (Poly, Poly) {
        (Poly::atom(AtomId(0)), Poly::atom(AtomId(1)))
    }

    #[test]
    fn equal_expressions_have_one_form() {
        let (x, y) = xy();
        assert_eq!(&(&x + &y) * &(&x - &y), &(&x * &x) - &(&y * &y));
        assert_eq!((&x.plus(3) - &x).as_constant(), Some(3));
    }

    #[test]
    fn coefficients_wrap() {
        assert!(xy().0.times(1 << 32).times(1 << 32).is_zero());
    }

    #[test]
    fn factors_one_occurrence() {
        let (x, y) = xy();
        let whole = &(&(&x * &x) * &y) + &y.plus(2);
        assert_eq!(whole.factor_out(AtomId(0)), (y.plus(2), &x * &y));
    }

    #[test]
    fn a_division_keeps_what_is_no_multiple() {
        let (x, y) = xy();
        let pitch = x.times(4).plus(8);
        let whole = &(&pitch * &y.plus(-1)) + &y.times(4);
        assert_eq!(whole.divided_with_rest(&pitch), (y.plus(-1), y.times(4)));
        assert_eq!(y.divided_with_rest(&pitch), (Poly::default(), y));
    }

    #[test]
    fn divides_only_exactly() {
        let x = xy().0;
        assert_eq!(x.times(8).plus(-4).divided(4), Some(x.times(2).plus(-1)));
        assert_eq!(x.times(8).plus(2).divided(4), None);
    }
}
