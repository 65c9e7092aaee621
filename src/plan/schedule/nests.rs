//! Lists the nests through which what a store writes could stay in a register.

use crate::analysis::addresses::Addresses;
use crate::analysis::aliasing::Memory;
use crate::llvm::{Block, Loop, Value};
use crate::plan::legality::reshape::nests::{blocks_between, common_dominator};

pub(crate) struct Candidate {
    pub entry: Block,
    pub blocks: Vec<Block>,
    /// The stores that it is made for.
    pub stores: Vec<Value>,
}

/// The loops around a block, from the inside out.
pub(crate) fn loops_around(memory: &Memory<'_>, block: Block) -> impl Iterator<Item = Loop> {
    std::iter::successors(memory.analyses.loop_of(block), |of| of.parent())
}

/// The smallest nest in one iteration of `home` that holds these stores, if their address is known before it.
fn around(
    memory: &Memory<'_>,
    addresses: &Addresses,
    home: Option<Loop>,
    mut stores: Vec<Value>,
) -> Option<Candidate> {
    let (analyses, extent) = (&memory.analyses, addresses.of(*stores.first()?)?);
    let ends = Vec::from_iter(stores.iter().map(|store| store.block()));
    let above = |&block: &Block| analyses.immediate_dominator(block);
    let entry = std::iter::successors(common_dominator(memory, &ends), above)
        .find(|&block| analyses.loop_of(block) == home)?;
    stores.retain(|store| store.block() != entry);
    addresses
        .is_known_at(memory, extent, entry.terminator())
        .then(|| Candidate {
            entry,
            blocks: blocks_between(memory, entry, &ends),
            stores,
        })
}

/// The nests that begin with the first of these stores, whose addresses differ by constants. The largest
/// come first.
pub(crate) fn candidates<'a>(
    memory: &'a Memory<'_>,
    addresses: &'a Addresses,
    stores: &'a [Value],
) -> impl Iterator<Item = Candidate> + 'a {
    let mut homes = Vec::from_iter(loops_around(memory, stores[0].block()).map(Some));
    homes.push(None);
    homes.into_iter().rev().flat_map(move |home| {
        let is_inside = |store: &Value| home.is_none_or(|home| home.contains(store.block()));
        let inside = Vec::from_iter(stores.iter().copied().filter(is_inside));
        let is_deeper = |store: &Value| memory.analyses.loop_of(store.block()) != home;
        let in_loops = inside.iter().rposition(is_deeper).map(|last| last + 1);
        let halves = std::iter::successors(Some(inside.len()), |count| Some(count / 2));
        let mut counts = Vec::from_iter(halves.take_while(|&count| count > 0).chain(in_loops));
        counts.sort_unstable_by(|a, b| b.cmp(a));
        counts.dedup();
        let nest = move |count: usize| around(memory, addresses, home, inside[..count].to_vec());
        counts.into_iter().filter_map(nest)
    })
}
