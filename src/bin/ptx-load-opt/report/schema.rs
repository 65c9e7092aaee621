//! The report as data. These types are its JSON, which docs/command.md describes.

use std::path::{Path, PathBuf};

use ptx_load_opt::llvm;
use serde::{Deserialize, Serialize};

use super::loads::Form;

/// Rises when a field is removed or changes its meaning.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    llvm: &'static str,
    pub input: String,
    /// The compile_commands.json that says how it is built.
    pub database: Option<PathBuf>,
    pub arch: String,
    pub kernels: Vec<Kernel>,
    pub files: Vec<File>,
    /// The measurements that order the kernels.
    pub times: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Report {
    pub fn new(
        input: String,
        kernels: Vec<Kernel>,
        files: Vec<File>,
        warnings: Vec<String>,
    ) -> Report {
        let mut archs = Vec::from_iter(kernels.iter().map(|kernel| kernel.arch.as_str()));
        archs.sort();
        archs.dedup();
        Report {
            version: VERSION,
            llvm: llvm::VERSION,
            input,
            database: None,
            arch: archs.join(", "),
            kernels,
            files,
            times: Vec::new(),
            warnings,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Described,
    /// Described as it would be, for its build shows no sign of the plugin.
    WithoutPlugin,
    NoKernels,
    NotCuda,
    Unoptimized,
    GoesToNvcc,
    Failed,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct File {
    pub path: PathBuf,
    pub status: Status,
    pub cause: Option<String>,
    pub plan: Option<PathBuf>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub symbol: String,
    pub name: String,
    /// A short name, which no other kernel of the report has.
    pub label: String,
    pub file: PathBuf,
    pub location: Option<Location>,
    pub arch: String,
    pub changed: bool,
    pub registers: Option<Registers>,
    pub microseconds: Option<f64>,
    /// Of the time of all kernels in its measurement.
    pub share: Option<f64>,
    /// The main reason for a miss, in words that fit any kernel.
    pub reason: Option<Reason>,
    pub loads: Loads,
    pub pointers: Vec<Pointer>,
    pub other_loads: Loads,
    pub remarks: Vec<Note>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Registers {
    pub before: i64,
    pub after: i64,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub message: String,
    pub remedy: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    pub name: String,
    pub plan_key: String,
    pub access: String,
    pub loads: Loads,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Loads {
    pub before: Vec<Count>,
    pub after: Vec<Count>,
}

impl Loads {
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Count {
    #[serde(flatten)]
    pub form: Form,
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Fact,
    Done,
    Missed,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub kind: Kind,
    pub name: String,
    /// The device function concerned, if it is not the kernel itself.
    pub function: Option<String>,
    pub pointer: Option<String>,
    pub location: Option<Location>,
    pub inlined_from: Option<Location>,
    pub message: String,
    pub source: Option<String>,
    pub guard: Vec<String>,
    pub remedy: Option<String>,
}

/// How the message of a note on host code starts.
pub const HOST_CODE: &str = "host code: ";

impl Note {
    pub fn is_on_host(&self) -> bool {
        self.message.starts_with(HOST_CODE)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub directory: String,
    pub line: u32,
    pub column: u32,
}

impl Location {
    pub fn path(&self) -> PathBuf {
        Path::new(&self.directory).join(&self.file)
    }
}

impl From<llvm::Location> for Location {
    fn from(at: llvm::Location) -> Location {
        Location {
            file: at.file,
            directory: at.directory,
            line: at.line,
            column: at.column,
        }
    }
}
