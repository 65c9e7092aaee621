//! Sends launches whose inner loop is short to an untouched twin of the loops around it.
//!
//! A fast copy changes the code that the back end makes for its whole nest, which costs a short
//! inner loop about a tenth. Both nests compute the same, so either may run.

use indexmap::IndexMap;

use super::batch::{Copies, copy_of, forget_scopes};
use super::guard::Evaluator;
use crate::analysis::effects::is_marker;
use crate::llvm::{Block, Builder};
use crate::plan::nest::Nest;
use crate::plan::regions::{COPIED, Copied};

pub fn apply(nest: &Nest, copied: &Copied) {
    let entry = nest.preheader.terminator();
    let builder = Builder::before(entry);
    let copy = &copied.copies[copied.copies.len() - 1];
    let is_long = Evaluator::new(&builder, copy).seem_positive(&copy.plan.screen);

    let blocks: IndexMap<Block, Block> = nest
        .blocks
        .iter()
        .map(|&block| (block, nest.header.new_before("ptx.short")))
        .collect();
    let mut copies: Copies = blocks
        .iter()
        .map(|(original, twin)| (original.as_value(), twin.as_value()))
        .collect();
    for (original, &twin) in &blocks {
        builder.move_to_end(twin);
        copies.extend(
            original
                .instructions()
                .filter(|&at| !is_marker(at))
                .map(|at| (at, builder.copy(at))),
        );
    }
    for (&original, &twin) in &blocks {
        for instruction in twin.instructions() {
            forget_scopes(instruction);
            instruction
                .operands()
                .enumerate()
                .for_each(|(index, operand)| {
                    instruction.set_operand(index, copy_of(&copies, operand))
                });
        }
        for next in original.successors() {
            match blocks.get(&next) {
                Some(inside) => inside.rename_incoming(original, twin),
                None => next.phis().for_each(|phi| {
                    phi.add_incoming(
                        copy_of(
                            &copies,
                            phi.incoming_from(original).expect("it follows that block"),
                        ),
                        twin,
                    );
                }),
            }
        }
    }
    copied
        .region
        .cycle
        .iter()
        .for_each(|cycle| blocks[&cycle.latch].add_loop_attribute(COPIED));
    builder.move_to_end(nest.preheader);
    builder.locate(entry);
    entry.erase();
    builder.branch(is_long, nest.header, blocks[&nest.header]);
}
