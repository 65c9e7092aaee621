//! Checks a plan against `legality` before any of it is carried out, in release builds too.
//!
//! It takes the facts of a region as given, and nothing that was decided: for each move, width, tag and
//! hint that the plan has, it asks for the proof or the test that allows it. So a fault in the schedule
//! or the cost model costs speed, and never a result.

mod batches;
mod motion;
pub(crate) mod nests;

use std::collections::HashSet;

use super::function::{FunctionPlan, Ground};
use super::legality::lookahead::{Lookahead, Writers};
use super::legality::merges::Groups;
use super::legality::recipes::Recipe;
use super::legality::{Grounds, licence, tags};
use super::policy::Policy;
use super::versioning::FastCopy;
use crate::analysis::aliasing::Memory;
use crate::analysis::invariance::Invariance;

/// The rule that a plan breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Violation(pub &'static str);

pub(crate) type Verdict = Result<(), Violation>;

fn require(holds: bool, otherwise: &'static str) -> Verdict {
    holds.then_some(()).ok_or(Violation(otherwise))
}

/// The first round.
pub(crate) fn tags(
    memory: &Memory<'_>,
    policy: &Policy,
    invariance: &Invariance<'_>,
    plan: &FunctionPlan,
) -> Verdict {
    plan.tags.iter().try_for_each(|tag| {
        let is_allowed = match tag.ground {
            Ground::Stated => tag.load.is_tagged() && memory.is_global(tag.load.operand(0)),
            _ => tags::by_proof(memory, policy, invariance, tag.load).is_some(),
        };
        require(is_allowed, "a tag has no proof")
    })
}

/// The second round.
pub(crate) fn merges(memory: &Memory<'_>, plan: &FunctionPlan) -> Verdict {
    if plan.merges.is_empty() {
        return Ok(());
    }
    let (mut groups, mut taken) = (Groups::find(memory), HashSet::new());
    plan.merges.iter().try_for_each(|merged| {
        let piece = &merged.merge.piece;
        require(
            piece.cells.iter().all(|cell| taken.insert(cell.access)),
            "an access is merged twice",
        )?;
        require(
            groups.allows(piece, merged.merge.anchor).is_some(),
            "accesses are merged that cannot meet",
        )?;
        require(
            merged.marking == tags::of_piece(piece, false),
            "a load has the wrong tag",
        )
    })
}

/// The third round.
pub(crate) fn copies(grounds: Grounds<'_>, plan: &FunctionPlan) -> Verdict {
    let mut taken = HashSet::new();
    for copies in plan.regions.iter().map(|region| region.copies()) {
        let mut instructions = copies
            .iter()
            .take(1)
            .flat_map(|first| &first.facts().region.instructions);
        require(
            instructions.all(|&at| taken.insert(at)),
            "two regions overlap",
        )?;
        copies.iter().try_for_each(|each| copy(grounds, each))?;
    }
    let copied = taken.clone();
    let is_replaced = |load| {
        copied.contains(&load)
            || plan
                .lookaheads
                .iter()
                .any(|each| each.loaded.contains(&load))
    };
    for each in &plan.lookaheads {
        let (region, loads) = (&each.region, (each.loaded.clone(), each.prefetched.clone()));
        let granted = Lookahead::grant(
            grounds,
            region,
            each.point,
            loads,
            &Writers::of(grounds, region),
        );
        let is_granted =
            granted.is_some_and(|it| it.current == each.current && it.next == each.next);
        require(
            is_granted,
            "a load is issued an iteration early that may change or not run",
        )?;
        require(
            region.instructions.iter().all(|&at| taken.insert(at)),
            "two regions overlap",
        )?;
    }
    plan.hints.iter().try_for_each(|&(load, hint)| {
        let suits = hint.suits_load(grounds.memory, grounds.policy.target, load);
        require(suits && !is_replaced(load), "a load cannot have its hint")
    })
}

pub(crate) fn copy(grounds: Grounds<'_>, copy: &FastCopy) -> Verdict {
    let (facts, passed) = (copy.facts(), copy.entry_guard());
    let mut instructions = facts.region.instructions.iter();
    require(
        instructions.all(|&at| licence::obstacle(grounds.memory, &facts.region, at).is_none()),
        "an instruction must not be copied or passed",
    )?;
    require(
        licence::admits(grounds.policy, &copy.guard).is_ok(),
        "the guard is not allowed",
    )?;
    require(
        !copy.is_unanimous || grounds.policy.target.has_warp_masks(),
        "the GPU cannot vote",
    )?;
    let is_counted =
        passed.implies(&facts.trips.guard) && passed.implies(&licence::entry_of(facts));
    require(is_counted, "the number of iterations is not tested")?;
    let Recipe {
        values, counters, ..
    } = &copy.recomputed;
    let phis = Vec::from_iter(counters.iter().map(|&(phi, _)| phi));
    let recipe = (facts.region.cycle).map(|cycle| Recipe::of(grounds.memory, cycle, values, &phis));
    require(
        recipe.unwrap_or_default() == copy.recomputed,
        "a value is computed again that may differ",
    )?;
    motion::check(grounds, facts, copy.motion(), &passed)?;
    for (tests, _) in copy
        .licence
        .tag_tests
        .iter()
        .zip(&copy.tagged)
        .filter(|(_, is_tagged)| **is_tagged)
    {
        require(
            tests.as_ref().is_some_and(|tests| passed.implies(tests)),
            "a tag is not guarded",
        )?;
    }
    batches::check(grounds, copy, &passed)
}
