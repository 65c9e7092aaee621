//! Reads compile_commands.json, and finds the compiler in each command. Nothing goes through a shell.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ptx_load_opt_timer::files;
use serde::{Deserialize, Serialize};

use crate::input::extension;

const NAME: &str = "compile_commands.json";
const HOW_TO_GET_ONE: &str = "CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and `bear -- make` does for a Makefile";
const THIS_PROGRAM: &str = "ptx-load-opt";
/// CMake leaves the launcher out of the commands, but its cache has it.
const CMAKE_LAUNCHER: &str = "CMAKE_CUDA_COMPILER_LAUNCHER:";
/// What ends the compiler's part of a shell's command line.
const SHELL_OPERATORS: [&str; 4] = ["&&", "||", ";", "|"];

#[derive(Deserialize)]
struct Written {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub directory: PathBuf,
    pub file: PathBuf,
    /// `None` if the entry has no command that can be split.
    words: Option<Vec<String>>,
}

pub struct Database {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
    launcher: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Compiler {
    /// The words are as for `ptx-load-opt nvcc`.
    Nvcc { is_launched: bool },
    /// The words start with the program.
    Clang,
}

pub struct Invocation {
    pub compiler: Compiler,
    pub words: Vec<String>,
    /// Assignments that stand before the compiler.
    pub environment: Vec<(String, String)>,
}

/// A path that is the same for the same file, if that exists.
pub fn real(path: &Path) -> PathBuf {
    let real = path.canonicalize().or_else(|_| path::absolute(path));
    real.unwrap_or_else(|_| path.to_owned())
}

fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

/// As in `clang++-22` and `x86_64-linux-gnu-clang`.
fn is_clang(word: &str) -> bool {
    let mut parts = program_name(word).split('-');
    parts.any(|part| part == "clang" || part == "clang++")
}

fn assignment(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    let is_name = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || it == '_');
    is_name.then(|| (name.to_owned(), value.to_owned()))
}

fn cmake_launcher(folder: &Path) -> Vec<String> {
    let cache = files::read_text(&folder.join("CMakeCache.txt")).unwrap_or_default();
    let list = cache
        .lines()
        .find_map(|line| Some(line.strip_prefix(CMAKE_LAUNCHER)?.split_once('=')?.1));
    // CMake's lists escape a `;` inside an item.
    let list = list.unwrap_or_default().replace("\\;", "\0");
    let items = list.split(';').filter(|item| !item.is_empty());
    items.map(|item| item.replace('\0', ";")).collect()
}

impl Database {
    /// `place` is the file, or its folder.
    pub fn read(place: &Path) -> Result<Database> {
        let path = if place.is_file() {
            place.to_owned()
        } else {
            place.join(NAME)
        };
        let name = path.display();
        ensure!(path.exists(), "there is no {name}. {HOW_TO_GET_ONE}");
        let written: Vec<Written> = serde_json::from_str(&files::read_text(&path)?)
            .with_context(|| format!("{name} is not a list of compile commands"))?;
        let folder = path::absolute(&path)?.with_file_name("");
        let entry = |written: Written| {
            let directory = real(&folder.join(written.directory));
            Entry {
                file: real(&directory.join(written.file)),
                words: (written.arguments).or_else(|| shlex::split(&written.command?)),
                directory,
            }
        };
        Ok(Database {
            entries: written.into_iter().map(entry).collect(),
            launcher: cmake_launcher(&folder),
            path,
        })
    }

    /// The nearest build that compiles this file as CUDA: in a folder above it, or in `build` there.
    pub fn find(file: &Path) -> Option<Database> {
        let file = file.canonicalize().ok().filter(|file| file.is_file())?;
        let folders = file.ancestors().skip(1);
        let places = folders.flat_map(|folder| [folder.to_owned(), folder.join("build")]);
        let mut databases =
            places.filter_map(|place| Database::read(&place.join(NAME)).ok()?.keep_to(&file).ok());
        databases.find(|it| {
            it.entries
                .iter()
                .any(|entry| matches!(it.invocation(entry), Ok(Some(_))))
        })
    }

    /// Leaves the entries of this file, or of the files under this folder.
    pub fn keep_to(mut self, place: &Path) -> Result<Database> {
        let name = self.path.display().to_string();
        ensure!(!self.entries.is_empty(), "{name} has no commands");
        let wanted = real(place);
        self.entries.retain(|entry| entry.file.starts_with(&wanted));
        ensure!(
            !self.entries.is_empty(),
            "{name} has no command for {}",
            place.display()
        );
        Ok(self)
    }

    /// `None` if the command does not compile CUDA. Launchers such as ccache are passed over.
    pub fn invocation(&self, entry: &Entry) -> Result<Option<Invocation>> {
        let words = (entry.words.as_ref())
            .context("its entry has no command, or one with an open quote")?;
        let is_known = |word: &String| {
            assignment(word).is_none()
                && (is_clang(word) || ["nvcc", THIS_PROGRAM].contains(&program_name(word)))
        };
        let leading = words.iter().take_while(|word| !word.starts_with('-'));
        let is_named_cuda = extension(&entry.file) == "cu";
        let Some(start) = leading.into_iter().position(is_known) else {
            ensure!(!is_named_cuda, "its compiler is neither nvcc nor clang");
            return Ok(None);
        };
        let own = words[start..]
            .iter()
            .take_while(|word| !SHELL_OPERATORS.contains(&word.as_str()));
        let mut own = Vec::from_iter(own.cloned());
        let mut before = words[..start].to_vec();
        let launcher = (self.launcher.iter()).position(|word| program_name(word) == THIS_PROGRAM);
        if let Some(launcher) = launcher.filter(|_| program_name(&own[0]) == "nvcc") {
            before.extend_from_slice(&self.launcher[..launcher]);
            own.splice(0..0, self.launcher[launcher..].iter().cloned());
        }
        let is_launched = program_name(&own[0]) == THIS_PROGRAM;
        let compiler = match is_clang(&own[0]) {
            true => Compiler::Clang,
            false => Compiler::Nvcc { is_launched },
        };
        if matches!(compiler, Compiler::Clang) {
            own = super::clang::expand(own, &entry.directory)?;
            if !super::clang::compiles_cuda(&own, is_named_cuda) {
                return Ok(None);
            }
        }
        Ok(Some(Invocation {
            compiler,
            words: own.split_off(usize::from(is_launched)),
            environment: before.iter().filter_map(|word| assignment(word)).collect(),
        }))
    }
}
