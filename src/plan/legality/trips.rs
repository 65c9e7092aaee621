//! How many passes through a region are sure to run from start to end.
//!
//! Each branch that the copy takes for granted has a condition that is fixed, which the guard tests;
//! or one that a counter ends, which limits the count; or one on loaded data, which is a *gate*. The
//! count holds only as long as the gates pass, so each batch asks them first (`gates`).

use super::guard::{Guard, Test};
use crate::analysis::atoms::Atoms;
use crate::analysis::exits::{Gap, gap};
use crate::analysis::flow::conjuncts;
use crate::analysis::linear::{LARGE, Linear, Need};
use crate::analysis::poly::Poly;
use crate::analysis::region::{Assumed, Region};
use crate::analysis::streams::MAX_DISTANCE;
use crate::llvm::Value;

#[derive(Clone, Debug, Default)]
pub struct Trips {
    /// From zero to 2^30; one for a trace.
    pub count: Poly,
    pub needs: Vec<Need>,
    pub guard: Guard,
    /// The gaps that close, each with one if it is tested only at the end of an iteration.
    closing: Vec<(Gap, i64)>,
    /// In the region's order, each with one part of its branch's condition.
    pub(crate) gates: Vec<Assumed>,
}

const NO_EXIT: &str = "the checks on the way pass";

impl Trips {
    /// Fails with a branch whose outcome cannot be known in advance.
    pub fn find(
        region: &Region,
        linear: &mut Linear<'_>,
        atoms: &mut Atoms,
    ) -> Result<Trips, Value> {
        Trips::with_gates(region, linear, atoms, false)
    }

    pub(crate) fn with_gates(
        region: &Region,
        linear: &mut Linear<'_>,
        atoms: &mut Atoms,
        may_gate: bool,
    ) -> Result<Trips, Value> {
        let mut trips = Trips::counted(Poly::constant(if region.cycle.is_some() {
            MAX_DISTANCE
        } else {
            1
        }));
        for turn in &region.assumed {
            for (condition, outcome) in conjuncts(turn.condition, turn.outcome) {
                if let Some(fixed) = linear.fixed(condition) {
                    trips.guard.add(Test::Holds(fixed, outcome), NO_EXIT);
                    continue;
                }
                let branch = turn.block.terminator();
                let cycle = region.cycle.ok_or(branch)?;
                match gap(linear, atoms, cycle.header, condition, outcome) {
                    Some(gap) => trips.limit_by(atoms, gap, (turn.block == cycle.latch).into()),
                    None if may_gate => trips.gates.push(Assumed {
                        condition,
                        outcome,
                        ..*turn
                    }),
                    None => return Err(branch),
                }
            }
        }
        match region.cycle {
            Some(cycle) if !trips.is_counted() && trips.gates.is_empty() => {
                Err(cycle.latch.terminator())
            }
            _ => Ok(trips),
        }
    }

    /// Whether a counter ends the loop, if nothing else does.
    pub(crate) fn is_counted(&self) -> bool {
        !self.closing.is_empty()
    }

    fn limit_by(&mut self, atoms: &mut Atoms, gap: Gap, at_end: i64) {
        self.needs.extend(gap.needs.iter().cloned());
        if let Some(bits @ ..61) = gap.exact_bits {
            self.guard
                .within(atoms, &gap.start, (-LARGE, (1 << bits) - 1));
        }
        if gap
            .shrink
            .as_constant()
            .is_some_and(|by| (-MAX_DISTANCE..=0).contains(&by))
        {
            return self.guard.within(atoms, &gap.start, (1, LARGE));
        }
        self.guard.within(atoms, &gap.shrink, (0, MAX_DISTANCE));
        let open = atoms.max(gap.start.clone(), Poly::constant(0));
        // A count may be too low. That keeps a division by a variable to 32 bits, which is no call.
        let (most, step) = match gap.shrink.as_constant() {
            Some(_) => (LARGE, gap.shrink.clone()),
            None => {
                let step = atoms.max(gap.shrink.clone(), Poly::constant(1));
                (
                    3 * MAX_DISTANCE,
                    atoms.min(step, Poly::constant(MAX_DISTANCE)),
                )
            }
        };
        let open = atoms.min(open, Poly::constant(most));
        let passes = atoms.quotient_up(&open, &step).plus(at_end);
        self.count = atoms.min(self.count.clone(), passes);
        self.closing.push((gap, at_end));
    }

    /// A region that is known to run this often.
    pub(crate) fn counted(count: Poly) -> Trips {
        Trips {
            count,
            ..Trips::default()
        }
    }

    /// What is positive if the loop has at least `least` iterations. It needs no division.
    pub fn screen(&self, atoms: &Atoms, least: i64) -> Vec<Poly> {
        let gaps = self.closing.iter().filter(|(_, at_end)| least > *at_end);
        let left = gaps.map(|(gap, at_end)| &gap.start - &gap.shrink.times(least - 1 - at_end));
        left.filter(|left| atoms.bounds(left).is_none_or(|(low, _)| low < 1))
            .collect()
    }

    /// The distances that the loop's counters have to go.
    pub fn lengths(&self) -> impl Iterator<Item = &Poly> {
        self.closing.iter().map(|(gap, _)| &gap.start)
    }

    /// What each iteration takes from those distances.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &Poly> {
        self.closing.iter().map(|(gap, _)| &gap.shrink)
    }

    /// Whether the step is known only at run time, which keeps LLVM and ptxas from unrolling.
    pub fn has_runtime_step(&self) -> bool {
        self.closing
            .iter()
            .any(|(gap, _)| gap.shrink.as_constant().is_none())
    }

    /// Whether the loop has exits besides the one that counts.
    pub fn has_side_exits(&self) -> bool {
        self.closing.len() + self.gates.len() > 1
    }
}
