//! The attributes that a function's pointer parameters can be given.
//!
//! `noalias` holds trivially for memory that nothing writes. On a written parameter it also speaks
//! for the other threads, so it goes only on kernels whose threads share no written memory: those
//! with no barrier and no atomic access. Nor may it let llc forward a store into arithmetic.

use std::cell::LazyCell;

use crate::analysis::aliasing::{GLOBAL, INVARIANT, Memory, weakest};
use crate::analysis::effects::Reveals;
use crate::analysis::given::Source;
use crate::analysis::invariance::Invariance;
use crate::analysis::roots::{Root, RootSet};
use crate::analysis::rounding::twins;
use crate::llvm::{Function, Place, Value};
use crate::plan::policy::Policy;

#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    pub readonly: bool,
    pub noalias: Option<Source>,
    pub align: Option<(u64, Source)>,
    /// The plan declines `.nc`, which llc would derive from `noalias` and `readonly`.
    pub drops_noalias: bool,
}

impl Attributes {
    pub(crate) fn is_news(self) -> bool {
        self.readonly || self.noalias.is_some() || self.align.is_some() || self.drops_noalias
    }
}

/// What one call shows about a pointer that it passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Passed {
    pub is_global: bool,
    pub invariant: Option<Source>,
    /// In bytes, if it exceeds what the callee knows.
    pub align: Option<u64>,
}

impl Passed {
    /// Whether the callee's parameter says all this already.
    pub(crate) fn is_known(self, callee: Function, index: usize) -> bool {
        let has = |name: &str| callee.has_attribute(Place::Parameter(index), name);
        (!self.is_global || has(GLOBAL))
            && (self.invariant.is_none() || has(INVARIANT))
            && self.align.is_none()
    }
}

/// Whether the function may write through a root, also by way of an escaped copy.
pub fn is_written(memory: &Memory<'_>, root: Root) -> bool {
    let writes = &memory.summary().writes;
    writes.contains(root) || memory.has_escaped(root) && writes.contains(Root::Unknown)
}

pub fn is_read(memory: &Memory<'_>, root: Root) -> bool {
    let reads = &memory.summary().reads;
    reads.contains(root) || memory.has_escaped(root) && reads.contains(Root::Unknown)
}

pub fn infer(
    memory: &Memory<'_>,
    invariance: &Invariance<'_>,
    policy: &Policy,
) -> Vec<(usize, Attributes)> {
    let (function, summary) = (memory.function, memory.summary());
    let is_unshared = summary.reveals == Reveals::Nothing
        && invariance
            .writers
            .iter()
            .all(|writer| writer.is_plain_access());
    let keeps_rounding = LazyCell::new(|| !twins::may_forward(memory));
    let of_parameter = |index: usize| {
        let (root, place) = (Root::Parameter(index), Place::Parameter(index));
        let has = |name: &str| function.has_attribute(place, name);
        let align = memory
            .launch
            .zip(root.slot())
            .and_then(|(given, slot)| given.alignment(slot));
        let align =
            align.filter(|&(bytes, _)| Some(bytes) > function.attribute_number(place, "align"));
        let is_closed = if memory.launch.is_some() {
            invariance.closed_launch().is_ok()
        } else {
            function.as_value().is_module_private()
        };
        let readonly = is_closed
            && !is_written(memory, root)
            && !memory.has_escaped(root)
            && ![
                "readonly",
                "readnone",
                "writeonly",
                "writable",
                "initializes",
            ]
            .into_iter()
            .any(has);
        let noalias = match is_written(memory, root) {
            _ if memory.launch.is_none()
                || !is_closed
                || has("noalias")
                || memory.has_escaped(root)
                || !memory.is_global_root(root) =>
            {
                None
            }
            false => invariance
                .of_roots(&RootSet::from_iter([root]))
                .filter(|_| is_read(memory, root)),
            true if is_unshared && *keeps_rounding => {
                let others = summary
                    .reads
                    .iter()
                    .chain(summary.writes.iter())
                    .filter(|&other| other != root);
                weakest(others.map(|other| memory.distinct(root, other)))
            }
            true => None,
        };

        let is_declined = policy
            .choices
            .of_root(function, root)
            .is_some_and(|choices| choices.nc == Some(false));
        Attributes {
            readonly,
            drops_noalias: is_declined && has("noalias"),
            noalias: noalias.filter(|_| !is_declined),
            align,
        }
    };
    let parameters = function.parameters().into_iter().enumerate();
    let pointers = parameters.filter(|&(index, parameter)| {
        parameter.ty().is_pointer() && function.by_value_type(index).is_none()
    });
    pointers
        .map(|(index, _)| (index, of_parameter(index)))
        .collect()
}

/// What a call shows about each argument, beyond what its callee knows.
pub fn passed(memory: &Memory<'_>, invariance: &Invariance<'_>, call: Value) -> Vec<Passed> {
    let Some(callee) = call.callee() else {
        return Vec::new();
    };
    let inner = memory.summaries.of(callee);
    let of_argument = |(index, argument): (usize, Value)| {
        let root = Root::Parameter(index);
        if !(inner.reads.contains(root) || inner.writes.contains(root))
            || !memory.is_global(argument)
        {
            return Passed::default();
        }
        let bytes = 1 << memory.analyses.trailing_zeros(argument, call).min(5);
        let known = callee
            .attribute_number(Place::Parameter(index), "align")
            .unwrap_or(4)
            .max(4);
        let invariant = invariance.of_roots(&memory.roots.of(argument));
        Passed {
            is_global: true,
            invariant,
            align: (bytes > known).then_some(bytes),
        }
    };
    call.call_arguments()
        .into_iter()
        .enumerate()
        .map(of_argument)
        .collect()
}
