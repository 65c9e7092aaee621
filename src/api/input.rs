//! Device code made ready for the optimizer.

use std::hash::{Hash, Hasher};

use super::backend::Backend;
use super::{Output, Target};
use crate::driver::{self, pointers};
use crate::llvm::Function;
use crate::llvm::tool::Unit;
use crate::{Error, Kernel, Record};

/// What LLVM's pipelines run before the plugin's early stage.
const BEFORE_REPAIR: &str = "function(lower-expect,simplifycfg,sroa,early-cse)";

/// A module as the optimizer gets it. Any number of outputs can be made from it, on any thread.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    pub(super) backend: Backend,
    bitcode: Vec<u8>,
    kernels: Vec<Kernel>,
    /// What the plugin's early stage did to it.
    repairs: Vec<Record>,
    missing_function: Option<String>,
}

/// Reads LLVM IR, as text or bitcode, and verifies it.
pub(super) fn parse(ir: &[u8], name: &str) -> Result<Unit, Error> {
    let unit = Unit::parse(ir, name).map_err(Error::InvalidIr)?;
    let invalid = |cause| Error::InvalidIr(format!("{name}: invalid IR: {cause}"));
    unit.verify().map_err(invalid)?;
    Ok(unit)
}

/// Runs the plugin's early stage on a copy, so that a module with nothing to repair stays as it is.
fn repair(unit: Unit, level: u8) -> Result<(Unit, Vec<Record>), Error> {
    let faulty = unit.clone();
    if level > 0 {
        (faulty.run_passes(BEFORE_REPAIR, None, false)).map_err(Error::Llvm)?;
    }
    let repairs = driver::repair_early(faulty.module()).into_records();
    Ok((if repairs.is_empty() { unit } else { faulty }, repairs))
}

impl Input {
    /// Reads LLVM IR, as text or bitcode. Messages call it `name`.
    pub fn new(ir: &[u8], name: &str, target: &Target) -> Result<Input, Error> {
        Input::from_unit(parse(ir, name)?, name, target)
    }

    /// For a module that has been read and verified.
    #[doc(hidden)]
    pub fn from_unit(unit: Unit, name: &str, target: &Target) -> Result<Input, Error> {
        let backend = Backend::choose(&unit, target)?;
        if pointers::defined_kernels(unit.module()).is_empty() {
            return Err(Error::NoKernel);
        }
        backend.apply(&unit)?;
        let is_missing = |each: &Function| {
            each.is_declaration() && each.as_value().is_used() && each.name().starts_with("__nv_")
        };
        let missing_function = unit.module().functions().find(is_missing);
        let missing_function = missing_function.map(Function::name);
        let level = backend.level;
        let (unit, repairs) = repair(unit, level)?;
        if level > 0 {
            let (pipeline, machine) = (format!("default<O{level}>"), backend.machine()?);
            (unit.run_passes(&pipeline, Some(&machine), level > 1)).map_err(Error::Llvm)?;
        }
        let (bitcode, kernels) = (unit.bitcode(), Kernel::all(unit.module()));
        backend.machine()?.forget_annotations(unit.module());
        Ok(Input {
            name: name.to_owned(),
            backend,
            bitcode,
            kernels,
            repairs,
            missing_function,
        })
    }

    /// The GPU that it is compiled for.
    pub fn arch(&self) -> &str {
        &self.backend.arch
    }

    /// Its kernels, in the module's order.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// A function of libdevice that it calls but lacks. Its PTX must then be linked with that.
    pub fn missing_function(&self) -> Option<&str> {
        self.missing_function.as_deref()
    }

    /// The code without the optimizer. A `noalias` that its kernel contradicts has been removed
    /// all the same, since the back end can crash on one.
    pub fn stock(&self) -> Result<Output, Error> {
        Ok(Output {
            unit: Unit::parse(&self.bitcode, &self.name).map_err(Error::Internal)?,
            backend: self.backend.clone(),
            remarks: self.repairs.clone(),
            warnings: Vec::new(),
        })
    }
}

/// Inputs that hash alike give the same outputs.
impl Hash for Input {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.bitcode, &self.backend).hash(state);
    }
}
