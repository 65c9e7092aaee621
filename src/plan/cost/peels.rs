//! When each thread runs single iterations until its row is aligned.

use super::estimate::Estimate;
use crate::analysis::pattern::Spread;
use crate::plan::schedule::outline::{Outline, Subject};
use crate::plan::schedule::peels;
use crate::plan::switches::Transform;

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

impl Estimate<'_> {
    /// The region's outline after a peel, if it is to have one.
    pub fn peeled(self) -> Option<Outline> {
        let is_taken = (self.model.switches).takes(Transform::Peel, || pays(self.subject));
        is_taken.then(|| peels::of(self.subject)).flatten()
    }
}
