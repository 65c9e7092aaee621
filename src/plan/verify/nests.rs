//! Checks that nothing in a nest can touch an accumulator unseen.

use super::{Verdict, require};
use crate::analysis::addresses::Addresses;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::is_marker;
use crate::analysis::region::is_copyable;
use crate::llvm::{Block, Value};
use crate::plan::legality::reshape::nests::{Check, Nest};
use crate::plan::legality::reshape::stale;

pub(crate) fn check(memory: &Memory<'_>, addresses: &Addresses, nest: &Nest) -> Verdict {
    let is_within = |from: Block| {
        from == nest.entry || nest.blocks.contains(&from) || memory.flow.position(from).is_none()
    };
    let mut entries = nest.blocks.iter().flat_map(|block| block.predecessors());
    require(entries.all(is_within), "a nest has a second entry")?;
    let start = nest.entry.terminator();
    let is_fixed = nest.accumulators.iter().all(|each| {
        let is_there = |&at: &Value| addresses.of(at) == Some(&each.extent);
        addresses.is_known_at(memory, &each.extent, start)
            && each.accesses.iter().all(is_there)
            && (nest.groups.iter()).any(|(hull, _)| hull.contains(&each.extent))
    });
    require(is_fixed, "an accumulator may move")?;
    let mut bases = nest.checks.iter().filter_map(Check::without_index);
    require(
        bases.all(|base| addresses.is_known_at(memory, &base, start)),
        "an address moves with more than its index",
    )?;
    let may_restart = nest.late_loads().next().is_some();
    for at in nest.instructions().filter(|&at| !is_marker(at)) {
        let (effect, is_accumulated) = (memory.effect(at), nest.is_accumulated(at));
        require(is_copyable(memory, at), "an instruction must not be passed")?;
        let is_repeatable = !may_restart || is_accumulated || effect.writes.is_empty();
        require(
            is_repeatable,
            "a nest may be run again after it has written",
        )?;
        let extent = addresses.of(at);
        let is_separated = |group: usize| {
            let is_own = || extent.is_some_and(|own| nest.groups[group].0.contains(own));
            let covers = |check: &Check| {
                let place = check.at.unwrap_or(start);
                check.group == group
                    && check.accesses.contains(&at)
                    && extent.is_some_and(|own| check.extent.contains(own))
                    && addresses.is_known_at(memory, &check.extent, place)
                    && (place == at || precedes(memory, place, at))
            };
            is_accumulated && is_own()
                || nest.checks.iter().any(covers)
                || nest.is_apart((memory, addresses), at, group)
        };
        require(
            !nest.minds(&effect) || (0..nest.groups.len()).all(is_separated),
            "an access may touch an accumulator",
        )?;
    }
    require(
        stale::refuges(memory, nest).as_ref() == Ok(&nest.refuges),
        "a stale value may steer a nest",
    )
}

fn precedes(memory: &Memory<'_>, first: Value, last: Value) -> bool {
    match first.block() == last.block() {
        true => first.comes_before(last),
        false => memory.analyses.block_dominates(first.block(), last.block()),
    }
}
