//! Emits the hoisted loads and the sunk stores of a batch, each lane for itself or a group together.

use super::batch::{Emitter, Frame, slots};
use super::bytes::{self, Bytes};
use super::warp;
use crate::analysis::rounding::Strength;
use crate::llvm::{Op, Type, Value};
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::schedule::batch::{Batch, Load, LoadKind, Part};
use crate::plan::schedule::trades::Trade;

impl Emitter<'_> {
    fn vector_type(&self) -> Type {
        self.frame.builder.module.integer_type(32).vector(4)
    }

    /// How far into a vector a window begins.
    fn skew(&mut self, load: &Load) -> Value {
        let builder = self.frame.builder;
        match load.kind {
            LoadKind::Realigned => {
                let pointer = self.pointer(load.at.stream, load.at.start());
                let address = builder.cast(Op::PtrToInt, pointer, builder.module.integer_type(64));
                builder.binary(Op::And, address, builder.i64(VECTOR - 1))
            }
            LoadKind::Skewed { skew, .. } => builder.i64(skew),
            _ => builder.i64(0),
        }
    }

    fn address(&mut self, load: &Load, part: i64) -> Value {
        let builder = self.frame.builder;
        let pointer = self.pointer(load.at.stream, load.at.start());
        let first = builder.offset(
            pointer,
            builder.binary(Op::Sub, builder.i64(0), self.skew(load)),
        );
        builder.offset(first, builder.i64(part * load.width()))
    }

    /// The address of a trade's first vector in this lane's own row.
    pub fn start_of(&mut self, batch: &Batch, trade: &Trade) -> Value {
        let (number, part) = trade.members[0];
        match trade.writes {
            true => self.pointer(trade.stream, batch.stores[number].start()),
            false => self.address(&batch.loads[number], part),
        }
    }

    /// The address that this lane takes in the row of the lane at place `owner`, for one in its own.
    pub fn in_row_of(&self, owner: usize, stream: usize, own: Value) -> Value {
        let Frame {
            builder, sealer, ..
        } = *self.frame;
        // Left transparent, llc would give every owner a pointer of its own, live through the loop.
        let vectors = sealer.seal(builder, self.distances[&stream][owner], Strength::Soft);
        let vectors = builder.cast(Op::SExt, vectors, builder.module.integer_type(64));
        builder.offset(own, builder.binary(Op::Mul, vectors, builder.i64(VECTOR)))
    }

    fn address_in_trade(&mut self, batch: &Batch, trade: &Trade, owner: usize) -> Value {
        let own = self.start_of(batch, trade);
        self.in_row_of(owner, trade.stream, own)
    }

    /// Issues one instruction of a load. In a trade, it gets what is to be passed on.
    pub fn fetch(&mut self, batch: &Batch, (number, part): Part) -> Value {
        let (builder, load) = (self.frame.builder, &batch.loads[number]);
        builder.locate(load.at.piece.cells[0].access);
        let owner_in = |trade: &Trade| {
            trade
                .members
                .iter()
                .position(|&member| member == (number, part))
        };
        let mut trades = batch.trades.iter().filter(|trade| !trade.writes);
        let (ty, pointer, alignment) =
            match trades.find_map(|trade| Some((trade, owner_in(trade)?))) {
                Some((trade, owner)) => (
                    self.vector_type(),
                    self.address_in_trade(batch, trade, owner),
                    VECTOR as u64,
                ),
                None if load.is_window() => {
                    let words = builder
                        .module
                        .integer_type(32)
                        .vector(load.width() as u32 / 4);
                    (words, self.address(load, part), load.width() as u64)
                }
                None => (
                    bytes::type_of(builder, &load.at.piece),
                    self.address(load, 0),
                    load.at.piece.alignment,
                ),
            };
        bytes::load(builder, ty, (pointer, alignment), load.marking, load.hint)
    }

    fn writes_traded_rows(&self, batch: &Batch) -> bool {
        let streams = &self.frame.copy.facts().streams;
        batch
            .trades
            .iter()
            .any(|trade| streams[trade.stream].is_written())
    }

    fn fetch_all(&mut self, batch: &Batch, number: usize) {
        for part in (0..batch.loads[number].parts()).map(|part| (number, part)) {
            if !self.fetched.contains_key(&part) {
                let value = self.fetch(batch, part);
                self.fetched.insert(part, value);
            }
        }
    }

    /// Makes the values of some loads available, issuing those parts that `fetched` lacks.
    pub fn load_where(&mut self, batch: &Batch, is_due: impl Fn(&Load) -> bool) {
        let builder = self.frame.builder;
        let due = || {
            batch
                .issue_order
                .iter()
                .copied()
                .filter(|&number| is_due(&batch.loads[number]))
        };
        let is_late = |number: &usize| batch.after_trades.contains(&batch.loads[*number].at.stream);
        due()
            .filter(|number| !is_late(number))
            .for_each(|number| self.fetch_all(batch, number));
        if due().next().is_some() && self.writes_traded_rows(batch) {
            warp::barrier(builder);
        }
        for trade in batch
            .trades
            .iter()
            .filter(|trade| !trade.writes && is_due(&batch.loads[trade.members[0].0]))
        {
            let mut slots: Vec<Value> = trade
                .members
                .iter()
                .map(|part| self.fetched[part])
                .collect();
            warp::to_owners(builder, &mut slots);
            self.fetched
                .extend(trade.members.iter().copied().zip(slots));
        }
        due()
            .filter(is_late)
            .for_each(|number| self.fetch_all(batch, number));
        for number in due() {
            let (load, piece) = (&batch.loads[number], &batch.loads[number].at.piece);
            let parts: Vec<Value> = (0..load.parts())
                .map(|part| self.fetched[&(number, part)])
                .collect();
            let bytes = match load.kind {
                LoadKind::Realigned => Bytes::realigned(builder, piece, &parts, self.skew(load)),
                LoadKind::Skewed { skew, .. } => {
                    Bytes::of_vectors(builder, piece.offset - skew, &parts)
                }
                _ => Bytes::whole(
                    builder,
                    piece,
                    builder.cast(Op::BitCast, parts[0], bytes::type_of(builder, piece)),
                ),
            };
            self.sources
                .extend(slots(&load.at).map(|slot| (slot, self.loaded.len())));
            self.loaded.push(bytes);
        }
    }

    fn packed(&self, batch: &Batch, number: usize) -> Value {
        let store = &batch.stores[number];
        self.frame.builder.locate(store.piece.cells[0].access);
        bytes::pack(self.frame.builder, &store.piece, |cell| {
            self.known[&(store.stream, store.position(cell.offset), cell.ty())]
        })
    }

    pub fn store_all(&mut self, batch: &Batch) {
        let builder = self.frame.builder;
        let trades = || batch.trades.iter().filter(|trade| trade.writes);
        for (number, store) in batch.stores.iter().enumerate() {
            if trades().all(|trade| !trade.members.contains(&(number, 0))) {
                builder.locate(store.piece.cells[0].access);
                let pointer = self.pointer(store.stream, store.start());
                builder.store(self.packed(batch, number), pointer, store.piece.alignment);
            }
        }
        for trade in trades() {
            let as_words = |&(number, _): &Part| {
                builder.cast(Op::BitCast, self.packed(batch, number), self.vector_type())
            };
            let mut slots: Vec<Value> = trade.members.iter().map(as_words).collect();
            warp::from_owners(builder, &mut slots);
            for (owner, slot) in slots.into_iter().enumerate() {
                builder.store(
                    slot,
                    self.address_in_trade(batch, trade, owner),
                    VECTOR as u64,
                );
            }
        }
        if self.writes_traded_rows(batch) {
            warp::barrier(builder);
        }
    }
}
