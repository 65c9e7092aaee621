//! The first run: counts and times every launch, and replays a sample of them beside stock.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use ptx_load_opt_protocol::{Build, Effort, Kernel, Order, Sample, Skip, Tally, Variables};
use ptx_load_opt_timer::patterns;

use crate::machine::Machine;
use crate::nvcc::Rival;
use crate::options::RunOptions;
use crate::profile::{self, Profile, Sampled};
use crate::run::{self, Director, Ending, Site};
use crate::store::{Compiler, Entry, Store};
use crate::{names, reasons};

const EFFORT: Effort = Effort {
    least: 2,
    most: 15,
    seconds: 0.1,
};
/// A kernel gets this many samples; past that, only the first launch of each size gets one.
const AMPLE_SAMPLES: usize = 6;
const MOST_SAMPLES: usize = 32;
/// How many kernels a message lists.
const MOST_LISTED: usize = 10;

/// What a build is in an order.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Stock,
    Guards,
    Trips,
    Nvcc,
}

impl AsRef<str> for Role {
    fn as_ref(&self) -> &str {
        match self {
            Role::Stock => "the stock build",
            Role::Guards => "the build that counts guards",
            Role::Trips => "the build that counts iterations",
            Role::Nvcc => "nvcc's build",
        }
    }
}

pub struct Survey<'a> {
    options: &'a RunOptions,
    store: &'a Store,
    compiler: Option<&'a dyn Compiler>,
    pub rival: Option<Rival>,
    pub counts_trips: bool,
    /// By [`run::key`].
    pub kernels: BTreeMap<String, Profile>,
    pub graphs: Tally,
    in_graphs: Vec<String>,
}

impl<'a> Survey<'a> {
    pub fn new(
        options: &'a RunOptions,
        store: &'a Store,
        compiler: Option<&'a dyn Compiler>,
    ) -> Survey<'a> {
        Survey {
            options,
            store,
            compiler,
            rival: None,
            counts_trips: false,
            kernels: BTreeMap::new(),
            graphs: Tally::default(),
            in_graphs: Vec::new(),
        }
    }

    pub fn run(&mut self, machine: &Machine) -> Result<Ending> {
        let (command, setup) = (self.options.command()?, self.options.setup(machine)?);
        let ending = run::run(machine, command, setup, self)?;
        for symbol in std::mem::take(&mut self.in_graphs) {
            let known = self
                .kernels
                .iter()
                .find(|(_, known)| known.symbol == symbol);
            let key = known.map_or(symbol.clone(), |(key, _)| key.clone());
            let new = || Profile::new(&symbol, names::short(&symbol));
            let profile = self.kernels.entry(key).or_insert_with(new);
            profile.skip(reasons::IN_GRAPH);
        }
        for profile in self.kernels.values_mut() {
            if profile.samples.is_empty() && profile.skipped.is_empty() {
                profile.skip(reasons::NOT_REACHED);
            }
        }
        Ok(ending)
    }

    /// The kernels, the one that took longest first.
    pub fn by_time(&self) -> Vec<(&String, &Profile)> {
        let mut all: Vec<_> = self.kernels.iter().collect();
        all.sort_by_cached_key(|(_, each)| (-(each.microseconds() * 1e3) as i64, &each.name));
        all
    }

    /// Of all kernels and graphs.
    pub fn microseconds(&self) -> f64 {
        let graphs = profile::microseconds(&self.graphs).unwrap_or(0.0);
        graphs
            + self
                .kernels
                .values()
                .map(Profile::microseconds)
                .sum::<f64>()
    }

    /// Fails if the user must change something before anything can be measured.
    pub fn check(&self, ending: &Ending) -> Result<()> {
        let program = self.options.program[0].display();
        match (&ending.blindness, self.kernels.is_empty()) {
            (Some(cause), true) => bail!("cannot watch {program}: {cause}"),
            (Some(cause), false) => eprintln!("warning: some launches were not seen: {cause}"),
            (None, true) if ending.processes == 0 => bail!(
                "{program} did not use the GPU ({}). A script must pass its environment on to the \
                 program that does",
                ending.status
            ),
            (None, true) => bail!("{program} launched no kernel ({})", ending.status),
            (None, false) => {}
        }
        let is_unsaved =
            |profile: &Profile| profile.skipped.iter().any(|why| why == reasons::NOT_SAVED);
        ensure!(
            !self.kernels.values().all(is_unsaved),
            "{program} was not built for measuring: none of its kernels names a saved module. Build \
             it with `ptx-load-opt nvcc`, or give the plugin the option save=DIR"
        );
        for pattern in &self.options.kernel {
            let matches = |each: &Profile| patterns::matches(pattern, &each.symbol, &each.name);
            if !self.kernels.values().any(matches) {
                let all = self.by_time().into_iter().take(MOST_LISTED);
                let names: Vec<&str> = all.map(|(_, profile)| &*profile.name).collect();
                bail!(
                    "{program} launched no kernel that matches {pattern}; the busiest are {}",
                    names.join(", ")
                );
            }
        }
        Ok(())
    }

    fn entry(&self, kernel: &Kernel) -> Result<Entry> {
        let Some(module) = &kernel.saved_module else {
            bail!(reasons::NOT_SAVED);
        };
        if let Some(compiler) = self.compiler {
            return compiler.entry(module, &kernel.symbol);
        }
        self.store.entry(&run::key(kernel))?.ok_or_else(|| {
            anyhow!(
                "{} was not prepared from this build of it; run --build-only again",
                self.store.path().display()
            )
        })
    }

    fn builds(&self, entry: &Entry) -> Vec<(Role, Build)> {
        let (Ok(builds), symbol) = (&entry.builds, &entry.kernel.symbol) else {
            return Vec::new();
        };
        let counting = |cubin: &String| Build {
            counts: true,
            ..self.store.build(symbol, builds, cubin)
        };
        let (guards, trips) = match self.counts_trips {
            true => (None, builds.trips.as_ref().map(counting)),
            false => (builds.guards.as_ref().map(counting), None),
        };
        let of_nvcc = |rival: &Rival| rival.build(symbol, entry.is_private, &builds.behaviour);
        let stock = self.store.build(symbol, builds, &builds.stock);
        let all = [
            (Role::Stock, Some(stock)),
            (Role::Guards, guards),
            (Role::Trips, trips),
            (Role::Nvcc, self.rival.as_ref().and_then(of_nvcc)),
        ];
        let present = |(role, build): (Role, Option<Build>)| Some((role, build?));
        all.into_iter().filter_map(present).collect()
    }
}

impl Director for Survey<'_> {
    fn meet(&mut self, kernel: &Kernel) -> Variables {
        let key = run::key(kernel);
        if !self.kernels.contains_key(&key) {
            let mut profile = Profile::new(&kernel.symbol, names::short(&kernel.symbol));
            profile.registers = Some(kernel.registers);
            // Even a kernel that is left out tells what memory its module has.
            match self.entry(kernel) {
                Ok(entry) => {
                    profile.name = entry.kernel.name.clone();
                    match &entry.builds {
                        _ if !patterns::any(
                            &self.options.kernel,
                            &kernel.symbol,
                            &profile.name,
                        ) =>
                        {
                            profile.skip(reasons::NOT_CHOSEN)
                        }
                        Err(obstacle) => profile.skip(obstacle),
                        Ok(_) => profile.is_open = true,
                    }
                    profile.entry = Some(entry);
                }
                Err(error) => profile.skip(format!("{error:#}")),
            }
            if profile.is_open {
                let (number, name) = (self.kernels.len() + 1, &profile.name);
                (self.options).progress(format_args!("replaying kernel {number}: {name}"));
            }
            self.kernels.insert(key.clone(), profile);
        }
        let entry = self.kernels[&key].entry.as_ref();
        entry
            .map(|entry| entry.variables.clone())
            .unwrap_or_default()
    }

    fn order(&mut self, site: &Site) -> Option<Order> {
        let profile = self.kernels.get(&site.kernel).filter(|own| own.is_open)?;
        let limit = match site.stratum.first {
            1 => MOST_SAMPLES,
            _ => AMPLE_SAMPLES,
        };
        let entry = (profile.entry.as_ref()).filter(|_| profile.samples.len() < limit)?;
        Some(Order {
            behaviour: entry.builds.as_ref().ok()?.behaviour.clone(),
            builds: Vec::from_iter(self.builds(entry).into_iter().map(|(_, build)| build)),
            effort: EFFORT,
            is_last: false,
        })
    }

    fn record(&mut self, site: &Site, outcome: Result<Sample, Skip>) {
        let entry = self.kernels[&site.kernel].entry.iter();
        let builds = entry.flat_map(|entry| self.builds(entry));
        let roles: Vec<Role> = builds.map(|(role, _)| role).collect();
        let profile = (self.kernels.get_mut(&site.kernel)).expect("it has had an order");
        let sample = match outcome {
            Ok(sample) => sample,
            Err(skip) => {
                profile.is_open = reasons::may_pass(&skip);
                // One complaint is enough, unless the program has suffered.
                if profile.skipped.is_empty() || matches!(skip, Skip::Faulted { .. }) {
                    profile.skip(reasons::explain(&skip, &roles));
                }
                return;
            }
        };
        let mut take = |wanted: Role| {
            let position = roles.iter().position(|&role| role == wanted)?;
            let refused = |cause: &String| format!("{} did not run: {cause}", wanted.as_ref());
            let replays = sample.builds.get(position)?.clone();
            replays
                .inspect_err(|cause| profile.skip(refused(cause)))
                .ok()
        };
        let [stock, guards, trips, nvcc] =
            [Role::Stock, Role::Guards, Role::Trips, Role::Nvcc].map(&mut take);
        profile.samples.extend(stock.map(|stock| Sampled {
            site: site.clone(),
            grid: sample.grid,
            block: sample.block,
            shared_bytes: sample.shared_bytes,
            resident_threads: sample.resident_threads,
            changed_memory: sample.changed_memory,
            own: sample.own,
            stock,
            nvcc,
            guards: guards.map(|replays| replays.counters),
            trips: trips.map(|replays| replays.counters),
        }));
    }

    fn count(&mut self, site: Option<Site>, tally: Tally) {
        let Some(site) = site else {
            return profile::add(&mut self.graphs, tally);
        };
        if let Some(profile) = self.kernels.get_mut(&site.kernel) {
            profile::add(profile.tallies.entry(site).or_default(), tally);
        }
    }

    fn note_in_graph(&mut self, symbol: String) {
        self.in_graphs.push(symbol);
    }
}
