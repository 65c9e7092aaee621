//! What a thread of the transformed kernel may touch, given what the original's threads did.
//!
//! It has its own rights, and those of the lanes with which it last passed a `bar.warp.sync`.

use super::meeting::WARP;
use super::memory::{History, LINE};
use super::order::members;
use super::{Machine, Outcome, layout};
use crate::fault::{Fault, Kind};
use std::ops::Range;

/// No page ends inside an aligned vector of this size.
const VECTOR: u64 = 16;

fn history(run: &Outcome, address: u64) -> History {
    let line = run.memory.find(address);
    line.map_or_else(History::default, |line| {
        line.history[address as usize % LINE]
    })
}

impl Machine<'_> {
    /// Whether a load holds a byte that the thread's group touches, and stays between such bytes.
    pub(super) fn may_load(&self, original: &Outcome, buffer: usize, bytes: Range<u64>) -> bool {
        let group = self.order.group(self.global_thread() as usize);
        let is_promised = |at: u64| original.dereferenceable.iter().any(|it| it.contains(&at));
        let is_touched = |at: u64| {
            let byte = history(original, at);
            (byte.readers | byte.writers) & group != 0 || is_promised(at)
        };
        let is_ahead = |at: u64| {
            let mut vector = at - at % VECTOR..at - at % VECTOR + VECTOR;
            self.may_read_ahead && vector.any(|at| history(original, at).readers & group != 0)
        };
        let is_between = |at: u64| {
            let (offset, spans) = (layout::offset(at), &original.thread_extents);
            members(group).any(|thread| spans[thread][buffer].start <= offset)
                && members(group).any(|thread| offset < spans[thread][buffer].end)
        };
        let is_readable = |at: u64| is_between(at) || is_promised(at) || is_ahead(at);
        is_readable(bytes.start)
            && is_readable(bytes.end - 1)
            && (bytes.clone().any(is_touched) || is_ahead(bytes.start))
    }

    /// The transformed kernel may prefetch what the original's warp loads or prefetches.
    pub(super) fn prefetch(&mut self, address: u64) -> Result<(), Fault> {
        self.outcome.prefetches += 1;
        let Some(original) = self.original else {
            self.outcome.prefetched.insert(address);
            return Ok(());
        };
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
