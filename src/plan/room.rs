//! What a kernel may spend on registers, and what makes sure that it still launches and links.
//!
//! Only ptxas knows a kernel's registers. So a changed kernel either has been assembled and found
//! to fit, or carries a bound that ptxas must honour: its own, or one that lets the largest block
//! launch. Its callees are private copies, which ptxas compiles under that bound. A kernel that
//! can have neither is not changed, and no function that other code can call ever is.

use crate::analysis::atoms::MAX_BLOCK_SIZE;
use crate::analysis::summary::Conduct;

/// The registers of each thread in the largest block.
pub(crate) const LAUNCHABLE_REGISTERS: i64 = 64;

/// What a kernel without launch bounds must tell ptxas, so that it launches as before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    #[default]
    None,
    /// Blocks may be of the largest size. ptxas then still saves registers where it can.
    LargestBlock,
    /// This many registers, which the largest block can have. ptxas uses them to keep loads in flight.
    Registers(i64),
}

impl Bound {
    /// The attribute that states it, with its number.
    pub(crate) fn attribute(self) -> Option<(&'static str, u32)> {
        match self {
            Bound::None => None,
            Bound::LargestBlock => Some(("nvvm.maxntid", MAX_BLOCK_SIZE as u32)),
            Bound::Registers(count) => Some(("nvvm.maxnreg", count as u32)),
        }
    }
}

/// How much of what the cost model wants is done, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    #[default]
    Full,
    /// Only what the estimate of registers is sure of.
    Careful,
    /// The same, with no groups of lanes.
    NoGroups,
    SmallBatches,
    NoCopies,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Room {
    pub effort: Effort,
    /// Whether ptxas checks the result, so that no bound is needed for safety.
    pub is_measured: bool,
    /// The registers that ptxas is held to, to make a candidate fit.
    pub cap: Option<i64>,
    /// Whether ptxas was seen not to unroll the loops whose rounding depends on that.
    pub stays_rolled: bool,
}

/// What the rest of the build says about one kernel's registers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Constraints {
    /// From its launch bounds. ptxas then ignores `-maxrregcount`.
    pub own_limit: Option<i64>,
    /// The build's `-maxrregcount`, which any bound of ours would override.
    pub build_limit: Option<i64>,
    /// It has `minnctapersm`, which would come into force with a bound on its block.
    pub states_blocks: bool,
}

/// Why no change to a kernel can be shown to be safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hazard {
    UnknownCallee,
    MayWait { has_callees: bool },
    ManyRegisters,
}

impl Constraints {
    /// What planning must stay within, if that is not up to the plugin.
    pub fn limit(self) -> Option<i64> {
        let tight = self.build_limit.filter(|&most| most < LAUNCHABLE_REGISTERS);
        self.own_limit.or(tight)
    }
}

impl Room {
    pub const UNMEASURED: Room = Room {
        effort: Effort::Full,
        is_measured: false,
        cap: None,
        stays_rolled: false,
    };

    /// What stands against a kernel, as far as its summary shows.
    pub fn hazard(self, conduct: Conduct, has_callees: bool) -> Option<Hazard> {
        let waits = conduct.may_wait && (has_callees || !self.is_measured);
        (conduct.leaves_module.then_some(Hazard::UnknownCallee))
            .or(waits.then_some(Hazard::MayWait { has_callees }))
    }

    /// The bound of a changed kernel, given the one that the cost model wants. With separate
    /// compilation, only the linker learns the registers of a kernel that has callees.
    pub fn bound(self, constraints: Constraints, wanted: Bound, has_callees: bool) -> Bound {
        let needs_bound = !self.is_measured || has_callees;
        let for_speed = match wanted {
            Bound::Registers(count) => Some(count),
            _ => None,
        };
        let is_block_bound_unfit = constraints.states_blocks || constraints.limit().is_some();
        let for_safety = (needs_bound && is_block_bound_unfit).then_some(LAUNCHABLE_REGISTERS);
        let cap = self.cap.map(|cap| {
            if needs_bound {
                cap.min(LAUNCHABLE_REGISTERS)
            } else {
                cap
            }
        });
        match [for_speed, for_safety, cap].into_iter().flatten().min() {
            _ if constraints.own_limit.is_some() => Bound::None,
            Some(count) => Bound::Registers(
                constraints
                    .build_limit
                    .map_or(count, |most| most.min(count)),
            ),
            None if needs_bound => Bound::LargestBlock,
            None => Bound::None,
        }
    }
}
