//! How registers limit the warps of a multiprocessor. The figures are those of sm_50 and later.

use super::atoms::MAX_BLOCK_SIZE;

const WARP: i64 = 32;
/// A multiprocessor has four schedulers, each with its own registers and at most 16 warps.
const SCHEDULERS: i64 = 4;
const SCHEDULER_REGISTERS: i64 = 16384;
const MAX_WARPS: i64 = 16 * SCHEDULERS;
/// A thread's registers are allocated in multiples of this.
pub(crate) const GRANULE: i64 = 8;
pub(crate) const MAX_REGISTERS: i64 = 255;

fn divide_up(dividend: i64, divisor: i64) -> i64 {
    (dividend - 1) / divisor + 1
}

pub(crate) fn warps_in(threads: i64) -> i64 {
    divide_up(threads, WARP)
}

/// The warps that can be resident if each thread has this many registers.
pub(crate) fn resident_warps(registers: i64) -> i64 {
    let allocated = WARP * GRANULE * divide_up(registers.max(1), GRANULE);
    (SCHEDULER_REGISTERS / allocated * SCHEDULERS).min(MAX_WARPS)
}

/// The warps of the largest block that launches.
pub(crate) fn largest_block(registers: i64) -> i64 {
    resident_warps(registers).min(warps_in(MAX_BLOCK_SIZE))
}

/// The most registers with which this many warps can be resident.
pub(crate) fn most_registers(warps: i64) -> i64 {
    let each = SCHEDULER_REGISTERS / divide_up(warps, SCHEDULERS) / WARP;
    (each / GRANULE * GRANULE).min(MAX_REGISTERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_shrink_in_steps_of_eight_registers() {
        let threads = [32, 64, 65, 72, 73, 96, 128, 129, 255].map(|n| WARP * largest_block(n));
        assert_eq!(threads, [1024, 1024, 896, 896, 768, 640, 512, 384, 256]);
    }

    #[test]
    fn the_most_registers_keep_the_warps_and_one_more_does_not() {
        for registers in 1..=MAX_REGISTERS {
            let warps = resident_warps(registers);
            let most = most_registers(warps);
            assert!(most >= registers && resident_warps(most) == warps);
            assert!(most == MAX_REGISTERS || resident_warps(most + 1) < warps);
        }
    }
}
