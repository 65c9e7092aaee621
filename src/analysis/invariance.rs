//! Proves that nothing writes the memory of a load during the whole launch.
//!
//! Every thread runs the same kernel on the same arguments, so a root that is distinct from
//! every written root is written by no thread. In a kernel that does not synchronise, a write by
//! another thread would be a race, so it is enough to separate the load from its own thread's
//! writes, for which types and scopes serve too. Nothing is proved of a kernel that can see the
//! writes of other grids or of the host.

use std::cell::RefCell;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::aliasing::{INVARIANT, Memory, weakest};
use super::atoms::Atoms;
use super::effects::Reveals;
use super::given::Source;
use super::linear::{Linear, Scope};
use super::roots::{Root, RootSet};
use crate::llvm::Value;

/// Past this many different kinds of write, only roots are compared.
const MAX_WRITE_CLASSES: usize = 256;

/// Why a load may not be invariant.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// The function may be called with memory that is written.
    Callers,
    /// This instruction may reveal writes from outside the launch.
    Outside(Value),
    /// This instruction may write the memory.
    Write(Value),
}

/// Byte offsets `low..high` from a kernel parameter, for every thread of every launch.
#[derive(Clone, Copy)]
struct Extent {
    base: Value,
    low: i128,
    high: i128,
}

/// Writes that the same roots and metadata describe.
struct WriteClass {
    example: Value,
    roots: RootSet,
    extent: Option<Extent>,
}

pub struct Invariance<'m> {
    memory: &'m Memory<'m>,
    /// Every instruction that may write global memory.
    pub writers: Vec<Value>,
    classes: Vec<WriteClass>,
    outside: Option<Value>,
    extents: HashMap<Value, Extent>,
    by_roots: RefCell<HashMap<Vec<Root>, Option<Source>>>,
}

/// The accesses with known bounds, to the parameters that a kernel both reads and writes.
fn extents(memory: &Memory<'_>) -> HashMap<Value, Extent> {
    let (mut atoms, mut linear) = (Atoms::default(), Linear::new(memory, Scope::Proved));
    let mut of_access = |access: Value| -> Option<Extent> {
        let pointer = access.address()?;
        let is_both = |root: Root| {
            memory.summary().reads.contains(root) && memory.summary().writes.contains(root)
        };
        memory
            .roots
            .of(pointer)
            .only()
            .filter(|&root| is_both(root))?;
        let form = linear.address(&mut atoms, pointer)?;
        let base = form.base.filter(|base| base.is_argument())?;
        let offset = &form.poly - &atoms.pointer(base);
        let (low, high) = atoms.bounds(&offset)?;
        let size = memory
            .function
            .module()
            .store_size(access.accessed_type())?;
        Some(Extent {
            base,
            low: low.into(),
            high: i128::from(high) + i128::from(size),
        })
    };
    let instructions = memory
        .flow
        .instructions()
        .filter(|_| memory.launch.is_some());
    instructions
        .filter_map(|access| Some((access, of_access(access)?)))
        .collect()
}

impl<'m> Invariance<'m> {
    pub fn new(memory: &'m Memory<'m>) -> Invariance<'m> {
        let mut invariance = Invariance {
            memory,
            writers: Vec::new(),
            classes: Vec::new(),
            outside: None,
            extents: extents(memory),
            by_roots: RefCell::default(),
        };
        let mut classes: IndexMap<_, WriteClass> = IndexMap::new();
        for instruction in memory
            .flow
            .instructions()
            .filter(|_| memory.launch.is_some())
        {
            let effect = memory.effect(instruction);
            if effect.reveals >= Reveals::Outside {
                invariance.outside.get_or_insert(instruction);
            }
            let roots: RootSet = effect
                .writes
                .iter()
                .filter(|root| !matches!(root, Root::Shared | Root::Private))
                .collect();
            if roots.is_empty() {
                continue;
            }
            invariance.writers.push(instruction);
            let extent = invariance.extents.get(&instruction).copied();
            let tags = ["tbaa", "alias.scope", "noalias"].map(|kind| instruction.metadata(kind));
            let key = (
                roots.iter().collect::<Vec<_>>(),
                tags,
                instruction.address().is_some(),
                extent.map(|e| e.base),
            );
            let class = classes.entry(key).or_insert(WriteClass {
                example: instruction,
                roots,
                extent,
            });
            if let (Some(hull), Some(extent)) = (&mut class.extent, extent) {
                (hull.low, hull.high) = (hull.low.min(extent.low), hull.high.max(extent.high));
            }
        }
        invariance.classes = classes.into_values().collect();
        invariance
    }

    /// What stands against any proof in this function, and against any guard.
    pub fn closed_launch(&self) -> Result<(), Obstacle> {
        self.memory.launch.ok_or(Obstacle::Callers)?;
        self.outside
            .map_or(Ok(()), |instruction| Err(Obstacle::Outside(instruction)))
    }

    /// Why nothing at all that `roots` lead to is written.
    pub fn of_roots(&self, roots: &RootSet) -> Option<Source> {
        if self.memory.launch.is_none() {
            return weakest(
                roots
                    .iter()
                    .map(|root| self.memory.recorded(root, INVARIANT)),
            )
            .filter(|_| !roots.is_empty());
        }
        self.closed_launch().ok()?;
        *self
            .by_roots
            .borrow_mut()
            .entry(roots.iter().collect())
            .or_insert_with(|| {
                let written = self.memory.summary().writes.iter();
                self.memory.distinct_sets(
                    roots,
                    &written
                        .filter(|root| !matches!(root, Root::Shared | Root::Private))
                        .collect(),
                )
            })
    }

    /// Why one write, made by whichever thread may be seen, leaves a load's memory alone.
    pub fn spares(&self, writer: Value, written: &RootSet, load: Value) -> Option<Source> {
        let is_own_thread = self.memory.summary().reveals == Reveals::Nothing;
        if is_own_thread && self.memory.metadata_separates(load, writer) {
            return Some(Source::Proof);
        }
        self.memory.distinct_from(load.operand(0), written)
    }

    /// Why a plain load from global memory is invariant, or what prevents the proof.
    pub fn of_load(&self, load: Value) -> Result<Source, Obstacle> {
        let by_roots = self.of_roots(&self.memory.roots.of(load.operand(0)));
        if by_roots == Some(Source::Proof) {
            return Ok(Source::Proof);
        }
        let by_access = self
            .closed_launch()
            .and_then(|()| self.against_each_write(load));
        match by_roots {
            Some(source) => Ok(by_access.map_or(source, |other| other.min(source))),
            None => by_access,
        }
    }

    fn against_each_write(&self, load: Value) -> Result<Source, Obstacle> {
        if self.classes.len() > MAX_WRITE_CLASSES {
            return Err(Obstacle::Write(self.classes[0].example));
        }
        let read = self.extents.get(&load).copied();
        let is_elsewhere = |written: Option<Extent>| {
            read.zip(written)
                .is_some_and(|(a, b)| a.base == b.base && (a.high <= b.low || b.high <= a.low))
        };
        let (mut source, mut obstacle) = (Source::Proof, None);
        for class in self
            .classes
            .iter()
            .filter(|class| !is_elsewhere(class.extent))
        {
            match self.spares(class.example, &class.roots, load) {
                Some(found) => source = source.max(found),
                // A write through the load's own pointer is the more telling reason.
                None if class.roots == self.memory.roots.of(load.operand(0)) => {
                    return Err(Obstacle::Write(class.example));
                }
                None => _ = obstacle.get_or_insert(class.example),
            }
        }
        obstacle.map_or(Ok(source), |writer| Err(Obstacle::Write(writer)))
    }
}
