//! The tests that keep a stream apart from every store that can reach its thread without a race: all
//! of the thread's own, before and after the region, and in a kernel with barriers those of its whole
//! block. `tags` says why that is enough.

use std::collections::{HashMap, HashSet};

use super::facts::Facts;
use super::footprint::Limits;
use super::guard::{Guard, Span, Test};
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::{Atom, Atoms, MAX_BLOCK_SIZE};
use crate::analysis::effects::Reveals;
use crate::analysis::exits::gap;
use crate::analysis::fixed::{Cover, Fixed, Recipes};
use crate::analysis::flow::conjuncts;
use crate::analysis::invariance::Invariance;
use crate::analysis::linear::{Form, LARGE, Linear, Need, Scope};
use crate::analysis::poly::{AtomId, Poly};
use crate::analysis::region::{Region, exit_of};
use crate::analysis::roots::{Root, RootSet};
use crate::analysis::streams::MAX_DISTANCE;
use crate::llvm::{Block, Op, Value};

pub(crate) const MAX_WRITERS: usize = 256;
/// How many addresses one store may choose from.
const MAX_CASES: usize = 16;
/// A loop with no more iterations than this is taken to run them all.
const FEW_TRIPS: u32 = 16;

/// The spans that one store may write, and what makes them right.
type Footprint = (Vec<Span>, Guard);

/// Why no tests make a stream invariant.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Untestable {
    ManyWriters,
    /// The guard cannot know all the addresses of this write.
    Unbounded(Value),
    /// The tests could never pass.
    Hopeless,
}

pub(crate) struct ThreadWrites<'m> {
    memory: &'m Memory<'m>,
    invariance: &'m Invariance<'m>,
    linear: Linear<'m>,
    footprints: HashMap<Value, Option<Footprint>>,
}

impl<'m> ThreadWrites<'m> {
    /// `None` if writes may come from where no guard can see.
    pub fn new(
        memory: &'m Memory<'m>,
        invariance: &'m Invariance<'m>,
        region: &'m Region,
        constants: &[(Value, i64)],
    ) -> Option<ThreadWrites<'m>> {
        invariance
            .closed_launch()
            .ok()
            .filter(|()| invariance.writers.len() <= MAX_WRITERS)?;
        let cover = if memory.summary().reveals == Reveals::Nothing {
            Cover::Thread
        } else {
            Cover::Block
        };
        let mut linear = Linear::new(
            memory,
            Scope::Guarded(Box::new(Fixed::new(memory, region, cover, HashSet::new()))),
        );
        linear.constants = constants.iter().copied().collect();
        Some(ThreadWrites {
            memory,
            invariance,
            linear,
            footprints: HashMap::new(),
        })
    }

    pub fn into_recipes(self) -> Recipes {
        self.linear.into_recipes().0
    }

    /// The tests under which a stream is invariant.
    pub fn guard_for(&mut self, facts: &mut Facts, index: usize) -> Result<Guard, Untestable> {
        let memory = self.memory;
        let stream = facts.streams[index].clone();
        let mut guard = facts.bounded[index].clone();
        for &writer in &self.invariance.writers {
            let written: RootSet = memory
                .effect(writer)
                .writes
                .iter()
                .filter(|root| !matches!(root, Root::Shared | Root::Private))
                .collect();
            if stream.loads().all(|load| {
                self.invariance
                    .spares(writer, &written, load.instruction)
                    .is_some()
            }) {
                continue;
            }
            // A pointer that is rebuilt from this one's bits most likely points to the same bytes.
            let roots = memory.roots.of(stream.first().operand(0));
            if written.contains(Root::Unknown) && roots.iter().any(|root| memory.has_escaped(root))
            {
                return Err(Untestable::Unbounded(writer));
            }
            if !self.footprints.contains_key(&writer) {
                let mut footprint = Footprint::default();
                let found = self.add_cases(&mut facts.atoms, writer, &mut footprint, &mut 0);
                self.footprints.insert(writer, found.map(|()| footprint));
            }
            let (spans, is_right) =
                (self.footprints[&writer].as_ref()).ok_or(Untestable::Unbounded(writer))?;
            guard.merge(is_right);
            for span in spans {
                let words = facts.apart_words(memory, index, writer);
                guard.apart(&facts.atoms, &facts.spans[index], span, words);
            }
        }
        if !stream.is_global {
            guard.add(
                Test::Global(facts.spans[index].low.clone()),
                format!("`{}` is in global memory", facts.name(memory, index)),
            );
        }
        (!guard.is_hopeless)
            .then_some(guard)
            .ok_or(Untestable::Hopeless)
    }

    /// Adds a span for each way in which selects and phis can make the store's address.
    fn add_cases(
        &mut self,
        atoms: &mut Atoms,
        writer: Value,
        footprint: &mut Footprint,
        cases: &mut usize,
    ) -> Option<()> {
        *cases += 1;
        (*cases <= MAX_CASES).then_some(())?;
        self.linear.restart();
        if let Some(form) = self.linear.address(atoms, writer.address()?) {
            let size = self
                .memory
                .function
                .module()
                .store_size(writer.accessed_type())?;
            let span = self.span(atoms, &form, size as i64, &mut footprint.1)?;
            footprint.0.push(span);
            return Some(());
        }
        let fork = self
            .linear
            .undecided
            .filter(|fork| !self.linear.choices.contains_key(fork))?;
        let mut operands: Vec<Value> = fork
            .operands()
            .skip((fork.op() == Op::Select).into())
            .collect();
        operands.retain(|operand| !operand.is_undefined());
        let outcome = operands.into_iter().try_for_each(|operand| {
            self.linear.choices.insert(fork, operand);
            self.add_cases(atoms, writer, footprint, cases)
        });
        self.linear.choices.remove(&fork);
        outcome
    }

    fn span(
        &mut self,
        atoms: &mut Atoms,
        form: &Form,
        size: i64,
        guard: &mut Guard,
    ) -> Option<Span> {
        let mut limits = Limits::default();
        self.bound(atoms, &form.poly, &form.needs, &mut limits, guard, 0)?;
        limits.span(atoms, &form.poly, size, guard)
    }

    /// Finds a limit for every counter of `poly` and `needs`, and has the guard test the needs.
    fn bound(
        &mut self,
        atoms: &mut Atoms,
        poly: &Poly,
        needs: &[Need],
        limits: &mut Limits,
        guard: &mut Guard,
        depth: usize,
    ) -> Option<()> {
        const MAX_NESTING: usize = 8;
        (depth < MAX_NESTING).then_some(())?;
        let counters: Vec<AtomId> = needs
            .iter()
            .map(|need| &need.poly)
            .chain([poly])
            .flat_map(|poly| atoms.counters(poly))
            .collect();
        for counter in counters {
            match *atoms.get(counter) {
                _ if limits.0.contains_key(&counter) => {}
                Atom::Thread(axis) => {
                    _ = limits.0.insert(
                        counter,
                        atoms
                            .poly(Atom::BlockSize(axis), (1, MAX_BLOCK_SIZE))
                            .plus(-1),
                    )
                }
                Atom::Iteration(header) => self.bound_loop(atoms, header, limits, guard, depth)?,
                _ => return None,
            }
        }
        limits.require(atoms, needs, guard)
    }

    fn bound_loop(
        &mut self,
        atoms: &mut Atoms,
        header: Block,
        limits: &mut Limits,
        guard: &mut Guard,
        depth: usize,
    ) -> Option<()> {
        let analyses = &self.memory.analyses;
        let (of, counter) = (analyses.loop_of(header)?, atoms.iteration(header));
        if let Some(trips) = analyses
            .max_trip_count(of)
            .filter(|&trips| trips <= FEW_TRIPS)
        {
            limits
                .0
                .insert(counter, Poly::constant(i64::from(trips) - 1));
            return Some(());
        }
        // A choice made inside the loop may have gone another way in earlier iterations.
        let latch = of.latch().filter(|_| {
            !self
                .linear
                .choices
                .keys()
                .any(|fork| of.contains(fork.block()))
        })?;
        let is_always_met = |block: &Block| {
            analyses.loop_of(*block) == Some(of) && analyses.block_dominates(*block, latch)
        };
        let exits = [latch]
            .into_iter()
            .chain(of.blocks())
            .filter(is_always_met)
            .filter_map(|block| exit_of(of, block));
        let conditions: Vec<(Value, bool)> = exits
            .flat_map(|exit| conjuncts(exit.condition, exit.outcome))
            .collect();
        let closes = |shrink: &Poly| shrink.as_constant().is_none_or(|by| by > 0);
        let mut gaps = conditions.into_iter().filter_map(|(condition, outcome)| {
            gap(&mut self.linear, atoms, header, condition, outcome)
        });
        let gap = gaps.find(|gap| closes(&gap.shrink))?;
        self.bound(atoms, &gap.start, &[], limits, guard, depth + 1)?;
        let (narrowest, widest) = limits.extremes(atoms, &gap.start, guard)?;
        guard.within(atoms, &gap.shrink, (1, MAX_DISTANCE));
        guard.within(
            atoms,
            &narrowest,
            (if gap.exact_bits.is_some() { 0 } else { -LARGE }, LARGE),
        );
        guard.within(atoms, &widest, (-LARGE, LARGE));
        if gap.exact_bits.is_some() {
            // The loop ends only if its counter lands on the bound.
            let step = gap
                .shrink
                .as_constant()
                .filter(|&by| by.count_ones() == 1 && (by == 1 || narrowest == widest))?;
            if step > 1 {
                guard.add(
                    Test::Multiple(widest.clone(), step),
                    "a loop's counter meets its bound",
                );
            }
        }
        let open = atoms.max(widest, Poly::constant(0));
        let last = atoms.quotient_up(&open, &gap.shrink);
        guard.within(atoms, &last, (0, MAX_DISTANCE));
        limits.0.insert(counter, last);
        self.bound(
            atoms,
            &Poly::default(),
            &gap.needs,
            limits,
            guard,
            depth + 1,
        )
    }
}
