//! Issues a batch's other loads early: those whose addresses are loaded, and those under a branch.
//!
//! Each is made only if the original makes it, and at the same address, because its `slices` say both.
//! It gets the same value, because it passes no ordering point, and every write of the region misses
//! it: by a proof, by the guard, or by a check of its address before it is used.

use super::dependence::Party;
use super::facts::Facts;
use super::motion::{Early, Mover, comparable_address};
use crate::llvm::{Op, Value};
use crate::plan::limits::{MAX_DEPTH, MAX_PARTIES, MAX_ROUNDS};
use crate::plan::switches::Transform;

pub(crate) fn party_of(facts: &Facts, load: Value) -> Party {
    (facts.access(load)).map_or(Party::Loose(load), |(stream, _)| Party::Stream(stream))
}

impl Mover<'_> {
    pub fn lift_loads(&mut self) {
        let facts = self.facts;
        for &load in facts
            .region
            .instructions
            .iter()
            .filter(|at| at.op() == Op::Load)
        {
            let is_wanted = match facts.access(load) {
                None => facts.loose.contains(&load) && self.memory.may_be_global(load.operand(0)),
                Some((index, access)) => {
                    let is_held = !access.is_movable || self.motion.addressed.contains(&index);
                    is_held
                        && !self.motion.moves(index, access)
                        && !facts.streams[index].is_stationary()
                }
            };
            if is_wanted && load.is_plain_access() && self.motion.early.len() < MAX_PARTIES {
                let before = self.motion.clone();
                if self.lift(load, MAX_ROUNDS).is_none() {
                    self.motion = before;
                }
            }
        }
    }

    /// Lifts a load and those that it needs, in at most this many rounds, and returns its own.
    fn lift(&mut self, load: Value, rounds: usize) -> Option<usize> {
        if self.motion.deciding.contains(&load) {
            return Some(0);
        }
        if let Some(early) = self.motion.early.get(&load) {
            return Some(early.round);
        }
        let slicer = self.slicer();
        let slice = slicer.of(slicer.goals_of(load)).filter(|_| rounds > 0)?;
        let stream = self.facts.access(load).map(|(stream, _)| stream);
        let is_simple = !slice.is_predicated && slice.needed.is_empty() && stream.is_none();
        (is_simple || self.switches.allows(Transform::Gathers)).then_some(())?;
        let mut round = 1;
        for &needed in &slice.needed {
            round = round.max(self.lift(needed, rounds - 1)? + 1);
        }
        self.clear_way(load, true).then_some(())?;
        self.motion.addressed.extend(stream);
        let slice = slice.values;
        self.motion.early.insert(load, Early { round, slice });
        Some(round)
    }

    /// Arranges for a load to miss every write of the region, if there is a way.
    pub fn clear_way(&mut self, load: Value, may_check: bool) -> bool {
        let (facts, own) = (self.facts, party_of(self.facts, load));
        let writers = self.dependences.loose_writers.clone();
        let may_check = may_check && self.may_check() && comparable_address(load).is_some();
        let mut written = (0..facts.streams.len()).filter(|&each| facts.streams[each].is_written());
        self.dependences.passes_orderings(Party::Loose(load))
            && (writers.into_iter()).all(|writer| self.are_proved_apart(own, Party::Loose(writer)))
            && written.all(|other| match facts.access(load) {
                Some((index, access)) if index == other => {
                    self.dependences.misses_own_stores(index, access, MAX_DEPTH)
                }
                _ if self.are_proved_apart(own, Party::Stream(other)) => true,
                Some((index, _)) => self.test_apart(index, other),
                None => {
                    self.motion
                        .checks
                        .extend(may_check.then_some((load, other)));
                    may_check
                }
            })
    }
}
