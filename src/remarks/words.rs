//! The words for each cause, with what the user can do about it.

use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Reveals;
use crate::analysis::flow::MAX_LOOPS;
use crate::analysis::summary::MAX_ROOTS;
use crate::llvm::{Op, Spot, Value};
use crate::options::Guards;
use crate::plan::cost::Loss;
use crate::plan::function::{Skip, Unsuitable};
use crate::plan::legality::Illegal;
use crate::plan::limits::MAX_FUNCTION_SIZE;
use crate::plan::misses::{Narrow, Unguarded, Untagged};
use crate::plan::room::Hazard;
use crate::plan::verify::Violation;
use crate::plan::versioning::Refusal;

/// A reason, and a remedy.
pub(crate) type Words = (String, Option<&'static str>);

const RESTRICT_OR_FACTS: &str = "use __restrict__ or facts=FILE";

fn with(reason: impl Into<String>, remedy: &'static str) -> Words {
    (reason.into(), Some(remedy))
}

fn alone(reason: impl Into<String>) -> Words {
    (reason.into(), None)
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
        (Op::Br | Op::Switch, _) => "the branch".to_owned(),
        _ => "an instruction".to_owned(),
    };
    Spot::of(Some(instruction))
        .own
        .map_or(what.clone(), |at| format!("{what} at line {}", at.line))
}

fn rounding(sum: String) -> Words {
    with(
        format!("it might change how {sum} is rounded"),
        "write the fused operations with fma() or __fmul_rn()",
    )
}

fn illegal(memory: &Memory<'_>, cause: Illegal) -> Words {
    let name = |at: Value| describe(memory, at);
    match cause {
        Illegal::Shape => with(
            "its control flow or its bounds are too irregular",
            "use one counter and one bound",
        ),
        Illegal::Uncopyable(by) => with(
            format!("{} must not be copied", name(by)),
            "move it out of the loop",
        ),
        Illegal::Uncrossable(by) => with(
            format!("{} must not be passed", name(by)),
            "move it out of the loop",
        ),
        Illegal::UnknownExit(branch) => with(
            format!(
                "{} depends on values that are not known in advance",
                name(branch)
            ),
            "compute the number of iterations first",
        ),
        Illegal::Blocked(load, by) => (
            format!(
                "the loads of `{}` cannot pass {}",
                memory.name_accessed(load),
                name(by)
            ),
            (memory.name_accessed(load) != memory.name_accessed(by))
                .then_some("use __restrict__ if they never overlap"),
        ),
        Illegal::Limit(what, most) => with(
            format!("there are more than {most} {what}"),
            "split the code, or use __restrict__",
        ),
        Illegal::Hopeless => alone("its guard could never pass"),
        Illegal::Forbidden => with(
            "nothing is proved that would make it faster, and guards are off",
            "use guards=profitable or __restrict__",
        ),
        Illegal::Rounding(sum) => rounding(name(sum)),
    }
}

pub(super) fn loss(cause: Loss) -> Words {
    match cause {
        Loss::Short => alone("it has too few iterations"),
        Loss::Unprofitable => alone("a guard would cost more than it gains"),
        Loss::Registers {
            lacks_bounds: false,
        } => with(
            "its registers would leave room for fewer threads",
            "time it with a `depth` in a plan file",
        ),
        Loss::Registers { lacks_bounds: true } => with(
            "its registers might keep large blocks from launching",
            "state the block size with __launch_bounds__",
        ),
        Loss::Words { needed, allowed } => alone(format!(
            "it takes {needed} words, and {allowed} are allowed"
        )),
        Loss::Large => alone("its batch has too many instructions"),
        Loss::Uneven => alone("its batches would not stay aligned"),
        Loss::NotWhole => alone("one batch can be the whole loop"),
        Loss::Measured => alone("ptxas gave it too many registers"),
        Loss::Gated => with(
            "loads decide where the loop ends, so none is read before its turn",
            "use read-ahead",
        ),
        Loss::Unreadable => alone("it would read ahead beyond one aligned vector"),
        Loss::Untradable => alone(
            "that takes whole vectors of global memory which each lane is sure to reach, and a GPU and PTX version with warp masks",
        ),
        Loss::NoWindows => alone("it has no row to realign"),
        Loss::Outranked => alone("a better one fits"),
    }
}

pub(crate) fn refusal(memory: &Memory<'_>, cause: Refusal) -> Words {
    match cause {
        Refusal::Illegal(cause) => illegal(memory, cause),
        Refusal::Lost(cause) => loss(cause),
    }
}

fn unguarded(memory: &Memory<'_>, cause: Unguarded) -> String {
    match cause {
        Unguarded::Off => "guards are off".into(),
        Unguarded::CannotTell => "no guard can tell".into(),
        Unguarded::Refused(cause) => refusal(memory, cause).0,
        Unguarded::Costly => loss(Loss::Unprofitable).0,
    }
}

pub(super) fn untagged(memory: &Memory<'_>, guards: Guards, cause: Untagged) -> Words {
    let name = |at: Value| describe(memory, at);
    let overlap = |by: Value, cause: Unguarded| {
        format!("may overlap {}, and {}", name(by), unguarded(memory, cause))
    };
    match cause {
        Untagged::Polled => alone("it is volatile or atomic"),
        Untagged::MaybeNotGlobal => with(
            "it may not be in global memory",
            "pass the pointer as a kernel argument, or use guards=always",
        ),
        Untagged::Callers => with(
            "a caller may pass memory that the launch writes",
            "use __restrict__ on the kernel's pointers, or let the function be inlined",
        ),
        Untagged::Outside(by) => {
            let whose = match memory.effect(by).reveals {
                Reveals::PreviousGrid => "the previous grid",
                _ => "other blocks, other grids or the host",
            };
            with(
                format!("{} may reveal writes by {whose}", name(by)),
                "use __ldg where the data cannot change",
            )
        }
        Untagged::Rewritten(by) => alone(format!("the kernel writes it too, in {}", name(by))),
        Untagged::Unpredictable(by) => with(overlap(by, Unguarded::CannotTell), RESTRICT_OR_FACTS),
        Untagged::Overlap(by, cause) if guards == Guards::Always => {
            with(overlap(by, cause), RESTRICT_OR_FACTS)
        }
        Untagged::Overlap(by, cause) => {
            with(overlap(by, cause), "use guards=always or __restrict__")
        }
    }
}

pub(super) fn narrow(memory: &Memory<'_>, load: Value, cause: Narrow) -> Words {
    const UNPROVED: &str = "their alignment is not proved";
    match cause {
        Narrow::Between(by, cause) => with(
            format!(
                "{} lies between them, and {}",
                describe(memory, by),
                unguarded(memory, cause)
            ),
            "use __restrict__, or load them together",
        ),
        Narrow::Unaligned(cause) => with(
            format!("{UNPROVED}, and {}", unguarded(memory, cause)),
            "use assume-align=16, facts=FILE or an aligned type",
        ),
        Narrow::Deciding { may_read_ahead } => (
            loss(Loss::Gated).0,
            loss(Loss::Gated).1.filter(|_| may_read_ahead),
        ),
        Narrow::Blocked(by) => illegal(memory, Illegal::Blocked(load, by)),
        Narrow::Conditional => alone("they do not run in every iteration"),
        Narrow::Coalesced => alone("neighbouring threads load the neighbouring elements"),
        Narrow::Unproved => alone(UNPROVED),
        Narrow::Scattered => alone("no two of them are adjacent"),
    }
}

pub(super) fn unsuitable(cause: Unsuitable) -> Words {
    match cause {
        Unsuitable::ManyLoops => with(
            format!("the function has more than {MAX_LOOPS} loops"),
            "split it",
        ),
        Unsuitable::Irreducible => with(
            "the function has a cycle with two entries",
            "do not jump into loops",
        ),
    }
}

fn hazard(hazard: Hazard) -> (&'static str, &'static str) {
    const WAITS: &str =
        "it may wait for other blocks, which more registers could keep from running";
    match hazard {
        Hazard::UnknownCallee => (
            "it calls a function whose registers are not known here, so no bound on its own could be kept",
            "define the callee in this file, or link with LTO",
        ),
        Hazard::MayWait { has_callees: true } => {
            (WAITS, "let its callees be inlined, and use ptxas=PROGRAM")
        }
        Hazard::MayWait { has_callees: false } => (WAITS, "use ptxas=PROGRAM"),
        Hazard::ManyRegisters => (
            "its registers might keep large blocks from launching",
            "use ptxas=PROGRAM, or state the block size with __launch_bounds__",
        ),
    }
}

/// `name` describes an instruction of the function.
pub(crate) fn skip(cause: Skip, name: impl Fn(Value) -> String) -> Words {
    match cause {
        Skip::Unoptimizable => alone("it is marked optnone or naked"),
        Skip::Declined => alone("the plan says so"),
        Skip::TooLarge => alone(format!("it has more than {MAX_FUNCTION_SIZE} instructions")),
        Skip::TooComplex => alone(format!(
            "it has more than {MAX_ROOTS} parameters or pointers, or too long a chain of pointers"
        )),
        Skip::Exported => with(
            "code outside this file may call it, and have no room for more registers",
            "define it in the file of its kernels, or link with LTO",
        ),
        Skip::Hazard(cause) => {
            let (reason, remedy) = hazard(cause);
            with(reason, remedy)
        }
        Skip::Unrolling { sum, is_measured } => with(
            format!(
                "how {} is rounded depends on whether ptxas unrolls its loop",
                name(sum)
            ),
            match is_measured {
                true => "give the loop `#pragma unroll 1`",
                false => "give the loop `#pragma unroll 1`, or use ptxas=PROGRAM",
            },
        ),
        Skip::Rounding(sum) => rounding(name(sum)),
        Skip::Unsound(Violation(rule)) => with(
            format!("its plan failed verification, as {rule}"),
            "this is a fault of ptx-load-opt, and the code is as it was",
        ),
    }
}
