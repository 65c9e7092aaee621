//! Runs one launch: block after block, each thread until it ends or waits for others.
//!
//! A launch gives no buffer sizes. The original may touch any address near a buffer, and what it
//! does touch becomes the allocation for the transformed kernel: the tightest one possible.

pub mod hooks;
pub mod layout;
pub mod meeting;
mod memory;
mod order;
mod rights;
mod watch;

use crate::fault::{Fault, Kind};
use crate::launch::{BUFFERS, Base, Launch, Scalar};
use crate::program::{Program, Site, Slot};
use hooks::{Pause, Thread};
use meeting::{Meeting, Operation};
use memory::{LINE, Memory};
use order::{Order, members};
use std::{collections::HashSet, ops::Range, rc::Rc};

/// Loop iterations and calls allowed to the original, over all threads.
const STEP_LIMIT: u64 = 20_000;
/// In one of this many launches, `activemask` may split a warp that has converged.
const SPLIT_EVERY: u64 = 5;

/// The bytes of a buffer that were touched, as offsets, and the largest alignment claimed there.
#[derive(Clone, Copy)]
pub struct Extent {
    pub start: i64,
    pub end: i64,
    pub alignment: i64,
    pub written: bool,
}

impl Extent {
    const EMPTY: Self = Self {
        start: i64::MAX,
        end: i64::MIN,
        alignment: 1,
        written: false,
    };

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    fn cover(&mut self, other: Self) {
        self.start = self.start.min(other.start);
        self.end = self.end.max(other.end);
        self.written |= other.written;
        self.alignment = self.alignment.max(other.alignment);
    }
}

pub struct Outcome {
    pub fault: Option<Fault>,
    pub extents: [Extent; BUFFERS as usize],
    /// A bit for each technique.
    pub entered: u64,
    /// How many bytes were loaded as invariant.
    pub invariant_bytes: u64,
    /// For loads and for stores, a bit for the size of each, rounded up to a power of two.
    pub widths: [u64; 2],
    /// Which NaN an operation returns is not specified, so results may then differ.
    pub saw_nan: bool,
    /// The first place from which a pointer to nothing was loaded.
    pub unset_pointer: Option<Scalar>,
    /// Threads met on a byte through atomic or volatile accesses, so their order may show.
    pub depends_on_order: bool,
    /// `activemask` made threads wait for each other, which changes their order.
    pub was_reordered: bool,
    memory: Memory,
    thread_extents: Vec<[Extent; BUFFERS as usize]>,
    prefetched: HashSet<u64>,
    /// What the kernel's parameters promise to be readable.
    dereferenceable: Vec<Range<u64>>,
    /// A bit for each warp operation that met without a lane of its mask.
    short_meetings: u32,
    /// A bit for each thread that trapped.
    trapped: u64,
    volatile_accesses: u64,
    steps: u64,
}

struct Machine<'a> {
    program: &'a Program,
    launch: &'a Launch,
    /// The run to compare with; `None` while that one is being made.
    original: Option<&'a Outcome>,
    outcome: Outcome,
    variable_regions: Vec<u64>,
    step_limit: u64,
    block: u32,
    thread: u32,
    stack: Range<u64>,
    order: Order,
    /// The transformed kernel's first. A wrong result says more, so it is reported last.
    race: Option<Fault>,
    /// The threads that have stored for another lane since their last `bar.warp.sync`.
    owe_barrier: u64,
    may_read_ahead: bool,
    /// Chooses when `activemask` splits a warp.
    rng: fastrand::Rng,
    open_store: Option<(u64, &'a Site)>,
}

/// Runs the original kernel.
pub fn observe(program: &Program, launch: &Launch) -> Outcome {
    let mut machine = Machine::new(program, launch, None);
    if let Err(fault) = machine.run() {
        machine.outcome.fault = Some(fault);
    }
    machine.outcome
}

/// Runs a transformed kernel, and reports as its fault any way in which it differs.
pub fn judge(
    program: &Program,
    launch: &Launch,
    original: &Outcome,
    may_read_ahead: bool,
) -> Outcome {
    let mut machine = Machine::new(program, launch, Some(original));
    machine.may_read_ahead = may_read_ahead;
    machine.outcome.fault = machine.run().and_then(|()| machine.compare(original)).err();
    machine.outcome
}

/// The bits of a value; `float_bytes` is the size of the float that is wanted, if one is.
fn encode(value: &Scalar, float_bytes: Option<u8>) -> u64 {
    match (value, float_bytes) {
        (&Scalar::Int(whole), Some(_)) => encode(&Scalar::Float(whole as f64), float_bytes),
        (&Scalar::Int(whole), None) => whole as u64,
        (&Scalar::Float(real), Some(2)) => {
            let bits = u64::from((real as f32).to_bits());
            bits >> 16 & 0x8000
                | ((bits & 0x7fff_ffff) >> 13)
                    .saturating_sub(112 << 10)
                    .min(0x7c00)
        }
        (&Scalar::Float(real), Some(4)) => (real as f32).to_bits().into(),
        (&Scalar::Float(real), _) => real.to_bits(),
        (Scalar::Pointer(Base::Buffer(buffer), offset), _) => {
            layout::buffer_address(*buffer).wrapping_add_signed(*offset)
        }
        (Scalar::Pointer(Base::Variable(name), offset), _) => {
            layout::variable_address(name).wrapping_add_signed(*offset)
        }
    }
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program, launch: &'a Launch, original: Option<&'a Outcome>) -> Self {
        let mut memory = Memory::new(
            launch.seed,
            std::array::from_fn(|buffer| launch.fill(buffer as u8)),
        );
        let mut variable_regions = vec![];
        for variable in &program.variables {
            let address = layout::variable_address(&variable.name);
            memory.write(address, &variable.contents);
            variable_regions.push(layout::region(address));
        }
        for preset in &launch.presets {
            let bits = encode(
                &preset.value,
                matches!(preset.value, Scalar::Float(_)).then_some(preset.bytes),
            );
            memory.write(
                encode(&preset.place, None),
                &bits.to_le_bytes()[..preset.bytes.into()],
            );
        }
        let threads = launch.grid * launch.block_size();
        let outcome = Outcome {
            fault: None,
            extents: [Extent::EMPTY; BUFFERS as usize],
            entered: 0,
            invariant_bytes: 0,
            widths: [0; 2],
            saw_nan: false,
            unset_pointer: None,
            depends_on_order: false,
            was_reordered: false,
            memory,
            thread_extents: vec![[Extent::EMPTY; BUFFERS as usize]; threads as usize],
            prefetched: HashSet::new(),
            dereferenceable: vec![],
            short_meetings: 0,
            trapped: 0,
            volatile_accesses: 0,
            steps: 0,
        };
        Self {
            program,
            launch,
            original,
            outcome,
            variable_regions,
            // The original may have been unrolled, and the transformed kernel rerolled or split.
            step_limit: original.map_or(STEP_LIMIT, |original| original.steps * 64 + STEP_LIMIT),
            block: 0,
            thread: 0,
            stack: 0..0,
            order: Order::new(threads),
            race: None,
            owe_barrier: 0,
            may_read_ahead: false,
            rng: fastrand::Rng::with_seed(layout::mix(launch.seed)),
            open_store: None,
        }
    }

    fn global_thread(&self) -> u32 {
        self.block * self.launch.block_size() + self.thread
    }

    /// Renumbers a set of the running block's threads as the launch's.
    fn in_launch(&self, threads: u64) -> u64 {
        threads << (self.block * self.launch.block_size())
    }

    fn block_threads(&self) -> u64 {
        self.in_launch(u64::MAX >> (64 - self.launch.block_size()))
    }

    fn in_launch_order(&self, count: u32) -> Vec<u32> {
        if self.launch.seed % 2 == 1 {
            (0..count).rev().collect()
        } else {
            (0..count).collect()
        }
    }

    fn argument(&mut self, value: &Scalar, slot: Slot) -> Result<u64, Fault> {
        let word = encode(value, slot.float_bytes);
        if !word.is_multiple_of(slot.alignment.max(1)) {
            return Err(Fault::new(
                Kind::Misaligned,
                format!("argument {value} is declared align {}", slot.alignment),
            ));
        }
        if let Some(buffer) = layout::buffer_at(word) {
            let extent = &mut self.outcome.extents[usize::from(buffer)];
            extent.alignment = extent.alignment.max(slot.alignment as i64);
            if slot.dereferenceable > 0 {
                let start = layout::offset(word);
                extent.cover(Extent {
                    start,
                    end: start + slot.dereferenceable as i64,
                    alignment: 1,
                    written: false,
                });
                (self.outcome.dereferenceable).push(word..word + slot.dereferenceable);
            }
        }
        Ok(word)
    }

    fn run(&mut self) -> Result<(), Fault> {
        let (program, launch) = (self.program, self.launch);
        let kernel = program.kernels.iter().find(|kernel| {
            launch
                .kernel
                .as_ref()
                .is_none_or(|name| *name == kernel.name)
        });
        let kernel =
            kernel.ok_or_else(|| Fault::new(Kind::BadInput, "the module has no such kernel"))?;
        if kernel.slots.len() != launch.arguments.len() {
            let why = format!(
                "@{} takes {} scalars, not {}",
                kernel.name,
                kernel.slots.len(),
                launch.arguments.len()
            );
            return Err(Fault::new(Kind::BadInput, why));
        }
        let words = launch
            .arguments
            .iter()
            .zip(&kernel.slots)
            .map(|(value, &slot)| self.argument(value, slot));
        let words: Rc<[u64]> = words.collect::<Result<_, _>>()?;
        for block in self.in_launch_order(launch.grid) {
            self.block = block;
            self.run_block(
                (0..launch.block_size())
                    .map(|_| Thread::new(kernel.entry, words.clone()))
                    .collect(),
            )?;
        }
        Ok(())
    }

    fn run_block(&mut self, mut threads: Vec<Thread>) -> Result<(), Fault> {
        let mut waiting = vec![None; threads.len()];
        let mut ready: Vec<_> = self
            .in_launch_order(self.launch.block_size())
            .into_iter()
            .map(|thread| (thread as usize, 0))
            .collect();
        loop {
            for (thread, answer) in ready {
                self.thread = thread as u32;
                waiting[thread] = None;
                match threads[thread].resume(self, answer) {
                    Pause::Finished => {}
                    Pause::Trapped => self.outcome.trapped |= 1 << self.global_thread(),
                    Pause::Waiting(arrival) => waiting[thread] = Some(arrival),
                    Pause::Faulted => return self.outcome.fault.take().map_or(Ok(()), Err),
                }
            }
            if waiting.iter().all(Option::is_none) {
                return Ok(());
            }
            let splits = self.launch.seed % SPLIT_EVERY == SPLIT_EVERY - 1;
            let meeting = meeting::next(&waiting, splits.then_some(&mut self.rng));
            let meeting =
                meeting.ok_or_else(|| self.divergence("wait at different instructions"))?;
            self.hold(&meeting)?;
            ready = meeting.answers(&waiting);
            if self.launch.seed % 2 == 1 {
                ready.reverse();
            }
        }
    }

    fn divergence(&self, what: &str) -> Fault {
        Fault::new(
            Kind::Divergent,
            format!("the threads of block {} {what}", self.block),
        )
    }

    /// Checks who has come, and orders their memory if the operation does.
    fn hold(&mut self, meeting: &Meeting) -> Result<(), Fault> {
        let (operation, threads) = (meeting.operation, self.in_launch(meeting.threads));
        if operation == Operation::ActiveMask && self.original.is_none() {
            let why = "`activemask`, which has no one answer";
            return Err(Fault::new(Kind::Unsupported, why));
        }
        self.outcome.was_reordered |= operation == Operation::ActiveMask;
        // Programs name lanes that have left or never were, and get away with it. The plugin may not.
        let short = u32::from(meeting.lacks_a_lane) << operation as u32;
        self.outcome.short_meetings |= short;
        if self
            .original
            .is_some_and(|run| short & !run.short_meetings != 0)
        {
            return Err(self.divergence("meet without a lane that their mask names"));
        }
        let passed = match operation {
            Operation::WarpBarrier => {
                self.owe_barrier &= !threads;
                self.order.synchronise_warp(threads)
            }
            _ if operation.is_barrier() => self.order.synchronise(threads, self.block_threads()),
            _ => Some(()),
        };
        passed.ok_or_else(|| Fault::new(Kind::StepLimit, "too many barriers"))
    }

    fn compare(&mut self, original: &Outcome) -> Result<(), Fault> {
        if self.outcome.trapped != original.trapped {
            let why = format!(
                "threads {:#b} trap instead of {:#b}",
                self.outcome.trapped, original.trapped
            );
            return Err(Fault::new(Kind::Trap, why));
        }
        if self.outcome.volatile_accesses != original.volatile_accesses {
            let why = format!(
                "{} volatile accesses instead of {}",
                self.outcome.volatile_accesses, original.volatile_accesses
            );
            return Err(Fault::new(Kind::Volatile, why));
        }
        let written = original.memory.lines.iter();
        for expected in written.filter(|line| line.history.iter().any(|byte| byte.writers != 0)) {
            // Shared memory is gone when the block ends, so stores to it may be dropped.
            if self.address_space(expected.address) == Some(watch::SHARED) {
                continue;
            }
            let found = self.outcome.memory.line(expected.address).bytes;
            if let Some(byte) = (0..LINE).find(|&byte| found[byte] != expected.bytes[byte]) {
                let why = format!(
                    "{} holds {:#04x} instead of {:#04x}",
                    self.describe(expected.address + byte as u64),
                    found[byte],
                    expected.bytes[byte]
                );
                return Err(Fault::new(Kind::Result, why));
            }
        }
        if let Some(thread) = members(self.owe_barrier).next() {
            let why =
                format!("thread {thread} stores for another lane, and no `bar.warp.sync` follows");
            self.race.get_or_insert(Fault::new(Kind::Race, why));
        }
        self.race.take().map_or(Ok(()), Err)
    }
}
