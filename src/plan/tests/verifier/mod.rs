//! Breaks sound plans, one rule at a time.

mod control;
mod neighbours;
mod peeling;

use super::{FAULT, counted, kernel, with_planner};
use crate::driver::{Host, Request, run_everything};
use crate::options::{Options, Settings};
use crate::plan::choices::KernelChoices;
use crate::plan::function::{FunctionPlan, Ground};
use crate::plan::legality::guard::{Guard, Test};
use crate::plan::legality::tags::Marking;
use crate::plan::legality::{Grounds, alignment};
use crate::plan::policy::Policy;
use crate::plan::schedule::Stage;
use crate::plan::schedule::batch::{Load, LoadKind};
use crate::plan::search::Outcome;
use crate::plan::switches::{Switches, Transform};
use crate::plan::verify::{self, Violation};
use crate::plan::versioning::{FastCopy, Planner};

/// `%p` is `&a[row + i]`, and `%q` is `&b[row + i]`.
const ROWS: &str = "%index = add i32 %row, %i
    %p = getelementptr i32, ptr %a, i32 %index
    %q = getelementptr i32, ptr %b, i32 %index
    %own = getelementptr i32, ptr %b, i32 %tid
    %v = load i32, ptr %p";
const COPY: &str = "store i32 %v, ptr %q";
const SUM: &str = "%old = load i32, ptr %own
    %sum = add i32 %old, %v
    store i32 %sum, ptr %own";
const GATHER: &str = "%far = getelementptr i32, ptr %c, i32 %v
    %w = load i32, ptr %far
    store i32 %w, ptr %q";
/// `b[i * z] = a[i * z] + a[(i + 1) * z]`.
const MARCH: &str = "%wide = sext i32 %i to i64
    %pitch = sext i32 %z to i64
    %index = mul i64 %wide, %pitch
    %p = getelementptr i32, ptr %a, i64 %index
    %ahead = getelementptr i32, ptr %p, i64 %pitch
    %q = getelementptr i32, ptr %b, i64 %index
    %v = load i32, ptr %p
    %w = load i32, ptr %ahead
    %sum = add i32 %v, %w
    store i32 %sum, ptr %q";

fn rows(work: &str) -> String {
    counted(&format!("{ROWS}\n{work}"))
}

fn first_copy(plan: &mut FunctionPlan) -> &mut FastCopy {
    match &mut plan.regions[0].outcome {
        Outcome::Copied(copies) => &mut copies[0],
        Outcome::Refused(cause, _) => panic!("{cause:?}"),
    }
}

/// A rule, and what breaks it.
type Fault = (&'static str, fn(&mut FastCopy));

/// Each fault must break its rule in the sound plan of a loop.
fn break_rules(planner: Planner<'_>, faults: &[Fault]) {
    let mut plan = FunctionPlan::default();
    plan.add_copies(planner);
    assert_eq!(verify::copies(planner.grounds, &plan), Ok(()));
    for (number, (rule, fault)) in faults.iter().enumerate() {
        let mut copy = first_copy(&mut plan).clone();
        fault(&mut copy);
        assert_eq!(
            verify::copy(planner.grounds, &copy),
            Err(Violation(rule)),
            "fault {number}"
        );
    }
}

fn policy_of_depth_four(planner: Planner<'_>) -> Policy {
    let choices = KernelChoices {
        depth: Some(4),
        ..KernelChoices::default()
    };
    Policy::new(
        planner.grounds.memory.function,
        &Options::default(),
        choices,
    )
}

/// As if a plan file had these switches, and asked for batches of four.
fn with_choices(switches: Switches, body: &str, test: impl FnOnce(Planner<'_>)) {
    with_planner(body, "", |planner| {
        let policy = policy_of_depth_four(planner);
        test(Planner {
            grounds: Grounds {
                policy: &policy,
                switches: &switches,
                ..planner.grounds
            },
            model: &planner.model.clone().with(switches),
            ..planner
        })
    })
}

/// With each lane for itself and no peel, and the rest left to the cost model.
fn check(body: &str, faults: &[Fault]) {
    with_planner(body, "", |planner| {
        let switches = Switches::UNSET.with_lanes(1).with(Transform::Peel, false);
        let model = &planner.model.clone().with(switches);
        break_rules(Planner { model, ..planner }, faults)
    })
}

fn check_with(switches: Switches, body: &str, faults: &[Fault]) {
    with_choices(switches, body, |planner| break_rules(planner, faults))
}

fn stage(copy: &mut FastCopy, version: usize, number: usize) -> &mut Stage {
    &mut copy.versions[version].stages[number]
}

fn first_load(copy: &mut FastCopy) -> &mut Load {
    &mut stage(copy, 0, 0).batch.loads[0]
}

fn skew(copy: &mut FastCopy, skew: i64) {
    let tests = alignment::tests(copy.facts(), None, 0, 0, 16);
    copy.guard.add(tests.unwrap().remove(0), "aligned");
    copy.versions[0].stages.remove(0);
    first_load(copy).kind = LoadKind::Skewed { skew, width: 16 };
}

fn forget_overlap(copy: &mut FastCopy) {
    copy.guard
        .tests
        .retain(|test, _| !matches!(test, Test::Apart(..)));
}

#[test]
fn a_copy_needs_each_of_its_tests() {
    let leaves_early = "%stays = icmp slt i32 %i, %y
        br i1 %stays, label %rest, label %done
        rest:";
    check(
        &counted(&format!("{leaves_early}\n{ROWS}\n{COPY}")),
        &[
            ("an access passes one that it may overlap", forget_overlap),
            ("an address is not tested for wrapping", |copy| {
                copy.guard = copy.facts().trips.guard.clone()
            }),
            ("the number of iterations is not tested", |copy| {
                copy.licence.entry = Guard::default()
            }),
            ("the guard is not allowed", |copy| {
                copy.guard.is_hopeless = true
            }),
            ("an access may be misaligned", |copy| {
                copy.versions[0].guard = Guard::default()
            }),
        ],
    );
}

#[test]
fn a_batch_moves_just_what_its_iterations_do() {
    check(
        &rows(COPY),
        &[
            ("a batch does not load what its iterations do", |copy| {
                stage(copy, 0, 0).batch.interleave -= 1
            }),
            ("a batch does not store what its iterations do", |copy| {
                _ = stage(copy, 0, 0).batch.stores.pop()
            }),
            ("a batch has more iterations than were compared", |copy| {
                stage(copy, 0, 0).batch.interleave = 65
            }),
            ("a load is not issued once", |copy| {
                _ = stage(copy, 0, 0).batch.issue_order.pop()
            }),
            ("a load reads bytes that may not be there", |copy| {
                first_load(copy).at.piece.size = 1024
            }),
            ("a store writes bytes that it was not given", |copy| {
                stage(copy, 0, 0).batch.stores[0].piece.size = 32
            }),
            ("a load cannot have its hint", |copy| {
                copy.licence.facts.streams[0].is_global = false
            }),
        ],
    );
}

#[test]
fn a_tag_needs_its_tests() {
    check(
        &rows(SUM),
        &[
            ("the guard loads a value that may change", |copy| {
                let accumulator = copy.facts().streams[1].first();
                copy.licence.facts.presumed.push(accumulator)
            }),
            ("a tag is not guarded", |copy| copy.tagged.fill(true)),
            ("a load has the wrong tag", |copy| copy.tagged.fill(false)),
            ("a load has the wrong tag", |copy| {
                copy.promoted.loads[0].marking = Marking::Invariant
            }),
            ("a promoted value may move or go stale", |copy| {
                copy.licence.motion.sunk.fill(false)
            }),
        ],
    );
}

#[test]
fn windows_stay_inside_the_loop() {
    const RULE: &str = "a realigned load reaches past the loop's ends";
    check(
        &rows(SUM),
        &[
            (RULE, |copy| _ = copy.versions[1].stages.remove(0)),
            (RULE, |copy| stage(copy, 1, 1).reserve -= 1),
            ("a realigned stream has gaps or stores", |copy| {
                copy.licence.facts.streams[0].accesses[0].size = 2
            }),
        ],
    );
}

#[test]
fn a_skewed_window_is_aligned_and_splits_no_word() {
    let packed = "%odd = getelementptr i8, ptr %p, i64 1
        %w = load i32, ptr %odd, align 1
        %sum = add i32 %w, %i
        store i32 %sum, ptr %own";
    let body = rows(packed).replace("%v = load i32, ptr %p", "");
    check_with(
        Switches::UNSET.with_lanes(1),
        &body,
        &[
            ("an access may be misaligned", |copy| skew(copy, 5)),
            ("a value lies across two words of its window", |copy| {
                skew(copy, 1)
            }),
        ],
    );
}

#[test]
fn a_load_is_carried_only_from_its_own_address() {
    check(
        &counted(MARCH),
        &[("a load is carried from another address", |copy| {
            first_load(copy).kind = LoadKind::Carried(1)
        })],
    );
}

#[test]
fn a_store_is_passed_only_by_loads_that_get_its_whole_value() {
    let torn = "%half = getelementptr i8, ptr %p, i64 6
        store i32 %v, ptr %half
        %w = load i32, ptr %q";
    with_planner(&rows(torn), "assume-noalias", |planner| {
        let mut plan = FunctionPlan::default();
        plan.add_copies(planner);
        let copy = first_copy(&mut plan);
        assert_eq!(verify::copy(planner.grounds, copy), Ok(()));
        copy.licence.motion.hoisted[0] = true;
        copy.guard.merge(&copy.licence.facts.exact[0]);
        let verdict = verify::copy(planner.grounds, copy);
        assert_eq!(
            verdict,
            Err(Violation("an access passes a store of its own stream"))
        );
    })
}

#[test]
fn tags_and_merges_need_their_proofs() {
    let body = "%a1 = getelementptr i32, ptr %a, i64 1
        %u = load i32, ptr %a, align 8
        %w = load i32, ptr %b
        store i32 %w, ptr %b
        %v = load i32, ptr %a1";
    with_planner(body, "assume-noalias", |planner| {
        let (memory, policy, invariance) = (
            planner.grounds.memory,
            planner.grounds.policy,
            planner.grounds.invariance,
        );
        let mut plan = FunctionPlan::default();
        plan.add_tags(memory, policy, invariance);
        plan.add_merges(memory, policy);
        assert_eq!((plan.tags.len(), plan.merges.len()), (2, 1));
        assert_eq!(
            verify::tags(memory, policy, invariance, &plan).and(verify::merges(memory, &plan)),
            Ok(())
        );

        plan.tags[0].ground = Ground::Stated;
        assert_eq!(
            verify::tags(memory, policy, invariance, &plan),
            Err(Violation("a tag has no proof"))
        );
        plan.tags.remove(0);
        plan.tags[0].load = plan.merges[0].merge.anchor.access.next().unwrap();
        assert_eq!(
            verify::tags(memory, policy, invariance, &plan),
            Err(Violation("a tag has no proof"))
        );

        let again = plan.merges.remove(0);
        plan.add_merges(memory, policy);
        plan.merges.push(again);
        assert_eq!(
            verify::merges(memory, &plan),
            Err(Violation("an access is merged twice"))
        );
        plan.merges.pop();

        plan.merges[0].marking = Marking::Invariant;
        assert_eq!(
            verify::merges(memory, &plan),
            Err(Violation("a load has the wrong tag"))
        );
        let merge = &mut plan.merges[0].merge;
        merge.anchor = merge.piece.cells[1];
        assert_eq!(
            verify::merges(memory, &plan),
            Err(Violation("accesses are merged that cannot meet"))
        );
    })
}

#[test]
fn a_plan_that_fails_leaves_the_code_as_it_was() {
    let optimize = || {
        let unit = kernel(&rows(SUM));
        let request = Request {
            settings: &Settings::default(),
            plan: None,
            facts: None,
            prints_plans: false,
            explains_misses: false,
        };
        let remarks = run_everything(unit.module(), request, Host::default()).unwrap();
        let body = unit
            .text()
            .split_once("entry:")
            .unwrap()
            .1
            .split_once("\n}")
            .unwrap()
            .0
            .to_owned();
        (
            body,
            Vec::from_iter(remarks.emitted.iter().map(|remark| remark.text())).join("\n"),
        )
    };
    let (sound, _) = optimize();
    assert!(sound.contains("ptx.fast"));
    FAULT.set(|plan| forget_overlap(first_copy(plan)));
    let (body, remarks) = optimize();
    assert!(
        kernel(&rows(SUM))
            .text()
            .contains(&format!("entry:{body}\n}}")),
        "{body}"
    );
    assert!(
        remarks
            .contains("its plan failed verification, as an access passes one that it may overlap")
    );
    assert!(!remarks.contains("made a fast copy"), "{remarks}");
}

#[test]
fn only_what_cannot_change_is_computed_again() {
    const RULE: &str = "a value is computed again that may differ";
    check(
        &rows(COPY),
        &[
            (RULE, |copy| {
                let loaded = copy.facts().streams[0].first();
                copy.recomputed.values.push(loaded);
                copy.recomputed.steps.insert(loaded);
            }),
            (RULE, |copy| {
                let header = copy.facts().region.cycle.unwrap().header;
                copy.recomputed.counters = vec![(header.phis().next().unwrap(), 2)];
            }),
        ],
    );
}
