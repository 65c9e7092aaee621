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

    /// Attaches a node that holds one string.
    pub(crate) fn set_metadata_text(self, kind: &str, text: &str) {
        let context = self.function().module().context();
        unsafe {
            let mut string = LLVMMDStringInContext2(context, text.as_ptr().cast(), text.len());
            let node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &mut string, 1));
            LLVMSetMetadata(self.0, self.metadata_kind(kind), node);
        }
    }

    /// Gives it the node of this kind that `from` has, if any.
    pub(crate) fn copy_metadata(self, kind: &str, from: Value) {
        assert!(self.is_instruction());
        if let Some(node) = from.metadata(kind) {
            unsafe { LLVMSetMetadata(self.0, self.metadata_kind(kind), node.0) }
        }
    }

    pub(crate) fn set_alignment(self, bytes: u64) {
        assert!(self.address().is_some() && bytes.is_power_of_two());
        unsafe { LLVMSetAlignment(self.0, bytes as u32) }
    }

    /// Removes `align`, `dereferenceable` and the like from a call's arguments, so that it may get others.
    pub(crate) fn drop_argument_claims(self) {
        assert!(self.is_call());
        unsafe { ffi::ptxopt_drop_argument_claims(self.0) }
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

    /// Removes `noundef` and the like, so that it may run on operands that are poison.
    pub(crate) fn drop_claims(self) {
        assert!(self.is_instruction());
        unsafe { ffi::ptxopt_drop_claims(self.0) }
    }

    pub(crate) fn set_successor(self, index: usize, target: Block) {
        assert!(index < self.block().successors().len());
        unsafe { LLVMSetSuccessor(self.0, index as u32, target.0) }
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

    /// Copies blocks, such as those of a loop nest, to the place in front of this one. The copies
    /// come in the same order, and have the same instructions in theirs. They leave to the blocks
    /// that the originals leave to, whose phis learn of that; so other uses outside must be phis
    /// there, as in LCSSA form. Nothing enters them yet, but their phis expect the old entries.
    pub(crate) fn clone_before(self, blocks: &[Block], name: &str) -> Vec<Block> {
        assert!(blocks.iter().all(|each| each.function() == self.function()));
        let originals: Vec<_> = blocks.iter().map(|block| block.0).collect();
        let (mut copies, name) = (originals.clone(), c_string(name));
        let (start, count) = (originals.as_ptr(), originals.len());
        unsafe {
            ffi::ptxopt_clone_blocks(start, count, self.0, name.as_ptr(), copies.as_mut_ptr())
        };
        copies.into_iter().map(Block).collect()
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

#[cfg(test)]
mod tests {
    use crate::llvm::Builder;
    use crate::llvm::tool::Unit;

    #[test]
    fn a_loop_nest_is_cloned_with_its_exit_and_scopes() {
        let ir = b"define i32 @f(ptr %p, i1 %c) {
            entry:
              br label %outer
            outer:
              %i = phi i32 [ 0, %entry ], [ %v, %latch ]
              call void @llvm.experimental.noalias.scope.decl(metadata !0)
              br label %inner
            inner:
              %v = load i32, ptr %p, !alias.scope !0
              br i1 %c, label %inner, label %latch
            latch:
              br i1 %c, label %outer, label %exit
            exit:
              %last = phi i32 [ %v, %latch ]
              ret i32 %last
            }
            declare void @llvm.experimental.noalias.scope.decl(metadata)
            !0 = !{!1}
            !1 = distinct !{!1, !2}
            !2 = distinct !{!2}";
        let unit = Unit::parse(ir, "f.ll").unwrap();
        let function = unit.module().function("f").unwrap();
        let blocks = Vec::from_iter(function.blocks());
        let copies = blocks[4].clone_before(&blocks[1..4], "copy");

        let jump = blocks[0].terminator();
        Builder::before(jump).branch(function.parameters()[1], blocks[1], copies[0]);
        jump.erase();
        unit.verify().unwrap();

        let [load, copy] = [blocks[2], copies[1]].map(|block| block.instructions().next().unwrap());
        let last = blocks[4].phis().next().unwrap();
        assert_eq!(last.incoming(), [(load, blocks[3]), (copy, copies[2])]);
        assert!(copy.metadata("alias.scope").is_some());
        assert_ne!(copy.metadata("alias.scope"), load.metadata("alias.scope"));
    }
}
