//! Finds the loops and traces of a function that get fast copies.

use std::collections::HashSet;
use std::rc::Rc;

use super::cost::{Loss, lookahead};
use super::legality::facts::Premises;
use super::legality::lookahead::Lookahead;
use super::legality::reshape::nests::FALLBACK;
use super::legality::reshape::stated::understated_size;
use super::legality::{Illegal, licence};
use super::limits;
use super::misses::gains_by_reading_ahead;
use super::schedule::candidates::unit_strides;
use super::schedule::turns;
use super::schedule::wishes::Hoist;
use super::switches::Transform;
use super::versioning::{FastCopy, Planner, Refusal};
use crate::analysis::aliasing::Memory;
use crate::analysis::region::{Region, likely_path};
use crate::llvm::{Block, Loop, Op, Value};
use crate::options::Guards;

/// On a loop that is a fast copy or the fallback of one.
pub const COPIED: &str = "ptx.load.opt.copied";

/// What becomes of one loop or trace.
pub(crate) struct RegionPlan {
    /// Its first access to global memory.
    pub first: Value,
    pub is_loop: bool,
    pub outcome: Outcome,
    /// The legal copies that are not made.
    pub rejected: Vec<(FastCopy, Loss)>,
}

pub(crate) enum Outcome {
    /// The first copy whose guard passes runs.
    Copied(Vec<FastCopy>),
    /// The refusal, and the loads that it concerns.
    Refused(Refusal, Vec<Value>),
}

impl RegionPlan {
    pub fn copies(&self) -> &[FastCopy] {
        match &self.outcome {
            Outcome::Copied(copies) => copies,
            Outcome::Refused(..) => &[],
        }
    }
}

/// The copies of a region that are still in the running, and the others.
#[derive(Default)]
struct Drafts {
    kept: Vec<FastCopy>,
    rejected: Vec<(FastCopy, Loss)>,
}

struct Finder<'a> {
    planner: Planner<'a>,
    memory: &'a Memory<'a>,
    found: Vec<RegionPlan>,
    copied: usize,
    /// The copies that were rejected since the last region was settled.
    rejected: Vec<(FastCopy, Loss)>,
    /// Blocks that a region has entered.
    taken: HashSet<Block>,
    /// The blocks of loops whose copies would take too many registers.
    crowded: HashSet<Block>,
}

/// The innermost loops, and then the traces through what is left.
pub(crate) fn regions(planner: Planner<'_>) -> Vec<RegionPlan> {
    let memory = planner.grounds.memory;
    let mut finder = Finder {
        planner,
        memory,
        found: Vec::new(),
        copied: 0,
        rejected: Vec::new(),
        taken: HashSet::new(),
        crowded: HashSet::new(),
    };
    for &block in &memory.flow.order {
        if let Some(of) = memory
            .analyses
            .loop_of(block)
            .filter(|&of| of.header() == block && finder.is_candidate(of))
        {
            finder.visit_loop(of);
        }
    }
    for &block in memory
        .flow
        .order
        .iter()
        .filter(|&&block| !memory.flow.is_dead_end(block))
    {
        let mut next = block
            .instructions()
            .next()
            .filter(|_| !finder.taken.contains(&block));
        while let Some(from) = next {
            next = finder.visit_trace(from);
        }
    }
    finder.found
}

/// The loops whose threads meet, with no copy and no other such loop inside, that issue loads early.
pub(crate) fn lookaheads(planner: Planner<'_>, regions: &[RegionPlan]) -> Vec<Lookahead> {
    let memory = planner.grounds.memory;
    let copies = regions.iter().flat_map(RegionPlan::copies);
    let mut taken: HashSet<Block> = copies
        .map(|copy| copy.facts().region.instructions[0].block())
        .collect();
    let of_header = |&header: &Block| {
        let of = memory
            .analyses
            .loop_of(header)
            .filter(|of| of.header() == header)?;
        let size = of
            .blocks()
            .into_iter()
            .flat_map(Block::instructions)
            .take(limits::MAX_LOOP_SIZE + 1)
            .count();
        let is_free = size <= limits::MAX_LOOP_SIZE
            && !of.has_attribute(COPIED)
            && !of.blocks().iter().any(|block| taken.contains(block));
        let region = is_free.then(|| Region::along(memory, of, &[]))??;
        let found = lookahead::choose(planner.grounds, planner.model, planner.registers, region)?;
        taken.insert(header);
        Some(found)
    };
    memory
        .flow
        .order
        .iter()
        .rev()
        .filter_map(of_header)
        .collect()
}

/// The copies of each region that has any, in reverse post-order.
pub(crate) fn in_order<'p>(memory: &Memory<'_>, regions: &'p [RegionPlan]) -> Vec<&'p [FastCopy]> {
    let mut copied: Vec<_> = regions.iter().map(RegionPlan::copies).collect();
    copied.retain(|copies| !copies.is_empty());
    // A trace counts where it ends: the copy of a loop in a branch that it passes by may give its later
    // blocks new phis. The sort is stable, so the traces of one block keep their order.
    copied.sort_by_key(|copies| {
        let region = &copies[0].facts().region;
        let last = region.instructions[region.instructions.len() - 1].block();
        (memory.flow).position(region.cycle.map_or(last, |cycle| cycle.header))
    });
    copied
}

impl Finder<'_> {
    fn is_global_access(&self, instruction: Value) -> bool {
        instruction.is_plain_access()
            && instruction.metadata(FALLBACK).is_none()
            && instruction
                .address()
                .is_some_and(|pointer| self.memory.may_be_global(pointer))
    }

    fn guards(&self) -> Guards {
        self.planner.grounds.policy.guards
    }

    /// The copies of a region: one that guesses unit strides if that widens more, and one that does not.
    fn drafts(&self, region: Region, hoist: Hoist) -> Result<Drafts, Refusal> {
        if self.copied == limits::MAX_COPIES {
            return Err(Illegal::Limit("fast copies in one function", limits::MAX_COPIES).into());
        }
        let (region, mut drafts) = (Rc::new(region), Drafts::default());
        let general = self.planner.draft(&region, Premises::default(), hoist)?;
        let premises = Premises {
            constants: unit_strides(self.planner.estimate(&general).subject),
            ..Premises::default()
        };
        let saved = |copy: &FastCopy| {
            let batches = copy.versions[0].batches();
            batches
                .map(|batch| batch.saved() as i64 * limits::MAX_DEPTH / batch.interleave)
                .max()
        };
        match (!premises.constants.is_empty()).then(|| self.planner.draft(&region, premises, hoist))
        {
            Some(Ok(guessed)) if saved(&guessed) > saved(&general) => drafts.kept.push(guessed),
            Some(Ok(guessed)) => drafts.rejected.push((guessed, Loss::Unprofitable)),
            _ => {}
        }
        drafts.kept.push(general);
        Ok(drafts)
    }

    /// What keeps a legal copy from paying.
    fn why_unwanted(&self, copy: &FastCopy) -> Refusal {
        let (facts, is_unguarded) = (copy.facts(), self.guards() == Guards::Never);
        let subject = self.planner.estimate(copy).subject;
        let is_other =
            |stream: usize, by: Value| facts.access(by).is_some_and(|(other, _)| other != stream);
        match copy.motion().blocked.first() {
            Some(&(stream, by)) if !(is_unguarded && is_other(stream, by)) => {
                Illegal::Blocked(facts.streams[stream].first(), by).into()
            }
            _ if is_unguarded => Illegal::Forbidden.into(),
            _ if subject
                .streams()
                .any(|stream| gains_by_reading_ahead(subject, copy, stream)) =>
            {
                Loss::Gated.into()
            }
            _ => Loss::Unprofitable.into(),
        }
    }

    /// The wanted copies among some drafts.
    fn select(&mut self, drafts: Drafts) -> Result<Vec<FastCopy>, Refusal> {
        let (wanted, unwanted): (Vec<_>, Vec<_>) = drafts
            .kept
            .into_iter()
            .partition(|copy| self.planner.wants(copy));
        let refusal = unwanted
            .last()
            .filter(|_| wanted.is_empty())
            .map(|copy| self.why_unwanted(copy));
        self.rejected.extend(drafts.rejected);
        self.rejected
            .extend(unwanted.into_iter().map(|copy| (copy, Loss::Unprofitable)));
        refusal.map_or(Ok(wanted), Err)
    }

    fn settle(
        &mut self,
        first: Value,
        is_loop: bool,
        instructions: impl Iterator<Item = Value>,
        outcome: Result<Vec<FastCopy>, Refusal>,
    ) {
        self.copied += usize::from(outcome.is_ok());
        let loads = instructions.filter(|at| at.op() == Op::Load);
        self.found.push(RegionPlan {
            first,
            is_loop,
            outcome: outcome.map_or_else(
                |refusal| Outcome::Refused(refusal, loads.collect()),
                Outcome::Copied,
            ),
            rejected: std::mem::take(&mut self.rejected),
        });
    }

    /// Whether a loop is innermost as far as global memory goes. `sinf` has a loop of its own.
    fn is_candidate(&self, of: Loop) -> bool {
        let memory = self.memory;
        let changes = |at: Value| {
            self.is_global_access(at)
                && at
                    .address()
                    .is_some_and(|pointer| !memory.is_constant(pointer))
        };
        let is_quiet = |block: Block| {
            memory.analyses.loop_of(block) == Some(of) || !block.instructions().any(changes)
        };
        let may_branch = self.planner.grounds.switches.allows(Transform::Branches);
        !self.taken.contains(&of.header())
            && (of.is_innermost() || may_branch && of.blocks().into_iter().all(is_quiet))
    }

    /// A loop with its bounds tests taken for granted, if it has any.
    fn past_bounds_tests(&self, of: Loop) -> Option<Region> {
        let grounds = self.planner.grounds;
        let (mut region, mut taken) = (Region::along(self.memory, of, &[])?, Vec::new());
        let may_turn = grounds.switches.allows(Transform::Branches)
            && region.instructions.len() <= limits::MAX_LOOP_SIZE;
        while may_turn
            && taken.len() < limits::MAX_TURNS
            && let Some(turn) = turns::next(self.memory, &region)
        {
            taken.push(turn);
            region = Region::along(self.memory, of, &taken)?;
        }
        licence::loop_region(grounds, of, &taken)
            .ok()
            .filter(|_| !taken.is_empty())
    }

    fn try_loop(&mut self, region: Region) -> Result<Vec<FastCopy>, Refusal> {
        let drafts = self.drafts(region, Hoist::All)?;
        self.select(drafts)
    }

    fn visit_loop(&mut self, of: Loop) {
        let instructions = || of.blocks().into_iter().flat_map(Block::instructions);
        if of.has_attribute(COPIED) {
            return self.taken.extend(of.blocks());
        }
        let Some(first) = instructions().find(|&at| self.is_global_access(at)) else {
            return;
        };
        let straight = self.past_bounds_tests(of);
        let outcome = match straight.map(|region| self.try_loop(region)) {
            Some(Ok(copies)) => Ok(copies),
            _ => licence::loop_region(self.planner.grounds, of, &[])
                .map_err(Refusal::from)
                .and_then(|region| self.try_loop(region)),
        };
        // What unrolling left over is not worth traces either.
        if matches!(outcome, Ok(_) | Err(Refusal::Lost(Loss::Short))) {
            self.taken.extend(of.blocks());
        }
        let is_crowded = matches!(outcome, Err(Refusal::Lost(Loss::Registers { .. })));
        if is_crowded {
            self.crowded.extend(of.blocks());
        }
        self.settle(first, true, instructions(), outcome);
    }

    /// The longest path of copyable instructions from `first`.
    fn run_from(&self, first: Value) -> Vec<Value> {
        let (mut block, mut blocks) = (first.block(), 1);
        let is_free = |at: &Value| {
            let is_entry = std::mem::replace(&mut block, at.block()) != at.block();
            blocks += usize::from(is_entry);
            blocks <= limits::MAX_TRACE_BLOCKS && !(is_entry && self.taken.contains(&block))
        };
        let path = likely_path(self.memory, first).take(limits::MAX_TRACE_SIZE);
        path.take_while(is_free).collect()
    }

    /// Tries a trace that begins at or after `from` in its block, and returns where to go on.
    fn visit_trace(&mut self, from: Value) -> Option<Value> {
        let first = std::iter::successors(Some(from), |at| at.next())
            .find(|&at| self.is_global_access(at))?;
        let mut run = self.run_from(first);
        let is_home = |at: &&Value| at.block() == first.block();
        let mut last = *run.iter().take_while(is_home).last().unwrap_or(&first);
        // Hoisting all of an unrolled body is much the batch that did not fit: `patches_to_columns` 0.79.
        let hoisted = match self.crowded.contains(&first.block()) {
            true => Err(Loss::Unprofitable.into()),
            false => self.try_trace(&mut run, Hoist::All),
        };
        let outcome = hoisted.or_else(|first| {
            let second = self.try_trace(&mut run, Hoist::OnlyWide);
            second.map_err(|second| if first.is_telling() { first } else { second })
        });
        if let Ok(copies) = &outcome {
            last = *copies[0]
                .facts()
                .region
                .instructions
                .last()
                .expect("a trace has accesses");
            let passed = run.iter().take_while(|&&at| at != last).chain([&last]);
            self.taken.extend(passed.map(|at| at.block()));
        }
        self.settle(
            first,
            false,
            run.iter().take_while(is_home).copied(),
            outcome,
        );
        last.next()
    }

    /// The positions of the first and last access that a trace's copy improves.
    fn useful_part(&self, copy: &FastCopy) -> Option<(usize, usize)> {
        let (facts, motion) = (copy.facts(), copy.motion());
        let has_waits = self.planner.estimate(copy).waits(motion) > 0;
        let mut useful = Vec::new();
        for (index, stream) in facts.streams.iter().enumerate() {
            let gains = has_waits || copy.tagged[index] || copy.widest(index).is_some();
            let moved = stream
                .accesses
                .iter()
                .filter(|access| gains && motion.moves(index, access));
            useful.extend(moved.filter_map(|access| facts.region.position(access.instruction)));
        }
        Some((*useful.iter().min()?, *useful.iter().max()?))
    }

    /// Copies the useful part of a run.
    fn try_trace(&mut self, run: &mut Vec<Value>, hoist: Hoist) -> Result<Vec<FastCopy>, Refusal> {
        let may_tag = self.guards() == Guards::Always
            || !self.planner.grounds.policy.choices.arguments.is_empty();
        let mut drafts = loop {
            let last = run.iter().rposition(|&at| self.is_global_access(at));
            run.truncate(last.map_or(0, |last| last + 1));
            let accesses = run.iter().filter(|&&at| self.is_global_access(at)).count();
            let has_parts = run.iter().any(|&at| understated_size(at).is_some());
            if accesses < if may_tag || has_parts { 1 } else { 3 } {
                return Err(Loss::Unprofitable.into());
            }
            match self.drafts(Region::of_trace(run.clone()), hoist) {
                Err(Refusal::Illegal(Illegal::UnknownExit(branch))) => {
                    run.truncate(run.iter().position(|&at| at == branch).unwrap_or(0))
                }
                Err(Refusal::Illegal(Illegal::Limit(..)))
                    if accesses > 3 && self.copied < limits::MAX_COPIES =>
                {
                    run.truncate(run.len() / 2)
                }
                outcome => break outcome?,
            }
        };
        let useful = drafts.kept.iter().find_map(|copy| self.useful_part(copy));
        let (first, last) = useful.ok_or(Loss::Unprofitable)?;
        if last - first + 1 < run.len() {
            drafts = self.drafts(Region::of_trace(run[first..=last].to_vec()), hoist)?;
        }
        self.select(drafts)
    }
}
