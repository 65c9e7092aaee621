//! `ptx-load-opt tune -- PROGRAM`: builds candidates for the kernels of a program's saved modules.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Error, Result};
use clap::Parser;
use clap::error::ErrorKind;
use ptx_load_opt::saved::Saved;
use ptx_load_opt_measure::{Machine, Proposer, Store, Subject, TuneOptions, tune};
use ptx_load_opt_timer::judge::{self, LEAST_NOISE};
use ptx_load_opt_timer::{Budget, Record, files};

use super::build;
use super::choices::Choices;
use super::search::{self, Search};
use crate::measure::worker::Task;
use crate::measure::{BuildOptions, Builder};
use crate::names;

pub const EXAMPLES: &str = "\
Examples:
  ptx-load-opt tune -- ./app ARGS                       # writes plan.toml, for the next build

  ptx-load-opt tune --build-only --folder work          # where LLVM is
  ptx-load-opt-time tune --folder work -- ./app ARGS    # where the GPU is";

/// A candidate's table is named when it goes into a plan.
const ANY_KERNEL: &str = "any";

/// Time variants of each kernel on a program's own launches, and write the best as a plan
#[derive(Parser)]
#[command(bin_name = "ptx-load-opt tune", after_help = EXAMPLES)]
pub struct Arguments {
    /// Where candidates and measurements are kept [default: the program's name, with .tune]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The most rounds of candidates; each runs the program once
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    options: TuneOptions,
}

impl Arguments {
    /// This process's arguments, if they are for `tune` and name no input file.
    pub fn find() -> Option<Arguments> {
        let words: Vec<OsString> = env::args_os().skip(1).collect();
        let is_ours = |word: &OsString| word == "--" || word == "--build-only";
        if words.first()? != "tune" || !words.iter().any(is_ours) {
            return None;
        }
        match Arguments::try_parse_from(words) {
            Ok(arguments) => Some(arguments),
            // An input file, or an option that goes with one.
            Err(error) if error.kind() == ErrorKind::UnknownArgument => None,
            Err(error) => error.exit(),
        }
    }
}

struct Searcher<'a> {
    builder: &'a Builder<'a>,
    rounds: u32,
}

/// One kernel's part in a round.
struct Contestant {
    subject: build::Subject,
    as_built: Choices,
    is_opening: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { build, options, .. } = arguments;
    let machine = (!build.build_only).then(|| Machine::open(&options.run));
    let machine = machine.transpose()?;
    let program = options.run.program.first().map(Path::new);
    let mut name = program
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_owned();
    name.push(".tune");
    let folder = arguments.folder.clone().unwrap_or(name.into());
    let store = Store::create(&folder)?;
    let builder = Builder::new(&store, build, &options.run)?;
    let searcher = Searcher {
        builder: &builder,
        rounds: arguments.rounds,
    };
    match machine {
        Some(machine) => Ok(tune(&machine, &store, Some(&searcher), options)?.pass_on()),
        None => build_only(&searcher, &folder, options).map(|()| ExitCode::SUCCESS),
    }
}

fn build_only(searcher: &Searcher, folder: &Path, options: &TuneOptions) -> Result<()> {
    let (mut entries, timings) = (
        searcher.builder.all_entries()?,
        searcher.builder.store.timings()?,
    );
    // Once this build of the program has run, only what it launched matters.
    let has_run = (entries.iter()).any(|entry| timings.kernels.contains_key(&entry.kernel.key));
    let mut subjects: Vec<Subject> = (entries.iter_mut())
        .map(|entry| Subject {
            findings: timings.kernels.get(&entry.kernel.key),
            entry,
        })
        .filter(|subject| subject.findings.is_some() || !has_run)
        .collect();
    let budget = Budget::seconds(options.budget);
    searcher.extend(&mut subjects, budget)?;
    if budget.is_spent() {
        eprintln!("warning: the budget ended the build; run the same command again to continue");
    }
    let name = folder.display();
    let text = match subjects.iter().map(Subject::pending).sum::<usize>() {
        0 => format!("{name} has no candidate left to time.\n"),
        count => format!(
            "{name} has {count} candidates to time. Where the GPU is, run: \
             ptx-load-opt-time tune --folder {name} -- PROGRAM ARGS\n"
        ),
    };
    files::print(text.as_bytes())
}

/// The simplest choices among those that the brief timing puts first.
fn leader(subject: &Subject, record: &Record) -> Result<Choices> {
    let timed = subject.entry.kernel.distinct().into_iter().skip(1);
    let timed = timed.filter(|each| !record.rejected.contains_key(&each.ptx));
    let timed: Vec<_> =
        (timed.filter_map(|it| Some((it, *record.screened.get(&it.ptx)?)))).collect();
    let fastest = timed
        .iter()
        .map(|(_, speed_up)| *speed_up)
        .fold(0.0, f64::max);
    let near = (timed.iter()).filter(|(_, own)| own * (1.0 + LEAST_NOISE) >= fastest);
    let simplest = near.min_by_key(|(candidate, _)| candidate.complexity);
    simplest.map_or(Ok(Choices::default()), |(it, _)| Choices::parse(&it.entry))
}

impl Contestant {
    /// What to build next. An opening round is broad; a later one goes on from the leader.
    fn proposals(&mut self, subject: &Subject) -> Result<Vec<Choices>> {
        let (nothing, kernel) = (Record::default(), &subject.entry.kernel);
        let record = subject
            .findings
            .map_or(&nothing, |findings| &findings.record);
        let (Ok(builds), None) = (&subject.entry.builds, &record.unchecked) else {
            return Ok(Vec::new());
        };
        let tried = build::tried(kernel, Some(record))?;
        let launches = subject.findings.map(|findings| findings.launches);
        let deepest = match builds.trips {
            Some(_) => search::deepest(launches.flatten()),
            None => 0.0,
        };
        let mut search = Search {
            pointers: &self.subject.pointers,
            tried: &tried,
            best: &self.as_built,
            deepest,
        };
        if launches.is_some_and(|launches| launches.is_none()) {
            return Ok(search.essentials());
        }
        let opening = search.broad();
        self.is_opening |= !opening.is_empty();
        if self.is_opening || !judge::pending(kernel, record).is_empty() {
            return Ok(opening);
        }
        let leader = leader(subject, record)?;
        search.best = &leader;
        Ok(search.proposals())
    }
}

impl Searcher<'_> {
    fn contestants(subjects: &[Subject]) -> Result<Vec<Contestant>> {
        let mut modules = HashMap::new();
        let mut contestant = |Subject { entry, .. }: &Subject| {
            if !modules.contains_key(&entry.module) {
                let saved = Saved::read(&entry.module).map_err(Error::msg)?;
                modules.insert(entry.module.clone(), (saved.kernels()?, saved));
            }
            let (kernels, saved) = &modules[&entry.module];
            let kernel = (kernels.iter())
                .find(|kernel| names::in_ptx(&kernel.symbol) == entry.kernel.symbol)
                .with_context(|| format!("{} lacks a kernel", entry.module.display()))?;
            Ok(Contestant {
                subject: build::Subject {
                    symbol: ANY_KERNEL.into(),
                    pointers: kernel.pointers.clone(),
                },
                as_built: (&saved.choices(kernel)?).into(),
                is_opening: false,
            })
        };
        subjects.iter().map(&mut contestant).collect()
    }

    /// The name of a candidate's cubin. One that cannot be built counts as stock.
    fn cubin(&self, subject: &Subject, choices: &Choices) -> Option<String> {
        let entry = &*subject.entry;
        let stock = entry.builds.as_ref().ok()?.stock.clone();
        if *choices == Choices::stock() {
            return Some(stock);
        }
        let task = Task::Candidate {
            entry: choices.entry(ANY_KERNEL),
        };
        let built = self
            .builder
            .job(&entry.module, &entry.kernel.symbol, task)
            .run();
        let warn =
            |error: &Error| eprintln!("warning: a candidate of {}: {error:#}", entry.kernel.name);
        Some(built.inspect_err(warn).unwrap_or(stock))
    }
}

impl Proposer for Searcher<'_> {
    fn compiler(&self) -> &dyn ptx_load_opt_measure::Compiler {
        self.builder
    }

    fn rounds(&self) -> u32 {
        self.rounds
    }

    fn extend(&self, subjects: &mut [Subject<'_>], budget: Budget) -> Result<()> {
        let mut contestants = Searcher::contestants(subjects)?;
        loop {
            // Kernels take turns, so that a short budget gives each its likeliest candidates.
            let mut wanted = Vec::new();
            for (position, subject) in subjects.iter().enumerate() {
                let proposals = contestants[position].proposals(subject)?.into_iter();
                let known = subject.entry.kernel.candidates.len();
                wanted.extend(
                    (known..)
                        .zip(proposals)
                        .map(|(turn, it)| (turn, position, it)),
                );
            }
            wanted.sort_by_key(|&(turn, ..)| turn);
            // Every kernel needs stock and the default, which come first.
            wanted.retain(|&(turn, ..)| turn < 2 || !budget.is_spent());
            if wanted.is_empty() {
                return Ok(());
            }
            let build = |(turn, position, choices): &(usize, usize, Choices)| {
                let is_due = *turn < 2 || !budget.is_spent();
                is_due.then(|| self.cubin(&subjects[*position], choices))?
            };
            let built = self
                .builder
                .in_parallel("Building candidates", &wanted, build);
            for ((_, position, choices), cubin) in wanted.iter().zip(built) {
                let new = cubin.map(|it| contestants[*position].subject.candidate(choices, it));
                subjects[*position].entry.kernel.candidates.extend(new);
            }
            for subject in subjects.iter() {
                self.builder.store.save_entry(subject.entry)?;
            }
        }
    }
}
