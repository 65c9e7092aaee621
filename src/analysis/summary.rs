//! What each function does to memory, through all its calls, in terms of its own roots.

use std::collections::{HashMap, HashSet, VecDeque};

use super::effects::{self, Reveals};
use super::roots::{Root, RootSet, Roots};
use super::waiting;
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

/// How code takes part in its launch, apart from the memory that it touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Conduct {
    /// These five are as in `effects`, in it or in a callee.
    pub is_uncopyable: bool,
    pub is_uncrossable: bool,
    pub observes: bool,
    pub acquires: bool,
    pub leaves_module: bool,
    /// It may wait for another block.
    pub may_wait: bool,
    /// Its own pointers were too many or too tangled to follow, so it may do anything.
    pub is_too_complex: bool,
}

impl Conduct {
    /// Adds what a part or a callee does, and returns whether anything was new.
    fn absorb(&mut self, other: Conduct) -> bool {
        let before = *self;
        self.is_uncopyable |= other.is_uncopyable;
        self.is_uncrossable |= other.is_uncrossable;
        self.observes |= other.observes;
        self.acquires |= other.acquires;
        self.leaves_module |= other.leaves_module;
        self.may_wait |= other.may_wait;
        before != *self
    }
}

/// Roots that one function may read or write, and parameters that it may have.
pub(crate) const MAX_ROOTS: usize = 512;

impl Summary {
    /// What is known so far, and whatever an unknown function may do.
    fn given_up(mut self, function: Function) -> (Summary, Conduct) {
        let parameters = function.parameters().into_iter().enumerate();
        // The callers of a function with more parameters than this are given up too.
        let received = parameters.take(MAX_ROOTS).map(|(index, parameter)| {
            match parameter.ty().is_pointer() && function.by_value_type(index).is_none() {
                true => Root::Parameter(index),
                false => Root::Member(index, None),
            }
        });
        let anything = RootSet::from_iter([Root::Unknown]);
        self.absorb(&Summary {
            reads: anything.clone(),
            polls: RootSet::default(),
            writes: anything.clone(),
            escaped: received.collect(),
            returned: anything,
            reveals: Reveals::Outside,
            pinned: true,
            may_stop: true,
        });
        let conduct = Conduct {
            is_uncopyable: true,
            is_uncrossable: true,
            observes: true,
            acquires: true,
            leaves_module: true,
            may_wait: true,
            is_too_complex: true,
        };
        (self, conduct)
    }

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
    conducts: HashMap<Function, Conduct>,
    /// The place of each function in `bottom_up`.
    ranks: HashMap<Function, usize>,
    nothing: Summary,
}

/// The functions with bodies that `function` calls directly.
pub fn callees(function: Function) -> impl Iterator<Item = Function> {
    function
        .instructions()
        .filter_map(Value::callee)
        .filter(|callee| !callee.is_declaration())
}

pub(crate) fn has_callees(function: Function) -> bool {
    callees(function).next().is_some()
}

/// The defined functions, callees first except in cycles.
pub(crate) fn bottom_up(module: Module) -> Vec<Function> {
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
        summaries.ranks = pending.iter().copied().zip(0..).collect();
        let mut queued: HashSet<Function> = pending.iter().copied().collect();
        while let Some(function) = pending.pop_front() {
            queued.remove(&function);
            let (found, conduct) = summaries.summarize(function);
            let so_far = summaries.conducts.entry(function).or_default();
            so_far.is_too_complex |= conduct.is_too_complex;
            if so_far.absorb(conduct) | summaries.known.entry(function).or_default().absorb(&found)
            {
                let calls = function
                    .as_value()
                    .users()
                    .filter(|user| user.callee() == Some(function));
                pending.extend(
                    calls
                        .map(Value::function)
                        .filter(|caller| summaries.ranks.contains_key(caller))
                        .filter(|&caller| queued.insert(caller)),
                );
            }
        }
        summaries
    }

    pub fn of(&self, function: Function) -> &Summary {
        self.known.get(&function).unwrap_or(&self.nothing)
    }

    pub(crate) fn conduct(&self, function: Function) -> Conduct {
        self.conducts.get(&function).copied().unwrap_or_default()
    }

    /// Gives a clone its original's summary.
    pub fn share(&mut self, original: Function, clone: Function) {
        self.known.insert(clone, self.of(original).clone());
        self.conducts.insert(clone, self.conduct(original));
    }

    fn summarize(&self, function: Function) -> (Summary, Conduct) {
        let has_many_parameters = |of: Function| of.parameters().len() > MAX_ROOTS;
        if has_many_parameters(function) || callees(function).any(has_many_parameters) {
            return Summary::default().given_up(function);
        }
        let roots = Roots::trace(function, self);
        if !roots.is_complete {
            return Summary::default().given_up(function);
        }
        let mut summary = Summary {
            escaped: roots.escaped.clone(),
            returned: roots.returned.clone(),
            ..Summary::default()
        };
        let mut conduct = Conduct::default();
        let order = function.reverse_post_order();
        let position: HashMap<_, usize> = order.iter().copied().zip(0..).collect();
        let repeated = waiting::repeated_blocks(&order);
        for block in &order {
            // A loop may never end.
            summary.may_stop |= block
                .successors()
                .iter()
                .any(|next| position[next] <= position[block]);
            for instruction in block.instructions() {
                let (effect, part) = self.with_conduct(instruction, &roots);
                summary.absorb(&effect);
                conduct.absorb(part);
                if part.observes && effect.reveals >= Reveals::Outside {
                    let rank = |of: Function| self.ranks.get(&of);
                    let may_recurse = instruction
                        .callee()
                        .is_some_and(|callee| rank(callee) >= rank(function));
                    conduct.may_wait = conduct.may_wait
                        || may_recurse
                        || waiting::may_poll(instruction, &repeated);
                }
                if summary.reads.len().max(summary.writes.len()) > MAX_ROOTS {
                    return summary.given_up(function);
                }
            }
        }
        (summary, conduct)
    }

    /// What one instruction does, with whatever it calls.
    pub fn of_instruction(&self, instruction: Value, roots: &Roots) -> Summary {
        self.with_conduct(instruction, roots).0
    }

    pub(crate) fn with_conduct(&self, instruction: Value, roots: &Roots) -> (Summary, Conduct) {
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
        let mut conduct = Conduct {
            is_uncopyable: effects::is_uncopyable(instruction, &effect),
            is_uncrossable: effects::is_uncrossable(instruction, &effect),
            observes: effects::observes(instruction, &effect),
            acquires: effects::acquires(instruction),
            leaves_module: instruction.is_call() && effects::leaves_module(instruction),
            ..Conduct::default()
        };
        if instruction.op() == Op::Load && !instruction.is_plain_access() {
            summary.polls = summary.reads.clone();
        }
        if effect.opaque || effects::reads_anywhere(instruction) {
            summary.reads.add([Root::Unknown]);
        }
        if effect.opaque {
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
            conduct.absorb(self.conduct(callee));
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
        (summary, conduct)
    }
}
