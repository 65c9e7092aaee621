//! Gives a loop a remainder loop, to finish what a fast copy leaves.
//!
//! The original could do that too, but entered with any counter it compiles to slower code. Inside
//! another loop, a launch that never takes the fast copy would pay for that again and again.

use crate::analysis::region::{Cycle, Region};
use crate::llvm::Block;

/// Copies a loop with all its exits. The clone's phis still expect the original's preheader.
pub fn clone_loop(region: &Region, cycle: Cycle) -> Cycle {
    let copies = (cycle.header).clone_before(&region.whole, "ptx.rest");
    let copy_of = |block: Block| {
        let index = region.whole.iter().position(|&each| each == block);
        copies[index.expect("it is in the loop")]
    };
    Cycle {
        header: copy_of(cycle.header),
        latch: copy_of(cycle.latch),
        ..cycle
    }
}
