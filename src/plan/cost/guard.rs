//! The tests that a guard makes for the sake of speed, beyond those that its motion needs.

use super::estimate::Estimate;
use super::{Alternative, Loss, Lost};
use crate::analysis::poly::Poly;
use crate::analysis::roots::Root;
use crate::options::Guards;
use crate::plan::legality::guard::{Guard, Test};
use crate::plan::legality::licence::Licence;
use crate::plan::legality::motion::Motion;
use crate::plan::schedule::outline::{SECTOR, Subject};
use crate::plan::schedule::overlap::is_bound_to_fail;

impl Estimate<'_> {
    /// The array whose alignment to a sector the guard should test. The warps of a grid-stride loop
    /// drift apart, and L2 then cannot join their partial sectors: `triad_grid_stride` 0.94 if misaligned.
    pub fn needs_whole_sectors(self, index: usize) -> Option<Poly> {
        let (facts, stream) = (self.facts(), &self.facts().streams[index]);
        let is_at_risk = stream.is_written()
            && !stream.unit.is_zero()
            && self.subject.outline.patterns[index].strides_the_grid
            && self.subject.policy.tests_overlap;
        let base = stream.base.filter(|_| is_at_risk)?;
        let mut atoms = stream.start.atoms();
        atoms
            .find(|&id| facts.atoms.value(id) == Some(base))
            .map(Poly::atom)
    }

    /// How many tests a guard may gain for the sake of tags.
    pub fn spare_tests(self, motion: &Motion) -> usize {
        let is_accumulator =
            |stream: usize| self.facts().streams[stream].is_stationary() && motion.sunk[stream];
        let has_accumulator = self.facts().is_loop()
            && (motion.apart.iter()).any(|&(a, b)| is_accumulator(a) || is_accumulator(b));
        if has_accumulator {
            self.model.tag_tests
        } else {
            0
        }
    }

    /// Whether the user wants a stream tagged, whatever that costs.
    fn is_tag_asked(self, stream: usize) -> bool {
        let Subject {
            memory,
            policy,
            facts,
            ..
        } = self.subject;
        policy.guards == Guards::Always
            || policy.of_access(memory, facts.streams[stream].first()).nc == Some(true)
    }

    pub fn has_asked_tag(self, tagged: &[bool]) -> bool {
        self.subject
            .streams()
            .any(|stream| tagged[stream] && self.is_tag_asked(stream))
    }

    /// The guard of a copy, and the streams that it makes invariant: those that are asked for, and
    /// those that cost little.
    pub fn guard(self, licence: &Licence, lost: &mut Vec<Lost>) -> (Guard, Vec<bool>) {
        let Subject { memory, facts, .. } = self.subject;
        let mut guard = licence.guard.clone();
        for stream in self
            .subject
            .streams()
            .filter(|&stream| licence.motion.uses(stream))
        {
            if let Some(base) = self.needs_whole_sectors(stream) {
                let words = format!(
                    "`{}` is aligned to {SECTOR} bytes",
                    facts.name(memory, stream)
                );
                guard.add(Test::Multiple(base, SECTOR), words);
            }
        }
        let mut spare = self.spare_tests(&licence.motion);
        let buy = |stream: usize| {
            let Some(tests) = licence.tag_tests[stream].clone() else {
                return false;
            };
            let extra = tests.beyond(&guard);
            let roots = memory.roots.of(facts.streams[stream].first().operand(0));
            let is_output = roots
                .iter()
                .any(|root| root != Root::Unknown && memory.summary().writes.contains(root));
            let is_only_space = facts.is_loop()
                && extra.len() == 1
                && matches!(extra.tests.first(), Some((Test::Global(_), _)));
            let is_wanted = extra.is_empty()
                || is_only_space
                || extra.len() <= spare && !is_output
                || self.is_tag_asked(stream)
                    && guard.len() + extra.len() <= self.model.forced_tag_tests;
            let is_bought = is_wanted && !is_bound_to_fail(&facts.atoms, &extra);
            if is_bought {
                spare = spare.saturating_sub(extra.len());
                guard.merge(&extra);
            } else {
                lost.push(Lost {
                    alternative: Alternative::Tag(stream),
                    loss: Loss::Unprofitable,
                });
            }
            is_bought
        };
        let tagged = self.subject.streams().map(buy).collect();
        (guard, tagged)
    }
}
