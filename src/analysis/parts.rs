//! The plain accesses that an aggregate access or a small copy is made of.

use crate::llvm::{Module, Type, Value};

/// Longer accesses stay whole.
const MAX_PARTS: usize = 32;

/// A part of an aggregate: the path to it, its type and its offset.
pub(crate) type Leaf = (Vec<u32>, Type, u64);

pub(crate) fn leaves(module: Module, ty: Type) -> Option<Vec<Leaf>> {
    let count = match ty.elements() {
        Some((_, count)) if ty.is_array() => count as usize,
        _ if ty.is_struct() => ty.fields().len(),
        _ => return Some(vec![(Vec::new(), ty, 0)]),
    };
    let mut found = Vec::new();
    for index in 0..Some(count).filter(|&count| count <= MAX_PARTS)? as u32 {
        let (member, start) = module.member(ty, index)?;
        found.extend(
            leaves(module, member)?
                .into_iter()
                .map(|(path, ty, offset)| ([vec![index], path].concat(), ty, start + offset)),
        );
    }
    Some(found).filter(|found| found.len() <= MAX_PARTS)
}

/// The offsets and sizes of the parts of a copy.
pub(crate) fn parts(copy: Value) -> Option<Vec<(u64, u64)>> {
    let length = u64::try_from(copy.operand(2).as_integer()?).ok()?;
    let widest = copy
        .argument_alignment(0)
        .min(copy.argument_alignment(1))
        .min(16);
    let (mut parts, mut offset) = (Vec::new(), 0);
    while offset < length && parts.len() < MAX_PARTS {
        let size = widest.min(1 << (length - offset).ilog2());
        parts.push((offset, size));
        offset += size;
    }
    (offset == length && copy.call_arguments().last()?.is_null()).then_some(parts)
}
