//! Which values may be computed again after a loop's copy, so that the copy need not keep them.
//!
//! A recipe has only integer and address arithmetic that cannot trap, on constants, a kernel's
//! arguments and the thread's place in the launch. None of those changes while the thread runs, and
//! each step has run before, so it gives the same value again. The field calls this rematerialization.
//! A counter that moves by a constant is its first value and that step for each iteration done.

use indexmap::IndexSet;

use crate::analysis::aliasing::Memory;
use crate::analysis::effects::special_register;
use crate::analysis::region::Cycle;
use crate::llvm::{Op, Value};

/// The most steps of one value's recipe.
const MAX_STEPS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub values: Vec<Value>,
    /// Each follows its operands. Whatever else they use is a constant or part of an argument.
    pub steps: IndexSet<Value>,
    /// Phis of the loop's header, each with its step: in bytes for a pointer.
    pub counters: Vec<(Value, i64)>,
}

/// What each iteration adds to a phi of a loop's header, if that is constant.
pub(crate) fn step_of(cycle: Cycle, phi: Value) -> Option<i64> {
    let next = phi.incoming_from(cycle.latch)?;
    match next.op() {
        Op::Add if next.operand(0) == phi && phi.ty().integer_bits()? <= 64 => {
            next.operand(1).as_integer()
        }
        Op::Gep if next.operand(0) == phi && phi.ty().is_pointer() => {
            let (bytes, indices) = next.gep_offset(phi.function().module())?;
            indices.is_empty().then_some(bytes)
        }
        _ => None,
    }
}

fn is_place_in_launch(at: Value) -> bool {
    ["tid", "ntid", "ctaid", "nctaid"]
        .iter()
        .any(|name| special_register(at, name).is_some())
}

fn is_given(memory: &Memory<'_>, value: Value) -> bool {
    let is_field = |at: Value| {
        at.op() == Op::Load && (memory.roots.holders).is_unchanged_parameter(at.operand(0))
    };
    !value.is_instruction() || is_field(value)
}

fn is_arithmetic(memory: &Memory<'_>, at: Value) -> bool {
    use Op::*;
    match at.op() {
        Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor | Trunc | ZExt | SExt | ICmp
        | Select => at.ty().integer_bits().is_some(),
        // A phi of addresses within a parameter or a local variable would keep it in memory.
        Gep | AddrSpaceCast => at.ty().is_pointer() && memory.is_global(at),
        _ => is_extremum(at),
    }
}

/// Whether it is the least or the greatest of two integers.
pub(crate) fn is_extremum(at: Value) -> bool {
    let names = ["llvm.smin.i", "llvm.smax.i", "llvm.umin.i", "llvm.umax.i"];
    (at.intrinsic()).is_some_and(|name| names.iter().any(|start| name.starts_with(start)))
}

fn gather(memory: &Memory<'_>, value: Value, depth: usize, steps: &mut IndexSet<Value>) -> bool {
    if is_given(memory, value) || steps.contains(&value) {
        return true;
    }
    let follows = is_place_in_launch(value)
        || depth < MAX_STEPS
            && is_arithmetic(memory, value)
            && (value.operands()).all(|each| gather(memory, each, depth + 1, steps));
    follows && steps.insert(value) && steps.len() <= MAX_STEPS
}

impl Recipe {
    /// For those of some values, and of some phis of the loop's header, that have one.
    pub fn of(memory: &Memory<'_>, cycle: Cycle, values: &[Value], phis: &[Value]) -> Recipe {
        let mut recipe = Recipe::default();
        for &value in values.iter().filter(|_| memory.launch.is_some()) {
            let mut steps = IndexSet::new();
            if gather(memory, value, 0, &mut steps) && !steps.is_empty() {
                recipe.values.push(value);
                recipe.steps.extend(steps);
            }
        }
        let counter = |&phi: &Value| Some((phi, step_of(cycle, phi)?));
        recipe.counters.extend(phis.iter().filter_map(counter));
        recipe
    }
}
