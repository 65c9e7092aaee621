//! What a batch must compute to know an address or a condition of an iteration before its turn.
//!
//! A *slice* has no effect, so running it early changes nothing, provided that it cannot trap and gets
//! the original's operands:
//!
//! - An instruction that may trap runs only if the original runs it. If its block may be skipped, the
//!   slice also has the branches that lead there, and they make its *predicate*.
//! - A phi after a branch becomes a choice by the same predicates.
//! - A loaded operand is one that the batch has hoisted and that cannot go stale. Any other load is
//!   only *needed*: whoever uses the slice must issue it earlier, on the same terms.
//! - A product stays in one block with all its users, so it is fused as before.

use std::collections::HashSet;

use super::facts::Facts;
use super::motion::Motion;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects;
use crate::analysis::region::Region;
use crate::analysis::rounding::{is_fusable, is_product};
use crate::llvm::{Block, Op, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Slice {
    pub values: HashSet<Value>,
    /// The loads whose values it takes, other than hoisted and constant ones.
    pub needed: Vec<Value>,
    /// Whether it depends on a branch of the region.
    pub is_predicated: bool,
    /// Whether it would be wrong to run it on stale values.
    pub may_trap: bool,
}

/// What a slice computes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    Value(Value),
    /// Whether this block runs.
    Reached(Block),
    /// The way out of this block.
    Left(Block),
}

#[derive(Clone, Copy)]
pub(crate) struct Slicer<'a> {
    pub memory: &'a Memory<'a>,
    pub facts: &'a Facts,
    pub motion: &'a Motion,
}

impl Slicer<'_> {
    /// What it takes to issue a load. A stream's address is at hand.
    pub fn goals_of(self, load: Value) -> Vec<Goal> {
        let address = (self.facts.access(load).is_none()).then(|| Goal::Value(load.operand(0)));
        (address.into_iter().chain([Goal::Reached(load.block())])).collect()
    }

    fn is_hoisted(self, load: Value) -> bool {
        self.facts.access(load).is_some_and(|(index, access)| {
            self.motion.moves(index, access)
                && !self.motion.may_go_stale(index)
                && !self.facts.streams[index].is_written()
        })
    }

    pub fn of(self, goals: Vec<Goal>) -> Option<Slice> {
        let is_hoisted = |value: Value| value.op() == Op::Load && self.is_hoisted(value);
        Slice::find(self.memory, &self.facts.region, goals, is_hoisted)
    }
}

impl Slice {
    /// It ends at the values that are given.
    pub fn find(
        memory: &Memory<'_>,
        region: &Region,
        mut pending: Vec<Goal>,
        is_given: impl Fn(Value) -> bool,
    ) -> Option<Slice> {
        let cycle = region.cycle?;
        let (mut slice, mut seen) = (Slice::default(), HashSet::new());
        let ways_into = |block: Block| region.entries(block).iter().map(|&from| Goal::Left(from));
        while let Some(goal) = pending.pop() {
            let value = match goal {
                _ if !seen.insert(goal) => continue,
                Goal::Value(value) if region.position(value).is_none() => continue,
                Goal::Value(value) if region.repeats(value.block()) => return None,
                Goal::Value(value) => value,
                Goal::Reached(block) | Goal::Left(block) if region.repeats(block) => return None,
                Goal::Reached(block) => {
                    if !region.always_runs(block.terminator()) {
                        pending.extend(ways_into(block));
                    }
                    continue;
                }
                Goal::Left(block) => {
                    slice.is_predicated = true;
                    pending.push(Goal::Reached(block));
                    if region.targets(block).len() > 1 {
                        pending.push(Goal::Value(block.terminator().operand(0)));
                    }
                    continue;
                }
            };
            match (value.op(), region.resolved.get(&value)) {
                _ if is_given(value) => {}
                (_, Some(&only)) => pending.push(Goal::Value(only)),
                (Op::Phi, _) if value.block() == cycle.header => {
                    pending.push(Goal::Value(value.incoming_from(cycle.latch)?))
                }
                (Op::Phi, _) => {
                    let inputs = region.entries(value.block()).iter();
                    pending.extend(
                        inputs.filter_map(|&from| value.incoming_from(from).map(Goal::Value)),
                    );
                    pending.extend(ways_into(value.block()));
                }
                (Op::Load, _) if !value.is_plain_access() => return None,
                (Op::Load, _) if !memory.is_constant(value.operand(0)) => {
                    slice.needed.push(value);
                    continue;
                }
                (op, _) if op == Op::Load || effects::of(value).is_pure() => {
                    pending.extend(value.operands().map(Goal::Value));
                    slice.may_trap |= !value.is_speculatable();
                    if op == Op::Load || !value.is_speculatable() {
                        pending.push(Goal::Reached(value.block()));
                    }
                }
                _ => return None,
            }
            slice.values.insert(value);
        }
        slice.keeps_rounding().then_some(slice)
    }

    fn keeps_rounding(&self) -> bool {
        let is_at_risk = |&at: &Value| match self.is_predicated {
            // Its instructions leave their blocks, and its choices would show through to a sum.
            true => is_fusable(at) || at.op() == Op::Phi && !is_index(at),
            false => is_product(at) && at.users().any(|user| !self.values.contains(&user)),
        };
        !self.values.iter().any(is_at_risk)
    }
}

fn is_index(value: Value) -> bool {
    value.ty().is_pointer() || value.ty().integer_bits().is_some()
}
