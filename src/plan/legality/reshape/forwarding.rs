//! When a load may take the value that its thread last stored or loaded there, on whichever way it came.
//!
//! The search walks back from the load. Where an address is made of a block's phis, it goes on in each
//! predecessor with that way's values in their place. So `top = stack[depth]` finds the push of one arm and
//! the earlier load of the other. Each way must end at an access of the same bytes and type, before anything
//! that may write them or orders memory, and before any part of the address is computed anew.
//!
//! A load at the very start of a loop may instead be made once in front of it: it was about to run anyway.

use indexmap::IndexMap;

use crate::analysis::addresses::{Extent, Translator};
use crate::analysis::aliasing::Memory;
use crate::analysis::region::may_be_crossed;
use crate::analysis::rounding::{self, Strength};
use crate::analysis::streams::is_packable;
use crate::llvm::{Block, Op, Value};

/// Bound the search from one load.
const MAX_MERGES: usize = 32;
const MAX_STEPS: usize = 1024;

/// Where the value comes from on one way.
#[derive(Clone, Debug)]
pub(crate) enum Supplier {
    /// A load or a store.
    Access(Value),
    /// The number of a merge.
    Merge(usize),
    /// A new load of these bytes.
    Entry(Extent),
}

#[derive(Clone, Debug)]
pub(crate) struct Forwarding {
    pub load: Value,
    /// For the bytes that are wanted at the start of a block, a supplier at the end of each predecessor.
    /// The first is the load's.
    pub merges: IndexMap<(Block, Extent), Vec<(Block, Supplier)>>,
}

impl Forwarding {
    pub fn stores(&self) -> impl Iterator<Item = Value> {
        let suppliers = self.merges.values().flatten();
        suppliers.filter_map(|(_, supplier)| match *supplier {
            Supplier::Access(access) if access.op() == Op::Store => Some(access),
            _ => None,
        })
    }

    /// What keeps the value of one of its stores from being fused anew.
    pub fn seal(&self, store: Value) -> Option<Strength> {
        rounding::seal_in_place_of_memory(store.operand(0), &[self.load])
    }
}

struct Search<'a, 'm> {
    memory: &'a Memory<'m>,
    translator: &'a mut Translator<'m>,
    found: Forwarding,
    steps: usize,
}

pub(crate) fn find<'m>(
    memory: &Memory<'m>,
    translator: &mut Translator<'m>,
    load: Value,
) -> Option<Forwarding> {
    let is_candidate = load.op() == Op::Load && is_packable(memory.function.module(), load.ty());
    let extent = translator
        .addresses
        .of(load)
        .filter(|_| is_candidate)?
        .clone();
    let mut search = Search {
        memory,
        translator,
        found: Forwarding {
            load,
            merges: IndexMap::new(),
        },
        steps: 0,
    };
    let supplier = search.before(load, &extent)?;
    matches!(supplier, Supplier::Merge(_)).then_some(search.found)
}

impl Search<'_, '_> {
    /// The supplier of some bytes in front of an instruction.
    fn before(&mut self, end: Value, extent: &Extent) -> Option<Supplier> {
        let (memory, load, block) = (self.memory, self.found.load, end.block());
        let earlier = block.instructions().take_while(|&at| at != end);
        let earlier = Vec::from_iter(earlier.take(MAX_STEPS));
        self.steps += earlier.len();
        (self.steps < MAX_STEPS).then_some(())?;
        for &at in earlier.iter().rev().filter(|at| at.op() != Op::Phi) {
            let own = self.translator.addresses.of(at);
            if own == Some(extent) && at.accessed_type() == load.ty() {
                return Some(Supplier::Access(at));
            }
            let is_apart = || match own.and_then(|own| own.overlaps(extent)) {
                Some(overlaps) => !overlaps,
                None => memory.independent(at, load).is_some(),
            };
            let effect = memory.effect(at);
            let may_pass = may_be_crossed(memory, at)
                && !effect.may_stop
                && (effect.writes.is_empty() || is_apart())
                && !self.translator.addresses.is_made_of(extent, at);
            may_pass.then_some(())?;
        }
        self.at_start(block, extent)
    }

    fn at_start(&mut self, block: Block, extent: &Extent) -> Option<Supplier> {
        let (key, merges) = ((block, extent.clone()), &mut self.found.merges);
        if let Some(index) = merges.get_index_of(&key) {
            return Some(Supplier::Merge(index));
        }
        let (index, predecessors) = (merges.len(), block.predecessors());
        (index < MAX_MERGES && !predecessors.is_empty()).then_some(())?;
        merges.insert(key, Vec::new());
        for from in predecessors {
            let wanted = self.translator.translate(extent, block, from)?;
            let known = self.found.merges.len();
            let supplier = self.before(from.terminator(), &wanted).or_else(|| {
                self.found.merges.truncate(known);
                let home = self.memory.analyses.loop_of(block)?;
                let enters = index == 0 && home.header() == block && home.preheader() == Some(from);
                enters.then_some(Supplier::Entry(wanted))
            })?;
            self.found.merges[index].push((from, supplier));
        }
        Some(Supplier::Merge(index))
    }
}
