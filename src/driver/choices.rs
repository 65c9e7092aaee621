//! Matches a plan file to a module, and warns of each choice for its kernels that comes to nothing.

use std::collections::HashMap;

use super::{Run, pointers};
use crate::analysis::aliasing::Memory;
use crate::analysis::roots::Root;
use crate::analysis::summary::callees;
use crate::llvm::{Function, Op, Value};
use crate::plan::choices::{ArgumentChoices, KernelChoices};
use crate::plan::hints::Hint;
use crate::plan::policy::{Policy, keys_of};
use crate::plan::regions::Copied;
use crate::remarks::{Remark, RemarkKind, Remarks};

pub fn assign(run: &Run<'_>, remarks: &mut Remarks) -> HashMap<Function, KernelChoices> {
    let mut assigned = HashMap::new();
    let mut absent = Vec::new();
    for (name, choices) in &run.job.plan.kernels {
        let Some(function) = run
            .module
            .function(name)
            .filter(|function| !function.is_declaration())
        else {
            absent.push(format!("`{name}`"));
            continue;
        };
        let keys: Vec<String> = pointers::received(&run.memory(function))
            .into_iter()
            .flat_map(|root| keys_of(function, root))
            .collect();
        for key in choices.arguments.keys().filter(|key| !keys.contains(key)) {
            run.module.report_warning(&format!(
                "ptx-load-opt: the plan names `{key}` of `{name}`, whose pointers are: {}",
                keys.join(", ")
            ));
        }
        assigned.insert(function, choices.clone());
    }
    // One plan serves all files of a program, so this is no warning.
    let first = run
        .module
        .functions()
        .find(|function| run.launches.contains_key(function));
    if let Some(kernel) = first.filter(|_| !absent.is_empty()) {
        let text = format!(
            "the plan also names what this file does not define: {}",
            absent.join(", ")
        );
        remarks.emit(
            kernel,
            None,
            Remark::new(RemarkKind::Fact, "OtherKernels", text),
        );
    }
    assigned
}

/// A caller's choices, in terms of the parameters of the function that it calls.
pub fn inherited(memory: &Memory<'_>, choices: &KernelChoices, call: Value) -> KernelChoices {
    let of_argument = |(index, argument): (usize, Value)| {
        Some((
            index.to_string(),
            choices.of_root(memory.function, memory.roots.of(argument).only()?)?,
        ))
    };
    KernelChoices {
        arguments: call
            .call_arguments()
            .into_iter()
            .enumerate()
            .filter_map(of_argument)
            .collect(),
        ..choices.clone()
    }
}

/// What the loads through one root come to.
#[derive(Default)]
struct Outcome {
    is_invariant: bool,
    widest: i64,
    hints: Vec<Hint>,
    is_prefetched: bool,
}

fn outcome(
    memory: &Memory<'_>,
    root: Root,
    regions: &[Copied],
    hinted: &[(Value, Hint)],
) -> Option<Outcome> {
    let is_own =
        |load: Value| load.op() == Op::Load && memory.roots.of(load.operand(0)).contains(root);
    let mut found = Outcome::default();
    for load in memory.flow.instructions().filter(|&load| is_own(load)) {
        found.is_invariant |= load.metadata("invariant.load").is_some();
        found.widest = found
            .widest
            .max(memory.function.module().store_size(load.ty())? as i64);
    }
    found.hints.extend(
        hinted
            .iter()
            .filter(|&&(load, _)| is_own(load))
            .map(|&(_, hint)| hint),
    );
    for copy in regions.iter().flat_map(|region| &region.copies) {
        let batches = copy
            .plan
            .versions
            .iter()
            .flat_map(|version| &version.batches);
        for load in batches.flat_map(|batch| &batch.loads) {
            if is_own(load.piece.cells[0].access) {
                found.is_invariant |= copy.plan.tagged[load.stream];
                found.widest = found.widest.max(load.piece.size);
                found
                    .hints
                    .extend((load.piece.size >= 4).then_some(load.hint));
                found.is_prefetched |= load.prefetch > 0;
            }
        }
    }
    (found.widest > 0).then_some(found)
}

fn unmet(wanted: ArgumentChoices, got: &Outcome) -> Vec<&'static str> {
    let lacks_prefetch_size = wanted.l2_prefetch.is_some_and(|bytes| {
        bytes != 0 && !got.hints.iter().any(|hint| hint.l2_prefetch == Some(bytes))
    });
    let priority = wanted
        .eviction
        .filter(|&priority| priority != crate::plan::choices::Eviction::Normal);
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

pub fn report_unmet(
    memory: &Memory<'_>,
    policy: &Policy,
    regions: &[Copied],
    hinted: &[(Value, Hint)],
    remarks: &mut Remarks,
) {
    let function = memory.function;
    let mut report = |pointer: Option<String>, reason: &str| {
        let subject = pointer
            .iter()
            .fold(format!("`{}`", function.name()), |kernel, pointer| {
                format!("`{pointer}` of {kernel}")
            });
        let text = format!("for {subject}, the plan cannot have {reason}");
        function
            .module()
            .report_warning(&format!("ptx-load-opt: {text}"));
        remarks.emit(
            function,
            None,
            Remark::new(RemarkKind::Missed, "UnmetChoice", text).about(pointer),
        );
    };
    // A callee may meet what its caller cannot.
    let delegates = callees(function).any(|callee| !memory.summaries.of(callee).reads.is_empty());
    if policy.choices.guard == Some(true) && regions.is_empty() && !delegates {
        report(None, "guard = true: nothing in it gains from a guard");
    }
    if policy.choices.depth.is_some()
        && !regions.iter().any(|copied| copied.region.cycle.is_some())
        && !delegates
    {
        report(None, "depth: no loop has a fast copy");
    }
    for root in pointers::received(memory) {
        let Some(wanted) = policy.choices.of_root(function, root) else {
            continue;
        };
        let got =
            outcome(memory, root, regions, hinted).or_else(|| (!delegates).then(Outcome::default));
        got.iter()
            .flat_map(|got| unmet(wanted, got))
            .for_each(|reason| report(Some(memory.name_of(root)), reason));
    }
}
