//! The half of measuring and tuning a program that needs no LLVM.
//!
//! A [`Machine`] runs the program under the interposer. The first run is a survey: it counts and
//! times every launch, and replays a sample of them beside stock. [`measure`] reports that, and
//! [`tune`] runs the program again to replay candidates on the samples that matter. Builds come from
//! a [`Store`], which a [`Compiler`] fills on demand, or has filled on another machine.

#![deny(unsafe_code)]

mod machine;
mod names;
mod nvcc;
mod options;
mod profile;
mod reasons;
mod report;
mod run;
mod signals;
mod store;
mod survey;
mod tune;

pub use machine::Machine;
pub use options::{MeasureOptions, RunOptions, TuneOptions};
pub use report::measure;
pub use run::Ending;
pub use store::{Builds, Compiler, Entry, Findings, Launches, Store, Timings};
pub use tune::{Proposer, Subject, tune};
