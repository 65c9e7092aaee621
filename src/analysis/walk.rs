//! Follows the edges between values for a bounded number of steps.

use std::hash::Hash;

use indexmap::IndexSet;

use crate::llvm::Value;

/// How many nodes a walk visits. Each instruction may start one, so this keeps analyses linear.
pub(crate) const MAX_FOLLOWED: usize = 256;

/// The starts and all that `next` leads to, each once and nearest first. A walk that is cut short ends
/// in `None`, so that its caller has to say what the unseen nodes may be.
pub(crate) fn walk<T: Copy + Eq + Hash, I: IntoIterator<Item = T>>(
    starts: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> I,
) -> impl Iterator<Item = Option<T>> {
    let mut seen = IndexSet::<T>::from_iter(starts);
    (0..=MAX_FOLLOWED).map_while(move |index| {
        if let Some(last) = index.checked_sub(1) {
            seen.extend(next(seen[last]));
        }
        let node = *seen.get_index(index)?;
        Some((index < MAX_FOLLOWED).then_some(node))
    })
}

/// A walk from `values` to the operands of each value that `is_passed` accepts.
pub(crate) fn sources(
    values: impl IntoIterator<Item = Value>,
    is_passed: impl Fn(Value) -> bool,
) -> impl Iterator<Item = Option<Value>> {
    walk(values, move |at| {
        is_passed(at).then(|| at.operands()).into_iter().flatten()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visits_a_cycle_once_and_nearest_first() {
        let found = Vec::from_iter(walk([0], |at| [(at + 1) % 4, (at + 3) % 4]));
        assert_eq!(found, [0, 1, 3, 2].map(Some));
    }

    #[test]
    fn says_when_it_is_cut_short() {
        let last = |length: usize| walk([1], |at| (at < length).then_some(at + 1)).last();
        assert_eq!(last(MAX_FOLLOWED), Some(Some(MAX_FOLLOWED)));
        assert_eq!(last(MAX_FOLLOWED + 1), Some(None));
    }
}
