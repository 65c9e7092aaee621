//! clang's command for each side of a CUDA file, such that the source means what it does to nvcc.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use ptx_load_opt::llvm::MAJOR;
use ptx_load_opt_timer::files;

use super::command_line::{CommandLine, Key};
use super::gpus::Gpu;
use super::{Build, host, openmp};
use crate::input::tools;

/// How the host compiler's flags start if they steer its code, and so must not reach the device's.
/// Any other flag may change what the source means, and goes to both.
const HOST_ONLY: &[&str] = &[
    "-O",
    "-g",
    "-pg",
    "-W",
    "-pedantic",
    "-ffast-math",
    "-fno-fast-math",
    "-ffp-",
    "-funsafe-math",
    "-ffinite-math",
    "-fassociative-math",
    "-freciprocal-math",
    "-fno-signed-zeros",
    "-fno-honor-",
    "-fapprox-func",
    "-frounding-math",
    "-ftrapping-math",
    "-fdenormal-fp-math",
    "-fcx-",
    "-fsanitize",
    "-fstack-",
    "-fcf-protection",
    "-finstrument-",
    "-ftrapv",
    "-fno-inline",
    "-fno-unroll-loops",
    "-fno-builtin",
    "-fno-tree-",
    "-fno-vectorize",
    "-mcmodel",
    "-fopenmp-simd",
];

/// These need GCC's own run-time support in an object that clang makes.
const GCC_ONLY: [&str; 4] = ["--coverage", "-coverage", "-fprofile-", "-ftest-coverage"];

/// What GCC or nvcc accept, and clang by default does not.
const LENIENCE: [&str; 10] = [
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
    "-Wno-unused-command-line-argument",
    "-Wno-unknown-cuda-version",
    "-Wno-unknown-pragmas",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-vla-cxx-extension",
    "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw",
];

/// Before LLVM 20, the plugin's warnings arrive as those of inline assembly.
pub const ONLY_PLUGIN_WARNINGS: [&str; 3] = ["-Wno-everything", "-Wbackend-plugin", "-Winline-asm"];

/// The functions that `-use_fast_math` replaces by their intrinsics.
const FAST_FUNCTIONS: [&str; 10] = [
    "sinf", "cosf", "tanf", "sincosf", "logf", "log2f", "log10f", "expf", "exp10f", "powf",
];

/// The first LLVM that can tell libdevice which square root to take.
const SETS_REFLECTION: u32 = 21;

pub struct Clang<'b> {
    build: &'b Build,
    program: PathBuf,
    /// For the front end on both sides.
    shared: Vec<String>,
    host_flags: Vec<String>,
}

/// How single precision is computed on the device.
struct Math {
    is_fast: bool,
    flushes: bool,
    is_division_precise: bool,
    is_root_precise: bool,
}

impl Math {
    fn of(line: &CommandLine) -> Math {
        let is_fast = line.has(Key::FastMath);
        Math {
            is_fast,
            flushes: line.boolean(Key::FlushToZero).unwrap_or(is_fast),
            is_division_precise: line.boolean(Key::PreciseDivision).unwrap_or(!is_fast),
            is_root_precise: line.boolean(Key::PreciseRoot).unwrap_or(!is_fast),
        }
    }

    fn clang_flags(&self) -> Vec<String> {
        let replace = |name: &str, by: &str| format!("-D__nv_{name}=__nv_{by}");
        let mut flags = Vec::new();
        if self.flushes {
            flags.push("-fgpu-flush-denormals-to-zero".into());
        }
        if self.is_fast {
            flags.extend(FAST_FUNCTIONS.map(|name| replace(name, &format!("fast_{name}"))));
        }
        if self.is_root_precise && MAJOR < SETS_REFLECTION {
            flags.push(replace("sqrtf", "fsqrt_rn"));
        }
        flags
    }
}

/// What LLVM needs for device code. Left alone, clang's `sqrtf` is approximate.
pub fn llvm_flags(line: &CommandLine) -> Vec<&'static str> {
    let math = Math::of(line);
    let division = match math.is_fast {
        true => "-nvptx-prec-divf32=0",
        false => "-nvptx-prec-divf32=1",
    };
    let root = match math.is_root_precise {
        true => (MAJOR >= SETS_REFLECTION).then_some("-nvvm-reflect-add=__CUDA_PREC_SQRT=1"),
        false => Some("-nvptx-prec-sqrtf32=0"),
    };
    let division = (!math.is_division_precise).then_some(division);
    division.into_iter().chain(root).collect()
}

fn starts_with_any(flag: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| flag.starts_with(start))
}

/// Writes the prelude, and stand-ins that are found only where the real header is missing.
fn write_headers(folder: &Path) -> Result<()> {
    let headers = [
        ("prelude.h", include_str!("prelude.h").to_owned()),
        // clang includes this of its own accord, so it would need cuRAND for every file.
        ("curand_mtgp32_kernel.h", String::new()),
        ("omp.h", openmp::header()),
    ];
    let write = |(name, text): &(&str, String)| files::write(&folder.join(name), text.as_bytes());
    headers.iter().try_for_each(write)
}

impl<'b> Clang<'b> {
    pub fn new(build: &'b Build) -> Result<Clang<'b>> {
        let Build { line, toolkit, .. } = build;
        let program = tools::find("clang", "PTX_LOAD_OPT_CLANG", &format!("clang-{MAJOR}"))?;
        let mut host_flags = line.host_flags();
        if let Some(flag) = (host_flags.iter()).find(|flag| starts_with_any(flag, &GCC_ONLY)) {
            bail!("{flag} cannot be honoured: clang compiles the host code of CUDA files");
        }
        // GCC links, and cannot read the bitcode that -flto would leave in the object.
        host_flags.retain(|flag| !flag.starts_with("-flto"));

        let headers = build.steps.folder("include")?;
        write_headers(&headers)?;
        let headers = headers.display();
        let numbers = build
            .targets
            .keys()
            .map(|gpu| (gpu.number * 10).to_string());
        let mut numbers: Vec<String> = numbers.collect();
        numbers.dedup();
        let mut shared = vec![
            format!("--cuda-path={}", toolkit.root.display()),
            // Its objects are not ones that nvlink or a plain linker can use.
            "--no-offload-new-driver".into(),
            format!("-idirafter{headers}"),
            format!("--include={headers}/prelude.h"),
            format!("-ffile-prefix-map={headers}=ptx-load-opt"),
            format!("-D__PTX_LOAD_OPT_ARCH_LIST={}", numbers.join(",")),
        ];
        let version = ["MAJOR", "MINOR", "BUILD"].into_iter().zip(toolkit.version);
        shared.extend(version.map(|(part, number)| format!("-D__CUDACC_VER_{part}__={number}")));
        let conditional = [
            (line.is_relocatable(), "-fgpu-rdc"),
            (line.is_relocatable(), "-D__CUDACC_RDC__"),
            (line.has(Key::Lambdas), "-D__CUDACC_EXTENDED_LAMBDA__"),
            (
                line.has(Key::RelaxedConstexpr),
                "-D__CUDACC_RELAXED_CONSTEXPR__",
            ),
            (!line.optimizes_device(), "-D__CUDACC_DEBUG__"),
            // Later ones mangle some templates as GCC 13 and nvcc do not.
            (MAJOR >= 18, "-fclang-abi-compat=17"),
            // In GNU mode libstdc++ uses __float128, which earlier ones refuse on the device.
            (MAJOR < 20, "-std=c++17"),
        ];
        shared.extend(super::chosen(conditional));
        shared.extend(host::installation_flag(line)?);
        shared.extend(line.last(Key::Standard).map(|name| format!("-std={name}")));
        shared.extend(line.preprocessor_flags());
        shared.extend(toolkit.include_flags());
        Ok(Clang {
            build,
            program: program.get_program().into(),
            shared,
            host_flags,
        })
    }

    fn command(&self) -> Command {
        let mut clang = Command::new(&self.program);
        clang.arg("--driver-mode=g++");
        clang
    }

    fn front_end(&self, side: &str, gpu: Gpu) -> Command {
        let mut clang = self.command();
        clang.args(["-x", "cuda", side, &format!("--offload-arch=sm_{gpu}")]);
        clang.args(&self.shared);
        clang
    }

    /// Lacks the phase, the input and the output.
    pub fn host(&self) -> Command {
        let mut clang = self.front_end("--cuda-host-only", self.build.oldest_gpu());
        clang.args(&self.host_flags).args(LENIENCE);
        clang
    }

    /// The same for the host's IR, as `host` leaves it under `-disable-llvm-passes`.
    pub fn host_back_end(&self) -> Command {
        let mut clang = self.command();
        clang.args(&self.host_flags).args(["-w", "-x", "ir"]);
        clang
    }

    /// Lacks the phase, the input, the output and the plugin.
    pub fn device(&self, gpu: Gpu) -> Command {
        let line = &self.build.line;
        let mut clang = self.front_end("--cuda-device-only", gpu);
        let is_shared =
            |flag: &&String| !starts_with_any(flag, HOST_ONLY) || flag.starts_with("-Wp,");
        clang.args(self.host_flags.iter().filter(is_shared));
        // The host's pass has warned about the same source.
        clang.args(ONLY_PLUGIN_WARNINGS);
        clang.args(super::chosen([
            (line.optimizes_device(), "-O3"),
            (!line.optimizes_device(), "-g"),
            (line.has_line_info(), "-gline-directives-only"),
            (
                line.boolean(Key::Contract) == Some(false),
                "-ffp-contract=off",
            ),
            (line.has(Key::InlineRemarks), "-Rpass=inline"),
        ]));
        let feature_sets: &[&str] = match gpu.suffix {
            Some('a') => &["SPECIFIC", "FAMILY_SPECIFIC"],
            Some(_) => &["FAMILY_SPECIFIC"],
            None => &[],
        };
        clang.args(
            feature_sets
                .iter()
                .map(|set| format!("-D__CUDA_ARCH_{set}__={}0", gpu.number)),
        );
        clang.args(Math::of(line).clang_flags());
        clang.args(
            llvm_flags(line)
                .into_iter()
                .flat_map(|flag| ["-mllvm", flag]),
        );
        clang
    }
}
