//! When accumulators may stay in registers through a *nest*: blocks that are entered from one place,
//! with whatever loops and branches they have.
//!
//! An accumulator is what the nest stores at an address that is known on entry. Its register is stored
//! when the nest is left, if the original would have stored it. It is loaded on entry if the original
//! surely accesses it; if not, each load stays, and yields to the register once that has been set.
//! Nothing in the nest orders memory, so no other thread can tell. Nor can this one, unless another
//! access of the nest touches an accumulator. So each other access is
//!
//! - proved apart from them, or
//! - compared with them on entry, where its address is known by then, or
//! - a load that is compared with them as the nest runs. Whatever its address is made of, that takes a
//!   few instructions for each group of neighbours.
//!
//! If a comparison fails, the original nest runs from its start. That is possible even afterwards, as a
//! nest with such loads writes nothing but accumulators, and `stale` keeps it harmless until then.
//!
//! A nest may instead *write through*: its stores stay, and only its loads use the registers. Memory is
//! then always up to date, and only writes need be apart from the accumulators.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::stale::{self, Refuge};
use crate::analysis::addresses::{Addresses, Extent};
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::is_marker;
use crate::analysis::poly::{AtomId, Poly};
use crate::analysis::region::is_copyable;
use crate::analysis::roots::Root;
use crate::analysis::rounding::{self, Fusions, Strength};
use crate::analysis::streams::{MAX_DISTANCE, is_packable};
use crate::analysis::summary::Summary;
use crate::llvm::{Block, IntPredicate, Op, Value};

/// On an access of the original nest, which runs only after a comparison has failed.
pub(crate) const FALLBACK: &str = "ptx.fallback";

/// Why an instruction keeps accumulators in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// It must not be copied or passed, or is a branch with more than two ways.
    Pinned,
    /// It may touch an accumulator, and no comparison can tell.
    Touches,
    /// It writes, so that the nest cannot be run again.
    Writes,
    /// A stale value could make it fault.
    Steered,
    /// It is a sum that would lose sight of its product.
    Rounding,
}

type Granted<T> = Result<T, (Obstacle, Value)>;

#[derive(Clone, Debug)]
pub(crate) struct Accumulator {
    pub extent: Extent,
    /// All of one type.
    pub accesses: Vec<Value>,
    /// Whether it may be loaded on entry.
    pub is_readable: bool,
}

/// A comparison of some accesses with the accumulators that lie together.
#[derive(Clone, Debug)]
pub(crate) struct Check {
    /// The instruction in front of which it goes; `None` for the entry.
    pub at: Option<Value>,
    pub accesses: Vec<Value>,
    pub extent: Extent,
    /// The number of a group of accumulators.
    pub group: usize,
    /// Whether the two can overlap only by being equal.
    pub is_equality: bool,
    /// The only part of the address that is not known on entry, if it is an index times a power of two.
    /// Two addresses that overlap do so modulo any power of two, so the index's low word can be compared.
    pub index: Option<(AtomId, i64)>,
}

impl Check {
    /// The bytes that it would cover if the index were zero.
    pub fn without_index(&self) -> Option<Extent> {
        let (id, scale) = self.index?;
        Some(Extent {
            start: &self.extent.start - &Poly::atom(id).times(scale),
            ..self.extent.clone()
        })
    }
}

/// A comparison that shows a nest to store again. Each side is a value known on entry, plus a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repetition {
    pub predicate: IntPredicate,
    pub sides: [(Value, i64); 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Nest {
    /// The block before it, whose branch is the nest's first instruction.
    pub entry: Block,
    /// In reverse post-order.
    pub blocks: Vec<Block>,
    pub writes_through: bool,
    pub accumulators: Vec<Accumulator>,
    /// The accumulators whose addresses differ by constants, with a store for each kind of metadata.
    pub groups: Vec<(Extent, Vec<Value>)>,
    pub checks: Vec<Check>,
    /// Unless this is empty, the original runs if none holds. Nothing relies on that.
    pub screen: Vec<Repetition>,
    pub refuges: Vec<Refuge>,
    /// Loads that go in front of the nest.
    pub hoisted: Vec<Value>,
    /// What keeps each stored value from being fused anew, if arithmetic gets it from a load.
    pub seals: IndexMap<Value, Strength>,
}

impl Accumulator {
    pub fn accesses(&self, op: Op) -> impl Iterator<Item = Value> {
        (self.accesses.iter().copied()).filter(move |access| access.op() == op)
    }
}

/// The blocks that lie on a way from `entry` to one of `ends`, which it dominates.
pub(crate) fn blocks_between(memory: &Memory<'_>, entry: Block, ends: &[Block]) -> Vec<Block> {
    let (mut found, mut pending) = (HashSet::new(), ends.to_vec());
    while let Some(block) = pending.pop() {
        if block != entry && memory.flow.position(block).is_some() && found.insert(block) {
            pending.extend(block.predecessors());
        }
    }
    let mut blocks = Vec::from_iter(found);
    blocks.sort_by_cached_key(|&block| memory.flow.position(block));
    blocks
}

/// The nearest block that dominates all of these.
pub(crate) fn common_dominator(memory: &Memory<'_>, blocks: &[Block]) -> Option<Block> {
    let above = |&block: &Block| memory.analyses.immediate_dominator(block);
    let dominates = |top: Block, block: Block| memory.analyses.block_dominates(top, block);
    std::iter::successors(blocks.first().copied(), above)
        .find(|&top| blocks.iter().all(|&block| dominates(top, block)))
}

impl Nest {
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }

    pub fn is_accumulated(&self, access: Value) -> bool {
        (self.accumulators.iter()).any(|each| each.accesses.contains(&access))
    }

    /// Whether an instruction with this effect must be apart from the accumulators.
    pub fn minds(&self, effect: &Summary) -> bool {
        !effect.writes.is_empty() || !effect.reads.is_empty() && !self.writes_through
    }

    /// The loads that are compared as the nest runs.
    pub fn late_loads(&self) -> impl Iterator<Item = Value> {
        let late = self.checks.iter().filter(|check| check.at.is_some());
        late.flat_map(|check| check.accesses.iter().copied())
    }

    /// Whether an instruction is proved to leave a group of accumulators alone.
    pub fn is_apart(
        &self,
        (memory, addresses): (&Memory<'_>, &Addresses),
        at: Value,
        group: usize,
    ) -> bool {
        let (hull, stores) = &self.groups[group];
        let is_steady =
            at.op() == Op::Load && (at.is_tagged() || memory.is_constant(at.operand(0)));
        match addresses.of(at).filter(|extent| extent.start == hull.start) {
            Some(extent) => {
                (self.accumulators.iter()).all(|each| each.extent.overlaps(extent) != Some(true))
            }
            None => {
                is_steady || (stores.iter()).all(|&each| memory.independent(at, each).is_some())
            }
        }
    }

    /// Whether every thread that enters gets to this instruction, with no loop to finish first.
    fn is_sure_to_run(&self, memory: &Memory<'_>, at: Value) -> bool {
        let position = |block: Block| memory.flow.position(block);
        let earlier = |block: &&Block| position(**block) < position(at.block());
        let leads_on = |&block: &Block| {
            let is_onward = |next: Block| {
                (position(block)..=position(at.block())).contains(&position(next))
                    && next != block
                    && self.blocks.contains(&next)
            };
            let successors = block.successors();
            !successors.is_empty() && successors.into_iter().all(is_onward)
        };
        leads_on(&self.entry) && self.blocks.iter().take_while(earlier).all(leads_on)
    }
}

struct Granter<'a> {
    memory: &'a Memory<'a>,
    addresses: &'a Addresses,
    nest: Nest,
}

pub(crate) fn grant(
    memory: &Memory<'_>,
    addresses: &Addresses,
    fusions: &Fusions,
    (entry, blocks): (Block, Vec<Block>),
    writes_through: bool,
) -> Granted<Nest> {
    let nest = Nest {
        entry,
        blocks,
        writes_through,
        accumulators: Vec::new(),
        groups: Vec::new(),
        checks: Vec::new(),
        screen: Vec::new(),
        refuges: Vec::new(),
        hoisted: Vec::new(),
        seals: IndexMap::new(),
    };
    let is_pinned = |&at: &Value| {
        !is_copyable(memory, at)
            || at.is_terminator() && !matches!(at.op(), Op::Br | Op::Ret)
            || at.address().is_some() && !at.is_plain_access()
    };
    let all = nest.instructions().chain([entry.terminator()]);
    if let Some(pinned) = { all }.find(is_pinned) {
        return Err((Obstacle::Pinned, pinned));
    }
    let mut granter = Granter {
        memory,
        addresses,
        nest,
    };
    granter.find_accumulators();
    granter.separate_the_rest()?;
    let mut nest = granter.nest;
    nest.refuges = stale::refuges(memory, &nest).map_err(|at| (Obstacle::Steered, at))?;
    let copied = fusions.crossing(&nest.blocks);
    if let Some(sum) = copied.filter(|_| !nest.checks.is_empty()) {
        return Err((Obstacle::Rounding, sum));
    }
    Ok(nest)
}

impl Granter<'_> {
    /// The address of an access, if it is known on entry.
    fn fixed(&self, access: Value) -> Option<&Extent> {
        let (addresses, start) = (self.addresses, self.nest.entry.terminator());
        (addresses.of(access)).filter(|extent| addresses.is_known_at(self.memory, extent, start))
    }

    /// Whether an access like this one ran before the nest, and nothing can have freed its bytes since.
    fn is_anchored(&self, access: Value) -> bool {
        let (memory, start) = (self.memory, self.nest.entry.terminator());
        let is_anchor = |at: Value| {
            self.addresses.of(at) == self.addresses.of(access)
                && at.alignment() >= access.alignment()
                && memory.analyses.dominates(at, start)
        };
        !memory.summary().writes.contains(Root::Unknown)
            && memory.flow.instructions().any(is_anchor)
    }

    fn find_accumulators(&mut self) {
        let (memory, module) = (self.memory, self.memory.function.module());
        let all = Vec::from_iter(self.nest.instructions());
        for &store in all.iter().filter(|at| at.op() == Op::Store) {
            let is_new = |extent: &&Extent| {
                let mut known = self.nest.accumulators.iter();
                memory.may_be_global(store.operand(1))
                    && is_packable(module, store.accessed_type())
                    && known.all(|each| each.extent.overlaps(extent) != Some(true))
            };
            let Some(extent) = self.fixed(store).filter(is_new).cloned() else {
                continue;
            };
            let is_own = |&at: &Value| {
                self.addresses.of(at) == Some(&extent)
                    && at.accessed_type() == store.accessed_type()
            };
            let accesses = Vec::from_iter(all.iter().copied().filter(is_own));
            let accumulator = Accumulator {
                is_readable: self.nest.is_sure_to_run(memory, accesses[0])
                    || self.is_anchored(store),
                extent,
                accesses,
            };
            self.add(accumulator);
        }
    }

    fn add(&mut self, accumulator: Accumulator) {
        let (nest, extent) = (&mut self.nest, &accumulator.extent);
        let found = (nest.groups.iter()).position(|(hull, _)| hull.start == extent.start);
        let group = found.unwrap_or_else(|| {
            nest.groups.push((extent.clone(), Vec::new()));
            nest.groups.len() - 1
        });
        let (hull, examples) = &mut nest.groups[group];
        hull.absorb(extent);
        let kind = |at: Value| ["tbaa", "alias.scope", "noalias"].map(|name| at.metadata(name));
        let readers = Vec::from_iter(accumulator.accesses(Op::Load));
        for store in accumulator.accesses(Op::Store) {
            if examples.iter().all(|&each| kind(each) != kind(store)) {
                examples.push(store);
            }
            let seal = rounding::seal_in_place_of_memory(store.operand(0), &readers);
            nest.seals.extend(seal.map(|strength| (store, strength)));
        }
        nest.accumulators.push(accumulator);
    }

    /// Finds a proof or a check for each other access, and for the groups among themselves.
    fn separate_the_rest(&mut self) -> Granted<()> {
        let (memory, addresses) = (self.memory, self.addresses);
        let mut unproved: IndexMap<_, Vec<Value>> = IndexMap::new();
        let (mut writer, mut steady) = (None, Vec::new());
        for at in self.nest.instructions().filter(|&at| !is_marker(at)) {
            let (effect, is_accumulated) = (memory.effect(at), self.nest.is_accumulated(at));
            if !self.nest.minds(&effect) {
                continue;
            }
            let (start, fixed) = (addresses.of(at).map(|own| &own.start), self.fixed(at));
            for (group, (hull, _)) in self.nest.groups.iter().enumerate() {
                let is_own = start == Some(&hull.start);
                if is_own && is_accumulated || self.nest.is_apart((memory, addresses), at, group) {
                    continue;
                }
                let is_comparable = !is_own && (fixed.is_some() || at.op() == Op::Load);
                let start = start.filter(|_| is_comparable);
                let key = (start.ok_or((Obstacle::Touches, at))?.clone(), group);
                unproved.entry(key).or_default().push(at);
            }
            match at.op() {
                _ if is_accumulated => {}
                Op::Load => steady.extend(fixed.map(|_| at)),
                _ if effect.writes.is_empty() => {}
                _ => writer = Some(at),
            }
        }
        let checks = unproved.into_iter();
        self.nest.checks = Vec::from_iter(checks.map(|((_, group), all)| self.check(all, group)));
        match writer {
            Some(writer) if self.nest.late_loads().next().is_some() => {
                return Err((Obstacle::Writes, writer));
            }
            Some(_) => {}
            None => {
                steady.retain(|&load| self.nest.is_sure_to_run(memory, load));
                self.nest.hoisted = steady;
            }
        }
        Ok(())
    }

    fn only_index(&self, extent: &Extent) -> Option<(AtomId, i64)> {
        let (atoms, start) = (&self.addresses.atoms, self.nest.entry.terminator());
        let is_late = |id: &AtomId| {
            (atoms.value(*id)).is_none_or(|value| !self.memory.analyses.dominates(value, start))
        };
        let late = Vec::from_iter(
            extent
                .start
                .terms()
                .filter(|(ids, _)| ids.iter().any(is_late)),
        );
        let [(&[id], scale @ 1..=MAX_DISTANCE)] = late[..] else {
            return None;
        };
        let bits = atoms.value(id)?.ty().integer_bits()?;
        (bits >= 32 && scale.count_ones() == 1).then_some((id, scale))
    }

    /// The check of accesses that have one start. It goes before all of them.
    fn check(&self, accesses: Vec<Value>, group: usize) -> Check {
        let mut extents = accesses.iter().filter_map(|&at| self.addresses.of(at));
        let mut extent = extents.next().expect("each has an address").clone();
        extents.for_each(|other| extent.absorb(other));
        let at = self.fixed(accesses[0]).is_none().then(|| {
            let blocks = Vec::from_iter(accesses.iter().map(|at| at.block()));
            let top = common_dominator(self.memory, &blocks).expect("they are reachable");
            let first = accesses.iter().copied().find(|at| at.block() == top);
            first.unwrap_or(top.terminator())
        });
        // An access that does not run states no alignment, but cannot overlap anything either.
        let (hull, _) = &self.nest.groups[group];
        let members = (self.nest.accumulators.iter())
            .filter(|each| each.extent.start == hull.start)
            .flat_map(|each| &each.accesses);
        let is_whole = |&at: &Value| {
            let length = self.addresses.of(at).map(Extent::length);
            [extent.length(), hull.length()].map(Some) == [length; 2]
                && at.alignment() >= hull.length() as u64
        };
        Check {
            index: self.only_index(&extent),
            is_equality: accesses.iter().chain(members).all(is_whole),
            at,
            accesses,
            extent,
            group,
        }
    }
}
