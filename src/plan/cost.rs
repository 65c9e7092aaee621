//! The cost model: whether a fast copy pays, how deep its batches are, and where hints help.
//!
//! Figures are speed-ups over stock clang on an H200, with the kernels of `bench/kernels`. A word
//! is a 32-bit register. The model reads access patterns, and never names.

use super::batch::{Batch, VECTOR};
use super::motion::Motion;
use super::survey::Survey;
use crate::analysis::effects::is_marker;
use crate::analysis::pattern::Spread;
use crate::analysis::poly::Poly;
use crate::analysis::streams::Stream;
use crate::llvm::{Op, Value};

// A kernel of up to 32 registers runs all 64 warps. With 40, launches whose loops are short fall
// to 0.81, and with 48 to 0.71. So a batch stays small unless the loop is sure to be long.

/// The words that a batch loads. With 8, 16 and 32: `row_sum` 2.94, 3.44, 3.43; `matvec_views`
/// 2.39, 2.79, 2.79; `gram` takes 32, 32, 40 registers.
const BATCH_WORDS: i64 = 16;
/// The same where ptxas cannot put loads off: before stores and checks, and for bytes that unpack
/// to a word each. With 4, 8 and 16: `triad_grid_stride` 1.27, 1.53, 1.50; with 16,
/// `embedding_lookup` takes 40 registers and falls to 0.83.
const TIGHT_BATCH_WORDS: i64 = 8;
/// Kernels with this many live words have 32 registers with little to spare: with the larger
/// batch, `horner_downward` (16 words) takes 40.
const CROWDED_WORDS: std::ops::RangeInclusive<i64> = 16..=24;
/// The same where 64 registers are free. With 16, 32 and 64: `matvec` 3.5, 4.0, 4.2;
/// `matvec_transposed` 5.8, 9.8, 10.5; but with 64, two products in one loop spill.
const ROOMY_BATCH_WORDS: i64 = 32;
/// The live words up to which shifted windows fit in 32 registers: `matvec_views` has 31 and fits;
/// `gram` would have 34 and take 40 registers, `hash_by_pointer` 35 and 38.
const SHIFTED_WORDS: i64 = 31;
/// From this many iterations on, a constant loop counts as long. At 64 and 256 iterations, 64
/// registers cost nothing: `horner_downward` 3.3 either way, `hash_by_pointer` 8.5.
pub const LONG_LOOP: i64 = 256;

/// The registers of each thread in a block of 1,024.
pub const REGISTERS: i64 = 64;
/// The registers of a kernel whose loop reads rows again, but may be short. With 48 and 64:
/// `nearest_centre` 3.2 and 3.6, but 0.99 and 0.91 on rows of 1.
pub const REREAD_REGISTERS: i64 = 48;
/// The live words that leave a roomy batch its place in that many. `nearest_centre` has 14.
pub const REREAD_WORDS: i64 = REREAD_REGISTERS - ROOMY_BATCH_WORDS;
/// What ptxas needs beyond the live words, for addresses and counters: 9 in the median of 203
/// kernels of Rodinia and llm.c.
pub const OVERHEAD_WORDS: i64 = 8;
/// Up to this many live words, 64 registers are enough: of those kernels, 179 of 180.
pub const MODEST_WORDS: i64 = 40;
/// With this many tagged loads, ptxas may hoist enough of them to pass 64 registers: with tags,
/// Rodinia's `needle_cuda_shared_1` goes from 32 to 92.
pub const MANY_TAGS: usize = 16;
/// A callee's registers add to its caller's. With shifted windows, `score_by_call` takes 45 and falls to
/// 0.72 on short rows.
pub const CALLEE_WORDS: i64 = 24;
/// The registers of a division of doubles: a loop that only divides two rows has 26, and 14 if it adds.
const SUBROUTINE_WORDS: i64 = 12;
/// The words that stay in registers for a whole loop. `nbody` has 7.
pub const MAX_RESIDENT_WORDS: i64 = 16;

/// The source's iterations below which the guard is not even tested. With 4, `nearest_centre`
/// falls to 0.78 on rows of 4; with 16, `gram` loses its 1.7 on rows of 8.
const LEAST_ITERATIONS: i64 = 8;
/// The source's iterations in the batch that takes what the main one leaves. 2 and 4 differ by 1%.
const SHALLOW_ITERATIONS: i64 = 4;
/// The instructions for each access up to which loads in flight are a gain by themselves:
/// `triad_grid_stride` has 4 and reaches 1.53, `softmax_warp` has 11 and falls to 0.83.
const LIGHT_WORK: usize = 10;
/// The same for widening and accumulators. A row of exponentials still gains 3.7; at this figure,
/// which was not reached, accesses are 2% of a loop.
const HEAVY_WORK: usize = 48;
/// An integer division by a variable, in SASS instructions.
const DIVISION_WORK: usize = 20;
/// The tests that tags may add to a loop with an accumulator, which gains 2.6 or more. Tags alone
/// gain nothing, and a guard for them alone costs 2 to 4% (`saxpy`, `stencil_five`).
const TAG_TESTS: usize = 8;
/// The size of a guard past which even `guards=always` tags no more. With 128, Thrust's `transform`
/// goes from 30 registers to 64, and spills.
pub const FORCED_TAG_TESTS: usize = 24;
/// How far ahead of a shifted window to prefetch, in bytes. With none, 64 and 256: `row_max_odd`
/// 1.28, 1.25, 1.96. Aligned rows only lose by it: `rms_norm_rows` 3.4 to 2.6.
const PREFETCH_BYTES: i64 = 256;
/// What L2 fetches around a load from a row that is walked once; it costs 12% where rows are read
/// again. With a full GPU, 256 bytes for each thread overflow L2: on an H100, `score_by_call` has
/// 1.44 with 128 and 1.08 with 256, `dot_int8` 5.3 and 3.2.
pub const L2_PREFETCH_BYTES: u32 = 128;
/// The same where threads are few: on an H100, `matvec` has 3.96 with 128 and 4.09 with 256.
pub const LONG_L2_PREFETCH_BYTES: u32 = 256;
/// Rows with this many bytes to go are taken to mean few threads: a full H100 would hold 0.5 GiB of
/// them. `score_by_call` has rows of 1,024.
const LONG_ROW_BYTES: i64 = 2048;
/// The unit in which L2 takes stores.
pub const SECTOR: i64 = 32;

fn floor_power_of_two(number: i64) -> i64 {
    1 << number.max(1).ilog2()
}

/// Whether neighbouring threads are far apart, so that each walks memory of its own.
pub fn is_row_walk(survey: &Survey<'_>, stream: usize) -> bool {
    const CACHE_LINE: i64 = 128;
    let is_walk = survey.streams[stream]
        .stride
        .as_constant()
        .is_some_and(|stride| (1..=CACHE_LINE).contains(&stride.abs()));
    is_walk
        && !matches!(survey.patterns[stream].spread, Spread::Bytes(bytes) if bytes.unsigned_abs() < SECTOR as u64)
}

/// Rows that are read again stay in L1 only with fewer threads: `nearest_centre` reaches 2.5 with
/// 32 registers and 3.6 with 64.
pub fn rereads_rows(survey: &Survey<'_>) -> bool {
    (0..survey.streams.len())
        .any(|stream| is_row_walk(survey, stream) && survey.patterns[stream].is_revisited)
}

/// An exact division or root is a call in SASS, which takes registers of its own: with a full batch,
/// a running variance takes 45 and falls to 0.78 on rows of 2.
fn calls_subroutine(survey: &Survey<'_>) -> bool {
    let is_exact = |name: String| {
        !name.contains("approx")
            && [".sqrt.", ".div.", ".rcp."]
                .iter()
                .any(|part| name.contains(part))
    };
    survey
        .region
        .instructions
        .iter()
        .any(|at| at.op() == Op::FDiv || at.intrinsic().is_some_and(is_exact))
}

/// What the subroutine of an exact division or root takes.
pub(crate) fn subroutine_words(survey: &Survey<'_>) -> i64 {
    if calls_subroutine(survey) {
        SUBROUTINE_WORDS
    } else {
        0
    }
}

/// The iterations of a loop that is short and always as long, and so is one batch.
pub fn few_fixed_trips(survey: &Survey<'_>) -> Option<i64> {
    survey
        .trips
        .count
        .as_constant()
        .filter(|trips| (2..=LEAST_ITERATIONS).contains(&(trips * unrolling(survey))))
}

fn loaded_words(motion: &Motion, batch: &Batch) -> i64 {
    batch.loads.iter().map(|load| load.words()).sum::<i64>()
        + batch.depth * motion.early.len() as i64
}

/// The depth of a loop's main batch, from a sample batch and the function's live words.
pub fn depth(
    survey: &Survey<'_>,
    motion: &Motion,
    sample: &Batch,
    peak: i64,
    is_roomy: bool,
) -> i64 {
    use super::limits::{MAX_BATCH_SIZE, MAX_DEPTH};
    if let Some(chosen) = survey.policy.choices.depth {
        return i64::from(chosen).clamp(1, MAX_DEPTH);
    }
    if let Some(trips) = few_fixed_trips(survey) {
        return trips;
    }
    let is_tight = survey
        .streams
        .iter()
        .any(|stream| stream.is_written() && !stream.is_stationary())
        || !motion.checks.is_empty()
        || sample.loads.iter().any(|load| load.piece.cells[0].size < 4)
        || calls_subroutine(survey)
        || CROWDED_WORDS.contains(&peak)
        || survey.memory.launch.is_none();
    let budget = match (is_roomy, is_tight) {
        (true, _) => ROOMY_BATCH_WORDS.min(REGISTERS - peak - OVERHEAD_WORDS / 2),
        (false, true) => TIGHT_BATCH_WORDS,
        (false, false) => BATCH_WORDS,
    };
    let by_registers = budget * sample.depth / loaded_words(motion, sample).max(1);
    floor_power_of_two(
        by_registers
            .min(survey.trips.count.as_constant().unwrap_or(MAX_DEPTH))
            .min(MAX_BATCH_SIZE / survey.region.instructions.len() as i64),
    )
    .min(MAX_DEPTH)
}

/// How many more words a batch keeps live than the original.
pub fn added_words(survey: &Survey<'_>, motion: &Motion, resident: &Batch, batch: &Batch) -> i64 {
    let in_flight = loaded_words(motion, batch);
    // Without stores, the original was free to issue the loads of one pass together too.
    let has_stores = survey.streams.iter().any(Stream::is_written);
    resident.loads.iter().map(|load| load.words()).sum::<i64>() + in_flight
        - if has_stores {
            0
        } else {
            in_flight / batch.depth
        }
}

/// How often the source's loop body is repeated in the region, going by its streams.
pub fn unrolling(survey: &Survey<'_>) -> i64 {
    let moving = survey
        .streams
        .iter()
        .filter(|stream| !stream.is_stationary());
    let repeats = moving.map(|stream| stream.loads().count().max(stream.stores().count()));
    repeats
        .min()
        .unwrap_or(1)
        .clamp(1, LEAST_ITERATIONS as usize) as i64
}

/// The fewest iterations for which a loop's guard is worth testing.
pub fn least_trips(survey: &Survey<'_>) -> i64 {
    few_fixed_trips(survey).unwrap_or(LEAST_ITERATIONS / unrolling(survey))
}

/// Whether a loop is only what unrolling left over.
pub fn is_leftover(survey: &Survey<'_>) -> bool {
    let of = survey
        .region
        .cycle
        .and_then(|cycle| survey.memory.analyses.loop_of(cycle.header));
    let max_trips = of.and_then(|of| survey.memory.analyses.max_trip_count(of));
    max_trips.is_some_and(|trips| i64::from(trips) < LEAST_ITERATIONS)
        && survey.trips.count.as_constant().is_none()
}

/// The depth of the batch that takes what the main one leaves.
pub fn shallow_depth(survey: &Survey<'_>, deep: i64, filling: i64) -> i64 {
    few_fixed_trips(survey)
        .unwrap_or(floor_power_of_two(SHALLOW_ITERATIONS / unrolling(survey)))
        .max(filling)
        .min(deep)
}

/// Whether a misaligned stream is worth loading in shifted windows. In a callee they do not fit.
pub fn shifting_pays(survey: &Survey<'_>, stream: usize, depth: i64) -> bool {
    // A window of one vector takes two loads, which pays only for bytes: `spmv_csr` grows to 40 registers.
    let least = if survey.streams[stream].accesses[0].size < 4 {
        VECTOR
    } else {
        2 * VECTOR
    };
    is_row_walk(survey, stream)
        && survey.memory.launch.is_some()
        && survey.streams[stream].stride.constant_term().abs() * depth >= least
}

/// Whether windows pay with no aligned version beside them: `ragged_row_norm` falls to 0.85 on an H100.
pub fn has_regular_rows(survey: &Survey<'_>) -> bool {
    survey
        .patterns
        .iter()
        .all(|pattern| pattern.spread != Spread::Irregular)
}

/// Whether a batch for misaligned addresses leaves a kernel that has `taken` live words its registers.
pub fn unaligned_batch_fits(
    survey: &Survey<'_>,
    motion: &Motion,
    batch: &Batch,
    taken: i64,
    is_roomy: bool,
) -> bool {
    // Bytes take one more round of shifts and are unpacked; doubles take aligned pairs of registers.
    let shifting = batch
        .loads
        .iter()
        .filter(|load| load.is_shifted)
        .map(|load| match load.piece.alignment {
            ..4 => 12,
            4 => 0,
            _ => 4,
        });
    // What a whole warp shares is in L1, and ptxas loads it late.
    let shared = batch
        .loads
        .iter()
        .filter(|load| survey.patterns[load.stream].spread == Spread::Bytes(0));
    let needed = taken + loaded_words(motion, batch) + shifting.max().unwrap_or(0)
        - shared.map(|load| load.words()).sum::<i64>() / 2;
    needed
        <= if is_roomy {
            REGISTERS - OVERHEAD_WORDS
        } else {
            SHIFTED_WORDS
        }
}

/// Whether a loop gains from a version for misaligned addresses. Scalar stores along a row leave
/// little to gain: `rms_norm_rows` 1.13, `scan_rows` 1.04, `blend_by_lambda` 1.00.
pub fn unaligned_version_pays(survey: &Survey<'_>) -> bool {
    let writes_rows = (0..survey.streams.len())
        .any(|stream| survey.streams[stream].is_written() && is_row_walk(survey, stream));
    !writes_rows && !calls_subroutine(survey) && few_fixed_trips(survey).is_none()
}

fn work(survey: &Survey<'_>) -> usize {
    let of_instruction = |at: &Value| match at.op() {
        Op::UDiv | Op::SDiv | Op::URem | Op::SRem if at.operand(1).as_integer().is_none() => {
            DIVISION_WORK
        }
        _ => usize::from(!is_marker(*at)),
    };
    survey.region.instructions.iter().map(of_instruction).sum()
}

pub fn loop_pays(survey: &Survey<'_>, motion: &Motion, resident: &Batch, batch: &Batch) -> bool {
    let accesses = survey
        .streams
        .iter()
        .map(|stream| stream.accesses.len())
        .sum::<usize>()
        + survey.loose.len();
    // ptxas itself overlaps the loads of a loop that has a constant step, one exit and no stores.
    let is_serial = survey.trips.has_runtime_step()
        || survey.trips.has_side_exits()
        || survey
            .region
            .instructions
            .iter()
            .any(|&at| !survey.memory.effect(at).writes.is_empty());
    let overlaps_latency = is_serial
        && (batch.depth > 1 || unrolling(survey) >= SHALLOW_ITERATIONS)
        && loaded_words(motion, batch) > 0
        && work(survey) <= LIGHT_WORK * accesses;
    // Widening only what a whole warp shares is too little for an inner loop: `convolve_2d` 0.90.
    let counts =
        |stream: usize| !survey.is_nested() || survey.patterns[stream].spread != Spread::Bytes(0);
    let widens = batch
        .transfers()
        .any(|transfer| transfer.piece.is_wide() && counts(transfer.stream));
    (widens || overlaps_latency || resident.transfers().next().is_some())
        && work(survey) <= HEAVY_WORK * accesses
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
                if is_blocked || stored.iter().flatten().any(is_tested) {
                    (waits, is_blocked) = (waits + 1, false);
                    stored.clear();
                }
            }
            found if instruction.op() == Op::Store => stored.push(found.map(|(stream, _)| stream)),
            _ => {
                is_blocked |= !stored.is_empty()
                    && instruction.is_terminator()
                    && instruction.block().branch().is_some()
            }
        }
    }
    waits
}

/// Whether a trace pays that saves these accesses and waits. `scale_four` saves 6 and 3 for a few
/// tests and reaches 2.4; one test that saves nothing costs 2% (`saxpy`).
pub fn trace_pays(saved: usize, waits: usize, tests: usize) -> bool {
    (saved >= 2 || waits >= 2) && 2 * saved + 4 * waits >= tests
}

/// How many tests a guard may gain for the sake of tags.
pub fn tag_tests(survey: &Survey<'_>, motion: &Motion) -> usize {
    let is_accumulator =
        |stream: usize| survey.streams[stream].is_stationary() && motion.sunk[stream];
    let has_accumulator = survey.region.cycle.is_some()
        && motion
            .apart
            .iter()
            .any(|&(a, b)| is_accumulator(a) || is_accumulator(b));
    if has_accumulator { TAG_TESTS } else { 0 }
}

/// The array whose alignment to a sector the guard should test. The warps of a grid-stride loop
/// drift apart, and L2 then cannot join their partial sectors: `triad_grid_stride` 0.94 if misaligned.
pub fn needs_whole_sectors(survey: &Survey<'_>, index: usize) -> Option<Poly> {
    let stream = &survey.streams[index];
    let is_at_risk = stream.is_written()
        && !stream.unit.is_zero()
        && survey.patterns[index].strides_the_grid
        && survey.policy.tests_overlap;
    let base = stream.base.filter(|_| is_at_risk)?;
    stream
        .start
        .atoms()
        .find(|&id| survey.atoms.value(id) == Some(base))
        .map(Poly::atom)
}

/// Whether a twin of the loop should finish what the batches leave. Inside another loop, that takes
/// `nearest_centre` on rows of 4 from 0.80 to 0.98; elsewhere it only costs registers. A batch whose
/// check fails may leave most of the loop, which the original does best.
pub fn wants_twin(survey: &Survey<'_>, motion: &Motion) -> bool {
    survey.is_nested() && motion.checks.is_empty()
}

/// Whether a thread walks a row once, so that L2 should fetch ahead. A gather needs L2 for itself:
/// on an H100, `spmv_csr` has 3.5 without hints and 2.9 with them.
pub fn is_streamed(survey: &Survey<'_>, stream: usize) -> bool {
    let gathers = survey
        .loose
        .iter()
        .any(|at| at.op() == Op::Load && survey.memory.may_be_global(at.operand(0)));
    is_row_walk(survey, stream)
        && !gathers
        && !survey.patterns[stream].is_revisited
        && !survey.streams[stream].is_written()
}

/// How many iterations must remain for streamed rows to count as long.
pub fn long_row_trips(survey: &Survey<'_>) -> Option<i64> {
    let streamed = (0..survey.streams.len()).filter(|&stream| is_streamed(survey, stream));
    let trips = streamed
        .map(|stream| LONG_ROW_BYTES / survey.streams[stream].stride.constant_term().abs())
        .min()?;
    survey
        .atoms
        .bounds(&survey.trips.count)
        .is_none_or(|(_, most)| most > trips)
        .then_some(trips)
}

/// How many batches ahead to prefetch a shifted window.
pub fn prefetch_distance(stream: &Stream, depth: i64) -> i64 {
    (PREFETCH_BYTES / (stream.stride.constant_term().abs() * depth).max(1)).max(1)
}
