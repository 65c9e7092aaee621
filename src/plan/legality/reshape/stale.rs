//! Keeps a nest harmless after one of its loads has missed an accumulator's register.
//!
//! That load gets a stale value, and its check has failed by then, so all that the nest computes will be
//! dropped. Until it is, the nest must do nothing that the original would not. So nothing that may fault
//! takes a value that may be stale. A branch on such a value has a *refuge*: a way out of the nest, or
//! straight to where its other way ends up too. Once a check has failed, the branch goes there. The nest
//! then runs the original's path with parts left out, and only the phis that follow those can differ.

use std::collections::HashSet;

use super::nests::Nest;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects;
use crate::llvm::{Block, Op, Value};

/// The outcome that a block's branch has once a check has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Refuge {
    pub block: Block,
    pub outcome: bool,
}

/// Whether an instruction of a nest may run on any operands.
fn takes_anything(nest: &Nest, at: Value) -> bool {
    match at.op() {
        Op::Phi => true,
        Op::Store => nest.is_accumulated(at),
        Op::Load => false,
        // Arithmetic in assembly, or NVVM's.
        Op::Call if !at.is_speculatable() => {
            let effect = effects::of(at);
            effect.callee.is_none() && effect.reads.is_empty() && !effects::is_marker(at)
        }
        _ => at.is_speculatable(),
    }
}

/// Whether every way from `from` leads to `join`, within the nest and one iteration of the loop of `fork`.
fn leads_to(memory: &Memory<'_>, nest: &Nest, fork: Block, from: Block, join: Block) -> bool {
    let home = memory.analyses.loop_of(fork);
    let is_onward = |block: Block| {
        nest.blocks.contains(&block)
            && home.is_none_or(|home| home.contains(block) && home.header() != block)
    };
    let (mut seen, mut pending) = (HashSet::from([join]), vec![from]);
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            if !is_onward(block) || block.successors().is_empty() {
                return false;
            }
            pending.extend(block.successors());
        }
    }
    is_onward(join)
}

/// A branch's refuge, with the phis whose values it chooses.
fn refuge(memory: &Memory<'_>, nest: &Nest, block: Block) -> Option<(Refuge, Vec<Value>)> {
    let (_, yes, no) = block.branch()?;
    let by_way = |(outcome, way, other): (bool, Block, Block)| {
        let refuge = Refuge { block, outcome };
        if !nest.blocks.contains(&way) {
            return Some((refuge, Vec::new()));
        }
        let is_free =
            |at: Value| at.is_terminator() || at.op() != Op::Phi && takes_anything(nest, at);
        let beyond = match way.successors()[..] {
            [next] if way.instructions().all(is_free) => Some(next),
            _ => None,
        };
        let is_join = |&join: &Block| leads_to(memory, nest, block, other, join);
        let join = [way].into_iter().chain(beyond).find(is_join)?;
        Some((refuge, join.phis().collect()))
    };
    let mut ways = [(true, yes, no), (false, no, yes)].into_iter();
    ways.find_map(by_way)
}

/// Fails with an instruction that a stale value could make fault.
pub(crate) fn refuges(memory: &Memory<'_>, nest: &Nest) -> Result<Vec<Refuge>, Value> {
    let mut pending = Vec::from_iter(nest.late_loads());
    if !pending.is_empty() {
        let accumulators = nest.accumulators.iter();
        pending.extend(accumulators.flat_map(|each| each.accesses(Op::Load)));
    }
    let inside: HashSet<Block> = nest.blocks.iter().copied().collect();
    let (mut stale, mut found) = (HashSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        if !stale.insert(value) {
            continue;
        }
        for user in value.users().filter(|user| inside.contains(&user.block())) {
            let leaves = || (user.block().successors().iter()).all(|next| !inside.contains(next));
            match user.op() {
                // The nest ends in front of it.
                Op::Br | Op::Ret if leaves() => {}
                Op::Br => {
                    let (refuge, phis) = refuge(memory, nest, user.block()).ok_or(user)?;
                    found.push(refuge);
                    pending.extend(phis);
                }
                _ if takes_anything(nest, user) => pending.push(user),
                _ => return Err(user),
            }
        }
    }
    found.sort_by_key(|refuge: &Refuge| memory.flow.position(refuge.block));
    Ok(found)
}
