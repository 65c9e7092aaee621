//! Chooses the versions of a fast copy: one for aligned addresses and, in a loop, one for the rest.

use super::estimate::{Estimate, loaded_words};
use super::registers::Registers;
use super::{Alternative, Loss, Lost};
use crate::plan::legality::motion::Motion;
use crate::plan::limits::MAX_BATCH_SIZE;
use crate::plan::room::{Effort, LAUNCHABLE_REGISTERS};
use crate::plan::schedule::Version;
use crate::plan::schedule::batch::Batch;
use crate::plan::schedule::candidates::{self, Addressing, Candidate};
use crate::plan::schedule::layout::Layout;

#[derive(Clone, Copy)]
pub(crate) struct Picker<'a> {
    pub estimate: Estimate<'a>,
    pub layout: Layout<'a>,
    pub registers: &'a Registers,
    pub promoted: &'a Batch,
    /// As `Registers::is_roomy`.
    pub is_roomy: bool,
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
    /// A candidate's stages, with their hints.
    pub fn version(self, layout: Layout<'_>, candidate: Candidate) -> Version {
        let mut version = layout.version(candidate, self.remainder_interleave());
        for stage in &mut version.stages {
            self.hint(&mut stage.batch);
        }
        version
    }

    /// The words that the main batch may load, in a function that has `peak` live words.
    fn budget(self, motion: &Motion, sample: &Batch, peak: i64, is_roomy: bool) -> i64 {
        let (model, streams) = (self.model, &self.facts().streams);
        let is_tight = streams
            .iter()
            .any(|stream| stream.is_written() && !stream.is_stationary())
            || !motion.checks.is_empty()
            || sample
                .loads
                .iter()
                .any(|load| load.at.piece.cells[0].size < 4)
            || self.calls_subroutine()
            || model.crowded_words().contains(&peak)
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
        peak: i64,
        is_roomy: bool,
        lost: &mut Vec<Lost>,
    ) -> Candidate {
        let facts = self.facts();
        let allowed = self.budget(motion, sample, peak, is_roomy);
        let (words, size) = (
            loaded_words(motion, sample).max(1),
            facts.region.instructions.len() as i64,
        );
        let fault = |Candidate { interleave, .. }| {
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
                None if interleave.count_ones() != 1 => Some(Loss::Uneven),
                None if needed > allowed => Some(Loss::Words { needed, allowed }),
                None => (interleave * size > MAX_BATCH_SIZE).then_some(Loss::Large),
            }
        };
        first_fit(candidates::aligned(self.subject), fault, lost)
    }
}

impl Picker<'_> {
    fn is_chosen(self) -> bool {
        self.estimate.subject.policy.choices.depth.is_some()
    }

    pub fn pays(self, version: &Version) -> bool {
        version.batches().any(|batch| {
            self.is_chosen() && !batch.is_empty()
                || self
                    .estimate
                    .loop_pays(self.layout.motion, self.promoted, batch)
        })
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
            let batch = self.layout.batch(candidate);
            let needed = taken + estimate.misaligned_words(self.layout.motion, &batch);
            match batch.reach(facts) {
                0 if is_realigned => Some(Loss::NoWindows),
                _ => (needed > allowed).then_some(Loss::Words { needed, allowed }),
            }
        };
        first_fit(candidates::misaligned(aligned).collect(), fault, lost)
    }

    /// The versions of a loop. With `only_aligned`, another copy takes the other addresses.
    pub fn of_loop(self, only_aligned: bool, lost: &mut Vec<Lost>) -> Vec<Version> {
        let Picker {
            estimate,
            layout,
            is_roomy,
            ..
        } = self;
        let peak = self.registers.peak();
        let mut best = estimate.best_aligned(layout.motion, &layout.sample(), peak, is_roomy, lost);
        let is_halved = estimate.model.room.effort == Effort::SmallBatches;
        if is_halved && best.interleave > 1 {
            lose(best, Loss::Measured, lost);
            best.interleave /= 2;
            lost.retain(|each| each.alternative != Alternative::Version(best));
        }
        let mut aligned = estimate.version(layout, best);
        estimate.favour_long_rows(&mut aligned, is_roomy);
        if only_aligned || is_halved {
            return vec![aligned];
        }
        let second = self.best_misaligned(best, lost);
        let misaligned = estimate
            .misaligned_version_pays()
            .then(|| estimate.version(layout, second));
        match misaligned.filter(|version| self.pays(version)) {
            // Ragged rows of bytes are seldom aligned, and a warp would run both versions.
            Some(misaligned)
                if second.addressing == Addressing::Realigned && estimate.has_ragged_bytes() =>
            {
                lose(best, Loss::Unprofitable, lost);
                vec![misaligned]
            }
            Some(misaligned) if !aligned.guard.is_empty() => vec![aligned, misaligned],
            // Where no test of alignment is allowed, windows still widen.
            Some(misaligned)
                if second.addressing == Addressing::Realigned && estimate.has_regular_rows() =>
            {
                lose(best, Loss::Unprofitable, lost);
                vec![misaligned]
            }
            _ => {
                lose(second, Loss::Unprofitable, lost);
                vec![aligned]
            }
        }
    }
}
