//! An LLVM pass plugin that gives NVIDIA GPU kernels read-only, vector and batched loads.
//!
//! To use it as a library, make an [`Input`] from LLVM IR for a [`Target`], give that to an
//! [`Optimizer`], and take IR or PTX from the [`Output`]. docs/library.md has an example.
//!
//! The modules are the plugin's inside. Data flows one way through them: `analysis` reads the IR,
//! `plan` decides, and `rewrite` changes it.

#![deny(unsafe_code)]

pub mod analysis;
mod api;
mod compat;
pub mod driver;
mod error;
pub mod launch;
pub mod llvm;
pub mod options;
pub mod plan;
pub mod remarks;
pub mod rewrite;
#[doc(hidden)]
pub mod saved;

pub use analysis::given::Source;
pub use api::{Facts, Input, Optimizer, Output, Plan, PtxVersion, Target};
pub use driver::pointers::{Access, Kernel, Pointer};
pub use error::{Error, PtxasFailure};
pub use remarks::{Record, Remark, RemarkKind};
