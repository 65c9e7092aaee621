//! One line for each kernel, the totals and the reasons, and what became of the other files.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use ptx_load_opt::Source;
use ptx_load_opt_timer::table;

use super::{HEADING, Page, WIDTH, listed, plural, relative};
use crate::report::loads::Form;
use crate::report::schema::{Count, File, Kernel, Report, Status};

const MAX_FILES: usize = 40;
/// A name that leaves less for the reason is cut.
const MIN_REASON: usize = 16;
const WIDE_BITS: u32 = 128;

fn heading(page: &mut Page, report: &Report) {
    let mut text = format!("{} for {}", report.input, report.arch);
    if let Some(database) = report
        .database
        .as_deref()
        .map(relative)
        .filter(|it| *it != report.input)
    {
        text += &format!(", as in {database}");
    }
    let plans = report
        .files
        .iter()
        .filter_map(|file| file.plan.as_deref().map(relative));
    let plans = Vec::from_iter(IndexSet::<String>::from_iter(plans));
    if !plans.is_empty() {
        text += &format!(", with {}", listed(&plans, 3, ", "));
    }
    text += ". Loads are instructions in the PTX; \"after\" includes fallbacks.";
    let times = Vec::from_iter(report.times.iter().map(|path| relative(path)));
    if !times.is_empty() {
        text += &format!(" Times are from {}.", listed(&times, 3, ", "));
    }
    page.wrap("", "", &text);
    page.lines.push(String::new());
}

/// The cells of all loads, of `.nc` ones and of wide ones.
fn loads(kernels: &[Kernel]) -> [String; 3] {
    let kinds: [fn(&Form) -> bool; 3] = [|_| true, |form| form.nc, |form| form.bits >= WIDE_BITS];
    kinds.map(|is_counted| {
        let sum = |side: fn(&Kernel) -> &Vec<Count>| {
            let counts = kernels
                .iter()
                .flat_map(side)
                .filter(|it| is_counted(&it.form));
            counts.map(|it| it.count).sum::<usize>()
        };
        change(sum(|it| &it.loads.before), sum(|it| &it.loads.after))
    })
}

fn change<T: PartialEq + ToString>(before: T, after: T) -> String {
    match before == after {
        true => before.to_string(),
        false => format!("{}→{}", before.to_string(), after.to_string()),
    }
}

/// The kernels that have each main reason, the most common reason first.
fn by_reason(kernels: &[Kernel]) -> IndexMap<&str, Vec<&Kernel>> {
    let mut reasons: IndexMap<&str, Vec<&Kernel>> = IndexMap::new();
    for kernel in kernels {
        if let Some(reason) = &kernel.reason {
            reasons.entry(&reason.message).or_default().push(kernel);
        }
    }
    reasons.sort_by_key(|_, kernels| Reverse(kernels.len()));
    reasons
}

/// Ends at a word's end, if it must be cut.
fn cut(text: &str, width: usize) -> String {
    if text.chars().count() <= width {
        return text.to_owned();
    }
    let start: String = text.chars().take(width).collect();
    let words = start.rsplit_once(' ').map_or("", |(words, _)| words);
    format!("{}…", words.trim_end_matches([',', ':']))
}

/// All cells but the reason, from the titles to the totals.
fn rows(report: &Report) -> Vec<Vec<String>> {
    let kernels = &report.kernels;
    let time = |share: Option<f64>| share.map_or("-".into(), |it| format!("{:.1}%", 100.0 * it));
    let row = |name: &str, time: String, changed: String, loads: [String; 3], registers: String| {
        let time = (!report.times.is_empty()).then_some(time);
        let cells = [name.to_owned()].into_iter().chain(time).chain([changed]);
        Vec::from_iter(cells.chain(loads).chain([registers]))
    };
    let titles = ["loads", ".nc", "wide"].map(String::from);
    let mut rows = vec![row(
        "kernel",
        "time".into(),
        "changed".into(),
        titles,
        "registers".into(),
    )];
    for kernel in kernels {
        let registers = kernel
            .registers
            .as_ref()
            .map_or("-".into(), |it| change(it.before, it.after));
        let changed = if kernel.changed { "yes" } else { "no" };
        let loads = loads(std::slice::from_ref(kernel));
        rows.push(row(
            &kernel.label,
            time(kernel.share),
            changed.into(),
            loads,
            registers,
        ));
    }
    if kernels.len() > 1 {
        let changed = kernels.iter().filter(|kernel| kernel.changed).count();
        let name = format!("total of {}", plural(kernels.len(), "kernel"));
        rows.push(row(
            &name,
            time(
                Some(kernels.iter().filter_map(|it| it.share).sum())
                    .filter(|_| report.times.len() == 1),
            ),
            changed.to_string(),
            loads(kernels),
            String::new(),
        ));
    }
    rows
}

/// With details to follow, the reasons need not be spelled out below it.
pub fn table(page: &mut Page, report: &Report, has_details: bool) {
    heading(page, report);
    let (mut rows, reasons) = (rows(report), by_reason(&report.kernels));
    let numeric = Vec::from_iter(1..rows[0].len());
    let used = |rows: &[Vec<String>]| table::lines(rows, &numeric)[0].chars().count() + 2;
    let longest = rows
        .iter()
        .map(|row| row[0].chars().count())
        .max()
        .unwrap_or(0);
    let for_names = (longest + WIDTH)
        .saturating_sub(used(&rows) + MIN_REASON)
        .max(MIN_REASON);
    rows.iter_mut()
        .for_each(|row| row[0] = table::shorten(&row[0], for_names));
    let room = WIDTH.saturating_sub(used(&rows));
    rows[0].extend((!reasons.is_empty()).then(|| cut("main reason for a miss", room)));
    for (row, kernel) in rows[1..].iter_mut().zip(&report.kernels) {
        let Some(message) = kernel.reason.as_ref().map(|it| it.message.as_str()) else {
            continue;
        };
        let number = reasons.get_index_of(message).filter(|_| !has_details);
        let number = number.map_or(String::new(), |index| format!("[{}] ", index + 1));
        // The opening, as in "load not tagged", goes before any of the cause does.
        let whole = format!("{number}{message}");
        row.push(match message.split_once(": ") {
            Some((_, cause)) if whole.chars().count() > room => {
                cut(&format!("{number}{cause}"), room)
            }
            _ => cut(&whole, room),
        });
    }
    let mut lines = table::lines(&rows, &numeric);
    lines[0] = page.paint(HEADING, &lines[0]);
    page.lines.extend(lines);
    totals(page, report);
    if !has_details {
        footnotes(page, &reasons);
    }
}

fn totals(page: &mut Page, report: &Report) {
    let (kernels, mut sentences) = (&report.kernels, Vec::new());
    let changed = || kernels.iter().filter(|kernel| kernel.changed);
    let all: f64 = kernels
        .iter()
        .filter_map(|kernel| kernel.microseconds)
        .sum();
    if all > 0.0 {
        let share = changed()
            .filter_map(|it| it.microseconds)
            .fold(0.0, |sum, it| sum + it)
            / all;
        sentences.push(format!(
            "The changed ones have {:.0}% of these kernels' {:.3} ms.",
            100.0 * share,
            all / 1000.0
        ));
    }
    if kernels.iter().any(|kernel| kernel.registers.is_none()) {
        sentences.push("Registers need a ptxas that takes this code; set CUDA_PATH.".into());
    }
    let sites = Source::LaunchSites.name();
    let rests_on_sites = |kernel: &&Kernel| {
        kernel
            .remarks
            .iter()
            .any(|it| it.source.as_deref() == Some(sites))
    };
    let count = changed().filter(rests_on_sites).count();
    if count > 0 && report.database.is_none() {
        sentences.push(format!(
            "Facts from launch sites serve {}. `compile` and `ptx-load-opt nvcc` have them, and the plugin alone \
             does not: --no-launch-sites describes that build.",
            plural(count, "kernel")
        ));
    }
    if !sentences.is_empty() {
        page.lines.push(String::new());
        page.wrap("", "", &sentences.join(" "));
    }
}

fn footnotes(page: &mut Page, reasons: &IndexMap<&str, Vec<&Kernel>>) {
    page.lines.extend((!reasons.is_empty()).then(String::new));
    for (number, (message, kernels)) in (1..).zip(reasons) {
        let count = plural(kernels.len(), "kernel");
        page.wrap(
            &format!("[{number}] "),
            "    ",
            &format!("{count}: {message}"),
        );
        let mut remedies: IndexMap<&String, usize> = IndexMap::new();
        for remedy in kernels
            .iter()
            .filter_map(|kernel| kernel.reason.as_ref()?.remedy.as_ref())
        {
            *remedies.entry(remedy).or_default() += 1;
        }
        remedies.sort_by_key(|_, &count| Reverse(count));
        for (remedy, count) in remedies.into_iter().take(3) {
            let some = if count < kernels.len() {
                format!(" for {count}")
            } else {
                String::new()
            };
            page.wrap("    ", "      ", &format!("remedy{some}: {remedy}"));
        }
    }
}

pub fn files(page: &mut Page, report: &Report) {
    let of = |status: Status| Vec::from_iter(report.files.iter().filter(|it| it.status == status));
    let names = |files: &[&File]| {
        let names = Vec::from_iter(files.iter().map(|file| relative(&file.path)));
        listed(&names, MAX_FILES, ", ")
    };
    let without = of(Status::WithoutPlugin);
    if !without.is_empty() {
        let is_all = of(Status::Described).is_empty();
        let whose = if is_all {
            String::new()
        } else {
            format!(" for {}", names(&without))
        };
        page.paragraph(&format!(
            "This build shows no sign of the plugin{whose}. \"After\" is what it would get from `ptx-load-opt nvcc` in \
             place of nvcc, or from -fpass-plugin under clang."
        ));
    }
    for (status, title) in [
        (Status::Failed, "Failed"),
        (
            Status::GoesToNvcc,
            "Refused by clang, so left to nvcc without the plugin",
        ),
    ] {
        let mut by_cause: IndexMap<&str, Vec<&File>> = IndexMap::new();
        for file in of(status) {
            by_cause
                .entry(file.cause.as_deref().unwrap_or_default())
                .or_default()
                .push(file);
        }
        if !by_cause.is_empty() {
            page.paragraph(&format!("{title}:"));
        }
        for (cause, files) in by_cause {
            page.wrap("  ", "    ", &format!("{}: {cause}", names(&files)));
        }
    }
    let plain = [
        (
            Status::Unoptimized,
            "Device code not optimized, so the plugin does not run",
        ),
        (Status::NoKernels, "No kernels"),
        (Status::NotCuda, "Not CUDA"),
    ];
    for (files, title) in plain.map(|(status, title)| (of(status), title)) {
        if !files.is_empty() {
            page.paragraph(&format!("{title}: {}", names(&files)));
        }
    }
}
