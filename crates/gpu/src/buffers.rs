//! The device memory of one launch, beside what it is expected to hold.

use crate::compare::{Difference, Settings};
use crate::driver::Memory;
use crate::launch::Buffer;
use crate::{Gpu, Result};

/// Fills the gap in front of a shifted buffer, which is compared along with the rest.
const GAP_BYTE: u8 = 0xA5;

struct Slot {
    buffer: Buffer,
    seed: u64,
    gap_bytes: u64,
    memory: Memory,
    expected: Memory,
    /// Whether some kernel was seen to change it.
    written: bool,
}

impl Slot {
    fn fill(&self, gpu: &Gpu, seed: u64) -> Result<()> {
        if self.gap_bytes > 0 {
            self.memory.set_first(self.gap_bytes, GAP_BYTE)?;
        }
        gpu.fill(self.memory.address() + self.gap_bytes, self.buffer, seed)
    }
}

pub struct Buffers<'a> {
    gpu: &'a Gpu,
    slots: Vec<Slot>,
}

impl<'a> Buffers<'a> {
    pub fn new(gpu: &'a Gpu, buffers: &[Buffer], settings: &Settings) -> Result<Self> {
        let mut slots = Vec::new();
        for (number, &buffer) in (1u64..).zip(buffers) {
            let gap_bytes = u64::from(settings.offset_elements) * buffer.contents.element_bytes();
            let slot = Slot {
                buffer,
                seed: settings.seed ^ (number << 48),
                gap_bytes,
                memory: Memory::new(gap_bytes + buffer.bytes())?,
                expected: Memory::new(gap_bytes + buffer.bytes())?,
                written: false,
            };
            slot.fill(gpu, slot.seed)?;
            slot.expected.copy_from(&slot.memory)?;
            slots.push(slot);
        }
        Ok(Self { gpu, slots })
    }

    pub fn address(&self, buffer: usize, element: u64) -> u64 {
        let slot = &self.slots[buffer];
        slot.memory.address() + slot.gap_bytes + element * slot.buffer.contents.element_bytes()
    }

    fn written(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.written)
    }

    pub fn any_written(&self) -> bool {
        self.written().next().is_some()
    }

    /// Gives every buffer its first contents again.
    pub fn reset(&self) -> Result<()> {
        self.written()
            .try_for_each(|slot| slot.fill(self.gpu, slot.seed))
    }

    /// Makes the present contents the expected ones.
    pub fn accept(&mut self) -> Result<()> {
        self.difference()?;
        self.written()
            .try_for_each(|slot| slot.expected.copy_from(&slot.memory))
    }

    /// The first place that is not as expected. Inputs are compared too, to catch stray stores.
    pub fn difference(&mut self) -> Result<Option<Difference>> {
        let mut first = None;
        for (buffer, slot) in self.slots.iter_mut().enumerate() {
            if let Some(mismatch) = self.gpu.mismatch(&slot.memory, &slot.expected)? {
                slot.written = true;
                let offset = mismatch.first_offset as i64 - slot.gap_bytes as i64;
                let element = offset.div_euclid(slot.buffer.contents.element_bytes() as i64);
                first.get_or_insert(Difference { buffer, element });
            }
        }
        Ok(first)
    }

    /// Each buffer counted once, and twice if the kernel both reads and writes it. That is so
    /// when most of an output depends on what the outputs held before `launch`.
    pub fn least_traffic(&self, launch: impl FnOnce() -> Result<()>) -> Result<u64> {
        self.written()
            .try_for_each(|slot| slot.fill(self.gpu, !slot.seed))?;
        launch()?;
        let mut bytes = self.slots.iter().map(|slot| slot.buffer.bytes()).sum();
        for slot in self.written() {
            let mismatch = self.gpu.mismatch(&slot.memory, &slot.expected)?;
            if mismatch.is_some_and(|mismatch| 2 * mismatch.bytes > slot.buffer.bytes()) {
                bytes += slot.buffer.bytes();
            }
        }
        Ok(bytes)
    }
}
