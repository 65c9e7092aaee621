//! Carries out the changes of `legality::reshape`.

mod addresses;
pub(crate) mod arrays;
pub(crate) mod block_copies;
pub(crate) mod forwarding;
pub(crate) mod masks;
pub(crate) mod nests;
pub(crate) mod words;

use crate::llvm::{Block, Builder, Value};

/// Makes `at` begin a block, and returns that with a builder at the open end of what came before.
fn open_before(at: Value, name: &str) -> (Builder, Block) {
    let head = at.block();
    let rest = at.split_block(name);
    let builder = Builder::before(at);
    head.terminator().erase();
    builder.move_to_end(head);
    (builder, rest)
}

/// Goes on in a new block of this name if the condition holds.
fn continue_if(builder: &Builder, condition: Value, otherwise: Block, name: &str) {
    let next = otherwise.new_before(name);
    builder.branch(condition, next, otherwise);
    builder.move_to_end(next);
}
