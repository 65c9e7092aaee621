//! Inserts instructions.

use super::{Block, Module, Opcode, Predicate, Type, Value};
use llvm_sys::{core::*, prelude::*};
use std::ffi::c_char;

const UNNAMED: *const c_char = c"".as_ptr();

pub struct Builder<'m> {
    raw: LLVMBuilderRef,
    pub module: &'m Module,
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self {
            raw: unsafe { LLVMCreateBuilderInContext(module.context.0) },
            module,
        }
    }

    pub fn before(&self, instruction: Value) {
        unsafe { LLVMPositionBuilderBefore(self.raw, instruction.0) }
    }

    pub fn at_end(&self, block: Block) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.0) }
    }

    pub fn int(&self, bits: u32) -> Type {
        Type(unsafe { LLVMIntTypeInContext(self.module.context.0, bits) })
    }

    pub fn pointer(&self) -> Type {
        Type(unsafe { LLVMPointerTypeInContext(self.module.context.0, 0) })
    }

    pub fn void(&self) -> Type {
        Type(unsafe { LLVMVoidTypeInContext(self.module.context.0) })
    }

    pub fn word(&self, bits: u64) -> Value {
        self.int(64).constant(bits)
    }

    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildBinOp(self.raw, opcode, left.0, right.0, UNNAMED) })
    }

    pub fn compare(&self, predicate: Predicate, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildICmp(self.raw, predicate, left.0, right.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Value {
        Value(unsafe { LLVMBuildSelect(self.raw, condition.0, yes.0, no.0, UNNAMED) })
    }

    pub fn cast(&self, opcode: Opcode, value: Value, ty: Type) -> Value {
        Value(unsafe { LLVMBuildCast(self.raw, opcode, value.0, ty.0, UNNAMED) })
    }

    /// A scalar's bits, zero-extended to 64.
    pub fn to_word(&self, value: Value) -> Value {
        let ty = value.ty();
        if ty.is_pointer() {
            return self.cast(Opcode::LLVMPtrToInt, value, self.int(64));
        }
        let bits = if ty.is_int() {
            value
        } else {
            self.cast(
                Opcode::LLVMBitCast,
                value,
                self.int(self.module.store_size(ty) as u32 * 8),
            )
        };
        Value(unsafe { LLVMBuildIntCast2(self.raw, bits.0, self.int(64).0, 0, UNNAMED) })
    }

    /// The inverse of [`Self::to_word`].
    pub fn word_as(&self, word: Value, ty: Type) -> Value {
        if ty.is_pointer() {
            return self.cast(Opcode::LLVMIntToPtr, word, ty);
        }
        let int = if ty.is_int() {
            ty
        } else {
            self.int(self.module.store_size(ty) as u32 * 8)
        };
        let bits = Value(unsafe { LLVMBuildIntCast2(self.raw, word.0, int.0, 0, UNNAMED) });
        self.cast(Opcode::LLVMBitCast, bits, ty)
    }

    pub fn phi(&self, ty: Type) -> Value {
        Value(unsafe { LLVMBuildPhi(self.raw, ty.0, UNNAMED) })
    }

    pub fn alloca(&self, ty: Type) -> Value {
        let slot = Value(unsafe { LLVMBuildAlloca(self.raw, ty.0, UNNAMED) });
        slot.set_alignment(32);
        slot
    }

    pub fn load(&self, ty: Type, address: Value) -> Value {
        Value(unsafe { LLVMBuildLoad2(self.raw, ty.0, address.0, UNNAMED) })
    }

    pub fn store(&self, value: Value, address: Value) {
        unsafe { LLVMBuildStore(self.raw, value.0, address.0) };
    }

    pub fn element(&self, ty: Type, base: Value, indices: &[u64]) -> Value {
        let mut raw: Vec<_> = indices
            .iter()
            .map(|&index| self.int(32).constant(index).0)
            .collect();
        Value(unsafe {
            LLVMBuildGEP2(
                self.raw,
                ty.0,
                base.0,
                raw.as_mut_ptr(),
                raw.len() as u32,
                UNNAMED,
            )
        })
    }

    pub fn extract(&self, aggregate: Value, index: u32) -> Value {
        Value(unsafe { LLVMBuildExtractValue(self.raw, aggregate.0, index, UNNAMED) })
    }

    pub fn call(&self, signature: Type, callee: Value, arguments: &[Value]) -> Value {
        let mut raw: Vec<_> = arguments.iter().map(|argument| argument.0).collect();
        Value(unsafe {
            LLVMBuildCall2(
                self.raw,
                signature.0,
                callee.0,
                raw.as_mut_ptr(),
                raw.len() as u32,
                UNNAMED,
            )
        })
    }

    /// Calls an intrinsic that is overloaded on the type of its first argument.
    pub fn intrinsic(&self, name: &str, arguments: &[Value]) -> Value {
        let callee = Value(unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            LLVMGetIntrinsicDeclaration(self.module.raw, id, &mut arguments[0].ty().0, 1)
        });
        self.call(callee.value_type(), callee, arguments)
    }

    pub fn ret(&self) {
        unsafe { LLVMBuildRetVoid(self.raw) };
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}
