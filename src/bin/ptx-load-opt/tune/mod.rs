//! `ptx-load-opt tune`: builds candidates and has them timed, in rounds, until none is left to try.

mod build;
mod choices;
pub mod program;
mod search;

use std::num::NonZero;
use std::path::PathBuf;
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ptx_load_opt::Plan;
use ptx_load_opt::options::Ptxas;
use ptx_load_opt_gpu::launch::Launch;
use ptx_load_opt_timer::{
    Budget, Folder, Kernel, Launches, Manifest, Timer, TimingOptions, files, judge, plan_file,
    publish,
};

use crate::input::{self, Language};
use crate::names;
use crate::program::{Program, Request};
pub use build::without_comments;
use build::{Builder, Subject, best_choices};
use choices::Choices;

/// The share of the remaining budget that a round may spend on building.
const BUILD_SHARE: f64 = 0.6;

pub const EXAMPLES: &str = "\
With no file, tune works on the launches of a whole program; `tune --help --` lists its options:
  ptx-load-opt tune -- ./app ARGS

A launch file gives each kernel's grid, block and arguments:
  version 1
  matvec: 32, 256, [f32(8192), f32(8192*8192), f32(8192), 8192]

Examples:
  ptx-load-opt tune kernels.cu --launches kernels.launches -o plan.toml --budget 120

  ptx-load-opt tune kernels.cu --arch sm_90 --build-only --folder work   # where LLVM is
  ptx-load-opt-time work -o plan.toml                                    # where the GPU is";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// A launch file, or CUDA source with //@ lines [default: the input]
    #[arg(long, value_name = "FILE")]
    launches: Option<PathBuf>,
    /// Only these kernels; * stands for any text
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,
    /// Where candidates and measurements are kept [default: the input's name, with .tune]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Build the next round of candidates for ptx-load-opt-time; needs no GPU
    #[arg(long, requires = "arch", conflicts_with_all = ["output", "ptxas"])]
    build_only: bool,
    /// Threads that build candidates [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    #[command(flatten)]
    timing: TimingOptions,
}

impl Arguments {
    fn launches(&self) -> Result<Launches> {
        let has_source =
            self.input.language() == Language::Cuda && !files::is_standard(&self.input.file);
        let (path, is_source) = match &self.launches {
            Some(path) => (path, input::extension(path) == "cu"),
            None if has_source => (&self.input.file, true),
            None => bail!(
                "{}: describe the launches to time with --launches FILE",
                self.input.name()
            ),
        };
        let name = path.display();
        let launches = Launches {
            file: path.display().to_string(),
            is_source,
            text: files::read_text(path)?,
        };
        match (launches.parse()?.is_empty(), is_source) {
            (false, _) => Ok(launches),
            (true, true) => {
                bail!("{name} has no //@ lines; describe the launches to time with --launches FILE")
            }
            (true, false) => bail!("{name} describes no launch"),
        }
    }

    fn folder(&self) -> Folder {
        let stem = self
            .input
            .file
            .file_stem()
            .filter(|_| !files::is_standard(&self.input.file));
        let mut name = stem.unwrap_or("stdin".as_ref()).to_owned();
        name.push(".tune");
        Folder(self.folder.clone().unwrap_or(name.into()))
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, timing, .. } = arguments;
    let budget = Budget::seconds(timing.budget);
    let mut settings = input.settings(None)?;
    if let (Ptxas::Unstated, Some(program)) = (&settings.ptxas, &timing.ptxas) {
        settings.ptxas = Ptxas::Program(program.clone());
    }
    ensure!(
        settings.options.plan.is_none(),
        "tune makes a plan of its own; remove the option plan="
    );
    settings.save = None;
    let launches = arguments.launches()?;
    let timer = match arguments.build_only {
        true => None,
        false => {
            let inputs = [
                Some(&input.file),
                arguments.launches.as_ref(),
                settings.options.facts.as_ref(),
            ];
            files::check_output(
                &timing.output,
                inputs.into_iter().flatten().map(PathBuf::as_path),
            )?;
            plan_file::check(&timing.output)?;
            let advice =
                "To time on another machine, add --build-only and run ptx-load-opt-time there.";
            Some(Timer::open(timing).map_err(|error| anyhow!("{error}\n{advice}"))?)
        }
    };
    let request = Request {
        arch: timer.as_ref().map(Timer::arch),
        ..Request::default()
    };
    let program = Program::load(input, &settings, request)?;
    let (symbols, subjects, launches_of) = subjects(&program, &launches, &arguments.kernel)?;

    let folder = arguments.folder();
    folder.create()?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let builder = Builder {
        program: &program,
        settings: &settings,
        folder: &folder,
        subjects: &subjects,
        symbols: &symbols,
        jobs: arguments.jobs.map_or(cores, |jobs| jobs.get().into()),
        compiled: Default::default(),
    };
    let (mut manifest, mut best) = resume(&builder, launches, &launches_of)?;
    let Some(timer) = timer else {
        let is_complete = builder.extend(&mut manifest, &best, budget)?;
        return announce(&folder, &manifest, is_complete);
    };
    // What an interrupted run built but did not time is timed in the first round.
    loop {
        let is_complete = builder.extend(&mut manifest, &best, budget.share(BUILD_SHARE))?;
        let before = pending(&folder, &manifest)?;
        timer.run(&folder, &manifest, budget)?;
        let measured = folder.measured()?;
        let found = manifest
            .kernels
            .iter()
            .map(|kernel| best_choices(kernel, &measured));
        let earlier = std::mem::replace(&mut best, found.collect::<Result<_>>()?);
        if is_complete && before == 0 && earlier == best {
            break;
        }
        if budget.is_spent() {
            eprintln!(
                "warning: the budget ended the search; run the same command again to continue"
            );
            break;
        }
    }
    publish(&folder, &manifest, &timing.output)
}

/// All kernels of the module, those to tune, and the launches of each of those.
type Subjects = (Vec<String>, Vec<Subject>, Vec<Vec<Launch>>);

fn subjects(program: &Program, launches: &Launches, filter: &[String]) -> Result<Subjects> {
    let kernels = program.input.kernels();
    let (symbols, selected) = (program.select(&[])?, program.select(filter)?);
    let mut launches_of = vec![Vec::new(); kernels.len()];
    for launch in launches.parse()? {
        let place = format!("{}:{}", launches.file, launch.line);
        let found = names::matching(&symbols, &launch.kernel).context(place.clone())?;
        ensure!(
            found.len() == 1,
            "{place}: several kernels are named {}; in a launch file, write one of {}",
            launch.kernel,
            found.join(", ")
        );
        for position in (0..kernels.len()).filter(|&position| symbols[position] == found[0]) {
            let (given, wanted) = (launch.arguments.len(), kernels[position].parameters);
            ensure!(
                given == wanted,
                "{place}: {} takes {wanted} arguments, not {given}",
                launch.kernel
            );
            launches_of[position].push(launch.clone());
        }
    }
    let (subjects, launches_of): (Vec<_>, Vec<_>) = (kernels.iter().zip(launches_of))
        .filter(|(kernel, own)| !own.is_empty() && selected.contains(&kernel.symbol))
        .map(|(kernel, own)| {
            (
                Subject {
                    symbol: kernel.symbol.clone(),
                    pointers: kernel.pointers.clone(),
                },
                own,
            )
        })
        .unzip();
    ensure!(
        !subjects.is_empty(),
        "{} describes no launch of {}",
        launches.file,
        filter.join(" or ")
    );
    Ok((symbols, subjects, launches_of))
}

/// The folder's candidates if they were made from the same things, else the first ones anew;
/// and the best choices that the folder knows for each kernel.
fn resume(
    builder: &Builder,
    launches: Launches,
    launches_of: &[Vec<Launch>],
) -> Result<(Manifest, Vec<Choices>)> {
    let Builder {
        program,
        settings,
        folder,
        subjects,
        ..
    } = builder;
    let (old, measured) = (folder.manifest()?, folder.measured()?);
    let best = |subject: &Subject| {
        let mut kernels = old.iter().flat_map(|old| &old.kernels);
        let kernel = kernels.find(|kernel| kernel.symbol == names::in_ptx(&subject.symbol));
        let mut choices = kernel.map_or(Ok(Choices::default()), |kernel| {
            best_choices(kernel, &measured)
        })?;
        // The kernel's parameters may have changed since.
        choices.retain_arguments(|key| subject.pointers.iter().any(|it| it.key() == key));
        Ok(choices)
    };
    let best = subjects.iter().map(best).collect::<Result<Vec<_>>>()?;

    let this_program = env::current_exe().and_then(fs::read).unwrap_or_default();
    let symbols: Vec<&String> = subjects.iter().map(|subject| &subject.symbol).collect();
    let choices = format!("{settings:?} {:?}", program.facts);
    let fingerprint = Folder::digest((
        this_program,
        &program.input,
        choices,
        &launches.text,
        symbols,
    ));
    let old = match old {
        Some(old) if old.fingerprint == fingerprint => {
            return Ok((Manifest { launches, ..old }, best));
        }
        other => other,
    };

    let defaults = builder.build(&builder.for_all(&Choices::default()))?;
    let pairs = builder.stock()?.into_iter().zip(defaults);
    let mut kernels = Vec::new();
    for ((subject, own), (stock, default)) in subjects.iter().zip(launches_of).zip(pairs) {
        let shape = |launch: &Launch| {
            format!(
                "{:?}",
                (
                    launch.grid,
                    launch.block,
                    &launch.buffers,
                    &launch.arguments
                )
            )
        };
        kernels.push(Kernel {
            symbol: names::in_ptx(&subject.symbol),
            name: names::short(&subject.symbol),
            lines: own.iter().map(|launch| launch.line).collect(),
            key: Folder::digest((&stock.ptx, Vec::from_iter(own.iter().map(shape)))),
            candidates: vec![stock, default],
        });
    }
    let manifest = Manifest {
        fingerprint,
        empty_plan: Plan::default().to_string(),
        launches,
        kernels,
    };
    folder.save_manifest(&manifest)?;
    if let Some(old) = old {
        folder.prune(&old, &manifest);
    }
    Ok((manifest, best))
}

/// How many candidates wait to be timed.
fn pending(folder: &Folder, manifest: &Manifest) -> Result<usize> {
    let (measured, nothing) = (folder.measured()?, Default::default());
    let of = |kernel| judge::pending(kernel, measured.record(kernel).unwrap_or(&nothing)).len();
    Ok(manifest.kernels.iter().map(of).sum())
}

fn announce(folder: &Folder, manifest: &Manifest, is_complete: bool) -> Result<()> {
    if !is_complete {
        eprintln!("warning: the budget ended the build; run the same command again to continue");
    }
    let name = folder.0.display();
    let text = match pending(folder, manifest)? {
        0 => format!("{name} has no candidate left to time.\n"),
        count => format!(
            "{name} has {count} candidates to time. Where the GPU is, run: ptx-load-opt-time {name}\n"
        ),
    };
    files::print(text.as_bytes())
}
