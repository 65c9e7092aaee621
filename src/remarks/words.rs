//! The words for each cause, with the levers that may mend it.

use std::fmt;

use super::remedies::Lever;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Reveals;
use crate::analysis::flow::MAX_LOOPS;
use crate::analysis::summary::MAX_ROOTS;
use crate::llvm::{Op, Spot, Value};
use crate::plan::cost::Loss;
use crate::plan::function::{Skip, Unsuitable};
use crate::plan::legality::Illegal;
use crate::plan::legality::writes::{MAX_WRITERS, Untestable};
use crate::plan::limits::MAX_FUNCTION_SIZE;
use crate::plan::misses::{Narrow, Unguarded, Untagged};
use crate::plan::room::Hazard;
use crate::plan::verify::Violation;
use crate::plan::versioning::Refusal;

pub(crate) struct Words {
    pub reason: String,
    /// Why no guard makes up for that.
    pub unguarded: Option<String>,
    pub levers: &'static [Lever],
}

impl fmt::Display for Words {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.reason)?;
        (self.unguarded.iter()).try_for_each(|why| write!(out, ", and {why}"))
    }
}

pub(super) fn with(reason: impl Into<String>, levers: &'static [Lever]) -> Words {
    Words {
        reason: reason.into(),
        unguarded: None,
        levers,
    }
}

fn alone(reason: impl Into<String>) -> Words {
    with(reason, &[])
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
    alone(format!("it might change how {sum} is rounded"))
}

fn illegal(memory: &Memory<'_>, cause: Illegal) -> Words {
    let name = |at: Value| describe(memory, at);
    match cause {
        Illegal::Shape => alone("its control flow or its bounds are too irregular"),
        Illegal::Uncopyable(by) => alone(format!("{} must not be copied", name(by))),
        Illegal::Uncrossable(by) => alone(format!("{} must not be passed", name(by))),
        Illegal::UnknownExit(branch) => with(
            format!(
                "{} depends on values that are not known in advance",
                name(branch)
            ),
            &[Lever::ReadAhead, Lever::Distinct],
        ),
        Illegal::Blocked(load, by) => with(
            format!(
                "the loads of `{}` cannot pass {}",
                memory.name_accessed(load),
                name(by)
            ),
            &[Lever::Distinct],
        ),
        Illegal::Limit(what, most) => with(
            format!("there are more than {most} {what}"),
            &[Lever::Distinct],
        ),
        Illegal::Hopeless => alone("its guard could never pass"),
        Illegal::Forbidden => with(
            "nothing is proved that would make it faster, and guards are off",
            &[Lever::Guards, Lever::DistinctAndAligned],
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
            &[Lever::Depth],
        ),
        Loss::Registers { lacks_bounds: true } => hazard(Hazard::ManyRegisters),
        Loss::Words { needed, allowed } => alone(format!(
            "it takes {needed} words, and {allowed} are allowed"
        )),
        Loss::Large => alone("its batch has too many instructions"),
        Loss::Uneven => alone("its batches would not stay aligned"),
        Loss::NotWhole => alone("one batch can be the whole loop"),
        Loss::Measured => alone("ptxas gave it too many registers"),
        Loss::Gated => with(
            "loads decide where the loop ends, so none is read before its turn",
            &[Lever::ReadAhead],
        ),
        Loss::Unreadable => alone("it would read ahead beyond one aligned vector"),
        Loss::Untradable => alone("no row may be moved by other lanes"),
        Loss::FewVectors => alone("a batch has too few whole vectors of a row"),
        Loss::Branching => alone("it gains nothing in a loop with branches"),
        Loss::Declined => alone("the plan says so"),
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

/// Adds why no guard makes up for a reason, if that is known.
fn unguarded(memory: &Memory<'_>, words: Words, cause: Unguarded) -> Words {
    let why = match cause {
        Unguarded::Unknown => return words,
        Unguarded::Off => "guards are off".into(),
        Unguarded::Unsuitable(cause) => unsuitable(cause).reason,
        Unguarded::Refused(Refusal::Lost(Loss::Short)) => {
            "its loop is too short for a guard".into()
        }
        Unguarded::Refused(Refusal::Lost(Loss::Measured | Loss::Registers { .. })) => {
            "a guard would take too many registers".into()
        }
        Unguarded::Refused(Refusal::Illegal(Illegal::Blocked(..) | Illegal::Hopeless))
        | Unguarded::Untestable(Untestable::Hopeless) => "no guard could show them apart".into(),
        Unguarded::Refused(Refusal::Illegal(Illegal::Rounding(sum))) => {
            format!(
                "a guard might change how {} is rounded",
                describe(memory, sum)
            )
        }
        Unguarded::Refused(cause) => refusal(memory, cause).reason,
        Unguarded::Loose => "no guard can know its address".into(),
        Unguarded::Conditional => "the load runs only under a condition".into(),
        Unguarded::Untestable(Untestable::ManyWriters) => {
            format!("there are more than {MAX_WRITERS} stores")
        }
        Unguarded::Untestable(Untestable::Unbounded(by)) => match describe(memory, by) {
            by if words.reason.ends_with(&by) => "no guard can know where that writes".into(),
            by => format!("no guard can know where {by} writes"),
        },
        Unguarded::ManyTests(most) => format!("a guard would take more than {most} tests"),
        Unguarded::Skewed(bytes) => {
            format!("threads are {bytes} bytes apart, so not all can be aligned")
        }
        Unguarded::SeldomAligned => "a test of alignment would seldom pass".into(),
        Unguarded::Costly => loss(Loss::Unprofitable).reason,
    };
    Words {
        unguarded: Some(why),
        ..words
    }
}

pub(super) fn untagged(memory: &Memory<'_>, cause: Untagged) -> Words {
    let name = |at: Value| describe(memory, at);
    match cause {
        Untagged::Polled => alone("it is volatile or atomic"),
        Untagged::MaybeNotGlobal(cause) => {
            let words = with("it may not be in global memory", &[Lever::CostlyGuards]);
            unguarded(memory, words, cause)
        }
        Untagged::Callers => with(
            "a caller may pass memory that the launch writes",
            &[Lever::Unwritten],
        ),
        Untagged::Outside(by) => {
            let whose = match memory.effect(by).reveals {
                Reveals::PreviousGrid => "the previous grid",
                _ => "other blocks, other grids or the host",
            };
            with(
                format!("{} may reveal writes by {whose}", name(by)),
                &[Lever::ReadOnlyLoad],
            )
        }
        Untagged::Rewritten(by) => alone(format!("the kernel writes it too, in {}", name(by))),
        Untagged::Overlap(by, cause) => {
            let levers = &[Lever::CostlyGuards, Lever::Unwritten];
            unguarded(
                memory,
                with(format!("may overlap {}", name(by)), levers),
                cause,
            )
        }
    }
}

pub(super) fn narrow(memory: &Memory<'_>, load: Value, cause: Narrow) -> Words {
    const UNPROVED: &str = "their alignment is not proved";
    let between = |by: Value| {
        let reason = format!("{} lies between them", describe(memory, by));
        with(reason, &[Lever::Guards, Lever::DistinctAndAligned])
    };
    let unproved = || with(UNPROVED, &[Lever::Guards, Lever::Aligned]);
    match cause {
        Narrow::Between(by, cause) => unguarded(memory, between(by), cause),
        Narrow::Parted(by) => between(by),
        Narrow::Unaligned(cause) => unguarded(memory, unproved(), cause),
        Narrow::Deciding => loss(Loss::Gated),
        Narrow::Blocked(by) => illegal(memory, Illegal::Blocked(load, by)),
        Narrow::Conditional => alone("they do not run in every iteration"),
        Narrow::Coalesced => alone("neighbouring threads load the neighbouring elements"),
        Narrow::Unproved => unproved(),
        Narrow::Limited => loss(Loss::Declined),
        Narrow::Alone => with("a batch has only one iteration", &[Lever::Depth]),
        Narrow::Drifting => alone("they would not stay aligned from batch to batch"),
        Narrow::Scattered => alone("no two of them are adjacent"),
    }
}

pub(super) fn unsuitable(cause: Unsuitable) -> Words {
    alone(match cause {
        Unsuitable::ManyLoops => format!("the function has more than {MAX_LOOPS} loops"),
        Unsuitable::Irreducible => "the function has a cycle with two entries".into(),
    })
}

fn hazard(hazard: Hazard) -> Words {
    const WAITS: &str =
        "it may wait for other blocks, which more registers could keep from running";
    // That is no remedy, as it cannot be tried without ptxas, which rejects most such changes.
    const UNCOUNTED: &str = "and no ptxas= is there to count them";
    match hazard {
        Hazard::UnknownCallee => {
            alone("it calls a function whose registers are not known in this file")
        }
        Hazard::MayWait { has_callees: true } => alone(WAITS),
        Hazard::MayWait { has_callees: false } => alone(format!("{WAITS}, {UNCOUNTED}")),
        Hazard::ManyRegisters => with(
            format!("its registers might keep large blocks from launching, {UNCOUNTED}"),
            &[Lever::LaunchBounds],
        ),
    }
}

/// `name` describes an instruction of the function.
pub(crate) fn skip(cause: Skip, name: impl Fn(Value) -> String) -> Words {
    match cause {
        Skip::Unoptimizable => alone("it is marked optnone or naked"),
        Skip::Declined => loss(Loss::Declined),
        Skip::TooLarge => alone(format!("it has more than {MAX_FUNCTION_SIZE} instructions")),
        Skip::TooComplex => alone(format!(
            "it has more than {MAX_ROOTS} parameters or pointers, or too long a chain of pointers"
        )),
        Skip::Exported => {
            alone("code outside this file may call it, and have no room for more registers")
        }
        Skip::Hazard(cause) => hazard(cause),
        Skip::Unrolling { sum } => with(
            format!(
                "how {} is rounded depends on whether ptxas unrolls its loop",
                name(sum)
            ),
            &[Lever::NoUnrolling],
        ),
        Skip::Rounding(sum) => rounding(name(sum)),
        Skip::Unsound(Violation(rule)) => alone(format!(
            "its plan failed verification, as {rule}; this is a fault of ptx-load-opt, and the code is as it was"
        )),
    }
}
