//! The unknowns of polynomials, each with the bounds that are known without running anything.

use indexmap::IndexMap;

use super::poly::{AtomId, Poly};
use crate::llvm::{Block, Value};

/// The most threads that a block can have along one axis.
pub const MAX_BLOCK_SIZE: i64 = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// An integer of the IR, sign-extended to 64 bits.
    Signed(Value),
    /// An integer of the IR, zero-extended to 64 bits.
    Unsigned(Value),
    /// The generic address of a pointer of the IR.
    Pointer(Value),
    /// The number, from zero, of the current iteration of the loop with this header.
    Iteration(Block),
    /// The thread's index in its block along an axis, where all threads are meant.
    Thread(usize),
    BlockSize(usize),
    /// The signed minimum.
    Min(Poly, Poly),
    /// The signed maximum.
    Max(Poly, Poly),
    /// Unsigned division; a divisor of zero counts as one.
    Quotient(Poly, Poly),
}

/// Inclusive, read as signed.
pub type Bounds = (i64, i64);

pub const UNBOUNDED: Bounds = (i64::MIN, i64::MAX);

#[derive(Clone, Debug, Default)]
pub struct Atoms(IndexMap<Atom, Bounds>);

impl Atoms {
    pub fn intern(&mut self, atom: Atom, bounds: Bounds) -> AtomId {
        let entry = self.0.entry(atom);
        let id = AtomId(entry.index());
        entry.or_insert(bounds);
        id
    }

    pub fn poly(&mut self, atom: Atom, bounds: Bounds) -> Poly {
        Poly::atom(self.intern(atom, bounds))
    }

    pub fn get(&self, id: AtomId) -> &Atom {
        self.0
            .get_index(id.0)
            .expect("the atom belongs to this table")
            .0
    }

    pub fn pointer(&mut self, pointer: Value) -> Poly {
        self.poly(Atom::Pointer(pointer), UNBOUNDED)
    }

    pub fn iteration(&mut self, header: Block) -> AtomId {
        self.intern(Atom::Iteration(header), (0, i64::MAX))
    }

    pub fn thread(&mut self, axis: usize) -> AtomId {
        self.intern(Atom::Thread(axis), (0, MAX_BLOCK_SIZE - 1))
    }

    /// The IR value behind an atom.
    pub fn value(&self, id: AtomId) -> Option<Value> {
        match *self.get(id) {
            Atom::Signed(value) | Atom::Unsigned(value) | Atom::Pointer(value) => Some(value),
            _ => None,
        }
    }

    /// The atoms of `poly` that stand for a whole range of iterations or threads.
    pub fn counters(&self, poly: &Poly) -> Vec<AtomId> {
        let mut found: Vec<AtomId> = poly
            .atoms()
            .filter(|&id| matches!(self.get(id), Atom::Iteration(_) | Atom::Thread(_)))
            .collect();
        found.sort();
        found.dedup();
        found
    }

    /// The bounds of a polynomial; `None` if it may wrap around.
    pub fn bounds(&self, poly: &Poly) -> Option<Bounds> {
        let mut total: Bounds = (0, 0);
        for (product, coefficient) in poly.terms() {
            let mut term = (coefficient, coefficient);
            for id in product {
                let (low, high) = self.0[id.0];
                let corners = [
                    term.0.checked_mul(low)?,
                    term.0.checked_mul(high)?,
                    term.1.checked_mul(low)?,
                    term.1.checked_mul(high)?,
                ];
                term = (*corners.iter().min()?, *corners.iter().max()?);
            }
            total = (total.0.checked_add(term.0)?, total.1.checked_add(term.1)?);
        }
        Some(total)
    }

    fn signed_bounds(&self, poly: &Poly) -> Bounds {
        self.bounds(poly).unwrap_or(UNBOUNDED)
    }

    pub fn min(&mut self, a: Poly, b: Poly) -> Poly {
        match (self.signed_bounds(&a), self.signed_bounds(&b)) {
            (x, y) if x.1 <= y.0 || a == b => a,
            (x, y) if y.1 <= x.0 => b,
            (x, y) => self.poly(Atom::Min(a, b), (x.0.min(y.0), x.1.min(y.1))),
        }
    }

    pub fn max(&mut self, a: Poly, b: Poly) -> Poly {
        match (self.signed_bounds(&a), self.signed_bounds(&b)) {
            (x, y) if x.0 >= y.1 || a == b => a,
            (x, y) if y.0 >= x.1 => b,
            (x, y) => self.poly(Atom::Max(a, b), (x.0.max(y.0), x.1.max(y.1))),
        }
    }

    /// `dividend / divisor` rounded up, for a dividend and a divisor that are not negative.
    pub fn quotient_up(&mut self, dividend: &Poly, divisor: &Poly) -> Poly {
        if divisor.as_constant() == Some(1) {
            return dividend.clone();
        }
        let raised = (dividend + divisor).plus(-1);
        let bounds = match (self.bounds(&raised), divisor.as_constant()) {
            (Some((low @ 0.., high)), Some(by @ 1..)) => (low / by, high / by),
            (Some((0.., high)), None) if self.signed_bounds(divisor).0 > 0 => (0, high),
            _ => UNBOUNDED,
        };
        if bounds.0 == bounds.1 {
            return Poly::constant(bounds.0);
        }
        self.poly(Atom::Quotient(raised, divisor.clone()), bounds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_follow_signs_and_give_up_on_overflow() {
        let mut atoms = Atoms::default();
        let x = Poly::atom(atoms.thread(0));
        assert_eq!(atoms.bounds(&x.times(-4).plus(2)), Some((-4090, 2)));
        assert_eq!(atoms.bounds(&x.times(1 << 60)), None);
    }

    #[test]
    fn extremes_fold_only_when_bounds_decide() {
        let mut atoms = Atoms::default();
        let x = Poly::atom(atoms.thread(0));
        assert_eq!(atoms.min(x.clone(), Poly::constant(1023)), x);
        assert_eq!(atoms.max(x.clone(), Poly::constant(0)), x);
        let smaller = atoms.min(x, Poly::constant(1022));
        assert_eq!(atoms.bounds(&smaller), Some((0, 1022)));
    }

    #[test]
    fn constant_quotients_round_up() {
        let mut atoms = Atoms::default();
        let up = |atoms: &mut Atoms, a, b| {
            atoms
                .quotient_up(&Poly::constant(a), &Poly::constant(b))
                .as_constant()
        };
        assert_eq!(
            [
                up(&mut atoms, 0, 4),
                up(&mut atoms, 8, 4),
                up(&mut atoms, 9, 4)
            ],
            [Some(0), Some(2), Some(3)]
        );
    }
}
