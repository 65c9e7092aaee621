//! The options that every subcommand has, and the way from each kind of input to LLVM IR.

pub mod cuda;
mod ir;
pub mod libdevice;
mod mlir;
pub mod tools;

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use ptx_load_opt::llvm::tool::Unit;
use ptx_load_opt::options::Settings;
use ptx_load_opt::{Plan, PtxVersion};
use ptx_load_opt_timer::files;

use crate::program::Request;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    Ir,
    Cuda,
    Mlir,
}

#[derive(clap::Args)]
#[group(id = "input")]
pub struct Arguments {
    /// A .cu, .ll, .bc or .mlir file; - is standard input
    #[arg(value_name = "IN")]
    pub file: PathBuf,
    /// The GPU, as in sm_90 [default: the one that the input or the machine names, else sm_80]
    #[arg(long)]
    pub arch: Option<String>,
    /// The PTX version, as in 8.3 [default: the input's, else 7.4; at least what the GPU needs]
    #[arg(long, value_name = "VERSION")]
    pub ptx_version: Option<PtxVersion>,
    /// What the input is [default: by its extension, else ir]
    #[arg(short = 'x', long)]
    language: Option<Language>,
    /// Run LLVM's own pipeline first, at this level [default: 3 for CUDA and MLIR, 0 for IR]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(..=3))]
    level: Option<u8>,
    /// The plugin's options, applied after those in PTX_LOAD_OPT:
    /// guards=profitable|always|never; hints=auto|off; assume-noalias; assume-align=N;
    /// max-registers=N; ptxas=PROGRAM|off [default: the one in CUDA_PATH or on PATH]
    #[arg(long, value_name = "A;B", verbatim_doc_comment)]
    pub options: Vec<String>,
    /// Facts from ptx-launch-facts, in place of the input's own launch sites
    #[arg(long, value_name = "FILE")]
    facts: Option<PathBuf>,
    /// CUDA and MLIR: assert that no other file names this one's kernels, functions or variables
    #[arg(long, conflicts_with_all = ["facts", "no_launch_sites"])]
    pub whole_program: bool,
    /// CUDA and MLIR: the steps that one attempt to trace the launch sites may take [default: 1000000]
    #[arg(long, value_name = "N", conflicts_with_all = ["facts", "no_launch_sites"])]
    pub work_limit: Option<std::num::NonZeroUsize>,
    /// CUDA and MLIR: ignore the host code, so that the kernels are right for any launch
    #[arg(long)]
    no_launch_sites: bool,
    /// MLIR: take only the gpu.module of this name
    #[arg(long, value_name = "NAME")]
    gpu_module: Option<String>,
    /// Flags for clang or mlir-opt
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<OsString>,
}

pub struct Input {
    pub device: Unit,
    pub host: Option<Unit>,
    /// The level of LLVM's own pipeline, which is still to run.
    pub level: u8,
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

impl Arguments {
    pub fn name(&self) -> String {
        match files::is_standard(&self.file) {
            true => "<stdin>".into(),
            false => self.file.display().to_string(),
        }
    }

    pub fn language(&self) -> Language {
        self.language
            .unwrap_or(match extension(&self.file).as_str() {
                "cu" | "cuh" => Language::Cuda,
                "mlir" | "mlirbc" => Language::Mlir,
                _ => Language::Ir,
            })
    }

    /// Whether any option says how the input itself is compiled.
    pub fn steers_compilation(&self) -> bool {
        let given = [
            self.arch.is_some(),
            self.ptx_version.is_some(),
            self.language.is_some(),
            self.level.is_some(),
            self.facts.is_some(),
            self.work_limit.is_some(),
            self.gpu_module.is_some(),
        ];
        given.contains(&true)
            || self.whole_program
            || self.no_launch_sites
            || !self.flags.is_empty()
    }

    /// The optimizer's settings. The plan is read here too, so that a mistake in it shows at once.
    pub fn settings(&self, plan: Option<&Path>) -> Result<Settings> {
        let mut settings = Settings::from_environment().map_err(Error::msg)?;
        for text in &self.options {
            settings.apply(text).map_err(Error::msg)?;
        }
        settings.options.facts = self.facts.clone().or(settings.options.facts);
        settings.options.plan = plan.map(Path::to_owned).or(settings.options.plan);
        if let Some(plan) = settings
            .options
            .plan
            .as_deref()
            .filter(|plan| plan.is_file())
        {
            Plan::read(plan)?;
        }
        Ok(settings)
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        if !files::is_standard(&self.file) {
            return fs::read(&self.file);
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Any file may hold IR, so its name counts against it only once it fails to read as that.
    fn read_ir(&self, bytes: &[u8]) -> Result<Unit> {
        let name = self.name();
        let is_named_ir =
            self.language.is_some() || ["ll", "bc"].contains(&extension(&self.file).as_str());
        ir::read(bytes, &name).map_err(|error| match is_named_ir || ir::resembles(bytes) {
            true => error,
            false => anyhow!(
                "{name}: this input is of an unknown kind; expected CUDA (.cu), MLIR (.mlir) or LLVM IR (.ll, .bc). {}",
                ir::other_kind(&String::from_utf8_lossy(bytes)).unwrap_or("If it is one of them, say which with -x.".into())
            ),
        })
    }

    pub fn read(&self, request: Request, wants_host: bool) -> Result<Input> {
        let (name, language) = (self.name(), self.language());
        ensure!(
            language != Language::Ir || !self.whole_program,
            "{name}: --whole-program needs CUDA or MLIR; for IR, give --facts"
        );
        ensure!(
            language == Language::Mlir || self.gpu_module.is_none(),
            "{name}: --gpu-module needs MLIR"
        );
        let bytes = self
            .bytes()
            .with_context(|| format!("cannot read {name}"))?;
        let wants_host = wants_host && !self.no_launch_sites;
        match language {
            Language::Cuda => cuda::read(self, &bytes, request, wants_host),
            Language::Mlir => mlir::read(self, &bytes, request, wants_host),
            Language::Ir if self.flags.is_empty() => Ok(Input {
                device: self.read_ir(&bytes)?,
                host: None,
                level: self.level.unwrap_or(0),
            }),
            Language::Ir => {
                bail!("{name} is read as LLVM IR, so no tool would get the flags after --")
            }
        }
    }
}
