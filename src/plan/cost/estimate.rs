//! What a region costs and what a batch would gain.

use std::collections::HashSet;

use super::Loss;
use super::lookahead::{global_loads, is_thin};
use super::model::Model;
use crate::analysis::effects::{is_marker, special_register};
use crate::analysis::pattern::Spread;
use crate::analysis::poly::Poly;
use crate::analysis::streams::Stream;
use crate::llvm::{Block, Op, Value};
use crate::plan::legality::facts::Facts;
use crate::plan::legality::motion::Motion;
use crate::plan::schedule::Version;
use crate::plan::schedule::batch::{Batch, Load, Transfer};
use crate::plan::schedule::outline::Subject;

#[derive(Clone, Copy)]
pub(crate) struct Estimate<'a> {
    pub model: &'a Model,
    pub subject: Subject<'a>,
}

/// The registers that a batch fills before it uses any.
pub(super) fn loaded_words(motion: &Motion, batch: &Batch) -> i64 {
    let words = |load: &Value| {
        let bytes = load.function().module().store_size(load.ty());
        bytes.unwrap_or(1).div_ceil(4) as i64
    };
    let early: i64 = motion.early.keys().map(words).sum();
    let is_index = |load: &&Load| {
        let access = load.at.piece.cells[0].access;
        let is_spent = |user: Value| {
            motion
                .early
                .values()
                .any(|early| early.slice.contains(&user))
        };
        !load.is_pipelined && access.users().all(is_spent)
    };
    // A gathered value takes the register of its index.
    let indices: i64 = batch.loads.iter().filter(is_index).map(Load::words).sum();
    batch.loads.iter().map(Load::words).sum::<i64>() + (batch.interleave * early - indices).max(0)
}

/// The registers that a batch holds until its end, if it only stores: a row of 64 spills 800 bytes.
pub(super) fn stored_words(batch: &Batch) -> i64 {
    let bytes: i64 = batch.stores.iter().map(|store| store.piece.size).sum();
    bytes / 4
}

/// Whether it divides integers by a variable.
pub(super) fn is_division(at: Value) -> bool {
    matches!(at.op(), Op::UDiv | Op::SDiv | Op::URem | Op::SRem) && !at.operand(1).is_constant()
}

/// Whether a trace pays that saves these accesses and waits. `scale_four` saves 6 and 3 for a few
/// tests, and reaches 2.4.
pub fn trace_pays(saved: usize, waits: usize, tests: usize) -> bool {
    (saved >= 2 || waits >= 2) && 2 * saved + 4 * waits >= tests
}

impl<'a> Estimate<'a> {
    pub fn facts(self) -> &'a Facts {
        self.subject.facts
    }

    /// Whether the plan file chooses a batch's size, and with it takes the risk of its registers.
    pub fn is_chosen(self) -> bool {
        self.subject.policy.choices.depth.is_some()
            || self.model.switches.lanes().is_some_and(|lanes| lanes > 1)
    }

    pub fn rereads_rows(self) -> bool {
        let subject = self.subject;
        (subject.streams()).any(|stream| {
            subject.is_row_walk(stream) && subject.outline.patterns[stream].is_revisited
        })
    }

    pub fn has_gathers(self) -> bool {
        let Subject { memory, facts, .. } = self.subject;
        let mut loose = facts.loose.iter();
        loose.any(|at| at.op() == Op::Load && memory.may_be_global(at.operand(0)))
    }

    /// Whether it has an exact division or root.
    pub fn calls_subroutine(self) -> bool {
        let is_exact = |name: String| {
            !name.contains("approx")
                && [".sqrt.", ".div.", ".rcp."]
                    .iter()
                    .any(|part| name.contains(part))
        };
        self.facts()
            .region
            .instructions
            .iter()
            .any(|at| at.op() == Op::FDiv || at.intrinsic().is_some_and(is_exact))
    }

    /// How often the source's loop body is repeated in the region, going by its streams.
    pub fn unrolling(self) -> i64 {
        let moving = self
            .facts()
            .streams
            .iter()
            .filter(|stream| !stream.is_stationary());
        let repeats = moving.map(|stream| stream.loads().count().max(stream.stores().count()));
        repeats
            .min()
            .unwrap_or(1)
            .clamp(1, self.model.least_iterations as usize) as i64
    }

    /// The iterations of a loop that is short and always as long, and so is one batch.
    pub fn few_fixed_trips(self) -> Option<i64> {
        let trips = self.facts().trips.count.as_constant()?;
        (2..=self.model.least_iterations)
            .contains(&(trips * self.unrolling()))
            .then_some(trips)
    }

    /// The fewest iterations for which a loop's guard is worth testing.
    pub fn least_trips(self) -> i64 {
        self.few_fixed_trips()
            .unwrap_or(self.model.least_iterations / self.unrolling())
    }

    /// The most iterations that a loop is likely to have. One that strides by the block's size runs once
    /// or twice if it covers a small table.
    fn likely_trips(self) -> Option<i64> {
        let (Subject { memory, facts, .. }, module) =
            (self.subject, self.subject.memory.function.module());
        let is_block_size = |id| {
            facts.atoms.value(id).is_some_and(|value| {
                let mut sources = std::iter::successors(Some(value), |at| {
                    matches!(at.op(), Op::ZExt | Op::SExt).then(|| at.operand(0))
                });
                sources.any(|at| special_register(at, "ntid").is_some())
            })
        };
        let (_, scale) = facts
            .trips
            .steps()
            .filter_map(Poly::as_scaled_atom)
            .find(|&(id, _)| is_block_size(id))?;
        let elements = |at: &Value| {
            let derived =
                |at: &Value| matches!(at.op(), Op::Gep | Op::AddrSpaceCast).then(|| at.operand(0));
            let pointer = at
                .address()
                .filter(|&pointer| facts.region.position(pointer).is_some())?;
            let table = std::iter::successors(Some(pointer), derived)
                .last()
                .filter(|it| it.is_global_variable())?;
            let is_filled = at.op() == Op::Store && !memory.may_be_global(pointer);
            let bytes = module
                .allocation_size(table.initializer()?.ty())
                .filter(|_| is_filled)?;
            i64::try_from(bytes.checked_div(module.store_size(at.accessed_type())?)?).ok()
        };
        let lengths = facts
            .trips
            .lengths()
            .filter_map(|length| Some(facts.atoms.bounds(length)?.1));
        let covered = lengths
            .chain(facts.region.instructions.iter().filter_map(elements))
            .min()?;
        Some(covered / (scale.max(1).saturating_mul(self.model.usual_block)) + 1)
    }

    /// Whether a copy for small launches alone is worth its tests in the others. Those spend the loop's
    /// time waiting for its loads. Loops in a nest, or that stride by the launch's size, are mostly short.
    pub fn gains_when_small(self) -> bool {
        self.work().0 <= self.model.hidden_work * self.unrolling() as usize
            && !self.subject.is_nested()
            && !self.facts().trips.has_runtime_step()
    }

    /// What is positive if a loop has at least `least` iterations, and is long enough for this version.
    /// Fails if it seldom is.
    pub fn screen(self, version: &Version, least: i64) -> Result<Vec<Poly>, Loss> {
        let Facts { atoms, trips, .. } = self.facts();
        let smallest = version.batches().last().map_or(1, |batch| batch.interleave);
        let least = self.least_trips().max(smallest).max(least);
        let is_asked = self.subject.policy.choices.depth.is_some();
        if self
            .likely_trips()
            .is_some_and(|likely| likely < least && !is_asked)
        {
            return Err(Loss::Short);
        }
        match atoms.bounds(&trips.count) {
            Some((_, most)) if most < least => Err(Loss::Short),
            _ => Ok(trips.screen(atoms, least)),
        }
    }

    /// The iterations of the batch that takes what the main one leaves.
    pub fn remainder_interleave(self) -> i64 {
        let wanted = self.model.remainder_iterations / self.unrolling();
        self.few_fixed_trips().unwrap_or(1 << wanted.max(1).ilog2())
    }

    /// Whether a loop is only what unrolling left over.
    pub fn is_leftover(self) -> bool {
        let of = self
            .facts()
            .region
            .cycle
            .and_then(|cycle| self.subject.memory.analyses.loop_of(cycle.header));
        let max_trips = of.and_then(|of| self.subject.memory.analyses.max_trip_count(of));
        max_trips.is_some_and(|trips| i64::from(trips) < self.model.least_iterations)
            && self.facts().trips.count.as_constant().is_none()
    }

    /// How many more words a batch keeps live than the original.
    pub fn added_words(self, motion: &Motion, promoted: &Batch, batch: &Batch) -> i64 {
        let in_flight = loaded_words(motion, batch);
        // Without stores, the original was free to issue the loads of one pass together too.
        let has_stores = self.facts().streams.iter().any(Stream::is_written);
        let before = if has_stores {
            0
        } else {
            in_flight / batch.interleave
        };
        promoted.loads.iter().map(Load::words).sum::<i64>() + in_flight - before
    }

    /// The words that a batch for misaligned addresses keeps live.
    pub fn misaligned_words(self, motion: &Motion, batch: &Batch) -> i64 {
        // Bytes take one more round of shifts and are unpacked; doubles take aligned pairs of registers.
        let realigned = batch.loads.iter().filter(|load| load.is_realigned());
        let shifting = realigned.map(|load| match load.at.piece.alignment {
            ..4 if load.at.piece.cells[0].size < 4 => 12,
            4 => 0,
            _ => 4,
        });
        // What a whole warp shares is in L1, and ptxas loads it late.
        let is_shared = |load: &&Load| *self.subject.spread(load.at.stream) == Spread::Bytes(0);
        let shared: i64 = batch.loads.iter().filter(is_shared).map(Load::words).sum();
        loaded_words(motion, batch) + shifting.max().unwrap_or(0) - shared / 2
    }

    /// Whether a loop gains from a version for misaligned addresses. Scalar stores along a row leave
    /// little to gain, unless it also waits for a column: `scan_rows` 1.04.
    pub fn misaligned_version_pays(self) -> bool {
        let (subject, streams) = (self.subject, &self.facts().streams);
        let writes_row =
            |stream: usize| streams[stream].is_written() && subject.is_row_walk(stream);
        let reads_column =
            |stream: &Stream| !stream.unit.is_zero() && stream.loads().next().is_some();
        (!subject.streams().any(writes_row) || streams.iter().any(reads_column))
            && !self.calls_subroutine()
            && self.few_fixed_trips().is_none()
    }

    /// Whether windows pay with no aligned version beside them: `ragged_row_norm` has 0.85 on an H100.
    pub fn has_regular_rows(self) -> bool {
        self.subject
            .outline
            .patterns
            .iter()
            .all(|pattern| pattern.spread != Spread::Irregular)
    }

    /// The blocks that seldom run: those that order memory or loop, and what leads only to or from them.
    pub fn cold_blocks(self) -> HashSet<Block> {
        let Facts {
            region, orderings, ..
        } = self.facts();
        let mut cold: HashSet<Block> = orderings.iter().map(|at| at.block()).collect();
        let optional = || {
            region
                .blocks()
                .filter(|block| !region.always_runs(block.terminator()))
        };
        cold.extend(optional().filter(|&block| region.repeats(block)));
        for block in optional().rev().chain(optional()) {
            let is_cold = |blocks: &[Block]| blocks.iter().all(|each| cold.contains(each));
            if is_cold(&region.targets(block)) || is_cold(region.entries(block)) {
                cold.insert(block);
            }
        }
        cold
    }

    /// The instructions and the accesses of a typical iteration.
    fn work(self) -> (usize, usize) {
        let (facts, cold) = (self.facts(), self.cold_blocks());
        let of_instruction = |&at: &Value| match is_division(at) {
            true => self.model.division_work,
            false => usize::from(!is_marker(at)),
        };
        let warm = || {
            facts
                .region
                .instructions
                .iter()
                .filter(|at| !cold.contains(&at.block()))
        };
        let is_access = |at: &&Value| facts.access(**at).is_some() || facts.loose.contains(at);
        (
            warm().map(of_instruction).sum(),
            warm().filter(is_access).count(),
        )
    }

    /// Whether the original's loads wait for a branch of the same or an earlier iteration.
    pub fn has_branches(self) -> bool {
        let Facts { region, trips, .. } = self.facts();
        region.has_conditional_blocks() || region.has_inner_turns() || !trips.gates.is_empty()
    }

    pub(super) fn is_thin(self) -> bool {
        let (memory, region) = (self.subject.memory, &self.facts().region);
        is_thin(memory, self.model, region, &global_loads(memory, region))
    }

    pub fn loop_pays(self, motion: &Motion, promoted: &Batch, batch: &Batch) -> bool {
        let (work, accesses) = self.work();
        // Where all addresses come from divisions, as in an element-wise kernel that finds its place in a
        // tensor, the loop mostly runs once, and the divisions are the wait.
        let is_indexing = batch.loads.is_empty()
            && self
                .facts()
                .region
                .instructions
                .iter()
                .any(|&at| is_division(at));
        let light_work = match self.has_branches() && !is_indexing {
            true => self.model.branching_work,
            false => self.model.light_work,
        };
        // ptxas itself overlaps the loads of a loop that has a constant step, one exit and no stores.
        let is_serial = self.facts().trips.has_runtime_step()
            || self.facts().trips.has_side_exits()
            || self.has_branches()
            || self
                .facts()
                .region
                .instructions
                .iter()
                .any(|&at| !self.subject.memory.effect(at).writes.is_empty());
        let overlaps_latency = is_serial
            && (batch.interleave > 1 || self.unrolling() >= self.model.remainder_iterations)
            && loaded_words(motion, batch) > 0
            && (work <= light_work * accesses || self.is_thin());
        let widens = batch
            .transfers()
            .any(|transfer| transfer.piece.is_wide() && self.is_worth_widening(transfer.stream));
        (widens || overlaps_latency || !promoted.is_empty())
            && work <= self.model.heavy_work * accesses
    }

    /// Widening only what a whole warp shares is too little inside a loop: `convolve_2d` 0.90.
    fn is_worth_widening(self, stream: usize) -> bool {
        !self.subject.is_nested() || *self.subject.spread(stream) != Spread::Bytes(0)
    }

    /// The accesses that a trace's batch saves in a usual launch. Data that begins at a loaded offset,
    /// such as a segment to sort, is seldom aligned.
    pub fn saved(self, batch: &Batch) -> usize {
        let (Subject { memory, facts, .. }, mut saved) = (self.subject, 0);
        let is_loaded = |value: Value| {
            value.op() == Op::Load
                && !value.ty().is_pointer()
                && !memory.is_constant(value.operand(0))
        };
        for Transfer { stream, piece, .. } in batch.transfers() {
            let is_by_chance = facts.streams[*stream]
                .start
                .terms()
                .any(|(product, scale)| {
                    matches!(*product, [id] if scale % piece.alignment as i64 != 0
                    && facts.atoms.value(id).is_some_and(is_loaded))
                });
            if self.is_worth_widening(*stream) && !is_by_chance {
                saved += piece.saved();
            }
        }
        saved
    }

    /// How often a trace waits for a load only because a store comes first. ptxas itself lifts loads
    /// over stores to shared memory.
    pub fn waits(self, motion: &Motion) -> usize {
        let (mut waits, mut stored, mut is_blocked) = (0, Vec::new(), false);
        for &instruction in &self.facts().region.instructions {
            match self.facts().access(instruction) {
                Some((stream, access)) if !access.writes && motion.moves(stream, access) => {
                    let is_tested = |&other: &usize| {
                        motion
                            .apart
                            .contains(&(stream.min(other), stream.max(other)))
                    };
                    if is_blocked || stored.iter().flatten().any(is_tested) {
                        (waits, is_blocked) = (waits + 1, false);
                        stored.clear();
                    }
                }
                found
                    if instruction.op() == Op::Store
                        && self.subject.memory.may_be_global(instruction.operand(1)) =>
                {
                    stored.push(found.map(|(stream, _)| stream))
                }
                _ => {
                    is_blocked |= !stored.is_empty()
                        && instruction.is_terminator()
                        && instruction.block().branch().is_some()
                }
            }
        }
        waits
    }

    /// Whether a clone of the loop should finish what the batches leave. Inside another loop, that takes
    /// `nearest_centre` on rows of 4 from 0.80 to 0.98; elsewhere it only costs registers. A batch whose
    /// check fails may leave most of the loop, which the original does best.
    pub fn wants_remainder_loop(self, motion: &Motion) -> bool {
        self.subject.is_nested() && motion.checks.is_empty() && self.facts().trips.gates.is_empty()
    }
}
