//! Finds out why no guard makes up for a missing proof, by drafting the copy that would have one.
//!
//! The search for regions gives up early where there is little to gain, so its refusals cannot tell what
//! is illegal from what does not pay. A probe can. It is slow, and made only for a reader.

use std::cell::LazyCell;
use std::rc::Rc;

use super::cost::{Alternative, Loss};
use super::function::FunctionPlan;
use super::legality::facts::Premises;
use super::legality::merges::{Groups, MAX_REACH, NEIGHBOURHOOD};
use super::legality::pieces::Cell;
use super::legality::{Illegal, tags};
use super::misses::{Fates, Miss, Narrow, Unguarded, Untagged};
use super::room::Effort;
use super::schedule::wishes::Hoist;
use super::versioning::{FastCopy, Planner, Refusal};
use crate::analysis::pattern::Spread;
use crate::analysis::region::{Region, likely_path};
use crate::llvm::{Op, Value};
use crate::options::Guards;

#[derive(Clone, Copy)]
struct Probe<'a> {
    planner: Planner<'a>,
    plan: &'a FunctionPlan,
    fates: &'a Fates,
}

/// The plan's misses, with a cause in place of each that is `Unguarded::Unknown`.
pub(crate) fn explain(
    planner: Planner<'_>,
    plan: &FunctionPlan,
    fates: &Fates,
) -> Vec<(Value, Miss)> {
    let probe = Probe {
        planner,
        plan,
        fates,
    };
    let groups = LazyCell::new(|| Groups::find(planner.grounds.memory).cells());
    let explain = |&(load, mut miss): &(Value, Miss)| {
        match &mut miss {
            Miss::Untagged(
                Untagged::Overlap(_, cause @ Unguarded::Unknown)
                | Untagged::MaybeNotGlobal(cause @ Unguarded::Unknown),
            ) => *cause = probe.general().unwrap_or_else(|| probe.untagged(load)),
            Miss::Narrow(
                Narrow::Between(_, cause @ Unguarded::Unknown)
                | Narrow::Unaligned(cause @ Unguarded::Unknown),
            ) => *cause = (probe.general()).unwrap_or_else(|| probe.narrow(&groups, load)),
            _ => {}
        }
        (load, miss)
    };
    plan.misses.iter().map(explain).collect()
}

/// The stream of a load that a copy issues early, or why it stays in its place.
fn moved_stream(copy: &FastCopy, load: Value) -> Result<usize, Unguarded> {
    let (stream, access) = copy.facts().access(load).ok_or(Unguarded::Loose)?;
    let motion = copy.motion();
    match motion.blocked.iter().find(|&&(each, _)| each == stream) {
        Some(&(_, by)) => Err(Unguarded::Refused(Illegal::Blocked(load, by).into())),
        None if !access.is_movable => Err(Unguarded::Conditional),
        None if motion.deciding.contains(&load) => Err(Unguarded::Refused(Loss::Gated.into())),
        None => Ok(stream),
    }
}

impl Probe<'_> {
    /// What stands against every guard in the function.
    fn general(self) -> Option<Unguarded> {
        let is_crowded = self.planner.model.room.effort == Effort::NoCopies;
        (self.plan.unsuitable.map(Unguarded::Unsuitable))
            .or(is_crowded.then_some(Unguarded::Refused(Loss::Measured.into())))
    }

    fn draft(self, run: Vec<Value>) -> Result<FastCopy, Unguarded> {
        let region = Rc::new(Region::of_trace(run));
        let drafted = self.planner.draft(&region, Premises::default(), Hoist::All);
        drafted.map_err(Unguarded::Refused)
    }

    /// Why a guard that is legal for this load alone was not made.
    fn unwanted(self, load: Value) -> Unguarded {
        let is_cause = |it: &Refusal| it.is_telling() || *it == Refusal::Lost(Loss::Short);
        let refusal = self.fates.refusal(load).filter(is_cause);
        refusal.map_or(Unguarded::Costly, Unguarded::Refused)
    }

    fn untagged(self, load: Value) -> Unguarded {
        // Whether cost is all that stands in the way shows in the trial of `guards=always`.
        if self.planner.grounds.policy.guards != Guards::Always {
            return Unguarded::Costly;
        }
        let is_home = |copy: &&FastCopy| copy.facts().region.position(load).is_some();
        let found = match self.plan.copies().find(is_home) {
            Some(copy) => self.tag_in(copy, load),
            None => (self.draft(vec![load])).and_then(|copy| self.tag_in(&copy, load)),
        };
        found.err().unwrap_or_else(|| self.unwanted(load))
    }

    /// What keeps a copy from tagging a load.
    fn tag_in(self, copy: &FastCopy, load: Value) -> Result<(), Unguarded> {
        let stream = moved_stream(copy, load)?;
        tags::test(self.planner.grounds, &mut copy.facts().clone(), stream)
            .map_err(Unguarded::Untestable)?;
        let mut lost = copy.lost.iter();
        match lost.any(|lost| lost.alternative == Alternative::Tag(stream)) {
            true => Err(Unguarded::ManyTests(self.planner.model.forced_tag_tests)),
            false => Ok(()),
        }
    }

    /// The likely path through a load and its neighbours, as far as it may be copied.
    fn run_around(self, groups: &[Vec<Cell>], load: Value) -> Result<Vec<Value>, Unguarded> {
        let memory = self.planner.grounds.memory;
        let (cells, own) = (groups.iter())
            .find_map(|cells| Some((cells, cells.iter().find(|cell| cell.access == load)?)))
            .ok_or(Unguarded::Loose)?;
        let is_near = |cell: &&Cell| {
            cell.access.op() == Op::Load && (cell.offset - own.offset).abs() < NEIGHBOURHOOD
        };
        let near = Vec::from_iter(cells.iter().filter(is_near).map(|cell| cell.access));
        let from = |&first: &Value| {
            let mut run = Vec::from_iter(likely_path(memory, first).take(MAX_REACH));
            run.truncate(run.iter().rposition(|at| near.contains(at))? + 1);
            (run.len() > 1 && run.contains(&load)).then_some(run)
        };
        near.iter().find_map(from).ok_or(Unguarded::Conditional)
    }

    fn narrow(self, groups: &[Vec<Cell>], load: Value) -> Unguarded {
        let found = self.run_around(groups, load).and_then(|run| {
            let copy = self.draft(run)?;
            let stream = moved_stream(&copy, load)?;
            let loads = copy.batches().flat_map(|batch| &batch.loads);
            let mut wide = loads.map(|it| &it.at.piece).filter(|it| it.is_wide());
            Ok(match copy.outline.patterns[stream].spread {
                _ if wide.any(|piece| piece.cells.iter().any(|cell| cell.access == load)) => {
                    self.unwanted(load)
                }
                Spread::Bytes(bytes) if bytes % 16 != 0 => Unguarded::Skewed(bytes.abs()),
                _ => Unguarded::SeldomAligned,
            })
        });
        found.unwrap_or_else(|cause| cause)
    }
}
