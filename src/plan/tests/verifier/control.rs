//! Breaks the plans of loops with exits on loaded data, cold paths, gathers and barriers.

use std::rc::Rc;

use super::{COPY, GATHER, ROWS, check_with, counted, first_load, rows, stage, with_choices};
use crate::llvm::{Flag, Op, Value};
use crate::plan::function::FunctionPlan;
use crate::plan::legality::facts::Facts;
use crate::plan::legality::guard::Guard;
use crate::plan::schedule::batch::LoadKind;
use crate::plan::switches::{Switches, Transform};
use crate::plan::verify::{self, Violation};

const OVERLAP: &str = "an access passes one that it may overlap";
/// Ends at the first `%v` that is zero, and else copies `c[i]`.
const SEARCH: &str = "%goes = icmp ne i32 %v, 0
    br i1 %goes, label %rest, label %done
    rest:
    %r = getelementptr i32, ptr %c, i32 %i
    %w = load i32, ptr %r
    store i32 %w, ptr %q";

fn if_zero(work: &str) -> String {
    rows(&format!(
        "%rare = icmp eq i32 %v, 0
        br i1 %rare, label %cold, label %join
        cold:
        {work}
        br label %join
        join:"
    ))
}

fn first(facts: &Facts, op: Op) -> Value {
    let mut instructions = facts.region.instructions.iter().copied();
    instructions.find(|at| at.op() == op).unwrap()
}

#[test]
fn a_batch_asks_its_gates_first() {
    check_with(
        Switches::UNSET,
        &rows(SEARCH),
        &[
            ("a gate is not asked", |copy| {
                copy.licence.motion.deciding.clear()
            }),
            ("a gate is not asked", |copy| {
                copy.licence.facts.trips.gates.clear()
            }),
            (OVERLAP, |copy| super::forget_overlap(copy)),
            ("a stream is read ahead unasked", |copy| {
                _ = copy.licence.motion.read_ahead.insert(0)
            }),
            ("a load leans on a batch that may not run", |copy| {
                first_load(copy).kind = LoadKind::Realigned
            }),
            (
                "a load is issued before the batch that it depends on",
                |copy| first_load(copy).is_pipelined = true,
            ),
        ],
    );
}

#[test]
fn reading_ahead_stays_in_one_aligned_vector() {
    check_with(
        Switches::UNSET.with(Transform::ReadAhead, true),
        &rows(SEARCH),
        &[("a load reads ahead where memory may end", |copy| {
            let loads = &mut stage(copy, 0, 0).batch.loads;
            loads
                .iter_mut()
                .for_each(|load| load.at.piece.alignment = 4)
        })],
    );
}

#[test]
fn a_load_passes_an_ordering_point_only_to_be_made_again() {
    check_with(
        Switches::UNSET,
        &if_zero("fence seq_cst"),
        &[
            ("an access passes an ordering point", |copy| {
                copy.licence.motion.spoilers.clear()
            }),
            (
                "a load is issued before the batch that it depends on",
                |copy| first_load(copy).is_pipelined = true,
            ),
            ("a load leans on a batch that may not run", |copy| {
                first_load(copy).kind = LoadKind::Realigned
            }),
        ],
    );
}

#[test]
fn no_store_is_put_off_past_an_ordering_point() {
    check_with(
        Switches::UNSET,
        &(if_zero("fence seq_cst").replace("join:", &format!("join:\n{COPY}"))),
        &[("a store is put off that may be read", |copy| {
            copy.licence.motion.sunk[1] = true
        })],
    );
}

#[test]
fn a_late_store_is_compared_with_a_span() {
    let late = "%ticket = load i32, ptr %q
        %far = getelementptr i32, ptr %c, i32 %ticket
        store i32 %i, ptr %far";
    check_with(
        Switches::UNSET,
        &if_zero(late),
        &[
            (OVERLAP, |copy| copy.licence.motion.spoilers.clear()),
            ("a stale load cannot be made again", |copy| {
                copy.licence.facts.bounded[0] = Guard {
                    is_hopeless: true,
                    ..Guard::default()
                }
            }),
            ("a checked address is not known in time", |copy| {
                let store = first(copy.facts(), Op::Store);
                copy.licence.motion.checks.insert((store, 0));
            }),
        ],
    );
}

#[test]
fn an_early_load_has_its_predicate_and_follows_those_that_it_needs() {
    const RULE: &str = "a load is issued before it is sure to run";
    let twice = "%near = getelementptr i32, ptr %c, i32 %i
        %link = load i32, ptr %near
        %far = getelementptr i32, ptr %c, i32 %link
        %w = load i32, ptr %far
        store i32 %w, ptr %q";
    check_with(
        Switches::UNSET,
        &if_zero(twice),
        &[
            (RULE, |copy| {
                let condition = first(copy.facts(), Op::ICmp);
                let mut early = copy.licence.motion.early.values_mut();
                assert!(early.any(|early| early.slice.remove(&condition)));
            }),
            (RULE, |copy| {
                (copy.licence.motion.early.values_mut()).for_each(|early| early.round = 1)
            }),
            (OVERLAP, |copy| copy.licence.motion.checks.clear()),
        ],
    );
}

#[test]
fn a_gather_needs_its_checks() {
    check_with(
        Switches::UNSET,
        &rows(GATHER),
        &[
            (OVERLAP, |copy| copy.licence.motion.checks.clear()),
            ("a load is issued before it is sure to run", |copy| {
                (copy.licence.motion.early.values_mut()).for_each(|early| early.slice.clear())
            }),
        ],
    );
}

#[test]
fn a_load_goes_an_iteration_early_only_if_nothing_may_write_it() {
    const RULE: Violation =
        Violation("a load is issued an iteration early that may change or not run");
    let meets = "%other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %v, i32 1, i32 31)
        store i32 %other, ptr %q";
    with_choices(
        Switches::UNSET.with(Transform::Pipeline, true),
        &counted(&format!("{ROWS}\n{meets}")),
        |planner| {
            let verdict = |fault: fn(&mut FunctionPlan)| {
                let mut plan = FunctionPlan::default();
                plan.add_copies(planner);
                assert_eq!(plan.lookaheads[0].prefetched.len(), 1);
                fault(&mut plan);
                verify::copies(planner.grounds, &plan)
            };
            assert_eq!(verdict(|_| {}), Ok(()));
            let loads_it = |plan: &mut FunctionPlan| {
                let lookahead = &mut plan.lookaheads[0];
                lookahead.loaded = std::mem::take(&mut lookahead.prefetched);
            };
            assert_eq!(verdict(loads_it), Err(RULE));
            assert_eq!(verdict(|plan| plan.lookaheads[0].next.clear()), Err(RULE));
            assert_eq!(
                verdict(|plan| plan.lookaheads[0].point = plan.lookaheads[0].prefetched[0]),
                Err(RULE)
            );
            assert_eq!(
                verdict(|plan| plan.lookaheads.push(plan.lookaheads[0].clone())),
                Err(Violation("two regions overlap"))
            );
        },
    )
}

#[test]
fn a_copy_holds_no_shuffle() {
    let after = "%other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %i, i32 1, i32 31)";
    check_with(
        Switches::UNSET,
        &(rows(COPY) + after),
        &[("an instruction must not be copied or passed", |copy| {
            let region = Rc::make_mut(&mut copy.licence.facts.region);
            let mut all = region.instructions[0].function().instructions();
            (region.instructions).push(all.find(|at| at.has(Flag::Convergent)).unwrap())
        })],
    );
}
