//! Issues a load one iteration early, in a loop that has no fast copy because its threads meet at
//! barriers or shuffles. The loop stays where it is, so each of those is reached as before.
//!
//! At one *point* of each iteration, after the load, `slices` tell whether another iteration follows,
//! whether that makes the load, and at which address. Only then is it issued; the first iteration's is
//! issued before the loop. Nothing on the way may stop the thread, so no new address is touched.
//!
//! The load gets the value that it would in its place, because no write that may reach its bytes falls
//! between the two. It is invariant, or else the loop has no such write, and none that stands elsewhere
//! can be followed by a barrier, through which another thread's would show. Any other load is only
//! prefetched, which changes no value.

use std::collections::HashSet;
use std::rc::Rc;

use super::Grounds;
use super::slices::{Goal, Slice};
use crate::analysis::effects::Reveals;
use crate::analysis::region::{Region, may_be_copied, may_be_crossed, may_stop};
use crate::analysis::roots::{Root, RootSet};
use crate::analysis::rounding::{is_fusable, is_product};
use crate::llvm::{Block, Op, Value};

#[derive(Clone, Debug)]
pub(crate) struct Lookahead {
    pub region: Rc<Region>,
    /// The next iteration's loads are issued in front of this.
    pub point: Value,
    pub loaded: Vec<Value>,
    pub prefetched: Vec<Value>,
    /// What the point needs of its own iteration, to know the next.
    pub current: HashSet<Value>,
    /// What the loads need of theirs.
    pub next: HashSet<Value>,
}

/// Whether the point can take a value of its own iteration as it is.
pub(crate) fn is_at_hand(region: &Region, point: Value, value: Value) -> bool {
    region.always_runs(value) && region.position(value) < region.position(point)
}

/// Whether a loop ends only at its latch.
fn runs_whole_iterations(grounds: Grounds<'_>, region: &Region) -> bool {
    let latch = region.cycle.map(|cycle| cycle.latch);
    matches!(region.assumed[..], [exit] if Some(exit.block) == latch)
        && !region
            .instructions
            .iter()
            .any(|&at| may_stop(grounds.memory, at))
}

/// The last place after `load` and before the threads next meet where a block can be split with no
/// product parted from a user.
pub(crate) fn point_after(grounds: Grounds<'_>, region: &Region, load: Value) -> Option<Value> {
    let later = &region.instructions[region.position(load)? + 1..];
    let meeting = later
        .iter()
        .position(|&at| !may_be_copied(grounds.memory, at))?;
    later[..=meeting]
        .iter()
        .rev()
        .copied()
        .find(|&point| is_point(region, point))
}

/// The first such place after `load`.
pub(crate) fn point_right_after(region: &Region, load: Value) -> Option<Value> {
    let later = &region.instructions[region.position(load)? + 1..];
    later.iter().copied().find(|&at| is_point(region, at))
}

fn is_point(region: &Region, point: Value) -> bool {
    let mut before = point.block().instructions().take_while(|&at| at != point);
    let is_after = |user: Value| user.block() == point.block() && !user.comes_before(point);
    region.always_runs(point)
        && point.op() != Op::Phi
        && !before.any(|at| is_product(at) && at.users().any(is_after))
}

/// The writes that could change a load of this loop between its new place and its old one.
pub(crate) struct Writers(Option<Vec<(Value, RootSet)>>);

impl Writers {
    pub fn of(grounds: Grounds<'_>, region: &Region) -> Writers {
        let memory = grounds.memory;
        let mut exposed: HashSet<Value> = region.instructions.iter().copied().collect();
        if !region
            .instructions
            .iter()
            .all(|&at| may_be_crossed(memory, at))
        {
            if grounds.invariance.closed_launch().is_err() {
                return Writers(None);
            }
            let (mut pending, mut seen): (Vec<Block>, HashSet<Block>) = Default::default();
            for &block in &memory.flow.order {
                let instructions: Vec<Value> = block.instructions().collect();
                if let Some(last) = instructions
                    .iter()
                    .rposition(|&at| memory.effect(at).reveals > Reveals::Nothing)
                {
                    exposed.extend(&instructions[..=last]);
                    pending.extend(block.predecessors());
                }
            }
            while let Some(block) = pending.pop() {
                if seen.insert(block) {
                    exposed.extend(block.instructions());
                    pending.extend(block.predecessors());
                }
            }
        }
        let global = |at: Value| {
            let roots = memory.effect(at).writes;
            let roots: RootSet = roots
                .iter()
                .filter(|root| !matches!(root, Root::Shared | Root::Private))
                .collect();
            (!roots.is_empty()).then_some((at, roots))
        };
        Writers(Some(exposed.into_iter().filter_map(global).collect()))
    }

    pub fn spare(&self, grounds: Grounds<'_>, load: Value) -> bool {
        let spares = |(writer, roots): &(Value, RootSet)| {
            grounds.invariance.spares(*writer, roots, load).is_some()
        };
        load.is_tagged()
            || self
                .0
                .as_ref()
                .is_some_and(|writers| writers.iter().all(spares))
    }
}

impl Lookahead {
    /// `None` unless all these loads can be issued at `point`.
    pub fn grant(
        grounds: Grounds<'_>,
        region: &Rc<Region>,
        point: Value,
        (loaded, prefetched): (Vec<Value>, Vec<Value>),
        writers: &Writers,
    ) -> Option<Lookahead> {
        let (memory, cycle) = (grounds.memory, region.cycle?);
        let loads = || loaded.iter().chain(&prefetched).copied();
        let is_eligible = |load: Value| {
            load.op() == Op::Load
                && load.is_plain_access()
                && memory.is_global(load.operand(0))
                && region
                    .position(load)
                    .is_some_and(|own| Some(own) < region.position(point))
        };
        let is_sound = runs_whole_iterations(grounds, region)
            && is_point(region, point)
            && loads().all(is_eligible)
            && loaded.iter().all(|&load| writers.spare(grounds, load));
        is_sound.then_some(())?;

        let is_carried = |value: Value| value.op() == Op::Phi && value.block() == cycle.header;
        let goals =
            loads().flat_map(|load| [Goal::Value(load.operand(0)), Goal::Reached(load.block())]);
        let next = Slice::find(memory, region, goals.collect(), is_carried)?;
        let carried = next
            .values
            .iter()
            .copied()
            .filter(|&value| is_carried(value));
        let goals = carried
            .filter_map(|phi| phi.incoming_from(cycle.latch))
            .chain([region.assumed[0].condition]);
        let current = Slice::find(memory, region, goals.map(Goal::Value).collect(), |value| {
            is_at_hand(region, point, value)
        })?;
        let is_plain = |slice: &Slice| {
            slice.needed.is_empty() && !slice.values.iter().any(|&at| is_fusable(at))
        };
        (is_plain(&next) && is_plain(&current)).then(|| Lookahead {
            region: Rc::clone(region),
            point,
            loaded,
            prefetched,
            current: current.values,
            next: next.values,
        })
    }
}
