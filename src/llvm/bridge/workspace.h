#pragma once

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/Analysis/LoopAnalysisManager.h"
#include "llvm/IR/PassManager.h"

// Analysis managers that belong to one run of the plugin. They carry none of the host's
// instrumentation, so -opt-bisect-limit skips a whole stage or none of it.
struct Workspace {
  llvm::LoopAnalysisManager Loops;
  llvm::FunctionAnalysisManager Functions;
  llvm::CGSCCAnalysisManager Cycles;
  llvm::ModuleAnalysisManager Modules;
  // For uniformity alone, which sees the target as uniformity.cpp refines it.
  llvm::FunctionAnalysisManager Lanes;
};

void registerUniformity(Workspace &W);
