//! Finds adjacent accesses that can be merged where they are, with no guard.
//!
//! Merged loads run at the first of them. So the others must be sure to follow it, and either be
//! invariant or have nothing before them that may write their bytes. Merged stores run at the last
//! of them, so nothing between may touch their bytes, order threads or end the thread.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::pieces::{Aligned, Cell, Piece, cover};
use super::policy::Policy;
use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::Alignment;
use crate::analysis::atoms::Atoms;
use crate::analysis::given::Source;
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::poly::Poly;
use crate::analysis::streams::{MAX_DISTANCE, is_packable};
use crate::llvm::{Op, Value};

/// Accesses further apart than this many instructions are not merged.
const MAX_REACH: usize = 512;
/// Only accesses this near can share a vector.
const NEIGHBOURHOOD: i64 = 32;

pub struct Merge {
    pub piece: Piece,
    /// The cell in whose place the wide access goes.
    pub anchor: Cell,
    pub source: Source,
}

#[derive(Default)]
pub struct Adjacent {
    pub merges: Vec<Merge>,
    /// Loads that have a neighbour, each with what lies between them, if that is the trouble.
    pub missed: Vec<(Value, Option<Value>)>,
}

struct Scan<'m> {
    memory: &'m Memory<'m>,
    order: HashMap<Value, usize>,
    /// Each access's group, and its place there.
    cells: HashMap<Value, (usize, Cell)>,
}

impl Scan<'_> {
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
    fn can_move(&self, moved: Value, anchor: Value) -> Result<(), Option<Value>> {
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
        let is_invariant = is_load && moved.metadata("invariant.load").is_some();
        let is_in_the_way = |&other: &Value| {
            let effect = self.memory.effect(other);
            let may_conflict = !effect.writes.is_empty() || !is_load && !effect.reads.is_empty();
            let may_publish = !is_load && !effect.writes.is_empty() && !other.is_plain_access();
            effect.may_stop
                || !is_invariant
                    && (effect.pinned || may_publish || may_conflict && self.touches(other, moved))
        };
        passed
            .ok_or(None)?
            .into_iter()
            .find(is_in_the_way)
            .map_or(Ok(()), |other| Err(Some(other)))
    }

    fn anchor(&self, piece: &Piece) -> Cell {
        let by_order = |cell: &&Cell| self.order[&cell.access];
        let cells = piece.cells.iter();
        let found = if piece.cells[0].access.op() == Op::Load {
            cells.min_by_key(by_order)
        } else {
            cells.max_by_key(by_order)
        };
        *found.expect("a piece has cells")
    }

    /// Splits accesses, in program order, into runs whose members can all meet.
    fn runs(&self, cells: &[Cell], missed: &mut Vec<(Value, Option<Value>)>) -> Vec<Vec<Cell>> {
        let mut runs: Vec<Vec<Cell>> = Vec::new();
        for &cell in cells {
            let is_near = |other: &Cell| (other.offset - cell.offset).abs() < NEIGHBOURHOOD;
            let is_load = cell.access.op() == Op::Load;
            let meets = |other: &Cell| {
                if is_load {
                    self.can_move(cell.access, other.access)
                } else {
                    self.can_move(other.access, cell.access)
                }
            };
            let Some(run) = runs.last_mut() else {
                runs.push(vec![cell]);
                continue;
            };
            let mut near = run
                .iter()
                .rev()
                .take(MAX_REACH)
                .filter(|other| is_near(other));
            match near.try_for_each(meets) {
                Ok(()) => run.push(cell),
                Err(obstacle) => {
                    let is_adjacent = run
                        .iter()
                        .rev()
                        .take(MAX_REACH)
                        .any(|other| (other.offset - cell.offset).abs() == cell.size);
                    missed.extend(
                        obstacle
                            .filter(|_| is_load && is_adjacent)
                            .map(|by| (cell.access, Some(by))),
                    );
                    runs.push(vec![cell]);
                }
            }
        }
        runs
    }
}

pub fn find(memory: &Memory<'_>, policy: &Policy) -> Adjacent {
    let module = memory.function.module();
    let (mut atoms, mut linear) = (Atoms::default(), Linear::new(memory, Scope::Proved));
    let mut groups: IndexMap<Poly, Vec<Cell>> = IndexMap::new();
    let mut scan = Scan {
        memory,
        order: memory.flow.instructions().zip(0..).collect(),
        cells: HashMap::new(),
    };
    for access in memory
        .flow
        .instructions()
        .filter(|access| access.is_plain_access() && is_packable(module, access.accessed_type()))
    {
        let pointer = access
            .address()
            .filter(|&pointer| memory.may_be_global(pointer) && !memory.is_constant(pointer));
        let Some((start, offset)) = pointer
            .and_then(|pointer| Some(linear.address(&mut atoms, pointer)?.poly.split_constant()))
        else {
            continue;
        };
        let Some(size) = module
            .store_size(access.accessed_type())
            .filter(|_| offset.unsigned_abs() < MAX_DISTANCE as u64)
        else {
            continue;
        };
        let (entry, cell) = (
            groups.entry(start),
            Cell {
                offset,
                size: size as i64,
                access,
            },
        );
        scan.cells.insert(access, (entry.index(), cell));
        entry.or_default().push(cell);
    }
    let mut found = Adjacent::default();
    for (start, cells) in groups.iter().filter(|(_, cells)| cells.len() > 1) {
        for op in [Op::Load, Op::Store] {
            let side: Vec<Cell> = cells
                .iter()
                .copied()
                .filter(|cell| cell.access.op() == op)
                .collect();
            for run in scan
                .runs(&side, &mut found.missed)
                .into_iter()
                .filter(|run| run.len() > 1)
            {
                merge_run(&scan, policy, &mut atoms, start, run, &mut found);
            }
        }
    }
    found
}

fn merge_run(
    scan: &Scan<'_>,
    policy: &Policy,
    atoms: &mut Atoms,
    start: &Poly,
    run: Vec<Cell>,
    found: &mut Adjacent,
) {
    let (memory, first) = (scan.memory, run[0]);
    let module = memory.function.module();
    let widest = policy.widest(memory, first.access);
    let hoped = cover(
        module,
        run.clone(),
        Aligned {
            anchor: 0,
            bytes: widest,
        },
    );
    // This only places the pieces: each then proves its own alignment where it goes.
    let mut best = Aligned::NOT;
    for cell in [Cell { offset: 0, ..first }, first] {
        let bytes = Alignment::new(memory, atoms, first.access).of(atoms, &start.plus(cell.offset));
        best = std::cmp::max_by_key(
            Aligned {
                anchor: cell.offset,
                bytes,
            },
            best,
            |aligned| aligned.bytes,
        );
    }
    let stated = run.iter().map(|cell| Aligned {
        anchor: cell.offset,
        bytes: cell.access.alignment().min(32) as i64,
    });
    let aligned = stated.fold(best, |best, other| {
        std::cmp::max_by_key(other, best, |aligned| aligned.bytes)
    });
    let before = found.merges.len();
    for piece in cover(module, run, aligned.at_most(widest))
        .into_iter()
        .filter(Piece::is_wide)
    {
        let anchor = scan.anchor(&piece);
        let is_stated = piece.cells.iter().any(|cell| {
            cell.access.alignment() as i64 >= piece.size
                && (cell.offset - piece.offset) % piece.size == 0
        });
        let proved = || {
            Alignment::new(memory, atoms, anchor.access).source(
                atoms,
                &start.plus(piece.offset),
                piece.size,
            )
        };
        let source = is_stated.then_some(Source::Proof).or_else(proved);
        // A gap at either end may lie next to a load that this path does not make.
        let is_closed = piece.cells[0].offset == piece.offset
            && piece
                .cells
                .iter()
                .any(|cell| cell.offset + cell.size == piece.offset + piece.size);
        let keeps_tags = piece.is_invariant() && !piece.has_gaps()
            || piece
                .cells
                .iter()
                .all(|cell| cell.access.metadata("invariant.load").is_none());
        let all_meet = || {
            piece
                .cells
                .iter()
                .all(|cell| scan.can_move(cell.access, anchor.access).is_ok())
        };
        found.merges.extend(
            source
                .filter(|_| is_closed && keeps_tags && all_meet())
                .map(|source| Merge {
                    piece,
                    anchor,
                    source,
                }),
        );
    }
    if found.merges.len() == before && first.access.op() == Op::Load && aligned.bytes < widest {
        found.missed.extend(
            hoped
                .iter()
                .find(|piece| piece.is_wide() && !piece.has_gaps())
                .map(|piece| (scan.anchor(piece).access, None)),
        );
    }
}
