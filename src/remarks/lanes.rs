//! Whether groups of lanes move a stream's rows together, and the words for why not.

use super::remedies::Lever;
use super::words::{self, Words, describe, with};
use crate::plan::cost::{Alternative, Loss};
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::schedule::Role;
use crate::plan::schedule::outline::Subject;
use crate::plan::versioning::FastCopy;

/// The size of the groups that move a stream's loads or, with `writes`, its stores.
pub(super) fn of(copy: &FastCopy, stream: usize, writes: bool) -> Option<i64> {
    let mut stages = copy.versions.iter().flat_map(|version| &version.stages);
    stages.find_map(|stage| {
        let Role::Cooperative(lanes) = stage.role else {
            return None;
        };
        let mut trades = stage.batch.trades.iter();
        let is_moved = stage.batch.pool.is_some() && !copy.facts().streams[stream].is_stationary()
            || trades.any(|trade| trade.stream == stream && trade.writes == writes);
        is_moved.then_some(lanes)
    })
}

/// Follows `legality::lanes::may_trade`, and then the cost model.
pub(super) fn why_not(subject: Subject<'_>, copy: &FastCopy, stream: usize, writes: bool) -> Words {
    let (facts, motion) = (copy.facts(), copy.motion());
    let name = |at| describe(subject.memory, at);
    let widths = copy.batches().filter_map(|batch| match writes {
        true => batch.widest_store(stream),
        false => batch.widest_load(stream),
    });
    let accesses = facts.streams[stream].accesses.iter();
    let own = accesses.filter(|each| each.writes == writes);
    let widest = widths.chain(own.map(|each| each.size)).max();
    let mut lost = copy.lost.iter().rev();
    let lost = lost.find(|lost| matches!(lost.alternative, Alternative::Lanes(_)));
    match lost.map(|lost| lost.loss) {
        Some(Loss::Declined) => words::loss(Loss::Declined),
        _ if !subject.policy.target.has_warp_masks() => {
            with("that takes a named GPU, and PTX 6.2", &[])
        }
        _ if !facts.trips.gates.is_empty() => with("the loop may end on loaded data", &[]),
        _ if !facts.orderings.is_empty() => {
            with(format!("{} orders memory", name(facts.orderings[0])), &[])
        }
        _ if facts.may_release => with("the loop may publish memory to other threads", &[]),
        _ if motion.may_go_stale(stream) => {
            with("a store in the loop may change them", &[Lever::Distinct])
        }
        _ if !facts.streams[stream].is_global && !copy.tagged[stream] => {
            with("they may not be in global memory", &[Lever::CostlyGuards])
        }
        _ if widest < Some(VECTOR) => with("they are not whole vectors", &[Lever::Guards]),
        Some(Loss::Words { .. }) => with("that would take too many registers", &[Lever::Lanes]),
        Some(Loss::Short) => with("the loop has too few iterations", &[]),
        Some(Loss::Large) => with("a batch would be too large", &[Lever::Lanes]),
        Some(loss @ Loss::Branching) => with(words::loss(loss).reason, &[Lever::Lanes]),
        Some(loss @ Loss::Measured) => words::loss(loss),
        // Other streams are traded, or none has enough vectors.
        _ => words::loss(Loss::FewVectors),
    }
}
