//! Transforms copies of a module, and compiles and assembles them as the host will the real one.

use std::collections::HashMap;
use std::path::Path;

use super::Job;
use super::calls::with_callees;
use super::ptxas::{self, Assembled, Assembler};
use super::run::{self, Run};
use crate::analysis::kernels::Kernels;
use crate::analysis::summary::has_callees;
use crate::llvm::tool::{Machine, Unit};
use crate::llvm::{Function, Module, Value, space};
use crate::plan::room::Room;
use crate::remarks::Remarks;
use crate::{Error, PtxasFailure};

/// A changed kernel of one trial.
pub(super) struct Candidate {
    pub name: String,
    pub may_wait: bool,
    /// Its callees may be shared, and so change with the room of another kernel.
    pub has_callees: bool,
    pub has_own_limit: bool,
    /// Whether it is meant to have more registers and fewer threads.
    pub may_grow: bool,
    /// Its instructions, which tell whether less effort has changed it.
    pub size: usize,
}

pub(super) struct Trials<'t> {
    job: &'t Job<'t>,
    bitcode: Vec<u8>,
    machine: Machine,
    assembler: Assembler<'t>,
}

impl<'t> Trials<'t> {
    /// `None` if no GPU is named, so that there is nothing to assemble for.
    pub fn new(
        module: Module,
        job: &'t Job<'t>,
        program: &'t Path,
    ) -> Result<Option<Trials<'t>>, Error> {
        let host = job.host;
        let (chip, features) = host.subtarget(module);
        if !chip.starts_with("sm_") {
            return Ok(None);
        }
        let level = host.machine.map(Machine::level).filter(|_| host.runs_ptxas);
        Ok(Some(Trials {
            job,
            bitcode: module.exact_bitcode(),
            machine: Machine::like(host.machine, &module.triple(), &chip, &features)
                .map_err(Error::Llvm)?,
            assembler: Assembler {
                program,
                flags: ptxas::flags(&chip, level, job.settings),
            },
        }))
    }

    /// In a context of its own, so that the host hears none of its remarks and warnings.
    pub fn stock(&self) -> Result<Unit, Error> {
        Unit::parse(&self.bitcode, "a copy of the module").map_err(Error::Internal)
    }

    fn run(&self, unit: &Unit) -> Result<Run<'t>, Error> {
        let launches = run::launches(unit.module(), self.job)?;
        Ok(Run::new(
            unit.module(),
            self.job,
            launches,
            &mut Remarks::default(),
        ))
    }

    pub fn transform(
        &self,
        room: impl Fn(Function) -> Option<Room>,
    ) -> Result<(Unit, Vec<Candidate>), Error> {
        let unit = self.stock()?;
        let run = self.run(&unit)?;
        let describe = |&kernel: &Function| {
            let candidate = Candidate {
                name: kernel.name(),
                may_wait: run.summaries.conduct(kernel).may_wait,
                has_callees: false,
                has_own_limit: run.constraints(kernel).own_limit.is_some(),
                may_grow: run.policy(kernel).choices.depth.is_some()
                    || run.switches(kernel).lanes() > Some(1),
                size: 0,
            };
            (kernel, candidate)
        };
        let mut all: HashMap<Function, Candidate> = run.launches.keys().map(describe).collect();
        let changed = run.transform(room, &mut Remarks::default());
        let kernels = Kernels::find(unit.module());
        for (&kernel, candidate) in &mut all {
            candidate.may_grow |= kernels.register_limit(kernel).is_some();
            candidate.has_callees = has_callees(kernel);
            candidate.size = kernel.instructions().count();
        }
        Ok((
            unit,
            changed
                .iter()
                .filter_map(|kernel| all.remove(kernel))
                .collect(),
        ))
    }

    /// The kernels that have loops whose rounding depends on unrolling, and that ptxas assembles
    /// to the same bytes when it is forbidden to unroll those.
    pub fn staying_rolled(&self) -> Result<Vec<String>, Error> {
        let rolled = self.stock()?;
        let run = self.run(&rolled)?;
        let has_such_loops = |kernel: &Function| {
            run.launches.contains_key(kernel)
                && run.why_skipped(*kernel).is_none()
                && run.keep_rolled(*kernel)
        };
        let names: Vec<String> = rolled
            .module()
            .functions()
            .filter(has_such_loops)
            .map(Function::name)
            .collect();
        let mut staying = Vec::new();
        for name in names {
            let forbidden =
                Unit::parse(&rolled.module().exact_bitcode(), &name).map_err(Error::Internal)?;
            if self.assemble(forbidden, &[&name])?.cubin
                == self.assemble(self.stock()?, &[&name])?.cubin
            {
                staying.push(name);
            }
        }
        Ok(staying)
    }

    /// Assembles these kernels of a module.
    pub fn assemble(&self, unit: Unit, kernels: &[&String]) -> Result<Assembled, Error> {
        if kernels.is_empty() {
            return Ok(Assembled::default());
        }
        // PTX allows fewer names than the IR does.
        let mut names = HashMap::new();
        for (number, &name) in kernels.iter().enumerate() {
            let kernel = unit
                .module()
                .function(name)
                .expect("it is one of the module's");
            kernel.as_value().set_name(&format!("candidate_$_{number}"));
            let reached = Vec::from_iter(with_callees([kernel]).into_iter().map(Function::name));
            names.insert(kernel.name(), (name, reached));
        }
        unit.retain(|function| names.contains_key(&function.name()))
            .map_err(Error::Llvm)?;
        let is_external = |variable: Value| {
            variable.initializer().is_none() && variable.ty().address_space() != Some(space::SHARED)
        };
        let is_unlinked =
            |function: Function| function.is_declaration() && function.name().starts_with("__nv_");
        let needs_link =
            unit.module().globals().any(is_external) || unit.module().functions().any(is_unlinked);
        let ptx = self.machine.ptx(unit).map_err(Error::Llvm)?;
        let found = self.assembler.assemble(&ptx, needs_link)?;
        let is_relocatable = needs_link || ptxas::is_relocatable(&self.assembler.flags);
        let mut usage = HashMap::new();
        for (in_ptx, (name, reached)) in names {
            let Some(&(mut own)) = found.usage.get(&in_ptx) else {
                let kernel = name.clone();
                return Err(self.assembler.error(PtxasFailure::NoRegisters { kernel }));
            };
            let linked = reached.iter().filter_map(|it| found.unlinked.get(it));
            own.relocatable_registers = linked.copied().fold(own.relocatable_registers, i64::max);
            // Where the build is relocatable, there is no other figure.
            if is_relocatable {
                own.registers = own.relocatable_registers;
            }
            usage.insert(name.clone(), own);
        }
        Ok(Assembled { usage, ..found })
    }
}
