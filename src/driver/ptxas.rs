//! Asks ptxas how many registers some kernels take, and whether they spill.

use std::collections::HashMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use super::cubin;
use crate::options::Settings;
use crate::{Error, PtxasFailure};

/// How much of ptxas's complaints an error repeats.
const MAX_QUOTED_LINES: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Usage {
    pub registers: i64,
    /// The same as relocatable code, which can take more. Nothing in the IR tells which it will be.
    pub relocatable_registers: i64,
    /// Spill stores in the kernel and its callees.
    pub spilled_bytes: i64,
}

#[derive(Default)]
pub(super) struct Assembled {
    /// By the name of each kernel.
    pub usage: HashMap<String, Usage>,
    /// The registers of each function as relocatable code. The linker gives a kernel the most of
    /// all that it calls.
    pub unlinked: HashMap<String, i64>,
    pub cubin: Vec<u8>,
}

pub(super) struct Assembler<'a> {
    pub program: &'a Path,
    pub flags: Vec<String>,
}

/// What a build gives ptxas. `level` is the compiler's own, if it passes that on.
pub(crate) fn flags(chip: &str, level: Option<i32>, settings: &Settings) -> Vec<String> {
    let implied = [
        Some(format!("-arch={chip}")),
        (level.filter(|&level| level > 0)).map(|level| format!("-O{level}")),
        (settings.max_registers).map(|most| format!("-maxrregcount={most}")),
    ];
    let given = settings.ptxas_flags.iter().cloned();
    implied.into_iter().flatten().chain(given).collect()
}

/// Whether these flags ask for relocatable code.
pub(crate) fn is_relocatable(flags: &[String]) -> bool {
    (flags.iter()).any(|flag| flag == "-c" || flag == "--compile-only")
}

/// The registers of each kernel, by its name in the PTX.
pub fn registers(
    program: &Path,
    flags: Vec<String>,
    ptx: &str,
) -> Result<HashMap<String, i64>, Error> {
    let assembler = Assembler { program, flags };
    let assembled = assembler
        .run(ptx, false)
        .map_err(|failure| assembler.error(failure))?;
    let usage = assembled.usage.into_iter();
    Ok(usage.map(|(name, usage)| (name, usage.registers)).collect())
}

impl Assembler<'_> {
    pub fn error(&self, failure: PtxasFailure) -> Error {
        let program = self.program.to_owned();
        Error::Ptxas { program, failure }
    }

    /// Code that needs a link can be assembled only as relocatable code.
    pub fn assemble(&self, ptx: &str, needs_link: bool) -> Result<Assembled, Error> {
        let assembled = match needs_link || is_relocatable(&self.flags) {
            true => self.run(ptx, true),
            false => self.run_both_ways(ptx),
        };
        assembled.map_err(|failure| self.error(failure))
    }

    fn run_both_ways(&self, ptx: &str) -> Result<Assembled, PtxasFailure> {
        let (whole, relocatable) = thread::scope(|scope| {
            let relocatable = scope.spawn(|| self.run(ptx, true));
            (
                self.run(ptx, false),
                relocatable.join().expect("running ptxas does not panic"),
            )
        });
        let (mut whole, relocatable) = (whole?, relocatable?);
        whole.unlinked = relocatable.unlinked;
        for (name, other) in relocatable.usage {
            whole
                .usage
                .entry(name)
                .and_modify(|usage| usage.relocatable_registers = other.registers);
        }
        Ok(whole)
    }

    fn run(&self, ptx: &str, is_relocatable: bool) -> Result<Assembled, PtxasFailure> {
        let folder = tempfile::tempdir().map_err(PtxasFailure::NoTemporaryFile)?;
        let input = folder.path().join("candidate.ptx");
        fs::write(&input, ptx).map_err(PtxasFailure::NoTemporaryFile)?;
        let output = Command::new(self.program)
            .args(&self.flags)
            .args(is_relocatable.then_some("-c"))
            .arg("-v")
            .arg(&input)
            .arg("-o")
            .arg(input.with_extension("cubin"))
            .stdin(Stdio::null())
            .output()
            .map_err(PtxasFailure::NotStarted)?;
        let log = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        if !output.status.success() {
            let complaints = log.lines().filter(|line| !line.starts_with("ptxas info"));
            return Err(PtxasFailure::Refused {
                status: output.status,
                complaints: complaints
                    .take(MAX_QUOTED_LINES)
                    .map(str::to_owned)
                    .collect(),
            });
        }
        let cubin = fs::read(input.with_extension("cubin")).map_err(PtxasFailure::NoCubin)?;
        Ok(Assembled {
            usage: parse(&log),
            unlinked: (is_relocatable.then(|| cubin::registers(&cubin)).flatten())
                .unwrap_or_default(),
            cubin,
        })
    }
}

fn parse(log: &str) -> HashMap<String, Usage> {
    let number_before = |text: &str| text.rsplit(' ').next()?.parse::<i64>().ok();
    let kernel = |text: &str| {
        let (name, rest) = text.split_once('\'')?;
        let registers = number_before(rest.split_once(" registers")?.0)?;
        let spills = rest.match_indices(" bytes spill stores");
        let spilled_bytes = spills
            .filter_map(|(end, _)| number_before(&rest[..end]))
            .sum();
        Some((
            name.to_owned(),
            Usage {
                registers,
                relocatable_registers: registers,
                spilled_bytes,
            },
        ))
    };
    log.split("Compiling entry function '")
        .skip(1)
        .filter_map(kernel)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callee_spills_for_its_kernel() {
        let found = parse(
            "ptxas info    : Compiling entry function 'a' for 'sm_90'
             ptxas info    : Function properties for a
                 104 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads
             ptxas info    : Used 64 registers, used 0 barriers
             ptxas info    : Function properties for callee
                 0 bytes stack frame, 200 bytes spill stores, 200 bytes spill loads
             ptxas info    : Compiling entry function 'b' for 'sm_90'
                 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
             ptxas info    : Used 8 registers",
        );
        let pair = |name: &str| (found[name].registers, found[name].spilled_bytes);
        assert_eq!([pair("a"), pair("b")], [(64, 208), (8, 0)]);
    }
}
