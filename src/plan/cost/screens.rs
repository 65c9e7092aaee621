//! Whether a nest stores its accumulators more than once, as far as its entry can tell. If not, its checks
//! are all cost: `blur_clamped` has 0.83 with a radius of 0. A wrong answer costs speed and nothing else.

use indexmap::IndexSet;

use crate::analysis::aliasing::Memory;
use crate::analysis::flow::holding_predicate;
use crate::llvm::{Block, Loop, Op, Value};
use crate::plan::legality::reshape::nests::{Nest, Repetition};
use crate::plan::schedule::nests::loops_around;

#[derive(Clone, Copy)]
struct Entry<'a> {
    memory: &'a Memory<'a>,
    nest: &'a Nest,
}

impl Entry<'_> {
    fn knows(self, value: Value) -> bool {
        let start = self.nest.entry.terminator();
        !value.is_instruction() || self.memory.analyses.dominates(value, start)
    }

    /// A known value and a constant, whose sum `value` is in a loop's first iteration.
    fn at_first(self, of: Loop, value: Value) -> Option<(Value, i64)> {
        let (own, step) = match value.op() {
            _ if self.knows(value) => return Some((value, 0)),
            Op::Add => (value.operand(0), value.operand(1).as_integer()?),
            _ => (value, 0),
        };
        (own.op() == Op::Phi && own.block() == of.header()).then_some(())?;
        let first = own.incoming_from(of.preheader()?)?;
        self.knows(first).then_some((first, step))
    }

    /// That a branch on a comparison takes one way, in a loop's first iteration.
    fn goes(self, of: Loop, from: Block, is_way: impl Fn(Block) -> bool) -> Option<Repetition> {
        let (test, yes, no) = from.branch()?;
        (is_way(yes) != is_way(no)).then_some(())?;
        let predicate = holding_predicate(test, is_way(yes))?;
        let [left, right] = [0, 1].map(|side| self.at_first(of, test.operand(side)));
        Some(Repetition {
            predicate,
            sides: [left?, right?],
        })
    }

    /// A loop whose body stores an accumulator twice need only be entered, and any other must go round.
    fn repetition(self, of: Loop) -> Option<Repetition> {
        let (analyses, header) = (&self.memory.analyses, of.header());
        let is_own = |store: &Value| analyses.loop_of(store.block()) == Some(of);
        let mut accumulators = self.nest.accumulators.iter();
        if accumulators.all(|each| each.accesses(Op::Store).filter(is_own).count() < 2) {
            return self.goes(of, of.latch()?, |way| way == header);
        }
        let above = |&block: &Block| analyses.immediate_dominator(block);
        let mut before = std::iter::successors(above(&header), above);
        let test = before.find(|block| block.branch().is_some())?;
        self.goes(of, test, |way| analyses.block_dominates(way, header))
    }
}

/// The tests of which one should hold for a nest to be worth its checks. None, unless all its stores are
/// in loops and each of those has one.
pub(crate) fn of(memory: &Memory<'_>, nest: &Nest) -> Vec<Repetition> {
    if nest.checks.is_empty() {
        return Vec::new();
    }
    let mut headers = IndexSet::new();
    for store in (nest.accumulators.iter()).flat_map(|each| each.accesses(Op::Store)) {
        let loops = loops_around(memory, store.block()).filter(|of| !of.contains(nest.entry));
        match Vec::from_iter(loops.map(Loop::header)) {
            own if own.is_empty() => return Vec::new(),
            own => headers.extend(own),
        }
    }
    let of_header = |header| Entry { memory, nest }.repetition(memory.analyses.loop_of(header)?);
    let tests: Option<_> = headers.into_iter().map(of_header).collect();
    tests.unwrap_or_default()
}
