//! Barriers and warp operations: who must arrive, and what each thread is told.

use super::order::members;
use fastrand::Rng;

pub const WARP: usize = 32;

#[derive(Clone, Copy, PartialEq)]
#[repr(u64)]
pub enum Operation {
    Barrier,
    BarrierCount,
    BarrierAll,
    BarrierAny,
    WarpBarrier,
    ShuffleIndex,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    Ballot,
    VoteAny,
    VoteAll,
    ActiveMask,
}

impl Operation {
    /// Whether the whole block takes part.
    pub fn is_barrier(self) -> bool {
        matches!(
            self,
            Self::Barrier | Self::BarrierCount | Self::BarrierAll | Self::BarrierAny
        )
    }
}

/// A thread that is waiting for others.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// Numbers the instruction: all who meet must be at the same one.
    pub instruction: u64,
    pub operation: Operation,
    pub mask: u32,
    pub value: u64,
    pub lane: u32,
    pub clamp: u32,
}

/// Threads of one block that go on together.
pub struct Meeting {
    pub operation: Operation,
    pub threads: u64,
    /// The mask names a lane that has ended or never was, or leaves out one that is there.
    pub lacks_a_lane: bool,
}

/// Finds a group that is complete. `waiting` has an entry for each thread of the block; those that have
/// ended are `None`. With `splitter`, `activemask` may take only some of the lanes that wait at it.
pub fn next(waiting: &[Option<Arrival>], splitter: Option<&mut Rng>) -> Option<Meeting> {
    let those = |test: &dyn Fn(Arrival) -> bool| {
        let arrivals = waiting.iter().enumerate();
        arrivals.fold(0, |set, (thread, arrival)| {
            set | u64::from(arrival.is_some_and(test)) << thread
        })
    };
    let in_warp = |thread: usize, lanes: u32| u64::from(lanes) << (thread - thread % WARP);
    let live = those(&|_| true);
    let asking = those(&|arrival| arrival.operation == Operation::ActiveMask);
    let mut open = live & !asking;
    while let Some(first) = members(open).next() {
        let leader = waiting[first]?;
        let named = match leader.operation.is_barrier() {
            true => live,
            false => in_warp(first, leader.mask),
        };
        let agree = those(&|arrival| {
            arrival.instruction == leader.instruction
                && (leader.operation.is_barrier() || arrival.mask == leader.mask)
        });
        let threads = named & live | 1 << first;
        if threads & !agree == 0 {
            return Some(Meeting {
                operation: leader.operation,
                threads,
                lacks_a_lane: threads != named,
            });
        }
        open &= !(threads & agree);
    }
    // The lanes that are furthest behind go first, so that a warp converges again where it can.
    let first = members(asking).min_by_key(|&thread| waiting[thread].map(|it| it.instruction))?;
    let instruction = waiting[first]?.instruction;
    let kept = splitter.map_or(u32::MAX, |rng| match rng.u8(..8) {
        0 => rng.u32(..),
        1 => !(1 << rng.u32(..32)),
        2 => u32::MAX >> rng.u32(1..32),
        _ => u32::MAX,
    });
    let there = those(&|arrival| arrival.instruction == instruction);
    Some(Meeting {
        operation: Operation::ActiveMask,
        threads: there & in_warp(first, kept) | 1 << first,
        lacks_a_lane: false,
    })
}

impl Meeting {
    /// Each member with its result.
    pub fn answers(&self, waiting: &[Option<Arrival>]) -> Vec<(usize, u64)> {
        let arrival = |thread: usize| waiting[thread].expect("a member waits");
        let voters = members(self.threads)
            .filter(|&thread| arrival(thread).value != 0)
            .fold(0u64, |set, thread| set | 1 << thread);
        let answer = |thread: usize| {
            let (own, first) = (arrival(thread), thread - thread % WARP);
            match self.operation {
                Operation::Barrier | Operation::WarpBarrier => 0,
                Operation::BarrierCount => voters.count_ones().into(),
                Operation::BarrierAll | Operation::VoteAll => (voters == self.threads).into(),
                Operation::BarrierAny | Operation::VoteAny => (voters != 0).into(),
                Operation::Ballot => voters >> first,
                Operation::ActiveMask => self.threads >> first,
                _ => source_lane((thread - first) as i32, own)
                    .map(|lane| first + lane as usize)
                    .filter(|&sender| self.threads >> sender & 1 == 1)
                    .map_or(own.value, |sender| arrival(sender).value),
            }
        };
        members(self.threads)
            .map(|thread| (thread, answer(thread)))
            .collect()
    }
}

/// The lane that a shuffle reads, unless that is beyond its segment's limit.
fn source_lane(lane: i32, shuffle: Arrival) -> Option<i32> {
    let (operand, segment) = (shuffle.lane as i32 & 31, shuffle.clamp as i32 >> 8 & 31);
    let limit = lane & segment | shuffle.clamp as i32 & 31 & !segment;
    let source = match shuffle.operation {
        Operation::ShuffleUp => return Some(lane - operand).filter(|&source| source >= limit),
        Operation::ShuffleDown => lane + operand,
        Operation::ShuffleXor => lane ^ operand,
        _ => lane & segment | operand & !segment,
    };
    (source <= limit).then_some(source)
}
