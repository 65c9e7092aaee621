//! The checker's command line.

use lexopt::prelude::*;
use ptx_load_opt_checker::campaign::{self, Job, Settings};
use ptx_load_opt_checker::{case::Case, check, generate::generate, worker};
use std::{error::Error, fs, ops::Range, process::ExitCode, time::Duration};

const USAGE: &str = "\
Runs GPU kernels on the CPU before and after ptx-load-opt, and compares every access.

usage: checker run [OPTIONS]             check generated kernels
       checker check [OPTIONS] FILE...   check the kernels in .ll files
       checker show SEED                 print a generated case
       checker before|after [OPTIONS] SEED|FILE   print the plugin's input or output

  --plugin PATH      default: target/release/libptx_load_opt.so
  --seeds A..B       default: 0..300
  --jobs N           worker processes; default: 1
  --time-limit S     start no new case after S seconds
  --fail-fast        start no new case after a failure
  --o3 PERCENT       share of cases also run after -O3; default: 10 for run, 100 for check
  --options TEXT     plugin options, in place of each case's own
  --depth N          batch depth, in place of each case's own
  --out DIR          where failing cases go; default: target/checker
  --reduce N         reduce the first N failures; default: 3 for run, 0 for check
  --verbose          print a line for every case";

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Arguments {
    settings: Settings,
    seeds: Range<u64>,
    o3_percent: u64,
    options: Option<String>,
    depth: Option<u32>,
    inputs: Vec<String>,
}

fn parse_range(text: &str) -> Result<Range<u64>, &'static str> {
    let range = text
        .split_once("..")
        .and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected A..B with A below B")
}

fn parse(mut parser: lexopt::Parser, generated: bool) -> Outcome<Arguments> {
    let settings = Settings {
        plugin: "target/release/libptx_load_opt.so".into(),
        jobs: 1,
        time_limit: None,
        fail_fast: false,
        out: "target/checker".into(),
        reductions: if generated { 3 } else { 0 },
        verbose: !generated,
    };
    let o3_percent = if generated { 10 } else { 100 };
    let mut all = Arguments {
        settings,
        seeds: 0..300,
        o3_percent,
        options: None,
        depth: None,
        inputs: vec![],
    };
    while let Some(argument) = parser.next()? {
        match argument {
            Long("plugin") => all.settings.plugin = parser.value()?.into(),
            Long("seeds") => all.seeds = parser.value()?.parse_with(parse_range)?,
            Long("jobs") => {
                all.settings.jobs = parser.value()?.parse::<std::num::NonZero<usize>>()?.get()
            }
            Long("time-limit") => {
                all.settings.time_limit = Some(Duration::from_secs(parser.value()?.parse()?))
            }
            Long("fail-fast") => all.settings.fail_fast = true,
            Long("o3") => all.o3_percent = parser.value()?.parse()?,
            Long("options") => all.options = Some(parser.value()?.string()?),
            Long("depth") => all.depth = Some(parser.value()?.parse()?),
            Long("out") => all.settings.out = parser.value()?.into(),
            Long("reduce") => all.settings.reductions = parser.value()?.parse()?,
            Long("verbose") => all.settings.verbose = true,
            Value(input) if !generated => all.inputs.push(input.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    Ok(all)
}

impl Arguments {
    fn adjust(&self, case: Case) -> Case {
        if self.options.is_none() && self.depth.is_none() {
            return case;
        }
        let case = case.without_expectations();
        Case {
            options: self.options.clone().unwrap_or(case.options),
            depth: self.depth.or(case.depth),
            ..case
        }
    }

    /// Reads a file, or generates the case if `input` is a seed.
    fn case(&self, input: &str) -> Outcome<Case> {
        let read = || {
            fs::read_to_string(input)
                .map_err(|error| error.to_string())?
                .parse()
        };
        let case = input.parse().map(generate).or_else(|_| read());
        Ok(self.adjust(case.map_err(|why: String| format!("{input}: {why}"))?))
    }

    /// Spreads the cases that get `-O3` evenly.
    fn job(&self, number: u64, name: String, case: &Case) -> Job {
        Job {
            name,
            case: case.to_string(),
            optimise: number % 100 * self.o3_percent.min(100) % 100 < self.o3_percent,
        }
    }

    fn find_plugin(&mut self) -> Outcome<()> {
        let path = &mut self.settings.plugin;
        *path = path.canonicalize().map_err(|error| {
            format!(
                "{}: {error}; build the plugin, or give --plugin",
                path.display()
            )
        })?;
        Ok(())
    }
}

/// Returns whether all went well.
fn execute() -> Outcome<bool> {
    let mut parser = lexopt::Parser::from_env();
    let command = match parser.next()? {
        Some(Value(command)) => command.string()?,
        Some(Long("help") | Short('h')) => {
            println!("{USAGE}");
            return Ok(true);
        }
        _ => return Err(USAGE.into()),
    };
    let mut all = parse(parser, command == "run")?;
    if ["run", "check", "before", "after"].contains(&command.as_str()) {
        all.find_plugin()?;
    }
    let totals = match (command.as_str(), &all.inputs[..]) {
        ("run", []) => {
            let job = |seed| all.job(seed, format!("seed-{seed}"), &all.adjust(generate(seed)));
            campaign::run(all.seeds.clone().map(job), &all.settings)
        }
        ("check", [_, ..]) => {
            let job = |(number, input): (u64, &String)| {
                Ok(all.job(number, input.clone(), &all.case(input)?))
            };
            let jobs = (0..)
                .zip(&all.inputs)
                .map(job)
                .collect::<Outcome<Vec<_>>>()?;
            campaign::run(jobs.into_iter(), &all.settings)
        }
        ("show", [input]) => {
            print!("{}", all.case(input)?);
            return Ok(true);
        }
        ("before" | "after", [input]) => {
            let (before, after) = check::before_and_after(&all.case(input)?, &all.settings.plugin)
                .map_err(|fault| fault.to_string())?;
            print!("{}", if command == "before" { before } else { after });
            return Ok(true);
        }
        ("worker", []) => return Ok(worker::serve(&all.settings.plugin).map(|()| true)?),
        _ => return Err(USAGE.into()),
    };
    println!("{totals}");
    Ok(totals.failed == 0 && totals.passed > 0)
}

fn main() -> ExitCode {
    match execute() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("checker: {error}");
            ExitCode::from(2)
        }
    }
}
