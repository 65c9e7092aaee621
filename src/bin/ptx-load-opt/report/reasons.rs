//! The main reason why a kernel did not gain more.

use std::cmp::Reverse;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;

use super::schema::{Kind, Note, Reason};

/// The kinds of miss that cost most come first, and any other after these.
const BY_WEIGHT: [&str; 5] = [
    "Skipped",
    "UnmetChoice",
    "NotGuarded",
    "NotPromoted",
    "NotTagged",
];

/// What to write in place of a message's pointers and lines.
static GENERALIZATIONS: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    let rules = [
        (r" at line \d+", ""),
        (r" (?:at|in) the launch (?:at|in) .*?(: |$)", "$1"),
        (r"\bthe ([aeiou]\w+(?: \w+)?) through `[^`]*`", "an $1"),
        (r"\bthe (\w+(?: \w+)?) through `[^`]*`", "a $1"),
        (r"\b(loads?|stores?) of `[^`]*`", "$1"),
        (r"\bthe call of `[^`]*`", "a call"),
    ];
    rules.map(|(pattern, by)| (Regex::new(pattern).expect("the pattern is valid"), by))
});

/// A message in words that fit any kernel.
pub fn general(note: &Note) -> String {
    let apply =
        |text: String, (pattern, by): &(Regex, &str)| pattern.replace_all(&text, *by).into_owned();
    let text = GENERALIZATIONS.iter().fold(note.message.clone(), apply);
    let own = note.pointer.iter().map(|name| format!("`{name}`"));
    own.fold(text, |text, name| text.replace(&name, "a pointer"))
}

/// A kernel that was left alone has that reason. Otherwise one with a remedy goes first, then the
/// weightiest kind, and then the reason that most loads have.
pub fn main(notes: &[Note]) -> Option<Reason> {
    let mut alike: IndexMap<String, Vec<&Note>> = IndexMap::new();
    for note in notes
        .iter()
        .filter(|it| it.kind == Kind::Missed && !it.is_on_host())
    {
        alike.entry(general(note)).or_default().push(note);
    }
    let remedy = |notes: &[&Note]| notes.iter().find_map(|note| note.remedy.clone());
    let (message, notes) = alike.into_iter().min_by_key(|(_, notes)| {
        let weight = BY_WEIGHT.iter().position(|name| *name == notes[0].name);
        let weight = weight.unwrap_or(BY_WEIGHT.len());
        let is_left_alone = weight == 0 && notes[0].function.is_none();
        (
            !is_left_alone,
            remedy(notes).is_none(),
            weight,
            Reverse(notes.len()),
        )
    })?;
    let remedy = remedy(&notes);
    Some(Reason { message, remedy })
}
