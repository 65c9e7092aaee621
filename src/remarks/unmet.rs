//! Warns of each choice in a plan file that a function's plan does not meet.

use super::{Remark, RemarkKind, Remarks, lanes, words};
use crate::analysis::aliasing::Memory;
use crate::analysis::roots::Root;
use crate::analysis::summary::callees;
use crate::llvm::{Function, Op, Value};
use crate::plan::choices::{ArgumentChoices, Eviction};
use crate::plan::function::FunctionPlan;
use crate::plan::legality::Grounds;
use crate::plan::legality::hints::Hint;
use crate::plan::legality::tags::Marking;
use crate::plan::policy::Policy;
use crate::plan::schedule::outline::Subject;
use crate::plan::search::Outcome::Refused;
use crate::plan::switches::Switches;
use crate::plan::versioning::FastCopy;

/// What the loads through one root come to.
#[derive(Default)]
struct Outcome {
    is_invariant: bool,
    widest: i64,
    hints: Vec<Hint>,
    is_prefetched: bool,
}

fn outcome(memory: &Memory<'_>, root: Root, plan: &FunctionPlan) -> Option<Outcome> {
    let is_own =
        |load: Value| load.op() == Op::Load && memory.roots.of(load.operand(0)).contains(root);
    let mut found = Outcome::default();
    for load in memory.flow.instructions().filter(|&load| is_own(load)) {
        found.is_invariant |= load.is_tagged();
        found.widest = found
            .widest
            .max(memory.function.module().store_size(load.ty())? as i64);
    }
    found.hints.extend(
        plan.hints
            .iter()
            .filter(|&&(load, _)| is_own(load))
            .map(|&(_, hint)| hint),
    );
    let batches = plan.copies().flat_map(FastCopy::batches);
    for load in batches
        .flat_map(|batch| &batch.loads)
        .filter(|load| is_own(load.at.piece.cells[0].access))
    {
        found.is_invariant |= load.marking == Marking::Invariant;
        found.widest = found.widest.max(load.at.piece.size);
        found.hints.push(load.hint);
    }
    found.is_prefetched = plan.copies().any(|copy| {
        let mut prefetches = copy.batches().flat_map(|batch| &batch.prefetches);
        prefetches.any(|each| {
            copy.facts().streams[each.stream]
                .loads()
                .any(|load| is_own(load.instruction))
        })
    });
    (found.widest > 0).then_some(found)
}

fn unmet(wanted: ArgumentChoices, got: &Outcome) -> Vec<&'static str> {
    let lacks_prefetch_size = wanted.l2_prefetch.is_some_and(|bytes| {
        bytes != 0 && !got.hints.iter().any(|hint| hint.l2_prefetch == Some(bytes))
    });
    let priority = wanted
        .eviction
        .filter(|&priority| priority != Eviction::Normal);
    let checks = [
        (
            wanted.nc == Some(true) && !got.is_invariant,
            "nc = true: neither a proof nor a guard shows that nothing writes it",
        ),
        (
            wanted.nc == Some(false) && got.is_invariant,
            "nc = false: the input marks its loads invariant",
        ),
        (
            wanted
                .width
                .is_some_and(|bits| i64::from(bits) > 8 * got.widest),
            "width: it has not that many adjacent, aligned bits",
        ),
        (
            lacks_prefetch_size,
            "l2_prefetch: that needs global loads of 32 bits or more, PTX 7.4 and sm_75 (sm_80 for 256), and none wider than the GPU has",
        ),
        (
            priority.is_some() && !got.hints.iter().any(|hint| hint.eviction == priority),
            "eviction: that needs global loads of 32 bits or more, PTX 7.4 and sm_70, and none wider than the GPU has",
        ),
        (
            wanted.prefetch_distance > Some(0) && !got.is_prefetched,
            "prefetch_distance: no fast copy of a loop walks it",
        ),
    ];
    checks
        .into_iter()
        .filter(|&(is_unmet, _)| is_unmet)
        .map(|(_, reason)| reason)
        .collect()
}

/// `None` if groups of lanes move some row.
fn why_no_groups(memory: &Memory<'_>, policy: &Policy, plan: &FunctionPlan) -> Option<String> {
    let mut reason = None;
    for copy in plan.copies() {
        let subject = Subject {
            memory,
            policy,
            facts: copy.facts(),
            outline: &copy.outline,
        };
        for stream in subject.streams() {
            if lanes::of(copy, stream, false)
                .or(lanes::of(copy, stream, true))
                .is_some()
            {
                return None;
            }
            if reason.is_none() && subject.is_row_walk(stream) {
                let writes = copy.facts().streams[stream].loads().next().is_none();
                let why = lanes::why_not(subject, copy, stream, writes);
                reason = Some(format!(
                    "the rows of `{}` are not coalesced, as {why}",
                    copy.facts().name(memory, stream)
                ));
            }
        }
    }
    let refused = plan.regions.iter().find_map(|region| match region.outcome {
        Refused(cause, _) if region.is_loop => Some(format!(
            "a loop has no fast copy, as {}",
            words::refusal(memory, cause)
        )),
        _ => None,
    });
    Some(
        reason
            .or(refused)
            .unwrap_or("no fast copy of a loop walks a row".into()),
    )
}

fn warn(function: Function, pointer: Option<String>, reason: &str, remarks: &mut Remarks) {
    let subject = pointer
        .iter()
        .fold(format!("`{}`", function.name()), |kernel, pointer| {
            format!("`{pointer}` of {kernel}")
        });
    let text = format!("for {subject}, the plan cannot have {reason}");
    function
        .module()
        .report_warning(&format!("ptx-load-opt: {text}"));
    let remark = Remark::new(RemarkKind::Missed, "UnmetChoice", text).about(pointer);
    remarks.emit(function, None, remark);
}

/// For a function that gets no plan at all, for this reason.
pub(crate) fn left_alone(
    function: Function,
    switches: Switches,
    reason: &str,
    remarks: &mut Remarks,
) {
    if let Some(lanes @ 2..) = switches.lanes() {
        let reason = format!("lanes = {lanes}: the function is left alone, as {reason}");
        warn(function, None, &reason, remarks);
    }
}

/// `received` are the function's pointers.
pub(crate) fn report(
    Grounds {
        memory,
        policy,
        switches,
        ..
    }: Grounds<'_>,
    plan: &FunctionPlan,
    received: impl IntoIterator<Item = Root>,
    remarks: &mut Remarks,
) {
    let function = memory.function;
    let mut report =
        |pointer: Option<String>, reason: &str| warn(function, pointer, reason, remarks);
    // A callee may meet what its caller cannot.
    let delegates = callees(function).any(|callee| !memory.summaries.of(callee).reads.is_empty());
    if policy.choices.guard == Some(true) && plan.copies().next().is_none() && !delegates {
        report(None, "guard = true: nothing in it gains from a guard");
    }
    if policy.choices.depth.is_some()
        && !plan.copies().any(|copy| copy.facts().is_loop())
        && !delegates
    {
        report(None, "depth: no loop has a fast copy");
    }
    if let Some(lanes @ 2..) = switches.lanes()
        && let Some(reason) = why_no_groups(memory, policy, plan).filter(|_| !delegates)
    {
        report(None, &format!("lanes = {lanes}: {reason}"));
    }
    for root in received {
        let Some(wanted) = policy.choices.of_root(function, root) else {
            continue;
        };
        let got = outcome(memory, root, plan).or_else(|| (!delegates).then(Outcome::default));
        got.iter()
            .flat_map(|got| unmet(wanted, got))
            .for_each(|reason| report(Some(memory.name_of(root)), reason));
    }
}
