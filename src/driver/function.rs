//! The stages that work on one function at a time: tags, merges, fast copies and hints.

use super::{Run, Stage, choices};
use crate::analysis::aliasing::Memory;
use crate::analysis::flow::MAX_LOOPS;
use crate::analysis::invariance::Invariance;
use crate::analysis::streams::spans_gap;
use crate::llvm::{Function, Op, Place, Value, space};
use crate::plan::explain::Account;
use crate::plan::hints::Hint;
use crate::plan::policy::Policy;
use crate::plan::registers::Bound;
use crate::plan::room::Effort;
use crate::plan::survey::Context;
use crate::plan::{adjacent, regions};
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::rewrite::{fast_copy, loads, merge, prepare};

/// On a function that has fast copies, so that a second run adds none.
const GUARDED: &str = "ptx-guarded";

/// If the function changes, returns the bound that the cost model wants for it.
pub fn optimize(run: &Run<'_>, function: Function, remarks: &mut Remarks) -> Option<Bound> {
    let policy = run.policy(function);
    if !function.instructions().any(|at| at.is_plain_access()) {
        return None;
    }
    let mut has_changed = policy
        .choices
        .arguments
        .values()
        .any(|each| each.nc == Some(false));
    let mut account = Account::new(remarks);
    if run.job.stage.includes(Stage::Tag) {
        has_changed |= tag(&run.memory(function), &policy, &mut account);
    }
    if run.job.stage.includes(Stage::Widen) {
        has_changed |= widen(run, function, &policy, &mut account);
    }
    let may_copy = run.job.stage != Stage::Tag
        && !function.has_attribute(Place::Function, GUARDED)
        && run.room(function).effort < Effort::NoCopies;
    if may_copy {
        prepare::simplify_loops(&run.workspace, function);
    }

    let memory = run.memory(function);
    let invariance = Invariance::new(&memory);
    let mut context = Context::new(
        &memory,
        &policy,
        &invariance,
        run.constraints(function).limit(),
    );
    context.registers.room = run.room(function);
    let mut copied = Vec::new();
    match unsuitable_flow(&memory) {
        _ if !may_copy => {}
        Some(remark) => account.remarks.emit(function, None, remark),
        None => copied = regions::plan(&context, &mut account),
    }
    let bounds = copied
        .iter()
        .flat_map(|copied| &copied.copies)
        .map(|copy| copy.plan.bound);
    let bound = bounds.fold(
        context
            .registers
            .bound_for_tags(account.tags, policy.guards),
        Ord::max,
    );
    if !function.has_attribute(Place::Function, GUARDED) {
        explain_misses(run, &memory, &invariance, &policy, &mut account);
    }
    let hinted = chosen_hints(&memory, &policy, &copied, &mut account);
    if run.job.stage == Stage::Everything {
        choices::report_unmet(&memory, &policy, &copied, &hinted, account.remarks);
    }
    drop(context);
    drop(invariance);
    drop(memory);

    has_changed |= !copied.is_empty() || !hinted.is_empty();
    fast_copy::apply_all(&copied);
    hinted
        .into_iter()
        .for_each(|(load, hint)| loads::add_hint(load, hint));
    if !copied.is_empty() {
        function.set_attribute_text(Place::Function, GUARDED, "");
        prepare::clean_up(&run.workspace, function);
    }
    function
        .instructions()
        .for_each(|at| at.remove_metadata(loads::TAGGED_BY_LLC));
    has_changed.then_some(bound)
}

/// Why a function can have no fast copies at all.
fn unsuitable_flow(memory: &Memory<'_>) -> Option<Remark> {
    let (cause, remedy) = match &memory.flow {
        flow if flow.has_many_loops => (format!("more than {MAX_LOOPS} loops"), "split it"),
        flow if !flow.is_reducible => (
            "a cycle with two entries".to_owned(),
            "do not jump into loops",
        ),
        _ => return None,
    };
    Some(
        Remark::new(
            RemarkKind::Missed,
            "NotGuarded",
            format!("no fast copies: the function has {cause}"),
        )
        .with_remedy(Some(remedy)),
    )
}

/// The plain loads that may be from global memory.
fn global_loads(memory: &Memory<'_>) -> Vec<Value> {
    let is_global = |load: &Value| {
        memory.may_be_global(load.operand(0)) && !memory.is_constant(load.operand(0))
    };
    memory
        .flow
        .instructions()
        .filter(|at| at.op() == Op::Load && at.is_plain_access())
        .filter(is_global)
        .collect()
}

/// Returns whether a load gains by it.
fn tag(memory: &Memory<'_>, policy: &Policy, account: &mut Account<'_>) -> bool {
    let invariance = Invariance::new(memory);
    let mut proved = Vec::new();
    for load in global_loads(memory)
        .into_iter()
        .filter(|&load| memory.is_global(load.operand(0)))
    {
        if load.metadata("invariant.load").is_some() {
            proved.push(load);
        } else if !spans_gap(load)
            && policy.of_access(memory, load).nc != Some(false)
            && let Ok(source) = invariance.of_load(load)
        {
            match load.metadata(loads::TAGGED_BY_LLC) {
                Some(_) => account.tagged_by_llc(memory, load),
                None => account.tagged(memory, load, source),
            }
            proved.push(load);
        }
    }
    let is_news = |load: &Value| {
        let is_heeded = load.operand(0).ty().address_space() == Some(space::GLOBAL);
        !(load.metadata("invariant.load").is_some() && is_heeded)
            && load.metadata(loads::TAGGED_BY_LLC).is_none()
    };
    let gains = proved.iter().any(is_news);
    proved.into_iter().for_each(loads::tag);
    gains
}

fn widen(run: &Run<'_>, function: Function, policy: &Policy, account: &mut Account<'_>) -> bool {
    let memory = run.memory(function);
    let merges = adjacent::find(&memory, policy).merges;
    merges.iter().for_each(|merge| {
        account.widened(&memory, merge.anchor.access, merge.piece.size, merge.source)
    });
    drop(memory);
    merges.iter().for_each(merge::apply);
    account.forget();
    !merges.is_empty()
}

fn explain_misses(
    run: &Run<'_>,
    memory: &Memory<'_>,
    invariance: &Invariance<'_>,
    policy: &Policy,
    account: &mut Account<'_>,
) {
    if run.job.stage.includes(Stage::Widen) {
        adjacent::find(memory, policy)
            .missed
            .into_iter()
            .for_each(|(load, obstacle)| account.narrow(memory, policy, load, obstacle));
    }
    if !run.job.stage.includes(Stage::Tag) {
        return;
    }
    for load in global_loads(memory)
        .into_iter()
        .filter(|load| load.metadata("invariant.load").is_none())
    {
        match invariance.of_load(load) {
            Err(obstacle) => account.not_tagged(memory, policy, load, Some(obstacle)),
            Ok(_) if !memory.is_global(load.operand(0)) => {
                account.not_tagged(memory, policy, load, None)
            }
            Ok(_) => {}
        }
    }
    for poll in memory.flow.instructions().filter(|at| {
        at.op() == Op::Load && !at.is_plain_access() && memory.may_be_global(at.operand(0))
    }) {
        account.polled(memory, poll);
    }
}

/// The hints that the plan file chooses for loads outside fast copies.
fn chosen_hints(
    memory: &Memory<'_>,
    policy: &Policy,
    copied: &[regions::Copied],
    account: &mut Account<'_>,
) -> Vec<(Value, Hint)> {
    let is_outside = |load: &Value| {
        memory.is_global(load.operand(0))
            && copied
                .iter()
                .all(|copied| copied.region.position(*load).is_none())
    };
    let candidates = if policy.choices.arguments.is_empty() {
        Vec::new()
    } else {
        global_loads(memory)
    };
    let hints = candidates.into_iter().filter(is_outside).map(|load| {
        (
            load,
            Hint::choose(policy, policy.of_access(memory, load), None),
        )
    });
    let hints: Vec<_> = hints
        .filter(|(load, hint)| {
            hint.words(memory.function.module(), load.ty(), load.alignment())
                .is_some_and(|words| 4 * i64::from(words) <= policy.target.widest_load())
        })
        .collect();
    hints
        .iter()
        .for_each(|&(load, hint)| account.hinted(memory, load, &hint.qualifiers()));
    hints
}
