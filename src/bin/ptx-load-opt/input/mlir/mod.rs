//! MLIR, through MLIR's own lowering of `gpu.module` to LLVM bitcode.

mod host;
mod names;

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Output;

use anyhow::{Context, Error, Result, bail, ensure};
use ptx_load_opt::Target;
use ptx_load_opt::llvm::MAJOR;
use ptx_load_opt::llvm::tool::Unit;
use ptx_load_opt_timer::files;

use super::{Arguments, Input, ir, libdevice, tools};
use crate::program::Request;
use host::Role;

const BYTECODE: &[u8] = b"ML\xEFR";
const PRIVATE: &str = r#"sym_visibility = "private""#;

/// A program, and the variable that can name another.
type Tool = (&'static str, &'static str);
const OPT: Tool = ("mlir-opt", "PTX_LOAD_OPT_MLIR_OPT");
const TRANSLATE: Tool = ("mlir-translate", "PTX_LOAD_OPT_MLIR_TRANSLATE");

pub fn read(
    arguments: &Arguments,
    bytes: &[u8],
    request: Request,
    wants_host: bool,
) -> Result<Input> {
    let (name, level) = (arguments.name(), arguments.level.unwrap_or(3));
    let bytes = match bytes.starts_with(BYTECODE) {
        true => bytes,
        false => files::text_bytes(bytes).context(name.clone())?,
    };
    let output = |tool: Tool, flags: &[&OsStr], input: &[u8]| {
        let output = run(tool, flags, input).context(name.clone())?;
        eprint!(
            "{}",
            String::from_utf8_lossy(&output.stderr).replace("<stdin>", &name)
        );
        ensure!(
            output.status.success(),
            "{name}: {} failed ({})",
            tool.0,
            output.status
        );
        Ok(output.stdout)
    };

    let chip = request.arch.unwrap_or(Target::DEFAULT_ARCH);
    let lower = format!(
        "--gpu-lower-to-nvvm-pipeline=cubin-chip={chip} cubin-features= opt-level=0 cubin-format=llvm"
    );
    let mut flags: Vec<_> = arguments
        .flags
        .iter()
        .map(|flag| flag.as_os_str())
        .collect();
    flags.push(lower.as_ref());
    let with_lines = request
        .wants_source
        .then(|| lower_with_lines(&flags, bytes));
    let lowered = with_lines
        .flatten()
        .map_or_else(|| output(OPT, &flags, bytes), Ok)?;
    let text = String::from_utf8_lossy(&lowered);
    let mut modules = binaries(&text, chip);
    if let Some(wanted) = &arguments.gpu_module {
        let names = modules
            .iter()
            .map(|(name, _)| name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        modules.retain(|(name, _)| name == wanted);
        ensure!(
            !modules.is_empty(),
            "{name}: there is no gpu.module {wanted}, only: {names}"
        );
    }
    let Some(((_, first), rest)) = modules.split_first() else {
        // Kernels in the LLVM and NVVM dialects need no gpu.module.
        if !text.contains("nvvm.kernel") {
            bail!("{name}: there is no kernel here: no gpu.module, gpu.launch or nvvm.kernel");
        }
        let flags = ["--mlir-to-llvmir".as_ref()];
        let device = ir::read(&output(TRANSLATE, &flags, &lowered)?, &name)?;
        return Ok(Input {
            device,
            host: None,
            level,
        });
    };
    let unit = ir::read(first, &name)?;
    for (module, bitcode) in rest {
        unit.link(bitcode, &name).map_err(Error::msg).with_context(|| {
            format!("{name}: gpu.module {module} clashes with an earlier one; take one with --gpu-module")
        })?;
    }
    if request.wants_source && !bytes.starts_with(BYTECODE) {
        names::name_memrefs(unit.module(), &String::from_utf8_lossy(bytes));
    }
    let compiled = Vec::from_iter(modules.iter().map(|(name, _)| name.as_str()));
    let has_launches = wants_host && text.contains("gpu.launch_func");
    let host = has_launches.then(|| read_host(&flags, bytes, &text, &compiled));
    let host = host.transpose().unwrap_or_else(|cause| {
        eprintln!("warning: {name}: launch sites are not used, because the host code does not lower: {cause:#}");
        None
    });
    Ok(Input {
        device: unit,
        host,
        level,
    })
}

/// The host's IR. `flags` end with the pipeline that made `lowered` of `source`.
fn read_host(flags: &[&OsStr], source: &[u8], lowered: &str, compiled: &[&str]) -> Result<Unit> {
    let output = |tool: Tool, flags: &[&OsStr], input: &[u8]| {
        let Output {
            status,
            stdout,
            stderr,
        } = run(tool, flags, input)?;
        let complaints = String::from_utf8_lossy(&stderr);
        let cause = complaints
            .lines()
            .find_map(|line| Some(line.split_once("error: ")?.1));
        ensure!(status.success(), "{}", cause.unwrap_or(tool.0));
        Ok(String::from_utf8(stdout)?)
    };
    let (pipeline, own_flags) = flags.split_last().expect("the pipeline is a flag");
    // MLIR lowers most of these only once they have a stream.
    let remains = ["gpu.alloc ", "gpu.dealloc ", "gpu.memcpy ", "gpu.memset "];
    let lowered = match remains.iter().any(|operation| lowered.contains(operation)) {
        true => {
            let streams = [
                "--gpu-kernel-outlining".as_ref(),
                "--gpu-async-region".as_ref(),
                *pipeline,
            ];
            output(OPT, &[own_flags, &streams].concat(), source)?
        }
        false => lowered.to_owned(),
    };
    let written = output(OPT, own_flags, source)?;
    let public = public_modules(&written);
    let restated = host::restate(&lowered, |binary| match compiled.contains(&binary) {
        false => Role::Other,
        true if public.contains(&binary) => Role::Open,
        true => Role::Closed,
    });
    let text = output(
        TRANSLATE,
        &["--mlir-to-llvmir".as_ref()],
        restated.as_bytes(),
    )?;
    let unit = ir::read(text.as_bytes(), "the host's IR")?;
    unit.link(host::RUNTIME, "MLIR's runtime")
        .map_err(Error::msg)?;
    Ok(unit)
}

/// The device modules that other files can name. Those that outlining makes are not yet in `text`.
fn public_modules(text: &str) -> Vec<&str> {
    let lines = text.lines().filter(|line| !line.contains(PRIVATE));
    let definitions = lines.filter_map(|line| {
        let (operation, rest) = line.split_once('@')?;
        let words = Vec::from_iter(operation.split_whitespace());
        matches!(words[..], ["gpu.module" | "gpu.binary", ..]).then_some(rest)
    });
    definitions
        .filter_map(|rest| Some(symbol(rest)?.0))
        .collect()
}

/// Splits what follows an `@` into the name and the rest.
fn symbol(text: &str) -> Option<(&str, &str)> {
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || "_$.".contains(character);
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => Some(text.split_at(text.len() - text.trim_start_matches(is_in_name).len())),
    }
}

fn run((tool, variable): Tool, flags: &[&OsStr], input: &[u8]) -> Result<Output> {
    let mut command = tools::find(tool, variable, &format!("mlir-{MAJOR}-tools"))?;
    // Given a toolkit without libdevice, MLIR would print every module that needs it.
    for variable in ["CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"] {
        command.env_remove(variable);
    }
    let own = env::var_os("CUDA_ROOT")
        .map(PathBuf::from)
        .filter(|it| libdevice::is_in(it));
    command.envs(
        own.or_else(libdevice::toolkit)
            .map(|toolkit| ("CUDA_ROOT", toolkit)),
    );
    tools::run(command.args(flags), input)
}

/// MLIR's pipeline drops source lines, so this runs its passes with one more that keeps them.
fn lower_with_lines(flags: &[&OsStr], input: &[u8]) -> Option<Vec<u8>> {
    let dump = run(
        OPT,
        &[flags, &["--dump-pass-pipeline".as_ref()]].concat(),
        b"",
    )
    .ok()?;
    let dump = String::from_utf8(dump.stderr).ok()?;
    let (before, after) =
        dump[dump.find("builtin.module(")?..].split_once("gpu-module-to-binary")?;
    let pipeline = format!(
        "--pass-pipeline={before}ensure-debug-info-scope-on-llvm-func,gpu-module-to-binary{after}"
    );
    let lowered = run(OPT, &[pipeline.trim_end().as_ref()], input).ok()?;
    lowered.status.success().then_some(lowered.stdout)
}

/// The name and the bitcode of each `gpu.binary`, which MLIR prints on one line. Of several objects,
/// that for `chip` is taken, or else the first.
fn binaries(text: &str, chip: &str) -> Vec<(String, Vec<u8>)> {
    let binary = |line: &str| {
        let (name, rest) = symbol(line.trim_start().strip_prefix("gpu.binary @")?)?;
        let for_chip = rest.split_once(&format!("chip = \"{chip}\""));
        let object = for_chip.or_else(|| rest.split_once("#nvvm.target"))?.1;
        let literal = object.split_once("offload = \"")?.1.split('"').next()?;
        Some((name.to_owned(), unescape(literal)?))
    };
    text.lines().filter_map(binary).collect()
}

/// MLIR writes a backslash as `\\`, and other awkward bytes as `\XX`.
fn unescape(mut literal: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = literal.split_once('\\') {
        bytes.extend(plain.bytes());
        let (byte, rest) = match escape.strip_prefix('\\') {
            Some(rest) => (b'\\', rest),
            None => (u8::from_str_radix(escape.get(..2)?, 16).ok()?, &escape[2..]),
        };
        bytes.push(byte);
        literal = rest;
    }
    bytes.extend(literal.bytes());
    Some(bytes)
}
