//! Makes a build count what happens in a launch. Such a build is never timed.
//!
//! Each thread counts in registers, and adds to the module's counters as it leaves a function.

use indexmap::IndexSet;
use ptx_load_opt_protocol::{COUNTER_COPIES, COUNTERS};

use crate::llvm::{Block, Builder, Function, Module, Op, Value, Workspace, space};

/// The names that `rewrite` gives the first block of a fast copy, of its version for misaligned
/// pointers, of the test that a guard starts with, and of what follows when a guard fails.
const FAST: &str = "ptx.fast";
const UNALIGNED: &str = "ptx.unaligned";
const GUARD: &str = "ptx.guard";
const OTHERWISE: &str = "ptx.otherwise";

/// Each takes two counters, and so four registers.
const MOST_LOOPS: usize = 32;

/// Adds `$1`, unless it is zero, to this lane's part of the counter at `$0`.
const ADD: &str = "{ .reg .pred any; .reg .b32 sm, lane; .reg .b64 part; \
                   mov.u32 sm, %smid; mov.u32 lane, %laneid; and.b32 sm, sm, 31; \
                   mad.lo.u32 lane, sm, 32, lane; mad.wide.u32 part, lane, 8, $0; \
                   setp.ne.u64 any, $1, 0; @any red.global.add.u64 [part], $1; }";
const _: () = assert!(COUNTER_COPIES == 32 * 32);

/// At the start of a block, an amount is added to a counter.
struct Point {
    block: Block,
    counter: usize,
    amount: Value,
}

fn once(block: Block, counter: usize) -> Point {
    let amount = block.function().module().integer_type(64).constant(1);
    Point {
        block,
        counter,
        amount,
    }
}

/// LLVM makes names unique with a number.
fn is_named(block: Block, name: &str) -> bool {
    let own = block.as_value().name();
    own.trim_end_matches(|c: char| c.is_ascii_digit()) == name
}

/// Counts how often a thread enters a fast copy, falls back past every copy, and finds pointers
/// misaligned within a copy. Returns whether there is a guard.
pub(super) fn count_guards(module: Module) -> bool {
    let tests_again = |block: Block| {
        let is_test = |next: &Block| is_named(*next, FAST) || is_named(*next, GUARD);
        block.successors().iter().any(is_test)
    };
    let point = |block: Block| match block {
        _ if is_named(block, FAST) => Some(once(block, 0)),
        _ if is_named(block, OTHERWISE) && !tests_again(block) => Some(once(block, 1)),
        _ if is_named(block, UNALIGNED) => Some(once(block, 2)),
        _ => None,
    };
    let blocks = module.functions().flat_map(Function::blocks);
    install(module, &Vec::from_iter(blocks.filter_map(point)), 3)
}

/// Counts, for each loop that loads from device memory, its iterations and then how often a thread
/// enters it. Returns whether there is such a loop.
pub(super) fn count_trips(module: Module) -> bool {
    let (workspace, mut points) = (Workspace::default(), Vec::new());
    let word = module.integer_type(64);
    let is_load = |at: &Value| {
        let spaces = [Some(space::GENERIC), Some(space::GLOBAL)];
        at.op() == Op::Load && spaces.contains(&at.operand(0).ty().address_space())
    };
    for function in module.functions().filter(|each| !each.is_declaration()) {
        let analyses = workspace.analyze(function);
        let loads = function.instructions().filter(is_load);
        let mut loops: IndexSet<_> = loads
            .filter_map(|at| analyses.loop_of(at.block()))
            .collect();
        // In this order a loop's header is the first of its blocks.
        for block in function.reverse_post_order() {
            let is_header = (analyses.loop_of(block)).is_some_and(|own| loops.swap_remove(&own));
            if !is_header || points.len() >= 2 * MOST_LOOPS {
                continue;
            }
            let first = block.instructions().next().expect("a block has an end");
            let is_entered = Builder::before(first).phi(word);
            for from in block.predecessors() {
                let is_outside = !analyses.block_dominates(block, from);
                is_entered.add_incoming(word.constant(is_outside.into()), from);
            }
            points.push(once(block, points.len()));
            points.push(Point {
                amount: is_entered,
                ..once(block, points.len())
            });
        }
    }
    install(module, &points, points.len())
}

fn install(module: Module, points: &[Point], counters: usize) -> bool {
    if points.is_empty() {
        return false;
    }
    let word = module.integer_type(64);
    let zeros = word.repeated((counters * COUNTER_COPIES) as u32).zero();
    let totals = module.add_variable(COUNTERS, zeros);
    let owner = |point: &Point| (point.block.function(), point.counter);
    let workspace = Workspace::default();
    for (function, counter) in IndexSet::<_>::from_iter(points.iter().map(owner)) {
        let first = function.instructions().next().expect("it has a body");
        let builder = Builder::before(first);
        let own = builder.variable(word);
        builder.set(own, word.zero());
        for point in points.iter().filter(|at| owner(at) == (function, counter)) {
            let start = point.block.instructions().find(|at| at.op() != Op::Phi);
            builder.move_before(start.expect("a block has an end"));
            let sum = builder.binary(Op::Add, builder.get(own), point.amount);
            builder.set(own, sum);
        }
        let ends = function.blocks().map(Block::terminator);
        for end in ends.filter(|end| end.op() == Op::Ret) {
            builder.move_before(end);
            let offset = builder.i64((counter * COUNTER_COPIES * size_of::<u64>()) as i64);
            let arguments = [builder.offset(totals, offset), builder.get(own)];
            builder.assembly(ADD, "l,l", module.void_type(), &arguments);
        }
        workspace.run_passes(function, "mem2reg");
    }
    true
}
