//! Emits one batch: its loads, then the original instructions of each iteration, then its stores.
//!
//! `transfers` emits its loads and stores, `ahead` what comes before the iterations, and `iteration` each of those.

use std::collections::HashMap;

use super::bytes::Bytes;
use super::paths::Paths;
use super::seal::{Sealer, Shared, hidden_zero};
use crate::analysis::region::Region;
use crate::analysis::streams::Position;
use crate::llvm::{Block, Builder, Op, Type, Value};
use crate::plan::schedule::batch::{Batch, Load, Part, Transfer};
use crate::plan::versioning::FastCopy;

/// A stream, a position in it, and the type that is there.
pub type Slot = (usize, Position, Type);

/// The copy of each original value, in one iteration.
pub type Copies = HashMap<Value, Value>;

/// What the batches of one fast copy share.
pub struct Frame<'a> {
    pub builder: &'a Builder,
    pub region: &'a Region,
    pub copy: &'a FastCopy,
    pub sealer: &'a Sealer,
    /// For each stream in use, the bytes from one row to the next.
    pub units: Vec<Option<Value>>,
    /// For each stream that is checked, the start and length of its span.
    pub spans: HashMap<usize, (Value, Value)>,
    /// New blocks go in front of this one.
    pub layout_end: Block,
}

impl Frame<'_> {
    /// The next value of a loop's cursor or counter.
    pub fn stepped(&self, next: Value) -> Value {
        match self.copy.hides_inductions {
            true => self.sealer.uncounted(self.builder, next),
            false => next,
        }
    }
}

pub struct Emitter<'a> {
    pub(super) frame: &'a Frame<'a>,
    /// For each stream in use, its address in the first iteration of this batch.
    pub(super) pointers: Vec<Option<Value>>,
    rows: HashMap<(usize, i64), Value>,
    /// For each stream that is traded: how many vectors from its own this lane moves in each owner's row.
    pub distances: HashMap<usize, Vec<Value>>,
    /// Whether the whole warp runs this batch, and must leave it together.
    pub is_cooperative: bool,
    /// What the instructions of the loads have given.
    pub fetched: HashMap<Part, Value>,
    pub(super) loaded: Vec<Bytes>,
    pub(super) sources: HashMap<Slot, usize>,
    /// What has been stored, or is kept in registers.
    pub known: HashMap<Slot, Value>,
    pub iterations: Vec<Copies>,
    /// For each iteration.
    pub(super) shared_seals: Vec<Shared>,
    pub(super) paths: Vec<Paths<'a>>,
    /// For each stream that may go stale: the variable that says so, and whether a spoiler has been emitted.
    pub(super) stale: HashMap<usize, (Value, bool)>,
}

pub fn slots(transfer: &Transfer) -> impl Iterator<Item = Slot> {
    transfer
        .piece
        .cells
        .iter()
        .map(|cell| (transfer.stream, transfer.position(cell.offset), cell.ty()))
}

pub fn copy_of(copies: &Copies, value: Value) -> Value {
    copies.get(&value).copied().unwrap_or(value)
}

/// A scope is declared once for each iteration, and a copy has no declarations.
pub fn forget_scopes(copy: Value) {
    ["alias.scope", "noalias", "llvm.access.group", "DIAssignID"]
        .into_iter()
        .for_each(|kind| copy.remove_metadata(kind));
}

impl<'a> Emitter<'a> {
    pub fn new(frame: &'a Frame<'a>, pointers: Vec<Option<Value>>) -> Emitter<'a> {
        Emitter {
            frame,
            pointers,
            rows: HashMap::new(),
            distances: HashMap::new(),
            is_cooperative: false,
            fetched: HashMap::new(),
            loaded: Vec::new(),
            sources: HashMap::new(),
            known: HashMap::new(),
            iterations: Vec::new(),
            shared_seals: Vec::new(),
            paths: Vec::new(),
            stale: HashMap::new(),
        }
    }

    /// Rows are remembered, so this must be called where every later use is dominated.
    pub fn pointer(&mut self, stream: usize, at: Position) -> Value {
        let builder = self.frame.builder;
        let (start, unit) = self.pointers[stream]
            .zip(self.frame.units[stream])
            .expect("the stream is in use");
        let mut pointer = start;
        if !unit.is_null() {
            // Left transparent, llc would give every row a pointer of its own, live through the loop.
            pointer = *self
                .rows
                .entry((stream, 0))
                .or_insert_with(|| builder.freeze(start));
        }
        // Stepping from row to row needs no register for each multiple of the unit.
        for row in (1..=at.lane.abs()).map(|distance| distance * at.lane.signum()) {
            let step = || {
                builder.offset(
                    pointer,
                    if row > 0 {
                        unit
                    } else {
                        builder.binary(Op::Sub, builder.i64(0), unit)
                    },
                )
            };
            pointer = *self.rows.entry((stream, row)).or_insert_with(step);
        }
        builder.offset(pointer, builder.i64(at.offset))
    }

    /// Forgets the rows that the loads have stepped through, in a way that ptxas cannot see through. It
    /// would else keep two registers for each until the stores or the reloads.
    fn forget_rows(&mut self) {
        let Frame { builder, copy, .. } = *self.frame;
        for (index, stream) in copy.facts().streams.iter().enumerate() {
            let is_needed_again = stream.is_written() || copy.motion().may_go_stale(index);
            if let Some(start) = self.pointers[index]
                .filter(|_| is_needed_again && self.rows.contains_key(&(index, 2)))
            {
                let zero = builder.cast(
                    Op::ZExt,
                    hidden_zero(builder),
                    builder.module.integer_type(64),
                );
                self.pointers[index] = Some(builder.offset(start, zero));
                self.rows.retain(|&(of, _), _| of != index);
            }
        }
    }

    /// The emitter of a batch that begins this many iterations later.
    pub fn advanced(mut self, iterations: i64) -> Emitter<'a> {
        let (builder, streams) = (self.frame.builder, &self.frame.copy.facts().streams);
        for (index, stream) in streams.iter().enumerate() {
            let ahead = stream.advance(Position { lane: 0, offset: 0 }, iterations);
            if let Some((pointer, unit)) = self.pointers[index].zip(self.frame.units[index]) {
                let row = builder.offset(
                    pointer,
                    builder.binary(Op::Mul, unit, builder.i64(ahead.lane)),
                );
                self.pointers[index] = Some(builder.offset(row, builder.i64(ahead.offset)));
            }
        }
        self
    }

    /// The value that the batch loaded for a slot.
    pub fn loaded(&self, slot: Slot) -> Value {
        self.loaded[self.sources[&slot]].cut(self.frame.builder, slot.1.offset, slot.2)
    }

    /// Starts some iterations from these values of the header's phis.
    pub fn begin(&mut self, iterations: i64, entry: Copies) {
        let (region, interleave) = (self.frame.region, iterations as usize);
        self.iterations = vec![Copies::new(); interleave];
        self.paths = (0..interleave)
            .map(|_| Paths::new(self.frame.builder, region))
            .collect();
        self.shared_seals = vec![Shared::new(); interleave];
        for &phi in region
            .instructions
            .iter()
            .filter(|at| entry.contains_key(at))
        {
            let value = self.received(phi, entry[&phi]);
            self.iterations[0].insert(phi, value);
        }
    }

    /// Runs a batch up to its stores. If a gate or a check fails, goes to `bail` instead, with nothing stored.
    pub fn run(&mut self, batch: &Batch, entry: Copies, bail: Block) {
        let copy = self.frame.copy;
        self.begin(batch.interleave, entry);
        let is_read_ahead = |load: &Load| copy.motion().read_ahead.contains(&load.at.stream);
        self.load_where(batch, is_read_ahead);
        self.ask_gates(bail);
        self.load_where(batch, |load| !is_read_ahead(load));
        self.run_ahead(bail);
        self.forget_rows();
        self.watch_spoilers();
        (0..self.iterations.len()).for_each(|iteration| self.iteration(iteration));
    }
}
