//! The stage `ptx-infer-args`: attributes for parameters, and facts carried down the call graph.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Run, choices};
use crate::analysis::aliasing::GLOBAL;
use crate::analysis::aliasing::Memory;
use crate::analysis::invariance::Invariance;
use crate::llvm::{Function, Place};
use crate::plan::file::Entry;
use crate::plan::legality::attributes::{Attributes, infer, passed};
use crate::plan::limits::MAX_CLONES;
use crate::plan::policy::Policy;
use crate::remarks::render::Renderer;
use crate::remarks::{Remark, RemarkKind, Remarks};
use crate::rewrite::attributes;
use crate::rewrite::contexts::{Contexts, Redirected};
use crate::rewrite::private::original_name;

/// The functions that have learnt something, each with the new attributes of its parameters.
pub(super) type Learnt = HashMap<Function, Vec<(usize, Attributes)>>;

fn attribute(
    memory: &Memory<'_>,
    invariance: &Invariance<'_>,
    policy: &Policy,
    learnt: &mut Learnt,
    remarks: &mut Remarks,
) {
    let inferred = infer(memory, invariance, policy).into_iter();
    for (index, news) in inferred.filter(|(_, each)| each.is_news()) {
        attributes::set(memory.function, index, news);
        Renderer { memory, remarks }.attributes(index, news);
        learnt
            .entry(memory.function)
            .or_default()
            .push((index, news));
    }
}

pub(super) fn run(run: &mut Run<'_>, kernels: Vec<Function>, remarks: &mut Remarks) -> Learnt {
    let mut contexts = Contexts::default();
    let mut learnt = Learnt::new();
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
        attribute(&memory, &invariance, &policy, &mut learnt, remarks);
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
                passed(&memory, &invariance, call),
                Entry {
                    choices: choices::inherited(&memory, &policy.choices, call),
                    switches: run.switches(function),
                },
            )
        };
        let calls: Vec<_> = calls.map(describe).collect();
        drop(invariance);
        drop(memory);
        for (call, callee, context, inherited) in calls {
            match contexts.redirect_with(
                call,
                callee,
                (context, inherited.choices.clone()),
                inherited.switches,
            ) {
                Redirected::New(clone) => {
                    run.summaries.share(callee, clone);
                    run.choices.insert(
                        clone,
                        run.choices.get(&callee).cloned().unwrap_or(inherited),
                    );
                    run.rooms.insert(clone, run.rooms[&callee]);
                    learnt.insert(clone, Vec::new());
                    pending.push_back(clone);
                }
                Redirected::TooMany => {
                    let name = callee.name();
                    let text =
                        format!("no copy of `{name}` for this call: it has {MAX_CLONES} already");
                    remarks.emit(
                        function,
                        Some(call),
                        Remark::new(RemarkKind::Missed, "Skipped", text),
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
        attribute(
            &memory,
            &Invariance::new(&memory),
            &run.policy(function),
            &mut learnt,
            remarks,
        );
    }
    learnt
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
