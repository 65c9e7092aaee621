//! All that is known about one region before anything is decided: its streams, how often it runs,
//! and what a guard would have to test to rely on each.

use std::collections::{HashMap, HashSet};

use super::footprint::{Limits, span_of_stream};
use super::guard::{Guard, Span};
use super::limits;
use super::policy::Policy;
use super::refusal::Refusal;
use super::registers::Registers;
use super::room::Room;
use super::trips::Trips;
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::{Atom, Atoms, UNBOUNDED};
use crate::analysis::fixed::{Cover, Fixed, Recipes};
use crate::analysis::invariance::Invariance;
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::pattern::{Pattern, Patterns, divergent_values};
use crate::analysis::poly::Poly;
use crate::analysis::region::Region;
use crate::analysis::rounding::LoneProducts;
use crate::analysis::streams::{Access, MAX_DISTANCE, Stream, Streams};
use crate::llvm::Value;

/// The analyses of one function that all its regions share.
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
}

/// What a survey takes for granted, or must not.
#[derive(Clone, Default)]
pub struct Premises {
    /// Run-time strides, with the values that make them one element.
    pub constants: Vec<(Value, i64)>,
    /// Loads whose values the region may change.
    pub banned: HashSet<Value>,
}

pub struct Survey<'m> {
    pub memory: &'m Memory<'m>,
    pub policy: &'m Policy,
    pub region: &'m Region,
    pub atoms: Atoms,
    pub recipes: Recipes,
    /// Loads that the guard makes ahead of time.
    pub presumed: Vec<Value>,
    pub trips: Trips,
    pub streams: Vec<Stream>,
    pub loose: Vec<Value>,
    /// For each stream: how its address varies between threads.
    pub patterns: Vec<Pattern>,
    /// For each stream: what makes its addresses right.
    pub exact: Vec<Guard>,
    /// For each stream: the bytes that the fast copy may touch.
    pub spans: Vec<Span>,
    /// For each stream: what makes its span right.
    pub bounded: Vec<Guard>,
    pub(crate) room: Room,
    accesses: HashMap<Value, (usize, usize)>,
}

impl<'m> Survey<'m> {
    pub fn new(
        context: &'m Context<'m>,
        region: &'m Region,
        premises: &Premises,
    ) -> Result<Survey<'m>, Refusal> {
        let memory = context.memory;
        let mut atoms = Atoms::default();
        let fixed = Fixed::new(memory, region, Cover::Region, premises.banned.clone());
        let mut linear = Linear::new(memory, Scope::Guarded(Box::new(fixed)));
        linear.constants = premises.constants.iter().copied().collect();
        let mut trips =
            Trips::find(region, &mut linear, &mut atoms).map_err(Refusal::UnknownExit)?;
        let last = trips.count.plus(-1);
        let limits = Limits(
            region
                .cycle
                .iter()
                .map(|cycle| (atoms.iteration(cycle.header), last.clone()))
                .collect(),
        );
        limits
            .require(&atoms, &trips.needs, &mut trips.guard)
            .ok_or(Refusal::Shape)?;
        for &(value, constant) in &premises.constants {
            // Its recipe, if it needs one, is found on the way.
            linear
                .fixed(value)
                .filter(|&fixed| fixed == value)
                .ok_or(Refusal::Shape)?;
            let stride = atoms.poly(Atom::Signed(value), UNBOUNDED);
            trips.guard.within(&atoms, &stride, (constant, constant));
        }

        let Streams {
            streams: found,
            mut loose,
        } = Streams::find(memory, region, &mut linear, &mut atoms);
        if found.len() + loose.len() > limits::MAX_PARTIES {
            return Err(Refusal::Limit("separate addresses", limits::MAX_PARTIES));
        }
        let (mut streams, mut exact, mut spans, mut bounded) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for stream in found {
            let (mut is_exact, mut is_bounded) = (Guard::default(), Guard::default());
            if limits
                .require(&atoms, &stream.needs, &mut is_exact)
                .is_none()
                || is_exact.is_hopeless
            {
                loose.extend(stream.accesses.iter().map(|access| access.instruction));
                continue;
            }
            if stream.is_written() && !stream.unit.is_zero() {
                keep_lanes_apart(&atoms, &stream, &mut is_exact);
            }
            spans.push(span_of_stream(&atoms, &stream, &last, &mut is_bounded));
            streams.push(stream);
            exact.push(is_exact);
            bounded.push(is_bounded);
        }
        let mut estimates = Patterns::new(memory, &context.divergent);
        let patterns = streams
            .iter()
            .map(|stream| estimates.of(&mut atoms, stream.first(), &linear.constants))
            .collect();
        let mut accesses = HashMap::new();
        for (index, stream) in streams.iter().enumerate() {
            accesses.extend(
                stream
                    .accesses
                    .iter()
                    .enumerate()
                    .map(|(at, access)| (access.instruction, (index, at))),
            );
        }
        let (recipes, presumed) = linear.into_recipes();
        let policy = context.policy;
        Ok(Survey {
            memory,
            policy,
            region,
            atoms,
            recipes,
            presumed,
            trips,
            streams,
            loose,
            patterns,
            exact,
            spans,
            bounded,
            room: context.registers.room,
            accesses,
        })
    }

    /// The number of an instruction's stream, and its access.
    pub fn find(&self, instruction: Value) -> Option<(usize, &Access)> {
        self.accesses
            .get(&instruction)
            .map(|&(stream, at)| (stream, &self.streams[stream].accesses[at]))
    }

    /// How a guard's description says that a stream misses what another access touches.
    pub fn apart_words(&self, stream: usize, other: Value) -> String {
        match (self.name(stream), self.memory.name_accessed(other)) {
            (name, other) if name == other => format!("the parts of `{name}` do not overlap"),
            (name, other) => format!("`{name}` and `{other}` do not overlap"),
        }
    }

    /// Whether the guard runs inside a loop.
    pub fn is_nested(&self) -> bool {
        self.memory
            .analyses
            .loop_of(self.region.guard_point().block())
            .is_some()
    }

    pub fn name(&self, stream: usize) -> String {
        self.memory.name_accessed(self.streams[stream].first())
    }

    /// Whether the guard can compute `poly` from values that are there already.
    pub fn is_at_hand(&self, poly: &Poly) -> bool {
        let (analyses, point) = (&self.memory.analyses, self.region.guard_point());
        poly.atoms().all(|id| {
            self.atoms.value(id).is_some_and(|value| {
                let is_in_sight = || {
                    analyses
                        .loop_of(value.block())
                        .is_none_or(|home| home.contains(point.block()))
                };
                !value.is_instruction()
                    || self.region.position(value).is_none()
                        && analyses.dominates(value, point)
                        && is_in_sight()
            })
        })
    }
}

/// Makes sure that accesses in different lanes of a stream never touch.
fn keep_lanes_apart(atoms: &Atoms, stream: &Stream, guard: &mut Guard) {
    let (low, high) = stream.extent();
    let distance = if stream.unit.leans_negative() {
        -&stream.unit
    } else {
        stream.unit.clone()
    };
    guard.within(atoms, &distance, (high - low, MAX_DISTANCE));
}
