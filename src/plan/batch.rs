//! The loads and stores of one batch: some iterations of a loop, or the one pass through a trace.

use std::collections::{BTreeMap, HashSet};

use super::hints::Hint;
use super::motion::Motion;
use super::pieces::{Aligned, Cell, Piece, cover, is_dense};
use super::survey::Survey;
use crate::analysis::streams::{Position, Stream};
use crate::llvm::Module;

/// The size of the aligned loads from which a misaligned window is cut.
pub const VECTOR: i64 = 16;

/// How a batch accesses one stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Aligned(Aligned),
    /// It loads the aligned vectors around what it needs, and shifts their contents into place.
    Shifted,
}

impl Layout {
    pub const SCALAR: Layout = Layout::Aligned(Aligned::NOT);
}

#[derive(Clone, Debug)]
pub struct Transfer {
    pub stream: usize,
    pub lane: i64,
    pub piece: Piece,
    pub is_shifted: bool,
    /// The load of the previous batch that had the same address.
    pub carried_from: Option<usize>,
    pub hint: Hint,
    /// How many batches ahead to prefetch it; zero for none.
    pub prefetch: i64,
}

impl Transfer {
    pub fn position(&self, offset: i64) -> Position {
        Position {
            lane: self.lane,
            offset,
        }
    }

    /// The 32-bit registers that it fills.
    pub fn words(&self) -> i64 {
        (self.piece.size + 3) / 4 + if self.is_shifted { VECTOR / 4 } else { 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub depth: i64,
    /// How many more iterations must be sure to follow.
    pub reserve: i64,
    /// If set, it repeats only until this many iterations are done.
    pub until: Option<i64>,
    pub loads: Vec<Transfer>,
    pub stores: Vec<Transfer>,
}

/// By lane: the cells that `depth` iterations load from memory, and those that they store.
fn cells(
    stream: &Stream,
    index: usize,
    motion: &Motion,
    depth: i64,
) -> [BTreeMap<i64, Vec<Cell>>; 2] {
    let mut found = [BTreeMap::<i64, Vec<Cell>>::new(), BTreeMap::new()];
    let (mut known, mut stored) = (HashSet::new(), HashSet::new());
    for iteration in 0..depth {
        for access in stream.accesses.iter().filter(|access| access.is_movable) {
            let at = stream.position(access, iteration);
            let key = (at, access.instruction.accessed_type());
            let is_new = known.insert(key);
            if (if access.writes {
                stored.insert(key)
            } else {
                is_new
            }) && motion.moves(index, access)
            {
                let cell = Cell {
                    offset: at.offset,
                    size: access.size,
                    access: access.instruction,
                };
                found[usize::from(access.writes)]
                    .entry(at.lane)
                    .or_default()
                    .push(cell);
            }
        }
    }
    found
}

/// Whether all the bytes around a stream's loads are loaded by neighbouring iterations, so that
/// a window may reach into them.
pub fn can_shift(module: Module, stream: &Stream) -> bool {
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

fn window(mut cells: Vec<Cell>) -> Piece {
    cells.sort_by_key(|cell| cell.offset);
    let (first, end) = (
        cells[0],
        cells
            .iter()
            .map(|cell| cell.offset + cell.size)
            .max()
            .unwrap_or(0),
    );
    Piece {
        offset: first.offset,
        size: end - first.offset,
        alignment: first.access.alignment(),
        cells,
    }
}

impl Batch {
    /// A batch of the streams that have a layout.
    pub fn new(
        survey: &Survey<'_>,
        motion: &Motion,
        layouts: &[Option<Layout>],
        depth: i64,
    ) -> Batch {
        let module = survey.memory.function.module();
        let mut batch = Batch {
            depth,

            ..Batch::default()
        };
        for (index, (stream, layout)) in survey.streams.iter().zip(layouts).enumerate() {
            let Some(layout) = *layout else { continue };
            let step = stream.stride.as_constant().unwrap_or(0) * depth;
            let transfers = |lanes: BTreeMap<i64, Vec<Cell>>| {
                lanes.into_iter().flat_map(move |(lane, cells)| {
                    let pieces = match layout {
                        Layout::Shifted => vec![window(cells)],
                        Layout::Aligned(aligned) => cover(
                            module,
                            cells,
                            aligned.at_most(1 << step.trailing_zeros().min(5)),
                        ),
                    };
                    let is_shifted = layout == Layout::Shifted;
                    pieces.into_iter().map(move |piece| Transfer {
                        stream: index,
                        lane,
                        piece,
                        is_shifted,
                        carried_from: None,
                        hint: Hint::default(),
                        prefetch: 0,
                    })
                })
            };
            let [loads, stores] = cells(stream, index, motion, depth);
            batch.loads.extend(transfers(loads));
            batch.stores.extend(transfers(stores));
        }
        for load in batch.loads.iter().filter(|load| load.is_shifted) {
            let beyond = (VECTOR + (-load.piece.size).rem_euclid(VECTOR)) as u64;
            let stride = survey.streams[load.stream]
                .stride
                .constant_term()
                .unsigned_abs();
            batch.reserve = batch.reserve.max(beyond.div_ceil(stride) as i64);
        }
        batch.carry(survey);
        batch
    }

    /// Finds the loads that the previous batch has made already.
    fn carry(&mut self, survey: &Survey<'_>) {
        for index in 0..self.loads.len() {
            let load = &self.loads[index];
            let stream = &survey.streams[load.stream];
            if stream.is_written()
                || stream.is_stationary()
                || load.is_shifted
                || load.piece.is_wide()
            {
                continue;
            }
            let ahead = stream.advance(load.position(load.piece.offset), self.depth);
            let is_source = |other: &Transfer| {
                other.stream == load.stream
                    && other.position(other.piece.offset) == ahead
                    && !other.piece.is_wide()
                    && other.piece.cells[0].ty() == load.piece.cells[0].ty()
            };
            self.loads[index].carried_from = self.loads.iter().position(is_source);
        }
    }

    pub fn transfers(&self) -> impl Iterator<Item = &Transfer> {
        self.loads.iter().chain(&self.stores)
    }

    /// How many fewer accesses widening leaves.
    pub fn saved(&self) -> usize {
        self.transfers()
            .map(|transfer| transfer.piece.cells.len() - 1)
            .sum()
    }

    pub fn widest(&self, stream: usize) -> Option<i64> {
        let wide = self
            .transfers()
            .filter(|transfer| transfer.stream == stream && transfer.piece.is_wide());
        wide.map(|transfer| {
            if transfer.is_shifted {
                VECTOR
            } else {
                transfer.piece.size
            }
        })
        .max()
    }
}
