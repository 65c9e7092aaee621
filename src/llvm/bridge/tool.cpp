// What code generation and the command need, and LLVM's C API lacks.

#include "llvm-c/Core.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

extern "C" {

bool ptxopt_knows_chip(const TargetMachine *Machine, const char *Name) {
  return Machine->getMCSubtargetInfo()->isCPUStringValid(Name);
}

// From 0 to 3.
int ptxopt_machine_level(const TargetMachine *Machine) {
  return static_cast<int>(Machine->getOptLevel());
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
