//! What holds of one region, whatever is done with it: its streams, how often it runs, and what a
//! guard must test to rely on each.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Illegal;
use super::alignment::{self, Proved};
use super::footprint::{Limits, span_of_stream};
use super::guard::{Guard, Span};
use super::trips::Trips;
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::{Atom, Atoms, UNBOUNDED};
use crate::analysis::effects::Reveals;
use crate::analysis::fixed::{Cover, Fixed, Recipes};
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::poly::Poly;
use crate::analysis::region::{Region, may_be_crossed};
use crate::analysis::streams::{Access, MAX_DISTANCE, Stream, Streams};
use crate::llvm::{Op, Value};
use crate::plan::limits;
use crate::plan::policy::Policy;

/// What is taken for granted, or must not be.
#[derive(Clone, Default)]
pub struct Premises {
    /// Run-time strides, with the values that make them one element. The guard tests them.
    pub constants: Vec<(Value, i64)>,
    /// Loads whose values the region may change.
    pub banned: HashSet<Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub region: Rc<Region>,
    pub is_in_kernel: bool,
    /// As in `Premises`.
    pub constants: Vec<(Value, i64)>,
    pub atoms: Atoms,
    pub recipes: Recipes,
    /// Loads that the guard makes ahead of time.
    pub presumed: Vec<Value>,
    pub trips: Trips,
    pub streams: Vec<Stream>,
    /// The other instructions that touch memory which can change.
    pub loose: Vec<Value>,
    /// The instructions that no load or store may pass. Each is in a block that may be skipped.
    pub orderings: Vec<Value>,
    /// Whether it has a release, after which other threads may write what was loaded before.
    pub may_release: bool,
    /// For each stream: what makes its addresses right.
    pub exact: Vec<Guard>,
    /// For each stream: the bytes that the fast copy may touch.
    pub spans: Vec<Span>,
    /// For each stream: what makes its span right.
    pub bounded: Vec<Guard>,
    /// For each stream: its alignment with no test.
    pub aligned: Vec<Proved>,
    /// For each access of a stream: the stream's number, and its place there.
    pub places: HashMap<Value, (usize, usize)>,
}

pub(crate) fn places(streams: &[Stream]) -> HashMap<Value, (usize, usize)> {
    let mut places = HashMap::new();
    for (index, stream) in streams.iter().enumerate() {
        let numbered = stream.accesses.iter().enumerate();
        places.extend(numbered.map(|(at, access)| (access.instruction, (index, at))));
    }
    places
}

impl Facts {
    pub fn new(
        memory: &Memory<'_>,
        policy: &Policy,
        region: &Rc<Region>,
        premises: &Premises,
        may_gate: bool,
    ) -> Result<Facts, Illegal> {
        let mut atoms = Atoms::default();
        let fixed = Fixed::new(memory, region, Cover::Region, premises.banned.clone());
        let mut linear = Linear::new(memory, Scope::Guarded(Box::new(fixed)));
        linear.constants = premises.constants.iter().copied().collect();
        let mut trips = Trips::with_gates(region, &mut linear, &mut atoms, may_gate)
            .map_err(Illegal::UnknownExit)?;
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
            .ok_or(Illegal::Shape)?;
        for &(value, constant) in &premises.constants {
            // Its recipe, if it needs one, is found on the way.
            linear
                .fixed(value)
                .filter(|&fixed| fixed == value)
                .ok_or(Illegal::Shape)?;
            let stride = atoms.poly(Atom::Signed(value), UNBOUNDED);
            trips.guard.within(&atoms, &stride, (constant, constant));
        }

        let Streams {
            streams: found,
            mut loose,
        } = Streams::find(memory, region, &mut linear, &mut atoms);
        if found.len() + loose.len() > limits::MAX_PARTIES {
            return Err(Illegal::Limit("separate addresses", limits::MAX_PARTIES));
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
                keep_rows_apart(&atoms, &stream, &mut is_exact);
            }
            spans.push(span_of_stream(&atoms, &stream, &last, &mut is_bounded));
            streams.push(stream);
            exact.push(is_exact);
            bounded.push(is_bounded);
        }
        let (recipes, presumed) = linear.into_recipes();
        let aligned = alignment::proved(memory, policy, &mut atoms, region, &streams);
        Ok(Facts {
            region: Rc::clone(region),
            is_in_kernel: memory.launch.is_some(),
            constants: premises.constants.clone(),
            atoms,
            recipes,
            presumed,
            trips,
            places: places(&streams),
            streams,
            loose,
            orderings: (region.instructions.iter().copied())
                .filter(|&at| !may_be_crossed(memory, at))
                .collect(),
            may_release: (region.instructions.iter())
                .any(|&at| memory.effect(at).reveals > Reveals::Nothing),
            exact,
            spans,
            bounded,
            aligned,
        })
    }

    pub fn is_loop(&self) -> bool {
        self.region.cycle.is_some()
    }

    /// Whether spans end where the loop may. Those of a loop that only gates end are too long to compare.
    pub fn has_tight_spans(&self) -> bool {
        self.trips.gates.is_empty() || self.trips.is_counted()
    }

    /// The number of an instruction's stream, and its access.
    pub fn access(&self, instruction: Value) -> Option<(usize, &Access)> {
        let &(stream, at) = self.places.get(&instruction)?;
        Some((stream, &self.streams[stream].accesses[at]))
    }

    /// The pointer that a stream is derived from, and the bytes from there to its start.
    pub fn base_and_distance(&self, stream: usize) -> Option<(Value, Poly)> {
        let Stream { start, base, .. } = &self.streams[stream];
        let id = start
            .atoms()
            .find(|&id| Some(self.atoms.get(id)) == base.map(Atom::Pointer).as_ref())?;
        Some(((*base)?, start - &Poly::atom(id)))
    }

    /// For each stream, the first of those in use that is as far from an argument in every iteration.
    pub fn leaders(&self, is_used: impl Fn(usize) -> bool) -> Vec<usize> {
        let key = |index: usize| {
            let (stream, (base, distance)) = (&self.streams[index], self.base_and_distance(index)?);
            let is_argument = base.is_argument()
                || base.op() == Op::AddrSpaceCast && base.operand(0).is_argument();
            (is_used(index) && is_argument && !stream.is_stationary())
                .then_some((distance, &stream.stride))
        };
        let keys: Vec<_> = (0..self.streams.len()).map(key).collect();
        let leader = |(index, key): (usize, &Option<_>)| {
            keys.iter()
                .position(|other| key.is_some() && other == key)
                .unwrap_or(index)
        };
        keys.iter().enumerate().map(leader).collect()
    }

    /// Whether a stream's start is made of a kernel's arguments alone.
    pub fn is_same_in_all_lanes(&self, stream: usize) -> bool {
        let is_argument = |id| self.atoms.value(id).is_some_and(Value::is_argument);
        self.is_in_kernel && self.streams[stream].start.atoms().all(is_argument)
    }

    pub fn name(&self, memory: &Memory<'_>, stream: usize) -> String {
        memory.name_accessed(self.streams[stream].first())
    }

    /// How a guard's description says that a stream misses what another access touches.
    pub fn apart_words(&self, memory: &Memory<'_>, stream: usize, other: Value) -> String {
        match (self.name(memory, stream), memory.name_accessed(other)) {
            (name, other) if name == other => format!("the parts of `{name}` do not overlap"),
            (name, other) => format!("`{name}` and `{other}` do not overlap"),
        }
    }

    /// Whether the guard can compute `poly` from values that are there already.
    pub fn is_at_hand(&self, memory: &Memory<'_>, poly: &Poly) -> bool {
        let (analyses, point) = (&memory.analyses, self.region.guard_point());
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

/// Makes sure that accesses in different rows of a stream never touch.
fn keep_rows_apart(atoms: &Atoms, stream: &Stream, guard: &mut Guard) {
    let (low, high) = stream.extent();
    let distance = if stream.unit.leans_negative() {
        -&stream.unit
    } else {
        stream.unit.clone()
    };
    guard.within(atoms, &distance, (high - low, MAX_DISTANCE));
}
