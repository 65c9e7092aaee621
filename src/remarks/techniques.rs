//! Words for what a loop's fast copy does beyond issuing its loads together.

use indexmap::IndexSet;

use super::{RemarkKind, words};
use crate::analysis::aliasing::Memory;
use crate::plan::cost::Alternative;
use crate::plan::schedule::Role;
use crate::plan::schedule::outline::Subject;
use crate::plan::versioning::FastCopy;

fn listed(names: impl Iterator<Item = String>) -> Option<String> {
    let names = Vec::from_iter(IndexSet::<String>::from_iter(
        names.map(|name| format!("`{name}`")),
    ));
    (!names.is_empty()).then(|| names.join(", "))
}

/// One clause for each technique.
pub(super) fn of_copy(memory: &Memory<'_>, copy: &FastCopy) -> Vec<String> {
    let (facts, motion) = (copy.facts(), copy.motion());
    let name = |stream: usize| facts.name(memory, stream);
    let conditional = motion
        .early
        .keys()
        .filter(|&&load| !facts.region.always_runs(load));
    let pipelined = copy
        .batches()
        .flat_map(|batch| &batch.loads)
        .filter(|load| load.is_pipelined);
    let prefetches = copy.batches().flat_map(|batch| &batch.prefetches);
    let in_small = prefetches.filter(|each| each.lead.most_threads.is_some());
    let clauses = [
        facts.trips.gates.first().map(|gate| {
            format!("each batch first asks {}", words::describe(memory, gate.block.terminator()))
        }),
        listed(motion.read_ahead.iter().map(|&stream| name(stream))).map(|names| {
            format!("it reads {names} ahead to the end of an aligned vector, which cannot fault but may alarm a sanitizer")
        }),
        listed(conditional.map(|&load| memory.name_accessed(load))).map(|names| format!("it issues the conditional loads of {names} early too")),
        motion.spoilers.first().map(|&(by, stream)| format!("it loads `{}` again after {}", name(stream), words::describe(memory, by))),
        listed(pipelined.map(|load| name(load.at.stream))).map(|names| format!("it loads {names} a batch ahead")),
        listed(in_small.map(|each| name(each.stream))).map(|names| format!("small launches prefetch {names}")),
    ];
    clauses.into_iter().flatten().collect()
}

/// Whether the rows of a stream are coalesced, or why not.
pub(super) fn of_lanes(
    memory: &Memory<'_>,
    subject: Subject<'_>,
    copy: &FastCopy,
    stream: usize,
) -> Option<(RemarkKind, &'static str, String)> {
    let name = copy.facts().name(memory, stream);
    let mut stages = copy.versions.iter().flat_map(|version| &version.stages);
    let traded = stages.find_map(|stage| match stage.role {
        Role::Cooperative(lanes)
            if stage.batch.pool.is_some() && subject.is_row_walk(stream)
                || stage
                    .batch
                    .trades
                    .iter()
                    .any(|trade| trade.stream == stream) =>
        {
            Some(lanes)
        }
        _ => None,
    });
    if let Some(lanes) = traded {
        return Some((
            RemarkKind::Done,
            "Coalesced",
            format!("coalesced the rows of `{name}` across {lanes} lanes"),
        ));
    }
    let lost = copy
        .lost
        .iter()
        .rev()
        .find(|lost| matches!(lost.alternative, Alternative::Lanes(_)));
    let is_row = subject.is_row_walk(stream) && copy.widest(stream).is_some();
    let (reason, remedy) = words::loss(lost.filter(|_| is_row)?.loss);
    let remedy = remedy.map_or(String::new(), |remedy| format!("; {remedy}"));
    Some((
        RemarkKind::Fact,
        "NotCoalesced",
        format!("the rows of `{name}` are not coalesced: {reason}{remedy}"),
    ))
}
