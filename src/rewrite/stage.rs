//! One stage of a loop's fast copy: a loop that repeats a batch for as long as it fits.

use indexmap::{IndexMap, IndexSet};

use super::batch::{Emitter, Frame, copy_of, slots};
use super::bytes;
use super::fast_loop::{FastLoop, Handover, ROLLED};
use super::group::Group;
use super::guard::{all, is_small_launch};
use super::{loads, warp};
use crate::analysis::streams::Position;
use crate::llvm::{Block, IntPredicate, Op, Value};
use crate::plan::legality::peeling::Peel;
use crate::plan::schedule::batch::{Batch, LoadKind, Part};
use crate::plan::schedule::prefetches::Prefetch;
use crate::plan::schedule::{Role, Stage};
use crate::plan::search::COPIED;

const START: Position = Position { lane: 0, offset: 0 };

/// What the batches of one stage share.
struct StageLoop<'s, 'a> {
    fast: &'s FastLoop<'a>,
    stage: &'s Stage,
    batch: &'s Batch,
    group: Group,
    /// The variables of the parts that one batch leaves for the next.
    handed_on: IndexMap<Part, Value>,
}

impl FastLoop<'_> {
    pub(super) fn stage(&self, stage: &Stage) {
        let Frame {
            builder,
            layout_end,
            ..
        } = *self.frame;
        let mut repeated = StageLoop {
            fast: self,
            stage,
            batch: &stage.batch,
            group: Group::default(),
            handed_on: IndexMap::new(),
        };
        let is_peel = matches!(stage.role, Role::Peel(_));
        let name = if is_peel { "ptx.peel" } else { "ptx.first" };
        let [first, after] = [name, "ptx.after"].map(|name| layout_end.new_before(name));
        let tests =
            (repeated.is_misaligned().into_iter()).chain([repeated.has_left(repeated.needs())]);
        builder.branch(all(builder, tests), first, after);
        builder.move_to_end(first);
        if let Role::Cooperative(lanes) = stage.role {
            repeated.group = Group::gather(self, &stage.batch, lanes, after);
            let parted = after.new_before("ptx.part");
            repeated.repeat(parted, parted);
            builder.move_to_end(parted);
            warp::barrier(builder);
            builder.jump(after);
        } else {
            repeated.repeat(after, self.flush);
        }
        builder.move_to_end(after);
    }
}

impl<'a> StageLoop<'_, 'a> {
    /// The iterations that must remain for a batch to run.
    fn needs(&self) -> i64 {
        self.stage.iterations() + self.stage.reserve
    }

    fn number(&self, value: i64) -> Value {
        self.fast.count.ty().constant(value)
    }

    fn has_left(&self, iterations: i64) -> Value {
        let builder = self.fast.frame.builder;
        builder.compare(
            IntPredicate::SGE,
            builder.get(self.fast.left),
            self.number(iterations),
        )
    }

    /// In a peel, whether the lead has yet to reach its alignment.
    fn is_misaligned(&self) -> Option<Value> {
        let (Role::Peel(Peel { lead, aligned }), builder) =
            (self.stage.role, self.fast.frame.builder)
        else {
            return None;
        };
        let pointer = self.fast.cursors.pointers(self.fast.frame)[lead];
        let address = builder.cast(
            Op::PtrToInt,
            pointer.expect("the lead is in use"),
            self.fast.count.ty(),
        );
        let low = builder.binary(Op::And, address, self.number(aligned.bytes - 1));
        let wanted = self.number((-aligned.anchor).rem_euclid(aligned.bytes));
        Some(builder.compare(IntPredicate::NE, low, wanted))
    }

    fn emitter(&self) -> Emitter<'a> {
        let mut emitter = self.fast.emitter();
        emitter.distances = self.group.distances.clone();
        emitter.is_cooperative = matches!(self.stage.role, Role::Cooperative(_));
        emitter
    }

    /// Emits `then` under a condition, in blocks in front of `end`.
    fn only_if(&self, condition: Value, name: &str, end: Block, then: impl FnOnce()) {
        let builder = self.fast.frame.builder;
        let [taken, join] = [name, "ptx.loads"].map(|name| end.new_before(name));
        builder.branch(condition, taken, join);
        builder.move_to_end(taken);
        then();
        builder.jump(join);
        builder.move_to_end(join);
    }

    fn repeat(&mut self, done: Block, bail: Block) {
        let Frame { builder, copy, .. } = *self.fast.frame;
        let (batch, streams) = (self.batch, &copy.facts().streams);
        let (mut emitter, mut pipelined) = (self.emitter(), Vec::new());
        for &number in &batch.issue_order {
            let load = &batch.loads[number];
            let fresh =
                Vec::from_iter(load.fresh_parts(&streams[load.at.stream], batch.interleave));
            for part in (0..load.parts()).filter(|part| load.is_pipelined || !fresh.contains(part))
            {
                pipelined.extend(fresh.contains(&part).then_some((number, part)));
                let variable = builder.variable_with(emitter.fetch(batch, (number, part)));
                self.handed_on.insert((number, part), variable);
            }
        }
        let thresholds = self.prefetch_thresholds();
        let body = done.new_before("ptx.batch");
        builder.jump(body);

        builder.move_to_end(body);
        for (most_threads, least_left) in thresholds {
            let is_due =
                builder.compare(IntPredicate::SGE, builder.get(self.fast.left), least_left);
            let own = batch
                .prefetches
                .iter()
                .filter(|each| each.lead.most_threads == most_threads);
            self.only_if(is_due, "ptx.prefetch", done, || self.prefetch(own));
        }
        let fetched = self
            .handed_on
            .iter()
            .map(|(&part, &variable)| (part, builder.get(variable)));
        let fetched = fetched.collect();
        if !pipelined.is_empty() {
            let has_next = self
                .emitter()
                .agreed(self.has_left(self.needs() + batch.interleave));
            self.only_if(has_next, "ptx.next", done, || {
                let mut next = self.emitter().advanced(batch.interleave);
                for part in pipelined {
                    builder.set(self.handed_on[&part], next.fetch(batch, part));
                }
            });
        }
        let mut emitter = self.emitter();
        emitter.fetched = fetched;
        let phis = self.fast.handover.phis.iter();
        let entry = phis
            .map(|&(phi, variable)| (phi, builder.get(variable)))
            .collect();
        match &batch.pool {
            Some(pool) => {
                self.group.run_pool(batch, pool, || self.emitter());
                emitter.begin(self.stage.iterations(), entry);
                emitter.compute(&pool.counters);
            }
            None => {
                emitter.run(batch, entry, bail);
                emitter.store_all(batch);
            }
        }
        self.hand_on(&mut emitter);

        let is_wanted = match self.stage.role {
            Role::LeadIn(until) => {
                let done = builder.binary(Op::Sub, self.fast.count, builder.get(self.fast.left));
                Some(builder.compare(IntPredicate::SLT, done, self.number(until)))
            }
            _ => self.is_misaligned(),
        };
        let goes_on = all(
            builder,
            is_wanted.into_iter().chain([self.has_left(self.needs())]),
        );
        builder.branch(emitter.agreed(goes_on), body, done);
        [COPIED, ROLLED]
            .into_iter()
            .for_each(|name| builder.block().add_loop_attribute(name));
    }

    /// For each size of launch, the iterations that must remain for its prefetches to be issued. In a
    /// larger launch, that many never do.
    fn prefetch_thresholds(&self) -> Vec<(Option<i64>, Value)> {
        let (builder, batch) = (self.fast.frame.builder, self.batch);
        let leads = || batch.prefetches.iter().map(|each| each.lead);
        let of_size = |most_threads: Option<i64>| {
            let own = leads().filter(|lead| lead.most_threads == most_threads);
            let least = self
                .number((own.map(|lead| lead.batches).fold(0, i64::max) + 1) * batch.interleave);
            let never = self.number(i32::MAX.into());
            (
                most_threads,
                most_threads.map_or(least, |most| {
                    builder.select(is_small_launch(builder, most), least, never)
                }),
            )
        };
        IndexSet::<Option<i64>>::from_iter(leads().map(|lead| lead.most_threads))
            .into_iter()
            .map(of_size)
            .collect()
    }

    fn prefetch<'p>(&self, prefetches: impl Iterator<Item = &'p Prefetch>) {
        let Frame {
            builder,
            copy,
            ref units,
            ..
        } = *self.fast.frame;
        let mut emitter = self.emitter();
        for &Prefetch {
            stream: index,
            at,
            lead,
        } in prefetches
        {
            let (stream, unit) = (
                &copy.facts().streams[index],
                units[index].expect("the stream is in use"),
            );
            let (ahead, step) = (
                stream.advance(at, lead.batches * self.batch.interleave),
                stream.advance(START, 1),
            );
            let bytes = |rows: i64, offset: i64| {
                builder.binary(
                    Op::Add,
                    builder.binary(Op::Mul, unit, builder.i64(rows)),
                    builder.i64(offset),
                )
            };
            let mut distance = bytes(ahead.lane, 0);
            if lead.spread > 1 {
                let place =
                    builder.cast(Op::ZExt, warp::place(builder, lead.spread), distance.ty());
                distance = builder.binary(
                    Op::Add,
                    distance,
                    builder.binary(Op::Mul, place, bytes(step.lane, step.offset)),
                );
            }
            let row = builder.offset(emitter.pointer(index, START), distance);
            let pointer = builder.offset(row, builder.i64(ahead.offset));
            loads::prefetch(builder, pointer);
        }
    }

    /// Sets the variables for the next batch.
    fn hand_on(&self, emitter: &mut Emitter<'_>) {
        let Frame { builder, copy, .. } = *self.fast.frame;
        let Handover {
            cycle,
            phis,
            outcomes,
            ..
        } = self.fast.handover;
        let (batch, streams) = (self.batch, &copy.facts().streams);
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
        (self.fast.promoted.iter())
            .for_each(|(slot, &variable)| builder.set(variable, emitter.known[slot]));
        for (&(number, part), &variable) in &self.handed_on {
            let load = &batch.loads[number];
            if let LoadKind::Carried(source) = load.kind {
                let slot = slots(&batch.loads[source].at)
                    .next()
                    .expect("a piece has cells");
                let ty = bytes::type_of(builder, &load.at.piece);
                builder.set(
                    variable,
                    builder.cast(Op::BitCast, emitter.loaded(slot), ty),
                );
            } else if let Some(source) =
                load.source_of(&streams[load.at.stream], batch.interleave, part)
            {
                builder.set(variable, emitter.fetched[&(number, source)]);
            }
        }
        self.fast
            .cursors
            .advance(self.fast.frame, emitter, self.stage.iterations());
        let left = builder.binary(
            Op::Sub,
            builder.get(self.fast.left),
            self.number(self.stage.iterations()),
        );
        builder.set(self.fast.left, self.fast.frame.stepped(left));
        builder.set(self.fast.handover.has_run, builder.boolean(true));
    }
}
