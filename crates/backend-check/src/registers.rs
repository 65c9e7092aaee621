//! Compares the registers and spills that ptxas reports for stock and for each variant.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::batch::Batch;
use crate::results::{Fault, Results};
use crate::tools::Toolkit;

const MAX_BLOCK: u32 = 1024;
const WARP: u32 = 32;
/// A multiprocessor has four register files. Each holds whole warps.
const REGISTER_FILES: u32 = 4;
const REGISTERS_PER_FILE: u32 = 16_384;
/// A thread's registers are given out in multiples of this.
const REGISTER_UNIT: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Usage {
    registers: u32,
    /// Stored by the kernel and its callees.
    spill_bytes: u32,
    largest_block: u32,
}

fn numbers_before<'a>(text: &'a str, words: &'a str) -> impl Iterator<Item = u32> {
    text.match_indices(words)
        .filter_map(|(at, _)| text[..at].rsplit(' ').next()?.parse().ok())
}

/// The most threads that a kernel's directives allow in a block.
fn declared_block(ptx: &str, name: &str) -> Option<u32> {
    let heading = ptx
        .split_once(&format!(".entry {name}("))?
        .1
        .split_once('{')?
        .0;
    let sizes = heading
        .lines()
        .find_map(|line| line.strip_prefix(".maxntid"))?;
    sizes
        .split(',')
        .map(|size| size.trim().parse::<u32>().ok())
        .product()
}

fn usages(ptx: &str, log: &str) -> BTreeMap<String, Usage> {
    let kernel = |section: &str| {
        let name = section.split_once('\'')?.0;
        let registers = numbers_before(section, " registers").next()?;
        let warps = REGISTERS_PER_FILE / (WARP * registers.max(1).next_multiple_of(REGISTER_UNIT));
        let usage = Usage {
            registers,
            spill_bytes: numbers_before(section, " bytes spill stores").sum(),
            largest_block: (REGISTER_FILES * warps * WARP)
                .min(declared_block(ptx, name).unwrap_or(MAX_BLOCK)),
        };
        Some((name.to_owned(), usage))
    };
    log.split("Compiling entry function '")
        .skip(1)
        .filter_map(kernel)
        .collect()
}

pub(crate) fn check(batch: &Batch, toolkit: &Toolkit, limit: Option<u32>) -> Result<Results> {
    let flags: Vec<String> = limit
        .iter()
        .map(|count| format!("-maxrregcount={count}"))
        .collect();
    let mut builds = Vec::new();
    for build in &batch.builds {
        builds.push(usages(
            &build.ptx,
            &toolkit.assemble(&build.ptx, &batch.arch, &flags)?.log,
        ));
    }
    let mut results = Results::of(batch);
    for (index, kernel) in batch.kernels.iter().enumerate() {
        let name = kernel.name();
        let usage = |build: usize| {
            builds[build]
                .get(&name)
                .with_context(|| format!("ptxas says nothing of {name}"))
        };
        let stock = usage(0)?;
        for build in batch.new_builds(index) {
            let new = usage(build)?;
            results.comparisons += 1;
            let mut require = |holds: bool, fault, what: &str, measure: fn(&Usage) -> u32| {
                if !holds {
                    let detail = format!("{what}: {}, and stock {}", measure(new), measure(stock));
                    results.record(batch, index, build, fault, &detail);
                }
            };
            let launches = new.largest_block >= stock.largest_block;
            require(
                launches,
                Fault::SmallerBlock,
                "threads in the largest block",
                |usage| usage.largest_block,
            );
            // Launch bounds override the limit, for stock too.
            let is_limited = declared_block(&batch.builds[0].ptx, &name).is_none();
            let fits = limit
                .is_none_or(|limit| !is_limited || new.registers <= limit.max(stock.registers));
            require(fits, Fault::TooManyRegisters, "registers", |usage| {
                usage.registers
            });
            let spills_no_more = new.spill_bytes <= stock.spill_bytes;
            require(spills_no_more, Fault::NewSpills, "bytes spilled", |usage| {
                usage.spill_bytes
            });
        }
    }
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(directive: &str, registers: u32) -> Usage {
        let log = format!(
            "Compiling entry function 'k1' for 'sm_90'\n 8 bytes stack frame, 12 bytes spill stores\n\
             Used {registers} registers\nFunction properties for f\n 0 bytes stack frame, 4 bytes spill stores"
        );
        usages(&format!(".entry k1(\n)\n{directive}\n{{\n}}"), &log)["k1"]
    }

    #[test]
    fn the_largest_block_follows_from_registers_and_bounds() {
        let blocks = [64, 65, 72, 73, 128, 255].map(|registers| usage("", registers).largest_block);
        assert_eq!(blocks, [1024, 896, 896, 768, 512, 256]);
        assert_eq!(usage(".maxntid 64, 2, 1", 32).largest_block, 128);
    }

    #[test]
    fn a_callee_s_spills_count() {
        assert_eq!(usage("", 32).spill_bytes, 16);
    }
}
