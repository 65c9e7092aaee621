//! An LLVM pass plugin that gives NVIDIA GPU kernels read-only, vector and batched loads.
//!
//! Data flows one way: `analysis` reads the IR, `plan` decides, and `rewrite` changes it.

#![deny(unsafe_code)]

pub mod analysis;
pub mod driver;
pub mod launch;
pub mod llvm;
pub mod options;
pub mod plan;
pub mod remarks;
pub mod rewrite;
