//! The only code that changes IR. It carries out plans, and decides nothing.

pub mod attributes;
mod batch;
mod bytes;
pub mod contexts;
pub mod fast_copy;
mod fast_loop;
mod guard;
pub mod loads;
pub mod merge;
pub mod prepare;
pub(crate) mod private;
mod remainder;
pub mod repair;
pub(crate) mod reshape;
pub(crate) mod seal;
mod split;
