//! Removes false claims of invariance.

use crate::llvm::{Function, Place};
use crate::plan::legality::repairs::Repair;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::rewrite::repair::*;

pub(crate) fn apply(function: Function, repair: Repair) {
    match repair {
        Repair::Polled(index) | Repair::Awaited(index) => {
            function.remove_attribute(Place::Parameter(index), "noalias")
        }
        Repair::Tag(load) => load.remove_metadata("invariant.load"),
    }
}
