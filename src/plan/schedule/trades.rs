//! Finds the runs of adjacent vectors in a batch that a group of lanes can move together.

use super::batch::{Batch, Part};
use crate::analysis::streams::Stream;
use crate::plan::legality::neighbours::VECTOR;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Trade {
    pub stream: usize,
    pub writes: bool,
    /// By rising address. For stores, each has the number of a store.
    pub members: Vec<Part>,
}

/// The aligned vectors that a batch moves itself, each with its distance from some aligned address.
fn vectors(batch: &Batch, index: usize, stream: &Stream, writes: bool) -> Vec<(i64, Part)> {
    let is_vector = |size: i64, alignment: u64| size == VECTOR && alignment as i64 >= VECTOR;
    let mut found = Vec::new();
    for (number, store) in batch.stores.iter().enumerate().filter(|_| writes) {
        if store.stream == index && is_vector(store.piece.size, store.piece.alignment) {
            found.push((store.piece.offset, (number, 0)));
        }
    }
    for (number, load) in batch.loads.iter().enumerate().filter(|_| !writes) {
        let piece = &load.at.piece;
        if load.at.stream == index
            && load.width() == VECTOR
            && (load.is_window() || is_vector(piece.size, piece.alignment))
        {
            let fresh = load.fresh_parts(stream, batch.interleave);
            found.extend(fresh.map(|part| (piece.offset + part * VECTOR, (number, part))));
        }
    }
    found.sort_unstable();
    found
}

pub(crate) fn of(batch: &Batch, index: usize, stream: &Stream, lanes: i64) -> Vec<Trade> {
    let of_side = |writes: bool| {
        let vectors = vectors(batch, index, stream, writes);
        let runs = vectors.chunk_by(|a, b| a.0 + VECTOR == b.0);
        let trade = |run: &[(i64, Part)]| Trade {
            stream: index,
            writes,
            members: run.iter().map(|&(_, part)| part).collect(),
        };
        Vec::from_iter(
            runs.flat_map(|run| run.chunks_exact(lanes as usize))
                .map(trade),
        )
    };
    [false, true].into_iter().flat_map(of_side).collect()
}
