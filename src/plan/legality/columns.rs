//! Shows two columns of one matrix to be apart, though their spans interleave.
//!
//! Both streams step by multiples of one pitch. Their starts differ by some rows and a rest, and for any
//! choice of the rows that is an identity of polynomials. So any two of their accesses are the rest and
//! a whole number of pitches apart. They miss each other if the rest leaves room for one column before
//! the other, and for the other before the next row begins. The pitch, the rows and each stream's travel
//! are held to 2^30, 2^30 and 2^60, so no sum wraps.

use super::facts::Facts;
use super::guard::{Guard, Span};
use crate::analysis::effects::special_register;
use crate::analysis::poly::Poly;
use crate::analysis::streams::MAX_DISTANCE;

/// The pitch of two streams that walk up or down one array by the same run-time stride. Threads that
/// stride by the launch's size fill each row between them, so those walk sections and not columns.
pub(super) fn pitch(facts: &Facts, a: usize, b: usize) -> Option<Poly> {
    let (a, b) = (&facts.streams[a], &facts.streams[b]);
    let [pitch, other] = [a, b].map(|stream| match stream.unit.leans_negative() {
        true => -&stream.unit,
        false => stream.unit.clone(),
    });
    let is_launch_size = (pitch.atoms().filter_map(|id| facts.atoms.value(id))).any(|value| {
        special_register(value, "ntid")
            .or(special_register(value, "nctaid"))
            .is_some()
    });
    (a.base.is_some() && a.base == b.base && !pitch.is_zero() && pitch == other && !is_launch_size)
        .then_some(pitch)
}

/// The tests that keep two streams apart, given that each is exact and bounded: those of their columns
/// if they have two, and else that of their spans.
pub(crate) fn apart(facts: &Facts, a: usize, b: usize, words: String) -> Guard {
    let (atoms, mut guard) = (&facts.atoms, Guard::default());
    let Some(pitch) = pitch(facts, a, b) else {
        guard.apart(atoms, &facts.spans[a], &facts.spans[b], words);
        return guard;
    };
    let distance = &facts.streams[b].start - &facts.streams[a].start;
    let (rows, rest) = distance.divided_with_rest(&pitch);
    let [(a_low, a_high), (b_low, b_high)] = [a, b].map(|it| facts.streams[it].extent());
    let column = |low: Poly, width: i64| Span {
        low,
        length: Poly::constant(width),
    };
    guard.apart(
        atoms,
        &column(Poly::constant(a_low), a_high - a_low),
        &column(rest.plus(b_low), b_high - b_low),
        words,
    );
    guard.within(atoms, &pitch, (0, MAX_DISTANCE));
    guard.within(atoms, &rows, (-MAX_DISTANCE, MAX_DISTANCE));
    for gap in [
        (&pitch - &rest).plus(a_low - b_high),
        (&pitch + &rest).plus(b_low - a_high),
    ] {
        guard.within(atoms, &gap, (0, 2 * MAX_DISTANCE));
    }
    guard
}
