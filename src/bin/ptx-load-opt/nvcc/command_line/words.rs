//! How nvcc splits text. Its rules for quotes are undocumented; these were seen with `nvcc --dryrun`.

/// Each character, and whether a backslash stood before it.
fn unescaped(text: &str) -> impl Iterator<Item = (char, bool)> {
    let mut characters = text.chars();
    std::iter::from_fn(move || match characters.next()? {
        '\\' => Some((characters.next().unwrap_or('\\'), true)),
        plain => Some((plain, false)),
    })
}

/// Splits at commas, except those in double quotes or after a backslash. The quotes stay.
pub fn list(text: &str) -> Vec<String> {
    let (mut items, mut item, mut is_quoted) = (Vec::new(), String::new(), false);
    for (character, is_escaped) in unescaped(text) {
        is_quoted ^= character == '"' && !is_escaped;
        match character == ',' && !is_escaped && !is_quoted {
            true => items.push(std::mem::take(&mut item)),
            false => item.push(character),
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// The words of an options file. A quote survives only as `\\\"`.
pub fn of_options_file(text: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    for (character, is_escaped) in unescaped(&text.replace("\\\n", " ")) {
        if character == '"' && !word.ends_with('\\') {
            is_quoted = !is_quoted;
        } else if character.is_ascii_whitespace() && !is_escaped && !is_quoted {
            words.push(std::mem::take(&mut word));
        } else {
            word.push(character);
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}
