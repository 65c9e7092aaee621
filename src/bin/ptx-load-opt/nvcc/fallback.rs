//! The real nvcc, for what clang cannot build.

use std::env;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::command_line::{Key, Phase, stop};
use super::dependencies::Dependencies;
use super::{Build, FLAG_VARIABLES, File};

/// Set for nvcc, which may turn out to be a script that runs this program.
const INSIDE: &str = "PTX_LOAD_OPT_IN_NVCC";

pub fn nvcc(build: &Build) -> Result<Command> {
    let program = build.named_nvcc.clone();
    let mut nvcc = Command::new(program.map_or_else(|| build.toolkit.tool("nvcc"), Ok)?);
    ensure!(
        env::var_os(INSIDE).is_none(),
        "{} runs this program",
        nvcc.get_program().display()
    );
    // Their flags are on the command line by now.
    for variable in FLAG_VARIABLES {
        nvcc.env_remove(variable);
    }
    nvcc.env(INSIDE, "1");
    Ok(nvcc)
}

/// nvcc, or why it is not to be used.
pub fn allowed(build: &Build) -> Result<Command> {
    if build.line.has(Key::NoFallback) {
        bail!("--no-fallback keeps it from nvcc");
    }
    nvcc(build).map_err(|cause| cause.context("there is no nvcc to fall back on"))
}

pub fn announce(name: &str, cause: &str) {
    eprintln!("ptx-load-opt: note: {name} goes to nvcc, without the plugin: {cause}");
}

/// Takes one file to its phase.
pub fn compile(build: &Build, file: &File, mut nvcc: Command) -> Result<()> {
    let line = &build.line;
    if file.phase == line.phase() {
        nvcc.args(line.for_nvcc(|_| true));
    } else {
        let is_replaced = |key| {
            use Key::*;
            stop(key).is_some()
                || matches!(
                    key,
                    Output | OutputFolder | DependencyFile | DependencyTarget
                )
        };
        debug_assert_eq!(file.phase, Phase::Object);
        nvcc.args(line.for_nvcc(|key| !is_replaced(key)));
        nvcc.args(["-c", "-o"]).arg(&file.output);
        if let Some((path, target)) = Dependencies::new(build, file).destination() {
            nvcc.arg("-MF").arg(path).args(["-MT", &target]);
        }
    }
    build.steps.run(nvcc.arg(file.source))
}
