//! A stretch of code that can get a fast copy: the body of a loop, or a trace, which is one
//! path through a few blocks.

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
    /// The exits of a loop, and the turns that are taken for granted, in their order.
    pub assumed: Vec<Assumed>,
    /// The phis that only one edge reaches in the fast copy, with their values.
    pub resolved: HashMap<Value, Value>,
    /// The blocks that may be skipped.
    conditional: HashSet<Block>,
    /// The blocks of inner loops.
    repeated: HashSet<Block>,
    /// For each block of a loop, those that lead to it within one pass of the fast copy.
    entries: HashMap<Block, Vec<Block>>,
    /// All blocks of a loop, also those that its turns leave out.
    pub(crate) whole: Vec<Block>,
}

/// Why a loop cannot be copied.
#[derive(Clone, Copy, Debug)]
pub enum Uncopyable {
    /// It has several latches, an exit that is no two-way branch, or an inner loop without a bound.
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

/// Whether the next instruction may never run.
pub(crate) fn may_stop(memory: &Memory<'_>, instruction: Value) -> bool {
    match instruction.callee() {
        // A function of this module may recurse without end.
        Some(callee) if !callee.is_declaration() => !instruction.call_will_return(),
        _ => memory.effect(instruction).may_stop,
    }
}

/// Whether a load or store may pass an instruction that does not touch its bytes: it orders nothing,
/// and always lets the next one run.
pub(crate) fn may_be_crossed(memory: &Memory<'_>, instruction: Value) -> bool {
    !may_stop(memory, instruction) && !memory.with_conduct(instruction).1.is_uncrossable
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
            repeated: HashSet::new(),
            entries: HashMap::new(),
            whole: Vec::new(),
        }
    }

    /// A loop whose instructions may all be copied and passed.
    pub fn of_loop(memory: &Memory<'_>, of: Loop) -> Result<Region, Uncopyable> {
        let region = Region::along(memory, of, &[]).ok_or(Uncopyable::Shape)?;
        let mut instructions = region.instructions.iter();
        match instructions.find(|&&at| !is_copyable(memory, at)) {
            Some(&pinned) => Err(Uncopyable::Pinned(pinned)),
            None => Ok(region),
        }
    }

    /// The part of a loop that runs if it takes these turns.
    pub(crate) fn along(memory: &Memory<'_>, of: Loop, turns: &[Assumed]) -> Option<Region> {
        let (header, analyses) = (of.header(), &memory.analyses);
        let (preheader, latch) = of.preheader().zip(of.latch())?;
        let mut blocks = of.blocks();
        blocks.sort_by_key(|&block| (block == latch, memory.flow.position(block)));
        let place: HashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let cycle = Cycle {
            preheader,
            header,
            latch,
        };
        let mut region = Region::new(Some(cycle), Vec::new());
        // A block is skipped exactly if an edge leads past it.
        let mut furthest = 0;
        for (index, &block) in blocks.iter().enumerate() {
            if block != header && !region.entries.contains_key(&block) {
                continue;
            }
            let inner = analyses.loop_of(block).filter(|&inner| inner != of);
            let turn = turns.iter().copied().find(|turn| turn.block == block);
            let turn = exit_of(of, block).or(turn);
            let targets = turn.map_or_else(|| block.successors(), |turn| vec![turn.next]);
            let is_plain = match block.terminator().op() {
                Op::Br => block.branch().is_none_or(|(_, yes, no)| yes != no),
                op => op == Op::Switch && block != latch,
            };
            let is_bounded = |inner| turn.is_none() && analyses.max_trip_count(inner).is_some();
            let stays = targets.iter().all(|&next| of.contains(next));
            (is_plain && stays && inner.is_none_or(is_bounded)).then_some(())?;
            (block != latch || targets == [header]).then_some(())?;
            if furthest > index || inner.is_some() {
                region.conditional.insert(block);
            }
            region.repeated.extend(inner.map(|_| block));
            region.assumed.extend(turn);
            region.instructions.extend(block.instructions());
            for next in targets.into_iter().filter(|&next| next != header) {
                furthest = furthest.max(place[&next]);
                region.entries.entry(next).or_default().push(block);
            }
        }
        (region.instructions.last()?.block() == latch).then_some(())?;
        region.position = region.instructions.iter().copied().zip(0..).collect();
        for &block in &blocks {
            if let [only] = *region.entries(block) {
                region.resolve_phis(block, only);
            }
        }
        region.whole = blocks;
        Some(region)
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

    /// Whether a block belongs to an inner loop.
    pub(crate) fn repeats(&self, block: Block) -> bool {
        self.repeated.contains(&block)
    }

    /// The blocks that lead to a block of a loop within one pass, one for each edge.
    pub(crate) fn entries(&self, block: Block) -> &[Block] {
        self.entries.get(&block).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        let ends = self.instructions.iter().filter(|at| at.is_terminator());
        ends.map(|end| end.block())
    }

    pub(crate) fn turn_at(&self, block: Block) -> Option<&Assumed> {
        self.assumed.iter().find(|turn| turn.block == block)
    }

    /// The latch's condition, if it compares only what is fixed and what the header's phis get next.
    pub(crate) fn counter_test(&self) -> Option<Value> {
        let cycle = self.cycle?;
        let is_known_after = |value: Value| {
            self.position(value).is_none()
                || (cycle.header.phis()).any(|phi| phi.incoming_from(cycle.latch) == Some(value))
        };
        Some(self.turn_at(cycle.latch)?.condition).filter(|&test| {
            self.position(test).is_some()
                && test.op() == Op::ICmp
                && test.operands().all(is_known_after)
        })
    }

    /// Whether a loop's copy takes a branch for granted that does not leave the loop.
    pub(crate) fn has_inner_turns(&self) -> bool {
        let stays = |turn: &Assumed| {
            turn.block
                .successors()
                .iter()
                .all(|next| self.whole.contains(next))
        };
        self.assumed.iter().any(stays)
    }

    /// Where the fast copy may go from a block.
    pub(crate) fn targets(&self, block: Block) -> Vec<Block> {
        self.turn_at(block)
            .map_or_else(|| block.successors(), |turn| vec![turn.next])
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

/// The instructions that most threads run from `first` on, within its loop's iteration and for as long as
/// they may be copied.
pub(crate) fn likely_path<'m>(
    memory: &'m Memory<'_>,
    first: Value,
) -> impl Iterator<Item = Value> + 'm {
    let next = |at: &Value| {
        at.next().or_else(|| {
            let (from, to) = (at.block(), likely_successor(memory, at.block())?);
            let is_onward = memory.flow.position(to) > memory.flow.position(from)
                && memory.analyses.loop_of(to) == memory.analyses.loop_of(from);
            to.instructions().next().filter(|_| is_onward)
        })
    };
    std::iter::successors(Some(first), next).take_while(|&at| is_copyable(memory, at))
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
