//! One run over a module. Each kernel that has room is transformed with private copies of its
//! callees, and then either gets its bound or, if it gained nothing, its old body back.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::calls::{with_callees, with_callers};
use super::canonical::{promote_variables, split_accesses};
use super::{Job, Stage, choices, function, infer};
use crate::Error;
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Given;
use crate::analysis::kernels::{Kernels, Target};
use crate::analysis::summary::{Summaries, callees, has_callees};
use crate::launch::LaunchSize;
use crate::llvm::{Function, Module, Snapshot, Workspace};
use crate::plan::cost::model::Model;
use crate::plan::file;
use crate::plan::function::{FunctionPlan, Skip, TAGGED_BY_LLC};
use crate::plan::legality::{canonical, tags};
use crate::plan::policy::Policy;
use crate::plan::room::{Bound, Constraints, Hazard, Room};
use crate::plan::switches::{Switches, Transform};
use crate::remarks::{Remarks, render};
use crate::rewrite::private::PrivateCallees;
use crate::rewrite::{attributes, prepare};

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
