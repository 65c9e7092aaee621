//! Views of values and blocks. Each accessor expects the kind of value that its C function does.

use super::{Opcode, Type, c_string, walk};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMCallConv, core::*, prelude::*};
use std::ffi::c_char;
use std::ptr::null_mut;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(pub(super) LLVMValueRef);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block(pub(super) LLVMBasicBlockRef);

unsafe fn copy_text(start: *const c_char, length: usize) -> String {
    if length == 0 {
        return String::new();
    }
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) })
        .into_owned()
}

fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

macro_rules! kinds {
    ($($name:ident => $test:ident),* $(,)?) => {
        $(pub fn $name(self) -> bool { !unsafe { $test(self.0) }.is_null() })*
    };
}

macro_rules! flags {
    ($($name:ident => $test:ident),* $(,)?) => {
        $(pub fn $name(self) -> bool { unsafe { $test(self.0) != 0 } })*
    };
}

impl Value {
    kinds! {
        is_argument => LLVMIsAArgument, is_function => LLVMIsAFunction, is_asm => LLVMIsAInlineAsm,
        is_constant => LLVMIsAConstant,
    }
    flags! {
        is_poison => LLVMIsPoison, is_undefined => LLVMIsUndef, is_volatile => LLVMGetVolatile,
        is_atomic => LLVMIsAtomic, is_nsw => LLVMGetNSW, is_nuw => LLVMGetNUW, is_exact => LLVMGetExact,
        is_disjoint => LLVMGetIsDisjoint, is_nneg => LLVMGetNNeg, is_same_sign => LLVMGetICmpSameSign,
    }

    fn optional(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw))
    }

    pub fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetValueName2(self.0, &mut length), length) }
    }

    pub fn as_int(self) -> Option<i64> {
        let fits = !unsafe { LLVMIsAConstantInt(self.0) }.is_null()
            && self.ty().is_int()
            && self.ty().bits() <= 64;
        fits.then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    pub fn users(self) -> Vec<Value> {
        let uses = walk(unsafe { LLVMGetFirstUse(self.0) }, LLVMGetNextUse);
        uses.into_iter()
            .map(|edge| Self(unsafe { LLVMGetUser(edge) }))
            .collect()
    }

    pub fn replace_with(self, other: Value) {
        unsafe { LLVMReplaceAllUsesWith(self.0, other.0) }
    }

    // Instructions.

    /// `None` for anything but an instruction.
    pub fn opcode(self) -> Option<Opcode> {
        unsafe { (!LLVMIsAInstruction(self.0).is_null()).then(|| LLVMGetInstructionOpcode(self.0)) }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn operand(self, index: u32) -> Value {
        Self(unsafe { LLVMGetOperand(self.0, index) })
    }

    pub fn operands(self) -> Vec<Value> {
        (0..unsafe { LLVMGetNumOperands(self.0) } as u32)
            .map(|index| self.operand(index))
            .collect()
    }

    pub fn set_operand(self, index: u32, value: Value) {
        unsafe { LLVMSetOperand(self.0, index, value.0) }
    }

    pub fn block(self) -> Block {
        Block(unsafe { LLVMGetInstructionParent(self.0) })
    }

    pub fn next(self) -> Option<Value> {
        Self::optional(unsafe { LLVMGetNextInstruction(self.0) })
    }

    pub fn erase(self) {
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    pub fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.0) }
    }

    pub fn set_alignment(self, bytes: u32) {
        unsafe { LLVMSetAlignment(self.0, bytes) }
    }

    pub fn is_nuw_address(self) -> bool {
        unsafe { LLVMGEPGetNoWrapFlags(self.0) & llvm_sys::LLVMGEPFlagNUW != 0 }
    }

    /// The first index of an `extractvalue`.
    pub fn member_index(self) -> usize {
        unsafe { *LLVMGetIndices(self.0) as usize }
    }

    pub fn incoming(self) -> Vec<(Value, Block)> {
        unsafe {
            (0..LLVMCountIncoming(self.0))
                .map(|i| {
                    (
                        Self(LLVMGetIncomingValue(self.0, i)),
                        Block(LLVMGetIncomingBlock(self.0, i)),
                    )
                })
                .collect()
        }
    }

    pub fn add_incoming(self, mut value: Value, mut block: Block) {
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut block.0, 1) }
    }

    fn metadata_kind(self, name: &str) -> u32 {
        unsafe {
            LLVMGetMDKindIDInContext(
                LLVMGetTypeContext(self.ty().0),
                name.as_ptr().cast(),
                name.len() as u32,
            )
        }
    }

    pub fn metadata(self, name: &str) -> Option<Value> {
        Self::optional(unsafe { LLVMGetMetadata(self.0, self.metadata_kind(name)) })
    }

    pub fn clear_metadata(self, name: &str) {
        unsafe { LLVMSetMetadata(self.0, self.metadata_kind(name), null_mut()) }
    }

    /// An operand of a metadata node, if that operand is itself a node.
    pub fn child_node(self, index: u32) -> Option<Value> {
        unsafe {
            let child =
                (index < LLVMGetMDNodeNumOperands(self.0)).then(|| LLVMGetOperand(self.0, index));
            Self::optional(LLVMIsAMDNode(Self::optional(child?)?.0))
        }
    }

    /// An operand of a metadata node, if that operand is an integer.
    pub fn child_number(self, index: u32) -> Option<i64> {
        unsafe {
            let child =
                (index < LLVMGetMDNodeNumOperands(self.0)).then(|| LLVMGetOperand(self.0, index));
            Self::optional(child?)?.as_int()
        }
    }

    // Calls.

    pub fn callee(self) -> Value {
        Self(unsafe { LLVMGetCalledValue(self.0) })
    }

    pub fn arguments(self) -> Vec<Value> {
        (0..unsafe { LLVMGetNumArgOperands(self.0) })
            .map(|index| self.operand(index))
            .collect()
    }

    /// The `align` that a call gives one of its arguments.
    pub fn argument_alignment(self, index: u32) -> u32 {
        unsafe {
            let found = LLVMGetCallSiteEnumAttribute(self.0, index + 1, attribute_kind("align"));
            if found.is_null() {
                1
            } else {
                LLVMGetEnumAttributeValue(found) as u32
            }
        }
    }

    pub fn asm_text(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetInlineAsmAsmString(self.0, &mut length), length) }
    }

    /// Makes a call an ordinary C call that may have any effect.
    pub fn make_plain_call(self) {
        unsafe {
            LLVMSetInstructionCallConv(self.0, 0);
            LLVMSetTailCall(self.0, 0);
            LLVMRemoveCallSiteEnumAttribute(
                self.0,
                LLVMAttributeFunctionIndex,
                attribute_kind("memory"),
            );
        }
    }

    // Functions, their parameters, and variables.

    pub fn has_body(self) -> bool {
        self.is_function() && unsafe { LLVMIsDeclaration(self.0) == 0 }
    }

    pub fn is_kernel(self) -> bool {
        self.has_body()
            && unsafe { LLVMGetFunctionCallConv(self.0) }
                == LLVMCallConv::LLVMPTXKernelCallConv as u32
    }

    pub fn never_returns(self) -> bool {
        let kind = attribute_kind("noreturn");
        !unsafe { LLVMGetEnumAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, kind) }.is_null()
    }

    pub fn blocks(self) -> Vec<Block> {
        walk(
            unsafe { LLVMGetFirstBasicBlock(self.0) },
            LLVMGetNextBasicBlock,
        )
        .into_iter()
        .map(Block)
        .collect()
    }

    pub fn instructions(self) -> Vec<Value> {
        self.blocks()
            .into_iter()
            .flat_map(Block::instructions)
            .collect()
    }

    pub fn parameters(self) -> Vec<Value> {
        walk(unsafe { LLVMGetFirstParam(self.0) }, LLVMGetNextParam)
            .into_iter()
            .map(Self)
            .collect()
    }

    /// A parameter's function, and its position there.
    pub fn owner(self) -> (Value, usize) {
        let function = Self(unsafe { LLVMGetParamParent(self.0) });
        let position = function
            .parameters()
            .iter()
            .position(|&other| other == self);
        (
            function,
            position.expect("a parameter is listed by its function"),
        )
    }

    fn parameter_attribute(self, name: &str) -> Option<LLVMAttributeRef> {
        let (function, position) = self.owner();
        let found = unsafe {
            LLVMGetEnumAttributeAtIndex(function.0, position as u32 + 1, attribute_kind(name))
        };
        (!found.is_null()).then_some(found)
    }

    pub fn has_attribute(self, name: &str) -> bool {
        self.parameter_attribute(name).is_some()
    }

    pub fn attribute_value(self, name: &str) -> Option<u64> {
        self.parameter_attribute(name)
            .map(|found| unsafe { LLVMGetEnumAttributeValue(found) })
    }

    pub fn byval_type(self) -> Option<Type> {
        self.parameter_attribute("byval")
            .map(|found| Type(unsafe { LLVMGetTypeAttributeValue(found) }))
    }

    /// The type of a function, or of a variable's contents.
    pub fn value_type(self) -> Type {
        Type(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn initializer(self) -> Option<Value> {
        Self::optional(unsafe { LLVMGetInitializer(self.0) })
    }

    pub fn erase_global(self) {
        unsafe { LLVMDeleteGlobal(self.0) }
    }

    pub fn append_block(self, name: &str) -> Block {
        Block(unsafe {
            LLVMAppendBasicBlockInContext(
                LLVMGetTypeContext(self.ty().0),
                self.0,
                c_string(name).as_ptr(),
            )
        })
    }
}

impl Block {
    pub fn name(self) -> String {
        Value(unsafe { LLVMBasicBlockAsValue(self.0) }).name()
    }

    pub fn instructions(self) -> Vec<Value> {
        walk(
            unsafe { LLVMGetFirstInstruction(self.0) },
            LLVMGetNextInstruction,
        )
        .into_iter()
        .map(Value)
        .collect()
    }

    pub fn first_after_phis(self) -> Value {
        let first = Value::optional(unsafe { LLVMGetFirstInstruction(self.0) });
        std::iter::successors(first, |instruction| instruction.next())
            .find(|instruction| !instruction.is(Opcode::LLVMPHI))
            .expect("a block has a terminator")
    }

    pub fn function(self) -> Value {
        Value(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    pub fn successors(self) -> Vec<Block> {
        unsafe {
            let end = LLVMGetBasicBlockTerminator(self.0);
            (0..LLVMGetNumSuccessors(end))
                .map(|index| Self(LLVMGetSuccessor(end, index)))
                .collect()
        }
    }
}
