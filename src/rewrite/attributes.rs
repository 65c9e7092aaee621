//! Writes the attributes that `plan::arguments` has inferred, and the limit on registers.

use crate::analysis::aliasing::{Memory, NOALIAS_SOURCE};
use crate::analysis::atoms::MAX_BLOCK_SIZE;
use crate::analysis::given::Source;
use crate::analysis::kernels::ADDED_BLOCK_BOUND;
use crate::analysis::roots::Root;
use crate::llvm::{Function, MAJOR, Place, Snapshot, Spot};
use crate::plan::arguments::Attributes;

use crate::plan::registers::Bound;
use crate::remarks::{Remark, RemarkKind, Remarks};

pub fn apply(memory: &Memory<'_>, index: usize, attributes: Attributes, remarks: &mut Remarks) {
    let (function, place) = (memory.function, Place::Parameter(index));
    let name = memory.name_of(Root::Parameter(index));
    let mut set = |attribute: &str, number: u64, source: Source| {
        function.set_attribute(place, attribute, number);
        let shown = if number == 0 {
            attribute.to_owned()
        } else {
            format!("{attribute} {number}")
        };
        let remark = Remark::new(
            RemarkKind::Fact,
            "Inferred",
            format!("inferred `{shown}` for `{name}`"),
        );
        let remark = remark.about(Some(name.clone()));
        remarks.emit_at(function, &Spot::of(None), remark, Some(source));
    };
    if attributes.drops_noalias {
        function.remove_attribute(place, "noalias");
    }
    if attributes.readonly {
        set("readonly", 0, Source::Proof);
    }
    if let Some(source) = attributes.noalias {
        set("noalias", 0, source);
        if source != Source::Proof {
            function.set_attribute_text(place, NOALIAS_SOURCE, source.name());
        }
    }
    if let Some((bytes, source)) = attributes.align {
        set("align", bytes, source);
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

pub fn bound_registers(kernel: Function, bound: Bound, remarks: &mut Remarks) {
    let (attribute, annotation, number) = match bound {
        Bound::None => return,
        Bound::LargestBlock if kernel.has_attribute(Place::Function, ADDED_BLOCK_BOUND) => return,
        Bound::LargestBlock => {
            kernel.set_attribute_text(Place::Function, ADDED_BLOCK_BOUND, "");
            ("nvvm.maxntid", "maxntidx", MAX_BLOCK_SIZE as u32)
        }
        Bound::Registers(registers) => ("nvvm.maxnreg", "maxnreg", registers as u32),
    };
    let text = format!("added `{attribute}` {number}, so that every launch still fits");
    remarks.emit(kernel, None, Remark::new(RemarkKind::Fact, "Bounded", text));
    match MAJOR {
        21.. => kernel.set_attribute_text(Place::Function, attribute, &number.to_string()),
        _ => kernel.annotate(annotation, number),
    }
}
