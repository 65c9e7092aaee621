//! Words for what a loop's fast copy does beyond issuing its loads together.

use indexmap::IndexSet;

use super::words;
use crate::analysis::aliasing::Memory;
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
        copy.versions[0].peel().map(|peel| {
            format!("it first runs single iterations until `{}` is aligned", name(peel.lead))
        }),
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
