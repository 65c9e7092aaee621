//! Cache hints for loads, as far as the function's GPU and PTX versions have them.
//!
//! A hint changes no value. It has no spelling in the IR, so its load becomes one instruction of inline
//! assembly, which must exist: whole, aligned words of global memory, and no wider than the GPU's loads.

use super::pieces::Piece;
use crate::analysis::aliasing::Memory;
use crate::analysis::kernels::Target;
use crate::analysis::streams::is_packable;
use crate::llvm::{Module, Type, Value};
use crate::options::Hints;
use crate::plan::choices::{ArgumentChoices, Eviction};
use crate::plan::policy::Policy;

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

    /// Whether one instruction can load a piece of global memory with this hint.
    pub(crate) fn suits(self, module: Module, target: Target, piece: &Piece) -> bool {
        let is_words = match piece.cells[..] {
            [only] => self.words(module, only.ty(), piece.alignment).is_some(),
            _ => piece.size >= 4,
        };
        is_words && piece.size <= target.widest_load() && self.is_offered(target)
    }

    /// The same for a load that stays where it is.
    pub(crate) fn suits_load(self, memory: &Memory<'_>, target: Target, load: Value) -> bool {
        let words = self.words(memory.function.module(), load.ty(), load.alignment());
        load.is_plain_access()
            && memory.is_global(load.operand(0))
            && words.is_some_and(|words| 4 * i64::from(words) <= target.widest_load())
            && self.is_offered(target)
    }

    pub(crate) fn is_offered(self, target: Target) -> bool {
        self.l2_prefetch
            .is_none_or(|bytes| target.has_l2_prefetch_size(bytes))
            && (self.eviction.is_none() || target.has_eviction_priority())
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
