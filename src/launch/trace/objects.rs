//! The objects of a program, and what holds for each throughout a run.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::arrays::Shape;
use super::bytes::Bytes;
use super::word::{Cause, Word};
use super::work;
use crate::llvm::{Function, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Constant,
    Global,
    Stack,
    Heap,
    /// A CUDA allocation. Its contents are never tracked.
    Device,
    /// A stream or an event. It holds the handles that escape with it.
    Handle,
}

/// A chain of calls from an entry point, with the loop iterations that are told apart.
pub type Context = usize;

/// The entry point that runs once, and owns the global variables.
pub const MAIN: usize = 0;

/// The most host objects that a loaded or computed word tells apart.
const MAX_TARGETS: usize = 256;

pub struct Object {
    pub kind: Kind,
    /// The symbol, or the instruction or parameter that makes the object.
    pub site: Value,
    /// The entry point that made it.
    pub owner: usize,
    /// What an allocation on the host asked for, if that is constant.
    pub heap_bytes: Option<i64>,
    pub shape: Shape,
    pub initial: Rc<Bytes>,
    /// Everything that it holds at any time.
    pub ever: Rc<Bytes>,
    /// Unseen code or the device knows its address.
    pub escaped: Option<Cause>,
    /// Several entry points may write it, in any order, so only `ever` describes it.
    pub is_shared: bool,
    /// A result depends on `ever`.
    pub is_watched: bool,
    /// It is a CUDA allocation, or has held the address of an object that leads to one.
    pub leads_to_device: bool,
}

#[derive(Default)]
pub struct Objects {
    all: Vec<Object>,
    by_site: HashMap<(Option<Context>, Value), ObjectId>,
    per_thread_stream: Option<ObjectId>,
    /// Functions whose address has escaped and that have not yet become entry points.
    pub escaped_functions: Vec<Function>,
    /// Short arrays that were written at unknown indices.
    pub blurred_arrays: BTreeSet<ObjectId>,
    /// Something was learned that invalidates earlier results.
    pub changed: bool,
}

impl std::ops::Index<ObjectId> for Objects {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.all[id.0]
    }
}

impl std::ops::IndexMut<ObjectId> for Objects {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.all[id.0]
    }
}

impl Objects {
    /// The object that `site` makes in a context; symbols have none.
    pub fn at(
        &mut self,
        context: Option<Context>,
        site: Value,
        kind: Kind,
        owner: usize,
    ) -> ObjectId {
        *self.by_site.entry((context, site)).or_insert_with(|| {
            work::spend(2 * work::ITEM);
            self.all.push(Object {
                kind,
                site,
                owner,
                heap_bytes: None,
                shape: Shape::Plain,
                initial: Rc::default(),
                ever: Rc::default(),
                escaped: None,
                is_shared: false,
                is_watched: false,
                leads_to_device: kind == Kind::Device,
            });
            ObjectId(self.all.len() - 1)
        })
    }

    /// One object for the default streams of all threads, made at their first use.
    pub fn per_thread_stream(&mut self, call: Value) -> ObjectId {
        let known = self.per_thread_stream;
        let id = known.unwrap_or_else(|| self.at(None, call, Kind::Handle, MAIN));
        *self.per_thread_stream.insert(id)
    }

    /// Lets the host objects of a word escape if there are too many, so that it need not list them.
    pub fn bounded(&mut self, mut word: Word) -> Word {
        if word.targets.len() <= MAX_TARGETS {
            return word;
        }
        let is_on_host = |id: ObjectId| self[id].kind != Kind::Device;
        let on_host: Vec<ObjectId> = word.objects().filter(|&id| is_on_host(id)).collect();
        if on_host.len() <= MAX_TARGETS {
            return word;
        }
        word.targets.retain(|&(id, _)| !is_on_host(id));
        self.escape(on_host, Cause::Size);
        word.join(&Word::unknown(Cause::Size))
    }

    pub fn find(&self, context: Option<Context>, site: Value) -> Option<ObjectId> {
        self.by_site.get(&(context, site)).copied()
    }

    pub fn leads_to_device(&self, word: &Word) -> bool {
        word.objects().any(|id| self[id].leads_to_device)
    }

    /// Hands these objects, and all that they ever point to, to unseen code.
    pub fn escape(&mut self, objects: impl IntoIterator<Item = ObjectId>, cause: Cause) {
        let mut pending: Vec<ObjectId> = objects.into_iter().collect();
        while let Some(id) = pending.pop() {
            let object = &mut self.all[id.0];
            if object.escaped.is_none() {
                object.escaped = Some(cause);
                self.changed |= matches!(object.kind, Kind::Global | Kind::Stack | Kind::Heap);
                self.escaped_functions.extend(object.site.as_function());
                pending.extend(object.ever.words().flat_map(Word::objects));
            }
        }
    }

    pub fn escape_contents(&mut self, bytes: &Bytes, cause: Cause) {
        self.escape(bytes.words().flat_map(Word::objects), cause);
    }

    /// Lets every entry point write these objects, and all that they ever point to.
    pub fn share(&mut self, objects: impl IntoIterator<Item = ObjectId>) {
        let mut pending: Vec<ObjectId> = objects.into_iter().collect();
        while let Some(id) = pending.pop() {
            let object = &mut self.all[id.0];
            if !object.is_shared && matches!(object.kind, Kind::Global | Kind::Stack | Kind::Heap) {
                object.is_shared = true;
                self.changed = true;
                pending.extend(object.ever.words().flat_map(Word::objects));
            }
        }
    }
}
