//! The inside of a loop's fast copy: its versions, each a sequence of loops over batches.
//!
//! A counter holds the iterations that are sure to run to their end, and a batch runs only while
//! enough remain. All state is in variables, which `mem2reg` later turns into phis.

use indexmap::IndexMap;

use super::batch::{Emitter, Frame, Slot, slots};
use super::cursors::Cursors;
use super::guard::Evaluator;
use super::recompute;
use crate::analysis::region::Cycle;
use crate::analysis::rounding::Strength;
use crate::llvm::{Block, Builder, Op, Value};
use crate::plan::schedule::batch::Transfer;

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
    /// What decides at the latch, and the values that leave there, in the last iteration done.
    pub outcomes: IndexMap<Value, Value>,
    /// Whether a batch has run, which takes no register, and the number of iterations done.
    pub has_run: Value,
    pub done: Value,
    /// Where a copy goes when it can do no more.
    pub leave: Block,
}

impl Handover {
    /// A `Region::counter_test` of the last iteration done.
    pub fn compare_again(
        &self,
        builder: &Builder,
        test: Value,
        recomputed: &IndexMap<Value, Value>,
    ) -> Value {
        let now = |value: Value| {
            let mut phis = self.phis.iter();
            match phis.find(|(phi, _)| phi.incoming_from(self.cycle.latch) == Some(value)) {
                Some(&(_, variable)) => builder.get(variable),
                None => recomputed.get(&value).copied().unwrap_or(value),
            }
        };
        let predicate = test.predicate().expect("it is a comparison");
        builder.compare(predicate, now(test.operand(0)), now(test.operand(1)))
    }
}

/// One fast copy of a loop, from the point where its guard has passed.
pub struct FastLoop<'a> {
    pub(super) frame: &'a Frame<'a>,
    pub(super) handover: &'a Handover,
    pub(super) count: Value,
    /// The variable with the iterations that are sure to remain.
    pub(super) left: Value,
    pub(super) cursors: Cursors,
    /// The variables that stand for memory during the loop.
    pub(super) promoted: IndexMap<Slot, Value>,
    pub(super) flush: Block,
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
        let cursors = Cursors::new(frame, values, &starts);
        for &(phi, variable) in &handover.phis {
            if frame.copy.licence.seams.entries.contains(&phi) {
                let first = builder.get(variable);
                builder.set(variable, frame.sealer.seal(builder, first, Strength::Hard));
            } else if frame.copy.licence.seams.fenced.contains(&phi) {
                builder.set(variable, fenced(builder, builder.get(variable)));
            }
        }
        let mut emitter = Emitter::new(frame, starts);
        emitter.load_where(kept, |_| true);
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
            cursors,
            promoted,
            flush: frame.layout_end.new_before("ptx.flush"),
        }
    }

    pub(super) fn emitter(&self) -> Emitter<'a> {
        let builder = self.frame.builder;
        let mut emitter = Emitter::new(self.frame, self.cursors.pointers(self.frame));
        emitter.known = self
            .promoted
            .iter()
            .map(|(&slot, &variable)| (slot, builder.get(variable)))
            .collect();
        emitter
    }

    /// An emitter whose accumulators' addresses are computed again, where the recipe has them.
    fn at_end(&self) -> Emitter<'a> {
        let (Frame { builder, copy, .. }, mut emitter) = (self.frame, self.emitter());
        let recomputed = recompute::emit(builder, &copy.recomputed);
        for Transfer { stream, .. } in &copy.promoted.stores {
            let mut accesses = copy.facts().streams[*stream].accesses.iter();
            let start = accesses.find_map(|access| {
                let address = recomputed.get(&access.instruction.address()?)?;
                (access.lane == 0).then(|| builder.offset(*address, builder.i64(-access.offset)))
            });
            if let (Some(start), Some(kept)) = (start, &mut emitter.pointers[*stream]) {
                *kept = builder.cast(Op::AddrSpaceCast, start, kept.ty());
            }
        }
        emitter
    }

    pub fn emit(&self, values: &mut Evaluator<'_>) {
        let Frame {
            builder,
            copy,
            layout_end,
            ..
        } = *self.frame;
        for version in &copy.versions {
            let other = values.choose(copy, version, self.flush);
            version.stages.iter().for_each(|stage| self.stage(stage));
            builder.jump(self.flush);
            builder.move_to_end(other.unwrap_or(self.flush));
        }
        if builder.block() != self.flush {
            builder.jump(self.flush);
            builder.move_to_end(self.flush);
        }
        let done = builder.binary(Op::Sub, self.count, builder.get(self.left));
        builder.set(self.handover.done, done);
        if !copy.promoted.stores.is_empty() {
            // Before the first batch, a value that is only ever stored has none.
            let store = layout_end.new_before("ptx.store");
            builder.branch(
                builder.get(self.handover.has_run),
                store,
                self.handover.leave,
            );
            builder.move_to_end(store);
            self.at_end().store_all(&copy.promoted);
        }
        builder.jump(self.handover.leave);
    }
}
