//! Files that are replaced whole, and JSON that carries a version.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const VERSION: u64 = 1;

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A failed or interrupted write leaves the old file as it was.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let draft = path.with_added_extension("part");
    fs::write(&draft, text)
        .and_then(|()| fs::rename(&draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn save(path: &Path, contents: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_value(contents)?;
    json["version"] = VERSION.into();
    write(path, &format!("{json}\n"))
}

pub fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read(path)?;
    let parse = || {
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let version = &json["version"];
        ensure!(
            *version == VERSION,
            "its version is {version}; this build reads {VERSION}"
        );
        Ok(serde_json::from_value(json)?)
    };
    parse().with_context(|| format!("cannot use {}", path.display()))
}
