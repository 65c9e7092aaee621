//! Checks that no moved access passes one that it may depend on.

use super::{Verdict, require};
use crate::analysis::aliasing::Memory;
use crate::llvm::{Op, Value};
use crate::plan::legality::dependence::{Dependences, Party};
use crate::plan::legality::facts::Facts;
use crate::plan::legality::guard::Guard;
use crate::plan::legality::licence::keeps_its_value;
use crate::plan::legality::motion::Motion;

struct Checker<'a> {
    facts: &'a Facts,
    motion: &'a Motion,
    passed: &'a Guard,
    dependences: Dependences<'a>,
}

pub(super) fn check(
    memory: &Memory<'_>,
    facts: &Facts,
    motion: &Motion,
    passed: &Guard,
) -> Verdict {
    let mut checker = Checker {
        facts,
        motion,
        passed,
        dependences: Dependences::new(memory, facts),
    };
    (0..facts.streams.len()).try_for_each(|stream| checker.stream(stream))?;
    motion
        .early
        .iter()
        .try_for_each(|&load| checker.early_load(load))?;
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
        let slice = self.dependences.slice_of(access, &self.motion.hoisted);
        slice.is_some_and(|slice| slice.is_subset(&self.motion.slice))
    }

    fn are_apart(&mut self, stream: usize, other: Party) -> bool {
        let is_tested = match other {
            Party::Stream(other) => {
                let (mut test, Facts { atoms, spans, .. }) = (Guard::default(), self.facts);
                test.apart(atoms, &spans[stream], &spans[other], String::new());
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

        let place = |at: Value| facts.region.position(at);
        let last_load = moved()
            .rfind(|access| !access.writes)
            .map(|load| load.instruction);
        let first_store = moved()
            .find(|access| access.writes)
            .map(|store| store.instruction);
        let is_passed = |&(at, writes): &(Value, bool)| {
            last_load.is_some_and(|load| writes && (facts.is_loop() || place(at) < place(load)))
                || first_store.is_some_and(|store| facts.is_loop() || place(at) > place(store))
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

    fn early_load(&mut self, load: Value) -> Verdict {
        let (facts, own) = (self.facts, Party::Loose(load));
        let is_movable =
            load.op() == Op::Load && load.is_plain_access() && facts.region.always_runs(load);
        require(
            is_movable && self.is_computed_first(load),
            "a load is issued before it is sure to run",
        )?;
        let mut writers = self.dependences.loose_writers.clone().into_iter();
        let mut written =
            (0..facts.streams.len()).filter(|&stream| facts.streams[stream].is_written());
        let is_clear = writers
            .all(|writer| self.dependences.proof(own, Party::Loose(writer)).is_some())
            && written.all(|stream| self.are_apart(stream, own));
        require(is_clear, "an access passes one that it may overlap")
    }
}
