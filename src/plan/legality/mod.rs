//! What may move, merge or be tagged, and under which run-time tests. It knows no cost.
//!
//! # Why a fast copy is sound
//!
//! A *region* is a loop or a trace. Its fast copy runs only after a *guard* has passed,
//! and in *batches*: the moved loads of some iterations, then the original instructions of each in
//! their order, then the moved stores. Whatever the batches leave, the original code does. The copy
//! computes what the original would, because:
//!
//! 1. It may be copied at all. It has no instruction that threads must reach together, and none that may
//!    keep the next from running. What no load or store may pass is on a path that may be skipped
//!    (`licence`).
//! 2. A batch runs only iterations that the original is sure to run to their end (`trips`, `gates`), and
//!    moves only accesses that each of them makes, or makes them under the original's conditions
//!    (`slices`, `gathers`). So it touches no address that the original would not.
//! 3. The addresses are right. Each *stream* of accesses has a polynomial that equals them once the
//!    guard has shown that no index wraps (`facts`), and a span that holds them all (`footprint`).
//! 4. No access passes one that it depends on (`dependence`, `motion`): the two are proved apart, or
//!    the guard compares their spans or their `columns`, or each batch compares them before it stores
//!    anything, or the load is made again if it may have gone stale.
//! 5. A wide access is aligned (`alignment`, `peeling`), stays between bytes that are loaded anyway, and
//!    stores nothing new (`pieces`). A realigned, carried or pipelined load reads only what neighbouring
//!    iterations read (`neighbours`), and a lane only what its group does (`lanes`).
//! 6. A load is tagged only if nothing that the thread can see writes its bytes (`tags`, `writes`).
//! 7. The same products are fused with the same sums (`licence`, from `analysis::rounding`).
//! 8. What is computed again after a loop's copy has the value that it had before (`recipes`).
//!
//! The other changes need no guard: `merges`, `lookahead`, `attributes`, `repairs`, `hints` and `canonical`.
//! Those of `reshape` come first, and make their own tests.
//! `plan::room` keeps a changed kernel launchable.

pub(crate) mod alignment;
pub(crate) mod attributes;
pub(crate) mod canonical;
pub(crate) mod columns;
pub(crate) mod dependence;
pub(crate) mod facts;
pub(crate) mod footprint;
pub(crate) mod gates;
pub(crate) mod gathers;
pub(crate) mod guard;
pub(crate) mod hints;
pub(crate) mod lanes;
pub(crate) mod licence;
pub(crate) mod lookahead;
pub(crate) mod merges;
pub(crate) mod motion;
pub(crate) mod neighbours;
pub(crate) mod peeling;
pub(crate) mod pieces;
pub(crate) mod recipes;
pub(crate) mod repairs;
pub(crate) mod reshape;
pub(crate) mod slices;
pub(crate) mod tags;
pub(crate) mod trips;
pub(crate) mod writes;

use super::policy::Policy;
use super::switches::Switches;
use crate::analysis::aliasing::Memory;
use crate::analysis::invariance::Invariance;
use crate::analysis::rounding::Fusions;
use crate::llvm::Value;

/// One function: what is proved about it, and what its user allows.
#[derive(Clone, Copy)]
pub(crate) struct Grounds<'m> {
    pub memory: &'m Memory<'m>,
    pub policy: &'m Policy,
    pub switches: &'m Switches,
    pub invariance: &'m Invariance<'m>,
    pub fusions: &'m Fusions,
}

/// Why a region cannot have a fast copy, whatever that would gain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Illegal {
    /// It has several latches, an exit that is no two-way branch, or bounds that are no polynomials.
    Shape,
    /// Threads must reach this instruction together, so no guard may part them.
    Uncopyable(Value),
    /// No load or store may pass this instruction.
    Uncrossable(Value),
    /// This branch depends on what no guard can know.
    UnknownExit(Value),
    /// This load cannot pass that store.
    Blocked(Value, Value),
    /// There are more of these than the limit.
    Limit(&'static str, usize),
    /// The guard could never pass.
    Hopeless,
    /// It would need a test, under `guards=never`.
    Forbidden,
    /// It might change which product this sum is fused with.
    Rounding(Value),
}
