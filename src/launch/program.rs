//! The boundary of a host module: where control can enter it, and what outside code can name.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::stubs::{self, Stub};
use crate::llvm::{Function, Module, Place, Value};

pub struct Program {
    pub module: Module,
    /// The steps that one attempt to trace it may take.
    pub work_limit: usize,
    pub stubs: IndexMap<Function, Stub>,
    pub main: Option<Function>,
    /// The symbols that unseen code can name.
    pub visible: Vec<Value>,
    /// Functions of a whole program that nothing calls, perhaps because every call was inlined.
    pub leftovers: Vec<Function>,
    /// Whether it may begin to capture a stream into a graph.
    pub begins_captures: bool,
    /// The symbols that lead to a kernel or to a variable that is tracked.
    touches_state: HashSet<Value>,
    /// The symbols that lead to a kernel or to the CUDA runtime.
    touches_cuda: HashSet<Value>,
}

impl Program {
    pub fn new(module: Module, is_whole: bool, work_limit: usize) -> Program {
        let stubs = stubs::find(module);
        let main = module.function("main").filter(|main| main.has_final_body());
        let (mut visible, mut variables) = (Vec::new(), Vec::new());
        // Without `main` this is a library, whose callers are unseen.
        let is_closed = is_whole && main.is_some();
        for global in module.globals() {
            let is_hidden = is_closed || global.is_module_private();
            // `llvm.*` lists constructors.
            let is_own = global.has_final_initializer()
                && !global.has_section()
                && !global.name().starts_with("llvm.");
            if !is_hidden || !is_own {
                visible.push(global);
            } else if !global.is_constant_global() {
                variables.push(global);
            }
        }
        let is_exported = |symbol: &Value| !symbol.is_module_private();
        let starts = visible.iter().copied().chain(main.map(Function::as_value));
        let reached = closure(starts, referenced_by);
        let mut leftovers = Vec::new();
        let functions = module
            .functions()
            .filter(|&f| Some(f) != main && !f.is_declaration());
        for symbol in functions
            .map(Function::as_value)
            .chain(module.aliases())
            .filter(is_exported)
        {
            let function = symbol.as_function();
            if function.is_some_and(|function| stubs.contains_key(&function)) {
                visible.extend((!is_whole).then_some(symbol));
            } else if !is_closed {
                visible.push(symbol);
            } else if !reached.contains(&symbol) && !symbol.is_defined_by_each_user() {
                match function {
                    Some(function) if may_have_been_inlined(function) => leftovers.push(function),
                    Some(_) => visible.push(symbol),
                    None => {}
                }
            }
        }
        let kernels = || stubs.keys().map(|stub| stub.as_value());
        let runtime = module.functions().filter(|f| f.name().starts_with("cuda"));
        let launching = closure(kernels(), referring_to);
        leftovers.retain(|function| launching.contains(&function.as_value()));
        Program {
            begins_captures: (module.functions()).any(|f| f.name().contains("StreamBeginCapture")),
            touches_state: closure(kernels().chain(variables), referring_to),
            touches_cuda: closure(
                kernels().chain(runtime.map(Function::as_value)),
                referring_to,
            ),
            module,
            work_limit,
            stubs,
            main,
            visible,
            leftovers,
        }
    }

    /// Whether a call from unseen code could do more than that code could do by itself.
    pub fn matters_as_entry(&self, function: Function) -> bool {
        !function.is_declaration()
            && !self.stubs.contains_key(&function)
            && self.touches_state.contains(&function.as_value())
    }

    pub fn leads_to_cuda(&self, function: Function) -> bool {
        self.touches_cuda.contains(&function.as_value())
    }
}

/// The optimizer marks each function whose address it finds unused, so the mark shows that it ran.
fn may_have_been_inlined(function: Function) -> bool {
    function.as_value().has_insignificant_address()
        && !function.has_attribute(Place::Function, "noinline")
}

fn closure(starts: impl Iterator<Item = Value>, next: fn(Value) -> Vec<Value>) -> HashSet<Value> {
    let (mut found, mut pending): (_, Vec<Value>) = (HashSet::new(), starts.collect());
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            pending.extend(next(value));
        }
    }
    found
}

/// The constants, symbols included, that a constant's definition names.
fn referenced_by(constant: Value) -> Vec<Value> {
    let code = constant
        .as_function()
        .into_iter()
        .flat_map(Function::instructions);
    let operands = code.flat_map(Value::operands).chain(constant.operands());
    operands.filter(|operand| operand.is_constant()).collect()
}

/// The constants, symbols included, whose definitions name a constant.
fn referring_to(constant: Value) -> Vec<Value> {
    let owner = |user: Value| match user.is_instruction() {
        true => user.function().as_value(),
        false => user,
    };
    constant.users().map(owner).collect()
}
