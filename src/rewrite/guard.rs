//! Emits polynomials and the tests of a guard.
//!
//! A guard may use a value that the original computes only later or never, and that is poison
//! here. So what is computed again loses its no-wrap flags, and every atom is frozen.

use std::collections::HashMap;

use super::warp;
use crate::analysis::atoms::Atom;
use crate::analysis::poly::{AtomId, Poly};
use crate::llvm::{Block, Builder, IntPredicate, Op, Type, Value, space};
use crate::plan::legality::facts::Facts;
use crate::plan::legality::guard::{Guard, Test};
use crate::plan::schedule::Version;
use crate::plan::versioning::FastCopy;

/// Remembers what it has emitted, so each call must be at a point that the earlier ones dominate.
pub struct Evaluator<'a> {
    builder: &'a Builder,
    facts: &'a Facts,
    values: HashMap<Value, Value>,
    frozen: HashMap<Value, Value>,
    atoms: HashMap<AtomId, Value>,
}

pub fn address_bits(builder: &Builder, pointer: Value) -> Value {
    let generic = builder.cast(
        Op::AddrSpaceCast,
        pointer,
        builder.module.pointer_type(space::GENERIC),
    );
    builder.cast(Op::PtrToInt, generic, builder.module.integer_type(64))
}

pub fn all(builder: &Builder, conditions: impl IntoIterator<Item = Value>) -> Value {
    conditions
        .into_iter()
        .reduce(|a, b| builder.binary(Op::And, a, b))
        .unwrap_or(builder.boolean(true))
}

/// Whether the launch has at most this many threads. A product that wraps only misjudges its size.
pub fn is_small_launch(builder: &Builder, most_threads: i64) -> Value {
    let word = builder.module.integer_type(32);
    // Loops step by the last two. As a first factor, one would be read into each thread's own register,
    // which takes longer and holds up the step.
    let sizes = [
        "ntid.z", "ntid.y", "nctaid.z", "nctaid.y", "ntid.x", "nctaid.x",
    ];
    let read =
        |size: &str| builder.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{size}"), word, &[]);
    let threads = (sizes.into_iter().map(read))
        .reduce(|a, b| builder.binary(Op::Mul, a, b))
        .expect("there are six");
    builder.compare(IntPredicate::ULE, threads, word.constant(most_threads))
}

impl<'a> Evaluator<'a> {
    pub fn new(builder: &'a Builder, facts: &'a Facts) -> Evaluator<'a> {
        Evaluator {
            builder,
            facts,
            values: HashMap::new(),
            frozen: HashMap::new(),
            atoms: HashMap::new(),
        }
    }

    /// A fixed value of the IR, computed again if it is not there yet.
    pub fn value(&mut self, value: Value) -> Value {
        let Some(recipe) = self.facts.recipes.get(&value) else {
            return value;
        };
        if let Some(&made) = self.values.get(&value) {
            return made;
        }
        let operands: Vec<Value> = recipe.iter().map(|&operand| self.value(operand)).collect();
        let builder = self.builder;
        // Loads and calls are made anew, without the claims that hold only in their own place.
        let made = match value.intrinsic() {
            Some(name) => builder.intrinsic(&name, value.ty(), &operands[..operands.len() - 1]),
            None if value.op() == Op::Load => {
                builder.load(value.ty(), operands[0], value.alignment())
            }
            None => {
                let made = builder.copy(value);
                operands
                    .into_iter()
                    .enumerate()
                    .for_each(|(index, operand)| made.set_operand(index, operand));
                made.drop_assumptions();
                made
            }
        };
        self.values.insert(value, made);
        made
    }

    fn frozen(&mut self, value: Value) -> Value {
        let made = self.value(value);
        let builder = self.builder;
        *self.frozen.entry(value).or_insert_with(|| {
            builder.freeze(if made.ty().is_pointer() {
                address_bits(builder, made)
            } else {
                made
            })
        })
    }

    fn atom(&mut self, id: AtomId) -> Value {
        if let Some(&made) = self.atoms.get(&id) {
            return made;
        }
        let (builder, atoms) = (self.builder, &self.facts.atoms);
        let (word, long) = (
            builder.module.integer_type(32),
            builder.module.integer_type(64),
        );
        let is_within = |poly: &Poly, low: i64, high: u32| {
            let known = atoms.bounds(poly);
            known.is_some_and(|known| low <= known.0 && known.1 <= high.into())
        };
        let made = match atoms.get(id) {
            &Atom::Signed(value) => builder.cast(Op::SExt, self.frozen(value), long),
            &Atom::Unsigned(value) => builder.cast(Op::ZExt, self.frozen(value), long),
            &Atom::Pointer(value) => self.frozen(value),
            &Atom::BlockSize(axis) => {
                let name = format!("llvm.nvvm.read.ptx.sreg.ntid.{}", ["x", "y", "z"][axis]);
                builder.cast(Op::ZExt, builder.intrinsic(&name, word, &[]), long)
            }
            atom @ (Atom::Min(a, b) | Atom::Max(a, b)) => {
                let ty = if [a, b]
                    .iter()
                    .all(|poly| is_within(poly, i32::MIN.into(), i32::MAX as u32))
                {
                    word
                } else {
                    long
                };
                let name = format!(
                    "llvm.{}.{ty}",
                    if matches!(atom, Atom::Min(..)) {
                        "smin"
                    } else {
                        "smax"
                    }
                );
                let operands = [a, b].map(|poly| builder.cast(Op::Trunc, self.poly(poly), ty));
                builder.cast(Op::SExt, builder.intrinsic(&name, ty, &operands), long)
            }
            Atom::Quotient(dividend, divisor)
                if divisor.as_constant().is_none()
                    && is_within(dividend, 0, u32::MAX)
                    && is_within(divisor, 1, u32::MAX) =>
            {
                let [dividend, divisor] =
                    [dividend, divisor].map(|poly| builder.cast(Op::Trunc, self.poly(poly), word));
                builder.cast(Op::ZExt, builder.binary(Op::UDiv, dividend, divisor), long)
            }
            Atom::Quotient(dividend, divisor) => {
                let (dividend, mut divisor) = (self.poly(dividend), self.poly(divisor));
                if divisor.as_integer().is_none_or(|by| by == 0) {
                    divisor = builder.intrinsic("llvm.umax.i64", long, &[divisor, builder.i64(1)]);
                }
                builder.binary(Op::UDiv, dividend, divisor)
            }
            Atom::Iteration(_) | Atom::Thread(_) => unreachable!("a plan bounds its counters"),
        };
        self.atoms.insert(id, made);
        made
    }

    pub fn poly(&mut self, poly: &Poly) -> Value {
        self.poly_in(self.builder.module.integer_type(64), poly)
    }

    /// The low bits of a polynomial, computed in no more than those.
    fn poly_in(&mut self, ty: Type, poly: &Poly) -> Value {
        let builder = self.builder;
        let mut sum: Option<Value> = None;
        for (product, coefficient) in poly.terms().filter(|(product, _)| !product.is_empty()) {
            let factors: Vec<Value> = product
                .iter()
                .map(|&id| builder.cast(Op::Trunc, self.atom(id), ty))
                .chain((coefficient != 1).then(|| ty.constant(coefficient)))
                .collect();
            let term = factors
                .into_iter()
                .reduce(|a, b| builder.binary(Op::Mul, a, b));
            sum = sum
                .into_iter()
                .chain(term)
                .reduce(|a, b| builder.binary(Op::Add, a, b));
        }
        match (sum, ty.constant(poly.constant_term())) {
            (Some(sum), constant) if !constant.is_null() => builder.binary(Op::Add, sum, constant),
            (sum, constant) => sum.unwrap_or(constant),
        }
    }

    /// Whether polynomials are positive, in 32 bits where their atoms are: cheap, and seldom wrong.
    pub fn seem_positive(&mut self, polys: &[Poly]) -> Value {
        let (builder, atoms) = (self.builder, &self.facts.atoms);
        let is_narrow = |id: AtomId| {
            atoms
                .bounds(&Poly::atom(id))
                .is_some_and(|(low, high)| i32::MIN as i64 <= low && high <= u32::MAX.into())
        };
        let mut test = |poly: &Poly| {
            let ty = builder
                .module
                .integer_type(if poly.atoms().all(is_narrow) { 32 } else { 64 });
            let (varying, constant) = poly.split_constant();
            builder.compare(
                IntPredicate::SGT,
                self.poly_in(ty, &varying),
                ty.constant(constant.wrapping_neg()),
            )
        };
        let passes = all(builder, polys.iter().map(&mut test).collect::<Vec<_>>());
        // The guard widens its atoms itself, so that a short loop does not wait for that.
        self.atoms.clear();
        passes
    }

    /// Goes on in a new block of this name if the guard passes, in this lane or in all that are active.
    pub fn pass(&mut self, guard: &Guard, is_unanimous: bool, otherwise: Block, name: &str) {
        let (builder, passed) = (self.builder, otherwise.new_before(name));
        let mut passes = self.guard(guard);
        if is_unanimous {
            passes = warp::all(builder, warp::active(builder), passes);
        }
        builder.branch(passes, passed, otherwise);
        builder.move_to_end(passed);
    }

    /// Tests what a version needs beyond its copy's entry, and returns the block for its failure, which
    /// stands in front of `end`. Only the last version may need nothing.
    pub fn choose(&mut self, copy: &FastCopy, version: &Version, end: Block) -> Option<Block> {
        let is_last = copy
            .versions
            .last()
            .is_some_and(|last| std::ptr::eq(last, version));
        let is_tested = copy.versions.len() == 1 || is_last && version.guard.is_empty();
        let other = (!is_tested).then(|| end.new_before("ptx.unaligned"))?;
        self.pass(&version.guard, version.is_unanimous, other, "ptx.aligned");
        Some(other)
    }

    /// Whether all tests pass.
    fn guard(&mut self, guard: &Guard) -> Value {
        let builder = self.builder;
        let mut passes = Vec::from_iter(guard.is_hopeless.then(|| builder.boolean(false)));
        for (poly, &(low, high)) in &guard.ranges {
            let known = self
                .facts
                .atoms
                .bounds(poly)
                .unwrap_or((i64::MIN, i64::MAX));
            passes.push(match (low <= known.0, known.1 <= high) {
                (true, _) => builder.compare(IntPredicate::SLE, self.poly(poly), builder.i64(high)),
                (_, true) => builder.compare(IntPredicate::SGE, self.poly(poly), builder.i64(low)),
                _ => builder.compare(
                    IntPredicate::ULE,
                    self.poly(&poly.plus(-low)),
                    builder.i64(high - low),
                ),
            });
        }
        let word = builder.module.integer_type(32);
        let mut low_bits: indexmap::IndexMap<i64, Value> = indexmap::IndexMap::new();
        for test in guard.tests.keys() {
            match test {
                Test::Multiple(poly, bytes) => {
                    let bits =
                        builder.cast(Op::Trunc, self.poly(&guard.residue(poly, *bytes)), word);
                    low_bits
                        .entry(*bytes)
                        .and_modify(|all| *all = builder.binary(Op::Or, *all, bits))
                        .or_insert(bits);
                }
                // Modulo 2^64, `a` ends inside or just after `b` exactly if they overlap.
                Test::Apart(a, b) => {
                    let (end, reach) = (
                        (&(&a.low - &b.low) + &a.length).plus(-1),
                        (&a.length + &b.length).plus(-1),
                    );
                    passes.push(builder.compare(
                        IntPredicate::UGE,
                        self.poly(&end),
                        self.poly(&reach),
                    ));
                }
                &Test::Holds(condition, outcome) => passes.push(builder.compare(
                    IntPredicate::EQ,
                    self.frozen(condition),
                    builder.boolean(outcome),
                )),
                Test::Global(address) => {
                    let pointer = builder.cast(
                        Op::IntToPtr,
                        self.poly(address),
                        builder.module.pointer_type(space::GENERIC),
                    );
                    passes.push(builder.intrinsic(
                        "llvm.nvvm.isspacep.global",
                        builder.module.integer_type(1),
                        &[pointer],
                    ));
                }
            }
        }
        for (bytes, bits) in low_bits {
            passes.push(builder.compare(
                IntPredicate::EQ,
                builder.binary(Op::And, bits, word.constant(bytes - 1)),
                word.zero(),
            ));
        }
        all(builder, passes)
    }

    /// The pointer that a stream is derived from, and the bytes from there to its start.
    pub fn base_and_distance(&mut self, stream: usize) -> Option<(Value, Value)> {
        let (base, distance) = self.facts.base_and_distance(stream)?;
        Some((self.value(base), self.poly(&distance)))
    }

    /// The address of a stream in its first iteration.
    pub fn start_of(&mut self, stream: usize) -> Value {
        let builder = self.builder;
        match self.base_and_distance(stream) {
            Some((base, distance)) => builder.offset(base, distance),
            None => builder.cast(
                Op::IntToPtr,
                self.poly(&self.facts.streams[stream].start),
                builder.module.pointer_type(space::GENERIC),
            ),
        }
    }
}
