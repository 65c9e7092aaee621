//! How many registers the fast copies of a function may use, and how ptxas is held to that.

use super::cost;
use super::refusal::Refusal;
use super::room::{Effort, Room};
use super::survey::{Context, Survey};
use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::dominating_conditions;
use crate::analysis::pressure::Pressure;
use crate::llvm::{Op, Value};
use crate::options::Guards;

/// What a kernel without launch bounds must tell ptxas, so that it launches as before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    None,
    /// Blocks may be of the largest size. ptxas then still saves registers where it can.
    LargestBlock,
    /// This many registers, which the largest block can have. ptxas uses them to keep loads in flight.
    Registers(i64),
}

pub struct Registers {
    pressure: Pressure,
    /// What the function's own launch bounds allow.
    limit: Option<i64>,
    /// Whether it is a kernel that may be given a bound: one that ptxas can meet without spills.
    is_boundable: bool,
    pub(crate) room: Room,
}

impl Registers {
    pub fn new(memory: &Memory<'_>, limit: Option<i64>) -> Registers {
        let pressure = Pressure::new(memory);
        log::trace!("{}: {} live words", memory.function.name(), pressure.peak());
        Registers {
            is_boundable: memory.launch.is_some()
                && limit.is_none()
                && i64::from(pressure.peak()) <= cost::MODEST_WORDS,
            pressure,
            limit,
            room: Room::default(),
        }
    }

    /// The words that are live in a region before it is changed.
    pub fn taken(&self, survey: &Survey<'_>) -> i64 {
        let branches = survey
            .region
            .instructions
            .iter()
            .filter(|at| at.is_terminator());
        branches
            .chain(survey.region.instructions.last())
            .map(|at| self.pressure.in_block(at.block()))
            .max()
            .unwrap_or(0)
            .into()
    }

    pub fn peak(&self) -> i64 {
        self.pressure.peak().into()
    }

    /// The bound for a kernel with this many newly tagged loads, which ptxas is free to issue early.
    pub fn bound_for_tags(&self, tagged: usize, guards: Guards) -> Bound {
        match guards {
            _ if !self.is_boundable || tagged < cost::MANY_TAGS => Bound::None,
            // With the other bound, ptxas would spill its large guards to stay at 32 registers.
            Guards::Always => Bound::Registers(cost::REGISTERS),
            _ => Bound::LargestBlock,
        }
    }

    /// Whether a loop makes its kernel better off with many registers than with many threads.
    pub fn is_roomy(&self, context: &Context<'_>, survey: &Survey<'_>) -> bool {
        let is_long = || is_surely_long(survey, |value| context.divergent.contains(&value));
        survey.region.cycle.is_some()
            && self.is_boundable
            && self.room.effort == Effort::Full
            && (cost::rereads_rows(survey) || is_long())
    }

    /// The bound that a copy needs if it keeps `added` more words live.
    pub fn bound(&self, survey: &Survey<'_>, added: i64, is_roomy: bool) -> Result<Bound, Refusal> {
        let needed = self.taken(survey) + added;
        let is_measured = self.room.is_measured;
        let is_chosen = survey.policy.choices.depth.is_some();
        let is_modest = needed <= cost::MODEST_WORDS;
        let is_forced =
            survey.policy.guards == Guards::Always && needed <= self.peak() + cost::OVERHEAD_WORDS;
        let bound = match self.limit {
            _ if survey.memory.launch.is_none() => {
                (needed <= cost::CALLEE_WORDS || is_chosen && is_modest || is_forced)
                    .then_some(Bound::None)
            }
            Some(limit) => (needed <= self.peak()
                || (is_modest || is_chosen || added <= cost::OVERHEAD_WORDS)
                    && needed + cost::subroutine_words(survey) <= limit - cost::OVERHEAD_WORDS)
                .then_some(Bound::None),
            None if is_roomy
                && !is_chosen
                && cost::rereads_rows(survey)
                && self.peak() <= cost::REREAD_WORDS =>
            {
                Some(Bound::Registers(cost::REREAD_REGISTERS))
            }
            None if is_roomy || self.is_boundable && is_chosen && !is_modest => {
                Some(Bound::Registers(cost::REGISTERS))
            }
            None if is_modest && self.peak() + cost::OVERHEAD_WORDS <= cost::MODEST_WORDS => {
                Some(Bound::None)
            }
            None if self.is_boundable && needed + cost::OVERHEAD_WORDS <= cost::REGISTERS => {
                Some(Bound::LargestBlock)
            }
            None => {
                (is_measured && (is_chosen || added <= cost::OVERHEAD_WORDS)).then_some(Bound::None)
            }
        };
        bound.ok_or(Refusal::Registers {
            lacks_bounds: self.limit.is_none() && survey.memory.launch.is_some() && !is_measured,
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
fn is_surely_long(survey: &Survey<'_>, is_divergent: impl Fn(Value) -> bool) -> bool {
    if survey
        .atoms
        .bounds(&survey.trips.count)
        .is_some_and(|(least, _)| least.saturating_mul(cost::unrolling(survey)) >= cost::LONG_LOOP)
    {
        return true;
    }
    let lengths: Vec<Value> = survey
        .trips
        .lengths()
        .flat_map(|length| length.atoms())
        .filter_map(|id| survey.atoms.value(id))
        .map(origin)
        .collect();
    let conditions = dominating_conditions(survey.memory, survey.region.guard_point().block());
    let bounds_threads = |&(comparison, _): &(Value, bool)| {
        let sides = comparison
            .predicate()
            .map(|_| [(0, 1), (1, 0)].map(|(a, b)| (comparison.operand(a), comparison.operand(b))));
        sides
            .into_iter()
            .flatten()
            .any(|(index, bound)| is_divergent(index) && lengths.contains(&origin(bound)))
    };
    !survey.trips.has_runtime_step()
        && !lengths.iter().any(|&length| is_divergent(length))
        && conditions.iter().any(bounds_threads)
}
