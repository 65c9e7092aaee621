//! The words for what the round before the tags has done.

use super::{Remark, RemarkKind};
use crate::analysis::given::Source;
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
    }
}
