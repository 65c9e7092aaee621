//! Each kernel's pointers and remarks. Remarks that differ only in pointer and place are told once.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use indexmap::{IndexMap, IndexSet};
use ptx_load_opt::Access;
use ptx_load_opt_timer::{files, table};

use super::{HEADING, Page, WIDTH, listed, relative, wrapped};
use crate::report::reasons;
use crate::report::schema::{Count, Kernel, Kind, Loads, Location, Note, Report};

const DONE: Style = AnsiColor::Green.on_default().bold();
const FACT: Style = AnsiColor::Cyan.on_default().bold();
const MISSED: Style = AnsiColor::Yellow.on_default().bold();

/// Of pointers, lines, tests or kernels in one list. The JSON has all.
const MAX_LISTED: usize = 12;
const MAX_NAME: usize = 300;
const MAX_POINTER_WIDTH: usize = 40;
/// Stands for a note's own pointer.
const POINTER: &str = "\0";

/// Notes that say the same of several pointers, or at several places.
struct Alike<'a> {
    /// With [`POINTER`].
    pattern: String,
    notes: Vec<&'a Note>,
}

fn group<'a>(notes: impl Iterator<Item = &'a Note>) -> Vec<Alike<'a>> {
    let mut groups: IndexMap<_, Vec<&Note>> = IndexMap::new();
    for note in notes {
        let own = note.pointer.as_ref().map(|name| format!("`{name}`"));
        let pattern = match own {
            Some(own) if note.message.contains(&own) => note.message.replacen(&own, POINTER, 1),
            Some(_) => format!("{POINTER}: {}", note.message),
            None => note.message.clone(),
        };
        let key = (
            note.kind,
            pattern,
            &note.function,
            &note.source,
            &note.guard,
            &note.remedy,
        );
        groups.entry(key).or_default().push(note);
    }
    let groups = groups.into_iter();
    groups
        .map(|((_, pattern, ..), notes)| Alike { pattern, notes })
        .collect()
}

fn place(at: &Location) -> String {
    let found = at.path().canonicalize();
    found.map_or_else(|_| at.file.clone(), |path| relative(&path))
}

impl Alike<'_> {
    fn title(&self) -> String {
        let pointers = self.notes.iter().filter_map(|note| note.pointer.as_ref());
        let pointers = IndexSet::<String>::from_iter(pointers.map(|name| format!("`{name}`")));
        let mut pattern = self.pattern.clone();
        if pointers.len() > 1 {
            pattern = pattern
                .replace("load of \0", "loads of \0")
                .replace("\0 is ", "\0 are ");
        }
        let pointers = listed(&Vec::from_iter(pointers), MAX_LISTED, ", ");
        let function = self.notes[0]
            .function
            .iter()
            .map(|name| format!("in {name}: "));
        function.collect::<String>() + &pattern.replace(POINTER, &pointers)
    }

    /// Such as `a.cu:3, 5`, for each file.
    fn places(&self) -> Vec<String> {
        let mut lines: IndexMap<String, Vec<u32>> = IndexMap::new();
        for at in self.notes.iter().filter_map(|note| note.location.as_ref()) {
            lines.entry(place(at)).or_default().push(at.line);
        }
        let describe = |(file, mut lines): (String, Vec<u32>)| {
            lines.sort();
            lines.dedup();
            let lines = Vec::from_iter(lines.iter().map(u32::to_string));
            format!("{file}:{}", listed(&lines, MAX_LISTED, ", "))
        };
        lines.into_iter().map(describe).collect()
    }
}

/// The table says these already.
fn is_shown(note: &Note, kernel: &Kernel) -> bool {
    match note.name.as_str() {
        "Invariant" => false,
        "Inferred" => kernel.changed && !note.message.contains("`readonly`"),
        "LaunchFacts" => kernel.changed,
        // Facts could have helped only where something was missed.
        _ => !note.is_on_host() || kernel.reason.is_some(),
    }
}

/// The notes that are told once for several kernels, by their general wording and their remedy.
type Shared<'a> = IndexMap<(String, &'a Option<String>), (&'a Note, IndexSet<&'a String>)>;

/// `None` for a note about one place or pointer of a kernel's code.
fn wording(note: &Note) -> Option<(String, &Option<String>)> {
    let is_general = note.is_on_host() || note.pointer.is_none() && note.location.is_none();
    is_general.then(|| (reasons::general(note), &note.remedy))
}

/// Misses in the host code that several kernels have, and anything that all have.
fn shared(kernels: &[Kernel]) -> Shared<'_> {
    let mut shared = Shared::new();
    for kernel in kernels {
        for (wording, note) in notes_of(kernel).filter_map(|note| Some((wording(note)?, note))) {
            let (_, labels) = shared.entry(wording).or_insert((note, IndexSet::new()));
            labels.insert(&kernel.label);
        }
    }
    shared.retain(|_, (note, labels)| {
        let is_host_miss = note.is_on_host() && note.kind == Kind::Missed;
        labels.len() > 1 && (is_host_miss || labels.len() == kernels.len())
    });
    shared.sort_by(|_, (_, a), _, (_, b)| a.iter().cmp(b));
    shared
}

pub fn all(page: &mut Page, report: &Report) {
    let shared = shared(&report.kernels);
    for kernel in &report.kernels {
        let is_own = |note: &&Note| wording(note).is_none_or(|it| !shared.contains_key(&it));
        page.kernel(kernel, group(notes_of(kernel).filter(is_own)));
    }
    let mut last = None;
    for ((message, _), (note, kernels)) in &shared {
        if last.replace(kernels) != Some(kernels) {
            let labels = Vec::from_iter(kernels.iter().map(|label| label.to_string()));
            page.heading(&match labels.len() == report.kernels.len() {
                true => "Every kernel".into(),
                false => listed(&labels, MAX_LISTED, ", "),
            });
        }
        page.note(note, message);
    }
    let notes = || report.kernels.iter().flat_map(|kernel| &kernel.remarks);
    if notes().any(|it| it.kind == Kind::Missed)
        && report.kernels.iter().all(|it| it.location.is_none())
    {
        page.paragraph(
            "For source lines, give IR that has debug info, as from -gline-tables-only.",
        );
    }
}

fn notes_of(kernel: &Kernel) -> impl Iterator<Item = &Note> {
    kernel.remarks.iter().filter(|note| is_shown(note, kernel))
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

fn source_line(at: &Location) -> Option<String> {
    let path = Some(at.path()).filter(|path| path.is_file())?;
    let text = files::read_text(&path).ok()?;
    let line = text.lines().nth((at.line as usize).checked_sub(1)?)?;
    Some(line.to_owned())
}

impl Page {
    fn heading(&mut self, text: &str) {
        self.lines.push(String::new());
        for line in wrapped(text, WIDTH, "", "") {
            self.lines.push(self.paint(HEADING, &line));
        }
    }

    fn kernel(&mut self, kernel: &Kernel, groups: Vec<Alike>) {
        let at = kernel
            .location
            .as_ref()
            .map(|at| format!(" at {}:{}", place(at), at.line));
        self.heading(&format!("{}{}", kernel.label, at.unwrap_or_default()));
        if kernel.label.contains("<…>") || kernel.label.contains('#') {
            self.wrap("  is ", "     ", &table::shorten(&kernel.name, MAX_NAME));
        }
        self.pointers(kernel);
        for kind in [Kind::Fact, Kind::Done, Kind::Missed] {
            for alike in groups.iter().filter(|alike| alike.notes[0].kind == kind) {
                match &alike.notes[0].location {
                    Some(at) if kind == Kind::Missed && !alike.notes[0].is_on_host() => {
                        self.miss(alike, at)
                    }
                    _ => {
                        let places = alike.places().into_iter().map(|it| it + ": ");
                        let places = places.filter(|_| !alike.notes[0].is_on_host());
                        self.note(
                            alike.notes[0],
                            &(places.collect::<String>() + &alike.title()),
                        );
                    }
                }
            }
        }
    }

    /// Those that are not used are left out, as is the first of the two that each MLIR memref has.
    fn pointers(&mut self, kernel: &Kernel) {
        let row = |name: &str, access: &str, loads: &Loads| {
            let name = table::shorten(name, MAX_POINTER_WIDTH);
            vec![
                name,
                access.to_owned(),
                counts(&loads.before),
                counts(&loads.after),
            ]
        };
        let unused = Access::Unused.to_string();
        let used = kernel
            .pointers
            .iter()
            .filter(|pointer| pointer.access != unused);
        let mut rows = vec![
            ["pointer", "access", "before", "after"]
                .map(String::from)
                .to_vec(),
        ];
        rows.extend(used.map(|pointer| row(&pointer.name, &pointer.access, &pointer.loads)));
        rows.extend(
            (!kernel.other_loads.is_empty()).then(|| row("(others)", "", &kernel.other_loads)),
        );
        let lines = table::lines(&rows, &[]);
        let last_column = " ".repeat(lines[0].find("after").unwrap_or(0).min(WIDTH / 2) + 2);
        for line in lines.iter().filter(|_| rows.len() > 1) {
            self.wrap("  ", &last_column, line);
        }
    }

    fn note(&mut self, note: &Note, title: &str) {
        let (style, label) = match note.kind {
            Kind::Fact => (FACT, "fact"),
            Kind::Done => (DONE, "done"),
            Kind::Missed => (MISSED, "missed"),
        };
        let source = note
            .source
            .iter()
            .map(|source| format!(" (source: {source})"));
        let text = format!("{label}: {title}{}", source.collect::<String>());
        let mut lines = wrapped(&text, WIDTH, "  ", "    ");
        lines[0] = lines[0].replacen(label, &self.paint(style, label), 1);
        self.lines.extend(lines);
        if !note.guard.is_empty() {
            self.wrap("    if ", "       ", &listed(&note.guard, MAX_LISTED, "; "));
        }
        if let Some(remedy) = &note.remedy {
            self.wrap("    = remedy: ", "      ", remedy);
        }
    }

    /// Shows the source of the first place, and lists the others.
    fn miss(&mut self, alike: &Alike, at: &Location) {
        /// The most that the renderer puts before a message, and before a title.
        const MARGIN: usize = 24;
        const TITLE_MARGIN: usize = "  missed: ".len();
        let fold = |text: &str| wrapped(text, WIDTH - MARGIN, "", "").join("\n");
        let (note, file) = (alike.notes[0], table::shorten(&place(at), WIDTH - MARGIN));
        let title = Level::WARNING
            .with_name("missed")
            .secondary_title(wrapped(&alike.title(), WIDTH - TITLE_MARGIN, "", "").join("\n"));
        let start = (at.column as usize).saturating_sub(1);
        let mut group = match source_line(at) {
            Some(line) => {
                // The file may have changed since it was compiled.
                let first = line.get(start..).and_then(|rest| rest.chars().next());
                let span = first.map_or(0..line.len(), |first| start..start + first.len_utf8());
                let snippet = Snippet::source(line)
                    .line_start(at.line as usize)
                    .path(file);
                Group::with_title(title)
                    .element(snippet.annotation(AnnotationKind::Primary.span(span)))
            }
            None => Group::with_title(title).element(
                Origin::path(file)
                    .line(at.line as usize)
                    .char_column(start + 1),
            ),
        };
        let is_elsewhere = |note: &&Note| {
            note.location
                .as_ref()
                .is_some_and(|it| (it.line, &it.file) != (at.line, &at.file))
        };
        let others = Alike {
            pattern: String::new(),
            notes: alike.notes.iter().copied().filter(is_elsewhere).collect(),
        };
        let asides = [
            (
                "inlined from",
                note.inlined_from
                    .as_ref()
                    .map(|it| format!("{}:{}", place(it), it.line)),
            ),
            (
                "also at",
                Some(others.places().join("; ")).filter(|it| !it.is_empty()),
            ),
            ("remedy", note.remedy.clone()),
        ];
        for (name, text) in asides {
            group =
                group.elements(text.map(|text| Level::HELP.with_name(name).message(fold(&text))));
        }
        let renderer = if self.has_colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let text = renderer.term_width(WIDTH - 2).render(&[group]);
        let is_blank = |line: &&str| textwrap::core::display_width(line.trim_start()) <= 1;
        let lines = text.lines().filter(|line| !is_blank(line));
        self.lines.extend(lines.map(|line| format!("  {line}")));
    }
}
