//! Forms for phis: a loop's counter is its start plus its step times the iteration.

use super::{Form, Linear, Scope, Sign, cannot_wrap};
use crate::analysis::atoms::Atoms;
use crate::analysis::fixed::{Cover, MAX_DEPTH};
use crate::analysis::poly::Poly;
use crate::llvm::{Block, Op, Value};

impl<'m> Linear<'m> {
    pub(super) fn phi(&mut self, atoms: &mut Atoms, phi: Value, sign: Sign) -> Option<Form> {
        let cycle = self
            .memory
            .analyses
            .loop_of(phi.block())
            .filter(|of| of.header() == phi.block());
        match &self.scope {
            Scope::Proved => return None,
            Scope::Guarded(fixed) if fixed.cover == Cover::Region => {
                if let Some(&only) = fixed.region.resolved.get(&phi) {
                    return self.congruent(atoms, only, sign);
                }
                fixed
                    .region
                    .cycle
                    .filter(|cycle| cycle.header == phi.block())?;
            }
            _ => {}
        }
        let cycle = cycle?;
        let start = self.congruent(atoms, phi.incoming_from(cycle.preheader()?)?, sign)?;
        let next = phi.incoming_from(cycle.latch()?)?;
        let Some(step) = self.step(atoms, next, phi, sign, cycle.header()) else {
            return self.lagging(atoms, phi, start, next, sign);
        };
        let poly = &start.poly + &(&step.poly * &Poly::atom(atoms.iteration(cycle.header())));
        Some(start.combine(&step, poly, true))
    }

    /// A phi that trails another counter by one iteration, as `j` does where `j + 1` is counted.
    fn lagging(
        &mut self,
        atoms: &mut Atoms,
        phi: Value,
        start: Form,
        next: Value,
        sign: Sign,
    ) -> Option<Form> {
        // If `next` depends on the phi after all, this ends the recursion.
        self.known.insert((phi, sign), None);
        let ahead = self.congruent(atoms, next, sign)?;
        let counter = atoms.iteration(phi.block());
        let (first, step) = ahead.poly.factor_out(counter);
        let trails = &first - &step == start.poly
            && !step.atoms().any(|id| id == counter)
            && ahead.base == start.base;
        trails.then(|| start.combine(&ahead, &ahead.poly - &step, true))
    }

    /// What is added to `phi` on the way to `next`, if that is the same in every iteration.
    fn step(
        &mut self,
        atoms: &mut Atoms,
        mut next: Value,
        phi: Value,
        sign: Sign,
        header: Block,
    ) -> Option<Form> {
        let cycle = self.memory.analyses.loop_of(header)?;
        let is_steady = |linear: &mut Linear<'m>, value: Value| match linear.scope {
            Scope::Guarded(_) => linear.fixed(value).is_some(),
            _ => !value.is_instruction() || !cycle.contains(value.block()),
        };
        let mut step = Form::of(Poly::default());
        for _ in 0..MAX_DEPTH {
            if next == phi {
                return Some(step);
            }
            let op = next.op();
            if op == Op::Gep {
                let (constant, indices) = next.gep_offset(self.memory.function.module())?;
                step.poly = step.poly.plus(constant);
                for (index, scale) in indices {
                    is_steady(self, index).then_some(())?;
                    step = step.add(&self.extended(atoms, index, Sign::Signed)?, scale, true);
                }
                next = next.operand(0);
                continue;
            }
            (matches!(op, Op::Add | Op::Sub) || next.is_disjoint_or()).then_some(())?;
            let sides = if op == Op::Sub { &[1][..] } else { &[1, 0][..] };
            let added = sides
                .iter()
                .copied()
                .find(|&side| is_steady(self, next.operand(side)))?;
            let amount = self.congruent(atoms, next.operand(added), sign)?;
            step = step.add(
                &amount,
                if op == Op::Sub { -1 } else { 1 },
                cannot_wrap(next, sign),
            );
            next = next.operand(1 - added);
        }
        None
    }
}
