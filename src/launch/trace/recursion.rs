//! Recursion. The outermost call of a function stands for all the calls nested in it: it runs
//! again from their arguments until neither those nor its outcomes change.
//!
//! Nested calls give their locals the same names. So the caller's locals are set aside during
//! the call, and one that the callee can reach escapes.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::bytes::Bytes;
use super::flow::Outcomes;
use super::objects::ObjectId;
use super::state::{Alternatives, Memory, State};
use super::word::{Cause, Word};
use super::{Tracer, work};
use crate::llvm::Value;

pub struct Recursion {
    /// The states in which nested calls start.
    starts: Alternatives,
    /// The result is in the register named by the function.
    returned: Alternatives,
    thrown: Alternatives,
}

impl Tracer<'_> {
    /// A call of the function that `frames[head]` runs. Returns the outcomes known so far.
    pub(super) fn call_again(
        &mut self,
        head: usize,
        call: Value,
        mut memory: Rc<Memory>,
        arguments: &[Bytes],
    ) -> Outcomes {
        self.known_calls.recursions += 1;
        let function = self.frames[head].function;
        let locals = self.frames[head..].iter().flat_map(|frame| &frame.locals);
        let locals: BTreeSet<ObjectId> = locals.copied().collect();
        work::spend(locals.len() * work::CELL);
        let contents = &mut Rc::make_mut(&mut memory).contents;
        let set_aside: Vec<_> = (locals.iter())
            .filter_map(|id| contents.remove_entry(id))
            .collect();
        let reachable = arguments.iter().chain(contents.values().map(Rc::as_ref));
        let reachable = reachable.flat_map(Bytes::words).flat_map(Word::objects);
        let reachable: Vec<ObjectId> = reachable.filter(|id| locals.contains(id)).collect();
        self.objects.escape(reachable, Cause::Call(call));

        let parameters = function.parameters().into_iter();
        let registers = parameters.zip(arguments.iter().cloned()).collect();
        let mut recursion = self.frames[head]
            .recursion
            .take()
            .unwrap_or_else(|| Recursion {
                starts: Alternatives::coarse(),
                returned: Alternatives::coarse(),
                thrown: Alternatives::coarse(),
            });
        recursion.starts.add(State { registers, memory }, self);
        let restored = |state: &State| {
            let mut memory = state.memory.clone();
            (Rc::make_mut(&mut memory).contents).extend(set_aside.iter().cloned());
            memory
        };
        let result = |state: &State| state.registers[&function.as_value()].clone();
        let outcomes = Outcomes {
            returned: (recursion.returned.states())
                .map(|state| (restored(state), result(state)))
                .collect(),
            thrown: recursion.thrown.states().map(restored).collect(),
        };
        self.frames[head].recursion = Some(recursion);
        // A handler may lie between two nested calls.
        self.frames[head].is_guarded = true;
        outcomes
    }

    /// Records how a walk through the current call ended. Returns the states in which nested
    /// calls start, if it must be walked again.
    pub(super) fn next_walk(&mut self, outcomes: &Outcomes) -> Option<Vec<State>> {
        let function = self.frame().function;
        let mut recursion = self.frame().recursion.take()?;
        let mut changed = !recursion.starts.take_fresh().is_empty();
        for (memory, result) in outcomes.returned.iter().cloned() {
            let registers = [(function.as_value(), result)].into();
            changed |= recursion.returned.add(State { registers, memory }, self);
        }
        for memory in outcomes.thrown.iter().cloned() {
            let registers = Default::default();
            changed |= recursion.thrown.add(State { registers, memory }, self);
        }
        let starts = changed.then(|| recursion.starts.states().cloned().collect());
        self.frame().recursion = Some(recursion);
        starts
    }
}
