//! Counts the program's own launches, and times each between two events on its stream.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use ptx_load_opt_protocol::{Tally, Work};

use crate::ffi::driver::{Context, Event, Result, Stream};

/// What is about to be launched, and where.
#[derive(Clone, Copy)]
pub struct Job {
    pub work: Work,
    pub context: Context,
    pub stream: Stream,
}

/// A launch whose time is not known yet.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    job: Job,
    events: [Event; 2],
    started: Instant,
    /// How long the host took to queue both events and the launch.
    queuing: Duration,
}

#[derive(Default)]
pub struct Clock {
    spare: HashMap<Context, Vec<[Event; 2]>>,
    running: Vec<Stopwatch>,
    tallies: HashMap<Work, Tally>,
}

impl Clock {
    pub fn start(&mut self, job: Job) -> Result<Stopwatch> {
        let events = match self.spare.entry(job.context).or_default().pop() {
            Some(events) => events,
            None => [Event::new()?, Event::new()?],
        };
        let started = Instant::now();
        events[0].record(job.stream)?;
        Ok(Stopwatch {
            job,
            events,
            started,
            queuing: Duration::ZERO,
        })
    }

    /// To be called once the launch is queued, or refused.
    pub fn stop(&mut self, watch: Stopwatch, is_queued: bool) {
        self.tallies.entry(watch.job.work).or_default().launches += u64::from(is_queued);
        match is_queued && watch.events[1].record(watch.job.stream).is_ok() {
            true => self.running.push(Stopwatch {
                queuing: watch.started.elapsed(),
                ..watch
            }),
            false => (self.spare.entry(watch.job.context).or_default()).push(watch.events),
        }
    }

    /// Reads the launches that have ended.
    pub fn collect(&mut self) {
        for (&context, spare) in &mut self.spare {
            let mut read = |watch: &Stopwatch| {
                let [start, end] = watch.events;
                if !end.has_happened()? {
                    return Ok(false);
                }
                let microseconds = end.microseconds_since(start)?;
                let tally = self.tallies.entry(watch.job.work).or_default();
                tally.timed += 1;
                tally.microseconds += microseconds;
                tally.doubtful_microseconds += microseconds.min(watch.queuing.as_secs_f64() * 1e6);
                spare.push(watch.events);
                Result::Ok(true)
            };
            // After a fault no launch has a time.
            let is_running =
                |watch: &Stopwatch| watch.job.context != context || !read(watch).unwrap_or(true);
            if self
                .running
                .iter()
                .any(|watch| watch.job.context == context)
            {
                let retain = || {
                    self.running.retain(is_running);
                    Ok(())
                };
                context.with(retain).ok();
            }
        }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    pub fn take_tallies(&mut self) -> Vec<(Work, Tally)> {
        self.tallies.drain().collect()
    }

    pub fn forget(&mut self, context: Context) {
        self.spare.remove(&context);
        self.running.retain(|watch| watch.job.context != context);
    }
}
