// Registers the passes with the host's PassBuilder. Each one hands its module to Rust.

#include "llvm/Config/llvm-config.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

// Defined in entry.rs.
extern "C" bool ptxopt_run_pass(Module *M, TargetMachine *Machine, const char *Name,
                                const char *Flag, const char *Parameters);
extern "C" void ptxopt_require_matching_host();

namespace {

struct Stage {
  const char *Name;
  const char *Class;
};

constexpr Stage Stages[] = {
    {"ptx-load-opt", "PtxLoadOptPass"},
    {"ptx-repair-args", "PtxRepairArgsPass"},
    {"ptx-infer-args", "PtxInferArgsPass"},
    {"ptx-guard", "PtxGuardPass"},
    {"ptx-tag-loads", "PtxTagLoadsPass"},
    {"ptx-widen-loads", "PtxWidenLoadsPass"},
    {"print<ptx-memory>", "PtxMemoryPrinterPass"},
    {"ptx-launch-facts", "PtxLaunchFactsPass"},
    {"ptx-unoptimized", "PtxUnoptimizedPass"},
    {"print<ptx-plan>", "PtxPlanPrinterPass"},
};
constexpr size_t Everything = 0, Repair = 1, Unoptimized = 8;

// PassBuilder has no accessor for its TargetMachine, but an explicit instantiation may name it.
TargetMachine *machineOf(PassBuilder &Builder);
template <TargetMachine *PassBuilder::*Member> struct MachineAccess {
  friend TargetMachine *machineOf(PassBuilder &Builder) { return Builder.*Member; }
};
template struct MachineAccess<&PassBuilder::TM>;

// The first thing that runs. Another LLVM would hang or crash on registering the option below.
[[maybe_unused]] const bool HostMatches = (ptxopt_require_matching_host(), true);

// Written once, while the host parses its command line.
const cl::opt<std::string> *const OptionsFlag = new cl::opt<std::string>(
    "ptx-load-opt", cl::value_desc("a;b"), cl::desc("Options of the ptx-load-opt plugin"));

template <size_t Index> struct StagePass : PassInfoMixin<StagePass<Index>> {
  TargetMachine *Machine;
  std::string Parameters;

  explicit StagePass(TargetMachine *Machine, StringRef Parameters = "")
      : Machine(Machine), Parameters(Parameters.str()) {}

  static StringRef name() { return Stages[Index].Class; }

  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)>) {
    Out << Stages[Index].Name;
    if (!Parameters.empty())
      Out << '<' << Parameters << '>';
  }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    bool Changed =
        ptxopt_run_pass(&M, Machine, Stages[Index].Name, OptionsFlag->c_str(), Parameters.c_str());
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

template <size_t Index> void registerStage(PassBuilder &Builder) {
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    Callbacks->addClassToPassName(Stages[Index].Class, Stages[Index].Name);
  Builder.registerPipelineParsingCallback(
      [Machine = machineOf(Builder)](StringRef Text, ModulePassManager &Passes,
                                     ArrayRef<PassBuilder::PipelineElement>) {
        if (!Text.consume_front(Stages[Index].Name))
          return false;
        if (!Text.empty() && !(Text.consume_front("<") && Text.consume_back(">")))
          return false;
        Passes.addPass(StagePass<Index>(Machine, Text));
        return true;
      });
  if constexpr (Index + 1 < std::size(Stages))
    registerStage<Index + 1>(Builder);
}

// LLVM 20 and later say which LTO phase a pipeline is for.
[[maybe_unused]] bool isPreLink() { return false; }
[[maybe_unused]] bool isPreLink(ThinOrFullLTOPhase Phase) {
  return Phase == ThinOrFullLTOPhase::ThinLTOPreLink || Phase == ThinOrFullLTOPhase::FullLTOPreLink;
}

} // namespace

extern "C" void ptxopt_register(PassBuilder &Builder) {
  registerStage<0>(Builder);
  TargetMachine *Machine = machineOf(Builder);

  // A false `noalias` must go before any pass exploits it.
  auto Early = [=](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
    if (Level != OptimizationLevel::O0)
      Passes.addPass(StagePass<Repair>(Machine));
  };
  Builder.registerPipelineEarlySimplificationEPCallback(Early);
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(Early);

  // Everything else runs last, where no later pass can merge a fast copy with its fallback.
  auto Last = [=](ModulePassManager &Passes, OptimizationLevel Level, auto... Phase) {
    if (Level == OptimizationLevel::O0)
      Passes.addPass(StagePass<Unoptimized>(Machine));
    else if (!isPreLink(Phase...))
      Passes.addPass(StagePass<Everything>(Machine));
  };
  Builder.registerOptimizerLastEPCallback(Last);
  Builder.registerFullLinkTimeOptimizationLastEPCallback(Last);
}
