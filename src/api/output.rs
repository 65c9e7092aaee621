//! What the optimizer made of an input.

use super::backend::Backend;
use crate::llvm::tool::Unit;
use crate::{Error, Record};

/// A module, with what was decided about it. It stays on the thread that made it.
#[derive(Clone)]
pub struct Output {
    pub(super) unit: Unit,
    pub(super) backend: Backend,
    pub(super) remarks: Vec<Record>,
    pub(super) warnings: Vec<String>,
}

impl Output {
    /// LLVM IR, as text.
    pub fn ir(&self) -> String {
        self.unit.text()
    }

    /// LLVM IR, as bitcode.
    pub fn bitcode(&self) -> Vec<u8> {
        self.unit.bitcode()
    }

    /// Runs LLVM's back end, which uses the module up.
    pub fn into_ptx(self) -> Result<String, Error> {
        self.backend.machine()?.ptx(self.unit).map_err(Error::Llvm)
    }

    /// What was done, and what was not and why.
    pub fn remarks(&self) -> &[Record] {
        &self.remarks
    }

    /// Such as a choice of the plan that cannot be met.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same with only this kernel, and what it needs.
    pub fn extract(&self, kernel: &str) -> Result<Output, Error> {
        Ok(Output {
            unit: self.unit.extract(kernel).map_err(Error::Llvm)?,
            backend: self.backend.clone(),
            remarks: self.remarks.clone(),
            warnings: self.warnings.clone(),
        })
    }

    #[doc(hidden)]
    pub fn unit(&self) -> &Unit {
        &self.unit
    }
}
