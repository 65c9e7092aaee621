//! MLIR, through MLIR's own lowering of `gpu.module` to LLVM bitcode.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Output;

use anyhow::{Context, Error, Result, bail, ensure};
use ptx_load_opt::Target;
use ptx_load_opt::llvm::MAJOR;
use ptx_load_opt::llvm::tool::Unit;
use ptx_load_opt_timer::files;

use super::{Arguments, ir, libdevice, tools};
use crate::program::Request;

const BYTECODE: &[u8] = b"ML\xEFR";

/// A program, and the variable that can name another.
type Tool = (&'static str, &'static str);
const OPT: Tool = ("mlir-opt", "PTX_LOAD_OPT_MLIR_OPT");
const TRANSLATE: Tool = ("mlir-translate", "PTX_LOAD_OPT_MLIR_TRANSLATE");

pub fn read(arguments: &Arguments, bytes: &[u8], request: Request) -> Result<Unit> {
    let name = arguments.name();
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
    let with_lines = request.wants_lines.then(|| lower_with_lines(&flags, bytes));
    let lowered = with_lines
        .flatten()
        .map_or_else(|| output(OPT, &flags, bytes), Ok)?;
    let mut modules = binaries(&String::from_utf8_lossy(&lowered));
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
        if !String::from_utf8_lossy(&lowered).contains("nvvm.kernel") {
            bail!("{name}: there is no kernel here: no gpu.module, gpu.launch or nvvm.kernel");
        }
        let flags = ["--mlir-to-llvmir".as_ref()];
        return ir::read(&output(TRANSLATE, &flags, &lowered)?, &name);
    };
    let unit = ir::read(first, &name)?;
    for (module, bitcode) in rest {
        unit.link(bitcode, &name).map_err(Error::msg).with_context(|| {
            format!("{name}: gpu.module {module} clashes with an earlier one; take one with --gpu-module")
        })?;
    }
    Ok(unit)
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

/// The name and the first bitcode of each `gpu.binary`, which MLIR prints on one line.
fn binaries(text: &str) -> Vec<(String, Vec<u8>)> {
    let binary = |line: &str| {
        let rest = line.trim_start().strip_prefix("gpu.binary @")?;
        let name = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next()?,
            None => rest.split_whitespace().next()?,
        };
        let object = rest.split_once("#nvvm.target")?.1;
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
