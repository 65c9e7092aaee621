//! The CUDA files that are built.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::folder::{BY_HAND, SHAPES};
use crate::stored;
use crate::tools::kernel_file;

pub struct Source {
    pub file: PathBuf,
    pub suite: String,
    /// The same kernels, rewritten.
    pub by_hand: Option<PathBuf>,
}

impl Source {
    pub fn new(file: &Path) -> Result<Self> {
        let stem = file
            .file_stem()
            .with_context(|| format!("{} is not a file", file.display()))?;
        Ok(Self {
            file: file.into(),
            suite: stem.to_string_lossy().into_owned(),
            by_hand: None,
        })
    }

    /// The benchmark's own.
    pub fn own() -> Result<Vec<Self>> {
        let plain = Self {
            by_hand: Some(kernel_file("by_hand.cu")),
            ..Self::new(&kernel_file("plain.cu"))?
        };
        let mut sources = vec![plain, Self::new(&kernel_file("more.cu"))?];
        let folder = kernel_file(SHAPES);
        let mut names = fs::read_dir(&folder)?
            .map(|entry| Ok(entry?.file_name()))
            .collect::<Result<Vec<_>>>()?;
        names.sort();
        for name in names.iter().filter(|&name| name != BY_HAND) {
            let mut shape = Self::new(&folder.join(name))?;
            shape.suite = format!("{SHAPES}.{}", shape.suite);
            shape.by_hand = Some(folder.join(BY_HAND).join(name)).filter(|file| file.exists());
            sources.push(shape);
        }
        Ok(sources)
    }

    /// What its `// ptx-load-opt:` lines add to the options of each variant of the plugin.
    pub fn options(&self) -> Result<String> {
        let text = stored::read(&self.file)?;
        let lines = text
            .lines()
            .filter_map(|line| line.trim().strip_prefix("// ptx-load-opt:"));
        Ok(Vec::from_iter(lines.map(str::trim)).join(";"))
    }
}
