//! Tells products and sums from other instructions, and follows values through those that only
//! move their bits.

use indexmap::IndexSet;

use crate::analysis::assembly::statements;
use crate::analysis::walk::{MAX_FOLLOWED, sources, walk};
use crate::llvm::{FastMath, Op, Value};

/// Whether a call is assembly with one of these operations on floats, in no stated rounding mode.
fn has_unrounded(call: Value, names: &[&str]) -> bool {
    const FLOATS: [&str; 7] = ["f16", "f16x2", "bf16", "bf16x2", "f32", "f32x2", "f64"];
    const MODES: [&str; 4] = ["rn", "rz", "rm", "rp"];
    call.assembly().is_some_and(|(text, _)| {
        statements(&text).iter().any(|statement| {
            let has = |any: &[&str]| {
                statement
                    .parts
                    .iter()
                    .any(|part| any.contains(&part.as_str()))
            };
            names.contains(&statement.parts[0].as_str()) && has(&FLOATS) && !has(&MODES)
        })
    })
}

/// A function of libdevice that will be inlined once it is linked in.
fn is_unlinked_math(call: Value) -> bool {
    call.callee()
        .is_some_and(|callee| callee.is_declaration() && callee.name().starts_with("__nv_"))
}

fn calls_intrinsic(call: Value, prefixes: &[&str]) -> bool {
    call.intrinsic().is_some_and(|name| {
        let name = &name["llvm.".len()..];
        prefixes.iter().any(|prefix| name.starts_with(prefix))
    })
}

/// Whether the back end may compute `value` by a multiplication that it has not yet rounded.
pub fn is_product(value: Value) -> bool {
    const SCALED: [&str; 6] = [
        "nvvm.div.approx",
        "nvvm.div.full",
        "log.",
        "log10.",
        "powi.",
        "vector.reduce.fmul",
    ];
    let is_relaxed = || value.allows(FastMath::Reciprocal) || value.allows(FastMath::Approximation);
    match value.op() {
        Op::FMul => true,
        Op::FDiv => is_relaxed() || value.operand(1).is_constant(),
        Op::Call => {
            has_unrounded(value, &["mul", "div"])
                || is_unlinked_math(value)
                || calls_intrinsic(value, &SCALED)
                || calls_intrinsic(value, &["sqrt."]) && is_relaxed()
        }
        _ => false,
    }
}

/// Whether a product that llc does not fuse is still one for ptxas. An exact division is not.
pub(super) fn reaches_ptxas(product: Value) -> bool {
    product.op() != Op::FDiv || product.allows(FastMath::Approximation)
}

pub(crate) fn is_sum(value: Value) -> bool {
    match value.op() {
        Op::FAdd | Op::FSub => true,
        Op::Call => {
            has_unrounded(value, &["add", "sub"])
                || is_unlinked_math(value)
                || calls_intrinsic(value, &["vector.reduce.fadd"])
        }
        _ => false,
    }
}

/// Whether an instruction's result may depend on the instructions around it.
pub(crate) fn is_fusable(value: Value) -> bool {
    value.op() == Op::FDiv || is_product(value) || is_sum(value)
}

/// Whether ptxas sees a product and a later sum in one block. For it, a call ends the block.
pub(crate) fn share_block(product: Value, sum: Value) -> bool {
    let is_real_call = |at: Value| {
        at.is_call() && at.intrinsic().is_none() && at.assembly().is_none() && !is_unlinked_math(at)
    };
    let after = std::iter::successors(product.next(), |at| at.next());
    product.block() == sum.block() && !after.take_while(|&at| at != sum).any(is_real_call)
}

/// Whether llc may push a `freeze` of `value` back to a sum. While the sum's operands are frozen, it
/// fuses whichever it happens to thaw first.
pub(crate) fn follows_sum(value: Value) -> bool {
    let is_passed = |at: Value| {
        at.is_instruction() && !matches!(at.op(), Op::Phi | Op::Load) && at.assembly().is_none()
    };
    sources([value], is_passed).any(|at| at.is_none_or(|at| matches!(at.op(), Op::FAdd | Op::FSub)))
}

/// A division that llc turns into a product if another in its block has the same divisor.
pub(super) fn may_share_reciprocal(value: Value) -> bool {
    value.op() == Op::FDiv && value.allows(FastMath::Reciprocal) && !value.operand(1).is_constant()
}

/// Whether an instruction only moves, packs or negates bits, so that the back end may see through it.
pub(super) fn is_transparent(value: Value) -> bool {
    use Op::*;
    const MOVES: [&str; 7] = ["", "mov", "neg", "abs", "prmt", "cvt", "xor"];
    match value.op() {
        FNeg | FPExt | BitCast | Freeze | Trunc | ZExt | Shl | LShr | And | Or | Xor => true,
        ExtractElement | InsertElement | ExtractValue | InsertValue => true,
        Phi => value.operands().all(|each| each == value.operand(0)),
        Call => {
            calls_intrinsic(
                value,
                &["arithmetic.fence", "fabs.", "fshl.", "fshr.", "nvvm.prmt"],
            ) || value.assembly().is_some_and(|(text, _)| {
                let mut all = statements(&text).into_iter();
                all.all(|statement| MOVES.contains(&statement.parts[0].as_str()))
            })
        }
        _ => value.is_shuffle(),
    }
}

/// The instructions that take the bits of `value` and do more than move them, once for each use.
/// The flag is set for one that gets them through negations alone.
pub(super) fn consumers(value: Value, through_phis: bool) -> Vec<(Value, bool)> {
    let (mut carriers, mut found) = (IndexSet::from([(value, true)]), Vec::new());
    let mut next = 0;
    while let Some(&(carrier, is_direct)) = carriers.get_index(next) {
        next += 1;
        for user in carrier.users() {
            let passes_on = through_phis && user.op() == Op::Phi || is_transparent(user);
            if passes_on && carriers.len() < MAX_FOLLOWED {
                carriers.insert((user, is_direct && user.op() == Op::FNeg));
            } else {
                found.push((user, is_direct));
            }
        }
    }
    found
}

/// Whether a consumer is a sum, or was not followed and may lead to one.
pub(super) fn may_be_sum(consumer: Value) -> bool {
    is_sum(consumer) || is_transparent(consumer)
}

/// The sums that could take `value` into a fused operation, if it were a product.
pub fn sums(value: Value) -> Vec<Value> {
    let users = consumers(value, false).into_iter().map(|(user, _)| user);
    users.filter(|&user| may_be_sum(user)).collect()
}

/// What a value would show to the arithmetic that uses it, if no phi or memory were in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Opaque,
    /// It may fold a sum or a product away.
    Constant,
    Product,
}

/// `resolved` gives the input of each phi that is to be looked through.
pub(super) fn origin(value: Value, resolved: impl Fn(Value) -> Option<Value>) -> Origin {
    // The flag is set for as long as no other bits have been mixed in.
    let inputs = |(source, is_whole): (Value, bool)| match resolved(source) {
        Some(input) => vec![(input, is_whole)],
        None if source.is_instruction() && is_transparent(source) => {
            let is_whole = is_whole && source.operand_count() == 1;
            source.operands().map(|each| (each, is_whole)).collect()
        }
        None => Vec::new(),
    };
    let mut found = Origin::Opaque;
    for source in walk([(value, true)], inputs) {
        // llc's flags can make any division approximate.
        let is_other = |&(at, _): &(Value, bool)| !is_product(at) && at.op() != Op::FDiv;
        let Some((source, is_whole)) = source.filter(is_other) else {
            return Origin::Product;
        };
        if source.is_constant() && is_whole && !source.is_undefined() {
            found = Origin::Constant;
        }
    }
    found
}
