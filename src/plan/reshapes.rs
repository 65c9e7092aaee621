//! What the round before the tags has done to a function, or has left undone.

use super::function::Site;
use super::nests::Refusal;
use crate::analysis::given::Source;
use crate::llvm::Spot;

#[derive(Clone, Debug)]
pub(crate) enum Reshape {
    /// An access now states this alignment.
    Aligned(i64, Source),
    /// This many byte loads have become one load.
    Joined(usize),
    /// A load in assembly has become a plain one.
    Plain,
    /// A copy or fill moves vectors, perhaps also from a source that is aligned otherwise.
    WideCopy { realigns: bool },
    /// A masked access is one vector of this many bytes where it can be.
    Unmasked(i64),
    /// A local array of this many bytes is in registers.
    Array(i64),
    /// A load takes what was stored or loaded before.
    Forwarded,
    /// An accumulator stays in a register through a nest.
    Promoted {
        /// The pointers that it is compared with.
        others: Vec<String>,
        writes_through: bool,
    },
    /// It does not, and this is where the cause lies.
    Unpromoted(Refusal, Spot),
}

#[derive(Clone, Debug)]
pub(crate) struct Reshaped {
    pub site: Site,
    pub what: Reshape,
}

impl Reshape {
    /// Whether it is worth changing a kernel for.
    pub fn is_gain(&self) -> bool {
        !matches!(self, Reshape::Unpromoted(..)) && !self.is_preparation()
    }

    /// Whether it only makes further changes possible.
    pub fn is_preparation(&self) -> bool {
        matches!(self, Reshape::Joined(_) | Reshape::Plain)
    }
}
