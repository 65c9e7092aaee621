//! Finds the claims of invariance that a kernel itself contradicts. Dropping a claim is always sound.
//!
//! llc makes every load through a `noalias readonly` argument `.nc`, even a volatile or atomic
//! one, and ptxas moves `.nc` loads above `griddepcontrol.wait`.

use crate::analysis::effects::Reveals;
use crate::analysis::roots::Root;
use crate::analysis::summary::Summary;
use crate::llvm::{Function, Place, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Repair {
    /// The kernel polls through this `noalias` parameter.
    Polled(usize),
    /// The previous grid may still write through this one.
    Awaited(usize),
    /// This volatile or atomic load is tagged.
    Tag(Value),
}

fn unaliased(function: Function) -> impl Iterator<Item = usize> {
    (0..function.parameters().len())
        .filter(move |&index| function.has_attribute(Place::Parameter(index), "noalias"))
}

pub fn has_noalias(function: Function) -> bool {
    unaliased(function).next().is_some()
}

pub(crate) fn of_parameters(kernel: Function, summary: &Summary) -> Vec<Repair> {
    let of_parameter = |index: usize| {
        let root = Root::Parameter(index);
        match summary.reads.contains(root) && !summary.writes.contains(root) {
            true if summary.polls.contains(root) => Some(Repair::Polled(index)),
            true if summary.reveals == Reveals::PreviousGrid => Some(Repair::Awaited(index)),
            _ => None,
        }
    };
    unaliased(kernel).filter_map(of_parameter).collect()
}

pub(crate) fn of_loads(function: Function) -> Vec<Repair> {
    let is_false = |at: &Value| at.is_tagged() && !at.is_plain_access();
    function
        .instructions()
        .filter(is_false)
        .map(Repair::Tag)
        .collect()
}
