//! Every call of the program passes here. While one thread takes a sample, the others wait.

use std::cell::Cell;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{env, process, thread};

use ptx_load_opt_protocol::{Message, SOCKET_VARIABLE, Setup, Skip, VERSION};

use crate::call::{Done, Entering};
use crate::clock::Stopwatch;
use crate::ffi;
use crate::ffi::driver::{self, Context};
use crate::ffi::launch::Launch;
use crate::link::Link;
use crate::tracker::Tracker;
use crate::turns::Turns;

/// How often finished launches are reported. A crash loses the times of no more than this.
const TICK: Duration = Duration::from_millis(10);

struct Gate {
    /// `None` before the start, and once the program is left to itself.
    tracker: Option<Tracker>,
    /// How many threads are in a call that may change something on the GPU.
    inside: usize,
    is_closed: bool,
}

static GATE: Mutex<Gate> = Mutex::new(Gate {
    tracker: None,
    inside: 0,
    is_closed: false,
});
static MOVED: Condvar = Condvar::new();
/// A forked child has a copy of the gate, but none of the threads that may hold it.
static OWNER: OnceLock<u32> = OnceLock::new();

/// What a thread has begun at the entry of its call.
#[derive(Clone, Copy, Default)]
struct Visit {
    is_inside: bool,
    has_closed: bool,
    timed: Option<Stopwatch>,
}

thread_local! {
    static VISIT: Cell<Option<Visit>> = const { Cell::new(None) };
}

fn lock() -> Option<MutexGuard<'static, Gate>> {
    let is_owner = OWNER.get() == Some(&process::id());
    is_owner.then(|| GATE.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Locks the gate once no sample is under way.
fn lock_open() -> Option<MutexGuard<'static, Gate>> {
    let opened = MOVED.wait_while(lock()?, |gate| gate.is_closed);
    Some(opened.unwrap_or_else(PoisonError::into_inner))
}

/// Connects to the command, and returns whether this process is now watched. `subscribe` is given
/// the path of CUPTI.
pub fn open(subscribe: impl FnOnce(&Path) -> Result<(), String>) -> bool {
    let filter = env_logger::Env::new().filter_or("PTX_LOAD_OPT_LOG", "off");
    env_logger::Builder::from_env(filter).try_init().ok();
    let socket = env::var_os(SOCKET_VARIABLE).filter(|_| OWNER.get().is_none());
    let Some(mut link) = socket.map(|path| Link::connect(path.as_ref())) else {
        return false;
    };
    let Some(setup) = link.ask::<Setup>(&Message::Hello { version: VERSION }) else {
        return false;
    };
    let start = || {
        let turns = setup.lock.as_deref().map(Turns::open).transpose();
        let turns = turns.map_err(|error| format!("cannot open the lock file: {error}"))?;
        subscribe(&setup.cupti).map(|()| turns)
    };
    match start() {
        Ok(turns) => {
            let mut gate = GATE.lock().unwrap_or_else(PoisonError::into_inner);
            gate.tracker = Some(Tracker::new(link, setup, turns));
            OWNER.get_or_init(process::id);
            ffi::process::spawn(tick_until_closed).is_ok()
        }
        Err(cause) => {
            link.tell(&Message::Blind { cause });
            false
        }
    }
}

fn tick_until_closed() {
    loop {
        thread::sleep(TICK);
        let Some(mut gate) = lock_open() else { return };
        if !gate.tracker.as_mut().is_some_and(Tracker::tick) {
            gate.tracker = None;
            return;
        }
    }
}

/// Reports the last launches, as the process ends.
pub fn close() {
    if let Some(mut tracker) = lock_open().and_then(|mut gate| gate.tracker.take()) {
        tracker.report();
    }
}

/// Leaves the program to itself.
pub fn abandon() {
    if let Some(mut gate) = lock() {
        if let Some(tracker) = gate.tracker.take() {
            tracker.give_up();
        }
        gate.is_closed = false;
        MOVED.notify_all();
    }
}

pub fn forget(context: Context) {
    if let Some(tracker) = lock().as_mut().and_then(|gate| gate.tracker.as_mut()) {
        tracker.forget(context);
    }
}

pub fn enter(call: Entering<'_>) {
    let Some(mut gate) = lock_open() else { return };
    let Some(tracker) = &mut gate.tracker else {
        return;
    };
    let mut visit = Visit {
        is_inside: !matches!(call, Entering::Wait),
        ..Visit::default()
    };
    let (timed, order) = tracker.before(&call);
    if let (Some(order), Entering::Launch(launch)) = (order, &call) {
        let patience = tracker.patience();
        gate.is_closed = true;
        let waited = MOVED.wait_timeout_while(gate, patience, |gate| gate.inside > 0);
        gate = waited.unwrap_or_else(PoisonError::into_inner).0;
        let order = (gate.inside == 0).then_some(order).ok_or(Skip::Busy);
        let begin = |tracker: &mut Tracker| tracker.begin_sample(order, launch);
        visit.has_closed = gate.tracker.as_mut().is_some_and(begin);
        gate.is_closed = visit.has_closed;
        MOVED.notify_all();
    }
    // Last, so that the time is the launch's alone.
    visit.timed =
        (timed.zip(gate.tracker.as_mut())).and_then(|(work, tracker)| tracker.start(work));
    gate.inside += usize::from(visit.is_inside);
    VISIT.set(Some(visit));
}

pub fn leave(done: Done, launch: Option<&Launch>, status: driver::Result<()>) {
    let Some((visit, mut gate)) = VISIT.take().zip(lock()) else {
        return;
    };
    if let Some(tracker) = &mut gate.tracker {
        if let Some(timed) = visit.timed {
            tracker.stop(timed, status.is_ok());
        }
        tracker.after(done);
        if let Some(launch) = launch.filter(|_| visit.has_closed) {
            tracker.finish_sample(launch, status);
        }
    }
    gate.inside -= usize::from(visit.is_inside);
    if gate.is_closed {
        gate.is_closed = !visit.has_closed;
        MOVED.notify_all();
    }
}
