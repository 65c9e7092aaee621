//! ptxas and fatbinary, with the flags that nvcc gives them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::command_line::{CommandLine, Key};
use super::gpus::Gpu;
use super::{Build, chosen};

/// The limits that the plugin takes. ptxas raises a lower one, and ignores a higher.
const REGISTERS: (u32, u32) = (16, 255);

/// One part of a fatbin.
pub struct Image {
    pub gpu: Gpu,
    pub is_ptx: bool,
    pub path: PathBuf,
}

/// The flags that steer the code. A fatbin keeps them for the driver's compilation of its PTX.
fn code_flags(line: &CommandLine) -> Vec<String> {
    let is_debug = !line.optimizes_device();
    let mut flags = chosen([
        (line.is_relocatable(), "--compile-only"),
        (line.boolean(Key::Contract) == Some(false), "--fmad=false"),
        (line.has_line_info(), "--generate-line-info"),
        (is_debug, "-g"),
        (is_debug, "--dont-merge-basicblocks"),
        (is_debug, "--return-at-end"),
    ]);
    flags.extend(line.all(Key::PtxasFlags).map(str::to_owned));
    let most = line.number(Key::MaxRegisters).filter(|&most| most > 0);
    flags.extend(most.map(|most| format!("-maxrregcount={most}")));
    flags
}

pub fn ptxas_flags(line: &CommandLine) -> Vec<String> {
    let mut flags = code_flags(line);
    flags.extend(chosen([(line.has(Key::NoWarnings), "-w")]));
    flags
}

/// Takes `-maxrregcount`, in any spelling, out of ptxas's flags.
pub fn split_register_limit(flags: Vec<String>) -> (Option<u32>, Vec<String>) {
    let (mut most, mut others, mut flags) = (None, Vec::new(), flags.into_iter());
    while let Some(flag) = flags.next() {
        match flag.trim_start_matches('-').strip_prefix("maxrregcount") {
            Some("") => most = flags.next().and_then(|number| number.parse::<u32>().ok()),
            Some(value) => most = value.trim_start_matches('=').parse().ok(),
            None => others.push(flag),
        }
    }
    let most = most.filter(|&most| most > 0);
    (
        most.map(|most| most.clamp(REGISTERS.0, REGISTERS.1)),
        others,
    )
}

pub fn ptxas(build: &Build, ptx: &Path, cubin: &Image) -> Result<Command> {
    let line = &build.line;
    let mut ptxas = Command::new(build.toolkit.tool("ptxas")?);
    ptxas
        .arg(format!("-arch=sm_{}", cubin.gpu))
        .args(ptxas_flags(line));
    ptxas.args(chosen([
        (line.has(Key::ResourceUsage) && !line.is_relocatable(), "-v"),
        (line.warnings_are_errors(), "--warning-as-error"),
    ]));
    ptxas.args(line.all(Key::Entries).map(|name| format!("-e={name}")));
    ptxas.arg(ptx).arg("-o").arg(&cubin.path);
    Ok(ptxas)
}

/// Lacks the output.
pub fn fatbinary(build: &Build, images: &[Image]) -> Result<Command> {
    let line = &build.line;
    let mut fatbinary = Command::new(build.toolkit.tool("fatbinary")?);
    fatbinary.arg("-64").args(line.all(Key::FatbinaryFlags));
    for given in &line.flags {
        if let Key::Fatbinary(flag) = given.key {
            fatbinary.arg(format!("{flag}{}", given.values.concat()));
        }
    }
    let flags = code_flags(line);
    if !flags.is_empty() {
        fatbinary.arg(format!("--cmdline={} ", flags.join(" ")));
    }
    fatbinary.args(chosen([(!line.optimizes_device(), "-g")]));
    for Image { gpu, is_ptx, path } in images {
        let kind = if *is_ptx { "ptx" } else { "elf" };
        fatbinary.arg(format!(
            "--image3=kind={kind},sm={gpu},file={}",
            path.display()
        ));
    }
    Ok(fatbinary)
}
