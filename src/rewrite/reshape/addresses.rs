//! Computes an address again from the values that it is made of, with no claim that could make it poison.

use crate::analysis::addresses::Extent;
use crate::analysis::atoms::{Atom, Atoms};
use crate::llvm::{Builder, Op, Type, Value, space};
use crate::rewrite::guard::address_bits;

/// The sum of the terms of an extent's start, but for its base.
pub(super) fn offset_from_base(builder: &Builder, atoms: &Atoms, extent: &Extent) -> Value {
    let (long, mut sum) = (builder.module.integer_type(64), builder.i64(0));
    for (product, scale) in extent.start.terms() {
        let is_base = matches!(*product, [id] if atoms.value(id) == extent.base);
        let scale = scale - i64::from(is_base);
        if scale == 0 {
            continue;
        }
        let mut term = builder.i64(1);
        for &id in product {
            let factor = match *atoms.get(id) {
                Atom::Signed(value) => builder.cast(Op::SExt, value, long),
                Atom::Unsigned(value) => builder.cast(Op::ZExt, value, long),
                Atom::Pointer(value) => address_bits(builder, value),
                _ => unreachable!("a proved address is made of values"),
            };
            term = builder.binary(Op::Mul, term, factor);
        }
        let scaled = builder.binary(Op::Mul, term, builder.i64(scale));
        sum = builder.binary(Op::Add, sum, scaled);
    }
    sum
}

/// A pointer of this type to an extent's first byte.
pub(super) fn pointer(builder: &Builder, atoms: &Atoms, extent: &Extent, ty: Type) -> Value {
    let rest = offset_from_base(builder, atoms, extent);
    let start = match extent.base {
        Some(base) => builder.offset(base, rest),
        None => builder.cast(
            Op::IntToPtr,
            rest,
            builder.module.pointer_type(space::GENERIC),
        ),
    };
    let first = builder.offset(start, builder.i64(extent.low));
    builder.cast(Op::AddrSpaceCast, first, ty)
}

/// A copy of `load` that reads this extent instead, and claims nothing of its value or its scopes.
pub(super) fn load_again(builder: &Builder, atoms: &Atoms, extent: &Extent, load: Value) -> Value {
    let pointer = pointer(builder, atoms, extent, load.operand(0).ty());
    let made = builder.load(load.ty(), pointer, load.alignment());
    for kind in ["tbaa", "invariant.load"] {
        made.copy_metadata(kind, load);
    }
    made
}
