//! The foreign boundary to compiled kernels: threads as coroutines, and the functions they call.

use super::Machine;
use super::meeting::{Arrival, Operation, WARP};
use crate::fault::{Fault, Kind};
use crate::program::{MAX_ACCESS, Site};
use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr::{null, null_mut};

const STACK_BYTES: usize = 1 << 20;
/// Recursion stops when less than this is left.
const STACK_RESERVE: u64 = 256 << 10;
const MAX_COPY: u64 = 1 << 16;

/// Why a thread gave up control. A fault waits in the machine.
pub(super) enum Pause {
    Finished,
    Trapped,
    Faulted,
    Waiting(Arrival),
}

/// The host bytes that stand in for device memory during one load or store.
#[repr(align(64))]
struct Window([u8; MAX_ACCESS]);

thread_local! {
    static MACHINE: Cell<*mut Machine<'static>> = const { Cell::new(null_mut()) };
    static YIELDER: Cell<*const Yielder<u64, Pause>> = const { Cell::new(null()) };
    static WINDOW: RefCell<Window> = const { RefCell::new(Window([0; MAX_ACCESS])) };
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Thread {
    coroutine: Option<Coroutine<u64, Pause, (), DefaultStack>>,
    stack: Range<u64>,
}

impl Thread {
    /// `entry` is a kernel's entry in the program of the machine that will resume this thread.
    pub fn new(entry: u64, words: std::rc::Rc<[u64]>) -> Self {
        let spare = SPARE_STACKS.with_borrow_mut(Vec::pop);
        let stack =
            spare.unwrap_or_else(|| DefaultStack::new(STACK_BYTES).expect("no memory for a stack"));
        let top = stack.base().get() as u64;
        let coroutine = Coroutine::with_stack(stack, move |yielder: &Yielder<u64, Pause>, _| {
            YIELDER.set(yielder);
            // The machine keeps its own reference. A thread may be abandoned, so it must own nothing.
            let arguments = words.as_ptr();
            drop(words);
            unsafe { std::mem::transmute::<u64, extern "C" fn(*const u64)>(entry)(arguments) }
        });
        Self {
            coroutine: Some(coroutine),
            stack: top - STACK_BYTES as u64..top,
        }
    }

    pub fn resume(&mut self, machine: &mut Machine, answer: u64) -> Pause {
        machine.stack = self.stack.clone();
        MACHINE.set(std::ptr::from_mut(machine).cast());
        let result = self
            .coroutine
            .as_mut()
            .expect("present until dropped")
            .resume(answer);
        finish_store(machine);
        match result {
            CoroutineResult::Yield(pause) => pause,
            CoroutineResult::Return(()) => Pause::Finished,
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        let Some(mut coroutine) = self.coroutine.take() else {
            return;
        };
        // Only compiled code and a hook that owns nothing are on the stack.
        unsafe { coroutine.force_reset() };
        SPARE_STACKS.with_borrow_mut(|spare| spare.push(coroutine.into_stack()));
    }
}

/// The running machine. No reference may be kept across a call to [`pause`].
fn machine() -> &'static mut Machine<'static> {
    unsafe { &mut *MACHINE.get() }
}

fn pause(why: Pause) -> u64 {
    let yielder = YIELDER.get();
    let answer = unsafe { &*yielder }.suspend(why);
    YIELDER.set(yielder);
    answer
}

fn or_stop<T>(result: Result<T, Fault>) -> T {
    result.unwrap_or_else(|fault| {
        machine().outcome.fault = Some(fault);
        pause(Pause::Faulted);
        unreachable!("a thread is not resumed after a fault")
    })
}

/// A store runs after its hook returns, so its bytes are collected at the next opportunity.
fn finish_store(machine: &mut Machine) {
    if let Some((address, site)) = machine.open_store.take() {
        WINDOW.with_borrow(|window| {
            let bytes = &window.0[..site.bytes as usize];
            machine.outcome.memory.write(address, bytes);
            machine.note_floats(site, bytes);
        });
    }
}

fn open_window(
    machine: &mut Machine,
    address: u64,
    site: usize,
    poisoned: bool,
) -> Result<*mut u8, Fault> {
    finish_store(machine);
    let site = &machine.program.sites[site];
    if poisoned {
        return Err(Fault::new(
            Kind::Undefined,
            format!("an access uses poison in {}", site.place),
        ));
    }
    let Some(address) = machine.locate(address, site.bytes as usize, site)? else {
        return Ok(address as *mut u8);
    };
    WINDOW.with_borrow_mut(|window| {
        machine.touch(address, site, &mut window.0[..site.bytes as usize])?;
        machine.open_store = site.writes.then_some((address, site));
        Ok(window.0.as_mut_ptr())
    })
}

extern "C" fn access(address: u64, site: usize, poisoned: u64) -> *mut u8 {
    or_stop(open_window(machine(), address, site, poisoned != 0))
}

fn block_of(length: u64, byte: u8) -> Result<Vec<u8>, Fault> {
    match length {
        0..=MAX_COPY => Ok(vec![byte; length as usize]),
        _ => Err(Fault::new(
            Kind::StepLimit,
            format!("a copy of {length} bytes"),
        )),
    }
}

fn read_block(
    machine: &mut Machine,
    address: u64,
    length: u64,
    site: &Site,
) -> Result<Vec<u8>, Fault> {
    finish_store(machine);
    let mut bytes = block_of(length, 0)?;
    if length > 0 {
        match machine.locate(address, bytes.len(), site)? {
            Some(address) => machine.touch(address, site, &mut bytes)?,
            None => unsafe {
                bytes
                    .as_mut_ptr()
                    .copy_from(address as *const u8, bytes.len())
            },
        }
    }
    Ok(bytes)
}

fn write_block(
    machine: &mut Machine,
    address: u64,
    bytes: Vec<u8>,
    site: &Site,
) -> Result<(), Fault> {
    finish_store(machine);
    if bytes.is_empty() {
        return Ok(());
    }
    match machine.locate(address, bytes.len(), site)? {
        Some(address) => {
            machine.touch(address, site, &mut bytes.clone())?;
            machine.outcome.memory.write(address, &bytes);
        }
        None => unsafe { (address as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) },
    }
    Ok(())
}

extern "C" fn copy(to: u64, from: u64, length: u64, to_site: usize, from_site: usize) {
    let sites = &machine().program.sites;
    let bytes = or_stop(read_block(machine(), from, length, &sites[from_site]));
    or_stop(write_block(machine(), to, bytes, &sites[to_site]));
}

extern "C" fn fill(to: u64, byte: u64, length: u64, site: usize) {
    let site = &machine().program.sites[site];
    or_stop(write_block(
        machine(),
        to,
        or_stop(block_of(length, byte as u8)),
        site,
    ));
}

extern "C" fn require(broken: u64, index: usize) {
    if broken != 0 {
        let (kind, what) = &machine().program.requirements[index];
        or_stop(Err(Fault::new(*kind, what.as_str())))
    }
}

extern "C" fn step() {
    let machine = machine();
    machine.outcome.steps += 1;
    let depth = std::ptr::from_ref(&machine) as u64;
    if machine.outcome.steps > machine.step_limit || depth < machine.stack.start + STACK_RESERVE {
        or_stop(Err(Fault::new(
            Kind::StepLimit,
            "the kernel does not finish",
        )))
    }
}

extern "C" fn enter(techniques: u64) {
    machine().outcome.entered |= techniques;
}

/// What is printed is not compared, only how often.
extern "C" fn print() -> u64 {
    machine().outcome.volatile_accesses += 1;
    0
}

extern "C" fn prefetch(address: u64) {
    or_stop(machine().prefetch(address))
}

extern "C" fn trap() {
    pause(Pause::Trapped);
}

extern "C" fn meet(
    instruction: u64,
    operation: Operation,
    mask: u64,
    value: u64,
    lane: u64,
    clamp: u64,
) -> u64 {
    pause(Pause::Waiting(Arrival {
        instruction,
        operation,
        mask: mask as u32,
        value,
        lane: lane as u32,
        clamp: clamp as u32,
    }))
}

extern "C" fn hash(so_far: u64, word: u64) -> u64 {
    super::memory::moderate(super::layout::mix(so_far.rotate_left(17) ^ word))
}

extern "C" fn in_space(address: u64, space: u64) -> u64 {
    (machine().address_space(address) == Some(space as u32)).into()
}

#[derive(Clone, Copy)]
#[repr(u64)]
pub enum Register {
    ThreadX,
    ThreadY,
    BlockWidth,
    BlockHeight,
    Block,
    GridSize,
    Lane,
    GlobalThread,
}

extern "C" fn register(which: Register) -> u64 {
    let machine = machine();
    let (width, height) = machine.launch.block_shape();
    u64::from(match which {
        Register::ThreadX => machine.thread % width,
        Register::ThreadY => machine.thread / width,
        Register::BlockWidth => width,
        Register::BlockHeight => height,
        Register::Block => machine.block,
        Register::GridSize => machine.launch.grid,
        Register::Lane => machine.thread % WARP as u32,
        Register::GlobalThread => machine.block * width + machine.thread % width,
    })
}

/// Every argument and result of a hook is a 64-bit word or a pointer.
#[derive(Clone, Copy)]
pub enum Hook {
    Access,
    Copy,
    Fill,
    Require,
    Step,
    Enter,
    Print,
    Prefetch,
    Trap,
    Meet,
    InSpace,
    Hash,
    Register,
}

impl Hook {
    pub fn address(self) -> u64 {
        (match self {
            Self::Access => access as *const (),
            Self::Copy => copy as *const (),
            Self::Fill => fill as *const (),
            Self::Require => require as *const (),
            Self::Step => step as *const (),
            Self::Enter => enter as *const (),
            Self::Print => print as *const (),
            Self::Prefetch => prefetch as *const (),
            Self::Trap => trap as *const (),
            Self::Meet => meet as *const (),
            Self::Hash => hash as *const (),
            Self::InSpace => in_space as *const (),
            Self::Register => register as *const (),
        }) as u64
    }
}
