//! Which accesses happen before which. Only barriers order threads: a block's, and `bar.warp.sync`
//! among the lanes of its mask. A set of threads has a bit for each thread of the launch.

use crate::launch::MAX_THREADS;

const THREADS: usize = MAX_THREADS as usize;

/// The positions of the bits that are set.
pub fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

pub struct Order {
    /// Counts the barriers that have been passed.
    pub now: u16,
    /// For each thread, the time before which each other's accesses happen before its own.
    clocks: Vec<[u16; THREADS]>,
    /// The lanes with which each thread last passed a `bar.warp.sync`.
    partners: [u64; THREADS],
    /// The last question to `precede`, and its answer. Neighbouring bytes mostly ask the same.
    last: ((usize, u16, u16), u64),
}

impl Order {
    pub fn new(threads: u32) -> Self {
        Self {
            now: 0,
            clocks: vec![[0; THREADS]; threads as usize],
            partners: [0; THREADS],
            last: ((0, 0, 0), 1),
        }
    }

    /// `threads` go on, and see what `published` have done or seen. `None` if time has run out.
    pub fn synchronise(&mut self, threads: u64, published: u64) -> Option<()> {
        self.now = self.now.checked_add(1)?;
        let mut joined = [0; THREADS];
        for thread in members(published) {
            for (latest, &time) in joined.iter_mut().zip(&self.clocks[thread]) {
                *latest = time.max(*latest);
            }
            joined[thread] = self.now;
        }
        members(threads).for_each(|thread| self.clocks[thread] = joined);
        Some(())
    }

    pub fn synchronise_warp(&mut self, lanes: u64) -> Option<()> {
        members(lanes).for_each(|lane| self.partners[lane] = lanes);
        self.synchronise(lanes, lanes)
    }

    /// The threads for which this one may load and store, with itself.
    pub fn group(&self, thread: usize) -> u64 {
        self.partners[thread] | 1 << thread
    }

    /// The threads whose accesses at `time` happen before this thread's next one.
    pub fn precede(&mut self, thread: usize, time: u16) -> u64 {
        if time == self.now {
            return 1 << thread;
        }
        if self.last.0 != (thread, time, self.now) {
            let clock = self.clocks[thread].iter().enumerate();
            let seen = clock.fold(0, |set, (other, &until)| {
                set | u64::from(time < until) << other
            });
            self.last = ((thread, time, self.now), seen | 1 << thread);
        }
        self.last.1
    }
}
