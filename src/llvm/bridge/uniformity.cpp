// LLVM's uniformity analysis: which values all lanes of a warp agree on.

#include "workspace.h"

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR < 17

// LLVM 16 has only a first draft of it.
void registerUniformity(Workspace &) {}
extern "C" bool ptxopt_is_uniform(Workspace *, llvm::Function *, llvm::Value *) { return false; }

#else

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace {

bool isSource(const TargetTransformInfo &Target, const Value *V) {
#if LLVM_VERSION_MAJOR >= 22
  return Target.getInstructionUniformity(V) == InstructionUniformity::NeverUniform;
#else
  return Target.isSourceOfDivergence(V);
#endif
}

bool followsOperands(const IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::nvvm_read_ptx_sreg_ntid_x:
  case Intrinsic::nvvm_read_ptx_sreg_ntid_y:
  case Intrinsic::nvvm_read_ptx_sreg_ntid_z:
  case Intrinsic::nvvm_read_ptx_sreg_ctaid_x:
  case Intrinsic::nvvm_read_ptx_sreg_ctaid_y:
  case Intrinsic::nvvm_read_ptx_sreg_ctaid_z:
  case Intrinsic::nvvm_read_ptx_sreg_nctaid_x:
  case Intrinsic::nvvm_read_ptx_sreg_nctaid_y:
  case Intrinsic::nvvm_read_ptx_sreg_nctaid_z:
  case Intrinsic::nvvm_read_ptx_sreg_warpsize:
    return true;
  default:
    return !Call.getCalledFunction()->isTargetIntrinsic() && !Call.mayReadOrWriteMemory() &&
           !Call.isConvergent();
  }
}

// NVPTX counts every call as divergent, `blockIdx` too, and every load through a generic pointer,
// which a kernel's arguments still are when the plugin runs. This takes both back where it can.
struct RefinedTarget : TargetTransformInfoImplCRTPBase<RefinedTarget> {
  const TargetTransformInfo *Target;

  RefinedTarget(const DataLayout &Layout, const TargetTransformInfo &Target)
      : TargetTransformInfoImplCRTPBase(Layout), Target(&Target) {}

  bool isSameMemoryForAllLanes(const Value *Object) const {
    auto *Parameter = dyn_cast<Argument>(Object);
    if (!Parameter)
      return isa<GlobalVariable>(Object) && !isLocal(Object);
    return !isSource(*Target, Parameter) && !isLocal(Parameter) &&
           (!Parameter->hasByValAttr() || Parameter->onlyReadsMemory());
  }

  static bool isLocal(const Value *Object) {
    constexpr unsigned Local = 5;
    return Object->getType()->getPointerAddressSpace() == Local;
  }

  bool isSourceOfDivergence(const Value *V) const {
    if (auto *Call = dyn_cast<IntrinsicInst>(V); Call && followsOperands(*Call))
      return false;
    if (auto *Load = dyn_cast<LoadInst>(V))
      return !Load->isSimple() ||
             (isSource(*Target, Load) &&
              !isSameMemoryForAllLanes(getUnderlyingObject(Load->getPointerOperand())));
    return isSource(*Target, V);
  }

#if LLVM_VERSION_MAJOR >= 22
  InstructionUniformity getInstructionUniformity(const Value *V) const override {
    return isSourceOfDivergence(V) ? InstructionUniformity::NeverUniform
                                   : InstructionUniformity::Default;
  }
#endif

  bool hasBranchDivergence(const Function * = nullptr) const { return true; }
};

} // namespace

void registerUniformity(Workspace &W) {
  auto Refine = [&W](const Function &F) {
    auto &Target = W.Functions.getResult<TargetIRAnalysis>(const_cast<Function &>(F));
    const DataLayout &Layout = F.getParent()->getDataLayout();
#if LLVM_VERSION_MAJOR >= 21
    return TargetTransformInfo(std::make_unique<RefinedTarget>(Layout, Target));
#else
    return TargetTransformInfo(RefinedTarget(Layout, Target));
#endif
  };
  W.Lanes.registerPass([&] { return TargetIRAnalysis(Refine); });
  W.Lanes.registerPass([] { return PassInstrumentationAnalysis(); });
  W.Lanes.registerPass([] { return DominatorTreeAnalysis(); });
  W.Lanes.registerPass([] { return CycleAnalysis(); });
  W.Lanes.registerPass([] { return UniformityInfoAnalysis(); });
}

extern "C" bool ptxopt_is_uniform(Workspace *W, Function *F, Value *V) {
  // With no target, nothing is a source of divergence, and all would seem uniform.
  return W->Functions.getResult<TargetIRAnalysis>(*F).hasBranchDivergence(F) &&
         W->Lanes.getResult<UniformityInfoAnalysis>(*F).isUniform(V);
}

#endif
