//! The tuner's timing step as a program of its own, which links no LLVM.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use ptx_load_opt_measure::{Machine, MeasureOptions, Store, TuneOptions, measure, tune};
use ptx_load_opt_timer::{Budget, Folder, Timer, TimingOptions, files, plan_file, publish};

const EXAMPLE: &str = "\
Example:
  ptx-load-opt tune kernels.cu --arch sm_90 --build-only --folder work   # where LLVM is
  ptx-load-opt-time work -o plan.toml                                    # where the GPU is

Copy the folder back and repeat both commands to refine the plan.

For the launches of a whole program, with a folder from `ptx-load-opt tune --build-only`:
  ptx-load-opt-time measure --folder work -- ./app ARGS
  ptx-load-opt-time tune --folder work -- ./app ARGS";

/// Times the candidates that `ptx-load-opt tune --build-only` made, and writes the plan.
/// Needs an NVIDIA driver, and no LLVM.
#[derive(Parser)]
#[command(name = "ptx-load-opt-time", version, after_help = EXAMPLE, verbatim_doc_comment)]
struct Arguments {
    /// The folder of candidates
    folder: PathBuf,
    #[command(flatten)]
    timing: TimingOptions,
}

/// Measures or tunes a program, with the builds that `--build-only` made.
#[derive(Parser)]
#[command(name = "ptx-load-opt-time")]
enum OnProgram {
    /// Run a program, and compare its kernels with stock on its own launches
    Measure {
        /// From ptx-load-opt measure --build-only, or tune --build-only
        #[arg(long, value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        options: MeasureOptions,
    },
    /// Time variants of each kernel on a program's own launches, and write the best as a plan
    Tune {
        /// From ptx-load-opt tune --build-only
        #[arg(long, value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        options: TuneOptions,
    },
}

impl OnProgram {
    /// A folder of candidates may be named as a subcommand is.
    fn is_meant() -> bool {
        let is_subcommand =
            |word: &PathBuf| word == Path::new("measure") || word == Path::new("tune");
        let first = env::args_os()
            .nth(1)
            .map(PathBuf::from)
            .filter(is_subcommand);
        first.is_some_and(|word| !word.is_dir() || env::args_os().any(|word| word == "--"))
    }

    fn run(self) -> Result<ExitCode> {
        let ending = match self {
            OnProgram::Measure { folder, options } => {
                let store = Store::open(&folder)?;
                measure(&Machine::open(&options.run)?, &store, None, &options)?
            }
            OnProgram::Tune { folder, options } => {
                let store = Store::open(&folder)?;
                tune(&Machine::open(&options.run)?, &store, None, &options)?
            }
        };
        Ok(ending.pass_on())
    }
}

fn run(Arguments { folder, timing }: Arguments) -> Result<()> {
    let budget = Budget::seconds(timing.budget);
    let folder = Folder(folder);
    let manifest = folder.manifest()?.with_context(|| {
        let name = folder.0.display();
        format!("{name} holds no candidates; make them with `ptx-load-opt tune --build-only`")
    })?;
    files::check_output(&timing.output, [])?;
    plan_file::check(&timing.output)?;
    Timer::open(&timing)?.run(&folder, &manifest, budget)?;
    publish(&folder, &manifest, &timing.output)
}

fn main() -> ExitCode {
    let outcome = match OnProgram::is_meant() {
        true => OnProgram::parse().run(),
        false => run(Arguments::parse()).map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
