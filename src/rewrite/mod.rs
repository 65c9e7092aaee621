//! The only code that changes IR. It carries out plans, and decides nothing.

mod ahead;
pub mod attributes;
mod batch;
mod bytes;
pub mod contexts;
mod cursors;
pub mod fast_copy;
mod fast_loop;
mod group;
mod guard;
mod iteration;
pub mod loads;
pub(crate) mod lookahead;
pub mod merge;
mod paths;
pub mod prepare;
pub(crate) mod private;
mod recompute;
mod remainder;
pub mod repair;
pub(crate) mod reshape;
pub(crate) mod seal;
mod split;
mod stage;
mod transfers;
mod warp;
