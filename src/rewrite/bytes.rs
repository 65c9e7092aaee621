//! Makes wide loads and stores, and cuts values out of them or packs values into them.
//!
//! NVPTX is little-endian, so the byte at an offset is the same in memory and in these words.

use super::loads;
use crate::analysis::streams::SPANS_GAP;
use crate::llvm::{Builder, IntPredicate, Op, Type, Value};
use crate::plan::legality::hints::Hint;
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::legality::pieces::{Cell, Piece};
use crate::plan::legality::tags::Marking;

/// The contents of a piece, in elements of one type.
#[derive(Clone)]
pub struct Bytes {
    start: i64,
    elements: Vec<Value>,
}

/// The type of a piece's elements, and their number.
fn shape(builder: &Builder, piece: &Piece) -> (Type, u32) {
    let first = piece.cells[0];
    let is_like_first =
        |cell: &Cell| cell.ty() == first.ty() && (cell.offset - piece.offset) % cell.size == 0;
    if !piece.is_wide()
        || first.size >= 4 && !first.ty().is_vector() && piece.cells.iter().all(is_like_first)
    {
        return (first.ty(), (piece.size / first.size) as u32);
    }
    let size = piece.size.min(4);
    (
        builder.module.integer_type(8 * size as u32),
        (piece.size / size) as u32,
    )
}

pub fn join(builder: &Builder, elements: &[Value]) -> Value {
    match elements {
        [only] => *only,
        _ => {
            let empty = elements[0].ty().vector(elements.len() as u32).poison();
            elements
                .iter()
                .zip(0..)
                .fold(empty, |vector, (&element, index)| {
                    builder.insert(vector, element, index)
                })
        }
    }
}

pub fn split(builder: &Builder, value: Value, count: u32) -> Vec<Value> {
    match count {
        1 => vec![value],
        _ => (0..count)
            .map(|index| builder.extract(value, index))
            .collect(),
    }
}

fn vector_of(element: Type, count: u32) -> Type {
    if count == 1 {
        element
    } else {
        element.vector(count)
    }
}

/// The type with which a piece is loaded or stored.
pub fn type_of(builder: &Builder, piece: &Piece) -> Type {
    let (element, count) = shape(builder, piece);
    vector_of(element, count)
}

pub fn load(
    builder: &Builder,
    ty: Type,
    (pointer, alignment): (Value, u64),
    marking: Marking,
    hint: Hint,
) -> Value {
    let is_invariant = marking == Marking::Invariant;
    loads::hinted(builder, ty, pointer, alignment, is_invariant, hint).unwrap_or_else(|| {
        let load = builder.load(ty, pointer, alignment);
        match marking {
            Marking::Plain => {}
            Marking::Invariant => load.mark("invariant.load"),
            Marking::SpansGap => load.mark(SPANS_GAP),
        }
        load
    })
}

/// The words from `pointer` on, which has this alignment, cut from the aligned vectors around `size` bytes.
pub(super) fn realigned_words(
    builder: &Builder,
    pointer: Value,
    size: i64,
    alignment: u64,
    load: impl Fn(Value) -> Value,
) -> Vec<Value> {
    let address = builder.cast(Op::PtrToInt, pointer, builder.module.integer_type(64));
    let skew = builder.binary(Op::And, address, builder.i64(VECTOR - 1));
    let first = builder.offset(pointer, builder.binary(Op::Sub, builder.i64(0), skew));
    let vector = |index: i64| load(builder.offset(first, builder.i64(index * VECTOR)));
    let vectors: Vec<Value> = (0..=(size + VECTOR - 1) / VECTOR).map(vector).collect();
    shifted_words(builder, &vectors, skew, alignment)
}

/// The words of some vectors from `skew` bytes on, which is a multiple of `alignment`.
fn shifted_words(builder: &Builder, vectors: &[Value], skew: Value, alignment: u64) -> Vec<Value> {
    let word = builder.module.integer_type(32);
    let mut elements = Bytes::of_vectors(builder, 0, vectors).elements;
    let skew = builder.cast(Op::Trunc, skew, word);
    for words in [2, 1]
        .into_iter()
        .filter(|&words| alignment <= 4 * words as u64)
    {
        let is_set = builder.compare(
            IntPredicate::NE,
            builder.binary(Op::And, skew, word.constant(4 * words as i64)),
            word.zero(),
        );
        elements = elements
            .windows(words + 1)
            .map(|run| builder.select(is_set, run[words], run[0]))
            .collect();
    }
    if alignment < 4 {
        let bits = builder.binary(Op::Shl, skew, word.constant(3));
        elements = elements
            .windows(2)
            .map(|pair| builder.intrinsic("llvm.fshr.i32", word, &[pair[1], pair[0], bits]))
            .collect();
    }
    elements
}

impl Bytes {
    pub fn load(
        builder: &Builder,
        piece: &Piece,
        pointer: Value,
        marking: Marking,
        hint: Hint,
    ) -> Bytes {
        let whole = load(
            builder,
            type_of(builder, piece),
            (pointer, piece.alignment),
            marking,
            hint,
        );
        Bytes::whole(builder, piece, whole)
    }

    /// From a value of the piece's own type.
    pub fn whole(builder: &Builder, piece: &Piece, value: Value) -> Bytes {
        Bytes {
            start: piece.offset,
            elements: split(builder, value, shape(builder, piece).1),
        }
    }

    /// From vectors of words, the first of which is at this offset.
    pub fn of_vectors(builder: &Builder, start: i64, vectors: &[Value]) -> Bytes {
        let words = vectors.iter().flat_map(|&vector| {
            split(
                builder,
                vector,
                vector.ty().elements().map_or(1, |(_, count)| count as u32),
            )
        });
        Bytes {
            start,
            elements: words.collect(),
        }
    }

    /// Shifts a piece to the front of the aligned vectors around it, by `skew` bytes.
    pub fn realigned(builder: &Builder, piece: &Piece, vectors: &[Value], skew: Value) -> Bytes {
        let elements = shifted_words(builder, vectors, skew, piece.alignment);
        Bytes {
            start: piece.offset,
            elements,
        }
    }

    /// The value of this type at an offset.
    pub fn cut(&self, builder: &Builder, offset: i64, ty: Type) -> Value {
        let module = builder.module;
        let size_of = |ty: Type| module.store_size(ty).unwrap_or(1) as i64;
        let (element_size, size, at) = (
            size_of(self.elements[0].ty()),
            size_of(ty),
            offset - self.start,
        );
        let first = (at / element_size) as usize;
        if size >= element_size {
            return builder.cast(
                Op::BitCast,
                join(
                    builder,
                    &self.elements[first..first + (size / element_size) as usize],
                ),
                ty,
            );
        }
        let (element, within) = (self.elements[first], at % element_size);
        if ty.is_float() {
            // The back end unpacks a pair of halves for free.
            return builder.extract(
                builder.cast(Op::BitCast, element, ty.vector(2)),
                (within / size) as u32,
            );
        }
        let shifted = builder.binary(Op::LShr, element, element.ty().constant(8 * within));
        builder.cast(
            Op::BitCast,
            builder.cast(Op::Trunc, shifted, module.integer_type(8 * size as u32)),
            ty,
        )
    }
}

/// Stores a piece that has no gaps, given the value of each cell.
pub fn store(builder: &Builder, piece: &Piece, pointer: Value, value_of: impl Fn(Cell) -> Value) {
    builder.store(pack(builder, piece, value_of), pointer, piece.alignment);
}

pub fn pack(builder: &Builder, piece: &Piece, value_of: impl Fn(Cell) -> Value) -> Value {
    let (element, count) = shape(builder, piece);
    let element_size = piece.size / i64::from(count);
    let mut elements: Vec<Value> = Vec::new();
    for &cell in &piece.cells {
        if cell.size >= element_size {
            let count = (cell.size / element_size) as u32;
            elements.extend(split(
                builder,
                builder.cast(Op::BitCast, value_of(cell), vector_of(element, count)),
                count,
            ));
            continue;
        }
        // Poison in one cell must not spread to its neighbours.
        let bits = builder.cast(
            Op::BitCast,
            super::seal::freeze(builder, value_of(cell)),
            builder.module.integer_type(8 * cell.size as u32),
        );
        let within = (cell.offset - piece.offset) % element_size;
        let placed = builder.binary(
            Op::Shl,
            builder.cast(Op::ZExt, bits, element),
            element.constant(8 * within),
        );
        match elements.last_mut().filter(|_| within != 0) {
            Some(open) => *open = builder.binary(Op::Or, *open, placed),
            None => elements.push(placed),
        }
    }
    join(builder, &elements)
}
