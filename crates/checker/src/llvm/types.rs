//! A view of an LLVM type.

use super::{TypeKind, Value};
use llvm_sys::{core::*, prelude::*};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type(pub(super) LLVMTypeRef);

impl Type {
    pub fn kind(self) -> TypeKind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_int(self) -> bool {
        self.kind() == TypeKind::LLVMIntegerTypeKind
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::LLVMPointerTypeKind
    }

    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::LLVMVectorTypeKind
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::LLVMVoidTypeKind
    }

    /// The size of an IEEE type, or of each IEEE lane of a vector.
    pub fn float_bytes(self) -> Option<u8> {
        match self.kind() {
            TypeKind::LLVMHalfTypeKind => Some(2),
            TypeKind::LLVMFloatTypeKind => Some(4),
            TypeKind::LLVMDoubleTypeKind => Some(8),
            TypeKind::LLVMVectorTypeKind => {
                Self(unsafe { LLVMGetElementType(self.0) }).float_bytes()
            }
            _ => None,
        }
    }

    pub fn bits(self) -> u32 {
        assert!(self.is_int());
        unsafe { LLVMGetIntTypeWidth(self.0) }
    }

    pub fn address_space(self) -> u32 {
        assert!(self.is_pointer());
        unsafe { LLVMGetPointerAddressSpace(self.0) }
    }

    /// The members of a struct or an array.
    pub fn members(self) -> Option<Vec<Type>> {
        unsafe {
            match self.kind() {
                TypeKind::LLVMStructTypeKind => Some(
                    (0..LLVMCountStructElementTypes(self.0))
                        .map(|index| Self(LLVMStructGetTypeAtIndex(self.0, index)))
                        .collect(),
                ),
                TypeKind::LLVMArrayTypeKind => Some(vec![
                    Self(LLVMGetElementType(self.0));
                    LLVMGetArrayLength2(self.0) as usize
                ]),
                _ => None,
            }
        }
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Type]) -> Type {
        let mut raw: Vec<_> = parameters.iter().map(|ty| ty.0).collect();
        Self(unsafe { LLVMFunctionType(self.0, raw.as_mut_ptr(), raw.len() as u32, 0) })
    }

    /// An integer or pointer constant.
    pub fn constant(self, bits: u64) -> Value {
        unsafe {
            if self.is_pointer() {
                let word = LLVMInt64TypeInContext(LLVMGetTypeContext(self.0));
                return Value(LLVMConstIntToPtr(LLVMConstInt(word, bits, 0), self.0));
            }
            let unused = 64u32.saturating_sub(self.bits());
            Value(LLVMConstInt(self.0, bits << unused >> unused, 0))
        }
    }

    pub fn zero(self) -> Value {
        Value(unsafe { LLVMConstNull(self.0) })
    }
}
