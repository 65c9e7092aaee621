//! When adjacent accesses may be merged where they are, with no guard.
//!
//! Merged loads run at the first of them. So the others must be sure to follow it, and either be
//! invariant or have nothing before them that may write their bytes. Merged stores run at the last
//! of them, so nothing between may touch their bytes, order threads or end the thread.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::pieces::{Cell, Piece, hull};
use super::tags;
use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::Alignment;
use crate::analysis::atoms::Atoms;
use crate::analysis::given::Source;
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::poly::Poly;
use crate::analysis::streams::{MAX_DISTANCE, is_packable};
use crate::llvm::{Op, Value};

/// Accesses further apart than this many instructions are not merged.
pub(crate) const MAX_REACH: usize = 512;
/// Only accesses this near can share a vector.
pub(crate) const NEIGHBOURHOOD: i64 = 32;

#[derive(Clone, Debug)]
pub struct Merge {
    pub piece: Piece,
    /// The cell in whose place the wide access goes.
    pub anchor: Cell,
    pub source: Source,
}

/// A function's plain accesses, in groups whose addresses differ by constants.
pub(crate) struct Groups<'m> {
    memory: &'m Memory<'m>,
    atoms: Atoms,
    /// By the address of offset zero: the cells, in program order.
    groups: IndexMap<Poly, Vec<Cell>>,
    order: HashMap<Value, usize>,
    /// Each access's group, and its place there.
    cells: HashMap<Value, (usize, Cell)>,
}

impl<'m> Groups<'m> {
    pub fn find(memory: &'m Memory<'m>) -> Groups<'m> {
        let module = memory.function.module();
        let (mut atoms, mut linear) = (Atoms::default(), Linear::new(memory, Scope::Proved));
        let (mut groups, mut cells) = (IndexMap::<Poly, Vec<Cell>>::new(), HashMap::new());
        let mut place = |access: Value| {
            (access.is_plain_access() && is_packable(module, access.accessed_type()))
                .then_some(())?;
            let pointer = access
                .address()
                .filter(|&pointer| memory.may_be_global(pointer) && !memory.is_constant(pointer))?;
            let (start, offset) = linear.address(&mut atoms, pointer)?.poly.split_constant();
            let size = module.store_size(access.accessed_type())? as i64;
            let cell = Cell {
                offset,
                size,
                access,
            };
            (offset.unsigned_abs() < MAX_DISTANCE as u64).then_some((start, cell))
        };
        for (start, cell) in memory.flow.instructions().filter_map(&mut place) {
            let entry = groups.entry(start);
            cells.insert(cell.access, (entry.index(), cell));
            entry.or_default().push(cell);
        }
        Groups {
            memory,
            atoms,
            groups,
            order: memory.flow.instructions().zip(0..).collect(),
            cells,
        }
    }

    /// The cells of each group that has several.
    pub fn cells(&self) -> Vec<Vec<Cell>> {
        let all = self.groups.values();
        all.filter(|cells| cells.len() > 1).cloned().collect()
    }

    /// What is known at a cell about an offset in its group.
    fn address(&mut self, at: Cell, offset: i64) -> (Alignment<'m>, Poly) {
        let group = self.groups.get_index(self.cells[&at.access].0);
        let address = group.expect("the cell is in a group").0.plus(offset);
        (
            Alignment::new(self.memory, &mut self.atoms, at.access),
            address,
        )
    }

    /// The alignment that is proved, at a cell, of an offset in its group.
    pub fn alignment(&mut self, at: Cell, offset: i64) -> i64 {
        let (alignment, address) = self.address(at, offset);
        alignment.of(&self.atoms, &address)
    }

    /// Why a piece may take the place of its cells, if it may.
    pub fn allows(&mut self, piece: &Piece, anchor: Cell) -> Option<Source> {
        let &(group, _) = self.cells.get(&anchor.access)?;
        let is_member = |cell: &Cell| {
            let found = self.cells.get(&cell.access);
            cell.access.op() == anchor.access.op()
                && found.is_some_and(|&(own, known)| own == group && known.offset == cell.offset)
        };
        // A gap at either end may lie next to a load that this path does not make.
        let is_legal = piece.cells.iter().all(is_member)
            && is_member(&anchor)
            && piece.is_sound(self.memory.function.module(), hull(&piece.cells))
            && piece.alignment as i64 <= piece.size
            && tags::survive(piece)
            && self.anchor(piece).access == anchor.access
            && (piece.cells.iter()).all(|cell| self.can_move(cell.access, anchor.access).is_ok());
        is_legal.then_some(())?;
        let is_stated = piece.cells.iter().any(|cell| {
            cell.access.alignment() as i64 >= piece.size
                && (cell.offset - piece.offset) % piece.size == 0
        });
        is_stated.then_some(Source::Proof).or_else(|| {
            let (alignment, address) = self.address(anchor, piece.offset);
            alignment.source(&self.atoms, &address, piece.size)
        })
    }

    /// What may run after `first` and before `last`, if `last` is sure to follow.
    fn between(&self, first: Value, last: Value) -> Option<Vec<Value>> {
        let analyses = &self.memory.analyses;
        let home = analyses.loop_of(first.block());
        // A cycle that loop info does not see could repeat `last` alone.
        let keeps_pace = self.memory.flow.is_reducible || first.block() == last.block();
        (self.order[&last] - self.order[&first] <= MAX_REACH
            && keeps_pace
            && analyses.dominates(first, last))
        .then_some(())?;
        let (mut passed, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![first.next()?]);
        while let Some(at) = pending.pop() {
            if at == last {
                continue;
            }
            passed.push(at);
            pending.extend(at.next());
            if at.is_terminator() {
                let successors = at.block().successors();
                let is_onward = |next: &crate::llvm::Block| {
                    analyses.loop_of(*next) == home
                        && self.memory.flow.position(*next) > self.memory.flow.position(at.block())
                };
                (!successors.is_empty()
                    && successors.iter().all(is_onward)
                    && passed.len() <= MAX_REACH)
                    .then_some(())?;
                pending.extend(
                    successors
                        .into_iter()
                        .filter(|&next| seen.insert(next))
                        .filter_map(|next| next.instructions().next()),
                );
            }
        }
        Some(passed)
    }

    fn touches(&self, other: Value, moved: Value) -> bool {
        // A load that a store passes may be merged with its neighbours, and bring them along.
        let is_passed_load = other.op() == Op::Load;
        match (self.cells.get(&other), self.cells[&moved]) {
            (Some(&(group, a)), (own, b)) if group == own && is_passed_load => {
                (a.offset - b.offset).abs() < 2 * NEIGHBOURHOOD
            }
            (Some(&(group, _)), (own, _)) if group != own && is_passed_load => self
                .memory
                .distinct_from(other.operand(0), &self.memory.roots.of(moved.operand(1)))
                .is_none(),
            (Some(&(group, a)), (own, b)) if group == own => {
                a.offset < b.offset + b.size && b.offset < a.offset + a.size
            }
            _ => self.memory.independent(other, moved).is_none(),
        }
    }

    /// Whether `moved` can go to `anchor`; if not, what is in the way where that is one instruction.
    pub fn can_move(&self, moved: Value, anchor: Value) -> Result<(), Option<Value>> {
        if moved == anchor {
            return Ok(());
        }
        let is_load = moved.op() == Op::Load;
        let passed = if is_load {
            self.between(anchor, moved)
        } else {
            self.between(moved, anchor)
                .filter(|_| moved.block() == anchor.block())
        };
        let is_invariant = moved.is_tagged();
        let is_in_the_way = |&other: &Value| {
            let (effect, conduct) = self.memory.with_conduct(other);
            let may_conflict = !effect.writes.is_empty() || !is_load && !effect.reads.is_empty();
            let may_publish = !is_load && !effect.writes.is_empty() && !other.is_plain_access();
            effect.may_stop
                || !is_invariant
                    && (conduct.is_uncrossable
                        || may_publish
                        || may_conflict && self.touches(other, moved))
        };
        passed
            .ok_or(None)?
            .into_iter()
            .find(is_in_the_way)
            .map_or(Ok(()), |other| Err(Some(other)))
    }

    /// The cell in whose place a piece goes.
    pub fn anchor(&self, piece: &Piece) -> Cell {
        let by_order = |cell: &&Cell| self.order[&cell.access];
        let cells = piece.cells.iter();
        let found = if piece.cells[0].access.op() == Op::Load {
            cells.min_by_key(by_order)
        } else {
            cells.max_by_key(by_order)
        };
        *found.expect("a piece has cells")
    }
}
