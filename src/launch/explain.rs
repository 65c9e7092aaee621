//! The wording of remarks about launches.

use std::cell::RefCell;
use std::collections::HashMap;

use super::trace::Cause;
use crate::analysis::given::Slot;
use crate::llvm::{Function, Value};

/// Arguments count from zero, as in the facts file.
pub fn argument(slot: Slot) -> String {
    match slot.offset {
        0 => format!("argument {}", slot.parameter),
        offset => format!(
            "the pointer at byte {offset} of argument {}",
            slot.parameter
        ),
    }
}

fn is_inlined_stub(call: Value) -> bool {
    (call.callee()).is_some_and(|callee| callee.name().starts_with("cudaLaunchKernel"))
}

/// Names calls by their line or, without debug info, by their rank among the calls like them.
#[derive(Default)]
pub struct Places {
    /// The rank of a call from one, and the number of calls like it. Filled a function at a time.
    ranks: RefCell<HashMap<Value, (usize, usize)>>,
}

impl Places {
    fn rank(&self, call: Value) -> (usize, usize) {
        let mut ranks = self.ranks.borrow_mut();
        if !ranks.contains_key(&call) {
            let mut groups: HashMap<(Option<Function>, Option<Value>), Vec<Value>> = HashMap::new();
            for other in call.function().instructions().filter(|at| at.is_call()) {
                let kernel = other.operands().next().filter(|_| is_inlined_stub(other));
                groups
                    .entry((other.callee(), kernel))
                    .or_default()
                    .push(other);
            }
            for alike in groups.values() {
                let numbered = alike.iter().zip(1..);
                ranks.extend(numbered.map(|(&other, rank)| (other, (rank, alike.len()))));
            }
        }
        ranks[&call]
    }

    fn place(&self, call: Value) -> String {
        let function = call.function().name();
        let outer = call.inlined_at().filter(|_| is_inlined_stub(call));
        if let Some((file, line)) = outer.or(call.location().map(|at| (at.file, at.line))) {
            return format!("at {file}:{line} in {function}");
        }
        match self.rank(call) {
            (_, 1) => format!("in {function}"),
            (rank, count) => format!("in {function} (number {rank} of {count})"),
        }
    }

    /// Names a launch by the calls that lead to it.
    pub fn launch(&self, path: &[Value]) -> String {
        let places: Vec<String> = path.iter().map(|&call| self.place(call)).collect();
        format!("the launch {}", places.join(", called "))
    }

    pub fn call(&self, call: Value) -> String {
        match call.callee() {
            Some(callee) => format!("the call of {} {}", callee.name(), self.place(call)),
            None => format!("an indirect call {}", self.place(call)),
        }
    }

    /// Completes "it depends on …" and "it escapes through …".
    pub fn cause(&self, cause: Cause) -> String {
        match cause {
            Cause::Untraced => "a value that is not traced".to_owned(),
            Cause::Call(at) => self.call(at),
            Cause::Entry(function) => format!("the unseen callers of {}", function.name()),
            Cause::Visible(symbol) => format!("{}, which unseen code can use", symbol.name()),
            Cause::Memory => "memory that the device or other code can reach".to_owned(),
            Cause::Argument => "a kernel argument that is no device pointer".to_owned(),
            Cause::Size => "a table or struct that is too large to follow".to_owned(),
        }
    }
}
