//! Decides what to tag, widen and guard, and changes nothing.

pub mod adjacent;
pub mod arguments;
pub mod batch;
pub mod choices;
pub mod cost;
pub mod explain;
pub mod fast_copy;
pub mod footprint;
pub mod guard;
pub mod hints;
pub mod limits;
pub mod motion;

pub mod pieces;
pub mod policy;
pub mod refusal;
pub mod regions;
pub mod registers;
pub(crate) mod room;
pub mod survey;
pub mod thread_writes;
pub mod trips;
pub mod versions;
