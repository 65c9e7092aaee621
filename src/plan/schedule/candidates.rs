//! Lists the candidates for a region.

use super::outline::Subject;
use crate::analysis::pattern::Spread;
use crate::llvm::{Op, Value};
use crate::plan::limits::MAX_DEPTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Addressing {
    /// Accesses are as wide as tests of alignment can make them.
    Aligned,
    /// The same, but for streams at run-time offsets, which are realigned or narrow.
    Mixed,
    /// Rows that may be misaligned are cut from aligned vectors.
    Realigned,
    /// Accesses are only as wide as their proved alignment.
    Narrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub addressing: Addressing,
    /// The iterations of its main batch.
    pub interleave: i64,
}

impl Candidate {
    /// The only candidate of a trace.
    pub const ONE_PASS: Candidate = Candidate {
        addressing: Addressing::Aligned,
        interleave: 1,
    };
}

fn halvings(count: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(count), |&count| (count > 1).then_some(count / 2))
}

/// The candidates for a loop's aligned version, deepest first: a plan's depth, or else the powers of
/// two, three times those, and the whole of a short loop; and the halves of those.
pub(crate) fn aligned(subject: Subject<'_>) -> Vec<Candidate> {
    let trips = subject.facts.trips.count.as_constant();
    let deepest = match subject.policy.choices.depth {
        Some(chosen) => vec![i64::from(chosen).clamp(1, MAX_DEPTH)],
        None => (trips
            .filter(|trips| (1..MAX_DEPTH).contains(trips))
            .into_iter())
        .chain([MAX_DEPTH, 3 * MAX_DEPTH / 4])
        .collect(),
    };
    let mut counts: Vec<i64> = deepest.into_iter().flat_map(halvings).collect();
    counts.sort_unstable_by(|a, b| b.cmp(a));
    counts.dedup();
    let candidate = |interleave| Candidate {
        addressing: Addressing::Aligned,
        interleave,
    };
    counts.into_iter().map(candidate).collect()
}

/// The candidates for the version that runs where that of `aligned` cannot, widest first.
pub(crate) fn misaligned(aligned: Candidate) -> impl Iterator<Item = Candidate> {
    [Addressing::Realigned, Addressing::Narrow]
        .into_iter()
        .flat_map(move |addressing| {
            halvings(aligned.interleave).map(move |interleave| Candidate {
                addressing,
                interleave,
            })
        })
}

/// Run-time strides, as descriptors have them, that would make accesses adjacent.
pub(crate) fn unit_strides(subject: Subject<'_>) -> Vec<(Value, i64)> {
    let facts = subject.facts;
    let mut guesses: Vec<(Value, i64)> = Vec::new();
    for (index, stream) in facts.streams.iter().enumerate() {
        let size = stream.accesses[0].size;
        // If the threads of a warp are adjacent already, no other stride is one element.
        if matches!(subject.spread(index), &Spread::Bytes(bytes) if bytes != 0) {
            continue;
        }
        let siblings = facts.streams[..index]
            .iter()
            .filter(|other| other.base == stream.base);
        for distance in [stream.unit.clone()]
            .into_iter()
            .chain(siblings.map(|other| &stream.start - &other.start))
        {
            let Some((id, scale)) = distance.as_scaled_atom() else {
                continue;
            };
            let is_described = |value: &Value| {
                value.ty().integer_bits() == Some(64)
                    && matches!(value.op(), Op::None | Op::Load | Op::ExtractValue)
            };
            let value = facts.atoms.value(id).filter(|value| {
                is_described(value) && !guesses.iter().any(|(known, _)| known == value)
            });
            guesses.extend(
                value
                    .filter(|_| [1, size.unsigned_abs()].contains(&scale.unsigned_abs()))
                    .map(|value| (value, size / scale.abs())),
            );
        }
    }
    guesses
}
