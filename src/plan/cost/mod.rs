//! Picks one of the schedule's candidates, and says why the others lost. It reads access patterns,
//! never names, and cannot make a plan illegal: it only chooses.
//!
//! Figures in this folder are speed-ups over stock clang, on an H200 unless they name another card, of
//! the kernels in `bench/kernels`. A word is a 32-bit register.

pub(crate) mod estimate;
pub(crate) mod guard;
pub(crate) mod hints;
pub(crate) mod lanes;
pub(crate) mod lookahead;
pub(crate) mod model;
mod peels;
pub(crate) mod pick;
pub(crate) mod prefetch;
pub(crate) mod recompute;
pub(crate) mod registers;
pub(crate) mod reshapes;
pub(crate) mod screens;
pub(crate) mod words;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::plan::cost::*;

use super::schedule::candidates::Candidate;

/// Why something that is legal was not done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    /// The loop has too few iterations.
    Short,
    /// It would gain less than its tests cost.
    Unprofitable,
    /// It needs registers that the function may not have.
    Registers { lacks_bounds: bool },
    /// It would keep this many words live, where the model allows fewer.
    Words { needed: i64, allowed: i64 },
    /// Its batch would have too many instructions.
    Large,
    /// Its interleave count is no power of two, so wide accesses would not stay aligned.
    Uneven,
    /// One batch can be the whole loop.
    NotWhole,
    /// ptxas gave it too many registers.
    Measured,
    /// Its loads decide when it ends, so each waits for the one before. Some could be read ahead.
    Gated,
    /// It would read ahead beyond one aligned vector.
    Unreadable,
    /// Its rows are not whole vectors of global memory that every lane is sure to move.
    Untradable,
    /// A batch has fewer adjacent, aligned vectors of a row than a group has lanes.
    FewVectors,
    /// Its branches keep L1 busy anyway.
    Branching,
    /// The plan file turns it off.
    Declined,
    /// It would realign nothing.
    NoWindows,
    /// A candidate that is listed earlier has no fault.
    Outranked,
}

/// What could have been part of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alternative {
    Version(Candidate),
    /// A stage in which groups of this many lanes trade vectors.
    Lanes(i64),
    /// The tests that would make this stream invariant.
    Tag(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lost {
    pub alternative: Alternative,
    pub loss: Loss,
}
