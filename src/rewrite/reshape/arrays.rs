//! Turns each access of a local array at an unknown offset into a choice among known ones, for `sroa`.

use super::addresses::offset_from_base;
use crate::analysis::addresses::Addresses;
use crate::llvm::{Builder, IntPredicate, Op, Value};
use crate::plan::legality::reshape::arrays::Array;

/// Returns each access with what now stands for it. None is erased, as another's index may be made of it.
fn choose(array: &Array, addresses: &Addresses) -> Vec<(Value, Option<Value>)> {
    let of_access = |(access, offsets): &(Value, Vec<i64>)| {
        let (builder, ty) = (Builder::before(*access), access.accessed_type());
        let extent = addresses.of(*access).expect("its offsets are known");
        let word = builder.module.integer_type(32);
        let varying = offset_from_base(&builder, &addresses.atoms, extent);
        let varying = builder.cast(Op::Trunc, varying, word);
        let mut chosen = None;
        for &offset in offsets {
            let place = builder.offset(array.variable, builder.i64(offset));
            let old = builder.load(ty, place, 1);
            let distance = word.constant(offset - extent.low);
            let is_here = builder.compare(IntPredicate::EQ, varying, distance);
            if access.op() == Op::Store {
                builder.store(builder.select(is_here, access.operand(0), old), place, 1);
            } else {
                chosen = Some(chosen.map_or(old, |other| builder.select(is_here, old, other)));
            }
        }
        (*access, chosen)
    };
    array.indexed.iter().map(of_access).collect()
}

pub(crate) fn apply(arrays: &[Array], addresses: &Addresses) {
    let chosen = Vec::from_iter(arrays.iter().flat_map(|array| choose(array, addresses)));
    for (access, value) in chosen {
        value.inspect(|&value| access.replace_uses_with(value));
        access.erase();
    }
}
