//! Grants the moves that a schedule wishes for, as far as they are legal: loads to the start of a
//! batch, stores to its end.
//!
//! An access may pass only those that it does not depend on. Where `dependence` has no proof, the
//! guard compares the spans of two streams. An access whose address depends on loaded data is compared
//! with the stream's span in each batch, before anything is stored.
//!
//! Where that is impossible too, a load still goes first, but what it has passed is a *spoiler*: an
//! ordering point, or a write whose address is known only in its turn. Once a spoiler has run (and, if
//! it has an address, met the stream's span), the batch's remaining loads of that stream are made again
//! in their own places. So a value that was loaded ahead is used only if nothing could have changed it.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::dependence::{Dependences, Party};
use super::facts::Facts;
use super::slices::{Goal, Slice, Slicer};
use super::{Illegal, columns};
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Source;
use crate::analysis::rounding::is_product;
use crate::analysis::streams::Access;
use crate::llvm::{Value, space};
use crate::plan::limits::MAX_DEPTH;
use crate::plan::policy::Policy;
use crate::plan::switches::{Switches, Transform};

/// For each stream, whether its loads should go first and whether its stores should go last.
pub(crate) struct Wishes {
    pub hoisted: Vec<bool>,
    pub sunk: Vec<bool>,
}

/// A load that is issued by itself, for all iterations of a batch, before their turns.
#[derive(Clone, Debug)]
pub(crate) struct Early {
    /// From one. The loads that its slice needs are in earlier rounds.
    pub round: usize,
    pub slice: HashSet<Value>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Motion {
    /// For each stream, whether its movable loads go first.
    pub hoisted: Vec<bool>,
    /// For each stream, whether its stores go last.
    pub sunk: Vec<bool>,
    /// Pairs of streams that the guard must show to be apart.
    pub apart: IndexSet<(usize, usize)>,
    /// Loose accesses, each with a stream that a batch must see it miss.
    pub checks: IndexSet<(Value, usize)>,
    /// What computes the addresses of the checked accesses that stay in place.
    pub slice: HashSet<Value>,
    pub early: IndexMap<Value, Early>,
    /// Each with a stream whose hoisted loads it may make stale.
    pub spoilers: IndexSet<(Value, usize)>,
    /// What decides the gates, with its loads.
    pub deciding: HashSet<Value>,
    /// The streams whose loads go even before the gates.
    pub read_ahead: IndexSet<usize>,
    /// The streams that have early or deciding loads.
    pub addressed: HashSet<usize>,
    /// Streams that stay in place, each with the instruction that it cannot pass.
    pub blocked: Vec<(usize, Value)>,
    /// The least certain source of the proofs that were used.
    pub source: Option<Source>,
}

pub(super) struct Mover<'a> {
    pub memory: &'a Memory<'a>,
    pub policy: &'a Policy,
    pub switches: Switches,
    pub facts: &'a Facts,
    pub dependences: Dependences<'a>,
    pub motion: Motion,
}

/// Fails if the gates cannot be decided ahead of time.
pub(crate) fn grant(
    memory: &Memory<'_>,
    policy: &Policy,
    switches: Switches,
    facts: &Facts,
    wishes: Wishes,
) -> Result<Motion, Illegal> {
    let mut mover = Mover {
        memory,
        policy,
        switches,
        facts,
        dependences: Dependences::new(memory, facts),
        motion: Motion {
            hoisted: wishes.hoisted,
            sunk: wishes.sunk,
            ..Motion::default()
        },
    };
    mover.hold_behind_gates()?;
    mover.respect_own_streams();
    while mover.separate().is_none() {}
    mover.decide_gates()?;
    mover.lift_loads();
    Ok(mover.motion)
}

/// The address of an access, if it can be compared with a span.
pub(crate) fn comparable_address(access: Value) -> Option<Value> {
    let is_flat = |pointer: &Value| {
        matches!(
            pointer.ty().address_space(),
            Some(space::GENERIC | space::GLOBAL)
        )
    };
    access.address().filter(is_flat)
}

/// Whether a spoiler spoils only what its address meets.
pub(crate) fn is_aimed(spoiler: Value) -> bool {
    spoiler.is_plain_access() && comparable_address(spoiler).is_some()
}

/// The slice of an address that is checked first of all. Until then, a loose store may have made
/// loaded values stale.
pub(crate) fn slice_to_check(
    slicer: Slicer<'_>,
    has_loose_writers: bool,
    access: Value,
) -> Option<Slice> {
    let slice = slicer.of(vec![Goal::Value(comparable_address(access)?)])?;
    let is_safe = !has_loose_writers || !slice.may_trap;
    (is_safe && slice.needed.is_empty() && !slice.is_predicated).then_some(slice)
}

/// Whether the loads of a stream can be made again in their places. None takes its value from a store
/// of the batch, and the branch around it parts no product from a user.
pub(crate) fn can_reload(facts: &Facts, dependences: &Dependences<'_>, index: usize) -> bool {
    let stream = &facts.streams[index];
    let parts_a_product = |load: Value| {
        let before = load.block().instructions().take_while(|&at| at != load);
        let is_after = |user: Value| user.block() == load.block() && load.comes_before(user);
        { before }.any(|at| is_product(at) && at.users().any(is_after))
    };
    facts.is_loop()
        && !stream.is_stationary()
        && stream.loads().filter(|load| load.is_movable).all(|load| {
            dependences.misses_own_stores(index, load, MAX_DEPTH)
                && !parts_a_product(load.instruction)
        })
}

impl Mover<'_> {
    pub fn slicer(&self) -> Slicer<'_> {
        Slicer {
            memory: self.memory,
            facts: self.facts,
            motion: &self.motion,
        }
    }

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
        self.motion.spoilers.retain(|&(_, of)| of != stream);
    }

    pub fn are_proved_apart(&mut self, a: Party, b: Party) -> bool {
        let proof = self.dependences.proof(a, b);
        self.motion.source = self.motion.source.max(proof);
        proof.is_some()
    }

    /// Has the guard show two streams apart, if it can.
    pub fn test_apart(&mut self, index: usize, other: usize) -> bool {
        let (a, b) = (index.min(other), index.max(other));
        let may_pass = self.may_check()
            && (self.switches.allows(Transform::Columns)
                || columns::pitch(self.facts, a, b).is_none())
            && !columns::apart(self.facts, a, b, String::new()).is_hopeless;
        self.motion.apart.extend(may_pass.then_some((a, b)));
        may_pass
    }

    pub fn may_check(&self) -> bool {
        self.policy.tests_overlap && self.facts.has_tight_spans()
    }

    /// Arranges for a stream and another party to be known apart, if there is a way.
    fn keep_apart(&mut self, index: usize, other: Party) -> bool {
        if self.are_proved_apart(Party::Stream(index), other) {
            return true;
        }
        match other {
            Party::Stream(other) => self.test_apart(index, other),
            Party::Loose(access) => {
                let has_writers = !self.dependences.loose_writers.is_empty();
                let slice = slice_to_check(self.slicer(), has_writers, access);
                slice.filter(|_| self.may_check()).is_some_and(|slice| {
                    self.motion.slice.extend(slice.values);
                    self.motion.checks.insert((access, index));
                    true
                })
            }
        }
    }

    /// Lets a stream's loads pass `by`, at the price of loading again after it. Returns whether that
    /// is news, which may undo what was settled.
    fn spoil(&mut self, index: usize, by: Value) -> bool {
        let is_rare = match is_aimed(by) {
            true => self.may_check(),
            false => !self.facts.region.always_runs(by),
        };
        let is_allowed = self.switches.allows(Transform::Branches)
            && !self.motion.read_ahead.contains(&index)
            && can_reload(self.facts, &self.dependences, index);
        if !is_rare || !is_allowed {
            self.block_loads(index, by);
            return true;
        }
        self.motion.sunk[index] = false;
        let was_steady = !self.motion.may_go_stale(index);
        self.motion.spoilers.insert((by, index));
        was_steady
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
            for &ordering in &facts.orderings {
                if self.motion.hoisted[index]
                    && !self.dependences.passes_orderings(Party::Stream(index))
                {
                    is_settled &= !self.spoil(index, ordering);
                }
            }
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
                let passed_store = members.iter().find(|&&(at, writes)| {
                    writes
                        && (is_loop || position(at) < last_load)
                        && !self.motion.spoilers.contains(&(at, index))
                });
                if let Some(&(store, _)) = passed_store.filter(|_| self.motion.hoisted[index])
                    && !self.keep_apart(index, *other)
                {
                    match other {
                        Party::Loose(_) => is_settled &= !self.spoil(index, store),
                        Party::Stream(_) => {
                            self.block_loads(index, store);
                            is_settled = false;
                        }
                    }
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
}

impl Motion {
    /// Whether the fast copy relies on a stream's addresses.
    pub fn uses(&self, stream: usize) -> bool {
        self.hoisted[stream]
            || self.sunk[stream]
            || self.addressed.contains(&stream)
            || self.tests(stream)
    }

    /// Whether a stream's span is compared with something.
    pub fn tests(&self, stream: usize) -> bool {
        self.apart.iter().any(|&(a, b)| a == stream || b == stream) || self.watches(stream)
    }

    /// Whether batches compare addresses with a stream's span.
    pub fn watches(&self, stream: usize) -> bool {
        self.checks.iter().any(|&(_, with)| with == stream)
            || self
                .spoilers
                .iter()
                .any(|&(by, of)| of == stream && is_aimed(by))
    }

    pub fn may_go_stale(&self, stream: usize) -> bool {
        self.spoilers.iter().any(|&(_, of)| of == stream)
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
