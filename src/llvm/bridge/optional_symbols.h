// build.rs includes this in every file of the bridge.
//
// In the wrong LLVM, the loader must get as far as the version check in entry.rs. Functions are
// bound lazily, but data cannot be, so the vtables and keys that only some versions have are weak.
asm(".weak _ZTVN4llvm17SimpleCaptureInfoE");
asm(".weak _ZTVN4llvm21SimpleCaptureAnalysisE");
asm(".weak _ZTVN4llvm21DiagnosticInfoGenericE");
asm(".weak _ZN4llvm22UniformityInfoAnalysis3KeyE");
