//! What holds at one point of the program, and how paths are merged or kept apart.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::bytes::Bytes;
use super::extents::Extents;
use super::objects::ObjectId;
use super::streams::PendingStreams;
use super::{Tracer, work};
use crate::llvm::Value;

/// The most states that one block keeps apart.
pub const MAX_STATES: usize = 24;

#[derive(Default)]
pub struct Memory {
    /// An absent object has its initial contents. A heap object is present while it is allocated.
    pub contents: BTreeMap<ObjectId, Rc<Bytes>>,
    /// Objects that stand for several at once, so that a store cannot replace their contents.
    pub summaries: BTreeSet<ObjectId>,
    pub streams: PendingStreams,
    /// Those that `<<<…>>>` has pushed and no stub has popped yet.
    pub extents: Extents,
}

impl Memory {
    pub fn entries(&self) -> usize {
        self.contents.len() + self.summaries.len()
    }
}

impl PartialEq for Memory {
    fn eq(&self, other: &Memory) -> bool {
        let is_same = |((a, own), (b, others)): ((_, &Rc<Bytes>), (_, &Rc<Bytes>))| {
            work::spend(2 * work::LOOK);
            a == b && (Rc::ptr_eq(own, others) || own == others)
        };
        work::spend(self.summaries.len() * work::LOOK);
        self.contents.len() == other.contents.len()
            && self.summaries == other.summaries
            && self.streams == other.streams
            && self.extents == other.extents
            && self.contents.iter().zip(&other.contents).all(is_same)
    }
}

impl Clone for Memory {
    fn clone(&self) -> Memory {
        work::spend(work::CELL + self.entries() * work::ENTRY);
        Memory {
            contents: self.contents.clone(),
            summaries: self.summaries.clone(),
            streams: self.streams.clone(),
            extents: self.extents,
        }
    }
}

#[derive(Clone, Default)]
pub struct State {
    /// The live values of the current call.
    pub registers: HashMap<Value, Bytes>,
    pub memory: Rc<Memory>,
}

impl State {
    /// Besides the words that differ, which charge for themselves.
    fn cost_to_compare(&self, other: &State) -> usize {
        let mut entries = self.registers.len() + other.registers.len();
        if !Rc::ptr_eq(&self.memory, &other.memory) {
            entries += self.memory.entries() + other.memory.entries();
        }
        (1 + entries) * work::ENTRY
    }
}

/// What keeps states apart. Merging is always sound, so this only decides precision and cost.
#[derive(Clone, Copy, Default, PartialEq)]
enum Detail {
    /// Which allocation is where, and the values of selectors.
    #[default]
    Values,
    /// Which allocation is where, and whether selectors are odd.
    Parity,
    Nothing,
}

/// The states that reach one point. After `swap(a, b)` in a loop there are two, and the pointers
/// differ in each.
#[derive(Default)]
pub struct Alternatives {
    /// Each with whether it has changed since it was last taken.
    states: Vec<(State, bool)>,
    detail: Detail,
}

impl Alternatives {
    /// Does not keep states apart for each value of a counter.
    pub fn coarse() -> Alternatives {
        Alternatives {
            states: Vec::new(),
            detail: Detail::Parity,
        }
    }

    /// Returns whether the state was not yet covered.
    pub fn add(&mut self, state: State, tracer: &mut Tracer) -> bool {
        if !work::is_left() {
            return false;
        }
        for (known, is_fresh) in &mut self.states {
            work::spend(state.cost_to_compare(known));
            if tracer.savings.merges_all || !tracer.keeps_apart(known, &state, self.detail) {
                let changed = tracer.merge(known, &state);
                *is_fresh |= changed;
                return changed;
            }
        }
        work::spend(work::ITEM + state.registers.len() * (work::CELL + work::ENTRY));
        self.states.push((state, true));
        if self.states.len() > MAX_STATES {
            self.detail = match self.detail {
                Detail::Values => Detail::Parity,
                _ => Detail::Nothing,
            };
            for (state, _) in std::mem::take(&mut self.states) {
                self.add(state, tracer);
            }
        }
        true
    }

    pub fn take_fresh(&mut self) -> Vec<State> {
        let states = self.states.iter_mut();
        states
            .filter_map(|(state, is_fresh)| std::mem::take(is_fresh).then(|| state.clone()))
            .collect()
    }

    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.states.iter().map(|(state, _)| state)
    }

    pub fn into_states(self) -> Vec<State> {
        self.states.into_iter().map(|(state, _)| state).collect()
    }
}

impl Tracer<'_> {
    fn keeps_apart(&self, a: &State, b: &State, detail: Detail) -> bool {
        let bits = match detail {
            Detail::Values => 64,
            Detail::Parity => 1,
            Detail::Nothing => return false,
        };
        let differ = |site: Value, a: &Bytes, b: &Bytes| {
            work::while_left(a.cells()).any(|cell| {
                work::spend(work::ENTRY);
                let (own, other) = (&cell.word, || b.word(cell.start, cell.end - cell.start));
                if self.objects.leads_to_device(own) {
                    let other = other();
                    return !own.covers(&other) && !other.covers(own);
                }
                self.selectors.is_place(site, cell.start)
                    && own.as_number().differs(other().as_number(), bits)
            })
        };
        let in_registers = a.registers.iter().any(|(&value, own)| {
            let other = b.registers.get(&value);
            other.is_some_and(|other| differ(value, own, other))
        });
        let in_memory = |a: &Memory, b: &Memory| {
            a.contents.iter().any(|(&id, own)| {
                let object = &self.objects[id];
                let other = b.contents.get(&id).unwrap_or(&object.initial);
                !Rc::ptr_eq(own, other) && differ(object.site, own, other)
            })
        };
        in_registers
            || !Rc::ptr_eq(&a.memory, &b.memory)
                && (in_memory(&a.memory, &b.memory) || in_memory(&b.memory, &a.memory))
    }

    /// Makes `known` cover `new` too, and returns whether it had to change.
    fn merge(&self, known: &mut State, new: &State) -> bool {
        let mut changed = false;
        for (&value, bytes) in &new.registers {
            changed |= known.registers.entry(value).or_default().absorb(bytes);
        }
        if Rc::ptr_eq(&known.memory, &new.memory) {
            return changed;
        }
        let memory = Rc::make_mut(&mut known.memory);
        for &id in new.memory.contents.keys() {
            memory.contents.entry(id).or_insert_with(|| {
                changed = true;
                self.objects[id].initial.clone()
            });
        }
        for (&id, own) in work::while_left(&mut memory.contents) {
            let other = new.memory.contents.get(&id);
            let other = other.unwrap_or(&self.objects[id].initial);
            if Rc::ptr_eq(own, other) || other.cells().is_empty() {
                continue;
            }
            changed |= Rc::make_mut(own).absorb(other);
            if own == other {
                *own = other.clone();
            }
        }
        if memory.streams != new.memory.streams {
            let streams = memory.streams.clone().join(&new.memory.streams);
            changed |= streams != memory.streams;
            memory.streams = streams;
        }
        let extents = memory.extents.join(new.memory.extents);
        changed |= std::mem::replace(&mut memory.extents, extents) != extents;
        for &id in &new.memory.summaries {
            changed |= memory.summaries.insert(id);
        }
        changed
    }
}
