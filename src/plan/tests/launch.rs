//! Evaluates polynomials and guards for one launch's arguments.

use crate::analysis::atoms::{Atom, Atoms};
use crate::analysis::poly::{AtomId, Poly};
use crate::plan::legality::guard::{Guard, Span, Test};

pub struct Launch<'a> {
    pub atoms: &'a Atoms,
    /// By name. Integers are sign-extended.
    pub arguments: &'a [(&'a str, i64)],
}

impl Launch<'_> {
    fn atom(&self, id: AtomId) -> i64 {
        let argument = || {
            let name = self.atoms.value(id).unwrap().name();
            self.arguments
                .iter()
                .find(|(known, _)| *known == name)
                .expect(&name)
                .1
        };
        match self.atoms.get(id) {
            Atom::Signed(_) | Atom::Pointer(_) => argument(),
            Atom::Unsigned(_) => i64::from(argument() as u32),
            Atom::Min(a, b) => self.value(a).min(self.value(b)),
            Atom::Max(a, b) => self.value(a).max(self.value(b)),
            Atom::Quotient(a, b) => (self.value(a) as u64 / (self.value(b) as u64).max(1)) as i64,
            counter => panic!("a guard cannot know {counter:?}"),
        }
    }

    pub fn value(&self, poly: &Poly) -> i64 {
        let term = |(product, scale): (&[AtomId], i64)| {
            product
                .iter()
                .fold(scale, |so_far, &id| so_far.wrapping_mul(self.atom(id)))
        };
        poly.terms().map(term).fold(0, i64::wrapping_add)
    }

    pub fn bytes(&self, span: &Span) -> std::ops::Range<i64> {
        self.value(&span.low)..self.value(&span.low) + self.value(&span.length)
    }

    pub fn passes(&self, guard: &Guard) -> bool {
        let passes = |test: &Test| match test {
            Test::Apart(a, b) => {
                let (a, b) = (self.bytes(a), self.bytes(b));
                a.end <= b.start || b.end <= a.start
            }
            other => panic!("these tests make no {other:?}"),
        };
        let mut ranges = guard.ranges.iter();
        !guard.is_hopeless
            && ranges.all(|(poly, &(low, high))| (low..=high).contains(&self.value(poly)))
            && guard.tests.keys().all(passes)
    }
}
