//! Gives the kernels that may change their own copies of all that they call.
//!
//! The originals keep their code, so whatever else calls them, in this file or another, links and
//! launches as before. While the plugin works, a copy goes by its original's name.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::analysis::summary::callees;
use crate::llvm::{Function, Value};

/// Between a function's name and what tells its copies apart. PTX names have no dots.
pub(super) const COPY_MARK: &str = "_$_ptx_$_";

pub(crate) fn original_name(name: &str) -> &str {
    name.split(COPY_MARK).next().unwrap_or(name)
}

pub(crate) struct PrivateCallees {
    /// By original: its name and its copy.
    copies: IndexMap<Function, (String, Function)>,
}

impl PrivateCallees {
    /// No kernel may reach a call that leaves the module.
    pub fn new(kernels: impl IntoIterator<Item = Function>) -> PrivateCallees {
        let mut copies: IndexMap<Function, (String, Function)> = IndexMap::new();
        let mut pending = Vec::from_iter(kernels);
        while let Some(caller) = pending.pop() {
            let calls = caller
                .instructions()
                .filter_map(|call| Some((call, call.callee()?)));
            for (call, callee) in calls.filter(|(_, callee)| !callee.is_declaration()) {
                let (_, copy) = copies.entry(callee).or_insert_with(|| {
                    let (name, copy) = (callee.name(), callee.private_clone());
                    callee.as_value().set_name("");
                    copy.as_value().set_name(&name);
                    pending.push(copy);
                    (name, copy)
                });
                call.set_callee(*copy);
            }
        }
        PrivateCallees { copies }
    }

    /// Each original with its copy.
    pub fn pairs(&self) -> impl Iterator<Item = (Function, Function)> {
        self.copies
            .iter()
            .map(|(&original, &(_, copy))| (original, copy))
    }

    /// Deletes the private originals and the `others` that nothing needs any more, and gives the
    /// remaining originals their names back.
    pub fn finish(self, others: impl IntoIterator<Item = Function>) {
        let originals = self.copies.keys().copied();
        let private = originals.filter(|original| original.as_value().is_module_private());
        let dead = unreachable(private.chain(others).collect());
        dead.iter().for_each(|function| function.erase());
        for (original, (name, _)) in self
            .copies
            .iter()
            .filter(|(original, _)| !dead.contains(original))
        {
            if let Some(copy) = original.module().function(name) {
                copy.as_value().set_name(&format!("{name}{COPY_MARK}"));
            }
            original.as_value().set_name(name);
        }
    }
}

/// Those of `candidates` that only their like call.
pub(super) fn unreachable(mut candidates: HashSet<Function>) -> HashSet<Function> {
    let is_needed = |function: &Function| {
        let is_inner_call = |user: Value| {
            user.callee() == Some(*function)
                && candidates.contains(&user.function())
                && !user.call_arguments().contains(&function.as_value())
        };
        !function.as_value().users().all(is_inner_call)
    };
    let mut needed: Vec<Function> = candidates.iter().copied().filter(is_needed).collect();
    while let Some(function) = needed.pop() {
        if candidates.remove(&function) {
            needed.extend(callees(function));
        }
    }
    candidates
}
