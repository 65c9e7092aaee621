//! `measure`: one survey, as the fields of its JSON. docs/measure.md describes them.

mod text;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ptx_load_opt_gpu::Card;
use ptx_load_opt_protocol::{LAST_MEASUREMENT, Replays};
use ptx_load_opt_timer::files;
use serde::Serialize;

use crate::machine::Machine;
use crate::nvcc::Rival;
use crate::options::MeasureOptions;
use crate::profile::{self, Bits, Profile, Sampled, share};
use crate::run::Ending;
use crate::store::{Compiler, Store};
use crate::survey::Survey;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    gpu: &'a Card,
    command: Vec<String>,
    exit_code: Option<i32>,
    signal: Option<i32>,
    stopped_early: bool,
    total: Total,
    graphs: Graphs,
    kernels: Vec<Kernel<'a>>,
}

/// Work that was not replayed counts as equally fast in every build.
#[derive(Serialize)]
struct Total {
    launches: u64,
    microseconds: f64,
    replayed_share: f64,
    stock_microseconds: f64,
    speed_up: f64,
    nvcc_microseconds: Option<f64>,
}

#[derive(Serialize)]
struct Graphs {
    launches: u64,
    microseconds: f64,
}

#[derive(Serialize)]
struct Kernel<'a> {
    symbol: &'a str,
    name: &'a str,
    source: Option<&'a Path>,
    launches: u64,
    microseconds: f64,
    share: f64,
    registers: Option<u32>,
    changed: Option<bool>,
    stock: Option<Other>,
    nvcc: Option<Other>,
    guards: Option<Guards>,
    skipped: &'a [String],
    samples: Vec<Sample>,
}

/// Another build than the program's own.
#[derive(Serialize)]
struct Other {
    microseconds: f64,
    /// Of the program's own build over this one.
    speed_up: f64,
    spread: f64,
    registers: u32,
    bits: Bits,
}

#[derive(Clone, Copy, Serialize)]
struct Guards {
    passed: u64,
    failed: u64,
    misaligned: u64,
}

#[derive(Serialize)]
struct Sample {
    launch: u64,
    grid: [u32; 3],
    block: [u32; 3],
    shared_bytes: u32,
    weight: f64,
    changed_memory: bool,
    optimized: Vec<f64>,
    stock: Vec<f64>,
    nvcc: Option<Vec<f64>>,
    guards: Option<Guards>,
}

impl Guards {
    /// `None` if no sample has counted.
    fn of<'a>(samples: impl IntoIterator<Item = &'a Sampled>) -> Option<Guards> {
        let counted = samples.into_iter().filter_map(|each| each.guards.as_ref());
        let counted = counted.filter_map(|counters| counters.first_chunk().copied());
        let sum = |a: [u64; 3], b: [u64; 3]| std::array::from_fn(|at| a[at] + b[at]);
        let [passed, failed, misaligned] = counted.reduce(sum)?;
        Some(Guards {
            passed,
            failed,
            misaligned,
        })
    }
}

impl Other {
    fn of(profile: &Profile, build: fn(&Sampled) -> Option<&Replays>) -> Option<Other> {
        let (speed_up, spread) = profile.relative(build)?;
        Some(Other {
            microseconds: speed_up * profile.microseconds(),
            speed_up,
            spread,
            registers: build(&profile.samples[0])?.registers,
            bits: profile.bits(build)?,
        })
    }
}

impl<'a> Kernel<'a> {
    fn of(profile: &'a Profile, total_microseconds: f64) -> Kernel<'a> {
        let entry = profile.entry.as_ref();
        let builds = entry.and_then(|entry| entry.builds.as_ref().ok());
        let sample = |(sample, weight): (&Sampled, f64)| Sample {
            launch: sample.site.stratum.first,
            grid: sample.grid,
            block: sample.block,
            shared_bytes: sample.shared_bytes,
            weight,
            changed_memory: sample.changed_memory,
            optimized: sample.own.microseconds.clone(),
            stock: sample.stock.microseconds.clone(),
            nvcc: sample.nvcc.as_ref().map(|nvcc| nvcc.microseconds.clone()),
            guards: Guards::of([sample]),
        };
        let none = Guards {
            passed: 0,
            failed: 0,
            misaligned: 0,
        };
        let is_unguarded = builds.is_some_and(|builds| builds.guards.is_none());
        Kernel {
            symbol: &profile.symbol,
            name: &profile.name,
            source: entry.map(|entry| &*entry.source),
            launches: profile.launches(),
            microseconds: profile.microseconds(),
            share: share(profile.microseconds(), total_microseconds),
            registers: profile.registers,
            changed: builds.map(|builds| builds.is_changed),
            stock: Other::of(profile, |sample| Some(&sample.stock)),
            nvcc: Other::of(profile, |sample| sample.nvcc.as_ref()),
            guards: Guards::of(&profile.samples).or(is_unguarded.then_some(none)),
            skipped: &profile.skipped,
            samples: (profile.samples.iter().zip(profile.weights()).map(sample)).collect(),
        }
    }
}

impl<'a> Report<'a> {
    fn of(survey: &'a Survey<'_>, gpu: &'a Card, command: Vec<String>, ending: &Ending) -> Self {
        let microseconds = survey.microseconds();
        let kernels = survey.by_time().into_iter();
        let kernels: Vec<Kernel> = kernels
            .map(|(_, it)| Kernel::of(it, microseconds))
            .collect();
        let with = |build: for<'k> fn(&'k Kernel<'_>) -> &'k Option<Other>| {
            let more = |it: &Kernel| Some(build(it).as_ref()?.microseconds - it.microseconds);
            microseconds + kernels.iter().filter_map(more).sum::<f64>()
        };
        let replayed = kernels.iter().filter(|kernel| kernel.stock.is_some());
        let stock_microseconds = with(|kernel| &kernel.stock);
        Report {
            version: VERSION,
            gpu,
            command,
            exit_code: ending.status.code(),
            signal: ending.status.signal(),
            stopped_early: ending.is_cut_short,
            total: Total {
                launches: survey.graphs.launches
                    + kernels.iter().map(|it| it.launches).sum::<u64>(),
                microseconds,
                replayed_share: replayed.fold(0.0, |sum, kernel| sum + kernel.share),
                stock_microseconds,
                speed_up: 1.0 + share(stock_microseconds - microseconds, microseconds),
                nvcc_microseconds: survey.rival.is_some().then(|| with(|kernel| &kernel.nvcc)),
            },
            graphs: Graphs {
                launches: survey.graphs.launches,
                microseconds: profile::microseconds(&survey.graphs).unwrap_or(0.0),
            },
            kernels,
        }
    }
}

/// The folders may be read-only, or on another machine.
fn keep_beside_modules(survey: &Survey<'_>, json: &str) {
    let entries = survey
        .by_time()
        .into_iter()
        .filter_map(|(_, it)| it.entry.as_ref());
    let paths = entries.map(|entry| entry.module.with_file_name(LAST_MEASUREMENT));
    for path in BTreeSet::from_iter(paths) {
        files::write(&path, json.as_bytes()).ok();
    }
}

/// Runs the program once, and reports. Without a `compiler`, only builds in the store are used.
pub fn measure(
    machine: &Machine,
    store: &Store,
    compiler: Option<&dyn Compiler>,
    options: &MeasureOptions,
) -> Result<Ending> {
    if let Some(output) = &options.output {
        let program = options.run.program.iter().map(Path::new);
        files::check_output(
            output,
            program.chain(options.nvcc.iter().map(PathBuf::as_path)),
        )?;
    }
    let mut survey = Survey::new(&options.run, store, compiler);
    if !options.nvcc.is_empty() {
        survey.rival = Some(Rival::open(&options.nvcc, &machine.card.arch)?);
    }
    let mut ending = survey.run(machine)?;
    let command = options
        .run
        .program
        .iter()
        .map(|word| word.display().to_string());
    let report = Report::of(&survey, &machine.card, command.collect(), &ending);
    let json = serde_json::to_string_pretty(&report)? + "\n";
    keep_beside_modules(&survey, &json);
    let text = match options.json {
        true => json,
        false => text::render(&report),
    };
    let publish = || match &options.output {
        _ if survey.kernels.is_empty() => Ok(()),
        Some(output) => files::write(output, text.as_bytes()),
        None => Ok(io::stderr().write_all(text.as_bytes())?),
    };
    ending.note_failure(publish().and_then(|()| survey.check(&ending)));
    Ok(ending)
}
