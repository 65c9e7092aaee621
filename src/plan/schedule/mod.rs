//! The ways in which a region could run, as plain data. It asks `legality` what is allowed, and leaves
//! the choice to `cost`.
//!
//! A fast copy has *versions*, of which the first whose tests pass runs. A version is a sequence of
//! *stages*, and a stage repeats one *batch* for as long as it fits. A *candidate* names a version
//! without laying it out, so that listing all of them is cheap.

pub(crate) mod batch;
pub(crate) mod candidates;
pub(crate) mod layout;
pub(crate) mod merges;
pub(crate) mod nests;
pub(crate) mod outline;
pub(crate) mod overlap;
pub(crate) mod peels;
pub(crate) mod prefetches;
pub(crate) mod trades;
pub(crate) mod turns;
pub(crate) mod wishes;

use super::legality::guard::Guard;
use super::legality::peeling::Peel;
use batch::Batch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Runs single iterations until a stream is aligned.
    Peel(Peel),
    /// Runs until this many iterations are done, as realigned loads reach back.
    LeadIn(i64),
    /// Groups of this many lanes trade vectors, while the whole warp can.
    Cooperative(i64),
    /// The main batch with hints for long rows, while much of the row remains.
    LongRows,
    Main,
    /// Takes what the main batch leaves.
    Remainder,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub role: Role,
    /// How many more iterations must be sure to follow each batch.
    pub reserve: i64,
    pub batch: Batch,
}

#[derive(Clone, Debug)]
pub(crate) struct Version {
    pub guard: Guard,
    /// Whether a warp takes it only if all its lanes pass, so that they do not run two versions in turn.
    pub is_unanimous: bool,
    /// Each runs when its predecessor can run no more.
    pub stages: Vec<Stage>,
}

impl Stage {
    /// The iterations by which each lane gets on in one pass.
    pub fn iterations(&self) -> i64 {
        match self.role {
            Role::Cooperative(lanes) if self.batch.pool.is_some() => lanes * self.batch.interleave,
            _ => self.batch.interleave,
        }
    }
}

impl Version {
    pub fn batches(&self) -> impl Iterator<Item = &Batch> + Clone {
        self.stages.iter().map(|stage| &stage.batch)
    }

    pub fn prefetches(&self) -> bool {
        self.batches().any(|batch| !batch.prefetches.is_empty())
    }

    pub fn peel(&self) -> Option<Peel> {
        match self.stages.first()?.role {
            Role::Peel(peel) => Some(peel),
            _ => None,
        }
    }

    pub fn main(&self) -> usize {
        let mut stages = self.stages.iter();
        stages
            .position(|stage| stage.role == Role::Main)
            .expect("a version has a main stage")
    }

    /// The iterations of its largest batch.
    pub fn interleave(&self) -> i64 {
        (self.stages.iter().map(Stage::iterations)).fold(1, i64::max)
    }
}
