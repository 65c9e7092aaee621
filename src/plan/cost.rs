//! The cost model: whether a fast copy pays, how deep its batches are, and where hints help.

use super::batch::Batch;
use super::motion::Motion;
use super::survey::{Context, Survey};
use crate::analysis::pattern::Spread;
use crate::llvm::Op;

pub fn knob(name: &str, default: i64) -> i64 {
    std::env::var(name)
        .ok()
        .and_then(|text| text.parse().ok())
        .unwrap_or(default)
}

pub const MAX_DEPTH: i64 = 64;
pub const MAX_PARTIES: usize = 128;
pub const MAX_PAIRS: usize = 64;
pub const MAX_LOOP_SIZE: usize = 2048;
pub const MAX_TRACE_SIZE: usize = 1024;
pub const MAX_TRACE_BLOCKS: usize = 40;
pub const MAX_COPIES: usize = 64;
pub const MAX_FUNCTION_SIZE: usize = 200_000;
pub const MAX_CLONES: usize = 8;
pub const MAX_RESIDENT_WORDS: i64 = 16;

pub const REGISTERS: i64 = 64;
const MAX_BATCH_SIZE: i64 = 1024;

fn floor_power_of_two(number: i64) -> i64 {
    1 << number.max(1).ilog2()
}

/// Whether neighbouring threads are far apart, so that each walks memory of its own.
pub fn is_row_walk(survey: &Survey<'_>, stream: usize) -> bool {
    let is_walk = survey.streams[stream]
        .stride
        .as_constant()
        .is_some_and(|stride| (1..=128).contains(&stride.abs()));
    is_walk && !matches!(survey.patterns[stream].spread, Spread::Bytes(-31..=31))
}

/// The depth of a loop's main batch, from a sample batch.
pub fn depth(
    context: &Context<'_>,
    survey: &Survey<'_>,
    motion: &Motion,
    sample: &Batch,
    is_roomy: bool,
) -> i64 {
    if let Some(chosen) = survey.policy.choices.depth {
        return i64::from(chosen).clamp(1, MAX_DEPTH);
    }
    let words: i64 = sample.loads.iter().map(|load| load.words()).sum::<i64>()
        + sample.depth * motion.early.len() as i64;
    let has_stores = survey
        .streams
        .iter()
        .any(|stream| stream.is_written() && !stream.is_stationary())
        || !motion.checks.is_empty();
    let has_bytes = sample.loads.iter().any(|load| load.piece.cells[0].size < 4);
    let budget = match () {
        _ if is_roomy => knob("ROOMY", 64),
        _ if has_stores
            || (16..=24).contains(&context.registers.peak())
            || has_bytes
            || context.memory.launch.is_none() =>
        {
            knob("TIGHT", 8)
        }
        _ => knob("WORDS", 16),
    };
    let by_registers = budget * sample.depth / words.max(1);
    floor_power_of_two(
        by_registers.min(knob("BODY", MAX_BATCH_SIZE) / survey.region.instructions.len() as i64),
    )
    .min(MAX_DEPTH)
}

/// How often the source's loop body is repeated in the region, going by its streams.
pub fn unrolling(survey: &Survey<'_>) -> i64 {
    let moving = survey
        .streams
        .iter()
        .filter(|stream| !stream.is_stationary());
    let repeats = moving.map(|stream| stream.loads().count().max(stream.stores().count()));
    repeats.min().unwrap_or(1).clamp(1, 8) as i64
}

/// The fewest iterations for which a loop's guard is worth testing.
pub fn least_trips(survey: &Survey<'_>) -> i64 {
    (knob("LEAST", 8) / unrolling(survey)).max(1)
}

/// The depth of the batch that takes what the main one leaves.
pub fn shallow_depth(survey: &Survey<'_>, deep: i64, filling: i64) -> i64 {
    floor_power_of_two(knob("SHALLOW", 4) / unrolling(survey))
        .max(filling)
        .min(deep)
}

pub fn loop_pays(survey: &Survey<'_>, motion: &Motion, resident: &Batch, deep: &Batch) -> bool {
    let region = survey.region;
    let accesses = survey
        .streams
        .iter()
        .map(|stream| stream.accesses.len())
        .sum::<usize>()
        + survey.loose.len();
    if work(survey) > knob("HEAVY", 48) as usize * accesses {
        return false;
    }
    let loads = deep.loads.len() + deep.saved();
    let has_stores = region
        .instructions
        .iter()
        .any(|&at| !survey.memory.effect(at).writes.is_empty());
    let is_rolled = survey.trips.has_runtime_step() || survey.trips.has_side_exits();
    let overlaps_latency = work(survey) <= knob("BUSY", 10) as usize * accesses
        && deep.depth > 1
        && loads + motion.early.len() > 0
        && (has_stores || is_rolled || knob("DEEPEN", 0) > 0);
    deep.saved() > 0 || resident.transfers().next().is_some() || overlaps_latency
}

/// How often a trace waits for a load only because a store comes first.
pub fn waits(survey: &Survey<'_>, motion: &Motion) -> usize {
    let (mut waits, mut stored, mut is_blocked) = (0, Vec::new(), false);
    for &instruction in &survey.region.instructions {
        match survey.find(instruction) {
            Some((stream, access)) if !access.writes && motion.moves(stream, access) => {
                let is_tested = |&other: &usize| {
                    motion
                        .apart
                        .contains(&(stream.min(other), stream.max(other)))
                };
                if is_blocked || stored.iter().any(is_tested) {
                    (waits, is_blocked) = (waits + 1, false);
                    stored.clear();
                }
            }
            Some((stream, access)) if access.writes => stored.push(stream),
            _ if instruction.op() == Op::Store => stored.push(usize::MAX),
            _ => {
                is_blocked |= !stored.is_empty()
                    && instruction.is_terminator()
                    && instruction.block().branch().is_some()
            }
        }
    }
    waits
}

pub fn trace_pays(saved: usize, waits: usize, tests: usize) -> bool {
    (saved >= 2 || waits >= 2) && 2 * saved + 4 * waits >= tests
}

pub fn l2_prefetch(survey: &Survey<'_>, stream: usize) -> Option<u32> {
    (is_row_walk(survey, stream)
        && !survey.patterns[stream].is_revisited
        && !survey.streams[stream].is_written())
    .then_some(256)
}

pub fn tag_tests(survey: &Survey<'_>, motion: &Motion) -> usize {
    let is_accumulator =
        |stream: usize| survey.streams[stream].is_stationary() && motion.sunk[stream];
    if survey.region.cycle.is_some()
        && motion
            .apart
            .iter()
            .any(|&(a, b)| is_accumulator(a) || is_accumulator(b))
    {
        8
    } else {
        0
    }
}

pub const LONG_LOOP: i64 = 256;
pub const BOUNDABLE_WORDS: i64 = 40;
pub const UNBOUND_WORDS: i64 = 40;
pub const OVERHEAD_WORDS: i64 = 8;
pub fn rereads_rows(survey: &Survey<'_>) -> bool {
    (0..survey.streams.len())
        .any(|stream| is_row_walk(survey, stream) && survey.patterns[stream].is_revisited)
}
pub fn shifting_pays(survey: &Survey<'_>, stream: usize, depth: i64) -> bool {
    is_row_walk(survey, stream)
        && survey.memory.launch.is_some()
        && survey.streams[stream].stride.constant_term().abs() * depth >= 32
}
pub fn prefetch_distance(stream: &crate::analysis::streams::Stream, depth: i64) -> i64 {
    (knob("AHEAD", 256) / (stream.stride.constant_term().abs() * depth).max(1)).max(1)
}
pub fn added_words(survey: &Survey<'_>, motion: &Motion, resident: &Batch, batch: &Batch) -> i64 {
    let loaded = |batch: &Batch| batch.loads.iter().map(|load| load.words()).sum::<i64>();
    let in_flight = loaded(batch) + batch.depth * motion.early.len() as i64;
    // Without stores, the original was free to issue the loads of one pass together too.
    let has_stores = survey.streams.iter().any(|stream| stream.is_written());
    loaded(resident) + in_flight
        - if has_stores {
            0
        } else {
            in_flight / batch.depth
        }
}
fn work(survey: &Survey<'_>) -> usize {
    let of_instruction = |at: &crate::llvm::Value| match at.op() {
        Op::UDiv | Op::SDiv | Op::URem | Op::SRem if at.operand(1).as_integer().is_none() => 20,
        _ => usize::from(!crate::analysis::effects::is_marker(*at)),
    };
    survey.region.instructions.iter().map(of_instruction).sum()
}

pub const SECTOR: i64 = 32;
pub fn needs_whole_sectors(
    survey: &Survey<'_>,
    index: usize,
) -> Option<crate::analysis::poly::Poly> {
    let stream = &survey.streams[index];
    let is_at_risk = stream.is_written()
        && !stream.unit.is_zero()
        && survey.patterns[index].strides_the_grid
        && survey.policy.tests_overlap;
    let is_base = |&id: &_| survey.atoms.value(id) == stream.base && stream.base.is_some();
    stream
        .start
        .atoms()
        .find(is_base)
        .filter(|_| is_at_risk)
        .map(crate::analysis::poly::Poly::atom)
}
