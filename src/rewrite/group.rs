//! Forms the groups of lanes of a cooperative stage, and runs the work that they pool.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::batch::{Copies, Emitter, Frame, Slot};
use super::fast_loop::FastLoop;
use super::guard::all;
use super::warp;
use crate::llvm::{Block, IntPredicate, Op, Value};
use crate::plan::legality::lanes::{Pool, WARP};
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::schedule::batch::{Batch, Load};

/// What a lane knows of the others in its group.
#[derive(Default)]
pub struct Group {
    /// As in `Emitter`.
    pub distances: HashMap<usize, Vec<Value>>,
    /// For each owner in a pool: its fixed values, and those that it has promoted.
    owners: Vec<(Copies, HashMap<Slot, Value>)>,
}

impl Group {
    /// Goes on only with the whole warp, and only if its rows are near enough.
    pub fn gather(fast: &FastLoop<'_>, batch: &Batch, lanes: i64, otherwise: Block) -> Group {
        let Frame { builder, copy, .. } = *fast.frame;
        let (word, long) = (
            builder.module.integer_type(32),
            builder.module.integer_type(64),
        );
        let name = if batch.pool.is_some() {
            "ptx.group.pool"
        } else {
            "ptx.group"
        };
        let [whole, near] = ["ptx.warp", name].map(|name| otherwise.new_before(name));
        builder.branch(
            builder.compare(
                IntPredicate::EQ,
                warp::active(builder),
                warp::whole(builder),
            ),
            whole,
            otherwise,
        );
        builder.move_to_end(whole);

        // For each stream, the address of one of its vectors.
        let (mut emitter, mut anchors) = (fast.emitter(), IndexMap::new());
        for trade in &batch.trades {
            anchors
                .entry(trade.stream)
                .or_insert_with(|| emitter.start_of(batch, trade));
        }
        for at in batch.transfers().filter(|_| batch.pool.is_some()) {
            anchors
                .entry(at.stream)
                .or_insert_with(|| emitter.pointer(at.stream, at.start()));
        }
        let (mut group, mut fit, place) =
            (Group::default(), Vec::new(), warp::place(builder, lanes));
        let leaders = copy.leaders();
        for (stream, anchor) in anchors {
            let vectors =
                copy.facts().streams[stream].stride.constant_term() * batch.interleave / VECTOR;
            let within = |owner: i64| match batch.pool {
                Some(_) => builder.binary(Op::Mul, place, word.constant(vectors)),
                None => builder.binary(Op::Xor, place, word.constant(owner)),
            };
            if copy.facts().is_same_in_all_lanes(stream) {
                group
                    .distances
                    .insert(stream, (0..lanes).map(within).collect());
                continue;
            }
            // Rows that are as far from their arguments are as far from each other, unless a window
            // rounds their addresses.
            let is_exact = copy.facts().is_in_kernel && !batch.loads.iter().any(Load::is_window);
            let mut known = group.distances.iter();
            if let Some((_, same)) =
                known.find(|(it, _)| is_exact && leaders[**it] == leaders[stream])
            {
                group.distances.insert(stream, same.clone());
                continue;
            }
            // Within 8 GiB of the first lane, distances in vectors fit a word.
            let own = builder.cast(Op::PtrToInt, anchor, long);
            let apart = builder.binary(Op::Sub, own, warp::of_lane(builder, own, 0, WARP));
            let raised = builder.binary(Op::Add, apart, builder.i64(1 << 33));
            fit.push(builder.compare(IntPredicate::ULT, raised, builder.i64(1 << 34)));
            let own = builder.cast(
                Op::Trunc,
                builder.binary(Op::LShr, own, builder.i64(VECTOR.ilog2().into())),
                word,
            );
            let to_owner = |owner: i64| {
                let rows = builder.binary(Op::Sub, warp::of_lane(builder, own, owner, lanes), own);
                builder.binary(Op::Add, rows, within(owner))
            };
            group
                .distances
                .insert(stream, (0..lanes).map(to_owner).collect());
        }
        builder.branch(
            warp::all(builder, warp::whole(builder), all(builder, fit)),
            near,
            otherwise,
        );
        builder.move_to_end(near);
        if let Some(pool) = &batch.pool {
            let of_owner = |owner: i64| {
                let theirs = |value: Value| warp::of_lane(builder, value, owner, lanes);
                let promoted = fast
                    .promoted
                    .keys()
                    .map(|&slot| (slot, theirs(emitter.known[&slot])));
                (
                    pool.fixed
                        .iter()
                        .map(|&value| (value, theirs(value)))
                        .collect(),
                    promoted.collect(),
                )
            };
            group.owners = (0..lanes).map(of_owner).collect();
        }
        warp::barrier(builder);
        group
    }

    /// Runs this lane's share of each owner's iterations.
    pub fn run_pool<'a>(&self, batch: &Batch, pool: &Pool, emitter: impl Fn() -> Emitter<'a>) {
        let Frame {
            builder,
            region,
            copy,
            ..
        } = *emitter().frame;
        let mut shares: Vec<Emitter<'a>> = Vec::new();
        for (owner, (fixed, promoted)) in self.owners.iter().enumerate() {
            let mut share = emitter();
            for stream in
                (0..share.pointers.len()).filter(|stream| self.distances.contains_key(stream))
            {
                share.pointers[stream] =
                    share.pointers[stream].map(|own| share.in_row_of(owner, stream, own));
            }
            let is_common = |number: usize| {
                copy.facts()
                    .is_same_in_all_lanes(batch.loads[number].at.stream)
            };
            let common = shares.iter().take(1).flat_map(|first| &first.fetched);
            share
                .fetched
                .extend(common.filter(|((number, _), _)| is_common(*number)));
            share.known = promoted.clone();
            share.begin(batch.interleave, Copies::new());
            share.iterations.fill(fixed.clone());
            share.load_where(batch, |_| true);
            shares.push(share);
        }
        warp::barrier(builder);
        for share in &mut shares {
            for iteration in 0..share.iterations.len() {
                let work = region
                    .instructions
                    .iter()
                    .filter(|at| pool.work.contains(at));
                work.for_each(|&at| share.instruction(iteration, at));
            }
            share.store_all(batch);
        }
        warp::barrier(builder);
    }
}
