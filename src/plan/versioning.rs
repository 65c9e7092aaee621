//! Plans one fast copy of one region: legality, then the schedule, then cost.

use std::collections::HashSet;
use std::rc::Rc;

use super::cost::estimate::Estimate;
use super::cost::model::Model;
use super::cost::pick::Picker;
use super::cost::registers::Registers;
use super::cost::{Loss, Lost};
use super::legality::facts::{Facts, Premises};
use super::legality::guard::Guard;
use super::legality::licence::{self, Licence};
use super::legality::motion::Motion;
use super::legality::recipes::Recipe;
use super::legality::{Grounds, Illegal};
use super::room::Bound;
use super::schedule::Version;
use super::schedule::batch::Batch;
use super::schedule::layout::Layout;
use super::schedule::outline::{Outline, Subject};
use super::schedule::wishes::{self, Hoist};
use super::switches::Transform;
use crate::analysis::poly::Poly;
use crate::analysis::region::Region;
use crate::llvm::Value;

/// Why a region gets no fast copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Illegal(Illegal),
    Lost(Loss),
}

impl From<Illegal> for Refusal {
    fn from(cause: Illegal) -> Refusal {
        Refusal::Illegal(cause)
    }
}

impl From<Loss> for Refusal {
    fn from(cause: Loss) -> Refusal {
        Refusal::Lost(cause)
    }
}

/// A planned copy. It is free of the analyses, and all that the rewrite needs.
#[derive(Clone, Debug)]
pub(crate) struct FastCopy {
    pub licence: Licence,
    pub outline: Outline,
    /// Tested first, to keep short loops cheap: these should be positive. Nothing relies on that.
    pub screen: Vec<Poly>,
    /// Tested next: it gains only in launches of at most this many threads.
    pub most_threads: Option<i64>,
    /// Whether a warp takes it only if all its lanes pass the guard.
    pub is_unanimous: bool,
    /// The licence's guard, with the tests that cost has added.
    pub guard: Guard,
    /// For each stream, whether the guard makes it invariant.
    pub tagged: Vec<bool>,
    /// Loaded before a loop and stored after it.
    pub promoted: Batch,
    /// Computed again after a loop. The copies of a region share that of the first.
    pub recomputed: Recipe,
    /// The first whose guard passes runs.
    pub versions: Vec<Version>,
    /// Whether a clone of the loop, and not the original, finishes what the batches leave.
    pub wants_remainder_loop: bool,
    /// Whether llc is kept from adding counters and pointers of its own. They save instructions, and
    /// take registers: `row_max_odd` has 2.0 with them, and 2.6 without.
    pub hides_inductions: bool,
    pub bound: Bound,
    /// Whether it is expected to leave its kernel stock's occupancy, or that which `bound` allows.
    pub fits_room: bool,
    /// Whether the cost model expects a gain.
    pub pays: bool,
    pub lost: Vec<Lost>,
}

impl FastCopy {
    pub fn facts(&self) -> &Facts {
        &self.licence.facts
    }

    pub fn motion(&self) -> &Motion {
        &self.licence.motion
    }

    /// As `Facts::leaders`.
    pub fn leaders(&self) -> Vec<usize> {
        self.facts().leaders(|stream| self.motion().uses(stream))
    }

    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.versions.iter().flat_map(Version::batches)
    }

    pub fn widest(&self, stream: usize) -> Option<i64> {
        self.batches()
            .filter_map(|batch| batch.widest(stream))
            .max()
    }

    /// The loads that it tags by its guard.
    pub fn tagged_loads(&self, stream: usize) -> impl Iterator<Item = Value> {
        let loads = self.facts().streams[stream].loads();
        loads
            .filter(move |load| self.tagged[stream] && load.is_movable)
            .map(|load| load.instruction)
    }

    pub fn tag_count(&self) -> usize {
        (0..self.tagged.len())
            .flat_map(|stream| self.tagged_loads(stream))
            .count()
    }

    /// What passes before any version is chosen. The tests of a lone version are among them.
    pub fn entry_guard(&self) -> Guard {
        let mut guard = self.guard.clone();
        guard.merge(&self.licence.entry);
        if let [only] = &self.versions[..] {
            guard.merge(&only.guard);
        }
        guard
    }

    pub fn is_entry_unanimous(&self) -> bool {
        self.is_unanimous || matches!(&self.versions[..], [only] if only.is_unanimous)
    }
}

/// What the regions of one function share.
#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub grounds: Grounds<'a>,
    pub model: &'a Model,
    pub registers: &'a Registers,
    /// The values that may differ between the threads of a warp, as an estimate.
    pub divergent: &'a HashSet<Value>,
}

impl<'a> Planner<'a> {
    fn estimate_of(self, facts: &'a Facts, outline: &'a Outline) -> Estimate<'a> {
        let Grounds { memory, policy, .. } = self.grounds;
        Estimate {
            model: self.model,
            subject: Subject {
                memory,
                policy,
                facts,
                outline,
            },
        }
    }

    pub fn estimate(self, copy: &'a FastCopy) -> Estimate<'a> {
        self.estimate_of(copy.facts(), &copy.outline)
    }

    /// Whether to make a copy: it pays, or it tags loads as the user asked.
    pub fn wants(self, copy: &FastCopy) -> bool {
        copy.pays || self.estimate(copy).has_asked_tag(&copy.tagged)
    }

    fn license(
        self,
        region: &Rc<Region>,
        premises: Premises,
        hoist: Hoist,
    ) -> Result<(Licence, Outline), Refusal> {
        let Grounds { memory, policy, .. } = self.grounds;
        let mut outline = Outline::default();
        let licence = Licence::grant(self.grounds, region, premises, |facts| {
            outline = Outline::new(memory, policy, self.divergent, facts);
            if let Some(peeled) = self.estimate_of(facts, &outline).peeled() {
                outline = peeled;
            }
            let estimate = self.estimate_of(facts, &outline);
            match estimate.is_leftover() {
                true => Err(Refusal::Lost(Loss::Short)),
                false => Ok(wishes::of(
                    estimate.subject,
                    hoist,
                    self.model.promoted_words,
                )),
            }
        })?;
        Ok((licence, outline))
    }

    pub fn draft(
        self,
        region: &Rc<Region>,
        premises: Premises,
        hoist: Hoist,
    ) -> Result<FastCopy, Refusal> {
        let (licence, outline) = self.license(region, premises, hoist)?;
        let (facts, motion, mut lost) = (&licence.facts, &licence.motion, Vec::new());
        let estimate = self.estimate_of(facts, &outline);
        let (guard, tagged) = estimate.guard(&licence, &mut lost);
        licence::admits(self.grounds.policy, &guard)?;

        let layout = Layout {
            subject: estimate.subject,
            motion,
            tagged: &tagged,
        };
        let promoted = layout.promoted();
        let is_roomy = self.registers.is_roomy(estimate, self.divergent);
        let recomputed = estimate.recomputed(self.registers);
        let picker = Picker::new(
            estimate,
            layout,
            self.registers,
            &promoted,
            &recomputed,
            is_roomy,
        );
        let mut most_threads = None;
        let (versions, screen, pays) = if facts.is_loop() {
            // Where the strides are guessed, a second copy takes the other cases.
            let versions = picker.of_loop(!facts.constants.is_empty(), &mut lost);
            let (first, mut least) = (&versions[0], 0);
            let mut pays = versions.iter().any(|version| picker.pays(version));
            if !pays && first.prefetches() && estimate.gains_when_small() {
                let main = &first.stages[first.main()].batch;
                let leads = || main.prefetches.iter().map(|each| each.lead);
                least = 2 * main.interleave * leads().map(|lead| lead.batches).fold(1, i64::max);
                (pays, most_threads) =
                    (true, leads().map(|lead| lead.most_threads).min().flatten());
            }
            let screen = estimate.screen(first, least)?;
            (versions, screen, pays)
        } else {
            let (versions, pays) = picker.of_trace(guard.len());
            (versions, Vec::new(), pays)
        };
        let batches = versions.iter().flat_map(Version::batches);
        if let Some(gate) = facts.trips.gates.first()
            && !batches
                .clone()
                .all(|batch| batch.is_readable(facts, motion))
        {
            return Err(Illegal::UnknownExit(gate.block.terminator()).into());
        }
        let fits_room = batches.clone().all(|batch| picker.fits(batch).is_ok());
        // A trace's copy runs in every launch, and so is worth some threads if it saves accesses.
        let may_spend = !facts.is_loop() && batches.clone().any(|batch| batch.saved() > 0);
        if pays && !fits_room && !may_spend {
            return Err(Loss::Registers {
                lacks_bounds: false,
            }
            .into());
        }
        let hides_inductions = self.model.switches.takes(Transform::HideInductions, || {
            self.model.is_cautious() || batches.clone().any(Batch::is_cooperative)
        });
        let added = batches.map(|batch| estimate.added_words(motion, &promoted, batch));
        let bound = self.registers.bound(
            estimate,
            added.fold(0, i64::max),
            fits_room,
            picker.is_roomy,
        )?;
        Ok(FastCopy {
            most_threads,
            // Lanes at an edge of the data fail its bounds tests.
            is_unanimous: facts.region.has_inner_turns()
                && !guard.is_empty()
                && self.grounds.policy.target.has_warp_masks(),
            wants_remainder_loop: estimate.wants_remainder_loop(motion),
            hides_inductions,
            licence,
            outline,
            screen,
            guard,
            tagged,
            promoted,
            recomputed,
            versions,
            bound,
            fits_room,
            pays,
            lost,
        })
    }
}
