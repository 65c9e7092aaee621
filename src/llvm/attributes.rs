//! Attributes of functions and their parameters.

use super::sys::core::*;
use super::sys::prelude::LLVMAttributeRef;
use super::{Function, Type, Value, copy_text};

/// What an attribute is attached to.
#[derive(Clone, Copy)]
pub enum Place {
    Function,
    Result,
    Parameter(usize),
}

impl Place {
    fn index(self) -> u32 {
        match self {
            Place::Function => super::sys::LLVMAttributeFunctionIndex,
            Place::Result => 0,
            Place::Parameter(index) => index as u32 + 1,
        }
    }
}

/// Zero for a name that LLVM does not define, which makes it a string attribute.
fn kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl Function {
    fn attribute(self, place: Place, name: &str) -> Option<LLVMAttributeRef> {
        let (index, length) = (place.index(), name.len() as u32);
        let found = match kind(name) {
            0 => unsafe {
                LLVMGetStringAttributeAtIndex(self.0, index, name.as_ptr().cast(), length)
            },
            kind => unsafe { LLVMGetEnumAttributeAtIndex(self.0, index, kind) },
        };
        (!found.is_null()).then_some(found)
    }

    pub fn has_attribute(self, place: Place, name: &str) -> bool {
        self.attribute(place, name).is_some()
    }

    /// The number in an attribute such as `align`.
    pub fn attribute_number(self, place: Place, name: &str) -> Option<u64> {
        let found = self
            .attribute(place, name)
            .filter(|&a| unsafe { LLVMIsEnumAttribute(a) != 0 })?;
        Some(unsafe { LLVMGetEnumAttributeValue(found) })
    }

    /// The text of a string attribute.
    pub fn attribute_text(self, place: Place, name: &str) -> Option<String> {
        let found = self
            .attribute(place, name)
            .filter(|&a| unsafe { LLVMIsStringAttribute(a) != 0 })?;
        let mut length = 0;
        Some(unsafe {
            copy_text(
                LLVMGetStringAttributeValue(found, &mut length),
                length as usize,
            )
        })
    }

    /// The type of a parameter that is passed by value in memory.
    pub fn by_value_type(self, parameter: usize) -> Option<Type> {
        let found = self.attribute(Place::Parameter(parameter), "byval")?;
        Some(Type(unsafe { LLVMGetTypeAttributeValue(found) }))
    }

    /// Sets one of LLVM's own attributes; `number` is zero for those that take none.
    pub fn set_attribute(self, place: Place, name: &str, number: u64) {
        assert_ne!(kind(name), 0, "LLVM has no attribute {name}");
        unsafe {
            let attribute = LLVMCreateEnumAttribute(self.module().context(), kind(name), number);
            LLVMAddAttributeAtIndex(self.0, place.index(), attribute);
        }
    }

    pub fn set_attribute_text(self, place: Place, name: &str, text: &str) {
        let context = self.module().context();
        let (key, value) = (name.as_ptr().cast(), text.as_ptr().cast());
        unsafe {
            let attribute = LLVMCreateStringAttribute(
                context,
                key,
                name.len() as u32,
                value,
                text.len() as u32,
            );
            LLVMAddAttributeAtIndex(self.0, place.index(), attribute);
        }
    }

    /// Removes one of LLVM's own attributes.
    pub fn remove_attribute(self, place: Place, name: &str) {
        assert_ne!(kind(name), 0, "LLVM has no attribute {name}");
        unsafe { LLVMRemoveEnumAttributeAtIndex(self.0, place.index(), kind(name)) }
    }
}

impl Value {
    /// Sets one of LLVM's own function attributes on a call.
    pub(crate) fn set_call_attribute(self, name: &str) {
        assert!(self.is_call() && kind(name) != 0);
        let context = self.function().module().context();
        unsafe {
            let attribute = LLVMCreateEnumAttribute(context, kind(name), 0);
            LLVMAddCallSiteAttribute(self.0, Place::Function.index(), attribute);
        }
    }
}
