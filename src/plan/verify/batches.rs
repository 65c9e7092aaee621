//! Checks that each batch loads and stores just what its iterations do, in pieces that are allowed.

use std::collections::{HashMap, HashSet};

use super::{Verdict, require};
use crate::analysis::streams::Position;
use crate::llvm::{Module, Type};
use crate::plan::legality::guard::Guard;
use crate::plan::legality::pieces::hull;
use crate::plan::legality::{Grounds, alignment, neighbours, tags};
use crate::plan::limits::MAX_DEPTH;
use crate::plan::schedule::batch::{Batch, Load, LoadKind, Transfer};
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
        facts.is_loop() && stream.is_stationary() && is_current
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
    for (index, version) in copy.versions.iter().enumerate() {
        let mut passed = passed.clone();
        // The last version has nothing to fall back on, so it makes no tests of its own.
        if index + 1 < copy.versions.len() {
            passed.merge(&version.guard);
        }
        for (at, stage) in version.stages.iter().enumerate() {
            let most = if facts.is_loop() { MAX_DEPTH } else { 1 };
            let is_sized = (1..=most).contains(&stage.batch.interleave) && stage.reserve >= 0;
            require(is_sized, "a batch has more iterations than were compared")?;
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

    fn aligned(self, Transfer { stream, piece, .. }: &Transfer) -> Verdict {
        let (facts, bytes) = (self.copy.facts(), piece.alignment as i64);
        let is_kept = |stage: &Stage| {
            alignment::kept(&facts.streams[*stream], stage.batch.interleave) >= bytes
        };
        let is_stated = piece.offset == piece.cells[0].offset
            && piece.alignment <= piece.cells[0].access.alignment();
        let is_shown = || {
            alignment::holds(facts, self.passed, *stream, piece.offset, bytes)
                && self.stages.iter().all(is_kept)
        };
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
            load.marking == tags::of_piece(piece, self.copy.tagged[index]),
            "a load has the wrong tag",
        )?;
        let suits = load.is_realigned() && load.hint.is_offered(target)
            || load.hint.suits(self.module, target, piece);
        let is_plain = load.hint.is_none() && load.prefetch == 0;
        require(
            is_plain || stream.is_global && (suits || load.hint.is_none()),
            "a load cannot have its hint",
        )?;
        self.aligned(&load.at)?;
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
            LoadKind::Realigned => {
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
