//! Reads the IR and changes nothing.

pub(crate) mod addresses;
pub mod aliasing;
pub mod alignment;
pub mod assembly;
pub mod atoms;
pub mod effects;
pub mod exits;
pub mod fixed;
pub mod flow;
pub mod given;
pub mod holders;
pub mod invariance;
pub mod kernels;
pub(crate) mod language;
pub mod linear;
pub(crate) mod occupancy;
pub(crate) mod parts;
pub mod pattern;
pub mod poly;
pub mod pressure;
pub mod region;
pub mod roots;
pub mod rounding;
pub mod streams;
pub mod summary;
pub(crate) mod typical;
mod waiting;
pub(crate) mod walk;

#[cfg(test)]
mod poly_tests;
