//! Traces the pointers of every launch back to their allocations, by abstract interpretation.
//!
//! # Why the result is sound
//!
//! Every object of a run has one name: the chain of calls that made it. A [`word::Word`] lists
//! the names that a value may point into, and says whether it may be anything else. Two pointers
//! with no name in common lie in different allocations. An operation that is not modelled keeps
//! the names of its operands and may be anything else, so no address is ever forgotten.
//!
//! An object *escapes* when unseen code or the device could learn its address, at any time in the
//! run. Its contents are then unknown, whatever is stored in it escapes too, and an untraced
//! pointer can only lead to such an object.
//!
//! `main` runs once, and its memory is followed statement by statement, into every call and along
//! every exception edge. Each other *entry point* (a constructor, a function whose address has
//! escaped, one that is visible outside, one that is too deep or too costly) may run at any time on
//! any thread. It sees everything that an object ever holds, and an object that it writes is seen
//! that way by everyone. All entry points are traced again until nothing new escapes or is shared,
//! and only that last round counts.
//!
//! [`streams`] extends this to the launches that unseen code could capture and edit, [`arrays`] to
//! arrays of structs, and [`reuse`] and [`work`] bound the cost.
//!
//! It is assumed that the program does not use uninitialized, freed or failed allocations, and
//! that pointer arithmetic stays within its object.

mod arrays;
mod body;
mod bytes;
mod calls;
mod costs;
mod evaluate;
mod extents;
mod flow;
mod launches;
pub mod library;
mod memory;
mod number;
mod objects;
mod recursion;
mod reuse;
mod selectors;
mod state;
mod streams;
mod word;
mod work;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

pub use self::launches::{Launch, MAX_POINTERS, Pointer};
pub use self::objects::{ObjectId, Objects};
pub use self::word::Cause;

use self::body::Body;
use self::bytes::{Bytes, WORD};
use self::costs::{Costs, Savings};
use self::flow::Frame;
use self::objects::{Context, Kind, MAIN};
use self::reuse::KnownCalls;
use self::selectors::Selectors;
use self::word::Word;
use super::program::Program;
use crate::llvm::{Function, Value};

/// Each attempt after the first saves more work than the one before.
const MAX_ATTEMPTS: usize = 8;

/// How often the trace starts afresh because it found new selectors.
const MAX_REFINEMENTS: usize = 4;

/// Why a trace has no result.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    WorkLimit,
    /// A call that can return more than once.
    Reentry(Value),
}

pub struct Trace {
    pub launches: Vec<Launch>,
    pub objects: Objects,
    pub savings: Savings,
}

/// The caller's context or the entry point's number, the site, and the iteration.
type ContextKey = (Result<Context, usize>, Value, Vec<(usize, i64)>);

struct Tracer<'a> {
    program: &'a Program,
    savings: Savings,
    costs: Costs,
    bodies: HashMap<Function, Rc<Body>>,
    selectors: Selectors,
    /// The sites of short arrays whose elements an earlier trace could not tell apart.
    blurred_sites: HashSet<Value>,
    /// An array was folded, so the current entry point must start again.
    is_void: bool,
    objects: Objects,
    contexts: IndexSet<ContextKey>,
    /// The entry points besides `main`, each with the first argument if it is known.
    entries: IndexMap<(Function, bool), Word>,
    /// The number of the entry point being traced.
    entry: usize,
    frames: Vec<Frame>,
    known_calls: KnownCalls,
    launches: Vec<Launch>,
    /// The work already charged for the facts and remarks of each stub.
    paid_for_results: HashMap<Function, usize>,
}

pub fn trace(program: &Program) -> Result<Trace, Stop> {
    let mut savings = Savings::default();
    for _ in 0..MAX_ATTEMPTS {
        let mut tracer = Tracer::new(program, savings.clone());
        match tracer.refine() {
            Err(Stop::WorkLimit) if savings.increase(program, &tracer.costs) => {}
            result => return result.map(|trace| with_short_arrays_folded(program, trace)),
        }
    }
    Err(Stop::WorkLimit)
}

fn with_short_arrays_folded(program: &Program, trace: Trace) -> Trace {
    let blurred = (trace.objects.blurred_arrays.iter()).map(|&id| &trace.objects[id]);
    let mut tracer = Tracer::new(program, trace.savings.clone());
    (tracer.blurred_sites).extend(
        blurred
            .filter(|array| array.leads_to_device)
            .map(|array| array.site),
    );
    match tracer.blurred_sites.is_empty() {
        true => trace,
        false => tracer.refine().unwrap_or(trace),
    }
}

/// The launches in functions that nothing calls, as if each parameter were a new allocation.
pub fn trace_alone(program: &Program, functions: &[Function]) -> Vec<Launch> {
    let mut tracer = Tracer::new(program, Savings::default());
    tracer.declare_symbols();
    for &function in functions {
        let mut arguments = Vec::new();
        for parameter in function.parameters() {
            let word = match parameter.ty().is_pointer() {
                true => Word::address(tracer.objects.at(None, parameter, Kind::Device, MAIN)),
                false => Word::unknown(Cause::Entry(function)),
            };
            arguments.push(tracer.register(parameter, word));
        }
        if tracer.run_entry(MAIN, function, &arguments).is_err() {
            break;
        }
    }
    tracer.launches
}

impl<'a> Tracer<'a> {
    fn new(program: &'a Program, savings: Savings) -> Tracer<'a> {
        work::restart(program.work_limit);
        Tracer {
            program,
            blurred_sites: HashSet::new(),
            is_void: false,
            savings,
            costs: Costs::default(),
            bodies: HashMap::new(),
            selectors: Selectors::default(),
            objects: Objects::default(),
            contexts: IndexSet::new(),
            entries: IndexMap::new(),
            entry: MAIN,
            frames: Vec::new(),
            known_calls: KnownCalls::default(),
            launches: Vec::new(),
            paid_for_results: HashMap::new(),
        }
    }

    /// Each trace is sound alone; a later one knows more selectors.
    fn refine(&mut self) -> Result<Trace, Stop> {
        let mut known = 0;
        let mut best = self.settle()?;
        for _ in 0..MAX_REFINEMENTS {
            if std::mem::replace(&mut known, self.selectors.count()) == known {
                break;
            }
            match self.settle() {
                Ok(finer) => best = finer,
                Err(_) => break,
            }
        }
        Ok(best)
    }

    fn settle(&mut self) -> Result<Trace, Stop> {
        self.entries.clear();
        self.declare_symbols();
        loop {
            self.objects.changed = false;
            self.launches.clear();
            if let Some(main) = self.program.main {
                self.run_entry(MAIN, main, &[])?;
            }
            for index in 0.. {
                for function in std::mem::take(&mut self.objects.escaped_functions) {
                    if self.program.matters_as_entry(function) {
                        self.entries.entry((function, false)).or_default();
                    }
                }
                let Some((&(function, is_known), argument)) = self.entries.get_index(index) else {
                    break;
                };
                let known = is_known.then(|| Bytes::filled(WORD, argument.clone()));
                self.run_entry(MAIN + 1 + index, function, known.as_slice())?;
            }
            log::debug!("launch trace: a round ended after {} steps", work::steps());
            work::check()?;
            if !self.objects.changed {
                return Ok(Trace {
                    launches: std::mem::take(&mut self.launches),
                    objects: std::mem::take(&mut self.objects),
                    savings: self.savings.clone(),
                });
            }
        }
    }

    fn declare_symbols(&mut self) {
        let module = self.program.module;
        for function in module.functions() {
            self.objects
                .at(None, function.as_value(), Kind::Function, MAIN);
        }
        let mut defined = Vec::new();
        for global in module.globals() {
            let initializer = global.initializer();
            let is_fixed = global.is_constant_global() && global.has_final_initializer();
            let kind = if is_fixed {
                Kind::Constant
            } else {
                Kind::Global
            };
            let id = self.objects.at(None, global, kind, MAIN);
            defined.extend(initializer.map(|initializer| (id, initializer)));
        }
        for &(id, initializer) in &defined {
            let initial = Rc::new(self.constant(initializer));
            self.objects[id].ever = initial.clone();
            self.objects[id].initial = initial;
        }
        for (id, _) in defined {
            let initial = self.objects[id].initial.clone();
            self.escape_kernels(&initial);
            // A large initializer may have let it escape before it had contents.
            if let Some(cause) = self.objects[id].escaped {
                self.objects.escape_contents(&initial, cause);
            }
        }
        for &symbol in &self.program.visible {
            let address = self.constant(symbol);
            self.objects
                .escape_contents(&address, Cause::Visible(symbol));
        }
    }

    fn run_entry(
        &mut self,
        entry: usize,
        function: Function,
        arguments: &[Bytes],
    ) -> Result<(), Stop> {
        self.entry = entry;
        let key = (Err(entry), function.as_value(), Vec::new());
        let context = self.contexts.insert_full(key).0;
        loop {
            self.known_calls.forget();
            let frame = Frame {
                function,
                call: None,
                context,
                is_guarded: false,
                locals: BTreeSet::new(),
                recursion: None,
            };
            for (_, result) in self.run(frame, Rc::default(), arguments)?.returned {
                self.objects
                    .escape_contents(&result, Cause::Entry(function));
            }
            if !std::mem::take(&mut self.is_void) {
                return Ok(());
            }
        }
    }

    /// Makes an entry point of a global object's destructor, without letting the object escape.
    fn call_at_exit(&mut self, function: Function, argument: &Word) -> Option<()> {
        let is_global = |id| self.objects[id].kind == Kind::Global;
        let takes_pointer = matches!(function.parameters()[..], [only] if only.ty().is_pointer());
        let is_plain =
            function.has_final_body() && takes_pointer && argument.objects().all(is_global);
        let known = is_plain.then(|| self.entries.entry((function, true)).or_default())?;
        let joined = known.clone().join(argument);
        self.objects.changed |= joined != *known;
        *known = joined;
        Some(())
    }
}
