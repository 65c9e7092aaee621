//! Creates instructions.

use std::cell::Cell;
use std::ffi::c_char;

use inkwell::IntPredicate;

use super::sys::LLVMInlineAsmDialect;
use super::sys::core::*;
use super::sys::prelude::{LLVMBuilderRef, LLVMTypeRef, LLVMValueRef};
use super::{Block, Module, Op, Type, Value, c_string, ffi};

const UNNAMED: *const c_char = c"".as_ptr();

/// Inserts at one point, and gives what it makes the source location of one instruction.
pub struct Builder {
    raw: LLVMBuilderRef,
    pub module: Module,
    origin: Cell<Value>,
}

impl Drop for Builder {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}

impl Builder {
    /// Inserts in front of `at`, with its location.
    pub fn before(at: Value) -> Builder {
        let module = at.function().module();
        let raw = unsafe { LLVMCreateBuilderInContext(module.context()) };
        let builder = Builder {
            raw,
            module,
            origin: Cell::new(at),
        };
        builder.move_before(at);
        builder
    }

    pub fn move_before(&self, at: Value) {
        assert!(at.is_instruction());
        unsafe { LLVMPositionBuilderBefore(self.raw, at.0) };
        self.locate(self.origin.get());
    }

    pub fn move_to_end(&self, block: Block) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.0) }
    }

    pub fn block(&self) -> Block {
        Block(unsafe { LLVMGetInsertBlock(self.raw) })
    }

    /// Takes the source location for what follows from `origin`.
    pub fn locate(&self, origin: Value) {
        assert!(origin.is_instruction());
        self.origin.set(origin);
        unsafe {
            let location = super::sys::debuginfo::LLVMInstructionGetDebugLoc(origin.0);
            LLVMSetCurrentDebugLocation2(self.raw, location);
        }
    }

    pub fn i64(&self, value: i64) -> Value {
        self.module.integer_type(64).constant(value)
    }

    pub fn boolean(&self, value: bool) -> Value {
        self.module.integer_type(1).constant(value.into())
    }

    pub fn binary(&self, op: Op, a: Value, b: Value) -> Value {
        assert_eq!(a.ty(), b.ty());
        Value(unsafe { LLVMBuildBinOp(self.raw, op.to_llvm(), a.0, b.0, UNNAMED) })
    }

    /// A cast; the value itself if it has that type already.
    pub fn cast(&self, op: Op, value: Value, ty: Type) -> Value {
        Value(unsafe { LLVMBuildCast(self.raw, op.to_llvm(), value.0, ty.0, UNNAMED) })
    }

    pub fn compare(&self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        assert_eq!(a.ty(), b.ty());
        Value(unsafe { LLVMBuildICmp(self.raw, predicate.into(), a.0, b.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Value {
        Value(unsafe { LLVMBuildSelect(self.raw, condition.0, yes.0, no.0, UNNAMED) })
    }

    pub fn freeze(&self, value: Value) -> Value {
        Value(unsafe { LLVMBuildFreeze(self.raw, value.0, UNNAMED) })
    }

    pub fn phi(&self, ty: Type) -> Value {
        Value(unsafe { LLVMBuildPhi(self.raw, ty.0, UNNAMED) })
    }

    /// `pointer + bytes`, with no claim about bounds.
    pub fn offset(&self, pointer: Value, mut bytes: Value) -> Value {
        if bytes.as_integer() == Some(0) {
            return pointer;
        }
        let byte = self.module.integer_type(8);
        Value(unsafe { LLVMBuildGEP2(self.raw, byte.0, pointer.0, &mut bytes.0, 1, UNNAMED) })
    }

    /// A variable in the function's entry block, for `mem2reg` to turn into SSA values.
    pub fn variable(&self, ty: Type) -> Value {
        let first = self
            .block()
            .function()
            .instructions()
            .next()
            .expect("the function has a body");
        Value(unsafe { LLVMBuildAlloca(Builder::before(first).raw, ty.0, UNNAMED) })
    }

    pub fn get(&self, variable: Value) -> Value {
        let ty = variable.allocated_type().expect("a variable is an alloca");
        self.load(ty, variable, variable.alignment())
    }

    pub fn set(&self, variable: Value, value: Value) {
        assert_eq!(variable.allocated_type(), Some(value.ty()));
        self.store(value, variable, variable.alignment());
    }

    /// A new variable that has this value from here on.
    pub(crate) fn variable_with(&self, initial: Value) -> Value {
        let made = self.variable(initial.ty());
        self.set(made, initial);
        made
    }

    pub fn load(&self, ty: Type, pointer: Value, alignment: u64) -> Value {
        let load = unsafe { LLVMBuildLoad2(self.raw, ty.0, pointer.0, UNNAMED) };
        unsafe { LLVMSetAlignment(load, alignment as u32) };
        Value(load)
    }

    pub fn store(&self, value: Value, pointer: Value, alignment: u64) -> Value {
        let store = unsafe { LLVMBuildStore(self.raw, value.0, pointer.0) };
        unsafe { LLVMSetAlignment(store, alignment as u32) };
        Value(store)
    }

    /// A lane of a vector or a member of a struct or array.
    pub fn extract(&self, from: Value, index: u32) -> Value {
        if !from.ty().is_vector() {
            return Value(unsafe { LLVMBuildExtractValue(self.raw, from.0, index, UNNAMED) });
        }
        let index = self.module.integer_type(32).constant(index.into());
        Value(unsafe { LLVMBuildExtractElement(self.raw, from.0, index.0, UNNAMED) })
    }

    /// Replaces a lane of a vector or a member of a struct or array.
    pub fn insert(&self, into: Value, part: Value, index: u32) -> Value {
        if !into.ty().is_vector() {
            return Value(unsafe {
                LLVMBuildInsertValue(self.raw, into.0, part.0, index, UNNAMED)
            });
        }
        let index = self.module.integer_type(32).constant(index.into());
        Value(unsafe { LLVMBuildInsertElement(self.raw, into.0, part.0, index.0, UNNAMED) })
    }

    fn signature(result: Type, arguments: &[Value]) -> LLVMTypeRef {
        let mut types: Vec<LLVMTypeRef> =
            arguments.iter().map(|argument| argument.ty().0).collect();
        unsafe { LLVMFunctionType(result.0, types.as_mut_ptr(), types.len() as u32, 0) }
    }

    fn call(&self, signature: LLVMTypeRef, callee: LLVMValueRef, arguments: &[Value]) -> Value {
        let mut raw: Vec<LLVMValueRef> = arguments.iter().map(|argument| argument.0).collect();
        let count = raw.len() as u32;
        Value(unsafe {
            LLVMBuildCall2(
                self.raw,
                signature,
                callee,
                raw.as_mut_ptr(),
                count,
                UNNAMED,
            )
        })
    }

    /// Calls the intrinsic with this full name, such as `llvm.smin.i64`.
    pub fn intrinsic(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let signature = Builder::signature(result, arguments);
        let declare =
            || unsafe { LLVMAddFunction(self.module.0, c_string(name).as_ptr(), signature) };
        let callee = self
            .module
            .function(name)
            .map_or_else(declare, |function| function.0);
        self.call(signature, callee, arguments)
    }

    /// Calls inline assembly that stays in order with every memory access.
    pub fn assembly(
        &self,
        text: &str,
        constraints: &str,
        result: Type,
        arguments: &[Value],
    ) -> Value {
        self.call_assembly(text, constraints, result, arguments, true)
    }

    /// Calls inline assembly that only computes its result.
    pub(crate) fn pure_assembly(
        &self,
        text: &str,
        constraints: &str,
        result: Type,
        arguments: &[Value],
    ) -> Value {
        let call = self.call_assembly(text, constraints, result, arguments, false);
        // `memory` with the number zero is `memory(none)`.
        for name in ["memory", "nounwind", "willreturn"] {
            call.set_call_attribute(name);
        }
        call
    }

    fn call_assembly(
        &self,
        text: &str,
        constraints: &str,
        result: Type,
        arguments: &[Value],
        is_volatile: bool,
    ) -> Value {
        let signature = Builder::signature(result, arguments);
        let callee = unsafe {
            LLVMGetInlineAsm(
                signature,
                text.as_ptr() as _,
                text.len(),
                constraints.as_ptr() as _,
                constraints.len(),
                is_volatile.into(),
                0,
                LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
                0,
            )
        };
        self.call(signature, callee, arguments)
    }

    /// Inserts a copy of an instruction, with the same operands, flags, metadata and location.
    pub fn copy(&self, original: Value) -> Value {
        assert!(original.is_instruction());
        unsafe {
            let copy = LLVMInstructionClone(original.0);
            LLVMInsertIntoBuilder(self.raw, copy);
            ffi::ptxopt_copy_location(copy, original.0);
            Value(copy)
        }
    }

    pub fn jump(&self, target: Block) {
        unsafe { LLVMBuildBr(self.raw, target.0) };
    }

    pub fn branch(&self, condition: Value, yes: Block, no: Block) {
        unsafe { LLVMBuildCondBr(self.raw, condition.0, yes.0, no.0) };
    }
}
