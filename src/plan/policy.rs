//! What the options and the plan file allow in one function.

use super::choices::{ArgumentChoices, KernelChoices};
use crate::analysis::aliasing::Memory;
use crate::analysis::kernels::Target;
use crate::analysis::roots::Root;
use crate::llvm::{Function, Value};
use crate::options::{Guards, Hints, Options};

pub struct Policy {
    pub guards: Guards,
    /// Off where only widening is asked for, which may still test alignment.
    pub tests_overlap: bool,
    pub hints: Hints,
    pub target: Target,
    pub choices: KernelChoices,
}

/// The names by which a plan file can mean a root.
pub fn keys_of(function: Function, root: Root) -> Vec<String> {
    let Some(index) = root.parameter() else {
        return Vec::new();
    };
    let whole: Vec<String> = function
        .parameter_name(index)
        .into_iter()
        .chain([index.to_string()])
        .collect();
    match root {
        Root::Member(_, Some(offset)) => whole
            .iter()
            .map(|name| format!("{name}+{offset}"))
            .chain(whole.clone())
            .collect(),
        _ => whole,
    }
}

impl KernelChoices {
    pub fn of_root(&self, function: Function, root: Root) -> Option<ArgumentChoices> {
        if self.arguments.is_empty() {
            return None;
        }
        keys_of(function, root)
            .iter()
            .find_map(|key| self.arguments.get(key))
            .copied()
    }
}

impl Policy {
    pub fn new(function: Function, options: &Options, choices: KernelChoices) -> Policy {
        let guards = match choices.guard {
            Some(true) => Guards::Always,
            Some(false) => Guards::Never,
            None => options.guards,
        };
        Policy {
            guards,
            tests_overlap: guards != Guards::Never,
            hints: options.hints,
            target: Target::of(function),
            choices,
        }
    }

    /// The choices for the pointer that a load or store goes through.
    pub fn of_access(&self, memory: &Memory<'_>, access: Value) -> ArgumentChoices {
        let pointer = access
            .address()
            .filter(|_| !self.choices.arguments.is_empty());
        let root = pointer.and_then(|pointer| memory.roots.of(pointer).only());
        root.and_then(|root| self.choices.of_root(memory.function, root))
            .unwrap_or_default()
    }

    /// The most bytes that one access may move.
    pub fn widest(&self, memory: &Memory<'_>, access: Value) -> i64 {
        let is_global = access
            .address()
            .is_some_and(|pointer| memory.is_global(pointer));
        let possible = if is_global {
            self.target.widest_load()
        } else {
            16
        };
        self.of_access(memory, access)
            .width
            .map_or(possible, |bits| possible.min(i64::from(bits) / 8).max(1))
    }
}
