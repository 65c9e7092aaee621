//! The pairs of a product and a sum that a function shows to the back end.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::arithmetic::{consumers, is_product, may_be_sum, may_share_reciprocal, reaches_ptxas};
use super::{Seal, Strength};
use crate::llvm::{Block, FastMath, Flag, Function, Op, Value};

#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub product: Value,
    pub sum: Value,
    /// Whether llc sees the two as they are: a plain product and a plain sum in one block.
    is_direct: bool,
}

impl Pair {
    pub fn is_local(self) -> bool {
        self.product.block() == self.sum.block()
    }
}

#[derive(Default)]
pub struct Fusions {
    by_product: IndexMap<Value, Vec<Pair>>,
    by_sum: HashMap<Value, Vec<Pair>>,
    by_block: HashMap<Block, Vec<Value>>,
}

impl Fusions {
    pub fn find(function: Function) -> Fusions {
        let mut found = Fusions::default();
        for product in function.instructions().filter(|&at| is_product(at)) {
            for (sum, is_direct) in consumers(product, false) {
                if !may_be_sum(sum) {
                    continue;
                }
                let is_plain = product.op() == Op::FMul && matches!(sum.op(), Op::FAdd | Op::FSub);
                let pair = Pair {
                    product,
                    sum,
                    is_direct: is_direct && is_plain && product.block() == sum.block(),
                };
                found.by_product.entry(product).or_default().push(pair);
                found.by_sum.entry(sum).or_default().push(pair);
            }
        }
        for &product in found.by_product.keys() {
            found
                .by_block
                .entry(product.block())
                .or_default()
                .push(product);
        }
        found
    }

    pub(super) fn of_product(&self, product: Value) -> &[Pair] {
        self.by_product.get(&product).map_or(&[], Vec::as_slice)
    }

    pub(super) fn of_sum(&self, sum: Value) -> &[Pair] {
        self.by_sum.get(&sum).map_or(&[], Vec::as_slice)
    }

    /// The products of a block that reach a sum.
    pub(super) fn products_in(&self, block: Block) -> &[Value] {
        self.by_block.get(&block).map_or(&[], Vec::as_slice)
    }

    /// Whether ptxas may get a sum unrounded. If it has a direct product, llc either fuses the two
    /// or, lacking the right to, marks the sum as rounded.
    pub(super) fn is_open(&self, sum: Value) -> bool {
        let lane = sum.ty().elements().map_or(sum.ty(), |(lane, _)| lane);
        let has_fma = sum.function().module().store_size(lane) >= Some(4);
        let settles = |pair: &Pair| {
            pair.is_direct && (pair.product.has(Flag::Contract) || !sum.has(Flag::Contract))
        };
        !(has_fma && self.of_sum(sum).iter().any(settles))
    }

    /// A sum of its block with which ptxas, and not llc, may fuse a product.
    pub(super) fn left_to_ptxas(&self, product: Value) -> Option<Value> {
        let mut pairs = self.of_product(product).iter();
        let pair =
            pairs.find(|pair| pair.is_local() && !pair.is_direct && self.is_open(pair.sum))?;
        reaches_ptxas(product).then_some(pair.sum)
    }

    /// Whether the number or the kind of a product's uses bears on what is fused.
    pub(super) fn is_sensitive(&self, product: Value) -> bool {
        self.of_product(product).iter().any(|pair| {
            let rivals = self.of_sum(pair.sum).iter().filter(|each| each.is_direct);
            self.is_open(pair.sum)
                || pair.is_direct && rivals.count() > 1
                || pair.sum.allows(FastMath::Reassociation)
        })
    }

    /// Whether ending a block at this instruction would part a product from its sum.
    pub(crate) fn has_pair_around(&self, at: Value) -> bool {
        let earlier = self.products_in(at.block()).iter();
        let mut pairs = (earlier.filter(|product| product.comes_before(at)))
            .flat_map(|&product| self.of_product(product));
        pairs.any(|pair| pair.is_local() && at.comes_before(pair.sum))
    }

    /// A sum that a clone of these blocks would part from its product, or whose product it would give
    /// more uses.
    pub(crate) fn crossing(&self, blocks: &[Block]) -> Option<Value> {
        let is_inside = |at: Value| blocks.contains(&at.block());
        let crosses = |pair: &&Pair| match (is_inside(pair.product), is_inside(pair.sum)) {
            (true, false) => true,
            (false, true) => self.is_sensitive(pair.product),
            _ => false,
        };
        let distant = self.by_product.values().flatten();
        let found = distant.filter(|pair| !pair.is_local()).find(crosses);
        found.map(|pair| pair.sum)
    }

    /// Whether ptxas decides on some pair whose two halves are in different blocks.
    pub(crate) fn has_distant_pair(&self) -> bool {
        let mut pairs = self.by_product.values().flatten();
        pairs.any(|pair| !pair.is_local() && self.is_open(pair.sum))
    }
}

/// The seal that makes a product, or the divisor of a division, unlike any other.
pub(super) fn distinguishing_seal(instruction: Value) -> Option<Seal> {
    let is_shared = may_share_reciprocal(instruction);
    let operand = match is_shared {
        true => 1,
        false => instruction.operands().position(|each| {
            (each.is_instruction() || each.is_argument()) && !each.ty().is_pointer()
        })?,
    };
    Some(Seal {
        operand,
        strength: Strength::Soft,
        is_shared,
    })
}
