//! How large a kernel's launches are. This is advice on speed: no change may be legal only by it.

use std::num::NonZeroU64;

/// Each number is the largest of all launches, and is missing unless it is constant in every one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LaunchSize {
    /// The blocks of the grid.
    pub grid: Option<NonZeroU64>,
    /// The threads of a block.
    pub block: Option<NonZeroU64>,
    /// The threads of the whole grid.
    pub threads: Option<NonZeroU64>,
}

impl LaunchSize {
    /// Of one launch, from its extents in x, y and z.
    pub(super) fn of(grid: Option<[u32; 3]>, block: Option<[u32; 3]>) -> LaunchSize {
        // The file holds signed numbers.
        let product = |factors: &[u64]| {
            let total = (factors.iter()).try_fold(1u64, |total, &each| total.checked_mul(each));
            NonZeroU64::new(total.filter(|&total| i64::try_from(total).is_ok())?)
        };
        let [grid, block] = [grid, block].map(|extents| product(&extents?.map(u64::from)));
        let both = grid.zip(block);
        LaunchSize {
            grid,
            block,
            threads: both.and_then(|(grid, block)| product(&[grid.get(), block.get()])),
        }
    }

    pub(super) fn largest(self, other: LaunchSize) -> LaunchSize {
        let larger = |a: Option<NonZeroU64>, b: Option<NonZeroU64>| Some(a?.max(b?));
        LaunchSize {
            grid: larger(self.grid, other.grid),
            block: larger(self.block, other.block),
            threads: larger(self.threads, other.threads),
        }
    }

    /// The known numbers, by their keys in the facts file.
    pub fn known(self) -> impl Iterator<Item = (&'static str, NonZeroU64)> {
        let all = [
            ("grid", self.grid),
            ("block", self.block),
            ("threads", self.threads),
        ];
        (all.into_iter()).filter_map(|(key, count)| Some((key, count?)))
    }
}
