//! Writes choices into a plan file, and keeps all else that it holds, comments included.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item};

use crate::files;

const VERSION: i64 = 2;
/// A plan with no other keys has version 1, which earlier releases read too.
const FIRST_KEYS: [&str; 4] = ["optimize", "guard", "depth", "argument"];
const KERNELS: &str = "kernel";

/// What a plan is to say about one kernel.
pub struct Table {
    /// Its name in the plan, if that is not the one in `entry`.
    pub key: Option<String>,
    pub comment: String,
    /// As in [`crate::Candidate::entry`]; `None` for stock.
    pub entry: Option<String>,
    /// Otherwise what the plan says already stays.
    pub replaces: bool,
}

pub fn comment(name: &str, verdict: &str, gain: Option<f64>) -> String {
    let gain = gain.map(|gain| format!("; {gain:.2} times as fast as stock"));
    format!("{name}: {verdict}{}", gain.unwrap_or_default())
}

fn line(comment: &str) -> String {
    format!("# {}\n", comment.replace(char::is_control, " "))
}

/// The plan at this path, if there is one.
fn existing(path: &Path) -> Result<Option<DocumentMut>> {
    if files::is_standard(path) || !path.is_file() {
        return Ok(None);
    }
    let read = || {
        let plan: DocumentMut = files::read_text(path)?.parse()?;
        if plan.is_empty() {
            return Ok(None);
        }
        ensure!(
            matches!(
                plan.get("version").and_then(Item::as_integer),
                Some(1..=VERSION)
            ) && plan.get(KERNELS).is_none_or(Item::is_table_like),
            "it is not a plan of version 1 or {VERSION}"
        );
        Ok(Some(plan))
    };
    let name = path.display();
    read().with_context(|| format!("cannot merge into {name}; mend it, or name another with -o"))
}

/// Fails before long work whose result could not be merged.
pub fn check(path: &Path) -> Result<()> {
    existing(path).map(drop)
}

fn choices(table: &Table) -> Result<(String, toml_edit::Table)> {
    let stock = "[kernel.any]\noptimize = false\n";
    let plan: DocumentMut = table.entry.as_deref().unwrap_or(stock).parse()?;
    let kernels = plan.get(KERNELS).and_then(Item::as_table);
    let given = kernels.and_then(|kernels| kernels.iter().next());
    let given = given.and_then(|(key, item)| Some((key, item.as_table()?.clone())));
    let (key, mut choices) = given.context("a candidate has no choices")?;
    choices.set_position(isize::MAX);
    let comment = format!("\n{}", line(&table.comment));
    choices.decor_mut().set_prefix(comment);
    Ok((table.key.as_deref().unwrap_or(key).to_owned(), choices))
}

/// `card` names the GPU in a new plan's first line.
pub fn merge(path: &Path, card: &str, tables: impl IntoIterator<Item = Table>) -> Result<()> {
    let heading = line(&format!("Written by ptx-load-opt tune, on {card}."));
    let new = || Ok(format!("{heading}version = 1\n").parse()?);
    let mut plan: DocumentMut = existing(path)?.map_or_else(new, anyhow::Ok)?;
    let kernels = plan.remove(KERNELS).and_then(|old| old.into_table().ok());
    let mut kernels = kernels.unwrap_or_default();
    kernels.set_implicit(true);
    kernels.set_dotted(false);
    for table in tables {
        let (key, choices) = choices(&table)?;
        if table.replaces || !kernels.contains_key(&key) {
            kernels.remove(&key);
            kernels.insert(&key, Item::Table(choices));
        }
    }
    let entries = kernels
        .iter()
        .filter_map(|(_, entry)| entry.as_table_like());
    if entries
        .flat_map(|entry| entry.iter())
        .any(|(key, _)| !FIRST_KEYS.contains(&key))
    {
        plan["version"] = toml_edit::value(VERSION);
    }
    plan.insert(KERNELS, Item::Table(kernels));
    files::write(path, plan.to_string().as_bytes())
}
