//! Reads and writes a plan file. Version 2 has the switches of transforms beside the `choices` of
//! version 1, and a plan is written in the lowest version that holds it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use super::choices::{self, Choices, KernelChoices};
use super::switches::{LANES, Switches, Transform};

const NEWEST: u32 = 2;
const KEYS: [&str; 5] = ["optimize", "guard", "depth", "argument", LANES];

/// What a plan says of one function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub choices: KernelChoices,
    pub switches: Switches,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlanFile {
    /// By the symbol of a kernel or device function.
    pub kernels: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    kernel: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Key(String);

#[derive(Deserialize)]
#[serde(transparent)]
struct Depth(#[serde(deserialize_with = "choices::depth")] Option<u32>);

#[derive(Deserialize)]
#[serde(transparent)]
struct Lanes(#[serde(deserialize_with = "lanes")] Option<u32>);

fn lanes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    choices::number(
        from,
        |lanes| matches!(lanes, 1 | 2 | 4 | 8),
        "2, 4 or 8 lanes, or 1 for no groups",
    )
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(key: String) -> Result<Key, String> {
        let known = || KEYS.into_iter().chain(Transform::keys());
        match known().any(|each| each == key) {
            true => Ok(Key(key)),
            false => {
                let quoted = Vec::from_iter(known().map(|each| format!("`{each}`")));
                Err(format!(
                    "unknown field `{key}`, expected one of {}",
                    quoted.join(", ")
                ))
            }
        }
    }
}

impl<'de> Visitor<'de> for Entry {
    type Value = Entry;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a table, as in [kernel.NAME]")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Entry, A::Error> {
        while let Some(Key(key)) = table.next_key()? {
            match key.as_str() {
                "optimize" => self.choices.optimize = table.next_value()?,
                "guard" => self.choices.guard = table.next_value()?,
                "depth" => self.choices.depth = table.next_value::<Depth>()?.0,
                "argument" => self.choices.arguments = table.next_value()?,
                LANES => {
                    self.switches = self
                        .switches
                        .with_lanes(table.next_value::<Lanes>()?.0.unwrap_or(1).into())
                }
                _ => {
                    let transform = Transform::named(&key).ok_or_else(|| A::Error::custom(&key))?;
                    self.switches = self.switches.with(transform, table.next_value()?);
                }
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Entry, D::Error> {
        from.deserialize_map(Entry::default())
    }
}

impl PlanFile {
    pub fn read(path: &Path) -> Result<PlanFile, String> {
        let failure = |cause: &dyn fmt::Display| format!("plan {}: {cause}", path.display());
        let bytes = std::fs::read(path).map_err(|error| failure(&error))?;
        PlanFile::parse(&String::from_utf8_lossy(&bytes)).map_err(|error| failure(&error))
    }

    pub fn parse(text: &str) -> Result<PlanFile, String> {
        if text.contains('\0') {
            return Err("this is not UTF-8 text".into());
        }
        let explain = |error: toml::de::Error| error.to_string().trim_end().to_owned();
        // The version comes first: a later one may have keys that this one refuses.
        let table: toml::Table = toml::from_str(text).map_err(explain)?;
        match table.get("version") {
            None => Err(format!(
                "its first line must be `version = 1` or `version = {NEWEST}`"
            )),
            Some(&toml::Value::Integer(version)) if version > i64::from(NEWEST) => Err(format!(
                "it has version {version}, but this ptx-load-opt reads up to version {NEWEST}; upgrade it"
            )),
            Some(toml::Value::Integer(1..)) => {
                let kernels = toml::from_str::<Stored>(text).map_err(explain)?.kernel;
                Ok(PlanFile { kernels })
            }
            Some(other) => Err(format!("`version` must be 1 or {NEWEST}, not {other}")),
        }
    }

    fn has_switches(&self) -> bool {
        self.kernels
            .values()
            .any(|entry| entry.switches != Switches::UNSET)
    }
}

impl From<Choices> for PlanFile {
    fn from(choices: Choices) -> PlanFile {
        let entry = |(name, choices)| {
            (
                name,
                Entry {
                    choices,
                    switches: Switches::UNSET,
                },
            )
        };
        PlanFile {
            kernels: choices.kernels.into_iter().map(entry).collect(),
        }
    }
}

impl TryFrom<PlanFile> for Choices {
    type Error = String;

    fn try_from(file: PlanFile) -> Result<Choices, String> {
        if file.has_switches() {
            return Err(format!(
                "it has keys of version {NEWEST}, which only `Plan` holds"
            ));
        }
        let kernels = file
            .kernels
            .into_iter()
            .map(|(name, entry)| (name, entry.choices));
        Ok(Choices {
            kernels: kernels.collect(),
            ..Choices::default()
        })
    }
}

impl fmt::Display for PlanFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "version = {}",
            if self.has_switches() {
                NEWEST
            } else {
                choices::VERSION
            }
        )?;
        for (name, entry) in &self.kernels {
            write!(out, "\n{}", entry.choices.entry(name))?;
            entry
                .switches
                .lines()
                .try_for_each(|line| writeln!(out, "{line}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str =
        "version = 2\n\n[kernel.f]\ndepth = 8\nlanes = 4\nbranches = false\npipeline = true\n";

    #[test]
    fn switches_are_written_as_they_were_read() {
        let file = PlanFile::parse(SAMPLE).unwrap();
        let switches = file.kernels["f"].switches;
        assert!(switches.forces(Transform::Pipeline) && !switches.allows(Transform::Branches));
        assert_eq!(
            (switches.lanes(), file.to_string().as_str()),
            (Some(4), SAMPLE)
        );
    }

    #[test]
    fn a_wrong_switch_is_shown_with_its_line() {
        for (old, new, line, valid) in [
            ("lanes = 4", "lanes = 3", 5, "2, 4 or 8 lanes"),
            ("branches", "brnaches", 6, "`branches`"),
            ("= true", "= 1", 7, "a boolean"),
        ] {
            let error = PlanFile::parse(&SAMPLE.replace(old, new)).unwrap_err();
            assert!(
                error.contains(&format!("line {line},")) && error.contains(valid),
                "{error}"
            );
        }
    }

    #[test]
    fn the_released_type_drops_no_switch() {
        assert!(Choices::parse(SAMPLE).unwrap_err().contains("version 2"));
    }
}
