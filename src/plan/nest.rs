//! Finds the loops around a copied loop in which its length never changes.

use super::cost;
use super::regions::Copied;
use crate::analysis::aliasing::Memory;
use crate::analysis::region::is_copyable;
use crate::llvm::{Block, Loop};

pub struct Nest {
    pub preheader: Block,
    pub header: Block,
    pub blocks: Vec<Block>,
}

/// The outermost such loop that can be duplicated and holds no other region.
pub fn find(memory: &Memory<'_>, copied: &Copied, all: &[Copied]) -> Option<Nest> {
    let analyses = &memory.analyses;
    let copy = copied
        .copies
        .last()
        .filter(|copy| !copy.plan.screen.is_empty())?;
    let lengths: Vec<_> = copy
        .plan
        .screen
        .iter()
        .flat_map(|poly| poly.atoms())
        .map(|id| copy.atoms.value(id))
        .collect::<Option<_>>()?;
    let suits = |outer: &Loop| {
        let instructions = || outer.blocks().into_iter().flat_map(Block::instructions);
        outer.preheader().is_some_and(|entry| {
            lengths
                .iter()
                .all(|&length| analyses.dominates(length, entry.terminator()))
        }) && all
            .iter()
            .filter(|other| outer.contains(other.region.instructions[0].block()))
            .count()
            == 1
            && instructions().nth(cost::MAX_LOOP_SIZE).is_none()
            && instructions().all(|at| is_copyable(memory, at))
    };
    let around = std::iter::successors(analyses.loop_of(copied.region.cycle?.preheader), |inner| {
        inner.parent()
    });
    let outermost = around.take_while(suits).last()?;
    let mut blocks = outermost.blocks();
    blocks.sort_by_key(|&block| memory.flow.position(block));
    Some(Nest {
        preheader: outermost.preheader()?,
        header: outermost.header(),
        blocks,
    })
}
