//! What the functions of the C, C++ and CUDA libraries do with pointers.
//!
//! A function that is not listed may do anything with what its arguments lead to.

use super::bytes::END;
use crate::launch::api::base_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Keeps no pointer, and neither copies nor changes one in memory.
    Harmless,
    /// Stores a new CUDA allocation through argument 0, and fills other outputs with numbers.
    DeviceAllocation(&'static [Output]),
    HostAllocation {
        is_zeroed: bool,
    },
    HostRelease,
    EndOfLifetime,
    /// Copies to argument 0 from argument `from`. `size` is the argument that gives the length.
    Copy {
        from: usize,
        size: Option<usize>,
        is_certain: bool,
    },
    /// A copy that happens at some later time.
    DeferredCopy {
        from: usize,
    },
    /// Sets as many bytes as argument 2 says, at argument 0, to argument 1.
    Fill {
        is_certain: bool,
    },
    /// Fills its outputs with numbers or handles.
    Outputs(&'static [Output]),
    /// Stores what it reads through each argument after the format.
    Scan {
        format: usize,
    },
    /// Prints the arguments after the format.
    Print {
        format: usize,
    },
    /// Stores a new stream or event through argument 0.
    NewHandle,
    /// Records the event in argument 0 on the stream in argument 1.
    RecordEvent,
    /// Launches the graph in argument 0 into the stream in argument 1.
    LaunchGraph,
    /// Calls argument 1 with argument 2, in the order of the stream in argument 0.
    HostCallback,
    ShareCapture(Sharing),
    /// The two halves of `<<<…>>>`, which pass the stream from the caller to the stub.
    PushConfiguration,
    PopConfiguration,
    Launch,
    /// Calls argument 0 with argument 1 when the program ends.
    AtExit,
    /// Returns more than once, which no path through the caller shows.
    Reentry,
}

/// An argument, and the range of bytes that is written through it.
pub type Output = (usize, i64, i64);

/// A call whose streams, events, graphs and nodes may all belong to one capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharing {
    /// The arguments that are handles.
    pub inputs: &'static [usize],
    pub handles: &'static [Output],
    pub numbers: &'static [Output],
}

const HANDLE: &[Output] = &[(0, 0, 8)];
const INTEGER: &[Output] = &[(0, 0, 4)];

/// Without the suffix that per-thread default streams add.
pub fn plain_name(name: &str) -> &str {
    name.trim_end_matches("_ptsz").trim_end_matches("_ptds")
}

/// Whether a `printf` format may print an address, or store through one.
pub fn uses_addresses(format: &str) -> bool {
    format.split('%').skip(1).any(|conversion| {
        let is_modifier = |c: char| !c.is_ascii_alphabetic() || "hlLqjzZtI".contains(c);
        conversion
            .trim_start_matches(is_modifier)
            .starts_with(['p', 'n'])
    })
}

pub fn effect(name: &str) -> Option<Effect> {
    let copy = |from, size, is_certain| Effect::Copy {
        from,
        size,
        is_certain,
    };
    if let Some(intrinsic) = name.strip_prefix("llvm.") {
        return Some(match intrinsic.split('.').next()? {
            "memcpy" | "memmove" => copy(1, Some(2), true),
            "memset" => Effect::Fill { is_certain: true },
            "lifetime" if intrinsic.starts_with("lifetime.end") => Effect::EndOfLifetime,
            "lifetime" | "dbg" | "assume" | "prefetch" | "invariant" | "objectsize" => {
                Effect::Harmless
            }
            "coro" => Effect::Reentry,
            "eh" if intrinsic.starts_with("eh.sjlj") => Effect::Reentry,
            _ => return None,
        });
    }
    Some(match plain_name(name) {
        "cudaLaunchKernel" => Effect::Launch,
        "cudaMalloc" | "cudaMallocManaged" | "cudaMallocAsync" | "cudaMallocFromPoolAsync" => {
            Effect::DeviceAllocation(&[])
        }
        "cudaMallocPitch" => Effect::DeviceAllocation(&[(1, 0, 8)]),
        "cudaMalloc3D" => Effect::DeviceAllocation(&[(0, 8, 32)]),
        "cudaMemcpy" | "cudaMemcpyToSymbol" | "cudaMemcpyFromSymbol" => copy(1, Some(2), false),
        "cudaMemcpy2D" => copy(2, None, false),
        "cudaMemcpyAsync" | "cudaMemcpyToSymbolAsync" | "cudaMemcpyFromSymbolAsync" => {
            Effect::DeferredCopy { from: 1 }
        }
        "cudaMemcpy2DAsync" => Effect::DeferredCopy { from: 2 },
        "cudaMemsetAsync" | "cudaMemset2D" | "cudaMemset2DAsync" => {
            Effect::DeferredCopy { from: 0 }
        }
        "cudaMemset" => Effect::Fill { is_certain: false },
        "cudaFree"
        | "cudaFreeAsync"
        | "cudaMemPrefetchAsync"
        | "cudaMemPrefetchAsync_v2"
        | "cudaMemAdvise"
        | "cudaMemAdvise_v2"
        | "cudaStreamAttachMemAsync"
        | "cudaFuncSetAttribute"
        | "cudaFuncSetCacheConfig"
        | "cudaFuncSetSharedMemConfig"
        | "__cudaRegisterFunction" => Effect::Harmless,
        "cudaMallocHost"
        | "cudaHostAlloc"
        | "cudaGetSymbolAddress"
        | "cublasCreate_v2"
        | "cusparseCreate"
        | "cudnnCreate"
        | "curandCreateGenerator" => Effect::Outputs(HANDLE),
        "cudaGetDevice"
        | "cudaGetDeviceCount"
        | "cudaDeviceGetAttribute"
        | "cudaEventElapsedTime"
        | "cudaOccupancyMaxActiveBlocksPerMultiprocessor"
        | "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags" => Effect::Outputs(INTEGER),
        "cudaFuncGetAttributes" => Effect::Outputs(&[(0, 0, 1 << 12)]),
        "cudaMemGetInfo" => Effect::Outputs(&[(0, 0, 8), (1, 0, 8)]),
        "__cudaPushCallConfiguration" => Effect::PushConfiguration,
        "__cudaPopCallConfiguration" => Effect::PopConfiguration,
        "gettimeofday" => Effect::Outputs(&[(0, 0, 16), (1, 0, 8)]),
        "clock_gettime" => Effect::Outputs(&[(1, 0, 16)]),
        "memcpy" | "memmove" => copy(1, Some(2), true),
        "memset" => Effect::Fill { is_certain: true },
        "malloc"
        | "aligned_alloc"
        | "_Znwm"
        | "_Znam"
        | "_ZnwmSt11align_val_t"
        | "_ZnamSt11align_val_t" => Effect::HostAllocation { is_zeroed: false },
        "calloc" => Effect::HostAllocation { is_zeroed: true },
        "free"
        | "_ZdlPv"
        | "_ZdaPv"
        | "_ZdlPvm"
        | "_ZdaPvm"
        | "_ZdlPvSt11align_val_t"
        | "_ZdlPvmSt11align_val_t" => Effect::HostRelease,
        "printf" => Effect::Print { format: 0 },
        "fprintf" | "__printf_chk" => Effect::Print { format: 1 },
        "__fprintf_chk" => Effect::Print { format: 2 },
        "scanf" | "__isoc99_scanf" | "__isoc23_scanf" => Effect::Scan { format: 0 },
        "sscanf" | "__isoc99_sscanf" | "__isoc23_sscanf" | "fscanf" | "__isoc99_fscanf"
        | "__isoc23_fscanf" => Effect::Scan { format: 1 },
        "fread" => Effect::Outputs(&[(0, 0, END)]),
        "strcpy" | "strncpy" => copy(1, None, true),
        "fopen" | "fputs" | "perror" | "strlen" | "strcmp" | "strncmp" | "memcmp" | "bcmp"
        | "atoi" | "atol" | "atof" | "puts" => Effect::Harmless,
        "__cxa_atexit" => Effect::AtExit,
        "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp" | "getcontext" | "vfork" => {
            Effect::Reentry
        }
        _ => return effect_on_handles(name),
    })
}

/// The runtime and the driver agree on these functions, but for the prefix.
fn effect_on_handles(name: &str) -> Option<Effect> {
    let share = |inputs, handles, numbers| {
        Effect::ShareCapture(Sharing {
            inputs,
            handles,
            numbers,
        })
    };
    let name = base_name(name);
    Some(
        match name.strip_prefix("cuda").or(name.strip_prefix("cu"))? {
            "EventCreate"
            | "EventCreateWithFlags"
            | "StreamCreate"
            | "StreamCreateWithFlags"
            | "StreamCreateWithPriority" => Effect::NewHandle,
            "EventRecord" | "EventRecordWithFlags" => Effect::RecordEvent,
            "GraphLaunch" => Effect::LaunchGraph,
            "LaunchHostFunc" => Effect::HostCallback,
            "StreamWaitEvent" => share(&[0, 1], &[], &[]),
            "StreamEndCapture" => share(&[0], &[(1, 0, 8)], &[]),
            "GraphClone" | "GraphInstantiate" | "GraphInstantiateWithFlags" => {
                share(&[1], HANDLE, &[])
            }
            "GraphGetNodes" | "GraphGetRootNodes" => share(&[0], &[(1, 0, END)], &[(2, 0, 8)]),
            // Each node takes its kernel and its arguments together, from a launch that was seen.
            "GraphExecUpdate" => share(&[0, 1], &[(2, 8, 24)], &[(2, 0, 4)]),
            _ => return None,
        },
    )
}
