//! The folder that `build` fills and `run` reads.
//!
//! It holds `manifest.json`, each suite's `SUITE.cu` and `SUITE.launches`, and `VARIANT.PART.ptx`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ptx_load_opt_gpu::launch::{self, Launch};
use serde::{Deserialize, Serialize};

use crate::stored;

pub const MANIFEST: &str = "manifest.json";
pub const STOCK: &str = "stock";
pub const PLUGIN: &str = "plugin";
pub const BY_HAND: &str = "by_hand";
/// The folder of kernels with a file each. Their suites are `shapes.NAME`.
pub const SHAPES: &str = "shapes";
/// The variants that nvcc makes, with their flags.
pub const NVCC: [(&str, &[&str]); 2] = [("nvcc", &[]), ("nvcc_restrict", &["--restrict"])];

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub arch: String,
    /// The stems of the sources.
    pub suites: Vec<String>,
    /// Stock comes first.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    /// How it was made.
    pub origin: String,
    /// Whether results other than stock's fail the run.
    pub must_match: bool,
    /// Relative to the folder. A kernel is taken from the first file that has it.
    pub files: Vec<PathBuf>,
}

/// The name under which a suite's kernels are chosen and shown: all shapes go together.
pub fn family(suite: &str) -> &str {
    match suite.split_once('.') {
        Some((SHAPES, _)) => SHAPES,
        _ => suite,
    }
}

pub fn ptx_name(variant: &str, part: &str) -> PathBuf {
    format!("{variant}.{part}.ptx").into()
}

/// The launches in a source, then those in the launch file beside it, if there is one.
pub fn launches(source: &Path) -> Result<Vec<Launch>> {
    let mut launches = launch::parse_source(&stored::read(source)?)
        .with_context(|| source.display().to_string())?;
    let file = source.with_extension("launches");
    if file.exists() {
        launches.extend(
            launch::parse_file(&stored::read(&file)?)
                .with_context(|| file.display().to_string())?,
        );
    }
    Ok(launches)
}

/// Parses `NAME=VALUE` on the command line.
pub fn named(text: &str) -> Result<(String, String), String> {
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    match text.split_once('=') {
        Some((name, value)) if is_name(name) => Ok((name.into(), value.into())),
        _ => Err("expected NAME=VALUE, with a name of letters, digits, `_` and `-`".into()),
    }
}

/// Groups ready-made PTX files into variants by name.
pub fn ready_variants(files: impl IntoIterator<Item = (String, PathBuf)>) -> Vec<Variant> {
    let mut variants: Vec<Variant> = Vec::new();
    for (name, file) in files {
        match variants.iter_mut().find(|variant| variant.name == name) {
            Some(variant) => variant.files.push(file),
            None => variants.push(Variant {
                name,
                origin: "ready-made PTX".into(),
                must_match: true,
                files: vec![file],
            }),
        }
    }
    variants
}

pub fn ensure_distinct<'a>(what: &str, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    for name in names {
        anyhow::ensure!(seen.insert(name), "two {what} are named `{name}`");
    }
    Ok(())
}
