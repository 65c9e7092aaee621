//! Loads, stores and allocations.

use std::rc::Rc;

use super::bytes::{Bytes, END, MAX_CELLS, WORD};
use super::number::Number;
use super::objects::{Kind, ObjectId};
use super::state::State;
use super::word::{Cause, Word};
use super::{Tracer, work};
use crate::llvm::Value;

fn fixed(offset: Number) -> Option<i64> {
    offset.exact().filter(|offset| (0..END).contains(offset))
}

impl Tracer<'_> {
    /// The contents of an object, or why they are not known.
    fn contents(&mut self, state: &State, id: ObjectId) -> Result<Rc<Bytes>, Cause> {
        let object = &mut self.objects[id];
        match (object.kind, object.escaped) {
            (Kind::Constant, _) => Ok(object.initial.clone()),
            (Kind::Device | Kind::Function | Kind::Handle, _) => Err(Cause::Memory),
            (_, Some(cause)) => Err(cause),
            _ if object.is_shared || object.owner != self.entry => {
                object.is_watched = true;
                Ok(object.ever.clone())
            }
            _ => Ok(state
                .memory
                .contents
                .get(&id)
                .unwrap_or(&object.initial)
                .clone()),
        }
    }

    pub(super) fn read(&mut self, state: &State, address: &Word, size: i64) -> Bytes {
        let mut result = Bytes::default();
        if address.is_untraced() {
            result = Bytes::filled(size, Word::unknown(address.cause));
        }
        for &(id, offset) in work::while_left(&address.targets) {
            work::spend(work::ENTRY);
            let offset = self.objects[id].place(offset, size);
            let part = match (self.contents(state, id), fixed(offset)) {
                (Err(cause), _) => Bytes::filled(size, Word::unknown(cause)),
                (Ok(bytes), Some(start)) => bytes.slice(start, size),
                (Ok(bytes), None) if size <= WORD => {
                    Bytes::filled(size, self.objects.bounded(bytes.gather(offset, size)))
                }
                (Ok(bytes), None) => {
                    let words = offset.join(offset.plus(Number::exactly(WORD)));
                    Bytes::filled(size, self.objects.bounded(bytes.gather(words, WORD)))
                }
            };
            if result.cells().is_empty() {
                result = part;
            } else {
                result.absorb(&part);
            }
        }
        result
    }

    /// Writes `new` at an address. `replaced` is how many bytes are certainly overwritten.
    pub(super) fn write(&mut self, state: &mut State, address: &Word, new: &Bytes, replaced: i64) {
        if address.is_untraced() {
            self.objects.escape_contents(new, Cause::Memory);
        }
        let stored = || new.words().flat_map(Word::objects);
        for &(id, offset) in work::while_left(&address.targets) {
            work::spend(work::ENTRY);
            let (kind, owner) = (self.objects[id].kind, self.objects[id].owner);
            if matches!(
                kind,
                Kind::Device | Kind::Function | Kind::Constant | Kind::Handle
            ) {
                self.objects.escape(stored(), Cause::Memory);
                continue;
            }
            if self.objects[id].ever.cells().len() > MAX_CELLS {
                self.objects.escape([id], Cause::Size);
            }
            if let Some(cause) = self.objects[id].escaped {
                self.objects.escape(stored(), cause);
                continue;
            }
            if offset.exact().is_none() && self.fold(id) {
                return;
            }
            let end = new.cells().last().map_or(0, |cell| cell.end);
            let offset = self.objects[id].place(offset, end);
            if kind != Kind::Stack {
                self.escape_kernels(new);
            }
            let added = |to: &Bytes| match fixed(offset) {
                Some(start) => new.clone().moved(start),
                None => to.scattered(offset, new),
            };
            let leads_to_device = new.words().any(|word| self.objects.leads_to_device(word));
            let object = &mut self.objects[id];
            object.leads_to_device |= leads_to_device;
            let ever = Rc::make_mut(&mut object.ever);
            let is_stale = ever.absorb(&added(ever)) && object.is_watched;
            if object.is_shared || owner != self.entry {
                self.objects.share(stored().chain([id]));
            } else {
                let memory = Rc::make_mut(&mut state.memory);
                let contents = memory.contents.entry(id);
                let contents = Rc::make_mut(contents.or_insert_with(|| object.initial.clone()));
                let is_certain = replaced > 0
                    && address.only_target().is_some()
                    && !object.is_folded()
                    && !memory.summaries.contains(&id);
                match fixed(offset) {
                    Some(start) if is_certain => contents.overwrite(start, replaced, new.clone()),
                    _ => _ = contents.absorb(&added(contents)),
                }
            }
            self.objects.changed |= is_stale;
        }
    }

    /// A kernel's address is followed only through registers and local variables.
    pub(super) fn escape_kernels(&mut self, stored: &Bytes) {
        for id in stored.words().flat_map(Word::objects) {
            let function = self.objects[id].site.as_function();
            if function.is_some_and(|function| self.program.stubs.contains_key(&function)) {
                self.objects.escape([id], Cause::Memory);
            }
        }
    }

    /// Makes an object on the heap or the device, or a handle, and returns its address.
    pub(super) fn allocate(&mut self, state: &mut State, site: Value, kind: Kind) -> Word {
        self.known_calls.allocations += 1;
        let context = self.context_at(state, site);
        let id = self.objects.at(Some(context), site, kind, self.entry);
        if kind == Kind::Heap && self.objects[id].escaped.is_none() {
            let memory = Rc::make_mut(&mut state.memory);
            if memory.contents.contains_key(&id) {
                memory.summaries.insert(id);
            }
            memory.contents.entry(id).or_default();
        }
        Word::address(id)
    }

    /// Ends the life of the object at this address, if it is certain which one that is.
    pub(super) fn release(&mut self, state: &mut State, address: &Word, kind: Kind) {
        if let Some((id, 0)) = address.only_target()
            && address.number.is_none()
            && self.objects[id].kind == kind
            && !self.objects[id].is_shared
            && !self.objects[id].is_folded()
            && !state.memory.summaries.contains(&id)
        {
            Rc::make_mut(&mut state.memory).contents.remove(&id);
        }
    }
}
