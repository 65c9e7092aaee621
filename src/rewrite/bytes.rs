//! Makes wide loads and stores, and cuts values out of them or packs values into them.
//!
//! NVPTX is little-endian, so the byte at an offset is the same in memory and in these words.

use super::loads;
use crate::analysis::streams::SPANS_GAP;
use crate::llvm::{Builder, IntPredicate, Op, Type, Value};
use crate::plan::batch::VECTOR;
use crate::plan::hints::Hint;
use crate::plan::pieces::{Cell, Piece};

/// The contents of a piece, in lanes of one type.
#[derive(Clone)]
pub struct Bytes {
    start: i64,
    lanes: Vec<Value>,
}

/// The type of a piece's lanes, and their number.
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

pub fn join(builder: &Builder, lanes: &[Value]) -> Value {
    match lanes {
        [only] => *only,
        _ => {
            let empty = lanes[0].ty().vector(lanes.len() as u32).poison();
            lanes.iter().zip(0..).fold(empty, |vector, (&lane, index)| {
                builder.insert(vector, lane, index)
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

fn lanes_of(lane: Type, count: u32) -> Type {
    if count == 1 { lane } else { lane.vector(count) }
}

/// How a piece is to be loaded.
#[derive(Clone, Copy)]
pub struct Manner {
    pub is_global: bool,
    pub is_invariant: bool,
    pub hint: Hint,
}

impl Manner {
    fn load(self, builder: &Builder, ty: Type, pointer: Value, alignment: u64) -> Value {
        let pointer = if self.is_global {
            loads::as_global(builder, pointer)
        } else {
            pointer
        };
        let hinted = loads::hinted(
            builder,
            ty,
            pointer,
            alignment,
            self.is_invariant,
            self.hint,
        );
        hinted.unwrap_or_else(|| {
            let load = builder.load(ty, pointer, alignment);
            if self.is_invariant {
                load.mark("invariant.load");
            }
            load
        })
    }
}

impl Bytes {
    pub fn of(piece: &Piece, value: Value) -> Bytes {
        Bytes {
            start: piece.offset,
            lanes: vec![value],
        }
    }

    pub fn load(builder: &Builder, piece: &Piece, pointer: Value, manner: Manner) -> Bytes {
        let (lane, count) = shape(builder, piece);
        let manner = Manner {
            is_invariant: manner.is_invariant && !piece.has_gaps(),
            ..manner
        };
        let loaded = manner.load(builder, lanes_of(lane, count), pointer, piece.alignment);
        if piece.has_gaps() && loaded.op() == Op::Load {
            loaded.mark(SPANS_GAP);
        }
        Bytes {
            start: piece.offset,
            lanes: split(builder, loaded, count),
        }
    }

    /// Loads the aligned vectors around a piece, and shifts it to the front.
    pub fn load_shifted(builder: &Builder, piece: &Piece, pointer: Value, manner: Manner) -> Bytes {
        let word = builder.module.integer_type(32);
        let address = builder.cast(Op::PtrToInt, pointer, builder.module.integer_type(64));
        let skew = builder.binary(Op::And, address, builder.i64(VECTOR - 1));
        let first = builder.offset(pointer, builder.binary(Op::Sub, builder.i64(0), skew));
        let load = |index: i64| {
            manner.load(
                builder,
                word.vector(4),
                builder.offset(first, builder.i64(index * VECTOR)),
                VECTOR as u64,
            )
        };
        let vectors: Vec<Value> = (0..=(piece.size + VECTOR - 1) / VECTOR).map(load).collect();
        let mut lanes: Vec<Value> = vectors
            .into_iter()
            .flat_map(|vector| split(builder, vector, 4))
            .collect();
        let skew = builder.cast(Op::Trunc, skew, word);
        for words in [2, 1]
            .into_iter()
            .filter(|&words| piece.alignment <= 4 * words as u64)
        {
            let is_set = builder.compare(
                IntPredicate::NE,
                builder.binary(Op::And, skew, word.constant(4 * words as i64)),
                word.zero(),
            );
            lanes = lanes
                .windows(words + 1)
                .map(|run| builder.select(is_set, run[words], run[0]))
                .collect();
        }
        if piece.alignment < 4 {
            let bits = builder.binary(Op::Shl, skew, word.constant(3));
            lanes = lanes
                .windows(2)
                .map(|pair| builder.intrinsic("llvm.fshr.i32", word, &[pair[1], pair[0], bits]))
                .collect();
        }
        Bytes {
            start: piece.offset,
            lanes,
        }
    }

    /// The value of this type at an offset.
    pub fn cut(&self, builder: &Builder, offset: i64, ty: Type) -> Value {
        let module = builder.module;
        let size_of = |ty: Type| module.store_size(ty).unwrap_or(1) as i64;
        let (lane_size, size, at) = (
            size_of(self.lanes[0].ty()),
            size_of(ty),
            offset - self.start,
        );
        let first = (at / lane_size) as usize;
        if size >= lane_size {
            return builder.cast(
                Op::BitCast,
                join(
                    builder,
                    &self.lanes[first..first + (size / lane_size) as usize],
                ),
                ty,
            );
        }
        let (lane, within) = (self.lanes[first], at % lane_size);
        if ty.is_float() {
            // The back end unpacks a pair of halves for free.
            return builder.extract(
                builder.cast(Op::BitCast, lane, ty.vector(2)),
                (within / size) as u32,
            );
        }
        let shifted = builder.binary(Op::LShr, lane, lane.ty().constant(8 * within));
        builder.cast(
            Op::BitCast,
            builder.cast(Op::Trunc, shifted, module.integer_type(8 * size as u32)),
            ty,
        )
    }
}

/// Stores a piece that has no gaps, given the value of each cell.
pub fn store(builder: &Builder, piece: &Piece, pointer: Value, value_of: impl Fn(Cell) -> Value) {
    let (lane, count) = shape(builder, piece);
    let lane_size = piece.size / i64::from(count);
    let mut lanes: Vec<Value> = Vec::new();
    for &cell in &piece.cells {
        if cell.size >= lane_size {
            let count = (cell.size / lane_size) as u32;
            lanes.extend(split(
                builder,
                builder.cast(Op::BitCast, value_of(cell), lanes_of(lane, count)),
                count,
            ));
            continue;
        }
        // Poison in one cell must not spread to its neighbours.
        let bits = builder.cast(
            Op::BitCast,
            builder.freeze(value_of(cell)),
            builder.module.integer_type(8 * cell.size as u32),
        );
        let within = (cell.offset - piece.offset) % lane_size;
        let placed = builder.binary(
            Op::Shl,
            builder.cast(Op::ZExt, bits, lane),
            lane.constant(8 * within),
        );
        match lanes.last_mut().filter(|_| within != 0) {
            Some(open) => *open = builder.binary(Op::Or, *open, placed),
            None => lanes.push(placed),
        }
    }
    builder.store(join(builder, &lanes), pointer, piece.alignment);
}
