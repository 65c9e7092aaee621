//! Gives a loop a twin, to finish what a fast copy leaves.
//!
//! The original could do that too, but entered with any counter it compiles to slower code. Inside
//! another loop, a launch that never takes the fast copy would pay for that again and again.

use indexmap::IndexMap;

use super::batch::{Copies, copy_of, forget_scopes};
use crate::analysis::effects::is_marker;
use crate::analysis::region::{Cycle, Region};
use crate::llvm::{Block, Builder};

/// Copies a loop with all its exits. The twin's phis still expect the original's preheader.
pub fn twin(builder: &Builder, region: &Region, cycle: Cycle) -> Cycle {
    let mut blocks: IndexMap<Block, Block> = IndexMap::new();
    let mut copies = Copies::new();
    for &original in region
        .instructions
        .iter()
        .filter(|&&original| !is_marker(original))
    {
        builder.move_to_end(
            *blocks
                .entry(original.block())
                .or_insert_with(|| cycle.header.new_before("ptx.rest")),
        );
        copies.insert(original, builder.copy(original));
    }
    copies.extend(
        blocks
            .iter()
            .map(|(original, twin)| (original.as_value(), twin.as_value())),
    );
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
    Cycle {
        header: blocks[&cycle.header],
        latch: blocks[&cycle.latch],
        ..cycle
    }
}
