//! The settings of the plan file that a search varies, and one kernel's choices among them.
//!
//! Choices are kept as the file spells them, so a new key of the file needs only a row here.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use toml::{Table, Value};

/// A key of the plan file, and the values to try, the likeliest first.
pub type Setting = (&'static str, &'static [&'static str]);

pub const GUARD: Setting = ("guard", &["true", "false"]);
pub const DEPTH: Setting = ("depth", &["4", "8", "16", "2", "32", "1", "64"]);
pub const LANES: Setting = ("lanes", &["4", "8", "2", "1"]);
pub const PIPELINE: Setting = ("pipeline", &["true", "false"]);
pub const WIDTH: Setting = ("width", &["128", "64", "32"]);
pub const L2_PREFETCH: Setting = ("l2_prefetch", &["256", "0", "128"]);
pub const DISTANCE: Setting = ("prefetch_distance", &["0", "1", "2", "4"]);
const EVICTIONS: [&str; 4] = [r#""normal""#, r#""no_allocate""#, r#""first""#, r#""last""#];

/// Each value is tried alone in the first round, and on the best choices in later ones.
pub const OF_KERNEL: &[Setting] = &[
    GUARD,
    DEPTH,
    LANES,
    PIPELINE,
    ("prefetch", &["false", "true"]),
    ("branches", &["false"]),
    ("gathers", &["false"]),
    ("peel", &["true", "false"]),
    ("hide_inductions", &["true", "false"]),
];
pub const OF_ARGUMENT: &[Setting] = &[
    ("nc", &["false", "true"]),
    WIDTH,
    L2_PREFETCH,
    ("eviction", &EVICTIONS),
    DISTANCE,
];

/// Values by their key, within the argument that they are for, or `None` for the whole kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices(BTreeMap<Option<String>, BTreeMap<String, String>>);

fn quoted(key: &str) -> String {
    match key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        true => key.to_owned(),
        false => Value::from(key).to_string(),
    }
}

impl Choices {
    pub fn stock() -> Choices {
        let mut choices = Choices::default();
        choices.set(None, "optimize", Some("false"));
        choices
    }

    /// Reads back what [`Choices::entry`] wrote.
    pub fn parse(entry: &str) -> Result<Choices> {
        let plan: Table = entry.parse()?;
        let table = || plan.get("kernel")?.as_table()?.values().next()?.as_table();
        Ok(table().context("a candidate has no choices")?.into())
    }

    /// Without a value, the plugin chooses.
    pub fn set(&mut self, argument: Option<String>, key: &str, value: Option<&str>) {
        let values = self.0.entry(argument).or_default();
        match value {
            Some(value) => values.insert(key.to_owned(), value.to_owned()),
            None => values.remove(key),
        };
        self.0.retain(|_, values| !values.is_empty());
    }

    pub fn retain_arguments(&mut self, is_kept: impl Fn(&str) -> bool) {
        (self.0).retain(|argument, _| argument.as_deref().is_none_or(&is_kept));
    }

    /// The keys and values for an argument or the kernel, in the order of the lists above.
    pub fn of(&self, argument: Option<String>) -> Vec<(&String, &String)> {
        let mut values: Vec<_> = self.0.get(&argument).into_iter().flatten().collect();
        let all = || OF_KERNEL.iter().chain(OF_ARGUMENT);
        values.sort_by_key(|(key, _)| all().position(|(known, _)| known == key));
        values
    }

    /// As a table of the plan file.
    pub fn entry(&self, symbol: &str) -> String {
        let assign = |(key, value): (&String, &String)| format!("{key} = {value}");
        let mut lines = vec![format!("[kernel.{}]", quoted(symbol))];
        lines.extend(self.of(None).into_iter().map(assign));
        for argument in self.0.keys().flatten() {
            let values = Vec::from_iter(self.of(Some(argument.clone())).into_iter().map(assign));
            let (argument, values) = (quoted(argument), values.join(", "));
            lines.push(format!("argument.{argument} = {{ {values} }}"));
        }
        lines.join("\n") + "\n"
    }
}

impl From<&Table> for Choices {
    fn from(table: &Table) -> Choices {
        let arguments = table.get("argument").and_then(Value::as_table);
        let arguments = (arguments.into_iter().flatten())
            .filter_map(|(argument, values)| Some((Some(argument), values.as_table()?)));
        let mut choices = Choices::default();
        for (argument, values) in arguments.chain([(None, table)]) {
            for (key, value) in values.iter().filter(|(_, value)| !value.is_table()) {
                choices.set(argument.cloned(), key, Some(&value.to_string()));
            }
        }
        choices
    }
}

#[cfg(test)]
mod tests {
    use ptx_load_opt::Plan;

    use super::*;

    #[test]
    fn the_plugin_takes_every_value_and_each_is_read_back() {
        for (argument, settings) in [(None, OF_KERNEL), (Some("1+8"), OF_ARGUMENT)] {
            for &(key, values) in settings {
                for value in values {
                    let mut choices = Choices::default();
                    choices.set(argument.map(String::from), key, Some(value));
                    let entry = choices.entry("a.b$");
                    let plan: Plan = format!("{}{entry}", Plan::default()).parse().unwrap();
                    assert!(plan.to_string().contains(&format!("{key} = {value}")));
                    assert_eq!(Choices::parse(&entry).unwrap(), choices);
                }
            }
        }
    }
}
