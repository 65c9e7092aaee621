//! Step two: checks and times the variants on the GPU.

mod variants;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use ptx_load_opt_gpu::launch::Launch;
use ptx_load_opt_gpu::{Assembler, Error, Gpu, Settings};

use crate::folder::{self, BY_HAND, MANIFEST, Manifest, SHAPES};
use crate::results::{Results, Row};
use crate::scenario::{LABELS, Scenario};
use crate::{stored, summary, tools};
use variants::Loaded;

#[derive(clap::Args)]
pub struct Options {
    /// The folder that `build` filled
    folder: PathBuf,
    /// Where the results go [default: FOLDER/results.json, or FOLDER/check.json]
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Only these kernels or suites (plain, more, shapes); a trailing * matches any ending
    #[arg(long, value_delimiter = ',')]
    kernel: Vec<String>,
    /// Only these variants, beside stock; a trailing * matches any ending
    #[arg(long, value_delimiter = ',')]
    variant: Vec<String>,
    /// Only these scenarios
    #[arg(long, value_delimiter = ',')]
    scenario: Vec<Scenario>,
    /// A further variant from a PTX file; repeat the name to give it several files
    #[arg(long, value_name = "NAME=FILE", value_parser = folder::named)]
    ptx: Vec<(String, String)>,
    /// Time nothing, and use the small launches: suits compute-sanitizer
    #[arg(long)]
    check: bool,
    /// Assemble with ptxas, from CUDA_PATH or PATH, in place of the driver's JIT
    #[arg(long)]
    ptxas: bool,
    /// Rounds of timing; 0 only compares results, at full size
    #[arg(long, default_value_t = 9, conflicts_with = "check")]
    rounds: u8,
    /// Chooses the random inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

struct Job {
    suite: String,
    scenario: Scenario,
    launch: Launch,
}

pub fn run(options: &Options) -> Result<()> {
    let started = Instant::now();
    let manifest: Manifest = stored::load(&options.folder.join(MANIFEST))?;
    let jobs = jobs(options, &manifest)?;
    let variants = variants::choose(options, &manifest)?;
    let (assembler, assembler_name) = assembler(options)?;
    let gpu = Gpu::open()?;
    let kernels: Vec<&str> = jobs.iter().map(|job| job.launch.kernel.as_str()).collect();
    let loaded = Loaded::new(&gpu, &assembler, &options.folder, &variants, &kernels)?;
    let loading = started.elapsed();

    let rounds = if options.check {
        0
    } else {
        options.rounds.into()
    };
    let mut results = Results {
        card: gpu.card().clone(),
        copy_bandwidth: (rounds > 0).then(|| gpu.copy_bandwidth()).transpose()?,
        assembler: assembler_name,
        rounds,
        seed: options.seed,
        variants,
        rows: Vec::new(),
    };
    // A fault ends all work on the GPU, but what was measured before it is kept.
    let finished: Result<()> = jobs.iter().try_for_each(|job| {
        let settings = Settings {
            rounds,
            seed: options.seed,
            offset_elements: job.scenario.offset_elements(),
        };
        let Launch { kernel, case, .. } = &job.launch;
        let place = || {
            format!(
                "stopped at {kernel} ({})",
                [job.scenario.name(), case].join(" ").trim_end()
            )
        };
        results
            .rows
            .push(measure(&gpu, &loaded, job, &settings).with_context(place)?);
        Ok(())
    });
    print!("{}", summary::text(&results));
    let default_name = if options.check {
        "check.json"
    } else {
        "results.json"
    };
    let json = options
        .json
        .clone()
        .unwrap_or_else(|| options.folder.join(default_name));
    stored::save(&json, &results)?;
    println!(
        "Wrote {} after {:.1?}, of which {loading:.1?} compiling.",
        json.display(),
        started.elapsed()
    );

    let mut faults = [loaded.faults, results.faults()].concat();
    faults.extend(finished.err().map(|error| format!("{error:#}")));
    ensure!(
        faults.is_empty(),
        "the run failed:\n  {}",
        faults.join("\n  ")
    );
    Ok(())
}

fn assembler(options: &Options) -> Result<(Assembler, String)> {
    if !options.ptxas {
        return Ok((Assembler::Driver, "the driver's JIT".into()));
    }
    let ptxas = tools::cuda_tool("ptxas").context("ptxas is not in CUDA_PATH or on PATH")?;
    let banner = tools::output(std::process::Command::new(&ptxas).arg("--version"))?;
    Ok((
        Assembler::Ptxas(ptxas),
        format!("ptxas {}", variants::release_in(&banner)),
    ))
}

fn jobs(options: &Options, manifest: &Manifest) -> Result<Vec<Job>> {
    let mut launches = Vec::new();
    for suite in &manifest.suites {
        for launch in folder::launches(&options.folder.join(format!("{suite}.cu")))? {
            let Launch {
                kernel,
                label,
                line,
                ..
            } = &launch;
            let valid = LABELS[1..].join(", ");
            ensure!(
                LABELS.contains(&label.as_str()),
                "{suite}, line {line}: {kernel} has the unknown label `{label}`; valid are {valid}"
            );
            launches.push((folder::family(suite), launch));
        }
    }
    let names: Vec<&str> = launches
        .iter()
        .flat_map(|(suite, launch)| [*suite, &launch.kernel])
        .collect();
    ensure_all_match("kernel", &options.kernel, &names)?;
    launches.retain(|(suite, launch)| {
        selects(&options.kernel, suite) || selects(&options.kernel, &launch.kernel)
    });

    let has_small = |kernel: &str| {
        let small = Scenario::Default.label(true);
        launches
            .iter()
            .any(|(_, launch)| launch.kernel == kernel && launch.label == small)
    };
    let mut jobs = Vec::new();
    for scenario in Scenario::ALL {
        let wanted = options.scenario.is_empty() || options.scenario.contains(&scenario);
        for (suite, launch) in &launches {
            if wanted && launch.label == scenario.label(options.check && has_small(&launch.kernel))
            {
                jobs.push(Job {
                    suite: suite.to_string(),
                    scenario,
                    launch: launch.clone(),
                });
            }
        }
    }
    ensure!(
        !jobs.is_empty(),
        "none of these kernels has a launch in these scenarios"
    );
    Ok(jobs)
}

fn measure(gpu: &Gpu, loaded: &Loaded, job: &Job, settings: &Settings) -> Result<Row> {
    // The rewrites of shapes have no guards, and would fault.
    let is_unsafe = |variant: &str| {
        (variant, &*job.suite, job.scenario) == (BY_HAND, SHAPES, Scenario::Misaligned)
    };
    let (names, builds) = loaded.builds_of(&job.launch.kernel, is_unsafe)?;
    let comparison = gpu
        .compare(&job.launch, &builds, settings)
        .map_err(|error| match error {
            Error::Fault { kernel, .. } => anyhow!("variant {}: {error}", names[kernel]),
            _ => error.into(),
        })?;
    Ok(Row {
        suite: job.suite.clone(),
        kernel: job.launch.kernel.clone(),
        scenario: job.scenario,
        case: job.launch.case.clone(),
        least_bytes: comparison.least_bytes,
        changed_memory: comparison.changed_memory,
        measurements: names
            .into_iter()
            .map(String::from)
            .zip(comparison.measurements)
            .collect(),
    })
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern
        .strip_suffix('*')
        .map_or(pattern == name, |start| name.starts_with(start))
}

/// An empty filter selects everything.
fn selects(filter: &[String], name: &str) -> bool {
    filter.is_empty() || filter.iter().any(|pattern| matches(pattern, name))
}

fn ensure_all_match(what: &str, filter: &[String], names: &[&str]) -> Result<()> {
    let names = std::collections::BTreeSet::from_iter(names.iter().copied());
    for pattern in filter {
        let valid = Vec::from_iter(names.iter().copied()).join(", ");
        ensure!(
            names.iter().any(|name| matches(pattern, name)),
            "no {what} matches `{pattern}`; valid are {valid}"
        );
    }
    Ok(())
}
