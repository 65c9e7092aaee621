//! Where the changes of `legality::reshape` pay.

use std::collections::{HashMap, HashSet};

use super::model::Model;
use crate::analysis::addresses::{Addresses, Extent};
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::Atoms;
use crate::analysis::flow::holding_predicate;
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::pattern::{Patterns, Spread, divergent_values};
use crate::analysis::pressure::Pressure;
use crate::analysis::roots::Root;
use crate::llvm::{IntPredicate, Op, Value};
use crate::plan::legality::reshape::arrays::Array;
use crate::plan::legality::reshape::forwarding::Forwarding;
use crate::plan::legality::reshape::nests::Nest;
use crate::plan::legality::reshape::stale::Refuge;
use crate::plan::schedule::nests::{Candidate, loops_around};
use crate::plan::schedule::outline::SECTOR;

/// The words that a copy keeps live: two vectors, a third to cut them from, and two cursors.
const REALIGNING_WORDS: i64 = 16;

/// Whether the registers at an instruction leave room for more words, at stock's occupancy.
fn has_room(model: &Model, pressure: &Pressure, at: Value, words: i64) -> bool {
    let needed = i64::from(pressure.after(at)) + words;
    needed <= free_words(model, pressure)
}

/// The live words that cost a function no occupancy.
fn free_words(model: &Model, pressure: &Pressure) -> i64 {
    (model.free_registers - model.overhead_words).max(pressure.peak().into())
}

/// Whether a copy moves two vectors at a time, and realigns its source. Else it moves one, if aligned.
pub(crate) fn realigns(model: &Model, pressure: &Pressure, call: Value) -> bool {
    model.has_full_effort() && has_room(model, pressure, call, REALIGNING_WORDS)
}

/// Without loops, the blocks that must store one accumulator for a nest to pay.
pub(crate) const LEAST_STORES: usize = 4;
/// A check is two to four instructions, and a store holds up every load after it.
const CHECKS_PER_STORE: usize = 4;
/// Beyond this, LLVM's bound on a loop's iterations is only that of its counter's type.
const LARGEST_STATED_TRIPS: i64 = 1 << 20;

/// Whether a nest stores an accumulator again and again, in a way that a loop's fast copy does not
/// cover: in short inner loops, or under a condition.
pub(crate) fn stores_often(
    model: &Model,
    memory: &Memory<'_>,
    addresses: &Addresses,
    nest: &Candidate,
) -> bool {
    let analyses = &memory.analyses;
    let repeats = |store: &Value| {
        let mut loops = loops_around(memory, store.block()).filter(|of| !of.contains(nest.entry));
        let Some(own) = loops.next() else {
            return false;
        };
        let is_long = || {
            let trips = analyses.max_trip_count(own).map(i64::from);
            trips.is_some_and(|trips| (model.long_loop..LARGEST_STATED_TRIPS).contains(&trips))
        };
        let always_runs = |latch| analyses.block_dominates(store.block(), latch);
        !own.latch().is_some_and(always_runs) || loops.next().is_some() && !is_long()
    };
    let like_first = |store: &&Value| addresses.of(**store) == addresses.of(nest.stores[0]);
    let blocks = nest
        .stores
        .iter()
        .filter(like_first)
        .map(|store| store.block());
    let is_straight = |block: &_| analyses.loop_of(*block) == analyses.loop_of(nest.entry);
    nest.stores.iter().any(repeats)
        || HashSet::<_>::from_iter(blocks.filter(is_straight)).len() >= LEAST_STORES
}

/// Whether a nest's checks are few and likely to pass, and its accumulators fit.
pub(crate) fn nest_pays(model: &Model, memory: &Memory<'_>, nest: &Nest, is_forced: bool) -> bool {
    let mut loads = nest
        .accumulators
        .iter()
        .flat_map(|each| each.accesses(Op::Load));
    if nest.writes_through && loads.next().is_none() {
        return false;
    }
    let accumulators = nest.accumulators.iter();
    let stores = accumulators
        .flat_map(|each| each.accesses(Op::Store))
        .count();
    let roots = |access: Value| access.address().map(|pointer| memory.roots.of(pointer));
    let mut late = nest.checks.iter().filter(|check| check.at.is_some());
    let count = late.clone().count();
    let reads_own_array = late.any(|check| {
        let written = roots(nest.groups[check.group].1[0]).and_then(|all| all.only());
        written != Some(Root::Unknown)
            && written.is_some()
            && written == roots(check.accesses[0]).and_then(|all| all.only())
    });
    is_forced
        || nest_fits(model, memory, nest)
            && !prefers_fast_copy(memory, nest)
            && count <= CHECKS_PER_STORE * stores
            && !reads_own_array
}

/// Leaves a few of the loads that may go in front of a nest, and only such as it repeats.
pub(crate) fn limit_hoisting(memory: &Memory<'_>, nest: &mut Nest) {
    const MOST: usize = 4;
    let home = memory.analyses.loop_of(nest.entry);
    (nest.hoisted).retain(|load| memory.analyses.loop_of(load.block()) != home);
    nest.hoisted.truncate(MOST);
}

/// Whether a forwarding pays. A load waits for L2 if its loop has just stored its bytes, and else hits L1.
/// Where the value comes round the loop untouched more than once, it would take a register for each turn.
pub(crate) fn forwarding_pays(memory: &Memory<'_>, forwarding: &Forwarding) -> bool {
    let blocks = Vec::from_iter(forwarding.merges.keys().map(|&(block, _)| block));
    let mut loops = loops_around(memory, forwarding.load.block());
    loops.any(|of| forwarding.stores().any(|store| of.contains(store.block())))
        && HashSet::<_>::from_iter(&blocks).len() == blocks.len()
}

/// The elements that an access may choose among, at two instructions each. Local memory takes one load,
/// but what is stored there is written back to DRAM. That counts for little if it is read again and again.
const CHOICES: usize = 8;
const REPEATED_CHOICES: usize = 2;

/// Whether a local array is better off in registers, beside `taken` words of other arrays.
pub(crate) fn array_pays(
    model: &Model,
    (memory, pressure): (&Memory<'_>, &Pressure),
    array: &Array,
    taken: i64,
) -> bool {
    let is_cheap = |(access, offsets): &(Value, Vec<i64>)| {
        let loops = loops_around(memory, access.block());
        let repeats = loops.filter(|of| !of.contains(array.first_store.block()));
        offsets.len()
            <= match Vec::from_iter(repeats)[..] {
                [] | [_] => CHOICES,
                _ => REPEATED_CHOICES,
            }
    };
    let in_use = (array.indexed.iter()).map(|(access, _)| pressure.in_block(access.block()));
    let needed = i64::from(in_use.max().unwrap_or(0)) + taken + array.bytes / 4;
    array.indexed.iter().all(is_cheap) && needed <= free_words(model, pressure)
}

/// Whether the threads of a warp may take turns at one accumulator, as in `if (lane == k) sum[row] += x`.
/// That is a race, but old code relies on it, and it works for as long as each update goes to memory.
pub(crate) fn may_take_turns(memory: &Memory<'_>, nest: &Nest) -> bool {
    let divergent = divergent_values(memory);
    let (mut linear, mut atoms) = (Linear::new(memory, Scope::Pattern), Atoms::default());
    let thread = atoms.thread(0);
    let is_shared = |(_, stores): &(Extent, Vec<Value>)| {
        let form = linear.address(&mut atoms, stores[0].operand(1));
        form.is_none_or(|form| form.poly.atoms().all(|id| id != thread))
    };
    let mut branches = nest
        .blocks
        .iter()
        .chain([&nest.entry])
        .filter_map(|block| block.branch());
    branches.any(|(condition, _, _)| divergent.contains(&condition))
        && nest.groups.iter().any(is_shared)
}

/// Whether a nest has the registers for its accumulators and their addresses. Stores that may seldom run
/// are not worth a thread.
fn nest_fits(model: &Model, memory: &Memory<'_>, nest: &Nest) -> bool {
    let accumulators = nest.accumulators.iter();
    let words: i64 = (accumulators
        .clone()
        .map(|each| (each.extent.length() + 3) / 4))
    .sum();
    let always_runs = |store: Value| {
        let latch = (memory.analyses.loop_of(store.block())).and_then(|of| of.latch());
        latch.is_some_and(|latch| memory.analyses.block_dominates(store.block(), latch))
    };
    let has_room = || {
        let pressure = Pressure::new(memory);
        let taken = nest.blocks.iter().map(|&block| pressure.in_block(block));
        i64::from(taken.fold(0, u32::max)) + words <= model.free_registers - model.overhead_words
    };
    let mut stores = accumulators.flat_map(|each| each.accesses(Op::Store));
    words <= model.promoted_words && (stores.any(always_runs) || has_room())
}

/// Whether a lone loop that branches on what it loads does better with its stores in place, and no checks
/// in its fast copy. It does if the stores are rare, as after a test of equality, or cheap beside loads along
/// a row: on an H100, `count_in_row` has 2.2. Else they are what it waits for, and `sum_above` has 1.05.
fn prefers_fast_copy(memory: &Memory<'_>, nest: &Nest) -> bool {
    let is_in_lone_loop = |refuge: &&Refuge| {
        let loops = loops_around(memory, refuge.block);
        loops.filter(|of| !of.contains(nest.entry)).count() == 1
    };
    let is_rare = |refuge: &Refuge| {
        let condition = refuge.block.terminator().operand(0);
        holding_predicate(condition, !refuge.outcome) == Some(IntPredicate::EQ)
    };
    let walks_rows = || {
        let divergent = divergent_values(memory);
        let (mut patterns, mut atoms) = (Patterns::new(memory, &divergent), Atoms::default());
        nest.late_loads().any(|load| {
            let spread = patterns.of(&mut atoms, load, &HashMap::new()).spread;
            !matches!(spread, Spread::Bytes(bytes) if bytes.unsigned_abs() < SECTOR as u64)
        })
    };
    let mut refuges = nest.refuges.iter().filter(is_in_lone_loop).peekable();
    refuges.peek().is_some() && (refuges.any(is_rare) || walks_rows())
}
