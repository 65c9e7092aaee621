//! When a wide access to a stream is aligned: by proof, or by a test in the guard.
//!
//! Its address is the stream's start, plus a multiple of its unit, plus its offset and the bytes that
//! earlier batches have walked. It is aligned if each of those is.

use super::facts::Facts;
use super::guard::{Guard, Test};
use super::peeling::Peel;
use super::pieces::Aligned;
use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::Alignment;
use crate::analysis::atoms::Atoms;
use crate::analysis::given::Source;
use crate::analysis::poly::Poly;
use crate::analysis::region::Region;
use crate::analysis::streams::Stream;
use crate::plan::policy::Policy;

/// No access is wider.
pub(crate) const WIDEST: i64 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proved {
    pub aligned: Aligned,
    pub source: Source,
}

/// The largest power of two, up to the widest access, that divides `bytes`.
pub(crate) fn alignment_of(bytes: i64) -> i64 {
    1 << bytes.trailing_zeros().min(WIDEST.ilog2())
}

/// Each stream's alignment, up to the widest access that the user and the GPU allow.
pub(super) fn proved(
    memory: &Memory<'_>,
    policy: &Policy,
    atoms: &mut Atoms,
    region: &Region,
    streams: &[Stream],
) -> Vec<Proved> {
    let alignment = Alignment::new(memory, atoms, region.guard_point());
    let of_stream = |stream: &Stream| {
        let most = policy
            .widest(memory, stream.first())
            .min(alignment.of(atoms, &stream.unit));
        let at = |anchor: i64| Aligned {
            anchor,
            bytes: alignment.of(atoms, &stream.start.plus(anchor)).min(most),
        };
        let aligned = std::cmp::max_by_key(at(stream.extent().0), at(0), |each| each.bytes);
        let source = alignment.source(atoms, &stream.start.plus(aligned.anchor), aligned.bytes);
        Proved {
            aligned,
            source: source.unwrap_or(Source::Proof),
        }
    };
    streams.iter().map(of_stream).collect()
}

/// Whether an offset of a stream is proved to be aligned in the first batch.
pub(crate) fn is_proved(facts: &Facts, stream: usize, offset: i64, bytes: i64) -> bool {
    let proved = facts.aligned[stream].aligned;
    bytes <= proved.bytes && (offset - proved.anchor) % bytes == 0
}

/// The test that `poly` is a multiple of `bytes`, unless it always is.
pub(crate) fn test_of(poly: &Poly, bytes: i64) -> Option<Test> {
    let rest = poly.modulo(bytes);
    (!rest.is_zero()).then_some(Test::Multiple(rest, bytes))
}

/// The tests that align an offset of a stream in the first batch, or in the first after a peel. `None`
/// if no test can.
pub(crate) fn tests(
    facts: &Facts,
    peel: Option<Peel>,
    stream: usize,
    offset: i64,
    bytes: i64,
) -> Option<Vec<Test>> {
    let walked = &facts.streams[stream];
    let start = match peel {
        Some(peel) => peel.start(facts, stream, bytes)?,
        None => walked.start.clone(),
    };
    let polys = [start.plus(offset.rem_euclid(bytes)), walked.unit.clone()];
    Some(polys.iter().filter_map(|it| test_of(it, bytes)).collect())
}

/// Whether an offset of a stream is aligned there, once `passed` has.
pub(crate) fn holds(
    facts: &Facts,
    passed: &Guard,
    peel: Option<Peel>,
    stream: usize,
    offset: i64,
    bytes: i64,
) -> bool {
    let is_tested = |tested: i64| {
        let anchors = (0..tested / bytes).map(|step| offset + step * bytes);
        anchors
            .filter_map(|anchor| tests(facts, peel, stream, anchor, tested))
            .any(|tests| tests.iter().all(|test| passed.tests.contains_key(test)))
    };
    let mut sizes = std::iter::successors(Some(bytes), |&size| (size < WIDEST).then_some(2 * size));
    let is_unmoved = peel.is_none() || kept(&facts.streams[stream], 1) >= bytes;
    is_unmoved && is_proved(facts, stream, offset, bytes) || sizes.any(is_tested)
}

/// The alignment that a stream keeps from one batch of this many iterations to the next. A run-time
/// stride is a multiple of the unit, and so keeps all.
pub(crate) fn kept(stream: &Stream, interleave: i64) -> i64 {
    alignment_of(stream.stride.as_constant().unwrap_or(0) * interleave)
}
