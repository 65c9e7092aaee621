//! Emits one batch: its loads, then the original instructions of each iteration, then its stores.
//!
//! Every computation keeps its operands and its order. A moved load gets the last value that the
//! batch stored at its address or, if there is none, the value loaded at the start.

use std::collections::HashMap;

use super::bytes::{self, Bytes};
use super::guard::{address_bits, all};
use super::seal::{Sealer, Shared};
use crate::analysis::effects::is_marker;
use crate::analysis::region::Region;
use crate::analysis::streams::{Access, Position};
use crate::llvm::{Block, Builder, IntPredicate, Op, Type, Value};
use crate::plan::schedule::batch::{Batch, Load, Transfer};
use crate::plan::schedule::outline::CACHE_LINE;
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

pub struct Emitter<'a> {
    frame: &'a Frame<'a>,
    /// For each stream in use, its address in the first iteration of this batch.
    pointers: Vec<Option<Value>>,
    rows: HashMap<(usize, i64), Value>,
    loaded: Vec<Bytes>,
    sources: HashMap<Slot, usize>,
    /// What has been stored, or is kept in registers.
    pub known: HashMap<Slot, Value>,
    pub iterations: Vec<Copies>,
    /// For each iteration.
    shared_seals: Vec<Shared>,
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
            loaded: Vec::new(),
            sources: HashMap::new(),
            known: HashMap::new(),
            iterations: Vec::new(),
            shared_seals: Vec::new(),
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

    pub fn load(&mut self, load: &Load) -> Bytes {
        let (builder, piece) = (self.frame.builder, &load.at.piece);
        builder.locate(piece.cells[0].access);
        let pointer = self.pointer(load.at.stream, load.at.start());
        match load.is_realigned() {
            true => Bytes::load_realigned(builder, piece, pointer, load.marking, load.hint),
            false => Bytes::load(builder, piece, pointer, load.marking, load.hint),
        }
    }

    /// Issues the loads, but for those whose values the previous batch left in `carried`.
    pub fn load_all(&mut self, batch: &Batch, carried: &HashMap<usize, Value>) {
        for &index in &batch.issue_order {
            let load = &batch.loads[index];
            let bytes = carried.get(&index).map_or_else(
                || self.load(load),
                |&value| Bytes::of(&load.at.piece, value),
            );
            self.sources
                .extend(slots(&load.at).map(|slot| (slot, self.loaded.len())));
            self.loaded.push(bytes);
        }
    }

    /// Prefetches each cache line that a later batch will load.
    pub fn prefetch(&mut self, batch: &Batch) {
        let Frame { builder, copy, .. } = *self.frame;
        let mut lines = indexmap::IndexSet::new();
        for Load { at, prefetch, .. } in batch.loads.iter().filter(|load| load.prefetch > 0) {
            let ahead =
                copy.facts().streams[at.stream].advance(at.start(), batch.interleave * prefetch);
            for offset in (ahead.offset..ahead.offset + at.piece.size).step_by(CACHE_LINE as usize)
            {
                if lines.insert((at.stream, ahead.lane, offset.div_euclid(CACHE_LINE))) {
                    let pointer = self.pointer(at.stream, Position { offset, ..ahead });
                    builder.assembly(
                        "prefetch.global.L2 [$0];",
                        "l",
                        builder.module.void_type(),
                        &[pointer],
                    );
                }
            }
        }
    }

    /// The value that the batch loaded for a slot.
    pub fn loaded(&self, slot: Slot) -> Value {
        self.loaded[self.sources[&slot]].cut(self.frame.builder, slot.1.offset, slot.2)
    }

    pub fn store_all(&mut self, batch: &Batch) {
        for store in &batch.stores {
            self.frame.builder.locate(store.piece.cells[0].access);
            let pointer = self.pointer(store.stream, store.start());
            bytes::store(self.frame.builder, &store.piece, pointer, |cell| {
                self.known[&(store.stream, store.position(cell.offset), cell.ty())]
            });
        }
    }

    /// Runs `interleave` iterations from these values of the header's phis. If a loose access meets a
    /// stream, goes to `bail` instead, with nothing stored.
    pub fn run(&mut self, interleave: i64, entry: Copies, bail: Block) {
        let Frame { region, copy, .. } = *self.frame;
        let motion = copy.motion();
        self.iterations = vec![Copies::new(); interleave as usize];
        self.shared_seals = vec![Shared::new(); interleave as usize];
        for &phi in region
            .instructions
            .iter()
            .filter(|at| entry.contains_key(at))
        {
            let value = self.received(phi, entry[&phi]);
            self.iterations[0].insert(phi, value);
        }
        let first: Vec<Value> = region
            .instructions
            .iter()
            .copied()
            .filter(|at| motion.slice.contains(at))
            .collect();
        for iteration in 0..interleave as usize {
            first
                .iter()
                .for_each(|&instruction| self.instruction(iteration, instruction));
        }
        self.check(bail);
        for iteration in 0..interleave as usize {
            motion
                .early
                .iter()
                .for_each(|&load| self.instruction(iteration, load));
        }
        (0..interleave as usize).for_each(|iteration| self.iteration(iteration));
    }

    fn check(&mut self, bail: Block) {
        let Frame { builder, copy, .. } = *self.frame;
        let mut misses = Vec::new();
        for copies in &self.iterations {
            for &(access, stream) in &copy.motion().checks {
                builder.locate(access);
                let (low, length) = self.frame.spans[&stream];
                let beyond = builder.i64(
                    builder
                        .module
                        .store_size(access.accessed_type())
                        .unwrap_or(1) as i64
                        - 1,
                );
                let address = builder.freeze(address_bits(
                    builder,
                    copy_of(copies, access.address().expect("a check is of an access")),
                ));
                let end = builder.binary(Op::Sub, address, builder.binary(Op::Sub, low, beyond));
                misses.push(builder.compare(
                    IntPredicate::UGE,
                    end,
                    builder.binary(Op::Add, length, beyond),
                ));
            }
        }
        if !misses.is_empty() {
            let checked = self.frame.layout_end.new_before("ptx.checked");
            builder.branch(all(builder, misses), checked, bail);
            builder.move_to_end(checked);
        }
    }

    /// Copies one pass, without the branches that the guard has decided.
    fn iteration(&mut self, iteration: usize) {
        let Frame {
            builder,
            region,
            layout_end,
            ..
        } = *self.frame;
        let mut starts: HashMap<Block, Block> = HashMap::new();
        let mut ends: HashMap<Block, Block> = HashMap::new();
        for (position, &instruction) in region.instructions.iter().enumerate() {
            let block = instruction.block();
            if instruction.op() == Op::Phi
                && starts.contains_key(&block)
                && !region.resolved.contains_key(&instruction)
            {
                builder.locate(instruction);
                let phi = builder.phi(instruction.ty());
                for (value, from) in instruction.incoming() {
                    phi.add_incoming(copy_of(&self.iterations[iteration], value), ends[&from]);
                }
                self.iterations[iteration].insert(instruction, phi);
            } else if !instruction.is_terminator() {
                self.instruction(iteration, instruction);
            } else if let Some(next) = region
                .instructions
                .get(position + 1)
                .filter(|_| region.cycle.is_some())
                .map(|next| next.block())
            {
                ends.insert(block, builder.block());
                let targets = region
                    .assumed
                    .iter()
                    .find(|turn| turn.block == block)
                    .map_or_else(|| block.successors(), |turn| vec![turn.next]);
                if targets == [next] && next.predecessors().len() == 1 {
                    continue;
                }
                let mut start = |target: Block| {
                    *starts
                        .entry(target)
                        .or_insert_with(|| layout_end.new_before("ptx.body"))
                };
                builder.locate(instruction);
                match targets[..] {
                    [yes, no] => builder.branch(
                        copy_of(&self.iterations[iteration], instruction.operand(0)),
                        start(yes),
                        start(no),
                    ),
                    _ => builder.jump(start(targets[0])),
                }
                builder.move_to_end(start(next));
            }
        }
    }

    fn instruction(&mut self, iteration: usize, original: Value) {
        if is_marker(original) || self.iterations[iteration].contains_key(&original) {
            return;
        }
        let Frame {
            builder,
            region,
            copy,
            ..
        } = *self.frame;
        builder.locate(original);
        let made = match (
            region.resolved.get(&original),
            region.cycle,
            copy.facts().access(original),
        ) {
            (Some(&only), ..) => {
                self.received(original, copy_of(&self.iterations[iteration], only))
            }
            (None, Some(cycle), _) if original.op() == Op::Phi => {
                let next = original.incoming_from(cycle.latch);
                let next = next.expect("the phi is the header's");
                self.received(original, copy_of(&self.iterations[iteration - 1], next))
            }
            (.., Some((stream, access))) if access.is_movable && copy.motion().uses(stream) => {
                let Some(made) = self.access(iteration, stream, access) else {
                    return;
                };
                made
            }
            _ => self.clone(iteration, original),
        };
        self.iterations[iteration].insert(original, made);
    }

    /// What a phi's users get for `value`.
    fn received(&self, phi: Value, value: Value) -> Value {
        let Frame {
            builder,
            copy,
            sealer,
            ..
        } = *self.frame;
        let strength = copy.licence.seams.phis.get(&phi);
        strength.map_or(value, |&strength| sealer.seal(builder, value, strength))
    }

    fn operand(&mut self, iteration: usize, original: Value, index: usize) -> Value {
        let Frame {
            builder,
            copy,
            sealer,
            ..
        } = *self.frame;
        let value = copy_of(&self.iterations[iteration], original.operand(index));
        match copy.licence.seams.operands.get(&original) {
            Some(&seal) if seal.operand == index => sealer.operand(
                builder,
                original,
                seal,
                value,
                &mut self.shared_seals[iteration],
            ),
            _ => value,
        }
    }

    fn access(&mut self, iteration: usize, stream: usize, access: &Access) -> Option<Value> {
        let copy = self.frame.copy;
        let original = access.instruction;
        let slot = (
            stream,
            copy.facts().streams[stream].position(access, iteration as i64),
            original.accessed_type(),
        );
        let stored = match (copy.motion().moves(stream, access), access.writes) {
            (true, true) => self.operand(iteration, original, 0),
            (true, false) => {
                let known = self.known.get(&slot).copied();
                return Some(known.unwrap_or_else(|| self.loaded(slot)));
            }
            (false, writes) => {
                // The stream's pointer saves the original index arithmetic.
                let pointer = self.pointer(stream, slot.1);
                let made = self.clone(iteration, original);
                made.set_operand(usize::from(writes), pointer);
                if !writes {
                    return Some(made);
                }
                made.operand(0)
            }
        };
        self.known.insert(slot, stored);
        None
    }

    fn clone(&mut self, iteration: usize, original: Value) -> Value {
        let Frame {
            builder, sealer, ..
        } = *self.frame;
        let operands: Vec<Value> = (0..original.operand_count())
            .map(|index| self.operand(iteration, original, index))
            .collect();
        let made = builder.copy(original);
        for (index, operand) in operands.into_iter().enumerate() {
            made.set_operand(index, operand);
        }
        forget_scopes(made);
        sealer.renumber(builder, made);
        made
    }
}
