//! The host's IR of a CUDA file. It is read for launch sites before the device code exists, and
//! then gets that code and the symbols of an object by nvcc, so that the two link together.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Error, Result};
use ptx_load_opt::launch::{self, FactsFile};
use ptx_load_opt::llvm::tool::Unit;
use ptx_load_opt::llvm::{Function, Value};
use ptx_load_opt::remarks::Remarks;

use super::steps;

/// Where clang puts the fatbin, of whole and of relocatable code.
const FATBIN_SECTIONS: [&str; 2] = [".nv_fatbin", "__nv_relfatbin"];
const MODULE_ID_SECTION: &str = "__nv_module_id";
/// nvlink joins these to a module's id.
const MODULE_SYMBOLS: [&str; 2] = ["__fatbinwrap", "__cudaRegisterLinkedBinary"];

pub struct HostModule(Unit);

impl HostModule {
    pub fn read(path: &Path) -> Result<HostModule> {
        let unit = Unit::parse(&steps::read(path)?, "clang's host IR");
        unit.map(HostModule).map_err(Error::msg)
    }

    /// The functions that stand for kernels, with the kernels' names.
    fn stubs(&self) -> impl Iterator<Item = (Function, String)> {
        let functions = self.0.module().functions();
        functions.filter_map(|stub| Some((stub, launch::kernel_of_stub(&stub.name())?)))
    }

    fn in_section(&self, names: &[&str]) -> Option<Value> {
        let mut globals = self.0.module().globals();
        globals.find(|global| names.contains(&global.section().as_str()))
    }

    pub fn calls_any(&self, prefix: &str) -> bool {
        (self.0.module().functions()).any(|function| function.name().starts_with(prefix))
    }

    /// `None` if every kernel can be launched from other files.
    pub fn launch_facts(
        &self,
        is_whole_program: bool,
        work_limit: Option<NonZeroUsize>,
        remarks: Option<&mut Remarks>,
    ) -> Option<FactsFile> {
        let is_closed =
            |(stub, _): (Function, _)| is_whole_program || stub.as_value().is_module_private();
        let has_any = self.stubs().any(is_closed);
        let collect = |remarks: &mut Remarks| {
            launch::collect_within(self.0.module(), is_whole_program, work_limit, remarks)
        };
        match remarks {
            Some(remarks) => Some(collect(remarks)).filter(|_| has_any),
            None => has_any.then(|| collect(&mut Remarks::default())),
        }
    }

    /// A file without device code has no fatbin to replace.
    pub fn embed(&self, fatbin: &[u8]) {
        if let Some(placeholder) = self.in_section(&FATBIN_SECTIONS) {
            self.0.replace_bytes(placeholder, fatbin);
        }
    }

    /// clang derives the id of relocatable code from the source's name alone, which two objects
    /// of one program may share.
    pub fn set_id(&self, unique: &str) -> Result<()> {
        let Some(holder) = self.in_section(&[MODULE_ID_SECTION]) else {
            return Ok(());
        };
        let old = holder.initializer().and_then(Value::as_text);
        let (old, new) = (
            old.context("clang's module id is no text")?,
            format!("__nv_{unique}"),
        );
        let module = self.0.module();
        for symbol in module
            .aliases()
            .chain(module.functions().map(Function::as_value))
        {
            if let Some(start) = symbol
                .name()
                .strip_suffix(&old)
                .filter(|it| MODULE_SYMBOLS.contains(it))
            {
                symbol.set_name(&format!("{start}{new}"));
            }
        }
        self.0.replace_bytes(holder, format!("{new}\0").as_bytes());
        Ok(())
    }

    /// Under nvcc a kernel's host symbol is its own name, and a template's may be kept to its file.
    pub fn name_stubs(&self, keeps_templates_private: bool) {
        for (stub, kernel) in self.stubs().collect::<Vec<_>>() {
            self.0.rename(stub, &kernel);
            if keeps_templates_private {
                self.0.keep_instance_private(stub);
            }
        }
    }

    /// The headers' macro reaches every call but those that clang writes for `<<<…>>>`.
    pub fn launch_into_thread_streams(&self) {
        if let Some(launch) = self.0.module().function("cudaLaunchKernel") {
            self.0.rename(launch, "cudaLaunchKernel_ptsz");
        }
    }

    pub fn bitcode(&self) -> Vec<u8> {
        self.0.bitcode()
    }
}
