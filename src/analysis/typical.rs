//! Runs the integer arithmetic of the first thread of a typical launch, whose arrays are aligned and
//! whose sizes are round. Only estimates use this: it says which test of alignment is likely to pass.

use std::collections::{HashMap, HashSet};

use super::aliasing::Memory;
use super::atoms::Atoms;
use super::effects::special_register;
use super::poly::Poly;
use crate::llvm::{Block, IntPredicate, Op, Value};

/// Every size: a multiple of any vector's length.
const ROUND: i64 = 64;
const MAX_STEPS: usize = 4096;

pub(crate) struct Typical<'m> {
    memory: &'m Memory<'m>,
    values: HashMap<Value, i64>,
}

impl<'m> Typical<'m> {
    /// The values on first reaching a block.
    pub fn at(memory: &'m Memory<'m>, goal: Block) -> Option<Typical<'m>> {
        let (mut leading, mut pending) = (HashSet::new(), vec![goal]);
        while let Some(block) = pending.pop() {
            if leading.insert(block) {
                pending.extend(block.predecessors());
            }
        }
        let mut run = Typical {
            memory,
            values: HashMap::new(),
        };
        let (mut block, mut steps) = (memory.flow.order[0], 0);
        loop {
            for at in block.instructions().filter(|at| at.op() != Op::Phi) {
                run.values.insert(at, run.compute(at));
                steps += 1;
            }
            if block == goal {
                return Some(run);
            }
            let taken = block
                .branch()
                .map(|(condition, yes, no)| if run.of(condition) != 0 { yes } else { no });
            let mut ways = taken.into_iter().chain(block.successors());
            let next = ways.find(|next| leading.contains(next) && steps < MAX_STEPS)?;
            let entering = next
                .phis()
                .filter_map(|phi| Some((phi, run.of(phi.incoming_from(block)?))));
            let entering: Vec<_> = entering.collect();
            run.values.extend(entering);
            block = next;
        }
    }

    /// Sign-extended, as constants are.
    fn of(&self, value: Value) -> i64 {
        let known = value.as_integer().or(self.values.get(&value).copied());
        known.unwrap_or(if value.ty().is_pointer() { 0 } else { ROUND })
    }

    fn compute(&self, at: Value) -> i64 {
        let signed = |index: usize| self.of(at.operand(index));
        let unused = |value: Value| 64 - value.ty().integer_bits().unwrap_or(64).min(64);
        let unsigned = |index: usize| {
            (signed(index) as u64) << unused(at.operand(index)) >> unused(at.operand(index))
        };
        let result = match at.op() {
            Op::Add => signed(0).wrapping_add(signed(1)),
            Op::Sub => signed(0).wrapping_sub(signed(1)),
            Op::Mul => signed(0).wrapping_mul(signed(1)),
            Op::And => signed(0) & signed(1),
            Op::Or => signed(0) | signed(1),
            Op::Xor => signed(0) ^ signed(1),
            Op::Shl => signed(0).wrapping_shl(signed(1) as u32),
            Op::AShr => signed(0).wrapping_shr(signed(1) as u32),
            Op::LShr => unsigned(0).wrapping_shr(signed(1) as u32) as i64,
            Op::SDiv | Op::UDiv => signed(0).checked_div(signed(1)).unwrap_or(0),
            Op::SRem | Op::URem => signed(0).checked_rem(signed(1)).unwrap_or(0),
            Op::ZExt => unsigned(0) as i64,
            Op::SExt | Op::Trunc | Op::Freeze | Op::AddrSpaceCast | Op::PtrToInt | Op::IntToPtr => {
                signed(0)
            }
            Op::Select => signed(if signed(0) != 0 { 1 } else { 2 }),
            Op::Gep => {
                let (constant, indices) = at
                    .gep_offset(self.memory.function.module())
                    .unwrap_or_default();
                let scaled = indices
                    .into_iter()
                    .map(|(index, scale)| self.of(index).wrapping_mul(scale));
                scaled.fold(signed(0).wrapping_add(constant), i64::wrapping_add)
            }
            Op::ICmp => i64::from(match at.predicate().unwrap_or(IntPredicate::EQ) {
                IntPredicate::EQ => signed(0) == signed(1),
                IntPredicate::NE => signed(0) != signed(1),
                IntPredicate::SLT => signed(0) < signed(1),
                IntPredicate::SLE => signed(0) <= signed(1),
                IntPredicate::SGT => signed(0) > signed(1),
                IntPredicate::SGE => signed(0) >= signed(1),
                IntPredicate::ULT => unsigned(0) < unsigned(1),
                IntPredicate::ULE => unsigned(0) <= unsigned(1),
                IntPredicate::UGT => unsigned(0) > unsigned(1),
                IntPredicate::UGE => unsigned(0) >= unsigned(1),
            }),
            _ if ["tid", "ctaid"]
                .iter()
                .any(|name| special_register(at, name).is_some()) =>
            {
                0
            }
            _ => match at
                .intrinsic()
                .as_deref()
                .and_then(|name| name.split('.').nth(1))
            {
                Some("smin" | "umin") => signed(0).min(signed(1)),
                Some("smax" | "umax") => signed(0).max(signed(1)),
                _ => self.of(at),
            },
        };
        result << unused(at) >> unused(at)
    }

    /// An address, as far as its low bits go.
    pub fn address(&self, atoms: &Atoms, poly: &Poly) -> i64 {
        let of_atom = |id| atoms.value(id).map_or(0, |value| self.of(value));
        let terms = poly.terms().map(|(product, scale)| {
            product
                .iter()
                .copied()
                .map(of_atom)
                .fold(scale, i64::wrapping_mul)
        });
        terms.fold(0, i64::wrapping_add)
    }
}
