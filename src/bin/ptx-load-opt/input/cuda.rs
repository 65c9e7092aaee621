//! CUDA source, through clang's front end. LLVM's pipeline runs later, in this program.

use std::ffi::OsString;
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, thread};

use anyhow::{Context, Result, bail};
use ptx_load_opt::Target;
use ptx_load_opt::llvm::MAJOR;
use ptx_load_opt::llvm::tool::set_flags;
use ptx_load_opt_timer::files;

use super::{Arguments, Input, ir, libdevice, tools};
use crate::program::Request;

/// For optimized device code, `-g` gives no types.
pub const DEBUG_TYPES: [&str; 2] = ["-Xclang", "-debug-info-kind=standalone"];

pub fn read(
    arguments: &Arguments,
    bytes: &[u8],
    request: Request,
    wants_host: bool,
) -> Result<Input> {
    let (name, flags) = (arguments.name(), &arguments.flags);
    files::text_bytes(bytes).context(name.clone())?;
    let level = level_in(flags).or(arguments.level).unwrap_or(3);
    let mut device =
        clang(arguments, request, level, "--cuda-device-only").context(name.clone())?;
    let mut host = clang(arguments, request, level, "--cuda-host-only")?;
    if MAJOR < 20 {
        // With these, libstdc++ declares functions of a type that earlier ones refuse on the device.
        device.args(["-U__FLOAT128__", "-U__SIZEOF_FLOAT128__"]);
    }
    if request.wants_source {
        device.args(DEBUG_TYPES);
        host.arg("-gline-tables-only");
    }
    // With relocatable device code, other files can launch these kernels unseen.
    let is_relocatable = flags
        .iter()
        .any(|flag| flag == "-fgpu-rdc" || flag == "-fcuda-rdc");
    let (device, host) = thread::scope(|scope| {
        let host =
            (wants_host && !is_relocatable).then(|| scope.spawn(|| tools::run(&mut host, bytes)));
        (
            tools::run(&mut device, bytes),
            host.and_then(|host| host.join().ok()),
        )
    });

    let Output {
        status,
        stdout,
        stderr,
    } = device.context(name.clone())?;
    let complaints = String::from_utf8_lossy(&stderr);
    if !status.success() && complaints.contains("--cuda-path") {
        let toolkit = tools::cuda_toolkit().map(PathBuf::from);
        if let Some(toolkit) =
            toolkit.filter(|it| it.join("include/cuda.h").is_file() && !libdevice::is_in(it))
        {
            bail!(
                "{name}: {} has no libdevice; {}",
                toolkit.display(),
                libdevice::REMEDY
            );
        }
        bail!("{name}: clang found no CUDA toolkit; set CUDA_PATH to its folder");
    }
    eprint!("{complaints}");
    if !status.success() {
        bail!("{name}: clang failed ({status})");
    }
    let device = ir::read(&stdout, &format!("clang's IR for {name}"))?;
    set_flags(&llvm_flags(flags));

    let host = match host.transpose().context(name.clone())? {
        Some(output) if output.status.success() => Some(ir::read(
            &output.stdout,
            &format!("clang's host IR for {name}"),
        )?),
        Some(output) => {
            let complaints = String::from_utf8_lossy(&output.stderr);
            let cause = complaints
                .lines()
                .find(|line| line.contains("error"))
                .unwrap_or("clang failed");
            eprintln!(
                "warning: {name}: launch sites are not used, because the host code does not compile: {cause}"
            );
            None
        }
        None => None,
    };
    Ok(Input {
        device,
        host,
        level,
    })
}

fn clang(arguments: &Arguments, request: Request, level: u8, side: &str) -> Result<Command> {
    let mut clang = tools::find("clang", "PTX_LOAD_OPT_CLANG", &format!("clang-{MAJOR}"))?;
    clang.args([
        "-x",
        "cuda",
        side,
        "-c",
        "-emit-llvm",
        "-Xclang",
        "-disable-llvm-passes",
    ]);
    clang.args([
        "-fno-discard-value-names",
        "-Wno-unknown-cuda-version",
        "-Wno-unused-command-line-argument",
    ]);
    clang.arg(format!("-O{level}"));
    if request.arch.is_some() || !arguments.flags.iter().any(names_arch) {
        clang.arg(format!(
            "--cuda-gpu-arch={}",
            request.arch.unwrap_or(Target::DEFAULT_ARCH)
        ));
    }
    if let Some(toolkit) = tools::cuda_toolkit() {
        let mut flag = OsString::from("--cuda-path=");
        flag.push(toolkit);
        clang.arg(flag);
    }
    if stderr().is_terminal() && env::var_os("NO_COLOR").is_none() {
        clang.arg("-fcolor-diagnostics");
    }
    clang.args(&arguments.flags).args(["-o", "-"]);
    // A pipe cannot be read again, so its bytes arrive as standard input.
    match arguments.file.is_file() && !files::is_standard(&arguments.file) {
        true => clang.arg(tools::operand(&arguments.file)),
        false => clang.arg("-"),
    };
    Ok(clang)
}

fn names_arch(flag: &OsString) -> bool {
    let flag = flag.to_string_lossy();
    flag.starts_with("--cuda-gpu-arch=") || flag.starts_with("--offload-arch=")
}

/// The level that the last `-O` among clang's flags asks for.
fn level_in(flags: &[OsString]) -> Option<u8> {
    flags
        .iter()
        .rev()
        .find_map(|flag| match flag.to_str()?.strip_prefix("-O")? {
            "0" => Some(0),
            "" | "1" | "g" => Some(1),
            "2" | "s" | "z" => Some(2),
            "3" | "4" | "fast" => Some(3),
            _ => None,
        })
}

/// clang has checked these, but the passes that they steer run here.
pub fn llvm_flags(flags: &[OsString]) -> Vec<String> {
    let text = |flag: &OsString| flag.to_string_lossy().into_owned();
    let separate = flags
        .windows(2)
        .filter(|pair| pair[0] == "-mllvm")
        .map(|pair| text(&pair[1]));
    let joined = flags
        .iter()
        .filter_map(|flag| Some(text(flag).strip_prefix("-mllvm=")?.to_owned()));
    separate.chain(joined).collect()
}
