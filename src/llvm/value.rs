//! A read-only view of a value: an instruction, argument, global or constant.

use inkwell::IntPredicate;

use super::sys::core::*;
use super::sys::prelude::LLVMValueRef;
use super::sys::{LLVMAtomicOrdering, LLVMLinkage, LLVMOpcode};
use super::{Block, Function, Module, Type, c_string, copy_text, ffi};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) LLVMValueRef);

/// Properties that need LLVM's C++ classes.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Flag {
    NoSignedWrap,
    NoUnsignedWrap,
    NonNegative,
    Convergent,
    Reads,
    Writes,
    /// It may be fused with another floating-point operation.
    Contract,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub(crate) enum FastMath {
    Reassociation,
    Reciprocal,
    Approximation,
}

macro_rules! operations {
    ($($name:ident = $llvm:ident),* $(,)?) => {
        /// What an instruction or constant expression does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op {
            $($name,)*
            /// An operation that the plugin does not tell apart.
            Other,
            /// An argument, a global or a plain constant.
            None,
        }

        impl Op {
            fn from_llvm(opcode: LLVMOpcode) -> Op {
                match opcode {
                    $(LLVMOpcode::$llvm => Op::$name,)*
                    _ => Op::Other,
                }
            }

            pub(super) fn to_llvm(self) -> LLVMOpcode {
                match self {
                    $(Op::$name => LLVMOpcode::$llvm,)*
                    Op::Other | Op::None => panic!("{self:?} names no single operation"),
                }
            }
        }
    };
}

operations! {
    Add = LLVMAdd, Sub = LLVMSub, Mul = LLVMMul, UDiv = LLVMUDiv, SDiv = LLVMSDiv,
    URem = LLVMURem, SRem = LLVMSRem, Shl = LLVMShl, LShr = LLVMLShr, AShr = LLVMAShr,
    And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor,
    FAdd = LLVMFAdd, FSub = LLVMFSub, FMul = LLVMFMul, FDiv = LLVMFDiv, FNeg = LLVMFNeg, FPExt = LLVMFPExt,
    Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt, BitCast = LLVMBitCast,
    PtrToInt = LLVMPtrToInt, IntToPtr = LLVMIntToPtr, AddrSpaceCast = LLVMAddrSpaceCast,
    Gep = LLVMGetElementPtr, ICmp = LLVMICmp, FCmp = LLVMFCmp, Select = LLVMSelect, Phi = LLVMPHI,
    Freeze = LLVMFreeze, ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue,
    ExtractElement = LLVMExtractElement, InsertElement = LLVMInsertElement,
    Alloca = LLVMAlloca, Load = LLVMLoad, Store = LLVMStore, Fence = LLVMFence,
    AtomicRmw = LLVMAtomicRMW, CmpXchg = LLVMAtomicCmpXchg, Call = LLVMCall, Invoke = LLVMInvoke,
    Br = LLVMBr, Switch = LLVMSwitch, Ret = LLVMRet, Unreachable = LLVMUnreachable,
}

impl Value {
    pub(super) fn new(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    fn is(self, test: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        !unsafe { test(self.0) }.is_null()
    }

    pub fn op(self) -> Op {
        if self.is_instruction() {
            Op::from_llvm(unsafe { LLVMGetInstructionOpcode(self.0) })
        } else if self.is(LLVMIsAConstantExpr) {
            Op::from_llvm(unsafe { LLVMGetConstOpcode(self.0) })
        } else {
            Op::None
        }
    }

    pub fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetValueName2(self.0, &mut length), length) }
    }

    pub fn has(self, flag: Flag) -> bool {
        unsafe { ffi::ptxopt_has_flag(self.0, flag) }
    }

    pub fn is_instruction(self) -> bool {
        self.is(LLVMIsAInstruction)
    }

    pub fn is_terminator(self) -> bool {
        self.is_instruction() && self.is(LLVMIsATerminatorInst)
    }

    pub fn is_argument(self) -> bool {
        self.is(LLVMIsAArgument)
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_global_variable(self) -> bool {
        self.is(LLVMIsAGlobalVariable)
    }

    /// A global variable, function or alias.
    pub fn is_symbol(self) -> bool {
        self.is(LLVMIsAGlobalValue)
    }

    /// Undef or poison.
    pub fn is_undefined(self) -> bool {
        self.is(LLVMIsAUndefValue)
    }

    pub fn is_null(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    /// The sign-extended value of an integer constant of up to 64 bits.
    pub fn as_integer(self) -> Option<i64> {
        (self.is(LLVMIsAConstantInt) && self.ty().integer_bits()? <= 64)
            .then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// An element of a constant array of plain numbers, which has no operands.
    pub(crate) fn data_element(self, index: u32) -> Option<Value> {
        let is_data = self.is(LLVMIsAConstantDataArray);
        Value::new(is_data.then(|| unsafe { ffi::ptxopt_constant_element(self.0, index) })?)
    }

    pub fn as_function(self) -> Option<Function> {
        self.is(LLVMIsAFunction).then_some(Function(self.0))
    }

    pub fn operand_count(self) -> usize {
        if self.is(LLVMIsAUser) {
            unsafe { LLVMGetNumOperands(self.0) as usize }
        } else {
            0
        }
    }

    pub fn operand(self, index: usize) -> Value {
        assert!(index < self.operand_count(), "no operand {index}");
        Value(unsafe { LLVMGetOperand(self.0, index as u32) })
    }

    pub fn operands(self) -> impl Iterator<Item = Value> {
        (0..self.operand_count())
            .filter_map(move |index| Value::new(unsafe { LLVMGetOperand(self.0, index as u32) }))
    }

    /// One entry for each use.
    pub fn users(self) -> impl Iterator<Item = Value> {
        let present = |raw: super::sys::prelude::LLVMUseRef| (!raw.is_null()).then_some(raw);
        let first = present(unsafe { LLVMGetFirstUse(self.0) });
        std::iter::successors(first, move |&at| present(unsafe { LLVMGetNextUse(at) }))
            .map(|at| Value(unsafe { LLVMGetUser(at) }))
    }

    pub fn is_used(self) -> bool {
        self.users().next().is_some()
    }

    /// The block of an instruction.
    pub fn block(self) -> Block {
        assert!(self.is_instruction(), "only instructions have a block");
        Block(unsafe { LLVMGetInstructionParent(self.0) })
    }

    /// The function of an instruction or argument.
    pub fn function(self) -> Function {
        if self.is_argument() {
            Function(unsafe { LLVMGetParamParent(self.0) })
        } else {
            self.block().function()
        }
    }

    /// The instruction after this one in its block.
    pub fn next(self) -> Option<Value> {
        assert!(self.is_instruction());
        Value::new(unsafe { LLVMGetNextInstruction(self.0) })
    }

    /// The order of two instructions of one block.
    pub fn comes_before(self, other: Value) -> bool {
        assert_eq!(self.block(), other.block());
        unsafe { ffi::ptxopt_comes_before(self.0, other.0) }
    }

    /// Whether running this instruction where the program would not have is harmless.
    pub fn is_speculatable(self) -> bool {
        self.is_instruction() && unsafe { ffi::ptxopt_is_speculatable(self.0) }
    }

    /// Whether LLVM traces a pointer to `noalias readonly` arguments alone.
    pub(crate) fn is_read_only_argument(self) -> bool {
        self.ty().is_pointer() && unsafe { ffi::ptxopt_is_read_only_argument(self.0) }
    }

    /// A `shufflevector`.
    pub(crate) fn is_shuffle(self) -> bool {
        self.is(LLVMIsAShuffleVectorInst)
    }

    /// An `or` whose operands share no bits.
    pub fn is_disjoint_or(self) -> bool {
        self.is_instruction() && self.op() == Op::Or && unsafe { ffi::ptxopt_or_is_add(self.0) }
    }

    pub fn predicate(self) -> Option<IntPredicate> {
        (self.is_instruction() && self.op() == Op::ICmp)
            .then(|| unsafe { LLVMGetICmpPredicate(self.0) }.into())
    }

    /// The values of a phi with the blocks they come from.
    pub fn incoming(self) -> Vec<(Value, Block)> {
        let count = if self.op() == Op::Phi {
            unsafe { LLVMCountIncoming(self.0) }
        } else {
            0
        };
        let block = |index: u32| Block(unsafe { LLVMGetIncomingBlock(self.0, index) });
        (0..count)
            .map(|index| (self.operand(index as usize), block(index)))
            .collect()
    }

    pub fn incoming_from(self, from: Block) -> Option<Value> {
        self.incoming()
            .into_iter()
            .find(|&(_, block)| block == from)
            .map(|(value, _)| value)
    }

    /// The member path of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u32> {
        assert!(matches!(self.op(), Op::ExtractValue | Op::InsertValue));
        let count = unsafe { LLVMGetNumIndices(self.0) } as usize;
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), count) }.to_vec()
    }

    /// A GEP's offset in bytes: a constant, plus indices with their scales.
    pub fn gep_offset(self, module: Module) -> Option<(i64, Vec<(Value, i64)>)> {
        if self.op() != Op::Gep {
            return None;
        }
        let mut constant = 0;
        let mut scales = vec![0; self.operand_count()];
        if !unsafe { ffi::ptxopt_gep_scales(module.0, self.0, &mut constant, scales.as_mut_ptr()) }
        {
            return None;
        }
        let mut variable = Vec::new();
        for (index, scale) in self
            .operands()
            .skip(1)
            .zip(scales)
            .filter(|&(_, scale)| scale != 0)
        {
            match index.as_integer() {
                Some(known) => constant = constant.wrapping_add(known.wrapping_mul(scale)),
                None => variable.push((index, scale)),
            }
        }
        Some((constant, variable))
    }

    /// The pointer through which a load, store or atomic operation goes.
    pub fn address(self) -> Option<Value> {
        match self.op() {
            Op::Load | Op::AtomicRmw | Op::CmpXchg => Some(self.operand(0)),
            Op::Store => Some(self.operand(1)),
            _ => None,
        }
    }

    /// The type that a load, store or atomic operation moves.
    pub fn accessed_type(self) -> Type {
        match self.op() {
            Op::Store => self.operand(0).ty(),
            Op::AtomicRmw | Op::CmpXchg => self.operand(1).ty(),
            _ => self.ty(),
        }
    }

    /// The alignment that an access, alloca or global variable states.
    pub fn alignment(self) -> u64 {
        assert!(self.address().is_some() || self.op() == Op::Alloca || self.is_global_variable());
        unsafe { LLVMGetAlignment(self.0) }.into()
    }

    pub fn is_volatile(self) -> bool {
        self.address().is_some() && unsafe { LLVMGetVolatile(self.0) != 0 }
    }

    /// A load or store that is neither volatile nor atomic.
    pub fn is_plain_access(self) -> bool {
        matches!(self.op(), Op::Load | Op::Store)
            && !self.is_volatile()
            && unsafe { LLVMGetOrdering(self.0) } == LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic
    }

    /// Whether it is a load with `!invariant.load`.
    pub(crate) fn is_tagged(self) -> bool {
        self.op() == Op::Load && self.metadata("invariant.load").is_some()
    }

    /// The strongest ordering that an access may have.
    fn ordering(self) -> LLVMAtomicOrdering {
        match self.op() {
            Op::Load | Op::Store | Op::AtomicRmw => unsafe { LLVMGetOrdering(self.0) },
            Op::CmpXchg => unsafe { LLVMGetCmpXchgSuccessOrdering(self.0) },
            _ => LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic,
        }
    }

    /// Whether an access has acquire or release semantics.
    pub(crate) fn is_ordered(self) -> bool {
        self.ordering() as u32 > LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic as u32
            || self.acquires()
    }

    pub(crate) fn acquires(self) -> bool {
        use LLVMAtomicOrdering::*;
        let on_failure =
            (self.op() == Op::CmpXchg).then(|| unsafe { LLVMGetCmpXchgFailureOrdering(self.0) });
        self.op() != Op::Store
            && on_failure.into_iter().chain([self.ordering()]).any(|each| {
                matches!(
                    each,
                    LLVMAtomicOrderingAcquire
                        | LLVMAtomicOrderingAcquireRelease
                        | LLVMAtomicOrderingSequentiallyConsistent
                )
            })
    }

    /// Whether an atomic access names this synchronisation scope.
    pub(crate) fn has_scope(self, name: &str) -> bool {
        self.is_instruction() && unsafe { ffi::ptxopt_has_scope(self.0, c_string(name).as_ptr()) }
    }

    /// Whether the instruction has this fast-math flag.
    pub(crate) fn allows(self, licence: FastMath) -> bool {
        unsafe { ffi::ptxopt_allows(self.0, licence) }
    }

    pub fn allocated_type(self) -> Option<Type> {
        (self.op() == Op::Alloca).then(|| Type(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    /// A call or an invoke.
    pub fn is_call(self) -> bool {
        matches!(self.op(), Op::Call | Op::Invoke)
    }

    /// The function that a call names directly, with its own signature.
    pub fn callee(self) -> Option<Function> {
        let raw = self
            .is_call()
            .then(|| unsafe { ffi::ptxopt_direct_callee(self.0) })?;
        Value::new(raw)?.as_function()
    }

    /// The name of the intrinsic that this instruction calls.
    pub fn intrinsic(self) -> Option<String> {
        let callee = self.callee()?;
        (unsafe { LLVMGetIntrinsicID(callee.0) } != 0 || callee.name().starts_with("llvm."))
            .then(|| callee.name())
    }

    pub fn call_arguments(self) -> Vec<Value> {
        let count = if self.is_call() {
            unsafe { LLVMGetNumArgOperands(self.0) }
        } else {
            0
        };
        self.operands().take(count as usize).collect()
    }

    /// The text of the inline assembly that this instruction calls, and whether it is `volatile`.
    pub fn assembly(self) -> Option<(String, bool)> {
        let (mut length, mut volatile) = (0, false);
        let start = self
            .is_call()
            .then(|| unsafe { ffi::ptxopt_assembly(self.0, &mut length, &mut volatile) })?;
        (!start.is_null()).then(|| (unsafe { copy_text(start, length) }, volatile))
    }

    /// Whether this call is of inline assembly with a `memory` clobber.
    pub(crate) fn clobbers_memory(self) -> bool {
        self.is_call() && unsafe { ffi::ptxopt_clobbers_memory(self.0) }
    }

    /// The alignment that a call states for one of its arguments.
    pub fn argument_alignment(self, index: usize) -> u64 {
        assert!(index < self.call_arguments().len());
        unsafe { ffi::ptxopt_argument_alignment(self.0, index as u32) }
    }

    pub fn call_will_return(self) -> bool {
        self.is_call() && unsafe { ffi::ptxopt_call_returns(self.0) }
    }

    pub fn call_has_bundles(self) -> bool {
        self.is_call() && unsafe { ffi::ptxopt_call_has_bundles(self.0) }
    }

    /// Whether no other module can name this symbol.
    pub fn is_module_private(self) -> bool {
        use LLVMLinkage::{LLVMInternalLinkage, LLVMPrivateLinkage};
        self.is_symbol()
            && matches!(
                unsafe { LLVMGetLinkage(self.0) },
                LLVMInternalLinkage | LLVMPrivateLinkage
            )
    }

    /// Whether the linker may replace this symbol's definition with one that behaves differently.
    pub fn is_interposable(self) -> bool {
        self.is_symbol() && unsafe { ffi::ptxopt_is_interposable(self.0) }
    }

    pub fn is_constant_global(self) -> bool {
        self.is_global_variable() && unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn initializer(self) -> Option<Value> {
        Value::new(
            self.is_global_variable()
                .then(|| unsafe { LLVMGetInitializer(self.0) })?,
        )
    }

    /// The node attached to an instruction under this kind, such as `tbaa`.
    pub fn metadata(self, kind: &str) -> Option<Value> {
        assert!(self.is_instruction());
        Value::new(unsafe { LLVMGetMetadata(self.0, self.metadata_kind(kind)) })
    }

    pub(super) fn metadata_kind(self, kind: &str) -> u32 {
        let context = unsafe { LLVMGetTypeContext(self.ty().0) };
        unsafe { LLVMGetMDKindIDInContext(context, kind.as_ptr().cast(), kind.len() as u32) }
    }

    /// The operands of a metadata node; `None` stands for a null one.
    pub fn node_operands(self) -> Vec<Option<Value>> {
        if !self.is(LLVMIsAMDNode) {
            return Vec::new();
        }
        let count = unsafe { LLVMGetMDNodeNumOperands(self.0) } as usize;
        let mut raw = vec![std::ptr::null_mut(); count];
        unsafe { LLVMGetMDNodeOperands(self.0, raw.as_mut_ptr()) };
        raw.into_iter().map(Value::new).collect()
    }

    pub fn metadata_string(self) -> Option<String> {
        let mut length = 0;
        self.is(LLVMIsAMDString)
            .then(|| unsafe { copy_text(LLVMGetMDString(self.0, &mut length), length as usize) })
    }
}
