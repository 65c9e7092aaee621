//! The moves that a region's copy asks legality for.

use super::layout::Layout;
use super::outline::Subject;
use crate::analysis::streams::Stream;
use crate::plan::legality::motion::{Motion, Wishes};

/// Which loads to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hoist {
    All,
    /// Loads that gain no width stay where they are, and so need no tests.
    OnlyWide,
}

fn words(stream: &Stream) -> i64 {
    let mut cells: Vec<_> = stream
        .accesses
        .iter()
        .map(|access| (access.offset, access.size))
        .collect();
    cells.sort_unstable();
    cells.dedup();
    cells.iter().map(|(_, size)| (size + 3) / 4).sum()
}

/// Asks to move the loads of `hoist`, the stores that gain width, and as many of a loop's stationary
/// streams as fit in `promoted_words`.
pub(crate) fn of(subject: Subject<'_>, hoist: Hoist, mut promoted_words: i64) -> Wishes {
    let (facts, all) = (subject.facts, vec![true; subject.streams().len()]);
    let everything = Motion {
        hoisted: all.clone(),
        sunk: all,
        ..Motion::default()
    };
    let layout = Layout {
        subject,
        motion: &everything,
        tagged: &[],
    };
    let sample = layout.sample();
    let of_stream = |(index, stream): (usize, &Stream)| {
        let mut loads = stream.loads();
        let is_presumed = loads.any(|load| facts.presumed.contains(&load.instruction));
        if facts.is_loop() && stream.is_stationary() {
            promoted_words -= words(stream);
            return (promoted_words >= 0 || is_presumed, promoted_words >= 0);
        }
        (
            hoist == Hoist::All || is_presumed || sample.widest(index).is_some(),
            sample.widest_store(index).is_some(),
        )
    };
    let (hoisted, sunk) = facts.streams.iter().enumerate().map(of_stream).unzip();
    Wishes { hoisted, sunk }
}
