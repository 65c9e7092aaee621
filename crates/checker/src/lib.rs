//! An independent checker for ptx-load-opt. It runs a kernel on the CPU before and after the
//! plugin, watches every access, and shares no code with the plugin. See `docs/checker.md`.

pub mod campaign;
pub mod case;
pub mod check;
pub mod fault;
pub mod generate;
pub mod launch;
pub mod reduce;
pub mod report;
pub mod worker;

mod expect;
mod guess;
mod instrument;
mod llvm;
mod machine;
mod overlap;
mod program;
mod techniques;
