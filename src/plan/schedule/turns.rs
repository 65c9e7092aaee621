//! The branches inside a loop that its copy takes for granted: bounds tests around its accesses, which
//! pass until near the end, and assertions. Any choice is legal, as `legality::trips` holds the copy to it.

use std::collections::HashSet;

use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::Atoms;
use crate::analysis::exits::gap;
use crate::analysis::fixed::{Cover, Fixed};
use crate::analysis::flow::conjuncts;
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::region::{Assumed, Region, may_be_copied, may_stop};
use crate::llvm::{Block, IntPredicate, Value};

/// The first such branch that a region still has.
pub(crate) fn next(memory: &Memory<'_>, region: &Region) -> Option<Assumed> {
    let is_global = |at: Value| {
        at.address()
            .is_some_and(|pointer| memory.may_be_global(pointer))
    };
    let accessing: Vec<Block> = (region.blocks())
        .filter(|block| block.instructions().any(is_global))
        .collect();
    let has_accesses = |arm: Block| {
        let mut blocks = accessing.iter();
        region.entries(arm).len() == 1
            && blocks.any(|&block| memory.analyses.block_dominates(arm, block))
    };
    let of_block = |block: Block| {
        let (condition, yes, no) = block.branch()?;
        let outcome = has_accesses(yes);
        let turn = Assumed {
            block,
            condition,
            outcome,
            next: if outcome { yes } else { no },
        };
        (outcome != has_accesses(no) && is_bounds_test(memory, region, turn)).then_some(turn)
    };
    let past_assertion = |block: Block| {
        let (condition, yes, no) = block.branch().filter(|_| region.turn_at(block).is_none())?;
        let ends = |arm: Block| {
            arm.instructions().any(|at| may_stop(memory, at))
                && arm.instructions().all(|at| may_be_copied(memory, at))
        };
        let outcome = ends(no);
        (outcome != ends(yes) && !region.repeats(block)).then_some(Assumed {
            block,
            condition,
            outcome,
            next: if outcome { yes } else { no },
        })
    };
    let is_open =
        |block: &Block| region.always_runs(block.terminator()) && region.turn_at(*block).is_none();
    (region.blocks().find_map(past_assertion))
        .or_else(|| region.blocks().filter(is_open).find_map(of_block))
}

/// Whether a turn compares indices with limits that are known at run time. One that only opens, such as
/// `j > i`, would keep the copy from starting.
fn is_bounds_test(memory: &Memory<'_>, region: &Region, turn: Assumed) -> bool {
    let fixed = Fixed::new(memory, region, Cover::Region, HashSet::new());
    let (mut linear, mut atoms) = (
        Linear::new(memory, Scope::Guarded(Box::new(fixed))),
        Atoms::default(),
    );
    let (mut opens, mut closes) = (false, false);
    let mut is_known = |(condition, outcome): (Value, bool)| -> Option<()> {
        (!matches!(condition.predicate()?, IntPredicate::EQ | IntPredicate::NE)).then_some(())?;
        if linear.fixed(condition).is_none() {
            let gap = gap(
                &mut linear,
                &mut atoms,
                region.cycle?.header,
                condition,
                outcome,
            )?;
            gap.start.as_constant().is_none().then_some(())?;
            let grows = gap
                .shrink
                .as_constant()
                .map_or(gap.shrink.leans_negative(), |by| by < 0);
            *(if grows { &mut opens } else { &mut closes }) = true;
        }
        Some(())
    };
    let mut parts = conjuncts(turn.condition, turn.outcome).into_iter();
    parts.all(|part| is_known(part).is_some()) && (closes || !opens)
}
