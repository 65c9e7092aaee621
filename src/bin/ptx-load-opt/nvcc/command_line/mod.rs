//! Reads nvcc's command line. It runs nothing, and reads no file but options files.

mod flags;
#[cfg(test)]
mod tests;
mod words;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ptx_load_opt_timer::files;

use crate::input::extension;
use flags::{Flag, JOINED, NVCC, OURS, Takes};
pub use flags::{Key, NO_LTO, Phase};
pub use words::of_options_file as split;

/// Deeper than this, an options file must be naming itself.
const MAX_NESTING: usize = 16;

const PER_THREAD: &str = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";

/// One flag of a command line.
#[derive(Debug)]
pub struct Given {
    pub key: Key,
    pub values: Vec<String>,
    /// As it was written.
    pub words: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cuda,
    C,
    Cxx,
    /// An object or a library.
    Linkable,
    /// PTX, a cubin or a fatbin.
    DeviceImage,
}

#[derive(Debug, Default)]
pub struct CommandLine {
    pub flags: Vec<Given>,
    pub inputs: Vec<String>,
}

/// The flag that a word starts, and the value that the word holds.
fn find(word: &str) -> Option<(&'static Flag, Option<&str>)> {
    let (name, value) = match word.split_once('=') {
        Some((name, value)) => (name, Some(value)),
        None => (word, None),
    };
    let is_named = |Flag(long, short, ..): &&Flag| match name.strip_prefix("--") {
        Some(name) => name == *long,
        None => name[1..] == **short && !short.is_empty(),
    };
    if let Some(flag) = NVCC.iter().chain(OURS).find(is_named) {
        return Some((flag, value));
    }
    let (letter, value) = word[1..].split_at_checked(1)?;
    let is_joined = |flag: &&Flag| flag.1 == letter && JOINED.contains(&letter);
    Some((NVCC.iter().find(is_joined)?, Some(value)))
}

fn values(takes: Takes, text: &str) -> Result<Vec<String>> {
    match takes {
        Takes::Nothing => bail!("it takes no value"),
        Takes::Text => {}
        Takes::Number => ensure!(text.parse::<u32>().is_ok(), "expected a number"),
        Takes::OneOf(valid) => ensure!(valid.contains(&text), "expected {}", valid.join(" or ")),
        Takes::List => return Ok(words::list(text)),
        Takes::Paths => {
            let paths = words::list(text).into_iter();
            return Ok(paths.map(|path| path.replace('"', "")).collect());
        }
        Takes::Words => {
            return shlex::split(&words::list(text).join(" ")).context("a quote is not closed");
        }
    }
    Ok(vec![text.to_owned()])
}

impl CommandLine {
    /// `words` follow the program's name. Options files are named from `folder`.
    pub fn parse(words: &[String], folder: &Path) -> Result<CommandLine> {
        let mut line = CommandLine::default();
        line.read(words, folder, 0)?;
        Ok(line)
    }

    fn read(&mut self, words: &[String], folder: &Path, nesting: usize) -> Result<()> {
        let mut rest = words.iter().filter(|word| !word.is_empty());
        while let Some(word) = rest.next() {
            if !word.starts_with('-') {
                self.inputs.push(word.clone());
                continue;
            }
            let mut given = Given {
                key: Key::Unknown,
                values: vec![word.clone()],
                words: vec![word.clone()],
            };
            if let Some((&Flag(_, _, takes, key), mut value)) = find(word) {
                if value.is_none() && takes != Takes::Nothing {
                    let next = rest
                        .next()
                        .with_context(|| format!("{word} needs a value"))?;
                    given.words.push(next.clone());
                    value = Some(next);
                }
                let values = value.map_or(Ok(Vec::new()), |text| values(takes, text));
                given.values = values.with_context(|| given.words.join(" "))?;
                given.key = key;
            }
            if given.key != Key::OptionsFile {
                self.flags.push(given);
                continue;
            }
            for file in &given.values {
                ensure!(
                    nesting < MAX_NESTING,
                    "the options file {file} names itself"
                );
                let text = files::read_text(&folder.join(file));
                let text = text.context("cannot read an options file")?;
                self.read(&split(&text), folder, nesting + 1)?;
            }
        }
        Ok(())
    }

    /// Fails on the first flag that a build through clang cannot honour.
    pub fn check(&self) -> Result<()> {
        let forwards = self.forwards_to_compiler() || self.has(Key::ForwardToLinker);
        for Given { key, values, words } in &self.flags {
            let flag = words.join(" ");
            match key {
                Key::RefusedIfTrue(_) if values[0] == "false" => {}
                Key::Refused(why) | Key::RefusedIfTrue(why) => {
                    bail!("{flag} cannot be honoured: {why}")
                }
                Key::Unknown => ensure!(
                    forwards,
                    "unknown option {flag}; one for the host compiler goes after -Xcompiler"
                ),
                _ => {}
            }
        }
        let mut stops = self.flags.iter().filter(|given| stop(given.key).is_some());
        if let Some(first) = stops.next()
            && let Some(other) = stops.find(|other| !agree(first.key, other.key))
        {
            bail!(
                "{} and {} exclude each other",
                first.words[0],
                other.words[0]
            );
        }
        Ok(())
    }

    pub fn has(&self, key: Key) -> bool {
        self.flags.iter().any(|given| given.key == key)
    }

    /// The values of every flag with this key.
    pub fn all(&self, key: Key) -> impl Iterator<Item = &str> {
        let flags = self.flags.iter().filter(move |given| given.key == key);
        flags.flat_map(|given| &given.values).map(String::as_str)
    }

    pub fn last(&self, key: Key) -> Option<&str> {
        self.all(key).last()
    }

    pub fn boolean(&self, key: Key) -> Option<bool> {
        self.last(key).map(|value| value == "true")
    }

    pub fn number(&self, key: Key) -> Option<u32> {
        self.last(key)?.parse().ok()
    }

    pub fn phase(&self) -> Phase {
        let stops = || self.flags.iter().filter_map(|given| stop(given.key));
        let early = stops().find(|&phase| phase != Phase::Object);
        early.or(stops().next()).unwrap_or(Phase::Link)
    }

    pub fn is_relocatable(&self) -> bool {
        let stated = |given: &Given| match given.key {
            Key::RelocatableObject => Some(true),
            Key::WholeObject => Some(false),
            Key::Relocatable => Some(given.values[0] == "true"),
            _ => None,
        };
        self.flags.iter().rev().find_map(stated).unwrap_or(false)
    }

    /// Only `-G` without `-dopt` turns the optimization of device code off.
    pub fn optimizes_device(&self) -> bool {
        !self.has(Key::DeviceDebug) || self.has(Key::DeviceOptimize)
    }

    pub fn has_line_info(&self) -> bool {
        self.optimizes_device() && (self.has(Key::LineInfo) || self.has(Key::DeviceDebug))
    }

    pub fn warnings_are_errors(&self) -> bool {
        (self.all(Key::WarningsAsErrors)).any(|kind| kind == "all-warnings")
    }

    pub fn forwards_to_compiler(&self) -> bool {
        self.has(Key::ForwardToCompiler) || self.has(Key::ForwardToBoth)
    }

    pub fn kind(&self, input: &str) -> Result<Kind> {
        let extension = extension(Path::new(input));
        let kind = match (extension.as_str(), self.last(Key::Language)) {
            ("o" | "obj" | "a" | "lib" | "so", _) => Kind::Linkable,
            (_, Some("cu")) | ("cu", None) => Kind::Cuda,
            (_, Some("c")) | ("c" | "i", None) => Kind::C,
            (_, Some(_)) | ("cc" | "cpp" | "cxx" | "ii", None) => Kind::Cxx,
            ("ptx" | "cubin" | "fatbin", None) => Kind::DeviceImage,
            _ if input.contains(".so.") => Kind::Linkable,
            _ => bail!("{input}: its extension does not say what it is; use -x cu, c++ or c"),
        };
        Ok(kind)
    }

    /// What nvcc gives the host compiler in every step, in nvcc's order.
    pub fn host_flags(&self) -> Vec<String> {
        let forwarded = self.all(Key::Unknown);
        let forwarded = forwarded.filter(|_| self.forwards_to_compiler());
        let passed = self.all(Key::HostFlags).chain(forwarded);
        let mut flags: Vec<String> = passed.map(str::to_owned).collect();
        for given in &self.flags {
            match given.key {
                Key::Host(flag) => flags.push(format!("{flag}{}", given.values.concat())),
                Key::NoWarnings => flags.push("-w".into()),
                _ => {}
            }
        }
        flags.extend(
            self.all(Key::WarningsAsErrors)
                .filter_map(|kind| match kind {
                    "all-warnings" => Some("-Werror".into()),
                    "reorder" | "deprecated-declarations" => Some(format!("-Werror={kind}")),
                    _ => None,
                }),
        );
        flags
    }

    /// Macros and include paths, as clang and GCC spell them.
    pub fn preprocessor_flags(&self) -> Vec<String> {
        let spellings = [
            (Key::Include, "-I"),
            (Key::SystemInclude, "-isystem"),
            (Key::Define, "-D"),
            (Key::Undefine, "-U"),
            (Key::PreInclude, "--include="),
        ];
        let spell = |(key, flag)| self.all(key).map(move |value| format!("{flag}{value}"));
        let mut flags: Vec<String> = spellings.into_iter().flat_map(spell).collect();
        if self.last(Key::DefaultStream) == Some("per-thread") {
            flags.push(format!("{PER_THREAD}=1"));
        }
        flags
    }

    /// Whether each thread has a default stream of its own. Defining the macro does that too.
    pub fn has_thread_streams(&self) -> bool {
        let flags = [self.preprocessor_flags(), self.host_flags()].concat();
        flags
            .iter()
            .any(|flag| flag.split('=').next() == Some(PER_THREAD))
    }

    /// The flags that `keep` picks, as they were written, for nvcc itself.
    pub fn for_nvcc(&self, keep: impl Fn(Key) -> bool) -> impl Iterator<Item = &String> {
        let is_ours = |key: Key| OURS.iter().any(|flag| flag.3 == key);
        let flags = self.flags.iter();
        let kept = flags.filter(move |given| keep(given.key) && !is_ours(given.key));
        kept.flat_map(|given| &given.words)
    }
}

/// The phase that a flag asks for.
pub fn stop(key: Key) -> Option<Phase> {
    match key {
        Key::Stop(phase) => Some(phase),
        Key::RelocatableObject | Key::WholeObject => Some(Phase::Object),
        Key::UserDependencies => Some(Phase::Dependencies),
        _ => None,
    }
}

/// Makefiles add `-M`, `-E` or `-ptx` to flags that hold `-c` already.
fn agree(a: Key, b: Key) -> bool {
    let is_early = |key| !stop(key).is_some_and(Phase::joins_inputs);
    let has_object = [a, b].map(stop).contains(&Some(Phase::Object));
    stop(a) == stop(b) || (has_object && is_early(a) && is_early(b))
}
