//! What a kernel does that bears on running it again.

use std::collections::BTreeSet;

use ptx_load_opt_protocol::{Behaviour, Slot, Variables};

use super::in_ptx;
use crate::analysis::roots::{Root, RootSet};
use crate::analysis::summary::Summaries;
use crate::driver::namesakes::stable_name;
use crate::llvm::{Function, Module, Value, space};

const POINTER_BYTES: usize = 8;

pub struct Description {
    /// Its name in a plan, without a file.
    pub plan_name: String,
    /// Another file may have a kernel of that name.
    pub is_private: bool,
    /// Why it cannot be run again.
    pub obstacle: Option<String>,
    pub behaviour: Behaviour,
    /// Its results may hold, or depend on, the addresses of its module's variables and functions.
    pub uses_addresses: bool,
    /// Of its whole module.
    pub variables: Variables,
}

/// Whether a variable is in device memory, and the host or a kernel may write it.
pub(super) fn can_change(variable: Value) -> bool {
    let spaces = [space::GENERIC, space::GLOBAL, space::CONSTANT].map(Some);
    spaces.contains(&variable.ty().address_space())
        && !variable.is_fixed_variable()
        && !variable.name().starts_with("llvm.")
}

fn changing_variables(module: Module) -> impl Iterator<Item = String> {
    let changing = module.globals().filter(|&variable| can_change(variable));
    changing.map(|variable| in_ptx(&variable.name()))
}

fn obstacle(call: Value) -> Option<String> {
    let name = match (call.assembly(), call.callee()) {
        (Some((text, _)), _) if text.contains("sust.") || text.contains("sured.") => {
            return Some("it writes a surface".into());
        }
        (Some((text, _)), _) if crate::analysis::assembly::calls(&text) => {
            return Some("its inline assembly makes a call".into());
        }
        (Some(_), _) => return None,
        (None, None) => return Some("it calls through a pointer".into()),
        (None, Some(callee)) if callee.is_declaration() => callee.name(),
        (None, Some(_)) => return None,
    };
    match &*name {
        "vprintf" => Some("it calls printf, and would print again".into()),
        "malloc" | "free" => Some("it uses the device's heap".into()),
        // It ends the program's use of the GPU, so a real launch that ended did not call it.
        "__assertfail" => None,
        _ if name.starts_with("llvm.nvvm.sust") => Some("it writes a surface".into()),
        _ if name.starts_with("llvm.") || name.starts_with("__nvvm_") => None,
        _ if name.contains("LaunchDevice") => Some("it launches other grids".into()),
        _ => Some(format!("it calls {name}, which is in another file")),
    }
}

/// Where the parameters hold the pointer that a root stands for; nowhere for another kind of root.
fn slots(kernel: Function, root: Root) -> Vec<Slot> {
    let (parameter, offsets) = match root {
        Root::Parameter(parameter) => (parameter, vec![0]),
        Root::Member(parameter, Some(offset)) => (parameter, vec![offset]),
        Root::Member(parameter, None) => {
            let (module, value) = (kernel.module(), kernel.parameters()[parameter]);
            let ty = kernel.by_value_type(parameter).unwrap_or(value.ty());
            let words = (0..module.allocation_size(ty).unwrap_or(0)).step_by(POINTER_BYTES);
            let is_pointer = |&at: &u64| module.scalar_at(ty, at).is_some_and(|at| at.is_pointer());
            (parameter, words.filter(is_pointer).collect())
        }
        _ => return Vec::new(),
    };
    let slot = |offset| Slot {
        parameter,
        offset: offset as usize,
    };
    offsets.into_iter().map(slot).collect()
}

/// `kernel` is in a module that holds only what it needs; `original` is in the `whole` one.
pub(super) fn describe(kernel: Function, original: Function) -> Description {
    let (alone, whole) = (kernel.module(), original.module());
    let summaries = Summaries::compute(alone);
    let summary = summaries.of(kernel);
    let accessed = [&summary.reads, &summary.polls, &summary.writes];
    let pointers: BTreeSet<Slot> = (accessed.into_iter().flat_map(RootSet::iter))
        .flat_map(|root| slots(kernel, root))
        .collect();
    let is_elsewhere = |root: Root| {
        root == Root::Unknown || root.parameter().is_some() && slots(kernel, root).is_empty()
    };
    let behaviour = Behaviour {
        pointers: pointers.into_iter().collect(),
        variables: changing_variables(alone).collect(),
        writes_elsewhere: summary.writes.iter().any(is_elsewhere),
        reads_elsewhere: (summary.reads.iter().chain(summary.polls.iter())).any(is_elsewhere),
        may_wait: summaries.conduct(kernel).may_wait,
    };
    let is_addressed = |function: Function| {
        let mut users = function.as_value().users();
        function != kernel && users.any(|user| user.callee() != Some(function))
    };
    let follows_pointers = behaviour.writes_elsewhere || behaviour.reads_elsewhere;
    let instructions = alone.functions().flat_map(Function::instructions);
    let symbol = original.name();
    Description {
        plan_name: stable_name(&symbol).to_owned(),
        is_private: original.as_value().is_module_private() || stable_name(&symbol) != symbol,
        obstacle: instructions.filter(|at| at.is_call()).find_map(obstacle),
        uses_addresses: alone.functions().any(is_addressed)
            || (summary.escaped.iter()).any(|root| matches!(root, Root::Variable(_)))
            || follows_pointers && !behaviour.variables.is_empty(),
        variables: Variables {
            names: changing_variables(whole).collect(),
            uses_heap: (whole.function("malloc")).is_some_and(|at| at.as_value().is_used()),
        },
        behaviour,
    }
}
