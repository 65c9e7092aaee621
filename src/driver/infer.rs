//! The stage `ptx-infer-args`: attributes for parameters, and facts carried down the call graph.

use std::collections::{HashSet, VecDeque};

use super::{Run, choices, pointers};
use crate::analysis::invariance::Invariance;
use crate::llvm::Function;
use crate::plan::arguments;
use crate::plan::limits::MAX_CLONES;
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::rewrite::attributes;
use crate::rewrite::contexts::{Contexts, Redirected};

pub fn run(run: &mut Run<'_>, remarks: &mut Remarks) {
    let mut contexts = Contexts::default();
    let functions = run.functions();
    let may_clone: HashSet<Function> = functions
        .iter()
        .copied()
        .filter(|&f| f.has_final_body() && !f.is_variadic() && !run.kernels.is_kernel(f))
        .collect();
    let mut pending: VecDeque<Function> = functions
        .iter()
        .copied()
        .filter(|function| run.launches.contains_key(function))
        .collect();
    let mut visited: HashSet<Function> = HashSet::new();
    while let Some(function) = pending.pop_front() {
        visited.insert(function);
        let (memory, policy) = (run.memory(function), run.policy(function));
        let invariance = Invariance::new(&memory);
        pointers::remark(&memory, remarks);
        for (index, inferred) in arguments::infer(&memory, &invariance, &policy) {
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
            let name = callee.name();
            match contexts.redirect(call, callee, (context, inherited.clone())) {
                Redirected::New(clone) => {
                    run.summaries.share(callee, clone);
                    run.choices.insert(
                        clone,
                        run.choices.get(&callee).cloned().unwrap_or(inherited),
                    );
                    pending.push_back(clone);
                    let text = format!("gave `{name}` a copy that knows what this call passes");
                    remarks.emit(
                        function,
                        Some(call),
                        Remark::new(RemarkKind::Done, "Cloned", text),
                    );
                }
                Redirected::TooMany => {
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
    choices::spare_callees(run);
    for function in functions.into_iter().filter(|function| {
        !retired.contains(function)
            && run.why_skipped(*function).is_none()
            && !visited.contains(function)
    }) {
        let memory = run.memory(function);
        for (index, inferred) in
            arguments::infer(&memory, &Invariance::new(&memory), &run.policy(function))
        {
            attributes::apply(&memory, index, inferred, remarks);
        }
    }
}
