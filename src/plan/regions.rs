//! Finds the loops and traces of a function that get fast copies.

use std::collections::HashSet;

use super::explain::Account;
use super::fast_copy::{Draft, FastCopy};
use super::refusal::Refusal;
use super::survey::{Context, Premises};
use super::{cost, limits};
use crate::analysis::region::{Region, Uncopyable, is_copyable, likely_successor};
use crate::llvm::{Block, Loop, Op, Value};
use crate::options::Guards;

/// On a loop that is a fast copy or the fallback of one.
pub const COPIED: &str = "ptx.load.opt.copied";

/// A region with its copies, of which the first whose guard passes runs.
pub struct Copied {
    pub region: Region,
    pub copies: Vec<FastCopy>,
}

struct Finder<'a, 'r> {
    context: &'a Context<'a>,
    account: &'a mut Account<'r>,
    found: Vec<Copied>,
    /// Blocks that a region has entered.
    taken: HashSet<Block>,
}

/// The regions in reverse post-order.
pub fn plan(context: &Context<'_>, account: &mut Account<'_>) -> Vec<Copied> {
    let memory = context.memory;
    let mut finder = Finder {
        context,
        account,
        found: Vec::new(),
        taken: HashSet::new(),
    };
    for &block in &memory.flow.order {
        if let Some(of) = memory
            .analyses
            .loop_of(block)
            .filter(|of| of.header() == block && of.is_innermost())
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
    let mut found = finder.found;
    // The sort is stable, so the traces of one block keep their order.
    found.sort_by_key(|copied| memory.flow.position(copied.region.instructions[0].block()));
    found
}

/// The copies of a region: one that guesses unit strides if that widens something, and one that does not.
fn drafts<'m>(
    context: &'m Context<'m>,
    region: &'m Region,
    only_wide: bool,
) -> Result<Vec<Draft<'m>>, Refusal> {
    let general = Draft::new(context, region, Premises::default(), only_wide)?;
    let constants = general.unit_strides();
    let saved = |draft: &Draft<'_>| {
        draft.plan.versions[0]
            .batches
            .iter()
            .map(|batch| batch.saved() as i64 * 64 / batch.depth)
            .max()
    };
    let guessed = (!constants.is_empty()).then(|| {
        Draft::new(
            context,
            region,
            Premises {
                constants,
                ..Premises::default()
            },
            only_wide,
        )
        .ok()
    });
    let guessed = guessed
        .flatten()
        .filter(|guessed| saved(guessed) > saved(&general));
    Ok(guessed.into_iter().chain([general]).collect())
}

/// The positions of the first and last access that a trace's copy improves.
fn useful_part(draft: &Draft<'_>) -> Option<(usize, usize)> {
    let (survey, plan) = (&draft.survey, &draft.plan);
    let has_waits = cost::waits(survey, &plan.motion) > 0;
    let mut useful = Vec::new();
    for (index, stream) in survey.streams.iter().enumerate() {
        let gains = has_waits || plan.tagged[index] || draft.widest(index).is_some();
        let moved = stream
            .accesses
            .iter()
            .filter(|access| gains && plan.motion.moves(index, access));
        useful.extend(moved.filter_map(|access| survey.region.position(access.instruction)));
    }
    Some((*useful.iter().min()?, *useful.iter().max()?))
}

impl Finder<'_, '_> {
    fn is_global_access(&self, instruction: Value) -> bool {
        instruction.is_plain_access()
            && instruction
                .address()
                .is_some_and(|pointer| self.context.memory.may_be_global(pointer))
    }

    fn has_room(&self) -> Result<(), Refusal> {
        let full = Refusal::Limit("fast copies in one function", limits::MAX_COPIES);
        (self.found.len() < limits::MAX_COPIES)
            .then_some(())
            .ok_or(full)
    }

    /// Keeps the wanted copies of a region.
    fn accept(&mut self, region: &Region, only_wide: bool) -> Result<(), Refusal> {
        self.has_room()?;
        let (wanted, unwanted): (Vec<_>, Vec<_>) = drafts(self.context, region, only_wide)?
            .into_iter()
            .partition(Draft::is_wanted);
        if wanted.is_empty() {
            let blocked = unwanted.last().and_then(|draft| {
                let &(stream, by) = draft.plan.motion.blocked.first()?;
                let needs_a_test = self.context.policy.guards == Guards::Never
                    && draft
                        .survey
                        .find(by)
                        .is_some_and(|(other, _)| other != stream);
                Some(if needs_a_test {
                    Refusal::Forbidden
                } else {
                    Refusal::Blocked(draft.survey.streams[stream].first(), by)
                })
            });
            return Err(
                blocked.unwrap_or(if self.context.policy.guards == Guards::Never {
                    Refusal::Forbidden
                } else {
                    Refusal::Unprofitable
                }),
            );
        }
        wanted.iter().for_each(|draft| self.account.copied(draft));
        self.found.push(Copied {
            region: region.clone(),
            copies: wanted.into_iter().map(Draft::finish).collect(),
        });
        Ok(())
    }

    fn visit_loop(&mut self, of: Loop) {
        let memory = self.context.memory;
        let instructions = || of.blocks().into_iter().flat_map(Block::instructions);
        if of.has_attribute(COPIED) {
            return self.taken.extend(of.blocks());
        }
        let Some(first) = instructions().find(|&at| self.is_global_access(at)) else {
            return;
        };
        let outcome = match Region::of_loop(memory, of) {
            _ if instructions().count() > limits::MAX_LOOP_SIZE => Err(Refusal::Limit(
                "instructions in one loop",
                limits::MAX_LOOP_SIZE,
            )),

            Ok(region) => self.accept(&region, false),
            Err(Uncopyable::Shape) => Err(Refusal::Shape),
            Err(Uncopyable::Pinned(by)) => Err(Refusal::Pinned(by)),
        };
        // What unrolling left over is not worth traces either.
        if matches!(outcome, Ok(()) | Err(Refusal::Short)) {
            self.taken.extend(of.blocks());
        }
        if let Err(refusal) = outcome {
            self.account
                .refused(memory, first, instructions(), refusal, true);
        }
    }

    /// The longest path of copyable instructions from `first`.
    fn run_from(&self, first: Value) -> Vec<Value> {
        let (memory, home) = (self.context.memory, first.block());
        let (mut run, mut blocks, mut next) = (Vec::new(), 1, Some(first));
        while let Some(at) =
            next.filter(|&at| run.len() < limits::MAX_TRACE_SIZE && is_copyable(memory, at))
        {
            run.push(at);
            next = at.next().or_else(|| {
                blocks += 1;
                let block = likely_successor(memory, at.block())
                    .filter(|_| blocks <= limits::MAX_TRACE_BLOCKS)?;
                let is_onward = memory.flow.position(block) > memory.flow.position(at.block())
                    && memory.analyses.loop_of(block) == memory.analyses.loop_of(home);
                block
                    .instructions()
                    .next()
                    .filter(|_| is_onward && !self.taken.contains(&block))
            });
        }
        run
    }

    /// Tries a trace that begins at or after `from` in its block, and returns where to go on.
    fn visit_trace(&mut self, from: Value) -> Option<Value> {
        let first = std::iter::successors(Some(from), |at| at.next())
            .find(|&at| self.is_global_access(at))?;
        let mut run = self.run_from(first);
        let in_block = |run: &[Value]| {
            run.iter()
                .copied()
                .take_while(|at| at.block() == first.block())
                .collect::<Vec<_>>()
        };
        let resume = in_block(&run).last().unwrap_or(&first).next();
        let mut refusal = Refusal::Unprofitable;
        for only_wide in [false, true] {
            match self.try_trace(&mut run, only_wide) {
                Ok(last) => {
                    self.taken.extend(
                        run.iter()
                            .take_while(|&&at| at != last)
                            .chain([&last])
                            .map(|at| at.block()),
                    );
                    return last.next();
                }
                Err(cause) => refusal = cause,
            }
        }
        self.account.refused(
            self.context.memory,
            first,
            in_block(&run).into_iter(),
            refusal,
            false,
        );
        resume
    }

    /// Copies the useful part of a run, and returns its last instruction.
    fn try_trace(&mut self, run: &mut Vec<Value>, only_wide: bool) -> Result<Value, Refusal> {
        let (first, last) = loop {
            run.truncate(
                run.iter()
                    .rposition(|&at| self.is_global_access(at))
                    .map_or(0, |last| last + 1),
            );
            let accesses = run.iter().filter(|&&at| self.is_global_access(at)).count();
            let may_tag = self.context.policy.guards == Guards::Always
                || !self.context.policy.choices.arguments.is_empty();
            if accesses < if may_tag { 1 } else { 3 } {
                return Err(Refusal::Unprofitable);
            }
            self.has_room()?;
            let region = Region::of_trace(run.clone());
            match drafts(self.context, &region, only_wide) {
                Ok(drafts) => {
                    break drafts
                        .iter()
                        .find_map(useful_part)
                        .ok_or(Refusal::Unprofitable)?;
                }
                Err(Refusal::UnknownExit(branch)) => {
                    run.truncate(region.position(branch).unwrap_or(0))
                }
                Err(Refusal::Limit(..)) if accesses > 3 => run.truncate(run.len() / 2),
                Err(refusal) => return Err(refusal),
            }
        };
        debug_assert_ne!(run[first].op(), Op::Phi);
        self.accept(&Region::of_trace(run[first..=last].to_vec()), only_wide)
            .map(|()| run[last])
    }
}
