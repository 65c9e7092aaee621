//! Turns results into tables and sentences.

use ptx_load_opt_gpu::{Outcome, Resources};

use crate::folder::{BY_HAND, PLUGIN, SHAPES, STOCK};
use crate::results::{Results, Row};
use crate::scenario::Scenario;
use crate::table::Table;

pub const LEGEND: &str = "`!` marks results whose bits differ from stock's.";

/// The rows of one suite in one scenario.
pub struct Group<'a> {
    pub suite: &'a str,
    pub scenario: Scenario,
    pub rows: &'a [Row],
    results: &'a Results,
}

pub fn groups(results: &Results) -> Vec<Group<'_>> {
    let together = |a: &Row, b: &Row| (&a.suite, a.scenario) == (&b.suite, b.scenario);
    let chunks = results.rows.chunk_by(together);
    chunks
        .map(|rows| Group {
            suite: &rows[0].suite,
            scenario: rows[0].scenario,
            rows,
            results,
        })
        .collect()
}

fn geometric_mean(values: &[f64]) -> Option<f64> {
    let logarithms: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logarithms / values.len() as f64).exp())
}

fn lowest(values: &[f64]) -> Option<f64> {
    values.iter().copied().reduce(f64::min)
}

fn figure(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}

impl<'a> Group<'a> {
    pub fn title(&self) -> String {
        let ending = if self.suite == SHAPES { "/" } else { ".cu" };
        format!("{}{ending}, {}", self.suite, self.scenario.name())
    }

    /// The variants, stock aside, that have one of these kernels.
    pub fn variants(&self) -> Vec<&'a str> {
        let names = self
            .results
            .variants
            .iter()
            .map(|variant| variant.name.as_str());
        names
            .filter(|&name| {
                name != STOCK
                    && self
                        .rows
                        .iter()
                        .any(|row| row.measurements.contains_key(name))
            })
            .collect()
    }

    /// Each kernel's speed-up. A variant that lacks a kernel would leave it to stock, so it counts
    /// as 1, and all means cover the same kernels.
    fn speed_ups(&self, variant: &str) -> Vec<f64> {
        self.rows
            .iter()
            .map(|row| row.speed_up(variant).unwrap_or(1.0))
            .collect()
    }

    pub fn mean(&self, variant: &str) -> Option<f64> {
        geometric_mean(&self.speed_ups(variant))
    }

    fn ratios(&self, variant: &str, base: &str) -> Vec<f64> {
        let pairs = self
            .speed_ups(variant)
            .into_iter()
            .zip(self.speed_ups(base));
        pairs.map(|(own, other)| own / other).collect()
    }

    /// With `details`, also the plugin's ratio to by_hand, and its and stock's registers and bandwidth.
    pub fn table(&self, details: bool) -> Table {
        let variants = self.variants();
        let has = |name: &str| variants.contains(&name);
        let versus_hand = details && has(PLUGIN) && has(BY_HAND);
        let pair: &[&str] = if has(PLUGIN) {
            &[STOCK, PLUGIN]
        } else {
            &[STOCK]
        };

        let mut heading = vec!["kernel".to_owned(), "stock µs".to_owned()];
        heading.extend(variants.iter().map(|&name| name.to_owned()));
        heading.extend(versus_hand.then(|| "of by_hand".to_owned()));
        if details {
            heading.extend(["registers".to_owned(), "% of copy".to_owned()]);
        }
        let mut lines = vec![heading];
        for row in self.rows {
            let time = row
                .microseconds(STOCK)
                .map_or("-".into(), |time| format!("{time:.0}"));
            let mut line = vec![row.title(), time];
            line.extend(variants.iter().map(|name| speed_up_cell(row, name)));
            if versus_hand {
                line.push(figure(
                    row.speed_up(PLUGIN)
                        .zip(row.speed_up(BY_HAND))
                        .map(|(own, hand)| own / hand),
                ));
            }
            if details {
                let both = |cell: &dyn Fn(&str) -> Option<String>| {
                    let cells: Vec<String> = pair
                        .iter()
                        .map(|name| cell(name).unwrap_or("-".into()))
                        .collect();
                    cells.join("→")
                };
                line.push(both(&|name| {
                    Some(row.measurements.get(name)?.resources.registers.to_string())
                }));
                line.push(both(&|name| {
                    Some(format!("{:.0}", 100.0 * self.bandwidth_share(row, name)?))
                }));
            }
            lines.push(line);
        }

        let mut footer = |title: String, value: &dyn Fn(&str) -> Option<f64>| {
            let figures = variants.iter().map(|name| figure(value(name)));
            lines.push([title, String::new()].into_iter().chain(figures).collect());
        };
        footer("geometric mean".into(), &|name| self.mean(name));
        footer("lowest".into(), &|name| lowest(&self.speed_ups(name)));
        if details && has(BY_HAND) {
            footer("mean of by_hand".into(), &|name| {
                geometric_mean(&self.ratios(name, BY_HAND))
            });
            footer("lowest of by_hand".into(), &|name| {
                lowest(&self.ratios(name, BY_HAND))
            });
        }
        Table { lines }
    }

    pub fn bandwidth_share(&self, row: &Row, variant: &str) -> Option<f64> {
        let bytes_per_second = row.least_bytes as f64 / row.microseconds(variant)? * 1e6;
        Some(bytes_per_second / self.results.copy_bandwidth?)
    }
}

/// A line for each group: each variant's mean, and the launch in which the plugin does worst.
pub fn overview(groups: &[&Group], variants: &[&str]) -> Table {
    let mut heading = vec!["launches".to_owned()];
    heading.extend(variants.iter().map(|&name| name.to_owned()));
    heading.extend([format!("lowest of {PLUGIN}"), "in".to_owned()]);
    let line = |group: &&Group| {
        let mean = |name: &&str| group.mean(name).filter(|_| group.variants().contains(name));
        let timed = group.rows.iter();
        let timed = timed.filter_map(|row| Some((row.speed_up(PLUGIN)?, row.title())));
        let (lowest, kernel) = timed.min_by(|a, b| a.0.total_cmp(&b.0)).unzip();
        let mut line = vec![group.title()];
        line.extend(variants.iter().map(mean).chain([lowest]).map(figure));
        line.push(kernel.unwrap_or("-".into()));
        line
    };
    let lines = [heading].into_iter().chain(groups.iter().map(line));
    Table {
        lines: lines.collect(),
    }
}

fn speed_up_cell(row: &Row, variant: &str) -> String {
    match row
        .measurements
        .get(variant)
        .map(|measured| &measured.outcome)
    {
        None | Some(Outcome::Identical) => figure(row.speed_up(variant)),
        Some(Outcome::Different(_)) => format!("!{}", figure(row.speed_up(variant))),
        Some(Outcome::Failed(_)) => "failed".into(),
    }
}

pub fn setting(results: &Results) -> String {
    let mut text = format!(
        "{}, PTX assembled by {}",
        results.card.name, results.assembler
    );
    if let Some(bandwidth) = results.copy_bandwidth {
        text += &format!(
            ", median of {} rounds, copy bandwidth {:.0} GB/s",
            results.rounds,
            bandwidth / 1e9
        );
    }
    text + "."
}

/// A sentence for each variant: whether its results are stock's, and what it needs that stock does not.
pub fn verdicts(results: &Results) -> Vec<String> {
    let verdict = |name: &str| {
        let ran = results
            .rows
            .iter()
            .filter(|row| row.measurements.contains_key(name))
            .count();
        let deviating = results.rows.iter().filter(|row| row.deviates(name)).count();
        let mut text = format!(
            "{name}: bit-identical in {} of {ran} launches",
            ran - deviating
        );
        let mut costs: Vec<String> = Vec::new();
        for row in &results.rows {
            if let (Some(stock), Some(own)) =
                (row.measurements.get(STOCK), row.measurements.get(name))
            {
                costs.extend(extra_costs(&row.kernel, stock.resources, own.resources));
            }
        }
        costs.sort();
        costs.dedup();
        if costs.is_empty() {
            costs.push("no more spills than stock and no smaller largest block".into());
        }
        text += &format!("; {}.", costs.join("; "));
        text
    };
    let names = results.variants.iter().map(|variant| variant.name.as_str());
    names.filter(|&name| name != STOCK).map(verdict).collect()
}

fn extra_costs(kernel: &str, stock: Resources, own: Resources) -> Vec<String> {
    let mut costs = Vec::new();
    match stock.spill_bytes.zip(own.spill_bytes) {
        Some((before, after)) if after > before => {
            costs.push(format!("{kernel} spills {before}→{after} bytes"))
        }
        _ if own.local_bytes > stock.local_bytes => {
            costs.push(format!(
                "{kernel} local memory {}→{} bytes",
                stock.local_bytes, own.local_bytes
            ));
        }
        _ => {}
    }
    if own.max_block_threads < stock.max_block_threads {
        costs.push(format!(
            "{kernel} largest block {}→{}",
            stock.max_block_threads, own.max_block_threads
        ));
    }
    costs
}

/// For a terminal. The default scenario comes last, where a log's tail still shows it.
pub fn text(results: &Results) -> String {
    let mut text = String::new();
    if results.rounds > 0 {
        for group in groups(results).iter().rev() {
            let table = group.table(group.scenario == Scenario::Default);
            text += &format!("{}: speed-up over stock\n{}\n", group.title(), table.text());
        }
        text += &format!("{LEGEND}\n");
    }
    text + &format!("{}\n{}\n", setting(results), verdicts(results).join("\n"))
}
