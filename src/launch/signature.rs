//! The layout of a kernel's parameters, which the host and the device must agree on.

use std::fmt;

use serde::Deserialize;

use crate::analysis::given::Slot;
use crate::llvm::{Function, Module, Type};

/// The size of a pointer, on the host and on the device.
pub const POINTER_BYTES: u64 = 8;

/// CUDA launches no kernel whose parameters are larger.
const MAX_PARAMETER_BYTES: u64 = 1 << 15;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub bytes: u64,
    /// The offsets of the pointers inside.
    #[serde(default)]
    pub pointers: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Signature(pub Vec<Parameter>);

impl Parameter {
    pub fn of(module: Module, ty: Type) -> Option<Parameter> {
        let bytes = module.allocation_size(ty)?;
        (bytes <= MAX_PARAMETER_BYTES).then(|| Parameter {
            bytes,
            pointers: pointer_offsets(module, ty),
        })
    }
}

fn pointer_offsets(module: Module, ty: Type) -> Vec<u64> {
    if ty.is_pointer() {
        return vec![0];
    }
    if module.allocation_size(ty) < Some(POINTER_BYTES) {
        return Vec::new();
    }
    let mut offsets = Vec::new();
    let mut add = |index: u32, inner: &[u64]| {
        let member = (!inner.is_empty()).then(|| module.member(ty, index));
        if let Some((_, start)) = member.flatten() {
            offsets.extend(inner.iter().map(|offset| start + offset));
        }
    };
    if let Some((element, length)) = ty.elements() {
        let inner = pointer_offsets(module, element);
        (0..length as u32).for_each(|index| add(index, &inner));
    }
    for (index, field) in (0..).zip(ty.fields()) {
        add(index, &pointer_offsets(module, field));
    }
    offsets
}

impl Signature {
    pub fn of_device_kernel(kernel: Function) -> Option<Signature> {
        let parameters = kernel.parameters().into_iter().enumerate();
        parameters
            .map(|(index, value)| kernel.by_value_type(index).unwrap_or(value.ty()))
            .map(|ty| Parameter::of(kernel.module(), ty))
            .collect::<Option<_>>()
            .map(Signature)
    }

    /// Every pointer that the kernel receives, in order.
    pub fn slots(&self) -> Vec<Slot> {
        let parameters = self.0.iter().enumerate();
        parameters
            .flat_map(|(parameter, layout)| {
                let offsets = layout.pointers.iter();
                offsets.map(move |&offset| Slot { parameter, offset })
            })
            .collect()
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |parameter: &Parameter| match (parameter.bytes, &parameter.pointers[..]) {
            (POINTER_BYTES, [0]) => "pointer".to_owned(),
            (bytes, []) => format!("{bytes} bytes"),
            (bytes, offsets) => format!("{bytes} bytes with pointers at {offsets:?}"),
        };
        let parts: Vec<String> = self.0.iter().map(describe).collect();
        write!(out, "({})", parts.join(", "))
    }
}

/// `2` for parameter 2, and `2+8` for the pointer eight bytes into it.
pub fn slot_name(slot: Slot) -> String {
    match slot.offset {
        0 => slot.parameter.to_string(),
        offset => format!("{}+{offset}", slot.parameter),
    }
}
