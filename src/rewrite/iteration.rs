//! Copies the instructions and branches of one iteration of a batch.
//!
//! Every computation keeps its operands and its order. A moved load gets the last value that the
//! batch stored at its address or, if there is none, the value loaded at the start, unless that is stale.

use std::collections::HashMap;

use super::batch::{Emitter, Frame, copy_of, forget_scopes};
use super::paths::only_if;
use crate::analysis::effects::is_marker;
use crate::analysis::streams::Access;
use crate::llvm::{Block, Op, Value};
use crate::plan::legality::motion::is_aimed;

impl Emitter<'_> {
    /// Copies one pass, without the branches that the guard and the gates have decided.
    pub(super) fn iteration(&mut self, iteration: usize) {
        let Frame {
            builder,
            region,
            layout_end,
            ..
        } = *self.frame;
        let mut starts: HashMap<Block, Block> = HashMap::new();
        let mut ends: HashMap<Block, Block> = HashMap::new();
        let mut phis = Vec::new();
        for (position, &instruction) in region.instructions.iter().enumerate() {
            let block = instruction.block();
            if self.iterations[iteration].contains_key(&instruction) {
                continue;
            }
            if instruction.op() == Op::Phi && region.entries(block).len() > 1 {
                builder.locate(instruction);
                self.iterations[iteration].insert(instruction, builder.phi(instruction.ty()));
                phis.push(instruction);
            } else if !instruction.is_terminator() {
                self.instruction(iteration, instruction);
                self.note_spoiler(iteration, instruction);
            } else if let Some(next) = region
                .instructions
                .get(position + 1)
                .filter(|_| region.cycle.is_some())
                .map(|next| next.block())
            {
                ends.insert(block, builder.block());
                let targets = region.targets(block);
                if targets == [next] && region.entries(next).len() == 1 {
                    continue;
                }
                let mut start = |target: Block| {
                    *starts
                        .entry(target)
                        .or_insert_with(|| layout_end.new_before("ptx.body"))
                };
                builder.locate(instruction);
                if let [only] = targets[..]
                    && region.turn_at(block).is_some()
                {
                    builder.jump(start(only));
                } else {
                    let made = self.clone(iteration, instruction);
                    for (index, target) in targets.into_iter().enumerate() {
                        made.set_successor(index, start(target));
                    }
                }
                builder.move_to_end(start(next));
            }
        }
        let copies = &self.iterations[iteration];
        for phi in phis {
            for from in region.entries(phi.block()) {
                let value = phi
                    .incoming_from(*from)
                    .expect("a phi has a value for each edge");
                copies[&phi].add_incoming(copy_of(copies, value), ends[from]);
            }
        }
    }

    pub(super) fn watch_spoilers(&mut self) {
        let Frame { builder, copy, .. } = *self.frame;
        for &(_, stream) in &copy.motion().spoilers {
            let fresh = || (builder.variable_with(builder.boolean(false)), false);
            self.stale.entry(stream).or_insert_with(fresh);
        }
    }

    fn note_spoiler(&mut self, iteration: usize, instruction: Value) {
        let Frame { builder, copy, .. } = *self.frame;
        let spoilers = copy.motion().spoilers.iter();
        for &(_, stream) in spoilers.filter(|&&(by, _)| by == instruction) {
            let variable = self.stale[&stream].0;
            let is_stale = match is_aimed(instruction) {
                true => {
                    let misses = self.misses(iteration, instruction, stream);
                    builder.select(misses, builder.get(variable), builder.boolean(true))
                }
                false => builder.boolean(true),
            };
            builder.set(variable, is_stale);
            self.stale.insert(stream, (variable, true));
        }
    }

    /// A copy of a load or store, at this address.
    pub(super) fn clone_at(&mut self, iteration: usize, original: Value, pointer: Value) -> Value {
        let made = self.clone(iteration, original);
        made.set_operand(usize::from(original.op() == Op::Store), pointer);
        made
    }

    pub(super) fn instruction(&mut self, iteration: usize, original: Value) {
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
    pub(super) fn received(&self, phi: Value, value: Value) -> Value {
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
                let value = known.unwrap_or_else(|| self.loaded(slot));
                let Some(&(variable, true)) = self.stale.get(&stream) else {
                    return Some(value);
                };
                let (is_stale, pointer) = (
                    self.frame.builder.get(variable),
                    self.pointer(stream, slot.1),
                );
                return Some(only_if(
                    self.frame.builder,
                    ("ptx.reload", self.frame.layout_end),
                    is_stale,
                    value,
                    || self.clone_at(iteration, original, pointer),
                ));
            }
            (false, writes) => {
                // The stream's pointer saves the original index arithmetic.
                let pointer = self.pointer(stream, slot.1);
                let made = self.clone_at(iteration, original, pointer);
                if !writes {
                    return Some(made);
                }
                made.operand(0)
            }
        };
        self.known.insert(slot, stored);
        None
    }

    pub(super) fn clone(&mut self, iteration: usize, original: Value) -> Value {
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
