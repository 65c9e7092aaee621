//! Lays out the prefetches of a batch: one for each cache line that a later batch will load.

use indexmap::IndexMap;

use super::outline::CACHE_LINE;
use crate::analysis::streams::{Position, Stream};

/// How a stream is prefetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lead {
    /// How many batches ahead.
    pub batches: i64,
    /// Where neighbouring lanes share a line, this many take one iteration each, so that one instruction
    /// serves them all.
    pub spread: i64,
    /// Only in launches of at most this many threads.
    pub most_threads: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prefetch {
    pub stream: usize,
    /// In the batch that it serves.
    pub at: Position,
    pub lead: Lead,
}

pub(crate) fn of(
    index: usize,
    stream: &Stream,
    interleave: i64,
    lead: Lead,
) -> impl Iterator<Item = Prefetch> {
    let mut lines = IndexMap::new();
    for iteration in (0..=interleave - lead.spread).step_by(lead.spread as usize) {
        for load in stream.loads().filter(|load| load.is_movable) {
            let at = stream.position(load, iteration);
            let line = (at.offset - stream.extent().0).abs() / CACHE_LINE;
            lines.entry((at.lane, line)).or_insert(at);
        }
    }
    lines.into_values().map(move |at| Prefetch {
        stream: index,
        at,
        lead,
    })
}
