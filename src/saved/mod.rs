//! The option `save=DIR`: keeps a module as the plugin got it, for `measure` and `tune`.
//!
//! A file is a header in TOML, a zero byte, and bitcode. Its name stands for all of that, and each
//! kernel gets a variable that leads to its path. So running code names the module that it was made
//! from, and no other can be taken for it.

mod behaviour;
mod counting;
mod rebuild;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::{fmt, fs};

use ptx_load_opt_protocol::{MARKER_PREFIX, PATH_PREFIX};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::driver::pointers::defined_kernels;
use crate::driver::{Host, Request, ptxas};
use crate::llvm::tool::{Machine, Unit};
use crate::llvm::{self, Module};
use crate::options::{Ptxas, Settings};

pub use crate::driver::ptxas::registers;
pub use behaviour::Description;
pub use rebuild::Rebuilder;

const VERSION: u32 = 1;
pub const EXTENSION: &str = "module";

/// All that the build knew, besides the module.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    llvm: u32,
    source: PathBuf,
    chip: String,
    features: String,
    /// The back end's, from 0 to 3; zero too if the host has none.
    level: i32,
    /// As LLVM numbers the settings of `-fp-contract`.
    fusion: Option<i32>,
    runs_ptxas: bool,
    plan: String,
    facts: Option<String>,
    /// They name no file but ptxas.
    settings: Settings,
}

pub struct Saved {
    header: Header,
    bitcode: Vec<u8>,
}

/// The back end rewrites what PTX does not allow in a name.
pub fn in_ptx(symbol: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    let spell = |c: char| match is_allowed(c) {
        true => c.to_string(),
        false => "_$_".to_owned(),
    };
    symbol.chars().map(spell).collect()
}

fn digest(of: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn is_marker(name: &str) -> bool {
    name.starts_with(MARKER_PREFIX)
}

impl Saved {
    /// `None` if there is no kernel to launch, or an earlier run of the pass has saved the module.
    pub(crate) fn of(module: Module, request: Request<'_>, host: Host<'_>) -> Option<Saved> {
        if defined_kernels(module).is_empty() || module.globals().any(|at| is_marker(&at.name())) {
            return None;
        }
        let mut settings = request.settings.clone();
        (settings.save, settings.options.plan, settings.options.facts) = (None, None, None);
        if let Ptxas::Program(program) = &mut settings.ptxas
            && program.components().count() > 1
            && let Ok(absolute) = path::absolute(&program)
        {
            *program = absolute;
        }
        let (chip, features) = host.subtarget(module);
        let header = Header {
            version: VERSION,
            llvm: llvm::MAJOR,
            source: path::absolute(module.source_name()).unwrap_or_default(),
            chip,
            features,
            level: host.machine.map_or(0, Machine::level),
            fusion: host.machine.map(Machine::fusion),
            runs_ptxas: host.runs_ptxas,
            plan: request.plan.cloned().unwrap_or_default().to_string(),
            facts: request.facts.map(ToString::to_string),
            settings,
        };
        let bitcode = module.exact_bitcode();
        Some(Saved { header, bitcode })
    }

    /// Writes the file, and marks the kernels of the module that was made from it.
    pub(crate) fn store(&self, folder: &Path, module: Module) -> Result<(), String> {
        let failure = |cause| format!("cannot save the module in {}: {cause}", folder.display());
        let path = self.write(folder).map_err(failure)?;
        let (path, tag) = (path.as_os_str().as_encoded_bytes(), digest(&path));
        module.add_variable(&format!("{PATH_PREFIX}{tag}"), module.byte_array(path));
        for kernel in defined_kernels(module) {
            let name = format!("{MARKER_PREFIX}{}", in_ptx(&kernel.name()));
            module.add_variable(&name, module.byte_array(tag.as_bytes()));
        }
        Ok(())
    }

    fn write(&self, folder: &Path) -> io::Result<PathBuf> {
        let header = toml::to_string(&self.header).map_err(io::Error::other)?;
        let bytes = [header.as_bytes(), &[0], &self.bitcode].concat();
        let stem = self.header.source.file_stem().unwrap_or_default();
        let stem: String = stem.to_string_lossy().chars().take(40).collect();
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        let name = format!("{stem}-{}-{}.{EXTENSION}", self.header.chip, digest(&bytes));
        let path = folder.canonicalize()?.join(name);
        // Another build may write the same file at the same time.
        let mut draft = tempfile::Builder::new()
            .permissions(PermissionsExt::from_mode(0o666))
            .tempfile_in(folder)?;
        draft.write_all(&bytes)?;
        draft.persist(&path)?;
        Ok(path)
    }

    pub fn read(path: &Path) -> Result<Saved, String> {
        let failure = |cause: &dyn fmt::Display| format!("{}: {cause}", path.display());
        let damaged = || failure(&"this is not a saved module, or it is damaged; build again");
        let bytes = fs::read(path).map_err(|error| failure(&error))?;
        let end = bytes
            .iter()
            .position(|&byte| byte == 0)
            .ok_or_else(damaged)?;
        let table: toml::Table = toml::from_slice(&bytes[..end]).map_err(|_| damaged())?;
        let version = table.get("version").ok_or_else(damaged)?;
        if version.as_integer() != Some(VERSION.into()) {
            return Err(failure(&format!(
                "it has version {version}, but this ptx-load-opt reads version {VERSION}"
            )));
        }
        let header: Header = table.try_into().map_err(|_| damaged())?;
        if header.llvm != llvm::MAJOR {
            return Err(failure(&format!(
                "it was built with LLVM {}, but this ptx-load-opt has LLVM {}",
                header.llvm,
                llvm::MAJOR
            )));
        }
        let bitcode = bytes[end + 1..].to_vec();
        Ok(Saved { header, bitcode })
    }

    pub fn unit(&self) -> Result<Unit, Error> {
        Unit::parse(&self.bitcode, "the saved module").map_err(Error::Llvm)
    }

    pub fn source(&self) -> &Path {
        &self.header.source
    }

    /// As in `sm_90`; empty if the build named none.
    pub fn chip(&self) -> &str {
        &self.header.chip
    }

    pub fn ptxas(&self) -> Option<&Path> {
        match &self.header.settings.ptxas {
            Ptxas::Program(program) => Some(program),
            _ => None,
        }
    }

    /// What the build gave ptxas.
    pub fn ptxas_flags(&self) -> Vec<String> {
        let Header { chip, settings, .. } = &self.header;
        let level = Some(self.header.level).filter(|_| self.header.runs_ptxas);
        ptxas::flags(chip, level, settings)
    }

    /// Whether its cubin went through nvlink.
    pub fn is_relocatable(&self) -> bool {
        ptxas::is_relocatable(&self.header.settings.ptxas_flags)
    }
}
