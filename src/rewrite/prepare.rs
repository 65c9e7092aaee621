//! Brings functions into the form that the analyses read, with LLVM's own passes where it has them.

use super::fast_loop::ROLLED;
use super::split;
use crate::llvm::{Block, Builder, Function, MAJOR, Op, Value, Workspace};

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::rewrite::prepare::*;

/// Inlines a call, and deletes a private callee that nothing else needs.
pub(crate) fn inline(call: Value) {
    let body = call.callee().expect("the call is direct");
    if call.inline() && body.as_value().is_module_private() && !body.as_value().is_used() {
        body.erase();
    }
}

/// Optimizes a function that keeps its variables in memory.
pub(crate) fn optimize_variables(workspace: &Workspace, function: Function) {
    let variables = || {
        function
            .instructions()
            .filter(|at| at.op() == Op::Alloca)
            .count()
    };
    let before = variables();
    workspace.run_passes(function, "sroa");
    if variables() < before {
        let combine = if MAJOR >= 18 {
            "instcombine<no-verify-fixpoint>"
        } else {
            "instcombine"
        };
        // Each round frees the variables whose addresses the round before has freed, as in Numba's iterators.
        workspace.run_passes(function, &format!("early-cse,sroa,{combine},sroa,jump-threading,loop-mssa(loop-rotate,licm),simplifycfg,{combine},simplifycfg"));
    }
}

/// Splits these copies and aggregate accesses of a function.
pub(crate) fn split_all(workspace: &Workspace, function: Function, accesses: &[Value]) {
    accesses.iter().copied().for_each(split::apply);
    if !accesses.is_empty() {
        split_variables(workspace, function);
    }
}

/// Puts the variables that a change has freed into registers.
pub(crate) fn split_variables(workspace: &Workspace, function: Function) {
    workspace.run_passes(function, "dce,sroa<preserve-cfg>");
    simplify(workspace, function);
}

/// Deletes what a change has left unused or trivial.
pub(crate) fn simplify(workspace: &Workspace, function: Function) {
    workspace.run_passes(function, "instsimplify,dce");
}

pub(crate) fn move_before(instruction: Value, user: Value) {
    instruction.replace_uses_with(Builder::before(user).copy(instruction));
    instruction.erase();
}

pub(crate) fn keep_rolled(latch: Block) {
    latch.add_loop_attribute(ROLLED);
}

/// Merges what llc is sure to merge, so that each product has the uses that llc will count.
pub(crate) fn merge_equal_values(workspace: &Workspace, function: Function) {
    workspace.run_passes(function, "early-cse");
}

/// Gives every loop a preheader, one latch, and phis for the values that leave it.
pub fn simplify_loops(workspace: &Workspace, function: Function) {
    workspace.run_passes(function, "loop-simplify,lcssa");
}

/// Cleans up after fast copies, with no pass that could merge a copy with its fallback.
pub fn clean_up(workspace: &Workspace, function: Function) {
    workspace.run_passes(function, "mem2reg,instsimplify,adce,early-cse");
}
