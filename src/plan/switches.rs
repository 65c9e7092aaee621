//! The transforms that a plan file can turn off, or ask for where the cost model would not.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Transform {
    /// Batches through the branches of a loop: bounds tests, cold paths, and exits on loaded data.
    Branches,
}

/// What is not listed is up to the cost model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Switches(BTreeMap<Transform, bool>);

impl Transform {
    pub const ALL: &[Transform] = &[Transform::Branches];
}

impl Switches {
    /// With every transform off.
    pub fn none() -> Switches {
        Switches(Transform::ALL.iter().map(|&each| (each, false)).collect())
    }

    pub fn allows(&self, transform: Transform) -> bool {
        self.0.get(&transform) != Some(&false)
    }

    pub fn forces(&self, transform: Transform) -> bool {
        self.0.get(&transform) == Some(&true)
    }
}
