//! Runs the passes over a module: reads their inputs, finds each kernel's room, and transforms it.

mod choices;
mod fit;
mod function;
mod infer;
mod pointers;
mod ptxas;
mod run;
mod trials;

use std::sync::Once;

use crate::analysis::kernels::{Kernels, is_device_module, is_optimizable};
use crate::analysis::summary::Summaries;
use crate::launch::{self, FactsFile};
use crate::llvm::Module;
use crate::llvm::tool::Machine;
use crate::options::{Options, Ptxas, Settings};
use crate::plan::choices::Choices;
use crate::plan::room::Room;
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::rewrite::repair;
use run::Run;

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

/// What one pass has been asked to do. It holds for a module and for every copy of it.
struct Job<'j> {
    stage: Stage,
    settings: &'j Settings,
    facts: Option<&'j FactsFile>,
    plan: Choices,
}

/// The back end that will compile a module, as far as the host tells.
#[derive(Clone, Copy, Default)]
struct Host<'h> {
    machine: Option<&'h Machine>,
    /// Whether it will run ptxas at its own level of optimization, as clang does.
    runs_ptxas: bool,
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
    optimize_for(module, &options.clone().into(), facts, None)
}

/// `optimize` for a module that `machine` will compile.
#[doc(hidden)]
pub fn optimize_for(
    module: Module,
    settings: &Settings,
    facts: Option<&FactsFile>,
    machine: Option<&Machine>,
) -> Result<Remarks, String> {
    let (mut remarks, runs_ptxas) = (Remarks::default(), false);
    let host = Host {
        machine,
        runs_ptxas,
    };
    run_stage(
        module,
        Stage::Everything,
        settings,
        facts,
        host,
        &mut remarks,
    )
    .map(|_| remarks)
}

/// Runs what the pass `ptx-repair-args` runs, which must precede LLVM's own optimizations.
pub fn repair(module: Module) -> Remarks {
    let mut remarks = Remarks::default();
    if is_device_module(module) {
        repair_module(module, &mut remarks);
    }
    remarks
}

/// Runs one of the registered passes and returns whether the module may have changed.
/// Its `parameters` override the host's `flag`, which overrides the environment.
pub(crate) fn run_named_pass(
    module: Module,
    machine: Option<&Machine>,
    name: &str,
    flag: &str,
    parameters: &str,
) -> Result<bool, String> {
    start_logging();
    let mut remarks = Remarks::default();
    let stage = match name {
        "ptx-launch-facts" => {
            return launch::write_facts(module, parameters, &mut remarks).map(|()| false);
        }
        "ptx-unoptimized" => {
            explain_unoptimized(module, &mut remarks);
            return Ok(false);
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
    let mut settings = Settings::from_environment()?;
    settings.apply(flag)?;
    settings.apply(parameters)?;
    let runs_ptxas = true;
    run_stage(
        module,
        stage,
        &settings,
        None,
        Host {
            machine,
            runs_ptxas,
        },
        &mut remarks,
    )
}

fn explain_unoptimized(module: Module, remarks: &mut Remarks) {
    let kernels = Kernels::find(module);
    let defined = module
        .functions()
        .filter(|function| !function.is_declaration());
    for kernel in
        defined.filter(|&function| is_device_module(module) && kernels.is_kernel(function))
    {
        let remark = Remark::new(
            RemarkKind::Missed,
            "Skipped",
            "left the function alone: nothing runs at -O0",
        );
        remarks.emit(
            kernel,
            None,
            remark.with_remedy(Some("compile with -O1 or higher")),
        );
    }
}

fn run_stage(
    module: Module,
    stage: Stage,
    settings: &Settings,
    facts: Option<&FactsFile>,
    host: Host<'_>,
    remarks: &mut Remarks,
) -> Result<bool, String> {
    if !is_device_module(module) {
        return Ok(false);
    }
    if stage == Stage::Repair {
        return Ok(repair_module(module, remarks));
    }
    // Every file is read before anything changes.
    let options = &settings.options;
    let stored = options.facts.as_deref().filter(|_| facts.is_none());
    let stored = stored.map(FactsFile::read).transpose()?;
    let plan = options.plan.as_deref().map(Choices::read).transpose()?;
    let job = Job {
        stage,
        settings,
        facts: facts.or(stored.as_ref()),
        plan: plan.unwrap_or_default(),
    };
    let launches = run::launches(module, &job)?;
    if stage == Stage::Print {
        pointers::print(&Run::new(module, &job, launches, remarks));
        return Ok(false);
    }
    if matches!(stage, Stage::Everything | Stage::Infer) {
        repair_module(module, remarks);
    }
    let fitted = match &settings.ptxas {
        Ptxas::Program(program) => fit::search(module, &job, program, host, remarks)?,
        _ => None,
    };
    let room = |kernel| {
        fitted
            .as_ref()
            .map_or(Some(Room::default()), |fitted| fitted.room(kernel))
    };
    Run::new(module, &job, launches, remarks).transform(room, remarks);
    Ok(true)
}

fn repair_module(module: Module, remarks: &mut Remarks) -> bool {
    let kernels = Kernels::find(module);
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
