//! Which accesses of a region depend on each other.
//!
//! Two do not if neither writes, or if they touch different bytes. Within a stream, constant offsets
//! show that, or that a load gets exactly what a store wrote, which a batch then hands over in a
//! register. Between parties it takes a proof that holds across iterations.

use std::collections::{HashMap, HashSet};

use super::facts::Facts;
use crate::analysis::aliasing::{Memory, weakest};
use crate::analysis::effects;
use crate::analysis::given::Source;
use crate::analysis::rounding::is_product;
use crate::analysis::streams::{Access, Stream};
use crate::llvm::{Op, Value, space};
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

/// Whether every overlap of `later` with an earlier `store` of its stream is one value passed on.
fn meets_cleanly(facts: &Facts, stream: &Stream, store: &Access, later: &Access) -> bool {
    let follows =
        facts.region.position(later.instruction) > facts.region.position(store.instruction);
    let distances = i64::from(!follows)..if facts.is_loop() { MAX_DEPTH } else { 1 };
    let written = stream.position(store, 0);
    distances
        .map(|distance| stream.position(later, distance))
        .all(|at| {
            let misses = at.lane != written.lane
                || at.offset >= written.offset + store.size
                || written.offset >= at.offset + later.size;
            let is_same_type =
                store.instruction.accessed_type() == later.instruction.accessed_type();
            misses || at == written && is_same_type && store.is_movable
        })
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

    /// Whether an atomic update may publish what was stored before it.
    pub fn may_publish(&self) -> bool {
        let stores = self.facts.streams.iter().flat_map(Stream::stores);
        let mut writers = stores
            .map(|store| store.instruction)
            .chain(self.loose_writers.iter().copied());
        writers.any(|writer| !writer.is_plain_access())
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

    /// What computes a loose access's address, if a batch can do that for all its iterations first.
    pub fn slice_of(&self, access: Value, hoisted: &[bool]) -> Option<HashSet<Value>> {
        let (facts, region) = (self.facts, &self.facts.region);
        let cycle = region.cycle?;
        let pointer = access.address().filter(|pointer| {
            matches!(
                pointer.ty().address_space(),
                Some(space::GENERIC | space::GLOBAL)
            )
        })?;
        let (mut slice, mut pending) = (HashSet::new(), vec![pointer]);
        while let Some(value) = pending.pop() {
            if region.position(value).is_none() || !slice.insert(value) {
                continue;
            }
            // Until the checks have passed, a loose store may have made loaded values stale.
            let may_run_first = value.is_speculatable()
                || region.always_runs(value) && self.loose_writers.is_empty();
            match value.op() {
                Op::Phi if value.block() == cycle.header => {
                    pending.push(value.incoming_from(cycle.latch)?)
                }
                Op::Phi => pending.push(*region.resolved.get(&value)?),
                Op::Load if !self.memory.is_constant(value.operand(0)) => {
                    let (index, load) = facts.access(value)?;
                    (hoisted[index] && load.is_movable && !facts.streams[index].is_written())
                        .then_some(())?;
                }
                op if may_run_first && (op == Op::Load || effects::of(value).is_pure()) => {
                    pending.extend(value.operands())
                }
                _ => return None,
            }
        }
        // The checks end a block, which must not part a product from its users.
        let is_parted =
            |&at: &Value| is_product(at) && at.users().any(|user| !slice.contains(&user));
        (!slice.iter().any(is_parted)).then_some(slice)
    }
}
