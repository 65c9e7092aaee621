//! Runs the programs of a build, and keeps their intermediate files. Nothing goes through a shell.

use std::fs;
use std::iter::once;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use ptx_load_opt_timer::files;
use tempfile::TempDir;

use super::command_line::{CommandLine, Key};

/// A file that clang cannot build, and nvcc may.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unbuildable(pub String);

/// Messages that wait until it is known whether nvcc gets the file.
#[derive(Default)]
pub struct Held(Mutex<String>);

impl Held {
    pub fn release(self) {
        eprint!("{}", self.take());
    }

    pub fn take(&self) -> String {
        std::mem::take(&mut self.0.lock().expect("a panic ends the process"))
    }

    pub fn push(&self, text: &str) {
        self.0
            .lock()
            .expect("a panic ends the process")
            .push_str(text);
    }
}

pub struct Steps {
    scratch: TempDir,
    is_verbose: bool,
    /// Commands are only printed, so none of their files exist.
    pub is_dry: bool,
}

fn failure(command: &Command, status: ExitStatus) -> String {
    let name = Path::new(command.get_program()).file_name();
    format!("{} failed ({status})", name.unwrap_or_default().display())
}

impl Steps {
    pub fn new(line: &CommandLine) -> Result<Steps> {
        let scratch = tempfile::Builder::new().prefix("ptx-load-opt-").tempdir();
        Ok(Steps {
            scratch: scratch.context("cannot create a temporary folder")?,
            is_verbose: line.has(Key::Verbose) || line.has(Key::DryRun),
            is_dry: line.has(Key::DryRun),
        })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A new folder for intermediate files.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.scratch().join(name);
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    }

    /// Whether the command is to run.
    fn announce(&self, command: &Command) -> bool {
        if self.is_verbose {
            let words = once(command.get_program()).chain(command.get_args());
            let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
            let text = shlex::try_join(words.iter().map(AsRef::as_ref));
            eprintln!("#$ {}", text.unwrap_or_default());
        }
        !self.is_dry
    }

    pub fn status(&self, command: &mut Command) -> Result<ExitStatus> {
        if !self.announce(command) {
            return Ok(ExitStatus::default());
        }
        (command.status())
            .with_context(|| format!("cannot run {}", command.get_program().display()))
    }

    pub fn run(&self, command: &mut Command) -> Result<()> {
        let status = self.status(command)?;
        ensure!(status.success(), failure(command, status));
        Ok(())
    }

    /// Runs a step whose failure is `Unbuildable`, with its first error as the cause.
    pub fn attempt(&self, command: &mut Command, held: &Held) -> Result<()> {
        if !self.announce(command) {
            return Ok(());
        }
        let output = command.stdout(Stdio::inherit()).output();
        let output =
            output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let messages = String::from_utf8_lossy(&output.stderr);
        held.push(&messages);
        if output.status.success() {
            return Ok(());
        }
        let is_error = |line: &&str| {
            ["error:", "error  ", "fatal  "]
                .iter()
                .any(|it| line.contains(it))
        };
        let cause = messages.lines().find(is_error).map(str::to_owned);
        Err(Unbuildable(cause.unwrap_or_else(|| failure(command, output.status))).into())
    }

    /// Copies an intermediate file to where the user wants it.
    pub fn deliver(&self, from: &Path, to: &Path) -> Result<()> {
        match self.is_dry {
            true => Ok(()),
            false => files::write(to, &read(from)?),
        }
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Whether a file holds these bytes.
pub fn mentions(file: &Path, bytes: &str) -> bool {
    fs::read(file).is_ok_and(|all| memchr::memmem::find(&all, bytes.as_bytes()).is_some())
}
