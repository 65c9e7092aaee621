//! Builds from one saved module, in a process of its own. LLVM's flags hold for a whole process,
//! and a crash must not take down the command while the user's program runs.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Error, Result, ensure};
use ptx_load_opt::Kernel;
use ptx_load_opt::llvm::tool::exit_on_crash;
use ptx_load_opt::saved::{Rebuilder, Saved};
use ptx_load_opt_measure::{Builds, Entry, Store};
use ptx_load_opt_timer::files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::assemble::Assembler;
use crate::input::tools;
use crate::names;
use crate::tune::without_comments;

pub const SUBCOMMAND: &str = "build-saved";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub module: PathBuf,
    /// As in the PTX.
    pub symbol: String,
    pub store: PathBuf,
    pub ptxas: Option<PathBuf>,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Gives an [`Entry`] without candidates.
    Entry { compiler: String },
    /// Gives the name of the cubin for this table of a plan.
    Candidate { entry: String },
}

#[derive(clap::Args)]
pub struct Arguments {
    job: String,
}

impl Job {
    pub fn run<T: DeserializeOwned>(&self) -> Result<T> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(SUBCOMMAND).arg(serde_json::to_string(self)?);
        let output = tools::run(&mut command, &[])?;
        let log = String::from_utf8_lossy(&output.stderr);
        let cause = log.lines().find_map(|line| line.strip_prefix("error: "));
        ensure!(
            output.status.success(),
            cause.map_or(format!("building failed ({})", output.status), String::from)
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let job: Job = serde_json::from_str(&arguments.job)?;
    let module = job.module.display();
    exit_on_crash(format!("error: {module}: "));
    let saved = Saved::read(&job.module).map_err(Error::msg)?;
    ensure!(
        !saved.chip().is_empty(),
        "its build named no GPU; give opt -mcpu"
    );
    let store = Store::open(&job.store)?;
    let assembler = Assembler::new(&saved, &store, job.ptxas.as_deref())?;
    let rebuilder = Rebuilder::new(&saved, &assembler.ptxas)?;
    let kernel = (saved.kernels()?.into_iter())
        .find(|kernel| names::in_ptx(&kernel.symbol) == job.symbol)
        .with_context(|| format!("{module} lacks {}", job.symbol))?;
    let answer = match job.task {
        Task::Candidate { entry } => {
            let ptx = rebuilder.with(&kernel, &entry)?;
            serde_json::to_vec(&assembler.exact(&ptx)?)?
        }
        Task::Entry { compiler } => {
            let description = rebuilder.describe(&kernel)?;
            let builds = match description.obstacle {
                Some(obstacle) => Err(obstacle),
                None => Ok(Builds {
                    behaviour: description.behaviour,
                    uses_addresses: description.uses_addresses,
                    ..cubins(&rebuilder, &assembler, &kernel)?
                }),
            };
            serde_json::to_vec(&Entry {
                kernel: ptx_load_opt_timer::Kernel {
                    key: Store::key(&job.module, &job.symbol),
                    name: names::short(&description.plan_name),
                    symbol: job.symbol,
                    lines: Vec::new(),
                    candidates: Vec::new(),
                },
                module: job.module,
                compiler,
                source: saved.source().to_owned(),
                plan_name: description.plan_name,
                is_private: description.is_private,
                variables: description.variables,
                builds,
            })?
        }
    };
    files::print(&answer)
}

fn cubins(rebuilder: &Rebuilder, assembler: &Assembler, kernel: &Kernel) -> Result<Builds> {
    let stock = rebuilder.stock(kernel)?;
    let (own, guards) = rebuilder.as_built(kernel)?;
    let counting = |ptx: Option<String>| ptx.map(|ptx| assembler.roomy(&ptx)).transpose();
    Ok(Builds {
        is_changed: without_comments(&own) != without_comments(&stock),
        stock: assembler.exact(&stock)?,
        guards: counting(guards)?,
        trips: counting(rebuilder.counting_trips(kernel)?)?,
        ..Builds::default()
    })
}
