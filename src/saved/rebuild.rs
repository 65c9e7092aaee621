//! Compiles a saved module, or one kernel of it, again, as its build did or with other choices.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Table;

use super::behaviour::{self, Description, can_change};
use super::{Saved, counting, in_ptx};
use crate::driver::pointers::defined_kernels;
use crate::driver::{self, Host, Request};
use crate::launch::FactsFile;
use crate::llvm::tool::{Machine, Unit, set_flags};
use crate::llvm::{Function, Value};
use crate::options::{Ptxas, Settings};
use crate::plan::file::PlanFile;
use crate::remarks::Remarks;
use crate::{Error, Kernel, Record};

/// What LLVM's pipelines run after the plugin.
const AFTER_PLUGIN: &str = "globaldce,constmerge";

pub struct Rebuilder<'a> {
    saved: &'a Saved,
    settings: Settings,
    machine: Machine,
    facts: Option<FactsFile>,
}

impl<'a> Rebuilder<'a> {
    /// Gives LLVM the build's flags, which cannot be taken back: use one module in a process.
    /// `ptxas` stands in for the one that the build asked, if it asked any.
    pub fn new(saved: &'a Saved, ptxas: &Path) -> Result<Rebuilder<'a>, Error> {
        let header = &saved.header;
        let mut settings = header.settings.clone();
        if let Ptxas::Program(program) = &mut settings.ptxas {
            *program = ptxas.to_owned();
        }
        let unit = saved.unit()?;
        let mut flags = settings.llvm_flags.clone();
        flags.extend((unit.data_layout().contains("p3:32")).then(|| "-nvptx-short-ptr".into()));
        set_flags(&flags);
        // `opt` has no level, and the `llc` after it has 2 by default.
        let level = if header.level > 0 { header.level } else { 2 };
        let triple = unit.module().triple();
        let machine = Machine::at_level(&triple, &header.chip, &header.features, level);
        let machine = machine.map_err(Error::Llvm)?;
        header.fusion.inspect(|&fusion| machine.set_fusion(fusion));
        let facts = header.facts.as_deref().map(FactsFile::parse).transpose();
        Ok(Rebuilder {
            saved,
            settings,
            machine,
            facts: facts.map_err(Error::Facts)?,
        })
    }

    pub fn describe(&self, kernel: &Kernel) -> Result<Description, Error> {
        let (whole, alone) = (self.saved.unit()?, self.saved.unit()?);
        let isolated = isolate(&alone, &kernel.symbol)?;
        Ok(behaviour::describe(isolated, find(&whole, &kernel.symbol)?))
    }

    pub fn stock(&self, kernel: &Kernel) -> Result<String, Error> {
        self.ptx(finish(self.saved.unit()?, kernel)?)
    }

    /// With the choices of a plan's table, whatever kernel that names.
    pub fn with(&self, kernel: &Kernel, entry: &str) -> Result<String, Error> {
        let choices = entries(entry)?.into_values().next().unwrap_or_default();
        self.ptx(self.optimize(kernel, choices)?)
    }

    /// Also gives that code with counters in its guards, if it has any.
    pub fn as_built(&self, kernel: &Kernel) -> Result<(String, Option<String>), Error> {
        let unit = self.optimize(kernel, self.saved.choices(kernel)?)?;
        let copy = unit.clone();
        let counting = counting::count_guards(copy.module()).then(|| self.ptx(copy));
        Ok((self.ptx(unit)?, counting.transpose()?))
    }

    /// Stock with counters in its loops, if it has any that load.
    pub fn counting_trips(&self, kernel: &Kernel) -> Result<Option<String>, Error> {
        let unit = finish(self.saved.unit()?, kernel)?;
        let counting = counting::count_trips(unit.module()).then(|| self.ptx(unit));
        counting.transpose()
    }

    fn ptx(&self, unit: Unit) -> Result<String, Error> {
        unit.verify().map_err(Error::Internal)?;
        self.machine.ptx(unit).map_err(Error::Llvm)
    }

    /// The other kernels stay in the module, since launch facts depend on them.
    fn optimize(&self, kernel: &Kernel, own: Table) -> Result<Unit, Error> {
        let (unit, mut entries) = (self.saved.unit()?, entries(&self.saved.header.plan)?);
        for other in defined_kernels(unit.module()) {
            entries.insert(other.name(), toml::toml! { optimize = false });
        }
        entries.insert(kernel.symbol.clone(), own);
        let entries = toml::to_string(&Entries { kernel: entries });
        let entries = entries.map_err(|error| Error::Plan(error.to_string()))?;
        self.run_plugin(&unit, &format!("{}{entries}", PlanFile::default()), false)?;
        finish(unit, kernel)
    }

    /// Does to all of a module what the build did to the saved one, and finds remedies too.
    pub fn optimize_whole(&self, unit: &Unit) -> Result<Vec<Record>, Error> {
        let remarks = self.run_plugin(unit, &self.saved.header.plan, true)?;
        Ok(remarks.into_records())
    }

    /// What the build's back end makes of a module.
    pub fn whole_ptx(&self, unit: Unit) -> Result<String, Error> {
        (unit.run_passes(AFTER_PLUGIN, None, false)).map_err(Error::Llvm)?;
        self.ptx(unit)
    }

    fn run_plugin(&self, unit: &Unit, plan: &str, explains_misses: bool) -> Result<Remarks, Error> {
        let plan = PlanFile::parse(plan).map_err(Error::Plan)?;
        let request = Request {
            settings: &self.settings,
            plan: Some(&plan),
            facts: self.facts.as_ref(),
            prints_plans: false,
            explains_misses,
        };
        let host = Host {
            machine: Some(&self.machine),
            runs_ptxas: self.saved.header.runs_ptxas,
        };
        let remarks = driver::run_everything(unit.module(), request, host)?;
        unit.take_errors().map_err(Error::Llvm)?;
        Ok(remarks)
    }
}

impl Saved {
    pub fn kernels(&self) -> Result<Vec<Kernel>, Error> {
        Ok(Kernel::all(self.unit()?.module()))
    }

    /// What the build's plan says of a kernel.
    pub fn choices(&self, kernel: &Kernel) -> Result<Table, Error> {
        let own = entries(&self.header.plan)?.remove(&kernel.symbol);
        Ok(own.unwrap_or_default())
    }
}

/// A plan's tables, as its file has them.
#[derive(Serialize, Deserialize)]
struct Entries {
    #[serde(default)]
    kernel: BTreeMap<String, Table>,
}

fn entries(plan: &str) -> Result<BTreeMap<String, Table>, Error> {
    let entries = toml::from_str::<Entries>(plan);
    Ok(entries
        .map_err(|error| Error::Plan(error.to_string()))?
        .kernel)
}

/// Makes one kernel ready for the back end.
fn finish(unit: Unit, kernel: &Kernel) -> Result<Unit, Error> {
    (unit.run_passes(AFTER_PLUGIN, None, false)).map_err(Error::Llvm)?;
    isolate(&unit, &kernel.symbol)?;
    Ok(unit)
}

fn find(unit: &Unit, symbol: &str) -> Result<Function, Error> {
    let lacking = || Error::Internal(format!("the saved module has lost {symbol}"));
    unit.module().function(symbol).ok_or_else(lacking)
}

/// Leaves only a kernel and what it needs, as a module that loads without any other.
fn isolate(unit: &Unit, symbol: &str) -> Result<Function, Error> {
    let (kernel, module) = (find(unit, symbol)?, unit.module());
    kernel.as_value().set_name(&in_ptx(symbol));
    loop {
        unit.retain(|each| each == kernel).map_err(Error::Llvm)?;
        let unused: Vec<Value> = module.globals().filter(|each| !each.is_used()).collect();
        if unused.is_empty() {
            break;
        }
        unused.into_iter().for_each(Value::erase_variable);
    }
    let is_elsewhere = |each: &Value| can_change(*each) && each.initializer().is_none();
    (module.globals().filter(is_elsewhere)).for_each(Value::define_variable);
    Ok(kernel)
}
