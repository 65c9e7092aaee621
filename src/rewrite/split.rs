//! Splits small copies and aggregate accesses into plain ones, which can be tagged and widened.
//!
//! A copy loads everything before it stores anything, which is right even if the two sides overlap.

use crate::analysis::aliasing::Memory;
use crate::analysis::holders::is_copy;
use crate::analysis::roots::Root;
use crate::llvm::{Builder, Module, Op, Type, Value};

/// Longer accesses stay whole.
const MAX_PARTS: usize = 32;

/// A part of an aggregate: the path to it, its type and its offset.
type Leaf = (Vec<u32>, Type, u64);

fn leaves(module: Module, ty: Type) -> Option<Vec<Leaf>> {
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

fn alignment_at(alignment: u64, offset: u64) -> u64 {
    1 << (alignment | offset).trailing_zeros()
}

/// The offsets and sizes of the parts of a copy.
fn parts(copy: Value) -> Option<Vec<(u64, u64)>> {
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

pub fn candidates(memory: &Memory<'_>) -> Vec<Value> {
    let is_candidate = |&at: &Value| match at.address() {
        Some(pointer) => {
            let ty = at.accessed_type();
            (ty.is_struct() || ty.is_array())
                && at.is_plain_access()
                && memory.may_be_global(pointer)
                && leaves(memory.function.module(), ty).is_some()
        }
        // Pointers that are copied into a local variable are followed only through whole copies.
        None => {
            is_copy(at)
                && parts(at).is_some()
                && memory.may_be_global(at.operand(1))
                && !memory.roots.of(at.operand(0)).contains(Root::Private)
        }
    };
    memory.flow.instructions().filter(is_candidate).collect()
}

fn insert_at(builder: &Builder, whole: Value, path: &[u32], part: Value) -> Value {
    match path {
        [] => part,
        [index, rest @ ..] => builder.insert(
            whole,
            insert_at(builder, builder.extract(whole, *index), rest, part),
            *index,
        ),
    }
}

pub fn apply(access: Value) {
    let builder = Builder::before(access);
    let at = |pointer: Value, offset: u64| builder.offset(pointer, builder.i64(offset as i64));
    let leaves = || leaves(builder.module, access.accessed_type()).unwrap_or_default();
    match access.op() {
        Op::Load => {
            let mut whole = access.ty().poison();
            for (path, ty, offset) in leaves() {
                let part = builder.load(
                    ty,
                    at(access.operand(0), offset),
                    alignment_at(access.alignment(), offset),
                );
                access
                    .metadata("invariant.load")
                    .into_iter()
                    .for_each(|_| part.mark("invariant.load"));
                whole = insert_at(&builder, whole, &path, part);
            }
            access.replace_uses_with(whole);
        }
        Op::Store => {
            for (path, _, offset) in leaves() {
                let part = path.iter().fold(access.operand(0), |outer, &index| {
                    builder.extract(outer, index)
                });
                builder.store(
                    part,
                    at(access.operand(1), offset),
                    alignment_at(access.alignment(), offset),
                );
            }
        }
        _ => {
            let parts = parts(access).unwrap_or_default();
            let of_size = |size: u64| match size {
                ..=4 => builder.module.integer_type(8 * size as u32),
                _ => builder.module.integer_type(32).vector(size as u32 / 4),
            };
            let load = |&(offset, size): &(u64, u64)| {
                builder.load(of_size(size), at(access.operand(1), offset), size)
            };
            for (part, &(offset, size)) in parts
                .iter()
                .map(load)
                .collect::<Vec<_>>()
                .into_iter()
                .zip(&parts)
            {
                builder.store(part, at(access.operand(0), offset), size);
            }
        }
    }
    access.erase();
}
