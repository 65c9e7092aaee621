//! Breaks the plans in which each thread aligns its own row.

use super::{COPY, check_with, rows, stage};
use crate::analysis::streams::Stream;
use crate::plan::legality::guard::Guard;
use crate::plan::legality::peeling::Peel;
use crate::plan::legality::pieces::Aligned;
use crate::plan::schedule::Role;
use crate::plan::switches::{Switches, Transform};
use crate::plan::versioning::FastCopy;

const EARLY: &str = "a peel may end early, or part lanes that share a row";

fn peeled() -> Switches {
    Switches::UNSET.with_lanes(1).with(Transform::Peel, true)
}

/// Peels for the stream that is written.
fn add_peel(copy: &mut FastCopy) {
    let lead = copy.facts().streams.iter().position(Stream::is_written);
    let mut first = copy.versions[0].stages.last().unwrap().clone();
    (first.batch.interleave, first.reserve) = (1, 0);
    first.role = Role::Peel(Peel {
        lead: lead.unwrap(),
        aligned: Aligned {
            anchor: 0,
            bytes: 16,
        },
    });
    copy.versions[0].stages.insert(0, first);
}

#[test]
fn lanes_that_share_a_row_stay_in_step() {
    let weighted = "%at = getelementptr i32, ptr %c, i32 %i
        %weight = load i32, ptr %at
        %product = mul i32 %v, %weight
        store i32 %product, ptr %q";
    check_with(peeled(), &rows(weighted), &[(EARLY, add_peel)]);
}

#[test]
fn the_lead_is_a_stream_that_the_copy_follows() {
    let sometimes = "%is_set = icmp ne i32 %v, 0
        br i1 %is_set, label %then, label %latch
      then:
        %w = load i32, ptr %q
        store i32 %w, ptr addrspace(3) null";
    check_with(
        peeled().with(Transform::Gathers, false),
        &rows(sometimes),
        &[(EARLY, |copy| {
            let mut streams = 0..copy.facts().streams.len();
            let unused = streams.find(|&it| !copy.motion().uses(it)).unwrap();
            match &mut stage(copy, 0, 0).role {
                Role::Peel(peel) => peel.lead = unused,
                role => panic!("{role:?}"),
            }
        })],
    );
}

#[test]
fn wide_accesses_follow_a_whole_peel_and_its_tests() {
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
