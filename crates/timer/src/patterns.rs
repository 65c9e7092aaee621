//! The patterns of `--kernel`.

use wildmatch::WildMatch;

/// Whether a pattern fits a kernel's symbol, its name, or that name without its scope and template
/// arguments. `*` stands for any text and `?` for one character; spaces do not count.
pub fn matches(pattern: &str, symbol: &str, name: &str) -> bool {
    let pattern = WildMatch::new(&pattern.replace(' ', ""));
    let template = name.split('<').next().unwrap_or_default();
    let bare = template.rsplit("::").next().unwrap_or_default();
    let spellings = [symbol, &name.replace(' ', ""), template, bare];
    spellings.iter().any(|spelling| pattern.matches(spelling))
}

/// No pattern at all chooses every kernel.
pub fn any(patterns: &[String], symbol: &str, name: &str) -> bool {
    patterns.is_empty() || patterns.iter().any(|each| matches(each, symbol, name))
}
