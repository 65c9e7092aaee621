//! Follows what the program does with the driver, and takes the samples that the command orders.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use ptx_load_opt_protocol::{Foreign, KernelId, Message, Order, Setup, Skip, Variables, Work};

use crate::call::{Done, Entering};
use crate::clock::{Clock, Job, Stopwatch};
use crate::ffi::driver::{self, Context, Span, Stream};
use crate::ffi::launch::Launch;
use crate::ffi::process;
use crate::kernels::Kernels;
use crate::link::Link;
use crate::memory::Memory;
use crate::replay::Replay;
use crate::turns::Turns;
use crate::workbench::{Workbench, drain};

/// What the interposer has in a context that the program uses.
#[derive(Default)]
struct Foothold {
    stream: Option<Stream>,
    bench: Option<Workbench>,
    /// From samples whose real launch did not end in time. Freeing it would wait for that launch.
    leftovers: Vec<Span>,
}

impl Foothold {
    fn stream(&mut self) -> driver::Result<Stream> {
        Ok(*(self.stream).insert(self.stream.map_or_else(Stream::new, Ok)?))
    }

    fn bench(&mut self) -> driver::Result<Workbench> {
        let stream = self.stream()?;
        let bench = self.bench.map_or_else(|| Workbench::new(stream), Ok)?;
        Ok(*self.bench.insert(bench))
    }
}

pub struct Tracker {
    link: Link,
    setup: Setup,
    turns: Option<Turns>,
    contexts: HashMap<Context, Foothold>,
    memory: Memory,
    kernels: Kernels,
    clock: Clock,
    /// While a stream is captured, most calls would spoil its graph.
    captures: usize,
    in_graphs: HashSet<String>,
    shares_memory: bool,
    sample: Option<Replay>,
    /// When the last stratum began, or its sample ended; later by any wait for a turn.
    quiet_since: Option<Instant>,
}

impl Tracker {
    pub fn new(link: Link, setup: Setup, turns: Option<Turns>) -> Tracker {
        Tracker {
            link,
            setup,
            turns,
            contexts: HashMap::new(),
            memory: Memory::default(),
            kernels: Kernels::default(),
            clock: Clock::default(),
            captures: 0,
            in_graphs: HashSet::new(),
            shares_memory: false,
            sample: None,
            quiet_since: None,
        }
    }

    pub fn patience(&self) -> Duration {
        Duration::from_secs_f64(self.setup.patience)
    }

    /// Returns what the call launches, and the order for a sample of it.
    pub fn before(&mut self, call: &Entering<'_>) -> (Option<Job>, Option<Order>) {
        match *call {
            Entering::Launch(launch) => return self.before_launch(launch),
            Entering::LaunchGraph(context, stream) if !self.is_captured(stream) => {
                self.take_turn();
                let job = Job {
                    work: Work::Graph,
                    context,
                    stream,
                };
                return (Some(job), None);
            }
            Entering::Allocate => self.free_leftovers(),
            Entering::Free { address, bytes } => self.memory.remove(address, bytes),
            Entering::BeginCapture => self.captures += 1,
            Entering::Release => self.report(),
            Entering::LaunchGraph(..) | Entering::Wait | Entering::Other => {}
        }
        (None, None)
    }

    pub fn after(&mut self, done: Done) {
        match done {
            Done::Allocated(made) if made.stream.is_some_and(|at| self.is_captured(at)) => {
                self.memory.unplaced = Some(Foreign::Borrowed);
            }
            Done::Allocated(made) => {
                if made.foreign.is_none() && made.context != Context::NONE {
                    self.contexts.entry(made.context).or_default();
                }
                self.memory.add(made);
            }
            Done::FoundVariable { address, bytes } => {
                self.memory.add_variable(Span { address, bytes });
            }
            Done::Borrowed => self.memory.unplaced = Some(Foreign::Borrowed),
            Done::Shared => self.shares_memory = true,
            Done::Unloaded => {
                self.kernels.forget_handles();
                self.memory.forget_variables();
            }
            Done::EndedCapture => self.captures = self.captures.saturating_sub(1),
            Done::AddedToGraph(function) => self.note_in_graph(function.resolve().name()),
            Done::PreferredCache(function, preference) => {
                self.kernels.cache_preferences.insert(function, preference);
            }
            Done::Other => {}
        }
    }

    fn is_captured(&self, stream: Stream) -> bool {
        self.captures > 0 && stream.is_capturing()
    }

    fn note_in_graph(&mut self, symbol: Option<String>) {
        if let Some(symbol) = symbol.filter(|symbol| self.in_graphs.insert(symbol.clone())) {
            self.link.tell(&Message::InGraph { symbol });
        }
    }

    fn take_turn(&mut self) {
        let asked = Instant::now();
        self.turns.iter_mut().for_each(Turns::take);
        self.quiet_since = Some(self.quiet_since.unwrap_or(asked) + asked.elapsed());
    }

    fn before_launch(&mut self, launch: &Launch) -> (Option<Job>, Option<Order>) {
        if self.is_captured(launch.stream) {
            self.note_in_graph(launch.symbol());
            return (None, None);
        }
        let Some(id) = self.kernels.id(launch).or_else(|| self.meet(launch)) else {
            return (None, None);
        };
        let (stratum, is_first) = self.kernels.count(id, launch);
        let order = is_first.then(|| self.ask(&Message::Reached(id, stratum)));
        self.take_turn();
        if is_first {
            self.quiet_since = Some(Instant::now());
        }
        let job = Job {
            work: Work::Kernel(id, stratum),
            context: launch.context,
            stream: launch.stream,
        };
        (Some(job), order.flatten().flatten())
    }

    /// The command may compile before it answers, which is not the program's time.
    fn ask<T: serde::de::DeserializeOwned>(&mut self, question: &Message) -> Option<T> {
        let asked = Instant::now();
        let answer = self.link.ask(question);
        self.quiet_since = self.quiet_since.map(|since| since + asked.elapsed());
        answer
    }

    fn meet(&mut self, launch: &Launch) -> Option<KernelId> {
        let foothold = self.contexts.entry(launch.context).or_default();
        let stream = (self.captures == 0).then(|| foothold.stream().ok())??;
        let kernel = self.kernels.meet(launch, stream)?;
        let id = kernel.id;
        let variables: Variables = self.ask(&Message::Kernel(kernel))?;
        let module = self.kernels.original(launch).function.module();
        for name in &variables.names {
            // The assembler drops some that nothing uses.
            if let Ok(span) = module.and_then(|module| module.variable(name)) {
                self.memory.add_variable(span);
            }
        }
        if variables.uses_heap {
            self.memory.unplaced = Some(Foreign::Heap);
        }
        Some(id)
    }

    pub fn start(&mut self, job: Job) -> Option<Stopwatch> {
        let watch = self.clock.start(job);
        watch.inspect_err(|error| log::debug!("{error}")).ok()
    }

    pub fn stop(&mut self, watch: Stopwatch, is_queued: bool) {
        self.clock.stop(watch, is_queued);
    }

    /// Saves memory, once no other thread is in the driver. Returns whether the sample goes on.
    pub fn begin_sample(&mut self, order: Result<Order, Skip>, launch: &Launch) -> bool {
        match order.and_then(|order| self.prepare(order, launch)) {
            Ok(replay) => self.sample = Some(replay),
            Err(skip) => self.link.tell(&Message::Replayed(Err(skip))),
        }
        self.quiet_since = Some(Instant::now());
        self.sample.is_some()
    }

    fn prepare(&mut self, order: Order, launch: &Launch) -> Result<Replay, Skip> {
        let obstacles = [
            (self.contexts.len() > 1, Skip::SeveralDevices),
            (self.shares_memory, Skip::SharedMemory),
            (self.captures > 0, Skip::Capturing),
        ];
        if let Some((_, skip)) = obstacles.into_iter().find(|(applies, _)| *applies) {
            return Err(skip);
        }
        let earlier = drain(launch.context, self.patience()).ok_or(Skip::Busy)?;
        earlier.map_err(|fault| Skip::LaunchFailed(fault.into()))?;
        self.report();
        self.free_leftovers();
        let bench = self.contexts.entry(launch.context).or_default().bench()?;
        let (original, memory) = (self.kernels.original(launch), &mut self.memory);
        Replay::prepare(bench, order, original, launch, memory, &self.setup)
    }

    /// Replays, now that the real launch is queued.
    pub fn finish_sample(&mut self, launch: &Launch, status: driver::Result<()>) {
        let Some(replay) = self.sample.take() else {
            return;
        };
        let is_last = replay.is_last();
        let outcome = match drain(launch.context, self.patience()).map(|ended| status.and(ended)) {
            Some(Ok(())) => {
                self.report();
                replay.run(launch)
            }
            Some(Err(cause)) => Err(Skip::LaunchFailed(cause.into())),
            None => {
                let foothold = self.contexts.entry(launch.context).or_default();
                foothold.leftovers.extend(replay.abandon());
                Err(Skip::Unfinished)
            }
        };
        self.link.tell(&Message::Replayed(outcome));
        if is_last && self.setup.stop_after.is_some() {
            self.end_process();
        }
        self.quiet_since = Some(Instant::now());
        self.take_turn();
    }

    fn free_leftovers(&mut self) {
        let has_any = |foothold: &Foothold| !foothold.leftovers.is_empty();
        if self.captures == 0 && self.contexts.values().any(has_any) {
            self.clock.collect();
            for foothold in self.contexts.values_mut().filter(|_| self.clock.is_idle()) {
                foothold.leftovers.drain(..).for_each(Span::free);
            }
        }
    }

    /// Tells the command of the launches so far.
    pub fn report(&mut self) {
        if self.captures == 0 {
            self.clock.collect();
        }
        let tallies = self.clock.take_tallies();
        if !tallies.is_empty() {
            self.link.tell(&Message::Launched(tallies));
        }
    }

    /// Does what no call of the program prompts. Returns whether the command still listens.
    pub fn tick(&mut self) -> bool {
        self.report();
        if self.clock.is_idle() {
            self.turns.iter_mut().for_each(Turns::offer);
        }
        let quiet = self.quiet_since.map(|since| since.elapsed().as_secs_f64());
        if (quiet.zip(self.setup.stop_after)).is_some_and(|(quiet, limit)| quiet > limit) {
            self.end_process();
        }
        self.link.is_open()
    }

    fn end_process(&mut self) -> ! {
        self.link.tell(&Message::Stopping);
        process::end_now()
    }

    /// The program is destroying a context.
    pub fn forget(&mut self, context: Context) {
        if self.contexts.remove(&context).is_some() {
            self.memory.forget(context);
            self.kernels.forget_handles();
        }
        self.clock.forget(context);
    }

    pub fn give_up(mut self) {
        let cause = "the interposer failed with an internal error".into();
        self.link.tell(&Message::Blind { cause });
    }
}
