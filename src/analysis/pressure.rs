//! Estimates how many 32-bit registers a function keeps live.

use std::collections::{HashMap, HashSet};

use super::aliasing::Memory;
use crate::llvm::{Block, Module, Op, Value};

/// The walk gives up after this many steps, and reports `SATURATED` everywhere.
const MAX_STEPS: usize = 2_000_000;
const SATURATED: u32 = 255;

pub struct Pressure {
    peaks: HashMap<Block, u32>,
    /// What is live after each call.
    after_calls: HashMap<Value, u32>,
    /// What each outermost loop's latch leaves live, in the function's order.
    after_latches: HashMap<Block, Vec<Value>>,
    peak: u32,
}

/// Kernel parameters are read from constant memory and conditions have their own registers.
pub(crate) fn words(module: Module, value: Value) -> u32 {
    // A constant offset is part of the instruction that uses the address.
    let is_offset = value
        .gep_offset(module)
        .is_some_and(|(_, indices)| indices.is_empty())
        && value.operand(0).is_instruction();
    if value.ty().integer_bits() == Some(1) || value.op() == Op::Alloca || is_offset {
        return 0;
    }
    module
        .store_size(value.ty())
        .map_or(0, |bytes| bytes.div_ceil(4).min(SATURATED.into()) as u32)
}

fn live_out(memory: &Memory<'_>) -> Option<HashMap<Block, HashSet<Value>>> {
    let mut live: HashMap<Block, HashSet<Value>> = HashMap::new();
    let mut steps = 0;
    for user in memory.flow.instructions() {
        let uses: Vec<(Value, Vec<Block>)> = match user.op() {
            Op::Phi => user
                .incoming()
                .into_iter()
                .map(|(value, from)| (value, vec![from]))
                .collect(),
            _ => {
                let is_from_elsewhere =
                    |value: &Value| value.is_instruction() && value.block() != user.block();
                user.operands()
                    .filter(is_from_elsewhere)
                    .map(|value| (value, user.block().predecessors()))
                    .collect()
            }
        };
        for (value, mut pending) in uses.into_iter().filter(|(value, _)| value.is_instruction()) {
            while let Some(block) = pending.pop() {
                steps += 1;
                if live.entry(block).or_default().insert(value) && block != value.block() {
                    pending.extend(block.predecessors());
                }
            }
        }
        if steps > MAX_STEPS {
            return None;
        }
    }
    Some(live)
}

fn is_outermost_latch(memory: &Memory<'_>, block: Block) -> bool {
    (memory.analyses.loop_of(block))
        .is_some_and(|of| of.parent().is_none() && block.successors().contains(&of.header()))
}

impl Pressure {
    pub fn new(memory: &Memory<'_>) -> Pressure {
        let module = memory.function.module();
        let (mut peaks, mut after_calls) = (HashMap::new(), HashMap::new());
        let mut after_latches = HashMap::new();
        if let Some(mut live_out) = live_out(memory) {
            let position: HashMap<Value, usize> = memory.flow.instructions().zip(0..).collect();
            for &block in &memory.flow.order {
                let mut live = live_out.remove(&block).unwrap_or_default();
                if is_outermost_latch(memory, block) {
                    let mut listed = Vec::from_iter(live.iter().copied());
                    listed.sort_by_key(|value| position.get(value));
                    after_latches.insert(block, listed);
                }
                let mut now: u32 = live.iter().map(|&value| words(module, value)).sum();
                let mut peak = now;
                let instructions: Vec<Value> = block
                    .instructions()
                    .filter(|at| at.op() != Op::Phi)
                    .collect();
                for instruction in instructions.into_iter().rev() {
                    after_calls.extend(instruction.is_call().then_some((instruction, now)));
                    if live.remove(&instruction) {
                        now -= words(module, instruction);
                    }
                    let born = instruction
                        .operands()
                        .filter(|&value| value.is_instruction() && live.insert(value));
                    now += born.map(|value| words(module, value)).sum::<u32>();
                    peak = peak.max(now);
                }
                peaks.insert(block, peak);
            }
        }
        Pressure {
            peak: peaks.values().copied().max().unwrap_or(SATURATED),
            peaks,
            after_calls,
            after_latches,
        }
    }

    pub fn in_block(&self, block: Block) -> u32 {
        self.peaks.get(&block).copied().unwrap_or(SATURATED)
    }

    pub(crate) fn after(&self, call: Value) -> u32 {
        self.after_calls.get(&call).copied().unwrap_or(SATURATED)
    }

    /// Nothing, unless the block is the latch of an outermost loop.
    pub(crate) fn after_latch(&self, latch: Block) -> &[Value] {
        self.after_latches.get(&latch).map_or(&[], Vec::as_slice)
    }

    pub fn peak(&self) -> u32 {
        self.peak
    }
}
