//! Which accesses of a region depend on each other.
//!
//! Two do not if neither writes, or if they touch different bytes. Within a stream, constant offsets
//! show that, or that a load gets exactly what a store wrote, which a batch then hands over in a
//! register. Between parties it takes a proof that holds across iterations.

use std::collections::{HashMap, HashSet};

use super::facts::Facts;
use crate::analysis::aliasing::{Memory, weakest};
use crate::analysis::given::Source;
use crate::analysis::streams::{Access, Position, Stream};
use crate::llvm::Value;
use crate::plan::limits::MAX_DEPTH;

/// What moves, or is passed, as one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Party {
    Stream(usize),
    Loose(Value),
}

pub(crate) struct Dependences<'a> {
    memory: &'a Memory<'a>,
    facts: &'a Facts,
    proofs: HashMap<(Party, Party), Option<Source>>,
    pub loose_writers: Vec<Value>,
}

/// Where `later` touches bytes that an earlier `store` of its stream wrote, within some iterations.
fn meetings(
    facts: &Facts,
    stream: &Stream,
    store: &Access,
    later: &Access,
    iterations: i64,
) -> impl Iterator<Item = Position> {
    let follows =
        facts.region.position(later.instruction) > facts.region.position(store.instruction);
    let distances = i64::from(!follows)..if facts.is_loop() { iterations } else { 1 };
    let written = stream.position(store, 0);
    distances
        .map(|distance| stream.position(later, distance))
        .filter(move |at| {
            at.lane == written.lane
                && at.offset < written.offset + store.size
                && written.offset < at.offset + later.size
        })
}

/// Whether every such overlap in a batch is one value passed on.
fn meets_cleanly(facts: &Facts, stream: &Stream, store: &Access, later: &Access) -> bool {
    let is_same_type = store.instruction.accessed_type() == later.instruction.accessed_type();
    meetings(facts, stream, store, later, MAX_DEPTH)
        .all(|at| at == stream.position(store, 0) && is_same_type && store.is_movable)
}

impl<'a> Dependences<'a> {
    pub fn new(memory: &'a Memory<'a>, facts: &'a Facts) -> Dependences<'a> {
        let writes = |&instruction: &Value| !memory.effect(instruction).writes.is_empty();
        Dependences {
            memory,
            facts,
            proofs: HashMap::new(),
            loose_writers: facts.loose.iter().copied().filter(writes).collect(),
        }
    }

    pub fn parties(&self) -> impl Iterator<Item = Party> + use<'a> {
        let streams = (0..self.facts.streams.len()).map(Party::Stream);
        streams.chain(self.facts.loose.iter().copied().map(Party::Loose))
    }

    /// Its instructions, each with whether it writes.
    pub fn members(&self, party: Party) -> Vec<(Value, bool)> {
        match party {
            Party::Stream(index) => self.facts.streams[index]
                .accesses
                .iter()
                .map(|access| (access.instruction, access.writes))
                .collect(),
            Party::Loose(instruction) => {
                vec![(instruction, self.loose_writers.contains(&instruction))]
            }
        }
    }

    /// A store of its own stream whose bytes `later` meets in part, or only sometimes.
    pub fn clash(&self, stream: usize, later: &Access) -> Option<Value> {
        let stream = &self.facts.streams[stream];
        let mut stores = stream.stores();
        let found = stores.find(|store| !meets_cleanly(self.facts, stream, store, later));
        found.map(|store| store.instruction)
    }

    /// Whether an atomic update or an ordering point may publish what was stored before it.
    pub fn may_publish(&self) -> bool {
        let stores = self.facts.streams.iter().flat_map(Stream::stores);
        let mut writers = stores
            .map(|store| store.instruction)
            .chain(self.loose_writers.iter().copied());
        !self.facts.orderings.is_empty() || writers.any(|writer| !writer.is_plain_access())
    }

    /// Why no write of one party touches what the other accesses.
    pub fn proof(&mut self, a: Party, b: Party) -> Option<Source> {
        if let Some(&known) = self.proofs.get(&(a, b)) {
            return known;
        }
        // The members of a party have one base, so only their metadata can tell them apart.
        let examples = |party: Party| {
            let mut kinds = HashSet::new();
            let kind = |access: Value| {
                ["tbaa", "alias.scope", "noalias", "invariant.load"]
                    .map(|name| access.metadata(name))
            };
            let members = self.members(party).into_iter();
            members
                .filter(|&(access, writes)| kinds.insert((writes, kind(access))))
                .collect::<Vec<_>>()
        };
        let (left, right) = (examples(a), examples(b));
        let pairs = left
            .iter()
            .flat_map(|x| right.iter().map(move |y| (x, y)))
            .filter(|(x, y)| x.1 || y.1);
        let proof = weakest(pairs.map(|(&(x, _), &(y, _))| {
            let is_invariant = x.is_tagged() || y.is_tagged();
            self.memory
                .independent(x, y)
                .or(is_invariant.then_some(Source::Proof))
        }));
        self.proofs.insert((a, b), proof);
        proof
    }

    /// Whether a load of a stream misses all that the stream stores in this many iterations, and before
    /// it in its own.
    pub fn misses_own_stores(&self, stream: usize, load: &Access, iterations: i64) -> bool {
        let stream = &self.facts.streams[stream];
        let mut stores = stream.stores();
        stores.all(|store| meetings(self.facts, stream, store, load, iterations).count() == 0)
    }

    /// Whether a party's loads give the same values on both sides of every ordering point.
    pub fn passes_orderings(&self, party: Party) -> bool {
        let mut members = self.members(party).into_iter();
        self.facts.orderings.is_empty() || members.all(|(at, writes)| !writes && at.is_tagged())
    }
}
