//! A view of a module, its data layout and its types.

use std::iter::successors;

use super::sys::core::*;
use super::sys::prelude::{LLVMContextRef, LLVMModuleRef};
use super::sys::target::*;
use super::{Function, Type, Value, c_string, copy_c_string};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Module(pub(super) LLVMModuleRef);

impl Module {
    /// Views a module that inkwell owns. The view must not outlive it.
    pub fn of(owner: &inkwell::module::Module<'_>) -> Module {
        Module(owner.as_mut_ptr())
    }

    pub(super) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetModuleContext(self.0) }
    }

    fn layout(self) -> LLVMTargetDataRef {
        unsafe { LLVMGetModuleDataLayout(self.0) }
    }

    pub fn triple(self) -> String {
        unsafe { copy_c_string(LLVMGetTarget(self.0)) }
    }

    pub fn functions(self) -> impl Iterator<Item = Function> {
        let first = Value::new(unsafe { LLVMGetFirstFunction(self.0) });
        successors(first, |at| Value::new(unsafe { LLVMGetNextFunction(at.0) }))
            .map(|at| Function(at.0))
    }

    pub fn function(self, name: &str) -> Option<Function> {
        Value::new(unsafe { LLVMGetNamedFunction(self.0, c_string(name).as_ptr()) })?.as_function()
    }

    pub fn globals(self) -> impl Iterator<Item = Value> {
        let first = Value::new(unsafe { LLVMGetFirstGlobal(self.0) });
        successors(first, |at| Value::new(unsafe { LLVMGetNextGlobal(at.0) }))
    }

    pub fn named_metadata(self, name: &str) -> Vec<Value> {
        let name = c_string(name);
        let count = unsafe { LLVMGetNamedMetadataNumOperands(self.0, name.as_ptr()) };
        let mut raw = vec![std::ptr::null_mut(); count as usize];
        unsafe { LLVMGetNamedMetadataOperands(self.0, name.as_ptr(), raw.as_mut_ptr()) };
        raw.into_iter().filter_map(Value::new).collect()
    }

    /// The bytes that a load or store of this type touches; `None` if it has no fixed size.
    pub fn store_size(self, ty: Type) -> Option<u64> {
        ty.is_sized()
            .then(|| unsafe { LLVMStoreSizeOfType(self.layout(), ty.0) })
    }

    /// The distance between array elements of this type.
    pub fn allocation_size(self, ty: Type) -> Option<u64> {
        ty.is_sized()
            .then(|| unsafe { LLVMABISizeOfType(self.layout(), ty.0) })
    }

    /// The type and byte offset of a member of a struct or array.
    pub fn member(self, aggregate: Type, index: u32) -> Option<(Type, u64)> {
        if let Some((element, _)) = aggregate.elements() {
            return Some((element, self.allocation_size(element)? * u64::from(index)));
        }
        let is_member = aggregate.is_struct()
            && aggregate.is_sized()
            && index < unsafe { LLVMCountStructElementTypes(aggregate.0) };
        is_member.then(|| unsafe {
            let field = Type(LLVMStructGetTypeAtIndex(aggregate.0, index));
            (
                field,
                LLVMOffsetOfElement(self.layout(), aggregate.0, index),
            )
        })
    }

    /// The scalar that starts at `offset` in a value of type `ty`.
    pub(crate) fn scalar_at(self, ty: Type, offset: u64) -> Option<Type> {
        (offset < self.allocation_size(ty)?).then_some(())?;
        if let Some((element, _)) = ty.elements() {
            return self.scalar_at(element, offset.checked_rem(self.allocation_size(element)?)?);
        }
        if !ty.is_struct() {
            return (offset == 0).then_some(ty);
        }
        let index = unsafe { LLVMElementAtOffset(self.layout(), ty.0, offset) };
        let (member, start) = self.member(ty, index)?;
        self.scalar_at(member, offset - start)
    }

    pub fn pointer_bits(self, space: u32) -> u32 {
        8 * unsafe { LLVMPointerSizeForAS(self.layout(), space) }
    }

    pub fn integer_type(self, bits: u32) -> Type {
        Type(unsafe { LLVMIntTypeInContext(self.context(), bits) })
    }

    pub fn pointer_type(self, space: u32) -> Type {
        // LLVM 14 lacks LLVMPointerTypeInContext, and must load the plugin to be told its version.
        Type(unsafe { LLVMPointerType(LLVMInt8TypeInContext(self.context()), space) })
    }

    pub fn void_type(self) -> Type {
        Type(unsafe { LLVMVoidTypeInContext(self.context()) })
    }
}
