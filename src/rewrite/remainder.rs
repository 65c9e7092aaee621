//! Gives a loop a remainder loop, to finish what a fast copy leaves.
//!
//! The original could do that too, but entered with any counter it compiles to slower code. Inside
//! another loop, a launch that never takes the fast copy would pay for that again and again.

use indexmap::IndexSet;

use crate::analysis::region::{Cycle, Region};
use crate::llvm::Block;

/// Copies a loop with all its exits. The clone's phis still expect the original's preheader.
pub fn clone_loop(region: &Region, cycle: Cycle) -> Cycle {
    let blocks: IndexSet<Block> = region.instructions.iter().map(|at| at.block()).collect();
    let copies = (cycle.header).clone_before(&Vec::from_iter(blocks.clone()), "ptx.rest");
    let copy_of = |block: Block| copies[blocks.get_index_of(&block).expect("it is in the loop")];
    Cycle {
        header: copy_of(cycle.header),
        latch: copy_of(cycle.latch),
        ..cycle
    }
}
