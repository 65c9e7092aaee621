//! Barriers and warp operations: who must arrive, and what each thread is told.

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

/// Finds a group that is complete, and returns each member with its result.
/// `waiting` has an entry for each thread of the block; those that have ended are `None`.
pub fn release(waiting: &[Option<Arrival>]) -> Option<Vec<(usize, u64)>> {
    let live = || {
        waiting
            .iter()
            .enumerate()
            .filter_map(|(thread, arrival)| Some((thread, (*arrival)?)))
    };
    live().find_map(|(first, leader)| {
        let invited = |thread: usize| {
            leader.operation.is_barrier()
                || thread == first
                || thread / WARP == first / WARP && leader.mask >> (thread % WARP) & 1 == 1
        };
        let group: Vec<_> = live().filter(|&(thread, _)| invited(thread)).collect();
        let complete = group
            .iter()
            .all(|(_, arrival)| arrival.instruction == leader.instruction);
        complete.then(|| {
            group
                .iter()
                .map(|&(thread, own)| (thread, result(thread, own, &group)))
                .collect()
        })
    })
}

fn result(thread: usize, own: Arrival, group: &[(usize, Arrival)]) -> u64 {
    let voters = || group.iter().filter(|(_, arrival)| arrival.value != 0);
    let (lane, operand) = ((thread % WARP) as i32, own.lane as i32 & 31);
    let segment = own.clamp as i32 >> 8 & 31;
    let limit = lane & segment | own.clamp as i32 & 31 & !segment;
    let source = match own.operation {
        Operation::Barrier | Operation::WarpBarrier => return 0,
        Operation::BarrierCount => return voters().count() as u64,
        Operation::BarrierAll | Operation::VoteAll => {
            return (voters().count() == group.len()).into();
        }
        Operation::BarrierAny | Operation::VoteAny => return (voters().count() > 0).into(),
        Operation::Ballot => return voters().map(|(voter, _)| 1 << (voter % WARP)).sum(),
        Operation::ShuffleUp => Some(lane - operand).filter(|&source| source >= limit),
        Operation::ShuffleDown => Some(lane + operand).filter(|&source| source <= limit),
        Operation::ShuffleXor => Some(lane ^ operand).filter(|&source| source <= limit),
        Operation::ShuffleIndex => {
            Some(lane & segment | operand & !segment).filter(|&source| source <= limit)
        }
    };
    let sender = group
        .iter()
        .find(|(other, _)| Some((other % WARP) as i32) == source);
    sender.map_or(own.value, |(_, arrival)| arrival.value)
}
