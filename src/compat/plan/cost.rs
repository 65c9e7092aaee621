use super::batch::Batch;
use super::motion::Motion;
use super::survey::Survey;
use crate::analysis::poly::Poly;
use crate::analysis::streams::Stream;
pub use crate::plan::cost::estimate::trace_pays;
use crate::plan::cost::model::Model;
use crate::plan::room::LAUNCHABLE_REGISTERS;
pub use crate::plan::schedule::outline::SECTOR;

pub const REGISTERS: i64 = LAUNCHABLE_REGISTERS;
pub const LONG_LOOP: i64 = Model::HOPPER.long_loop;
pub const REREAD_REGISTERS: i64 = Model::HOPPER.reread_registers;
pub const REREAD_WORDS: i64 = Model::HOPPER.reread_words();
pub const OVERHEAD_WORDS: i64 = Model::HOPPER.overhead_words;
pub const MODEST_WORDS: i64 = Model::HOPPER.modest_words;
pub const MANY_TAGS: usize = Model::HOPPER.many_tags;
pub const CALLEE_WORDS: i64 = Model::HOPPER.callee_words;
pub const MAX_RESIDENT_WORDS: i64 = Model::HOPPER.promoted_words;
pub const FORCED_TAG_TESTS: usize = Model::HOPPER.forced_tag_tests;
pub const L2_PREFETCH_BYTES: u32 = Model::HOPPER.l2_prefetch_bytes;
pub const LONG_L2_PREFETCH_BYTES: u32 = Model::HOPPER.long_l2_prefetch_bytes;

pub fn is_row_walk(survey: &Survey<'_>, stream: usize) -> bool {
    survey.ask(|it| it.subject.is_row_walk(stream))
}

pub fn rereads_rows(survey: &Survey<'_>) -> bool {
    survey.ask(|it| it.rereads_rows())
}

pub fn few_fixed_trips(survey: &Survey<'_>) -> Option<i64> {
    survey.ask(|it| it.few_fixed_trips())
}

pub fn depth(
    survey: &Survey<'_>,
    motion: &Motion,
    sample: &Batch,
    peak: i64,
    is_roomy: bool,
) -> i64 {
    survey.ask(|it| {
        let (motion, sample) = (&motion.current(), &sample.current(&[]));
        let allowed = it.budget(motion, sample, peak, is_roomy);
        it.best_aligned(motion, sample, allowed, |_| Ok(()), &mut Vec::new())
            .interleave
    })
}

pub fn added_words(survey: &Survey<'_>, motion: &Motion, resident: &Batch, batch: &Batch) -> i64 {
    survey.ask(|it| {
        it.added_words(
            &motion.current(),
            &resident.current(&[]),
            &batch.current(&[]),
        )
    })
}

pub fn unrolling(survey: &Survey<'_>) -> i64 {
    survey.ask(|it| it.unrolling())
}

pub fn least_trips(survey: &Survey<'_>) -> i64 {
    survey.ask(|it| it.least_trips())
}

pub fn is_leftover(survey: &Survey<'_>) -> bool {
    survey.ask(|it| it.is_leftover())
}

pub fn shallow_depth(survey: &Survey<'_>, deep: i64, filling: i64) -> i64 {
    survey.ask(|it| it.remainder_interleave().max(filling).min(deep))
}

pub fn shifting_pays(survey: &Survey<'_>, stream: usize, depth: i64) -> bool {
    survey.ask(|it| it.subject.memory.launch.is_some() && it.subject.fills_windows(stream, depth))
}

pub fn has_regular_rows(survey: &Survey<'_>) -> bool {
    survey.ask(|it| it.has_regular_rows())
}

pub fn unaligned_batch_fits(
    survey: &Survey<'_>,
    motion: &Motion,
    batch: &Batch,
    taken: i64,
    is_roomy: bool,
) -> bool {
    survey.ask(|it| {
        taken + it.misaligned_words(&motion.current(), &batch.current(&[]))
            <= it.model.misaligned_words(is_roomy)
    })
}

pub fn unaligned_version_pays(survey: &Survey<'_>) -> bool {
    survey.ask(|it| it.misaligned_version_pays())
}

pub fn loop_pays(survey: &Survey<'_>, motion: &Motion, resident: &Batch, batch: &Batch) -> bool {
    survey.ask(|it| {
        it.loop_pays(
            &motion.current(),
            &resident.current(&[]),
            &batch.current(&[]),
        )
    })
}

pub fn waits(survey: &Survey<'_>, motion: &Motion) -> usize {
    survey.ask(|it| it.waits(&motion.current()))
}

pub fn tag_tests(survey: &Survey<'_>, motion: &Motion) -> usize {
    survey.ask(|it| it.spare_tests(&motion.current()))
}

pub fn needs_whole_sectors(survey: &Survey<'_>, index: usize) -> Option<Poly> {
    survey.ask(|it| it.needs_whole_sectors(index))
}

pub fn wants_twin(survey: &Survey<'_>, motion: &Motion) -> bool {
    survey.ask(|it| it.wants_remainder_loop(&motion.current()))
}

pub fn is_streamed(survey: &Survey<'_>, stream: usize) -> bool {
    survey.ask(|it| it.is_streamed(stream))
}

pub fn long_row_trips(survey: &Survey<'_>) -> Option<i64> {
    survey.ask(|it| it.long_row_trips())
}

pub fn prefetch_distance(stream: &Stream, depth: i64) -> i64 {
    Model::HOPPER.prefetch_distance(stream, depth)
}
