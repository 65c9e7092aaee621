//! Finds where a copy of a region would round differently from the original.
//!
//! The back end fuses a product with a sum that it meets in one block, and rounds once. A copy
//! joins blocks, iterations, and stores with the loads that follow, and it cuts the blocks at its
//! ends. Either is allowed by the `contract` flag, but would change the last bits of results.

use std::collections::HashMap;

use super::region::Region;
use super::streams::Stream;
use crate::llvm::{Block, Flag, Function, Op, Value};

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

/// By block: each product with a sum of that block which does not directly follow it.
#[derive(Default)]
pub struct LoneProducts(HashMap<Block, Vec<(Value, Value)>>);

impl LoneProducts {
    pub fn find(function: Function) -> LoneProducts {
        let mut found = LoneProducts::default();
        for product in function.instructions().filter(|&at| is_product(at)) {
            let apart = sums(product)
                .into_iter()
                .filter(|&sum| sum.block() == product.block() && product.next() != Some(sum));
            found
                .0
                .entry(product.block())
                .or_default()
                .extend(apart.map(|sum| (product, sum)));
        }
        found
    }

    /// A sum that cutting the block in front of `at` would part from its product.
    fn parted_at(&self, at: Value) -> Option<Value> {
        let is_parted =
            |&&(product, sum): &&(Value, Value)| product.comes_before(at) && at.comes_before(sum);
        self.0
            .get(&at.block())?
            .iter()
            .find(is_parted)
            .map(|&(_, sum)| sum)
    }
}

/// A sum whose rounding a copy might change.
pub fn disturbed(region: &Region, streams: &[Stream], lone: &LoneProducts) -> Option<Value> {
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
    let in_region = region.instructions.iter().find_map(|&at| match at.op() {
        Op::Phi if is_joined(at) => sums(at).into_iter().find(is_inside),
        _ if is_product(at) => sums(at)
            .into_iter()
            .find(|sum| sum.block() != at.block() || !is_inside(sum)),
        _ => None,
    });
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
    let at_start = || {
        lone.parted_at(region.instructions[0])
            .filter(|_| region.cycle.is_none())
    };
    in_region
        .or_else(at_start)
        .or_else(|| streams.iter().find_map(forwarded))
}
