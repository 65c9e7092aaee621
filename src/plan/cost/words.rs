//! Estimates the registers that ptxas needs for a loop's fast copy, if it must not spill.
//!
//! The original loop follows the copy, so all that it keeps live stays live, unless it is computed
//! again. The weights are fitted to what ptxas 12.9 spills under a bound, over the benchmark and the
//! programs of `docs/benchmark.md`.

use std::collections::HashSet;

use super::estimate::{Estimate, is_division, loaded_words};
use crate::analysis::pressure;
use crate::analysis::streams::Stream;
use crate::llvm::{Op, Value};
use crate::plan::legality::lanes::Pool;
use crate::plan::legality::motion::Motion;
use crate::plan::schedule::batch::{Batch, Load};

/// A pointer, or a distance between two.
const ADDRESS: i64 = 2;

impl Estimate<'_> {
    /// Whether ptxas may issue a batch's loads as late as it needs to, as nothing stands in their way.
    pub(super) fn can_defer(self, motion: &Motion, batch: &Batch) -> bool {
        let facts = self.facts();
        let writes = |(index, stream): (usize, &Stream)| {
            stream.is_written() && !(stream.is_stationary() && motion.sunk[index])
        };
        !facts.streams.iter().enumerate().any(writes)
            && facts.loose.iter().all(|at| at.op() == Op::Load)
            && motion.checks.is_empty()
            && !facts.region.has_conditional_blocks()
            && facts.trips.gates.is_empty()
            && !self.calls_subroutine()
            && batch.trades.is_empty()
            && !batch.loads.iter().any(|load| load.is_pipelined)
    }

    /// Whether ptxas would sink each load of a batch behind a conditional load that stays in place, as
    /// that of an accumulator does. Loads of the batch before are out of its reach: `sum_above` has 2.6
    /// with a pipeline, and 1.7 without.
    pub(super) fn would_serialize(self, motion: &Motion) -> bool {
        let facts = self.facts();
        let stays = |(index, stream): (usize, &Stream)| {
            stream.is_stationary() && stream.loads().any(|load| !motion.moves(index, load))
        };
        facts.region.has_conditional_blocks()
            && facts.loose.is_empty()
            && !facts.streams.iter().any(Stream::is_written)
            && facts.streams.iter().enumerate().any(stays)
    }

    /// The words of one iteration that are computed ahead, and wait for its turn.
    fn kept_from_slices(self, motion: &Motion) -> i64 {
        let (facts, module) = (self.facts(), self.subject.memory.function.module());
        let early = motion.early.values().flat_map(|early| &early.slice);
        let sliced: HashSet<Value> = motion
            .slice
            .iter()
            .chain(early)
            .chain(&motion.deciding)
            .copied()
            .collect();
        if sliced.is_empty() {
            return 0;
        }
        let addressing = self.addressing();
        let is_waiting = |at: &&Value| {
            let is_late = |user: Value| {
                let is_carried = user.op() == Op::Phi || user.is_terminator();
                !is_carried
                    && !sliced.contains(&user)
                    && !motion.early.contains_key(&user)
                    && !addressing.contains(&user)
            };
            !matches!(at.op(), Op::Phi | Op::Load)
                && at.ty().integer_bits() != Some(1)
                && at.users().any(is_late)
        };
        let words = |at: &Value| module.store_size(at.ty()).unwrap_or(0).div_ceil(4) as i64;
        let waiting = sliced
            .iter()
            .filter(|at| facts.region.position(**at).is_some());
        waiting.filter(is_waiting).map(words).sum()
    }

    /// The instructions that only compute the addresses of streams, which the copy has at hand.
    pub(super) fn addressing(self) -> HashSet<Value> {
        use Op::*;
        let (facts, mut found) = (self.facts(), HashSet::new());
        for &at in facts.region.instructions.iter().rev() {
            let is_served = |user: Value| found.contains(&user) || self.is_stream_at(user, at);
            if matches!(
                at.op(),
                Gep | SExt | ZExt | Add | Sub | Mul | Shl | Or | Select | ICmp
            ) && at.users().all(is_served)
            {
                found.insert(at);
            }
        }
        found
    }

    pub(super) fn is_stream_at(self, access: Value, address: Value) -> bool {
        let found = self.facts().access(access);
        found.is_some_and(|(_, it)| it.is_movable && access.address() == Some(address))
    }

    /// What a copy keeps beside the original's words and its own loads.
    fn bookkeeping(self, motion: &Motion, batch: &Batch) -> i64 {
        let facts = self.facts();
        let leaders = facts.leaders(|stream| motion.uses(stream));
        let moving = || {
            self.subject
                .streams()
                .filter(|&index| motion.uses(index) && !facts.streams[index].is_stationary())
        };
        // The rows of a run-time stride are stepped through from a pointer for each stream.
        let cursor = |index: usize| {
            if facts.streams[index].unit.is_zero() {
                leaders[index]
            } else {
                index
            }
        };
        let cursors: HashSet<usize> = moving().map(cursor).collect();
        let units: HashSet<_> = moving()
            .map(|index| &facts.streams[index].unit)
            .filter(|unit| !unit.is_zero())
            .collect();
        let spans = self
            .subject
            .streams()
            .filter(|&index| motion.watches(index))
            .count();
        // ptxas keeps the reciprocal of each divisor.
        let divisors: HashSet<Value> = facts
            .region
            .instructions
            .iter()
            .filter(|&&at| is_division(at))
            .map(|at| at.operand(1))
            .collect();
        let distances: HashSet<_> = batch
            .trades
            .iter()
            .map(|trade| (trade.stream, trade.members.len()))
            .collect();
        // A trace's guard computes all its offsets ahead, and each then waits for its own accesses.
        let offsets: HashSet<Value> = (facts.streams.iter())
            .filter(|_| !facts.is_loop())
            .flat_map(|stream| stream.start.atoms())
            .filter_map(|id| facts.atoms.value(id))
            .filter(|&value| facts.region.position(value).is_some())
            .collect();
        let words = [
            ADDRESS * offsets.len() as i64,
            ADDRESS * (cursors.len() + units.len()) as i64,
            2 * ADDRESS * spans as i64,
            3 * divisors.len() as i64,
            distances.iter().map(|&(_, lanes)| lanes as i64).sum(),
            // The selects of a trade need spare registers, and each vector four adjacent ones.
            distances
                .iter()
                .map(|&(_, lanes)| 2 * (lanes as i64 - 1))
                .max()
                .unwrap_or(0),
            // Lanes that trade windows keep both their place and their shift.
            ADDRESS
                * i64::from(!batch.trades.is_empty() && batch.loads.iter().any(Load::is_realigned)),
            i64::from(!batch.prefetches.is_empty()),
            batch.interleave * self.kept_from_slices(motion),
        ];
        words.into_iter().sum()
    }

    /// The registers of a batch, in a loop of which the original keeps `taken` words live.
    pub fn needed_words(self, motion: &Motion, taken: i64, promoted: &Batch, batch: &Batch) -> i64 {
        let all = loaded_words(motion, batch);
        let late = batch
            .loads
            .iter()
            .filter(|load| batch.after_trades.contains(&load.at.stream));
        let late: i64 = late.map(Load::words).sum();
        let at_once = match self.can_defer(motion, batch) {
            true => {
                let windows = batch.loads.iter().filter(|load| load.is_window());
                windows.map(|load| load.width() / 2).sum::<i64>().min(all)
            }
            false => all - (late - 4).max(0),
        };
        let kept: i64 = promoted.loads.iter().map(Load::words).sum();
        let pooled = (batch.pool.as_ref()).map_or(0, |pool| self.for_others(pool, kept, batch));
        taken + kept + at_once + pooled + self.bookkeeping(motion, batch)
    }

    /// What a lane keeps for the other owners in a pool: their loads and fixed values, the way to each
    /// row, and each owner's address for every load but the first.
    fn for_others(self, pool: &Pool, promoted: i64, batch: &Batch) -> i64 {
        let module = self.subject.memory.function.module();
        let is_own = |load: &&Load| !self.facts().is_same_in_all_lanes(load.at.stream);
        let own = || batch.loads.iter().filter(is_own);
        let loaded: i64 = own().map(Load::words).sum();
        let fixed = pool.fixed.iter().map(|&it| pressure::words(module, it));
        let addresses = ADDRESS * own().skip(1).count() as i64;
        let for_each = promoted + i64::from(fixed.sum::<u32>()) + 1 + addresses;
        (pool.lanes - 1) * loaded + pool.lanes * for_each
    }
}
