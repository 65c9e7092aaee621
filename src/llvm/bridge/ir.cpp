// Views and edits of the IR that LLVM's C API lacks in at least one supported version.

#include "llvm/Analysis/InlineCost.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Remarks/RemarkStreamer.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

// In the order of `Flag` in value.rs.
enum class Flag : unsigned {
  NoSignedWrap,
  NoUnsignedWrap,
  NonNegative,
  Convergent,
  Reads,
  Writes,
  Contract
};
// In the order of `FastMath` in value.rs.
enum class FastMath : unsigned { Reassociation, Reciprocal, Approximation };
// In the order of `RemarkKind` in diagnostics.rs.
enum class RemarkKind : unsigned { Done, Missed, Fact };

static constexpr char PassName[] = "ptx-load-opt";

template <class Remark>
static void emitRemark(Function *F, DILocation *At, StringRef Name, StringRef Text) {
  DiagnosticLocation Where(F->getSubprogram());
  if (At)
    Where = DiagnosticLocation(DebugLoc(At));
  Remark R(PassName, Name, Where, &F->getEntryBlock());
  R << Text;
  F->getContext().diagnose(R);
}

// Removes those of these phis that only pass `Original` on.
static void removeIdlePhis(ArrayRef<PHINode *> Phis, Instruction *Original) {
  SmallPtrSet<Value *, 8> Idle(Phis.begin(), Phis.end());
  SmallVector<PHINode *> Pending(Phis.begin(), Phis.end());
  auto IsOriginal = [&](Value *V) { return V == Original || Idle.contains(V); };
  while (!Pending.empty()) {
    PHINode *Phi = Pending.pop_back_val();
    if (!Idle.contains(Phi) || all_of(Phi->incoming_values(), IsOriginal))
      continue;
    Idle.erase(Phi);
    for (User *U : Phi->users())
      if (Idle.contains(U))
        Pending.push_back(cast<PHINode>(U));
  }
  for (PHINode *Phi : Phis)
    if (Idle.contains(Phi)) {
      Phi->replaceAllUsesWith(Original);
      Phi->eraseFromParent();
    }
}

extern "C" {

bool ptxopt_has_flag(Value *V, Flag Which) {
  auto *I = dyn_cast<Instruction>(V);
  auto *Arithmetic = dyn_cast<OverflowingBinaryOperator>(V);
  switch (Which) {
  case Flag::NoSignedWrap:
    return Arithmetic && Arithmetic->hasNoSignedWrap();
  case Flag::NoUnsignedWrap:
    return Arithmetic && Arithmetic->hasNoUnsignedWrap();
  case Flag::NonNegative:
#if LLVM_VERSION_MAJOR >= 18
    return isa<ZExtInst>(V) && I->hasNonNeg();
#else
    return false;
#endif
  case Flag::Convergent:
    return isa<CallBase>(V) && cast<CallBase>(V)->isConvergent();
  case Flag::Contract:
    return I && isa<FPMathOperator>(I) && I->hasAllowContract();
  case Flag::Reads:
    return I && I->mayReadFromMemory();
  case Flag::Writes:
    return I && I->mayWriteToMemory();
  }
  return false;
}

bool ptxopt_allows(Value *V, FastMath Licence) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !isa<FPMathOperator>(I))
    return false;
  // Before LLVM 22, this attribute stands for every flag.
  if (I->getFunction()->getFnAttribute("unsafe-fp-math").getValueAsBool())
    return true;
  return Licence == FastMath::Reassociation ? I->hasAllowReassoc()
         : Licence == FastMath::Reciprocal  ? I->hasAllowReciprocal()
                                            : I->hasApproxFunc();
}

bool ptxopt_has_scope(Instruction *Access, const char *Name) {
  return getAtomicSyncScopeID(Access) == Access->getContext().getOrInsertSyncScopeID(Name);
}

bool ptxopt_call_returns(CallBase *Call) { return Call->willReturn(); }
bool ptxopt_call_has_bundles(CallBase *Call) { return Call->hasOperandBundles(); }
uint64_t ptxopt_argument_alignment(CallBase *Call, unsigned Index) {
  return Call->getParamAlign(Index).valueOrOne().value();
}
Function *ptxopt_direct_callee(CallBase *Call) { return Call->getCalledFunction(); }
void ptxopt_set_callee(CallBase *Call, Function *F) { Call->setCalledFunction(F); }
bool ptxopt_is_interposable(GlobalValue *G) { return G->isInterposable(); }
bool ptxopt_comes_before(Instruction *A, Instruction *B) { return A->comesBefore(B); }

const char *ptxopt_assembly(CallBase *Call, size_t *Length, bool *HasSideEffects) {
  auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
  if (!Assembly)
    return nullptr;
  *HasSideEffects = Assembly->hasSideEffects();
  *Length = Assembly->getAsmString().size();
  return Assembly->getAsmString().data();
}

bool ptxopt_clobbers_memory(CallBase *Call) {
  auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
  return Assembly && StringRef(Assembly->getConstraintString()).contains("~{memory}");
}

// LLVM 14's C API lacks this, and Rust's imports are bound before the version check can run.
Value *ptxopt_constant_element(Constant *Aggregate, unsigned Index) {
  return Aggregate->getAggregateElement(Index);
}

// Splits a GEP into a constant and one byte scale for each index operand.
bool ptxopt_gep_scales(const Module *M, GEPOperator *Gep, int64_t *Constant, int64_t *Scales) {
  if (Gep->getType()->isVectorTy())
    return false;
  const DataLayout &Layout = M->getDataLayout();
  *Constant = 0;
  for (auto It = gep_type_begin(Gep), End = gep_type_end(Gep); It != End; ++It, ++Scales) {
    if (StructType *Struct = It.getStructTypeOrNull()) {
      unsigned Field = cast<ConstantInt>(It.getOperand())->getZExtValue();
      *Constant += Layout.getStructLayout(Struct)->getElementOffset(Field);
      *Scales = 0;
      continue;
    }
    TypeSize Size = Layout.getTypeAllocSize(It.getIndexedType());
    if (Size.isScalable())
      return false;
    *Scales = Size.getFixedValue();
  }
  return true;
}

const char *ptxopt_source_name(Function *F, unsigned Parameter, size_t *Length) {
  if (DISubprogram *Source = F->getSubprogram())
    for (auto *Node : Source->getRetainedNodes())
      if (auto *Variable = dyn_cast<DILocalVariable>(Node))
        if (Variable->getArg() == Parameter + 1) {
          *Length = Variable->getName().size();
          return Variable->getName().data();
        }
  return nullptr;
}

void ptxopt_drop_assumptions(Instruction *I) { I->dropPoisonGeneratingFlags(); }
void ptxopt_drop_argument_claims(CallBase *Call) {
  AttributeList Claims = Call->getAttributes();
  Call->setAttributes(
      AttributeList::get(Call->getContext(), Claims.getFnAttrs(), Claims.getRetAttrs(), {}));
}
void ptxopt_drop_claims(Instruction *I) {
#if LLVM_VERSION_MAJOR >= 17
  I->dropUBImplyingAttrsAndMetadata();
#else
  I->dropUndefImplyingAttrsAndUnknownMetadata();
#endif
}
Value *ptxopt_case_value(SwitchInst *Switch, unsigned Case) {
  return (Switch->case_begin() + Case)->getCaseValue();
}
void ptxopt_copy_location(Instruction *To, Instruction *From) {
  To->setDebugLoc(From->getDebugLoc());
}

void ptxopt_add_loop_attribute(Instruction *Latch, const char *Name) {
  LLVMContext &Context = Latch->getContext();
  SmallVector<Metadata *> Parts{nullptr};
  if (MDNode *Old = Latch->getMetadata(LLVMContext::MD_loop))
    Parts.append(Old->op_begin() + 1, Old->op_end());
  Parts.push_back(MDNode::get(Context, MDString::get(Context, Name)));
  MDNode *Id = MDNode::getDistinct(Context, Parts);
  Id->replaceOperandWith(0, Id);
  Latch->setMetadata(LLVMContext::MD_loop, Id);
}

BasicBlock *ptxopt_split_block(Instruction *First, const char *Name) {
  return First->getParent()->splitBasicBlock(First, Name);
}

void ptxopt_rename_incoming(BasicBlock *Of, BasicBlock *Old, BasicBlock *New) {
  Of->replacePhiUsesWith(Old, New);
}

// Each copy is the value of `Original` on the paths through the end of its block. A block that no
// copy reaches gets no phi: it may be part of a region that is planned, and not yet copied.
void ptxopt_merge_definitions(Instruction *Original, Value *const *Copies, BasicBlock *const *Ends,
                              size_t Count) {
  SmallVector<Use *> Outside;
  for (Use &U : Original->uses()) {
    auto *User = cast<Instruction>(U.getUser());
    if (isa<PHINode>(User) || User->getParent() != Original->getParent())
      Outside.push_back(&U);
  }
  SmallVector<PHINode *> Inserted;
  SSAUpdater Updater(&Inserted);
  Updater.Initialize(Original->getType(), Original->getName());
  Updater.AddAvailableValue(Original->getParent(), Original);
  for (size_t Index = 0; Index < Count; ++Index)
    Updater.AddAvailableValue(Ends[Index], Copies[Index]);
  for (Use *U : Outside)
    Updater.RewriteUse(*U);
  removeIdlePhis(Inserted, Original);
}

Function *ptxopt_clone_function(Function *F) {
  ValueToValueMapTy Map;
  Function *Clone = CloneFunction(F, Map);
  Clone->setComdat(nullptr);
  Clone->setVisibility(GlobalValue::DefaultVisibility);
  Clone->setLinkage(GlobalValue::InternalLinkage);
  return Clone;
}

// Puts a copy of each block in front of `Before`. The copies get alias scopes of their own for
// those that the blocks declare, and the phis that follow the blocks follow the copies too.
void ptxopt_clone_blocks(BasicBlock *const *Start, size_t Count, BasicBlock *Before,
                         const char *Name, BasicBlock **Result) {
  ArrayRef<BasicBlock *> Blocks(Start, Count);
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *Block : Blocks) {
    BasicBlock *Copy = CloneBasicBlock(Block, Map, "", Before->getParent());
    Copy->moveBefore(Before);
    Copy->setName(Name);
    Map[Block] = Copy;
    Copies.push_back(Copy);
  }
  remapInstructionsInBlocks(Copies, Map);

  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(Blocks, Scopes);
  cloneAndAdaptNoAliasScopes(Scopes, Copies, Before->getContext(), Name);

  for (auto [Block, Copy] : zip(Blocks, Copies))
    for (BasicBlock *Next : successors(Block))
      if (!Map.count(Next))
        for (PHINode &Phi : Next->phis()) {
          Value *Leaving = Phi.getIncomingValueForBlock(Block);
          Value *Copied = Map.lookup(Leaving);
          Phi.addIncoming(Copied ? Copied : Leaving, Copy);
        }
  copy(Copies, Result);
}

bool ptxopt_inline(CallBase *Call) {
  if (!isInlineViable(*Call->getCalledFunction()).isSuccess())
    return false;
  InlineFunctionInfo Info;
  return InlineFunction(*Call, Info).isSuccess();
}

void ptxopt_remark(Function *F, DILocation *At, RemarkKind Kind, const char *Name,
                   const char *Text) {
  if (Kind == RemarkKind::Done)
    emitRemark<OptimizationRemark>(F, At, Name, Text);
  else if (Kind == RemarkKind::Missed)
    emitRemark<OptimizationRemarkMissed>(F, At, Name, Text);
  else
    emitRemark<OptimizationRemarkAnalysis>(F, At, Name, Text);
}

bool ptxopt_shows_misses(Module *M) {
  LLVMContext &Context = M->getContext();
  auto *Recorder = Context.getMainRemarkStreamer();
  return (Recorder && Recorder->matchesFilter(PassName)) ||
         Context.getDiagHandlerPtr()->isMissedOptRemarkEnabled(PassName) ||
         Context.getDiagHandlerPtr()->isAnalysisRemarkEnabled(PassName);
}

void ptxopt_diagnose(Module *M, const char *Text, bool IsError) {
  const Twine Message(Text);
#if LLVM_VERSION_MAJOR >= 20
  M->getContext().diagnose(DiagnosticInfoGeneric(Message, IsError ? DS_Error : DS_Warning));
#else
  M->getContext().diagnose(DiagnosticInfoInlineAsm(Message, IsError ? DS_Error : DS_Warning));
#endif
}
}
