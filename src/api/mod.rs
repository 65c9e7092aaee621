//! The library's front door: everything is given and returned in memory.

#![warn(missing_docs)]

mod backend;
mod input;
mod optimizer;
mod output;
mod target;

pub use input::Input;
pub use optimizer::{Facts, Optimizer, Plan};
pub use output::Output;
pub use target::{PtxVersion, Target};
