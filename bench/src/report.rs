//! Step three: tables and the chart, from stored results.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::compile_time::CompileTime;
use crate::results::Results;
use crate::scenario::Scenario;
use crate::summary::{self, Group};
use crate::{chart, stored};

#[derive(clap::Args)]
pub struct Options {
    /// What `run` wrote
    results: PathBuf,
    /// Fill the marked places of this Markdown page, as in docs/benchmark.md
    #[arg(long, value_name = "FILE")]
    doc: Option<PathBuf>,
    /// Draw the first suite's default scenario into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// What `compile-time` wrote, for the page
    #[arg(long, value_name = "FILE", requires = "doc")]
    compile_time: Option<PathBuf>,
}

pub fn report(options: &Options) -> Result<()> {
    let results: Results = stored::load(&options.results)?;
    if options.doc.is_none() && options.chart.is_none() {
        print!("{}", summary::text(&results));
        return Ok(());
    }
    let groups = summary::groups(&results);
    let (main, others): (Vec<&Group>, Vec<&Group>) = groups
        .iter()
        .partition(|group| group.scenario == Scenario::Default);
    ensure!(
        results.rounds > 0 && !main.is_empty(),
        "{} has no timings of the default scenario",
        options.results.display()
    );

    if let Some(path) = &options.doc {
        let mut places = vec![("results", introduction(&results) + &tables(&main))];
        if !others.is_empty() {
            let overview = summary::overview(&others, &main[0].variants());
            places.push(("scenarios", overview.markdown()));
        }
        if let Some(file) = &options.compile_time {
            places.push((
                "compile-time",
                stored::load::<CompileTime>(file)?.markdown(),
            ));
        }
        let mut page = stored::read(path)?;
        for (name, contents) in places {
            page = fill(&page, name, &contents).with_context(|| path.display().to_string())?;
        }
        stored::write(path, &page)?;
    }
    if let Some(path) = &options.chart {
        stored::write(path, &chart::svg(main[0], &results.card.name))?;
    }
    Ok(())
}

fn introduction(results: &Results) -> String {
    let origins = results
        .variants
        .iter()
        .map(|variant| format!("{}: `{}`", variant.name, variant.origin));
    let bullets = |lines: Vec<String>| {
        lines
            .iter()
            .map(|line| format!("- {line}\n"))
            .collect::<String>()
    };
    format!(
        "{}\n\n{}\nOver all scenarios:\n\n{}\n{}\n\n",
        summary::setting(results),
        bullets(origins.collect()),
        bullets(summary::verdicts(results)),
        summary::LEGEND
    )
}

fn tables(groups: &[&Group]) -> String {
    let section = |group: &&Group| {
        format!(
            "### {}\n\n{}\n",
            group.title(),
            group.table(true).markdown()
        )
    };
    groups.iter().map(section).collect()
}

/// Replaces what stands between `<!-- begin NAME -->` and `<!-- end NAME -->`.
pub fn fill(page: &str, name: &str, contents: &str) -> Result<String> {
    let (begin, end) = (
        format!("<!-- begin {name} -->"),
        format!("<!-- end {name} -->"),
    );
    let (before, rest) = page
        .split_once(&begin)
        .with_context(|| format!("no `{begin}`"))?;
    let (_, after) = rest
        .split_once(&end)
        .with_context(|| format!("no `{end}` after `{begin}`"))?;
    Ok(format!(
        "{before}{begin}\n\n{}\n\n{end}{after}",
        contents.trim_end()
    ))
}
