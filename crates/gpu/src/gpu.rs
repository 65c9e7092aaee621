//! The device, and the support kernels that fill and compare its memory.

use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaContext;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::compare::Timing;
use crate::driver::{self, Event, LoadedModule, Memory};
use crate::launch::{Buffer, Contents};

const SUPPORT_THREADS: u32 = 256;
const SUPPORT_BLOCKS: u64 = 2048;
/// Many times any card's cache.
const COPY_BYTES: u64 = 1 << 30;
/// Also long enough to bring an idle card up to its working clock.
const COPIES: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    pub name: String,
    /// As in `sm_90`.
    pub arch: String,
}

impl Card {
    /// The first device that `CUDA_VISIBLE_DEVICES` leaves visible.
    pub fn first() -> Result<Card> {
        let (name, [major, minor]) = driver::first_device()?;
        let arch = format!("sm_{major}{minor}");
        Ok(Card { name, arch })
    }
}

/// The first device that `CUDA_VISIBLE_DEVICES` leaves visible.
pub struct Gpu {
    support: LoadedModule,
    tally: Memory,
    card: Card,
    pub(crate) context: Arc<CudaContext>,
    /// The context is current only on the thread that opened it.
    _one_thread: PhantomData<*const ()>,
}

pub(crate) struct Mismatch {
    /// Counted in whole 8-byte words.
    pub bytes: u64,
    pub first_offset: u64,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let context = driver::open()?;
        Ok(Self {
            support: LoadedModule::new(&context, include_bytes!("support.ptx"))?.0,
            tally: Memory::new(16)?,
            card: Card::first()?,
            context,
            _one_thread: PhantomData,
        })
    }

    pub fn card(&self) -> &Card {
        &self.card
    }

    /// Bytes read plus bytes written each second by a large copy within the device.
    pub fn copy_bandwidth(&self) -> Result<f64> {
        let free = self.context.mem_get_info()?.0 as u64;
        let elements = COPY_BYTES.min(free / 4) / 4;
        let (source, target) = (Memory::new(4 * elements)?, Memory::new(4 * elements)?);
        self.fill(
            source.address(),
            Buffer {
                contents: Contents::F32,
                elements,
            },
            0,
        )?;
        let (start, end) = (Event::new()?, Event::new()?);
        let mut samples = Vec::new();
        for _ in 0..COPIES {
            start.record()?;
            target.copy_from(&source)?;
            end.record()?;
            samples.push(end.microseconds_since(&start)?);
        }
        Ok(2.0 * source.bytes() as f64 / Timing::of(samples).median_us * 1e6)
    }

    pub(crate) fn fill(&self, address: u64, buffer: Buffer, seed: u64) -> Result<()> {
        let (kind, operand) = match buffer.contents {
            Contents::U8 => (0, 0),
            Contents::F16 => (1, 0),
            Contents::F32 => (2, 0),
            Contents::F64 => (3, 0),
            Contents::Index { bound } => (4, bound),
            Contents::Ramp { step } => (5, step),
            Contents::Ragged { step } => (6, step),
        };
        let arguments = [address, buffer.elements, kind, operand.into(), seed];
        self.run_support("fill", buffer.elements, arguments)
    }

    /// Compares two allocations of one size.
    pub(crate) fn mismatch(&self, left: &Memory, right: &Memory) -> Result<Option<Mismatch>> {
        self.tally.set_first(self.tally.bytes(), 0)?;
        let arguments = [
            left.address(),
            right.address(),
            left.bytes(),
            self.tally.address(),
        ];
        self.run_support("differ", left.bytes().div_ceil(8), arguments)?;
        let tally = self.tally.read_words()?;
        Ok((tally[0] > 0).then(|| Mismatch {
            bytes: tally[0],
            first_offset: !tally[1],
        }))
    }

    fn run_support<const N: usize>(
        &self,
        name: &str,
        items: u64,
        arguments: [u64; N],
    ) -> Result<()> {
        let blocks = items
            .div_ceil(SUPPORT_THREADS.into())
            .clamp(1, SUPPORT_BLOCKS) as u32;
        let arguments = arguments.map(u64::to_le_bytes);
        self.support
            .function(name)?
            .launch([blocks, 1, 1], [SUPPORT_THREADS, 1, 1], &arguments)
    }
}
