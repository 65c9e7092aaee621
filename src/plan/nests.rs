//! Finds the nests of a function that keep their accumulators in registers.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::cost::model::Model;
use super::cost::{reshapes as cost, screens};
use super::legality::reshape::nests::{self, FALLBACK, Nest, Obstacle};
use super::limits;
use super::schedule::nests::candidates;
use crate::analysis::addresses::Addresses;
use crate::analysis::aliasing::Memory;
use crate::analysis::poly::Poly;
use crate::analysis::rounding::Fusions;
use crate::analysis::streams::is_packable;
use crate::llvm::{Block, Op, Value};

/// How many nests of one function are tried.
const MAX_ATTEMPTS: usize = 128;

/// Why an accumulator stays in memory.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    Illegal(Obstacle, Value),
    /// It takes checks, under `guards=never`.
    Forbidden,
    /// Its checks would cost more than they gain, or are likely to fail.
    Costly,
    /// The threads of a warp may take turns at it.
    Shared,
    Large,
}

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub memory: &'a Memory<'a>,
    pub addresses: &'a Addresses,
    pub model: &'a Model,
    pub may_check: bool,
    /// Whether the plan file wants every nest that is legal.
    pub is_forced: bool,
}

impl Search<'_> {
    /// Keeps the stores out of a nest if it can, and else the loads.
    fn attempt(self, fusions: &Fusions, entry: Block, blocks: Vec<Block>) -> Result<Nest, Refusal> {
        let mut instructions = blocks.iter().flat_map(|block| block.instructions());
        if instructions.nth(limits::MAX_LOOP_SIZE).is_some() {
            return Err(Refusal::Large);
        }
        let plan = |writes_through: bool| {
            let place = (entry, blocks.clone());
            let mut nest =
                nests::grant(self.memory, self.addresses, fusions, place, writes_through)
                    .map_err(|(obstacle, at)| Refusal::Illegal(obstacle, at))?;
            cost::limit_hoisting(self.memory, &mut nest);
            match cost::nest_pays(self.model, self.memory, &nest, self.is_forced) {
                _ if !nest.checks.is_empty() && !self.may_check => Err(Refusal::Forbidden),
                _ if cost::may_take_turns(self.memory, &nest) => Err(Refusal::Shared),
                true => Ok(Nest {
                    screen: screens::of(self.memory, &nest),
                    ..nest
                }),
                false => Err(Refusal::Costly),
            }
        };
        plan(false).or_else(|cause| plan(true).map_err(|_| cause))
    }

    /// The stores to global memory, in groups whose addresses differ by constants.
    fn stores(self) -> IndexMap<Poly, Vec<Value>> {
        let mut groups: IndexMap<Poly, Vec<Value>> = IndexMap::new();
        for store in self.memory.flow.instructions() {
            if store.op() == Op::Store
                && self.memory.may_be_global(store.operand(1))
                && is_packable(self.memory.function.module(), store.accessed_type())
                && store.metadata(FALLBACK).is_none()
                && let Some(extent) = self.addresses.of(store)
            {
                groups.entry(extent.start.clone()).or_default().push(store);
            }
        }
        groups
    }

    /// Nests that share no block, in reverse post-order, and for each group of stores that should have had
    /// one, a store and the reason.
    pub fn run(self) -> (Vec<Nest>, Vec<(Value, Refusal)>) {
        let (memory, fusions) = (self.memory, Fusions::find(self.memory.function));
        let (mut found, mut refused) = (Vec::new(), Vec::new());
        let (mut taken, mut attempts) = (HashSet::new(), 0..MAX_ATTEMPTS);
        for stores in self.stores().into_values() {
            let (before, mut refusal) = (found.len(), None);
            for first in 0..stores.len().min(MAX_ATTEMPTS) {
                let block = stores[first].block();
                if taken.contains(&block) || first > 0 && stores[first - 1].block() == block {
                    continue;
                }
                for each in candidates(memory, self.addresses, &stores[first..]) {
                    if taken.contains(&each.entry)
                        || each.blocks.iter().any(|block| taken.contains(block))
                        || !cost::stores_often(self.model, memory, self.addresses, &each)
                        || attempts.next().is_none()
                    {
                        continue;
                    }
                    match self.attempt(&fusions, each.entry, each.blocks) {
                        Ok(nest) => {
                            taken.extend(nest.blocks.iter().copied().chain([nest.entry]));
                            found.push(nest);
                            break;
                        }
                        Err(cause) => refusal = Some((each.stores[0], cause)),
                    }
                }
            }
            // A store of a constant, or of what was only loaded, is no accumulator to its author.
            let is_computed = |&(store, _): &(Value, Refusal)| {
                !matches!(store.operand(0).op(), Op::None | Op::Load)
            };
            refused.extend(
                refusal
                    .filter(is_computed)
                    .filter(|_| found.len() == before),
            );
        }
        found.sort_by_key(|nest: &Nest| memory.flow.position(nest.entry));
        (found, refused)
    }
}
