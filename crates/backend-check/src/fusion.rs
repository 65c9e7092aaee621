//! Checks that a variant computes each operation of the source as stock does, without running it.
//!
//! A *site* is a line and column of a kernel, with the place in a header that was inlined there.
//! An operation keeps its site in all copies of a loop. A sum that fuses anew shows as an `fma` at
//! a site where stock has only an `add`; a product that no longer fuses, as a `mul` where stock has
//! none. So a variant may have no pair of a site and an operation that stock lacks.
//!
//! Sums and products are read from the machine code, since ptxas fuses too. Divisions and
//! reciprocals are read from the PTX, since ptxas expands them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::batch::{Batch, Build};
use crate::ptx;
use crate::results::{Fault, Results};
use crate::tools::Toolkit;

/// Fewer kernels than this may lack arithmetic by chance.
const FEW_KERNELS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Site(String),
    /// LLVM hoisted or merged the operation, and dropped its line.
    NoLine,
    /// ptxas gave it the line of an operand, as it does when it packs two 16-bit operations.
    Unknown,
}

/// A kernel's operations, each with its origin.
type Operations = BTreeSet<(&'static str, Origin)>;

/// Reads `header.h:5:3 @[ k1.cu:7:20 ]`.
fn origin(comment: &str) -> Origin {
    let mut inlined = Vec::new();
    for place in comment.split("@[") {
        let place = place.trim_matches([' ', ']']);
        inlined.insert(0, place.rsplit('/').next().unwrap_or(place));
        match place.split_once(".cu:") {
            Some((_, position)) if position.starts_with('0') => break,
            Some(_) => return Origin::Site(inlined.join(" > ")),
            None => {}
        }
    }
    Origin::NoLine
}

/// The floating-point operations on a line of PTX, which holds several if it is inline assembly.
fn floating_opcodes(line: &str) -> impl Iterator<Item = &str> {
    let is_float = |suffix: &str| {
        suffix.trim_start_matches('b').starts_with('f') && suffix.ends_with(['2', '4', '6'])
    };
    let words = line.split([' ', '\t', '{', ';']);
    words
        .filter_map(move |word| {
            word.split_once('.')
                .filter(|(_, rest)| rest.split('.').any(is_float))
        })
        .map(|(opcode, _)| opcode)
}

/// PTX whose `.loc` lines are positions in `origins`.
struct Numbered {
    ptx: String,
    /// `None` for an instruction that ptxas expands in the same way everywhere.
    origins: Vec<Option<Origin>>,
    /// Each division and reciprocal.
    divisions: Vec<(&'static str, Origin)>,
}

fn number_origins(ptx: &str) -> Numbered {
    const OTHER_CODE: &str = ".loc 1 1 0\n";
    let mut numbered = Numbered {
        ptx: String::new(),
        origins: vec![Some(Origin::Unknown); 2],
        divisions: Vec::new(),
    };
    let mut current = Origin::NoLine;
    for line in ptx.lines() {
        if line.starts_with(".loc\t") {
            current = origin(line.split_once("//").unwrap_or_default().1);
            numbered.ptx += OTHER_CODE;
            continue;
        }
        let has = |names: &[&str]| floating_opcodes(line).any(|opcode| names.contains(&opcode));
        let divisions = ["div", "rcp"].into_iter().filter(|&name| has(&[name]));
        numbered
            .divisions
            .extend(divisions.map(|name| (name, current.clone())));
        let is_plain = has(&["add", "sub", "mul", "fma"]);
        if is_plain || has(&["div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos"]) {
            numbered.ptx += &format!(".loc 1 {} 0\n{line}\n{OTHER_CODE}", numbered.origins.len());
            numbered.origins.push(is_plain.then(|| current.clone()));
        } else {
            numbered.ptx.extend([line, "\n"]);
        }
    }
    numbered
}

/// What an instruction computes, if it rounds. ptxas also uses these opcodes to move, negate and
/// convert, and spells some 16-bit sums and products as an `HFMA2`.
fn arithmetic(instruction: &str) -> Option<&'static str> {
    let unpredicated = match instruction.strip_prefix('@') {
        Some(rest) => rest.split_once(' ')?.1,
        None => instruction,
    };
    let (opcode, operands) = unpredicated.split_once(' ')?;
    let sources = operands.split(',').skip(1).map(|operand| {
        let operand = operand.trim().trim_start_matches(['-', '|']);
        operand
            .split(['.', '|'])
            .next()
            .filter(|name| *name == "RZ")
            .unwrap_or(operand)
    });
    let mut sources: Vec<&str> = sources.collect();
    // An immediate pair is written as two operands.
    if opcode.starts_with('H')
        && let Some(first) = sources
            .iter()
            .position(|source| source.parse::<f64>().is_ok())
    {
        sources.remove(first);
    }
    let is_zero = |source: &str| source == "RZ" || source == "0";
    match (opcode.split('.').next()?, &sources[..]) {
        ("FADD" | "DADD" | "HADD2", &[x, y]) => (!is_zero(x) && !is_zero(y)).then_some("add"),
        ("FMUL" | "DMUL" | "HMUL2", &[_, y]) => (y != "1").then_some("mul"),
        ("FFMA" | "DFMA" | "HFMA2", &[x, y, z]) => match (y == "1", is_zero(z)) {
            _ if is_zero(x) || is_zero(y) => None,
            (true, true) => None,
            (true, false) => Some("add"),
            (false, true) => Some("mul"),
            (false, false) => Some("fma"),
        },
        _ => None,
    }
}

/// The kernel and line of each sum and product, outside ptxas's routines for rare operands.
fn arithmetic_by_line(listing: &str) -> Vec<(&str, usize, &'static str)> {
    let (mut found, mut kernel, mut line, mut is_routine) = (Vec::new(), "", 0, false);
    for text in listing.lines().map(str::trim) {
        if let Some(place) = text.strip_prefix("//## File") {
            line = place
                .rsplit(' ')
                .next()
                .and_then(|number| number.parse().ok())
                .unwrap_or(0);
        } else if let Some(label) = text
            .strip_suffix(':')
            .filter(|label| !label.starts_with(".L"))
        {
            kernel = label.strip_prefix(".text.").unwrap_or(kernel);
            (line, is_routine) = (0, label.contains("__cuda_"));
        } else if let Some((_, instruction)) = text.split_once("*/").filter(|_| !is_routine) {
            let instruction = instruction.trim().trim_end_matches([';', ' ']);
            found.extend(arithmetic(instruction).map(|operation| (kernel, line, operation)));
        }
    }
    found
}

/// The operations of each kernel of a build, by its name.
fn operations(
    batch: &Batch,
    build: &Build,
    toolkit: &Toolkit,
) -> Result<BTreeMap<String, Operations>> {
    let numbered = number_origins(&build.ptx);
    let cubin = toolkit
        .assemble(&numbered.ptx, &batch.arch, &["-lineinfo".into()])?
        .cubin;
    let mut all = BTreeMap::<String, Operations>::new();
    for (kernel, line, operation) in arithmetic_by_line(&toolkit.disassemble(&cubin)?) {
        let origin = numbered.origins.get(line).cloned().flatten();
        all.entry(kernel.into())
            .or_default()
            .extend(origin.map(|origin| (operation, origin)));
    }
    let module = ptx::Module::parse(&build.ptx);
    for kernel in batch.kernels.iter().map(|kernel| kernel.name()) {
        let divisions = number_origins(&module.functions_of(&kernel)).divisions;
        all.entry(kernel).or_default().extend(divisions);
    }
    Ok(all)
}

/// An operation of unknown origin may be any of its kind.
fn is_among(stock: &Operations, (operation, origin): &(&'static str, Origin)) -> bool {
    stock
        .iter()
        .filter(|(other, _)| other == operation)
        .any(|(_, other)| match origin {
            Origin::Site(_) => other == origin || *other == Origin::Unknown,
            Origin::NoLine | Origin::Unknown => true,
        })
}

pub(crate) fn check(batch: &Batch, toolkit: &Toolkit) -> Result<Results> {
    let builds = batch
        .builds
        .iter()
        .map(|build| operations(batch, build, toolkit));
    let builds = builds.collect::<Result<Vec<_>>>()?;
    let mut results = Results::of(batch);
    for (index, kernel) in batch.kernels.iter().enumerate() {
        let of = |build: usize| &builds[build][&kernel.name()];
        for build in batch.new_builds(index) {
            results.comparisons += 1;
            let new = of(build).iter().filter(|found| !is_among(of(0), found));
            let new: Vec<String> = new
                .map(|(operation, origin)| match origin {
                    Origin::Site(site) => format!("{operation} at {site}"),
                    _ => format!("{operation} at all"),
                })
                .collect();
            if !new.is_empty() {
                let detail = format!("stock has no {}", new.join(", "));
                results.record(batch, index, build, Fault::OtherOperations, &detail);
            }
        }
    }
    let is_read = |(operation, origin): &(&str, Origin)| {
        *operation != "div" && matches!(origin, Origin::Site(_))
    };
    let has_sites = builds[0].values().flatten().any(is_read);
    ensure!(
        has_sites || batch.kernels.len() < FEW_KERNELS,
        "found no arithmetic with a source line in stock's machine code"
    );
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_ends_at_the_first_place_in_the_kernel_s_file() {
        let found = origin(" /usr/include/half.h:5:3 @[ k1.cu:7:20 @[ k1.cu:12:3 ] ]");
        assert_eq!(found, Origin::Site("k1.cu:7:20 > half.h:5:3".into()));
        assert_eq!(origin(" k1.cu:0:0"), Origin::NoLine);
    }

    #[test]
    fn only_arithmetic_keeps_its_line() {
        let numbered = number_origins(
            ".loc\t1 2 3 // k1.cu:2:3\n{mul.bf16x2 a,b,c;}\nadd.s32 a,b,c;\ndiv.rn.f32 a,b,c;",
        );
        let site = Origin::Site("k1.cu:2:3".into());
        assert_eq!(numbered.origins[2..], [Some(site.clone()), None]);
        assert_eq!(numbered.divisions, [("div", site)]);
    }

    #[test]
    fn an_instruction_counts_as_what_it_computes() {
        for (instruction, operation) in [
            ("@!P0 FFMA R0, R1, -R2, R3", Some("fma")),
            ("DMUL R0, R2, 1.5", Some("mul")),
            ("FADD R0, |R1|, -RZ", None),
            ("HADD2.F32 R0, -RZ, R1.H0_H0", None),
            ("HFMA2.MMA R0, -RZ, RZ, 1.875, 0", None),
            ("HFMA2.MMA R0, R1, 1, 1, R2", Some("add")),
            (
                "HFMA2.BF16_V2 R0, R1.H0_H0, R2.H0_H0, -RZ.H0_H0",
                Some("mul"),
            ),
            ("HFMA2 R0, R1, R2, 0.5, 0.5", Some("fma")),
            ("IMAD R0, R1, R2, R3", None),
        ] {
            assert_eq!(arithmetic(instruction), operation, "{instruction}");
        }
    }
}
