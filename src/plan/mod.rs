//! Decides what to tag, widen and guard, and changes nothing.
//!
//! Decisions flow one way, as imports do: `legality` says what is allowed, `schedule` lists the ways to
//! use that, `cost` picks one, and `verify` checks the pick against `legality` again. `versioning` takes
//! one region through the first three, `search` finds the regions, and `function` holds the result.

pub mod choices;
pub mod cost;
pub(crate) mod file;
pub(crate) mod function;
pub(crate) mod legality;
pub mod limits;
pub(crate) mod misses;
pub(crate) mod nests;
pub mod policy;
pub(crate) mod probe;
pub(crate) mod reshapes;
pub(crate) mod room;
pub(crate) mod schedule;
pub(crate) mod search;
pub(crate) mod switches;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod verify;
pub(crate) mod versioning;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::plan::{
    adjacent, arguments, batch, explain, fast_copy, footprint, guard, hints, motion, pieces,
    refusal, regions, registers, survey, thread_writes, trips, versions,
};
