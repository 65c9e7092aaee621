//! Properties of polynomials and their atoms, checked against plain arithmetic at random points.

use fastrand::Rng;

use super::atoms::{Atom, Atoms, Bounds};
use super::poly::{AtomId, Poly};

const ROUNDS: u64 = 3000;
const VARIABLES: usize = 3;

/// Variables with random bounds, and one point within them.
struct World {
    rng: Rng,
    atoms: Atoms,
    point: Vec<i64>,
}

/// Mostly small, and sometimes where arithmetic wraps.
fn number(rng: &mut Rng) -> i64 {
    match rng.u8(..12) {
        0 => rng.i64(..),
        1 => [i64::MIN, i64::MAX, 1 << 32, -1 << 31][rng.usize(..4)],
        2..6 => 4 * rng.i64(-8..=8),
        _ => rng.i64(-5..=5),
    }
}

fn worlds() -> impl Iterator<Item = World> {
    (0..ROUNDS).map(|seed| {
        let (mut rng, mut atoms, mut point) = (Rng::with_seed(seed), Atoms::default(), Vec::new());
        for axis in 0..VARIABLES {
            let (a, b) = (number(&mut rng), number(&mut rng));
            let (low, high) = (a.min(b), a.max(b));
            atoms.intern(Atom::BlockSize(axis), (low, high));
            point.push([low, high, rng.i64(low..=high)][rng.usize(..3)]);
        }
        World { rng, atoms, point }
    })
}

impl World {
    /// A random expression, with its value computed without polynomials.
    fn expression(&mut self, depth: u32) -> (Poly, i64) {
        if depth == 0 {
            let (id, constant) = (self.rng.usize(..VARIABLES), number(&mut self.rng));
            return match self.rng.bool() {
                true => (Poly::atom(AtomId(id)), self.point[id]),
                false => (Poly::constant(constant), constant),
            };
        }
        let ((a, x), (b, y)) = (self.expression(depth - 1), self.expression(depth - 1));
        match self.rng.u8(..6) {
            0 => (&a + &b, x.wrapping_add(y)),
            1 => (&a - &b, x.wrapping_sub(y)),
            2 => (&a * &b, x.wrapping_mul(y)),
            3 => (-&a, x.wrapping_neg()),
            4 => (a.times(y), x.wrapping_mul(y)),
            _ => (a.plus(y), x.wrapping_add(y)),
        }
    }

    fn value(&self, poly: &Poly) -> i64 {
        let atom = |id: &AtomId| match self.atoms.get(*id) {
            Atom::Min(a, b) => self.value(a).min(self.value(b)),
            Atom::Max(a, b) => self.value(a).max(self.value(b)),
            Atom::Quotient(a, b) => (self.value(a) as u64 / (self.value(b) as u64).max(1)) as i64,
            _ => self.point[id.0],
        };
        let term = |(product, coefficient): (&[AtomId], i64)| {
            product
                .iter()
                .map(atom)
                .fold(coefficient, i64::wrapping_mul)
        };
        poly.terms().map(term).fold(0, i64::wrapping_add)
    }

    /// Checks the value and the bounds, and returns the latter.
    fn check(&self, poly: &Poly, expected: i64) -> Option<Bounds> {
        assert_eq!(self.value(poly), expected, "{poly:?} at {:?}", self.point);
        let (low, high) = self.atoms.bounds(poly)?;
        assert!(
            (low..=high).contains(&expected),
            "{poly:?} at {:?}",
            self.point
        );
        Some((low, high))
    }
}

#[test]
fn arithmetic_wraps_as_integers_do_and_stays_within_its_bounds() {
    let is_bounded = |mut world: World| {
        let (poly, value) = world.expression(3);
        world.check(&poly, value).is_some()
    };
    let bounded = worlds().map(is_bounded).filter(|&it| it).count() as u64;
    assert!((ROUNDS / 4..ROUNDS).contains(&bounded), "{bounded}");
}

#[test]
fn the_laws_of_a_ring_give_one_form() {
    for mut world in worlds() {
        let [a, b, c] = [(); 3].map(|()| world.expression(2).0);
        assert_eq!(&a + &b, &b + &a);
        assert_eq!(&a * &b, &b * &a);
        assert_eq!(&(&a * &b) * &c, &a * &(&b * &c));
        assert_eq!(&a * &(&b + &c), &(&a * &b) + &(&a * &c));
        assert!((&a - &a).is_zero());
    }
}

#[test]
fn parts_add_up_to_the_whole() {
    for mut world in worlds() {
        let (poly, id) = (world.expression(3).0, AtomId(world.rng.usize(..VARIABLES)));
        let (rest, factor) = poly.factor_out(id);
        assert!(rest.atoms().all(|atom| atom != id));
        assert_eq!(&rest + &(&Poly::atom(id) * &factor), poly);

        let (varying, constant) = poly.split_constant();
        assert_eq!(
            (varying.constant_term(), varying.plus(constant)),
            (0, poly.clone())
        );
        assert_eq!(poly.as_constant(), varying.is_zero().then_some(constant));
    }
}

#[test]
fn powers_of_two_divide_exactly_or_leave_the_same_residue() {
    for mut world in worlds() {
        let ((poly, value), modulus) = (world.expression(3), 1 << world.rng.u8(..6));
        let residue = poly.modulo(modulus);
        assert_eq!(
            world.value(&residue).rem_euclid(modulus),
            value.rem_euclid(modulus)
        );
        let restored = poly
            .divided(modulus)
            .map(|quotient| quotient.times(modulus));
        assert_eq!(restored, residue.is_zero().then_some(poly));
    }
}

#[test]
fn extremes_are_right_whether_or_not_they_fold() {
    let mut folded = 0;
    for mut world in worlds() {
        let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| world.expression(1));
        let least = world.atoms.min(a.clone(), b.clone());
        world.check(&least, x.min(y));
        folded += u64::from(least == a || least == b);
        let clamped = world.atoms.max(least, c);
        world.check(&clamped, x.min(y).max(z));
    }
    assert!((ROUNDS / 10..ROUNDS * 9 / 10).contains(&folded), "{folded}");
}

#[test]
fn quotients_round_up() {
    let mut checked = 0;
    for mut world in worlds() {
        let [(a, x), (b, y)] = [(); 2].map(|()| world.expression(1));
        if x >= 0 && y > 0 {
            let quotient = world.atoms.quotient_up(&a, &b);
            world.check(&quotient, (x as u64).div_ceil(y as u64) as i64);
            checked += 1;
        }
    }
    assert!(checked > ROUNDS / 10, "{checked}");
}
