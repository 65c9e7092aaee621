// What the command needs and LLVM's C API lacks.

#include "llvm-c/Core.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

extern "C" {

bool ptxopt_knows_chip(const TargetMachine *Machine, const char *Name) {
  return Machine->getMCSubtargetInfo()->isCPUStringValid(Name);
}

char *ptxopt_demangle(const char *Symbol) { return LLVMCreateMessage(demangle(Symbol).c_str()); }
}
