//! The report as a table.

use ptx_load_opt_timer::table;

use super::{Guards, Kernel, Other, Report};
use crate::profile::{Bits, share};

/// Longer names are cut in the middle. The JSON has them whole.
const NAME_WIDTH: usize = 48;

fn milliseconds(microseconds: f64) -> String {
    format!("{:.3}", microseconds / 1e3)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// With its file, if another kernel has its name.
fn name(kernel: &Kernel<'_>, all: &[Kernel<'_>]) -> String {
    let is_namesake = |other: &Kernel| other.name == kernel.name && other.source != kernel.source;
    let file = kernel.source.and_then(|source| source.file_name());
    let name = match file.filter(|_| all.iter().any(is_namesake)) {
        Some(file) => format!("{}:{}", file.display(), kernel.name),
        None => kernel.name.to_owned(),
    };
    table::shorten(&name, NAME_WIDTH)
}

fn guards(kernel: &Kernel<'_>) -> String {
    let Some(Guards {
        passed,
        failed,
        misaligned,
    }) = kernel.guards
    else {
        return "?".into();
    };
    let outcome = match (passed, failed) {
        (0, 0) if kernel.changed == Some(false) => "unchanged".into(),
        (0, 0) => "none".into(),
        (_, 0) => "passed".into(),
        (0, _) => "failed".into(),
        // Rounding must not make it all or none.
        _ => format!("{}% passed", (100 * passed / (passed + failed)).max(1)),
    };
    outcome + if misaligned > 0 { ", misaligned" } else { "" }
}

fn bits(of: &Other) -> &'static str {
    match of.bits {
        Bits::Same => "same",
        Bits::Unchecked => "unchecked",
        Bits::Vary => "vary",
        Bits::Differ => "DIFFER",
    }
}

fn row(kernel: &Kernel<'_>, name: String, has_nvcc: bool) -> Vec<String> {
    let mut cells = vec![
        name,
        percent(kernel.share),
        kernel.launches.to_string(),
        milliseconds(kernel.microseconds),
    ];
    let Some(stock) = &kernel.stock else {
        cells.push("skipped".into());
        return cells;
    };
    cells.extend([
        milliseconds(stock.microseconds),
        format!("{:.2}", stock.speed_up),
    ]);
    if has_nvcc {
        let nvcc = kernel.nvcc.as_ref();
        cells.push(nvcc.map_or("-".into(), |nvcc| milliseconds(nvcc.microseconds)));
        cells.push(nvcc.map_or("-".into(), |nvcc| format!("{:.2}", nvcc.speed_up)));
    }
    cells.extend([
        percent(stock.spread),
        format!("{}→{}", stock.registers, kernel.registers.unwrap_or(0)),
        guards(kernel),
        bits(stock).into(),
    ]);
    cells
}

fn rows(report: &Report<'_>) -> Vec<Vec<String>> {
    let (total, graphs) = (&report.total, &report.graphs);
    let has_nvcc = total.nvcc_microseconds.is_some();
    let mut heading = vec!["kernel", "share", "launches", "ms", "stock ms", "speed-up"];
    heading.extend(["nvcc ms", "over nvcc"].into_iter().filter(|_| has_nvcc));
    heading.extend(["spread", "registers", "guards", "bits"]);
    let mut rows = vec![heading.into_iter().map(String::from).collect()];
    for kernel in report.kernels.iter().filter(|kernel| kernel.launches > 0) {
        rows.push(row(kernel, name(kernel, &report.kernels), has_nvcc));
    }
    if graphs.launches > 0 {
        rows.push(vec![
            "(graphs)".into(),
            percent(share(graphs.microseconds, total.microseconds)),
            graphs.launches.to_string(),
            milliseconds(graphs.microseconds),
            "skipped".into(),
        ]);
    }
    let mut sum = vec![
        "total".into(),
        String::new(),
        total.launches.to_string(),
        milliseconds(total.microseconds),
        milliseconds(total.stock_microseconds),
        format!("{:.2}", total.speed_up),
    ];
    if let Some(nvcc) = total.nvcc_microseconds {
        let speed_up = format!("{:.2}", share(nvcc, total.microseconds));
        sum.extend([milliseconds(nvcc), speed_up]);
    }
    rows.push(sum);
    rows
}

pub fn render(report: &Report<'_>) -> String {
    let rows = rows(report);
    let numeric: Vec<usize> = (1..rows[0].len() - 2).collect();
    let mut lines = vec![format!("Kernels on {}", report.gpu.name)];
    lines.extend(table::lines(&rows, &numeric));

    let mut by_reason: Vec<(&String, Vec<String>)> = Vec::new();
    for kernel in &report.kernels {
        let name = name(kernel, &report.kernels);
        let listed = match kernel.stock {
            Some(_) => format!("{name} (in part)"),
            None => name.clone(),
        };
        for reason in kernel.skipped {
            match by_reason.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, names)) => names.push(listed.clone()),
                None => by_reason.push((reason, vec![listed.clone()])),
            }
        }
        if (kernel.stock.as_ref()).is_some_and(|stock| stock.bits == Bits::Differ) {
            lines.push(format!(
                "warning: {name} gives other bits than stock. Unless it has a data race or was built \
                 with fast math, that is a fault of ptx-load-opt; `optimize = false` in a plan avoids it"
            ));
        }
    }
    let skipped = |(reason, names): (_, Vec<_>)| format!("Skipped {}: {reason}", names.join(", "));
    lines.extend(by_reason.into_iter().map(skipped));
    if report.total.replayed_share < 0.9995 {
        let replayed = percent(report.total.replayed_share);
        lines.push(format!(
            "Replays cover {replayed} of the time; the total takes the rest as unchanged."
        ));
    }
    match (report.signal, report.stopped_early) {
        (Some(signal), _) => lines.push(format!(
            "Signal {signal} ended the program; these are its launches until then."
        )),
        (None, true) => lines.push("--stop-after ended the program early.".into()),
        (None, false) => {}
    }
    lines.join("\n") + "\n"
}
