use std::collections::HashSet;
use std::rc::Rc;

use super::refusal::Refusal;
use super::registers::Registers;
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::Atoms;
use crate::analysis::fixed::Recipes;
use crate::analysis::invariance::Invariance;
use crate::analysis::pattern::{Pattern, divergent_values};
use crate::analysis::poly::Poly;
use crate::analysis::region::Region;
use crate::analysis::rounding::LoneProducts;
use crate::analysis::streams::{Access, Stream};
use crate::llvm::Value;
use crate::plan::cost::estimate::Estimate;
use crate::plan::cost::model::Model;
use crate::plan::legality::Grounds;
pub use crate::plan::legality::facts::Premises;
use crate::plan::legality::facts::{Facts, places};
use crate::plan::legality::guard::{Guard, Span};
use crate::plan::legality::trips::Trips;
use crate::plan::policy::Policy;
use crate::plan::schedule::outline::{Outline, Subject};
use crate::plan::switches::Switches;
use crate::plan::versioning::Planner;

pub struct Context<'m> {
    pub memory: &'m Memory<'m>,
    pub policy: &'m Policy,
    pub invariance: &'m Invariance<'m>,
    pub divergent: HashSet<Value>,
    pub registers: Registers,
    pub lone_products: LoneProducts,
}

impl<'m> Context<'m> {
    pub fn new(
        memory: &'m Memory<'m>,
        policy: &'m Policy,
        invariance: &'m Invariance<'m>,
        register_limit: Option<i64>,
    ) -> Context<'m> {
        Context {
            memory,
            policy,
            invariance,
            divergent: divergent_values(memory),
            registers: Registers::new(memory, register_limit),
            lone_products: LoneProducts::find(memory.function),
        }
    }

    pub(super) fn planner(&self) -> Planner<'_> {
        Planner {
            grounds: Grounds {
                memory: self.memory,
                policy: self.policy,
                switches: &self.registers.switches,
                invariance: self.invariance,
                fusions: &self.lone_products,
            },
            model: &self.registers.model,
            registers: &self.registers.current,
            divergent: &self.divergent,
        }
    }
}

pub struct Survey<'m> {
    pub memory: &'m Memory<'m>,
    pub policy: &'m Policy,
    pub region: &'m Region,
    pub atoms: Atoms,
    pub recipes: Recipes,
    pub presumed: Vec<Value>,
    pub trips: Trips,
    pub streams: Vec<Stream>,
    pub loose: Vec<Value>,
    pub patterns: Vec<Pattern>,
    pub exact: Vec<Guard>,
    pub spans: Vec<Span>,
    pub bounded: Vec<Guard>,
    /// Has what the public fields lack.
    found: Facts,
    pub(super) outline: Outline,
}

impl<'m> Survey<'m> {
    pub fn new(
        context: &'m Context<'m>,
        region: &'m Region,
        premises: &Premises,
    ) -> Result<Survey<'m>, Refusal> {
        let Context { memory, policy, .. } = *context;
        let mut facts = Facts::new(memory, policy, &Rc::new(region.clone()), premises, false)
            .map_err(Refusal::of)?;
        let outline = Outline::new(memory, policy, &context.divergent, &mut facts);
        Ok(Survey::of(context, region, &facts, &outline))
    }

    pub(super) fn of(
        context: &Context<'m>,
        region: &'m Region,
        found: &Facts,
        outline: &Outline,
    ) -> Survey<'m> {
        let facts = found.clone();
        Survey {
            memory: context.memory,
            policy: context.policy,
            region,
            atoms: facts.atoms,
            recipes: facts.recipes,
            presumed: facts.presumed,
            trips: facts.trips,
            streams: facts.streams,
            loose: facts.loose,
            patterns: outline.patterns.clone(),
            exact: facts.exact,
            spans: facts.spans,
            bounded: facts.bounded,
            found: found.clone(),
            outline: outline.clone(),
        }
    }

    pub(super) fn facts(&self) -> Facts {
        Facts {
            atoms: self.atoms.clone(),
            recipes: self.recipes.clone(),
            presumed: self.presumed.clone(),
            trips: self.trips.clone(),
            streams: self.streams.clone(),
            loose: self.loose.clone(),
            exact: self.exact.clone(),
            spans: self.spans.clone(),
            bounded: self.bounded.clone(),
            places: places(&self.streams),
            ..self.found.clone()
        }
    }

    pub(super) fn ask<T>(&self, question: impl FnOnce(Estimate<'_>) -> T) -> T {
        question(Estimate {
            model: &Model::of(self.policy.target).with(Switches::none()),
            subject: Subject {
                memory: self.memory,
                policy: self.policy,
                facts: &self.facts(),
                outline: &Outline {
                    patterns: self.patterns.clone(),
                    ..self.outline.clone()
                },
            },
        })
    }

    pub fn find(&self, instruction: Value) -> Option<(usize, &Access)> {
        self.found.access(instruction)
    }

    pub fn apart_words(&self, stream: usize, other: Value) -> String {
        self.found.apart_words(self.memory, stream, other)
    }

    pub fn is_nested(&self) -> bool {
        self.ask(|estimate| estimate.subject.is_nested())
    }

    pub fn name(&self, stream: usize) -> String {
        self.found.name(self.memory, stream)
    }

    pub fn is_at_hand(&self, poly: &Poly) -> bool {
        self.facts().is_at_hand(self.memory, poly)
    }
}
