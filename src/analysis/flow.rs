//! Facts about a function's control flow that LLVM's analyses do not give directly.

use std::collections::{HashMap, HashSet};

use crate::llvm::{Analyses, Block, IntPredicate, Op, Value};

/// ScalarEvolution takes cubic time over a sequence of loops, so past this many it is not asked.
pub const MAX_LOOPS: usize = 128;

pub struct Flow {
    /// The reachable blocks in reverse post-order.
    pub order: Vec<Block>,
    position: HashMap<Block, usize>,
    /// Whether every cycle is a natural loop, so that loop info sees all repetition.
    pub is_reducible: bool,
    pub has_many_loops: bool,
    /// Blocks from which no path returns: error exits.
    dead_ends: HashSet<Block>,
}

impl Flow {
    pub fn new(analyses: &Analyses<'_>) -> Flow {
        let order = analyses.function.reverse_post_order();
        let position: HashMap<Block, usize> = order.iter().copied().zip(0..).collect();
        let is_reducible = order.iter().all(|&block| {
            let mut backward = block
                .successors()
                .into_iter()
                .filter(|next| position[next] <= position[&block]);
            backward.all(|header| analyses.block_dominates(header, block))
        });
        let is_header = |block: &&Block| {
            analyses
                .loop_of(**block)
                .is_some_and(|of| of.header() == **block)
        };
        let has_many_loops = order.iter().filter(is_header).count() > MAX_LOOPS;
        let mut dead_ends = HashSet::new();
        for &block in order.iter().rev() {
            if block.terminator().op() != Op::Ret
                && block
                    .successors()
                    .iter()
                    .all(|next| dead_ends.contains(next))
            {
                dead_ends.insert(block);
            }
        }
        Flow {
            order,
            position,
            is_reducible,
            has_many_loops,
            dead_ends,
        }
    }

    pub fn position(&self, block: Block) -> Option<usize> {
        self.position.get(&block).copied()
    }

    pub fn is_dead_end(&self, block: Block) -> bool {
        self.dead_ends.contains(&block)
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.order.iter().flat_map(|block| block.instructions())
    }
}

/// Splits "`condition` is `outcome`" into the simplest conditions that must all hold for it.
pub fn conjuncts(condition: Value, outcome: bool) -> Vec<(Value, bool)> {
    const MAX_PARTS: usize = 32;
    let mut parts = Vec::new();
    let mut pending = vec![(condition, outcome)];
    for _ in 0..MAX_PARTS {
        let Some((value, wanted)) = pending.pop() else {
            break;
        };
        let is = |index: usize, truth: bool| {
            value.operand(index).as_integer() == Some(-i64::from(truth))
        };
        let both = |a: usize, b: usize| [(value.operand(a), wanted), (value.operand(b), wanted)];
        match (value.op(), wanted) {
            (Op::And, true) | (Op::Or, false) => pending.extend(both(0, 1)),
            (Op::Select, true) if is(2, false) => pending.extend(both(0, 1)),
            (Op::Select, false) if is(1, true) => pending.extend(both(0, 2)),
            (Op::Xor, _) if is(1, true) => pending.push((value.operand(0), !wanted)),
            _ => parts.push((value, wanted)),
        }
    }
    parts.extend(pending);
    parts
}

/// The predicate that holds when a comparison gives `outcome`.
pub fn holding_predicate(comparison: Value, outcome: bool) -> Option<IntPredicate> {
    use IntPredicate::*;
    let predicate = comparison.predicate()?;
    let opposites = [(EQ, NE), (ULT, UGE), (ULE, UGT), (SLT, SGE), (SLE, SGT)];
    let mut pairs = opposites.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    if outcome {
        Some(predicate)
    } else {
        pairs.find(|&(a, _)| a == predicate).map(|(_, b)| b)
    }
}
