//! Writes the attributes of parameters, and the bound on a kernel's registers.

use crate::analysis::aliasing::NOALIAS_SOURCE;
use crate::analysis::given::Source;
use crate::analysis::kernels::ADDED_BLOCK_BOUND;
use crate::llvm::{Function, MAJOR, Place, Snapshot};
use crate::plan::legality::attributes::Attributes;
use crate::plan::room::Bound;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::compat::rewrite::attributes::*;

pub(crate) fn set(function: Function, index: usize, attributes: Attributes) {
    let place = Place::Parameter(index);
    if attributes.drops_noalias {
        function.remove_attribute(place, "noalias");
    }
    if attributes.readonly {
        function.set_attribute(place, "readonly", 0);
    }
    if let Some(source) = attributes.noalias {
        function.set_attribute(place, "noalias", 0);
        if source != Source::Proof {
            function.set_attribute_text(place, NOALIAS_SOURCE, source.name());
        }
    }
    if let Some((bytes, _)) = attributes.align {
        function.set_attribute(place, "align", bytes);
    }
}

/// Undoes all changes to a kernel but `readonly`, of which llc makes nothing without `noalias`.
pub(crate) fn restore_with_readonly(kernel: Function, snapshot: Snapshot) {
    let places = (0..kernel.parameters().len()).map(Place::Parameter);
    let readonly: Vec<Place> = places
        .filter(|&place| kernel.has_attribute(place, "readonly"))
        .collect();
    snapshot.restore();
    for place in readonly
        .into_iter()
        .filter(|&place| !kernel.has_attribute(place, "noalias"))
    {
        kernel.set_attribute(place, "readonly", 0);
    }
}

/// Returns whether the bound is new.
pub(crate) fn set_bound(kernel: Function, bound: Bound) -> bool {
    let Some((attribute, number)) = bound.attribute() else {
        return false;
    };
    if bound == Bound::LargestBlock {
        if kernel.has_attribute(Place::Function, ADDED_BLOCK_BOUND) {
            return false;
        }
        kernel.set_attribute_text(Place::Function, ADDED_BLOCK_BOUND, "");
    }
    match (MAJOR, bound) {
        (21.., _) => kernel.set_attribute_text(Place::Function, attribute, &number.to_string()),
        (_, Bound::LargestBlock) => kernel.annotate("maxntidx", number),
        _ => kernel.annotate("maxnreg", number),
    }
    true
}
