//! Orders the kernels by the time that `measure` found them to take.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ptx_load_opt_protocol::LAST_MEASUREMENT;
use ptx_load_opt_timer::files;
use serde::Deserialize;

use super::schema::{Kernel, Report};
use crate::names;

const VERSION: u32 = 1;

/// The part of that command's JSON which is needed here.
#[derive(Deserialize)]
pub struct Measurement {
    #[serde(skip)]
    path: PathBuf,
    version: u32,
    kernels: Vec<Timed>,
}

#[derive(Deserialize)]
struct Timed {
    symbol: String,
    source: Option<PathBuf>,
    microseconds: f64,
    share: f64,
}

fn read_one(path: &Path) -> Result<Measurement> {
    let (name, text) = (path.display(), files::read_text(path)?);
    let read: Measurement = serde_json::from_str(&text)
        .with_context(|| format!("{name} is not what `measure --json` writes"))?;
    ensure!(
        read.version == VERSION,
        "{name} has version {}, but this ptx-load-opt reads version {VERSION}",
        read.version
    );
    let path = path.to_owned();
    Ok(Measurement { path, ..read })
}

pub fn read(paths: &[PathBuf]) -> Result<Vec<Measurement>> {
    paths.iter().map(|path| read_one(path)).collect()
}

/// Those that were left in these folders of saved modules, the newest first.
pub fn find<'a>(folders: impl Iterator<Item = &'a Path>) -> Vec<Measurement> {
    let paths = folders.map(|folder| folder.join(LAST_MEASUREMENT));
    let dated = paths.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    let warn = |error: &anyhow::Error| eprintln!("warning: {error:#}");
    let newest_first = BTreeSet::from_iter(dated).into_iter().rev();
    newest_first
        .filter_map(|(_, path)| read_one(&path).inspect_err(warn).ok())
        .collect()
}

impl Measurement {
    /// The program may have been built elsewhere, so of namesakes, the one whose path ends most alike.
    fn of(&self, kernel: &Kernel) -> Option<&Timed> {
        let (symbol, own) = (names::in_ptx(&kernel.symbol), &kernel.file);
        let likeness = |timed: &Timed| {
            let Some(source) = &timed.source else {
                return 1;
            };
            let parts = source.iter().rev().zip(own.iter().rev());
            parts.take_while(|(a, b)| a == b).count()
        };
        let namesakes = self.kernels.iter().filter(|timed| timed.symbol == symbol);
        let best = namesakes.max_by_key(|timed| likeness(timed))?;
        (likeness(best) > 0).then_some(best)
    }
}

/// Each kernel takes its time from the first measurement that has it.
pub fn order(report: &mut Report, measurements: &[Measurement], were_named: bool) {
    for kernel in &mut report.kernels {
        let found = measurements
            .iter()
            .find_map(|it| Some((it.of(kernel)?, &it.path)));
        let Some((timed, path)) = found else {
            continue;
        };
        (kernel.microseconds, kernel.share) = (Some(timed.microseconds), Some(timed.share));
        if !report.times.contains(path) {
            report.times.push(path.clone());
        }
    }
    if were_named && report.times.is_empty() {
        eprintln!("warning: --times has none of these kernels");
    }
    let time = |kernel: &Kernel| kernel.microseconds.unwrap_or(-1.0);
    report.kernels.sort_by(|a, b| time(b).total_cmp(&time(a)));
}
