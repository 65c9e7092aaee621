//! Dependency files. As under nvcc, one rule holds what the host's and every GPU's pass read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexSet;
use ptx_load_opt_timer::files;

use super::command_line::{Key, Phase};
use super::{Build, File, steps};

pub struct Dependencies<'b> {
    build: &'b Build,
    file: &'b File<'b>,
    /// The compiler's flag; `None` if no rule is wanted.
    mode: Option<&'static str>,
}

/// A path as Make reads it.
fn escape(path: &Path) -> String {
    let path = path.to_string_lossy();
    path.replace('$', "$$")
        .replace(' ', "\\ ")
        .replace('#', "\\#")
}

/// The prerequisites of a rule, still escaped.
fn prerequisites(rule: &str) -> Vec<String> {
    let words = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let words = words.split_ascii_whitespace().skip(1);
    words.map(|word| word.replace('\0', "\\ ")).collect()
}

impl<'b> Dependencies<'b> {
    pub fn new(build: &'b Build, file: &'b File<'b>) -> Dependencies<'b> {
        let modes = [
            (Key::UserDependencies, "-MM"),
            (Key::Stop(Phase::Dependencies), "-M"),
            (Key::WriteUserDependencies, "-MMD"),
            (Key::WriteDependencies, "-MD"),
        ];
        let mode = modes.into_iter().find(|(key, _)| build.line.has(*key));
        let mode = mode.map(|(_, flag)| flag);
        Dependencies { build, file, mode }
    }

    /// The flags that make one pass list what it reads.
    pub fn flags(&self, pass: &str) -> Vec<String> {
        let list = self.file.scratch.join(format!("{pass}.d"));
        let flags =
            |mode: &str| [mode, "-MT", "x", "-MF", &list.to_string_lossy()].map(str::to_owned);
        self.mode.into_iter().flat_map(flags).collect()
    }

    /// The object or program that the user knows.
    fn product(&self) -> PathBuf {
        match self.build.line.last(Key::Output) {
            Some(output) if self.file.phase != Phase::Dependencies => output.into(),
            _ if self.file.phase == Phase::Object || self.file.phase == Phase::Dependencies => {
                self.build.named_after(self.file.source, "o")
            }
            _ => self.file.output.clone(),
        }
    }

    /// Where the rule goes and what its target is, if one is wanted.
    pub fn destination(&self) -> Option<(PathBuf, String)> {
        self.mode?;
        let line = &self.build.line;
        let path = match (line.last(Key::DependencyFile), self.file.phase) {
            (Some(path), _) => path.into(),
            (None, Phase::Dependencies) => self.file.output.clone(),
            (None, _) => self.product().with_extension("d"),
        };
        let target = line.last(Key::DependencyTarget).map(str::to_owned);
        Some((path, target.unwrap_or_else(|| escape(&self.product()))))
    }

    /// Joins the lists of all passes. `optional` are further inputs, which may be deleted later.
    pub fn write(&self, optional: &[PathBuf]) -> Result<()> {
        let Build { line, steps, .. } = self.build;
        let Some((path, target)) = self.destination().filter(|_| !steps.is_dry) else {
            return Ok(());
        };
        let lists = fs::read_dir(&self.file.scratch)?
            .flatten()
            .map(|entry| entry.path());
        let mut lists: Vec<PathBuf> = lists
            .filter(|it| it.extension() == Some("d".as_ref()))
            .collect();
        lists.sort();
        let mut all = IndexSet::new();
        for list in lists {
            all.extend(prerequisites(&String::from_utf8_lossy(&steps::read(
                &list,
            )?)));
        }
        let scratch = escape(steps.scratch());
        all.retain(|name| !name.starts_with(&scratch));
        let first_phony = if line.has(Key::PhonyTargets) {
            1
        } else {
            all.len()
        };
        all.extend(optional.iter().map(|path| escape(path)));
        let names: Vec<String> = all.into_iter().collect();
        let mut rule = format!("{target} : {}\n", names.join(" \\\n    "));
        rule.extend(
            names
                .iter()
                .skip(first_phony)
                .map(|name| format!("\n{name}:\n")),
        );
        files::write(&path, rule.as_bytes())
    }
}
