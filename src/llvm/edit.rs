//! Changes to existing IR.

use super::sys::core::*;
use super::{Block, Function, Op, Value, c_string, ffi};

impl Value {
    pub fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn set_operand(self, index: usize, value: Value) {
        assert!(self.is_instruction() && index < self.operand_count());
        unsafe { LLVMSetOperand(self.0, index as u32, value.0) }
    }

    pub fn replace_uses_with(self, value: Value) {
        assert_eq!(self.ty(), value.ty());
        unsafe { LLVMReplaceAllUsesWith(self.0, value.0) }
    }

    /// Deletes an instruction that nothing uses.
    pub fn erase(self) {
        assert!(self.is_instruction() && !self.is_used());
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    /// Attaches an empty node, such as `!invariant.load`.
    pub fn mark(self, kind: &str) {
        let context = self.function().module().context();
        unsafe {
            let node = LLVMMDNodeInContext2(context, std::ptr::null_mut(), 0);
            LLVMSetMetadata(
                self.0,
                self.metadata_kind(kind),
                LLVMMetadataAsValue(context, node),
            );
        }
    }

    pub fn remove_metadata(self, kind: &str) {
        assert!(self.is_instruction());
        unsafe { LLVMSetMetadata(self.0, self.metadata_kind(kind), std::ptr::null_mut()) }
    }

    pub fn set_callee(self, callee: Function) {
        assert!(self.is_call());
        unsafe { ffi::ptxopt_set_callee(self.0, callee.0) }
    }

    pub fn add_incoming(self, mut value: Value, mut from: Block) {
        assert_eq!(self.op(), Op::Phi);
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1) }
    }

    /// Removes `nsw`, `inbounds` and the like, so that the result is never poison by itself.
    pub fn drop_assumptions(self) {
        assert!(self.is_instruction());
        unsafe { ffi::ptxopt_drop_assumptions(self.0) }
    }

    /// Rewrites uses outside the defining block, given this instruction's value on the paths
    /// through the ends of other blocks.
    pub fn merge_with_copies(self, copies: &[(Value, Block)]) {
        assert!(self.is_instruction());
        let (values, blocks): (Vec<_>, Vec<_>) =
            copies.iter().map(|(copy, end)| (copy.0, end.0)).unzip();
        unsafe {
            ffi::ptxopt_merge_definitions(self.0, values.as_ptr(), blocks.as_ptr(), copies.len())
        }
    }

    /// Moves this instruction and the rest of its block to a new block, and returns that.
    pub fn split_block(self, name: &str) -> Block {
        assert!(self.is_instruction() && self.op() != Op::Phi);
        Block(unsafe { ffi::ptxopt_split_block(self.0, c_string(name).as_ptr()) })
    }

    /// Inlines a direct call, unless LLVM cannot.
    pub fn inline(self) -> bool {
        self.callee().is_some_and(Function::has_final_body) && unsafe { ffi::ptxopt_inline(self.0) }
    }
}

impl Block {
    /// A new, empty block placed in front of this one.
    pub fn new_before(self, name: &str) -> Block {
        let context = self.function().module().context();
        Block(unsafe { LLVMInsertBasicBlockInContext(context, self.0, c_string(name).as_ptr()) })
    }

    /// Makes this block's phis expect from `new` what they got from `old`.
    pub fn rename_incoming(self, old: Block, new: Block) {
        unsafe { ffi::ptxopt_rename_incoming(self.0, old.0, new.0) }
    }

    /// Adds an entry to the `!llvm.loop` node of the loop whose latch this is.
    pub fn add_loop_attribute(self, name: &str) {
        unsafe { ffi::ptxopt_add_loop_attribute(self.terminator().0, c_string(name).as_ptr()) }
    }
}

impl Function {
    /// A copy of this function that only this module can call.
    pub fn private_clone(self) -> Function {
        assert!(!self.is_declaration());
        Function(unsafe { ffi::ptxopt_clone_function(self.0) })
    }

    /// Deletes a function. Calls that remain must be in functions that are about to go too.
    pub fn erase(self) {
        self.as_value()
            .replace_uses_with(self.as_value().ty().poison());
        unsafe { LLVMDeleteFunction(self.0) }
    }

    /// Adds `!{ptr @function, !"key", i32 number}` to `!nvvm.annotations`.
    pub fn annotate(self, key: &str, number: u32) {
        let module = self.module();
        let context = module.context();
        unsafe {
            let mut parts = [
                LLVMValueAsMetadata(self.0),
                LLVMMDStringInContext2(context, key.as_ptr().cast(), key.len()),
                LLVMValueAsMetadata(module.integer_type(32).constant(number.into()).0),
            ];
            let node = LLVMMDNodeInContext2(context, parts.as_mut_ptr(), parts.len());
            let node = LLVMMetadataAsValue(context, node);
            LLVMAddNamedMetadataOperand(module.0, c"nvvm.annotations".as_ptr(), node);
        }
    }
}
