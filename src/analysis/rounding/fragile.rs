//! Finds arithmetic that the back end fuses or not by what else is in the function, so that no seal
//! can keep its choice.

use super::arithmetic::{consumers, is_product, may_be_sum};
use super::{Fusions, unsealed};
use crate::analysis::aliasing::Memory;
use crate::analysis::walk::walk;
use crate::llvm::{Op, Value};

/// The first sum that a select reaches, also through others. If they are too many, it stands in for one.
fn sum_after(select: Value) -> Option<Value> {
    let users = |at: Value| consumers(at, false).into_iter().map(|(user, _)| user);
    let selects = |at: Value| users(at).filter(|user| user.op() == Op::Select);
    walk([select], selects).find_map(|carrier| {
        carrier.map_or(Some(select), |at| users(at).find(|&user| may_be_sum(user)))
    })
}

/// llc turns `c ? a*x : a*y` into `a * (c ? x : y)`, which can be fused, once each product is down to
/// one use. It does the same for sums, which then cannot.
fn past_select(select: Value) -> Option<Value> {
    let [yes, no] = [1, 2].map(|arm| select.operand(arm));
    // Loads may be merged, and with them what is computed from them.
    let may_be_equal = |a: Value, b: Value| {
        a == b || a.is_instruction() && b.is_instruction() && a.op() == b.op() && a.op() != Op::Phi
    };
    let has_common = || (yes.operands()).any(|a| no.operands().any(|b| may_be_equal(a, b)));
    match (yes.op(), no.op()) {
        (Op::FMul, Op::FMul) if has_common() => sum_after(select),
        (Op::FAdd, Op::FAdd) | (Op::FSub, Op::FSub) if has_common() => [yes, no]
            .into_iter()
            .find(|sum| sum.operands().any(is_product)),
        _ => None,
    }
}

/// ptxas may sink a product to its sum in a later block, or flatten what lies between them. Whether it
/// does turns on the blocks around them. It sinks nothing into a loop.
fn in_later_block(memory: &Memory<'_>, fusions: &Fusions, product: Value) -> Option<Value> {
    let is_in_loop = |sum: Value| {
        (memory.analyses.loop_of(sum.block())).is_some_and(|of| !of.contains(product.block()))
    };
    let mut pairs = fusions.of_product(product).iter();
    let found =
        pairs.find(|pair| !pair.is_local() && fusions.is_open(pair.sum) && !is_in_loop(pair.sum));
    found.map(|pair| pair.sum)
}

/// A sum that any change to the function may round differently.
pub(crate) fn find(memory: &Memory<'_>, fusions: &Fusions) -> Option<Value> {
    let found = memory.flow.instructions().find_map(|at| match at.op() {
        Op::Select => past_select(at),
        _ => in_later_block(memory, fusions, at),
    });
    found.or_else(|| unsealed::find(memory, fusions))
}
