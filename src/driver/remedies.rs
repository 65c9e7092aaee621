//! Finds the remedies that work, by running the whole pass again on copies of the module.
//!
//! One run finds the misses. Each remedy that any of them may have then gets one run, ptxas and all, and
//! is offered where that run gains what was missed. The real module is never touched, so its code is the
//! same whether or not anybody asks for remarks.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::run::{self, Run};
use super::{Job, fit, repair_module};
use crate::Error;
use crate::analysis::kernels::Kernels;
use crate::analysis::language::Language;
use crate::analysis::roots::Root;
use crate::analysis::summary::has_callees;
use crate::llvm::tool::Unit;
use crate::llvm::{Function, Module, Op, Place, Value};
use crate::options::Guards;
use crate::plan::room::Room;
use crate::remarks::findings::{Advice, Advised, Findings, Gain, Stake, Want};
use crate::remarks::remedies::{self, Change, Lever, Remedy};
use crate::remarks::{Remark, Remarks};
use crate::rewrite::private::original_name;

/// The findings of one run, by what is at stake.
#[derive(Default)]
struct Outcome {
    gains: HashMap<Stake, usize>,
    /// Each with why no guard makes up for it.
    misses: HashMap<Stake, Option<String>>,
}

/// Clones are numbered differently from run to run.
fn by_original(stake: Stake) -> Stake {
    let function = original_name(&stake.function).to_owned();
    Stake { function, ..stake }
}

fn stake_of(remark: &Remark, want: &Want) -> Stake {
    by_original(Stake {
        gain: want.gain,
        function: remark.function.clone(),
        pointer: remark.pointer.clone(),
        location: remark.location.clone(),
    })
}

impl Outcome {
    fn of(findings: &Findings) -> Outcome {
        let mut outcome = Outcome::default();
        for stake in findings.gains.iter().cloned() {
            *outcome.gains.entry(by_original(stake)).or_default() += 1;
        }
        for (remark, want) in &findings.misses {
            let unguarded = || want.unguarded.clone();
            (outcome.misses.entry(stake_of(remark, want))).or_insert_with(unguarded);
        }
        outcome
    }

    /// Several accesses may share a place, so one more must gain there, and none be missed. Clones may
    /// have become one, but every load that lacks a tag is a miss.
    fn mends(&self, before: &Outcome, stake: &Stake) -> bool {
        let had = before.gains.get(stake).filter(|_| stake.gain != Gain::Tag);
        self.gains.get(stake) > had && !self.misses.contains_key(stake)
    }
}

struct Trials<'t> {
    module: Module,
    job: &'t Job<'t>,
    bitcode: Vec<u8>,
    language: Language,
    /// What the module as it is comes to.
    findings: Findings,
    outcomes: HashMap<Remedy, Outcome>,
}

/// For each remark of a miss that the real run will emit. `room` is that run's.
pub(super) fn advise(
    module: Module,
    job: &Job<'_>,
    room: impl Fn(Function) -> Option<Room>,
) -> Result<Advised, Error> {
    let bitcode = module.exact_bitcode();
    let findings = findings(copy(&bitcode)?.module(), job, room, Remarks::on_trial())?;
    let (before, misses) = (Outcome::of(&findings), findings.misses.clone());
    let mut trials = Trials {
        module,
        job,
        bitcode,
        language: Language::of(module),
        findings,
        outcomes: HashMap::new(),
    };
    let advise = |(remark, want): (Remark, Want)| {
        let advice = trials.advice(&before, &remark, want);
        (remark, advice)
    };
    // Of the accesses that share a remark, the first has its say.
    Ok(misses.into_iter().rev().map(advise).collect())
}

/// In a context of its own, so that the host hears none of its remarks and warnings.
fn copy(bitcode: &[u8]) -> Result<Unit, Error> {
    Unit::parse(bitcode, "a copy of the module").map_err(Error::Internal)
}

fn findings(
    module: Module,
    job: &Job<'_>,
    room: impl Fn(Function) -> Option<Room>,
    mut remarks: Remarks,
) -> Result<Findings, Error> {
    let run = Run::new(module, job, run::launches(module, job)?, &mut remarks);
    for kernel in run.transform(room, &mut remarks) {
        remarks.gain(kernel, Gain::Change, || None);
    }
    Ok(remarks.into_findings())
}

fn pointer_parameters(kernel: Function) -> impl Iterator<Item = (Place, Value)> {
    let parameters = kernel.parameters().into_iter().enumerate();
    parameters
        .filter(move |&(at, each)| each.ty().is_pointer() && kernel.by_value_type(at).is_none())
        .map(|(at, each)| (Place::Parameter(at), each))
}

impl Trials<'_> {
    fn advice(&mut self, before: &Outcome, remark: &Remark, want: Want) -> Advice {
        let stake = stake_of(remark, &want);
        let (mut offered, mut unguarded) = (IndexSet::new(), want.unguarded);
        for &lever in want.levers {
            let mut remedies = lever.remedies(self.language).iter();
            let words = remedies.find_map(|&remedy| {
                let words = self.words(remedy, &stake.function)?;
                self.outcome(remedy).mends(before, &stake).then_some(words)
            });
            // If it is missed even where cost does not count, then cost was not the reason.
            if lever == Lever::CostlyGuards && words.is_none() {
                let waived = self.outcomes.get([Change::AllGuards].as_slice());
                let reason = waived.and_then(|outcome| outcome.misses.get(&stake)?.clone());
                unguarded = reason.or(unguarded);
            }
            offered.extend(words);
        }
        let offered = Vec::from_iter(offered);
        let remedy = (!offered.is_empty()).then(|| format!("use {}", offered.join(", or ")));
        Advice { unguarded, remedy }
    }

    /// `None` if the language lacks a part of the remedy, or the user has made it already.
    fn words(&self, remedy: Remedy, function: &str) -> Option<String> {
        let (settings, options) = (self.job.settings, &self.job.settings.options);
        let kernels = Kernels::find(self.module);
        let kernel = (self.module.function(function)).filter(|&each| kernels.is_kernel(each));
        let has_noalias = |kernel: Function, wanted: bool| {
            pointer_parameters(kernel).any(|(at, _)| kernel.has_attribute(at, "noalias") == wanted)
        };
        let is_open = |change: Change| match change {
            Change::ProfitableGuards => options.guards == Guards::Never,
            Change::AllGuards => options.guards != Guards::Always,
            Change::ReadAhead => !settings.reads_ahead,
            Change::AssumeNoalias => !options.assume_noalias,
            Change::AssumeAlign => options.assume_align < Some(remedies::ALIGNMENT),
            // MLIR drops the attribute of a memref that it passes as a descriptor, whose first pointer is unused.
            Change::Restrict if self.language == Language::Mlir => kernel
                .is_some_and(|kernel| pointer_parameters(kernel).all(|(_, each)| each.is_used())),
            Change::Restrict => kernel.is_none_or(|kernel| has_noalias(kernel, false)),
            _ => true,
        };
        let is_partly_made = kernel.is_some_and(|kernel| has_noalias(kernel, true));
        let of_change = |&change: &Change| {
            is_open(change).then(|| change.words(self.language, is_partly_made))?
        };
        let words: Option<Vec<String>> = remedy.iter().map(of_change).collect();
        Some(words?.join(" together with "))
    }

    fn outcome(&mut self, remedy: Remedy) -> &Outcome {
        if !self.outcomes.contains_key(remedy) {
            // A remedy with which the build fails is none.
            let findings = self.run(remedy).unwrap_or_else(|error| {
                log::debug!("with {remedy:?}: {error}");
                Findings::default()
            });
            self.outcomes.insert(remedy, Outcome::of(&findings));
        }
        &self.outcomes[remedy]
    }

    /// The functions with a miss that may have this remedy.
    fn concerned(&self, remedy: Remedy) -> HashSet<&str> {
        let has_remedy = |lever: &Lever| lever.remedies(self.language).contains(&remedy);
        let misses = self.findings.misses.iter();
        misses
            .filter(|(_, want)| want.levers.iter().any(has_remedy))
            .map(|(remark, _)| remark.function.as_str())
            .collect()
    }

    fn run(&self, remedy: Remedy) -> Result<Findings, Error> {
        let (unit, concerned) = (copy(&self.bitcode)?, self.concerned(remedy));
        let (module, mut plan) = (unit.module(), self.job.plan.clone());
        let mut settings = self.job.settings.clone();
        for kernel in run::launches(module, self.job)?.into_keys() {
            let entry = plan.kernels.entry(kernel.name()).or_default();
            // A kernel that calls nothing shares nothing, so the others come out the same without it.
            if !concerned.contains(kernel.name().as_str()) && !has_callees(kernel) {
                entry.choices.optimize = Some(false);
            }
            if remedy.contains(&Change::Depth) {
                entry.choices.depth.get_or_insert(remedies::DEPTH);
            }
            if remedy.contains(&Change::Lanes) {
                entry.switches = entry.switches.with_lanes(remedies::LANES);
            }
        }
        for &change in remedy {
            match change {
                Change::ProfitableGuards => settings.options.guards = Guards::Profitable,
                Change::AllGuards => settings.options.guards = Guards::Always,
                Change::ReadAhead => settings.reads_ahead = true,
                Change::AssumeNoalias => settings.options.assume_noalias = true,
                Change::AssumeAlign => settings.options.assume_align = Some(remedies::ALIGNMENT),
                Change::Depth | Change::Lanes => {}
                Change::Restrict => self.edit(module, restrict)?,
                Change::ReadOnlyLoad => self.edit(module, tag_unwritten)?,
                Change::LaunchBounds => self.edit(module, bound_blocks)?,
                Change::NoUnrolling => self.edit(module, |run, each| _ = run.keep_rolled(each))?,
            }
        }
        let job = Job {
            settings: &settings,
            plan: &plan,
            ..*self.job
        };
        let mut remarks = Remarks::on_trial();
        repair_module(module, &mut remarks);
        let room = fit::rooms(module, &job, &mut remarks)?;
        findings(module, &job, room, remarks)
    }

    /// Does to each function of a copy what a change to its source would.
    fn edit(&self, module: Module, edit: impl Fn(&Run<'_>, Function)) -> Result<(), Error> {
        let launches = run::launches(module, self.job)?;
        let run = Run::new(module, self.job, launches, &mut Remarks::on_trial());
        let is_open = |&each: &Function| run.why_skipped(each).is_none();
        (module.functions().filter(is_open)).for_each(|function| edit(&run, function));
        Ok(())
    }
}

fn restrict(run: &Run<'_>, function: Function) {
    if run.kernels.is_kernel(function) {
        pointer_parameters(function).for_each(|(at, _)| function.set_attribute(at, "noalias", 0));
    }
}

/// Tags the loads from global memory through pointers that the function does not write through.
fn tag_unwritten(run: &Run<'_>, function: Function) {
    let memory = run.memory(function);
    let is_unwritten = |root: Root| !memory.summary().writes.contains(root);
    let is_open = |at: &Value| {
        at.op() == Op::Load
            && at.is_plain_access()
            && memory.is_global(at.operand(0))
            && memory.roots.of(at.operand(0)).iter().all(is_unwritten)
    };
    (function.instructions().filter(is_open)).for_each(|load| load.mark("invariant.load"));
}

fn bound_blocks(run: &Run<'_>, function: Function) {
    if run.kernels.is_kernel(function) && run.kernels.register_limit(function).is_none() {
        let threads = remedies::BLOCK_SIZE.to_string();
        function.set_attribute_text(Place::Function, "nvvm.maxntid", &threads);
    }
}
