//! Limits that keep compile time and code growth in step with the input. Past one, code is left
//! alone with a remark. `docs/contract.md` lists them.

/// Instructions in a function.
pub const MAX_FUNCTION_SIZE: usize = 200_000;
/// Instructions in a loop that is copied.
pub const MAX_LOOP_SIZE: usize = 2048;
/// Instructions and blocks in a trace; longer code is cut into several.
pub const MAX_TRACE_SIZE: usize = 1024;
pub const MAX_TRACE_BLOCKS: usize = 40;
/// Instructions in a batch of several iterations.
pub const MAX_BATCH_SIZE: i64 = 1024;
/// Iterations in a batch.
pub const MAX_DEPTH: i64 = 64;
/// Streams and loose accesses in a region.
pub const MAX_PARTIES: usize = 128;
/// Pairs of pointers that one guard compares.
pub const MAX_PAIRS: usize = 64;
/// Regions of one function that get fast copies.
pub const MAX_COPIES: usize = 64;
/// Clones of one function.
pub const MAX_CLONES: usize = 8;
/// Loads in a chain of which each gives the next its address, if all are to be issued early.
pub(crate) const MAX_ROUNDS: usize = 4;
/// Branches inside one loop that its copy takes for granted.
pub(crate) const MAX_TURNS: usize = 16;
