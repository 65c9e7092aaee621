//! `ptx-load-opt report`, for one input or for the files of a build.
//!
//! Every figure comes from a compilation that is the build's own. The remarks come from a second one,
//! which has the source's lines and names, and only for kernels that get the same loads in both.

mod clang;
mod database;
mod kernels;
mod labels;
mod loads;
mod notes;
mod project;
mod reasons;
pub mod rehearsal;
mod schema;
mod single;
mod text;
mod times;
pub mod worker;

use std::env;
use std::io::{IsTerminal, stdout};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::ArgPredicate;
use ptx_load_opt_timer::files;

use crate::input;
use crate::nvcc::SAVE_FOLDER;
use database::Database;
use schema::Report;

pub const EXAMPLES: &str = "\
Examples:
  ptx-load-opt report kernels.cu --arch sm_90 -- -DTILE=16
  ptx-load-opt report -p build                    # one line for each kernel of a project
  ptx-load-opt report -p build --kernel matvec    # all that is known of one
  ptx-load-opt report -p build src/solver.cu --options guards=always
  ptx-load-opt report --json kernels.mlir";

/// With `-p`, the input is a file or folder to keep to, and by default this one.
const EVERYTHING: &str = "/";

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file
    .index(1)
    .required(false)
    .required_unless_present("project")
    .default_value_if("project", ArgPredicate::IsPresent, EVERYTHING)
    .help("A .cu, .ll, .bc or .mlir file; - is standard input. With -p: only this file or folder")))]
#[command(mut_arg("flags", |flags| flags.index(2)))]
pub struct Arguments {
    /// Describe the build whose compile_commands.json is in this folder
    #[arg(short, long, value_name = "BUILD_DIR", conflicts_with_all = [
        "ptx_version", "language", "level", "facts", "whole_program", "work_limit",
        "no_launch_sites", "gpu_module", "flags", "no_plan",
    ])]
    project: Option<PathBuf>,
    #[command(flatten)]
    input: input::Arguments,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Choices for each kernel and argument, as `tune` writes them [default: the build's; for a
    /// CUDA file, the nearest plan.toml]
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Look for no plan.toml
    #[arg(long, conflicts_with = "plan")]
    no_plan: bool,
    /// Only these kernels; * stands for any text
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,
    /// Each kernel's pointers and remarks too [default: if a file or a kernel is named]
    #[arg(long)]
    details: bool,
    /// Only one line for each kernel, and totals
    #[arg(long, conflicts_with = "details")]
    summary: bool,
    /// Order the kernels by the JSON of `measure` [default: the last measurement of the build]
    #[arg(long, value_name = "FILE")]
    times: Vec<PathBuf>,
    /// Files to compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

impl Arguments {
    fn wants_details(&self) -> bool {
        let names_any = !self.kernel.is_empty() || !self.input.file.is_dir();
        self.details || names_any && !self.summary
    }

    /// Also gives the folders in which the build saves modules.
    fn gather(&self) -> Result<(Report, Vec<PathBuf>)> {
        if let Some(folder) = &self.project {
            return project::gather(self, &Database::read(folder)?.keep_to(&self.input.file)?);
        }
        let is_open = !self.input.steers_compilation() && !self.no_plan;
        let found =
            (is_open && input::tools::plugin().is_ok()).then(|| Database::find(&self.input.file));
        if let Some(database) = found.flatten() {
            self.input.settings(self.plan.as_deref())?;
            match project::gather(self, &database) {
                Ok(gathered) => return Ok(gathered),
                Err(cause) => {
                    eprintln!("warning: {cause:#}\nThe file is compiled by itself instead.")
                }
            }
        }
        Ok((single::gather(self)?, vec![SAVE_FOLDER.into()]))
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let given = times::read(&arguments.times)?;
    let (mut report, save_folders) = arguments.gather()?;
    labels::make_unique(&mut report.kernels);
    labels::select(&mut report.kernels, &arguments.kernel).context(report.input.clone())?;
    let measurements = match given.is_empty() {
        true => times::find(save_folders.iter().map(Path::new)),
        false => given,
    };
    times::order(&mut report, &measurements, !arguments.times.is_empty());
    let text = if arguments.json {
        serde_json::to_string_pretty(&report)? + "\n"
    } else {
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_declined = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let has_colour = stdout().is_terminal() && !is_dumb && !is_declined;
        text::render(&report, arguments.wants_details(), has_colour)
    };
    files::print(text.as_bytes())
}
