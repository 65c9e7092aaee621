//! Checks that each batch loads and stores just what its iterations do, in pieces that are allowed.

use std::collections::{HashMap, HashSet};

use super::{Verdict, require};
use crate::analysis::streams::Position;
use crate::llvm::{Module, Type};
use crate::plan::legality::guard::Guard;
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::legality::pieces::hull;
use crate::plan::legality::{Grounds, alignment, gates, lanes, neighbours, peeling, tags};
use crate::plan::limits::MAX_DEPTH;
use crate::plan::schedule::batch::{Batch, Load, LoadKind, Transfer};
use crate::plan::schedule::prefetches::Prefetch;
use crate::plan::schedule::trades::{self, Trade};
use crate::plan::schedule::{Role, Stage};
use crate::plan::versioning::FastCopy;

type Slot = (usize, Position, Type);

#[derive(Clone, Copy)]
struct Checker<'a> {
    grounds: Grounds<'a>,
    module: Module,
    copy: &'a FastCopy,
    passed: &'a Guard,
    /// The stages that may have run, up to and with the one in hand. None for the promoted batch.
    stages: &'a [Stage],
}

pub(super) fn check(grounds: Grounds<'_>, copy: &FastCopy, passed: &Guard) -> Verdict {
    let facts = copy.facts();
    let promoted: HashSet<usize> = copy.promoted.transfers().map(|each| each.stream).collect();
    let stays = |&index: &usize| {
        let stream = &facts.streams[index];
        let is_current =
            copy.motion().sunk[index] || !stream.stores().any(|store| store.is_movable);
        let is_sure = facts.trips.gates.is_empty()
            || gates::is_certain(facts, index)
            || !copy.motion().hoisted[index];
        facts.is_loop() && stream.is_stationary() && is_current && is_sure
    };
    require(
        promoted.iter().all(stays),
        "a promoted value may move or go stale",
    )?;
    let checker = Checker {
        grounds,
        module: grounds.memory.function.module(),
        copy,
        passed,
        stages: &[],
    };
    checker.batch(&copy.promoted, |stream| promoted.contains(&stream))?;
    for version in &copy.versions {
        let mut passed = passed.clone();
        passed.merge(&version.guard);
        require(
            !version.is_unanimous || grounds.policy.target.has_warp_masks(),
            "the GPU cannot vote",
        )?;
        for (at, stage) in version.stages.iter().enumerate() {
            let most = if facts.is_loop() { MAX_DEPTH } else { 1 };
            let is_sized = (1..=most).contains(&stage.batch.interleave) && stage.reserve >= 0;
            require(is_sized, "a batch has more iterations than were compared")?;
            if let Role::Peel(peel) = stage.role {
                let is_single = at == 0 && stage.batch.interleave == 1 && stage.reserve == 0;
                require(
                    is_single && copy.motion().uses(peel.lead) && peeling::may_peel(facts),
                    "a peel may end early, or part lanes that share a row",
                )?;
            }
            let checker = Checker {
                passed: &passed,
                stages: &version.stages[..=at],
                ..checker
            };
            checker.batch(&stage.batch, |stream| !promoted.contains(&stream))?;
        }
    }
    Ok(())
}

fn slots(transfer: &Transfer) -> impl Iterator<Item = Slot> {
    let cells = transfer.piece.cells.iter();
    cells.map(|cell| (transfer.stream, transfer.position(cell.offset), cell.ty()))
}

impl Checker<'_> {
    fn batch(self, batch: &Batch, has_stream: impl Fn(usize) -> bool) -> Verdict {
        self.contents(batch, has_stream)?;
        require(
            batch.is_readable(self.copy.facts(), self.copy.motion()),
            "a load reads ahead where memory may end",
        )?;
        self.prefetches(batch)?;
        self.trades(batch)?;
        self.pool(batch)?;
        let mut issued = batch.issue_order.clone();
        issued.sort_unstable();
        require(
            issued.into_iter().eq(0..batch.loads.len()),
            "a load is not issued once",
        )?;
        let mut rows: HashMap<(usize, i64), (i64, i64)> = HashMap::new();
        for Load { at, .. } in &batch.loads {
            let (low, high) = hull(&at.piece.cells);
            let row = rows.entry((at.stream, at.row)).or_insert((low, high));
            *row = (row.0.min(low), row.1.max(high));
        }
        for load in &batch.loads {
            let is_sound = load
                .at
                .piece
                .is_sound(self.module, rows[&(load.at.stream, load.at.row)]);
            require(is_sound, "a load reads bytes that may not be there")?;
            self.load(batch, load)?;
        }
        batch.stores.iter().try_for_each(|store| {
            require(
                store.piece.is_sound(self.module, (0, 0)),
                "a store writes bytes that it was not given",
            )?;
            self.aligned(store)
        })
    }

    fn prefetches(self, batch: &Batch) -> Verdict {
        let is_sure = |&Prefetch { stream, at, lead }: &Prefetch| {
            self.copy.motion().uses(stream)
                && !self.stages.is_empty()
                && lead.batches >= 0
                && neighbours::can_prefetch(
                    self.copy.facts(),
                    stream,
                    at,
                    lead.spread,
                    batch.interleave,
                )
        };
        require(
            batch.prefetches.iter().all(is_sure),
            "an address is prefetched that may never be loaded",
        )
    }

    fn trades(self, batch: &Batch) -> Verdict {
        let (copy, role) = (self.copy, self.stages.last().map(|stage| stage.role));
        let is_allowed = |(number, trade): (usize, &Trade)| {
            let Some(Role::Cooperative(lanes @ (2 | 4 | lanes::MAX_LANES))) = role else {
                return false;
            };
            let (stream, target) = (trade.stream, self.grounds.policy.target);
            lanes::may_trade(
                target,
                copy.facts(),
                copy.motion(),
                stream,
                copy.tagged[stream],
            ) && trades::of(batch, stream, &copy.facts().streams[stream], lanes).contains(trade)
                && !batch.trades[..number].contains(trade)
                && !batch.after_trades.contains(&stream)
                && alignment::kept(&copy.facts().streams[stream], batch.interleave) >= VECTOR
        };
        require(
            batch.trades.iter().enumerate().all(is_allowed),
            "lanes trade what they may not",
        )
    }

    fn pool(self, batch: &Batch) -> Verdict {
        let (copy, Grounds { memory, policy, .. }) = (self.copy, self.grounds);
        let may_trade = |at: &Transfer| {
            lanes::may_trade(
                policy.target,
                copy.facts(),
                copy.motion(),
                at.stream,
                copy.tagged[at.stream],
            )
        };
        let is_allowed = |pool: &lanes::Pool| {
            self.stages.last().map(|stage| stage.role) == Some(Role::Cooperative(pool.lanes))
                && matches!(pool.lanes, 2 | 4 | lanes::MAX_LANES)
                && batch.pool == lanes::pool(memory, copy.facts(), copy.motion(), pool.lanes)
                && batch.is_all_vectors()
                && batch.transfers().all(may_trade)
                && batch.trades.is_empty()
                && batch.prefetches.is_empty()
        };
        require(
            batch.pool.as_ref().is_none_or(is_allowed),
            "lanes pool work that is not element-wise",
        )
    }

    /// Runs the iterations on slots.
    fn contents(self, batch: &Batch, has_stream: impl Fn(usize) -> bool) -> Verdict {
        let (mut loaded, mut stored, mut known) = (HashSet::new(), HashSet::new(), HashSet::new());
        let streams = self.copy.facts().streams.iter().enumerate();
        for (index, stream) in streams.filter(|&(index, _)| has_stream(index)) {
            for iteration in 0..batch.interleave {
                for access in stream.accesses.iter().filter(|access| access.is_movable) {
                    let slot = (
                        index,
                        stream.position(access, iteration),
                        access.instruction.accessed_type(),
                    );
                    let is_new = known.insert(slot);
                    match (self.copy.motion().moves(index, access), access.writes) {
                        (true, true) => _ = stored.insert(slot),
                        (true, false) if is_new => _ = loaded.insert(slot),
                        _ => {}
                    }
                }
            }
        }
        let loads = batch.loads.iter().flat_map(|load| slots(&load.at));
        require(
            loads.collect::<HashSet<_>>() == loaded,
            "a batch does not load what its iterations do",
        )?;
        let stores = batch.stores.iter().flat_map(slots);
        require(
            stores.collect::<HashSet<_>>() == stored,
            "a batch does not store what its iterations do",
        )
    }

    /// Whether an offset of a stream is aligned in every batch so far.
    fn is_aligned(self, stream: usize, offset: i64, bytes: i64) -> bool {
        let facts = self.copy.facts();
        let is_kept =
            |iterations: i64| alignment::kept(&facts.streams[stream], iterations) >= bytes;
        // In a pool, each lane's share begins one batch after its neighbour's.
        let share = self.stages.last().map(|own| own.batch.interleave);
        let (peel, stages) = match self.stages {
            [
                Stage {
                    role: Role::Peel(peel),
                    ..
                },
                later @ ..,
            ] if !later.is_empty() => (Some(*peel), later),
            all => (None, all),
        };
        alignment::holds(facts, self.passed, peel, stream, offset, bytes)
            && (stages.iter().map(Stage::iterations).chain(share)).all(is_kept)
    }

    fn aligned(self, Transfer { stream, piece, .. }: &Transfer) -> Verdict {
        let is_stated = piece.offset == piece.cells[0].offset
            && piece.alignment <= piece.cells[0].access.alignment();
        let is_shown = || self.is_aligned(*stream, piece.offset, piece.alignment as i64);
        require(is_stated || is_shown(), "an access may be misaligned")
    }

    fn load(self, batch: &Batch, load: &Load) -> Verdict {
        let Transfer {
            stream: index,
            row,
            ref piece,
        } = load.at;
        let (stream, target) = (
            &self.copy.facts().streams[index],
            self.grounds.policy.target,
        );
        require(
            load.marking
                == tags::in_batch(self.copy.motion(), index, piece, self.copy.tagged[index]),
            "a load has the wrong tag",
        )?;
        let suits = load.is_window() && load.hint.is_offered(target)
            || load.hint.suits(self.module, target, piece);
        require(
            load.hint.is_none() || stream.is_global && suits,
            "a load cannot have its hint",
        )?;
        let can_pipeline = || {
            let (memory, copy) = (self.grounds.memory, self.copy);
            !self.stages.is_empty()
                && neighbours::can_pipeline(
                    memory,
                    copy.facts(),
                    copy.motion(),
                    index,
                    batch.interleave,
                )
        };
        require(
            !load.is_pipelined || can_pipeline(),
            "a load is issued before the batch that it depends on",
        )?;
        self.aligned(&load.at)?;
        require(
            load.kind == LoadKind::Plain
                || neighbours::are_sure(self.copy.facts(), self.copy.motion(), index),
            "a load leans on a batch that may not run",
        )?;
        match load.kind {
            LoadKind::Plain => Ok(()),
            LoadKind::Carried(source) => {
                let is_source = |Load { at, .. }: &Load| {
                    at.stream == index
                        && neighbours::can_carry(
                            stream,
                            batch.interleave,
                            (row, piece),
                            (at.row, &at.piece),
                        )
                };
                require(
                    batch.loads.get(source).is_some_and(is_source),
                    "a load is carried from another address",
                )
            }
            LoadKind::Skewed { skew, width }
                if !matches!(width, 8 | VECTOR)
                    || !(0..width).contains(&skew)
                    || !self.is_aligned(index, piece.offset - skew, width) =>
            {
                require(false, "an access may be misaligned")
            }
            LoadKind::Skewed { skew, .. }
                if !(piece.cells.iter())
                    .all(|cell| cell.fits(self.module, piece.offset - skew)) =>
            {
                require(false, "a value lies across two words of its window")
            }
            LoadKind::Realigned | LoadKind::Skewed { .. } => {
                require(
                    neighbours::can_realign(self.module, stream),
                    "a realigned stream has gaps or stores",
                )?;
                let reach = neighbours::reach(stream, piece);
                // A lead-in ends early only when too little is left for this stage too.
                let is_led = self.stages.split_last().is_some_and(|(own, earlier)| {
                    let leads = |stage: &Stage| {
                        matches!(stage.role, Role::LeadIn(until) if until >= reach)
                            && stage.batch.interleave + stage.reserve
                                <= own.batch.interleave + own.reserve
                    };
                    own.reserve >= reach && earlier.iter().any(leads)
                });
                require(is_led, "a realigned load reaches past the loop's ends")
            }
        }
    }
}
