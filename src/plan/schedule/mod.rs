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
pub(crate) mod wishes;

use super::legality::guard::Guard;
use batch::Batch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Runs until this many iterations are done, as realigned loads reach back.
    LeadIn(i64),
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
    /// Each runs when its predecessor can run no more.
    pub stages: Vec<Stage>,
}

impl Version {
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.stages.iter().map(|stage| &stage.batch)
    }

    /// The iterations of its largest batch.
    pub fn interleave(&self) -> i64 {
        self.batches()
            .map(|batch| batch.interleave)
            .fold(1, i64::max)
    }
}
