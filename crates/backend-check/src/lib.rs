//! Tests that reach llc, ptxas and the GPU. docs/back-end-tests.md describes the steps.

mod batch;
mod compile;
mod fusion;
mod generate;
mod launches;
mod ptx;
mod registers;
mod results;
mod run;
mod sass;
mod tools;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use compile::Compiler;
use results::Results;

/// Compares generated floating-point kernels, built with and without ptx-load-opt.
#[derive(Parser)]
#[command(name = "backend-check")]
enum Step {
    /// Compile every variant to PTX in a folder (needs LLVM, no GPU)
    Build {
        folder: PathBuf,
        /// Also compile so many files with clang alone, and require the same PTX
        #[arg(long, default_value_t = 0, value_name = "FILES")]
        verify: usize,
        #[command(flatten)]
        compile: compile::Options,
    },
    /// Run a folder's kernels, and compare them bit for bit (needs ptxas and a GPU, no LLVM)
    Run {
        folder: PathBuf,
        /// Write all findings to this one file, for `report`
        #[arg(long, value_name = "FILE")]
        results: Option<PathBuf>,
        #[command(flatten)]
        toolkit: tools::Toolkit,
        #[command(flatten)]
        save: Save,
    },
    /// Print the results of a run again, or save its failing kernels
    Report {
        results: PathBuf,
        #[command(flatten)]
        save: Save,
    },
    /// Compare the largest block that launches, and spills (needs LLVM and ptxas)
    Registers {
        /// Give ptxas this -maxrregcount, and the plugin the same as `max-registers=`
        #[arg(long, value_name = "N")]
        max_registers: Option<u32>,
        #[command(flatten)]
        compile: compile::Options,
        #[command(flatten)]
        save: Save,
    },
    /// Compare which operations are fused (needs LLVM, ptxas and nvdisasm)
    Fusion {
        #[command(flatten)]
        compile: compile::Options,
        #[command(flatten)]
        save: Save,
    },
    /// Print the kernel of a seed
    Show { seed: u64 },
}

#[derive(clap::Args)]
struct Save {
    /// Write each kernel with a finding into this folder
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
}

fn total(parts: Vec<Results>) -> Results {
    parts.into_iter().fold(Results::default(), Results::merge)
}

/// Whether the step passed.
fn perform(step: Step) -> Result<bool> {
    let (results, save) = match step {
        Step::Build {
            folder,
            verify,
            compile,
        } => {
            let compiler = Compiler::new(&compile, None, false)?;
            batch::clear(&folder)?;
            let parts = compiler.each_batch(verify, |batch| {
                batch.save(&folder).map(|()| Results::of(&batch))
            })?;
            (total(parts), None)
        }
        Step::Run {
            folder,
            results: file,
            toolkit,
            save,
        } => {
            let results = run::run(&folder, &toolkit)?;
            if let Some(file) = file {
                tools::write(&file, serde_json::to_vec(&results)?)?;
            }
            (results, save.save)
        }
        Step::Report { results, save } => {
            let parsed = serde_json::from_slice(&tools::read(&results)?);
            (
                parsed.with_context(|| format!("{} is not from `run`", results.display()))?,
                save.save,
            )
        }
        Step::Registers {
            max_registers,
            compile,
            save,
        } => {
            let check = |batch| registers::check(&batch, &compile.toolkit, max_registers);
            let mut results =
                total(Compiler::new(&compile, max_registers, false)?.each_batch(0, check)?);
            results.allows_spills = !compile.ask_ptxas;
            (results, save.save)
        }
        Step::Fusion { compile, save } => {
            let check = |batch| fusion::check(&batch, &compile.toolkit);
            (
                total(Compiler::new(&compile, None, true)?.each_batch(0, check)?),
                save.save,
            )
        }
        Step::Show { seed } => {
            let kernel = generate::kernel(seed);
            let flag = kernel.math.flag().unwrap_or("default flags");
            write!(
                io::stdout(),
                "// {flag}\n{}",
                generate::source_file(&[kernel])
            )?;
            return Ok(true);
        }
    };
    if let Some(folder) = save {
        results.save_kernels(&folder)?;
    }
    write!(io::stdout(), "{results}")?;
    Ok(results.passed())
}

pub fn main() -> ExitCode {
    match perform(Step::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
