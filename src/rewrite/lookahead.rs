//! Issues loads one iteration early, in their own loop. `legality::lookahead` has the argument.

use std::collections::HashSet;

use super::batch::{Copies, copy_of, forget_scopes};
use super::guard::is_small_launch;
use super::loads::{as_global, prefetch};
use super::paths::{Paths, only_if};
use crate::llvm::{Block, Builder, Op, Value};
use crate::plan::legality::lookahead::{Lookahead, is_at_hand};
use crate::plan::search::COPIED;

struct Emitter<'a> {
    builder: &'a Builder,
    plan: &'a Lookahead,
    /// For each load that is replaced: its value in the iteration that is running, or about to.
    variables: Vec<Value>,
    is_small: Value,
    /// New blocks go in front of this one.
    end: Block,
}

/// Prefetches are only for launches of at most `most_threads`.
pub(crate) fn insert(plan: &Lookahead, most_threads: i64) {
    let (region, cycle) = (&*plan.region, plan.region.cycle.expect("it is a loop"));
    let (entry, exit) = (cycle.preheader.terminator(), region.assumed[0]);
    let builder = &Builder::before(entry);
    let mut emitter = Emitter {
        builder,
        plan,
        variables: plan
            .loaded
            .iter()
            .map(|load| builder.variable_with(load.ty().zero()))
            .collect(),
        is_small: is_small_launch(builder, most_threads),
        end: cycle.header,
    };
    let entering = |from: Block, copies: &Copies| -> Copies {
        let carried = cycle.header.phis().filter(|phi| plan.next.contains(phi));
        carried
            .filter_map(|phi| Some((phi, copy_of(copies, phi.incoming_from(from)?))))
            .collect()
    };

    // The slices read the loop's branches, so its blocks are split only when all else is there.
    let first = cycle.header.new_before("ptx.first");
    builder.move_to_end(first);
    emitter.issue(entering(cycle.preheader, &Copies::new()), false);
    let first_end = builder.block();

    let ahead = cycle.header.new_before("ptx.ahead");
    builder.move_to_end(ahead);
    let own = plan
        .current
        .iter()
        .copied()
        .filter(|&value| is_at_hand(region, plan.point, value));
    let mut current: Copies = own.map(|value| (value, value)).collect();
    emitter.compute(
        &plan.current,
        &mut current,
        &mut Paths::new(builder, region),
    );
    let [next, ahead_end] =
        ["ptx.lookahead", "ptx.issued"].map(|name| cycle.header.new_before(name));
    let (yes, no) = if exit.outcome {
        (next, ahead_end)
    } else {
        (ahead_end, next)
    };
    builder.branch(copy_of(&current, exit.condition), yes, no);
    builder.move_to_end(next);
    emitter.end = ahead_end;
    emitter.issue(entering(cycle.latch, &current), true);
    builder.jump(ahead_end);

    cycle.latch.add_loop_attribute(COPIED);
    for (at, start, end) in [(entry, first, first_end), (plan.point, ahead, ahead_end)] {
        let (head, rest) = (at.block(), at.split_block("ptx.rest"));
        head.terminator().set_successor(0, start);
        builder.move_to_end(end);
        builder.jump(rest);
    }
    for (&load, &variable) in plan.loaded.iter().zip(&emitter.variables) {
        load.replace_uses_with(Builder::before(load).get(variable));
        load.erase();
    }
}

impl Emitter<'_> {
    fn copy(&self, original: Value, copies: &Copies) -> Value {
        let made = self.builder.copy(original);
        for (index, operand) in original.operands().enumerate() {
            made.set_operand(index, copy_of(copies, operand));
        }
        forget_scopes(made);
        made
    }

    /// A copy that runs only if its iteration reaches the original.
    fn speculate(&self, original: Value, copies: &Copies, paths: &mut Paths<'_>) -> Value {
        self.builder.locate(original);
        if original.op() == Op::Phi {
            return paths.joined(copies, original);
        }
        match paths.predicate(copies, original) {
            Some(predicate) => only_if(
                self.builder,
                ("ptx.if", self.end),
                predicate,
                original.ty().zero(),
                || self.copy(original, copies),
            ),
            None => {
                let made = self.copy(original, copies);
                if !self.plan.region.always_runs(original) {
                    made.drop_claims();
                }
                made
            }
        }
    }

    fn compute(&self, slice: &HashSet<Value>, copies: &mut Copies, paths: &mut Paths<'_>) {
        for &at in self
            .plan
            .region
            .instructions
            .iter()
            .filter(|at| slice.contains(at))
        {
            if !copies.contains_key(&at) {
                copies.insert(at, self.speculate(at, copies, paths));
            }
        }
    }

    /// Issues the loads of the iteration whose header's phis have these values.
    fn issue(&self, mut copies: Copies, prefetches: bool) {
        let Emitter { builder, plan, .. } = *self;
        let paths = &mut Paths::new(builder, &plan.region);
        self.compute(&plan.next, &mut copies, paths);
        for (&load, &variable) in plan.loaded.iter().zip(&self.variables) {
            builder.set(variable, self.speculate(load, &copies, paths));
        }
        for &load in plan.prefetched.iter().filter(|_| prefetches) {
            let is_due =
                builder.binary(Op::And, self.is_small, paths.reaches(&copies, load.block()));
            only_if(builder, ("ptx.if", self.end), is_due, is_due, || {
                prefetch(
                    builder,
                    as_global(builder, copy_of(&copies, load.operand(0))),
                );
                is_due
            });
        }
    }
}
