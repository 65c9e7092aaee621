//! One run over a module. Each kernel that has room is transformed with private copies of its
//! callees, and then either gets its bound or, if it gained nothing, its old body back.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::canonical::{pair_products, promote_variables, split_accesses};
use super::{Job, Stage, choices, function, infer, pointers};
use crate::Error;
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Given;
use crate::analysis::kernels::{Kernels, Target, is_optimizable};
use crate::analysis::pressure::Pressure;
use crate::analysis::rounding::{Fusions, fragile, is_fusable, rehearsal, twins, unrolling};
use crate::analysis::summary::{Summaries, bottom_up, callees};
use crate::launch::LaunchSize;
use crate::llvm::{Function, Module, Snapshot, Workspace};
use crate::plan::cost::model::Model;
use crate::plan::file;
use crate::plan::function::{FunctionPlan, Skip, TAGGED_BY_LLC};
use crate::plan::legality::{canonical, tags};
use crate::plan::limits::MAX_FUNCTION_SIZE;
use crate::plan::policy::Policy;
use crate::plan::room::{Bound, Constraints, Hazard, Room};
use crate::plan::switches::{Switches, Transform};
use crate::remarks::{Remarks, render, unmet, words};
use crate::rewrite::private::PrivateCallees;
use crate::rewrite::{attributes, prepare, seal};

pub(super) struct Run<'j> {
    pub module: Module,
    pub job: &'j Job<'j>,
    pub workspace: Workspace,
    pub kernels: Kernels,
    pub summaries: Summaries,
    /// For each function that only ever starts a launch.
    pub launches: HashMap<Function, Given>,
    pub choices: HashMap<Function, file::Entry>,
    /// The functions that may change: kernels, and the private copies of their callees.
    pub rooms: HashMap<Function, Room>,
}

/// What is known of the launches of each kernel.
pub(super) fn launches(module: Module, job: &Job<'_>) -> Result<HashMap<Function, Given>, Error> {
    let (kernels, options) = (Kernels::find(module), &job.settings.options);
    let given = |kernel: Function| {
        let known = job.facts.map(|file| file.for_kernel(kernel));
        let known = known.transpose().map_err(Error::Facts)?;
        let given = Given {
            launches: known.flatten().unwrap_or_default(),
            assume_noalias: options.assume_noalias,
            assume_align: options.assume_align,
        };
        Ok((kernel, given))
    };
    let defined = module
        .functions()
        .filter(|function| !function.is_declaration());
    defined
        .filter(|&function| kernels.is_entry(function))
        .map(given)
        .collect()
}

pub(super) fn has_callees(function: Function) -> bool {
    callees(function).next().is_some()
}

/// These functions, and all that reach them by calls.
fn with_callers(functions: impl IntoIterator<Item = Function>) -> HashSet<Function> {
    let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(functions));
    while let Some(callee) = pending.pop() {
        if found.insert(callee) {
            let calls = callee
                .as_value()
                .users()
                .filter(|user| user.callee() == Some(callee));
            pending.extend(calls.map(|call| call.function()));
        }
    }
    found
}

/// These functions, and all that they reach by calls.
pub(super) fn with_callees(functions: impl IntoIterator<Item = Function>) -> HashSet<Function> {
    let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(functions));
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(callees(function));
        }
    }
    found
}

impl<'j> Run<'j> {
    pub fn new(
        module: Module,
        job: &'j Job<'j>,
        launches: HashMap<Function, Given>,
        remarks: &mut Remarks,
    ) -> Run<'j> {
        let mut run = Run {
            module,
            job,
            workspace: Workspace::for_module(module, job.host.machine),
            kernels: Kernels::find(module),
            summaries: Summaries::compute(module),
            launches,
            choices: HashMap::new(),
            rooms: HashMap::new(),
        };
        run.choices = choices::assign(&run, remarks);
        run
    }

    /// Transforms the kernels that `room` has room for, and returns those that changed.
    pub fn transform(
        mut self,
        room: impl Fn(Function) -> Option<Room>,
        remarks: &mut Remarks,
    ) -> Vec<Function> {
        let admitted = self.admit(room, remarks);
        let mut snapshots: IndexMap<Function, Snapshot> = admitted
            .into_iter()
            .map(|kernel| (kernel, Snapshot::take(kernel)))
            .collect();
        let others: HashSet<Function> = self.module.functions().collect();
        for &kernel in snapshots
            .keys()
            .filter(|kernel| self.rooms[kernel].stays_rolled)
        {
            self.keep_rolled(kernel);
        }
        if self.job.stage == Stage::Everything {
            let all = snapshots.keys().flat_map(|kernel| kernel.instructions());
            all.filter(|&at| tags::is_implied(at))
                .for_each(|load| load.mark(TAGGED_BY_LLC));
        }
        let inlined = self.inline_bodies();
        let private = PrivateCallees::new(snapshots.keys().copied());
        self.adopt(&private, remarks);
        self.prepare(remarks);
        for kernel in self.likely_to_spill() {
            self.skip(kernel, Skip::Hazard(Hazard::ManyRegisters), remarks);
            self.rooms.remove(&kernel);
            snapshots
                .shift_remove(&kernel)
                .into_iter()
                .for_each(Snapshot::restore);
        }
        self.share_rooms(snapshots.keys().copied().collect());

        let changed = self.optimize(snapshots.keys().copied().collect(), remarks);
        let kept = self.keep_changed(snapshots, changed, remarks);
        let is_copy = |each: &Function| !each.is_declaration() && !others.contains(each);
        let copies: Vec<Function> = self.module.functions().filter(is_copy).collect();
        private.finish(copies.into_iter().chain(inlined));
        kept
    }

    /// For each function that changed or reaches one that did, the bound that its own changes want.
    fn optimize(
        &mut self,
        kernels: Vec<Function>,
        remarks: &mut Remarks,
    ) -> HashMap<Function, Bound> {
        let mut learnt = infer::Learnt::new();
        if self.job.stage.includes(Stage::Infer) {
            learnt = infer::run(self, kernels.clone(), remarks);
        }
        let (mut wanted, mut unsound, mut held) = (HashMap::new(), Vec::new(), remarks.hold());
        for each in self.functions() {
            let attributes = learnt.remove(&each);
            // Among the other stages, attributes alone are not worth a bound.
            if self.job.stage == Stage::Infer {
                wanted.extend(attributes.map(|_| (each, Bound::None)));
                continue;
            }
            let plan = FunctionPlan {
                attributes: attributes.unwrap_or_default(),
                ..FunctionPlan::default()
            };
            match function::optimize(self, each, plan, &mut held) {
                Ok(bound) => wanted.extend(bound.map(|bound| (each, bound))),
                Err(violation) => {
                    self.skip(each, Skip::Unsound(violation), remarks);
                    unsound.push(each);
                }
            }
        }
        let changed = with_callers(wanted.keys().copied());
        unsound.extend(self.check_rounding(with_callees(changed.clone()), remarks));
        let unsound = with_callers(unsound);
        let stands = with_callees(kernels.into_iter().filter(|each| !unsound.contains(each)));
        remarks.release(held, stands.into_iter());
        let bound = |&each: &Function| (each, wanted.get(&each).copied().unwrap_or_default());
        changed.difference(&unsound).map(bound).collect()
    }

    /// Those of these functions in which the back end would no longer fuse as in stock.
    fn check_rounding(&self, functions: HashSet<Function>, remarks: &mut Remarks) -> Vec<Function> {
        let mut failed = Vec::new();
        for function in self.module.functions().collect::<Vec<_>>() {
            if functions.contains(&function)
                && let Some(sum) = rehearsal::changed_sum(&self.workspace, function)
            {
                self.skip(function, Skip::Rounding(sum), remarks);
                failed.push(function);
            }
            (function.instructions()).for_each(|at| at.remove_metadata(rehearsal::IN_STOCK));
        }
        failed
    }

    /// The kernels that may change. Says why the others may not.
    fn admit(
        &mut self,
        room: impl Fn(Function) -> Option<Room>,
        remarks: &mut Remarks,
    ) -> Vec<Function> {
        let mut admitted = Vec::new();
        for function in self
            .module
            .functions()
            .filter(|function| !function.is_declaration())
        {
            if let Some(cause) = self.why_skipped(function) {
                self.skip(function, cause, remarks);
                continue;
            }
            if !self.launches.contains_key(&function) || !self.has_accesses(function) {
                continue;
            }
            if self.job.stage.includes(Stage::Infer) {
                pointers::remark(&self.memory(function), remarks);
            }
            let Some(room) = room(function) else {
                unmet::left_alone(
                    function,
                    self.switches(function),
                    "no candidate fits",
                    remarks,
                );
                continue;
            };
            match room.hazard(self.summaries.conduct(function), has_callees(function)) {
                Some(hazard) => self.skip(function, Skip::Hazard(hazard), remarks),
                None => {
                    self.rooms.insert(function, room);
                    admitted.push(function);
                }
            }
        }
        admitted
    }

    fn skip(&self, function: Function, cause: Skip, remarks: &mut Remarks) {
        let words = words::skip(cause, |at| words::describe(&self.memory(function), at));
        if self.job.prints_plans {
            eprintln!("no plan for {}: {words}", function.name());
        }
        if !matches!(cause, Skip::Declined) {
            unmet::left_alone(function, self.switches(function), &words.reason, remarks);
        }
        render::skip(function, words, remarks);
    }

    pub fn why_skipped(&self, function: Function) -> Option<Skip> {
        let is_declined = |entry: &file::Entry| entry.choices.optimize == Some(false);
        if !is_optimizable(function) {
            Some(Skip::Unoptimizable)
        } else if self.choices.get(&function).is_some_and(is_declined) {
            Some(Skip::Declined)
        } else if function.instructions().nth(MAX_FUNCTION_SIZE).is_some() {
            Some(Skip::TooLarge)
        } else {
            self.summaries
                .conduct(function)
                .is_too_complex
                .then_some(Skip::TooComplex)
        }
    }

    fn has_accesses(&self, function: Function) -> bool {
        let summary = self.summaries.of(function);
        !summary.reads.is_empty() || !summary.writes.is_empty()
    }

    /// The functions that may change, in the module's order.
    pub fn functions(&self) -> Vec<Function> {
        let all = self.module.functions();
        all.filter(|function| self.rooms.contains_key(function))
            .collect()
    }

    /// Returns the private functions that may now be unused.
    fn inline_bodies(&self) -> Vec<Function> {
        let mut bodies = Vec::new();
        for kernel in self
            .functions()
            .into_iter()
            .filter(|_| self.job.stage == Stage::Everything)
        {
            if callees(kernel).all(|body| self.why_skipped(body).is_none()) {
                bodies.extend(callees(kernel).filter(|body| body.as_value().is_module_private()));
                canonical::wrapped_call(kernel, &self.summaries)
                    .into_iter()
                    .for_each(prepare::inline);
            }
        }
        bodies
    }

    /// Lets the private copies change, and says why the exported functions do not.
    fn adopt(&mut self, private: &PrivateCallees, remarks: &mut Remarks) {
        let mut copied = HashSet::new();
        for (original, copy) in private.pairs() {
            copied.insert(original);
            self.summaries.share(original, copy);
            if let Some(choices) = self.choices.get(&original).cloned() {
                self.choices.insert(copy, choices);
            }
            if self.why_skipped(original).is_none() && self.has_accesses(original) {
                self.rooms.insert(copy, Room::default());
            }
        }
        let is_exported = |function: &Function| {
            !function.is_declaration()
                && !function.as_value().is_module_private()
                && !self.launches.contains_key(function)
        };
        for function in self.module.functions().filter(is_exported) {
            if !copied.contains(&function)
                && self.has_accesses(function)
                && self.why_skipped(function).is_none()
            {
                self.skip(function, Skip::Exported, remarks);
            }
        }
    }

    fn prepare(&mut self, remarks: &mut Remarks) {
        for function in self.functions() {
            promote_variables(&self.workspace, function);
            split_accesses(&self.workspace, function, &self.summaries);
        }
        self.summaries = Summaries::compute(self.module);
        for function in self.functions() {
            if let Some(cause) = self
                .why_skipped(function)
                .or_else(|| self.pin_rounding(function).err())
            {
                self.skip(function, cause, remarks);
                self.rooms.remove(&function);
            }
        }
    }

    /// Forbids ptxas to unroll the loops whose rounding depends on that. Returns whether there are any.
    pub fn keep_rolled(&self, function: Function) -> bool {
        let loops = unrolling::at_stake(&self.memory(function), &Fusions::find(function));
        loops
            .iter()
            .for_each(|&(latch, _)| prepare::keep_rolled(latch));
        !loops.is_empty()
    }

    /// Makes sure that no new fact about memory changes which products are fused.
    fn pin_rounding(&self, function: Function) -> Result<(), Skip> {
        if !function.instructions().any(is_fusable) {
            return Ok(());
        }
        for (sum, outcomes) in rehearsal::outcomes(&self.workspace, function) {
            sum.set_metadata_text(rehearsal::IN_STOCK, &outcomes.ok_or(Skip::Rounding(sum))?);
        }
        prepare::merge_equal_values(&self.workspace, function);
        pair_products(function);
        let (memory, fusions) = (self.memory(function), Fusions::find(function));
        if let Some(&(_, sum)) = unrolling::at_stake(&memory, &fusions).first() {
            return Err(Skip::Unrolling { sum });
        }
        if let Some(sum) = fragile::find(&memory, &fusions) {
            return Err(Skip::Rounding(sum));
        }
        let seals = twins::find(&memory, &fusions).map_err(Skip::Rounding)?;
        drop(memory);
        seal::apply(function, &seals);
        Ok(())
    }

    /// The kernels that, with their callees, may need more registers than a bound would leave.
    fn likely_to_spill(&self) -> Vec<Function> {
        let reached = with_callees(self.functions());
        let mut words: HashMap<Function, u32> = HashMap::new();
        for function in bottom_up(self.module)
            .into_iter()
            .filter(|each| reached.contains(each))
        {
            let inner = callees(function).filter_map(|callee| words.get(&callee).copied());
            let most = inner.fold(Pressure::new(&self.memory(function)).peak(), u32::max);
            words.insert(function, most);
        }
        let spills = |kernel: &Function| {
            self.launches.contains_key(kernel)
                && self
                    .model(*kernel)
                    .would_spill(self.constraints(*kernel), words[kernel].into())
        };
        self.functions().into_iter().filter(spills).collect()
    }

    /// Gives each callee the least effort among its kernels, and drops those that have none.
    fn share_rooms(&mut self, mut kernels: Vec<Function>) {
        kernels.retain(|kernel| self.rooms.contains_key(kernel));
        kernels.sort_by_key(|kernel| std::cmp::Reverse(self.rooms[kernel].effort));
        let mut shared = HashMap::new();
        for kernel in kernels {
            let mut pending = vec![kernel];
            while let Some(function) = pending.pop() {
                if let Entry::Vacant(entry) = shared.entry(function) {
                    entry.insert(self.rooms[&kernel]);
                    pending.extend(callees(function));
                }
            }
        }
        shared.retain(|function, _| self.rooms.contains_key(function));
        self.rooms = shared;
    }

    /// Bounds the kernels that changed, and restores the others.
    fn keep_changed(
        &self,
        snapshots: IndexMap<Function, Snapshot>,
        changed: HashMap<Function, Bound>,
        remarks: &mut Remarks,
    ) -> Vec<Function> {
        let mut kept = Vec::new();
        for (kernel, snapshot) in snapshots {
            let Some((&wanted, room)) = changed.get(&kernel).zip(self.rooms.get(&kernel)) else {
                attributes::restore_with_readonly(kernel, snapshot);
                if self.job.stage == Stage::Everything {
                    let inert = tags::inert(kernel, self.summaries.of(kernel));
                    inert
                        .into_iter()
                        .for_each(|load| load.mark("invariant.load"));
                }
                continue;
            };
            let bound = room.bound(self.constraints(kernel), wanted, has_callees(kernel));
            if attributes::set_bound(kernel, bound) {
                render::bound(kernel, bound, remarks);
            }
            kept.push(kernel);
        }
        if self.job.stage.includes(Stage::Infer) {
            infer::remark_clones(&kept, remarks);
        }
        kept
    }

    pub fn constraints(&self, kernel: Function) -> Constraints {
        Constraints {
            own_limit: self.kernels.register_limit(kernel),
            build_limit: self.job.settings.max_registers.map(i64::from),
            states_blocks: self.kernels.resident_blocks(kernel).is_some(),
        }
    }

    pub fn memory(&self, function: Function) -> Memory<'_> {
        Memory::new(
            self.workspace.analyze(function),
            &self.summaries,
            self.launches.get(&function),
        )
    }

    pub fn policy(&self, function: Function) -> Policy {
        let mut policy = Policy::new(
            function,
            &self.job.settings.options,
            self.choices
                .get(&function)
                .cloned()
                .unwrap_or_default()
                .choices,
        );
        policy.tests_overlap &= self.job.stage != Stage::Widen;
        policy
    }

    /// How large the launch sites show a kernel's launches to be. It may guide costs, never legality.
    pub fn launch_size(&self, kernel: Function) -> LaunchSize {
        let known = self.job.facts.map(|file| file.launch_size(kernel));
        known.unwrap_or_default()
    }

    pub fn switches(&self, function: Function) -> Switches {
        let chosen = self
            .choices
            .get(&function)
            .map_or(Switches::UNSET, |entry| entry.switches);
        match self.job.settings.reads_ahead && chosen.allows(Transform::ReadAhead) {
            true => chosen.with(Transform::ReadAhead, true),
            false => chosen,
        }
    }

    pub fn model(&self, function: Function) -> Model {
        Model::of(Target::of(function))
            .within(self.rooms.get(&function).copied().unwrap_or_default())
            .with(self.switches(function))
            .for_launches(self.launch_size(function))
    }
}
