//! The plan and the table that follow from what has been measured.

use std::path::Path;

use anyhow::Result;

use crate::plan_file::{self, Table};
use crate::timer::geometric_mean;
use crate::{Candidate, Folder, Kernel, Manifest, Record, files, judge, table};

struct Row<'a> {
    kernel: &'a Kernel,
    record: &'a Record,
    chosen: &'a Candidate,
}

impl Row<'_> {
    fn speed_up(&self, candidate: &Candidate) -> Option<f64> {
        Some(self.record.finals.get(&candidate.ptx)?.speed_up)
    }

    fn verdict(&self) -> String {
        match (&self.record.unchecked, self.speed_up(self.chosen)) {
            (Some(_), _) => "stock, because results cannot be checked".into(),
            (None, None) => "stock, because nothing was timed".into(),
            (None, Some(_)) => self.chosen.summary.clone(),
        }
    }

    fn table(&self) -> Table {
        let gain = (self.speed_up(self.chosen)).filter(|_| self.chosen.complexity > 0);
        Table {
            key: None,
            comment: plan_file::comment(&self.kernel.name, &self.verdict(), gain),
            entry: Some(self.chosen.entry.clone()),
            replaces: !self.record.finals.is_empty() || self.record.unchecked.is_some(),
        }
    }

    fn warn(&self) {
        let name = &self.kernel.name;
        if let Some(reason) = &self.record.unchecked {
            eprintln!("warning: {name} stays as it is: {reason}");
        }
        let rejected: Vec<_> = (self.kernel.distinct().into_iter())
            .filter_map(|candidate| {
                Some((
                    &candidate.summary,
                    self.record.rejected.get(&candidate.ptx)?,
                ))
            })
            .collect();
        if let Some((summary, reason)) = rejected.first() {
            let count = rejected.len();
            eprintln!("warning: {name}: {count} rejected, such as {summary}: {reason}");
        }
    }
}

/// Merges the choices into the plan, and prints the table and any warnings.
pub fn publish(folder: &Folder, manifest: &Manifest, output: &Path) -> Result<()> {
    let (measured, nothing) = (folder.measured()?, Record::default());
    let row = |kernel| -> Row {
        let record = measured.record(kernel).unwrap_or(&nothing);
        Row {
            kernel,
            record,
            chosen: judge::chosen(kernel, record),
        }
    };
    let rows: Vec<Row> = manifest.kernels.iter().map(row).collect();
    let card = measured.card.as_ref().map_or("no GPU", |card| &card.name);
    plan_file::merge(output, card, rows.iter().map(Row::table))?;

    rows.iter().for_each(Row::warn);
    let pending: usize = rows
        .iter()
        .map(|row| judge::pending(row.kernel, row.record).len())
        .sum();
    if pending > 0 {
        eprintln!(
            "warning: the budget left {pending} candidates untimed; run the same command again to continue"
        );
    }
    let text = format!(
        "Speed-ups over stock on {card}\n{}\n",
        summary(&rows).join("\n")
    );
    if files::is_standard(output) {
        eprint!("{text}");
        return Ok(());
    }
    files::print(format!("{text}Wrote {}\n", output.display()).as_bytes())
}

fn summary(rows: &[Row]) -> Vec<String> {
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
    let heading = ["kernel", "stock µs", "default", "tuned", "timed", "choice"];
    let mut cells = vec![heading.map(String::from).to_vec()];
    let mut columns = [Vec::new(), Vec::new()];
    for row in rows {
        let stock = row.record.finals.get(&row.kernel.candidates[0].ptx);
        let pair = [&row.kernel.candidates[1], row.chosen].map(|candidate| row.speed_up(candidate));
        let distinct = row.kernel.distinct().into_iter();
        let timed = distinct.filter(|candidate| row.record.screened.contains_key(&candidate.ptx));
        cells.push(vec![
            row.kernel.name.clone(),
            stock.map_or("-".into(), |stock| format!("{:.1}", stock.microseconds)),
            figure(pair[0]),
            figure(pair[1]),
            timed.count().max(stock.iter().count()).to_string(),
            row.verdict(),
        ]);
        for (column, speed_up) in columns.iter_mut().zip(pair) {
            column.push(speed_up.unwrap_or(1.0));
        }
    }
    if rows.len() > 1 {
        let [default, tuned] = columns.map(|column| figure(Some(geometric_mean(&column))));
        cells.push(vec!["geometric mean".into(), String::new(), default, tuned]);
    }
    table::lines(&cells, &[1, 2, 3, 4])
}
