//! One run over a module. Each kernel that has room is transformed with private copies of its
//! callees, and then either gets its bound or, if it gained nothing, its old body back.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{Job, Stage, choices, function, infer, pointers};
use crate::Error;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Reveals;
use crate::analysis::given::Given;
use crate::analysis::kernels::{Kernels, is_optimizable};
use crate::analysis::pressure::Pressure;
use crate::analysis::rounding::{Fusions, is_fusable, twins, unrolling};
use crate::analysis::summary::{MAX_ROOTS, Summaries, bottom_up, callees};
use crate::llvm::{Function, Module, Snapshot, Workspace};
use crate::plan::choices::KernelChoices;
use crate::plan::limits::MAX_FUNCTION_SIZE;
use crate::plan::policy::Policy;
use crate::plan::refusal::{Refusal, describe};
use crate::plan::registers::Bound;
use crate::plan::room::{Constraints, Hazard, Room};
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::rewrite::private::PrivateCallees;
use crate::rewrite::{attributes, loads, prepare, seal};

pub(super) struct Run<'j> {
    pub module: Module,
    pub job: &'j Job<'j>,
    pub workspace: Workspace,
    pub kernels: Kernels,
    pub summaries: Summaries,
    /// For each function that only ever starts a launch.
    pub launches: HashMap<Function, Given>,
    pub choices: HashMap<Function, KernelChoices>,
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

pub(super) fn skipped(reason: &str, remedy: Option<&str>) -> Remark {
    let text = format!("left the function alone: {reason}");
    Remark::new(RemarkKind::Missed, "Skipped", text).with_remedy(remedy)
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
            snapshots
                .keys()
                .copied()
                .for_each(loads::mark_tagged_by_llc);
        }
        let inlined = self.inline_bodies();
        let private = PrivateCallees::new(snapshots.keys().copied());
        self.adopt(&private, remarks);
        self.prepare(remarks);
        for kernel in self.likely_to_spill() {
            self.explain(kernel, Hazard::ManyRegisters, remarks);
            self.rooms.remove(&kernel);
            snapshots
                .shift_remove(&kernel)
                .into_iter()
                .for_each(Snapshot::restore);
        }
        self.share_rooms(snapshots.keys().copied().collect());

        // For each function that changed, the bound that its changes want.
        let mut changed: HashMap<Function, Bound> = HashMap::new();
        if self.job.stage.includes(Stage::Infer) {
            let attributed = infer::run(&mut self, snapshots.keys().copied().collect(), remarks);
            // Among the other stages, attributes alone are not worth a bound.
            let is_alone = self.job.stage == Stage::Infer;
            changed.extend(
                attributed
                    .into_iter()
                    .filter(|_| is_alone)
                    .map(|each| (each, Bound::None)),
            );
        }
        if self.job.stage != Stage::Infer {
            let optimize = |each: Function| Some((each, function::optimize(&self, each, remarks)?));
            changed.extend(self.functions().into_iter().filter_map(optimize));
        }
        let kept = self.keep_changed(snapshots, changed, remarks);
        let is_copy = |each: &Function| !each.is_declaration() && !others.contains(each);
        let copies: Vec<Function> = self.module.functions().filter(is_copy).collect();
        private.finish(copies.into_iter().chain(inlined));
        kept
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
            if let Some(reason) = self.why_skipped(function) {
                remarks.emit(function, None, skipped(&reason, None));
                continue;
            }
            if !self.launches.contains_key(&function) || !self.has_accesses(function) {
                continue;
            }
            if self.job.stage.includes(Stage::Infer) {
                pointers::remark(&self.memory(function), remarks);
            }
            let Some(room) = room(function) else { continue };
            match room.hazard(self.summaries.conduct(function), has_callees(function)) {
                Some(hazard) => self.explain(function, hazard, remarks),
                None => {
                    self.rooms.insert(function, room);
                    admitted.push(function);
                }
            }
        }
        admitted
    }

    fn explain(&self, kernel: Function, hazard: Hazard, remarks: &mut Remarks) {
        let (reason, remedy) = hazard.words();
        remarks.emit(kernel, None, skipped(reason, Some(remedy)));
    }

    pub fn why_skipped(&self, function: Function) -> Option<String> {
        let is_declined = |choices: &KernelChoices| choices.optimize == Some(false);
        if !is_optimizable(function) {
            Some("it is marked optnone or naked".into())
        } else if self.choices.get(&function).is_some_and(is_declined) {
            Some("the plan says so".into())
        } else if function.instructions().nth(MAX_FUNCTION_SIZE).is_some() {
            Some(format!("it has more than {MAX_FUNCTION_SIZE} instructions"))
        } else if self.summaries.conduct(function).is_too_complex {
            Some(format!(
                "it has more than {MAX_ROOTS} parameters or pointers, or too long a chain of pointers"
            ))
        } else {
            None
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
                prepare::inline_body(kernel, &self.summaries);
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
                let reason =
                    "code outside this file may call it, and have no room for more registers";
                let remedy = "define it in the file of its kernels, or link with LTO";
                remarks.emit(function, None, skipped(reason, Some(remedy)));
            }
        }
    }

    fn prepare(&mut self, remarks: &mut Remarks) {
        for function in self.functions() {
            prepare::promote_variables(&self.workspace, function);
            prepare::split_accesses(&self.workspace, function, &self.summaries);
        }
        self.summaries = Summaries::compute(self.module);
        for function in self.functions() {
            let refusal = match self.why_skipped(function) {
                Some(reason) => Some(skipped(&reason, None)),
                None => self.pin_rounding(function).err().map(|remark| *remark),
            };
            if let Some(remark) = refusal {
                remarks.emit(function, None, remark);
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
    fn pin_rounding(&self, function: Function) -> Result<(), Box<Remark>> {
        if !function.instructions().any(is_fusable) {
            return Ok(());
        }
        prepare::merge_equal_values(&self.workspace, function);
        prepare::pair_products(function);
        let (memory, fusions) = (self.memory(function), Fusions::find(function));
        if let Some(&(_, sum)) = unrolling::at_stake(&memory, &fusions).first() {
            let reason = format!(
                "how {} is rounded depends on whether ptxas unrolls its loop",
                describe(&memory, sum)
            );
            let remedy = match self.rooms[&function].is_measured {
                true => "give the loop `#pragma unroll 1`",
                false => "give the loop `#pragma unroll 1`, or use ptxas=PROGRAM",
            };
            return Err(skipped(&reason, Some(remedy)).into());
        }
        let seals = twins::find(&memory, &fusions).map_err(|sum| {
            let (reason, remedy) = Refusal::Rounding(sum).words(&memory);
            skipped(&reason, remedy)
        })?;
        drop(memory);
        seal::apply(function, &seals);
        Ok(())
    }

    /// The kernels that, with their callees, may need more registers than a bound would leave.
    fn likely_to_spill(&self) -> Vec<Function> {
        let mut reached: HashSet<Function> = HashSet::new();
        let mut pending = self.functions();
        while let Some(function) = pending.pop() {
            if reached.insert(function) {
                pending.extend(callees(function));
            }
        }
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
                && self.rooms[kernel].would_spill(self.constraints(*kernel), words[kernel].into())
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

    /// Bounds the kernels that reach a changed function, and restores the others.
    fn keep_changed(
        &self,
        snapshots: IndexMap<Function, Snapshot>,
        mut changed: HashMap<Function, Bound>,
        remarks: &mut Remarks,
    ) -> Vec<Function> {
        let mut pending: Vec<Function> = changed.keys().copied().collect();
        while let Some(callee) = pending.pop() {
            let calls = callee
                .as_value()
                .users()
                .filter(|user| user.callee() == Some(callee));
            for caller in calls.map(|call| call.function()) {
                changed.entry(caller).or_insert_with(|| {
                    pending.push(caller);
                    Bound::None
                });
            }
        }
        let mut kept = Vec::new();
        for (kernel, snapshot) in snapshots {
            let Some((&wanted, room)) = changed.get(&kernel).zip(self.rooms.get(&kernel)) else {
                attributes::restore_with_readonly(kernel, snapshot);
                if self.job.stage == Stage::Everything
                    && self.summaries.of(kernel).reveals < Reveals::Outside
                {
                    loads::tag_before_writes(kernel);
                }
                continue;
            };
            let bound = room.bound(self.constraints(kernel), wanted, has_callees(kernel));
            attributes::bound_registers(kernel, bound, remarks);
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
            self.choices.get(&function).cloned().unwrap_or_default(),
        );
        policy.tests_overlap &= self.job.stage != Stage::Widen;
        policy
    }

    pub fn room(&self, function: Function) -> Room {
        self.rooms.get(&function).copied().unwrap_or_default()
    }
}
