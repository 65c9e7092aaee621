// Owns the analysis managers and runs LLVM's own passes on a function.

#include "workspace.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace {
// The registered analyses refer to the builder, so it lives as long as they do.
struct BuiltWorkspace {
  PassBuilder Builder;
  Workspace Managers;
};
} // namespace

extern "C" {

// `Machine` may be null.
BuiltWorkspace *ptxopt_workspace_new(TargetMachine *Machine, Workspace **Managers) {
  auto *Built = new BuiltWorkspace{PassBuilder(Machine), {}};
  Workspace &W = Built->Managers;
  Built->Builder.registerModuleAnalyses(W.Modules);
  Built->Builder.registerCGSCCAnalyses(W.Cycles);
  Built->Builder.registerFunctionAnalyses(W.Functions);
  Built->Builder.registerLoopAnalyses(W.Loops);
  Built->Builder.crossRegisterProxies(W.Loops, W.Functions, W.Cycles, W.Modules);
  registerUniformity(W);
  *Managers = &W;
  return Built;
}

void ptxopt_workspace_free(BuiltWorkspace *Built) { delete Built; }

void ptxopt_forget(Workspace *W, Function *F) {
  W->Lanes.clear(*F, F->getName());
  W->Functions.clear(*F, F->getName());
}

bool ptxopt_run_passes(BuiltWorkspace *Built, Function *F, const char *Pipeline) {
  FunctionPassManager Passes;
  if (Error Failure = Built->Builder.parsePassPipeline(Passes, Pipeline)) {
    consumeError(std::move(Failure));
    return false;
  }
  Passes.run(*F, Built->Managers.Functions);
  return true;
}

// Runs the pipeline on a new clone of `F`, and returns that, or null if LLVM does not know the
// pipeline. Each of `Values` becomes what is left of it in the clone, or null.
Function *ptxopt_run_passes_on_clone(BuiltWorkspace *Built, Function *F, const char *Pipeline,
                                     Value **Values, size_t Count) {
  ValueToValueMapTy Map;
  Function *Clone = CloneFunction(F, Map);
  // The host must hear no remarks about the clone, and none is as hot as this.
  LLVMContext &Context = F->getContext();
  std::optional<uint64_t> Threshold;
  if (!Context.isDiagnosticsHotnessThresholdSetFromPSI())
    Threshold = Context.getDiagnosticsHotnessThreshold();
  Context.setDiagnosticsHotnessThreshold(UINT64_MAX);
  bool IsKnown = ptxopt_run_passes(Built, Clone, Pipeline);
  Context.setDiagnosticsHotnessThreshold(Threshold);
  if (!IsKnown)
    return nullptr;
  for (Value *&Each : MutableArrayRef(Values, Count))
    Each = Each ? Map.lookup(Each) : nullptr;
  return Clone;
}
}
