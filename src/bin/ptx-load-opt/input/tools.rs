//! Finds and runs the front ends. Nothing goes through a shell.

use std::ffi::OsString;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use anyhow::{Context, Result};
use ptx_load_opt::llvm::MAJOR;

const PLUGIN: &str = "libptx_load_opt.so";

/// The tool that `variable` names; else the one of the LLVM that this program was built for.
pub fn find(name: &str, variable: &str, package: &str) -> Result<Command> {
    if let Some(chosen) = env::var_os(variable).filter(|path| !path.is_empty()) {
        return Ok(Command::new(chosen));
    }
    let own = Path::new(env!("PTX_LOAD_OPT_LLVM_BINDIR")).join(name);
    let others = on_path(&format!("{name}-{MAJOR}")).chain(on_path(name));
    let found = [own].into_iter().chain(others).find(|tool| tool.is_file());
    found.map(Command::new).with_context(|| {
        format!("{name} {MAJOR} was not found; install {package}, or set {variable}")
    })
}

/// The plugin: beside this program in a build folder, or where `make install` puts it.
pub fn plugin() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("PTX_LOAD_OPT_PLUGIN").filter(|path| !path.is_empty()) {
        let missing = || format!("PTX_LOAD_OPT_PLUGIN: cannot find {}", chosen.display());
        return fs::canonicalize(&chosen).with_context(missing);
    }
    let program = env::current_exe().context("cannot find this program's folder")?;
    let places = [PLUGIN.to_owned(), format!("../lib/{PLUGIN}")];
    let mut places = places.iter().map(|place| program.with_file_name(place));
    places
        .find_map(|place| place.canonicalize().ok())
        .with_context(|| {
            format!(
                "{PLUGIN} is not installed with {}; use `make install`, or set PTX_LOAD_OPT_PLUGIN",
                program.display()
            )
        })
}

/// Every program of this name on `PATH`.
pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let path = env::var_os("PATH").unwrap_or_default();
    let candidates = env::split_paths(&path).map(|folder| folder.join(name));
    Vec::from_iter(candidates.filter(|program| program.is_file())).into_iter()
}

/// The CUDA toolkit that the environment names.
pub fn cuda_toolkit() -> Option<OsString> {
    ["CUDA_PATH", "CUDA_HOME"]
        .into_iter()
        .filter_map(env::var_os)
        .find(|path| !path.is_empty())
}

/// The ptxas of that toolkit; else one on `PATH` or in the usual place.
pub fn ptxas() -> Option<PathBuf> {
    let toolkit = cuda_toolkit().map(|folder| Path::new(&folder).join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = toolkit.into_iter().chain(env::split_paths(&path));
    let mut candidates = folders
        .chain(["/usr/local/cuda/bin".into()])
        .map(|folder| folder.join("ptxas"));
    candidates.find(|program| program.is_file())
}

/// A path that no tool takes for an option or a response file.
pub fn operand(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@') => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}

/// Runs a tool to its end, with `input` as its standard input.
pub fn run(command: &mut Command, input: &[u8]) -> Result<Output> {
    // A file cannot fill up and block, as a pipe can.
    let mut file = tempfile::tempfile().context("cannot create a temporary file")?;
    file.write_all(input)?;
    file.rewind()?;
    let program = command.get_program().display().to_string();
    command
        .stdin(file)
        .output()
        .with_context(|| format!("cannot run {program}"))
}
