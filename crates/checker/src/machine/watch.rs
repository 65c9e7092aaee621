//! Checks each access against everything that the code and its attributes claim.

use super::memory::{History, Stamp, pieces};
use super::order::Order;
use super::{Extent, Machine, layout};
use crate::fault::{Fault, Kind};
use crate::launch::buffer_name;
use crate::program::{Site, Variable};
use std::num::NonZero;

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

/// Adds an access to those of a byte that need an order. If it conflicts with one that is not ordered
/// before it, returns whether either is plain, which makes that a race.
fn conflict(byte: &mut History, site: &Site, thread: usize, order: &mut Order) -> Option<bool> {
    let (time, plain) = (order.now, !site.synchronised);
    let mut unordered = |then: Stamp| match then.threads & !(1 << thread) {
        0 => 0,
        others => others & !order.precede(thread, then.time),
    };
    let (writers, readers) = (unordered(byte.written), unordered(byte.read));
    let race = writers != 0 && (plain || byte.written.plain)
        || site.writes && readers != 0 && (plain || byte.read.plain);
    let (stamp, others) = match site.writes {
        true => (&mut byte.written, writers),
        false => (&mut byte.read, readers),
    };
    *stamp = Stamp {
        threads: others | 1 << thread,
        time,
        plain: plain || stamp.plain && (others != 0 || stamp.time == time),
    };
    (writers != 0 || site.writes && readers != 0).then_some(race)
}

/// Adds an access to a byte's history, and returns the promise that this breaks.
fn record(byte: &mut History, site: &Site, thread: usize) -> Option<Kind> {
    byte.readers |= u64::from(site.reads) << thread;
    byte.plain_readers |= u64::from(site.reads && !site.synchronised) << thread;
    if site.writes {
        byte.writers |= 1 << thread;
        byte.written_tags |= site.type_tag;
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
    } else {
        (site.excluded_tags & rival_tags != 0).then_some(Kind::TypeAlias)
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
            let Some(original) = self.original else {
                let (thread, alignment) = (self.global_thread() as usize, site.alignment.into());
                let extent = Extent {
                    start,
                    end,
                    alignment,
                    written: site.writes,
                };
                self.outcome.extents[buffer].cover(extent);
                self.outcome.thread_extents[thread][buffer].cover(extent);
                return Ok(Some(address));
            };
            if !site.writes && !self.may_load(original, buffer, address..address + length) {
                return Err(Kind::OutOfBounds);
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
        let (thread, judging) = (self.global_thread() as usize, self.original.is_some());
        let (own, group) = (1 << thread, self.order.group(thread));
        let mut has_race = false;
        for (at, within, whole) in pieces(address, found.len()) {
            let before = self.original.and_then(|run| run.memory.find(at));
            let line = self.outcome.memory.line(at);
            found[whole].copy_from_slice(&line.bytes[within.clone()]);
            // Beside bytes that it is meant for, a plain load only covers those of the thread's own atomics.
            let is_meant = |byte: &History| byte.plain_readers & group != 0;
            let covers_atomics = !site.synchronised
                && before.is_some_and(|line| line.history[within.clone()].iter().any(is_meant));
            // The lanes for which a load may be made: a byte that one of them skips may be a gap of its row.
            let served = before.filter(|_| !site.writes).map_or(0, |line| {
                let bytes = line.history[within.clone()].iter();
                bytes.fold(0, |lanes, byte| lanes | byte.readers & group)
            });
            for index in within {
                let owners = match before.map(|line| &line.history[index]) {
                    Some(byte) if site.writes => byte.writers,
                    Some(byte) if covers_atomics => byte.plain_readers,
                    Some(byte) => byte.readers,
                    None if judging => 0,
                    None => own,
                };
                let byte = &mut line.history[index];
                let is_stray = site.writes && owners & group == 0;
                if let Some(kind) =
                    record(byte, site, thread).or(is_stray.then_some(Kind::StrayWrite))
                {
                    return Err(self.fault(kind, address, found.len(), site));
                }
                // A wide load may cover another thread's bytes, as long as it ignores them.
                if owners & group != 0
                    && served & !owners == 0
                    && let Some(is_race) = conflict(byte, site, thread, &mut self.order)
                {
                    has_race |= is_race;
                    self.outcome.depends_on_order = true;
                }
                if site.writes && owners & own == 0 {
                    self.owe_barrier |= own;
                }
            }
        }
        if has_race && self.race.is_none() {
            let race = self.fault(Kind::Race, address, found.len(), site);
            if !judging {
                return Err(race);
            }
            self.race = Some(race);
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
