//! Runs a callee on only the memory that it can reach, and not again from a start that it has had.
//!
//! A callee finds addresses in its arguments, in global variables, and in what those lead to. Any
//! other object stays as it is, so it is set aside. What is left often repeats, across the
//! iterations of a loop and across callers.
//!
//! A repeated call has the outcomes of the first. Its escapes and launches are already recorded,
//! and its locals may as well have the first call's names. Nothing is kept from one round to the
//! next, and in the last round nothing that a call depends on changes.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::bytes::Bytes;
use super::flow::{Frame, Outcomes};
use super::objects::{Context, Kind, ObjectId};
use super::state::Memory;
use super::word::Word;
use super::{Stop, Tracer, work};
use crate::llvm::Function;

/// How many of a function's latest calls are remembered.
const MAX_REMEMBERED: usize = 32;

struct Known {
    /// Present if it allocates, since the context names the allocations.
    context: Option<Context>,
    is_guarded: bool,
    arguments: Vec<Bytes>,
    memory: Rc<Memory>,
    outcomes: Outcomes,
}

#[derive(Default)]
pub struct KnownCalls {
    by_callee: HashMap<Function, Vec<Known>>,
    /// Counts the allocations.
    pub allocations: usize,
    /// Counts the recursive calls, whose outcomes are not final.
    pub recursions: usize,
}

impl KnownCalls {
    pub fn forget(&mut self) {
        self.by_callee = HashMap::new();
    }

    fn find(&mut self, frame: &Frame, arguments: &[Bytes], memory: &Memory) -> Option<Outcomes> {
        let repeats = |known: &&Known| {
            work::spend(work::ENTRY);
            known.context.is_none_or(|context| context == frame.context)
                && known.is_guarded == frame.is_guarded
                && known.arguments == arguments
                && *known.memory == *memory
        };
        let mut latest = self.by_callee.get(&frame.function)?.iter().rev();
        let known = latest.find(repeats)?;
        self.allocations += usize::from(known.context.is_some());
        Some(known.outcomes.clone())
    }

    fn remember(&mut self, callee: Function, known: Known) {
        work::spend(2 * work::ITEM + known.arguments.len() * work::CELL);
        let all = self.by_callee.entry(callee).or_default();
        if all.len() == MAX_REMEMBERED {
            all.remove(0);
        }
        all.push(known);
    }
}

/// Puts back what was set aside. An object that the callee has made again now stands for both.
fn restore(after: &mut Rc<Memory>, before: &Memory, passed: &Memory) {
    let after = Rc::make_mut(after);
    work::spend(before.entries() * work::ENTRY);
    after.summaries.extend(&before.summaries);
    for (&id, old) in &before.contents {
        if passed.contents.contains_key(&id) {
            continue;
        }
        let both = |new: &mut Rc<Bytes>| {
            Rc::make_mut(new).absorb(old);
            after.summaries.insert(id);
        };
        (after.contents.entry(id).and_modify(both)).or_insert_with(|| old.clone());
    }
}

impl Tracer<'_> {
    fn reachable(&self, memory: &Rc<Memory>, arguments: &[Bytes]) -> Rc<Memory> {
        work::spend(memory.entries() * work::LOOK);
        let is_global = |id: &ObjectId| self.objects[*id].kind == Kind::Global;
        let given = arguments.iter().flat_map(Bytes::words);
        let mut pending: Vec<ObjectId> = given.flat_map(Word::objects).collect();
        pending.extend(memory.contents.keys().copied().filter(is_global));
        let mut found = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if let Some(bytes) = memory.contents.get(&id).filter(|_| found.insert(id)) {
                work::spend(work::ENTRY);
                pending.extend(bytes.words().flat_map(Word::objects));
            }
        }
        if (memory.contents.keys()).all(|id| found.contains(id)) {
            return memory.clone();
        }
        work::spend(work::ITEM + found.len() * work::ENTRY);
        Rc::new(Memory {
            contents: (found.iter().map(|&id| (id, memory.contents[&id].clone()))).collect(),
            summaries: memory.summaries.intersection(&found).copied().collect(),
            streams: memory.streams.clone(),
            extents: memory.extents,
        })
    }

    /// Like `run`, for a call.
    pub(super) fn run_or_reuse(
        &mut self,
        frame: Frame,
        memory: Rc<Memory>,
        arguments: Vec<Bytes>,
    ) -> Result<Outcomes, Stop> {
        let passed = self.reachable(&memory, &arguments);
        let mut outcomes = match self.known_calls.find(&frame, &arguments, &passed) {
            Some(outcomes) => outcomes,
            None => self.run_and_remember(frame, &passed, arguments)?,
        };
        if !Rc::ptr_eq(&passed, &memory) {
            let returned = outcomes.returned.iter_mut().map(|(after, _)| after);
            for after in returned.chain(&mut outcomes.thrown) {
                match *after == passed {
                    true => *after = memory.clone(),
                    false => restore(after, &memory, &passed),
                }
            }
        }
        Ok(outcomes)
    }

    fn run_and_remember(
        &mut self,
        frame: Frame,
        memory: &Rc<Memory>,
        arguments: Vec<Bytes>,
    ) -> Result<Outcomes, Stop> {
        let (callee, context, is_guarded) = (frame.function, frame.context, frame.is_guarded);
        let (allocations, recursions) = (self.known_calls.allocations, self.known_calls.recursions);
        let outcomes = self.run(frame, memory.clone(), &arguments)?;
        if self.known_calls.recursions == recursions {
            let known = Known {
                context: (self.known_calls.allocations != allocations).then_some(context),
                is_guarded,
                arguments,
                memory: memory.clone(),
                outcomes: outcomes.clone(),
            };
            self.known_calls.remember(callee, known);
        }
        Ok(outcomes)
    }
}
