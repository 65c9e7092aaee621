//! The plan and the table that follow from what has been measured.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use ptx_load_opt_protocol::TUNED_STAMP;
use ptx_load_opt_timer::judge::{self, LEAST_NOISE};
use ptx_load_opt_timer::plan_file::{self, Table};
use ptx_load_opt_timer::{Candidate, Record, files, table};

use crate::profile::{Profile, share};
use crate::reasons;
use crate::store::{Entry, Timings};
use crate::survey::Survey;

const NAME_WIDTH: usize = 48;

struct Row<'a> {
    profile: &'a Profile,
    entry: &'a Entry,
    /// `None` if it was not replayed.
    record: Option<&'a Record>,
    incomparable: Option<&'a String>,
    /// Its name in the plan.
    key: String,
    /// `None` for stock.
    chosen: Option<&'a Candidate>,
}

impl<'a> Row<'a> {
    /// Over stock, by the careful timing if there was one.
    fn speed_up(&self, candidate: &Candidate) -> Option<f64> {
        if candidate.ptx == self.entry.kernel.candidates[0].ptx {
            return Some(1.0);
        }
        let record = self.record?;
        let careful = record.finals.get(&candidate.ptx).map(|it| it.speed_up);
        careful.or(record.screened.get(&candidate.ptx).copied())
    }

    fn gain(&self) -> f64 {
        self.chosen.and_then(|it| self.speed_up(it)).unwrap_or(1.0)
    }

    fn stock_microseconds(&self) -> f64 {
        let relative = self.profile.relative(|sample| Some(&sample.stock));
        self.profile.microseconds() * relative.map_or(1.0, |(ratio, _)| ratio)
    }

    /// Its own candidate with the choices of a namesake's, unless that may lose or is untried.
    fn accept(&self, theirs: &Candidate) -> Option<&'a Candidate> {
        let mut candidates = self.entry.kernel.candidates.iter();
        let own = candidates.find(|own| own.entry == theirs.entry)?;
        let is_rejected = self.record?.rejected.contains_key(&own.ptx);
        (!is_rejected && self.speed_up(own)? >= 1.0 - LEAST_NOISE).then_some(own)
    }

    fn verdict(&self) -> String {
        let limit = |reason| format!(" (not searched: {reason})");
        self.choice() + &self.incomparable.map(limit).unwrap_or_default()
    }

    fn choice(&self) -> String {
        match (self.chosen, self.record.map(|record| &record.unchecked)) {
            (Some(chosen), _) => chosen.summary.clone(),
            (None, Some(Some(reason))) => format!("stock, because {reason}"),
            (None, Some(None)) => "stock".into(),
            (None, None) => format!("stock, because {}", self.profile.skipped.join("; ")),
        }
    }

    fn warn(&self) {
        let Some(record) = self.record else { return };
        let reason = |it: &'a Candidate| Some((&it.summary, record.rejected.get(&it.ptx)?));
        let candidates = self.entry.kernel.candidates.iter();
        let rejected: Vec<_> = candidates.filter_map(reason).collect();
        if let Some((summary, reason)) = rejected.first() {
            let (name, count) = (&self.profile.name, rejected.len());
            eprintln!("warning: {name}: {count} rejected, such as {summary}: {reason}");
        }
    }
}

/// With as much of its file's path as tells it from its namesakes.
fn key(entry: &Entry, all: &[&Entry]) -> String {
    let namesakes = all.iter().filter(|it| it.plan_name == entry.plan_name);
    let others: Vec<&Path> = (namesakes.map(|it| &*it.source))
        .filter(|source| *source != entry.source)
        .collect();
    let parts: Vec<_> = entry.source.components().collect();
    let mut ends = (0..parts.len())
        .rev()
        .map(|at| PathBuf::from_iter(&parts[at..]));
    let end = ends.find(|end| !others.iter().any(|other| other.ends_with(end)));
    match end.filter(|_| entry.is_private || !others.is_empty()) {
        Some(end) => format!("{}:{}", end.display(), entry.plan_name),
        None => entry.plan_name.clone(),
    }
}

/// One file that is built twice has one entry in a plan, which must suit both builds.
fn reconcile(rows: &mut [Row<'_>]) {
    for first in 0..rows.len() {
        let is_same = |row: &Row| row.key == rows[first].key;
        let group: Vec<usize> = (0..rows.len()).filter(|&at| is_same(&rows[at])).collect();
        if group.len() > 1 && group[0] == first {
            let for_all =
                |theirs| Option::from_iter(group.iter().map(|&at| rows[at].accept(theirs)));
            let agreed: Option<Vec<_>> =
                (group.iter().filter_map(|&at| rows[at].chosen)).find_map(for_all);
            for (position, &at) in group.iter().enumerate() {
                rows[at].chosen = agreed.as_ref().map(|agreed| agreed[position]);
            }
        }
    }
}

/// Merges the choices into the plan, and prints the table and any warnings.
pub fn publish(survey: &Survey<'_>, timings: &Timings, output: &Path) -> Result<()> {
    let entries: Vec<&Entry> = survey.kernels.values().flat_map(|it| &it.entry).collect();
    let mut rows = Vec::new();
    for (kernel, profile) in survey.by_time() {
        let is_left_out = profile.skipped.iter().any(|why| why == reasons::NOT_CHOSEN);
        let Some(entry) = profile.entry.as_ref().filter(|_| !is_left_out) else {
            continue;
        };
        let findings = timings.kernels.get(kernel);
        let record = findings.map(|it| &it.record);
        let timed = record.filter(|record| !record.finals.is_empty());
        let chosen = timed.map(|record| judge::chosen(&entry.kernel, record));
        rows.push(Row {
            profile,
            entry,
            record,
            incomparable: findings.and_then(|it| it.incomparable.as_ref()),
            key: key(entry, &entries),
            chosen: chosen.filter(|chosen| chosen.complexity > 0),
        });
    }
    reconcile(&mut rows);
    let card = timings.card.as_ref().map_or("no GPU", |card| &card.name);
    let table = |row: &Row| Table {
        key: Some(row.key.clone()),
        comment: plan_file::comment(
            &row.profile.name,
            &row.verdict(),
            row.chosen.map(|_| row.gain()),
        ),
        entry: row.chosen.map(|chosen| chosen.entry.clone()),
        replaces: row.record.is_some(),
    };
    plan_file::merge(output, card, rows.iter().map(table))?;
    for row in &rows {
        // Only `ptx-load-opt nvcc` makes one, and it may be on another machine.
        let stamp = File::open(row.entry.module.with_file_name(TUNED_STAMP));
        stamp.and_then(|it| it.set_modified(SystemTime::now())).ok();
    }

    rows.iter().for_each(Row::warn);
    eprintln!("Speed-ups over stock on {card}");
    eprintln!("{}", summary(&rows, survey.microseconds()).join("\n"));
    if !files::is_standard(output) {
        eprintln!("Wrote {}", output.display());
    }
    Ok(())
}

fn summary(rows: &[Row<'_>], microseconds: f64) -> Vec<String> {
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
    let heading = ["kernel", "share", "default", "tuned", "timed", "choice"];
    let mut cells = vec![heading.map(String::from).to_vec()];
    let others = microseconds
        - rows
            .iter()
            .map(|row| row.profile.microseconds())
            .sum::<f64>();
    let [mut stock, mut default, mut tuned] = [others; 3];
    for row in rows {
        let own = row
            .entry
            .kernel
            .candidates
            .get(1)
            .filter(|_| row.record.is_some());
        let own = own.and_then(|own| row.speed_up(own));
        let timed = row.record.map_or(0, |record| record.screened.len());
        let has_namesake = rows
            .iter()
            .any(|it| it.profile.name == row.profile.name && it.key != row.key);
        let name = match row.key.rsplit_once(':').filter(|_| has_namesake) {
            Some((file, _)) => format!("{file}:{}", row.profile.name),
            None => row.profile.name.clone(),
        };
        cells.push(vec![
            table::shorten(&name, NAME_WIDTH),
            format!(
                "{:.1}%",
                100.0 * share(row.profile.microseconds(), microseconds)
            ),
            figure(own),
            figure(Some(row.gain())),
            timed.to_string(),
            row.verdict(),
        ]);
        stock += row.stock_microseconds();
        default += row.stock_microseconds() / own.unwrap_or(1.0);
        tuned += row.stock_microseconds() / row.gain();
    }
    let [default, tuned] = [default, tuned].map(|time| figure(Some(share(stock, time))));
    cells.push(vec!["total".into(), String::new(), default, tuned]);
    table::lines(&cells, &[1, 2, 3, 4])
}
