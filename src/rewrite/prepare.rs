//! Brings functions into the form that the analyses read, with LLVM's own passes where it has them.

use super::fast_loop::ROLLED;
use super::split;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects;
use crate::analysis::holders::is_copy;
use crate::analysis::kernels::is_optimizable;
use crate::analysis::rounding;
use crate::analysis::summary::Summaries;
use crate::llvm::{Block, Builder, Flag, Function, MAJOR, Op, Value, Workspace};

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
        && keeps_rounding(call, body)
        && call.inline()
        && body.as_value().is_module_private()
        && !body.as_value().is_used()
    {
        body.erase();
    }
}

/// Whether the arithmetic of `body` would look the same in the place of `call`.
fn keeps_rounding(call: Value, body: Function) -> bool {
    let has_arithmetic = |function: Function| function.instructions().any(rounding::is_fusable);
    let arguments = call.call_arguments();
    // A constant may fold, or give a loop a length at which ptxas unrolls it.
    let is_telling = |argument: &Value| {
        argument.is_constant() && !argument.is_undefined() && !argument.ty().is_pointer()
            || arguments.iter().filter(|&other| other == argument).count() > 1
                && argument.ty().is_float()
    };
    !has_arithmetic(body)
        || !has_arithmetic(call.function())
            && !arguments.iter().any(is_telling)
            && !rounding::Fusions::find(body).has_distant_pair()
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

/// Moves each product next to its only user, if that is a sum which the back end would see with it,
/// so that no copy comes between them.
pub fn pair_products(function: Function) {
    let products = function
        .instructions()
        .filter(|&at| rounding::is_product(at));
    for product in products.collect::<Vec<_>>() {
        let [sum] = product.users().collect::<Vec<_>>()[..] else {
            continue;
        };
        let is_fetched_by_llc = MAJOR >= 22
            && product.op() == Op::FMul
            && matches!(sum.op(), Op::FAdd | Op::FSub)
            && product.has(Flag::Contract)
            && sum.has(Flag::Contract)
            && product.ty().is_float()
            && function.module().store_size(product.ty()) >= Some(4);
        if rounding::is_sum(sum)
            && (sum.block() == product.block() || is_fetched_by_llc)
            && effects::of(product).is_pure()
            && product.next() != Some(sum)
        {
            product.replace_uses_with(Builder::before(sum).copy(product));
            product.erase();
        }
    }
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
