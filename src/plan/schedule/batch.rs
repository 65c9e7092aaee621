//! The loads and stores of one batch: some iterations of a loop, or the one pass through a trace.

use std::collections::{BTreeMap, HashSet};

use super::prefetches::Prefetch;
use super::trades::Trade;
use crate::analysis::streams::{Position, Stream};
use crate::llvm::Module;
use crate::plan::legality::alignment;
use crate::plan::legality::facts::Facts;
use crate::plan::legality::gates;
use crate::plan::legality::hints::Hint;
use crate::plan::legality::lanes::Pool;
use crate::plan::legality::motion::Motion;
use crate::plan::legality::neighbours::{self, VECTOR};
use crate::plan::legality::pieces::{Aligned, Cell, Piece, cover, hull};
use crate::plan::legality::tags::{self, Marking};

/// How a batch accesses one stream.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Manner {
    /// In the widest pieces that this alignment allows.
    Aligned(Aligned),
    Realigned,
    /// As a window, cut from vectors of this size and alignment.
    Skewed(Aligned),
}

/// A load's number, and that of one of the instructions that it takes.
pub(crate) type Part = (usize, i64);

/// One access of a batch.
#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    pub stream: usize,
    /// In multiples of the stream's unit.
    pub row: i64,
    pub piece: Piece,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoadKind {
    Plain,
    /// It loads the aligned vectors around its piece, and shifts their contents into place.
    Realigned,
    /// The same where its piece is known to begin `skew` bytes into a vector, so nothing is shifted.
    Skewed {
        skew: i64,
        width: i64,
    },
    /// It takes the value that this load got in the previous batch.
    Carried(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Load {
    pub at: Transfer,
    pub kind: LoadKind,
    pub marking: Marking,
    pub hint: Hint,
    /// Whether a window keeps the vector that the next one shares with it.
    pub hands_on: bool,
    /// Whether the batch before issues it.
    pub is_pipelined: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// Its iterations.
    pub interleave: i64,
    pub loads: Vec<Load>,
    /// The numbers of the loads, in the order in which they are issued.
    pub issue_order: Vec<usize>,
    pub stores: Vec<Transfer>,
    pub prefetches: Vec<Prefetch>,
    pub trades: Vec<Trade>,
    /// Where a group of lanes runs this batch for each of them in turn, and trades nothing.
    pub pool: Option<Pool>,
    /// Streams that are loaded only when the trades have freed their registers.
    pub after_trades: Vec<usize>,
}

impl Transfer {
    pub fn position(&self, offset: i64) -> Position {
        Position {
            lane: self.row,
            offset,
        }
    }

    pub fn start(&self) -> Position {
        self.position(self.piece.offset)
    }

    /// The iteration that first needs it, and its place there.
    fn first_use(&self, facts: &Facts) -> (i64, Option<usize>) {
        let (cell, stream) = (self.piece.cells[0], &facts.streams[self.stream]);
        let (_, access) = facts.access(cell.access).expect("it is in a stream");
        let iteration =
            (cell.offset - access.offset).checked_div(stream.stride.as_constant().unwrap_or(0));
        (
            iteration.unwrap_or((self.row - access.lane) / stream.period),
            facts.region.position(cell.access),
        )
    }
}

impl Load {
    pub fn is_realigned(&self) -> bool {
        self.kind == LoadKind::Realigned
    }

    pub fn is_window(&self) -> bool {
        matches!(self.kind, LoadKind::Realigned | LoadKind::Skewed { .. })
    }

    /// The instructions that it takes.
    pub fn parts(&self) -> i64 {
        let vectors = |bytes: i64| (bytes + self.width() - 1) / self.width();
        match self.kind {
            LoadKind::Realigned => vectors(self.at.piece.size) + 1,
            LoadKind::Skewed { skew, .. } => vectors(skew + self.at.piece.size),
            _ => 1,
        }
    }

    /// The part of a window that the previous batch loaded from the address of this one.
    pub fn source_of(&self, stream: &Stream, interleave: i64, part: i64) -> Option<i64> {
        neighbours::shared_vector(stream, interleave, self.width(), self.parts(), part)
            .filter(|_| self.hands_on && self.is_window())
    }

    /// The parts that each batch loads from memory.
    pub fn fresh_parts(&self, stream: &Stream, interleave: i64) -> impl Iterator<Item = i64> {
        let is_carried = matches!(self.kind, LoadKind::Carried(_));
        (0..self.parts())
            .filter(move |&part| !is_carried && self.source_of(stream, interleave, part).is_none())
    }

    /// The bytes of each of its instructions.
    pub fn width(&self) -> i64 {
        match self.kind {
            LoadKind::Realigned => VECTOR,
            LoadKind::Skewed { width, .. } => width,
            _ => self.at.piece.size,
        }
    }

    /// The 32-bit registers that it fills.
    pub fn words(&self) -> i64 {
        let once = (self.at.piece.size + 3) / 4;
        let beyond = match self.kind {
            LoadKind::Realigned => VECTOR / 4,
            LoadKind::Skewed { width, .. } => width / 4 - 1,
            _ => 0,
        };
        once * (1 + i64::from(self.is_pipelined)) + beyond
    }
}

/// By row: the cells that `interleave` iterations load from memory, and those that they store.
fn cells(
    stream: &Stream,
    index: usize,
    motion: &Motion,
    interleave: i64,
) -> [BTreeMap<i64, Vec<Cell>>; 2] {
    let mut found = [BTreeMap::<i64, Vec<Cell>>::new(), BTreeMap::new()];
    let (mut known, mut stored) = (HashSet::new(), HashSet::new());
    for iteration in 0..interleave {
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

fn window(mut cells: Vec<Cell>) -> Piece {
    cells.sort_by_key(|cell| cell.offset);
    let (offset, end) = hull(&cells);
    Piece {
        offset,
        size: end - offset,
        alignment: cells[0].access.alignment(),
        cells,
    }
}

/// The order in which the iterations need some loads.
pub(crate) fn issue_order(facts: &Facts, loads: &[Load]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..loads.len()).collect();
    order.sort_by_key(|&index| loads[index].at.first_use(facts));
    order
}

impl Batch {
    /// Whether groups of lanes run it together.
    pub fn is_cooperative(&self) -> bool {
        !self.trades.is_empty() || self.pool.is_some()
    }

    /// A batch of the streams that have a manner. Those of `tagged` are invariant under the guard.
    pub fn new(
        module: Module,
        (facts, motion): (&Facts, &Motion),
        manner: impl Fn(usize) -> Option<Manner>,
        tagged: &[bool],
        interleave: i64,
    ) -> Batch {
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        for (index, stream) in facts.streams.iter().enumerate() {
            let Some(manner) = manner(index) else {
                continue;
            };
            let kept = alignment::kept(stream, interleave);
            let [loaded, stored] = cells(stream, index, motion, interleave).map(|rows| {
                rows.into_iter().flat_map(|(row, cells)| {
                    let pieces = match manner {
                        Manner::Realigned | Manner::Skewed(_) => vec![window(cells)],
                        Manner::Aligned(aligned) => cover(module, cells, aligned.at_most(kept)),
                    };
                    pieces.into_iter().map(move |piece| Transfer {
                        stream: index,
                        row,
                        piece,
                    })
                })
            });
            loads.extend(loaded.map(|at| Load {
                kind: match manner {
                    Manner::Realigned => LoadKind::Realigned,
                    Manner::Skewed(Aligned { anchor, bytes }) => LoadKind::Skewed {
                        skew: (at.piece.offset - anchor).rem_euclid(bytes),
                        width: bytes,
                    },
                    Manner::Aligned(_) => LoadKind::Plain,
                },
                marking: tags::in_batch(motion, index, &at.piece, tagged.get(index) == Some(&true)),
                hint: Hint::default(),
                // In a long realigned window, that saves too little for its registers.
                hands_on: !matches!(manner, Manner::Realigned) || at.piece.size <= 2 * VECTOR,
                is_pipelined: false,
                at,
            }));
            stores.extend(stored);
        }
        let mut batch = Batch {
            interleave,
            issue_order: issue_order(facts, &loads),
            loads,
            stores,
            ..Batch::default()
        };
        batch.carry(facts, motion);
        batch
    }

    /// Finds the loads that the previous batch has made already.
    fn carry(&mut self, facts: &Facts, motion: &Motion) {
        for index in 0..self.loads.len() {
            let Load { at, kind, .. } = &self.loads[index];
            let (stream, own) = (&facts.streams[at.stream], (at.row, &at.piece));
            let is_source = |Load { at: other, .. }: &Load| {
                other.stream == at.stream
                    && neighbours::can_carry(
                        stream,
                        self.interleave,
                        own,
                        (other.row, &other.piece),
                    )
            };
            if *kind == LoadKind::Plain
                && neighbours::are_sure(facts, motion, at.stream)
                && let Some(source) = self.loads.iter().position(is_source)
            {
                self.loads[index].kind = LoadKind::Carried(source);
            }
        }
    }

    pub fn transfers(&self) -> impl Iterator<Item = &Transfer> {
        self.loads.iter().map(|load| &load.at).chain(&self.stores)
    }

    /// Whether all that it reads ahead of its gates may be read.
    pub fn is_readable(&self, facts: &Facts, motion: &Motion) -> bool {
        self.loads.iter().all(|Load { at, .. }| {
            !motion.read_ahead.contains(&at.stream)
                || gates::is_readable(facts, at.stream, at.row, &at.piece)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.transfers().next().is_none()
    }

    /// Whether it moves nothing but whole, aligned vectors.
    pub fn is_all_vectors(&self) -> bool {
        let is_vector =
            |at: &Transfer| at.piece.size == VECTOR && at.piece.alignment as i64 >= VECTOR;
        self.transfers().all(is_vector)
            && self
                .loads
                .iter()
                .all(|load| load.kind == LoadKind::Plain && !load.is_pipelined)
    }

    /// How many iterations before and after it its windows may reach.
    pub fn reach(&self, facts: &Facts) -> i64 {
        let realigned = self.loads.iter().filter(|load| load.is_window());
        realigned
            .map(|load| neighbours::reach(&facts.streams[load.at.stream], &load.at.piece))
            .fold(0, i64::max)
    }

    /// How many fewer accesses widening leaves.
    pub fn saved(&self) -> usize {
        self.transfers()
            .map(|transfer| transfer.piece.saved())
            .sum()
    }

    /// The bytes of a stream's widest load, if any stands for several.
    pub fn widest_load(&self, stream: usize) -> Option<i64> {
        let own = self.loads.iter().filter(|load| load.at.stream == stream);
        own.filter(|load| load.at.piece.is_wide())
            .map(Load::width)
            .max()
    }

    pub fn widest_store(&self, stream: usize) -> Option<i64> {
        let own = self.stores.iter().filter(|store| store.stream == stream);
        let wide = own.filter(|store| store.piece.is_wide());
        wide.map(|store| store.piece.size).max()
    }

    /// The alignment that a stream's wide accesses rely on, if any.
    pub fn relied_on(&self, stream: usize) -> Option<i64> {
        let mut own = self.loads.iter().filter(|load| load.at.stream == stream);
        self.widest(stream).filter(|_| !own.any(Load::is_realigned))
    }

    pub fn widest(&self, stream: usize) -> Option<i64> {
        self.widest_load(stream).max(self.widest_store(stream))
    }
}
