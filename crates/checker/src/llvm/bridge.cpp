// What LLVM's C interface lacks: splitting blocks, and running a pipeline with
// a plugin loaded.

#include "llvm-c/Core.h"
#include "llvm-c/TargetMachine.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static char *message(Error Failure) {
  return LLVMCreateMessage(toString(std::move(Failure)).c_str());
}

extern "C" void checker_initialize_host() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
}

extern "C" void checker_split_blocks(LLVMModuleRef M, size_t Longest) {
  for (Function &F : *unwrap(M))
    for (BasicBlock &Block : F) {
      auto At = Block.getFirstNonPHIIt();
      for (size_t Count = 0; Count < Longest && At != Block.end(); ++Count)
        ++At;
      if (At != Block.end())
        Block.splitBasicBlock(At);
    }
}

// Returns an error message, or null. PluginPath may be null.
extern "C" char *checker_run_passes(LLVMModuleRef M, LLVMTargetMachineRef TM, const char *Pipeline,
                                    const char *PluginPath) {
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true; // As clang sets it at -O3.
  PassBuilder Builder(reinterpret_cast<TargetMachine *>(TM), Tuning);
  if (PluginPath) {
    Expected<PassPlugin> Plugin = PassPlugin::Load(PluginPath);
    if (!Plugin)
      return message(Plugin.takeError());
    Plugin->registerPassBuilderCallbacks(Builder);
  }

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);

  ModulePassManager Passes;
  if (Error Failure = Builder.parsePassPipeline(Passes, Pipeline))
    return message(std::move(Failure));
  Passes.run(*unwrap(M), Modules);
  return nullptr;
}
