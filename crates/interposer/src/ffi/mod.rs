//! The boundary to the driver, CUPTI and the C library: all of the crate's unsafe code.

#![allow(unsafe_code)]

mod cupti;
mod decode;
pub mod driver;
pub mod launch;
pub mod process;
