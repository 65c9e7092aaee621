//! Walks over the call graph.

use std::collections::HashSet;

use crate::analysis::summary::callees;
use crate::llvm::Function;

/// These functions, and all that reach them by calls.
pub(super) fn with_callers(functions: impl IntoIterator<Item = Function>) -> HashSet<Function> {
    let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(functions));
    while let Some(callee) = pending.pop() {
        if found.insert(callee) {
            let calls = callee
                .as_value()
                .users()
                .filter(|user| user.callee() == Some(callee));
            pending.extend(calls.map(|call| call.function()));
        }
    }
    found
}

/// These functions, and all that they reach by calls.
pub(super) fn with_callees(functions: impl IntoIterator<Item = Function>) -> HashSet<Function> {
    let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(functions));
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(callees(function));
        }
    }
    found
}
