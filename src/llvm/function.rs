//! Read-only views of functions and their blocks.

use std::collections::HashSet;
use std::iter::successors;

use super::sys::LLVMCallConv;
use super::sys::core::*;
use super::sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use super::{Module, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(super) LLVMValueRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(super) LLVMBasicBlockRef);

impl Function {
    pub fn as_value(self) -> Value {
        Value(self.0)
    }

    pub fn name(self) -> String {
        self.as_value().name()
    }

    pub fn module(self) -> Module {
        Module(unsafe { LLVMGetGlobalParent(self.0) })
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    /// Whether the body in this module is the one that will run.
    pub fn has_final_body(self) -> bool {
        !self.is_declaration() && !self.as_value().is_interposable()
    }

    pub fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(LLVMGlobalGetValueType(self.0)) != 0 }
    }

    pub fn has_kernel_convention(self) -> bool {
        let convention = unsafe { LLVMGetFunctionCallConv(self.0) };
        convention == LLVMCallConv::LLVMPTXKernelCallConv as u32
    }

    pub fn parameters(self) -> Vec<Value> {
        let count = unsafe { LLVMCountParams(self.0) };
        (0..count)
            .map(|index| Value(unsafe { LLVMGetParam(self.0, index) }))
            .collect()
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let first = Block::new(unsafe { LLVMGetFirstBasicBlock(self.0) });
        successors(first, |block| {
            Block::new(unsafe { LLVMGetNextBasicBlock(block.0) })
        })
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The reachable blocks, each after its predecessors except along back edges.
    pub fn reverse_post_order(self) -> Vec<Block> {
        let mut order = Vec::new();
        let mut stack: Vec<(Block, Vec<Block>)> = self
            .blocks()
            .take(1)
            .map(|entry| (entry, entry.successors()))
            .collect();
        let mut seen: HashSet<Block> = self.blocks().take(1).collect();
        while let Some((block, pending)) = stack.last_mut() {
            match pending.pop() {
                Some(next) if seen.insert(next) => stack.push((next, next.successors())),
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

impl Block {
    pub(super) fn new(raw: LLVMBasicBlockRef) -> Option<Block> {
        (!raw.is_null()).then_some(Block(raw))
    }

    pub fn function(self) -> Function {
        Function(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    pub fn as_value(self) -> Value {
        Value(unsafe { LLVMBasicBlockAsValue(self.0) })
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        successors(
            Value::new(unsafe { LLVMGetFirstInstruction(self.0) }),
            |at| at.next(),
        )
    }

    pub fn phis(self) -> impl Iterator<Item = Value> {
        self.instructions()
            .take_while(|instruction| instruction.op() == Op::Phi)
    }

    pub fn terminator(self) -> Value {
        Value::new(unsafe { LLVMGetBasicBlockTerminator(self.0) }).expect("the block is finished")
    }

    pub fn successors(self) -> Vec<Block> {
        let terminator = self.terminator().0;
        let count = unsafe { LLVMGetNumSuccessors(terminator) };
        (0..count)
            .map(|index| Block(unsafe { LLVMGetSuccessor(terminator, index) }))
            .collect()
    }

    /// One entry for each edge.
    pub fn predecessors(self) -> Vec<Block> {
        self.as_value()
            .users()
            .filter(|user| user.is_terminator())
            .map(Value::block)
            .collect()
    }

    /// The values and targets of a switch's cases. Its default is the first of the successors.
    pub(crate) fn cases(self) -> Vec<(Value, Block)> {
        let switch = self.terminator();
        assert_eq!(switch.op(), Op::Switch);
        let value = |case| Value(unsafe { super::ffi::ptxopt_case_value(switch.0, case) });
        let targets = self.successors().into_iter().skip(1);
        (0..)
            .zip(targets)
            .map(|(case, target)| (value(case), target))
            .collect()
    }

    /// The condition of a two-way branch, with the targets for true and false.
    pub fn branch(self) -> Option<(Value, Block, Block)> {
        let terminator = self.terminator();
        match self.successors()[..] {
            [yes, no] if terminator.op() == Op::Br => Some((terminator.operand(0), yes, no)),
            _ => None,
        }
    }
}
