// What code generation and the command need, and LLVM's C API lacks.

#include "llvm-c/Core.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static void moveDefinitions(Module &From, Module &To) {
  To.getFunctionList().splice(To.end(), From.getFunctionList());
#if LLVM_VERSION_MAJOR >= 17
  for (GlobalVariable &Variable : make_early_inc_range(From.globals())) {
    Variable.removeFromParent();
    To.insertGlobalVariable(&Variable);
  }
  for (GlobalAlias &Alias : make_early_inc_range(From.aliases())) {
    Alias.removeFromParent();
    To.insertAlias(&Alias);
  }
#else
  To.getGlobalList().splice(To.global_end(), From.getGlobalList());
  To.getAliasList().splice(To.alias_end(), From.getAliasList());
#endif
}

extern "C" {

// NVPTX caches `!nvvm.annotations` under the module's address, at the first question about each
// function, and only printing that module clears them. So this prints it, emptied, to nowhere.
void ptxopt_forget_annotations(TargetMachine *Machine, Module *M) {
  Module Aside("", M->getContext());
  moveDefinitions(*M, Aside);
  SmallVector<MDNode *> Units;
  NamedMDNode *DebugInfo = M->getNamedMetadata("llvm.dbg.cu");
  if (DebugInfo) {
    Units.append(DebugInfo->op_begin(), DebugInfo->op_end());
    DebugInfo->clearOperands();
  }
  {
    raw_null_ostream Nowhere;
    legacy::PassManager Passes;
    // The first kind of file is assembly, whose name differs between versions.
    if (!Machine->addPassesToEmitFile(Passes, Nowhere, nullptr, CodeGenFileType{}))
      Passes.run(*M);
  }
  for (MDNode *Unit : Units)
    DebugInfo->addOperand(Unit);
  moveDefinitions(Aside, *M);
}

bool ptxopt_knows_chip(const TargetMachine *Machine, const char *Name) {
  return Machine->getMCSubtargetInfo()->isCPUStringValid(Name);
}

// From 0 to 3.
int ptxopt_machine_level(const TargetMachine *Machine) {
  return static_cast<int>(Machine->getOptLevel());
}

// The only option of code generation that NVPTX heeds and that no function's attributes state.
int ptxopt_machine_fusion(const TargetMachine *Machine) { return Machine->Options.AllowFPOpFusion; }

void ptxopt_set_machine_fusion(TargetMachine *Machine, int Fusion) {
  Machine->Options.AllowFPOpFusion = static_cast<FPOpFusion::FPOpFusionMode>(Fusion);
}

void ptxopt_copy_options(TargetMachine *To, const TargetMachine *From) {
  To->Options = From->Options;
}

// With the order of uses, which steers code generation.
MemoryBuffer *ptxopt_exact_bitcode(const Module *M) {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  WriteBitcodeToFile(*M, Out, /*ShouldPreserveUseListOrder=*/true);
  return MemoryBuffer::getMemBufferCopy(Bytes).release();
}

char *ptxopt_demangle(const char *Symbol) { return LLVMCreateMessage(demangle(Symbol).c_str()); }
}
