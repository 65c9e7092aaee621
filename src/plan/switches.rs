//! The transforms that a plan file can turn off, or ask for where the cost model would not.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Transform {
    /// Batches through the branches of a loop: bounds tests, cold paths, and exits on loaded data.
    Branches,
    /// Issues conditional loads, and gathers of gathers, at the start of a batch.
    Gathers,
    /// Reads a whole aligned vector where a loop that ends on loaded data reads its first bytes. It is
    /// off unless asked for.
    ReadAhead,
    /// Has a group of lanes load and store each other's rows.
    Cooperate,
    /// Prefetches far ahead in small launches.
    Prefetch,
    /// Issues the next iteration's or batch's loads before this one's work.
    Pipeline,
    /// Makes one load of a word that is loaded by bytes, by parts or in assembly.
    Words,
    /// Moves vectors in a `memcpy`, `memmove` or `memset`.
    BlockCopies,
    /// Makes one vector access of a masked one whose mask is full.
    Masks,
    /// Keeps accumulators in registers through nested loops and branches.
    Nests,
    /// Hands a stored value to the load that follows on some way round a loop.
    Forwarding,
    /// Keeps a small local array of loaded values in registers.
    LocalArrays,
    /// Computes indices and addresses again after a loop's copy, which so has their registers.
    Recompute,
    /// Compares two columns of one matrix within a row.
    Columns,
    /// Runs single iterations until a thread's row is aligned.
    Peel,
    /// Keeps llc from giving a loop's copy counters and pointers of its own.
    HideInductions,
}

/// Each transform's key in a plan file. `lanes` sets `Cooperate`.
const KEYS: &[(&str, Transform)] = &[
    ("branches", Transform::Branches),
    ("gathers", Transform::Gathers),
    ("read_ahead", Transform::ReadAhead),
    ("prefetch", Transform::Prefetch),
    ("pipeline", Transform::Pipeline),
    ("words", Transform::Words),
    ("block_copies", Transform::BlockCopies),
    ("masks", Transform::Masks),
    ("nests", Transform::Nests),
    ("forwarding", Transform::Forwarding),
    ("local_arrays", Transform::LocalArrays),
    ("recompute", Transform::Recompute),
    ("columns", Transform::Columns),
    ("peel", Transform::Peel),
    ("hide_inductions", Transform::HideInductions),
];
pub(crate) const LANES: &str = "lanes";

/// What is not set is up to the cost model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Switches {
    on: u32,
    off: u32,
    /// The size of a cooperative group, where that is chosen.
    lanes: Option<i64>,
}

impl Transform {
    fn bit(self) -> u32 {
        1 << self as u32
    }

    pub fn named(key: &str) -> Option<Transform> {
        KEYS.iter()
            .find(|(known, _)| *known == key)
            .map(|&(_, transform)| transform)
    }

    pub fn keys() -> impl Iterator<Item = &'static str> {
        KEYS.iter().map(|&(key, _)| key)
    }
}

impl Switches {
    pub const UNSET: Switches = Switches {
        on: 0,
        off: 0,
        lanes: None,
    };

    /// With every transform off.
    pub fn none() -> Switches {
        Switches {
            off: !0,
            ..Switches::UNSET
        }
    }

    pub fn with(self, transform: Transform, is_on: bool) -> Switches {
        let bit = transform.bit();
        let (on, off) = if is_on { (bit, 0) } else { (0, bit) };
        Switches {
            on: self.on & !bit | on,
            off: self.off & !bit | off,
            ..self
        }
    }

    /// One lane works alone.
    pub fn with_lanes(self, lanes: i64) -> Switches {
        Switches {
            lanes: Some(lanes),
            ..self.with(Transform::Cooperate, lanes > 1)
        }
    }

    pub fn lanes(&self) -> Option<i64> {
        self.lanes
    }

    pub fn allows(&self, transform: Transform) -> bool {
        self.off & transform.bit() == 0
    }

    pub fn forces(&self, transform: Transform) -> bool {
        self.on & transform.bit() != 0
    }

    /// The plan's choice, or else the cost model's.
    pub fn takes(&self, transform: Transform, pays: impl FnOnce() -> bool) -> bool {
        self.forces(transform) || self.allows(transform) && pays()
    }

    /// As the lines of a plan file.
    pub fn lines(self) -> impl Iterator<Item = String> {
        let set = KEYS
            .iter()
            .filter(move |&&(_, each)| self.forces(each) || !self.allows(each));
        let lanes = self.lanes.map(|lanes| format!("{LANES} = {lanes}"));
        lanes
            .into_iter()
            .chain(set.map(move |&(key, each)| format!("{key} = {}", self.forces(each))))
    }
}
