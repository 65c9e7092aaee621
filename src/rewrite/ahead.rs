//! Emits what a batch computes before its iterations take their turns: gates, checks and early loads.
//!
//! It all stands on one path, so each value that it makes serves the whole batch.

use std::collections::HashSet;

use super::batch::{Emitter, Frame, copy_of};
use super::guard::{address_bits, all};
use super::paths::only_if;
use super::warp;
use crate::analysis::rounding::{Strength, is_fusable};
use crate::llvm::{Block, IntPredicate, Op, Value};
use crate::plan::legality::gates::must_wait;

impl Emitter<'_> {
    /// A condition, or its being true in all lanes if they must stay together.
    pub fn agreed(&self, condition: Value) -> Value {
        let builder = self.frame.builder;
        match self.is_cooperative {
            true => warp::all(builder, warp::whole(builder), condition),
            false => condition,
        }
    }

    /// Goes on in a new block if all conditions hold.
    fn require(&self, conditions: Vec<Value>, bail: Block, name: &str) {
        let Frame {
            builder,
            layout_end,
            ..
        } = *self.frame;
        if !conditions.is_empty() {
            let passed = layout_end.new_before(name);
            builder.branch(self.agreed(all(builder, conditions)), passed, bail);
            builder.move_to_end(passed);
        }
    }

    /// `condition`, or true if an iteration skips this block.
    fn unless_skipped(&mut self, iteration: usize, block: Block, condition: Value) -> Value {
        let builder = self.frame.builder;
        match self.frame.region.always_runs(block.terminator()) {
            true => condition,
            false => builder.select(
                self.paths[iteration].reaches(&self.iterations[iteration], block),
                condition,
                builder.boolean(true),
            ),
        }
    }

    /// A gate's outcome, frozen. llc would push a bare freeze back into the arithmetic, and fuse less.
    fn settled(&self, outcome: Value) -> Value {
        let Frame {
            builder,
            copy,
            sealer,
            ..
        } = *self.frame;
        if !copy.motion().deciding.iter().any(|&at| is_fusable(at)) {
            return builder.freeze(outcome);
        }
        let bits = builder.cast(Op::ZExt, outcome, builder.module.integer_type(32));
        let hidden = builder.freeze(sealer.seal(builder, bits, Strength::Soft));
        builder.compare(IntPredicate::NE, hidden, hidden.ty().zero())
    }

    pub(super) fn ask_gates(&mut self, bail: Block) {
        let Frame {
            builder,
            region,
            copy,
            ..
        } = *self.frame;
        let (facts, motion, mut open) = (copy.facts(), copy.motion(), Vec::new());
        for iteration in (0..self.iterations.len()).filter(|_| !facts.trips.gates.is_empty()) {
            for &at in &region.instructions {
                if motion.deciding.contains(&at) {
                    if must_wait(motion, facts, at) {
                        self.require(std::mem::take(&mut open), bail, "ptx.gate");
                    }
                    self.speculate(iteration, at);
                }
                for gate in facts
                    .trips
                    .gates
                    .iter()
                    .filter(|gate| gate.block.terminator() == at)
                {
                    builder.locate(at);
                    let condition = copy_of(&self.iterations[iteration], gate.condition);
                    let stays =
                        builder.compare(IntPredicate::EQ, condition, builder.boolean(gate.outcome));
                    let passes = self.unless_skipped(iteration, gate.block, stays);
                    open.push(self.settled(passes));
                }
            }
        }
        self.require(open, bail, "ptx.gate");
    }

    /// Checks the accesses that stay in place, then checks and issues each round of early loads.
    pub(super) fn run_ahead(&mut self, bail: Block) {
        let motion = self.frame.copy.motion();
        let round_of = |access: Value| motion.early.get(&access).map_or(0, |early| early.round);
        self.compute(&motion.slice);
        for round in 0..=motion
            .early
            .values()
            .map(|early| early.round)
            .max()
            .unwrap_or(0)
        {
            let loads = || {
                motion
                    .early
                    .iter()
                    .filter(|(_, early)| early.round == round)
            };
            loads().for_each(|(_, early)| self.compute(&early.slice));
            let mut passes = Vec::new();
            for iteration in 0..self.iterations.len() {
                for &(access, stream) in motion
                    .checks
                    .iter()
                    .filter(|&&(at, _)| round_of(at) == round)
                {
                    let misses = self.misses(iteration, access, stream);
                    passes.push(match round {
                        0 => misses,
                        _ => self.unless_skipped(iteration, access.block(), misses),
                    });
                }
            }
            self.require(passes, bail, "ptx.checked");
            for iteration in 0..self.iterations.len() {
                loads().for_each(|(&load, _)| self.speculate(iteration, load));
            }
        }
    }

    /// Whether an iteration's access lies outside a stream's span.
    pub(super) fn misses(&self, iteration: usize, access: Value, stream: usize) -> Value {
        let builder = self.frame.builder;
        builder.locate(access);
        let (low, length) = self.frame.spans[&stream];
        let size = builder.module.store_size(access.accessed_type());
        let beyond = builder.i64(size.unwrap_or(1) as i64 - 1);
        let pointer = access.address().expect("only an access has a span");
        let address = builder.freeze(address_bits(
            builder,
            copy_of(&self.iterations[iteration], pointer),
        ));
        let end = builder.binary(Op::Sub, address, builder.binary(Op::Sub, low, beyond));
        builder.compare(
            IntPredicate::UGE,
            end,
            builder.binary(Op::Add, length, beyond),
        )
    }

    pub fn compute(&mut self, slice: &HashSet<Value>) {
        let instructions = self.frame.region.instructions.iter().copied();
        let ordered: Vec<Value> = instructions.filter(|at| slice.contains(at)).collect();
        for iteration in 0..self.iterations.len() {
            ordered.iter().for_each(|&at| self.speculate(iteration, at));
        }
    }

    /// Copies an instruction out of its turn.
    fn speculate(&mut self, iteration: usize, original: Value) {
        let Frame {
            builder,
            region,
            copy,
            layout_end,
            ..
        } = *self.frame;
        if self.iterations[iteration].contains_key(&original) {
            return;
        }
        builder.locate(original);
        let access = copy.facts().access(original);
        let is_hoisted = access.is_some_and(|(stream, access)| copy.motion().moves(stream, access));
        let made = if original.op() == Op::Phi && region.entries(original.block()).len() > 1 {
            self.paths[iteration].joined(&self.iterations[iteration], original)
        } else if original.op() == Op::Phi || is_hoisted {
            return self.instruction(iteration, original);
        } else {
            let pointer = access.map(|(stream, access)| {
                self.pointer(
                    stream,
                    copy.facts().streams[stream].position(access, iteration as i64),
                )
            });
            let predicate = self.paths[iteration].predicate(&self.iterations[iteration], original);
            let mut make = || match pointer {
                Some(pointer) => self.clone_at(iteration, original, pointer),
                None => self.clone(iteration, original),
            };
            match predicate {
                // Left undefined, its register would be live through the whole loop.
                Some(predicate) => only_if(
                    builder,
                    ("ptx.early", layout_end),
                    predicate,
                    original.ty().zero(),
                    make,
                ),
                None => make(),
            }
        };
        if made.is_call() && !region.always_runs(original) {
            made.drop_claims();
        }
        self.iterations[iteration].insert(original, made);
    }
}
