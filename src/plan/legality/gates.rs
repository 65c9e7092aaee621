//! Batches of a loop that may end on loaded data, such as a search, or one with an assertion.
//!
//! A batch first asks its gates, in the original's order, and makes the loads that decide them as it
//! goes: each after the gates before it have passed, and past no write that may reach it. If one
//! fails, nothing has been stored, and the original runs from the start of the batch. If all pass, its
//! iterations are sure to run, and everything else holds as in a counted loop.
//!
//! So nothing is read that the original would not, unless the user asks to *read ahead*. A deciding
//! stream is then loaded before the gates, as one aligned vector that holds bytes which the original
//! is sure to read. No page ends inside such a vector, so it cannot fault; its other bytes count only
//! once the gates before them have passed.

use std::collections::HashSet;

use super::Illegal;
use super::facts::Facts;
use super::motion::{Motion, Mover};
use super::pieces::Piece;
use super::slices::{Goal, Slicer};
use crate::analysis::aliasing::Memory;
use crate::analysis::roots::Root;
use crate::analysis::rounding::is_fusable;
use crate::llvm::{Op, Value};
use crate::plan::switches::Transform;

/// What decides a region's gates, and the loads in that which are not read ahead.
pub(crate) fn deciding(slicer: Slicer<'_>) -> Option<(HashSet<Value>, Vec<Value>)> {
    // Nothing but what is read ahead has been loaded when the gates are asked.
    let mut before = slicer.motion.clone();
    for (index, is_hoisted) in before.hoisted.iter_mut().enumerate() {
        *is_hoisted &= slicer.motion.read_ahead.contains(&index);
    }
    let slicer = Slicer {
        motion: &before,
        ..slicer
    };
    let gates = slicer.facts.trips.gates.iter();
    let mut goals: Vec<Goal> = gates
        .flat_map(|gate| [Goal::Value(gate.condition), Goal::Reached(gate.block)])
        .collect();
    let mut loads: Vec<Value> = Vec::new();
    loop {
        let mut slice = slicer.of(goals.clone())?;
        slice.needed.retain(|load| !loads.contains(load));
        if slice.needed.is_empty() {
            slice.values.extend(&loads);
            return Some((slice.values, loads));
        }
        goals.extend(slice.needed.iter().flat_map(|&load| slicer.goals_of(load)));
        loads.extend(slice.needed);
    }
}

/// Whether the gates before an instruction must have passed when it runs.
pub(crate) fn must_wait(motion: &Motion, facts: &Facts, instruction: Value) -> bool {
    match facts.access(instruction) {
        Some((stream, _)) => !motion.read_ahead.contains(&stream),
        // Gates end a block, which must not come between a product and its users.
        None => {
            is_fusable(instruction) || !instruction.is_speculatable() && instruction.op() != Op::Phi
        }
    }
}

/// Whether the original reads the first iteration's bytes of a stream as soon as it enters the loop.
pub(crate) fn is_certain(facts: &Facts, stream: usize) -> bool {
    let mut loads = facts.streams[stream].loads().filter(|load| load.is_movable);
    loads.all(|load| facts.region.is_certain(load.instruction))
}

/// Whether an access is into no variable. LLVM knows where those end, and would take a load past that
/// for impossible.
fn has_no_size(memory: &Memory<'_>, load: Value) -> bool {
    let roots = memory.roots.of(load.operand(0));
    roots
        .iter()
        .all(|root| !matches!(root, Root::Variable(_) | Root::Shared | Root::Private))
}

/// Whether a deciding stream could be read ahead, if the user asked.
pub(crate) fn may_read_ahead(memory: &Memory<'_>, facts: &Facts, index: usize) -> bool {
    let stream = &facts.streams[index];
    stream
        .stride
        .as_constant()
        .is_some_and(|stride| stride != 0)
        && stream
            .accesses
            .iter()
            .all(|access| access.is_movable && !access.writes)
        && is_certain(facts, index)
        && has_no_size(memory, stream.first())
}

/// Whether a piece of a stream that is read ahead cannot fault.
pub(crate) fn is_readable(facts: &Facts, stream: usize, row: i64, piece: &Piece) -> bool {
    let holds_first = facts.streams[stream].loads().any(|load| {
        let is_inside =
            piece.offset <= load.offset && load.offset + load.size <= piece.offset + piece.size;
        facts.region.is_certain(load.instruction) && load.lane == row && is_inside
    });
    holds_first && (!piece.is_wide() || piece.alignment as i64 >= piece.size)
}

impl Mover<'_> {
    fn undecided(&self) -> Illegal {
        Illegal::UnknownExit(self.facts.trips.gates[0].block.terminator())
    }

    /// Keeps in place the streams that decide a gate, and those that would be loaded before the loop.
    pub fn hold_behind_gates(&mut self) -> Result<(), Illegal> {
        let facts = self.facts;
        if facts.trips.gates.is_empty() {
            return Ok(());
        }
        let (_, loads) = deciding(self.slicer()).ok_or(self.undecided())?;
        for (index, stream) in facts.streams.iter().enumerate() {
            let decides = stream.loads().any(|load| loads.contains(&load.instruction));
            let reads_ahead = self.switches.forces(Transform::ReadAhead)
                && may_read_ahead(self.memory, facts, index);
            if decides && reads_ahead {
                self.motion.read_ahead.insert(index);
            } else if decides || stream.is_stationary() && !is_certain(facts, index) {
                self.motion.hoisted[index] = false;
            }
        }
        Ok(())
    }

    pub fn decide_gates(&mut self) -> Result<(), Illegal> {
        if self.facts.trips.gates.is_empty() {
            return Ok(());
        }
        let hoisted = &self.motion.hoisted;
        self.motion.read_ahead.retain(|&stream| hoisted[stream]);
        let (values, mut loads) = deciding(self.slicer()).ok_or(self.undecided())?;
        let ahead = self.motion.read_ahead.iter();
        loads.extend(
            ahead
                .flat_map(|&stream| self.facts.streams[stream].loads())
                .map(|load| load.instruction),
        );
        for load in loads {
            self.clear_way(load, false)
                .then_some(())
                .ok_or(self.undecided())?;
            let stream = self.facts.access(load).map(|(stream, _)| stream);
            self.motion.addressed.extend(stream);
        }
        self.motion.deciding = values;
        Ok(())
    }
}
