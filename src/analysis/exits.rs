//! Turns the condition for staying in a loop into a gap that each iteration narrows.

use super::atoms::Atoms;
use super::flow::holding_predicate;
use super::linear::{LARGE, Linear, Need, Sign, range_of};
use super::poly::Poly;
use crate::llvm::{Block, IntPredicate, Value};

/// Iteration `k` stays in the loop if `start - k * shrink` is positive.
#[derive(Clone, Debug)]
pub struct Gap {
    pub start: Poly,
    pub shrink: Poly,
    /// For `!=`: the width of the comparison. The loop then ends only if the gap closes exactly,
    /// and the gap is known only modulo that width.
    pub exact_bits: Option<u32>,
    /// What must hold up to the last iteration for this to describe the comparison.
    pub needs: Vec<Need>,
}

/// The gap of a comparison whose `outcome` stays in the loop with this header.
pub fn gap(
    linear: &mut Linear<'_>,
    atoms: &mut Atoms,
    header: Block,
    comparison: Value,
    outcome: bool,
) -> Option<Gap> {
    use IntPredicate::*;
    let predicate = holding_predicate(comparison, outcome)?;
    let (mut low, mut high) = (comparison.operand(0), comparison.operand(1));
    if matches!(predicate, UGT | UGE | SGT | SGE) {
        (low, high) = (high, low);
    }
    let bits = if low.ty().is_pointer() {
        64
    } else {
        low.ty().integer_bits()?
    };
    let sign = if matches!(predicate, ULT | ULE | UGT | UGE) {
        Sign::Unsigned
    } else {
        Sign::Signed
    };
    let mut needs = Vec::new();
    let mut side = |value: Value| -> Option<Poly> {
        let form = match predicate {
            EQ => None,
            NE => linear.congruent(atoms, value, sign),
            _ => linear.extended(atoms, value, sign),
        }?;
        needs.extend(form.needs);
        if predicate != NE && bits > 60 {
            // Half the usual range, so that the gap is within the whole of it.
            let (floor, _) = range_of(bits, sign);
            needs.push(Need {
                poly: form.poly.clone(),
                bounds: (floor / 2, LARGE / 2),
            });
        }
        Some(form.poly)
    };
    let (low, high) = (side(low)?, side(high)?);
    let gap = (&high - &low).plus(matches!(predicate, ULE | UGE | SLE | SGE).into());
    let (mut start, growth) = gap.factor_out(atoms.iteration(header));
    let mut shrink = -&growth;
    if !atoms.counters(&shrink).is_empty() {
        return None;
    }
    if predicate == NE && (shrink.leans_negative() || shrink.as_constant().is_some_and(|by| by < 0))
    {
        (start, shrink) = (-&start, growth);
    }
    Some(Gap {
        start,
        shrink,
        exact_bits: (predicate == NE).then_some(bits),
        needs,
    })
}
