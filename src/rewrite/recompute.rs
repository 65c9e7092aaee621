//! Computes values again where a loop's copy ends. `legality::recipes` says why they are the same.
//!
//! Each integer that a recipe starts from is or-ed with a hidden zero. Else llc and ptxas would find
//! the old value, and keep it in a register after all.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::seal::hidden_zero;
use crate::llvm::{Builder, Op, Value};
use crate::plan::legality::recipes::{Recipe, is_extremum};

const SPECIAL_REGISTER: &str = "llvm.nvvm.read.ptx.sreg.";

/// Emits the steps, and returns each with its new self.
pub(super) fn emit(builder: &Builder, recipe: &Recipe) -> IndexMap<Value, Value> {
    if recipe.values.is_empty() {
        return IndexMap::new();
    }
    let zero = hidden_zero(builder);
    let hide = |value: Value| match value.ty().integer_bits() {
        Some(bits) if !value.is_constant() => {
            let fit = if bits < 32 { Op::Trunc } else { Op::ZExt };
            builder.binary(Op::Or, value, builder.cast(fit, zero, value.ty()))
        }
        _ => value,
    };
    let mut made: HashMap<Value, Value> = HashMap::new();
    for &step in &recipe.steps {
        let copy = if let Some(name) = step.intrinsic().filter(|_| !is_extremum(step)) {
            let text = format!(
                "mov.u32 $0, %{};",
                name.trim_start_matches(SPECIAL_REGISTER)
            );
            hide(builder.pure_assembly(&text, "=r", step.ty(), &[]))
        } else {
            let operands = step.operands();
            let operands =
                Vec::from_iter(operands.map(|it| *made.entry(it).or_insert_with(|| hide(it))));
            let copy = builder.copy(step);
            (operands.into_iter().enumerate()).for_each(|(index, it)| copy.set_operand(index, it));
            copy
        };
        made.insert(step, copy);
    }
    // Not only the values: the guard of a later copy may use any step.
    let steps = recipe.steps.iter();
    let steps = steps
        .filter(|&&step| !step.is_call() || is_extremum(step) || recipe.values.contains(&step));
    steps.map(|&step| (step, made[&step])).collect()
}

/// What a counter has come to after some iterations. It wraps as its own additions do.
pub(super) fn counter(builder: &Builder, first: Value, step: i64, iterations: Value) -> Value {
    let iterations = builder.cast(Op::ZExt, iterations, builder.module.integer_type(64));
    let way = builder.binary(Op::Mul, iterations, builder.i64(step));
    match first.ty().is_pointer() {
        true => builder.offset(first, way),
        false => builder.binary(Op::Add, first, builder.cast(Op::Trunc, way, first.ty())),
    }
}
