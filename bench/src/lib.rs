//! The benchmark's command line. docs/benchmark.md describes the steps and the method.

mod build;
mod chart;
mod compile_time;
mod folder;
mod report;
mod results;
mod run;
mod scenario;
mod sources;
mod stored;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// Compares ptx-load-opt with stock clang, nvcc and rewritten kernels on a GPU.
#[derive(Parser)]
#[command(name = "bench")]
enum Step {
    /// Compile every variant to PTX in a folder (needs LLVM, no GPU)
    Build(build::Options),
    /// Check and time a folder's variants (needs the CUDA driver, no LLVM)
    Run(run::Options),
    /// Print the tables of a run, or draw them into the docs
    Report(report::Options),
    /// Time a whole device compile with and without the plugin
    CompileTime(compile_time::Options),
}

pub fn main() -> ExitCode {
    let outcome = match Step::parse() {
        Step::Build(options) => build::build(&options),
        Step::Run(options) => run::run(&options),
        Step::Report(options) => report::report(&options),
        Step::CompileTime(options) => compile_time::measure(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
