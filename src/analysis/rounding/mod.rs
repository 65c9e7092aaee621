//! Keeps the choice of which products are fused with which sums, and so the last bits of results.
//!
//! Any product may fuse, whatever its flags. The back end chooses by what it sees:
//!
//! - llc fuses a sum with a product of its block. Of two, it takes the one with fewer uses. From
//!   LLVM 22 on, it also takes a product with one use from another block.
//! - ptxas fuses what llc has left, and what is in assembly, if all uses of the product are sums. It
//!   looks across blocks where it sinks the product or flattens them, and across iterations where it unrolls.
//! - Neither looks through memory, a call, or a phi with several inputs. But llc removes the phi where
//!   it duplicates a block that holds only the sum.
//!
//! The plugin does not predict that choice. It shows the back end the same arithmetic as stock does:
//! no new way leads from a product to a sum, none is cut, and no product gains or loses a use.
//! Where a change would open a way or make two products equal, the value passes through a *seal*,
//! which hides where it came from. Where a seal is not enough, the change is not made.
//!
//! `twins` covers tags, merges and `noalias`, `seams` covers fast copies, and `unrolling`, `fragile` and
//! `unsealed` the functions in which only the back end knows what stock does. `rehearsal` then checks the result of all changes.

mod arithmetic;
pub(crate) mod fragile;
mod fusions;
pub(crate) mod rehearsal;
pub(crate) mod seams;
pub(crate) mod twins;
pub(crate) mod unrolling;
mod unsealed;

pub(crate) use arithmetic::{follows_sum, is_fusable, is_sum, share_block};
pub use arithmetic::{is_product, sums};
pub(crate) use fusions::Fusions;
#[doc(hidden)]
pub use fusions::Fusions as LoneProducts;

use super::region::Region;
use super::streams::Stream;
use crate::llvm::Value;

/// Assembly for a zero that ptxas takes for unknown.
pub(crate) const HIDDEN_ZERO: &str = "{ .reg .b32 t; mov.u32 t, %nctaid.z; shr.u32 $0, t, 31; }";

/// How well a seal must hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// From llc. It costs no instruction.
    Soft,
    /// From ptxas too, for one instruction.
    Hard,
}

/// A seal in front of one operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seal {
    pub operand: usize,
    pub strength: Strength,
    /// Whether the instructions of a block that have the same operand must go on sharing it.
    pub is_shared: bool,
}

/// The seal that hides a stored value from these loads' arithmetic as well as memory did.
pub(crate) fn seal_in_place_of_memory(stored: Value, loads: &[Value]) -> Option<Strength> {
    let mut users = (loads.iter()).flat_map(|&load| arithmetic::consumers(load, true));
    let is_product = arithmetic::origin(stored, |_| None) == arithmetic::Origin::Product;
    let strength = if is_product {
        Strength::Hard
    } else {
        Strength::Soft
    };
    users.any(|(user, _)| is_fusable(user)).then_some(strength)
}

/// A sum whose rounding a copy might change.
pub fn disturbed(region: &Region, streams: &[Stream], fusions: &LoneProducts) -> Option<Value> {
    seams::find(region, streams, fusions, false, false).err()
}
