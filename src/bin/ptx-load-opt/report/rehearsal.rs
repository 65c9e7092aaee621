//! What the two kinds of compile command share when the report repeats one.
//!
//! clang runs twice with the plugin, which saves its module each time. The first run has debug info,
//! and ends there. The second is the build's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Error, Result, bail, ensure};
use ptx_load_opt::llvm::tool::Unit;
use ptx_load_opt::saved::{self, Saved};
use ptx_load_opt::{Kernel, Record, options};

use super::database::real;
use super::kernels::RegisterCounts;
use super::labels;
use crate::input::cuda::DEBUG_TYPES;
use crate::input::extension;
use crate::nvcc::path_option;

/// Why a file that compiles has nothing to describe.
#[derive(Debug, thiserror::Error)]
pub enum Skipped {
    #[error("it is not CUDA")]
    NotCuda,
    #[error("it has no kernels")]
    NoKernels,
    #[error("its command does not optimize device code")]
    Unoptimized,
}

pub struct Rehearsal<'a> {
    pub source: &'a Path,
    /// Which of the command's GPUs is wanted.
    pub arch: Option<&'a str>,
    /// As after `--kernel`.
    pub kernels: &'a [String],
    pub scratch: &'a Path,
}

pub struct Assembler {
    pub program: PathBuf,
    pub flags: Vec<String>,
}

/// What the build's own run made and used.
pub struct Rehearsed {
    pub arch: String,
    pub ptx: String,
    /// clang's, on standard error.
    pub messages: String,
    pub assembler: Option<Assembler>,
    pub launch_remarks: Vec<Record>,
    pub plan: Option<PathBuf>,
    /// Where the build itself saves modules.
    pub save: Option<PathBuf>,
}

impl Assembler {
    pub fn registers(&self, stock: &str, ptx: &str) -> Result<RegisterCounts> {
        let count = |ptx: &str| saved::registers(&self.program, self.flags.clone(), ptx);
        Ok([count(stock)?, count(ptx)?])
    }
}

fn saved_in(folder: &Path) -> Result<Option<Saved>> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let path = paths
        .into_iter()
        .find(|path| extension(path) == saved::EXTENSION);
    path.map(|path| Saved::read(&path).map_err(Error::msg))
        .transpose()
}

impl Rehearsal<'_> {
    pub fn is_source(&self, path: &Path) -> bool {
        real(path) == self.source
    }

    pub fn built_folder(&self) -> PathBuf {
        self.scratch.join("built")
    }

    fn annotated_folder(&self) -> PathBuf {
        self.scratch.join("annotated")
    }

    /// Makes a command that loads the plugin into the first run, where the plugin does little else.
    pub fn annotate<'c>(&self, clang: &'c mut Command) -> Result<&'c mut Command> {
        let save = path_option("save", &self.annotated_folder())?;
        clang
            .args(["-c", "-emit-llvm", "-w", "-fno-discard-value-names"])
            .args(DEBUG_TYPES);
        clang.args(["-mllvm", &format!("-ptx-load-opt=guards=never;{save}")]);
        Ok(clang.env_remove(options::VARIABLE))
    }

    /// After the first run, spares a file the second if none of its kernels is wanted. `bitcode`
    /// shows kernels that the plugin did not get to see.
    pub fn require_kernels(&self, bitcode: Option<&Path>) -> Result<()> {
        if self.annotated_folder().exists() {
            ensure!(
                self.kernels.is_empty() || self.may_have_wanted()?,
                Skipped::NoKernels
            );
            return Ok(());
        }
        let unit =
            bitcode.map(|path| Unit::parse(&fs::read(path)?, "clang's IR").map_err(Error::msg));
        match unit
            .transpose()?
            .is_some_and(|unit| !Kernel::all(unit.module()).is_empty())
        {
            true => bail!(Skipped::Unoptimized),
            false => bail!(Skipped::NoKernels),
        }
    }

    fn may_have_wanted(&self) -> Result<bool> {
        let unit = self.annotated()?.unit()?;
        let definitions = unit.module().keep_source_names();
        let may_be_wanted = |Kernel { symbol, .. }: &Kernel| {
            let lambda = definitions.get(symbol).and_then(|it| it.lambda.as_ref());
            let label = labels::of(symbol, lambda);
            self.kernels
                .iter()
                .any(|name| labels::may_fit(name, symbol, &label))
        };
        Ok(Kernel::all(unit.module()).iter().any(may_be_wanted))
    }

    pub fn built(&self) -> Result<Saved> {
        Ok(saved_in(&self.built_folder())?.ok_or(Skipped::Unoptimized)?)
    }

    pub fn annotated(&self) -> Result<Saved> {
        Ok(saved_in(&self.annotated_folder())?.ok_or(Skipped::NoKernels)?)
    }
}
