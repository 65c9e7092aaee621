//! An input made ready for the optimizer, from which any number of builds can be made.

use std::sync::OnceLock;

use anyhow::{Context, Error, Result, ensure};
use ptx_load_opt::analysis::kernels::Kernels;
use ptx_load_opt::driver;
use ptx_load_opt::launch::{self, FactsFile};
use ptx_load_opt::llvm::tool::{Unit, exit_on_crash};
use ptx_load_opt::llvm::{Function, Module};
use ptx_load_opt::options::{Ptxas, Settings};
use ptx_load_opt::remarks::{Remark, Remarks};

use crate::input::{self, Input, tools};
use crate::names;
use crate::target::{self, Target};

/// What LLVM's pipelines run before the plugin's early stage.
const BEFORE_REPAIR: &str = "function(lower-expect,simplifycfg,sroa,early-cse)";

/// `<<<…>>>` calls one of these.
const LAUNCH_CALLS: [&str; 2] = ["__cudaPushCallConfiguration", "cudaConfigureCall"];

/// What a subcommand wants of the front end.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Stands in for `--arch`.
    pub arch: Option<&'a str>,
    pub wants_lines: bool,
}

pub struct Program {
    /// The input, as messages name it.
    pub name: String,
    pub target: Target,
    /// The module as the optimizer gets it. Each build parses it anew, on any thread.
    pub bitcode: Vec<u8>,
    /// What the plugin's early stage did to it.
    pub repairs: Vec<Remark>,
    pub facts: Option<FactsFile>,
    /// From the analysis of the host code.
    pub launch_remarks: Vec<Remark>,
    /// Set once a ptxas that the user did not name has failed.
    ptxas_failure: OnceLock<()>,
}

pub fn kernels(module: Module) -> Vec<Function> {
    let kernels = Kernels::find(module);
    let is_kernel =
        |function: &Function| kernels.is_kernel(*function) && !function.is_declaration();
    module.functions().filter(is_kernel).collect()
}

/// Runs the plugin's early stage on a copy, so that a module with nothing to repair stays as it is.
fn repair(unit: Unit, level: u8) -> Result<(Unit, Vec<Remark>), String> {
    let faulty = unit.clone();
    if level > 0 {
        faulty.run_passes(BEFORE_REPAIR, None, false)?;
    }
    let remarks = driver::repair(faulty.module()).emitted;
    Ok((if remarks.is_empty() { unit } else { faulty }, remarks))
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
        request
            .arch
            .map(target::check_arch)
            .transpose()
            .context(name.clone())?;
        let facts = settings.options.facts.as_deref().map(FactsFile::read);
        let facts = facts.transpose().map_err(Error::msg)?;
        let input = arguments.read(request, facts.is_none())?;
        Program::prepare(name.clone(), input, facts, request.arch, arguments).context(name)
    }

    fn prepare(
        name: String,
        input: Input,
        mut facts: Option<FactsFile>,
        arch: Option<&str>,
        arguments: &input::Arguments,
    ) -> Result<Program> {
        let Input {
            device,
            host,
            level,
        } = input;
        let target = Target::choose(&device, arch, arguments.ptx_version, level)?;
        ensure!(
            !kernels(device.module()).is_empty(),
            "there is no kernel here: no function is __global__ (in LLVM IR, ptx_kernel), and no such template is instantiated"
        );
        target.apply(&device)?;
        let is_missing = |f: &Function| {
            f.is_declaration() && f.as_value().is_used() && f.name().starts_with("__nv_")
        };
        if let Some(missing) = device
            .module()
            .functions()
            .find(is_missing)
            .map(Function::name)
        {
            eprintln!(
                "warning: {name}: {missing} is not defined, so the PTX must be linked with libdevice; \
                 clang and MLIR take that from CUDA_PATH"
            );
        }

        let mut launch_remarks = Remarks::default();
        if let Some(host) = host {
            facts = Some(launch::collect(
                host.module(),
                arguments.whole_program,
                &mut launch_remarks,
            ));
            // A file of kernels alone has missed nothing.
            let has = |name: &&str| host.module().function(name).is_some();
            if !LAUNCH_CALLS.iter().any(has) {
                launch_remarks
                    .emitted
                    .retain(|remark| remark.name != "NoLaunchFacts");
            }
        }
        let (device, repairs) = repair(device, level).map_err(Error::msg)?;
        if level > 0 {
            let (pipeline, machine) = (format!("default<O{level}>"), target.machine()?);
            device
                .run_passes(&pipeline, Some(&machine), level > 1)
                .map_err(Error::msg)?;
        }
        let bitcode = device.bitcode();
        // Old back ends remember a module's annotations by its address, which must not be reused.
        std::mem::forget(device);
        Ok(Program {
            name,
            target,
            bitcode,
            repairs,
            facts,
            launch_remarks: launch_remarks.emitted,
            ptxas_failure: OnceLock::new(),
        })
    }

    fn failure(&self, cause: String) -> Error {
        Error::msg(cause).context(self.name.clone())
    }

    /// The module without the optimizer. It has been repaired, since the back end can crash otherwise.
    pub fn stock(&self) -> Result<Unit> {
        Unit::parse(&self.bitcode, &self.name).map_err(Error::msg)
    }

    pub fn optimize(&self, settings: &Settings) -> Result<(Unit, Vec<Remark>)> {
        let is_open = settings.ptxas == Ptxas::Unstated && self.ptxas_failure.get().is_none();
        let Some(found) = tools::ptxas().filter(|_| is_open) else {
            return self.optimize_as_told(settings);
        };
        let mut measured = settings.clone();
        measured.ptxas = Ptxas::Program(found);
        self.optimize_as_told(&measured).or_else(|failure| {
            // The toolkit that happens to be here may be too old for this GPU.
            let unmeasured = self.optimize_as_told(settings)?;
            self.ptxas_failure.get_or_init(|| {
                eprintln!("warning: {failure:#}\nRegisters are bounded without it; ptxas=off does that silently.")
            });
            Ok(unmeasured)
        })
    }

    fn optimize_as_told(&self, settings: &Settings) -> Result<(Unit, Vec<Remark>)> {
        let (unit, machine) = (self.stock()?, self.target.machine()?);
        let remarks =
            driver::optimize_for(unit.module(), settings, self.facts.as_ref(), Some(&machine))
                .and_then(|remarks| unit.take_errors().map(|()| remarks))
                .map_err(|cause| self.failure(cause))?;
        (unit.verify()).map_err(|cause| {
            self.failure(format!(
                "internal error: the optimized IR is invalid: {cause}"
            ))
        })?;
        Ok((unit, remarks.emitted))
    }

    pub fn ptx(&self, unit: Unit) -> Result<String> {
        self.target
            .machine()?
            .ptx(unit)
            .map_err(|cause| self.failure(cause))
    }

    /// The symbols of the kernels that have these names, or of all if there is no name.
    pub fn select(&self, kernels: &[Function], names: &[String]) -> Result<Vec<String>> {
        let mut symbols: Vec<String> = kernels.iter().map(|kernel| kernel.name()).collect();
        let mut wanted = Vec::new();
        for name in names {
            wanted.extend(names::matching(&symbols, name).context(self.name.clone())?);
        }
        symbols.retain(|symbol| names.is_empty() || wanted.contains(symbol));
        Ok(symbols)
    }

    pub fn warn(&self, warnings: Vec<String>) {
        for warning in warnings {
            let warning = warning.trim_start_matches("ptx-load-opt: ");
            eprintln!("warning: {}: {warning}", self.name);
        }
    }
}
