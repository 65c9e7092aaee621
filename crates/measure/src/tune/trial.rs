//! A later run of the program, which replays candidates at chosen sites.

use std::collections::BTreeMap;

use ptx_load_opt_protocol::{Effort, Kernel, Order, Sample, Skip, Variables};
use ptx_load_opt_timer::{Budget, Score};

use super::RESULTS_VARY;
use crate::options::RunOptions;
use crate::profile::{Profile, timing};
use crate::reasons;
use crate::run::{self, Director, Site};
use crate::store::{Findings, Store};

/// The candidates of one kernel, and where to time them.
pub struct Heat {
    /// The names of their cubins; stock is first.
    pub cubins: Vec<String>,
    /// With the share of the kernel's time that each stands for.
    pub sites: Vec<(Site, f64)>,
    outcomes: BTreeMap<Site, Result<Sample, Skip>>,
}

pub struct Trial<'a> {
    pub options: &'a RunOptions,
    pub store: &'a Store,
    pub kernels: &'a BTreeMap<String, Profile>,
    pub heats: BTreeMap<String, Heat>,
    pub effort: Effort,
    /// No kernel's first sample starts once it is spent.
    pub budget: Option<Budget>,
}

impl Heat {
    pub fn new(cubins: Vec<String>, sites: Vec<(Site, f64)>) -> Heat {
        Heat {
            cubins,
            sites,
            outcomes: BTreeMap::new(),
        }
    }

    /// Why there is nothing to score, if so.
    pub fn failure(&self) -> Option<String> {
        let mut outcomes = self.outcomes.values();
        match outcomes.clone().any(Result::is_ok) {
            true => None,
            false => Some(match outcomes.find_map(|outcome| outcome.as_ref().err()) {
                Some(skip) => reasons::explain(skip, &vec!["a candidate"; self.cubins.len()]),
                None => "this run of the program did not reach its launches".into(),
            }),
        }
    }

    /// The candidate that faulted, and how.
    pub fn culprit(&self) -> Option<(&String, &String)> {
        self.outcomes.values().find_map(|outcome| match outcome {
            Err(Skip::Faulted {
                build: Some(position @ 1..),
                cause,
            }) => Some((&self.cubins[*position], cause)),
            _ => None,
        })
    }

    /// Scores the candidates that gave stock's bits everywhere, and notes in `findings` why others fail.
    pub fn scores(&self, findings: &mut Findings) -> Vec<(String, Score)> {
        let record = &mut findings.record;
        if let Some((cubin, cause)) = self.culprit() {
            (record.rejected).insert(cubin.clone(), format!("it faulted: {cause}"));
            return Vec::new();
        }
        let sampled =
            |(site, weight): &(Site, f64)| Some((self.outcomes.get(site)?.as_ref().ok()?, *weight));
        let mut samples = Vec::from_iter(self.sites.iter().filter_map(sampled));
        samples.retain(|(sample, _)| sample.builds[0].is_ok());
        let strays = |sample: &Sample| sample.builds[0].iter().any(|stock| stock.mismatches > 0);
        if findings.incomparable.is_none() && samples.iter().any(|(sample, _)| strays(sample)) {
            (findings.incomparable, findings.launches) = (Some(RESULTS_VARY.into()), None);
        }
        let compares = findings.incomparable.is_none();
        let mut scores = Vec::new();
        for (position, cubin) in self
            .cubins
            .iter()
            .enumerate()
            .filter(|_| !samples.is_empty())
        {
            match score(&samples, position, compares) {
                Ok(score) => scores.push((cubin.clone(), score)),
                Err(reason) => drop(record.rejected.insert(cubin.clone(), reason)),
            }
        }
        scores
    }
}

/// By the time of all launches, since that is what the program pays.
fn score(samples: &[(&Sample, f64)], position: usize, compares: bool) -> Result<Score, String> {
    let (mut stock_time, mut own_time, mut spread, mut weights) = (0.0, 0.0, 0.0, 0.0);
    for &(sample, weight) in samples {
        let (stock, own) = (
            sample.builds[0].as_ref()?,
            sample.builds[position].as_ref()?,
        );
        if compares && own.mismatches > 0 {
            return Err("its results differ from stock's".into());
        }
        // The weight is a share of the time of the program's own build.
        let launches = weight / timing(&sample.own).microseconds;
        stock_time += launches * timing(stock).microseconds;
        own_time += launches * timing(own).microseconds;
        spread += weight * timing(own).spread.min(1.0);
        weights += weight;
    }
    Ok(Score {
        microseconds: own_time / weights,
        speed_up: stock_time / own_time,
        least_speed_up: stock_time / own_time,
        spread: spread / weights,
    })
}

impl Director for Trial<'_> {
    fn meet(&mut self, kernel: &Kernel) -> Variables {
        let entry = self.kernels.get(&run::key(kernel));
        let entry = entry.and_then(|profile| profile.entry.as_ref());
        entry
            .map(|entry| entry.variables.clone())
            .unwrap_or_default()
    }

    fn order(&mut self, site: &Site) -> Option<Order> {
        let heat = self.heats.get(&site.kernel)?;
        heat.sites.iter().find(|(wanted, _)| wanted == site)?;
        let profile = &self.kernels[&site.kernel];
        if heat.outcomes.is_empty() {
            if self.budget.is_some_and(Budget::is_spent) {
                return None;
            }
            let (count, name) = (heat.cubins.len() - 1, &profile.name);
            (self.options).progress(format_args!("timing {count} candidates of {name}"));
        }
        let builds = profile.entry.as_ref()?.builds.as_ref().ok()?;
        let build = |cubin: &String| self.store.build(&profile.symbol, builds, cubin);
        let left = |heat: &Heat| heat.sites.len() - heat.outcomes.len();
        Some(Order {
            behaviour: builds.behaviour.clone(),
            builds: heat.cubins.iter().map(build).collect(),
            effort: self.effort,
            is_last: self.heats.values().map(left).sum::<usize>() == 1,
        })
    }

    fn record(&mut self, site: &Site, outcome: Result<Sample, Skip>) {
        if let Some(heat) = self.heats.get_mut(&site.kernel) {
            heat.outcomes.insert(site.clone(), outcome);
        }
    }
}
