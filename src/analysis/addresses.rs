//! The address of each plain access, as the values that it is made of and a constant.

use std::collections::HashMap;

use super::aliasing::Memory;
use super::atoms::Atoms;
use super::linear::{Linear, Scope};
use super::poly::Poly;
use super::streams::MAX_DISTANCE;
use crate::llvm::Value;

/// The bytes `low..high` from `start`, which has no constant term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub start: Poly,
    /// The pointer among the atoms of `start` that it is derived from.
    pub base: Option<Value>,
    pub low: i64,
    pub high: i64,
}

impl Extent {
    pub fn length(&self) -> i64 {
        self.high - self.low
    }

    /// Whether the two share a byte, if they differ by a constant.
    pub fn overlaps(&self, other: &Extent) -> Option<bool> {
        (self.start == other.start).then_some(self.low < other.high && other.low < self.high)
    }

    pub fn contains(&self, other: &Extent) -> bool {
        self.start == other.start && self.low <= other.low && other.high <= self.high
    }

    /// Grows to hold `other`, which has the same start.
    pub fn absorb(&mut self, other: &Extent) {
        (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
    }
}

pub(crate) struct Addresses {
    pub atoms: Atoms,
    extents: HashMap<Value, Extent>,
}

impl Addresses {
    /// Only the sums of an address itself are opened, so it is as cheap to compute again as it was.
    pub fn find(memory: &Memory<'_>) -> Addresses {
        let (mut atoms, mut linear) = (Atoms::default(), Linear::new(memory, Scope::Proved));
        linear.is_shallow = true;
        let of_access = |access: Value| {
            let pointer = access.address().filter(|_| access.is_plain_access())?;
            let form = linear.address(&mut atoms, pointer)?;
            let (start, low) = form.poly.split_constant();
            let size = memory.function.module().store_size(access.accessed_type());
            let is_near = low.unsigned_abs().max(size?) < MAX_DISTANCE as u64 && size? > 0;
            let extent = Extent {
                start,
                base: form.base,
                low,
                high: is_near.then(|| low + size.unwrap_or(0) as i64)?,
            };
            Some((access, extent))
        };
        let extents = memory.flow.instructions().filter_map(of_access).collect();
        Addresses { atoms, extents }
    }

    pub fn of(&self, access: Value) -> Option<&Extent> {
        self.extents.get(&access)
    }

    /// Whether all that an address is made of has been computed before this instruction.
    pub fn is_known_at(&self, memory: &Memory<'_>, extent: &Extent, at: Value) -> bool {
        let mut values = extent.start.atoms().map(|id| self.atoms.value(id));
        values.all(|value| value.is_some_and(|value| memory.analyses.dominates(value, at)))
    }
}
