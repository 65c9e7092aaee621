//! Grants the moves that a schedule wishes for, as far as they are legal: loads to the start of a
//! batch, stores to its end.
//!
//! An access may pass only those that it does not depend on. Where `dependence` has no proof, the
//! guard compares the spans of two streams. An access whose address depends on loaded data is compared
//! with the stream's span in each batch, before anything is stored.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::dependence::{Dependences, Party};
use super::facts::Facts;
use super::guard::decided_apart;
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Source;
use crate::analysis::streams::Access;
use crate::llvm::{Op, Value};
use crate::plan::policy::Policy;

/// For each stream, whether its loads should go first and whether its stores should go last.
pub(crate) struct Wishes {
    pub hoisted: Vec<bool>,
    pub sunk: Vec<bool>,
}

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

struct Mover<'a> {
    memory: &'a Memory<'a>,
    policy: &'a Policy,
    facts: &'a Facts,
    dependences: Dependences<'a>,
    motion: Motion,
}

pub(crate) fn grant(memory: &Memory<'_>, policy: &Policy, facts: &Facts, wishes: Wishes) -> Motion {
    let mut mover = Mover {
        memory,
        policy,
        facts,
        dependences: Dependences::new(memory, facts),
        motion: Motion {
            hoisted: wishes.hoisted,
            sunk: wishes.sunk,
            ..Motion::default()
        },
    };
    mover.respect_own_streams();
    while mover.separate().is_none() {}
    mover.lift_loose_loads();
    mover.motion
}

impl Mover<'_> {
    fn respect_own_streams(&mut self) {
        let may_publish = self.dependences.may_publish();
        for (index, stream) in self.facts.streams.iter().enumerate() {
            let clash = |later: &Access| self.dependences.clash(index, later);
            let stores_clash = stream.stores().find_map(clash).is_some();
            if let Some(store) = stream
                .loads()
                .filter(|load| load.is_movable)
                .find_map(clash)
            {
                self.block_loads(index, store);
            }
            self.motion.hoisted[index] &= stream.loads().any(|load| load.is_movable);
            self.motion.sunk[index] &= !may_publish
                && !stores_clash
                && stream.is_written()
                && stream.accesses.iter().all(|access| {
                    access.is_movable && (access.writes || self.motion.hoisted[index])
                });
        }
    }

    fn block_loads(&mut self, stream: usize, by: Value) {
        if std::mem::take(&mut self.motion.hoisted[stream]) {
            self.motion.blocked.push((stream, by));
        }
        self.motion.sunk[stream] = false;
    }

    fn are_proved_apart(&mut self, a: Party, b: Party) -> bool {
        let proof = self.dependences.proof(a, b);
        self.motion.source = self.motion.source.max(proof);
        proof.is_some()
    }

    /// Arranges for a stream and another party to be known apart, if there is a way.
    fn keep_apart(&mut self, index: usize, other: Party) -> bool {
        let facts = self.facts;
        if self.are_proved_apart(Party::Stream(index), other) {
            return true;
        }
        match other {
            _ if !self.policy.tests_overlap => false,
            Party::Stream(other) => {
                let (a, b) = (&facts.streams[index], &facts.streams[other]);
                // Two columns of one matrix interleave, so their spans would always overlap.
                let interleave = a.base.is_some()
                    && a.base == b.base
                    && a.stride == b.stride
                    && !a.unit.is_zero();
                let may_pass = !interleave
                    && decided_apart(&facts.atoms, &facts.spans[index], &facts.spans[other])
                        != Some(false);
                self.motion
                    .apart
                    .extend(may_pass.then_some((index.min(other), index.max(other))));
                may_pass
            }
            Party::Loose(access) => self
                .dependences
                .slice_of(access, &self.motion.hoisted)
                .is_some_and(|slice| {
                    self.motion.slice.extend(slice);
                    self.motion.checks.insert((access, index));
                    true
                }),
        }
    }

    /// Finds what all moves need. Where one cannot be had, gives that move up and returns `None`.
    fn separate(&mut self) -> Option<()> {
        let facts = self.facts;
        let position = |instruction: Value| facts.region.position(instruction);
        let is_loop = facts.is_loop();
        (self.motion.apart, self.motion.checks, self.motion.slice) = Default::default();
        let parties = self.dependences.parties();
        let parties: Vec<_> = parties
            .map(|party| (party, self.dependences.members(party)))
            .collect();
        let mut is_settled = true;
        for (index, stream) in facts.streams.iter().enumerate() {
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

    fn lift_loose_loads(&mut self) {
        let facts = self.facts;
        let written: Vec<usize> = (0..facts.streams.len())
            .filter(|&index| facts.streams[index].is_written())
            .collect();
        for &load in facts
            .loose
            .iter()
            .filter(|load| load.op() == Op::Load && load.is_plain_access())
        {
            let is_candidate =
                facts.region.always_runs(load) && self.memory.may_be_global(load.operand(0));
            let Some(slice) = self
                .dependences
                .slice_of(load, &self.motion.hoisted)
                .filter(|_| is_candidate)
            else {
                continue;
            };
            let before = self.motion.clone();
            let passes_loose = self
                .dependences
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
