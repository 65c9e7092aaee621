//! The report for people.

mod details;
mod summary;

use std::env;
use std::path::Path;

use anstyle::Style;
use textwrap::{Options, WordSplitter};

use super::schema::Report;

/// No line is longer.
const WIDTH: usize = 120;
const HEADING: Style = Style::new().bold();

struct Page {
    lines: Vec<String>,
    has_colour: bool,
}

pub fn render(report: &Report, has_details: bool, has_colour: bool) -> String {
    let mut page = Page {
        lines: Vec::new(),
        has_colour,
    };
    summary::table(&mut page, report, has_details);
    if has_details {
        details::all(&mut page, report);
    }
    summary::files(&mut page, report);
    if !has_details {
        page.paragraph("For pointers, source lines and every reason, name a file, or give --kernel NAME or --details.");
    }
    page.lines.join("\n") + "\n"
}

/// From the working folder, if it is under that.
pub fn relative(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let inside = path.strip_prefix(here).or_else(|_| path.strip_prefix("."));
    inside.unwrap_or(path).display().to_string()
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first items, and how many more there are.
fn listed(items: &[String], most: usize, separator: &str) -> String {
    match items.len().saturating_sub(most) {
        0 | 1 => items.join(separator),
        more => format!(
            "{}{separator}and {more} more",
            items[..most].join(separator)
        ),
    }
}

fn wrapped(text: &str, width: usize, first: &str, others: &str) -> Vec<String> {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(
        text,
        options.initial_indent(first).subsequent_indent(others),
    );
    lines.into_iter().map(String::from).collect()
}

impl Page {
    fn paint(&self, style: Style, text: &str) -> String {
        match self.has_colour {
            true => format!("{style}{text}{style:#}"),
            false => text.to_owned(),
        }
    }

    /// `first` and `others` start the lines.
    fn wrap(&mut self, first: &str, others: &str, text: &str) {
        self.lines.extend(wrapped(text, WIDTH, first, others));
    }

    fn paragraph(&mut self, text: &str) {
        self.lines.push(String::new());
        self.wrap("", "  ", text);
    }
}
