//! What a loop's copy drops, and computes again at its end.
//!
//! Under a bound, ptxas spills what merely outlives the copy, and does so where it is made: so launches
//! that never enter the copy pay too. On an H100, `dot_int8` then has 0.46 on rows of 3.

use super::estimate::Estimate;
use super::registers::Registers;
use crate::analysis::pressure;
use crate::llvm::Value;
use crate::plan::legality::recipes::{Recipe, step_of};
use crate::plan::schedule::outline::Subject;
use crate::plan::switches::Transform;

/// The count of iterations, from which counters are computed.
const COUNT: i64 = 1;

fn words(value: Value) -> i64 {
    pressure::words(value.function().module(), value).into()
}

/// The words of the original that a copy with this recipe does without.
pub(super) fn freed_words(registers: &Registers, subject: Subject<'_>, recipe: &Recipe) -> i64 {
    let outliving = registers.outliving(&subject.facts.region);
    let values = outliving.filter(|value| recipe.values.contains(value));
    let counters: i64 = recipe.counters.iter().map(|&(phi, _)| words(phi)).sum();
    values.map(words).sum::<i64>() + (counters - COUNT).max(0)
}

impl Estimate<'_> {
    /// The values and counters that outlive a loop's copy, are of no use in it, and have a recipe.
    pub fn recomputed(self, registers: &Registers) -> Recipe {
        let Subject { memory, facts, .. } = self.subject;
        let (region, is_allowed) = (
            &facts.region,
            self.model.switches.allows(Transform::Recompute),
        );
        let Some(cycle) = (region.cycle).filter(|_| is_allowed && !self.subject.is_nested()) else {
            return Recipe::default();
        };
        let (addressing, counter_test) = (self.addressing(), region.counter_test());
        let is_counted = |user: Value| {
            let is_before_latch = |block| block != cycle.latch && facts.trips.gates.is_empty();
            let mut turns = region.assumed.iter();
            Some(user) == counter_test
                || turns.any(|turn| turn.condition == user && is_before_latch(turn.block))
        };
        let is_replaced = |user: Value, value: Value| {
            addressing.contains(&user) || is_counted(user) || self.is_stream_at(user, value)
        };
        let is_inside = |at: &Value| region.position(*at).is_some();
        let is_idle = |&value: &Value| {
            !is_inside(&value)
                && value.ty().integer_bits() != Some(1)
                && (value.users().filter(is_inside)).all(|user| is_replaced(user, value))
        };
        let mut values = Vec::from_iter(registers.outliving(region).filter(is_idle));

        let first = |phi: Value| phi.incoming_from(cycle.preheader);
        let is_at_hand = |value: Value| {
            !value.is_instruction() || !Recipe::of(memory, cycle, &[value], &[]).values.is_empty()
        };
        let is_idle_counter = |&phi: &Value| {
            let next = phi
                .incoming_from(cycle.latch)
                .filter(|_| step_of(cycle, phi).is_some());
            next.is_some_and(|next| {
                first(phi).is_some_and(is_at_hand)
                    && phi
                        .users()
                        .all(|user| user == next || is_replaced(user, phi))
                    && next
                        .users()
                        .all(|user| user == phi || is_replaced(user, next))
            })
        };
        let mut phis = Vec::from_iter(cycle.header.phis().filter(is_idle_counter));
        if phis.iter().copied().map(words).sum::<i64>() <= COUNT {
            phis.clear();
        }
        for value in phis.iter().filter_map(|&phi| first(phi)) {
            values.extend((!values.contains(&value)).then_some(value));
        }
        Recipe::of(memory, cycle, &values, &phis)
    }
}
