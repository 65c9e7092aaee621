//! Describes one file of a build, in a process of its own: it needs the command's working folder,
//! environment and flags for LLVM, and a crash must not end the report.

use std::env;
use std::ffi::OsString;
use std::io::stdin;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Error, Result, ensure};
use ptx_load_opt::llvm::tool::{Unit, exit_on_crash};
use ptx_load_opt::options;
use ptx_load_opt::saved::Rebuilder;
use ptx_load_opt_timer::files;
use serde::{Deserialize, Serialize};

use super::clang;
use super::database::Compiler;
use super::kernels::{Build, Explanation};
use super::rehearsal::{Rehearsal, Rehearsed, Skipped};
use super::schema::{File, Kernel, Status};
use crate::input::tools;
use crate::nvcc::{self, Unbuildable};

pub const SUBCOMMAND: &str = "report-file";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub source: PathBuf,
    pub compiler: Compiler,
    pub words: Vec<String>,
    pub arch: Option<String>,
    pub kernels: Vec<String>,
    /// The plugin's, which override the command's.
    pub options: String,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub file: File,
    pub kernels: Vec<Kernel>,
    pub warnings: Vec<String>,
    /// Where the build saves this file's modules.
    pub save: Option<PathBuf>,
}

impl Outcome {
    /// Of a file that is not described.
    pub fn failure(path: &Path, error: &Error) -> Outcome {
        let (status, cause) = match (error.downcast_ref(), error.is::<Unbuildable>()) {
            (Some(Skipped::NotCuda), _) => (Status::NotCuda, None),
            (Some(Skipped::NoKernels), _) => (Status::NoKernels, None),
            (Some(Skipped::Unoptimized), _) => (Status::Unoptimized, None),
            (None, true) => (Status::GoesToNvcc, Some(error.to_string())),
            (None, false) => (Status::Failed, Some(format!("{error:#}"))),
        };
        Outcome {
            file: File {
                path: path.to_owned(),
                status,
                cause,
                plan: None,
            },
            kernels: Vec::new(),
            warnings: Vec::new(),
            save: None,
        }
    }
}

impl Job {
    pub fn run(&self, directory: &Path, environment: &[(String, String)]) -> Result<Outcome> {
        ensure!(self.source.is_file(), "it does not exist");
        ensure!(
            directory.is_dir(),
            "its folder {} does not exist",
            directory.display()
        );
        let mut command = Command::new(env::current_exe()?);
        command
            .arg(SUBCOMMAND)
            .current_dir(directory)
            .envs(environment.iter().cloned());
        let output = tools::run(&mut command, &serde_json::to_vec(self)?)?;
        let log = String::from_utf8_lossy(&output.stderr);
        let cause = log.lines().find_map(|line| line.strip_prefix("error: "));
        ensure!(
            output.status.success(),
            cause.map_or(
                format!("compiling it failed ({})", output.status),
                String::from
            )
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Also tells whether the build shows any sign of the plugin.
    fn rehearse(&self, rehearsal: &Rehearsal) -> Result<(Rehearsed, bool)> {
        let Compiler::Nvcc { is_launched } = self.compiler else {
            let rehearsed = clang::rehearse(&self.words, &self.options, rehearsal)?;
            return Ok((rehearsed, clang::loads_plugin(&self.words)));
        };
        let mut words = Vec::from_iter(self.words.iter().map(OsString::from));
        if !self.options.is_empty() {
            words.extend(["--options", &self.options].map(OsString::from));
        }
        // The command's own `--plan` would override an option.
        let plans = options::items(&self.options).filter(|(name, _)| *name == "plan");
        words.extend(
            plans.flat_map(|(_, path)| ["--plan", path.unwrap_or_default()].map(OsString::from)),
        );
        let words = nvcc::words(&words).context("its compiler is neither nvcc nor clang")?;
        let rehearsed = nvcc::rehearsal::rehearse(words, rehearsal)?;
        // A launcher that CMakeLists.txt sets leaves no other trace.
        let has_saved = rehearsed.save.as_ref().is_some_and(|it| it.is_dir());
        Ok((rehearsed, is_launched || has_saved))
    }

    fn describe(&self) -> Result<Outcome> {
        let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
        let rehearsal = Rehearsal {
            source: &self.source,
            arch: self.arch.as_deref(),
            kernels: &self.kernels,
            scratch: scratch.path(),
        };
        let (rehearsed, has_plugin) = self.rehearse(&rehearsal)?;
        let saved = rehearsal.built()?;
        let rebuilder = Rebuilder::new(&saved, saved.ptxas().unwrap_or(Path::new("")))?;
        let stock = rebuilder.whole_ptx(saved.unit()?)?;
        let assembler = rehearsed.assembler.as_ref();
        let registers = assembler
            .map(|it| it.registers(&stock, &rehearsed.ptx))
            .transpose()?;

        let annotated = rehearsal.annotated()?.unit()?;
        let definitions = annotated.module().keep_source_names();
        let build = Build {
            file: &self.source,
            arch: &rehearsed.arch,
            kernels: &saved.kernels()?,
            stock: &stock,
            ptx: &rehearsed.ptx,
            registers,
            launch_remarks: &rehearsed.launch_remarks,
            definitions: &definitions,
        };
        let mut warnings = warnings_of_plugin(&rehearsed.messages);
        let plain = || explain(&rebuilder, saved.unit()?);
        let kernels =
            build.describe(Some(explain(&rebuilder, annotated)?), plain, &mut warnings)?;
        Ok(Outcome {
            file: File {
                path: self.source.clone(),
                status: if has_plugin {
                    Status::Described
                } else {
                    Status::WithoutPlugin
                },
                cause: None,
                plan: rehearsed.plan.map(path::absolute).transpose()?,
            },
            kernels,
            warnings,
            save: rehearsed.save.map(path::absolute).transpose()?,
        })
    }
}

fn warnings_of_plugin(messages: &str) -> Vec<String> {
    let warning = |line: &str| {
        let text = line
            .split_once("warning: ")?
            .1
            .strip_prefix("ptx-load-opt: ")?;
        Some(text.split(" [-W").next()?.to_owned())
    };
    messages.lines().filter_map(warning).collect()
}

fn explain(rebuilder: &Rebuilder, unit: Unit) -> Result<Explanation> {
    let (kernels, stock) = (ptx_load_opt::Kernel::all(unit.module()), unit.clone());
    let remarks = rebuilder.optimize_whole(&unit)?;
    Ok(Explanation {
        kernels,
        stock,
        optimized: unit.clone(),
        remarks,
        ptx: rebuilder.whole_ptx(unit)?,
    })
}

pub fn run() -> Result<()> {
    let job: Job = serde_json::from_reader(stdin().lock())?;
    exit_on_crash("error: ".into());
    let outcome = job
        .describe()
        .unwrap_or_else(|error| Outcome::failure(&job.source, &error));
    files::print(&serde_json::to_vec(&outcome)?)
}
