//! Says what a function does with each pointer that it receives: as data, in remarks, or for
//! `print<ptx-memory>`.

use std::fmt;

use indexmap::IndexSet;

use super::Run;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Reveals;
use crate::analysis::invariance::Invariance;
use crate::analysis::kernels::Kernels;
use crate::analysis::roots::{Root, RootSet};
use crate::analysis::summary::Summaries;
use crate::llvm::{Block, Function, Loop, Module, Workspace};
use crate::plan::legality::attributes::{is_read, is_written};
use crate::plan::limits::MAX_FUNCTION_SIZE;
use crate::remarks::{Remark, RemarkKind, Remarks};

/// A kernel, and the pointers that it receives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its name in the IR, and in a plan.
    pub symbol: String,
    /// How many parameters it has, of any type.
    pub parameters: usize,
    /// In the order of the parameters. Empty if the kernel is past the optimizer's limits on size.
    pub pointers: Vec<Pointer>,
}

/// A pointer parameter, or a pointer inside a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pointer {
    /// As remarks name it: `x`, `argument 1` or `view+8`.
    pub name: String,
    /// The number of its parameter, from zero.
    pub parameter: usize,
    /// For a pointer inside its parameter, at which byte, if that is known.
    pub offset: Option<u64>,
    pub access: Access,
}

/// What a kernel, with its callees, may do through a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Unused,
    Read,
    Written,
    ReadAndWritten,
}

impl Kernel {
    #[doc(hidden)]
    pub fn all(module: Module) -> Vec<Kernel> {
        let (workspace, summaries) = (Workspace::default(), Summaries::compute(module));
        let describe = |kernel: Function| {
            let mut pointers = Vec::new();
            if kernel.instructions().nth(MAX_FUNCTION_SIZE).is_none()
                && !summaries.conduct(kernel).is_too_complex
            {
                let memory = Memory::new(workspace.analyze(kernel), &summaries, None);
                let roots = received(&memory).into_iter();
                pointers.extend(roots.filter_map(|root| Pointer::of(&memory, root)));
            }
            Kernel {
                symbol: kernel.name(),
                parameters: kernel.parameters().len(),
                pointers,
            }
        };
        defined_kernels(module).into_iter().map(describe).collect()
    }
}

impl Pointer {
    fn of(memory: &Memory<'_>, root: Root) -> Option<Pointer> {
        Some(Pointer {
            name: memory.name_of(root),
            parameter: root.parameter()?,
            offset: match root {
                Root::Member(_, offset) => offset,
                _ => None,
            },
            access: Access::of(memory, root),
        })
    }

    /// Its name in a plan. A number holds even where the compiler discards names, as clang does.
    pub fn key(&self) -> String {
        match self.offset {
            Some(offset) => format!("{}+{offset}", self.parameter),
            None => self.parameter.to_string(),
        }
    }
}

impl Access {
    fn of(memory: &Memory<'_>, root: Root) -> Access {
        match (is_read(memory, root), is_written(memory, root)) {
            (true, true) => Access::ReadAndWritten,
            (true, false) => Access::Read,
            (false, true) => Access::Written,
            (false, false) => Access::Unused,
        }
    }

    pub fn reads(self) -> bool {
        matches!(self, Access::Read | Access::ReadAndWritten)
    }

    pub fn writes(self) -> bool {
        matches!(self, Access::Written | Access::ReadAndWritten)
    }
}

impl fmt::Display for Access {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Access::Unused => "unused",
            Access::Read => "read",
            Access::Written => "written",
            Access::ReadAndWritten => "read and written",
        })
    }
}

pub fn defined_kernels(module: Module) -> Vec<Function> {
    let kernels = Kernels::find(module);
    let is_defined = |each: &Function| kernels.is_kernel(*each) && !each.is_declaration();
    module.functions().filter(is_defined).collect()
}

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

pub fn remark(memory: &Memory<'_>, remarks: &mut Remarks) {
    for root in received(memory)
        .into_iter()
        .filter(|_| memory.launch.is_some())
    {
        remarks.emit(
            memory.function,
            None,
            Remark::new(
                RemarkKind::Fact,
                "Pointer",
                Access::of(memory, root).to_string(),
            )
            .about(Some(memory.name_of(root))),
        );
    }
}

pub(super) fn print(run: &Run<'_>) {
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
        for (key, count) in run.launch_size(function).known() {
            eprintln!("  {key}: at most {count}");
        }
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
                Access::of(&memory, root),
                invariant.unwrap_or_default()
            );
        }
        print_loops(&memory);
    }
}

/// Says of each loop whether the lanes of a warp stay together in it.
fn print_loops(Memory { analyses, flow, .. }: &Memory<'_>) {
    let loops = flow
        .order
        .iter()
        .filter_map(|&block| analyses.loop_of(block));
    for (number, each) in IndexSet::<Loop>::from_iter(loops).into_iter().enumerate() {
        let is_uniform = |block: Block| {
            let choice = block.terminator().operands().next();
            block.successors().len() < 2 || choice.is_some_and(|it| analyses.is_uniform(it))
        };
        let branches = match each.blocks().into_iter().all(is_uniform) {
            true => "all lanes take the same branches",
            false => "lanes may diverge",
        };
        eprintln!("  loop {number}: {branches}");
    }
}
