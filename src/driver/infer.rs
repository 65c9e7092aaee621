//! The stage `ptx-infer-args`: attributes for parameters, and facts carried down the call graph.

use std::collections::{HashSet, VecDeque};

use super::{Run, choices};
use crate::analysis::aliasing::GLOBAL;
use crate::analysis::invariance::Invariance;
use crate::llvm::{Function, Place};
use crate::plan::arguments;
use crate::plan::limits::MAX_CLONES;
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::rewrite::attributes;
use crate::rewrite::contexts::{Contexts, Redirected};
use crate::rewrite::private::original_name;

/// Returns the functions that have learnt something.
pub fn run(run: &mut Run<'_>, kernels: Vec<Function>, remarks: &mut Remarks) -> HashSet<Function> {
    let mut contexts = Contexts::default();
    let mut changed = HashSet::new();
    let may_clone: HashSet<Function> = run.rooms.keys().copied().collect();
    let mut pending: VecDeque<Function> = kernels
        .into_iter()
        .filter(|kernel| may_clone.contains(kernel))
        .collect();
    let mut visited: HashSet<Function> = HashSet::new();
    while let Some(function) = pending.pop_front() {
        visited.insert(function);
        let (memory, policy) = (run.memory(function), run.policy(function));
        let invariance = Invariance::new(&memory);
        for (index, inferred) in arguments::infer(&memory, &invariance, &policy) {
            changed.extend(inferred.is_news().then_some(function));
            attributes::apply(&memory, index, inferred, remarks);
        }
        let calls = memory.flow.instructions().filter_map(|call| {
            Some((
                call,
                call.callee().filter(|callee| may_clone.contains(callee))?,
            ))
        });
        let describe = |(call, callee)| {
            (
                call,
                callee,
                arguments::passed(&memory, &invariance, call),
                choices::inherited(&memory, &policy.choices, call),
            )
        };
        let calls: Vec<_> = calls.map(describe).collect();
        drop(invariance);
        drop(memory);
        for (call, callee, context, inherited) in calls {
            match contexts.redirect(call, callee, (context, inherited.clone())) {
                Redirected::New(clone) => {
                    run.summaries.share(callee, clone);
                    run.choices.insert(
                        clone,
                        run.choices.get(&callee).cloned().unwrap_or(inherited),
                    );
                    run.rooms.insert(clone, run.rooms[&callee]);
                    changed.insert(clone);
                    pending.push_back(clone);
                }
                Redirected::TooMany => {
                    let name = callee.name();
                    let text =
                        format!("no copy of `{name}` for this call: it has {MAX_CLONES} already");
                    remarks.emit(
                        function,
                        Some(call),
                        Remark::new(RemarkKind::Missed, "Skipped", text)
                            .with_remedy(Some("let it be inlined")),
                    );
                }
                Redirected::Needless | Redirected::Existing => {}
            }
        }
    }
    let retired = contexts.retire_originals();
    run.rooms.retain(|function, _| !retired.contains(function));
    for function in run
        .functions()
        .into_iter()
        .filter(|function| !visited.contains(function))
    {
        let memory = run.memory(function);
        for (index, inferred) in
            arguments::infer(&memory, &Invariance::new(&memory), &run.policy(function))
        {
            changed.extend(inferred.is_news().then_some(function));
            attributes::apply(&memory, index, inferred, remarks);
        }
    }
    changed
}

/// Names the clones that these kernels have kept, each at its first call.
pub fn remark_clones(kernels: &[Function], remarks: &mut Remarks) {
    let (mut pending, mut seen) = (VecDeque::from_iter(kernels.iter().copied()), HashSet::new());
    while let Some(caller) = pending.pop_front() {
        let calls = caller
            .instructions()
            .filter_map(|call| Some((call, call.callee()?)));
        for (call, callee) in
            calls.filter(|&(_, callee)| !callee.is_declaration() && seen.insert(callee))
        {
            pending.push_back(callee);
            let knows = |index: usize| callee.has_attribute(Place::Parameter(index), GLOBAL);
            if (0..callee.parameters().len()).any(knows) {
                let name = callee.name();
                let text = format!(
                    "gave `{}` a copy that knows what this call passes",
                    original_name(&name)
                );
                remarks.emit(
                    caller,
                    Some(call),
                    Remark::new(RemarkKind::Done, "Cloned", text),
                );
            }
        }
    }
}
