//! Puts guarded fast copies in front of a region.
//!
//! The original stays, and runs when a guard fails. A loop's copy runs whole batches for as long
//! as they are sure to complete, then hands its state to the original, which does the rest.
//! So every exit but the one at the end of an iteration is still taken by the original code, after
//! the same stores.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::batch::{Copies, Emitter, Frame};
use super::fast_loop::{FastLoop, Handover, ROLLED};
use super::guard::Evaluator;
use super::loads::as_global;
use super::remainder;
use super::seal::Sealer;
use crate::analysis::region::{Cycle, Region};
use crate::llvm::{Block, Builder, Value};
use crate::plan::fast_copy::FastCopy;
use crate::plan::regions::{COPIED, Copied};

pub fn apply(copied: &Copied) {
    apply_all(std::slice::from_ref(copied));
}

/// The regions are of one function, in reverse post-order.
pub(crate) fn apply_all(regions: &[Copied]) {
    let Some(first) = regions.first() else { return };
    let sealer = Sealer::new(first.region.instructions[0].function());
    // Later regions go first: their guards use values that earlier ones are about to duplicate.
    for copied in regions.iter().rev() {
        match copied.region.cycle {
            Some(cycle) => in_front_of_loop(copied, cycle, &sealer),
            None => in_front_of_trace(copied, &sealer),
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
    let plan = &copy.plan;
    if !plan.screen.is_empty() {
        let long = otherwise.new_before("ptx.guard");
        builder.branch(values.seem_positive(&plan.screen), long, otherwise);
        builder.move_to_end(long);
    }
    let mut guard = plan.guard.clone();
    guard.merge(&plan.is_long);
    if let [only] = &plan.versions[..] {
        guard.merge(&only.guard);
    }
    values.pass(&guard, otherwise, "ptx.fast");
    let mut frame = Frame {
        builder,
        region,
        copy,
        sealer,
        accesses: HashMap::new(),
        units: Vec::new(),
        spans: HashMap::new(),
        layout_end: otherwise,
    };
    let mut starts = Vec::new();
    for (index, stream) in copy.streams.iter().enumerate() {
        frame.accesses.extend(
            stream
                .accesses
                .iter()
                .map(|access| (access.instruction, (index, access))),
        );
        frame
            .units
            .push(plan.motion.uses(index).then(|| values.poly(&stream.unit)));
        let start = plan.motion.uses(index).then(|| values.start_of(index));
        starts.push(start.map(|start| {
            if stream.is_global || plan.tagged[index] {
                as_global(builder, start)
            } else {
                start
            }
        }));
    }
    for &(_, stream) in &plan.motion.checks {
        frame.spans.entry(stream).or_insert_with(|| {
            (
                values.poly(&copy.spans[stream].low),
                values.poly(&copy.spans[stream].length),
            )
        });
    }
    (frame, starts)
}

fn in_front_of_trace(Copied { region, copies }: &Copied, sealer: &Sealer) {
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
        let (frame, starts) = enter(
            &builder,
            &mut Evaluator::new(&builder, copy),
            region,
            copy,
            sealer,
            otherwise,
        );
        let batch = &copy.plan.versions[0].batches[0];
        let mut emitter = Emitter::new(&frame, starts);
        emitter.load_all(batch, &HashMap::new());
        emitter.run(1, Copies::new(), otherwise);
        emitter.store_all(batch);
        ends.push((builder.block(), emitter.iterations.remove(0)));
        builder.jump(join);
        builder.move_to_end(otherwise);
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

fn in_front_of_loop(Copied { region, copies }: &Copied, cycle: Cycle, sealer: &Sealer) {
    let origin = cycle.latch.terminator();
    let builder = Builder::before(cycle.preheader.terminator());
    let variable = |initial: Value| {
        let made = builder.variable(initial.ty());
        builder.set(made, initial);
        made
    };
    let entering = |phi: Value| {
        phi.incoming_from(cycle.preheader)
            .expect("the header follows the preheader")
    };
    let phis = cycle
        .header
        .phis()
        .map(|phi| (phi, variable(entering(phi))))
        .collect();
    let turn = region.assumed.iter().find(|turn| turn.block == cycle.latch);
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
    let mut outcomes = IndexMap::from_iter(
        turn.map(|turn| (turn.condition, variable(builder.boolean(turn.outcome)))),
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
        leave,
    };

    reopen(&builder, cycle.preheader, origin);
    for copy in copies {
        let otherwise = leave.new_before("ptx.otherwise");
        let mut values = Evaluator::new(&builder, copy);
        let (frame, starts) = enter(&builder, &mut values, region, copy, sealer, otherwise);
        FastLoop::new(&frame, &handover, &mut values, starts).emit(&mut values);
        builder.move_to_end(otherwise);
    }
    builder.locate(origin);
    let (has_twin, fallback) = (
        copies.iter().all(|copy| copy.plan.wants_twin),
        builder.block(),
    );
    builder.jump(if has_twin { cycle.header } else { resume });
    let rest = if has_twin {
        remainder::twin(&builder, region, cycle)
    } else {
        cycle
    };
    builder.locate(origin);

    builder.move_to_end(leave);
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
            builder.branch(builder.get(handover.outcomes[&turn.condition]), yes, no);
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
    if has_twin {
        [COPIED, ROLLED]
            .into_iter()
            .for_each(|name| rest.latch.add_loop_attribute(name));
        cycle.header.rename_incoming(cycle.preheader, fallback);
    }
    cycle.latch.add_loop_attribute(COPIED);
}
