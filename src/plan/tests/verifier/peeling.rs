//! Breaks the plans in which each thread aligns its own row.

use super::{COPY, check_with, rows, stage};
use crate::plan::legality::guard::Guard;
use crate::plan::schedule::Role;
use crate::plan::switches::Switches;

#[test]
fn wide_accesses_follow_a_whole_peel_and_its_tests() {
    const EARLY: &str = "a peel may end early, or part lanes that share a row";
    const MISALIGNED: &str = "an access may be misaligned";
    check_with(
        Switches::UNSET.with_lanes(1),
        &rows(COPY),
        &[
            (EARLY, |copy| stage(copy, 0, 0).reserve = 1),
            (MISALIGNED, |copy| _ = copy.versions[0].stages.remove(0)),
            (MISALIGNED, |copy| copy.versions[0].guard = Guard::default()),
            (MISALIGNED, |copy| match &mut stage(copy, 0, 0).role {
                Role::Peel(peel) => peel.aligned.anchor += 4,
                role => panic!("{role:?}"),
            }),
            (MISALIGNED, |copy| match &mut stage(copy, 0, 0).role {
                Role::Peel(peel) => peel.aligned.bytes = 8,
                role => panic!("{role:?}"),
            }),
        ],
    );
}
