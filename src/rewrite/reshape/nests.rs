//! Keeps a nest's accumulators in variables, which `mem2reg` later turns into phis. If the nest has
//! checks, a clone of it stays as it was, and runs when one fails.

use std::collections::HashSet;

use super::{addresses, continue_if};
use crate::analysis::addresses::{Addresses, Extent};
use crate::analysis::rounding::Strength;
use crate::llvm::{Block, Builder, IntPredicate, Op, Value};
use crate::plan::legality::reshape::nests::{Accumulator, Check, FALLBACK, Nest, Repetition};
use crate::plan::legality::reshape::stale::Refuge;
use crate::rewrite::guard::{address_bits, all};
use crate::rewrite::seal::Sealer;

struct Promoter<'a> {
    nest: &'a Nest,
    addresses: &'a Addresses,
    sealer: Sealer,
    /// A variable: whether all checks so far have passed.
    is_sound: Value,
}

/// An accumulator's address, and its variables.
struct Kept<'a> {
    of: &'a Accumulator,
    pointer: Value,
    value: Value,
    is_set: Value,
}

impl Kept<'_> {
    /// What any of its accesses states.
    fn alignment(&self) -> u64 {
        let stated = self.of.accesses.iter().map(|at| at.alignment());
        stated.min().expect("it has a store")
    }
}

/// Makes the nest begin with a block of its own, and end in front of each branch that can only leave it.
fn isolate(nest: &Nest) -> Vec<Block> {
    for block in &nest.blocks {
        if (block.successors().iter()).all(|next| !nest.blocks.contains(next)) {
            block.terminator().split_block("ptx.join");
        }
    }
    let start = nest.entry.terminator().split_block("ptx.nest");
    [start].into_iter().chain(nest.blocks.clone()).collect()
}

/// Lets the code after the blocks take each value from the original or from its copy.
fn join_values(blocks: &[Block], copies: &[Block], pairs: Vec<(Value, Value)>) {
    let inside: HashSet<Block> = blocks.iter().chain(copies).copied().collect();
    for (original, copy) in pairs {
        if original.users().any(|user| !inside.contains(&user.block())) {
            original.merge_with_copies(&[(copy, copy.block())]);
        }
    }
}

/// Whether some test of a screen holds. The original may never have compared these values.
fn repeats(builder: &Builder, screen: &[Repetition]) -> Option<Value> {
    let holds = |&Repetition { predicate, sides }: &Repetition| {
        let [left, right] = sides.map(|(value, step)| match step {
            0 => value,
            _ => builder.binary(Op::Add, value, value.ty().constant(step)),
        });
        builder.freeze(builder.compare(predicate, left, right))
    };
    (screen.iter().map(holds)).reduce(|a, b| builder.binary(Op::Or, a, b))
}

pub(crate) fn promote(nest: &Nest, addresses: &Addresses) {
    let blocks = isolate(nest);
    let (start, jump) = (blocks[0], nest.entry.terminator());
    let builder = Builder::before(jump);
    let promoter = Promoter {
        nest,
        addresses,
        sealer: Sealer::new(start.function()),
        is_sound: builder.variable_with(builder.boolean(true)),
    };
    let copied = if nest.checks.is_empty() {
        &[]
    } else {
        &blocks[..]
    };
    let copies = start.clone_before(copied, "ptx.slow");
    let instructions = |of: &[Block]| Vec::from_iter(of.iter().flat_map(|at| at.instructions()));
    let pairs = instructions(copied).into_iter().zip(instructions(&copies));
    let pairs = Vec::from_iter(pairs);
    for (_, copy) in pairs.iter().filter(|(at, _)| at.address().is_some()) {
        copy.mark(FALLBACK);
    }

    builder.locate(nest.accumulators[0].accesses[0]);
    jump.erase();
    builder.move_to_end(nest.entry);
    if let Some(repeats) = repeats(&builder, &nest.screen) {
        let checks = start.new_before("ptx.repeats");
        builder.branch(repeats, checks, copies[0]);
        builder.move_to_end(checks);
    }
    let early = nest.checks.iter().filter(|check| check.at.is_none());
    let passes = all(
        &builder,
        early.map(|check| promoter.passes(&builder, check)),
    );
    let fast = start.new_before("ptx.fast");
    match copies.first() {
        Some(&fallback) => builder.branch(passes, fast, fallback),
        None => builder.jump(fast),
    }
    builder.move_to_end(fast);
    let kept = Vec::from_iter(
        nest.accumulators
            .iter()
            .map(|each| promoter.keep(&builder, each)),
    );
    let hoisted = Vec::from_iter(
        nest.hoisted
            .iter()
            .map(|&load| promoter.hoist(&builder, load)),
    );
    builder.jump(start);
    for &block in blocks.iter().filter(|_| !nest.writes_through) {
        for next in block.successors() {
            if !blocks.contains(&next) {
                promoter.leave(&builder, (block, next), &kept, copies.first().copied());
            }
        }
    }
    join_values(&blocks, &copies, pairs);

    nest.checks
        .iter()
        .for_each(|check| promoter.check(check, fast.terminator()));
    (nest.refuges.iter()).for_each(|&refuge| promoter.steer(refuge));
    kept.iter().for_each(|each| promoter.redirect(each));
    for (load, made) in nest.hoisted.iter().zip(hoisted) {
        load.replace_uses_with(made);
        load.erase();
    }
}

impl Promoter<'_> {
    /// A pointer to an extent's first byte, of the type that `access` goes through.
    fn pointer(&self, builder: &Builder, extent: &Extent, access: Value) -> Value {
        let ty = access.address().expect("it is an access").ty();
        addresses::pointer(builder, &self.addresses.atoms, extent, ty)
    }

    /// An address is poison only if none of its accesses runs, and then any outcome will do.
    fn passes(&self, builder: &Builder, check: &Check) -> Value {
        let (own, (other, stores)) = (&check.extent, &self.nest.groups[check.group]);
        let [a, b] = [(own, check.accesses[0]), (other, stores[0])]
            .map(|(extent, access)| address_bits(builder, self.pointer(builder, extent, access)));
        builder.freeze(if check.is_equality {
            builder.compare(IntPredicate::NE, a, b)
        } else {
            // Modulo 2^64, `a` ends inside or just after `b` exactly if they overlap.
            let distance = builder.binary(Op::Sub, a, b);
            let end = builder.binary(Op::Add, distance, builder.i64(own.length() - 1));
            let reach = builder.i64(own.length() + other.length() - 1);
            builder.compare(IntPredicate::UGE, end, reach)
        })
    }

    /// `passes`, as a test of the index alone. What it is compared with is computed in front of `entry`.
    fn index_passes(&self, builder: &Builder, check: &Check, entry: Value) -> Option<Value> {
        let ((id, scale), (other, stores)) = (check.index?, &self.nest.groups[check.group]);
        let rest = check.without_index()?;
        let (before, word) = (Builder::before(entry), builder.module.integer_type(32));
        let [from, to] = [(&rest, check.accesses[0]), (other, stores[0])]
            .map(|(extent, access)| address_bits(&before, self.pointer(&before, extent, access)));
        // The two overlap if `scale * index` is at most `back` before `to - from`, and one of `reach` bytes.
        let (back, reach) = match check.is_equality {
            true => (0, 1),
            false => (rest.length() - 1, rest.length() + other.length() - 1),
        };
        let distance = before.binary(Op::Sub, to, from);
        let raised = before.binary(Op::Add, distance, before.i64(scale - 1 - back));
        let first = before.binary(Op::LShr, raised, before.i64(scale.ilog2().into()));
        let first = before.cast(Op::Trunc, first, word);
        let index = builder.cast(Op::Trunc, self.addresses.atoms.value(id)?, word);
        Some(builder.freeze(match (reach + scale - 1) / scale {
            1 => builder.compare(IntPredicate::NE, index, first),
            count => {
                let past = builder.binary(Op::Sub, index, first);
                builder.compare(IntPredicate::UGE, past, word.constant(count))
            }
        }))
    }

    fn check(&self, check: &Check, entry: Value) {
        let Some(at) = check.at else { return };
        let builder = Builder::before(at);
        let passes = self.index_passes(&builder, check, entry);
        let passes = passes.unwrap_or_else(|| self.passes(&builder, check));
        let both = [builder.get(self.is_sound), passes];
        builder.set(self.is_sound, all(&builder, both));
        // Loads in later blocks share the check's pointer, and need not each compute their own.
        for &load in check
            .accesses
            .iter()
            .filter(|load| load.block() != at.block())
        {
            let own = self.addresses.of(load).expect("it has an address");
            load.set_operand(0, self.pointer(&builder, own, load));
        }
    }

    fn steer(&self, Refuge { block, outcome }: Refuge) {
        let (branch, builder) = (block.terminator(), Builder::before(block.terminator()));
        let is_sound = builder.get(self.is_sound);
        branch.set_operand(
            0,
            builder.select(is_sound, branch.operand(0), builder.boolean(outcome)),
        );
    }

    fn hoist(&self, builder: &Builder, load: Value) -> Value {
        let extent = self.addresses.of(load).expect("its address is known");
        addresses::load_again(builder, &self.addresses.atoms, extent, load)
    }

    fn keep<'k>(&self, builder: &Builder, of: &'k Accumulator) -> Kept<'k> {
        let ty = of.accesses[0].accessed_type();
        let kept = Kept {
            of,
            pointer: self.pointer(builder, &of.extent, of.accesses[0]),
            value: builder.variable_with(ty.zero()),
            is_set: builder.variable_with(builder.boolean(false)),
        };
        if of.is_readable && of.accesses(Op::Load).next().is_some() {
            let mut first = builder.load(ty, kept.pointer, kept.alignment());
            if (of.accesses.iter()).any(|at| self.nest.seals.contains_key(at)) {
                first = self.sealer.seal(builder, first, Strength::Soft);
            }
            builder.set(kept.value, first);
        }
        kept
    }

    /// Has an accumulator's accesses go to its variables.
    fn redirect(&self, kept: &Kept<'_>) {
        for &access in &kept.of.accesses {
            let builder = Builder::before(access);
            if access.op() == Op::Store {
                let value = match self.nest.seals.get(&access) {
                    Some(&strength) => self.sealer.seal(&builder, access.operand(0), strength),
                    None => access.operand(0),
                };
                builder.set(kept.value, value);
                builder.set(kept.is_set, builder.boolean(true));
                if self.nest.writes_through {
                    access.set_operand(0, value);
                    continue;
                }
            } else if kept.of.is_readable {
                access.replace_uses_with(builder.get(kept.value));
            } else {
                let [is_set, value] = [kept.is_set, kept.value].map(|each| builder.get(each));
                access.replace_uses_with(builder.select(is_set, value, builder.copy(access)));
            }
            access.erase();
        }
    }

    /// Stores the accumulators on an edge that leaves the nest, or starts again if a check has failed.
    fn leave(
        &self,
        builder: &Builder,
        (from, to): (Block, Block),
        kept: &[Kept<'_>],
        fallback: Option<Block>,
    ) {
        let (landing, branch) = (to.new_before("ptx.leave"), from.terminator());
        let way = branch.operands().position(|each| each == to.as_value());
        branch.set_operand(way.expect("it is a successor"), landing.as_value());
        builder.move_to_end(landing);
        if let Some(fallback) = fallback.filter(|_| self.nest.late_loads().next().is_some()) {
            let flush = to.new_before("ptx.flush");
            builder.branch(builder.get(self.is_sound), flush, fallback);
            builder.move_to_end(flush);
        }
        for each in kept {
            let after = to.new_before("ptx.after");
            continue_if(builder, builder.get(each.is_set), after, "ptx.store");
            let store = builder.store(builder.get(each.value), each.pointer, each.alignment());
            let example = each.of.accesses[0];
            if (each.of.accesses.iter()).all(|at| at.metadata("tbaa") == example.metadata("tbaa")) {
                store.copy_metadata("tbaa", example);
            }
            builder.jump(after);
            builder.move_to_end(after);
        }
        to.rename_incoming(from, builder.block());
        builder.jump(to);
    }
}
