//! Splits small copies and aggregate accesses into plain ones, which can be tagged and widened.
//!
//! A copy loads everything before it stores anything, which is right even if the two sides overlap.

use crate::analysis::parts::{leaves, parts};
use crate::llvm::{Builder, Op, Value};

fn alignment_at(alignment: u64, offset: u64) -> u64 {
    1 << (alignment | offset).trailing_zeros()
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

pub(crate) fn apply(access: Value) {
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
                if access.is_tagged() {
                    part.mark("invariant.load");
                }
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
