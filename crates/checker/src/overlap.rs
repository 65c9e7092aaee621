//! Derives launches with overlapping buffers from one with disjoint buffers. The original's run
//! has shown which bytes each buffer uses, so two can be made to touch, or to share one element.

use crate::launch::{Base, Fill, Launch, Scalar};
use crate::machine::Outcome;
use fastrand::Rng;

fn first_offset(launch: &Launch, buffer: u8) -> i64 {
    let offset = launch.values().find_map(|value| match value {
        Scalar::Pointer(base, offset) if *base == Base::Buffer(buffer) => Some(*offset),
        _ => None,
    });
    offset.unwrap_or(0)
}

/// Joins two of `buffers`, at least one of them written. `None` if the run used no such pair.
/// Pointers move by multiples of `alignment`.
pub fn derive(
    launch: &Launch,
    run: &Outcome,
    buffers: &[u8],
    alignment: i64,
    rng: &mut Rng,
) -> Option<Launch> {
    let mut used: Vec<u8> = buffers
        .iter()
        .copied()
        .filter(|&buffer| !run.extents[usize::from(buffer)].is_empty())
        .collect();
    rng.shuffle(&mut used);
    let mut host = used.remove(
        used.iter()
            .position(|&buffer| run.extents[usize::from(buffer)].written)?,
    );
    let mut guest = used.pop()?;
    // Indices make good data, but data make wild indices.
    if launch.fill(guest) != Fill::Data {
        (host, guest) = (guest, host);
    }
    let (fixed, moved) = (
        run.extents[usize::from(host)],
        run.extents[usize::from(guest)],
    );
    // A multiple of 32 keeps whatever alignment a guard looks for.
    let unit = moved
        .alignment
        .max(alignment)
        .max([1, 1, 16, 32][rng.usize(..4)]);
    let (above, below) = (fixed.end - moved.start, fixed.start - moved.end);
    let same_pointer = first_offset(launch, host) - first_offset(launch, guest);
    let wanted = match rng.u8(..12) {
        0 => same_pointer,
        1 => fixed.start - moved.start,
        2 => above + unit - 1,
        3 => below,
        4 | 5 => above - 1,
        6 | 7 => below + unit,
        8 => same_pointer + rng.i64(-4..=4) * unit,
        9 => fixed.start - moved.start + rng.i64(-8..=8) * unit,
        _ => rng.i64(below..=above),
    };
    let shift = wanted.div_euclid(unit) * unit;

    let mut merged = launch.clone();
    let presets = merged
        .presets
        .iter_mut()
        .flat_map(|preset| [&mut preset.place, &mut preset.value]);
    for value in merged.arguments.iter_mut().chain(presets) {
        if let Scalar::Pointer(Base::Buffer(buffer), offset) = value
            && *buffer == guest
        {
            (*buffer, *offset) = (host, *offset + shift);
        }
    }
    Some(merged)
}
