//! The changes that bring a function into the form that the analyses read. None changes a value,
//! and none changes which products are fused.

use crate::analysis::aliasing::Memory;
use crate::analysis::effects;
use crate::analysis::holders::is_copy;
use crate::analysis::kernels::is_optimizable;
use crate::analysis::parts::{leaves, parts};
use crate::analysis::rounding;
use crate::analysis::summary::{Summaries, callees};
use crate::llvm::{Flag, Function, MAJOR, Op, Place, Value};

/// The call to inline in a kernel that does nothing but call its body, as OpenCL's and Numba's do:
/// only in a kernel can a guard see all stores.
pub(crate) fn wrapped_call(kernel: Function, summaries: &Summaries) -> Option<Value> {
    let is_defined = |call: &Value| call.callee().is_some_and(|callee| !callee.is_declaration());
    let [call] = kernel.instructions().filter(is_defined).collect::<Vec<_>>()[..] else {
        return None;
    };
    let body = call.callee().filter(|&body| is_optimizable(body))?;
    let does_the_work =
        !summaries.of(body).reads.is_empty() && !summaries.of(body).writes.is_empty();
    let is_wrapper = body.has_attribute(Place::Function, "alwaysinline")
        || kernel.instructions().all(|at| at.op() != Op::Store) && kernel.blocks().count() == 1;
    let is_recursive = callees(body).any(|callee| callee == body);
    (does_the_work && is_wrapper && !is_recursive && keeps_rounding(call, body)).then_some(call)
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

/// Whether a function still keeps scalar variables in memory, as unoptimized code does.
pub(crate) fn has_scalar_variables(function: Function) -> bool {
    function.instructions().any(|at| {
        at.allocated_type().is_some()
            && at.users().all(|user| user.address() == Some(at))
            && at.is_used()
    })
}

/// Whether an instruction is a copy of bytes, or loads or stores an aggregate.
pub(crate) fn is_whole(at: Value) -> bool {
    is_copy(at)
        || at.address().is_some()
            && (at.accessed_type().is_struct() || at.accessed_type().is_array())
}

/// The small copies and aggregate accesses that may be split into plain ones.
pub(crate) fn splittable(memory: &Memory<'_>) -> Vec<Value> {
    let is_candidate = |&at: &Value| match at.address() {
        _ if !is_whole(at) => false,
        Some(pointer) => {
            at.is_plain_access()
                && memory.may_be_global(pointer)
                && leaves(memory.function.module(), at.accessed_type()).is_some()
        }
        None => {
            let [to, from] = [0, 1].map(|index| at.operand(index));
            // Pointers inside a parameter are followed only through whole copies.
            let is_staged =
                memory.roots.holders.inside(from).is_some_and(|inside| {
                    inside.holder.op() == Op::Alloca && memory.may_be_global(to)
                });
            parts(at).is_some() && (memory.may_be_global(from) || is_staged)
        }
    };
    memory.flow.instructions().filter(is_candidate).collect()
}

/// The only user of a product, if that is a sum which the back end would see with it. The product
/// may move next to it, so that no copy comes between them.
pub(crate) fn partner(product: Value) -> Option<Value> {
    let [sum] = product.users().collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_plain = product.op() == Op::FMul && matches!(sum.op(), Op::FAdd | Op::FSub);
    let is_fetched_by_llc = MAJOR >= 22
        && is_plain
        && product.has(Flag::Contract)
        && sum.has(Flag::Contract)
        && product.ty().is_float()
        && product.function().module().store_size(product.ty()) >= Some(4);
    let is_paired = rounding::is_sum(sum)
        && (is_fetched_by_llc
            || is_plain && sum.block() == product.block()
            || rounding::share_block(product, sum));
    (is_paired && effects::of(product).is_pure() && product.next() != Some(sum)).then_some(sum)
}
