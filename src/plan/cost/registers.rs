//! How many registers the fast copies of a function may use, and the bound that suits them.

use std::collections::HashSet;

use super::Loss;
use super::estimate::Estimate;
use super::model::Model;
use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::dominating_conditions;
use crate::analysis::occupancy;
use crate::analysis::pressure::Pressure;
use crate::analysis::region::{Assumed, Region};
use crate::analysis::summary::has_callees;
use crate::llvm::{Op, Value};
use crate::options::Guards;
use crate::plan::policy::Policy;
use crate::plan::room::{Bound, Constraints, LAUNCHABLE_REGISTERS};
use crate::plan::schedule::outline::Subject;

pub(crate) struct Registers {
    pressure: Pressure,
    /// What the function's own launch bounds, or the build, allow.
    limit: Option<i64>,
    /// Whether it is a kernel that may be given a bound: one that ptxas can meet without spills.
    is_boundable: bool,
    /// Whether it is such a kernel that, unchanged, is sure to do with the free registers.
    is_lean: bool,
}

impl Model {
    /// Whether a bound would make a kernel with this many live words spill, with nothing to tell.
    pub fn would_spill(&self, constraints: Constraints, live_words: i64) -> bool {
        !self.room.is_measured && constraints.limit().is_none() && live_words > self.modest_words
    }
}

impl Registers {
    pub fn new(model: &Model, memory: &Memory<'_>, limit: Option<i64>) -> Registers {
        let pressure = Pressure::new(memory);
        let peak = i64::from(pressure.peak());
        let is_boundable = memory.launch.is_some() && limit.is_none() && peak <= model.modest_words;
        Registers {
            is_boundable,
            is_lean: is_boundable
                && peak + model.overhead_words <= model.free_registers
                && !has_callees(memory.function),
            pressure,
            limit,
        }
    }

    /// The registers that the kernel can have with stock's occupancy, by the estimate.
    fn tier(&self, model: &Model) -> i64 {
        let likely = occupancy::resident_warps(self.peak() + model.overhead_words);
        occupancy::most_registers(likely)
            .max(model.free_registers)
            .min(self.limit.unwrap_or(i64::MAX))
    }

    /// The most words that `Estimate::needed_words` may come to in a loop.
    pub fn room(&self, estimate: Estimate<'_>, is_roomy: bool) -> i64 {
        let (model, memory) = (estimate.model, estimate.subject.memory);
        let registers = match () {
            _ if estimate.is_chosen() => return i64::MAX,
            // After a spill, smaller groups of lanes are better than none.
            _ if is_roomy && model.is_cautious() => {
                return self.roomy_registers(estimate) - 2 * model.overhead_words;
            }
            _ if is_roomy => self.roomy_registers(estimate),
            _ if memory.launch.is_none() => model.free_registers,
            // What turns out too large is tried again.
            _ if model.is_bold() && !estimate.subject.is_nested() => {
                self.tier(model) + model.overhead_words
            }
            _ if self.is_lean || model.room.is_measured => self.tier(model),
            // A tight limit leaves ptxas no slack: under 32, a row sum's full batch spills.
            _ if self.limit.is_some() => return self.tier(model) - model.overhead_words,
            _ => model.free_registers.max(self.peak() + model.overhead_words),
        };
        registers - model.least_overhead_words
    }

    fn roomy_registers(&self, estimate: Estimate<'_>) -> i64 {
        match !estimate.is_chosen()
            && estimate.rereads_rows()
            && self.peak() <= estimate.model.reread_words()
            && !estimate.may_cooperate()
        {
            true => estimate.model.reread_registers,
            false => LAUNCHABLE_REGISTERS,
        }
    }

    /// The words that a batch may load in a kernel that needs many registers anyway, if ptxas is asked.
    pub fn spare_words(&self, model: &Model) -> i64 {
        match model.is_bold() && self.tier(model) > model.free_registers {
            true => model.roomy_batch_words,
            false => 0,
        }
    }

    /// The words that may stay live through a whole loop, with stock's occupancy.
    pub fn lookahead_words(&self, model: &Model) -> i64 {
        let room = match self.limit {
            Some(_) => self.tier(model),
            None if self.is_lean => model.free_registers,
            None => 0,
        };
        (room - self.peak() - model.overhead_words).min(model.tight_batch_words)
    }

    /// The words that are live in a region before it is changed.
    pub fn taken(&self, region: &Region) -> i64 {
        let branches = region.instructions.iter().filter(|at| at.is_terminator());
        let ends = branches.chain(region.instructions.last());
        ends.map(|at| self.pressure.in_block(at.block()))
            .fold(0, u32::max)
            .into()
    }

    /// The values that are live from one iteration of an outermost loop to the next.
    pub fn outliving(&self, region: &Region) -> impl Iterator<Item = Value> {
        let live = region.cycle.map(|it| self.pressure.after_latch(it.latch));
        live.into_iter().flatten().copied()
    }

    pub fn peak(&self) -> i64 {
        self.pressure.peak().into()
    }

    /// The bound for a kernel with this many newly tagged loads, which ptxas is free to issue early.
    pub fn bound_for_tags(&self, model: &Model, tagged: usize, guards: Guards) -> Bound {
        match guards {
            _ if !self.is_boundable || tagged < model.many_tags => Bound::None,
            // With the other bound, ptxas would spill its large guards to stay at 32 registers.
            Guards::Always => Bound::Registers(LAUNCHABLE_REGISTERS),
            _ => Bound::LargestBlock,
        }
    }

    /// Holds a kernel to the free registers, if each region that changes has been found to fit them. Left
    /// alone, ptxas fills whatever the largest block allows: `kQuantize` of bitsandbytes took 60.
    pub fn capped(&self, model: &Model, policy: &Policy, wanted: Bound) -> Bound {
        let is_open = wanted <= Bound::LargestBlock
            && policy.choices.depth.is_none()
            && model.switches.lanes().is_none();
        match self.is_lean && is_open && !model.room.is_measured {
            true => Bound::Registers(model.free_registers),
            false => wanted,
        }
    }

    /// Whether a loop makes its kernel better off with many registers than with many threads.
    pub fn is_roomy(&self, estimate: Estimate<'_>, divergent: &HashSet<Value>) -> bool {
        estimate.facts().is_loop()
            && self.is_boundable
            && estimate.model.has_full_effort()
            && (estimate.model.has_few_threads
                || estimate.rereads_rows()
                || is_surely_long(estimate, divergent))
    }

    /// The bound that a copy needs if it keeps `added` more words live. `fits_room` is whether its
    /// batches stay within `room`.
    pub fn bound(
        &self,
        estimate: Estimate<'_>,
        added: i64,
        fits_room: bool,
        is_roomy: bool,
    ) -> Result<Bound, Loss> {
        let (
            model,
            Subject {
                memory,
                policy,
                facts,
                ..
            },
        ) = (estimate.model, estimate.subject);
        let (needed, overhead) = (self.taken(&facts.region) + added, model.overhead_words);
        let (is_kernel, is_measured) = (memory.launch.is_some(), model.room.is_measured);
        let (is_chosen, is_modest) = (estimate.is_chosen(), needed <= model.modest_words);
        let is_forced = policy.guards == Guards::Always && needed <= self.peak() + overhead;
        let subroutine = if estimate.calls_subroutine() {
            model.subroutine_words
        } else {
            0
        };
        let bound = match self.limit {
            _ if !is_kernel => {
                (needed <= model.callee_words || is_chosen && is_modest || is_forced)
                    .then_some(Bound::None)
            }
            Some(limit) => (needed <= self.peak()
                || is_measured && facts.is_loop()
                || facts.is_loop() && fits_room && !is_chosen && self.peak() + overhead <= limit
                || (is_modest || is_chosen || added <= overhead)
                    && needed + subroutine <= limit - overhead)
                .then_some(Bound::None),
            None if is_roomy => Some(Bound::Registers(self.roomy_registers(estimate))),
            None if self.is_boundable && is_chosen && !is_modest => {
                Some(Bound::Registers(LAUNCHABLE_REGISTERS))
            }
            None if is_modest && self.peak() + overhead <= model.modest_words => Some(Bound::None),
            None if self.is_boundable && needed + overhead <= LAUNCHABLE_REGISTERS => {
                Some(Bound::LargestBlock)
            }
            None => (is_measured && (is_chosen || facts.is_loop() || added <= overhead))
                .then_some(Bound::None),
        };
        bound.ok_or(Loss::Registers {
            lacks_bounds: self.limit.is_none() && is_kernel && !is_measured,
        })
    }
}

/// What a bound is made from, past constant adjustments such as rounding down for unrolling.
fn origin(mut value: Value) -> Value {
    loop {
        value = match value.op() {
            Op::SExt | Op::ZExt | Op::Trunc | Op::Freeze => value.operand(0),
            Op::And | Op::Add | Op::Sub if value.operand(1).as_integer().is_some() => {
                value.operand(0)
            }
            _ => return value,
        };
    }
}

/// Whether a loop is long in every launch that fills the GPU: its length is a large constant, or
/// the same number that bounds the thread's index, as in a square matrix or an all-pairs sum.
fn is_surely_long(estimate: Estimate<'_>, divergent: &HashSet<Value>) -> bool {
    let Subject { memory, facts, .. } = estimate.subject;
    let is_divergent = |value: Value| divergent.contains(&value);
    // A gate may end the loop at once, so the count is only a limit. An assertion is expected to hold.
    let may_end = |gate: &Assumed| {
        let mut ways = gate.block.successors().into_iter();
        !ways.any(|block| memory.flow.is_dead_end(block))
    };
    if facts.trips.gates.iter().any(may_end) {
        return false;
    }
    if facts
        .atoms
        .bounds(&facts.trips.count)
        .is_some_and(|(least, _)| {
            least.saturating_mul(estimate.unrolling()) >= estimate.model.long_loop
        })
    {
        return true;
    }
    let lengths: Vec<Value> = facts
        .trips
        .lengths()
        .flat_map(|length| length.atoms())
        .filter_map(|id| facts.atoms.value(id))
        .map(origin)
        .collect();
    let conditions = dominating_conditions(memory, facts.region.guard_point().block());
    let bounds_threads = |&(comparison, _): &(Value, bool)| {
        let sides = comparison
            .predicate()
            .map(|_| [(0, 1), (1, 0)].map(|(a, b)| (comparison.operand(a), comparison.operand(b))));
        sides
            .into_iter()
            .flatten()
            .any(|(index, bound)| is_divergent(index) && lengths.contains(&origin(bound)))
    };
    !facts.trips.has_runtime_step()
        && !lengths.iter().any(|&length| is_divergent(length))
        && conditions.iter().any(bounds_threads)
}
