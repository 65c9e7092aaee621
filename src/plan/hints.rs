//! Cache hints for loads, as far as the function's GPU and PTX versions have them.

use super::choices::{ArgumentChoices, Eviction};
use super::policy::Policy;
use crate::analysis::streams::is_packable;
use crate::llvm::{Module, Type};
use crate::options::Hints;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hint {
    /// The bytes that L2 fetches around the address.
    pub l2_prefetch: Option<u32>,
    pub eviction: Option<Eviction>,
}

impl Hint {
    /// What the plan file chooses or, failing that, the prefetch size that the cost model suggests.
    pub fn choose(policy: &Policy, choices: ArgumentChoices, suggested: Option<u32>) -> Hint {
        let is_offered = |bytes: &u32| *bytes != 0 && policy.target.has_l2_prefetch_size(*bytes);
        let suggested = suggested.filter(|_| policy.hints == Hints::Auto);
        let eviction = choices
            .eviction
            .filter(|&priority| priority != Eviction::Normal);
        Hint {
            l2_prefetch: choices.l2_prefetch.or(suggested).filter(is_offered),
            eviction: eviction.filter(|_| policy.target.has_eviction_priority()),
        }
    }

    pub fn is_none(self) -> bool {
        self == Hint::default()
    }

    /// How many 32-bit words a load of this type is, if it can carry this hint.
    pub fn words(self, module: Module, ty: Type, alignment: u64) -> Option<u32> {
        let size = module
            .store_size(ty)
            .filter(|&size| size >= 4 && size.is_power_of_two() && size <= alignment.min(32))?;
        let lane = ty
            .elements()
            .filter(|_| ty.is_vector())
            .map_or(ty, |(lane, _)| lane);
        (!self.is_none() && is_packable(module, lane)).then_some(size as u32 / 4)
    }

    /// The qualifiers of `ld`.
    pub fn qualifiers(self) -> String {
        let eviction = match self.eviction {
            None | Some(Eviction::Normal) => "",
            Some(Eviction::First) => ".L1::evict_first",
            Some(Eviction::Last) => ".L1::evict_last",
            Some(Eviction::NoAllocate) => ".L1::no_allocate",
        };
        eviction.to_owned()
            + &self
                .l2_prefetch
                .map(|bytes| format!(".L2::{bytes}B"))
                .unwrap_or_default()
    }
}
