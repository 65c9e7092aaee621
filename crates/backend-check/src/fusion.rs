//! Checks, without running it, that every copy of an operation is fused as stock's is.
//!
//! Each instruction of the optimized IR gets a line of its own before the plugin runs: its *site*.
//! Copies keep it, through llc and ptxas, and a fused operation has the site of its sum. So a sum
//! that fuses anew is an `fma` at a site where stock has only an `add`, and the other way round.
//!
//! Sums and products are read from the machine code, since ptxas fuses too. Divisions and
//! reciprocals are read from the PTX, since ptxas expands them.
//!
//! A site at which stock has nothing proves nothing, as equal values may be merged into either
//! site. So which product of `a*b + c*d` fuses is not seen; in `a*b - c*d`, the sign tells.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::batch::{Batch, Build};
use crate::results::{Fault, Results};
use crate::tools::Toolkit;
use crate::{ptx, sass};

/// Fewer kernels than this may lack arithmetic by chance.
const FEW_KERNELS: usize = 8;
/// The line that is given to all PTX but sums and products.
const OTHER_CODE: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Site(u32),
    /// LLVM merged or moved the operation, and dropped its line.
    NoLine,
    /// ptxas packed two 16-bit operations into one, or gave it the line of other code.
    Unknown,
}

/// A kernel's operations, each with its origin.
type Operations = BTreeSet<(&'static str, Origin)>;

/// Whether a line of PTX, which may be inline assembly, has one of these floating-point opcodes.
fn has_opcode(line: &str, opcodes: &[&str]) -> bool {
    let is_float =
        |suffix: &str| ["f16", "bf16", "f32", "f64"].contains(&suffix.trim_end_matches("x2"));
    let mut words = line
        .split([' ', '\t', '{', ';'])
        .filter_map(|word| word.split_once('.'));
    words.any(|(opcode, rest)| opcodes.contains(&opcode) && rest.split('.').any(is_float))
}

/// Each line of PTX with its origin, less the debug information.
fn lines_with_origins(ptx: &str) -> impl Iterator<Item = (&str, Origin)> {
    let mut origin = Origin::NoLine;
    let lines = ptx.lines().take_while(|line| !line.starts_with(".section"));
    lines.filter_map(move |line| {
        let Some(place) = line.strip_prefix(".loc\t") else {
            return Some((line.trim_end_matches(", debug"), origin));
        };
        let site = place.split(' ').nth(1).and_then(|line| line.parse().ok());
        origin = site
            .filter(|&site| site > 0)
            .map_or(Origin::NoLine, Origin::Site);
        None
    })
}

/// What a line of the renumbered PTX holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Line {
    Other,
    /// An instruction that ptxas expands, in the same way everywhere.
    Expanded,
    Arithmetic {
        origin: Origin,
        is_pair: bool,
    },
}

/// Gives each floating-point instruction a line, which is its position in the list.
fn renumber(ptx: &str) -> (String, Vec<Line>) {
    let (mut text, mut lines) = (String::new(), vec![Line::Other; OTHER_CODE + 1]);
    for (code, origin) in lines_with_origins(ptx) {
        if has_opcode(code, &["add", "sub", "mul", "fma"]) {
            lines.push(Line::Arithmetic {
                origin,
                is_pair: code.contains("f16x2"),
            });
        } else if has_opcode(
            code,
            &["div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos"],
        ) {
            lines.push(Line::Expanded);
        } else {
            text.extend([code, "\n"]);
            if code.starts_with("$L__func_begin") {
                text += &format!(".loc 1 {OTHER_CODE} 0\n");
            }
            continue;
        }
        text += &format!(
            ".loc 1 {} 0\n{code}\n.loc 1 {OTHER_CODE} 0\n",
            lines.len() - 1
        );
    }
    (text, lines)
}

/// The operations of each kernel of a build, by its name.
fn operations(
    batch: &Batch,
    build: &Build,
    toolkit: &Toolkit,
) -> Result<BTreeMap<String, Operations>> {
    let (text, lines) = renumber(&build.ptx);
    let cubin = toolkit
        .assemble(&text, &batch.arch, &["-lineinfo".into()])?
        .cubin;
    let mut all = BTreeMap::<String, Operations>::new();
    for found in sass::arithmetic(&toolkit.disassemble(&cubin)?) {
        let origin = match lines.get(found.line) {
            Some(Line::Expanded) => continue,
            Some(&Line::Arithmetic { origin, is_pair }) if is_pair || !found.is_pair => origin,
            _ => Origin::Unknown,
        };
        let names = [found.operation].into_iter().chain(found.fused_side);
        all.entry(found.kernel.into())
            .or_default()
            .extend(names.map(|name| (name, origin)));
    }
    let module = ptx::Module::parse(&build.ptx);
    for name in batch.kernels.iter().map(|kernel| kernel.name()) {
        let functions = module.functions_of(&name);
        let operations = all.entry(name).or_default();
        for (code, origin) in lines_with_origins(&functions) {
            let divisions = ["div", "rcp"]
                .into_iter()
                .filter(|&opcode| has_opcode(code, &[opcode]));
            operations.extend(divisions.map(|opcode| (opcode, origin)));
        }
    }
    Ok(all)
}

/// How an operation differs from stock's, if it is sure to.
fn difference(stock: &Operations, operation: &'static str, origin: Origin) -> Option<String> {
    if stock.contains(&(operation, origin)) || stock.contains(&(operation, Origin::Unknown)) {
        return None;
    }
    let is_side = |name| sass::SIDES.contains(&name);
    let there = stock.iter().filter(|&&(name, other)| {
        other == origin && matches!(origin, Origin::Site(_)) && is_side(name) == is_side(operation)
    });
    let there: Vec<&str> = there.map(|&(name, _)| name).collect();
    if !there.is_empty() {
        return Some(format!(
            "{operation} where stock has {}",
            there.join(" and ")
        ));
    }
    // A sign may also stand in an instruction of its own.
    let is_new = !is_side(operation) && stock.iter().all(|&(other, _)| other != operation);
    is_new.then(|| format!("{operation}, which stock has nowhere"))
}

pub(crate) fn check(batch: &Batch, toolkit: &Toolkit) -> Result<Results> {
    let builds = batch
        .builds
        .iter()
        .map(|build| operations(batch, build, toolkit));
    let builds = builds.collect::<Result<Vec<_>>>()?;
    let mut stock = builds[0].values().flatten();
    let has_sites = stock.any(|found| matches!(found, ("add" | "mul" | "fma", Origin::Site(_))));
    ensure!(
        has_sites || batch.kernels.len() < FEW_KERNELS,
        "found no arithmetic with a line in stock's machine code"
    );
    let mut results = Results::of(batch);
    for (index, kernel) in batch.kernels.iter().enumerate() {
        let of = |build: usize| &builds[build][&kernel.name()];
        for build in batch.new_builds(index) {
            results.comparisons += 1;
            let found = of(build)
                .iter()
                .find_map(|&(operation, origin)| difference(of(0), operation, origin));
            if let Some(detail) = found {
                results.record(batch, index, build, Fault::OtherOperations, &detail);
            }
        }
    }
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::Origin::*;
    use super::*;

    #[test]
    fn only_floating_point_instructions_get_a_line() {
        let (text, lines) =
            renumber(".loc\t1 7 1\n{mul.bf16x2 a,b,c;}\nadd.s32 a,b,c;\ndiv.rn.f32 a,b,c;");
        let product = Line::Arithmetic {
            origin: Site(7),
            is_pair: true,
        };
        assert_eq!(lines[2..], [product, Line::Expanded]);
        assert!(text.starts_with(".loc 1 2 0\n{mul.bf16x2 a,b,c;}\n.loc 1 1 0\nadd.s32"));
    }

    #[test]
    fn only_a_sure_difference_counts() {
        let stock = Operations::from([("add", Site(1)), ("fma", Site(2)), ("mul", Unknown)]);
        let differs = |operation, origin| difference(&stock, operation, origin).is_some();
        assert!(differs("fma", Site(1)) && differs("add", Site(2)) && differs("rcp", NoLine));
        assert!(!differs("add", Site(1)) && !differs("fma", Site(3)) && !differs("mul", Site(1)));
    }
}
