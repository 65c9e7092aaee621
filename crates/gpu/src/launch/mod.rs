//! Descriptions of launches: the grid, the block and how to make each argument.
//!
//! They stand either above a kernel in its source, or in a launch file that names kernels:
//!
//! ```text
//! //@ 32, 256, [f32(8192), f32(8192*64), 64]      version 1
//! __global__ void row_sum(...)                    row_sum: 32, 256, [f32(8192), f32(8192*64), 64]
//! ```
//!
//! docs/benchmark.md is the reference for the notation.

mod files;
mod lexer;
mod parser;
#[cfg(test)]
mod tests;

use std::fmt;

pub use files::{FILE_VERSION, parse_file, parse_source};

#[derive(Debug, Clone, PartialEq)]
pub struct Launch {
    pub kernel: String,
    /// Tells the launches of one kernel apart; empty for its main launch.
    pub label: String,
    /// The value that the line's variable has in this launch, as in `k=3`; empty without one.
    pub case: String,
    /// Counted from 1.
    pub line: usize,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub buffers: Vec<Buffer>,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Argument {
    /// Takes the type of the kernel's parameter; an `int` inside a struct.
    Integer(i64),
    /// Takes the width of the kernel's parameter; a `float` inside a struct.
    Real(f64),
    Long(i64),
    Double(f64),
    /// The address of an element of one of [`Launch::buffers`].
    Pointer {
        buffer: usize,
        element: u64,
    },
    /// A struct passed by value, laid out as C does.
    Pack(Vec<Argument>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Buffer {
    pub contents: Contents,
    pub elements: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    U8,
    /// Uniform between -1 and 1, as are `F32` and `F64`.
    F16,
    F32,
    F64,
    /// Random ints from 0 to just below the bound.
    Index {
        bound: u32,
    },
    /// The ints 0, step, 2 step and so on.
    Ramp {
        step: u32,
    },
    /// A ramp with each int after the first lowered by up to `step - 1`: starts of uneven rows.
    Ragged {
        step: u32,
    },
}

impl Contents {
    pub fn element_bytes(self) -> u64 {
        match self {
            Self::U8 => 1,
            Self::F16 => 2,
            Self::F32 | Self::Index { .. } | Self::Ramp { .. } | Self::Ragged { .. } => 4,
            Self::F64 => 8,
        }
    }
}

impl Buffer {
    pub fn bytes(self) -> u64 {
        self.elements * self.contents.element_bytes()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    pub line: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}
