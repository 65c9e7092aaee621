//! What a check found, as a summary and as one source file for each failure.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Variant};
use crate::generate::{self, Kernel, Math};
use crate::tools;

/// The summary lists no more failures than this.
const LISTED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fault {
    /// ptxas or the driver refused it, or it did not run to its end.
    Broken,
    SmallerBlock,
    TooManyRegisters,
    NewSpills,
    OtherOperations,
    OtherBits,
    /// The generator's fault: stock's results vary, are not finite, or are all as they were.
    PoorKernel,
}

impl Fault {
    fn describe(self) -> &'static str {
        match self {
            Self::Broken => "do not assemble or run",
            Self::SmallerBlock => "launch only smaller blocks",
            Self::TooManyRegisters => "pass the limit on registers",
            Self::NewSpills => "spill more",
            Self::OtherOperations => "fuse or divide otherwise",
            Self::OtherBits => "give other bits",
            Self::PoorKernel => "are poor tests",
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Finding {
    kernel: Kernel,
    variant: Variant,
    options: String,
    fault: Fault,
    detail: String,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Results {
    /// Whether new spills are only counted.
    pub allows_spills: bool,
    kernels: usize,
    /// How many kernels have other PTX than stock's, in each variant.
    changed: BTreeMap<Variant, usize>,
    changed_at_all: usize,
    /// How many builds were compared with stock; on a GPU, once for each launch.
    pub comparisons: usize,
    findings: Vec<Finding>,
}

impl Results {
    pub fn of(batch: &Batch) -> Self {
        let changed = batch.builds[1..].iter().map(|build| {
            (
                build.variant,
                build
                    .first_with_code
                    .iter()
                    .filter(|&&first| first > 0)
                    .count(),
            )
        });
        let kernels = batch.kernels.len();
        Self {
            kernels,
            changed: changed.collect(),
            changed_at_all: (0..kernels)
                .filter(|&kernel| batch.new_builds(kernel).count() > 0)
                .count(),
            ..Self::default()
        }
    }

    /// Records a fault for every variant that has this build's code.
    pub fn record(
        &mut self,
        batch: &Batch,
        kernel: usize,
        build: usize,
        fault: Fault,
        detail: &str,
    ) {
        let sharing = batch
            .builds
            .iter()
            .filter(|other| other.first_with_code[kernel] == build);
        for other in sharing.take(if build == 0 { 1 } else { usize::MAX }) {
            self.findings.push(Finding {
                kernel: batch.kernels[kernel].clone(),
                variant: other.variant,
                options: format!("{}{}", other.variant.options(), batch.options),
                fault,
                detail: detail.to_owned(),
            });
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.kernels += other.kernels;
        self.changed_at_all += other.changed_at_all;
        self.comparisons += other.comparisons;
        for (variant, count) in other.changed {
            *self.changed.entry(variant).or_default() += count;
        }
        self.findings.extend(other.findings);
        self.findings
            .sort_by_key(|finding| (finding.kernel.seed, finding.variant));
        self
    }

    /// Why a finding breaks no promise, if it does not.
    fn excuse(&self, finding: &Finding) -> Option<&'static str> {
        match finding.fault {
            Fault::OtherBits | Fault::OtherOperations if finding.kernel.math == Math::Fast => {
                Some("under -ffast-math")
            }
            Fault::NewSpills if self.allows_spills => Some("without ptxas="),
            Fault::PoorKernel if self.has_few_poor_kernels() => Some("up to one in a hundred"),
            _ => None,
        }
    }

    fn has_few_poor_kernels(&self) -> bool {
        let is_poor = |finding: &&Finding| finding.fault == Fault::PoorKernel;
        100 * self.findings.iter().filter(is_poor).count() <= self.kernels
    }

    fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| self.excuse(finding).is_none())
    }

    /// A plugin that changes nothing does not pass.
    pub fn passed(&self) -> bool {
        self.changed_at_all > 0 && self.failures().count() == 0
    }

    /// Writes each kernel with a finding, and says in it what was found and how to build it.
    pub fn save_kernels(&self, folder: &Path) -> Result<()> {
        for findings in self
            .findings
            .chunk_by(|one, other| one.kernel.seed == other.kernel.seed)
        {
            let kernel = &findings[0].kernel;
            let alone = std::slice::from_ref(kernel);
            let flag = kernel.math.flag().unwrap_or_default();
            let mut notes = format!("clang++ -O3 --cuda-device-only {flag}\n");
            for Finding {
                variant,
                options,
                detail,
                ..
            } in findings
            {
                notes += &format!("{} (PTX_LOAD_OPT='{options}'): {detail}\n", variant.name());
            }
            if findings
                .iter()
                .any(|finding| finding.variant == Variant::Plan)
            {
                notes += &format!("plan.toml:\n{}", generate::plan_file(alone));
            }
            let notes: String = notes
                .lines()
                .map(|line| format!("// {}\n", line.trim_end()))
                .collect();
            let is_excused = findings
                .iter()
                .all(|finding| self.excuse(finding).is_some());
            let kind = if is_excused { "allowed" } else { "failed" };
            let path = folder.join(kind).join(format!("{}.cu", kernel.name()));
            tools::write(&path, notes + &generate::source_file(alone))?;
        }
        Ok(())
    }
}

fn by_variant(counts: &BTreeMap<Variant, usize>) -> String {
    let each = counts
        .iter()
        .map(|(variant, count)| format!("{} {count}", variant.name()));
    each.collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Finding {
            kernel,
            variant,
            detail,
            ..
        } in self.failures().take(LISTED)
        {
            let detail = detail.lines().next().unwrap_or_default();
            writeln!(out, "{}, {}: {detail}", kernel.name(), variant.name())?;
        }
        let (kernels, changed) = (self.kernels, self.changed_at_all);
        writeln!(
            out,
            "{kernels} kernels, {changed} changed ({})",
            by_variant(&self.changed)
        )?;
        if self.comparisons > 0 {
            writeln!(out, "{} comparisons with stock", self.comparisons)?;
        }
        let mut groups = BTreeMap::<_, (BTreeSet<u64>, BTreeMap<Variant, usize>)>::new();
        for finding in &self.findings {
            let (seeds, counts) = groups
                .entry((self.excuse(finding), finding.fault))
                .or_default();
            seeds.insert(finding.kernel.seed);
            *counts.entry(finding.variant).or_default() += 1;
        }
        for ((excuse, fault), (seeds, counts)) in groups {
            let verdict = excuse.map_or("FAILED".to_owned(), |excuse| format!("allowed {excuse}"));
            writeln!(
                out,
                "{verdict}: {} {} ({})",
                seeds.len(),
                fault.describe(),
                by_variant(&counts)
            )?;
        }
        match changed {
            0 => writeln!(out, "FAILED: the plugin changed nothing"),
            _ => Ok(()),
        }
    }
}
