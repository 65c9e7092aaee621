//! Checks many cases on several workers and adds up what they find.

use crate::case::Case;
use crate::fault::Kind;
use crate::reduce::reduce;
use crate::report::Report;
use crate::techniques::{Coverage, Technique};
use crate::worker::Worker;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, fs, io, thread};

const PROGRESS_EVERY: u64 = 1000;

pub struct Settings {
    pub plugin: PathBuf,
    pub jobs: usize,
    pub time_limit: Option<Duration>,
    /// Start no new case after a failure.
    pub fail_fast: bool,
    /// Where failing cases are written.
    pub out: PathBuf,
    /// How many failures are reduced. Later ones are written as they are.
    pub reductions: u64,
    /// Print a line for a case that passes, too.
    pub verbose: bool,
}

pub struct Job {
    pub name: String,
    pub case: String,
    pub optimise: bool,
}

#[derive(Default)]
pub struct Totals {
    pub passed: u64,
    pub failed: u64,
    /// Cases in which every launch was skipped.
    pub not_run: u64,
    fast: u64,
    optimised: u64,
    launches: u64,
    fast_launches: u64,
    skipped: BTreeMap<Kind, u64>,
    /// The cases in which each was emitted, and those in which it was entered.
    techniques: BTreeMap<Technique, (u64, u64)>,
    elapsed: Duration,
}

impl Totals {
    fn cases(&self) -> u64 {
        self.passed + self.failed + self.not_run
    }

    fn add(&mut self, job: &Job, report: &Report, coverage: Coverage, verbose: bool) {
        for technique in Technique::all() {
            let has = |bits: u64| u64::from(bits & technique.bit() != 0);
            let (emitted, entered) = self.techniques.entry(technique).or_default();
            *emitted += has(coverage.emitted | coverage.entered);
            *entered += has(coverage.entered);
        }
        let (name, ran) = (&job.name, report.launches - report.skipped_launches());
        match (&report.fault, &report.last_skip) {
            (Some(fault), _) => {
                self.failed += 1;
                println!("FAIL {name}: {fault}");
                report
                    .failing_launch
                    .iter()
                    .for_each(|launch| println!("  launch: {launch}"));
            }
            (None, Some(reason)) if ran == 0 => {
                self.not_run += 1;
                if verbose {
                    println!("not run {name}: {reason}");
                }
            }
            (None, _) => {
                self.passed += 1;
                if verbose {
                    println!(
                        "ok {name}: {ran} of {} launches compared, {} on a fast path",
                        report.launches, report.fast_launches
                    );
                }
            }
        }
        self.fast += u64::from(report.fast_launches > 0);
        self.optimised += u64::from(job.optimise);
        self.launches += report.launches;
        self.fast_launches += report.fast_launches;
        for (&kind, count) in &report.skipped {
            *self.skipped.entry(kind).or_default() += count;
        }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let share = |part: u64, whole: u64| {
            format!("{part} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
        };
        let (cases, seconds) = (self.cases(), self.elapsed.as_secs_f64());
        writeln!(
            out,
            "cases: {cases} in {seconds:.1} s, {:.1} ms each",
            1000.0 * seconds / cases.max(1) as f64
        )?;
        writeln!(out, "  took a fast path: {}", share(self.fast, cases))?;
        writeln!(
            out,
            "  also run after -O3: {}",
            share(self.optimised, cases)
        )?;
        writeln!(
            out,
            "  every launch skipped: {}",
            share(self.not_run, cases)
        )?;
        for (technique, &(emitted, entered)) in self.techniques.iter().filter(|it| it.1.0 > 0) {
            let (name, emitted, entered) = (
                technique.name(),
                share(emitted, cases),
                share(entered, cases),
            );
            writeln!(out, "  {name}: emitted in {emitted}, entered in {entered}")?;
        }
        writeln!(out, "launches: {}", self.launches)?;
        writeln!(
            out,
            "  took a fast path: {}",
            share(self.fast_launches, self.launches)
        )?;
        writeln!(
            out,
            "  skipped: {}",
            share(self.skipped.values().sum(), self.launches)
        )?;
        for (kind, &count) in &self.skipped {
            writeln!(out, "    {}: {}", kind.name(), share(count, self.launches))?;
        }
        write!(out, "{} passed, {} failed", self.passed, self.failed)
    }
}

fn save_failure(job: &Job, report: Report, shrink: bool, settings: &Settings) -> io::Result<()> {
    let (Ok(case), Some(stem)) = (job.case.parse::<Case>(), Path::new(&job.name).file_stem())
    else {
        return Ok(());
    };
    let case = case.without_expectations();
    let mut worker = Worker::new(&settings.plugin, true);
    let (case, report) = if shrink {
        reduce(&case, &report, |case| {
            worker.check(&case.to_string(), job.optimise)
        })
    } else {
        (case, report)
    };
    let summary = report.fault.map_or(String::new(), |fault| {
        fault.to_string().replace('\n', "\n;   ")
    });
    let path = settings.out.join(stem).with_extension("failed.ll");
    fs::create_dir_all(&settings.out)?;
    fs::write(&path, format!("; {summary}\n{case}"))?;
    println!("  {} is in {}", job.name, path.display());
    Ok(())
}

pub fn run(jobs: impl Iterator<Item = Job> + Send, settings: &Settings) -> Totals {
    let started = Instant::now();
    let stopped = AtomicBool::new(false);
    let jobs = Mutex::new(jobs.take_while(|_| {
        !stopped.load(Ordering::Relaxed)
            && settings
                .time_limit
                .is_none_or(|limit| started.elapsed() < limit)
    }));
    let totals = Mutex::new(Totals::default());
    let next_job = || jobs.lock().expect("the generator panicked").next();
    let work = || {
        let mut worker = Worker::new(&settings.plugin, false);
        while let Some(job) = next_job() {
            let (report, coverage) = worker.examine(&job.case, job.optimise);
            let mut totals = totals.lock().expect("another job panicked");
            totals.add(&job, &report, coverage, settings.verbose);
            if totals.cases().is_multiple_of(PROGRESS_EVERY) {
                eprintln!(
                    "{} cases, {} failures, {} s",
                    totals.cases(),
                    totals.failed,
                    started.elapsed().as_secs()
                );
            }
            let shrink = totals.failed <= settings.reductions;
            stopped.fetch_or(settings.fail_fast && totals.failed > 0, Ordering::Relaxed);
            drop(totals);
            if report
                .fault
                .as_ref()
                .is_some_and(|fault| fault.kind != Kind::BadInput)
                && let Err(error) = save_failure(&job, report, shrink, settings)
            {
                eprintln!("cannot write to {}: {error}", settings.out.display());
            }
        }
    };
    thread::scope(|scope| (0..settings.jobs).for_each(|_| drop(scope.spawn(work))));
    Totals {
        elapsed: started.elapsed(),
        ..totals.into_inner().expect("a job panicked")
    }
}
