//! Sparse device memory with a record for each byte. Lines appear when they are first touched.

use super::layout;
use crate::launch::{BUFFERS, Fill};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub const LINE: usize = 32;

/// The latest reads or writes of a byte: those that no later one of their kind is ordered after.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub struct Stamp {
    pub threads: u64,
    /// Of the last of them.
    pub time: u16,
    /// Whether any of them was neither atomic nor volatile.
    pub plain: bool,
}

/// What has happened to one byte during the launch.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// A bit for each thread that wrote it, and for each that read it.
    pub writers: u64,
    pub readers: u64,
    /// Those of the readers whose load was not atomic or volatile.
    pub plain_readers: u64,
    pub written: Stamp,
    pub read: Stamp,
    pub based_on: u16,
    pub unrelated_to: u16,
    /// The TBAA tags of all accesses, and of the writes.
    pub type_tags: u64,
    pub written_tags: u64,
    pub invariant: bool,
}

pub struct Line {
    pub address: u64,
    pub bytes: [u8; LINE],
    pub history: [History; LINE],
}

#[derive(Default)]
struct AddressHasher(u64);

impl Hasher for AddressHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = layout::mix(self.0 ^ word);
    }
}

/// Pins the top of every exponent, wherever a half, float or double may start.
pub fn moderate(bits: u64) -> u64 {
    bits & 0x80ff_83ff_81ff_83ff | 0x3f00_3c00_3e00_3c00
}

pub struct Memory {
    pub lines: Vec<Line>,
    index: HashMap<u64, usize, BuildHasherDefault<AddressHasher>>,
    fills: [Fill; BUFFERS as usize],
    seed: u64,
}

impl Memory {
    pub fn new(seed: u64, fills: [Fill; BUFFERS as usize]) -> Self {
        Self {
            lines: Vec::with_capacity(64),
            index: HashMap::with_capacity_and_hasher(64, Default::default()),
            fills,
            seed: layout::mix(seed),
        }
    }

    fn initial_word(&self, address: u64) -> u64 {
        let random = layout::mix(address ^ self.seed);
        let pair = |half: &dyn Fn(u32, u32) -> u32| {
            u64::from(half(0, random as u32)) | u64::from(half(1, (random >> 32) as u32)) << 32
        };
        match layout::buffer_at(address)
            .map_or(Fill::Data, |buffer| self.fills[usize::from(buffer)])
        {
            Fill::Data => moderate(random),
            Fill::Index32(bound) => pair(&|_, bits| bits % bound.max(1)),
            Fill::Index64(bound) => random % u64::from(bound.max(1)),
            Fill::Ramp32(gap) => pair(&|half, bits| {
                let element = ((layout::offset(address) / 4) as u32).wrapping_add(half);
                element.wrapping_mul(gap).wrapping_add(bits % gap.max(1))
            }),
            Fill::Extents => [1, 1, 4, 4, 4, 4, 16, 40][random as usize % 8],
        }
    }

    /// The line that holds an address, if it has been touched.
    pub fn find(&self, address: u64) -> Option<&Line> {
        let known = self.index.get(&(address & !(LINE as u64 - 1)))?;
        Some(&self.lines[*known])
    }

    /// The line that holds an address.
    pub fn line(&mut self, address: u64) -> &mut Line {
        let address = address & !(LINE as u64 - 1);
        if let Some(&known) = self.index.get(&address) {
            return &mut self.lines[known];
        }
        let mut bytes = [0; LINE];
        for (word, at) in bytes.chunks_exact_mut(8).zip((address..).step_by(8)) {
            word.copy_from_slice(&self.initial_word(at).to_le_bytes());
        }
        let new = self.lines.len();
        self.index.insert(address, new);
        self.lines.push(Line {
            address,
            bytes,
            history: [History::default(); LINE],
        });
        &mut self.lines[new]
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        for (at, within, whole) in pieces(address, bytes.len()) {
            self.line(at).bytes[within].copy_from_slice(&bytes[whole]);
        }
    }
}

type Span = std::ops::Range<usize>;

/// Splits an access by line: each piece's address, its span in the line, and its span in the access.
pub fn pieces(address: u64, length: usize) -> impl Iterator<Item = (u64, Span, Span)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = address.wrapping_add(done as u64);
        let start = at as usize % LINE;
        let size = (LINE - start).min(length - done);
        done += size;
        (size > 0).then_some((at, start..start + size, done - size..done))
    })
}
