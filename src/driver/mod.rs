//! Runs the passes over a module: analysis, plan and rewrite, stage by stage.

mod choices;
mod function;
mod infer;
mod pointers;

use std::collections::HashMap;
use std::sync::Once;

use crate::analysis::aliasing::Memory;
use crate::analysis::given::Given;
use crate::analysis::kernels::{Kernels, is_device_module, is_optimizable};
use crate::analysis::summary::Summaries;
use crate::launch::{self, FactsFile};
use crate::llvm::{Function, Module, Workspace};
use crate::options::Options;
use crate::plan::choices::{Choices, KernelChoices};
use crate::plan::limits::MAX_FUNCTION_SIZE;
use crate::plan::policy::Policy;
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::rewrite::{prepare, repair};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Everything,
    Repair,
    Infer,
    Guard,
    Tag,
    Widen,
    Print,
}

impl Stage {
    fn includes(self, part: Stage) -> bool {
        self == Stage::Everything || self == part
    }
}

/// What the stages share in one run over a module.
struct Run<'o> {
    module: Module,
    stage: Stage,
    options: &'o Options,
    workspace: Workspace,
    kernels: Kernels,
    summaries: Summaries,
    /// For each function that only ever starts a launch.
    launches: HashMap<Function, Given>,
    choices: HashMap<Function, KernelChoices>,
}

/// Starts the debug log that `PTX_LOAD_OPT_LOG` asks for.
pub fn start_logging() {
    static START: Once = Once::new();
    START.call_once(|| {
        let filter = env_logger::Env::new().filter_or("PTX_LOAD_OPT_LOG", "off");
        // A program that links this crate may have a logger already.
        env_logger::Builder::from_env(filter).try_init().ok();
    });
}

/// Runs what the pass `ptx-load-opt` runs. `facts` stand in for the file that the options may name.
pub fn optimize(
    module: Module,
    options: &Options,
    facts: Option<&FactsFile>,
) -> Result<Remarks, String> {
    let mut remarks = Remarks::default();
    run_stage(module, Stage::Everything, options, facts, &mut remarks).map(|_| remarks)
}

/// Runs what the pass `ptx-repair-args` runs, which must precede LLVM's own optimizations.
pub fn repair(module: Module) -> Remarks {
    let mut remarks = Remarks::default();
    if is_device_module(module) {
        repair_module(module, &Kernels::find(module), &mut remarks);
    }
    remarks
}

/// Runs one of the registered passes and returns whether the module may have changed.
/// Its `parameters` override the host's `flag`, which overrides the environment.
pub(crate) fn run_named_pass(
    module: Module,
    name: &str,
    flag: &str,
    parameters: &str,
) -> Result<bool, String> {
    start_logging();
    let stage = match name {
        "ptx-launch-facts" => {
            return launch::write_facts(module, parameters, &mut Remarks::default())
                .map(|()| false);
        }
        "ptx-load-opt" => Stage::Everything,
        "ptx-repair-args" => Stage::Repair,
        "ptx-infer-args" => Stage::Infer,
        "ptx-guard" => Stage::Guard,
        "ptx-tag-loads" => Stage::Tag,
        "ptx-widen-loads" => Stage::Widen,
        "print<ptx-memory>" => Stage::Print,
        _ => return Err("there is no such pass".into()),
    };
    let mut options = Options::from_environment()?;
    options.apply(flag)?;
    options.apply(parameters)?;
    run_stage(module, stage, &options, None, &mut Remarks::default())
}

fn run_stage(
    module: Module,
    stage: Stage,
    options: &Options,
    facts: Option<&FactsFile>,
    remarks: &mut Remarks,
) -> Result<bool, String> {
    if !is_device_module(module) {
        return Ok(false);
    }
    let kernels = Kernels::find(module);
    if stage == Stage::Repair {
        return Ok(repair_module(module, &kernels, remarks));
    }
    // Every file is read before anything changes.
    let stored = options
        .facts
        .as_deref()
        .filter(|_| facts.is_none())
        .map(FactsFile::read)
        .transpose()?;
    let plan = options
        .plan
        .as_deref()
        .map(Choices::read)
        .transpose()?
        .unwrap_or_default();
    let mut launches = HashMap::new();
    for kernel in module
        .functions()
        .filter(|&function| !function.is_declaration() && kernels.is_entry(function))
    {
        let known = facts
            .or(stored.as_ref())
            .map(|file| file.for_kernel(kernel))
            .transpose()?
            .flatten();
        launches.insert(
            kernel,
            Given {
                launches: known.unwrap_or_default(),
                assume_noalias: options.assume_noalias,
                assume_align: options.assume_align,
            },
        );
    }
    if matches!(stage, Stage::Everything | Stage::Infer) {
        repair_module(module, &kernels, remarks);
    }
    let (workspace, summaries) = (Workspace::default(), Summaries::compute(module));
    let mut run = Run {
        module,
        stage,
        options,
        workspace,
        kernels,
        summaries,
        launches,
        choices: HashMap::new(),
    };
    run.choices = choices::assign(&run, plan);
    if stage == Stage::Print {
        pointers::print(&run);
        return Ok(false);
    }
    run.explain_skipped(remarks);
    run.prepare();
    if stage.includes(Stage::Infer) {
        infer::run(&mut run, remarks);
    }
    if stage != Stage::Infer {
        run.functions()
            .into_iter()
            .for_each(|each| function::optimize(&run, each, remarks));
    }
    Ok(true)
}

fn repair_module(module: Module, kernels: &Kernels, remarks: &mut Remarks) -> bool {
    let mut summaries = None;
    let mut changed = false;
    for function in module
        .functions()
        .filter(|&function| is_optimizable(function))
    {
        changed |= repair::repair_loads(function, remarks);
        if kernels.is_kernel(function) && repair::has_noalias(function) {
            changed |= repair::repair_arguments(
                function,
                summaries.get_or_insert_with(|| Summaries::compute(module)),
                remarks,
            );
        }
    }
    changed
}

impl Run<'_> {
    fn why_skipped(&self, function: Function) -> Option<String> {
        if !is_optimizable(function) {
            return Some("it is marked optnone or naked".into());
        }
        if self
            .choices
            .get(&function)
            .is_some_and(|choices| choices.optimize == Some(false))
        {
            return Some("the plan says so".into());
        }
        function
            .instructions()
            .nth(MAX_FUNCTION_SIZE)
            .map(|_| format!("it has more than {MAX_FUNCTION_SIZE} instructions"))
    }

    fn explain_skipped(&self, remarks: &mut Remarks) {
        for function in self
            .module
            .functions()
            .filter(|function| !function.is_declaration())
        {
            if let Some(reason) = self.why_skipped(function) {
                remarks.emit(
                    function,
                    None,
                    Remark::new(
                        RemarkKind::Missed,
                        "Skipped",
                        format!("left the function alone: {reason}"),
                    ),
                );
            }
        }
    }

    /// The functions that may be changed and that touch memory.
    fn functions(&self) -> Vec<Function> {
        let has_accesses = |function: Function| {
            !self.summaries.of(function).reads.is_empty()
                || !self.summaries.of(function).writes.is_empty()
        };
        self.module
            .functions()
            .filter(|&function| has_accesses(function) && self.why_skipped(function).is_none())
            .collect()
    }

    fn prepare(&mut self) {
        let is_wrapper = |kernel: &Function| {
            self.stage == Stage::Everything && self.launches.contains_key(kernel)
        };
        for kernel in self.functions().into_iter().filter(is_wrapper) {
            prepare::inline_body(kernel, &self.summaries);
        }
        for function in self.functions() {
            prepare::promote_variables(&self.workspace, function);
            prepare::split_accesses(&self.workspace, function, &self.summaries);
        }
        self.summaries = Summaries::compute(self.module);
    }

    fn memory(&self, function: Function) -> Memory<'_> {
        Memory::new(
            self.workspace.analyze(function),
            &self.summaries,
            self.launches.get(&function),
        )
    }

    fn policy(&self, function: Function) -> Policy {
        let mut policy = Policy::new(
            function,
            self.options,
            self.choices.get(&function).cloned().unwrap_or_default(),
        );
        policy.tests_overlap &= self.stage != Stage::Widen;
        policy
    }
}
