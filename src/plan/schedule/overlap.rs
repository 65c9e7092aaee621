//! Estimates whether a test of overlap is bound to fail. A wrong estimate costs a tag and nothing else.

use std::collections::HashSet;

use crate::analysis::atoms::{Atom, Atoms};
use crate::analysis::poly::{AtomId, Poly};
use crate::plan::legality::guard::{Guard, Span, Test};

/// What stands for the length of a loop that is worth a copy.
const LONG: i64 = 1024;

/// A polynomial's value, given those of the atoms that are not made of others.
fn evaluate(
    atoms: &Atoms,
    poly: &Poly,
    leaf: &mut impl FnMut(AtomId) -> Option<i64>,
) -> Option<i64> {
    let mut sum: i64 = 0;
    for (product, mut term) in poly.terms() {
        for &id in product {
            let mut of = |part: &Poly| evaluate(atoms, part, leaf);
            term = term.checked_mul(match atoms.get(id) {
                Atom::Min(a, b) => of(a)?.min(of(b)?),
                Atom::Max(a, b) => of(a)?.max(of(b)?),
                Atom::Quotient(a, b) => of(a)? / of(b)?.max(1),
                _ => leaf(id)?,
            })?;
        }
        sum = sum.checked_add(term)?;
    }
    Some(sum)
}

/// Whether two spans lie in one row, so that only a short walk keeps them apart. Where their distance
/// depends on more than their lengths do, the launch may well part them.
fn share_a_row(atoms: &Atoms, a: &Span, b: &Span) -> Option<bool> {
    let (distance, mut lengths) = (&b.low - &a.low, HashSet::new());
    let long = |id: AtomId| {
        let (least, most) = atoms.bounds(&Poly::atom(id))?;
        Some(LONG.min(most).max(least))
    };
    let [ahead, behind] = [a, b].map(|span| {
        evaluate(atoms, &span.length, &mut |id| {
            lengths.insert(id);
            long(id)
        })
    });
    let bytes = evaluate(atoms, &distance, &mut |id| lengths.get(&id).and(long(id)))?;
    Some(distance.as_constant().is_some() || behind?.saturating_neg() < bytes && bytes < ahead?)
}

pub(crate) fn is_bound_to_fail(atoms: &Atoms, guard: &Guard) -> bool {
    (guard.tests.keys())
        .any(|test| matches!(test, Test::Apart(a, b) if share_a_row(atoms, a, b) == Some(true)))
}
