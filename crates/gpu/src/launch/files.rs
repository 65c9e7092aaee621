//! Finds the launches in a kernel source or in a launch file.

use super::lexer::is_word_character;
use super::{Launch, ParseError, parser};

pub const FILE_VERSION: u32 = 1;

/// Words that take parentheses in a kernel's declaration without being its name.
const DECORATIONS: [&str; 4] = [
    "__launch_bounds__",
    "__cluster_dims__",
    "__maxnreg__",
    "__attribute__",
];

/// Reads the `//@` lines of CUDA source. Each belongs to the next function that is declared.
pub fn parse_source(text: &str) -> Result<Vec<Launch>, ParseError> {
    let lines: Vec<(usize, &str)> = numbered_lines(text).collect();
    let mut launches = Vec::new();
    for (index, &(line, text)) in lines.iter().enumerate() {
        let Some(text) = text.strip_prefix("//@") else {
            continue;
        };
        let text = without_comment(text, "//");
        let following = lines[index + 1..].iter().map(|&(_, text)| text);
        let kernel =
            declared_name(following).ok_or_else(|| error(line, "no kernel follows this launch"))?;
        let (heading, body) = text.split_once(':').unwrap_or(("", text));
        add(&mut launches, kernel, heading, body, line).map_err(|message| error(line, message))?;
    }
    Ok(launches)
}

/// Reads a launch file: `version 1`, then lines of `KERNEL [LABEL] [k=1|2]: grid, block, [...]`.
pub fn parse_file(text: &str) -> Result<Vec<Launch>, ParseError> {
    let mut lines = numbered_lines(text)
        .map(|(line, text)| (line, without_comment(text, "#")))
        .filter(|(_, text)| !text.is_empty());
    let (line, first) = lines.next().unwrap_or((1, ""));
    match first.strip_prefix("version").map(str::trim) {
        Some(version) if version.parse() == Ok(FILE_VERSION) => {}
        Some(version) => {
            let message = format!(
                "launch file version `{version}` is unknown; this build reads {FILE_VERSION}"
            );
            return Err(error(line, message));
        }
        None => {
            return Err(error(
                line,
                format!("a launch file starts with `version {FILE_VERSION}`"),
            ));
        }
    }
    let mut launches = Vec::new();
    for (line, text) in lines {
        let malformed = || error(line, "expected `KERNEL: grid, block, [arguments]`");
        // The last colon, since a kernel's name may hold `::`.
        let (heading, body) = text.rsplit_once(':').ok_or_else(malformed)?;
        let (kernel, heading) = heading
            .split_once(char::is_whitespace)
            .unwrap_or((heading, ""));
        if kernel.is_empty() {
            return Err(malformed());
        }
        add(&mut launches, kernel, heading, body, line).map_err(|message| error(line, message))?;
    }
    Ok(launches)
}

fn error(line: usize, message: impl Into<String>) -> ParseError {
    let message = message.into();
    ParseError { line, message }
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim))
}

fn without_comment<'a>(text: &'a str, marker: &str) -> &'a str {
    text.split_once(marker)
        .map_or(text, |(code, _)| code)
        .trim()
}

/// The word in front of the first parameter list.
fn declared_name<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut word = "";
    let mut depth = 0usize;
    let mut in_comment = false;
    for line in lines.filter(|line| !line.starts_with('#')) {
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            if rest.starts_with(if in_comment { "*/" } else { "/*" }) {
                in_comment = !in_comment;
                length = 2;
            } else if !in_comment {
                match first {
                    '/' if rest.starts_with("//") => break,
                    '(' if depth == 0 && !DECORATIONS.contains(&word) => {
                        return Some(word).filter(|word| !word.is_empty());
                    }
                    '(' => depth += 1,
                    ')' => depth = depth.saturating_sub(1),
                    '{' | ';' => return None,
                    _ if depth == 0 && is_word_character(first) => {
                        length = rest.find(|c| !is_word_character(c)).unwrap_or(rest.len());
                        word = &rest[..length];
                    }
                    _ => {}
                }
            }
            rest = &rest[length..];
        }
    }
    None
}

/// Adds a launch for each value of the heading's variable, or one if it has none.
fn add(
    launches: &mut Vec<Launch>,
    kernel: &str,
    heading: &str,
    body: &str,
    line: usize,
) -> Result<(), String> {
    let (label, variables) = match heading.split_once('=') {
        None => (heading.trim(), vec![None]),
        Some((words, values)) => {
            let words = words.trim();
            let (label, name) = words
                .rsplit_once(char::is_whitespace)
                .unwrap_or(("", words));
            let bind = |value: &str| match value.trim().parse() {
                Ok(value) if !name.is_empty() => Ok(Some((name, value))),
                _ => Err(format!(
                    "expected a variable such as `k=1|2|8`, found `{name}={values}`"
                )),
            };
            (
                label.trim(),
                values.split('|').map(bind).collect::<Result<_, _>>()?,
            )
        }
    };
    if !label.chars().all(|c| is_word_character(c) || c == '-') {
        return Err(format!("the label `{label}` must be one word"));
    }
    for variable in variables {
        launches.push(Launch {
            kernel: kernel.to_owned(),
            label: label.to_owned(),
            line,
            ..parser::parse(body, variable)?
        });
    }
    Ok(())
}
