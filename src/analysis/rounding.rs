//! Finds where a copy of a region would round differently from the original.
//!
//! The back end fuses a product with a sum that it meets in one block, and rounds once. A copy
//! joins blocks, iterations, and stores with the loads that follow, and it cuts the blocks at its
//! ends. Either is allowed by the `contract` flag, but would change the last bits of results.

use super::region::Region;
use super::streams::Stream;
use crate::llvm::{Flag, Op, Value};

pub fn is_product(value: Value) -> bool {
    value.op() == Op::FMul && value.has(Flag::Contract)
}

/// The sums that could take `value` into a fused operation, if it were a product.
pub fn sums(value: Value) -> Vec<Value> {
    let through = |user: Value| match user.op() {
        Op::FAdd | Op::FSub if user.has(Flag::Contract) => vec![user],
        Op::FNeg | Op::FPExt => sums(user),
        _ => Vec::new(),
    };
    value.users().flat_map(through).collect()
}

/// Whether a sum fuses differently once it can see this operand. A constant may fold it away.
fn is_telling(mut value: Value) -> bool {
    while matches!(value.op(), Op::FNeg | Op::FPExt) {
        value = value.operand(0);
    }
    is_product(value) || value.is_constant()
}

/// A sum whose rounding a copy might change.
pub fn disturbed(region: &Region, streams: &[Stream]) -> Option<Value> {
    let is_inside = |value: &Value| region.position(*value).is_some();
    let passed_on = |phi: Value| {
        region.resolved.get(&phi).copied().or_else(|| {
            phi.incoming_from(
                region
                    .cycle
                    .filter(|cycle| cycle.header == phi.block())?
                    .latch,
            )
        })
    };
    let is_joined = |phi: Value| {
        std::iter::successors(passed_on(phi), |&value| passed_on(value))
            .take(8)
            .any(is_telling)
    };
    let first = region.instructions[0];
    let mut before = first
        .block()
        .instructions()
        .take_while(|&at| region.cycle.is_none() && at != first);
    let in_region = region.instructions.iter().find_map(|&at| match at.op() {
        Op::Phi if is_joined(at) => sums(at).into_iter().find(is_inside),
        _ if is_product(at) => sums(at)
            .into_iter()
            .find(|sum| sum.block() != at.block() || !is_inside(sum)),
        _ => None,
    });
    let is_cut_off = |sum: &Value| sum.block() == first.block() && first.comes_before(*sum);
    let forwarded = |stream: &Stream| {
        let stores: Vec<_> = stream
            .stores()
            .filter(|store| {
                store.instruction.op() == Op::Store && is_telling(store.instruction.operand(0))
            })
            .collect();
        let may_follow = |load: &&super::streams::Access| {
            stores.iter().any(|store| {
                match (store.lane, store.offset) == (load.lane, load.offset) {
                    true => {
                        stream.is_stationary() && region.cycle.is_some()
                            || region.position(store.instruction)
                                < region.position(load.instruction)
                    }
                    false => {
                        region.cycle.is_some()
                            && !stream.is_stationary()
                            && stream.is_ahead(store, load)
                    }
                }
            })
        };
        stream
            .loads()
            .filter(may_follow)
            .find_map(|load| sums(load.instruction).pop())
    };
    in_region
        .or_else(|| {
            before.find_map(|at| is_product(at).then(|| sums(at).into_iter().find(is_cut_off))?)
        })
        .or_else(|| streams.iter().find_map(forwarded))
}
