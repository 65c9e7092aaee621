//! `tune`: a survey, rounds of brief timings, and a careful timing that must confirm each winner.

mod outcome;
mod trial;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, bail, ensure};
use ptx_load_opt_protocol::Effort;
use ptx_load_opt_timer::judge::{self, LEAST_NOISE};
use ptx_load_opt_timer::{Budget, Candidate, Folder, Kernel, Record, Score, files, plan_file};

use crate::machine::Machine;
use crate::options::TuneOptions;
use crate::profile::{Bits, Profile, Sampled, share};
use crate::run::{self, Ending};
use crate::store::{Compiler, Entry, Findings, Launches, Store, Timings};
use crate::survey::Survey;
use trial::{Heat, Trial};

/// A kernel with less of the program's time gets the plugin's own choices or stock.
const LEAST_SHARE: f64 = 0.005;
const RESULTS_VARY: &str = "its results differ from run to run";
/// The share of the remaining budget that a round may spend on building.
const BUILD_SHARE: f64 = 0.6;
/// A later run may be slower than the survey to reach the same launches.
const STOP_MARGIN: f64 = 3.0;

/// How much of a kernel's work one kind of run times.
struct Stage {
    effort: Effort,
    /// Sizes of launch are taken until they have this share of the time, or are this many.
    coverage: f64,
    most_sizes: usize,
}

const SCREENING: Stage = Stage {
    effort: Effort {
        least: 1,
        most: 3,
        seconds: 0.2,
    },
    coverage: 0.8,
    most_sizes: 3,
};

const CONFIRMATION: Stage = Stage {
    effort: Effort {
        least: 3,
        most: 15,
        seconds: 0.2,
    },
    coverage: 0.99,
    most_sizes: 12,
};

impl Stage {
    fn sizes<'p>(&self, profile: &'p Profile) -> Vec<(&'p Sampled, f64)> {
        let mut covered = 0.0;
        let is_needed = |&(_, weight): &(_, f64)| {
            covered += weight;
            covered - weight < self.coverage
        };
        let sizes = profile.sizes().into_iter().take(self.most_sizes);
        sizes.take_while(is_needed).collect()
    }
}

/// A kernel to find candidates for. Without findings, the program has not been run yet.
pub struct Subject<'a> {
    pub entry: &'a mut Entry,
    pub findings: Option<&'a Findings>,
}

impl Subject<'_> {
    /// How many of its candidates wait to be timed.
    pub fn pending(&self) -> usize {
        let kernel = &self.entry.kernel;
        match self.findings {
            _ if kernel.candidates.is_empty() => 0,
            Some(findings) => unscreened(kernel, findings).len(),
            None => kernel.distinct().len() - 1,
        }
    }
}

/// The half of tuning that needs LLVM.
pub trait Proposer {
    fn compiler(&self) -> &dyn Compiler;

    /// The most rounds to ask for.
    fn rounds(&self) -> u32;

    /// Gives each subject its next round of candidates, if it has one.
    fn extend(&self, subjects: &mut [Subject<'_>], budget: Budget) -> Result<()>;
}

struct Tuner<'a> {
    machine: &'a Machine,
    store: &'a Store,
    options: &'a TuneOptions,
    survey: Survey<'a>,
    timings: Timings,
    /// Standard input and where it began, if it can be read again.
    input: Option<(File, u64)>,
}

/// Searches on the program's own launches, and writes the plan. Without a `proposer`, only the
/// candidates in the store are timed.
pub fn tune(
    machine: &Machine,
    store: &Store,
    proposer: Option<&dyn Proposer>,
    options: &TuneOptions,
) -> Result<Ending> {
    let budget = Budget::seconds(options.budget);
    files::check_output(&options.output, options.run.program.iter().map(Path::new))?;
    plan_file::check(&options.output)?;
    let position = |mut file: File| Some((file.stream_position().ok()?, file));
    let input = io::stdin()
        .as_fd()
        .try_clone_to_owned()
        .ok()
        .map(File::from);
    let mut tuner = Tuner {
        machine,
        store,
        options,
        survey: Survey::new(&options.run, store, proposer.map(Proposer::compiler)),
        timings: store.timings()?,
        input: input.and_then(position).map(|(start, file)| (file, start)),
    };
    tuner.survey.counts_trips = true;
    let mut ending = tuner.survey.run(machine)?;
    let mut search = || {
        tuner.survey.check(&ending)?;
        check_not_interrupted(&ending)?;
        tuner.adopt_survey()?;
        tuner.search(proposer, budget)?;
        tuner.confirm()?;
        outcome::publish(&tuner.survey, &tuner.timings, &options.output)
    };
    let outcome = search();
    ending.note_failure(outcome);
    Ok(ending)
}

fn check_not_interrupted(ending: &Ending) -> Result<()> {
    ensure!(
        ending.interruption.is_none(),
        "interrupted; the plan is as it was, and running the same command again continues"
    );
    Ok(())
}

fn is_default(kernel: &Kernel, candidate: &Candidate) -> bool {
    candidate.ptx == kernel.candidates[1].ptx
}

fn unscreened<'k>(kernel: &'k Kernel, findings: &Findings) -> Vec<&'k Candidate> {
    let mut pending = judge::pending(kernel, &findings.record);
    pending.retain(|each| findings.launches.is_some() || is_default(kernel, each));
    pending
}

/// The candidates that the brief timing gives reason to time with care.
fn finalists<'k>(kernel: &'k Kernel, findings: &Findings) -> Vec<&'k Candidate> {
    let record = &findings.record;
    let mut finalists = judge::finalists(kernel, record);
    finalists.retain(|each| findings.incomparable.is_none() || is_default(kernel, each));
    finalists.retain(|each| record.screened[&each.ptx] > 1.0 + LEAST_NOISE);
    finalists
}

impl Tuner<'_> {
    /// Keeps what the folder knows if that is of the same GPU and command line.
    fn adopt_survey(&mut self) -> Result<()> {
        let card = Some(self.machine.card.clone());
        let command = Folder::digest(&self.options.run.program);
        if (&self.timings.card, &self.timings.command) != (&card, &command) {
            self.timings = Timings {
                card,
                command,
                kernels: BTreeMap::new(),
            };
        }
        let (total, mut earlier) = (
            self.survey.microseconds(),
            std::mem::take(&mut self.timings.kernels),
        );
        for (key, profile) in &self.survey.kernels {
            let Some(bits) = profile.bits(|sample| Some(&sample.stock)) else {
                continue;
            };
            let mut findings = earlier.remove(key).unwrap_or_default();
            findings.record.finals.clear();
            findings.record.unchecked = (bits == Bits::Differ)
                .then(|| "the program's build of it gives other bits than stock".into());
            findings.incomparable = match bits {
                Bits::Vary => Some(RESULTS_VARY.into()),
                Bits::Unchecked => Some("its results depend on where its code is loaded".into()),
                Bits::Same | Bits::Differ => None,
            };
            let either = |a: Launches, b: Launches| Launches {
                trips: a.trips.zip(b.trips).map(|(a, b)| a.max(b)),
                fullness: a.fullness.min(b.fullness),
            };
            let sizes = SCREENING.sizes(profile).into_iter();
            let launches = sizes.map(|(sample, _)| sample.launches()).reduce(either);
            let is_searched = findings.incomparable.is_none()
                && share(profile.microseconds(), total) >= LEAST_SHARE;
            findings.launches = launches.filter(|_| is_searched);
            self.timings.kernels.insert(key.clone(), findings);
        }
        if self.timings.kernels.is_empty() {
            let (_, busiest) = self.survey.by_time()[0];
            bail!(
                "no kernel can be replayed, so there is nothing to tune. {} is skipped because {}",
                busiest.name,
                busiest.skipped.join("; ")
            );
        }
        self.store.save_timings(&self.timings)
    }

    fn search(&mut self, proposer: Option<&dyn Proposer>, budget: Budget) -> Result<()> {
        for _ in 0..proposer.map_or(1, Proposer::rounds) {
            if let Some(proposer) = proposer {
                let mut subjects: Vec<Subject> = (self.survey.kernels.iter_mut())
                    .filter_map(|(key, profile)| {
                        Some(Subject {
                            findings: Some(self.timings.kernels.get(key)?),
                            entry: profile.entry.as_mut()?,
                        })
                    })
                    .collect();
                proposer.extend(&mut subjects, budget.share(BUILD_SHARE))?;
            }
            if !self.screen(budget)? {
                break;
            }
            if budget.is_spent() {
                eprintln!(
                    "warning: the budget ended the search; run the same command again to continue"
                );
                break;
            }
        }
        Ok(())
    }

    /// Times each new candidate briefly. Returns whether there was any.
    fn screen(&mut self, budget: Budget) -> Result<bool> {
        let keep = |record: &mut Record, scores: Vec<(String, Score)>| {
            let speed_ups = scores
                .into_iter()
                .map(|(cubin, score)| (cubin, score.speed_up));
            record.screened.extend(speed_ups);
        };
        self.run(&SCREENING, Some(budget), unscreened, keep)
    }

    /// The fastest of many brief timings is partly the luckiest, so another run must agree.
    fn confirm(&mut self) -> Result<()> {
        let keep = |record: &mut Record, scores| record.finals = BTreeMap::from_iter(scores);
        self.run(&CONFIRMATION, None, finalists, keep).map(drop)
    }

    /// Runs the program to time the candidates that `choose` gives for each kernel, unless there is none.
    fn run(
        &mut self,
        stage: &Stage,
        budget: Option<Budget>,
        choose: for<'k> fn(&'k Kernel, &Findings) -> Vec<&'k Candidate>,
        keep: impl Fn(&mut Record, Vec<(String, Score)>),
    ) -> Result<bool> {
        let mut heats = BTreeMap::new();
        for (key, findings) in &self.timings.kernels {
            let profile = &self.survey.kernels[key];
            let Some(kernel) = profile.entry.as_ref().map(|entry| &entry.kernel) else {
                continue;
            };
            ensure!(
                kernel.candidates.len() >= 2 || findings.record.unchecked.is_some(),
                "{} has no candidates for {}; make them with `ptx-load-opt tune --build-only`",
                self.store.path().display(),
                kernel.name
            );
            if findings.record.unchecked.is_some() {
                continue;
            }
            let chosen = choose(kernel, findings);
            if !chosen.is_empty() {
                let all = kernel.candidates[..1].iter().chain(chosen);
                let cubins = all.map(|each| each.ptx.clone()).collect();
                let sizes = stage.sizes(profile).into_iter();
                let sites = sizes.map(|(sample, weight)| (sample.site.clone(), weight));
                heats.insert(key.clone(), Heat::new(cubins, sites.collect()));
            }
        }
        if heats.is_empty() {
            return Ok(false);
        }
        let options = &self.options.run;
        let mut trial = Trial {
            options,
            store: self.store,
            kernels: &self.survey.kernels,
            heats,
            effort: stage.effort,
            budget,
        };
        options.progress(format_args!("running the program again"));
        let (mut command, mut setup) = (options.command()?, options.setup(self.machine)?);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        if let Some((file, start)) = &mut self.input {
            file.seek(SeekFrom::Start(*start))?;
        }
        setup.stop_after = setup.stop_after.map(|seconds| seconds * STOP_MARGIN);
        let ending = run::run(self.machine, command, setup, &mut trial)?;
        let has_faulted = trial.heats.values().any(|heat| heat.culprit().is_some());
        for (key, heat) in &trial.heats {
            let findings = (self.timings.kernels.get_mut(key)).expect("it has had a heat");
            let scores = heat.scores(findings);
            keep(&mut findings.record, scores);
            // A race may show only now, when other candidates have been timed.
            if findings.incomparable.is_some() {
                let kernel = &self.survey.kernels[key]
                    .entry
                    .as_ref()
                    .expect("it has had a heat")
                    .kernel;
                let essentials = [0, 1].map(|at| &kernel.candidates[at].ptx);
                (findings.record.finals).retain(|cubin, _| essentials.contains(&cubin));
            }
            let is_excused = has_faulted
                || ending.interruption.is_some()
                || budget.is_some_and(Budget::is_spent);
            if let Some(cause) = heat.failure().filter(|_| !is_excused) {
                let name = &self.survey.kernels[key].name;
                eprintln!("warning: {name} was not timed: {cause} ({})", ending.status);
            }
        }
        self.store.save_timings(&self.timings)?;
        check_not_interrupted(&ending)?;
        // A fault spoils the rest of its run. Each rejects a candidate, so this ends.
        if has_faulted {
            self.run(stage, budget, choose, keep)?;
        }
        Ok(true)
    }
}
