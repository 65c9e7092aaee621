//! Arrays of structs that are written at unknown indices, as in `cudaMalloc(&chunks[i].u, …)`.
//!
//! Such an array is *folded*: one element stands for all, so its fields stay apart and its elements
//! do not. The bytes at offset `n` are described at `n` modulo the stride, and a store only adds
//! to what they may hold. That is sound for any stride, as long as a whole round uses the same one.

use super::bytes::{Bytes, Cell, WORD};
use super::number::Number;
use super::objects::{Kind, Object, ObjectId};
use super::state::MAX_STATES;
use super::word::Word;
use super::{Tracer, work};
use crate::llvm::{Op, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Plain,
    /// It is indexed with this stride.
    Array(i64),
    Folded(i64),
}

impl Object {
    pub fn is_folded(&self) -> bool {
        matches!(self.shape, Shape::Folded(_))
    }

    /// Where `size` bytes at this offset are described.
    pub fn place(&self, offset: Number, size: i64) -> Number {
        let Shape::Folded(stride) = self.shape else {
            return offset;
        };
        match offset.exact().map(|offset| offset.rem_euclid(stride)) {
            Some(start) if start + size <= stride => Number::exactly(start),
            _ => offset.join(offset.plus(Number::exactly(stride))),
        }
    }

    fn note_stride(&mut self, new: i64) {
        self.shape = match self.shape {
            Shape::Plain => Shape::Array(new),
            // Rows of elements, or else elements that hold an array.
            Shape::Array(old) if old.max(new) % old.min(new) == 0 => Shape::Array(old.min(new)),
            Shape::Array(old) => Shape::Array(old.max(new)),
            folded => folded,
        };
    }
}

/// Whether the first element starts out as every other does.
fn is_uniform(initial: &Bytes) -> bool {
    match initial.cells() {
        [] => true,
        [Cell { start: 0, word, .. }] => word.as_number() == Number::ZERO,
        _ => false,
    }
}

/// Whether a GEP gives the next value of the phi that it starts from.
fn is_increment(gep: Value) -> bool {
    let base = gep.operand(0);
    work::spend(base.operand_count() * work::LOOK);
    base.op() == Op::Phi && base.operands().any(|input| input == gep)
}

impl Tracer<'_> {
    /// The result of a GEP, given its constant and its indices with their scales.
    pub(super) fn element(
        &mut self,
        gep: Value,
        base: Word,
        constant: i64,
        indices: &[(Number, i64)],
    ) -> Word {
        let offset = |stride: Option<i64>| {
            let counts = |&&(_, scale): &&(Number, i64)| stride.is_none_or(|by| scale % by != 0);
            let terms = indices.iter().filter(counts);
            terms.fold(Number::exactly(constant), |sum, &(index, scale)| {
                sum.plus(index.times(Number::exactly(scale)))
            })
        };
        let unknown = indices.iter().filter(|(index, _)| index.exact().is_none());
        let increment = (indices.is_empty() && is_increment(gep)).then_some(constant);
        let strides = unknown.map(|&(_, scale)| scale).chain(increment);
        let strides = strides.filter_map(|stride| stride.checked_abs().filter(|&by| by > WORD));
        let mut moved = base.clone().offset_by(offset(None));
        work::spend(base.targets.len() * indices.len() * work::LOOK);
        for (&(id, before), (_, after)) in base.targets.iter().zip(&mut moved.targets) {
            let object = &mut self.objects[id];
            if let Shape::Folded(stride) = object.shape {
                *after = object.place(before.plus(offset(Some(stride))), 0);
            } else if matches!(object.kind, Kind::Global | Kind::Stack | Kind::Heap) {
                strides
                    .clone()
                    .for_each(|stride| object.note_stride(stride));
            }
        }
        moved
    }

    /// Called before a store at an unknown offset. Returns whether that folded the object, which
    /// voids the run of the current entry point.
    pub(super) fn fold(&mut self, id: ObjectId) -> bool {
        let object = &self.objects[id];
        let Shape::Array(stride) = object.shape else {
            return false;
        };
        if !is_uniform(&object.initial) {
            return false;
        }
        // Selectors may yet tell the elements of a short array apart.
        let is_short = (self.length(object)).is_some_and(|all| all / stride <= MAX_STATES as i64);
        if is_short && !self.blurred_sites.contains(&object.site) {
            self.objects.blurred_arrays.insert(id);
            return false;
        }
        self.objects[id].shape = Shape::Folded(stride);
        self.objects.changed = true;
        self.is_void = true;
        true
    }

    /// An object's bytes, if they are constant.
    fn length(&self, object: &Object) -> Option<i64> {
        let ty = match object.kind {
            Kind::Global => object.site.initializer()?.ty(),
            Kind::Stack => object.site.allocated_type()?,
            _ => return object.heap_bytes,
        };
        Some(self.size(ty))
    }
}
