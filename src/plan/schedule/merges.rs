//! Proposes the widest merges of adjacent accesses, and keeps those that are legal.

use crate::analysis::aliasing::Memory;
use crate::llvm::{Op, Value};
use crate::plan::legality::alignment::WIDEST;
use crate::plan::legality::merges::{Groups, MAX_REACH, Merge, NEIGHBOURHOOD};
use crate::plan::legality::pieces::{Aligned, Cell, Piece, cover};
use crate::plan::policy::Policy;

#[derive(Default)]
pub struct Adjacent {
    pub merges: Vec<Merge>,
    /// Loads that have a neighbour, each with what lies between them, if that is the trouble.
    pub missed: Vec<(Value, Option<Value>)>,
}

pub fn find(memory: &Memory<'_>, policy: &Policy) -> Adjacent {
    let (mut groups, mut found) = (Groups::find(memory), Adjacent::default());
    for cells in groups.cells() {
        for op in [Op::Load, Op::Store] {
            let mut side = cells.clone();
            side.retain(|cell| cell.access.op() == op);
            let runs = runs(&groups, &side, &mut found.missed);
            for run in runs.into_iter().filter(|run| run.len() > 1) {
                merge_run(memory, policy, &mut groups, run, &mut found);
            }
        }
    }
    found
}

/// Splits accesses, in program order, into runs whose members can all meet.
fn runs(
    groups: &Groups<'_>,
    cells: &[Cell],
    missed: &mut Vec<(Value, Option<Value>)>,
) -> Vec<Vec<Cell>> {
    let mut runs: Vec<Vec<Cell>> = Vec::new();
    for &cell in cells {
        let is_near = |other: &Cell| (other.offset - cell.offset).abs() < NEIGHBOURHOOD;
        let is_load = cell.access.op() == Op::Load;
        let meets = |other: &Cell| {
            if is_load {
                groups.can_move(cell.access, other.access)
            } else {
                groups.can_move(other.access, cell.access)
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

/// Where to place the pieces of a run. Each then proves its own alignment where it goes.
fn best_anchor(groups: &mut Groups<'_>, run: &[Cell]) -> Aligned {
    let proved = [0, run[0].offset].map(|anchor| Aligned {
        anchor,
        bytes: groups.alignment(run[0], anchor),
    });
    let stated = run.iter().map(|cell| Aligned {
        anchor: cell.offset,
        bytes: (cell.access.alignment() as i64).min(WIDEST),
    });
    proved
        .into_iter()
        .chain(stated)
        .fold(Aligned::NOT, |best, other| {
            std::cmp::max_by_key(other, best, |aligned| aligned.bytes)
        })
}

fn merge_run(
    memory: &Memory<'_>,
    policy: &Policy,
    groups: &mut Groups<'_>,
    run: Vec<Cell>,
    found: &mut Adjacent,
) {
    let (module, first) = (memory.function.module(), run[0].access);
    let (widest, aligned) = (policy.widest(memory, first), best_anchor(groups, &run));
    let before = found.merges.len();
    let pieces = cover(module, run.clone(), aligned.at_most(widest));
    for piece in pieces.into_iter().filter(Piece::is_wide) {
        let anchor = groups.anchor(&piece);
        let source = groups.allows(&piece, anchor);
        found.merges.extend(source.map(|source| Merge {
            piece,
            anchor,
            source,
        }));
    }
    if found.merges.len() == before && first.op() == Op::Load && aligned.bytes < widest {
        let ideal = Aligned {
            anchor: 0,
            bytes: widest,
        };
        let hoped = cover(module, run, ideal);
        let dense = hoped
            .iter()
            .find(|piece| piece.is_wide() && !piece.has_gaps());
        found
            .missed
            .extend(dense.map(|piece| (groups.anchor(piece).access, None)));
    }
}
