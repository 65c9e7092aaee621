//! Follows control through one call of a function, until the states of its blocks settle.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::body::Body;
use super::bytes::Bytes;
use super::objects::{Context, Kind, ObjectId};
use super::recursion::Recursion;
use super::state::{Alternatives, Memory, State};
use super::word::{Cause, Word};
use super::{Stop, Tracer, work};
use crate::llvm::{Block, Function, Op, Value};

/// A call in progress.
pub struct Frame {
    pub function: Function,
    /// `None` for an entry point.
    pub call: Option<Value>,
    pub context: Context,
    /// Whether a caller has a handler for exceptions.
    pub is_guarded: bool,
    pub locals: BTreeSet<ObjectId>,
    /// Present once the function has been called again from within this call.
    pub recursion: Option<Recursion>,
}

/// The ways in which a call ends.
#[derive(Clone, Default)]
pub struct Outcomes {
    pub returned: Vec<(Rc<Memory>, Bytes)>,
    pub thrown: Vec<Rc<Memory>>,
}

struct Walk {
    body: Rc<Body>,
    /// The states on entry to each block.
    entries: Vec<Alternatives>,
    pending: BTreeSet<usize>,
    /// The result is in the register named by the function.
    returned: Alternatives,
    thrown: Alternatives,
}

impl Tracer<'_> {
    pub(super) fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("instructions run in a call")
    }

    /// The object of an alloca or by-value parameter of the current call.
    pub(super) fn local(&mut self, site: Value) -> ObjectId {
        let context = self.frame().context;
        let id = self
            .objects
            .at(Some(context), site, Kind::Stack, self.entry);
        self.frame().locals.insert(id);
        id
    }

    /// Names a call or an allocation by the path to it. Any naming is sound, since each object of
    /// a run gets one name; a finer one proves more.
    pub(super) fn context_at(&mut self, state: &State, site: Value) -> Context {
        let key = (Ok(self.frame().context), site, self.iteration(state));
        self.contexts.insert_full(key).0
    }

    pub(super) fn run(
        &mut self,
        frame: Frame,
        memory: Rc<Memory>,
        arguments: &[Bytes],
    ) -> Result<Outcomes, Stop> {
        let function = frame.function;
        self.frames.push(frame);
        let mut first = State {
            memory,
            ..State::default()
        };
        for (index, parameter) in function.parameters().into_iter().enumerate() {
            let unknown = || self.register(parameter, Word::unknown(Cause::Entry(function)));
            let bytes = arguments.get(index).cloned().unwrap_or_else(unknown);
            first.registers.insert(parameter, bytes);
        }
        let mut starts = Vec::new();
        loop {
            starts.push(first.clone());
            let outcomes = self.walk(function, starts)?;
            let Some(nested) = self.next_walk(&outcomes) else {
                self.frames.pop();
                return Ok(outcomes);
            };
            starts = nested;
        }
    }

    fn walk(&mut self, function: Function, starts: Vec<State>) -> Result<Outcomes, Stop> {
        let body = self.bodies.entry(function);
        let body = body.or_insert_with(|| Rc::new(Body::of(function))).clone();
        work::spend(3 * work::ITEM + body.blocks.len() * work::ENTRY);
        work::check()?;
        let mut walk = Walk {
            entries: body
                .blocks
                .iter()
                .map(|_| Alternatives::default())
                .collect(),
            pending: BTreeSet::from([0]),
            returned: Alternatives::default(),
            thrown: Alternatives::default(),
            body,
        };
        for mut start in starts {
            self.copy_by_value_parameters(function, &mut start);
            walk.entries[0].add(start, self);
        }
        while let Some(position) = walk.pending.pop_first() {
            let states = walk.entries[position].take_fresh();
            self.run_block(walk.body.blocks[position], states, &mut walk)?;
        }
        work::check()?;
        let locals = std::mem::take(&mut self.frame().locals);
        let leave = |mut state: State| {
            for id in &locals {
                if state.memory.contents.contains_key(id) {
                    Rc::make_mut(&mut state.memory).contents.remove(id);
                }
            }
            let result = state.registers.remove(&function.as_value());
            (state.memory, result.unwrap_or_default())
        };
        let thrown = walk.thrown.into_states().into_iter();
        Ok(Outcomes {
            returned: walk.returned.into_states().into_iter().map(leave).collect(),
            thrown: thrown.map(|state| leave(state).0).collect(),
        })
    }

    fn copy_by_value_parameters(&mut self, function: Function, state: &mut State) {
        for (index, parameter) in function.parameters().into_iter().enumerate() {
            if let Some(ty) = function.by_value_type(index) {
                let (copy, size) = (Word::address(self.local(parameter)), self.size(ty));
                let original = self.word(state, parameter);
                let contents = self.read(state, &original, size);
                self.write(state, &copy, &contents, size);
                state
                    .registers
                    .insert(parameter, self.register(parameter, copy));
            }
        }
    }

    fn run_block(
        &mut self,
        block: Block,
        mut states: Vec<State>,
        walk: &mut Walk,
    ) -> Result<(), Stop> {
        for instruction in block.instructions() {
            work::spend(work::ENTRY + states.len() * work::CELL);
            work::check()?;
            if self.is_void {
                return Ok(());
            }
            let before = states.len();
            match instruction.op() {
                Op::Call | Op::Invoke => {
                    for state in std::mem::take(&mut states) {
                        self.run_call(state, instruction, &mut states, walk)?;
                    }
                }
                Op::Select => {
                    for state in std::mem::take(&mut states) {
                        self.select(state, instruction, &mut states);
                    }
                }
                _ if instruction.is_terminator() => {}
                _ => states
                    .iter_mut()
                    .for_each(|state| self.step(state, instruction)),
            }
            if states.len() > before {
                let mut merged = Alternatives::default();
                states
                    .into_iter()
                    .for_each(|state| _ = merged.add(state, self));
                states = merged.into_states();
            }
        }
        states
            .into_iter()
            .for_each(|state| self.leave_block(block, state, walk));
        Ok(())
    }

    fn run_call(
        &mut self,
        mut state: State,
        call: Value,
        next: &mut Vec<State>,
        walk: &mut Walk,
    ) -> Result<(), Stop> {
        let outcomes = self.call(&mut state, call)?;
        for memory in work::while_left(outcomes.thrown) {
            let mut thrown = State {
                memory,
                ..State::default()
            };
            if call.op() == Op::Invoke {
                thrown.registers = state.registers.clone();
                self.follow_edge(call.block(), call.block().successors()[1], thrown, walk);
            } else if self.frame().is_guarded {
                walk.thrown.add(thrown, self);
            }
        }
        let copies = std::iter::repeat_n(state.registers, outcomes.returned.len());
        for (mut registers, (memory, result)) in work::while_left(copies.zip(outcomes.returned)) {
            registers.insert(call, result);
            next.push(State { registers, memory });
        }
        Ok(())
    }

    fn leave_block(&mut self, block: Block, mut state: State, walk: &mut Walk) {
        let end = block.terminator();
        if let Some((condition, yes, no)) = block.branch() {
            match self.word(&state, condition).as_number().exact() {
                Some(0) => self.follow_edge(block, no, state, walk),
                Some(_) => self.follow_edge(block, yes, state, walk),
                None => {
                    for (holds, to, mut state) in [(true, yes, state.clone()), (false, no, state)] {
                        self.assume(&mut state, condition, holds);
                        self.follow_edge(block, to, state, walk);
                    }
                }
            }
            return;
        }
        let mut successors = block.successors();
        match end.op() {
            Op::Ret => {
                let result = end.operands().next().map(|value| self.value(&state, value));
                state.registers =
                    [(block.function().as_value(), result.unwrap_or_default())].into();
                walk.returned.add(state, self);
                return;
            }
            Op::Invoke => successors.truncate(1),
            Op::Br | Op::Switch | Op::Unreachable => {}
            // `resume`, and jumps that assembly or an address decides.
            _ => {
                self.escape_operands(&state, end, Cause::Untraced);
                let memory = state.memory.clone();
                let registers = Default::default();
                walk.thrown.add(State { registers, memory }, self);
            }
        }
        let states = std::iter::repeat_n(state, successors.len());
        for (state, to) in work::while_left(states.zip(successors)) {
            self.follow_edge(block, to, state, walk);
        }
    }

    fn follow_edge(&mut self, from: Block, to: Block, mut state: State, walk: &mut Walk) {
        let mut phis = Vec::new();
        for phi in work::while_left(to.phis()) {
            work::spend(work::ENTRY + phi.operand_count() * 2 * work::LOOK);
            let incoming = phi.incoming_from(from).expect("a phi covers every edge");
            let bytes = self.value(&state, incoming);
            if bytes.words().any(|word| self.objects.leads_to_device(word))
                && let Some(condition) = deciding_condition(to)
            {
                self.selectors.add_sources(condition);
            }
            phis.push((phi, bytes));
        }
        work::spend(work::ENTRY + state.registers.capacity() * 2 * work::LOOK);
        let live = &walk.body.live;
        state
            .registers
            .retain(|&value, _| live.contains(&(to, value)));
        state.registers.extend(phis);
        state.registers.shrink_to_fit();
        let position = walk.body.position[&to];
        if walk.entries[position].add(state, self) {
            walk.pending.insert(position);
        }
    }
}

/// The condition of `c ? x : y`, given the block in which its two arms meet.
fn deciding_condition(join: Block) -> Option<Value> {
    let predecessors = |block: Block| {
        let all = block.predecessors();
        work::spend(all.len() * work::ENTRY);
        all
    };
    let [a, b] = predecessors(join)[..] else {
        return None;
    };
    match (&predecessors(a)[..], &predecessors(b)[..]) {
        ([one], [other]) if one == other => Some(one.branch()?.0),
        _ => None,
    }
}
