//! A stretch of code that can get a fast copy: the body of an innermost loop, or a trace, which
//! is one path through a few blocks.

use std::collections::{HashMap, HashSet};

use super::aliasing::Memory;
use super::flow::conjuncts;
use crate::llvm::{Block, Function, IntPredicate, Loop, Op, Place, Value};

#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub preheader: Block,
    pub header: Block,
    pub latch: Block,
}

/// A branch that the fast copy takes for granted.
#[derive(Clone, Copy, Debug)]
pub struct Assumed {
    pub block: Block,
    pub condition: Value,
    pub outcome: bool,
    pub next: Block,
}

#[derive(Clone, Debug)]
pub struct Region {
    /// `None` for a trace.
    pub cycle: Option<Cycle>,
    /// In an order in which they can run, with the branches between the blocks.
    pub instructions: Vec<Value>,
    position: HashMap<Value, usize>,
    /// A loop's exits, or the turns of a trace.
    pub assumed: Vec<Assumed>,
    /// The phis that only one edge reaches in the fast copy, with their values.
    pub resolved: HashMap<Value, Value>,
    /// The blocks that may be skipped.
    conditional: HashSet<Block>,
}

/// Why a loop cannot be copied.
#[derive(Clone, Copy, Debug)]
pub enum Uncopyable {
    /// It has several latches, or a branch that is not two-way.
    Shape,
    Pinned(Value),
}

/// Whether an instruction may be copied under a guard that differs between threads.
pub(crate) fn may_be_copied(memory: &Memory<'_>, instruction: Value) -> bool {
    let forbids = |callee: Function| callee.has_attribute(Place::Function, "noduplicate");
    let is_unique = instruction.op() == Op::Alloca
        || instruction.ty().is_token()
        || instruction.callee().is_some_and(forbids);
    !is_unique && !memory.with_conduct(instruction).1.is_uncopyable
}

/// Whether a load or store may pass an instruction that does not touch its bytes: it orders nothing,
/// and always lets the next one run.
pub(crate) fn may_be_crossed(memory: &Memory<'_>, instruction: Value) -> bool {
    let (effect, conduct) = memory.with_conduct(instruction);
    let may_stop = match instruction.callee() {
        // A function of this module may recurse without end.
        Some(callee) => !callee.is_declaration() && !instruction.call_will_return(),
        None => effect.may_stop,
    };
    !may_stop && !conduct.is_uncrossable
}

/// Whether an instruction may be in a fast copy.
pub fn is_copyable(memory: &Memory<'_>, instruction: Value) -> bool {
    may_be_copied(memory, instruction) && may_be_crossed(memory, instruction)
}

impl Region {
    fn new(cycle: Option<Cycle>, instructions: Vec<Value>) -> Region {
        let position = instructions.iter().copied().zip(0..).collect();
        Region {
            cycle,
            instructions,
            position,
            assumed: Vec::new(),
            resolved: HashMap::new(),
            conditional: HashSet::new(),
        }
    }

    pub fn of_loop(memory: &Memory<'_>, of: Loop) -> Result<Region, Uncopyable> {
        let (preheader, latch) = of.preheader().zip(of.latch()).ok_or(Uncopyable::Shape)?;
        let mut blocks = of.blocks();
        blocks.sort_by_key(|&block| memory.flow.position(block));
        let instructions: Vec<Value> = blocks
            .iter()
            .flat_map(|block| block.instructions())
            .collect();
        if let Some(&pinned) = instructions
            .iter()
            .find(|&&instruction| !is_copyable(memory, instruction))
        {
            return Err(Uncopyable::Pinned(pinned));
        }
        let mut region = Region::new(
            Some(Cycle {
                preheader,
                header: of.header(),
                latch,
            }),
            instructions,
        );
        for block in blocks {
            if block.terminator().op() != Op::Br
                || block.branch().is_some_and(|(_, yes, no)| yes == no)
            {
                return Err(Uncopyable::Shape);
            }
            region.assumed.extend(exit_of(of, block));
            if !memory.analyses.block_dominates(block, latch) {
                region.conditional.insert(block);
            }
            if let [only] = block.predecessors()[..] {
                region.resolve_phis(block, only);
            }
        }
        Ok(region)
    }

    /// The trace made of `instructions`, which follow one path.
    pub fn of_trace(instructions: Vec<Value>) -> Region {
        let mut region = Region::new(None, instructions.clone());
        for pair in instructions
            .windows(2)
            .filter(|pair| pair[0].is_terminator())
        {
            let (block, next) = (pair[0].block(), pair[1].block());
            if let Some((condition, yes, _)) = block.branch() {
                region.assumed.push(Assumed {
                    block,
                    condition,
                    outcome: yes == next,
                    next,
                });
            }
            region.resolve_phis(next, block);
        }
        region
    }

    fn resolve_phis(&mut self, block: Block, from: Block) {
        self.resolved.extend(
            block
                .phis()
                .filter_map(|phi| Some((phi, phi.incoming_from(from)?))),
        );
    }

    /// The instruction in front of which the guard goes.
    pub fn guard_point(&self) -> Value {
        self.cycle
            .map_or(self.instructions[0], |cycle| cycle.preheader.terminator())
    }

    pub fn position(&self, value: Value) -> Option<usize> {
        self.position.get(&value).copied()
    }

    /// Whether each pass through the fast copy runs this instruction.
    pub fn always_runs(&self, instruction: Value) -> bool {
        !self.conditional.contains(&instruction.block())
    }

    pub(crate) fn has_conditional_blocks(&self) -> bool {
        !self.conditional.is_empty()
    }

    /// Whether the original runs this instruction whenever it gets to the guard point.
    pub fn is_certain(&self, instruction: Value) -> bool {
        let first_turn = self
            .assumed
            .first()
            .and_then(|turn| self.position(turn.block.terminator()));
        self.always_runs(instruction)
            && first_turn.is_none_or(|turn| self.position(instruction) < Some(turn))
    }
}

/// The branch by which `block` may leave the loop, with the outcome that stays.
pub fn exit_of(of: Loop, block: Block) -> Option<Assumed> {
    let (condition, yes, no) = block.branch()?;
    let outcome = of.contains(yes);
    (outcome != of.contains(no)).then_some(Assumed {
        block,
        condition,
        outcome,
        next: if outcome { yes } else { no },
    })
}

/// The block that most threads are expected to enter after `block`: past an error exit, or into
/// the body of a range check such as `if (i < n)`.
pub fn likely_successor(memory: &Memory<'_>, block: Block) -> Option<Block> {
    let Some((condition, yes, no)) = block.branch() else {
        return block
            .successors()
            .first()
            .copied()
            .filter(|_| block.terminator().op() == Op::Br);
    };
    let is_join = |block: Block| block.predecessors().len() > 1;
    let is_ordering = |(part, _): (Value, bool)| {
        part.predicate()
            .is_some_and(|p| !matches!(p, IntPredicate::EQ | IntPredicate::NE))
    };
    [(yes, no), (no, yes)]
        .into_iter()
        .find_map(|(taken, other)| {
            let is_range_check = conjuncts(condition, taken == yes)
                .into_iter()
                .all(is_ordering);
            let skips = memory.flow.is_dead_end(other)
                || is_range_check && is_join(other) && !is_join(taken);
            (skips && !memory.flow.is_dead_end(taken)).then_some(taken)
        })
}
