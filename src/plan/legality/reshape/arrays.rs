//! When a local array that carries loaded values may live in registers, though an index is not constant.
//!
//! All uses of the array are in sight, and each is a plain load or store. One at an unknown offset is at
//! one of the offsets that lie within the array and fit what is proved of its low bits and its range: any
//! other would be undefined. So it is a choice among accesses at those, which LLVM then promotes.
//!
//! A loaded value shows arithmetic no more in a register than it did in memory.

use crate::analysis::addresses::Addresses;
use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::Alignment;
use crate::analysis::atoms::Atoms;
use crate::analysis::streams::is_packable;
use crate::llvm::{Op, Value};

/// A larger array is not looked at.
const MAX_BYTES: i64 = 256;
/// How many conversions and choices may lie between a load and the store of its value.
const MAX_DEPTH: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub variable: Value,
    pub bytes: i64,
    /// A load whose value it carries.
    pub origin: Value,
    /// Its accesses at unknown offsets, each with those that it may have.
    pub indexed: Vec<(Value, Vec<i64>)>,
    pub first_store: Value,
}

/// Adds the loads that a value is a copy of, if it is nothing else but constants.
fn add_origins(value: Value, depth: usize, found: &mut Vec<Value>) -> Option<()> {
    let skipped = match value.op() {
        Op::Load => {
            found.push(value);
            return Some(());
        }
        _ if value.is_constant() => return Some(()),
        Op::Select => 1,
        Op::Phi | Op::BitCast | Op::ZExt | Op::SExt | Op::Trunc | Op::ExtractElement => 0,
        _ => return None,
    };
    (depth < MAX_DEPTH).then_some(())?;
    let mut operands = value.operands().skip(skipped);
    operands.try_for_each(|operand| add_origins(operand, depth + 1, found))
}

/// The offsets in `variable` that an access may have.
fn offsets(
    memory: &Memory<'_>,
    (addresses, atoms): (&Addresses, &mut Atoms),
    (variable, bytes): (Value, i64),
    access: Value,
) -> Option<Vec<i64>> {
    let extent = (addresses.of(access)).filter(|extent| extent.base == Some(variable))?;
    let varying = &extent.start - &atoms.pointer(variable);
    let step = Alignment::new(memory, atoms, access).of(atoms, &varying);
    let (low, high) = atoms.bounds(&varying).unwrap_or((i64::MIN, i64::MAX));
    let is_possible = |offset: &i64| {
        let distance = offset - extent.low;
        distance % step == 0 && (low..=high).contains(&distance)
    };
    let all = Vec::from_iter((0..=bytes - extent.length()).filter(is_possible));
    (step >= extent.length() && !all.is_empty()).then_some(all)
}

pub(crate) fn find(memory: &Memory<'_>, addresses: &Addresses, variable: Value) -> Option<Array> {
    let (module, holders) = (memory.function.module(), &memory.roots.holders);
    let is_single = variable.operand(0).as_integer() == Some(1)
        && variable.block() == memory.flow.order[0]
        && holders.inside(variable).is_some();
    let bytes = module.allocation_size(variable.allocated_type()?)? as i64;
    (is_single && bytes <= MAX_BYTES).then_some(())?;
    let (mut atoms, mut indexed) = (addresses.atoms.clone(), Vec::new());
    let (mut origins, mut first_store) = (Vec::new(), None);
    for at in memory.flow.instructions() {
        let mut operands = at.operands().filter_map(|operand| holders.inside(operand));
        let Some(inside) = operands.find(|inside| inside.holder == variable) else {
            continue;
        };
        let is_lifetime = |name: String| name.starts_with("llvm.lifetime.");
        if holders.inside(at).is_some() || at.intrinsic().is_some_and(is_lifetime) {
            continue;
        }
        (at.is_plain_access() && is_packable(module, at.accessed_type())).then_some(())?;
        if at.op() == Op::Store {
            add_origins(at.operand(0), 0, &mut origins)?;
            first_store.get_or_insert(at);
        }
        if inside.offset.is_none() {
            let possible = offsets(memory, (addresses, &mut atoms), (variable, bytes), at)?;
            indexed.push((at, possible));
        }
    }
    let mut origins = origins.into_iter();
    Some(Array {
        variable,
        bytes,
        origin: origins.find(|load| memory.may_be_global(load.operand(0)))?,
        indexed: Some(indexed).filter(|all| !all.is_empty())?,
        first_store: first_store?,
    })
}
