//! The wording of remarks about launches.

use super::trace::Cause;
use crate::analysis::given::Slot;
use crate::llvm::Value;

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

/// Names a call by its line or, without debug info, by its rank among the calls like it.
fn place(call: Value) -> String {
    let function = call.function();
    let is_inlined_stub = call
        .callee()
        .is_some_and(|f| f.name().starts_with("cudaLaunchKernel"));
    let outer = call.inlined_at().filter(|_| is_inlined_stub);
    if let Some((file, line)) = outer.or(call.location().map(|at| (at.file, at.line))) {
        return format!("at {file}:{line} in {}", function.name());
    }
    let kernel = |call: Value| call.operands().next().filter(|_| is_inlined_stub);
    let is_alike = |other: &Value| {
        other.is_call() && other.callee() == call.callee() && kernel(*other) == kernel(call)
    };
    let alike: Vec<Value> = function.instructions().filter(is_alike).collect();
    match alike.iter().position(|&other| other == call) {
        Some(rank) if alike.len() > 1 => {
            format!(
                "in {} (number {} of {})",
                function.name(),
                rank + 1,
                alike.len()
            )
        }
        _ => format!("in {}", function.name()),
    }
}

/// Names a launch by the calls that lead to it.
pub fn launch(path: &[Value]) -> String {
    let places: Vec<String> = path.iter().map(|&call| place(call)).collect();
    format!("the launch {}", places.join(", called "))
}

pub fn call(call: Value) -> String {
    match call.callee() {
        Some(callee) => format!("the call of {} {}", callee.name(), place(call)),
        None => format!("an indirect call {}", place(call)),
    }
}

/// Completes "it depends on …" and "it escapes through …".
pub fn cause(cause: Cause) -> String {
    match cause {
        Cause::Untraced => "a value that is not traced".to_owned(),
        Cause::Call(at) => call(at),
        Cause::Entry(function) => format!("the unseen callers of {}", function.name()),
        Cause::Visible(symbol) => format!("{}, which unseen code can use", symbol.name()),
        Cause::Memory => "memory that the device or other code can reach".to_owned(),
        Cause::Argument => "a kernel argument that is no device pointer".to_owned(),
    }
}
