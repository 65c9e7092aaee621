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
use crate::plan::schedule::batch::Load;
use crate::plan::schedule::candidates::Candidate;
use crate::plan::schedule::trades::Trade;
use crate::plan::schedule::{Role, Stage};
use crate::plan::switches::Transform;

impl Estimate<'_> {
    /// Whether groups of lanes are an option at all.
    pub fn may_cooperate(self) -> bool {
        self.model.switches.allows(Transform::Cooperate)
            && self.model.room.effort < Effort::NoGroups
            && self.walks_rows()
    }

    /// Whether long rows should be left to each lane's own batches, which `main` holds, and not to `group`.
    /// Few threads cannot hide a pair of lanes that loads what the warp shares only after its trades:
    /// `matvec_views` has 1.7 with it, and 2.7 without.
    pub(super) fn walks_long_rows_alone(self, group: &Stage, main: &Stage) -> bool {
        let is_late = |load: &Load| group.batch.after_trades.contains(&load.at.stream);
        // Rows that blocks share say nothing of the threads: `gram` has 2.9 with pairs, and 2.2 without.
        let is_own = |trade: &Trade| self.is_blocks_own(&self.facts().streams[trade.stream]);
        group.role == Role::Cooperative(2)
            && self.model.switches.lanes().is_none()
            && group.batch.loads.iter().any(is_late)
            && group.batch.trades.iter().all(is_own)
            // What runs before a group must leave its rows aligned.
            && main.iterations() % group.iterations() == 0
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
        let at_depth = |lanes: i64, least: i64, interleave: i64| {
            let candidate = Candidate { interleave, ..main };
            let mut stage = layout
                .cooperative(candidate, lanes)
                .ok_or(Loss::FewVectors)?;
            // Few threads cannot hide a second wait: `matvec` has 5.3 with all loads first, and else 3.7.
            if self.is_roomy && !estimate.rereads_rows() {
                stage.batch.after_trades.clear();
            }
            let pooled = (interleave == least).then(|| layout.pooled(candidate, lanes));
            let stage = pooled.flatten().unwrap_or(stage);
            if chosen.is_none() {
                self.judge(&stage)?;
            }
            Ok(stage)
        };
        let of_size = |lanes: i64| {
            // The fewest iterations that make a whole number of trades.
            let least = lanes * VECTOR
                / (1 << stride.ok_or(Loss::Untradable)?.trailing_zeros()).min(lanes * VECTOR);
            (least <= MAX_DEPTH).then_some(()).ok_or(Loss::Large)?;
            let trades = (main.interleave / least).max(1);
            at_depth(lanes, least, least * trades).or_else(|loss| {
                match self.is_roomy && trades > 1 {
                    true => at_depth(lanes, least, least * (trades / 2)),
                    false => Err(loss),
                }
            })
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

    fn judge(self, stage: &Stage) -> Result<(), Loss> {
        let (facts, mut complete) = (self.estimate.facts(), stage.batch.clone());
        self.complete(&mut complete);
        let most = facts
            .atoms
            .bounds(&facts.trips.count)
            .map_or(i64::MAX, |(_, most)| most);
        match stage.iterations() {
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
