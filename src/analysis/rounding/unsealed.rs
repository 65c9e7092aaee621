//! Finds products that ptxas fuses, and that it could merge or hoist once their loads are joined.
//!
//! ptxas sees through the seals that keep products apart for llc. Merged with one that has a use other
//! than a sum, a product is no longer fused. Hoisted out of its loop, it may not be either.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::Fusions;
use super::arithmetic::{consumers, is_product, may_be_sum};
use crate::analysis::aliasing::Memory;
use crate::analysis::fixed::MAX_DEPTH;
use crate::analysis::walk::sources;
use crate::llvm::{Flag, Op, Value};

/// Whether a product may have a load in its loop, and be the same in each iteration but for the stores.
fn is_reloaded_invariant(memory: &Memory<'_>, product: Value) -> bool {
    let Some(of) = memory.analyses.loop_of(product.block()) else {
        return false;
    };
    let is_inside = |at: Value| at.is_instruction() && of.contains(at.block());
    let mut may_load = false;
    for source in sources([product], is_inside) {
        match source {
            Some(at) if !is_inside(at) => {}
            Some(at) if at.op() == Op::Phi || at.has(Flag::Writes) => return false,
            _ => may_load |= source.is_none_or(|at| at.op() == Op::Load),
        }
    }
    may_load
}

/// Numbers values by how they are computed, whichever iteration or element they come from.
struct Shapes<'a, 'm> {
    memory: &'a Memory<'m>,
    numbers: HashMap<(String, Vec<usize>), usize>,
    known: HashMap<Value, usize>,
}

impl Shapes<'_, '_> {
    fn of(&mut self, value: Value, depth: usize) -> usize {
        if let Some(&number) = self.known.get(&value) {
            return number;
        }
        let shape = match value.op() {
            _ if !value.is_instruction() => (format!("#{}", self.known.len()), Vec::new()),
            Op::Load => {
                let root = self.memory.roots.of(value.operand(0)).only();
                (format!("{root:?}"), Vec::new())
            }
            op if op == Op::Phi || depth == MAX_DEPTH => (String::new(), Vec::new()),
            op => {
                let mut operands =
                    Vec::from_iter(value.operands().map(|it| self.of(it, depth + 1)));
                operands.sort_unstable();
                (format!("{op:?}"), operands)
            }
        };
        let next = self.numbers.len();
        let number = *self.numbers.entry(shape).or_insert(next);
        self.known.insert(value, number);
        number
    }
}

/// A sum whose product ptxas may then round.
pub(super) fn find(memory: &Memory<'_>, fusions: &Fusions) -> Option<Value> {
    let is_only_summed = |product: &Value| {
        let mut users = consumers(*product, false).into_iter();
        users.all(|(user, _)| may_be_sum(user) && fusions.is_open(user))
    };
    let products = memory.flow.instructions().filter(|&at| is_product(at));
    let (summed, others): (Vec<Value>, Vec<Value>) = products.partition(is_only_summed);
    let mut fused = (summed.into_iter())
        .filter_map(|product| Some((product, fusions.left_to_ptxas(product)?)))
        .peekable();
    fused.peek()?;
    let mut shapes = Shapes {
        memory,
        numbers: HashMap::new(),
        known: HashMap::new(),
    };
    let mut kind = |product: Value| {
        let of = memory.analyses.loop_of(product.block());
        (of.map(|of| of.header()), shapes.of(product, 0))
    };
    let rounded: IndexSet<_> = others.into_iter().map(&mut kind).collect();
    let is_at_risk = |&(product, _): &(Value, Value)| {
        rounded.contains(&kind(product)) || is_reloaded_invariant(memory, product)
    };
    fused.find(is_at_risk).map(|(_, sum)| sum)
}
