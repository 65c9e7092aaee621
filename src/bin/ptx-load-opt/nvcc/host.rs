//! The host compiler, which compiles C and C++ files and links, as it does under nvcc.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::command_line::{CommandLine, Key, Kind, Phase};
use super::dependencies::Dependencies;
use super::{Build, File, toolkit};
use crate::input::tools;

/// `-ccbin` names it or its folder.
pub fn compiler(line: &CommandLine) -> Result<Command> {
    let named = line.last(Key::HostCompiler).map(PathBuf::from);
    let named = named.or_else(|| env::var_os("NVCC_CCBIN").map(PathBuf::from));
    let program = match named.filter(|path| !path.as_os_str().is_empty()) {
        Some(folder) if folder.is_dir() => folder.join("g++"),
        Some(program) => program,
        None => (tools::on_path("g++").next())
            .context("g++ was not found; install g++, or name a host compiler with -ccbin")?,
    };
    Ok(Command::new(program))
}

/// Gives clang the C++ library that the host compiler will link.
pub fn installation_flag(line: &CommandLine) -> Result<Option<String>> {
    let mut compiler = compiler(line)?;
    let name = compiler.get_program().display().to_string();
    let object = toolkit::stdout(compiler.arg("-print-file-name=crtbegin.o"));
    let object = object.with_context(|| format!("cannot run the host compiler {name}"))?;
    let Some(folder) = Path::new(&object).parent().filter(|it| it.is_absolute()) else {
        return Ok(None);
    };
    // As in /usr/lib/gcc/x86_64-linux-gnu/12.
    let triple = folder
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default();
    let triple = triple.to_string_lossy();
    ensure!(
        triple.starts_with(env::consts::ARCH) || !triple.contains("-linux"),
        "-ccbin {name} cannot be honoured: it compiles for another CPU, {triple}"
    );
    Ok(Some(format!("--gcc-install-dir={}", folder.display())))
}

/// Takes a C or C++ file to its phase.
pub fn compile(build: &Build, file: &File, kind: Kind) -> Result<()> {
    let Build {
        line,
        toolkit,
        steps,
        ..
    } = build;
    let mut command = compiler(line)?;
    command.args(["-x", if kind == Kind::C { "c" } else { "c++" }]);
    let standard = line.last(Key::Standard).filter(|_| kind == Kind::Cxx);
    command.args(standard.map(|name| format!("-std={name}")));
    command
        .args(line.host_flags())
        .args(line.preprocessor_flags());
    command.args(toolkit.include_flags()).arg("-D__NVCC__");
    let dependencies = Dependencies::new(build, file);
    command.args(dependencies.flags("host"));
    command.arg(tools::operand(file.source));
    let output = tools::operand(&file.output);
    match file.phase {
        Phase::Dependencies => &mut command,
        Phase::Preprocess => command.args(["-E", "-o"]).arg(output),
        _ => command.args(["-c", "-o"]).arg(output),
    };
    steps.run(&mut command)?;
    dependencies.write(&[])
}
