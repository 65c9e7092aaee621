//! One sample: saves memory around a real launch, then runs each build from that state.

use std::fs;
use std::path::Path;
use std::time::Instant;

use ptx_load_opt_protocol::{Build, COUNTER_COPIES, COUNTERS, Order, Replays, Sample, Setup, Skip};

use crate::ffi::driver::{self, Attribute, Function, Module, Property, Span};
use crate::ffi::launch::Launch;
use crate::memory::{Memory, Reach};
use crate::snapshot::Snapshot;
use crate::workbench::Workbench;

/// What the driver may take for a launch, besides its threads' local memory.
const RESERVE_BYTES: u64 = 64 << 20;
/// Against a run this long, the cost of being the first does not count.
const LONG_MICROSECONDS: f64 = 20e3;
/// What the program may have set on its own function.
const SETTINGS: [Attribute; 7] = [
    Attribute::MostDynamicSharedBytes,
    Attribute::SharedMemoryCarveout,
    Attribute::AllowsLargeClusters,
    Attribute::ClusterScheduling,
    Attribute::ClusterWidth,
    Attribute::ClusterHeight,
    Attribute::ClusterDepth,
];

/// The program's own build of a kernel.
#[derive(Clone, Copy)]
pub struct Original {
    pub function: Function,
    pub cache_preference: Option<i32>,
}

/// A sample whose real launch is about to run, or has.
pub struct Replay {
    bench: Workbench,
    order: Order,
    original: Original,
    /// The program's variables, in the order of `Behaviour::variables`.
    named: Vec<Span>,
    resident_threads: u64,
    snapshot: Snapshot,
}

/// A build that is ready to launch.
struct Runner {
    function: Function,
    relocations: Vec<(u64, u64)>,
    counters: Option<Span>,
    replays: Replays,
    _module: Option<Loaded>,
}

struct Loaded(Module);

impl Loaded {
    fn from_file(path: &Path) -> Result<Loaded, String> {
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        Ok(Loaded(Module::load(&fs::read(path).map_err(unreadable)?)?))
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        self.0.unload();
    }
}

impl Runner {
    fn new(function: Function) -> driver::Result<Runner> {
        Ok(Runner {
            function,
            relocations: Vec::new(),
            counters: None,
            replays: Replays {
                registers: function.attribute(Attribute::Registers)? as u32,
                ..Replays::default()
            },
            _module: None,
        })
    }
}

impl From<driver::Error> for String {
    fn from(error: driver::Error) -> String {
        error.to_string()
    }
}

impl Replay {
    /// The GPU must be idle.
    pub fn prepare(
        bench: Workbench,
        order: Order,
        original: Original,
        launch: &Launch,
        memory: &mut Memory,
        setup: &Setup,
    ) -> Result<Replay, Skip> {
        let (function, behaviour) = (original.function, &order.behaviour);
        let module = function.module()?;
        let named = behaviour.variables.iter().map(|name| module.variable(name));
        let named = named.collect::<driver::Result<Vec<Span>>>()?;
        named.iter().for_each(|&span| memory.add_variable(span));
        let mut pointers = Vec::new();
        for &slot in &behaviour.pointers {
            pointers.extend(launch.pointer(function, slot)?);
        }
        let spans = memory.to_save(&Reach {
            behaviour,
            pointers: &pointers,
            named: &named,
            accesses_pageable_memory: driver::property(Property::AccessesPageableMemory)? != 0,
            assumes_device_pointers: setup.assumes_device_pointers,
        })?;
        let resident_threads = driver::property(Property::Multiprocessors)?
            * driver::property(Property::ThreadsPerMultiprocessor)?;
        let local_bytes = resident_threads * function.attribute(Attribute::LocalBytes)? as u64;
        Ok(Replay {
            snapshot: Snapshot::take(bench, &spans, RESERVE_BYTES + local_bytes)?,
            bench,
            order,
            original,
            named,
            resident_threads,
        })
    }

    pub fn is_last(&self) -> bool {
        self.order.is_last
    }

    /// Gives up its memory without freeing it, for when the real launch has not ended.
    pub fn abandon(self) -> Vec<Span> {
        self.snapshot.into_memory()
    }

    /// The real launch must have ended. Memory is left as that left it.
    pub fn run(mut self, launch: &Launch) -> Result<Sample, Skip> {
        let changed_memory = self.snapshot.note_results()?;
        let mut runners = vec![Ok(Runner::new(self.original.function)?)];
        runners.extend(self.order.builds.iter().map(|each| self.load(each, launch)));
        let outcome = self.take_turns(&mut runners, launch);
        let restored = self.snapshot.restore_results();
        outcome.and(restored.map_err(Skip::from))?;
        let mut builds: Vec<_> = (runners.into_iter())
            .map(|runner| runner.map(|runner| runner.replays))
            .collect();
        Ok(Sample {
            grid: launch.config.grid,
            block: launch.config.block,
            shared_bytes: launch.config.shared_bytes,
            resident_threads: self.resident_threads,
            changed_memory,
            own: builds.remove(0).map_err(Skip::Driver)?,
            builds,
        })
    }

    fn load(&self, build: &Build, launch: &Launch) -> Result<Runner, String> {
        let of_ptx = |refusal| build.ptx.as_deref().map_or(Err(refusal), Loaded::from_file);
        let module = Loaded::from_file(&build.cubin).or_else(of_ptx)?;
        let (own, function) = (self.original.function, module.0.function(&build.symbol)?);
        let layout = |of: Function| (0..).map_while(move |index| of.parameter(index).ok());
        if !layout(function).eq(layout(own)) {
            return Err("its parameters are not those of the program's kernel".into());
        }
        for setting in SETTINGS {
            if let Ok(value) = own.attribute(setting)
                && function.attribute(setting)? != value
            {
                // One that is needed and refused shows at the launch.
                function.set_attribute(setting, value).ok();
            }
        }
        if let Some(preference) = self.original.cache_preference {
            function.prefer_cache(preference)?;
        }
        if self.order.behaviour.may_wait
            && function.resident_blocks(&launch.config)? < own.resident_blocks(&launch.config)?
        {
            return Err(
                "fewer of its blocks fit on the GPU, and they may wait for the rest".into(),
            );
        }
        let mut runner = Runner::new(function)?;
        for (name, theirs) in build.variables.iter().zip(&self.named) {
            let own = module.0.variable(name)?;
            if own.bytes != theirs.bytes {
                return Err(format!("its {name} has another size than the program's"));
            }
            runner.relocations.push((theirs.address, own.address));
        }
        if build.counts {
            runner.counters = Some(module.0.variable(COUNTERS)?);
        }
        runner._module = Some(module);
        Ok(runner)
    }

    /// Runs the builds in rounds, so that a drifting clock favours none.
    fn take_turns(
        &self,
        runners: &mut [Result<Runner, String>],
        launch: &Launch,
    ) -> Result<(), Skip> {
        let (effort, began) = (self.order.effort, Instant::now());
        for round in 0..=effort.most {
            let has_time = began.elapsed().as_secs_f64() < effort.seconds;
            for turn in 0..runners.len() {
                let position = (turn + round) % runners.len();
                let Ok(runner) = &mut runners[position] else {
                    continue;
                };
                let wanted = if has_time { effort.most } else { effort.least };
                let is_done = match runner.counters {
                    Some(_) => round > 0,
                    None => runner.replays.microseconds.len() >= wanted,
                };
                if !is_done && let Some(refusal) = self.run_once(runner, position, launch)? {
                    runners[position] = Err(refusal);
                }
            }
        }
        Ok(())
    }

    /// Returns why the driver refused the launch, if it did.
    fn run_once(
        &self,
        runner: &mut Runner,
        position: usize,
        launch: &Launch,
    ) -> Result<Option<String>, Skip> {
        let (bench, replays) = (&self.bench, &mut runner.replays);
        self.snapshot.rewind(&runner.relocations)?;
        if let Err(refusal) = bench.queue_timed(|stream| launch.repeat(runner.function, stream)) {
            return Ok(Some(refusal.into()));
        }
        let microseconds = bench.microseconds().map_err(|cause| Skip::Faulted {
            build: position.checked_sub(1),
            cause: cause.into(),
        })?;
        let is_first = replays.runs == 0;
        replays.runs += 1;
        if let Some(counters) = runner.counters {
            replays.counters = totals(&bench.stream.read(counters)?);
        } else if !is_first || microseconds > LONG_MICROSECONDS {
            replays.microseconds.push(microseconds);
        }
        // A build that has strayed once may do so anywhere.
        let is_thorough = is_first || replays.mismatches > 0;
        if !self.snapshot.matches(&runner.relocations, is_thorough)? {
            replays.mismatches += 1;
            self.snapshot.restore_results()?;
        }
        Ok(None)
    }
}

fn totals(counters: &[u8]) -> Vec<u64> {
    let parts = counters.as_chunks().0.chunks(COUNTER_COPIES);
    let total = |parts: &[[u8; 8]]| parts.iter().copied().map(u64::from_le_bytes).sum();
    parts.map(total).collect()
}
