//! The optimizer, and what it can be told beside the code.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::{Input, Output, input};
use crate::driver::{self, Host, Request};
use crate::launch::{self, FactsFile};
use crate::llvm::Module;
use crate::llvm::tool::Machine;
use crate::options::Settings;
use crate::plan::choices::Choices;
use crate::plan::file::PlanFile;
use crate::remarks::Remarks;
use crate::{Error, Record};

/// Does what the pass `ptx-load-opt` does. It reads no variable of the environment, and opens no
/// file and starts no process unless an option names one.
#[derive(Clone, Debug, Default)]
pub struct Optimizer {
    settings: Settings,
    plan: Option<Plan>,
    facts: Option<Facts>,
    explains_misses: bool,
}

impl Optimizer {
    /// With the default options.
    pub fn new() -> Optimizer {
        Optimizer::default()
    }

    /// Applies options as the plugin spells them, such as `guards=always;hints=off`.
    pub fn options(mut self, text: &str) -> Result<Optimizer, Error> {
        self.settings.apply(text).map_err(Error::Options)?;
        Ok(self)
    }

    /// Stands in for the option `plan=FILE`.
    pub fn plan(mut self, plan: Plan) -> Optimizer {
        self.plan = Some(plan);
        self
    }

    /// Stands in for the option `facts=FILE`.
    pub fn facts(mut self, facts: Facts) -> Optimizer {
        self.facts = Some(facts);
        self
    }

    /// Whether the remark of a miss gets its remedy, and says why no guard makes up for it. Each remedy
    /// is tried on a copy, so this takes several times as long. It changes no code, and is off at first.
    pub fn remedies(mut self, are_wanted: bool) -> Optimizer {
        self.explains_misses = are_wanted;
        self
    }

    /// Optimizes a copy of the input.
    pub fn optimize(&self, input: &Input) -> Result<Output, Error> {
        let (mut output, machine) = (input.stock()?, input.backend.machine()?);
        let host = Host {
            machine: Some(&machine),
            runs_ptxas: false,
        };
        let remarks = self.run(output.unit.module(), host)?;
        output.unit.take_errors().map_err(Error::Llvm)?;
        let invalid = |cause| Error::Internal(format!("the optimized IR is invalid: {cause}"));
        output.unit.verify().map_err(invalid)?;
        output.remarks.extend(remarks.into_records());
        output.warnings = output.unit.take_warnings();
        Ok(output)
    }

    /// Changes a module in place, exactly as the plugin does in a host that has this machine.
    #[doc(hidden)]
    pub fn run_as_plugin(&self, module: Module, machine: &Machine) -> Result<Remarks, Error> {
        let host = Host {
            machine: Some(machine),
            runs_ptxas: true,
        };
        self.run(module, host)
    }

    pub(crate) fn run(&self, module: Module, host: Host<'_>) -> Result<Remarks, Error> {
        let request = Request {
            settings: &self.settings,
            plan: self.plan.as_ref().map(|plan| &plan.0),
            facts: self.facts.as_ref().map(|facts| &facts.0),
            prints_plans: false,
            explains_misses: self.explains_misses,
        };
        driver::run_everything(module, request, host)
    }
}

impl From<Settings> for Optimizer {
    fn from(settings: Settings) -> Optimizer {
        Optimizer {
            settings,
            ..Optimizer::default()
        }
    }
}

/// Choices for each kernel and argument. It is parsed from, and shown as, a plan file's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan(PlanFile);

impl FromStr for Plan {
    type Err = Error;

    fn from_str(text: &str) -> Result<Plan, Error> {
        let failure = |cause| Error::Plan(format!("plan: {cause}"));
        PlanFile::parse(text).map(Plan).map_err(failure)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Plan {
    /// Reads a plan file.
    pub fn read(path: &Path) -> Result<Plan, Error> {
        PlanFile::read(path).map(Plan).map_err(Error::Plan)
    }
}

impl From<Choices> for Plan {
    fn from(choices: Choices) -> Plan {
        Plan(choices.into())
    }
}

/// What holds at every launch of some kernels. It is parsed from, and shown as, a facts file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts(FactsFile);

impl Facts {
    /// Proves them from the host's IR, and says what it could not prove. `is_whole_program` asserts
    /// that no code outside that IR names anything in it but `main`.
    pub fn prove(host_ir: &[u8], is_whole_program: bool) -> Result<(Facts, Vec<Record>), Error> {
        let host = input::parse(host_ir, "the host's IR")?;
        let triple = host.module().triple();
        if triple.starts_with("nvptx") {
            return Err(Error::NotHostIr { triple });
        }
        let mut remarks = Remarks::default();
        let facts = launch::collect(host.module(), is_whole_program, &mut remarks);
        Ok((Facts(facts), remarks.into_records()))
    }
}

impl FromStr for Facts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Facts, Error> {
        let failure = |cause| Error::Facts(format!("the text of the facts {cause}"));
        FactsFile::parse(text).map(Facts).map_err(failure)
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl From<FactsFile> for Facts {
    fn from(file: FactsFile) -> Facts {
        Facts(file)
    }
}
