//! Removes claims of invariance that the kernel itself contradicts.
//!
//! llc makes every load through a `noalias readonly` argument `.nc`, even a volatile or atomic
//! one, and ptxas moves `.nc` loads above `griddepcontrol.wait`. Dropping a claim is always sound.

use crate::analysis::effects::Reveals;
use crate::analysis::roots::Root;
use crate::analysis::summary::Summaries;
use crate::llvm::{Function, Op, Place};
use crate::remarks::{Remark, RemarkKind, Remarks};

pub fn has_noalias(function: Function) -> bool {
    (0..function.parameters().len())
        .any(|index| function.has_attribute(Place::Parameter(index), "noalias"))
}

/// Returns whether anything changed.
pub fn repair_arguments(kernel: Function, summaries: &Summaries, remarks: &mut Remarks) -> bool {
    let summary = summaries.of(kernel);
    let mut changed = false;
    for index in (0..kernel.parameters().len())
        .filter(|&index| kernel.has_attribute(Place::Parameter(index), "noalias"))
    {
        let root = Root::Parameter(index);
        let cause = match summary.reads.contains(root) && !summary.writes.contains(root) {
            true if summary.polls.contains(root) => {
                "a volatile or atomic load expects its memory to change"
            }
            true if summary.reveals == Reveals::PreviousGrid => {
                "the previous grid may write it until griddepcontrol.wait"
            }
            _ => continue,
        };
        kernel.remove_attribute(Place::Parameter(index), "noalias");
        let name = kernel
            .parameter_name(index)
            .unwrap_or_else(|| format!("argument {index}"));
        let remark = Remark::new(
            RemarkKind::Done,
            "Repaired",
            format!("removed `noalias` from `{name}`: {cause}"),
        );
        remarks.emit(kernel, None, remark.about(Some(name)));
        changed = true;
    }
    changed
}

/// Returns whether anything changed.
pub fn repair_loads(function: Function, remarks: &mut Remarks) -> bool {
    let polls = function
        .instructions()
        .filter(|at| at.op() == Op::Load && !at.is_plain_access());
    let tagged: Vec<_> = polls
        .filter(|load| load.metadata("invariant.load").is_some())
        .collect();
    for &load in &tagged {
        load.remove_metadata("invariant.load");
        remarks.emit(
            function,
            Some(load),
            Remark::new(
                RemarkKind::Done,
                "Repaired",
                "removed `!invariant.load` from a volatile or atomic load",
            ),
        );
    }
    !tagged.is_empty()
}
