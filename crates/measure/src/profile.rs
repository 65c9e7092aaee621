//! What a survey has found out about one kernel, and the figures that follow from it.

use std::collections::BTreeMap;

use ptx_load_opt_protocol::{Replays, Size, Tally};
use serde::Serialize;

use crate::run::Site;
use crate::store::{Entry, Launches};

/// A loop with less than this share of the busiest one's iterations does not matter.
const BUSY_SHARE: f64 = 0.1;

pub struct Profile {
    pub symbol: String,
    pub name: String,
    pub registers: Option<u32>,
    pub entry: Option<Entry>,
    /// Why it is not replayed, or not always.
    pub skipped: Vec<String>,
    /// Whether to take more samples.
    pub is_open: bool,
    pub tallies: BTreeMap<Site, Tally>,
    pub samples: Vec<Sampled>,
}

pub struct Sampled {
    pub site: Site,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub resident_threads: u64,
    pub changed_memory: bool,
    pub own: Replays,
    pub stock: Replays,
    pub nvcc: Option<Replays>,
    /// Their counters.
    pub guards: Option<Vec<u64>>,
    pub trips: Option<Vec<u64>>,
}

/// How a build's results compare with those of the program's own launches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bits {
    Same,
    /// They depend on where the kernel's module is loaded.
    Unchecked,
    /// They differ between runs of one build.
    Vary,
    Differ,
}

pub struct Timing {
    /// The lower quartile, since other programs on the GPU only ever add time.
    pub microseconds: f64,
    pub spread: f64,
}

pub fn timing(replays: &Replays) -> Timing {
    // An event's clock may not tick during a very short kernel.
    let mut times = Vec::from_iter(replays.microseconds.iter().map(|time| time.max(0.001)));
    times.sort_by(f64::total_cmp);
    Timing {
        microseconds: times[(times.len() - 1) / 4],
        spread: ptx_load_opt_gpu::Timing::of(times).spread,
    }
}

pub fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

pub fn add(total: &mut Tally, more: Tally) {
    total.launches += more.launches;
    total.timed += more.timed;
    total.microseconds += more.microseconds;
    total.doubtful_microseconds += more.doubtful_microseconds;
}

/// Launches without a time are taken to be like those with one.
pub fn microseconds(tally: &Tally) -> Option<f64> {
    let launches = tally.launches.max(tally.timed) as f64;
    (tally.timed > 0).then(|| tally.microseconds * launches / tally.timed as f64)
}

impl Profile {
    pub fn new(symbol: &str, name: String) -> Profile {
        Profile {
            symbol: symbol.to_owned(),
            name,
            registers: None,
            entry: None,
            skipped: Vec::new(),
            is_open: false,
            tallies: BTreeMap::new(),
            samples: Vec::new(),
        }
    }

    pub fn skip(&mut self, reason: impl Into<String>) {
        let reason = reason.into();
        if !self.skipped.contains(&reason) {
            self.skipped.push(reason);
        }
    }

    pub fn launches(&self) -> u64 {
        self.tallies.values().map(|tally| tally.launches).sum()
    }

    /// The position of the sample that is most like the launches at a site.
    fn representative(&self, site: &Site) -> Option<usize> {
        let distance = |&position: &usize| {
            let other = &self.samples[position].site;
            let (own, size) = (site.stratum.size, other.stratum.size);
            (
                own.blocks.ilog2().abs_diff(size.blocks.ilog2()),
                own.block != size.block,
                site.visit != other.visit,
                site.stratum.first.abs_diff(other.stratum.first),
            )
        };
        (0..self.samples.len()).min_by_key(distance)
    }

    /// Events cannot tell a short kernel from the wait for its launch; within that doubt, replays do.
    fn time_at(&self, site: &Site, tally: &Tally) -> f64 {
        let replayed =
            |at: usize| timing(&self.samples[at].own).microseconds * tally.launches as f64;
        let replayed = self.representative(site).map(replayed);
        match (microseconds(tally), replayed) {
            (Some(most), Some(replayed)) => {
                let doubt = share(tally.doubtful_microseconds, tally.microseconds);
                replayed.max(most * (1.0 - doubt)).min(most)
            }
            (timed, replayed) => timed.or(replayed).unwrap_or(0.0),
        }
    }

    /// Of all its real launches.
    pub fn microseconds(&self) -> f64 {
        let times = self.tallies.iter();
        times.fold(0.0, |sum, (site, tally)| sum + self.time_at(site, tally))
    }

    /// For each sample, the share of the kernel's real time that it stands for.
    pub fn weights(&self) -> Vec<f64> {
        // Even a sample whose launch was not counted stands for something.
        let mut weights = vec![1e-9; self.samples.len()];
        for (site, tally) in &self.tallies {
            if let Some(position) = self.representative(site) {
                weights[position] += self.time_at(site, tally);
            }
        }
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// The time that another build would take, as a multiple of the program's own; and the spread
    /// of the two. `None` unless it ran at every sample.
    pub fn relative(&self, build: impl Fn(&Sampled) -> Option<&Replays>) -> Option<(f64, f64)> {
        let (mut ratio, mut spread) = (0.0, 0.0);
        for (sample, weight) in self.samples.iter().zip(self.weights()) {
            let (own, other) = (timing(&sample.own), timing(build(sample)?));
            ratio += weight * other.microseconds / own.microseconds;
            spread += weight * own.spread.max(other.spread);
        }
        (!self.samples.is_empty()).then_some((ratio, spread))
    }

    pub fn bits(&self, build: impl Fn(&Sampled) -> Option<&Replays>) -> Option<Bits> {
        let builds = self.entry.as_ref()?.builds.as_ref().ok()?;
        let is_racy = self.samples.iter().any(|sample| {
            let stock = &sample.stock;
            sample.own.mismatches > 0 || (1..stock.runs).contains(&stock.mismatches)
        });
        let of = |replays: &Replays| match replays.mismatches {
            _ if is_racy => Bits::Vary,
            0 => Bits::Same,
            _ if builds.uses_addresses => Bits::Unchecked,
            _ => Bits::Differ,
        };
        self.samples.iter().filter_map(build).map(of).max()
    }

    /// One sample for each size of launch, with the share of the time that the size has. The
    /// largest share comes first.
    pub fn sizes(&self) -> Vec<(&Sampled, f64)> {
        let mut weighed: Vec<_> = self.samples.iter().zip(self.weights()).collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut sizes: BTreeMap<(usize, Size), (&Sampled, f64)> = BTreeMap::new();
        for (sample, weight) in weighed {
            let size = (sample.site.visit, sample.site.stratum.size);
            sizes.entry(size).or_insert((sample, 0.0)).1 += weight;
        }
        let mut sizes: Vec<_> = sizes.into_values().collect();
        sizes.sort_by(|a, b| b.1.total_cmp(&a.1));
        sizes
    }
}

impl Sampled {
    /// What this launch tells a search.
    pub fn launches(&self) -> Launches {
        let loops = self.trips.as_deref().map(|counters| counters.as_chunks().0);
        let longest = |loops: &[[u64; 2]]| {
            let most = loops.iter().map(|[iterations, _]| *iterations).max();
            let least = BUSY_SHARE * most.unwrap_or(0) as f64;
            let busy = loops.iter().map(|counts| counts.map(|count| count as f64));
            (busy.filter(|&[iterations, _]| iterations >= least))
                .map(|[iterations, entries]| iterations / entries.max(1.0))
                .fold(0.0, f64::max)
        };
        let threads: f64 = self
            .grid
            .into_iter()
            .chain(self.block)
            .map(f64::from)
            .product();
        Launches {
            trips: loops.map(longest),
            fullness: threads / self.resident_threads.max(1) as f64,
        }
    }
}
