//! Assembles and loads PTX, and finds its kernels.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{fs, io, panic, thread};

use cudarc::driver::CudaContext;
use serde::{Deserialize, Serialize};

use crate::driver::{Attribute, Function, LoadedModule};
use crate::ptx::{self, Parameter};
use crate::{Error, Gpu, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assembler {
    /// The driver's own JIT.
    Driver,
    /// The ptxas at this path. Several of them run at once, and they always report spills.
    Ptxas(PathBuf),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    pub registers: u32,
    /// Each thread's local memory: spills, arrays and call frames.
    pub local_bytes: u32,
    /// Unknown where the driver took the code from its cache.
    pub spill_bytes: Option<u32>,
    pub max_block_threads: u32,
}

pub struct Module {
    loaded: LoadedModule,
    entries: BTreeMap<String, Vec<Parameter>>,
    spills: BTreeMap<String, u32>,
}

#[derive(Clone, Copy)]
pub struct Kernel<'a> {
    pub resources: Resources,
    pub(crate) function: Function<'a>,
    pub(crate) parameters: &'a [Parameter],
}

impl Gpu {
    /// Loads each text of PTX, on all of the host's cores. One that fails does not stop the others.
    pub fn load(&self, texts: &[&str], assembler: &Assembler) -> Vec<Result<Module>> {
        let (context, arch) = (&self.context, self.card().arch.as_str());
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut modules = Vec::new();
        // Twice the cores, so that they stay busy while the longest text of a batch finishes.
        for batch in texts.chunks(2 * cores) {
            thread::scope(|scope| {
                let start =
                    |&text| scope.spawn(move || Module::new(context, text, assembler, arch));
                for worker in batch.iter().map(start).collect::<Vec<_>>() {
                    modules.push(
                        worker
                            .join()
                            .unwrap_or_else(|cause| panic::resume_unwind(cause)),
                    );
                }
            });
        }
        modules
    }

    /// Loads the cubin that ptxas made of `text`. Its kernels' spills are unknown.
    pub fn load_cubin(&self, text: &str, cubin: &[u8]) -> Result<Module> {
        Ok(Module {
            loaded: LoadedModule::new(&self.context, cubin)?.0,
            entries: ptx::entries(text),
            spills: BTreeMap::new(),
        })
    }
}

impl Module {
    fn new(
        context: &Arc<CudaContext>,
        text: &str,
        assembler: &Assembler,
        arch: &str,
    ) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let (loaded, log) = match assembler {
            Assembler::Driver => LoadedModule::new(context, text.as_bytes())?,
            Assembler::Ptxas(ptxas) => {
                let (cubin, log) = assemble(ptxas, text, arch)
                    .map_err(|error| Error::Assemble(format!("{}: {error}", ptxas.display())))?;
                (LoadedModule::new(context, &cubin)?.0, log)
            }
        };
        Ok(Self {
            loaded,
            entries: ptx::entries(text),
            spills: ptx::spills(&log),
        })
    }

    /// The kernel with this name in the PTX, if there is one.
    pub fn kernel(&self, name: &str) -> Result<Option<Kernel<'_>>> {
        let Some(parameters) = self.entries.get(name) else {
            return Ok(None);
        };
        let function = self.loaded.function(name)?;
        let resources = Resources {
            registers: function.attribute(Attribute::CU_FUNC_ATTRIBUTE_NUM_REGS)?,
            local_bytes: function.attribute(Attribute::CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)?,
            spill_bytes: self.spills.get(name).copied(),
            max_block_threads: function
                .attribute(Attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        };
        Ok(Some(Kernel {
            resources,
            function,
            parameters,
        }))
    }
}

/// The cubin and the log.
fn assemble(ptxas: &Path, text: &str, arch: &str) -> io::Result<(Vec<u8>, String)> {
    let folder = tempfile::tempdir()?;
    let (input, cubin) = (
        folder.path().join("in.ptx"),
        folder.path().join("out.cubin"),
    );
    fs::write(&input, text)?;
    // ptxas takes PTX for `sm_90a` only under that name.
    let specific = format!("{arch}a");
    let arch = if text.contains(&format!(".target {specific}")) {
        &specific
    } else {
        arch
    };
    let output = Command::new(ptxas)
        .args(["-v", "-arch", arch])
        .arg(&input)
        .arg("-o")
        .arg(&cubin)
        .output()?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    if !output.status.success() {
        return Err(io::Error::other(format!(
            "{}\n{}",
            output.status,
            log.trim_end()
        )));
    }
    Ok((fs::read(cubin)?, log))
}
