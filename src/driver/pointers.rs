//! Says what a function does with each pointer that it receives, in remarks or for `print<ptx-memory>`.

use indexmap::IndexSet;

use super::Run;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Reveals;
use crate::analysis::invariance::Invariance;
use crate::analysis::roots::{Root, RootSet};
use crate::plan::arguments::{is_read, is_written};
use crate::remarks::{Remark, RemarkKind, Remarks};

/// The pointer parameters, and the pointers inside parameters that are used.
pub fn received(memory: &Memory<'_>) -> IndexSet<Root> {
    let parameters = memory
        .function
        .parameters()
        .into_iter()
        .filter_map(|parameter| memory.roots.of(parameter).only());
    let used = memory
        .summary()
        .reads
        .iter()
        .chain(memory.summary().writes.iter());
    let mut roots: IndexSet<Root> = parameters
        .filter(|root| matches!(root, Root::Parameter(_)))
        .chain(used.filter(|root| root.parameter().is_some()))
        .collect();
    roots.sort_by_key(|root| (root.parameter(), root.slot()));
    roots
}

fn usage(memory: &Memory<'_>, root: Root) -> &'static str {
    match (is_read(memory, root), is_written(memory, root)) {
        (true, true) => "read and written",
        (true, false) => "read",
        (false, true) => "written",
        (false, false) => "unused",
    }
}

pub fn remark(memory: &Memory<'_>, remarks: &mut Remarks) {
    for root in received(memory)
        .into_iter()
        .filter(|_| memory.launch.is_some())
    {
        remarks.emit(
            memory.function,
            None,
            Remark::new(RemarkKind::Fact, "Pointer", usage(memory, root))
                .about(Some(memory.name_of(root))),
        );
    }
}

pub fn print(run: &Run<'_>) {
    for function in run
        .module
        .functions()
        .filter(|function| !function.is_declaration())
    {
        let memory = run.memory(function);
        let invariance = Invariance::new(&memory);
        let sees = match memory.summary().reveals {
            Reveals::Nothing => "its own thread",
            Reveals::Block => "its block",
            Reveals::Outside | Reveals::PreviousGrid => "anyone",
        };
        eprintln!(
            "{} {}: sees the writes of {sees}",
            if memory.launch.is_some() {
                "kernel"
            } else {
                "function"
            },
            function.name()
        );
        for root in received(&memory) {
            let escapes = if memory.has_escaped(root) {
                ", escapes"
            } else {
                ""
            };
            let invariant = invariance
                .of_roots(&RootSet::from_iter([root]))
                .map(|source| format!(", invariant ({source})"));
            eprintln!(
                "  {}: {}{escapes}{}",
                memory.name_of(root),
                usage(&memory, root),
                invariant.unwrap_or_default()
            );
        }
    }
}
