//! The tuner's timing step as a program of its own, which links no LLVM.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use ptx_load_opt_timer::{Budget, Folder, Timer, TimingOptions, files, publish};

const EXAMPLE: &str = "\
Example:
  ptx-load-opt tune kernels.cu --arch sm_90 --build-only --folder work   # where LLVM is
  ptx-load-opt-time work -o plan.toml                                    # where the GPU is

Copy the folder back and repeat both commands to refine the plan.";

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

fn run(Arguments { folder, timing }: Arguments) -> Result<()> {
    let budget = Budget::seconds(timing.budget);
    let folder = Folder(folder);
    let manifest = folder.manifest()?.with_context(|| {
        let name = folder.0.display();
        format!("{name} holds no candidates; make them with `ptx-load-opt tune --build-only`")
    })?;
    files::check_output(&timing.output, [])?;
    Timer::open(&timing)?.run(&folder, &manifest, budget)?;
    publish(&folder, &manifest, &timing.output)
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
