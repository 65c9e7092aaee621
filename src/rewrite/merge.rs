//! Replaces adjacent accesses by one wide access in the place of one of them.
//! `plan::adjacent` has shown that the others can move there, and that the address is aligned.

use super::bytes::{self, Bytes, Manner};
use crate::llvm::{Builder, Op, space};
use crate::plan::adjacent::Merge;
use crate::plan::hints::Hint;

pub fn apply(merge: &Merge) {
    let Merge { piece, anchor, .. } = merge;
    let builder = Builder::before(anchor.access);
    let address = anchor.access.address().expect("a cell is an access");
    let pointer = builder.offset(address, builder.i64(piece.offset - anchor.offset));
    if anchor.access.op() == Op::Store {
        bytes::store(&builder, piece, pointer, |cell| cell.access.operand(0));
    } else {
        let is_global = pointer.ty().address_space() == Some(space::GLOBAL);
        let loaded = Bytes::load(
            &builder,
            piece,
            pointer,
            Manner {
                is_global,
                is_invariant: piece.is_invariant(),
                hint: Hint::default(),
            },
        );
        for cell in &piece.cells {
            builder.locate(cell.access);
            cell.access
                .replace_uses_with(loaded.cut(&builder, cell.offset, cell.ty()));
        }
    }
    piece.cells.iter().for_each(|cell| cell.access.erase());
}
