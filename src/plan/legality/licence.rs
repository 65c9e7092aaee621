//! All that a fast copy of one region may do, with the tests that this takes.

use std::rc::Rc;

use super::facts::{Facts, Premises};
use super::guard::Guard;
use super::motion::{self, Motion, Wishes};
use super::{Grounds, Illegal, columns, tags};
use crate::analysis::aliasing::Memory;
use crate::analysis::region::{Assumed, Region, may_be_copied, may_be_crossed, may_stop};
use crate::analysis::rounding::is_fusable;
use crate::analysis::rounding::seams::{self, Seams};
use crate::analysis::streams::MAX_DISTANCE;
use crate::llvm::{Loop, Op, Value};
use crate::options::Guards;
use crate::plan::limits;
use crate::plan::policy::Policy;
use crate::plan::switches::Transform;

/// How often a load may turn out not to be fixed before none is taken to be.
const ATTEMPTS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Licence {
    pub facts: Facts,
    pub motion: Motion,
    pub seams: Seams,
    /// What the motion takes.
    pub guard: Guard,
    /// Tested even under `guards=never`: a loop has an iteration that is sure to run, which its spans and
    /// its promoted loads take for granted.
    pub entry: Guard,
    /// For each stream: the tests under which its loads may be tagged, if there are any.
    pub tag_tests: Vec<Option<Guard>>,
}

/// Why an instruction of a region rules its copy out.
pub(crate) fn obstacle(memory: &Memory<'_>, region: &Region, at: Value) -> Option<Illegal> {
    let is_detour = || !region.always_runs(at) && !may_stop(memory, at);
    match region.repeats(at.block()) {
        _ if !may_be_copied(memory, at) => Some(Illegal::Uncopyable(at)),
        _ if !may_be_crossed(memory, at) && !is_detour() => Some(Illegal::Uncrossable(at)),
        // An inner loop could wait for another thread, and ptxas could unroll its copy in another way.
        true if !may_be_crossed(memory, at) => Some(Illegal::Uncrossable(at)),
        true if is_fusable(at) => Some(Illegal::Rounding(at)),
        _ => None,
    }
}

/// The part of a loop that runs if it takes these turns.
pub(crate) fn loop_region(
    grounds: Grounds<'_>,
    of: Loop,
    turns: &[Assumed],
) -> Result<Region, Illegal> {
    let (memory, blocks) = (grounds.memory, of.blocks().into_iter());
    if blocks.flat_map(|block| block.instructions()).count() > limits::MAX_LOOP_SIZE {
        return Err(Illegal::Limit(
            "instructions in one loop",
            limits::MAX_LOOP_SIZE,
        ));
    }
    let region = Region::along(memory, of, turns).ok_or(Illegal::Shape)?;
    let may_branch = grounds.switches.allows(Transform::Branches);
    let of_instruction = |&at: &Value| match obstacle(memory, &region, at) {
        None if !may_branch && at.op() == Op::Switch => Some(Illegal::Shape),
        None if !may_branch && !may_be_crossed(memory, at) => Some(Illegal::Uncrossable(at)),
        found => found,
    };
    let found = region.instructions.iter().find_map(of_instruction);
    found.map_or(Ok(region), Err)
}

/// Whether a load that the guard makes ahead of time gets the value that it would in its place.
pub(crate) fn keeps_its_value(
    memory: &Memory<'_>,
    facts: &Facts,
    motion: &Motion,
    load: Value,
) -> bool {
    let region = &facts.region;
    let may_precede =
        |store: Value| region.cycle.is_some() || region.position(store) < region.position(load);
    let Some((index, read)) = facts.access(load) else {
        let mut writers = region
            .instructions
            .iter()
            .filter(|&&at| may_precede(at) && !memory.effect(at).writes.is_empty());
        return (facts.orderings.is_empty() || load.is_tagged())
            && writers.all(|&writer| memory.independent(load, writer).is_some());
    };
    let mut stores = facts.streams[index]
        .stores()
        .filter(|store| may_precede(store.instruction));
    // A batch checks its loose stores only after its loads, which would have relied on the value.
    let is_checked_late =
        |&(access, with): &(Value, usize)| with == index && access.op() != Op::Load;
    motion.hoisted[index]
        && !motion.may_go_stale(index)
        && !motion.checks.iter().any(is_checked_late)
        && stores.all(|store| {
            store.offset + store.size <= read.offset || read.offset + read.size <= store.offset
        })
}

fn guard_of(memory: &Memory<'_>, facts: &Facts, motion: &Motion) -> Guard {
    let mut guard = facts.trips.guard.clone();
    for &(a, b) in &motion.apart {
        let words = facts.apart_words(memory, a, facts.streams[b].first());
        guard.merge(&columns::apart(facts, a, b, words));
    }
    for stream in (0..facts.streams.len()).filter(|&stream| motion.uses(stream)) {
        guard.merge(&facts.exact[stream]);
        if motion.tests(stream) {
            guard.merge(&facts.bounded[stream]);
        }
    }
    guard
}

pub(crate) fn entry_of(facts: &Facts) -> Guard {
    let mut guard = Guard::default();
    guard.within(&facts.atoms, &facts.trips.count, (1, MAX_DISTANCE));
    guard
}

/// Whether a copy may stand behind this guard.
pub(crate) fn admits(policy: &Policy, guard: &Guard) -> Result<(), Illegal> {
    match policy.guards {
        _ if guard.is_hopeless => Err(Illegal::Hopeless),
        Guards::Never if !guard.is_empty() => Err(Illegal::Forbidden),
        _ => Ok(()),
    }
}

impl Licence {
    /// Grants what `wish` asks for, as far as that is legal. A guard may load a bound or a base ahead
    /// of time; where the granted motion does not keep that value, the facts are found again without it.
    pub fn grant<Refused: From<Illegal>>(
        grounds: Grounds<'_>,
        region: &Rc<Region>,
        mut premises: Premises,
        mut wish: impl FnMut(&mut Facts) -> Result<Wishes, Refused>,
    ) -> Result<Licence, Refused> {
        let Grounds { memory, policy, .. } = grounds;
        let mut attempt = 0;
        let (mut facts, motion) = loop {
            let may_gate = grounds.switches.allows(Transform::Branches);
            let mut facts = Facts::new(memory, policy, region, &premises, may_gate)?;
            let wishes = wish(&mut facts)?;
            let motion = motion::grant(memory, policy, *grounds.switches, &facts, wishes)?;
            let mut unstable = facts.presumed.clone();
            unstable.retain(|&load| !keeps_its_value(memory, &facts, &motion, load));
            if unstable.is_empty() {
                break (facts, motion);
            }
            attempt += 1;
            premises.banned.extend(if attempt < ATTEMPTS {
                unstable
            } else {
                region.instructions.clone()
            });
        };
        if motion.apart.len() + motion.checks.len() + motion.spoilers.len() > limits::MAX_PAIRS {
            return Err(Illegal::Limit("pairs of pointers to compare", limits::MAX_PAIRS).into());
        }
        let is_counted = facts.trips.count.as_constant().is_some();
        let adds_blocks = !facts.trips.gates.is_empty() || !motion.spoilers.is_empty();
        let seams = seams::find(
            region,
            &facts.streams,
            grounds.fusions,
            is_counted,
            adds_blocks,
        )
        .map_err(Illegal::Rounding)?;
        Ok(Licence {
            guard: guard_of(memory, &facts, &motion),
            entry: entry_of(&facts),
            tag_tests: tags::by_guard(grounds, &mut facts, &motion),
            facts,
            motion,
            seams,
        })
    }
}
