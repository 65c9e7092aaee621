//! The shape of one function: an order for its blocks, and which values are live where.

use std::collections::{HashMap, HashSet};

use super::evaluate::is_local;
use super::work;
use crate::llvm::{Block, Function, Op, Value};

pub struct Body {
    /// Each loop is contiguous, so that it settles before the code after it is visited.
    pub blocks: Vec<Block>,
    pub position: HashMap<Block, usize>,
    /// The values, other than a block's own phis, that are live on entry to it.
    pub live: HashSet<(Block, Value)>,
}

impl Body {
    /// Incomplete if it passes the work limit.
    pub fn of(function: Function) -> Body {
        let mut blocks = Vec::new();
        group_loops(&function.reverse_post_order(), &mut blocks);
        Body {
            position: blocks.iter().copied().zip(0..).collect(),
            live: live_values(&blocks),
            blocks,
        }
    }
}

/// Kosaraju's second pass finds the outermost loops; each is then ordered without its header.
fn group_loops(reverse_post_order: &[Block], order: &mut Vec<Block>) {
    let mut unplaced: HashMap<Block, usize> = reverse_post_order.iter().copied().zip(0..).collect();
    work::spend(unplaced.len() * work::ITEM);
    for &header in work::while_left(reverse_post_order) {
        if unplaced.remove(&header).is_none() {
            continue;
        }
        let (mut members, mut pending) = (Vec::new(), header.predecessors());
        while let Some(block) = pending.pop() {
            work::spend(work::ENTRY);
            if let Some(position) = unplaced.remove(&block) {
                members.push((position, block));
                pending.extend(block.predecessors());
            }
        }
        members.sort_by_key(|&(position, _)| position);
        order.push(header);
        let members: Vec<Block> = members.into_iter().map(|(_, block)| block).collect();
        group_loops(&members, order);
    }
}

fn live_values(blocks: &[Block]) -> HashSet<(Block, Value)> {
    let mut pending: Vec<(Block, Value)> = Vec::new();
    for &block in blocks {
        for user in block.instructions() {
            match user.op() {
                Op::Phi => pending.extend(user.incoming().into_iter().map(|(v, from)| (from, v))),
                _ => pending.extend(user.operands().map(|value| (block, value))),
            }
        }
    }
    let mut live = HashSet::new();
    while let Some((block, value)) = pending.pop().filter(|_| work::is_left()) {
        work::spend(work::ENTRY);
        let comes_from_outside = value.is_argument()
            || (value.is_instruction() && value.block() != block && !is_local(value));
        if comes_from_outside && live.insert((block, value)) {
            work::spend(work::ITEM);
            pending.extend(block.predecessors().into_iter().map(|from| (from, value)));
        }
    }
    live
}
