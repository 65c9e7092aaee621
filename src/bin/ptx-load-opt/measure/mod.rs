//! `ptx-load-opt measure`, and what `tune` shares with it: builds from a program's saved modules.

mod assemble;
mod compiler;
pub mod worker;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use ptx_load_opt_measure::{Machine, MeasureOptions, Store, measure};
use ptx_load_opt_timer::files;

pub use compiler::Builder;

pub const EXAMPLES: &str = "\
Examples:
  ptx-load-opt measure -- ./app ARGS                    # built with ptx-load-opt nvcc, or save=DIR
  ptx-load-opt measure --nvcc ./app-by-nvcc -- ./app ARGS

  ptx-load-opt measure --build-only --folder work       # where LLVM is
  ptx-load-opt-time measure --folder work -- ./app ARGS # where the GPU is";

/// How builds are made from saved modules.
#[derive(clap::Args)]
pub struct BuildOptions {
    /// Prepare the folder for ptx-load-opt-time; needs no GPU and runs no program
    #[arg(long, requires = "folder")]
    pub build_only: bool,
    /// Where the saved modules are, at any depth [default: where the program says; with
    /// --build-only, the working folder]
    #[arg(long, value_name = "DIR")]
    pub modules: Vec<PathBuf>,
    /// Assemble with this ptxas [default: the build's, else the toolkit's]
    #[arg(long, value_name = "PROGRAM")]
    pub ptxas: Option<PathBuf>,
    /// Builds to make at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<u16>>,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the stock builds are kept [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    options: MeasureOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { build, options, .. } = arguments;
    let machine = (!build.build_only).then(|| Machine::open(&options.run));
    let machine = machine.transpose()?;
    let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
    let store = Store::create(arguments.folder.as_deref().unwrap_or(scratch.path()))?;
    let builder = Builder::new(&store, build, &options.run)?;
    let Some(machine) = machine else {
        let count = builder.all_entries()?.len();
        let name = arguments.folder.clone().unwrap_or_default();
        let name = name.display();
        let text = format!(
            "{name} has builds of {count} kernels. Where the GPU is, run: \
             ptx-load-opt-time measure --folder {name} -- PROGRAM ARGS\n"
        );
        return files::print(text.as_bytes()).map(|()| ExitCode::SUCCESS);
    };
    let ending = measure(&machine, &store, Some(&builder), options)?;
    drop(scratch);
    Ok(ending.pass_on())
}
