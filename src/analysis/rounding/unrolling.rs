//! Finds loops whose rounding depends on whether ptxas unrolls them.
//!
//! It then fuses across some iterations and not others, which no copy can repeat. And whether it
//! does turns on as little as the order of the blocks, so any change to the function may tip it.

use super::Fusions;
use super::arithmetic::{Origin, consumers, may_be_sum, origin};
use crate::analysis::aliasing::Memory;
use crate::llvm::{Block, Loop, Op, Value};

/// ptxas is taken to unroll no longer loop completely.
const MAX_FLATTENED: u32 = 1024;

/// Whether llc will write `.pragma "nounroll"` in the loop that this branch closes.
fn is_rolled(latch: Value) -> bool {
    let entries = latch
        .metadata("llvm.loop")
        .into_iter()
        .flat_map(Value::node_operands);
    entries.skip(1).flatten().any(|entry| {
        let parts: Vec<Value> = entry.node_operands().into_iter().flatten().collect();
        match parts
            .first()
            .and_then(|name| name.metadata_string())
            .as_deref()
        {
            Some("llvm.loop.unroll.disable") => true,
            Some("llvm.loop.unroll.count") => {
                parts.get(1).and_then(|count| count.as_integer()) == Some(1)
            }
            _ => false,
        }
    })
}

/// An open sum that unrolling would bring together with a product.
fn joined_sum(memory: &Memory<'_>, fusions: &Fusions, of: Loop, latch: Block) -> Option<Value> {
    let header = of.header();
    let carried = |phi: Value| {
        (phi.op() == Op::Phi && phi.block() == header).then(|| phi.incoming_from(latch))?
    };
    let may_flatten = || {
        memory.flow.has_many_loops
            || memory
                .analyses
                .max_trip_count(of)
                .is_some_and(|trips| trips <= MAX_FLATTENED)
    };
    let through_phi = header.phis().find_map(|phi| {
        let is_product = |&(input, from): &(Value, Block)| {
            origin(input, carried) == Origin::Product && (of.contains(from) || may_flatten())
        };
        phi.incoming().iter().find(|input| is_product(input))?;
        let mut users = consumers(phi, true).into_iter().map(|(user, _)| user);
        users.find(|&user| may_be_sum(user) && fusions.is_open(user))
    });
    let from_before = || {
        let mut inside = of.blocks().into_iter().flat_map(Block::instructions);
        let enters = |&sum: &Value| {
            fusions
                .of_sum(sum)
                .iter()
                .any(|pair| !of.contains(pair.product.block()))
                && fusions.is_open(sum)
        };
        inside.find(enters).filter(|_| may_flatten())
    };
    through_phi.or_else(from_before)
}

/// The latch of each such loop, with a sum that is at stake.
pub(crate) fn at_stake(memory: &Memory<'_>, fusions: &Fusions) -> Vec<(Block, Value)> {
    let of_header = |&header: &Block| {
        let of = memory
            .analyses
            .loop_of(header)
            .filter(|of| of.header() == header)?;
        let latch = of.latch().filter(|latch| !is_rolled(latch.terminator()))?;
        Some((latch, joined_sum(memory, fusions, of, latch)?))
    };
    memory.flow.order.iter().filter_map(of_header).collect()
}
