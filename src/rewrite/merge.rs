//! Replaces adjacent accesses by one wide access in the place of one of them.

use super::bytes::{self, Bytes};
use crate::llvm::{Builder, Op};
use crate::plan::legality::hints::Hint;
use crate::plan::legality::merges::Merge;
use crate::plan::legality::tags::Marking;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::rewrite::merge::*;

pub(crate) fn replace(Merge { piece, anchor, .. }: &Merge, marking: Marking) {
    let builder = Builder::before(anchor.access);
    let address = anchor.access.address().expect("a cell is an access");
    let pointer = builder.offset(address, builder.i64(piece.offset - anchor.offset));
    if anchor.access.op() == Op::Store {
        bytes::store(&builder, piece, pointer, |cell| cell.access.operand(0));
    } else {
        let loaded = Bytes::load(&builder, piece, pointer, marking, Hint::default());
        for cell in &piece.cells {
            builder.locate(cell.access);
            cell.access
                .replace_uses_with(loaded.cut(&builder, cell.offset, cell.ty()));
        }
    }
    piece.cells.iter().for_each(|cell| cell.access.erase());
}
