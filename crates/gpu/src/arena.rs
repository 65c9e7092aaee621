//! One allocation whose contents come from the host, for comparing many small launches quickly.

use std::ops::Range;

use crate::driver::{self, Memory};
use crate::launch::Argument;
use crate::{Error, Gpu, Kernel, Result, arguments};

/// Memory that every launch finds with the same contents.
pub struct Arena<'a> {
    gpu: &'a Gpu,
    initial: Memory,
    memory: Memory,
    expected: Memory,
}

impl<'a> Arena<'a> {
    pub fn new(gpu: &'a Gpu, contents: &[u8]) -> Result<Self> {
        let holding = || Memory::holding(contents);
        Ok(Self {
            gpu,
            initial: holding()?,
            memory: holding()?,
            expected: holding()?,
        })
    }

    /// Restores the contents, and runs a kernel to its end. A pointer's `element` counts bytes
    /// from the arena's start, and its `buffer` is ignored.
    pub fn run(&self, kernel: &Kernel, blocks: u32, threads: u32, with: &[Argument]) -> Result<()> {
        let locate = |_, byte| self.memory.address() + byte;
        let arguments = arguments::encode(with, kernel.parameters, &locate)?;
        self.memory.copy_from(&self.initial)?;
        (kernel.function).launch([blocks, 1, 1], [threads, 1, 1], &arguments)?;
        driver::synchronize().map_err(|cause| Error::Fault { kernel: 0, cause })
    }

    /// Makes the present contents the expected ones.
    pub fn accept(&self) -> Result<()> {
        self.expected.copy_from(&self.memory)
    }

    /// The offset of the first byte that is not as expected.
    pub fn first_difference(&self) -> Result<Option<u64>> {
        let mismatch = self.gpu.mismatch(&self.memory, &self.expected)?;
        Ok(mismatch.map(|mismatch| mismatch.first_offset))
    }

    /// The present contents, as far as the range lies in the arena.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<u8>> {
        self.memory.read(range)
    }
}
