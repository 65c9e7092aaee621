//! Finds code that may wait for another block.
//!
//! Such a kernel works only if its whole grid is resident, so it must keep its occupancy. Waiting
//! takes a loop that reads what others write, and that goes on or ends by what it has read.

use std::collections::HashSet;

use super::{assembly, effects};
use crate::llvm::{Block, Op, Value};

/// A value that flows through more instructions than this is taken to end a loop.
const MAX_FOLLOWED: usize = 1024;

/// Every block that is on a cycle, and perhaps others. `order` is a reverse post-order.
pub(super) fn repeated_blocks(order: &[Block]) -> HashSet<Block> {
    let (mut passed, mut open, mut found) = (HashSet::new(), HashSet::new(), HashSet::new());
    for &block in order.iter().rev() {
        let successors = block.successors();
        open.extend(
            successors
                .iter()
                .filter(|next| !passed.contains(*next))
                .copied(),
        );
        let leads_back = successors
            .iter()
            .any(|next| open.contains(next) || found.contains(next));
        found.extend((leads_back && !open.is_empty()).then_some(block));
        open.remove(&block);
        passed.insert(block);
    }
    found
}

/// Whether an instruction that observes other blocks may be how its thread waits for them.
pub(super) fn may_poll(observer: Value, repeated: &HashSet<Block>) -> bool {
    if observer
        .assembly()
        .is_some_and(|(text, _)| assembly::branches(&text))
    {
        return true;
    }
    if !repeated.contains(&observer.block()) {
        return false;
    }
    let (mut reached, mut pending) = (HashSet::from([observer]), vec![observer]);
    let mut decides = effects::of(observer).callee.is_some();
    while let Some(value) = pending.pop() {
        for user in value.users() {
            decides |= match user.op() {
                Op::Br | Op::Switch => repeated.contains(&user.block()),
                Op::Store => user.operand(0) == value,
                Op::Call => user.intrinsic().is_none() && !effects::of(user).is_pure(),
                Op::Ret => true,
                _ => false,
            };
            pending.extend(reached.insert(user).then_some(user));
        }
        if reached.len() > MAX_FOLLOWED {
            return true;
        }
    }
    // A compare-and-swap that retries with the value it found makes progress by itself.
    let retries = observer.op() == Op::CmpXchg && reached.contains(&observer.operand(1));
    decides && !retries
}
