//! Finds, for each load that a plan leaves narrow or untagged, the cause.

use std::collections::{HashMap, HashSet};

use super::cost::Loss;
use super::function::{Site, Unsuitable, global_loads};
use super::legality::gates;
use super::legality::neighbours::VECTOR;
use super::legality::writes::Untestable;
use super::legality::{Grounds, Illegal};
use super::policy::Policy;
use super::schedule::merges;
use super::schedule::outline::Subject;
use super::search::{Outcome, RegionPlan};
use super::versioning::{FastCopy, Refusal};
use crate::analysis::aliasing::Memory;
use crate::analysis::invariance::Obstacle;
use crate::analysis::pattern::Spread;
use crate::analysis::roots::Root;
use crate::analysis::streams::{Position, Stream};
use crate::llvm::{Location, Op, Value};
use crate::options::Guards;

/// Why no guard makes up for a missing proof.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unguarded {
    /// Only a probe can tell.
    Unknown,
    Off,
    Unsuitable(Unsuitable),
    Refused(Refusal),
    /// The load's address is no polynomial.
    Loose,
    Conditional,
    Untestable(Untestable),
    /// It would have more tests than this.
    ManyTests(usize),
    /// Neighbouring threads are this many bytes apart, so only some would pass a test of alignment.
    Skewed(i64),
    SeldomAligned,
    /// It is legal, and does not pay.
    Costly,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Miss {
    Untagged(Untagged),
    Narrow(Narrow),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Untagged {
    /// It is volatile or atomic.
    Polled,
    MaybeNotGlobal(Unguarded),
    Callers,
    /// This instruction may reveal writes from outside the launch.
    Outside(Value),
    /// This instruction writes through the same pointer.
    Rewritten(Value),
    Overlap(Value, Unguarded),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Narrow {
    /// This instruction lies between it and its neighbour.
    Between(Value, Unguarded),
    /// So does this one, which no guard lets a load pass.
    Parted(Value),
    Unaligned(Unguarded),
    /// The rest are of a stream in a fast copy. It cannot pass this store.
    Blocked(Value),
    /// They decide a gate.
    Deciding,
    Conditional,
    Coalesced,
    Unproved,
    /// The plan file allows no more.
    Limited,
    /// A batch holds only one of them.
    Alone,
    Scattered,
    /// A batch advances by no multiple of a vector.
    Drifting,
}

impl Refusal {
    /// Whether it says more about a trace or a single load than that there is little to gain.
    pub fn is_telling(self) -> bool {
        matches!(
            self,
            Refusal::Illegal(Illegal::Limit(..) | Illegal::Rounding(_))
                | Refusal::Lost(Loss::Registers { .. })
        )
    }
}

/// What a plan does with each load.
#[derive(Default)]
pub(crate) struct Fates {
    /// Loads that a fast copy tags.
    pub tagged: HashSet<Value>,
    /// The pointers and source lines of all tags, which the leftovers of unrolling share.
    tagged_places: HashSet<(String, Option<Location>)>,
    /// The accesses of the streams of fast copies.
    copied: HashSet<Value>,
    refused: HashMap<Value, Refusal>,
}

/// Whether a write goes through the very pointer that a load does.
fn rewrites(memory: &Memory<'_>, writer: Value, load: Value) -> bool {
    let own = memory.roots.of(load.operand(0)).only();
    own.is_some_and(|root| root != Root::Unknown && memory.effect(writer).writes.contains(root))
}

fn unguarded(policy: &Policy) -> Unguarded {
    match policy.guards {
        Guards::Never => Unguarded::Off,
        _ => Unguarded::Unknown,
    }
}

/// Whether one of a stream's loads ends where another begins, in the same iteration or a neighbouring one.
fn has_adjacent_loads(stream: &Stream) -> bool {
    let starts: HashSet<Position> = stream.loads().map(|it| stream.position(it, 0)).collect();
    stream.loads().any(|load| {
        (-1..=1).any(|iteration| {
            let mut end = stream.position(load, iteration);
            end.offset += load.size;
            starts.contains(&end)
        })
    })
}

fn is_deciding(copy: &FastCopy, stream: usize) -> bool {
    let mut loads = copy.facts().streams[stream].loads();
    !copy.motion().hoisted[stream]
        && loads.any(|load| copy.motion().deciding.contains(&load.instruction))
}

/// Whether `read-ahead` would widen a stream's loads.
pub(crate) fn gains_by_reading_ahead(subject: Subject<'_>, copy: &FastCopy, stream: usize) -> bool {
    let stride = copy.facts().streams[stream].stride.constant_term().abs();
    is_deciding(copy, stream)
        && gates::may_read_ahead(subject.memory, copy.facts(), stream)
        && copy.outline.hoped[stream].bytes >= 2 * stride
}

/// Why the loads of a fast copy's stream stay narrow, if they do and that is worth saying.
pub(crate) fn of_stream(subject: Subject<'_>, copy: &FastCopy, index: usize) -> Option<Narrow> {
    let (stream, motion) = (&copy.facts().streams[index], copy.motion());
    if let Some(&(_, by)) = motion
        .blocked
        .iter()
        .find(|&&(blocked, _)| blocked == index)
    {
        return Some(Narrow::Blocked(by));
    }
    let (low, high) = stream.extent();
    let is_vector = stream.loads().all(|load| load.size >= VECTOR);
    let size = stream.loads().map(|load| load.size).min()?;
    (copy.widest(index).is_none() && !stream.is_stationary() && !is_vector).then(|| match *subject
        .spread(index)
    {
        _ if is_deciding(copy, index) => Narrow::Deciding,
        _ if !motion.hoisted[index] => Narrow::Conditional,
        _ if subject.policy.widest(subject.memory, stream.first()) <= size => Narrow::Limited,
        Spread::Bytes(bytes) if bytes != 0 && bytes.abs() < VECTOR => Narrow::Coalesced,
        _ if !has_adjacent_loads(stream) => Narrow::Scattered,
        _ if copy.batches().all(|batch| batch.interleave == 1) && high - low == size => {
            Narrow::Alone
        }
        _ if copy.outline.hoped[index].bytes <= size => Narrow::Unproved,
        _ => Narrow::Drifting,
    })
}

impl Fates {
    pub fn note_tag(&mut self, site: &Site) {
        self.tagged_places
            .insert((site.pointer.clone(), site.spot.location.clone()));
    }

    pub fn note_region(&mut self, memory: &Memory<'_>, region: &RegionPlan) {
        match &region.outcome {
            Outcome::Copied(copies) => copies.iter().for_each(|copy| self.note_copy(memory, copy)),
            Outcome::Refused(refusal, loads) => self.note_refusal(loads, *refusal),
        }
    }

    pub fn note_copy(&mut self, memory: &Memory<'_>, copy: &FastCopy) {
        for (index, stream) in copy.facts().streams.iter().enumerate() {
            self.copied
                .extend(stream.accesses.iter().map(|access| access.instruction));
            for load in copy.tagged_loads(index) {
                self.tagged.insert(load);
                self.note_tag(&Site::of(memory, load));
            }
        }
    }

    pub fn note_refusal(&mut self, loads: &[Value], refusal: Refusal) {
        for &load in loads {
            let kept = self.refused.entry(load).or_insert(refusal);
            if refusal.is_telling() && !kept.is_telling() {
                *kept = refusal;
            }
        }
    }

    /// The first that is telling, or else the first, among the regions that held the load.
    pub fn refusal(&self, load: Value) -> Option<Refusal> {
        self.refused.get(&load).copied()
    }

    /// For a load that has neighbours but is not merged with them, unless a fast copy takes it.
    pub fn narrow(&self, policy: &Policy, load: Value, between: Option<Value>) -> Option<Narrow> {
        let cause = match between {
            Some(by) if by.is_plain_access() => Narrow::Between(by, unguarded(policy)),
            Some(by) => Narrow::Parted(by),
            None => Narrow::Unaligned(unguarded(policy)),
        };
        (!self.copied.contains(&load)).then_some(cause)
    }

    /// For a load that is not proved invariant or, with no obstacle, not proved global.
    pub fn untagged(
        &self,
        memory: &Memory<'_>,
        policy: &Policy,
        load: Value,
        obstacle: Option<Obstacle>,
    ) -> Option<Untagged> {
        let name = memory.name_accessed(load);
        let is_leftover = load.location().is_some()
            || self.refused.get(&load) == Some(&Refusal::Lost(Loss::Short));
        if self.tagged.contains(&load)
            || is_leftover
                && self
                    .tagged_places
                    .contains(&(name.clone(), load.location()))
        {
            return None;
        }
        Some(match obstacle {
            None => Untagged::MaybeNotGlobal(unguarded(policy)),
            Some(Obstacle::Callers) => Untagged::Callers,
            Some(Obstacle::Outside(by)) => Untagged::Outside(by),
            Some(Obstacle::Write(by)) if rewrites(memory, by, load) => Untagged::Rewritten(by),
            Some(Obstacle::Write(by)) => Untagged::Overlap(by, unguarded(policy)),
        })
    }

    pub fn all_narrow(&self, Grounds { memory, policy, .. }: Grounds<'_>) -> Vec<(Value, Miss)> {
        let missed = merges::find(memory, policy).missed.into_iter();
        missed
            .filter_map(|(load, between)| {
                Some((load, Miss::Narrow(self.narrow(policy, load, between)?)))
            })
            .collect()
    }

    pub fn all_untagged(&self, grounds: Grounds<'_>) -> Vec<(Value, Miss)> {
        let Grounds {
            memory,
            policy,
            invariance,
            ..
        } = grounds;
        let of_load = |load: Value| match invariance.of_load(load) {
            Ok(_) if memory.is_global(load.operand(0)) => None,
            outcome => Some((load, self.untagged(memory, policy, load, outcome.err())?)),
        };
        let is_poll = |at: &Value| {
            at.op() == Op::Load && !at.is_plain_access() && memory.may_be_global(at.operand(0))
        };
        let polls = memory.flow.instructions().filter(is_poll);
        global_loads(memory)
            .filter(|load| !load.is_tagged())
            .filter_map(of_load)
            .chain(polls.map(|load| (load, Untagged::Polled)))
            .map(|(load, cause)| (load, Miss::Untagged(cause)))
            .collect()
    }
}
