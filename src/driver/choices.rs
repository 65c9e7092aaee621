//! Matches a plan file to the functions of a module.

use std::collections::HashMap;

use super::{Run, pointers};
use crate::analysis::aliasing::Memory;
use crate::llvm::{Function, Value};
use crate::plan::choices::KernelChoices;
use crate::plan::file::Entry;
use crate::plan::policy::keys_of;
use crate::remarks::{Remark, RemarkKind, Remarks};

pub fn assign(run: &Run<'_>, remarks: &mut Remarks) -> HashMap<Function, Entry> {
    let mut assigned = HashMap::new();
    let mut absent = Vec::new();
    for (name, entry) in &run.job.plan.kernels {
        let Some(function) = run
            .module
            .function(name)
            .filter(|function| !function.is_declaration())
        else {
            absent.push(format!("`{name}`"));
            continue;
        };
        let keys: Vec<String> = pointers::received(&run.memory(function))
            .into_iter()
            .flat_map(|root| keys_of(function, root))
            .collect();
        for key in entry
            .choices
            .arguments
            .keys()
            .filter(|key| !keys.contains(key))
        {
            run.module.report_warning(&format!(
                "ptx-load-opt: the plan names `{key}` of `{name}`, whose pointers are: {}",
                keys.join(", ")
            ));
        }
        assigned.insert(function, entry.clone());
    }
    // One plan serves all files of a program, so this is no warning.
    let first = run
        .module
        .functions()
        .find(|function| run.launches.contains_key(function));
    if let Some(kernel) = first.filter(|_| !absent.is_empty()) {
        let text = format!(
            "the plan also names what this file does not define: {}",
            absent.join(", ")
        );
        remarks.emit(
            kernel,
            None,
            Remark::new(RemarkKind::Fact, "OtherKernels", text),
        );
    }
    assigned
}

/// A caller's choices, in terms of the parameters of the function that it calls.
pub fn inherited(memory: &Memory<'_>, choices: &KernelChoices, call: Value) -> KernelChoices {
    let of_argument = |(index, argument): (usize, Value)| {
        Some((
            index.to_string(),
            choices.of_root(memory.function, memory.roots.of(argument).only()?)?,
        ))
    };
    KernelChoices {
        arguments: call
            .call_arguments()
            .into_iter()
            .enumerate()
            .filter_map(of_argument)
            .collect(),
        ..choices.clone()
    }
}
