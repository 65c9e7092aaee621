//! Checks that no moved access passes one that it may depend on.

use super::{Verdict, require};
use crate::llvm::{Op, Value};
use crate::plan::legality::dependence::{Dependences, Party};
use crate::plan::legality::facts::Facts;
use crate::plan::legality::gathers::party_of;
use crate::plan::legality::guard::Guard;
use crate::plan::legality::licence::keeps_its_value;
use crate::plan::legality::motion::{Early, Motion, can_reload, is_aimed, slice_to_check};
use crate::plan::legality::slices::Slicer;
use crate::plan::legality::{Grounds, columns, gates};
use crate::plan::limits::MAX_DEPTH;
use crate::plan::switches::Transform;

struct Checker<'a> {
    facts: &'a Facts,
    motion: &'a Motion,
    passed: &'a Guard,
    slicer: Slicer<'a>,
    dependences: Dependences<'a>,
}

pub(super) fn check(
    grounds: Grounds<'_>,
    facts: &Facts,
    motion: &Motion,
    passed: &Guard,
) -> Verdict {
    let memory = grounds.memory;
    let mut checker = Checker {
        facts,
        motion,
        passed,
        slicer: Slicer {
            memory,
            facts,
            motion,
        },
        dependences: Dependences::new(memory, facts),
    };
    (0..facts.streams.len()).try_for_each(|stream| checker.stream(stream))?;
    (motion.early.iter()).try_for_each(|(&load, early)| checker.early_load(load, early))?;
    require(
        motion.read_ahead.is_empty() || grounds.switches.forces(Transform::ReadAhead),
        "a stream is read ahead unasked",
    )?;
    let mut ahead = motion.read_ahead.iter();
    require(
        ahead.all(|&stream| gates::may_read_ahead(memory, facts, stream)),
        "a load reads ahead where memory may end",
    )?;
    checker.gates()?;
    let mut checked = motion.checks.iter();
    require(
        checked.all(|&(access, _)| checker.is_computed_first(access)),
        "a checked address is not known in time",
    )?;
    let mut presumed = facts.presumed.iter();
    require(
        presumed.all(|&load| keeps_its_value(memory, facts, motion, load)),
        "the guard loads a value that may change",
    )
}

impl Checker<'_> {
    fn has_span(&self, stream: usize) -> bool {
        self.passed.implies(&self.facts.exact[stream])
            && self.passed.implies(&self.facts.bounded[stream])
    }

    fn is_computed_first(&self, access: Value) -> bool {
        let has_writers = !self.dependences.loose_writers.is_empty();
        self.motion.early.contains_key(&access)
            || slice_to_check(self.slicer, has_writers, access)
                .is_some_and(|slice| slice.values.is_subset(&self.motion.slice))
    }

    fn are_apart(&mut self, stream: usize, other: Party) -> bool {
        let is_tested = match other {
            Party::Stream(other) => {
                let (a, b) = (stream.min(other), stream.max(other));
                let test = columns::apart(self.facts, a, b, String::new());
                self.passed.implies(&test) && self.has_span(other)
            }
            Party::Loose(access) => self.motion.checks.contains(&(access, stream)),
        };
        is_tested && self.has_span(stream)
            || self
                .dependences
                .proof(Party::Stream(stream), other)
                .is_some()
    }

    fn stream(&mut self, index: usize) -> Verdict {
        let (facts, motion, stream) = (self.facts, self.motion, &self.facts.streams[index]);
        require(
            !motion.uses(index) || self.passed.implies(&facts.exact[index]),
            "an address is not tested for wrapping",
        )?;
        let moved = || {
            stream
                .accesses
                .iter()
                .filter(|access| motion.moves(index, access))
        };
        let meets_own = moved().any(|access| self.dependences.clash(index, access).is_some());
        require(!meets_own, "an access passes a store of its own stream")?;
        let goes_whole =
            moved().count() == stream.accesses.len() && !self.dependences.may_publish();
        require(
            !motion.sunk[index] || goes_whole,
            "a store is put off that may be read",
        )?;

        let is_spoiler = |at: Value| motion.spoilers.contains(&(at, index));
        let mut spoilers = motion.spoilers.iter().filter(|&&(_, of)| of == index);
        let is_watched = spoilers.all(|&(by, _)| !is_aimed(by) || self.has_span(index));
        let can_recover =
            || is_watched && !motion.sunk[index] && can_reload(facts, &self.dependences, index);
        require(
            !motion.may_go_stale(index) || can_recover(),
            "a stale load cannot be made again",
        )?;
        require(
            moved().count() == 0
                || self.dependences.passes_orderings(Party::Stream(index))
                || facts.orderings.iter().all(|&at| is_spoiler(at)),
            "an access passes an ordering point",
        )?;

        let place = |at: Value| facts.region.position(at);
        let last_load = moved()
            .rfind(|access| !access.writes)
            .map(|load| load.instruction);
        let first_store = moved()
            .find(|access| access.writes)
            .map(|store| store.instruction);
        let is_passed = |&(at, writes): &(Value, bool)| {
            last_load.is_some_and(|load| {
                writes && !is_spoiler(at) && (facts.is_loop() || place(at) < place(load))
            }) || first_store.is_some_and(|store| facts.is_loop() || place(at) > place(store))
        };
        let mut others = self
            .dependences
            .parties()
            .filter(|&other| other != Party::Stream(index));
        let is_clear = others.all(|other| {
            !self.dependences.members(other).iter().any(is_passed) || self.are_apart(index, other)
        });
        require(is_clear, "an access passes one that it may overlap")
    }

    fn early_load(&mut self, load: Value, early: &Early) -> Verdict {
        let motion = self.motion;
        let is_earlier = |needed: &Value| {
            motion.deciding.contains(needed)
                || motion
                    .early
                    .get(needed)
                    .is_some_and(|it| it.round < early.round)
        };
        let slice = (load.op() == Op::Load && load.is_plain_access())
            .then(|| self.slicer.of(self.slicer.goals_of(load)));
        let is_known = slice.flatten().is_some_and(|slice| {
            slice.values.is_subset(&early.slice) && slice.needed.iter().all(is_earlier)
        });
        require(
            is_known && early.round > 0,
            "a load is issued before it is sure to run",
        )?;
        self.misses_all_writes(load, true)
    }

    fn gates(&mut self) -> Verdict {
        let (facts, motion) = (self.facts, self.motion);
        if facts.trips.gates.is_empty() {
            return require(
                motion.deciding.is_empty() && motion.read_ahead.is_empty(),
                "a gate is not asked",
            );
        }
        let found = gates::deciding(self.slicer).filter(|(values, _)| *values == motion.deciding);
        let (_, mut loads) = found.ok_or(super::Violation("a gate is not asked"))?;
        let ahead = motion
            .read_ahead
            .iter()
            .flat_map(|&stream| facts.streams[stream].loads());
        loads.extend(ahead.map(|load| load.instruction));
        (loads.into_iter()).try_for_each(|load| self.misses_all_writes(load, false))
    }

    fn misses_all_writes(&mut self, load: Value, may_be_checked: bool) -> Verdict {
        let (facts, own) = (self.facts, party_of(self.facts, load));
        let mut writers = self.dependences.loose_writers.clone().into_iter();
        let mut written =
            (0..facts.streams.len()).filter(|&stream| facts.streams[stream].is_written());
        let is_clear = self.dependences.passes_orderings(Party::Loose(load))
            && facts
                .access(load)
                .is_none_or(|(stream, _)| self.motion.uses(stream))
            && writers.all(|writer| self.dependences.proof(own, Party::Loose(writer)).is_some())
            && written.all(|other| match facts.access(load) {
                Some((stream, access)) if stream == other => self
                    .dependences
                    .misses_own_stores(stream, access, MAX_DEPTH),
                None if !may_be_checked => {
                    self.dependences.proof(own, Party::Stream(other)).is_some()
                }
                _ => self.are_apart(other, own),
            });
        require(is_clear, "an access passes one that it may overlap")
    }
}
