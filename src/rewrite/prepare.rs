//! Brings functions into the form that the analyses read, with LLVM's own passes where it has them.

use super::split;
use crate::analysis::aliasing::Memory;
use crate::analysis::holders::is_copy;
use crate::analysis::kernels::is_optimizable;
use crate::analysis::rounding;
use crate::analysis::summary::Summaries;
use crate::llvm::{Builder, Function, MAJOR, Op, Value, Workspace};

/// Inlines the body of a kernel that does nothing but call it, as OpenCL's and Numba's do: only
/// in a kernel can a guard see all stores.
pub fn inline_body(kernel: Function, summaries: &Summaries) {
    let is_defined = |call: &Value| call.callee().is_some_and(|callee| !callee.is_declaration());
    let [call] = kernel.instructions().filter(is_defined).collect::<Vec<_>>()[..] else {
        return;
    };
    let Some(body) = call.callee().filter(|&body| is_optimizable(body)) else {
        return;
    };
    let does_the_work =
        !summaries.of(body).reads.is_empty() && !summaries.of(body).writes.is_empty();
    let is_wrapper = body.has_attribute(crate::llvm::Place::Function, "alwaysinline")
        || kernel.instructions().all(|at| at.op() != Op::Store) && kernel.blocks().count() == 1;
    let is_recursive = crate::analysis::summary::callees(body).any(|callee| callee == body);
    if does_the_work
        && is_wrapper
        && !is_recursive
        && call.inline()
        && body.as_value().is_module_private()
        && !body.as_value().is_used()
    {
        body.erase();
    }
}

/// Optimizes a function that still keeps its variables in memory.
pub fn promote_variables(workspace: &Workspace, function: Function) {
    let variables = || {
        function
            .instructions()
            .filter(|at| at.op() == Op::Alloca)
            .count()
    };
    let is_scalar = |at: Value| {
        at.allocated_type().is_some()
            && at.users().all(|user| user.address() == Some(at))
            && at.is_used()
    };
    if !function.instructions().any(is_scalar) {
        return;
    }
    let before = variables();
    workspace.run_passes(function, "sroa");
    if variables() < before {
        let combine = if MAJOR >= 18 {
            "instcombine<no-verify-fixpoint>"
        } else {
            "instcombine"
        };
        workspace.run_passes(function, &format!("early-cse,sroa,jump-threading,loop-mssa(loop-rotate,licm),simplifycfg,{combine},simplifycfg"));
    }
}

pub fn split_accesses(workspace: &Workspace, function: Function, summaries: &Summaries) {
    let is_whole = |at: Value| {
        is_copy(at)
            || at.address().is_some()
                && (at.accessed_type().is_struct() || at.accessed_type().is_array())
    };
    if function.instructions().any(is_whole) {
        let candidates =
            split::candidates(&Memory::new(workspace.analyze(function), summaries, None));
        candidates.iter().copied().for_each(split::apply);
        if !candidates.is_empty() {
            workspace.run_passes(function, "instsimplify,dce");
        }
    }
}

/// Moves each product next to the one sum that it will be fused with, so that no copy ends between them.
pub fn pair_products(function: Function) {
    for product in function
        .instructions()
        .filter(|&at| rounding::is_product(at))
        .collect::<Vec<_>>()
    {
        let [sum] = product.users().collect::<Vec<_>>()[..] else {
            continue;
        };
        if rounding::sums(product) == [sum]
            && sum.block() == product.block()
            && product.next() != Some(sum)
        {
            product.replace_uses_with(Builder::before(sum).copy(product));
            product.erase();
        }
    }
}

/// Gives every loop a preheader, one latch, and phis for the values that leave it.
pub fn simplify_loops(workspace: &Workspace, function: Function) {
    workspace.run_passes(function, "loop-simplify,lcssa");
}

/// Cleans up after fast copies, with no pass that could merge a copy with its fallback.
pub fn clean_up(workspace: &Workspace, function: Function) {
    workspace.run_passes(function, "mem2reg,instsimplify,adce,early-cse");
}
