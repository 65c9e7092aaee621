//! The tests in front of a fast copy. What bounds already prove is never tested.

use indexmap::IndexMap;

use crate::analysis::atoms::{Atom, Atoms, Bounds};
use crate::analysis::poly::Poly;
use crate::llvm::Value;

/// `length` bytes from the address `low`. The length is at least one and below 2^63.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub low: Poly,
    pub length: Poly,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// It is a multiple of this power of two.
    Multiple(Poly, i64),
    Apart(Span, Span),
    /// A condition of the IR has this outcome.
    Holds(Value, bool),
    /// The address is in global memory.
    Global(Poly),
}

#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// Signed, inclusive bounds that polynomials must keep.
    pub ranges: IndexMap<Poly, Bounds>,
    /// Each with the words that describe it.
    pub tests: IndexMap<Test, String>,
    /// Whether some test can never pass.
    pub is_hopeless: bool,
}

impl Guard {
    pub fn len(&self) -> usize {
        self.ranges.len() + self.tests.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0 && !self.is_hopeless
    }

    /// `bounds` are within plus or minus 2^62.
    pub fn within(&mut self, atoms: &Atoms, poly: &Poly, bounds: Bounds) {
        match atoms.bounds(poly) {
            Some((low, high)) if bounds.0 <= low && high <= bounds.1 => return,
            Some((low, high)) if high < bounds.0 || bounds.1 < low => self.is_hopeless = true,
            _ => {}
        }
        // Neighbours such as `i` and `i + 3` then share one test.
        match poly.split_constant() {
            (rest, by) if by.unsigned_abs() < 1 << 40 => {
                self.narrow(rest, (bounds.0 - by, bounds.1 - by))
            }
            _ => self.narrow(poly.clone(), bounds),
        }
    }

    fn narrow(&mut self, poly: Poly, bounds: Bounds) {
        let kept = self.ranges.entry(poly).or_insert(bounds);
        *kept = (kept.0.max(bounds.0), kept.1.min(bounds.1));
        self.is_hopeless |= kept.0 > kept.1;
    }

    pub fn add(&mut self, test: Test, words: impl Into<String>) {
        self.tests.entry(test).or_insert_with(|| words.into());
    }

    pub fn apart(&mut self, atoms: &Atoms, a: &Span, b: &Span, words: String) {
        match decided_apart(atoms, a, b) {
            Some(are_apart) => self.is_hopeless |= !are_apart,
            None => self.add(Test::Apart(a.min(b).clone(), a.max(b).clone()), words),
        }
    }

    pub fn merge(&mut self, other: &Guard) {
        self.is_hopeless |= other.is_hopeless;
        for (poly, &bounds) in &other.ranges {
            self.narrow(poly.clone(), bounds);
        }
        for (test, words) in &other.tests {
            self.add(test.clone(), words);
        }
    }

    /// Whether `other` passes whenever this guard does.
    pub(crate) fn implies(&self, other: &Guard) -> bool {
        other.clone().beyond(self).is_empty()
    }

    /// This guard less what `passed` has shown.
    pub fn beyond(mut self, passed: &Guard) -> Guard {
        let is_shown = |poly: &Poly, wanted: Bounds| {
            passed
                .ranges
                .get(poly)
                .is_some_and(|known| wanted.0 <= known.0 && known.1 <= wanted.1)
        };
        self.ranges.retain(|poly, bounds| !is_shown(poly, *bounds));
        self.tests
            .retain(|test, _| !passed.tests.contains_key(test));
        self
    }

    /// What need be tested of `poly` for it to be a multiple of `bytes`. Where the guard also shows a pitch
    /// to be one, a row's start is tested without its multiples of that pitch, and so without a product.
    pub(crate) fn residue(&self, poly: &Poly, bytes: i64) -> Poly {
        let is_pitch = |poly: &Poly| poly.as_scaled_atom().is_some();
        let reduce = |rest: Poly, test: &Test| match test {
            Test::Multiple(pitch, of) if *of >= bytes && is_pitch(pitch) && !is_pitch(poly) => {
                rest.divided_with_rest(pitch).1
            }
            _ => rest,
        };
        self.tests.keys().fold(poly.clone(), reduce)
    }

    /// One readable line for each kind of test.
    pub fn describe(&self, atoms: &Atoms) -> Vec<String> {
        let is_stride = |(poly, bounds): (&Poly, &Bounds)| {
            bounds.0 == bounds.1
                && poly
                    .as_scaled_atom()
                    .is_some_and(|(id, _)| matches!(atoms.get(id), Atom::Signed(_)))
        };
        let of_range = |range| {
            if is_stride(range) {
                "the stride is one element"
            } else {
                "indices and steps stay in range"
            }
        };
        let ranges = self.ranges.iter().map(|range| of_range(range).to_owned());
        let lines: indexmap::IndexSet<String> =
            self.tests.values().cloned().chain(ranges).collect();
        lines.into_iter().collect()
    }
}

/// Whether two spans are apart, if that does not depend on the launch.
pub fn decided_apart(atoms: &Atoms, a: &Span, b: &Span) -> Option<bool> {
    let distance = i128::from((&b.low - &a.low).as_constant()?);
    let first = if distance >= 0 { a } else { b };
    let (shortest, longest) = atoms.bounds(&first.length).unwrap_or((1, i64::MAX));
    if distance.abs() < shortest.max(1).into() {
        return Some(false);
    }
    (distance.abs() >= longest.into()).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_pruned_merged_and_refuted() {
        let mut atoms = Atoms::default();
        let x = Poly::atom(atoms.thread(0));
        let mut guard = Guard::default();
        guard.within(&atoms, &x, (0, 1023));
        assert!(guard.is_empty());
        guard.within(&atoms, &x, (1, 1023));
        guard.within(&atoms, &x.plus(3), (0, 100));
        assert_eq!(
            (guard.len(), guard.ranges[&x], guard.is_hopeless),
            (1, (1, 97), false)
        );
        guard.within(&atoms, &x, (98, 200));
        assert!(guard.is_hopeless);
    }

    #[test]
    fn a_start_is_tested_without_the_multiples_of_a_tested_pitch() {
        let mut atoms = Atoms::default();
        let [row, width, base] = [0, 1, 2].map(|axis| Poly::atom(atoms.thread(axis)));
        let (pitch, mut guard) = (width.times(4), Guard::default());
        guard.add(Test::Multiple(pitch.clone(), 8), "");
        let [start, half] = [4, 2].map(|size| &base + &(&row * &width.times(size)));
        assert_eq!(guard.residue(&start, 8), base);
        assert_eq!(guard.residue(&start, 16), start);
        assert_eq!(guard.residue(&half, 8), half);
        assert_eq!(guard.residue(&pitch, 8), pitch);
    }

    #[test]
    fn spans_that_touch_are_apart() {
        let mut atoms = Atoms::default();
        let x = Poly::atom(atoms.thread(0));
        let span = |low: i64, length: Poly| Span {
            low: x.plus(low),
            length,
        };
        let (four, varying) = (span(0, Poly::constant(4)), span(0, x.plus(1)));
        assert_eq!(
            decided_apart(&atoms, &four, &span(4, x.plus(1))),
            Some(true)
        );
        assert_eq!(
            decided_apart(&atoms, &span(3, x.plus(1)), &four),
            Some(false)
        );
        assert_eq!(
            decided_apart(&atoms, &varying, &span(1023, Poly::constant(1))),
            None
        );
    }
}
