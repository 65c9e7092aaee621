//! Puts guarded fast copies in front of a region.
//!
//! The original stays, and runs when a guard fails. A loop's copy runs whole batches for as long
//! as they are sure to complete, then hands its state to the original or to a clone of it, which
//! does the rest. So every exit but the one at the end of an iteration is still taken by the original
//! instructions, after the same stores.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::batch::{Copies, Emitter, Frame};
use super::fast_loop::{FastLoop, Handover, ROLLED};
use super::guard::{Evaluator, is_small_launch};
use super::loads::as_global;
use super::seal::Sealer;
use super::{recompute, remainder};
use crate::analysis::region::{Cycle, Region};
use crate::llvm::{Block, Builder, Value};
use crate::plan::search::COPIED;
use crate::plan::versioning::FastCopy;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::rewrite::fast_copy::*;

/// Takes the copies of each region of one function, in the order of `search::in_order`.
pub(crate) fn insert_all(regions: &[&[FastCopy]]) {
    let Some(first) = regions.first() else { return };
    let sealer = Sealer::new(first[0].facts().region.instructions[0].function());
    // Later regions go first: their guards use values that earlier ones are about to duplicate.
    for copies in regions.iter().rev() {
        let region = &copies[0].facts().region;
        match region.cycle {
            Some(cycle) => in_front_of_loop(region, copies, cycle, &sealer),
            None => in_front_of_trace(region, copies, &sealer),
        }
    }
}

/// Removes a block's terminator, and goes on in its place.
fn reopen(builder: &Builder, block: Block, origin: Value) {
    block.terminator().erase();
    builder.move_to_end(block);
    builder.locate(origin);
}

/// Emits the guard, and returns what the batches need with each stream's first address.
fn enter<'a>(
    builder: &'a Builder,
    values: &mut Evaluator<'_>,
    region: &'a Region,
    copy: &'a FastCopy,
    sealer: &'a Sealer,
    otherwise: Block,
) -> (Frame<'a>, Vec<Option<Value>>) {
    let (facts, motion) = (copy.facts(), copy.motion());
    if !copy.screen.is_empty() {
        let long = otherwise.new_before("ptx.guard");
        builder.branch(values.seem_positive(&copy.screen), long, otherwise);
        builder.move_to_end(long);
    }
    if let Some(most) = copy.most_threads {
        let small = otherwise.new_before("ptx.small");
        builder.branch(is_small_launch(builder, most), small, otherwise);
        builder.move_to_end(small);
    }
    values.pass(
        &copy.entry_guard(),
        copy.is_entry_unanimous(),
        otherwise,
        "ptx.fast",
    );
    let mut frame = Frame {
        builder,
        region,
        copy,
        sealer,
        units: Vec::new(),
        spans: HashMap::new(),
        layout_end: otherwise,
    };
    let mut starts = Vec::new();
    for (index, stream) in facts.streams.iter().enumerate() {
        frame
            .units
            .push(motion.uses(index).then(|| values.poly(&stream.unit)));
        let start = motion.uses(index).then(|| values.start_of(index));
        starts.push(start.map(|start| {
            if stream.is_global || copy.tagged[index] {
                as_global(builder, start)
            } else {
                start
            }
        }));
    }
    for stream in (0..facts.streams.len()).filter(|&stream| motion.watches(stream)) {
        frame.spans.entry(stream).or_insert_with(|| {
            (
                values.poly(&facts.spans[stream].low),
                values.poly(&facts.spans[stream].length),
            )
        });
    }
    (frame, starts)
}

fn in_front_of_trace(region: &Region, copies: &[FastCopy], sealer: &Sealer) {
    let (first, last) = (
        region.instructions[0],
        region.instructions[region.instructions.len() - 1],
    );
    let join = last
        .next()
        .expect("a trace ends in an access")
        .split_block("ptx.join");
    let head = first.block();
    let slow = first.split_block("ptx.slow");
    let builder = Builder::before(first);
    reopen(&builder, head, first);
    let mut ends = Vec::new();
    for copy in copies {
        let otherwise = slow.new_before("ptx.otherwise");
        let mut values = Evaluator::new(&builder, copy.facts());
        let (frame, starts) = enter(&builder, &mut values, region, copy, sealer, otherwise);
        for version in &copy.versions {
            let other = values.choose(copy, version, otherwise);
            let (batch, mut emitter) = (
                &version.stages[0].batch,
                Emitter::new(&frame, starts.clone()),
            );
            emitter.run(batch, Copies::new(), otherwise);
            emitter.store_all(batch);
            ends.push((builder.block(), emitter.iterations.remove(0)));
            builder.jump(join);
            builder.move_to_end(other.unwrap_or(otherwise));
        }
        if builder.block() != otherwise {
            builder.jump(otherwise);
            builder.move_to_end(otherwise);
        }
    }
    builder.jump(slow);
    for &original in region
        .instructions
        .iter()
        .filter(|original| original.is_used())
    {
        original.merge_with_copies(
            &ends
                .iter()
                .map(|(end, copies)| (copies[&original], *end))
                .collect::<Vec<_>>(),
        );
    }
}

fn in_front_of_loop(region: &Region, copies: &[FastCopy], cycle: Cycle, sealer: &Sealer) {
    let origin = cycle.latch.terminator();
    let builder = Builder::before(cycle.preheader.terminator());
    let variable = |initial: Value| builder.variable_with(initial);
    let entering = |phi: Value| {
        phi.incoming_from(cycle.preheader)
            .expect("the header follows the preheader")
    };
    let firsts = IndexMap::<_, _>::from_iter(cycle.header.phis().map(|phi| (phi, entering(phi))));
    let phis = (firsts.iter())
        .map(|(&phi, &first)| (phi, variable(first)))
        .collect();
    let turn = region.turn_at(cycle.latch);
    let exit = turn.and_then(|_| {
        cycle
            .latch
            .successors()
            .into_iter()
            .find(|&next| next != cycle.header)
    });
    let leaving: Vec<(Value, Value)> = exit
        .iter()
        .flat_map(|exit| exit.phis())
        .filter_map(|phi| Some((phi, phi.incoming_from(cycle.latch)?)))
        .collect();
    // A counter is compared once the copy has ended, so that no batch keeps its last value or its bound.
    let counter_test = region.counter_test();
    let decision = turn.filter(|_| counter_test.is_none());
    let mut outcomes = IndexMap::from_iter(
        decision.map(|turn| (turn.condition, variable(builder.boolean(turn.outcome)))),
    );
    for &(_, value) in &leaving {
        outcomes
            .entry(value)
            .or_insert_with(|| builder.variable(value.ty()));
    }
    let (leave, resume) = (
        cycle.header.new_before("ptx.leave"),
        cycle.header.new_before("ptx.slow"),
    );
    let handover = Handover {
        cycle,
        phis,
        outcomes,
        has_run: variable(builder.boolean(false)),
        done: builder.variable(builder.module.integer_type(32)),
        leave,
    };

    reopen(&builder, cycle.preheader, origin);
    for copy in copies {
        let otherwise = leave.new_before("ptx.otherwise");
        let mut values = Evaluator::new(&builder, copy.facts());
        let (frame, starts) = enter(&builder, &mut values, region, copy, sealer, otherwise);
        FastLoop::new(&frame, &handover, &mut values, starts).emit(&mut values);
        builder.move_to_end(otherwise);
    }
    builder.locate(origin);
    let (has_clone, fallback) = (
        copies.iter().all(|copy| copy.wants_remainder_loop),
        builder.block(),
    );
    builder.jump(if has_clone { cycle.header } else { resume });
    let rest = if has_clone {
        remainder::clone_loop(region, cycle)
    } else {
        cycle
    };

    builder.move_to_end(leave);
    let recomputed = recompute::emit(&builder, &copies[0].recomputed);
    for &(phi, variable) in &handover.phis {
        let mut counters = copies[0].recomputed.counters.iter();
        if let Some(&(_, step)) = counters.find(|(it, _)| *it == phi) {
            let first = recomputed.get(&firsts[&phi]).unwrap_or(&firsts[&phi]);
            let done = builder.get(handover.done);
            builder.set(variable, recompute::counter(&builder, *first, step, done));
        }
    }
    match turn.zip(exit) {
        Some((turn, exit)) => {
            leaving.iter().for_each(|&(phi, value)| {
                phi.add_incoming(builder.get(handover.outcomes[&value]), leave)
            });
            let (yes, no) = if turn.outcome {
                (resume, exit)
            } else {
                (exit, resume)
            };
            let outcome = match counter_test {
                Some(test) => builder.select(
                    builder.get(handover.has_run),
                    handover.compare_again(&builder, test, &recomputed),
                    builder.boolean(turn.outcome),
                ),
                None => builder.get(handover.outcomes[&turn.condition]),
            };
            builder.branch(outcome, yes, no);
        }
        None => builder.jump(resume),
    }
    builder.move_to_end(resume);
    for (phi, &(_, variable)) in rest.header.phis().zip(&handover.phis) {
        let index = phi
            .incoming()
            .iter()
            .position(|&(_, from)| from == cycle.preheader);
        phi.set_operand(
            index.expect("the header follows the preheader"),
            builder.get(variable),
        );
    }
    builder.jump(rest.header);
    rest.header.rename_incoming(cycle.preheader, resume);
    if has_clone {
        [COPIED, ROLLED]
            .into_iter()
            .for_each(|name| rest.latch.add_loop_attribute(name));
        cycle.header.rename_incoming(cycle.preheader, fallback);
    }
    cycle.latch.add_loop_attribute(COPIED);
    for (value, again) in recomputed {
        value.merge_with_copies(&[(again, leave)]);
    }
}
