//! The interposer's own stream and kernels in a context, and waiting with a limit.

use std::sync::mpsc;
use std::time::Duration;

use ptx_load_opt_protocol::Skip;

use crate::ffi::driver::{self, Context, Event, Function, Module, Result, Span, Stream};
use crate::ffi::launch::launch_own;
use crate::ffi::process;

const THREADS: u32 = 256;
const MOST_BLOCKS: u64 = 4096;
const VECTOR_BYTES: u64 = 16;
/// About 50 microseconds, in which the host queues what is to be timed. Otherwise the time would
/// include how long the host takes to launch.
const HEAD_START_CYCLES: u64 = 100_000;

#[derive(Clone, Copy)]
pub struct Workbench {
    pub stream: Stream,
    events: [Event; 2],
    differ: Function,
    delay: Function,
}

impl Workbench {
    /// It lasts as long as the current context.
    pub fn new(stream: Stream) -> Result<Workbench> {
        let module = Module::load(include_bytes!("support.ptx"))?;
        Ok(Workbench {
            stream,
            events: [Event::new()?, Event::new()?],
            differ: module.function("differ")?,
            delay: module.function("delay")?,
        })
    }

    /// For each span, whether it differs from the bytes at the address beside it. `flags` has a
    /// byte for each.
    pub fn differing(&self, pairs: &[(Span, u64)], flags: Span) -> Result<Vec<bool>> {
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        self.stream.clear(flags)?;
        for (&(span, other), flag) in pairs.iter().zip(flags.address..) {
            let bulk = match (span.address | other).is_multiple_of(VECTOR_BYTES) {
                true => span.bytes / VECTOR_BYTES * VECTOR_BYTES,
                false => 0,
            };
            let blocks = span.bytes.div_ceil(VECTOR_BYTES * u64::from(THREADS));
            let shape = [blocks.clamp(1, MOST_BLOCKS) as u32, THREADS];
            let arguments = [span.address, other, bulk, span.bytes, flag];
            launch_own(self.differ, shape, self.stream, arguments)?;
        }
        let flags = self.stream.read(flags)?;
        Ok(flags[..pairs.len()].iter().map(|&flag| flag != 0).collect())
    }

    /// Queues `work` between two events.
    pub fn queue_timed(&self, work: impl FnOnce(Stream) -> Result<()>) -> Result<()> {
        launch_own(self.delay, [1, 1], self.stream, [HEAD_START_CYCLES])?;
        self.events[0].record(self.stream)?;
        work(self.stream)?;
        self.events[1].record(self.stream)
    }

    /// Waits for that work.
    pub fn microseconds(&self) -> Result<f64> {
        self.stream.synchronize()?;
        self.events[1].microseconds_since(self.events[0])
    }
}

/// Waits for all work in a context; `None` if the patience ends first. The work may be waiting for
/// something that the program has yet to do.
pub fn drain(context: Context, patience: Duration) -> Option<Result<()>> {
    let (sender, receiver) = mpsc::channel();
    process::spawn(move || _ = sender.send(context.with(driver::synchronize))).ok()?;
    receiver.recv_timeout(patience).ok()
}

impl From<driver::Error> for Skip {
    fn from(error: driver::Error) -> Skip {
        Skip::Driver(error.to_string())
    }
}
