//! Decides which accesses a fast copy moves: loads to the start of a batch, stores to its end.
//!
//! An access may pass another only if neither writes or they touch different bytes. Within a
//! stream, constant offsets show that, or that a load gets exactly what a store wrote. Between
//! streams it takes a proof or a test in the guard. An access whose address depends on loaded
//! data is compared with the stream in each batch, before anything is stored.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::guard::decided_apart;
use super::limits::MAX_DEPTH;
use super::survey::Survey;
use crate::analysis::aliasing::weakest;
use crate::analysis::effects;
use crate::analysis::given::Source;
use crate::analysis::rounding::is_product;
use crate::analysis::streams::{Access, Stream};
use crate::llvm::{Op, Value, space};

#[derive(Clone, Debug, Default)]
pub struct Motion {
    /// For each stream, whether its movable loads go first.
    pub hoisted: Vec<bool>,
    /// For each stream, whether its stores go last.
    pub sunk: Vec<bool>,
    /// Pairs of streams that the guard must show to be apart.
    pub apart: IndexSet<(usize, usize)>,
    /// Loose accesses, each with a stream that a batch must see it miss.
    pub checks: IndexSet<(Value, usize)>,
    /// Loose loads that go first too.
    pub early: IndexSet<Value>,
    /// What computes the addresses of `checks` and `early`.
    pub slice: HashSet<Value>,
    /// Streams that stay in place, each with the instruction that it cannot pass.
    pub blocked: Vec<(usize, Value)>,
    /// The least certain source of the proofs that were used.
    pub source: Option<Source>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Party {
    Stream(usize),
    Loose(Value),
}

/// Whether every overlap of `later` with an earlier `store` of its stream is one value passed on.
fn meets_cleanly(survey: &Survey<'_>, stream: &Stream, store: &Access, later: &Access) -> bool {
    let follows =
        survey.region.position(later.instruction) > survey.region.position(store.instruction);
    let distances = i64::from(!follows)..if survey.region.cycle.is_some() {
        MAX_DEPTH
    } else {
        1
    };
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

struct Mover<'s, 'm> {
    survey: &'s Survey<'m>,
    motion: Motion,
    proofs: HashMap<(Party, Party), Option<Source>>,
    loose_writers: Vec<Value>,
}

/// Moves what is wanted, as far as that is legal.
pub fn decide(survey: &Survey<'_>, hoisted: Vec<bool>, sunk: Vec<bool>) -> Motion {
    let writes = |&instruction: &Value| !survey.memory.effect(instruction).writes.is_empty();
    let loose_writers = survey.loose.iter().copied().filter(writes).collect();
    let motion = Motion {
        hoisted,
        sunk,
        ..Motion::default()
    };
    let mut mover = Mover {
        survey,
        motion,
        proofs: HashMap::new(),
        loose_writers,
    };
    mover.respect_own_streams();
    while mover.separate().is_none() {}
    mover.lift_loose_loads();
    mover.motion
}

impl Mover<'_, '_> {
    fn respect_own_streams(&mut self) {
        let survey = self.survey;
        // An atomic update may publish what was stored before it.
        let may_publish = |instruction: Value| !instruction.is_plain_access();
        let is_ordered = self.loose_writers.iter().copied().any(may_publish)
            || survey
                .streams
                .iter()
                .flat_map(Stream::stores)
                .any(|store| may_publish(store.instruction));
        for (index, stream) in survey.streams.iter().enumerate() {
            let clash = |later: &Access| {
                stream
                    .stores()
                    .find(|store| !meets_cleanly(survey, stream, store, later))
            };
            if let Some(store) = stream
                .loads()
                .filter(|load| load.is_movable)
                .find_map(clash)
            {
                self.block_loads(index, store.instruction);
            }
            self.motion.hoisted[index] &= stream.loads().any(|load| load.is_movable);
            self.motion.sunk[index] &= !is_ordered
                && stream.is_written()
                && stream.accesses.iter().all(|access| {
                    access.is_movable && (access.writes || self.motion.hoisted[index])
                })
                && stream.stores().find_map(clash).is_none();
        }
    }

    fn block_loads(&mut self, stream: usize, by: Value) {
        if std::mem::take(&mut self.motion.hoisted[stream]) {
            self.motion.blocked.push((stream, by));
        }
        self.motion.sunk[stream] = false;
    }

    fn members(&self, party: Party) -> Vec<(Value, bool)> {
        match party {
            Party::Stream(index) => self.survey.streams[index]
                .accesses
                .iter()
                .map(|access| (access.instruction, access.writes))
                .collect(),
            Party::Loose(instruction) => {
                vec![(instruction, self.loose_writers.contains(&instruction))]
            }
        }
    }

    fn are_proved_apart(&mut self, a: Party, b: Party) -> bool {
        let proof = self.proofs.get(&(a, b)).copied().unwrap_or_else(|| {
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
            weakest(pairs.map(|(&(x, _), &(y, _))| {
                let is_invariant = [x, y].iter().any(|access| {
                    access.op() == Op::Load && access.metadata("invariant.load").is_some()
                });
                self.survey
                    .memory
                    .independent(x, y)
                    .or(is_invariant.then_some(Source::Proof))
            }))
        });
        self.proofs.insert((a, b), proof);
        self.motion.source = self.motion.source.max(proof);
        proof.is_some()
    }

    /// Arranges for a stream and another party to be known apart, if there is a way.
    fn keep_apart(&mut self, index: usize, other: Party) -> bool {
        let survey = self.survey;
        if self.are_proved_apart(Party::Stream(index), other) {
            return true;
        }
        match other {
            _ if !survey.policy.tests_overlap => false,
            Party::Stream(other) => {
                let (a, b) = (&survey.streams[index], &survey.streams[other]);
                // Two columns of one matrix interleave, so their spans would always overlap.
                let interleave = a.base.is_some()
                    && a.base == b.base
                    && a.stride == b.stride
                    && !a.unit.is_zero();
                let may_pass = !interleave
                    && decided_apart(&survey.atoms, &survey.spans[index], &survey.spans[other])
                        != Some(false);
                self.motion
                    .apart
                    .extend(may_pass.then_some((index.min(other), index.max(other))));
                may_pass
            }
            Party::Loose(access) => self.slice_of(access).is_some_and(|slice| {
                self.motion.slice.extend(slice);
                self.motion.checks.insert((access, index));
                true
            }),
        }
    }

    /// Finds what all moves need. Where one cannot be had, gives that move up and returns `None`.
    fn separate(&mut self) -> Option<()> {
        let survey = self.survey;
        let position = |instruction: Value| survey.region.position(instruction);
        let is_loop = survey.region.cycle.is_some();
        (self.motion.apart, self.motion.checks, self.motion.slice) = Default::default();
        let parties = (0..survey.streams.len())
            .map(Party::Stream)
            .chain(survey.loose.iter().copied().map(Party::Loose));
        let parties: Vec<_> = parties.map(|party| (party, self.members(party))).collect();
        let mut is_settled = true;
        for (index, stream) in survey.streams.iter().enumerate() {
            let last_load = stream
                .loads()
                .filter(|load| load.is_movable)
                .last()
                .and_then(|load| position(load.instruction));
            let first_store = stream
                .stores()
                .next()
                .and_then(|store| position(store.instruction));
            for (other, members) in parties
                .iter()
                .filter(|(other, _)| *other != Party::Stream(index))
            {
                let passed_store = members
                    .iter()
                    .find(|&&(at, writes)| writes && (is_loop || position(at) < last_load));
                if let Some(&(store, _)) = passed_store.filter(|_| self.motion.hoisted[index])
                    && !self.keep_apart(index, *other)
                {
                    self.block_loads(index, store);
                    is_settled = false;
                }
                let is_passed = members
                    .iter()
                    .any(|&(at, _)| is_loop || position(at) > first_store);
                if self.motion.sunk[index] && is_passed && !self.keep_apart(index, *other) {
                    self.motion.sunk[index] = false;
                    is_settled = false;
                }
            }
        }
        is_settled.then_some(())
    }

    /// What computes a loose access's address, if a batch can do that for all its iterations first.
    fn slice_of(&self, access: Value) -> Option<HashSet<Value>> {
        let (survey, region) = (self.survey, self.survey.region);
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
                Op::Load if !survey.memory.is_constant(value.operand(0)) => {
                    let (index, load) = survey.find(value)?;
                    (self.motion.hoisted[index]
                        && load.is_movable
                        && !survey.streams[index].is_written())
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

    fn lift_loose_loads(&mut self) {
        let survey = self.survey;
        let written: Vec<usize> = (0..survey.streams.len())
            .filter(|&index| survey.streams[index].is_written())
            .collect();
        for &load in survey
            .loose
            .iter()
            .filter(|load| load.op() == Op::Load && load.is_plain_access())
        {
            let is_candidate =
                survey.region.always_runs(load) && survey.memory.may_be_global(load.operand(0));
            let Some(slice) = self.slice_of(load).filter(|_| is_candidate) else {
                continue;
            };
            let before = self.motion.clone();
            let passes_loose = self
                .loose_writers
                .clone()
                .into_iter()
                .all(|writer| self.are_proved_apart(Party::Loose(load), Party::Loose(writer)));
            if passes_loose
                && written
                    .iter()
                    .all(|&index| self.keep_apart(index, Party::Loose(load)))
            {
                self.motion.slice.extend(slice);
                self.motion.early.insert(load);
            } else {
                self.motion = before;
            }
        }
    }
}

impl Motion {
    /// Whether the fast copy relies on a stream's addresses.
    pub fn uses(&self, stream: usize) -> bool {
        self.hoisted[stream] || self.sunk[stream] || self.tests(stream)
    }

    /// Whether a stream's span is compared with something.
    pub fn tests(&self, stream: usize) -> bool {
        self.apart.iter().any(|&(a, b)| a == stream || b == stream)
            || self.checks.iter().any(|&(_, with)| with == stream)
    }

    pub fn moves(&self, stream: usize, access: &Access) -> bool {
        access.is_movable
            && if access.writes {
                self.sunk[stream]
            } else {
                self.hoisted[stream]
            }
    }
}
