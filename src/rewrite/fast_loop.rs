//! The inside of a loop's fast copy: its versions, each a sequence of loops over batches.
//!
//! A counter holds the iterations that are sure to run to their end, and a batch runs only while
//! enough remain. All state is in variables, which `mem2reg` later turns into phis.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::batch::{Emitter, Frame, Slot, copy_of, slots};
use super::guard::{Evaluator, all};
use crate::analysis::region::Cycle;
use crate::analysis::rounding::Strength;
use crate::analysis::streams::Position;
use crate::llvm::{Block, Builder, IntPredicate, Op, Value};
use crate::plan::schedule::batch::LoadKind;
use crate::plan::schedule::{Role, Stage};
use crate::plan::search::COPIED;

pub const ROLLED: &str = "llvm.loop.unroll.disable";

/// Hides the first value of a sum from folding.
fn fenced(builder: &Builder, value: Value) -> Value {
    let suffix = match value.ty().to_string().as_str() {
        "half" => "f16",
        "float" => "f32",
        "double" => "f64",
        _ => return value,
    };
    builder.intrinsic(
        &format!("llvm.arithmetic.fence.{suffix}"),
        value.ty(),
        &[value],
    )
}

/// The variables through which a loop's copy and its original pass their state.
pub struct Handover {
    pub cycle: Cycle,
    /// For each phi of the header, its value in the next iteration.
    pub phis: Vec<(Value, Value)>,
    /// The latch's condition, and the values that leave with it, in the last iteration done.
    pub outcomes: IndexMap<Value, Value>,

    /// Where a copy goes when it can do no more.
    pub leave: Block,
}

/// One fast copy of a loop, from the point where its guard has passed.
pub struct FastLoop<'a> {
    frame: &'a Frame<'a>,
    handover: &'a Handover,
    count: Value,
    /// Variables: the iterations that are sure to remain, and each stream's address.
    left: Value,
    pointers: Vec<Option<Value>>,
    /// The variables that stand for memory during the loop.
    promoted: IndexMap<Slot, Value>,
    flush: Block,
}

impl<'a> FastLoop<'a> {
    pub fn new(
        frame: &'a Frame<'a>,
        handover: &'a Handover,
        values: &mut Evaluator<'_>,
        starts: Vec<Option<Value>>,
    ) -> FastLoop<'a> {
        let (builder, kept) = (frame.builder, &frame.copy.promoted);
        let variable = |initial: Value| builder.variable_with(initial);
        let count = builder.cast(
            Op::Trunc,
            values.poly(&frame.copy.facts().trips.count),
            builder.module.integer_type(32),
        );
        let pointers = starts.iter().map(|start| start.map(variable)).collect();
        for &(phi, variable) in &handover.phis {
            if frame.copy.licence.seams.entries.contains(&phi) {
                let first = builder.get(variable);
                builder.set(variable, frame.sealer.seal(builder, first, Strength::Hard));
            } else if frame.copy.licence.seams.fenced.contains(&phi) {
                builder.set(variable, fenced(builder, builder.get(variable)));
            }
        }
        let mut emitter = Emitter::new(frame, starts);
        emitter.load_all(kept, &HashMap::new());
        let mut promoted: IndexMap<Slot, Value> = kept
            .loads
            .iter()
            .flat_map(|load| slots(&load.at))
            .map(|slot| {
                (
                    slot,
                    variable(if frame.copy.facts().streams[slot.0].is_written() {
                        fenced(builder, emitter.loaded(slot))
                    } else {
                        emitter.loaded(slot)
                    }),
                )
            })
            .collect();
        for slot in kept.stores.iter().flat_map(slots) {
            promoted
                .entry(slot)
                .or_insert_with(|| builder.variable(slot.2));
        }
        FastLoop {
            frame,
            handover,
            count,
            left: variable(count),
            pointers,
            promoted,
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
            .promoted
            .iter()
            .map(|(&slot, &variable)| (slot, builder.get(variable)))
            .collect();
        emitter
    }

    pub fn emit(&self, values: &mut Evaluator<'_>) {
        let Frame {
            builder,
            copy,
            layout_end,
            ..
        } = *self.frame;
        let versions = &copy.versions;
        for (index, version) in versions.iter().enumerate() {
            let other =
                (index + 1 < versions.len()).then(|| self.flush.new_before("ptx.unaligned"));
            other
                .into_iter()
                .for_each(|other| values.pass(&version.guard, other, "ptx.aligned"));
            version.stages.iter().for_each(|stage| self.stage(stage));
            builder.jump(self.flush);
            builder.move_to_end(other.unwrap_or(self.flush));
        }
        if !copy.promoted.stores.is_empty() {
            // Before the first batch, a value that is only ever stored has none.
            let store = layout_end.new_before("ptx.store");
            builder.branch(
                builder.compare(IntPredicate::NE, builder.get(self.left), self.count),
                store,
                self.handover.leave,
            );
            builder.move_to_end(store);
            self.emitter().store_all(&copy.promoted);
        }
        builder.jump(self.handover.leave);
    }

    /// Repeats a batch for as long as it fits.
    fn stage(
        &self,
        Stage {
            role,
            reserve,
            batch,
        }: &Stage,
    ) {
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
                number(batch.interleave + reserve),
            )
        };
        let [first, body, after] =
            ["ptx.first", "ptx.batch", "ptx.after"].map(|name| layout_end.new_before(name));
        builder.branch(fits(), first, after);

        builder.move_to_end(first);
        let mut emitter = self.emitter();
        let mut carried = Vec::new();
        for (index, load) in batch.loads.iter().enumerate() {
            let LoadKind::Carried(source) = load.kind else {
                continue;
            };
            let source = slots(&batch.loads[source].at)
                .next()
                .expect("a piece has cells");
            let variable = builder.variable(source.2);
            builder.set(
                variable,
                emitter
                    .load(load)
                    .cut(builder, load.at.piece.offset, source.2),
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
                    number((distance + 1) * batch.interleave),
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
            batch.interleave,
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
        self.promoted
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
            let ahead = copy.facts().streams[stream]
                .advance(Position { lane: 0, offset: 0 }, batch.interleave);
            builder.set(variable, emitter.pointer(stream, ahead));
        }
        builder.set(
            self.left,
            builder.binary(Op::Sub, builder.get(self.left), number(batch.interleave)),
        );
        let done = builder.binary(Op::Sub, self.count, builder.get(self.left));
        let is_wanted = match *role {
            Role::LeadIn(until) => Some(builder.compare(IntPredicate::SLT, done, number(until))),
            _ => None,
        };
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
