//! Which row a loop is peeled for, and what the other streams can then hope for.

use super::outline::Subject;
use crate::analysis::pattern::Spread;
use crate::options::Guards;
use crate::plan::legality::alignment::kept;
use crate::plan::legality::peeling::{Peel, may_peel};
use crate::plan::legality::pieces::Aligned;
use crate::plan::switches::{Switches, Transform};

/// Windows realign what is only loaded, so a peel is for rows that are written. It would part the lanes
/// of a warp where they walk a column together.
fn pays(subject: Subject<'_>) -> bool {
    let Subject {
        memory,
        policy,
        facts,
        ..
    } = subject;
    let is_open_output = |index: usize| {
        let stream = &facts.streams[index];
        stream.is_written()
            && subject.is_row_walk(index)
            && facts.aligned[index].aligned.bytes < policy.widest(memory, stream.first())
    };
    let is_walked_together = |index: usize| {
        !facts.streams[index].is_stationary()
            && !subject.is_row_walk(index)
            && matches!(subject.spread(index), Spread::Bytes(_))
    };
    subject.streams().any(is_open_output)
        && !subject.streams().any(is_walked_together)
        && facts.trips.gates.is_empty()
}

/// The peel for the row with the smallest stride, and each stream's alignment after it. `anchor` gives
/// the offset of a stream that is aligned in a typical thread, which so peels nothing.
pub(super) fn of(
    subject: Subject<'_>,
    switches: Switches,
    anchor: impl Fn(usize) -> i64,
) -> Option<(Peel, Vec<Aligned>)> {
    let Subject {
        memory,
        policy,
        facts,
        outline,
    } = subject;
    let widest = |index: usize| policy.widest(memory, facts.streams[index].first());
    let aligned = |index: usize, bytes: i64| Aligned {
        anchor: anchor(index).rem_euclid(bytes),
        bytes,
    };
    let rows = || subject.streams().filter(|&it| subject.is_row_walk(it));
    let lead = rows().min_by_key(|&it| facts.streams[it].stride.constant_term().abs())?;
    let peel = Peel {
        lead,
        aligned: aligned(lead, rows().map(widest).max()?),
    };
    let is_taken = kept(&facts.streams[lead], 1) < peel.aligned.bytes
        && policy.guards != Guards::Never
        && may_peel(facts)
        && switches.takes(Transform::Peel, || pays(subject));
    let hope = |index: usize| match aligned(index, widest(index)) {
        wide if subject.is_row_walk(index) && peel.start(facts, index, wide.bytes).is_some() => {
            wide
        }
        _ => outline.hoped[index].at_most(kept(&facts.streams[index], 1)),
    };
    is_taken.then(|| (peel, subject.streams().map(hope).collect()))
}
