//! The half of the tuner that needs no LLVM: times candidates on a GPU and writes the plan.
//!
//! `ptx-load-opt tune` fills a [`Folder`] with candidates. A [`Timer`] checks each against stock's
//! results and times it briefly, then times the best few again with care, and [`judge`] takes one
//! of those. All state is in the folder, so either half can stop, or move to another machine.

pub mod files;
mod folder;
pub mod judge;
mod outcome;
pub mod patterns;
pub mod plan_file;
mod progress;
pub mod table;
mod timer;

pub use folder::{Candidate, Folder, Kernel, Launches, Manifest, Measured, Record, Score};
pub use outcome::publish;
pub use progress::{Budget, progress_bar};
pub use timer::{Timer, TimingOptions};
