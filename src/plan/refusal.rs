//! Why a region gets no fast copy, as data and in words.

use crate::analysis::aliasing::Memory;
use crate::llvm::{Op, Value};

#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Shape,
    Pinned(Value),
    /// This branch depends on what no guard can know.
    UnknownExit(Value),
    /// A load cannot pass a store.
    Blocked(Value, Value),
    /// There are more of these than the limit.
    Limit(&'static str, usize),
    /// The guard could never pass.
    Hopeless,
    /// It would need a test, under `guards=never`.
    Forbidden,
    /// It might change which product this sum is fused with.
    Rounding(Value),
    /// It needs registers that the function may not have.
    Registers {
        lacks_bounds: bool,
    },
    Short,
    Unprofitable,
}

/// How a remark names an instruction that stands in the way.
pub fn describe(memory: &Memory<'_>, instruction: Value) -> String {
    let what = match (instruction.op(), instruction.callee()) {
        (_, Some(callee)) => format!("the call of `{}`", callee.name()),
        _ if instruction.assembly().is_some() => "inline assembly".to_owned(),
        _ if instruction.is_volatile() => format!(
            "the volatile access through `{}`",
            memory.name_accessed(instruction)
        ),
        (Op::Store, _) if instruction.is_plain_access() => {
            format!("the store through `{}`", memory.name_accessed(instruction))
        }
        _ if instruction.address().is_some() => format!(
            "the atomic access through `{}`",
            memory.name_accessed(instruction)
        ),
        (Op::Call | Op::Invoke, _) => "an indirect call".to_owned(),
        (Op::Fence, _) => "a fence".to_owned(),
        (Op::FAdd | Op::FSub, _) => "a sum".to_owned(),
        (Op::Br, _) => "the branch".to_owned(),
        _ => "an instruction".to_owned(),
    };
    instruction
        .location()
        .map_or(what.clone(), |at| format!("{what} at line {}", at.line))
}

impl Refusal {
    /// The reason, and what the user can do.
    pub fn words(self, memory: &Memory<'_>) -> (String, Option<&'static str>) {
        match self {
            Refusal::Shape => (
                "its control flow or its bounds are too irregular".into(),
                Some("use one counter and one bound"),
            ),
            Refusal::Pinned(by) => (
                format!("{} must not be copied or passed", describe(memory, by)),
                Some("move it out of the loop"),
            ),
            Refusal::UnknownExit(branch) => (
                format!(
                    "{} depends on values that are not known in advance",
                    describe(memory, branch)
                ),
                Some("compute the number of iterations first"),
            ),
            Refusal::Blocked(load, by) => (
                format!(
                    "the loads of `{}` cannot pass {}",
                    memory.name_accessed(load),
                    describe(memory, by)
                ),
                (memory.name_accessed(load) != memory.name_accessed(by))
                    .then_some("use __restrict__ if they never overlap"),
            ),
            Refusal::Limit(what, most) => (
                format!("there are more than {most} {what}"),
                Some("split the code, or use __restrict__"),
            ),
            Refusal::Hopeless => ("its guard could never pass".into(), None),
            Refusal::Forbidden => (
                "nothing is proved that would make it faster, and guards are off".into(),
                Some("use guards=profitable or __restrict__"),
            ),
            Refusal::Registers {
                lacks_bounds: false,
            } => (
                "its registers would leave room for fewer threads".into(),
                Some("time it with a `depth` in a plan file"),
            ),
            Refusal::Registers { lacks_bounds: true } => (
                "its registers might keep large blocks from launching".into(),
                Some("state the block size with __launch_bounds__"),
            ),
            Refusal::Rounding(sum) => (
                format!("it might change how {} is rounded", describe(memory, sum)),
                Some("write the fused operations with fma() or __fmul_rn()"),
            ),
            Refusal::Short => ("it has too few iterations".into(), None),
            Refusal::Unprofitable => ("a guard would cost more than it gains".into(), None),
        }
    }
}
