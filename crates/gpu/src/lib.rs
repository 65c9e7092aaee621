//! Times builds of a kernel side by side on a GPU, and compares their results bit for bit.
//!
//! [`launch`] reads descriptions of launches and needs no GPU. The rest needs only the CUDA
//! driver, which is loaded at run time: open a [`Gpu`], [`Gpu::load`] some PTX, take a [`Kernel`]
//! from each [`Module`] and hand them to [`Gpu::compare`].

mod arena;
mod arguments;
mod buffers;
mod compare;
mod driver;
mod error;
mod gpu;
pub mod launch;
mod module;
pub mod ptx;

pub use arena::Arena;
pub use compare::{Comparison, Difference, Measurement, Outcome, Settings, Timing};
pub use error::{Error, Result};
pub use gpu::{Card, Gpu};
pub use module::{Assembler, Kernel, Module, Resources};
