//! Finds the seals that a fast copy needs.
//!
//! A copy joins iterations, blocks, and stores with the loads that follow. It merges equal loads,
//! drops what only the last iteration needs, and cuts the blocks at its ends. Seals undo the joins
//! and the merges. A cut through a pair, or a lost use of a sensitive product, rules the copy out.

use std::collections::{HashMap, HashSet};

use super::arithmetic::{Origin, consumers, is_fusable, may_be_sum, may_share_reciprocal, origin};
use super::fusions::distinguishing_seal;
use super::{Fusions, Seal, Strength};
use crate::analysis::effects::is_marker;
use crate::analysis::region::Region;
use crate::analysis::streams::{Access, Stream};
use crate::llvm::{FastMath, Flag, Op, Value};

/// The most iterations that a batch can join.
const MAX_JOINED: i64 = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Seams {
    /// Instructions that take an operand through a new seal in each iteration.
    pub operands: HashMap<Value, Seal>,
    /// Phis whose value does.
    pub phis: HashMap<Value, Strength>,
    /// Phis of a loop's header that start with a product, which is sealed once.
    pub entries: HashSet<Value>,
    /// The other phis of a loop's header that go into sums. If a later pass found that a batch runs
    /// once, it could fold `0 + x * x` to a product, which would then be fused in place of the next one.
    /// So their first values are hidden, as are those of promoted accumulators.
    pub fenced: HashSet<Value>,
}

struct Finder<'a> {
    region: &'a Region,
    streams: &'a [Stream],
    accesses: HashMap<Value, (&'a Stream, &'a Access)>,
    fusions: &'a Fusions,
    /// Whether the loop's length is a constant, so that the copy may end up as no loop.
    is_counted: bool,
    /// Whether the copy has branches of its own between its iterations.
    adds_blocks: bool,
    seams: Seams,
}

/// Fails with a sum whose rounding a copy might change.
pub(crate) fn find(
    region: &Region,
    streams: &[Stream],
    fusions: &Fusions,
    is_counted: bool,
    adds_blocks: bool,
) -> Result<Seams, Value> {
    let mut finder = Finder {
        region,
        streams,
        accesses: (streams.iter())
            .flat_map(|stream| {
                stream
                    .accesses
                    .iter()
                    .map(move |at| (at.instruction, (stream, at)))
            })
            .collect(),
        fusions,
        is_counted,
        adds_blocks,
        seams: Seams::default(),
    };
    finder.check_cuts()?;
    finder.check_uses()?;
    for &at in &region.instructions {
        match at.op() {
            Op::Phi => finder.seal_phi(at),
            Op::Store => finder.seal_store(at),
            _ => finder.seal_product(at),
        }
    }
    let mut seams = finder.seams;
    let phis = region.cycle.iter().flat_map(|cycle| cycle.header.phis());
    let is_summed = |phi: &Value| !seams.entries.contains(phi) && !super::sums(*phi).is_empty();
    seams.fenced = phis.filter(is_summed).collect();
    Ok(seams)
}

impl Finder<'_> {
    fn is_inside(&self, value: Value) -> bool {
        self.region.position(value).is_some()
    }

    fn check_cuts(&self) -> Result<(), Value> {
        let Finder {
            region, fusions, ..
        } = *self;
        for &at in &region.instructions {
            // Outside the copy, a sum gets its product from a phi.
            let leaves_harmlessly = |sum: Value| {
                sum.block() != at.block() && !fusions.is_open(sum) && at.users().nth(1).is_some()
            };
            let mut leaving =
                fusions
                    .of_product(at)
                    .iter()
                    .filter(|pair| match self.is_inside(pair.sum) {
                        true => !pair.is_local(),
                        false => !leaves_harmlessly(pair.sum),
                    });
            // ptxas treats a product from before a loop alike in every loop that uses it.
            let stays_a_loop = region.cycle.is_some() && !self.is_counted;
            let mut entering = fusions.of_sum(at).iter().filter(|pair| {
                let has_one_use = pair.product.users().nth(1).is_none();
                let is_handed_on =
                    has_one_use && pair.product.users().all(|user| user.op() == Op::Phi);
                !self.is_inside(pair.product)
                    && (fusions.is_open(at) && !stays_a_loop || is_handed_on)
            });
            if let Some(pair) = leaving.next().or_else(|| entering.next()) {
                return Err(pair.sum);
            }
        }
        let first = region.instructions[0];
        let is_after = |at: Value| at.block() == first.block() && !at.comes_before(first);
        let before = fusions.products_in(first.block()).iter();
        for &product in before.take_while(|&&product| region.cycle.is_none() && !is_after(product))
        {
            let pairs = fusions.of_product(product);
            let loses_uses = || fusions.is_sensitive(product) && product.users().any(is_after);
            if let Some(pair) = pairs.iter().find(|pair| is_after(pair.sum) || loses_uses()) {
                return Err(pair.sum);
            }
        }
        Ok(())
    }

    /// The stream and the access of a load or store.
    fn access(&self, instruction: Value) -> Option<(&Stream, &Access)> {
        self.accesses.get(&instruction).copied()
    }

    /// Whether `later` may touch bytes that `store` wrote earlier in the same batch.
    fn meets(&self, stream: &Stream, store: &Access, later: &Access) -> bool {
        let follows =
            self.region.position(later.instruction) > self.region.position(store.instruction);
        let joined = if self.region.cycle.is_some() {
            MAX_JOINED
        } else {
            1
        };
        (i64::from(!follows)..joined).any(|distance| {
            let at = stream.position(later, distance);
            at.lane == store.lane
                && at.offset < store.offset + store.size
                && store.offset < at.offset + later.size
        })
    }

    /// The instructions that every iteration of a batch is sure to keep.
    fn kept(&self) -> HashSet<Value> {
        let region = self.region;
        let is_overwritten = |store: Value| {
            self.access(store).is_some_and(|(stream, store)| {
                stream
                    .stores()
                    .any(|later| self.meets(stream, store, later))
            })
        };
        let is_needed = |&at: &Value| match at.op() {
            Op::Br | Op::Switch => region.turn_at(at.block()).is_none(),
            Op::Store => !is_overwritten(at),
            _ if region.cycle.is_none() && at.users().any(|user| !self.is_inside(user)) => true,
            // The next iteration's accumulator, which the loop hands on.
            Op::Phi => at.users().any(|user| self.is_inside(user)) && self.carries_itself(at),
            _ => at.has(Flag::Writes) && !is_marker(at),
        };
        let mut pending: Vec<Value> = region
            .instructions
            .iter()
            .copied()
            .filter(is_needed)
            .collect();
        let accumulators = self.streams.iter().filter(|stream| stream.is_stationary());
        for stream in accumulators.filter(|_| region.cycle.is_some()) {
            let updates = |store: &&Access| {
                let mut same = stream.loads().filter(|load| load.offset == store.offset);
                same.any(|load| self.depends(store.instruction.operand(0), load.instruction))
                    && stream.stores().all(|other| {
                        other.instruction == store.instruction || other.offset != store.offset
                    })
            };
            pending.extend(
                stream
                    .stores()
                    .filter(updates)
                    .map(|store| store.instruction),
            );
        }
        let mut kept = HashSet::new();
        while let Some(at) = pending.pop() {
            if self.is_inside(at) && kept.insert(at) {
                pending.extend(at.operands());
            }
        }
        kept
    }

    /// Whether a header's phi goes into its own next value.
    fn carries_itself(&self, phi: Value) -> bool {
        let cycle = self
            .region
            .cycle
            .filter(|cycle| cycle.header == phi.block());
        let next = cycle.and_then(|cycle| phi.incoming_from(cycle.latch));
        next.is_some_and(|next| self.depends(next, phi))
    }

    /// Whether `value` is computed from `source` within one iteration.
    fn depends(&self, value: Value, source: Value) -> bool {
        let header = self.region.cycle.map(|cycle| cycle.header);
        let (mut seen, mut pending) = (HashSet::new(), vec![value]);
        while let Some(at) = pending.pop() {
            let is_carried = || at.op() == Op::Phi && Some(at.block()) == header;
            if self.is_inside(at) && seen.insert(at) && !is_carried() {
                pending.extend(at.operands());
            }
        }
        seen.contains(&source)
    }

    fn check_uses(&self) -> Result<(), Value> {
        let Finder {
            region, fusions, ..
        } = *self;
        let mut kept = None;
        for &product in &region.instructions {
            let users = || consumers(product, false).into_iter().map(|(user, _)| user);
            if !fusions.is_sensitive(product) || users().nth(1).is_none() {
                continue;
            }
            let kept = kept.get_or_insert_with(|| self.kept());
            if users().any(|user| user.op() == Op::Phi || !kept.contains(&user)) {
                return Err(fusions.of_product(product)[0].sum);
            }
        }
        Ok(())
    }

    /// The seal between a value of this origin and the phi or load that receives it.
    fn strength(&self, from: Origin, receiver: Value) -> Option<Strength> {
        let users = || consumers(receiver, true).into_iter().map(|(user, _)| user);
        let of_sum = |sum: Value| {
            if self.fusions.is_open(sum) {
                Strength::Hard
            } else {
                Strength::Soft
            }
        };
        let needed = match from {
            Origin::Product => users().filter(|&user| may_be_sum(user)).map(of_sum).max(),
            Origin::Constant => users().any(is_fusable).then_some(Strength::Soft),
            Origin::Opaque => None,
        };
        needed.or_else(|| {
            users()
                .any(|user| user.allows(FastMath::Reassociation))
                .then_some(Strength::Soft)
        })
    }

    /// The input that a copy puts in the place of a phi.
    fn joined(&self, phi: Value) -> Option<Value> {
        let cycle = self
            .region
            .cycle
            .filter(|cycle| phi.op() == Op::Phi && cycle.header == phi.block());
        let carried = || phi.incoming_from(cycle?.latch);
        self.region.resolved.get(&phi).copied().or_else(carried)
    }

    fn seal_phi(&mut self, phi: Value) {
        // A phi with one input hides nothing in the original either.
        let Some(input) = self.joined(phi).filter(|_| phi.operand_count() > 1) else {
            return;
        };
        if let Some(strength) = self.strength(origin(input, |at| self.joined(at)), phi) {
            self.seams.phis.insert(phi, strength);
        }
        let start = self
            .region
            .cycle
            .and_then(|cycle| phi.incoming_from(cycle.preheader));
        if start.is_some_and(|start| origin(start, |_| None) == Origin::Product)
            && self.strength(Origin::Product, phi).is_some()
        {
            self.seams.entries.insert(phi);
        }
    }

    fn seal_store(&mut self, store: Value) {
        let from = origin(store.operand(0), |at| self.joined(at));
        let readers: Vec<Value> = match self.access(store) {
            Some((stream, store)) => {
                let met = stream
                    .loads()
                    .filter(|load| self.meets(stream, store, load));
                met.map(|load| load.instruction).collect()
            }
            // With the stores between them moved away, llc may forward the value.
            None if from != Origin::Opaque => {
                let is_loose_load = |at: &Value| at.op() == Op::Load && self.access(*at).is_none();
                self.region
                    .instructions
                    .iter()
                    .copied()
                    .filter(is_loose_load)
                    .collect()
            }
            None => Vec::new(),
        };
        let strengths = readers
            .into_iter()
            .filter_map(|load| self.strength(from, load));
        if let Some(strength) = strengths.max() {
            let seal = Seal {
                operand: 0,
                strength,
                is_shared: false,
            };
            self.seams.operands.insert(store, seal);
        }
    }

    /// In a batch, a product may equal one of another iteration. That matters if its uses do, or if
    /// the other may be in an earlier block.
    fn seal_product(&mut self, at: Value) {
        let has_blocks = || self.adds_blocks || self.region.has_conditional_blocks();
        let is_at_risk = !self.fusions.of_product(at).is_empty()
            && (self.fusions.is_sensitive(at) || has_blocks());
        if is_at_risk || may_share_reciprocal(at) {
            self.seams
                .operands
                .extend(distinguishing_seal(at).map(|seal| (at, seal)));
        }
    }
}
