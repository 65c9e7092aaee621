//! A view of a type.

use super::sys::LLVMTypeKind as Kind;
use super::sys::core::*;
use super::sys::prelude::LLVMTypeRef;
use super::{Value, copy_c_string};

/// NVPTX's address spaces.
pub mod space {
    pub const GENERIC: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const SHARED: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const LOCAL: u32 = 5;
    pub const SHARED_CLUSTER: u32 = 7;
    pub const PARAMETER: u32 = 101;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(super) LLVMTypeRef);

impl Type {
    fn kind(self) -> Kind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == Kind::LLVMPointerTypeKind
    }

    /// Half, bfloat, float or double.
    pub fn is_float(self) -> bool {
        use Kind::*;
        matches!(
            self.kind(),
            LLVMHalfTypeKind | LLVMBFloatTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind
        )
    }

    pub fn is_struct(self) -> bool {
        self.kind() == Kind::LLVMStructTypeKind
    }

    pub fn is_array(self) -> bool {
        self.kind() == Kind::LLVMArrayTypeKind
    }

    pub fn is_vector(self) -> bool {
        self.kind() == Kind::LLVMVectorTypeKind
    }

    pub fn is_scalable(self) -> bool {
        self.kind() == Kind::LLVMScalableVectorTypeKind
    }

    pub fn is_token(self) -> bool {
        self.kind() == Kind::LLVMTokenTypeKind
    }

    pub fn is_sized(self) -> bool {
        !self.is_scalable() && unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    pub fn integer_bits(self) -> Option<u32> {
        (self.kind() == Kind::LLVMIntegerTypeKind).then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    pub fn address_space(self) -> Option<u32> {
        self.is_pointer()
            .then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    /// The element type and length of an array or a fixed vector.
    pub fn elements(self) -> Option<(Type, u64)> {
        #[allow(deprecated)]
        let length = match self.kind() {
            Kind::LLVMArrayTypeKind => unsafe { LLVMGetArrayLength(self.0) },
            Kind::LLVMVectorTypeKind => unsafe { LLVMGetVectorSize(self.0) },
            _ => return None,
        };
        Some((Type(unsafe { LLVMGetElementType(self.0) }), length.into()))
    }

    /// The members of a struct; empty for any other type.
    pub fn fields(self) -> Vec<Type> {
        let count = if self.is_struct() {
            unsafe { LLVMCountStructElementTypes(self.0) }
        } else {
            0
        };
        (0..count)
            .map(|index| Type(unsafe { LLVMStructGetTypeAtIndex(self.0, index) }))
            .collect()
    }

    pub fn vector(self, length: u32) -> Type {
        Type(unsafe { LLVMVectorType(self.0, length) })
    }

    /// A struct of `count` members of this type.
    pub fn repeated(self, count: u32) -> Type {
        let mut members = vec![self.0; count as usize];
        let context = unsafe { LLVMGetTypeContext(self.0) };
        Type(unsafe { LLVMStructTypeInContext(context, members.as_mut_ptr(), count, 0) })
    }

    /// A constant of this integer type; excess bits are dropped.
    pub fn constant(self, value: i64) -> Value {
        let bits = self
            .integer_bits()
            .expect("only integer types have integer constants");
        let kept = if bits < 64 {
            value as u64 & ((1 << bits) - 1)
        } else {
            value as u64
        };
        Value(unsafe { LLVMConstInt(self.0, kept, (bits >= 64).into()) })
    }

    pub fn poison(self) -> Value {
        Value(unsafe { LLVMGetPoison(self.0) })
    }

    pub fn zero(self) -> Value {
        Value(unsafe { LLVMConstNull(self.0) })
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let message = unsafe { LLVMPrintTypeToString(self.0) };
        let text = unsafe { copy_c_string(message) };
        unsafe { LLVMDisposeMessage(message) };
        out.write_str(&text)
    }
}
