//! Breaks the plans in which a batch loads for a later one, or a lane for another.

use super::{SUM, check_with, first_copy, first_load, rows, stage, with_choices};
use crate::analysis::kernels::Target;
use crate::plan::function::FunctionPlan;
use crate::plan::legality::Grounds;
use crate::plan::policy::Policy;
use crate::plan::schedule::prefetches::Prefetch;
use crate::plan::schedule::{Role, Stage};
use crate::plan::switches::{Switches, Transform};
use crate::plan::verify::{self, Violation};
use crate::plan::versioning::FastCopy;

/// It depends on the counter, so its lanes must trade.
const RAMP: &str = "%w = add i32 %v, %i
    store i32 %w, ptr %q";

fn cooperative(copy: &mut FastCopy) -> &mut Stage {
    let mut stages = copy.versions[0].stages.iter_mut();
    stages
        .find(|stage| stage.role == Role::Cooperative(2))
        .unwrap()
}

fn first_prefetch(copy: &mut FastCopy) -> &mut Prefetch {
    let stages = copy
        .versions
        .iter_mut()
        .flat_map(|version| &mut version.stages);
    stages
        .flat_map(|stage| &mut stage.batch.prefetches)
        .next()
        .unwrap()
}

#[test]
fn a_load_is_not_pipelined_past_the_store_that_it_reads() {
    let echo = "%ahead = getelementptr i32, ptr %p, i32 7
        store i32 %v, ptr %ahead";
    check_with(
        Switches::UNSET
            .with_lanes(1)
            .with(Transform::Peel, false)
            .with(Transform::Pipeline, true),
        &rows(echo),
        &[(
            "a load is issued before the batch that it depends on",
            |copy| {
                assert_eq!(stage(copy, 0, 0).batch.interleave, 4);
                first_load(copy).is_pipelined = true
            },
        )],
    );
}

#[test]
fn a_prefetch_names_what_a_later_batch_loads() {
    const RULE: &str = "an address is prefetched that may never be loaded";
    check_with(
        Switches::UNSET
            .with_lanes(1)
            .with(Transform::Prefetch, true),
        &rows(SUM),
        &[
            (RULE, |copy| first_prefetch(copy).at.offset -= 1),
            (RULE, |copy| first_prefetch(copy).lead.spread = 32),
            (RULE, |copy| first_prefetch(copy).lead.batches = -1),
            (RULE, |copy| {
                let prefetch = *first_prefetch(copy);
                copy.promoted.prefetches.push(prefetch)
            }),
        ],
    );
}

#[test]
fn lanes_trade_whole_runs_of_global_vectors_in_a_stage_of_their_own() {
    const RULE: &str = "lanes trade what they may not";
    check_with(
        Switches::UNSET.with_lanes(2),
        &rows(RAMP),
        &[
            (RULE, |copy| cooperative(copy).role = Role::Main),
            (RULE, |copy| cooperative(copy).role = Role::Cooperative(4)),
            (RULE, |copy| {
                cooperative(copy).batch.trades[0].members.reverse()
            }),
            (RULE, |copy| {
                let trades = &mut cooperative(copy).batch.trades;
                trades.push(trades[0].clone())
            }),
            (RULE, |copy| cooperative(copy).batch.after_trades.push(0)),
            (RULE, |copy| copy.licence.facts.streams[1].is_global = false),
        ],
    );
}

#[test]
fn votes_and_trades_need_a_gpu_that_has_them() {
    with_choices(Switches::UNSET.with_lanes(2), &rows(RAMP), |planner| {
        let mut plan = FunctionPlan::default();
        plan.add_copies(planner);
        let (copy, policy) = (first_copy(&mut plan), planner.grounds.policy);
        let target = Target {
            ptx: 61,
            ..policy.target
        };
        let grounds = Grounds {
            policy: &Policy {
                target,
                ..super::policy_of_depth_four(planner)
            },
            ..planner.grounds
        };
        copy.is_unanimous = false;
        copy.versions[0].is_unanimous = false;
        assert_eq!(
            verify::copy(grounds, copy),
            Err(Violation("lanes trade what they may not"))
        );
        copy.versions[0].is_unanimous = true;
        assert_eq!(
            verify::copy(grounds, copy),
            Err(Violation("the GPU cannot vote"))
        );
        (copy.is_unanimous, copy.versions[0].is_unanimous) = (true, false);
        assert_eq!(
            verify::copy(grounds, copy),
            Err(Violation("the GPU cannot vote"))
        );
    })
}

#[test]
fn lanes_pool_only_an_element_wise_body() {
    const RULE: &str = "lanes pool work that is not element-wise";
    let scaled = "%w = mul i32 %v, %row
        store i32 %w, ptr %q";
    check_with(
        Switches::UNSET.with_lanes(2),
        &rows(scaled),
        &[
            (RULE, |copy| cooperative(copy).role = Role::Main),
            (RULE, |copy| {
                cooperative(copy).batch.pool.as_mut().unwrap().fixed.clear()
            }),
            (RULE, |copy| {
                cooperative(copy).batch.loads[0].is_pipelined = true
            }),
            (RULE, |copy| copy.licence.facts.streams[1].is_global = false),
        ],
    );
}
