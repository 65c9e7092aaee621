//! Repeats the device side of a clang command, and leaves nothing behind.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Error, Result, bail, ensure};
use ptx_load_opt::llvm::MAJOR;
use ptx_load_opt::options::Settings;
use ptx_load_opt_timer::files;

use super::rehearsal::{Assembler, Rehearsal, Rehearsed};
use crate::input::{cuda, tools};
use crate::nvcc::{ONLY_PLUGIN_WARNINGS, path_option};

/// Deeper than this, a response file must be naming itself.
const MAX_NESTING: usize = 16;

const OPTIONS: &str = "-ptx-load-opt=";
const ARCH_FLAGS: [&str; 2] = ["--offload-arch=", "--cuda-gpu-arch="];
/// Flags that choose what is written: those that a word follows, whole words, and starts of words.
const OUTPUTS_BEFORE_WORD: [&str; 6] =
    ["-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics"];
const OUTPUTS: [&str; 6] = [
    "-c",
    "-S",
    "-emit-llvm",
    "-v",
    "--cuda-compile-host-device",
    "--offload-host-device",
];
const OUTPUT_STARTS: [&str; 8] = [
    "-M",
    "-Wp,-M",
    "--output=",
    "-save-temps",
    "--save-temps",
    "-ftime-trace",
    "-fsave-optimization-record",
    "-foptimization-record-",
];

/// Puts the words of each `@file` in its place.
pub fn expand(mut words: Vec<String>, folder: &Path) -> Result<Vec<String>> {
    for _ in 0..MAX_NESTING {
        if !words.iter().any(|word| word.starts_with('@')) {
            return Ok(words);
        }
        let inside = |word: String| match word.strip_prefix('@') {
            Some(file) => shlex::split(&files::read_text(&folder.join(file))?)
                .with_context(|| format!("a quote in {file} is not closed")),
            None => Ok(vec![word]),
        };
        words = words
            .into_iter()
            .map(inside)
            .collect::<Result<Vec<_>>>()?
            .concat();
    }
    bail!("a response file names itself")
}

pub fn compiles_cuda(words: &[String], is_named_cuda: bool) -> bool {
    let languages =
        words
            .iter()
            .enumerate()
            .filter_map(|(at, word)| match word.strip_prefix("-x")? {
                "" => words.get(at + 1).map(String::as_str),
                joined => Some(joined),
            });
    let is_host_only = |word: &String| word == "--cuda-host-only" || word == "--offload-host-only";
    let mut stated = languages.filter(|&language| language != "none").peekable();
    let is_cuda = if stated.peek().is_some() {
        stated.any(|it| it == "cuda")
    } else {
        is_named_cuda
    };
    is_cuda && !words.iter().any(is_host_only)
}

fn is_our_plugin(word: &str) -> bool {
    word.starts_with("-fpass-plugin=") && word.contains("ptx_load_opt")
}

pub fn loads_plugin(words: &[String]) -> bool {
    words.iter().any(|word| is_our_plugin(word))
}

/// A command's flags, sorted by what the report does with them.
#[derive(Default)]
struct Flags {
    kept: Vec<String>,
    archs: Vec<String>,
    /// The plugin's.
    options: String,
    for_ptxas: Vec<String>,
}

impl Flags {
    fn sort(words: &[String]) -> Flags {
        let (mut flags, mut rest) = (Flags::default(), words.iter().map(String::as_str));
        while let Some(word) = rest.next() {
            if OUTPUTS_BEFORE_WORD.contains(&word) {
                rest.next();
            } else if let Some(list) = ARCH_FLAGS.iter().find_map(|flag| word.strip_prefix(flag)) {
                flags.archs.extend(list.split(',').map(String::from));
            } else if word == "-mllvm" || word.starts_with("-mllvm=") {
                let flag = word
                    .strip_prefix("-mllvm=")
                    .or_else(|| rest.next())
                    .unwrap_or_default();
                match flag.strip_prefix(OPTIONS) {
                    Some(options) => flags.options = options.into(),
                    None => flags.kept.extend(["-mllvm", flag].map(String::from)),
                }
            } else if word == "-Xcuda-ptxas" {
                flags.for_ptxas.extend(rest.next().map(String::from));
            } else if word.starts_with("-X") {
                flags
                    .kept
                    .extend([word].into_iter().chain(rest.next()).map(String::from));
            } else if !OUTPUTS.contains(&word)
                && !OUTPUT_STARTS.iter().any(|it| word.starts_with(it))
            {
                flags.kept.push(word.into());
            }
        }
        flags
    }

    fn value(&self, flag: &str) -> Option<&str> {
        self.kept
            .iter()
            .rev()
            .find_map(|word| word.strip_prefix(flag))
    }

    /// By default the newest; `None` leaves it to clang.
    fn arch(&self, wanted: Option<&str>) -> Result<Option<&String>> {
        let number = |arch: &&String| {
            arch.trim_matches(|it: char| !it.is_ascii_digit())
                .parse::<u32>()
                .ok()
        };
        let fitting = self
            .archs
            .iter()
            .filter(|arch| wanted.is_none_or(|it| it == *arch));
        let chosen = fitting.max_by_key(number);
        ensure!(
            chosen.is_some() || self.archs.is_empty(),
            "it is built only for {}",
            self.archs.join(", ")
        );
        Ok(chosen)
    }

    fn ptxas(&self) -> Option<PathBuf> {
        let of_toolkit = || Some(Path::new(self.value("--cuda-path=")?).join("bin/ptxas"));
        let named = self
            .value("--ptxas-path=")
            .map(PathBuf::from)
            .or_else(of_toolkit);
        named.filter(|ptxas| ptxas.is_file()).or_else(tools::ptxas)
    }
}

/// Returns clang's messages.
fn run(clang: &mut Command, output: &Path) -> Result<String> {
    let ended = tools::run(clang.arg("-o").arg(output), &[])?;
    let messages = String::from_utf8_lossy(&ended.stderr).into_owned();
    let cause = messages.lines().find(|line| line.contains("error:"));
    ensure!(
        ended.status.success(),
        cause.map_or(format!("clang failed ({})", ended.status), String::from)
    );
    Ok(messages)
}

/// A command without the plugin gets it, and the clang that it loads into. `more` are options that
/// override the command's.
pub fn rehearse(words: &[String], more: &str, rehearsal: &Rehearsal) -> Result<Rehearsed> {
    let mut flags = Flags::sort(&words[1..]);
    let mut program = OsString::from(&words[0]);
    let plugin = match words.iter().find(|word| is_our_plugin(word)) {
        Some(flag) => flag.replacen("-fpass-plugin=", "", 1),
        None => {
            let own = tools::find("clang", "PTX_LOAD_OPT_CLANG", &format!("clang-{MAJOR}"))?;
            program = own.get_program().into();
            let plugin = tools::plugin()?.display().to_string();
            flags.kept.push(format!("-fpass-plugin={plugin}"));
            plugin
        }
    };
    let arch = flags.arch(rehearsal.arch)?;
    let clang = || {
        let mut clang = Command::new(&program);
        clang
            .args(&flags.kept)
            .args(arch.map(|arch| format!("--offload-arch={arch}")));
        clang
            .args(["--cuda-device-only", "-fno-color-diagnostics"])
            .args(ONLY_PLUGIN_WARNINGS);
        // This loads it early enough for -mllvm to know its option.
        clang.arg(format!("-fplugin={plugin}"));
        clang
    };
    let mut settings = Settings::from_environment().map_err(Error::msg)?;
    let mut options = vec![flags.options.clone(), more.to_owned()];
    settings.apply(&options.join(";")).map_err(Error::msg)?;

    let bitcode = rehearsal.scratch.join("annotated.bc");
    run(rehearsal.annotate(&mut clang())?, &bitcode)?;
    rehearsal.require_kernels(Some(&bitcode))?;

    let for_llvm = cuda::llvm_flags(&Vec::from_iter(flags.kept.iter().map(OsString::from)));
    let for_llvm = for_llvm
        .iter()
        .filter(|flag| !settings.llvm_flags.contains(flag));
    options.extend(for_llvm.map(|flag| format!("llvm-flag={flag}")));
    options.push(path_option("save", &rehearsal.built_folder())?);
    let (ptx, options) = (rehearsal.scratch.join("built.ptx"), options.join(";"));
    let messages = run(
        clang().args(["-S", "-mllvm", &format!("{OPTIONS}{options}")]),
        &ptx,
    )?;

    let (arch, level) = (rehearsal.built()?.chip().to_owned(), flags.value("-O"));
    ensure!(
        rehearsal.arch.is_none_or(|it| it == arch),
        "it is built only for {arch}"
    );
    let level = match level {
        Some("" | "1") => "-O1",
        Some("2" | "s" | "z") => "-O2",
        _ => "-O3",
    };
    let mut for_ptxas = vec![format!("-arch={arch}"), level.into()];
    let is_relocatable = (flags.kept.iter()).any(|it| it == "-fgpu-rdc" || it == "-fcuda-rdc");
    for_ptxas.extend(is_relocatable.then(|| "-c".into()));
    for_ptxas.extend(flags.for_ptxas.iter().cloned());
    Ok(Rehearsed {
        arch,
        ptx: files::read_text(&ptx)?,
        messages,
        assembler: flags.ptxas().map(|program| Assembler {
            program,
            flags: for_ptxas,
        }),
        launch_remarks: Vec::new(),
        plan: settings.options.plan,
        save: settings.save,
    })
}
