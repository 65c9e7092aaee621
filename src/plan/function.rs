//! The plan of one function. The rewrite, the remarks and `print<ptx-plan>` all read this.
//!
//! It is made in rounds, as each builds on the code that the last has left: reshapes, tags, merges, and
//! then fast copies and hints. Rounds erase loads, so all but the last name theirs by `Site`.

use super::legality::attributes::Attributes;
use super::legality::hints::Hint;
use super::legality::lookahead::Lookahead;
use super::legality::merges::Merge;
use super::legality::tags::{self, Marking};
use super::misses::{Fates, Miss};
use super::policy::Policy;
use super::reshapes::Reshaped;
use super::room::{Bound, Hazard};
use super::schedule::merges;
use super::search::{self, RegionPlan};
use super::verify::Violation;
use super::versioning::{FastCopy, Planner};
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Source;
use crate::analysis::invariance::Invariance;
use crate::llvm::{Op, Spot, Value, space};

/// On a load that llc makes `.nc` by itself, while the plugin works on its kernel.
pub(crate) const TAGGED_BY_LLC: &str = "ptx.tagged.by.llc";

/// An access as people know it. Unlike a `Value`, it outlives the instruction.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub spot: Spot,
    pub pointer: String,
    pub is_load: bool,
}

impl Site {
    pub fn of(memory: &Memory<'_>, access: Value) -> Site {
        Site {
            spot: Spot::of(Some(access)),
            pointer: memory.name_accessed(access),
            is_load: access.op() == Op::Load,
        }
    }
}

/// Why a load is invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    /// The input says so.
    Stated,
    /// It is proved, but llc would have made the load `.nc` anyway.
    Implied,
    Found(Source),
}

pub(crate) struct Tag {
    pub load: Value,
    pub site: Site,
    pub ground: Ground,
    /// Whether the load would not be `.nc` otherwise.
    pub is_gain: bool,
}

pub(crate) struct Merged {
    pub merge: Merge,
    pub site: Site,
    /// One for each of its cells.
    pub parts: Vec<Site>,
    pub marking: Marking,
}

/// Why a function can have no fast copies at all.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unsuitable {
    ManyLoops,
    Irreducible,
}

/// Why a function has no plan, and is left as it is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Skip {
    Unoptimizable,
    Declined,
    TooLarge,
    TooComplex,
    Exported,
    Hazard(Hazard),
    /// This sum's rounding depends on whether ptxas unrolls its loop.
    Unrolling {
        sum: Value,
    },
    Rounding(Value),
    Unsound(Violation),
}

#[derive(Default)]
pub(crate) struct FunctionPlan {
    /// By the number of the parameter.
    pub attributes: Vec<(usize, Attributes)>,
    pub reshapes: Vec<Reshaped>,
    pub tags: Vec<Tag>,
    pub merges: Vec<Merged>,
    pub unsuitable: Option<Unsuitable>,
    pub regions: Vec<RegionPlan>,
    pub lookaheads: Vec<Lookahead>,
    /// For loads outside fast copies.
    pub hints: Vec<(Value, Hint)>,
    /// The loads that stay narrow or untagged, besides those of fast copies.
    pub misses: Vec<(Value, Miss)>,
    /// The bound that the cost model wants.
    pub bound: Bound,
}

/// The plain loads that may be from global memory.
pub(super) fn global_loads<'m>(memory: &'m Memory<'_>) -> impl Iterator<Item = Value> + 'm {
    memory.flow.instructions().filter(|at| {
        at.op() == Op::Load
            && at.is_plain_access()
            && memory.may_be_global(at.operand(0))
            && !memory.is_constant(at.operand(0))
    })
}

impl FunctionPlan {
    pub fn copies(&self) -> impl Iterator<Item = &FastCopy> {
        self.regions.iter().flat_map(RegionPlan::copies)
    }

    /// Whether carrying it out changes the machine code.
    pub fn has_effect(&self) -> bool {
        self.tags.iter().any(|tag| tag.is_gain)
            || self.reshapes.iter().any(|each| each.what.is_gain())
            || !self.merges.is_empty()
            || !self.hints.is_empty()
            || !self.lookaheads.is_empty()
            || self.copies().next().is_some()
    }

    pub fn add_tags(&mut self, memory: &Memory<'_>, policy: &Policy, invariance: &Invariance<'_>) {
        let of_load = |load: Value| {
            let is_implied = load.metadata(TAGGED_BY_LLC).is_some();
            let ground = match load.is_tagged() {
                true => memory
                    .is_global(load.operand(0))
                    .then_some(Ground::Stated)?,
                false => tags::by_proof(memory, policy, invariance, load).map(|source| {
                    if is_implied {
                        Ground::Implied
                    } else {
                        Ground::Found(source)
                    }
                })?,
            };
            let is_heeded =
                load.is_tagged() && load.operand(0).ty().address_space() == Some(space::GLOBAL);
            Some(Tag {
                load,
                site: Site::of(memory, load),
                ground,
                is_gain: !is_heeded && !is_implied,
            })
        };
        self.tags = global_loads(memory).filter_map(of_load).collect();
    }

    pub fn add_merges(&mut self, memory: &Memory<'_>, policy: &Policy) {
        let describe = |merge: Merge| Merged {
            site: Site::of(memory, merge.anchor.access),
            parts: (merge.piece.cells.iter())
                .map(|cell| Site::of(memory, cell.access))
                .collect(),
            marking: tags::of_piece(&merge.piece, false),
            merge,
        };
        self.merges = merges::find(memory, policy)
            .merges
            .into_iter()
            .map(describe)
            .collect();
    }

    pub fn add_copies(&mut self, planner: Planner<'_>) {
        match &planner.grounds.memory.flow {
            flow if flow.has_many_loops => self.unsuitable = Some(Unsuitable::ManyLoops),
            flow if !flow.is_reducible => self.unsuitable = Some(Unsuitable::Irreducible),
            _ => {
                self.regions = search::regions(planner);
                self.lookaheads = search::lookaheads(planner, &self.regions);
            }
        }
    }

    /// The hints that the plan file chooses for loads outside fast copies.
    pub fn add_hints(&mut self, memory: &Memory<'_>, policy: &Policy) {
        let is_outside = |&load: &Value| {
            self.copies()
                .all(|copy| copy.facts().region.position(load).is_none())
                && self
                    .lookaheads
                    .iter()
                    .all(|each| !each.loaded.contains(&load))
        };
        let loads = global_loads(memory).take_while(|_| !policy.choices.arguments.is_empty());
        self.hints = loads
            .filter(is_outside)
            .map(|load| {
                (
                    load,
                    Hint::choose(policy, policy.of_access(memory, load), None),
                )
            })
            .filter(|&(load, hint)| hint.suits_load(memory, policy.target, load))
            .collect();
    }

    /// How many loads are tagged on grounds that stock LLVM cannot have.
    fn new_tags(&self) -> usize {
        let is_new =
            |tag: &&Tag| matches!(tag.ground, Ground::Found(source) if source != Source::Proof);
        self.tags.iter().filter(is_new).count()
            + self.copies().map(FastCopy::tag_count).sum::<usize>()
    }

    pub fn add_bound(&mut self, planner: Planner<'_>) {
        let guards = planner.grounds.policy.guards;
        let for_tags = planner
            .registers
            .bound_for_tags(planner.model, self.new_tags(), guards);
        self.bound = self
            .copies()
            .map(|copy| copy.bound)
            .fold(for_tags, Ord::max);
        let has_loops =
            self.copies().any(|copy| copy.facts().is_loop()) || !self.lookaheads.is_empty();
        if has_loops && self.copies().all(|copy| copy.fits_room) {
            self.bound =
                (planner.registers).capped(planner.model, planner.grounds.policy, self.bound);
        }
    }

    /// What the plan so far does with each load.
    pub fn fates(&self, memory: &Memory<'_>) -> Fates {
        let mut fates = Fates::default();
        for tag in self
            .tags
            .iter()
            .filter(|tag| matches!(tag.ground, Ground::Found(_)))
        {
            fates.note_tag(&tag.site);
        }
        self.regions
            .iter()
            .for_each(|region| fates.note_region(memory, region));
        fates
    }
}
