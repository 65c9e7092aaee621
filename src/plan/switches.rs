//! The transforms that a plan file can turn off, or ask for where the cost model would not.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Transform {
    /// Batches through the branches of a loop: bounds tests, cold paths, and exits on loaded data.
    Branches,
    /// Issues conditional loads, and gathers of gathers, at the start of a batch.
    Gathers,
    /// Reads a whole aligned vector where a loop that ends on loaded data reads its first bytes. It is
    /// off unless asked for.
    ReadAhead,
    /// Runs single iterations until a row is aligned.
    Peel,
    /// Prefetches far ahead in small launches.
    Prefetch,
    /// Issues the next iteration's or batch's loads before this one's work.
    Pipeline,
    /// Makes one load of a word that is loaded by bytes, by parts or in assembly.
    Words,
    /// Moves vectors in a `memcpy`, `memmove` or `memset`.
    BlockCopies,
    /// Makes one vector access of a masked one whose mask is full.
    Masks,
    /// Keeps accumulators in registers through nested loops and branches.
    Nests,
    /// Hands a stored value to the load that follows on some way round a loop.
    Forwarding,
    /// Keeps a small local array of loaded values in registers.
    LocalArrays,
}

/// What is not set is up to the cost model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Switches {
    on: u32,
    off: u32,
}

impl Transform {
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl Switches {
    /// With every transform off.
    pub fn none() -> Switches {
        Switches { on: 0, off: !0 }
    }

    pub fn with(self, transform: Transform, is_on: bool) -> Switches {
        let bit = transform.bit();
        let (on, off) = if is_on { (bit, 0) } else { (0, bit) };
        Switches {
            on: self.on & !bit | on,
            off: self.off & !bit | off,
        }
    }

    pub fn allows(&self, transform: Transform) -> bool {
        self.off & transform.bit() == 0
    }

    pub fn forces(&self, transform: Transform) -> bool {
        self.on & transform.bit() != 0
    }
}
