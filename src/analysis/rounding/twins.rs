//! Finds products that are equal but for being made of separate loads of the same address.
//!
//! Tags, `noalias` and merges let llc join such loads, and then the products. That changes their
//! uses, or leaves a sum with a product from another block. If a store keeps the loads apart in
//! stock, a seal keeps the products apart. If none does, llc may or may not join them in stock,
//! depending on its level, and the function must stay as it is.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;

use super::arithmetic::{Origin, consumers, is_fusable, may_share_reciprocal, origin, sums};
use super::fusions::distinguishing_seal;
use super::{Fusions, Seal, Strength};
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::Atoms;
use crate::analysis::fixed::MAX_DEPTH;
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::roots::RootSet;
use crate::llvm::{Block, Flag, Op, Type, Value};

/// How many of its earlier twins a product is compared with.
const MAX_TWINS: usize = 8;
/// How many instructions are searched for a store between two loads, or for a product's loads.
const MAX_SEARCHED: usize = 2048;

type Number = usize;

#[derive(PartialEq, Eq, Hash)]
enum Expression {
    Itself(Value),
    Computed(String, Type, Vec<Number>),
    Address(BTreeMap<Vec<Number>, i64>),
}

/// Numbers values as if no store changed anything.
struct Numbering<'m> {
    linear: Linear<'m>,
    atoms: Atoms,
    expressions: HashMap<Expression, Number>,
    known: HashMap<Value, Number>,
}

impl Numbering<'_> {
    fn intern(&mut self, expression: Expression) -> Number {
        let next = self.expressions.len();
        *self.expressions.entry(expression).or_insert(next)
    }

    fn of(&mut self, value: Value, depth: usize) -> Number {
        if let Some(&number) = self.known.get(&value) {
            return number;
        }
        let expression = (depth < MAX_DEPTH)
            .then(|| self.expression(value, depth + 1))
            .flatten();
        let number = self.intern(expression.unwrap_or(Expression::Itself(value)));
        self.known.insert(value, number);
        number
    }

    fn expression(&mut self, value: Value, depth: usize) -> Option<Expression> {
        let mut operands = match value.op() {
            Op::Load if value.is_plain_access() => vec![self.address(value.operand(0), depth)],
            Op::Phi | Op::Alloca => return None,
            _ if !value.is_instruction() || value.has(Flag::Reads) || value.has(Flag::Writes) => {
                return None;
            }
            _ => value.operands().map(|each| self.of(each, depth)).collect(),
        };
        if matches!(value.op(), Op::FMul | Op::FAdd | Op::Mul | Op::Add) {
            operands.sort_unstable();
        }
        let name = match value.op() {
            Op::ExtractValue | Op::InsertValue => format!("{:?}", value.indices()),
            Op::Gep => format!("{:?}", value.gep_offset(value.function().module())?.0),
            op => format!("{op:?} {:?} {:?}", value.predicate(), value.shuffle_mask()),
        };
        Some(Expression::Computed(name, value.ty(), operands))
    }

    fn address(&mut self, pointer: Value, depth: usize) -> Number {
        let Some(form) = self.linear.address(&mut self.atoms, pointer) else {
            return self.of(pointer, depth);
        };
        let mut terms = BTreeMap::new();
        for (product, coefficient) in form.poly.terms() {
            let values: Vec<Value> = product
                .iter()
                .filter_map(|&id| self.atoms.value(id))
                .collect();
            let mut factors: Vec<Number> =
                values.iter().map(|&each| self.of(each, depth)).collect();
            factors.sort_unstable();
            let total: &mut i64 = terms.entry(factors).or_default();
            *total = total.wrapping_add(coefficient);
        }
        self.intern(Expression::Address(terms))
    }

    /// Whether two values of one number come from loads that stock keeps apart.
    fn reloads(
        &self,
        memory: &Memory<'_>,
        order: &HashMap<Value, usize>,
        a: Value,
        b: Value,
    ) -> bool {
        let others = self.loads_behind(b);
        self.loads_behind(a).into_iter().any(|(number, load)| {
            let mut both = [load, others.get(&number).copied().unwrap_or(load)];
            both.sort_by_key(|each| order[each]);
            both[0] != both[1] && is_reloaded(memory, both[0], both[1])
        })
    }

    /// The loads that a value is computed from, by their numbers.
    fn loads_behind(&self, value: Value) -> HashMap<Number, Value> {
        let (mut loads, mut seen, mut pending) = (HashMap::new(), HashSet::new(), vec![value]);
        while let Some(at) = pending.pop().filter(|_| seen.len() < MAX_SEARCHED) {
            if at.is_instruction() && at.op() != Op::Phi && seen.insert(at) {
                loads.extend(
                    self.known
                        .get(&at)
                        .filter(|_| at.op() == Op::Load)
                        .map(|&number| (number, at)),
                );
                pending.extend(at.operands());
            }
        }
        loads
    }
}

/// Whether stock's llc is sure to think that `writer` may change what `load` reads. It knows the
/// address spaces, and may tell two offsets from one pointer apart.
fn surely_clobbers(memory: &Memory<'_>, writer: Value, load: Value) -> bool {
    let from = load.operand(0);
    let is_told_apart = writer
        .address()
        .filter(|_| writer.is_plain_access())
        .is_some_and(|to| {
            let roots = memory.roots.of(to);
            memory.may_be_global(to) != memory.may_be_global(from)
                || roots.only().is_some()
                    && roots == memory.roots.of(from)
                    && are_offsets(memory, to, from)
        });
    writer.has(Flag::Writes)
        && !load.is_tagged()
        && !is_told_apart
        && memory.analyses.may_modify(writer, load)
}

/// Whether two addresses differ by a constant.
fn are_offsets(memory: &Memory<'_>, a: Value, b: Value) -> bool {
    let (mut linear, mut atoms) = (Linear::new(memory, Scope::Proved), Atoms::default());
    match (linear.address(&mut atoms, a), linear.address(&mut atoms, b)) {
        (Some(a), Some(b)) => (&a.poly - &b.poly).as_constant().is_some(),
        _ => true,
    }
}

/// Whether a write keeps `load` from taking the value that the earlier access `first` had.
fn is_reloaded(memory: &Memory<'_>, first: Value, load: Value) -> bool {
    let analyses = &memory.analyses;
    let after_first = std::iter::successors(first.next(), |at| at.next());
    let clobbers = |at: Value| surely_clobbers(memory, at, load);
    if first.block() == load.block() {
        let mut between = after_first.take_while(|&at| at != load).take(MAX_SEARCHED);
        return between.any(clobbers);
    }
    let before_load = load.block().instructions().take_while(|&at| at != load);
    let dominators = std::iter::successors(analyses.immediate_dominator(load.block()), |&block| {
        analyses.immediate_dominator(block)
    });
    let passed = dominators.take_while(|&block| {
        block != first.block() && analyses.block_dominates(first.block(), block)
    });
    let repeated = std::iter::successors(analyses.loop_of(load.block()), |of| of.parent())
        .take_while(|of| !of.contains(first.block()))
        .flat_map(|of| of.blocks());
    let on_the_way = passed.chain(repeated).flat_map(Block::instructions);
    let mut all = before_load
        .chain(after_first)
        .chain(on_the_way)
        .take(MAX_SEARCHED);
    all.any(clobbers)
}

/// Whether llc's value numbering could give `later` the value of `earlier`, on some path.
fn is_available(memory: &Memory<'_>, earlier: Value, later: Value) -> bool {
    let (from, to) = (earlier.block(), later.block());
    let is_forward = |block: &Block| memory.flow.position(*block) < memory.flow.position(to);
    let mut ways = to.predecessors().into_iter().filter(is_forward).chain([to]);
    ways.any(|block| memory.analyses.block_dominates(from, block))
}

/// The instructions that need a seal, or one whose rounding no seal can keep.
pub(crate) fn find(memory: &Memory<'_>, fusions: &Fusions) -> Result<Vec<(Value, Seal)>, Value> {
    let mut numbering = Numbering {
        linear: Linear::new(memory, Scope::Proved),
        atoms: Atoms::default(),
        expressions: HashMap::new(),
        known: HashMap::new(),
    };
    let order: HashMap<Value, usize> = memory.flow.instructions().zip(0..).collect();
    let mut earlier: HashMap<(Number, bool), Vec<Value>> = HashMap::new();
    let mut stored_products: HashMap<Number, Value> = HashMap::new();
    let mut seals = IndexMap::new();
    for at in memory.flow.instructions() {
        if at.op() == Op::Store && origin(at.operand(0), |_| None) == Origin::Product {
            stored_products.insert(numbering.address(at.operand(1), 0), at);
        }
        if at.op() == Op::Load
            && !stored_products.is_empty()
            && let Some(&sum) = sums(at).first()
            && let Some(&store) = stored_products.get(&numbering.address(at.operand(0), 0))
            && at.is_plain_access()
            && memory.analyses.dominates(store, at)
        {
            if !is_reloaded(memory, store, at) {
                return Err(sum);
            }
            // A copy may move the writes between the two, and llc then forwards the product.
            let seal = Seal {
                operand: 0,
                strength: Strength::Hard,
                is_shared: false,
            };
            seals.insert(store, seal);
        }
        let is_division = may_share_reciprocal(at);
        if !is_division && fusions.of_product(at).is_empty() {
            continue;
        }
        let compared = |each: Value| if is_division { each.operand(1) } else { each };
        let twins = earlier
            .entry((numbering.of(compared(at), 0), is_division))
            .or_default();
        for &twin in twins.iter().rev().take(MAX_TWINS) {
            let is_local = twin.block() == at.block();
            let matters = match is_division {
                true => is_local && compared(twin) != compared(at),
                false => is_available(memory, twin, at),
            };
            if !matters {
                continue;
            }
            // These fuse alike whether or not llc joins them, until a copy ends between them.
            let is_harmless = is_local
                && !is_division
                && !fusions.is_sensitive(twin)
                && !fusions.is_sensitive(at);
            // No seal keeps ptxas from taking the product of an earlier block.
            if let Some(sum) = fusions.left_to_ptxas(at).filter(|_| !is_local) {
                return Err(sum);
            }
            if !is_harmless && !numbering.reloads(memory, &order, compared(twin), compared(at)) {
                return Err(fusions.of_product(at).first().map_or(at, |pair| pair.sum));
            }
            seals.extend(distinguishing_seal(at).map(|seal| (at, seal)));
        }
        twins.push(at);
    }
    Ok(seals.into_iter().collect())
}

/// Whether, given `noalias`, llc might hand a stored product or constant straight to arithmetic.
pub(crate) fn may_forward(memory: &Memory<'_>) -> bool {
    let is_telling =
        |at: &Value| at.op() == Op::Store && origin(at.operand(0), |_| None) != Origin::Opaque;
    let mut stored = RootSet::default();
    let in_loops = memory
        .flow
        .instructions()
        .filter(|at| memory.analyses.loop_of(at.block()).is_some());
    for store in in_loops.filter(is_telling) {
        stored.add(memory.roots.of(store.operand(1)).iter());
    }
    memory.flow.instructions().any(|at| {
        if is_telling(&at) {
            stored.add(memory.roots.of(at.operand(1)).iter());
        }
        at.op() == Op::Load
            && memory
                .roots
                .of(at.operand(0))
                .iter()
                .any(|root| stored.contains(root))
            && consumers(at, true)
                .iter()
                .any(|&(user, _)| is_fusable(user))
    })
}
