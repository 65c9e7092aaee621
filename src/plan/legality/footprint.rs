//! The lowest and highest values of a polynomial over all values of its counters.
//!
//! Every counter runs from zero to at most 2^30, and the guard holds its coefficient to one sign
//! and at most 2^30. A few such products cannot overflow, so the extremes are at the ends.

use std::collections::HashMap;

use super::guard::{Guard, Span};
use crate::analysis::atoms::Atoms;
use crate::analysis::linear::Need;
use crate::analysis::poly::{AtomId, Poly};
use crate::analysis::streams::{MAX_DISTANCE, Stream};

const MAX_COUNTERS: usize = 5;

/// The last value of each counter.
#[derive(Clone, Debug, Default)]
pub struct Limits(pub HashMap<AtomId, Poly>);

/// Guesses whether `step` is negative, and has the guard confirm that it is so and is small.
fn goes_down(atoms: &Atoms, step: &Poly, guard: &mut Guard) -> bool {
    let is_down = step
        .as_constant()
        .map_or_else(|| step.leans_negative(), |step| step < 0);
    guard.within(
        atoms,
        step,
        if is_down {
            (-MAX_DISTANCE, 0)
        } else {
            (0, MAX_DISTANCE)
        },
    );
    is_down
}

impl Limits {
    pub fn extremes(&self, atoms: &Atoms, poly: &Poly, guard: &mut Guard) -> Option<(Poly, Poly)> {
        let counters =
            Some(atoms.counters(poly)).filter(|counters| counters.len() <= MAX_COUNTERS)?;
        let (mut rest, mut below, mut above) = (poly.clone(), Poly::default(), Poly::default());
        for counter in counters {
            let step;
            (rest, step) = rest.factor_out(counter);
            if !atoms.counters(&step).is_empty() {
                return None;
            }
            let side = if goes_down(atoms, &step, guard) {
                &mut below
            } else {
                &mut above
            };
            *side = &*side + &(&step * self.0.get(&counter)?);
        }
        Some((&rest + &below, &rest + &above))
    }

    pub fn require(&self, atoms: &Atoms, needs: &[Need], guard: &mut Guard) -> Option<()> {
        for need in needs {
            let (low, high) = self.extremes(atoms, &need.poly, guard)?;
            guard.within(atoms, &low, need.bounds);
            guard.within(atoms, &high, need.bounds);
        }
        Some(())
    }

    /// The bytes that an access of `size` bytes may touch.
    pub fn span(
        &self,
        atoms: &Atoms,
        address: &Poly,
        size: i64,
        guard: &mut Guard,
    ) -> Option<Span> {
        let (low, high) = self.extremes(atoms, address, guard)?;
        Some(Span {
            length: (&high - &low).plus(size),
            low,
        })
    }
}

/// The bytes that a stream may touch in iterations zero to `last`.
pub fn span_of_stream(atoms: &Atoms, stream: &Stream, last: &Poly, guard: &mut Guard) -> Span {
    let is_down = goes_down(atoms, &stream.stride, guard);
    // Without this, a huge unit could wrap around to a small stride.
    goes_down(atoms, &stream.unit, guard);
    let lanes = stream.accesses.iter().map(|access| access.lane);
    let (first_lane, last_lane) = (lanes.clone().min().unwrap_or(0), lanes.max().unwrap_or(0));
    let first = stream.unit.times(first_lane);
    let travel = &stream.unit.times(last_lane - first_lane) + &(&stream.stride * last);
    let (low, high) = stream.extent();
    let start = (&stream.start + &first).plus(low);
    match is_down {
        true => Span {
            low: &start + &travel,
            length: (-&travel).plus(high - low),
        },
        false => Span {
            low: start,
            length: travel.plus(high - low),
        },
    }
}
