//! How many registers the fast copies of a function may use, and how ptxas is held to that.

use super::cost;
use super::survey::Survey;
use crate::analysis::alignment::dominating_conditions;
use crate::llvm::{Op, Value};

/// What a bound is made from, past constant adjustments such as rounding down for unrolling.
fn origin(mut value: Value) -> Value {
    loop {
        value = match value.op() {
            Op::SExt | Op::ZExt | Op::Trunc | Op::Freeze => value.operand(0),
            Op::And | Op::Add | Op::Sub if value.operand(1).as_integer().is_some() => {
                value.operand(0)
            }
            _ => return value,
        };
    }
}

/// Whether a loop is long in every launch that fills the GPU: its length is a large constant, or
/// the same number that bounds the thread's index, as in a square matrix or an all-pairs sum.
pub fn is_surely_long(survey: &Survey<'_>, is_divergent: impl Fn(Value) -> bool) -> bool {
    if survey
        .atoms
        .bounds(&survey.trips.count)
        .is_some_and(|(least, _)| least * cost::unrolling(survey) >= cost::LONG_LOOP)
    {
        return true;
    }
    let lengths: Vec<Value> = survey
        .trips
        .lengths()
        .flat_map(|length| length.atoms())
        .filter_map(|id| survey.atoms.value(id))
        .map(origin)
        .collect();
    let conditions = dominating_conditions(survey.memory, survey.region.guard_point().block());
    let bounds_threads = |&(comparison, _): &(Value, bool)| {
        let sides = comparison
            .predicate()
            .map(|_| [(0, 1), (1, 0)].map(|(a, b)| (comparison.operand(a), comparison.operand(b))));
        sides
            .into_iter()
            .flatten()
            .any(|(index, bound)| is_divergent(index) && lengths.contains(&origin(bound)))
    };
    !survey.trips.has_runtime_step()
        && !lengths.iter().any(|&length| is_divergent(length))
        && conditions.iter().any(bounds_threads)
}
