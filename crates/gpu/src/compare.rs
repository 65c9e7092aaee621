//! Checks builds of one kernel against the first, then times them in interleaved rounds.

use serde::{Deserialize, Serialize};

use crate::buffers::Buffers;
use crate::driver::{self, Event};
use crate::launch::Launch;
use crate::{Error, Gpu, Kernel, Resources, Result, arguments};

/// In each round a kernel is launched until it has run this long, or `MAX_REPEATS` times.
const ROUND_MICROSECONDS: f64 = 500.0;
const MAX_REPEATS: f64 = 5.0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// With no rounds, results are compared and nothing is timed.
    pub rounds: usize,
    pub seed: u64,
    /// How many elements each buffer starts past an aligned address.
    pub offset_elements: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rounds: 9,
            seed: 1,
            offset_elements: 0,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    /// One for each kernel, in order.
    pub measurements: Vec<Measurement>,
    /// False if the first kernel changed no buffer, so that equal results prove little.
    pub changed_memory: bool,
    /// Each buffer counted once, or twice if it is updated in place.
    pub least_bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub outcome: Outcome,
    pub timing: Option<Timing>,
    pub resources: Resources,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Every buffer equals the first kernel's, bit for bit.
    Identical,
    Different(Difference),
    /// It did not run to its end, for this reason.
    Failed(String),
}

/// The first place where results differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub buffer: usize,
    /// Negative in front of a shifted buffer.
    pub element: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub median_us: f64,
    /// The interquartile range, as a share of the median.
    pub spread: f64,
    pub samples: usize,
}

impl Timing {
    /// Summarizes times in microseconds. Panics if there are none.
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let quantile = |share: f64| {
            let rank = share * (samples.len() - 1) as f64;
            let (below, above) = (samples[rank as usize], samples[rank.ceil() as usize]);
            below + (above - below) * rank.fract()
        };
        let median_us = quantile(0.5);
        Self {
            median_us,
            spread: (quantile(0.75) - quantile(0.25)) / median_us,
            samples: samples.len(),
        }
    }
}

/// A kernel with its arguments.
struct Call<'a> {
    position: usize,
    kernel: &'a Kernel<'a>,
    launch: &'a Launch,
    arguments: Vec<Vec<u8>>,
}

impl<'a> Call<'a> {
    fn new(
        position: usize,
        kernel: &'a Kernel,
        launch: &'a Launch,
        buffers: &Buffers,
    ) -> Result<Self> {
        let locate = |buffer, element| buffers.address(buffer, element);
        let arguments = arguments::encode(&launch.arguments, kernel.parameters, &locate)?;
        Ok(Self {
            position,
            kernel,
            launch,
            arguments,
        })
    }

    fn queue(&self) -> Result<()> {
        self.kernel
            .function
            .launch(self.launch.grid, self.launch.block, &self.arguments)
    }

    fn run(&self) -> Result<()> {
        self.queue()?;
        driver::synchronize().map_err(|cause| Error::Fault {
            kernel: self.position,
            cause,
        })
    }
}

impl Gpu {
    /// Runs each kernel on the same fresh inputs, compares its results with the first kernel's,
    /// and times them all. A later kernel that cannot be launched is only marked as failed.
    pub fn compare(
        &self,
        launch: &Launch,
        kernels: &[Kernel],
        settings: &Settings,
    ) -> Result<Comparison> {
        let first = kernels
            .first()
            .ok_or_else(|| Error::Launch("no kernel was given".into()))?;
        let mut buffers = Buffers::new(self, &launch.buffers, settings)?;
        let reference = Call::new(0, first, launch, &buffers)?;
        reference.run()?;
        buffers.accept()?;
        let changed_memory = buffers.any_written();
        let least_bytes = buffers.least_traffic(|| reference.run())?;

        // The first kernel runs again with the others: if it differs from itself, it has a race.
        let (mut calls, mut measurements) = (Vec::new(), Vec::new());
        for (position, kernel) in kernels.iter().enumerate() {
            buffers.reset()?;
            let ran = Call::new(position, kernel, launch, &buffers)
                .and_then(|call| call.run().map(|()| call));
            let outcome = match ran {
                Ok(call) => {
                    calls.push(call);
                    buffers
                        .difference()?
                        .map_or(Outcome::Identical, Outcome::Different)
                }
                Err(Error::Launch(cause)) => Outcome::Failed(cause),
                Err(error) => return Err(error),
            };
            measurements.push(Measurement {
                outcome,
                timing: None,
                resources: kernel.resources,
            });
        }

        if settings.rounds > 0 {
            let trial = time(&calls, &vec![1; calls.len()], 1, &buffers)?;
            let repeats = |timing: &Timing| {
                (ROUND_MICROSECONDS / timing.median_us)
                    .ceil()
                    .clamp(1.0, MAX_REPEATS) as usize
            };
            let repeats: Vec<usize> = trial.iter().map(repeats).collect();
            for (call, timing) in
                calls
                    .iter()
                    .zip(time(&calls, &repeats, settings.rounds, &buffers)?)
            {
                measurements[call.position].timing = Some(timing);
            }
        }
        Ok(Comparison {
            measurements,
            changed_memory,
            least_bytes,
        })
    }
}

/// Every launch starts from the checked inputs, and each round starts with the next kernel.
/// Nothing waits until all is queued, so the device never idles inside a timed span.
fn time(
    calls: &[Call],
    repeats: &[usize],
    rounds: usize,
    buffers: &Buffers,
) -> Result<Vec<Timing>> {
    let mut spans = Vec::new();
    for round in 0..rounds {
        for index in (0..calls.len()).map(|turn| (turn + round) % calls.len()) {
            for _ in 0..repeats[index] {
                spans.push((index, Event::new()?, Event::new()?));
            }
        }
    }
    for (index, start, end) in &spans {
        buffers.reset()?;
        start.record()?;
        calls[*index].queue()?;
        end.record()?;
    }
    let mut samples = vec![Vec::new(); calls.len()];
    for (index, start, end) in &spans {
        samples[*index].push(end.microseconds_since(start)?);
    }
    Ok(samples.into_iter().map(Timing::of).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_neither_median_nor_spread() {
        let timing = Timing::of(vec![900.0, 10.0, 9.0, 11.0, 8.0]);
        assert_eq!(
            (timing.median_us, timing.spread, timing.samples),
            (10.0, 0.2, 5)
        );
        assert_eq!(Timing::of(vec![1.0, 3.0]).median_us, 2.0);
    }
}
