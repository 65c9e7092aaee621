// Sets a function's body aside, so that it can come back exactly as it was.

#include "llvm/IR/Function.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

static void moveBody(Function *From, Function *To) {
  To->splice(To->end(), From);
  for (Argument &Old : From->args())
    Old.replaceAllUsesWith(To->getArg(Old.getArgNo()));
  To->setAttributes(From->getAttributes());
}

extern "C" {

// The original instructions go to a function outside the module, and `F` gets copies. The order
// of uses steers code generation, and only the originals have it.
Function *ptxopt_snapshot_take(Function *F) {
  Function *Saved = Function::Create(F->getFunctionType(), F->getLinkage(), F->getAddressSpace());
  moveBody(F, Saved);
  ValueToValueMapTy Map;
  for (Argument &Old : Saved->args())
    Map[&Old] = F->getArg(Old.getArgNo());
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock &Block : *Saved) {
    Copies.push_back(CloneBasicBlock(&Block, Map, "", F));
    Map[&Block] = Copies.back();
  }
  remapInstructionsInBlocks(Copies, Map);
  return Saved;
}

void ptxopt_snapshot_restore(Function *Saved, Function *F) {
  for (BasicBlock &Block : *F)
    Block.dropAllReferences();
  F->erase(F->begin(), F->end());
  moveBody(Saved, F);
}

void ptxopt_snapshot_free(Function *Saved) { delete Saved; }
}
