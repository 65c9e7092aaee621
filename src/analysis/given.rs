//! Facts about a kernel's pointers that come from outside the module.

use std::collections::{BTreeMap, BTreeSet};

/// Where a kernel receives a pointer: a parameter, or a byte offset into one passed by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub parameter: usize,
    /// Zero for a plain pointer parameter.
    pub offset: u64,
}

/// What holds at every launch of one kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LaunchFacts {
    /// Pairs, lower slot first, that always point into different allocations.
    pub distinct: BTreeSet<(Slot, Slot)>,
    /// Slots whose allocation the device can reach only through kernel parameters: it is no
    /// device variable, and no pointer to it is stored where the device could load it.
    pub confined: BTreeSet<Slot>,
    /// Alignment in bytes.
    pub alignment: BTreeMap<Slot, u64>,
}

impl LaunchFacts {
    pub fn are_distinct(&self, a: Slot, b: Slot) -> bool {
        self.distinct.contains(&(a.min(b), a.max(b)))
    }
}
