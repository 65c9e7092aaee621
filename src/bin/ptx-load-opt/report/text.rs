//! The report for people.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use ptx_load_opt_timer::{files, table};

use super::{Count, Kernel, Kind, Loads, Location, Note, Report};

const HEADING: Style = Style::new().bold();
const DONE: Style = AnsiColor::Green.on_default().bold();
const FACT: Style = AnsiColor::Cyan.on_default().bold();

struct Page {
    lines: Vec<String>,
    has_colour: bool,
}

pub fn render(report: &Report, has_colour: bool) -> String {
    let mut page = Page {
        lines: Vec::new(),
        has_colour,
    };
    page.lines.push(format!(
        "{} for {}. Loads are counted in the PTX, as instructions × bits; \"after\" includes fallbacks.",
        report.input, report.arch
    ));
    report.kernels.iter().for_each(|kernel| page.kernel(kernel));
    let notes = || report.kernels.iter().flat_map(|kernel| &kernel.remarks);
    if notes().any(|note| note.kind == Kind::Missed) && notes().all(|note| note.location.is_none())
    {
        page.lines.push(
            "\nFor source lines, give IR that has debug info, as from -gline-tables-only.".into(),
        );
    }
    page.lines.join("\n") + "\n"
}

fn counts(counts: &[Count]) -> String {
    let describe = |Count { form, count }: &Count| {
        let qualifiers = format!("{}{}", if form.nc { ".nc" } else { "" }, form.hints);
        format!("{count}×{} {qualifiers}", form.bits)
            .trim_end()
            .to_owned()
    };
    match counts {
        [] => "-".into(),
        _ => counts.iter().map(describe).collect::<Vec<_>>().join(", "),
    }
}

/// The message, after the function and the pointer that it is about.
fn title(note: &Note) -> String {
    let function = note
        .function
        .iter()
        .map(|function| format!("in {function}: "));
    let is_unnamed = |pointer: &&String| !note.message.contains(&format!("`{pointer}`"));
    let pointer = note
        .pointer
        .iter()
        .filter(is_unnamed)
        .map(|pointer| format!("`{pointer}`: "));
    function.chain(pointer).collect::<String>() + &note.message
}

fn source_line(at: &Location) -> Option<String> {
    let path = Some(at.path()).filter(|path| path.is_file())?;
    let text = files::read_text(&path).ok()?;
    Some(
        text.lines()
            .nth((at.line as usize).checked_sub(1)?)?
            .to_owned(),
    )
}

impl Page {
    fn paint(&self, style: Style, text: &str) -> String {
        match self.has_colour {
            true => format!("{style}{text}{style:#}"),
            false => text.to_owned(),
        }
    }

    fn indented(&mut self, text: &str) {
        self.lines
            .extend(text.lines().map(|line| format!("  {line}")));
    }

    fn kernel(&mut self, kernel: &Kernel) {
        self.lines
            .extend([String::new(), self.paint(HEADING, &kernel.name)]);
        let row = |name: &str, access: &str, loads: &Loads| {
            vec![
                name.to_owned(),
                access.to_owned(),
                counts(&loads.before),
                counts(&loads.after),
            ]
        };
        let mut rows = vec![
            ["pointer", "access", "before", "after"]
                .map(String::from)
                .to_vec(),
        ];
        rows.extend(
            kernel
                .pointers
                .iter()
                .map(|pointer| row(&pointer.name, &pointer.access, &pointer.loads)),
        );
        if !(kernel.other_loads.before.is_empty() && kernel.other_loads.after.is_empty()) {
            rows.push(row("(others)", "", &kernel.other_loads));
        }
        self.indented(&table::lines(&rows, &[]).join("\n"));

        let of_kind = |kind| kernel.remarks.iter().filter(move |note| note.kind == kind);
        of_kind(Kind::Fact).for_each(|note| self.note(FACT, "fact", note));
        of_kind(Kind::Done).for_each(|note| self.note(DONE, "done", note));
        of_kind(Kind::Missed).for_each(|note| self.miss(note));
    }

    fn note(&mut self, style: Style, label: &str, note: &Note) {
        let source = note
            .source
            .map_or(String::new(), |source| format!(" (source: {source})"));
        let place = (note.location.as_ref())
            .map_or(String::new(), |at| format!("{}:{}: ", at.file, at.line));
        self.indented(&format!(
            "{}: {place}{}{source}",
            self.paint(style, label),
            title(note)
        ));
        for (position, test) in note.guard.iter().enumerate() {
            self.indented(&format!(
                "  {:>4} {test}",
                if position == 0 { "if" } else { "and" }
            ));
        }
    }

    fn miss(&mut self, note: &Note) {
        let mut group = Group::with_title(
            Level::WARNING
                .with_name("missed")
                .primary_title(title(note)),
        );
        if let Some(at) = &note.location {
            let start = (at.column as usize).saturating_sub(1);
            group = match source_line(at) {
                Some(line) => {
                    // The file may have changed since it was compiled.
                    let first = line.get(start..).and_then(|rest| rest.chars().next());
                    let span = first.map_or(0..line.len(), |first| start..start + first.len_utf8());
                    let snippet = Snippet::source(line)
                        .line_start(at.line as usize)
                        .path(&at.file);
                    group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
                }
                None => group.element(
                    Origin::path(&at.file)
                        .line(at.line as usize)
                        .char_column(start + 1),
                ),
            };
        }
        if let Some(remedy) = &note.remedy {
            group = group.element(Level::HELP.with_name("remedy").message(remedy));
        }
        let renderer = if self.has_colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        self.indented(&renderer.render(&[group]));
    }
}
