//! What a thread of the transformed kernel may touch, given what the original's threads did.
//!
//! It has its own rights, and those of the lanes with which it last passed a `bar.warp.sync`.

use super::meeting::WARP;
use super::memory::{History, LINE};
use super::order::members;
use super::{Machine, Outcome, layout};
use crate::fault::{Fault, Kind};
use crate::techniques::Technique;
use std::ops::Range;

/// No page ends inside an aligned vector of this size, or of twice that, which sm_100 can load.
const VECTOR: u64 = 16;

fn history(run: &Outcome, address: u64) -> History {
    let line = run.memory.find(address);
    line.map_or_else(History::default, |line| {
        line.history[address as usize % LINE]
    })
}

impl Machine<'_> {
    /// Whether a load holds a byte that the thread's group touches, and stays between such bytes.
    pub(super) fn may_load(
        &mut self,
        original: &Outcome,
        buffer: usize,
        bytes: Range<u64>,
    ) -> bool {
        let group = self.order.group(self.global_thread() as usize);
        let is_promised = |at: u64| original.dereferenceable.iter().any(|it| it.contains(&at));
        let is_touched = |at: u64| {
            let byte = history(original, at);
            (byte.readers | byte.writers) & group != 0 || is_promised(at)
        };
        let is_ahead = |at: u64| {
            let size = if bytes.end - bytes.start == 2 * VECTOR {
                2 * VECTOR
            } else {
                VECTOR
            };
            let mut vector = at - at % size..at - at % size + size;
            self.may_read_ahead && vector.any(|at| history(original, at).readers & group != 0)
        };
        let is_between = |at: u64| {
            let (offset, spans) = (layout::offset(at), &original.thread_extents);
            members(group).any(|thread| spans[thread][buffer].start <= offset)
                && members(group).any(|thread| offset < spans[thread][buffer].end)
        };
        let (ends, holds_one) = ([bytes.start, bytes.end - 1], bytes.clone().any(is_touched));
        let is_own = |at: u64| is_between(at) || is_promised(at);
        if holds_one && ends.into_iter().all(is_own) {
            return true;
        }
        let reads_ahead = ends
            .into_iter()
            .all(|at| holds_one && is_own(at) || is_ahead(at));
        self.outcome.entered |= Technique::ReadAhead.bit();
        reads_ahead
    }

    /// The transformed kernel may prefetch what the original's warp loads or prefetches.
    pub(super) fn prefetch(&mut self, address: u64) -> Result<(), Fault> {
        let Some(original) = self.original else {
            self.outcome.prefetched.insert(address);
            return Ok(());
        };
        self.outcome.entered |=
            u64::from(original.prefetched.is_empty()) * Technique::Prefetch.bit();
        let lanes = u64::from(u32::MAX) << (self.thread - self.thread % WARP as u32);
        let warp = self.in_launch(lanes) & self.block_threads();
        if history(original, address).readers & warp != 0 || original.prefetched.contains(&address)
        {
            return Ok(());
        }
        let (thread, at) = (self.global_thread(), self.describe(address));
        Err(Fault::new(
            Kind::OutOfBounds,
            format!("thread {thread} prefetches {at}, which its warp never loads"),
        ))
    }
}
