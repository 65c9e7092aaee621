//! Chooses the versions of a fast copy: one for aligned addresses and, in a loop, one for the rest.

use super::estimate::{Estimate, loaded_words, stored_words, trace_pays};
use super::recompute::freed_words;
use super::registers::Registers;
use super::{Alternative, Loss, Lost};
use crate::plan::legality::motion::Motion;
use crate::plan::legality::recipes::Recipe;
use crate::plan::limits::MAX_BATCH_SIZE;
use crate::plan::room::{Effort, LAUNCHABLE_REGISTERS};
use crate::plan::schedule::batch::{Batch, Load};
use crate::plan::schedule::candidates::{self, Addressing, Candidate};
use crate::plan::schedule::layout::Layout;
use crate::plan::schedule::{Role, Stage, Version};
use crate::plan::switches::Transform;

#[derive(Clone, Copy)]
pub(crate) struct Picker<'a> {
    pub estimate: Estimate<'a>,
    pub layout: Layout<'a>,
    pub registers: &'a Registers,
    pub promoted: &'a Batch,
    /// As `Registers::is_roomy`.
    pub is_roomy: bool,
    /// The words that a batch may load.
    pub(super) budget: i64,
    /// As `freed_words`.
    freed: i64,
    is_pipelined: bool,
}

/// The first candidate that has no fault, or else the last.
fn first_fit(
    listed: Vec<Candidate>,
    fault: impl Fn(Candidate) -> Option<Loss>,
    lost: &mut Vec<Lost>,
) -> Candidate {
    let (mut found, last) = (None, listed[listed.len() - 1]);
    for candidate in listed {
        let loss = match found {
            Some(_) => Some(Loss::Outranked),
            None => fault(candidate).filter(|_| candidate != last),
        };
        match loss {
            Some(loss) => lose(candidate, loss, lost),
            None => found = Some(candidate),
        }
    }
    found.unwrap_or(last)
}

fn lose(candidate: Candidate, loss: Loss, lost: &mut Vec<Lost>) {
    let alternative = Alternative::Version(candidate);
    lost.push(Lost { alternative, loss });
}

impl Estimate<'_> {
    /// A candidate's stages, with their hints and prefetches.
    pub fn version(
        self,
        layout: Layout<'_>,
        candidate: Candidate,
        first: Option<Stage>,
    ) -> Version {
        let mut version = layout.version(candidate, first, self.remainder_interleave());
        for Stage { role, batch, .. } in &mut version.stages {
            self.hint(batch);
            self.prefetch(batch, matches!(role, Role::Main | Role::Cooperative(_)));
            if batch.pool.is_some() {
                batch.prefetches.clear();
            }
        }
        version
    }

    /// The words that the main batch may load, in a function that has `peak` live words.
    pub fn budget(self, motion: &Motion, sample: &Batch, peak: i64, is_roomy: bool) -> i64 {
        let model = self.model;
        let unpacks = |load: &Load| load.at.piece.is_wide() && load.at.piece.cells[0].size < 4;
        let is_tight = sample.loads.iter().any(unpacks)
            || self.calls_subroutine()
            || model.crowded_words().contains(&peak) && self.can_defer(motion, sample)
            || self.subject.memory.launch.is_none();
        match (is_roomy, is_tight) {
            (true, _) => (LAUNCHABLE_REGISTERS - peak - model.overhead_words / 2)
                .min(model.roomy_batch_words),
            (false, true) => model.tight_batch_words,
            (false, false) => model.batch_words,
        }
    }

    /// The best candidate for a loop's aligned version, going by a sample batch.
    pub fn best_aligned(
        self,
        motion: &Motion,
        sample: &Batch,
        allowed: i64,
        fits: impl Fn(Candidate) -> Result<(), Loss>,
        lost: &mut Vec<Lost>,
    ) -> Candidate {
        let facts = self.facts();
        let words = match loaded_words(motion, sample) {
            0 => stored_words(sample).max(1),
            loaded => loaded,
        };
        let size = facts.region.instructions.len() as i64;
        let is_wide = sample.transfers().any(|transfer| transfer.piece.is_wide());
        // Each store at a run-time step keeps an address: `triad_grid_stride` has 1.5 with 4, and spills with 6.
        let steps_through_stores = facts.trips.has_runtime_step()
            && (facts.streams.iter()).any(|it| it.is_written() && !it.is_stationary());
        let fault = |candidate @ Candidate { interleave, .. }| {
            let needed = (interleave * words + sample.interleave - 1) / sample.interleave;
            match self.few_fixed_trips() {
                _ if self.subject.policy.choices.depth.is_some() => None,
                _ if facts
                    .trips
                    .count
                    .as_constant()
                    .is_some_and(|trips| trips < interleave) =>
                {
                    Some(Loss::Short)
                }
                Some(trips) => (interleave != trips).then_some(Loss::NotWhole),
                None if interleave.count_ones() != 1
                    && (is_wide
                        || interleave * self.unrolling() < 6
                        || self.can_defer(motion, sample)
                        || steps_through_stores) =>
                {
                    Some(Loss::Uneven)
                }
                None if needed > allowed => Some(Loss::Words { needed, allowed }),
                None if interleave * size > MAX_BATCH_SIZE => Some(Loss::Large),
                None => fits(candidate).err(),
            }
        };
        first_fit(candidates::aligned(self.subject), fault, lost)
    }
}

impl<'a> Picker<'a> {
    pub fn new(
        estimate: Estimate<'a>,
        layout: Layout<'a>,
        registers: &'a Registers,
        promoted: &'a Batch,
        recomputed: &Recipe,
        is_roomy: bool,
    ) -> Picker<'a> {
        let (model, is_loop) = (estimate.model, estimate.facts().is_loop());
        let budget = match is_loop {
            true => estimate.budget(layout.motion, &layout.sample(), registers.peak(), is_roomy),
            false => 0,
        };
        Picker {
            freed: freed_words(registers, estimate.subject, recomputed),
            estimate,
            layout,
            registers,
            promoted,
            is_roomy,
            budget: budget.max(registers.spare_words(model)),
            is_pipelined: (model.switches).takes(Transform::Pipeline, || {
                estimate.would_serialize(layout.motion)
            }),
        }
    }

    fn is_chosen(self) -> bool {
        self.estimate.is_chosen()
    }

    pub fn pays(self, version: &Version) -> bool {
        version.batches().any(|batch| {
            self.is_chosen() && !batch.is_empty()
                || self
                    .estimate
                    .loop_pays(self.layout.motion, self.promoted, batch)
        })
    }

    /// Whether a batch stays within the registers that its kernel may take.
    pub fn fits(self, batch: &Batch) -> Result<(), Loss> {
        let estimate = self.estimate;
        // Only groups of lanes gain enough to spend all that is freed.
        let slack = estimate.model.slack_words * i64::from(!batch.is_cooperative());
        let kept = self.registers.taken(&estimate.facts().region) - (self.freed - slack).max(0);
        let needed = estimate.needed_words(self.layout.motion, kept, self.promoted, batch);
        let allowed = self.registers.room(estimate, self.is_roomy);
        (needed <= allowed)
            .then_some(())
            .ok_or(Loss::Words { needed, allowed })
    }

    /// A batch that repeats for long, with all that takes registers.
    pub(super) fn complete(self, batch: &mut Batch) {
        self.estimate.hint(batch);
        self.estimate.prefetch(batch, true);
        if self.is_pipelined {
            self.layout.pipeline(batch);
        }
    }

    fn main_batch(self, candidate: Candidate) -> Batch {
        let mut batch = self.layout.batch(candidate);
        self.complete(&mut batch);
        batch
    }

    fn best_misaligned(self, aligned: Candidate, lost: &mut Vec<Lost>) -> Candidate {
        let (estimate, facts) = (self.estimate, self.estimate.facts());
        let taken = self.registers.taken(&facts.region);
        let allowed = estimate
            .model
            .misaligned_words(self.is_roomy || self.is_chosen());
        let fault = |candidate: Candidate| {
            let is_realigned = candidate.addressing == Addressing::Realigned;
            // Windows do not fit beside a caller's registers.
            if is_realigned && estimate.subject.memory.launch.is_none() {
                return Some(Loss::Registers {
                    lacks_bounds: false,
                });
            }
            // The gathers are the wait, and windows take their registers: a sparse product falls to 0.68.
            if is_realigned
                && estimate.has_gathers()
                && !estimate.has_regular_rows()
                && !self.is_chosen()
            {
                return Some(Loss::Unprofitable);
            }
            let batch = self.main_batch(candidate);
            let needed = taken + estimate.misaligned_words(self.layout.motion, &batch);
            match batch.reach(facts) {
                0 if is_realigned => Some(Loss::NoWindows),
                _ if needed > allowed => Some(Loss::Words { needed, allowed }),
                _ => self.fits(&batch).err(),
            }
        };
        first_fit(candidates::misaligned(aligned).collect(), fault, lost)
    }

    fn best_aligned(self, lost: &mut Vec<Lost>) -> Candidate {
        let (
            Picker {
                estimate, layout, ..
            },
            mut sample,
        ) = (self, self.layout.sample());
        if self.is_pipelined {
            layout.pipeline(&mut sample);
        }
        let fits = |candidate| self.fits(&self.main_batch(candidate));
        let mut best = estimate.best_aligned(layout.motion, &sample, self.budget, fits, lost);
        let mut halve = |best: &mut Candidate, loss: Loss| {
            lose(*best, loss, lost);
            best.interleave /= 2;
            lost.retain(|each| each.alternative != Alternative::Version(*best));
        };
        while best.interleave > 1
            && !layout
                .batch(best)
                .is_readable(estimate.facts(), layout.motion)
        {
            halve(&mut best, Loss::Unreadable);
        }
        if self.is_halved() && best.interleave > 1 {
            halve(&mut best, Loss::Measured);
        }
        best
    }

    fn is_halved(self) -> bool {
        self.estimate.model.room.effort == Effort::SmallBatches
    }

    fn version(self, candidate: Candidate, lost: &mut Vec<Lost>) -> Version {
        let may_trade = candidate.addressing != Addressing::Narrow;
        let first = may_trade
            .then(|| self.cooperative(candidate, lost))
            .flatten();
        let mut version = self.estimate.version(self.layout, candidate, first);
        for Stage { role, batch, .. } in &mut version.stages {
            if self.is_pipelined
                && batch.pool.is_none()
                && matches!(role, Role::Main | Role::Cooperative(_))
            {
                self.layout.pipeline(batch);
            }
        }
        if candidate.addressing == Addressing::Aligned {
            self.estimate.favour_long_rows(&mut version, self.is_roomy);
        }
        version
    }

    /// The version that keeps the others' width where streams at run-time offsets are misaligned.
    fn mixed(
        self,
        best: Candidate,
        aligned: &Version,
        make: impl FnOnce(Candidate) -> Version,
    ) -> Option<Version> {
        let subject = self.estimate.subject;
        let is_wide = |stream: &usize| {
            aligned
                .batches()
                .any(|batch| batch.widest(*stream).is_some())
        };
        let (offset, others): (Vec<_>, Vec<_>) = subject
            .streams()
            .filter(is_wide)
            .partition(|&stream| subject.has_own_offset(stream));
        let candidate = Candidate {
            addressing: Addressing::Mixed,
            ..best
        };
        let version = (!offset.is_empty() && !others.is_empty()).then(|| make(candidate))?;
        Some(version).filter(|version| version.guard.len() < aligned.guard.len())
    }

    /// The versions of a trace, and whether the first pays.
    pub fn of_trace(self, tests: usize) -> (Vec<Version>, bool) {
        let Picker {
            estimate, layout, ..
        } = self;
        let make = |candidate| estimate.version(layout, candidate, None);
        let pays = |version: &Version| {
            trace_pays(
                estimate.saved(&version.stages[0].batch),
                estimate.waits(layout.motion),
                tests + version.guard.len(),
            )
        };
        let aligned = make(Candidate::ONE_PASS);
        let (mixed, pays) = (
            self.mixed(Candidate::ONE_PASS, &aligned, make).filter(pays),
            pays(&aligned),
        );
        ([Some(aligned), mixed].into_iter().flatten().collect(), pays)
    }

    /// The versions of a loop. With `only_aligned`, another copy takes the other addresses.
    pub fn of_loop(self, only_aligned: bool, lost: &mut Vec<Lost>) -> Vec<Version> {
        let (estimate, best) = (self.estimate, self.best_aligned(lost));
        let aligned = self.version(best, lost);
        let takes_all = aligned.peel().is_some() && aligned.guard.is_empty();
        if only_aligned
            || takes_all
            || self.is_halved()
            || !self.layout.motion.read_ahead.is_empty()
        {
            return vec![aligned];
        }
        let mixed = self.mixed(best, &aligned, |candidate| {
            self.version(candidate, &mut Vec::new())
        });
        let fits = |version: &Version| version.batches().all(|batch| self.fits(batch).is_ok());
        let mixed = mixed.filter(fits);
        let second = self.best_misaligned(best, lost);
        let misaligned =
            (estimate.misaligned_version_pays()).then(|| self.version(second, &mut Vec::new()));
        let is_useful = |version: &Version| self.pays(version);
        let misaligned = match misaligned.filter(is_useful).filter(fits) {
            Some(misaligned) if !aligned.guard.is_empty() => Some(misaligned),
            // Where no test of alignment is allowed, windows still widen.
            Some(misaligned)
                if second.addressing == Addressing::Realigned && estimate.has_regular_rows() =>
            {
                lose(best, Loss::Unprofitable, lost);
                return vec![misaligned];
            }
            _ => {
                lose(second, Loss::Unprofitable, lost);
                None
            }
        };
        [Some(aligned), mixed, misaligned]
            .into_iter()
            .flatten()
            .collect()
    }
}
