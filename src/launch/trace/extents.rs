//! Follows the grid and the block of a launch from `<<<…>>>` to `cudaLaunchKernel`.

use std::rc::Rc;

use super::Tracer;
use super::bytes::Bytes;
use super::number::Number;
use super::state::State;
use super::word::{Cause, Word};
use crate::launch::size::LaunchSize;
use crate::llvm::Value;

/// The bytes of one extent, and of a `dim3`.
const EXTENT: i64 = 4;
const DIM3: i64 = 3 * EXTENT;

/// The grid and the block, each if it is constant.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extents([Option<[u32; 3]>; 2]);

impl Extents {
    pub fn join(self, other: Extents) -> Extents {
        Extents([0, 1].map(|at| self.0[at].filter(|_| self.0[at] == other.0[at])))
    }

    pub fn size(self) -> LaunchSize {
        LaunchSize::of(self.0[0], self.0[1])
    }
}

/// The extent at this offset, which may be one half of a word.
fn extent(bytes: &Bytes, offset: i64) -> Option<u32> {
    let mut cells = bytes.cells().iter();
    let cell = cells.find(|cell| cell.start <= offset && offset + EXTENT <= cell.end)?;
    let number = cell.word.as_number().exact()?;
    let shift = u32::try_from(8 * (offset - cell.start)).ok()?;
    Some(number.checked_shr(shift)? as u32)
}

/// On AArch64 a constant `dim3` is an array of two words, and such data is not otherwise followed.
fn words(argument: Value) -> Vec<Value> {
    let words = [0, 1].map(|index| argument.data_element(index));
    Option::from_iter(words).unwrap_or_else(|| vec![argument])
}

impl Tracer<'_> {
    /// Reads two `dim3`, which the host's ABI may have cut into several arguments each.
    pub(super) fn extents(&mut self, state: &State, arguments: &[Value]) -> Extents {
        let (grid, block) = arguments.split_at(arguments.len() / 2);
        Extents([grid, block].map(|parts| {
            let (mut bytes, mut offset) = (Bytes::default(), 0);
            for part in parts.iter().copied().flat_map(words) {
                let size = self.size(part.ty());
                bytes.overwrite(offset, size, self.value(state, part));
                offset += size;
            }
            let [x, y, z] = [0, 1, 2].map(|axis| extent(&bytes, axis * EXTENT));
            Some([x?, y?, z?])
        }))
    }

    pub(super) fn push_extents(&mut self, state: &mut State, arguments: &[Value]) {
        let extents = self.extents(state, arguments);
        set_pending(state, extents);
    }

    /// Only the last push is known, so a launch whose argument makes another has no size.
    pub(super) fn pop_extents(&mut self, state: &mut State, outputs: [&Word; 2], call: Value) {
        for (output, known) in outputs.into_iter().zip(state.memory.extents.0) {
            let mut bytes = Bytes::filled(DIM3, Word::unknown(Cause::Call(call)));
            for (axis, extent) in (0..).zip(known.into_iter().flatten()) {
                let number = Word::number(Number::exactly(extent.into()));
                bytes.overwrite(axis * EXTENT, EXTENT, Bytes::filled(EXTENT, number));
            }
            self.write(state, output, &bytes, DIM3);
        }
        set_pending(state, Extents::default());
    }
}

fn set_pending(state: &mut State, extents: Extents) {
    if state.memory.extents != extents {
        Rc::make_mut(&mut state.memory).extents = extents;
    }
}
