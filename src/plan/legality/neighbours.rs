//! Loads that lean on the neighbouring iterations of a loop.
//!
//! A *realigned* load reads the aligned vectors around a misaligned window. They reach at most
//! `reach` iterations back and ahead, and every byte of those iterations is loaded. So if that many
//! have run, and that many are sure to follow, it reads nothing that the original would not.
//!
//! A *carried* load takes the value that the previous batch loaded from the same address. Its stream
//! is never written, and the batch's other loads have passed every other store. The same holds for
//! the vector that two successive windows share.
//!
//! A *pipelined* load is issued one batch early, once that batch is sure to run. It passes no store of
//! its own stream that reaches it, and all others miss the stream's whole span.
//!
//! A *prefetch* changes no value, and names an address that the thread is sure to load later.

use super::dependence::Dependences;
use super::facts::Facts;
use super::motion::Motion;
use super::pieces::{Cell, Piece, is_dense};
use crate::analysis::aliasing::Memory;
use crate::analysis::streams::{Position, Stream};
use crate::llvm::Module;

/// The size of the aligned loads from which a misaligned window is cut.
pub const VECTOR: i64 = 16;

/// Whether a stream's loads may lean on other batches at all: those are sure to run, and what they
/// load cannot go stale.
pub(crate) fn are_sure(facts: &Facts, motion: &Motion, stream: usize) -> bool {
    facts.trips.gates.is_empty() && !motion.may_go_stale(stream)
}

/// Whether all the bytes around a stream's loads are loaded by neighbouring iterations, so that
/// a window may reach into them.
pub fn can_realign(module: Module, stream: &Stream) -> bool {
    let mut cells: Vec<Cell> = stream
        .accesses
        .iter()
        .map(|a| Cell {
            offset: a.offset,
            size: a.size,
            access: a.instruction,
        })
        .collect();
    cells.sort_by_key(|cell| cell.offset);
    let (low, high) = stream.extent();
    let Some(stride) = stream
        .stride
        .as_constant()
        .filter(|stride| (1..=high - low).contains(&stride.abs()))
    else {
        return false;
    };
    stream
        .accesses
        .iter()
        .all(|access| access.is_movable && !access.writes)
        && is_dense(&cells, low, high)
        && cells.iter().all(|cell| {
            cell.size < VECTOR && cell.fits(module, low) && cell.fits(module, low + stride)
        })
}

/// How many iterations before and after its batch a realigned load of this window may reach.
pub(crate) fn reach(stream: &Stream, window: &Piece) -> i64 {
    let beyond = (VECTOR + (-window.size).rem_euclid(VECTOR)) as u64;
    beyond.div_ceil(stream.stride.constant_term().unsigned_abs()) as i64
}

/// Whether a load may take the value that `source` got one batch earlier. Each is a row and a piece.
pub(crate) fn can_carry(
    stream: &Stream,
    interleave: i64,
    load: (i64, &Piece),
    source: (i64, &Piece),
) -> bool {
    let position = |(row, piece): (i64, &Piece)| Position {
        lane: row,
        offset: piece.offset,
    };
    stream.advance(position(load), interleave) == position(source)
        && matches!((&load.1.cells[..], &source.1.cells[..]), ([a], [b]) if a.ty() == b.ty())
        && !stream.is_written()
        && !stream.is_stationary()
}

/// Of the `count` vectors of a window, the one that the previous batch loaded from the address of `index`.
pub(crate) fn shared_vector(
    stream: &Stream,
    interleave: i64,
    width: i64,
    count: i64,
    index: i64,
) -> Option<i64> {
    let advance = stream.stride.as_constant()? * interleave;
    Some(index + advance / width)
        .filter(|source| advance % width == 0 && (0..count).contains(source))
}

/// Whether the hoisted loads of a stream may be issued one batch earlier still.
pub(crate) fn can_pipeline(
    memory: &Memory<'_>,
    facts: &Facts,
    motion: &Motion,
    stream: usize,
    interleave: i64,
) -> bool {
    let dependences = Dependences::new(memory, facts);
    let mut loads = facts.streams[stream].loads().filter(|load| load.is_movable);
    facts.is_loop()
        && are_sure(facts, motion, stream)
        && loads.all(|load| dependences.misses_own_stores(stream, load, 2 * interleave))
}

/// Whether a position is loaded by one of a batch's iterations, and so are those `spread - 1` further on.
pub(crate) fn can_prefetch(
    facts: &Facts,
    stream: usize,
    at: Position,
    spread: i64,
    interleave: i64,
) -> bool {
    let stream = &facts.streams[stream];
    let is_loaded = |iteration: i64| {
        stream.loads().filter(|load| load.is_movable).any(|load| {
            let from = stream.position(load, iteration);
            from.lane == at.lane && (from.offset..from.offset + load.size).contains(&at.offset)
        })
    };
    stream.is_global
        && facts.trips.gates.is_empty()
        && spread > 0
        && (0..=interleave - spread).any(is_loaded)
}
