//! Checks and times candidates on the GPU, and saves each result as soon as it has it.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ptx_load_opt_gpu::launch::Launch;
use ptx_load_opt_gpu::{Assembler, Error, Gpu, Module, Outcome, Settings, Timing};

use crate::{Budget, Candidate, Folder, Kernel, Manifest, Record, Score, judge, progress_bar};

/// Candidates that are assembled at once and timed beside stock.
const BATCH: usize = 31;
const SCREENING_ROUNDS: usize = 3;
const FINAL_ROUNDS: usize = 15;
/// The rest of the budget is left for the finals.
const SCREENING_SHARE: f64 = 0.8;

/// The options of both programs that time.
#[derive(clap::Args)]
pub struct TimingOptions {
    /// The plan to write, or to merge into; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "plan.toml")]
    pub output: PathBuf,
    /// Stop searching after about this long; running again continues
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    pub budget: u32,
    /// Assemble with this ptxas, in place of the driver's JIT
    #[arg(long, value_name = "PROGRAM")]
    pub ptxas: Option<PathBuf>,
}

pub struct Timer {
    gpu: Gpu,
    assembler: Assembler,
}

impl Timer {
    pub fn open(options: &TimingOptions) -> Result<Timer> {
        Ok(Timer {
            gpu: Gpu::open()?,
            assembler: options
                .ptxas
                .clone()
                .map_or(Assembler::Driver, Assembler::Ptxas),
        })
    }

    /// The GPU's architecture, as in `sm_90`.
    pub fn arch(&self) -> &str {
        &self.gpu.card().arch
    }

    /// Times what the folder has not measured yet. The finals run even if the budget is spent.
    pub fn run(&self, folder: &Folder, manifest: &Manifest, budget: Budget) -> Result<()> {
        let mut measured = folder.measured()?;
        let card = measured.card.get_or_insert(self.gpu.card().clone());
        ensure!(
            card == self.gpu.card(),
            "{} was measured on {}, but this GPU is {}; delete that file to measure again",
            folder.measured_path().display(),
            card.name,
            self.gpu.card().name
        );
        let launches = manifest.launches.parse()?;
        let trial = |kernel| Trial {
            timer: self,
            folder,
            kernel,
            file: &manifest.launches.file,
            launches: launches
                .iter()
                .filter(|launch| kernel.lines.contains(&launch.line))
                .collect(),
        };

        // Kernels take turns, so that a short budget gives each its likeliest candidates.
        let mut batches = Vec::new();
        for kernel in &manifest.kernels {
            let pending = judge::pending(
                kernel,
                measured.kernels.entry(kernel.key.clone()).or_default(),
            );
            batches.extend(
                pending
                    .chunks(BATCH)
                    .enumerate()
                    .map(|(turn, batch)| (turn, kernel, batch.to_vec())),
            );
        }
        batches.sort_by_key(|&(turn, ..)| turn);
        let screening = budget.share(SCREENING_SHARE);
        let bar = progress_bar(
            "Timing candidates",
            batches.iter().map(|(.., batch)| batch.len()).sum(),
        );
        for (_, kernel, batch) in batches.iter().take_while(|_| !screening.is_spent()) {
            bar.set_message(kernel.name.clone());
            let record = measured.kernels.entry(kernel.key.clone()).or_default();
            let scores = trial(kernel).run(batch, SCREENING_ROUNDS, record);
            let found = scores.iter().flatten();
            record
                .screened
                .extend(found.map(|(ptx, score)| (ptx.clone(), score.speed_up)));
            folder.save_measured(&measured)?;
            scores?;
            bar.inc(batch.len() as u64);
        }
        drop(bar);

        let mut finals = Vec::new();
        for kernel in &manifest.kernels {
            let record = &measured.kernels[&kernel.key];
            let finalists = judge::finalists(kernel, record);
            let mut all = finalists.iter().copied().chain(&kernel.candidates[..1]);
            let is_ready = !finalists.is_empty() || judge::pending(kernel, record).is_empty();
            if is_ready
                && record.unchecked.is_none()
                && !all.all(|one| record.finals.contains_key(&one.ptx))
            {
                finals.push((kernel, finalists));
            }
        }
        let bar = progress_bar("Timing the best of each kernel", finals.len());
        for (kernel, finalists) in finals {
            bar.set_message(kernel.name.clone());
            let record = measured.kernels.entry(kernel.key.clone()).or_default();
            let scores = trial(kernel).run(&finalists, FINAL_ROUNDS, record);
            let outcome = scores.map(|scores| record.finals = scores.into_iter().collect());
            folder.save_measured(&measured)?;
            outcome?;
            bar.inc(1);
        }
        folder.save_measured(&measured)
    }
}

/// Runs builds of one kernel beside its stock build.
struct Trial<'a> {
    timer: &'a Timer,
    folder: &'a Folder,
    kernel: &'a Kernel,
    file: &'a str,
    launches: Vec<&'a Launch>,
}

impl Trial<'_> {
    /// Scores stock and the candidates that pass, by their PTX, and notes in `record` why others do not.
    fn run(
        &self,
        candidates: &[&Candidate],
        rounds: usize,
        record: &mut Record,
    ) -> Result<Vec<(String, Score)>> {
        let Kernel { name, symbol, .. } = self.kernel;
        if record.unchecked.is_some() {
            return Ok(Vec::new());
        }
        ensure!(
            !self.launches.is_empty(),
            "{} has no launch of {name}",
            self.file
        );
        let (candidates, modules): (Vec<_>, Vec<_>) =
            self.load(candidates, record)?.into_iter().unzip();
        let builds = (modules.iter())
            .map(|module| {
                module
                    .kernel(symbol)?
                    .with_context(|| format!("the PTX of {name} lacks it"))
            })
            .collect::<Result<Vec<_>>>()?;
        let settings = Settings {
            rounds,
            ..Settings::default()
        };
        let mut timings = vec![Vec::new(); builds.len()];
        for launch in &self.launches {
            let place = format!("{}:{}", self.file, launch.line);
            let comparison = match self.timer.gpu.compare(launch, &builds, &settings) {
                Err(
                    error @ Error::Fault {
                        kernel: position @ 1..,
                        ..
                    },
                ) => {
                    let Candidate { ptx, summary, .. } = candidates[position];
                    record.rejected.insert(ptx.clone(), error.to_string());
                    bail!(
                        "{place}: {name} with {summary}: {error}. That candidate is rejected, but \
                         CUDA allows this process no more work; run the same command again"
                    )
                }
                other => other.with_context(|| format!("{place}: stock {name}"))?,
            };
            if !comparison.changed_memory {
                record.unchecked = Some(format!("the launch at {place} changes no buffer"));
            } else if comparison.measurements[0].outcome != Outcome::Identical {
                record.unchecked =
                    Some(format!("stock's results at {place} differ from run to run"));
            }
            if record.unchecked.is_some() {
                return Ok(Vec::new());
            }
            for (position, measurement) in comparison.measurements.into_iter().enumerate() {
                let reason = match measurement.outcome {
                    Outcome::Identical => {
                        timings[position].extend(measurement.timing);
                        continue;
                    }
                    Outcome::Different(at) => format!(
                        "its results at {place} differ from stock's, first in element {} of buffer {}",
                        at.element, at.buffer
                    ),
                    Outcome::Failed(cause) => format!("the launch at {place} failed: {cause}"),
                };
                record
                    .rejected
                    .insert(candidates[position].ptx.clone(), reason);
            }
        }
        Ok((candidates.iter().zip(&timings))
            .filter(|(_, own)| own.len() == self.launches.len())
            .map(|(candidate, own)| (candidate.ptx.clone(), score(own, &timings[0])))
            .collect())
    }

    /// Stock, then the candidates that assemble.
    fn load<'c>(
        &'c self,
        candidates: &[&'c Candidate],
        record: &mut Record,
    ) -> Result<Vec<(&'c Candidate, Module)>> {
        let all = [&[&self.kernel.candidates[0]], candidates].concat();
        let texts = all
            .iter()
            .map(|candidate| self.folder.ptx(&candidate.ptx))
            .collect::<Result<Vec<_>>>()?;
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let mut loaded = Vec::new();
        for (candidate, module) in all
            .into_iter()
            .zip(self.timer.gpu.load(&texts, &self.timer.assembler))
        {
            match module {
                Ok(module) => loaded.push((candidate, module)),
                Err(error @ Error::Assemble(_)) if !loaded.is_empty() => {
                    record
                        .rejected
                        .insert(candidate.ptx.clone(), error.to_string());
                }
                Err(error) => {
                    return Err(anyhow!(
                        "{} with {}: {error}",
                        self.kernel.name,
                        candidate.summary
                    ));
                }
            }
        }
        Ok(loaded)
    }
}

fn score(own: &[Timing], stock: &[Timing]) -> Score {
    // An event's clock may not tick during a very short kernel.
    let time = |timing: &Timing| timing.median_us.max(0.001);
    let speed_ups = || {
        own.iter()
            .zip(stock)
            .map(|(own, stock)| time(stock) / time(own))
    };
    Score {
        microseconds: own.iter().map(time).sum(),
        speed_up: geometric_mean(&speed_ups().collect::<Vec<_>>()),
        least_speed_up: speed_ups().fold(f64::INFINITY, f64::min),
        spread: own
            .iter()
            .map(|timing| timing.spread.min(1.0))
            .fold(0.0, f64::max),
    }
}

pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
