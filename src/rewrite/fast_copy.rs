//! Puts guarded fast copies in front of a region.
//!
//! The original stays, and runs when a guard fails. A loop's copy runs whole batches for as long
//! as they are sure to complete, then hands its state to the original, which does the rest.
//! So every exit but the one at the end of an iteration is still taken by the original code, after
//! the same stores.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::batch::{Copies, Emitter, Frame, Slot, copy_of, slots};
use super::guard::{Evaluator, all};
use super::loads::as_global;
use super::remainder;
use crate::analysis::region::{Cycle, Region};
use crate::analysis::streams::Position;
use crate::llvm::{Block, Builder, IntPredicate, Op, Value};
use crate::plan::batch::Batch;
use crate::plan::fast_copy::FastCopy;
use crate::plan::guard::Guard;
use crate::plan::regions::{COPIED, Copied};

pub fn apply(copied: &Copied) {
    match copied.region.cycle {
        Some(cycle) => in_front_of_loop(copied, cycle),
        None => in_front_of_trace(copied),
    }
}

/// Removes a block's terminator, and goes on in its place.
fn reopen(builder: &Builder, block: Block, origin: Value) {
    block.terminator().erase();
    builder.move_to_end(block);
    builder.locate(origin);
}

/// Goes on in a new block if the guard passes.
fn pass(
    builder: &Builder,
    values: &mut Evaluator<'_>,
    guard: &Guard,
    otherwise: Block,
    name: &str,
) {
    if !guard.is_empty() || name == FAST {
        let passed = otherwise.new_before(name);
        builder.branch(values.guard(guard), passed, otherwise);
        builder.move_to_end(passed);
    }
}

const FAST: &str = "ptx.fast";
const ROLLED: &str = "llvm.loop.unroll.disable";

/// Emits the guard, and returns what the batches need with each stream's first address.
fn enter<'a>(
    builder: &'a Builder,
    values: &mut Evaluator<'_>,
    region: &'a Region,
    copy: &'a FastCopy,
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
    pass(builder, values, &guard, otherwise, FAST);
    let mut frame = Frame {
        builder,
        region,
        copy,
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

fn in_front_of_trace(Copied { region, copies }: &Copied) {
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

/// The variables through which a loop's copy and its original pass their state.
struct Handover {
    cycle: Cycle,
    /// For each phi of the header, its value in the next iteration.
    phis: Vec<(Value, Value)>,
    /// The latch's condition, and the values that leave with it, in the last iteration done.
    outcomes: IndexMap<Value, Value>,

    /// Where a copy goes when it can do no more.
    leave: Block,
}

fn in_front_of_loop(Copied { region, copies }: &Copied, cycle: Cycle) {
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
        let (frame, starts) = enter(&builder, &mut values, region, copy, otherwise);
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

/// One fast copy of a loop, from the point where its guard has passed.
struct FastLoop<'a> {
    frame: &'a Frame<'a>,
    handover: &'a Handover,
    count: Value,
    /// Variables: the iterations that are sure to remain, and each stream's address.
    left: Value,
    pointers: Vec<Option<Value>>,
    /// The variables that stand for memory during the loop.
    resident: IndexMap<Slot, Value>,
    flush: Block,
}

impl<'a> FastLoop<'a> {
    fn new(
        frame: &'a Frame<'a>,
        handover: &'a Handover,
        values: &mut Evaluator<'_>,
        starts: Vec<Option<Value>>,
    ) -> FastLoop<'a> {
        let (builder, kept) = (frame.builder, &frame.copy.plan.resident);
        let variable = |initial: Value| {
            let made = builder.variable(initial.ty());
            builder.set(made, initial);
            made
        };
        let count = builder.cast(
            Op::Trunc,
            values.poly(&frame.copy.count),
            builder.module.integer_type(32),
        );
        let pointers = starts.iter().map(|start| start.map(variable)).collect();
        let mut emitter = Emitter::new(frame, starts);
        emitter.load_all(kept, &HashMap::new());
        let mut resident: IndexMap<Slot, Value> = kept
            .loads
            .iter()
            .flat_map(slots)
            .map(|slot| (slot, variable(emitter.loaded(slot))))
            .collect();
        for slot in kept.stores.iter().flat_map(slots) {
            resident
                .entry(slot)
                .or_insert_with(|| builder.variable(slot.2));
        }
        FastLoop {
            frame,
            handover,
            count,
            left: variable(count),
            pointers,
            resident,
            flush: frame.layout_end.new_before("ptx.flush"),
        }
    }

    fn emitter(&self) -> Emitter<'a> {
        let builder = self.frame.builder;
        let mut emitter = Emitter::new(
            self.frame,
            self.pointers
                .iter()
                .map(|pointer| pointer.map(|variable| builder.get(variable)))
                .collect(),
        );
        emitter.known = self
            .resident
            .iter()
            .map(|(&slot, &variable)| (slot, builder.get(variable)))
            .collect();
        emitter
    }

    fn emit(&self, values: &mut Evaluator<'_>) {
        let Frame {
            builder,
            copy,
            layout_end,
            ..
        } = *self.frame;
        let versions = &copy.plan.versions;
        for (index, version) in versions.iter().enumerate() {
            let other =
                (index + 1 < versions.len()).then(|| self.flush.new_before("ptx.unaligned"));
            other
                .into_iter()
                .for_each(|other| pass(builder, values, &version.guard, other, "ptx.aligned"));
            version.batches.iter().for_each(|batch| self.stage(batch));
            builder.jump(self.flush);
            builder.move_to_end(other.unwrap_or(self.flush));
        }
        if !copy.plan.resident.stores.is_empty() {
            // Before the first batch, a value that is only ever stored has none.
            let store = layout_end.new_before("ptx.store");
            builder.branch(
                builder.compare(IntPredicate::NE, builder.get(self.left), self.count),
                store,
                self.handover.leave,
            );
            builder.move_to_end(store);
            self.emitter().store_all(&copy.plan.resident);
        }
        builder.jump(self.handover.leave);
    }

    /// Repeats a batch for as long as it fits.
    fn stage(&self, batch: &Batch) {
        let Frame {
            builder,
            copy,
            layout_end,
            ..
        } = *self.frame;
        let Handover {
            cycle,
            phis,
            outcomes,
            ..
        } = self.handover;
        let number = |value: i64| self.count.ty().constant(value);
        let fits = || {
            builder.compare(
                IntPredicate::SGE,
                builder.get(self.left),
                number(batch.depth + batch.reserve),
            )
        };
        let [first, body, after] =
            ["ptx.first", "ptx.batch", "ptx.after"].map(|name| layout_end.new_before(name));
        builder.branch(fits(), first, after);

        builder.move_to_end(first);
        let mut emitter = self.emitter();
        let mut carried = Vec::new();
        for (index, load) in batch.loads.iter().enumerate() {
            let Some(source) = load
                .carried_from
                .and_then(|source| slots(&batch.loads[source]).next())
            else {
                continue;
            };
            let variable = builder.variable(source.2);
            builder.set(
                variable,
                emitter.load(load).cut(builder, load.piece.offset, source.2),
            );
            carried.push((index, variable, source));
        }
        builder.jump(body);

        builder.move_to_end(body);
        if let Some(distance @ 1..) = batch.loads.iter().map(|load| load.prefetch).max() {
            let [ahead, loads] = ["ptx.prefetch", "ptx.loads"].map(|name| after.new_before(name));
            builder.branch(
                builder.compare(
                    IntPredicate::SGE,
                    builder.get(self.left),
                    number((distance + 1) * batch.depth),
                ),
                ahead,
                loads,
            );
            builder.move_to_end(ahead);
            self.emitter().prefetch(batch);
            builder.jump(loads);
            builder.move_to_end(loads);
        }
        let mut emitter = self.emitter();
        emitter.load_all(
            batch,
            &carried
                .iter()
                .map(|&(index, variable, _)| (index, builder.get(variable)))
                .collect(),
        );

        emitter.run(
            batch.depth,
            phis.iter()
                .map(|&(phi, variable)| (phi, builder.get(variable)))
                .collect(),
            self.flush,
        );
        emitter.store_all(batch);

        builder.locate(cycle.latch.terminator());
        let last = emitter.iterations.pop().expect("a batch has an iteration");
        let next = phis
            .iter()
            .filter_map(|&(phi, variable)| Some((phi.incoming_from(cycle.latch)?, variable)));
        for (value, variable) in
            next.chain(outcomes.iter().map(|(&value, &variable)| (value, variable)))
        {
            builder.set(variable, copy_of(&last, value));
        }
        self.resident
            .iter()
            .for_each(|(slot, &variable)| builder.set(variable, emitter.known[slot]));
        carried
            .iter()
            .for_each(|&(_, variable, source)| builder.set(variable, emitter.loaded(source)));
        for (stream, variable) in self
            .pointers
            .iter()
            .enumerate()
            .filter_map(|(stream, variable)| Some((stream, (*variable)?)))
        {
            let ahead = copy.streams[stream].advance(Position { lane: 0, offset: 0 }, batch.depth);
            builder.set(variable, emitter.pointer(stream, ahead));
        }
        builder.set(
            self.left,
            builder.binary(Op::Sub, builder.get(self.left), number(batch.depth)),
        );
        let done = builder.binary(Op::Sub, self.count, builder.get(self.left));
        let is_wanted = batch
            .until
            .map(|until| builder.compare(IntPredicate::SLT, done, number(until)));
        builder.branch(
            all(builder, is_wanted.into_iter().chain([fits()])),
            body,
            after,
        );
        [COPIED, ROLLED]
            .into_iter()
            .for_each(|name| builder.block().add_loop_attribute(name));
        builder.move_to_end(after);
    }
}
