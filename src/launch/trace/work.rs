//! Counts the work of a trace, which bounds its time and its memory for any input.
//!
//! A unit is about one byte allocated, or a nanosecond or two. Words, bytes and memories charge for
//! themselves whenever they are copied, joined or scanned, so no caller can forget to; that is why
//! the count belongs to the thread. A loop that multiplies two sizes ends early once the limit is
//! passed. Its result is then incomplete, and the trace that asked for it is discarded.

use std::cell::Cell;

use super::Stop;

/// The units of one step: about one instruction in one state, with the copies that it makes.
const STEP: usize = 512;

/// The units for storing a cell or a register, without its targets.
pub const CELL: usize = 96;
/// The units for copying or storing a word's target, or an entry of a list, set or map.
pub const ENTRY: usize = 32;
/// The units for looking at one element.
pub const LOOK: usize = 4;
/// The units for a state, a context or an object, besides what it holds.
pub const ITEM: usize = 192;

thread_local! {
    static UNITS: Cell<usize> = const { Cell::new(0) };
    static LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Starts an attempt that may take so many steps.
pub fn restart(limit: usize) {
    UNITS.set(0);
    LIMIT.set(limit);
}

pub fn spend(units: usize) {
    UNITS.set(UNITS.get().saturating_add(units));
}

pub fn steps() -> usize {
    UNITS.get() / STEP
}

pub fn is_left() -> bool {
    steps() <= LIMIT.get()
}

pub fn check() -> Result<(), Stop> {
    is_left().then_some(()).ok_or(Stop::WorkLimit)
}

/// The items that come before the limit is passed.
pub fn while_left<I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    items.into_iter().take_while(|_| is_left())
}
