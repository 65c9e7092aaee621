//! Covers neighbouring accesses with as few aligned, wider ones as possible.
//!
//! A wide load may span unused bytes, but only between bytes that are loaded anyway, so it never
//! leaves the object. A wide store spans none.

use crate::analysis::streams::{is_packable, spans_gap};
use crate::llvm::{Module, Op, Type, Value};

/// One value that is loaded or stored.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub offset: i64,
    pub size: i64,
    /// An access that moves it.
    pub access: Value,
}

/// `anchor` is an offset whose address is a multiple of `bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aligned {
    pub anchor: i64,
    pub bytes: i64,
}

impl Aligned {
    pub const NOT: Aligned = Aligned {
        anchor: 0,
        bytes: 1,
    };

    pub fn at_most(self, bytes: i64) -> Aligned {
        Aligned {
            bytes: self.bytes.min(bytes),
            ..self
        }
    }
}

/// One access that stands for its cells.
#[derive(Clone, Debug)]
pub struct Piece {
    pub offset: i64,
    pub size: i64,
    pub alignment: u64,
    pub cells: Vec<Cell>,
}

impl Cell {
    pub fn ty(self) -> Type {
        self.access.accessed_type()
    }

    pub(crate) fn end(self) -> i64 {
        self.offset + self.size
    }

    /// The accesses that llc makes of it, if it states less alignment than its size.
    pub(crate) fn parts(self) -> usize {
        (self.size as u64).div_ceil(self.access.alignment()) as usize
    }

    /// Whether it can be cut out of bytes that begin at `start`.
    pub fn fits(self, module: Module, start: i64) -> bool {
        (self.offset - start) % self.size.min(4) == 0 && is_packable(module, self.ty())
    }
}

impl Piece {
    pub(crate) fn of(cell: Cell) -> Piece {
        Piece {
            offset: cell.offset,
            size: cell.size,
            alignment: cell.access.alignment(),
            cells: vec![cell],
        }
    }

    /// Whether it stands for several accesses of the machine.
    pub fn is_wide(&self) -> bool {
        self.cells.len() > 1 || self.alignment > self.cells[0].access.alignment()
    }

    /// How many fewer accesses it leaves.
    pub(crate) fn saved(&self) -> usize {
        let parts: usize = self.cells.iter().map(|cell| cell.parts()).sum();
        if self.is_wide() { parts - 1 } else { 0 }
    }

    pub fn has_gaps(&self) -> bool {
        !is_dense(&self.cells, self.offset, self.offset + self.size)
    }

    pub fn is_invariant(&self) -> bool {
        self.cells.iter().all(|cell| cell.access.is_tagged())
    }

    /// Whether one access may stand for these sorted cells. Every byte of `hull` lies between bytes
    /// that are loaded whenever the piece is.
    pub(crate) fn is_sound(&self, module: Module, hull: (i64, i64)) -> bool {
        let end = self.offset + self.size;
        let is_inside = |cell: &Cell| {
            self.offset <= cell.offset
                && cell.end() <= end
                && (!self.is_wide() || cell.fits(module, self.offset))
        };
        let filled = self.cells.iter().map(|cell| cell.size).sum::<i64>();
        self.cells.iter().all(is_inside)
            && match self.cells[0].access.op() {
                Op::Load => hull.0 <= self.offset && end <= hull.1,
                _ => !self.has_gaps() && filled == self.size,
            }
    }
}

/// From the first to the last byte of some cells.
pub(crate) fn hull<'c>(cells: impl IntoIterator<Item = &'c Cell>) -> (i64, i64) {
    let ends = cells.into_iter().map(|cell| (cell.offset, cell.end()));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or_default()
}

/// Whether sorted cells leave no byte of `low..high` out.
pub fn is_dense(cells: &[Cell], low: i64, high: i64) -> bool {
    let reach = cells.iter().try_fold(low, |reach, cell| {
        (cell.offset <= reach).then(|| reach.max(cell.end()))
    });
    reach.is_some_and(|reach| reach >= high) && !cells.iter().any(|cell| spans_gap(cell.access))
}

/// The piece of `size` bytes around the first cell, if it is worth making.
fn widen(
    module: Module,
    cells: &[Cell],
    size: i64,
    anchor: i64,
    hull: (i64, i64),
) -> Option<Piece> {
    let offset = cells[0].offset - (cells[0].offset - anchor).rem_euclid(size);
    let is_inside = |cell: &&Cell| cell.end() <= offset + size && cell.fits(module, offset);
    let cells: Vec<Cell> = cells.iter().take_while(is_inside).copied().collect();
    let middle = offset + size / 2;
    let needs_both_halves =
        cells.first()?.offset < middle && cells.iter().any(|cell| cell.end() > middle);
    let piece = Piece {
        offset,
        size,
        alignment: size as u64,
        cells,
    };
    (piece.is_wide() && needs_both_halves && piece.is_sound(module, hull)).then_some(piece)
}

/// Covers cells that are all loads or all stores.
pub fn cover(module: Module, mut cells: Vec<Cell>, aligned: Aligned) -> Vec<Piece> {
    cells.sort_by_key(|cell| (cell.offset, -cell.size));
    let hull = hull(&cells);
    let mut pieces = Vec::new();
    let mut rest = cells.as_slice();
    while let Some(&first) = rest.first() {
        let sizes = [32, 16, 8, 4, 2]
            .into_iter()
            .filter(|&size| size <= aligned.bytes && (size > first.size || first.parts() > 1));
        let widest = { sizes }.find_map(|size| widen(module, rest, size, aligned.anchor, hull));
        let piece = widest.unwrap_or_else(|| Piece::of(first));
        rest = &rest[piece.cells.len()..];
        pieces.push(piece);
    }
    pieces
}
