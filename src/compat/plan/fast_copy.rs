use std::rc::Rc;

use super::batch::Batch;
use super::motion::Motion;
use super::refusal::Refusal;
use super::survey::{Context, Survey};
use super::versions::{Version, Widths};
use crate::analysis::atoms::Atoms;
use crate::analysis::fixed::Recipes;
use crate::analysis::poly::Poly;
use crate::analysis::region::Region;
use crate::analysis::rounding::{Fusions, seams};
use crate::analysis::streams::Stream;
use crate::llvm::Value;
use crate::plan::legality::facts::{Facts, Premises, places};
use crate::plan::legality::guard::{Guard, Span};
use crate::plan::legality::licence::Licence;
use crate::plan::legality::trips::Trips;
use crate::plan::room::Bound;
use crate::plan::schedule::batch::issue_order;
use crate::plan::schedule::candidates::unit_strides;
use crate::plan::schedule::outline::Outline;
use crate::plan::schedule::wishes::Hoist;
use crate::plan::schedule::{self, Role, Stage};
use crate::plan::versioning::FastCopy as Current;

pub struct Draft<'m> {
    pub survey: Survey<'m>,
    pub widths: Vec<Widths>,
    pub plan: Plan,
    pub pays: bool,
}

pub struct Plan {
    pub motion: Motion,
    pub screen: Vec<Poly>,
    pub bound: Bound,
    pub wants_twin: bool,
    pub guard: Guard,
    pub is_long: Guard,
    pub resident: Batch,
    pub versions: Vec<Version>,
    pub tagged: Vec<bool>,
}

pub struct FastCopy {
    pub atoms: Atoms,
    pub recipes: Recipes,
    pub count: Poly,
    pub streams: Vec<Stream>,
    pub spans: Vec<Span>,
    pub plan: Plan,
}

impl Plan {
    fn current(&self, facts: Facts, outline: Outline, pays: bool) -> Current {
        let batch = |old: &Batch| {
            let mut batch = old.current(&self.tagged);
            batch.issue_order = issue_order(&facts, &batch.loads);
            batch
        };
        let stage = |old: &Batch| Stage {
            role: old.until.map_or(Role::Main, Role::LeadIn),
            reserve: old.reserve,
            batch: batch(old),
        };
        let version = |old: &Version| schedule::Version {
            guard: old.guard.clone(),
            is_unanimous: false,
            stages: old.batches.iter().map(stage).collect(),
        };
        let fusions = Fusions::find(facts.region.instructions[0].function());
        let is_counted = facts.trips.count.as_constant().is_some();
        Current {
            outline,
            screen: self.screen.clone(),
            most_threads: None,
            is_unanimous: false,
            guard: self.guard.clone(),
            tagged: self.tagged.clone(),
            promoted: batch(&self.resident),
            recomputed: Default::default(),
            versions: self.versions.iter().map(version).collect(),
            wants_remainder_loop: self.wants_twin,
            bound: self.bound,
            hides_inductions: false,
            fits_room: true,
            pays,
            lost: Vec::new(),
            licence: Licence {
                motion: self.motion.current(),
                seams: seams::find(&facts.region, &facts.streams, &fusions, is_counted, false)
                    .unwrap_or_default(),
                guard: self.guard.clone(),
                entry: self.is_long.clone(),
                tag_tests: vec![None; facts.streams.len()],
                facts,
            },
        }
    }
}

impl FastCopy {
    /// With only the facts that the rewrite reads.
    pub(crate) fn current(&self, region: &Region) -> Current {
        let facts = Facts {
            region: Rc::new(region.clone()),
            is_in_kernel: false,
            constants: Vec::new(),
            atoms: self.atoms.clone(),
            recipes: self.recipes.clone(),
            presumed: Vec::new(),
            trips: Trips::counted(self.count.clone()),
            streams: self.streams.clone(),
            loose: Vec::new(),
            orderings: Vec::new(),
            may_release: false,
            exact: Vec::new(),
            spans: self.spans.clone(),
            bounded: Vec::new(),
            aligned: Vec::new(),
            places: places(&self.streams),
        };
        self.plan.current(facts, Outline::default(), true)
    }
}

impl<'m> Draft<'m> {
    pub fn new(
        context: &'m Context<'m>,
        region: &'m Region,
        premises: Premises,
        only_wide: bool,
    ) -> Result<Draft<'m>, Refusal> {
        let hoist = if only_wide {
            Hoist::OnlyWide
        } else {
            Hoist::All
        };
        let copy = context
            .planner()
            .draft(&Rc::new(region.clone()), premises, hoist);
        Ok(Draft::of(context, region, &copy.map_err(Refusal::of)?))
    }

    pub(super) fn of(context: &Context<'m>, region: &'m Region, copy: &Current) -> Draft<'m> {
        let survey = Survey::of(context, region, copy.facts(), &copy.outline);
        Draft {
            widths: Widths::all(&survey),
            survey,
            plan: Plan {
                motion: Motion::of(copy.motion()),
                screen: copy.screen.clone(),
                bound: copy.bound,
                wants_twin: copy.wants_remainder_loop,
                guard: copy.guard.clone(),
                is_long: copy.licence.entry.clone(),
                resident: Batch::of(&copy.promoted),
                versions: copy.versions.iter().map(Version::of).collect(),
                tagged: copy.tagged.clone(),
            },
            pays: copy.pays,
        }
    }

    pub(super) fn current(&self) -> Current {
        let (facts, outline) = Widths::imposed(&self.widths, &self.survey);
        self.plan.current(facts, outline, self.pays)
    }

    pub fn is_wanted(&self) -> bool {
        self.pays
            || self
                .survey
                .ask(|estimate| estimate.has_asked_tag(&self.plan.tagged))
    }

    pub fn widest(&self, stream: usize) -> Option<i64> {
        self.current().widest(stream)
    }

    pub fn unit_strides(&self) -> Vec<(Value, i64)> {
        self.survey.ask(|estimate| unit_strides(estimate.subject))
    }

    pub fn finish(self) -> FastCopy {
        FastCopy {
            atoms: self.survey.atoms,
            recipes: self.survey.recipes,
            count: self.survey.trips.count,
            streams: self.survey.streams,
            spans: self.survey.spans,
            plan: self.plan,
        }
    }
}
