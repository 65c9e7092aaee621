//! What a run on a copy of the module gained and missed, as data that two runs can be compared by.

use std::collections::HashMap;

use super::Remark;
use super::remedies::Lever;
use crate::llvm::Location;

/// What an access, or a whole function, can get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gain {
    Tag,
    Width,
    LoopCopy,
    TraceCopy,
    Register,
    Coalescing,
    /// Of a function: any change at all.
    Change,
}

/// A gain at a place, as far as a remark tells places apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stake {
    pub gain: Gain,
    pub function: String,
    pub pointer: Option<String>,
    pub location: Option<Location>,
}

/// What the remark of a miss has beside its text.
#[derive(Clone, Debug)]
pub(crate) struct Want {
    pub gain: Gain,
    /// Why no guard makes up for the reason that the text gives.
    pub unguarded: Option<String>,
    pub levers: &'static [Lever],
}

#[derive(Default)]
pub(crate) struct Findings {
    /// One for each access that gains.
    pub gains: Vec<Stake>,
    pub misses: Vec<(Remark, Want)>,
}

/// What the trials add to the remark of a miss.
pub(crate) struct Advice {
    /// Stands in for that of the `Want`.
    pub unguarded: Option<String>,
    pub remedy: Option<String>,
}

pub(crate) type Advised = HashMap<Remark, Advice>;
