//! The remedies that a miss may have, and their words in each language.
//!
//! A cause only names the levers that are worth a trial. The driver offers a remedy once a trial has
//! shown it to change the very access that the remark is about.

use crate::analysis::language::Language;

/// One thing that a user can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    ProfitableGuards,
    AllGuards,
    ReadAhead,
    AssumeNoalias,
    AssumeAlign,
    Depth,
    Lanes,
    /// `noalias` on every pointer parameter of a kernel.
    Restrict,
    /// The source tags the load itself.
    ReadOnlyLoad,
    LaunchBounds,
    NoUnrolling,
}

pub(crate) const ALIGNMENT: u64 = 16;
pub(crate) const DEPTH: u32 = 4;
pub(crate) const LANES: i64 = 4;
pub(crate) const BLOCK_SIZE: u32 = 256;

/// Changes that are made together.
pub(crate) type Remedy = &'static [Change];

/// Remedies that stand in for each other, of which only the first that works is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lever {
    /// Allows guards that pay.
    Guards,
    /// Also those that do not.
    CostlyGuards,
    /// Shows that nothing writes what is loaded.
    Unwritten,
    ReadOnlyLoad,
    Distinct,
    Aligned,
    DistinctAndAligned,
    ReadAhead,
    LaunchBounds,
    Depth,
    Lanes,
    NoUnrolling,
}

impl Lever {
    pub fn remedies(self, language: Language) -> &'static [Remedy] {
        use Change::*;
        match self {
            Lever::Guards => &[&[ProfitableGuards]],
            Lever::CostlyGuards => &[&[ProfitableGuards], &[AllGuards]],
            Lever::Unwritten if language == Language::Julia => &[&[ReadOnlyLoad], &[AssumeNoalias]],
            Lever::Unwritten => &[&[Restrict], &[AssumeNoalias], &[ReadOnlyLoad]],
            Lever::ReadOnlyLoad => &[&[ReadOnlyLoad]],
            Lever::Distinct => &[&[Restrict], &[AssumeNoalias]],
            Lever::Aligned => &[&[AssumeAlign]],
            Lever::DistinctAndAligned => &[
                &[Restrict],
                &[AssumeNoalias],
                &[Restrict, AssumeAlign],
                &[AssumeNoalias, AssumeAlign],
            ],
            Lever::ReadAhead => &[&[ReadAhead]],
            Lever::LaunchBounds => &[&[LaunchBounds]],
            Lever::Depth => &[&[Depth]],
            Lever::Lanes => &[&[Lanes]],
            Lever::NoUnrolling => &[&[NoUnrolling]],
        }
    }
}

impl Change {
    /// `None` if the language has no such thing. `is_partly_made` if some parameters have `noalias`.
    pub fn words(self, language: Language, is_partly_made: bool) -> Option<String> {
        use Language::*;
        let other = if is_partly_made { "other " } else { "" };
        Some(match (self, language) {
            (Change::ProfitableGuards, _) => "guards=profitable".into(),
            (Change::AllGuards, _) => "guards=always".into(),
            (Change::ReadAhead, _) => "read-ahead".into(),
            (Change::AssumeNoalias, _) => "assume-noalias if no pointers overlap".into(),
            (Change::AssumeAlign, _) => {
                format!("assume-align={ALIGNMENT} if all pointers are so aligned")
            }
            (Change::Depth, _) => format!("`depth = {DEPTH}` in a plan"),
            (Change::Lanes, _) => format!("`lanes = {LANES}` in a plan"),
            (Change::Restrict, Cuda) => format!("__restrict__ on the kernel's {other}parameters"),
            (Change::Restrict, OpenCl) => format!("restrict on the kernel's {other}parameters"),
            (Change::Restrict, Mlir) => format!("llvm.noalias on the kernel's {other}arguments"),
            (Change::ReadOnlyLoad, Cuda) => "__ldg if the data cannot change".into(),
            (Change::ReadOnlyLoad, Julia) => "CUDA.Const if the data cannot change".into(),
            (Change::LaunchBounds, Cuda) => {
                format!("__launch_bounds__({BLOCK_SIZE}) if no block is larger")
            }
            (Change::LaunchBounds, Julia) => {
                format!("maxthreads={BLOCK_SIZE} if no block is larger")
            }
            (Change::NoUnrolling, Cuda | OpenCl) => "`#pragma unroll 1` on the loop".into(),
            (
                Change::Restrict
                | Change::ReadOnlyLoad
                | Change::LaunchBounds
                | Change::NoUnrolling,
                _,
            ) => return None,
        })
    }
}
