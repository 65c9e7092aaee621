//! The numbers that the cost model works with, as a value.

use std::num::NonZeroU64;
use std::ops::RangeInclusive;

use crate::analysis::kernels::Target;
use crate::analysis::occupancy;
use crate::launch::LaunchSize;
use crate::plan::room::{Effort, LAUNCHABLE_REGISTERS, Room};
use crate::plan::switches::Switches;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// The registers with which a multiprocessor still runs all its threads. With 8 more, launches
    /// whose loops are short fall to 0.81. So a batch stays small unless its loop is sure to be long.
    pub free_registers: i64,
    /// What ptxas needs beyond the live words, for addresses and counters: 9 in the median of 203
    /// kernels of Rodinia and llm.c.
    pub overhead_words: i64,
    /// The same under a bound, with the copies' own addresses and counters among the live words.
    pub least_overhead_words: i64,
    /// Of the words that a copy frees, those left as slack. With 2, `scan_rows` spills 60 bytes.
    pub slack_words: i64,
    /// Up to this many live words, the registers of the largest block are enough: in 179 of 180 of those.
    pub modest_words: i64,
    /// A callee's registers add to its caller's: with more, `score_by_call` has 0.72 on short rows.
    pub callee_words: i64,
    /// An exact division or root is a call in SASS: with a full batch, a running variance takes 45
    /// registers and has 0.78 on rows of 2.
    pub subroutine_words: i64,
    /// The words that may stay in registers for a whole loop. `nbody` has 7.
    pub promoted_words: i64,
    /// The registers of a kernel that reads rows again, which stay in L1 only with fewer threads,
    /// unless groups of lanes need more. With
    /// 64, `nearest_centre` has 0.91 on rows of 1.
    pub reread_registers: i64,
    /// ptxas may hoist this many newly tagged loads past any occupancy: Rodinia's
    /// `needle_cuda_shared_1` goes from 32 registers to 92.
    pub many_tags: usize,

    /// The words that a batch loads. Twice as many gain nothing: `row_sum` 3.43 against 3.44.
    pub batch_words: i64,
    /// The same where ptxas cannot put loads off: before stores and checks, and for bytes that unpack
    /// to a word each. With 16, `embedding_lookup` takes 40 registers and has 0.83.
    pub tight_batch_words: i64,
    /// The same where registers are cheaper than waiting: `matvec_transposed` 9.8, against 5.8 with half.
    pub roomy_batch_words: i64,
    /// From this many iterations on, a loop's start does not matter, nor then does its occupancy:
    /// `horner_downward` has 3.3 with 32 registers or 64.
    pub long_loop: i64,
    /// The source's iterations below which the guard is not even tested. With 4, `nearest_centre`
    /// has 0.78 on rows of 4.
    pub least_iterations: i64,
    /// The source's iterations in the batch that takes what the main one leaves. 2 and 4 differ by 1%.
    pub remainder_iterations: i64,

    /// The instructions for each access up to which loads in flight are a gain by themselves.
    /// `softmax_warp` has 11, and would fall to 0.83.
    pub light_work: usize,
    /// The same where the loads of the original wait for branches, so that only one is in flight.
    pub branching_work: usize,
    /// The same for widening and promotion. Beyond it, accesses are 2% of a loop's instructions.
    pub heavy_work: usize,
    /// An integer division by a variable, in SASS instructions.
    pub division_work: usize,
    /// The tests that tags may add to a loop with an accumulator, which gains much anyway. A guard for
    /// tags alone costs 2% (`saxpy`).
    pub tag_tests: usize,
    /// The size of a guard past which even `guards=always` tags no more. With 128, Thrust's `transform`
    /// spills.
    pub forced_tag_tests: usize,

    /// How far ahead of a realigned window to prefetch, in bytes: `row_max_odd` 1.96, against 1.28.
    pub prefetch_bytes: i64,
    /// What L2 fetches around a load from a row that is walked once. With a full GPU, twice as much
    /// overflows L2: on an H100, `dot_int8` 3.2 against 5.3.
    pub l2_prefetch_bytes: u32,
    /// The same where threads are few: on an H100, `matvec` 4.09 against 3.96.
    pub long_l2_prefetch_bytes: u32,
    /// Rows with this many bytes to go mean few threads: a full H100 would hold 0.5 GiB of them.
    pub long_row_bytes: i64,

    /// Up to this many threads, a launch waits for memory more than it competes for it, and a prefetch
    /// makes a column walk about 1.8 times as fast. With more, it is slower.
    pub small_launch_threads: i64,
    /// The same for the bytes that all threads load in one batch.
    pub small_launch_bytes: i64,
    /// How many batches ahead such a launch prefetches, to hide the latency of DRAM.
    /// `recurrence_few` then has 8.6 on an H100.
    pub prefetch_batches: i64,
    /// The instructions of an iteration beyond which its own work is longer than any wait.
    pub hidden_work: usize,
    /// The bytes that each thread of a full GPU may wait for at a time, and still leave its memory idle.
    pub thin_bytes: u64,
    /// The threads of the smallest block that people launch a block-stride loop with.
    pub usual_block: i64,

    /// Whether the launch sites show that every launch is small.
    pub has_few_threads: bool,
    /// What the plan file turns on or off.
    pub switches: Switches,
    /// What ptxas has shown of this kernel.
    pub room: Room,
}

impl Model {
    /// As measured on sm_90.
    pub const HOPPER: Model = Model {
        free_registers: 32,
        overhead_words: 8,
        least_overhead_words: 3,
        slack_words: 4,
        modest_words: 40,
        callee_words: 24,
        subroutine_words: 12,
        promoted_words: 16,
        reread_registers: 48,
        many_tags: 16,
        batch_words: 16,
        tight_batch_words: 8,
        roomy_batch_words: 32,
        long_loop: 256,
        least_iterations: 8,
        remainder_iterations: 4,
        light_work: 10,
        branching_work: 24,
        heavy_work: 48,
        division_work: 20,
        tag_tests: 8,
        forced_tag_tests: 24,
        prefetch_bytes: 256,
        l2_prefetch_bytes: 128,
        long_l2_prefetch_bytes: 256,
        long_row_bytes: 2048,
        small_launch_threads: 1 << 17,
        small_launch_bytes: 1 << 22,
        prefetch_batches: 3,
        hidden_work: 160,
        thin_bytes: 4,
        usual_block: 128,
        has_few_threads: false,
        switches: Switches::UNSET,
        room: Room::UNMEASURED,
    };

    /// Other GPUs differ only by what their specifications say.
    pub fn of(target: Target) -> Model {
        let base = Model::HOPPER;
        let resident_threads = match target.sm {
            75 => 1024,
            86..=89 | 101 | 110.. => 1536,
            _ => 2048,
        };
        Model {
            free_registers: occupancy::most_registers(occupancy::warps_in(resident_threads)),
            long_l2_prefetch_bytes: match target.has_l2_prefetch_size(base.long_l2_prefetch_bytes) {
                true => base.long_l2_prefetch_bytes,
                false => base.l2_prefetch_bytes,
            },
            ..base
        }
    }

    /// The model for a kernel whose candidates ptxas may have assembled.
    pub fn within(self, room: Room) -> Model {
        Model { room, ..self }
    }

    pub fn with(self, switches: Switches) -> Model {
        Model { switches, ..self }
    }

    /// The model for a kernel whose launches are at most this large.
    pub fn for_launches(self, size: LaunchSize) -> Model {
        let known = |number: Option<NonZeroU64>| i64::try_from(number?.get()).ok();
        Model {
            has_few_threads: known(size.threads)
                .is_some_and(|threads| threads <= self.small_launch_threads),
            usual_block: known(size.block).unwrap_or(self.usual_block),
            ..self
        }
    }

    /// Whether to try more than the estimate is sure of, as ptxas will tell if that was too much.
    pub fn is_bold(&self) -> bool {
        self.room.is_measured && self.room.effort == Effort::Full
    }

    /// Whether ptxas has shown that a bolder candidate does not fit.
    pub fn is_cautious(&self) -> bool {
        self.room.effort > Effort::Full
    }

    pub fn has_full_effort(&self) -> bool {
        self.room.effort < Effort::SmallBatches
    }

    /// The live words with which a kernel has the free registers and little to spare. With 16 and a full
    /// batch, `horner_downward` takes 40.
    pub fn crowded_words(&self) -> RangeInclusive<i64> {
        self.free_registers - self.batch_words..=self.free_registers - self.tight_batch_words
    }

    /// The live words that a batch for misaligned addresses may bring a loop to. With 31,
    /// `matvec_views` keeps 32 registers; with 34, `gram` would take 40.
    pub fn misaligned_words(&self, is_roomy: bool) -> i64 {
        let most = LAUNCHABLE_REGISTERS - self.overhead_words;
        if is_roomy {
            most
        } else {
            most.min(self.free_registers - 1)
        }
    }

    /// The live words that leave a roomy batch its place in `reread_registers`.
    pub const fn reread_words(&self) -> i64 {
        self.reread_registers - self.roomy_batch_words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_with_fewer_threads_has_more_free_registers() {
        let free = |sm| Model::of(Target { sm, ptx: 88 }).free_registers;
        assert_eq!(
            [0, 70, 75, 80, 86, 89, 90, 100, 120].map(free),
            [32, 32, 64, 32, 40, 40, 32, 32, 40]
        );
    }

    #[test]
    fn long_rows_get_the_largest_prefetch_that_there_is() {
        let long = |sm| Model::of(Target { sm, ptx: 80 }).long_l2_prefetch_bytes;
        assert_eq!([75, 80].map(long), [128, 256]);
    }
}
