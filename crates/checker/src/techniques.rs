//! The plugin's transforms, as far as they show in its output and in a run.

use crate::llvm::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Technique {
    FastCopy,
    Gate,
    EarlyLoad,
    Reload,
    ReadAhead,
    Pipeline,
    Lookahead,
    Prefetch,
    Cooperation,
    Pool,
    Peel,
}

/// Each with its word in an expectation, and how the name of a block that does it starts.
const KNOWN: [(Technique, &str, Option<&str>); 11] = [
    (Technique::FastCopy, "fast", Some("ptx.fast")),
    (Technique::Gate, "gate", Some("ptx.gate")),
    (Technique::EarlyLoad, "early", Some("ptx.early")),
    (Technique::Reload, "reload", Some("ptx.reload")),
    (Technique::ReadAhead, "read-ahead", None),
    (Technique::Pipeline, "pipeline", Some("ptx.next")),
    (Technique::Lookahead, "lookahead", Some("ptx.lookahead")),
    (Technique::Prefetch, "prefetch", Some("ptx.prefetch")),
    (Technique::Cooperation, "cooperate", Some("ptx.group")),
    (Technique::Pool, "pool", Some("ptx.group.pool")),
    (Technique::Peel, "peel", Some("ptx.peel")),
];
/// Reading ahead has no block. Its remark says this, and the machine sees it happen.
const READS_AHEAD: &str = "ahead to the end of an aligned vector";

impl Technique {
    pub fn all() -> impl Iterator<Item = Self> {
        KNOWN.iter().map(|known| known.0)
    }

    pub fn name(self) -> &'static str {
        KNOWN[self as usize].1
    }

    /// The bits of those that a block of this name does.
    pub fn of_block(name: &str) -> u64 {
        let starts = |start: Option<&str>| start.is_some_and(|start| name.starts_with(start));
        let done = KNOWN.iter().filter(|known| starts(known.2));
        done.fold(0, |bits, known| bits | known.0.bit())
    }

    pub fn bit(self) -> u64 {
        1 << self as u32
    }
}

/// What one case exercised, with a bit for each technique.
#[derive(Clone, Copy, Default)]
pub(crate) struct Coverage {
    pub emitted: u64,
    /// In a launch that was compared.
    pub entered: u64,
}

pub(crate) fn emitted(output: &Module, remarks: &[String]) -> u64 {
    let blocks = output
        .functions()
        .into_iter()
        .flat_map(|function| function.blocks());
    let reads_ahead = remarks.iter().any(|remark| remark.contains(READS_AHEAD));
    let first = u64::from(reads_ahead) * Technique::ReadAhead.bit();
    blocks.fold(first, |bits, block| {
        bits | Technique::of_block(&block.name())
    })
}
