//! Checks each access against everything that the code and its attributes claim.

use super::memory::{History, Stamp, pieces};
use super::{Extent, Machine, layout};
use crate::fault::{Fault, Kind};
use crate::launch::buffer_name;
use crate::program::{Site, Variable};
use std::num::NonZero;

/// Stands for several threads in a [`Stamp`].
const SEVERAL: u8 = u8::MAX;
const GLOBAL: u32 = 1;
pub(super) const SHARED: u32 = 3;
const LOCAL: u32 = 5;
/// The size of a shared array that is declared without one.
const DYNAMIC_SHARED_BYTES: u64 = 48 << 10;
/// Each block's copy of a shared variable lies this far after the last one's.
const SHARED_COPY_BYTES: u64 = 1 << 24;

fn holds_nan(bytes: &[u8], lane: u8) -> bool {
    let infinity: u64 = match lane {
        2 => 0x7c00,
        4 => 0x7f80_0000,
        _ => 0x7ff0_0000_0000_0000,
    };
    bytes.chunks_exact(lane.into()).any(|bytes| {
        let bits = bytes
            .iter()
            .rev()
            .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        bits & !(1 << (lane * 8 - 1)) > infinity
    })
}

/// Adds an access to a byte's history. `block_start` is the running block's first stretch.
fn record(byte: &mut History, site: &Site, now: Stamp, block_start: u16) -> Option<Kind> {
    let concurrent = |then: Stamp| {
        then.stretch != 0
            && then.thread != now.thread
            && (then.stretch < block_start || then.stretch == now.stretch)
    };
    let races = |then: Stamp| concurrent(then) && (then.plain || now.plain);
    let race = races(byte.written) || site.writes && races(byte.read);
    let merge = |then: Stamp| match concurrent(then) {
        true => Stamp {
            stretch: then.stretch,
            thread: SEVERAL,
            plain: then.plain || now.plain,
        },
        false => Stamp {
            plain: now.plain || then.plain && then.stretch == now.stretch,
            ..now
        },
    };
    if site.writes {
        byte.written = merge(byte.written);
        byte.writers |= 1 << now.thread;
        byte.written_tags |= site.type_tag;
    } else {
        byte.read = merge(byte.read);
    }
    byte.invariant |= site.invariant;
    byte.based_on |= site.based_on;
    byte.unrelated_to |= site.unrelated_to;
    byte.type_tags |= site.type_tag;
    let rival_tags = if site.writes {
        byte.type_tags
    } else {
        byte.written_tags
    };
    if byte.writers == 0 {
        None
    } else if byte.invariant {
        Some(Kind::Invariant)
    } else if byte.based_on & byte.unrelated_to != 0 {
        Some(Kind::NoAlias)
    } else if site.excluded_tags & rival_tags != 0 {
        Some(Kind::TypeAlias)
    } else {
        race.then_some(Kind::Race)
    }
}

impl Machine<'_> {
    pub(super) fn variable_at(&self, address: u64) -> Option<&Variable> {
        let index = self
            .variable_regions
            .iter()
            .position(|&region| region == layout::region(address))?;
        Some(&self.program.variables[index])
    }

    pub(super) fn address_space(&self, address: u64) -> Option<u32> {
        if layout::buffer_at(address).is_some() {
            Some(GLOBAL)
        } else if self.stack.contains(&address) {
            Some(LOCAL)
        } else {
            self.variable_at(address)
                .map(|variable| variable.address_space.max(GLOBAL))
        }
    }

    pub(super) fn describe(&self, address: u64) -> String {
        match (layout::buffer_at(address), self.variable_at(address)) {
            (Some(buffer), _) => format!("{}{:+}", buffer_name(buffer), layout::offset(address)),
            (_, Some(variable)) => format!("@{}{:+}", variable.name, layout::offset(address)),
            _ => format!("{address:#x}"),
        }
    }

    fn fault(&self, kind: Kind, address: u64, length: usize, site: &Site) -> Fault {
        let verb = if site.writes { "writes" } else { "reads" };
        let (thread, at) = (self.global_thread(), self.describe(address));
        Fault::new(
            kind,
            format!(
                "thread {thread} {verb} {length} bytes at {at}, align {}, in {}",
                site.alignment, site.place
            ),
        )
    }

    /// Checks where an access lands. Returns its address in device memory, or `None` on the stack.
    pub(super) fn locate(
        &mut self,
        address: u64,
        length: usize,
        site: &Site,
    ) -> Result<Option<u64>, Fault> {
        self.locate_quietly(address, length as u64, site)
            .map_err(|kind| self.fault(kind, address, length, site))
    }

    fn locate_quietly(
        &mut self,
        address: u64,
        length: u64,
        site: &Site,
    ) -> Result<Option<u64>, Kind> {
        let space = self.address_space(address).ok_or(Kind::OutOfBounds)?;
        // Kernel parameters (address space 101) live on the stack here.
        if ![0, space].contains(&site.address_space.min(LOCAL)) {
            return Err(Kind::AddressSpace);
        }
        if address & u64::from(site.alignment.max(1) - 1) != 0 {
            return Err(Kind::Misaligned);
        }
        if site.breaks_readonly {
            return Err(Kind::ReadOnly);
        }
        if space == LOCAL {
            return if address + length <= self.stack.end {
                Ok(None)
            } else {
                Err(Kind::OutOfBounds)
            };
        }
        let (start, end) = (
            layout::offset(address),
            layout::offset(address) + length as i64,
        );
        if let Some(buffer) = layout::buffer_at(address).map(usize::from) {
            match self.original {
                None => self.outcome.extents[buffer].cover(Extent {
                    start,
                    end,
                    alignment: site.alignment.into(),
                    written: site.writes,
                }),
                Some(original)
                    if start < original.extents[buffer].start
                        || end > original.extents[buffer].end =>
                {
                    return Err(if site.writes {
                        Kind::StrayWrite
                    } else {
                        Kind::OutOfBounds
                    });
                }
                Some(_) => {}
            }
            return Ok(Some(address));
        }
        let declared = self
            .variable_at(address)
            .map_or(0, |variable| variable.bytes);
        let bytes = if declared == 0 && space == SHARED {
            DYNAMIC_SHARED_BYTES
        } else {
            declared
        };
        if start < 0 || end > bytes as i64 {
            return Err(Kind::OutOfBounds);
        }
        Ok(Some(
            address
                + if space == SHARED {
                    u64::from(self.block) * SHARED_COPY_BYTES
                } else {
                    0
                },
        ))
    }

    /// Records an access to device memory, and copies the bytes that it finds into `found`.
    pub(super) fn touch(
        &mut self,
        address: u64,
        site: &Site,
        found: &mut [u8],
    ) -> Result<(), Fault> {
        let now = Stamp {
            stretch: self.stretch,
            thread: self.global_thread() as u8,
            plain: !site.synchronised,
        };
        let judging = self.original.is_some();
        for (at, within, whole) in pieces(address, found.len()) {
            let line = self.outcome.memory.line(at);
            found[whole].copy_from_slice(&line.bytes[within.clone()]);
            for byte in &mut line.history[within] {
                match record(byte, site, now, self.block_start) {
                    // A wide load may cover another thread's bytes, as long as it ignores them.
                    Some(Kind::Race) if judging => {}
                    Some(kind) => return Err(self.fault(kind, address, found.len(), site)),
                    None => {}
                }
            }
        }
        self.outcome.volatile_accesses += u64::from(site.volatile);
        // llc moves a block of bytes in pieces as large as its alignment.
        let width = NonZero::new(site.width).map_or(site.alignment, NonZero::get);
        self.outcome.widths[usize::from(site.writes)] |= u64::from(width).next_power_of_two();
        if site.invariant {
            self.outcome.invariant_bytes += found.len() as u64;
        }
        if site.reads {
            self.note_floats(site, found);
        }
        if site.loads_pointer && !judging && self.outcome.unset_pointer.is_none() {
            let pointer = found
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            if self.address_space(pointer).is_none() {
                self.outcome.unset_pointer = self.describe(address).parse().ok();
            }
        }
        Ok(())
    }

    pub(super) fn note_floats(&mut self, site: &Site, bytes: &[u8]) {
        self.outcome.saw_nan |= site.float_bytes.is_some_and(|lane| holds_nan(bytes, lane));
    }
}
