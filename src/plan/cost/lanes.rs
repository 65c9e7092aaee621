//! When the lanes of a warp load each other's rows, and in how large groups.
//!
//! L1 serves about one cache line a cycle, so a load for which each lane walks its own row takes 32.
//! A group of lanes divides that by its size, for about one shuffle and two selects for each word.

use super::estimate::Estimate;
use super::pick::Picker;
use super::{Alternative, Loss, Lost};
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::limits::{MAX_BATCH_SIZE, MAX_DEPTH};
use crate::plan::room::Effort;
use crate::plan::schedule::Stage;
use crate::plan::schedule::batch::Batch;
use crate::plan::schedule::candidates::Candidate;
use crate::plan::switches::Transform;

impl Estimate<'_> {
    /// Whether groups of lanes are an option at all.
    pub fn may_cooperate(self) -> bool {
        self.model.switches.allows(Transform::Cooperate)
            && self.model.room.effort < Effort::NoGroups
            && self.walks_rows()
    }

    fn walks_rows(self) -> bool {
        (self.subject.streams()).any(|stream| self.subject.is_row_walk(stream))
    }
}

impl Picker<'_> {
    /// The stage in which groups of lanes walk a candidate's rows, if that pays.
    pub(super) fn cooperative(self, main: Candidate, lost: &mut Vec<Lost>) -> Option<Stage> {
        let (
            Picker {
                estimate, layout, ..
            },
            facts,
        ) = (self, self.estimate.facts());
        let switches = estimate.model.switches;
        if !estimate.may_cooperate() {
            let is_allowed = switches.allows(Transform::Cooperate);
            let (alternative, loss) = (
                Alternative::Lanes(switches.lanes().unwrap_or(4)),
                if is_allowed {
                    Loss::Measured
                } else {
                    Loss::Declined
                },
            );
            lost.extend(estimate.walks_rows().then_some(Lost { alternative, loss }));
            return None;
        }
        let tradable = estimate
            .subject
            .streams()
            .filter(|&stream| layout.is_tradable(stream));
        let stride = tradable
            .map(|stream| facts.streams[stream].stride.constant_term().abs())
            .min();
        let chosen = switches.lanes();
        let of_size = |lanes: i64| {
            // The fewest iterations that make a whole number of trades.
            let least = lanes * VECTOR
                / (1 << stride.ok_or(Loss::Untradable)?.trailing_zeros()).min(lanes * VECTOR);
            let candidate = Candidate {
                interleave: least * (main.interleave / least).max(1),
                ..main
            };
            (candidate.interleave <= MAX_DEPTH)
                .then_some(())
                .ok_or(Loss::Large)?;
            let mut stage = layout
                .cooperative(candidate, lanes)
                .ok_or(Loss::FewVectors)?;
            // Few threads cannot hide a second wait: `matvec` has 5.3 with all loads first, and else 3.7.
            if self.is_roomy && !estimate.rereads_rows() {
                stage.batch.after_trades.clear();
            }
            if chosen.is_none() {
                self.judge(&stage.batch)?;
            }
            let pooled = (candidate.interleave == least).then(|| layout.pooled(candidate, lanes));
            Ok(pooled.flatten().unwrap_or(stage))
        };
        let sizes = chosen.map_or(vec![4, 2], |lanes| vec![lanes]);
        sizes
            .into_iter()
            .filter(|&lanes| lanes > 1)
            .find_map(|lanes| {
                let lose = |loss| {
                    lost.push(Lost {
                        alternative: Alternative::Lanes(lanes),
                        loss,
                    })
                };
                of_size(lanes).map_err(lose).ok()
            })
    }

    fn judge(self, batch: &Batch) -> Result<(), Loss> {
        let (facts, mut complete) = (self.estimate.facts(), batch.clone());
        self.complete(&mut complete);
        let most = facts
            .atoms
            .bounds(&facts.trips.count)
            .map_or(i64::MAX, |(_, most)| most);
        match batch.interleave {
            count if most < 2 * count => Err(Loss::Short),
            count if count * facts.region.instructions.len() as i64 > MAX_BATCH_SIZE => {
                Err(Loss::Large)
            }
            // Conditional loads keep L1 busy anyway: a dense product that skips zeros falls from 1.58 to 1.42.
            _ if self.estimate.has_branches() => Err(Loss::Branching),
            _ => self.fits(&complete),
        }
    }
}
