//! Runs the passes over a module: reads their inputs, finds each kernel's room, and transforms it.

mod admission;
mod calls;
pub(crate) mod canonical;
mod choices;
mod cubin;
mod fit;
mod function;
mod infer;
pub(crate) mod namesakes;
pub(crate) mod pointers;
pub(crate) mod ptxas;
mod remedies;
mod reshape;
mod rounding;
mod run;
mod trials;

use std::sync::Once;

use crate::Error;
use crate::analysis::kernels::{Kernels, is_device_module, is_optimizable};
use crate::analysis::summary::Summaries;
use crate::launch::{self, FactsFile};
use crate::llvm::tool::{Machine, Unit};
use crate::llvm::{Module, Place};
use crate::options::Settings;
use crate::plan::file::PlanFile;
use crate::plan::legality::repairs;
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::saved::Saved;
use run::Run;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::driver::{optimize, repair};

const PRINT_PLAN: &str = "print<ptx-plan>";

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
#[derive(Clone, Copy)]
struct Job<'j> {
    stage: Stage,
    settings: &'j Settings,
    facts: Option<&'j FactsFile>,
    plan: &'j PlanFile,
    host: Host<'j>,
    /// Whether each function's plan is printed. No trial on ptxas has it set.
    prints_plans: bool,
}

/// The options, and what stands in for the files that they may name.
#[derive(Clone, Copy)]
pub(crate) struct Request<'r> {
    pub settings: &'r Settings,
    pub plan: Option<&'r PlanFile>,
    pub facts: Option<&'r FactsFile>,
    pub prints_plans: bool,
    /// Whether anybody reads why something was missed. The trials behind that take several more runs.
    pub explains_misses: bool,
}

/// The back end that will compile a module, as far as the host tells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Host<'h> {
    pub machine: Option<&'h Machine>,
    /// Whether it will run ptxas at its own level of optimization, as clang does.
    pub runs_ptxas: bool,
}

impl Host<'_> {
    /// The chip and the features that its machine names, or else the module; each may be empty.
    pub fn subtarget(self, module: Module) -> (String, String) {
        let (chip, features) = self.machine.map(Machine::subtarget).unwrap_or_default();
        let or_stated = |given: String, attribute: &str| {
            let mut functions = module.functions();
            let stated =
                || functions.find_map(|each| each.attribute_text(Place::Function, attribute));
            let given = Some(given).filter(|text| !text.is_empty());
            given.or_else(stated).unwrap_or_default()
        };
        (
            or_stated(chip, "target-cpu"),
            or_stated(features, "target-features"),
        )
    }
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

/// Runs what the pass `ptx-load-opt` runs.
pub(crate) fn run_everything(
    module: Module,
    request: Request<'_>,
    host: Host<'_>,
) -> Result<Remarks, Error> {
    let mut remarks = Remarks::default();
    run_stage(module, Stage::Everything, request, host, &mut remarks)?;
    Ok(remarks)
}

/// Runs what the pass `ptx-repair-args` runs, which must precede LLVM's own optimizations.
pub(crate) fn repair_early(module: Module) -> Remarks {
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
) -> Result<bool, Error> {
    start_logging();
    let mut remarks = Remarks::default();
    let stage = match name {
        "ptx-launch-facts" => {
            launch::write_facts(module, parameters, &mut remarks).map_err(Error::Facts)?;
            return Ok(false);
        }
        "ptx-unoptimized" => {
            explain_unoptimized(module, &mut remarks);
            return Ok(false);
        }
        "ptx-load-opt" | PRINT_PLAN => Stage::Everything,
        "ptx-repair-args" => Stage::Repair,
        "ptx-infer-args" => Stage::Infer,
        "ptx-guard" => Stage::Guard,
        "ptx-tag-loads" => Stage::Tag,
        "ptx-widen-loads" => Stage::Widen,
        "print<ptx-memory>" => Stage::Print,
        _ => return Err(Error::Internal("there is no such pass".into())),
    };
    let mut settings = Settings::from_environment().map_err(Error::Options)?;
    settings.apply(flag).map_err(Error::Options)?;
    settings.apply(parameters).map_err(Error::Options)?;
    let request = Request {
        settings: &settings,
        plan: None,
        facts: None,
        prints_plans: name == PRINT_PLAN,
        explains_misses: name != PRINT_PLAN && module.shows_misses(),
    };
    let host = Host {
        machine,
        runs_ptxas: true,
    };
    if request.prints_plans {
        return run_on_copy(module, request, host).map(|()| false);
    }
    run_stage(module, stage, request, host, &mut remarks)
}

/// The copy has a context of its own, so the host hears its warnings but none of its remarks.
fn run_on_copy(module: Module, request: Request<'_>, host: Host<'_>) -> Result<(), Error> {
    let copy = Unit::parse(&module.exact_bitcode(), "a copy").map_err(Error::Internal)?;
    run_everything(copy.module(), request, host)?;
    for warning in copy.take_warnings() {
        module.report_warning(&warning);
    }
    copy.take_errors().map_err(Error::Llvm)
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
    request: Request<'_>,
    host: Host<'_>,
    remarks: &mut Remarks,
) -> Result<bool, Error> {
    if !is_device_module(module) {
        return Ok(false);
    }
    if stage == Stage::Repair {
        return Ok(repair_module(module, remarks));
    }
    // Every file is read before anything changes.
    let (settings, options) = (request.settings, &request.settings.options);
    let stored = options.facts.as_deref().filter(|_| request.facts.is_none());
    let stored = stored
        .map(FactsFile::read)
        .transpose()
        .map_err(Error::Facts)?;
    let plan = match (request.plan, &options.plan) {
        (None, Some(path)) => PlanFile::read(path).map_err(Error::Plan)?,
        (given, _) => given.cloned().unwrap_or_default(),
    };
    let plan = namesakes::resolve(plan, module);
    let job = Job {
        stage,
        settings,
        facts: request.facts.or(stored.as_ref()),
        plan: &plan,
        host,
        prints_plans: false,
    };
    let launches = run::launches(module, &job)?;
    if stage == Stage::Print {
        pointers::print(&Run::new(module, &job, launches, remarks));
        return Ok(false);
    }
    if matches!(stage, Stage::Everything | Stage::Infer) {
        repair_module(module, remarks);
    }
    let folder = (settings.save.as_deref()).filter(|_| stage == Stage::Everything);
    let request = Request {
        plan: Some(job.plan),
        facts: job.facts,
        ..request
    };
    let saved = folder.and_then(|folder| Some((Saved::of(module, request, host)?, folder)));
    let room = fit::rooms(module, &job, remarks)?;
    if request.explains_misses {
        remarks.follow(remedies::advise(module, &job, &room)?);
    }
    let job = Job {
        prints_plans: request.prints_plans,
        ..job
    };
    Run::new(module, &job, launches, remarks).transform(room, remarks);
    if let Some((saved, folder)) = saved {
        saved.store(folder, module).map_err(Error::Options)?;
    }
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
        let mut found = repairs::of_loads(function);
        if kernels.is_kernel(function) && repairs::has_noalias(function) {
            let summaries = summaries.get_or_insert_with(|| Summaries::compute(module));
            found.extend(repairs::of_parameters(function, summaries.of(function)));
        }
        changed |= canonical::make_repairs(function, found, remarks);
    }
    changed
}
