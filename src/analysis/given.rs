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

/// Where a fact comes from, from the most to the least certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Proof,
    LaunchSites,
    Guard,
    Assertion,
}

impl Source {
    const ALL: [Source; 4] = [
        Source::Proof,
        Source::LaunchSites,
        Source::Guard,
        Source::Assertion,
    ];

    /// The words by which remarks and attributes name this source.
    pub fn name(self) -> &'static str {
        match self {
            Source::Proof => "proof",
            Source::LaunchSites => "launch sites",
            Source::Guard => "run-time guard",
            Source::Assertion => "the user's assertion",
        }
    }

    pub fn named(name: &str) -> Option<Source> {
        Source::ALL.into_iter().find(|source| source.name() == name)
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name())
    }
}

/// All that is known of one kernel's launches without looking at the module.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub launches: LaunchFacts,
    pub assume_noalias: bool,
    pub assume_align: Option<u64>,
}

impl Given {
    pub fn alignment(&self, slot: Slot) -> Option<(u64, Source)> {
        let launched = self.launches.alignment.get(&slot).copied();
        match (launched, self.assume_align) {
            (_, Some(assumed)) if Some(assumed) > launched => Some((assumed, Source::Assertion)),
            _ => launched.map(|bytes| (bytes, Source::LaunchSites)),
        }
    }
}
