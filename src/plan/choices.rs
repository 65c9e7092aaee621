//! The choices of a plan file: a user's or the tuner's choices among the changes that are legal.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};

use super::file::PlanFile;

/// The version of the format that has these choices and no more.
pub const VERSION: u32 = 1;

/// The limit of `depth` and of `prefetch_distance`.
pub const MAX_BATCHES: u32 = 64;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    pub version: u32,
    /// By the symbol of a kernel or device function.
    #[serde(default, rename = "kernel")]
    pub kernels: BTreeMap<String, KernelChoices>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table, as in [kernel.NAME]")]
pub struct KernelChoices {
    /// `false` leaves the kernel as it is.
    pub optimize: Option<bool>,
    /// `true` acts as `guards=always`, `false` as `guards=never`.
    pub guard: Option<bool>,
    /// How many iterations of a loop, as the IR has it, make one batch.
    #[serde(default, deserialize_with = "depth")]
    pub depth: Option<u32>,
    /// By a parameter's name or its number from zero, then `+OFFSET` for a pointer inside it.
    #[serde(
        default,
        rename = "argument",
        skip_serializing_if = "BTreeMap::is_empty"
    )]
    pub arguments: BTreeMap<String, ArgumentChoices>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table, as in argument.NAME = { nc = true }"
)]
pub struct ArgumentChoices {
    pub nc: Option<bool>,
    /// The widest access to make, in bits.
    #[serde(default, deserialize_with = "width")]
    pub width: Option<u32>,
    /// In bytes; zero for none.
    #[serde(default, deserialize_with = "l2_prefetch")]
    pub l2_prefetch: Option<u32>,
    pub eviction: Option<Eviction>,
    /// How many batches ahead to prefetch; zero for none.
    #[serde(default, deserialize_with = "prefetch_distance")]
    pub prefetch_distance: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Eviction {
    Normal,
    First,
    Last,
    NoAllocate,
}

impl Default for Choices {
    fn default() -> Choices {
        Choices {
            version: VERSION,
            kernels: BTreeMap::new(),
        }
    }
}

/// Checked while the file is read, so that the error shows the line.
pub(super) fn number<'de, D: Deserializer<'de>>(
    from: D,
    is_valid: fn(u32) -> bool,
    expected: &str,
) -> Result<Option<u32>, D::Error> {
    let number = i64::deserialize(from)
        .ok()
        .and_then(|n| u32::try_from(n).ok());
    match number.filter(|&number| is_valid(number)) {
        None => Err(D::Error::custom(format!("expected {expected}"))),
        valid => Ok(valid),
    }
}

pub(super) fn depth<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let expected = format!("a depth from 1 to {MAX_BATCHES}");
    number(from, |n| (1..=MAX_BATCHES).contains(&n), &expected)
}

fn width<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let is_valid = |bits: u32| bits.is_power_of_two() && (8..=256).contains(&bits);
    number(from, is_valid, "a width of 8, 16, 32, 64, 128 or 256 bits")
}

fn l2_prefetch<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let is_valid = |bytes| matches!(bytes, 0 | 64 | 128 | 256);
    number(
        from,
        is_valid,
        "a size of 64, 128 or 256 bytes, or 0 for none",
    )
}

fn prefetch_distance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let expected = format!("a distance from 1 to {MAX_BATCHES} batches, or 0 for none");
    number(from, |n| n <= MAX_BATCHES, &expected)
}

impl Choices {
    pub fn read(path: &Path) -> Result<Choices, String> {
        let choices = Choices::try_from(PlanFile::read(path)?);
        choices.map_err(|cause| format!("plan {}: {cause}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Choices, String> {
        PlanFile::parse(text)?.try_into()
    }
}

fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !name.is_empty() && name.chars().all(is_bare) {
        return name.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", name.chars().map(escape).collect::<String>())
}

fn setting(name: &'static str, value: Option<impl Serialize>) -> Option<Setting> {
    Some((name, toml::Value::try_from(value?).ok()?))
}

/// A key of the file, with its value.
pub type Setting = (&'static str, toml::Value);

impl KernelChoices {
    /// What is chosen for the kernel as a whole.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        let all = [
            setting("optimize", self.optimize),
            setting("guard", self.guard),
            setting("depth", self.depth),
        ];
        all.into_iter().flatten()
    }

    /// These choices as a table of the plan file.
    pub fn entry(&self, symbol: &str) -> String {
        let assign = |(name, value): Setting| format!("{name} = {value}");
        let mut lines = vec![format!("[kernel.{}]", key(symbol))];
        lines.extend(self.settings().map(assign));
        for (name, argument) in &self.arguments {
            let settings: Vec<String> = argument.settings().map(assign).collect();
            lines.push(format!(
                "argument.{} = {{ {} }}",
                key(name),
                settings.join(", ")
            ));
        }
        lines.join("\n") + "\n"
    }
}

impl ArgumentChoices {
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        let all = [
            setting("nc", self.nc),
            setting("width", self.width),
            setting("l2_prefetch", self.l2_prefetch),
            setting("eviction", self.eviction),
            setting("prefetch_distance", self.prefetch_distance),
        ];
        all.into_iter().flatten()
    }
}

impl fmt::Display for Choices {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "version = {}", self.version)?;
        (self.kernels.iter()).try_for_each(|(name, kernel)| write!(out, "\n{}", kernel.entry(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r#"version = 1

[kernel."a.b$\"\u000A"]
optimize = false

[kernel.matvec]
guard = true
depth = 8
argument."1+8" = { nc = false, width = 64 }
argument.x = { l2_prefetch = 256, eviction = "no_allocate", prefetch_distance = 2 }
"#;

    #[test]
    fn a_file_is_written_as_it_was_read() {
        let choices = Choices::parse(SAMPLE).unwrap();
        assert_eq!(choices.kernels["matvec"].arguments["1+8"].width, Some(64));
        assert_eq!(choices.to_string(), SAMPLE);
    }

    #[test]
    fn windows_text_is_the_same_file() {
        let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
        assert_eq!(Choices::parse(&windows).unwrap().to_string(), SAMPLE);
    }

    #[test]
    fn a_mistake_is_shown_with_its_line_and_what_is_valid() {
        for (old, new, line, valid) in [
            ("depth = 8", "depth = 0", 8, "from 1 to 64"),
            ("depth = 8", "depth = 65", 8, "from 1 to 64"),
            ("depth = 8", "depth = 4294967304", 8, "from 1 to 64"),
            ("depth = 8", "depth = '8'", 8, "from 1 to 64"),
            ("depth = 8", "dpeth = 8", 8, "`depth`"),
            ("width = 64", "width = 4", 9, "256 bits"),
            ("width = 64", "width = 96", 9, "256 bits"),
            ("= 256", "= 32", 10, "0 for none"),
            ("no_allocate", "never", 10, "`no_allocate`"),
            ("distance = 2", "distance = -1", 10, "64 batches"),
        ] {
            let error = Choices::parse(&SAMPLE.replace(old, new)).unwrap_err();
            let place = format!("line {line},");
            assert!(error.contains(&place) && error.contains(valid), "{error}");
        }
    }

    #[test]
    fn the_version_is_checked_before_the_rest() {
        let error = |text| Choices::parse(text).unwrap_err();
        assert!(error("version = 3\nnew_key = 1").contains("has version 3"));
        assert!(error("version = 0").contains("must be 1"));
        assert!(error("[kernel.f]\ndepth = 2").contains("`version = 1`"));
    }
}
