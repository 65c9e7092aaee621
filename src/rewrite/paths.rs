//! Computes which way an iteration will go, before its branches are reached.

use std::collections::HashMap;

use super::batch::{Copies, copy_of};
use crate::analysis::region::Region;
use crate::llvm::{Block, Builder, IntPredicate, Op, Value};

/// One iteration. It remembers what it has emitted, so all must stand on one path.
pub struct Paths<'a> {
    builder: &'a Builder,
    region: &'a Region,
    reached: HashMap<Block, Value>,
}

/// What `make` emits if the condition holds, and `otherwise` if not. It gets a block of this name,
/// in front of `end`.
pub fn only_if(
    builder: &Builder,
    (name, end): (&str, Block),
    condition: Value,
    otherwise: Value,
    make: impl FnOnce() -> Value,
) -> Value {
    let (from, [then, join]) = (
        builder.block(),
        [name, "ptx.then"].map(|name| end.new_before(name)),
    );
    builder.branch(condition, then, join);
    builder.move_to_end(then);
    let made = make();
    builder.jump(join);
    builder.move_to_end(join);
    let phi = builder.phi(made.ty());
    phi.add_incoming(made, then);
    phi.add_incoming(otherwise, from);
    phi
}

impl<'a> Paths<'a> {
    pub fn new(builder: &'a Builder, region: &'a Region) -> Paths<'a> {
        Paths {
            builder,
            region,
            reached: HashMap::new(),
        }
    }

    /// Whether the iteration with these values reaches a block.
    pub fn reaches(&mut self, copies: &Copies, block: Block) -> Value {
        let Paths {
            builder, region, ..
        } = *self;
        if region.always_runs(block.terminator()) {
            return builder.boolean(true);
        }
        if let Some(&known) = self.reached.get(&block) {
            return known;
        }
        let ways = region.entries(block).iter();
        let ways: Vec<Value> = ways.map(|&from| self.takes(copies, from, block)).collect();
        let any = ways.into_iter().reduce(|a, b| builder.binary(Op::Or, a, b));
        *self
            .reached
            .entry(block)
            .or_insert(any.expect("it is reached"))
    }

    /// Whether it goes from one block to another. A condition may be poison where its branch is not
    /// reached, which the `select` hides.
    fn takes(&mut self, copies: &Copies, from: Block, to: Block) -> Value {
        let Paths {
            builder, region, ..
        } = *self;
        let (is_reached, targets) = (self.reaches(copies, from), region.targets(from));
        if targets.len() == 1 {
            return is_reached;
        }
        let tested = copy_of(copies, from.terminator().operand(0));
        let cases = match from.branch() {
            Some((_, _, no)) => vec![(builder.boolean(false), no)],
            None => from.cases(),
        };
        let leads_there = cases.into_iter().fold(
            builder.boolean(targets[0] == to),
            |otherwise, (case, target)| {
                let matches = builder.compare(IntPredicate::EQ, tested, case);
                builder.select(matches, builder.boolean(target == to), otherwise)
            },
        );
        builder.select(is_reached, leads_there, builder.boolean(false))
    }

    /// The value of a phi where ways join.
    pub fn joined(&mut self, copies: &Copies, phi: Value) -> Value {
        let input = |from: Block| {
            copy_of(
                copies,
                phi.incoming_from(from)
                    .expect("a phi has a value for each edge"),
            )
        };
        let (&first, others) = self
            .region
            .entries(phi.block())
            .split_first()
            .expect("it is reached");
        others.iter().fold(input(first), |otherwise, &from| {
            let is_taken = self.takes(copies, from, phi.block());
            self.builder.select(is_taken, input(from), otherwise)
        })
    }

    /// The predicate that an instruction needs out of its turn. A load from memory that may change gets
    /// one even where it cannot trap.
    pub fn predicate(&mut self, copies: &Copies, original: Value) -> Option<Value> {
        let is_harmless = original.op() != Op::Load && original.is_speculatable();
        (!self.region.always_runs(original) && !is_harmless)
            .then(|| self.reaches(copies, original.block()))
    }
}
