//! An input made ready for the optimizer, from which any number of builds can be made.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::{Context, Error, Result};
use ptx_load_opt::launch::{self, FactsFile};
use ptx_load_opt::llvm::tool::{Unit, exit_on_crash, explain_unselectable};
use ptx_load_opt::llvm::{Definition, Module};
use ptx_load_opt::options::{Ptxas, Settings};
use ptx_load_opt::remarks::Remarks;
use ptx_load_opt::{Error as Failure, Facts, Input, Optimizer, Output, Plan, Record, Target};

use crate::input::{self, Language, libdevice, tools};
use crate::names;

/// `<<<…>>>` calls one of these.
const LAUNCH_CALLS: [&str; 2] = ["__cudaPushCallConfiguration", "cudaConfigureCall"];

/// What a subcommand wants of the front end.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Stands in for `--arch`.
    pub arch: Option<&'a str>,
    /// Lines and names, in [`Program::annotated`].
    pub wants_source: bool,
    /// The subcommand itself looks for calls of libdevice in the PTX.
    pub checks_ptx: bool,
}

pub struct Program {
    /// The input, as messages name it.
    pub name: String,
    pub input: Input,
    /// The same with the source's lines and names, if they were wanted and it has any.
    pub annotated: Option<Input>,
    pub definitions: HashMap<String, Definition>,
    pub facts: Option<Facts>,
    /// From the analysis of the host code.
    pub launch_remarks: Vec<Record>,
    /// What to say if the back end lacks a mathematical function.
    math_advice: Option<String>,
    /// Set once a ptxas that the user did not name has failed.
    ptxas_failure: OnceLock<()>,
}

/// Adds the flag that helps, which the library cannot know.
fn with_advice(failure: Failure) -> Error {
    match failure {
        Failure::UnknownArch { .. } => Error::new(failure).context("choose another with --arch"),
        Failure::UnknownPtxVersion(_) => {
            Error::msg(format!("{failure}; choose another with --ptx-version"))
        }
        _ => failure.into(),
    }
}

fn launch_sites(host: Module, arguments: &input::Arguments) -> (FactsFile, Vec<Record>) {
    let mut remarks = Remarks::default();
    let facts = launch::collect_within(
        host,
        arguments.whole_program,
        arguments.work_limit,
        &mut remarks,
    );
    let mut remarks = remarks.into_records();
    // A file of kernels alone has missed nothing.
    if LAUNCH_CALLS
        .iter()
        .all(|name| host.function(name).is_none())
    {
        remarks.retain(|record| record.remark.name != "NoLaunchFacts");
    }
    (facts, remarks)
}

impl Program {
    pub fn load(
        arguments: &input::Arguments,
        settings: &Settings,
        request: Request,
    ) -> Result<Program> {
        let name = arguments.name();
        exit_on_crash(format!("error: {name}: "));
        let request = Request {
            arch: arguments.arch.as_deref().or(request.arch),
            ..request
        };
        let target = request.arch.map(Target::new).transpose();
        let mut target = target.context(name.clone())?.unwrap_or_default();
        if let Some(version) = arguments.ptx_version {
            target = target.ptx_version(version);
        }
        let facts = settings.options.facts.as_deref().map(FactsFile::read);
        let facts = facts.transpose().map_err(Error::msg)?;

        let read = arguments.read(request, facts.is_none())?;
        let math_advice = libdevice::advice(read.device.module());
        if let Some(advice) = math_advice.clone() {
            explain_unselectable(advice);
        }
        let target = target.level(read.level);
        let prepare = |unit: Unit| {
            let input = Input::from_unit(unit, &name, &target);
            input.map_err(with_advice).context(name.clone())
        };
        let annotated = request.wants_source.then(|| read.device.clone());
        let definitions = annotated
            .as_ref()
            .map(|unit| unit.module().keep_source_names());
        let definitions = definitions.unwrap_or_default();
        if request.wants_source && arguments.language() != Language::Ir {
            read.device.module().strip_debug_info();
        }
        let input = prepare(read.device)?;
        let annotated = annotated
            .filter(|_| !definitions.is_empty())
            .map(prepare)
            .transpose()?;
        if let Some(missing) = input.missing_function().filter(|_| !request.checks_ptx) {
            eprintln!("warning: {name}: {}", libdevice::lacks(missing));
        }
        let proved = (read.host).map(|host| launch_sites(host.module(), arguments));
        let (proved, launch_remarks) = proved.unzip();
        Ok(Program {
            name,
            input,
            annotated,
            definitions,
            facts: facts.or(proved).map(Facts::from),
            launch_remarks: launch_remarks.unwrap_or_default(),
            math_advice,
            ptxas_failure: OnceLock::new(),
        })
    }

    pub fn stock(&self) -> Result<Output> {
        self.input.stock().context(self.name.clone())
    }

    /// `plan` stands in for the one that the settings may name.
    pub fn optimize(&self, settings: &Settings, plan: Option<&Plan>) -> Result<Output> {
        self.run(&self.input, settings, plan, false)
    }

    /// The same for the input or [`Program::annotated`], with a remedy for each miss that has one.
    pub fn explain(&self, input: &Input, settings: &Settings) -> Result<Output> {
        self.run(input, settings, None, true)
    }

    fn run(
        &self,
        input: &Input,
        settings: &Settings,
        plan: Option<&Plan>,
        wants_remedies: bool,
    ) -> Result<Output> {
        let optimize = |settings: Settings| {
            let mut optimizer = Optimizer::from(settings).remedies(wants_remedies);
            if let Some(facts) = &self.facts {
                optimizer = optimizer.facts(facts.clone());
            }
            if let Some(plan) = plan {
                optimizer = optimizer.plan(plan.clone());
            }
            optimizer.optimize(input).context(self.name.clone())
        };
        let is_open = settings.ptxas == Ptxas::Unstated && self.ptxas_failure.get().is_none();
        let Some(found) = tools::ptxas().filter(|_| is_open) else {
            return optimize(settings.clone());
        };
        let mut measured = settings.clone();
        measured.ptxas = Ptxas::Program(found);
        optimize(measured).or_else(|failure| {
            // The toolkit that happens to be here may be too old for this GPU.
            let unmeasured = optimize(settings.clone())?;
            self.ptxas_failure.get_or_init(|| {
                eprintln!("warning: {failure:#}\nRegisters are bounded without it; ptxas=off does that silently.")
            });
            Ok(unmeasured)
        })
    }

    pub fn ptx(&self, output: Output) -> Result<String> {
        let explain = |failure: Failure| match &self.math_advice {
            Some(advice) if failure.to_string().contains("libcall") => {
                Error::msg(format!("{failure}\n{advice}"))
            }
            _ => failure.into(),
        };
        (output.into_ptx().map_err(explain)).context(self.name.clone())
    }

    /// The symbols of the kernels that have these names, or of all if there is no name.
    pub fn select(&self, names: &[String]) -> Result<Vec<String>> {
        let kernels = self.input.kernels().iter();
        let mut symbols: Vec<String> = kernels.map(|kernel| kernel.symbol.clone()).collect();
        let mut wanted = Vec::new();
        for name in names {
            wanted.extend(names::matching(&symbols, name).context(self.name.clone())?);
        }
        symbols.retain(|symbol| names.is_empty() || wanted.contains(symbol));
        Ok(symbols)
    }

    pub fn warn(&self, warnings: &[String]) {
        for warning in warnings {
            let warning = warning.trim_start_matches("ptx-load-opt: ");
            eprintln!("warning: {}: {warning}", self.name);
        }
    }
}
