//! What each function does to memory, through all its calls, in terms of its own roots.

use std::collections::{HashMap, HashSet, VecDeque};

use super::effects::{self, Reveals};
use super::roots::{Root, RootSet, Roots};
use crate::llvm::{Function, Module, Op, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub reads: RootSet,
    /// What volatile and atomic loads go through.
    pub polls: RootSet,
    pub writes: RootSet,
    pub escaped: RootSet,
    pub returned: RootSet,
    pub reveals: Reveals,
    /// As in `Effect`.
    pub pinned: bool,
    pub may_stop: bool,
}

impl Summary {
    /// Adds `other` and returns whether anything was new.
    fn absorb(&mut self, other: &Summary) -> bool {
        let flags = (self.reveals, self.pinned, self.may_stop);
        self.reveals = self.reveals.max(other.reveals);
        self.pinned |= other.pinned;
        self.may_stop |= other.may_stop;
        (flags != (self.reveals, self.pinned, self.may_stop))
            | self.reads.add(other.reads.iter())
            | self.polls.add(other.polls.iter())
            | self.writes.add(other.writes.iter())
            | self.escaped.add(other.escaped.iter())
            | self.returned.add(other.returned.iter())
    }
}

#[derive(Default)]
pub struct Summaries {
    known: HashMap<Function, Summary>,
    nothing: Summary,
}

/// The functions with bodies that `function` calls directly.
pub fn callees(function: Function) -> impl Iterator<Item = Function> {
    function
        .instructions()
        .filter_map(Value::callee)
        .filter(|callee| !callee.is_declaration())
}

/// The defined functions, callees first except in cycles.
fn bottom_up(module: Module) -> Vec<Function> {
    let mut order = Vec::new();
    let mut seen = HashSet::new();
    for start in module
        .functions()
        .filter(|function| !function.is_declaration())
    {
        let mut stack = vec![(start, false)];
        while let Some((function, is_finished)) = stack.pop() {
            if is_finished {
                order.push(function);
            } else if seen.insert(function) {
                stack.push((function, true));
                stack.extend(callees(function).map(|callee| (callee, false)));
            }
        }
    }
    order
}

impl Summaries {
    /// Starts from "does nothing" and grows to the least fixed point over the call graph.
    pub fn compute(module: Module) -> Summaries {
        let mut summaries = Summaries::default();
        let mut pending: VecDeque<Function> = bottom_up(module).into();
        let mut queued: HashSet<Function> = pending.iter().copied().collect();
        while let Some(function) = pending.pop_front() {
            queued.remove(&function);
            let found = summaries.summarize(function);
            if summaries.known.entry(function).or_default().absorb(&found) {
                let calls = function
                    .as_value()
                    .users()
                    .filter(|user| user.callee() == Some(function));
                pending.extend(
                    calls
                        .map(Value::function)
                        .filter(|&caller| queued.insert(caller)),
                );
            }
        }
        summaries
    }

    pub fn of(&self, function: Function) -> &Summary {
        self.known.get(&function).unwrap_or(&self.nothing)
    }

    /// Gives a clone its original's summary.
    pub fn share(&mut self, original: Function, clone: Function) {
        self.known.insert(clone, self.of(original).clone());
    }

    fn summarize(&self, function: Function) -> Summary {
        let roots = Roots::trace(function, self);
        let mut summary = Summary {
            escaped: roots.escaped.clone(),
            returned: roots.returned.clone(),
            ..Summary::default()
        };
        let order = function.reverse_post_order();
        let position: HashMap<_, usize> = order.iter().copied().zip(0..).collect();
        for block in &order {
            // A loop may never end.
            summary.may_stop |= block
                .successors()
                .iter()
                .any(|next| position[next] <= position[block]);
            for instruction in block.instructions() {
                summary.absorb(&self.of_instruction(instruction, &roots));
            }
        }
        summary
    }

    /// What one instruction does, with whatever it calls.
    pub fn of_instruction(&self, instruction: Value, roots: &Roots) -> Summary {
        let effect = effects::of(instruction);
        let through = |pointers: &[Value]| -> RootSet {
            let mut found = RootSet::default();
            pointers
                .iter()
                .for_each(|&pointer| _ = found.add(roots.of(pointer).iter()));
            found
        };
        let mut summary = Summary {
            reads: through(&effect.reads),
            writes: through(&effect.writes),
            reveals: effect.reveals,
            pinned: effect.pinned,
            may_stop: effect.may_stop,
            ..Summary::default()
        };
        if instruction.op() == Op::Load && !instruction.is_plain_access() {
            summary.polls = summary.reads.clone();
        }
        if effect.opaque {
            summary.reads.add([Root::Unknown]);
            summary.writes.add([Root::Unknown]);
        }
        if let Some(callee) = effect.callee {
            let inner = self.of(callee);
            let translate = |set: &RootSet| -> RootSet {
                let mut found = RootSet::default();
                set.iter()
                    .for_each(|root| _ = found.add(roots.at_call(instruction, root).iter()));
                found
            };
            summary.absorb(&Summary {
                reads: translate(&inner.reads),
                polls: translate(&inner.polls),
                writes: translate(&inner.writes),
                reveals: inner.reveals,
                pinned: inner.pinned,
                may_stop: inner.may_stop,
                ..Summary::default()
            });
            // The call itself copies what it passes by value.
            let by_value = (0..callee.parameters().len())
                .filter(|&index| callee.by_value_type(index).is_some());
            summary.reads.add(
                through(
                    &by_value
                        .map(|index| instruction.operand(index))
                        .collect::<Vec<_>>(),
                )
                .iter(),
            );
        }
        summary
    }
}
