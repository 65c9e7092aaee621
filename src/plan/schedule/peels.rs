//! Which row a loop is peeled for, and what the other streams can then hope for.

use super::outline::{Outline, Subject};
use crate::options::Guards;
use crate::plan::legality::alignment::kept;
use crate::plan::legality::peeling::{Peel, may_peel};
use crate::plan::legality::pieces::Aligned;

/// The outline of a loop that is peeled for the row with the smallest stride, if that may align it.
pub(crate) fn of(subject: Subject<'_>) -> Option<Outline> {
    let Subject {
        memory,
        policy,
        facts,
        outline,
    } = subject;
    let widest = |index: usize| policy.widest(memory, facts.streams[index].first());
    let aligned = |index: usize, bytes: i64| Aligned {
        anchor: outline.anchors[index].rem_euclid(bytes),
        bytes,
    };
    let rows = || subject.streams().filter(|&it| subject.is_row_walk(it));
    let lead = rows().min_by_key(|&it| facts.streams[it].stride.constant_term().abs())?;
    let peel = Peel {
        lead,
        aligned: aligned(lead, rows().map(widest).max()?),
    };
    let is_possible = kept(&facts.streams[lead], 1) < peel.aligned.bytes
        && policy.guards != Guards::Never
        && may_peel(facts);
    let hope = |index: usize| match aligned(index, widest(index)) {
        wide if subject.is_row_walk(index) && peel.start(facts, index, wide.bytes).is_some() => {
            wide
        }
        _ => outline.hoped[index].at_most(kept(&facts.streams[index], 1)),
    };
    is_possible.then(|| Outline {
        hoped: subject.streams().map(hope).collect(),
        peel: Some(peel),
        ..outline.clone()
    })
}
