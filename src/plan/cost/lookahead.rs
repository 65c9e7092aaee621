//! Which loads of a loop with barriers or shuffles are issued an iteration early.
//!
//! All its warps wait for their loads at the same time, and then for each other. The gain is that wait,
//! and the cost a register for each word, through the rest of the iteration. The same goes for
//! a loop that loads too little at a time to keep memory busy, and has too much work for a batch.

use std::rc::Rc;

use super::model::Model;
use super::registers::Registers;
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::special_register;
use crate::analysis::region::Region;
use crate::llvm::{Op, Value};
use crate::options::Hints;
use crate::plan::legality::Grounds;
use crate::plan::legality::lookahead::{Lookahead, Writers, point_after, point_right_after};
use crate::plan::switches::Transform;

pub(crate) fn choose(
    grounds: Grounds<'_>,
    model: &Model,
    registers: &Registers,
    region: Region,
) -> Option<Lookahead> {
    let (memory, region, switches) = (grounds.memory, Rc::new(region), model.switches);
    let is_forced = switches.forces(Transform::Pipeline);
    (switches.allows(Transform::Pipeline) && model.has_full_effort()).then_some(())?;
    let mut candidates = global_loads(memory, &region);
    candidates.truncate(model.roomy_batch_words as usize);
    let mut spare = if is_forced {
        model.roomy_batch_words
    } else {
        registers.lookahead_words(model)
    };
    let may_prefetch = grounds.policy.hints == Hints::Auto && switches.allows(Transform::Prefetch);
    let (writers, mut found) = (Writers::of(grounds, &region), None::<Lookahead>);
    let point = point_after(grounds, &region, *candidates.first()?).or_else(|| {
        // One load that stays keeps the whole wait.
        let is_whole = candidates.len() as i64 <= spare
            && candidates.iter().all(|&load| writers.spare(grounds, load));
        (is_whole && is_thin(memory, model, &region, &candidates)).then_some(())?;
        point_right_after(&region, *candidates.last()?)
    })?;
    (spare > 0).then_some(())?;
    for load in candidates {
        let words = memory
            .function
            .module()
            .store_size(load.ty())
            .unwrap_or(1)
            .div_ceil(4) as i64;
        let mut loads = found
            .as_ref()
            .map(|it| (it.loaded.clone(), it.prefetched.clone()))
            .unwrap_or_default();
        let is_loaded = writers.spare(grounds, load);
        match is_loaded {
            true if words <= spare => loads.0.push(load),
            false if may_prefetch => loads.1.push(load),
            _ => continue,
        }
        if let Some(granted) = Lookahead::grant(grounds, &region, point, loads, &writers) {
            spare -= if is_loaded { words } else { 0 };
            found = Some(granted);
        }
    }
    found
}

/// The loads from global memory that a loop makes once in an iteration, at most.
pub(super) fn global_loads(memory: &Memory<'_>, region: &Region) -> Vec<Value> {
    let is_global_load = |at: &Value| {
        at.op() == Op::Load
            && memory.is_global(at.operand(0))
            && !memory.is_constant(at.operand(0))
            && !region.repeats(at.block())
    };
    (region.instructions.iter().copied().filter(is_global_load)).collect()
}

/// Whether a loop strides by its block's size, and loads only a few bytes for a fair amount of work.
/// One that only fills shared memory is mostly short.
pub(super) fn is_thin(
    memory: &Memory<'_>,
    model: &Model,
    region: &Region,
    loads: &[Value],
) -> bool {
    let is_block_size = |step: Value| {
        let narrower = |at: &Value| matches!(at.op(), Op::ZExt | Op::SExt).then(|| at.operand(0));
        std::iter::successors(Some(step), narrower).any(|at| special_register(at, "ntid").is_some())
    };
    let strides = region.cycle.is_some_and(|cycle| {
        let mut next = (cycle.header.phis()).filter_map(|phi| phi.incoming_from(cycle.latch));
        next.any(|at| at.op() == Op::Add && at.operands().any(is_block_size))
    });
    let bytes = |load: &Value| load.function().module().store_size(load.ty());
    let bytes: Option<u64> = loads.iter().map(bytes).sum();
    let is_result = |at: &Value| at.op() == Op::Store && memory.may_be_global(at.operand(1));
    strides
        && region.instructions.iter().any(is_result)
        && bytes.is_some_and(|bytes| bytes <= model.thin_bytes)
        && loads.iter().all(|&load| region.always_runs(load))
        && (model.light_work * loads.len()..=model.hidden_work).contains(&region.instructions.len())
}
