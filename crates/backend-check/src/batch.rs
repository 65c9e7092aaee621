//! The kernels of one source file with their builds, and the folder that holds many of these.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::generate::Kernel;
use crate::tools;

const EXTENSION: &str = "batch";
const COMPRESSION_LEVEL: i32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Variant {
    Stock,
    Default,
    Always,
    Plan,
    Assume,
}

impl Variant {
    /// `Assume` is last: it gets fewer launches, so no other may share its build.
    pub const OPTIMIZED: [Self; 4] = [Self::Default, Self::Always, Self::Plan, Self::Assume];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stock => "stock",
            Self::Default => "default",
            Self::Always => "always",
            Self::Plan => "plan",
            Self::Assume => "assume",
        }
    }

    /// The plugin's options, in a folder that holds the plan.
    pub fn options(self) -> &'static str {
        match self {
            Self::Stock | Self::Default => "",
            Self::Always => "guards=always",
            Self::Plan => "plan=plan.toml",
            Self::Assume => "assume-noalias;assume-align=16",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Build {
    pub variant: Variant,
    /// For each kernel, the position of the first build that has the same code for it.
    pub first_with_code: Vec<usize>,
    /// Holds only the kernels for which that is this build.
    pub ptx: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Batch {
    pub arch: String,
    /// The options that every variant got besides its own.
    pub options: String,
    pub kernels: Vec<Kernel>,
    /// Stock is first.
    pub builds: Vec<Build>,
}

impl Batch {
    /// The builds in which a kernel has code that neither stock nor an earlier build has.
    pub fn new_builds(&self, kernel: usize) -> impl Iterator<Item = usize> {
        (1..self.builds.len())
            .filter(move |&build| self.builds[build].first_with_code[kernel] == build)
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let bytes = zstd::encode_all(&serde_json::to_vec(self)?[..], COMPRESSION_LEVEL)?;
        tools::write(
            &folder.join(format!("{}.{EXTENSION}", self.kernels[0].seed)),
            bytes,
        )
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = tools::read(path)?;
        let parse = || anyhow::Ok(serde_json::from_slice(&zstd::decode_all(&bytes[..])?)?);
        parse().with_context(|| format!("{} is damaged; build it again", path.display()))
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    files.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == EXTENSION)
    });
    files.sort();
    Ok(files)
}

pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = files_in(folder)?;
    ensure!(
        !files.is_empty(),
        "{} holds no kernels; `build` writes them",
        folder.display()
    );
    Ok(files)
}

/// Removes the batches of an earlier build, and nothing else.
pub(crate) fn clear(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(files_in(folder)?.iter().try_for_each(fs::remove_file)?)
}
