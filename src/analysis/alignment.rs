//! Proves the alignment of an address from known bits, launch facts and dominating tests.

use super::aliasing::Memory;
use super::atoms::{Atom, Atoms};
use super::flow::{conjuncts, holding_predicate};
use super::given::Source;
use super::linear::{Linear, Scope};
use super::poly::{AtomId, Poly};
use crate::llvm::{Block, IntPredicate, Op, Value};

/// No access needs more low zero bits than this.
const MAX_ZEROS: u32 = 5;
/// How far up the dominator tree tests are looked for.
const MAX_DOMINATORS: usize = 32;

/// What is known about low bits at one instruction.
pub struct Alignment<'m> {
    memory: &'m Memory<'m>,
    at: Value,
    /// Polynomials with their numbers of low zero bits.
    tested: Vec<(Poly, u32)>,
}

/// The conditions whose outcome is known on entry to `block`.
pub fn dominating_conditions(memory: &Memory<'_>, block: Block) -> Vec<(Value, bool)> {
    let chain = std::iter::successors(Some(block), |&block| {
        memory.analyses.immediate_dominator(block)
    });
    let entered_by = |block: Block| -> Option<(Value, bool)> {
        let [only] = block.predecessors()[..] else {
            return None;
        };
        only.branch()
            .map(|(condition, yes, _)| (condition, yes == block))
    };
    chain
        .take(MAX_DOMINATORS)
        .filter_map(entered_by)
        .flat_map(|(condition, outcome)| conjuncts(condition, outcome))
        .collect()
}

/// The values that `(a | b) & 15 == 0` or `a % 16 == 0` shows to have low zero bits.
fn tested_values(condition: Value, outcome: bool) -> Option<(Vec<Value>, u32)> {
    holding_predicate(condition, outcome)
        .filter(|&p| p == IntPredicate::EQ && condition.operand(1).is_null())?;
    let masked = condition.operand(0);
    let zeros = match masked.op() {
        Op::And => masked.operand(1).as_integer()?.trailing_ones(),
        Op::URem | Op::SRem => masked
            .operand(1)
            .as_integer()
            .filter(|&by| by > 0)?
            .trailing_zeros(),
        _ => return None,
    };
    let mut values = vec![masked.operand(0)];
    while let Some(at) = values
        .iter()
        .position(|value| value.op() == Op::Or)
        .filter(|_| values.len() < 16)
    {
        let joined = values.swap_remove(at);
        values.extend(joined.operands());
    }
    Some((values, zeros.min(masked.ty().integer_bits()?)))
}

impl<'m> Alignment<'m> {
    pub fn new(memory: &'m Memory<'m>, atoms: &mut Atoms, at: Value) -> Alignment<'m> {
        let mut linear = Linear::new(memory, Scope::Proved);
        let mut tested = Vec::new();
        for (values, zeros) in dominating_conditions(memory, at.block())
            .into_iter()
            .filter_map(|(c, o)| tested_values(c, o))
        {
            tested.extend(
                values
                    .into_iter()
                    .filter_map(|value| Some((linear.address(atoms, value)?.poly, zeros))),
            );
        }
        Alignment { memory, at, tested }
    }

    /// Records that `poly` is a multiple of `bytes`.
    pub fn learn(&mut self, poly: Poly, bytes: u64) {
        self.tested.push((poly, bytes.trailing_zeros()));
    }

    fn zeros_of_atom(&self, atoms: &Atoms, id: AtomId, trusted: Source) -> u32 {
        let Some(value) = atoms.value(id) else {
            return 0;
        };
        // Known bits of a later instruction may rest on conditions that do not hold here.
        let is_here = self.memory.analyses.dominates(value, self.at);
        let known = if is_here {
            self.memory.analyses.trailing_zeros(value, self.at)
        } else {
            0
        };
        let tested = self
            .tested
            .iter()
            .filter(|(poly, _)| poly.as_scaled_atom() == Some((id, 1)))
            .map(|&(_, zeros)| zeros);
        let slot = matches!(atoms.get(id), Atom::Pointer(_))
            .then(|| self.memory.roots.received(value)?.slot())
            .flatten();
        let given = self
            .memory
            .launch
            .zip(slot)
            .and_then(|(given, slot)| given.alignment(slot));
        match given {
            // The parameter's `align` may be our own record of that fact.
            Some((bytes, source)) if source > trusted && known <= bytes.trailing_zeros() => {
                tested.max().unwrap_or(0)
            }
            Some((bytes, _)) => tested
                .chain([known, bytes.trailing_zeros()])
                .max()
                .unwrap_or(0),
            None => tested.fold(known, u32::max),
        }
    }

    fn zeros(&self, atoms: &Atoms, poly: &Poly, trusted: Source) -> u32 {
        let of_sum = |poly: &Poly| -> u32 {
            let of_term = |(product, coefficient): (&[AtomId], i64)| -> u32 {
                coefficient.trailing_zeros()
                    + product
                        .iter()
                        .map(|&id| self.zeros_of_atom(atoms, id, trusted))
                        .sum::<u32>()
            };
            poly.terms().map(of_term).fold(MAX_ZEROS, u32::min)
        };
        self.tested
            .iter()
            .map(|(tested, zeros)| of_sum(&(poly - tested)).min(*zeros))
            .fold(of_sum(poly), u32::max)
    }

    /// The largest power of two, up to 32, that `poly` is known to be a multiple of.
    pub fn of(&self, atoms: &Atoms, poly: &Poly) -> i64 {
        1 << self.zeros(atoms, poly, Source::Assertion)
    }

    /// Where the fact that `poly` is a multiple of `bytes` comes from.
    pub fn source(&self, atoms: &Atoms, poly: &Poly, bytes: i64) -> Option<Source> {
        [Source::Proof, Source::LaunchSites, Source::Assertion]
            .into_iter()
            .find(|&trusted| 1 << self.zeros(atoms, poly, trusted) >= bytes)
    }
}
