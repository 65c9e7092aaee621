//! The `ptx-load-opt` command: compiles kernels, explains the result, and tunes it.

#![deny(unsafe_code)]

mod compile;
mod input;
mod measure;
mod names;
mod nvcc;
mod parallel;
mod program;
mod report;
mod tune;
mod which;

use std::process::{ExitCode, exit};
use std::{env, panic};

use clap::Parser;
use ptx_load_opt::driver;

#[allow(unsafe_code)]
mod link {
    include!(concat!(env!("OUT_DIR"), "/link_llvm.rs"));
}

const VERSION: &str = concat!(
    env!("CARGO_PKG_VERSION"),
    " (LLVM ",
    env!("PTX_LOAD_OPT_LLVM_VERSION"),
    ")"
);

const EXAMPLES: &str = "\
Examples:
  ptx-load-opt compile kernels.cu --arch sm_90 -o kernels.ptx
  ptx-load-opt report kernels.cu
  ptx-load-opt report -p build
  ptx-load-opt tune kernels.cu --launches kernels.launches -o plan.toml
  ptx-load-opt compile kernels.cu --arch sm_90 --plan plan.toml -o kernels.ptx";

/// Gives NVIDIA GPU kernels read-only, vector and batched loads, with the same results.
#[derive(Parser)]
#[command(name = "ptx-load-opt", version = VERSION, after_help = EXAMPLES)]
enum Command {
    /// Build with nvcc's command line, through clang and the plugin
    Nvcc,
    /// Compile kernels to optimized PTX or LLVM IR
    #[command(after_help = compile::EXAMPLES)]
    Compile(compile::Arguments),
    /// Show each kernel's loads before and after, and why some stay as they were
    #[command(after_help = report::EXAMPLES)]
    Report(report::Arguments),
    /// Time variants of each kernel on the GPU, and write the best as a plan
    #[command(after_help = tune::EXAMPLES)]
    Tune(tune::Arguments),
    /// Run a program, and compare its kernels with stock on its own launches
    #[command(after_help = measure::EXAMPLES)]
    Measure(measure::Arguments),
    #[command(name = measure::worker::SUBCOMMAND, hide = true)]
    BuildSaved(measure::worker::Arguments),
    #[command(name = report::worker::SUBCOMMAND, hide = true)]
    ReportFile,
    #[command(skip)]
    TuneProgram(tune::program::Arguments),
    /// Print the path of the plugin, or of a tool of the LLVM that it loads into
    Which(which::Arguments),
}

fn main() -> ExitCode {
    panic::set_hook(Box::new(|panic| {
        let cause = panic.payload_as_str().unwrap_or("no message");
        let place = panic
            .location()
            .map_or(String::new(), |at| format!(" at {at}"));
        eprintln!("error: internal error{place}: {cause}");
        exit(1)
    }));
    driver::start_logging();
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let outcome = nvcc::words(&arguments).map_or_else(run, nvcc::run);
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> anyhow::Result<ExitCode> {
    let success = |()| ExitCode::SUCCESS;
    match tune::program::Arguments::find().map_or_else(Command::parse, Command::TuneProgram) {
        Command::Nvcc => nvcc::run(&[]),
        Command::Compile(arguments) => compile::run(&arguments).map(success),
        Command::Report(arguments) => report::run(&arguments).map(success),
        Command::ReportFile => report::worker::run().map(success),
        Command::Tune(arguments) => tune::run(&arguments).map(success),
        Command::TuneProgram(arguments) => tune::program::run(&arguments),
        Command::Which(arguments) => which::run(&arguments).map(success),
        Command::Measure(arguments) => measure::run(&arguments),
        Command::BuildSaved(arguments) => measure::worker::run(&arguments).map(success),
    }
}
