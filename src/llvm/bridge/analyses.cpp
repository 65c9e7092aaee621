// Queries of LLVM's function analyses.

#include "workspace.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

template <class Analysis> static auto &result(Workspace *W, Function *F) {
  return W->Functions.getResult<Analysis>(*F);
}

extern "C" {

bool ptxopt_dominates(Workspace *W, Instruction *A, Instruction *B) {
  return result<DominatorTreeAnalysis>(W, A->getFunction()).dominates(A, B);
}

bool ptxopt_block_dominates(Workspace *W, BasicBlock *A, BasicBlock *B) {
  return result<DominatorTreeAnalysis>(W, A->getParent()).dominates(A, B);
}

BasicBlock *ptxopt_immediate_dominator(Workspace *W, BasicBlock *B) {
  DomTreeNode *Node = result<DominatorTreeAnalysis>(W, B->getParent()).getNode(B);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
}

Loop *ptxopt_loop_of(Workspace *W, BasicBlock *B) {
  return result<LoopAnalysis>(W, B->getParent()).getLoopFor(B);
}

Loop *ptxopt_loop_parent(Loop *L) { return L->getParentLoop(); }
BasicBlock *ptxopt_loop_header(Loop *L) { return L->getHeader(); }
BasicBlock *ptxopt_loop_latch(Loop *L) { return L->getLoopLatch(); }
BasicBlock *ptxopt_loop_preheader(Loop *L) { return L->getLoopPreheader(); }
bool ptxopt_loop_is_innermost(Loop *L) { return L->isInnermost(); }
bool ptxopt_loop_contains(Loop *L, BasicBlock *B) { return L->contains(B); }

BasicBlock *const *ptxopt_loop_blocks(Loop *L, size_t *Count) {
  *Count = L->getNumBlocks();
  return L->getBlocks().data();
}

bool ptxopt_loop_has_attribute(Loop *L, const char *Name) {
  return findOptionMDForLoop(L, Name) != nullptr;
}

unsigned ptxopt_max_trip_count(Workspace *W, Loop *L) {
  auto &Evolution = result<ScalarEvolutionAnalysis>(W, L->getHeader()->getParent());
  return Evolution.getSmallConstantMaxTripCount(L);
}

void ptxopt_signed_range(Workspace *W, Function *F, Value *V, int64_t *Low, int64_t *High) {
  auto &Evolution = result<ScalarEvolutionAnalysis>(W, F);
  ConstantRange Range = Evolution.getSignedRange(Evolution.getSCEV(V));
  if (Range.isEmptySet())
    Range = ConstantRange::getFull(Range.getBitWidth());
  *Low = Range.getSignedMin().getSExtValue();
  *High = Range.getSignedMax().getSExtValue();
}

unsigned ptxopt_trailing_zeros(Workspace *W, Value *V, Instruction *At) {
  Function *F = At->getFunction();
  const DataLayout &Layout = F->getParent()->getDataLayout();
  auto *Assumptions = &result<AssumptionAnalysis>(W, F);
  auto *Dominators = &result<DominatorTreeAnalysis>(W, F);
#if LLVM_VERSION_MAJOR >= 21
  return computeKnownBits(V, Layout, Assumptions, At, Dominators).countMinTrailingZeros();
#else
  return computeKnownBits(V, Layout, 0, Assumptions, At, Dominators).countMinTrailingZeros();
#endif
}

bool ptxopt_or_is_add(Instruction *Or) {
#if LLVM_VERSION_MAJOR >= 18
  if (cast<PossiblyDisjointInst>(Or)->isDisjoint())
    return true;
#endif
  return haveNoCommonBitsSet(Or->getOperand(0), Or->getOperand(1),
                             Or->getModule()->getDataLayout());
}

// As NVPTX's back end decides it, for a load of a kernel.
bool ptxopt_is_read_only_argument(Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [](const Value *Object) {
    auto *Parameter = dyn_cast<Argument>(Object);
    return Parameter && Parameter->onlyReadsMemory() && Parameter->hasNoAliasAttr();
  });
}

bool ptxopt_is_speculatable(Instruction *I) { return isSafeToSpeculativelyExecute(I); }

bool ptxopt_may_modify(Workspace *W, Instruction *Writer, Instruction *Load) {
  auto &Aliasing = result<AAManager>(W, Load->getFunction());
  return isModSet(Aliasing.getModRefInfo(Writer, MemoryLocation::get(Load)));
}

bool ptxopt_types_differ(Workspace *W, Instruction *A, Instruction *B) {
  Function *F = A->getFunction();
  SimpleAAQueryInfo Query(result<AAManager>(W, F));
  return result<TypeBasedAA>(W, F).alias(MemoryLocation::get(A), MemoryLocation::get(B), Query,
                                         nullptr) == AliasResult::NoAlias;
}

bool ptxopt_scopes_differ(Workspace *W, Instruction *A, Instruction *B) {
  Function *F = A->getFunction();
  SimpleAAQueryInfo Query(result<AAManager>(W, F));
  return result<ScopedNoAliasAA>(W, F).alias(MemoryLocation::get(A), MemoryLocation::get(B), Query,
                                             nullptr) == AliasResult::NoAlias;
}
}
