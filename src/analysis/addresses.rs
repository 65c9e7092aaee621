//! The address of each plain access, as the values that it is made of and a constant.

use std::collections::HashMap;

use super::aliasing::Memory;
use super::atoms::{Atom, Atoms};
use super::linear::{Linear, Scope, Sign};
use super::poly::Poly;
use super::streams::MAX_DISTANCE;
use crate::llvm::{Block, Op, Value};

/// The bytes `low..high` from `start`, which has no constant term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

/// Opens only the sums of an address itself, so that it is as cheap to compute again as it was.
fn shallow<'m>(memory: &'m Memory<'m>) -> Linear<'m> {
    let mut linear = Linear::new(memory, Scope::Proved);
    linear.is_shallow = true;
    linear
}

impl Addresses {
    pub fn find(memory: &Memory<'_>) -> Addresses {
        let (mut atoms, mut linear) = (Atoms::default(), shallow(memory));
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

    pub fn is_made_of(&self, extent: &Extent, value: Value) -> bool {
        (extent.start.atoms()).any(|id| self.atoms.value(id) == Some(value))
    }

    /// Whether all that an address is made of has been computed before this instruction.
    pub fn is_known_at(&self, memory: &Memory<'_>, extent: &Extent, at: Value) -> bool {
        let mut values = extent.start.atoms().map(|id| self.atoms.value(id));
        values.all(|value| value.is_some_and(|value| memory.analyses.dominates(value, at)))
    }
}

/// Follows addresses back through phis.
pub(crate) struct Translator<'m> {
    linear: Linear<'m>,
    pub addresses: Addresses,
}

impl<'m> Translator<'m> {
    pub fn new(memory: &'m Memory<'m>) -> Translator<'m> {
        Translator {
            linear: shallow(memory),
            addresses: Addresses::find(memory),
        }
    }

    /// What an extent at the start of `block` is at the end of its predecessor `from`.
    pub fn translate(&mut self, extent: &Extent, block: Block, from: Block) -> Option<Extent> {
        let atoms = &mut self.addresses.atoms;
        let (mut address, mut base) = (Poly::constant(extent.low), extent.base);
        for (product, scale) in extent.start.terms() {
            let &[id] = product else { return None };
            let is_here = |value: &Value| value.op() == Op::Phi && value.block() == block;
            let Some(phi) = atoms.value(id).filter(is_here) else {
                address = &address + &Poly::atom(id).times(scale);
                continue;
            };
            let is_unsigned = matches!(atoms.get(id), Atom::Unsigned(_));
            let sign = if is_unsigned {
                Sign::Unsigned
            } else {
                Sign::Signed
            };
            let form = self
                .linear
                .extended(atoms, phi.incoming_from(from)?, sign)?;
            address = &address + &form.poly.times(scale);
            base = if extent.base == Some(phi) {
                form.base
            } else {
                base
            };
        }
        let (start, low) = address.split_constant();
        (low.unsigned_abs() < MAX_DISTANCE as u64).then(|| Extent {
            start,
            base,
            low,
            high: low + extent.length(),
        })
    }
}
