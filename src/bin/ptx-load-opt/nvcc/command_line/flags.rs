//! Every flag of nvcc 12 and 13, and what becomes of it.

use Key::*;
use Takes::*;

/// Where a command stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Preprocess,
    Dependencies,
    Ptx,
    Cubin,
    Fatbin,
    Object,
    DeviceLink,
    Library,
    Link,
    Run,
}

impl Phase {
    /// Whether it makes one output of all inputs.
    pub fn joins_inputs(self) -> bool {
        use Phase::*;
        matches!(self, DeviceLink | Library | Link | Run)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Stop(Phase),
    RelocatableObject,
    WholeObject,
    UserDependencies,
    WriteDependencies,
    WriteUserDependencies,
    DependencyFile,
    DependencyTarget,
    PhonyTargets,
    Output,
    OutputFolder,
    Language,
    Standard,
    PreInclude,
    Define,
    Undefine,
    Include,
    SystemInclude,
    Library,
    LibraryPath,
    HostCompiler,
    Archiver,
    Runtime,
    DeviceRuntime,
    Shared,
    NoDeviceLink,
    /// A flag for the host compiler, to which the value is appended.
    Host(&'static str),
    HostFlags,
    LinkerFlags,
    ArchiverFlags,
    PtxasFlags,
    NvlinkFlags,
    FatbinaryFlags,
    /// A flag for fatbinary, to which the value is appended.
    Fatbinary(&'static str),
    ForwardToCompiler,
    ForwardToLinker,
    ForwardToBoth,
    Architecture,
    Code,
    GenerateCode,
    Relocatable,
    Entries,
    MaxRegisters,
    DeviceDebug,
    DeviceOptimize,
    LineInfo,
    InlineRemarks,
    FastMath,
    FlushToZero,
    PreciseDivision,
    PreciseRoot,
    Contract,
    Restrict,
    Lambdas,
    RelaxedConstexpr,
    DefaultStream,
    StaticTemplateStubs,
    NoWarnings,
    WarningsAsErrors,
    ResourceUsage,
    Threads,
    Keep,
    KeepFolder,
    DryRun,
    Verbose,
    RunArguments,
    OptionsFile,
    Help,
    /// A question about the toolkit.
    Version,
    ListGpus,
    /// It steers nvcc's own messages or speed, permits what clang permits anyway, or is for Windows.
    NoEffect,
    /// It cannot be honoured, for this reason.
    Refused(&'static str),
    /// The same, unless its value is `false`.
    RefusedIfTrue(&'static str),
    /// No flag of nvcc's.
    Unknown,
    // Ours, which nvcc never sees.
    NoFallback,
    Plan,
    NoPlan,
    PluginOptions,
    WholeProgram,
    NoLaunchSites,
    WorkLimit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Text,
    Number,
    OneOf(&'static [&'static str]),
    /// Values between commas.
    List,
    /// The same, without the quotes that nvcc's shell would remove.
    Paths,
    /// The same, each split into words as that shell would.
    Words,
}

/// The long name, the short name, and what follows.
pub struct Flag(pub &'static str, pub &'static str, pub Takes, pub Key);

/// The short names that their value may follow at once, as in `-lm`.
pub const JOINED: [&str; 7] = ["D", "I", "L", "O", "U", "l", "t"];

const BOOLEAN: Takes = OneOf(&["true", "false"]);
const STANDARDS: Takes = OneOf(&["c++03", "c++11", "c++14", "c++17", "c++20", "c++23"]);
pub const NO_LTO: &str = "only nvcc makes NVIDIA's link-time IR";
const NVCC_ONLY: Key = Refused("clang has nothing like it");
const TOOLKIT: Key = Refused("name the toolkit with CUDA_PATH");

#[rustfmt::skip]
pub const OURS: &[Flag] = &[
    Flag("no-fallback", "", Nothing, NoFallback),
    Flag("plan", "", Text, Plan),
    Flag("no-plan", "", Nothing, NoPlan),
    Flag("options", "", Text, PluginOptions),
    Flag("whole-program", "", Nothing, WholeProgram),
    Flag("no-launch-sites", "", Nothing, NoLaunchSites),
    Flag("work-limit", "", Number, WorkLimit),
];

#[rustfmt::skip]
pub const NVCC: &[Flag] = &[
    // Phases
    Flag("cuda", "cuda", Nothing, Refused("clang does not translate CUDA to C++")),
    Flag("cubin", "cubin", Nothing, Stop(Phase::Cubin)),
    Flag("fatbin", "fatbin", Nothing, Stop(Phase::Fatbin)),
    Flag("ptx", "ptx", Nothing, Stop(Phase::Ptx)),
    Flag("optix-ir", "optix-ir", Nothing, Refused("only nvcc makes OptiX IR")),
    Flag("ltoir", "ltoir", Nothing, Refused(NO_LTO)),
    Flag("preprocess", "E", Nothing, Stop(Phase::Preprocess)),
    Flag("generate-dependencies", "M", Nothing, Stop(Phase::Dependencies)),
    Flag("generate-nonsystem-dependencies", "MM", Nothing, UserDependencies),
    Flag("generate-dependencies-with-compile", "MD", Nothing, WriteDependencies),
    Flag("generate-nonsystem-dependencies-with-compile", "MMD", Nothing, WriteUserDependencies),
    Flag("dependency-output", "MF", Text, DependencyFile),
    Flag("generate-dependency-targets", "MP", Nothing, PhonyTargets),
    Flag("dependency-target-name", "MT", Text, DependencyTarget),
    Flag("compile", "c", Nothing, Stop(Phase::Object)),
    Flag("device-c", "dc", Nothing, RelocatableObject),
    Flag("device-w", "dw", Nothing, WholeObject),
    Flag("device-link", "dlink", Nothing, Stop(Phase::DeviceLink)),
    Flag("link", "link", Nothing, Stop(Phase::Link)),
    Flag("lib", "lib", Nothing, Stop(Phase::Library)),
    Flag("run", "run", Nothing, Stop(Phase::Run)),
    // Files and paths
    Flag("output-file", "o", Text, Output),
    Flag("output-directory", "odir", Text, OutputFolder),
    Flag("pre-include", "include", Paths, PreInclude),
    Flag("objdir-as-tempdir", "objtemp", Nothing, NoEffect),
    Flag("library", "l", Paths, Library),
    Flag("define-macro", "D", List, Define),
    Flag("undefine-macro", "U", List, Undefine),
    Flag("include-path", "I", Paths, Include),
    Flag("system-include", "isystem", Paths, SystemInclude),
    Flag("library-path", "L", Paths, LibraryPath),
    Flag("compiler-bindir", "ccbin", Text, HostCompiler),
    Flag("allow-unsupported-compiler", "allow-unsupported-compiler", Nothing, NoEffect),
    Flag("archiver-binary", "arbin", Text, Archiver),
    Flag("cudart", "cudart", OneOf(&["none", "shared", "static"]), Runtime),
    Flag("cudadevrt", "cudadevrt", OneOf(&["none", "static"]), DeviceRuntime),
    Flag("libdevice-directory", "ldir", Text, TOOLKIT),
    Flag("target-directory", "target-dir", Text, TOOLKIT),
    Flag("dont-use-profile", "noprof", Nothing, TOOLKIT),
    Flag("use-local-env", "use-local-env", Nothing, NoEffect),
    Flag("force-cl-env-setup", "force-cl-env-setup", Nothing, NoEffect),
    Flag("input-drive-prefix", "idp", Text, NoEffect),
    Flag("dependency-drive-prefix", "ddp", Text, NoEffect),
    Flag("drive-prefix", "dp", Text, NoEffect),
    Flag("options-file", "optf", Paths, OptionsFile),
    // The host
    Flag("profile", "pg", Nothing, Host("-pg")),
    Flag("debug", "g", Nothing, Host("-g")),
    Flag("optimize", "O", Number, Host("-O")),
    Flag("ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Number, Host("-ftemplate-backtrace-limit=")),
    Flag("ftemplate-depth", "ftemplate-depth", Number, Host("-ftemplate-depth=")),
    Flag("no-exceptions", "noeh", Nothing, Host("-fno-exceptions")),
    Flag("frandom-seed", "frandom-seed", Text, Host("-frandom-seed=")),
    Flag("shared", "shared", Nothing, Shared),
    Flag("x", "x", OneOf(&["c", "c++", "cu"]), Language),
    Flag("std", "std", STANDARDS, Standard),
    Flag("machine", "m", OneOf(&["64"]), NoEffect),
    Flag("m64", "m64", Nothing, NoEffect),
    Flag("no-align-double", "", Nothing, NoEffect),
    Flag("no-device-link", "nodlink", Nothing, NoDeviceLink),
    Flag("host-linker-script", "hls", Text, Refused("run nvcc itself for this link")),
    Flag("augment-host-linker-script", "aug-hls", Nothing, Refused("run nvcc itself for this link")),
    Flag("host-relocatable-link", "", Nothing, Refused("run nvcc itself for this link")),
    Flag("relocatable-link", "r", Nothing, Refused("run nvcc itself for this link")),
    Flag("relocatable-ptx", "reloc-ptx", Nothing, Refused("run nvcc itself for this link")),
    Flag("qpp-config", "qpp-config", Text, Refused("QNX is not supported")),
    // The language
    Flag("no-host-device-initializer-list", "nohdinitlist", Nothing, NoEffect),
    Flag("no-host-device-move-forward", "nohdmoveforward", Nothing, NoEffect),
    Flag("expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing, RelaxedConstexpr),
    Flag("extended-lambda", "extended-lambda", Nothing, Lambdas),
    Flag("expt-extended-lambda", "expt-extended-lambda", Nothing, Lambdas),
    Flag("default-stream", "default-stream", OneOf(&["legacy", "null", "per-thread"]), DefaultStream),
    Flag("static-global-template-stub", "static-global-template-stub", BOOLEAN, StaticTemplateStubs),
    Flag("device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", BOOLEAN, RefusedIfTrue("use -Xcompiler -fvisibility=hidden")),
    // Other tools
    Flag("compiler-options", "Xcompiler", Words, HostFlags),
    Flag("linker-options", "Xlinker", Words, LinkerFlags),
    Flag("archive-options", "Xarchive", Words, ArchiverFlags),
    Flag("ptxas-options", "Xptxas", Words, PtxasFlags),
    Flag("nvlink-options", "Xnvlink", Words, NvlinkFlags),
    Flag("fatbin-options", "Xfatbin", Words, FatbinaryFlags),
    Flag("cudafe-options", "Xcudafe", Words, NoEffect),
    Flag("cicc-options", "Xcicc", Words, Refused("clang takes the place of cicc")),
    Flag("forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Nothing, ForwardToCompiler),
    Flag("forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Nothing, ForwardToLinker),
    Flag("forward-unknown-opts", "forward-unknown-opts", Nothing, ForwardToBoth),
    Flag("no-compress", "no-compress", Nothing, Fatbinary("-compress=false")),
    Flag("compress-mode", "compress-mode", Text, Fatbinary("--compress-mode=")),
    // Device code
    Flag("gpu-architecture", "arch", Text, Architecture),
    Flag("gpu-code", "code", Text, Code),
    Flag("generate-code", "gencode", Text, GenerateCode),
    Flag("relocatable-device-code", "rdc", BOOLEAN, Relocatable),
    Flag("entries", "e", List, Entries),
    Flag("maxrregcount", "maxrregcount", Number, MaxRegisters),
    Flag("device-debug", "G", Nothing, DeviceDebug),
    Flag("dopt", "dopt", OneOf(&["on"]), DeviceOptimize),
    Flag("generate-line-info", "lineinfo", Nothing, LineInfo),
    Flag("optimization-info", "opt-info", OneOf(&["inline"]), InlineRemarks),
    Flag("use_fast_math", "use_fast_math", Nothing, FastMath),
    Flag("ftz", "ftz", BOOLEAN, FlushToZero),
    Flag("prec-div", "prec-div", BOOLEAN, PreciseDivision),
    Flag("prec-sqrt", "prec-sqrt", BOOLEAN, PreciseRoot),
    Flag("fmad", "fmad", BOOLEAN, Contract),
    Flag("restrict", "restrict", Nothing, Restrict),
    Flag("extra-device-vectorization", "extra-device-vectorization", Nothing, NoEffect),
    Flag("Ofast-compile", "Ofc", OneOf(&["0", "min", "mid", "max"]), NoEffect),
    Flag("source-in-ptx", "src-in-ptx", Nothing, NoEffect),
    Flag("keep-device-functions", "keep-device-functions", Nothing, NoEffect),
    Flag("dlink-time-opt", "dlto", Nothing, Refused(NO_LTO)),
    Flag("lto", "lto", Nothing, Refused(NO_LTO)),
    Flag("gen-opt-lto", "gen-opt-lto", Nothing, Refused(NO_LTO)),
    Flag("split-compile-extended", "split-compile-extended", Number, NoEffect),
    Flag("extensible-whole-program", "ewp", Nothing, NVCC_ONLY),
    Flag("compile-as-tools-patch", "astoolspatch", Nothing, NVCC_ONLY),
    Flag("jump-table-density", "jtd", Number, NVCC_ONLY),
    Flag("sanitize", "sanitize", Text, NVCC_ONLY),
    Flag("fdevice-sanitize", "fdevice-sanitize", Text, NVCC_ONLY),
    Flag("fdevice-syntax-only", "fdevice-syntax-only", Nothing, NVCC_ONLY),
    Flag("fdevice-time-trace", "fdevice-time-trace", Text, NVCC_ONLY),
    Flag("device-stack-protector", "device-stack-protector", BOOLEAN, RefusedIfTrue("clang has nothing like it")),
    // Messages
    Flag("disable-warnings", "w", Nothing, NoWarnings),
    Flag("Werror", "Werror", List, WarningsAsErrors),
    Flag("Wreorder", "Wreorder", Nothing, Host("-Wreorder")),
    Flag("Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing, Host("-Wno-deprecated-declarations")),
    Flag("Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, NoEffect),
    Flag("Wdefault-stream-launch", "Wdefault-stream-launch", Nothing, NoEffect),
    Flag("Wmissing-launch-bounds", "Wmissing-launch-bounds", Nothing, NoEffect),
    Flag("Wext-lambda-captures-this", "Wext-lambda-captures-this", Nothing, NoEffect),
    Flag("display-error-number", "err-no", Nothing, NoEffect),
    Flag("no-display-error-number", "no-err-no", Nothing, NoEffect),
    Flag("diag-error", "diag-error", List, NoEffect),
    Flag("diag-suppress", "diag-suppress", List, NoEffect),
    Flag("diag-warn", "diag-warn", List, NoEffect),
    Flag("brief-diagnostics", "brief-diag", BOOLEAN, NoEffect),
    Flag("resource-usage", "res-usage", Nothing, ResourceUsage),
    // The driver
    Flag("dryrun", "dryrun", Nothing, DryRun),
    Flag("verbose", "v", Nothing, Verbose),
    Flag("threads", "t", Number, Threads),
    Flag("split-compile", "split-compile", Number, NoEffect),
    Flag("jobserver", "jobserver", Nothing, NoEffect),
    Flag("keep", "keep", Nothing, Keep),
    Flag("save-temps", "save-temps", Nothing, Keep),
    Flag("keep-dir", "keep-dir", Text, KeepFolder),
    Flag("clean-targets", "clean", Nothing, Refused("the intermediate files are not nvcc's")),
    Flag("time", "time", Text, Refused("the steps are not nvcc's")),
    Flag("run-args", "run-args", Words, RunArguments),
    Flag("list-gpu-code", "code-ls", Nothing, ListGpus),
    Flag("list-gpu-arch", "arch-ls", Nothing, ListGpus),
    Flag("version", "V", Nothing, Version),
    Flag("help", "h", Nothing, Help),
];
