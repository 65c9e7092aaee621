//! The words for what the round before the tags has done.

use super::remedies::Lever;
use super::words::{self, Words};
use super::{Remark, RemarkKind};
use crate::analysis::given::Source;
use crate::llvm::Spot;
use crate::plan::legality::reshape::nests::Obstacle;
use crate::plan::limits::MAX_LOOP_SIZE;
use crate::plan::nests::Refusal;
use crate::plan::reshapes::{Reshape, Reshaped};

/// The remark, with the source of the fact behind it.
pub(super) fn remark(Reshaped { site, what }: &Reshaped) -> (Remark, Option<Source>) {
    let name = &site.pointer;
    let kind = if site.is_load { "load" } else { "store" };
    let done = |title: &'static str, text: String| Remark::new(RemarkKind::Done, title, text);
    let guarded = |remark: Remark, tests: &[&str]| {
        let guard = tests.iter().map(|&test| test.to_owned()).collect();
        (Remark { guard, ..remark }, Some(Source::Guard))
    };
    match *what {
        Reshape::Aligned(bytes, source) => {
            let bits = 8 * bytes;
            let text = format!("widened the parts of a {kind} of `{name}` to {bits} bits");
            (done("Widened", text), Some(source))
        }
        Reshape::Joined(count) => {
            let text = format!("joined {count} byte loads of `{name}`");
            (done("Widened", text), Some(Source::Proof))
        }
        Reshape::Plain => {
            let text = format!("took a load of `{name}` out of assembly");
            (done("Tagged", text), Some(Source::Proof))
        }
        Reshape::WideCopy { realigns } => {
            let text = format!("widened the copy or fill of `{name}` to 128 bits");
            let tests = [
                "it is long enough and overwrites no source",
                "its sides are aligned alike",
            ];
            guarded(
                done("Widened", text),
                &tests[..if realigns { 1 } else { 2 }],
            )
        }
        Reshape::Unmasked(bytes) => {
            let text = format!("widened a masked {kind} of `{name}` to {} bits", 8 * bytes);
            guarded(
                done("Widened", text),
                &["its mask is full", "it is aligned"],
            )
        }
        Reshape::Array(bytes) => {
            let text = format!("kept a local array of {bytes} bytes from `{name}` in registers");
            (done("Promoted", text), Some(Source::Proof))
        }
        Reshape::Forwarded => {
            let text = format!("replaced a load of `{name}` by the value that was stored there");
            (done("Promoted", text), Some(Source::Proof))
        }
        Reshape::Promoted {
            ref others,
            writes_through,
        } => {
            let stored = if writes_through { "as before" } else { "once" };
            let text = format!("kept `{name}` in a register, and stored it {stored}");
            let apart = |other: &String| format!("`{other}` and `{name}` do not overlap");
            let guard = Vec::from_iter(others.iter().map(apart));
            let source = if guard.is_empty() {
                Source::Proof
            } else {
                Source::Guard
            };
            (
                Remark {
                    guard,
                    ..done("Promoted", text)
                },
                Some(source),
            )
        }
        Reshape::Unpromoted(cause, ref at) => {
            let text = format!("`{name}` not kept in a register: {}", unpromoted(cause, at));
            (Remark::new(RemarkKind::Missed, "NotPromoted", text), None)
        }
    }
}

pub(super) fn unpromoted(cause: Refusal, at: &Spot) -> Words {
    let line = (at.own.as_ref()).map_or(String::new(), |at| format!(" at line {}", at.line));
    let reason = match cause {
        Refusal::Illegal(obstacle, _) => match obstacle {
            Obstacle::Pinned => format!("an instruction{line} must not be copied or passed"),
            Obstacle::Touches => format!("an access{line} may touch it, and no guard can tell"),
            Obstacle::Writes => format!("a load may read it, and the write{line} cannot be undone"),
            Obstacle::Steered => format!("a load may read it, and steers an instruction{line}"),
            Obstacle::Rounding => format!("it might change how a sum{line} is rounded"),
        },
        Refusal::Forbidden => "a load may read it, and guards are off".into(),
        Refusal::Costly => "a guard would cost more than it gains".into(),
        Refusal::Shared => "the threads of a warp may take turns at it".into(),
        Refusal::Large => format!("there are more than {MAX_LOOP_SIZE} instructions around it"),
    };
    words::with(reason, &[Lever::Guards, Lever::Distinct])
}
