// Views and edits of debug info that LLVM's C API lacks in at least one supported version.

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

// As `Fields` in debug_info.rs. What a node lacks is zero.
struct Fields {
  const char *Name;
  size_t NameLength;
  uint64_t OffsetBits, SizeBits;
  // A variable's number among the parameters, from one; or the length of an array's dimension.
  uint64_t Number;
  DINode *Type;
  DIFile *File;
  unsigned Line, Tag;
  bool IsStatic;
};

extern "C" {

void ptxopt_debug_fields(DINode *Node, Fields *Out) {
  *Out = {};
  Out->Tag = Node->getTag();
  auto Named = [&](auto *Of) {
    Out->Name = Of->getName().data();
    Out->NameLength = Of->getName().size();
    Out->File = Of->getFile();
    Out->Line = Of->getLine();
  };
  if (auto *Type = dyn_cast<DIType>(Node)) {
    Named(Type);
    Out->OffsetBits = Type->getOffsetInBits();
    Out->SizeBits = Type->getSizeInBits();
    Out->IsStatic = Type->isStaticMember();
    if (auto *Derived = dyn_cast<DIDerivedType>(Type))
      Out->Type = Derived->getBaseType();
    if (auto *Composite = dyn_cast<DICompositeType>(Type))
      Out->Type = Composite->getBaseType();
  } else if (auto *Variable = dyn_cast<DILocalVariable>(Node)) {
    Named(Variable);
    Out->Number = Variable->getArg();
    Out->Type = Variable->getType();
  } else if (auto *Subprogram = dyn_cast<DISubprogram>(Node)) {
    Named(Subprogram);
  } else if (auto *Dimension = dyn_cast<DISubrange>(Node)) {
    if (auto *Count = mdconst::dyn_extract_or_null<ConstantInt>(Dimension->getRawCountNode()))
      Out->Number = std::max<int64_t>(Count->getSExtValue(), 0);
  }
}

// The members of a type, or the variables of a function.
Metadata *ptxopt_debug_child(DINode *Node, unsigned Index, unsigned *Count) {
  Metadata *List = nullptr;
  if (auto *Composite = dyn_cast<DICompositeType>(Node))
    List = Composite->getRawElements();
  if (auto *Subprogram = dyn_cast<DISubprogram>(Node))
    List = Subprogram->getRawRetainedNodes();
  auto *Children = dyn_cast_or_null<MDTuple>(List);
  *Count = Children ? Children->getNumOperands() : 0;
  return Index < *Count ? dyn_cast_or_null<DINode>(Children->getOperand(Index)) : nullptr;
}

DIFile *ptxopt_unit_file(DILocation *At) {
  DICompileUnit *Unit = At->getInlinedAtScope()->getSubprogram()->getUnit();
  return Unit ? Unit->getFile() : nullptr;
}

// Leaves what clang keeps for `-Rpass`: locations, of which the back end writes nothing.
void ptxopt_keep_only_locations(Module *M) {
  stripNonLineTableDebugInfo(*M);
  DebugInfoFinder Found;
  Found.processModule(*M);
  if (NamedMDNode *Units = M->getNamedMetadata("llvm.dbg.cu"))
    Units->eraseFromParent();
  DenseMap<DICompileUnit *, DICompileUnit *> Silent;
  for (DICompileUnit *Unit : Found.compile_units())
    Silent[Unit] = DIBuilder(*M).createCompileUnit(Unit->getSourceLanguage(), Unit->getFile(), "",
                                                   true, "", 0, "", DICompileUnit::NoDebug);
  for (DISubprogram *Subprogram : Found.subprograms())
    if (Subprogram->getUnit())
      Subprogram->replaceUnit(Silent[Subprogram->getUnit()]);
}
}
