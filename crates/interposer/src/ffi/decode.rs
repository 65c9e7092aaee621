//! Reads the arguments of the program's calls. CUPTI gives them as a C struct, in their order.

use std::ffi::{c_char, c_void};

use ptx_load_opt_protocol::Foreign;

use super::driver::{Context, Function, Stream};
use super::launch::{Config, Launch};
use crate::call::{Allocation, Done, Entering};

pub struct Call<'a> {
    /// Without the suffix for a default stream of each thread.
    name: &'a str,
    has_own_default_stream: bool,
    arguments: *const c_void,
    context: Context,
}

/// The arguments of `cuLaunchKernel`, and of `cuLaunchCooperativeKernel`, which lacks the last.
#[repr(C)]
struct PlainLaunch {
    function: Function,
    grid: [u32; 3],
    block: [u32; 3],
    shared_bytes: u32,
    stream: Stream,
    parameters: *const *const u8,
}

impl<'a> Call<'a> {
    pub fn new(name: &'a str, arguments: *const c_void, context: Context) -> Call<'a> {
        let bare = name.strip_suffix("_ptsz");
        Call {
            name: bare.unwrap_or(name),
            has_own_default_stream: bare.is_some(),
            arguments,
            context,
        }
    }

    /// The argument that starts at this 8-byte word.
    unsafe fn argument<T: Copy>(&self, word: usize) -> T {
        unsafe { *self.arguments.cast::<u64>().add(word).cast() }
    }

    /// What a call that succeeded has stored through an argument.
    unsafe fn output(&self, word: usize) -> u64 {
        unsafe { self.argument::<*const u64>(word).as_ref() }.map_or(0, |&value| value)
    }

    fn stream(&self, given: Stream) -> Stream {
        match self.has_own_default_stream && given == Stream::DEFAULT {
            true => Stream::PER_THREAD,
            false => given,
        }
    }

    /// # Safety
    /// The arguments are those of the function named, and outlive the result. So does `symbol`.
    pub unsafe fn launch(&self, symbol: *const c_char) -> Option<Launch> {
        unsafe {
            let mut launch = match self.name {
                "cuLaunchKernel" | "cuLaunchCooperativeKernel" => {
                    let plain = &*self.arguments.cast::<PlainLaunch>();
                    let config = Config::new(plain.grid, plain.block, plain.shared_bytes);
                    let mut launch = Launch::new(plain.function, config, plain.parameters);
                    launch.stream = plain.stream;
                    match self.name {
                        "cuLaunchKernel" => launch.set_extra(self.argument(7)),
                        _ => launch.set_cooperative(),
                    }
                    launch
                }
                "cuLaunchKernelEx" => {
                    let config = *self.argument::<*const Config>(0).as_ref()?;
                    let mut launch = Launch::new(self.argument(1), config, self.argument(2));
                    launch.set_extra(self.argument(3));
                    launch
                }
                _ => return None,
            };
            launch.stream = self.stream(launch.stream);
            launch.context = self.context;
            launch.set_symbol(symbol);
            Some(launch)
        }
    }

    /// # Safety
    /// The arguments are those of the function named.
    pub unsafe fn entering<'l>(&self, launch: Option<&'l Launch>) -> Entering<'l> {
        if let Some(launch) = launch {
            return Entering::Launch(launch);
        }
        unsafe {
            match self.name {
                "cuGraphLaunch" => {
                    Entering::LaunchGraph(self.context, self.stream(self.argument(1)))
                }
                "cuMemFree_v2" | "cuMemFreeAsync" | "cuMemFreeHost" | "cuMemHostUnregister" => {
                    Entering::Free {
                        address: self.argument(0),
                        bytes: 1,
                    }
                }
                "cuMemUnmap" => Entering::Free {
                    address: self.argument(0),
                    bytes: self.argument(1),
                },
                "cuCtxSynchronize" | "cuCtxSynchronize_v2" | "cuStreamSynchronize" => {
                    Entering::Wait
                }
                "cuEventSynchronize" => Entering::Wait,
                name if name.starts_with("cuStreamBeginCapture") => Entering::BeginCapture,
                name if name.starts_with("cuMemAlloc") || name == "cuMemCreate" => {
                    Entering::Allocate
                }
                name if RELEASING.iter().any(|start| name.starts_with(start)) => Entering::Release,
                _ => Entering::Other,
            }
        }
    }

    /// # Safety
    /// The arguments are those of the function named, which has returned.
    pub unsafe fn done(&self, succeeded: bool) -> Done {
        let allocated = |address, bytes, foreign, stream: Option<Stream>| {
            let stream = stream.map(|stream| self.stream(stream));
            Done::Allocated(Allocation {
                context: self.context,
                address,
                bytes,
                foreign,
                stream,
            })
        };
        unsafe {
            let made =
                |foreign, stream| allocated(self.output(0), self.argument(1), foreign, stream);
            let given = |foreign| allocated(self.argument(0), self.argument(1), foreign, None);
            match self.name {
                // An invalid capture ends with an error.
                "cuStreamEndCapture" => Done::EndedCapture,
                name if name.starts_with("cuStreamBeginCapture") && !succeeded => {
                    Done::EndedCapture
                }
                _ if !succeeded => Done::Other,
                "cuMemAlloc_v2" => made(None, None),
                "cuMemAllocPitch_v2" => {
                    let bytes = self.output(1) * self.argument::<u64>(3);
                    allocated(self.output(0), bytes, None, None)
                }
                "cuMemAllocAsync" => made(None, Some(self.argument(2))),
                "cuMemAllocFromPoolAsync" => made(None, Some(self.argument(3))),
                "cuMemMap" => given(None),
                "cuMemAllocManaged" => made(Some(Foreign::Managed), None),
                "cuMemAllocHost_v2" | "cuMemHostAlloc" => made(Some(Foreign::Mapped), None),
                "cuMemHostRegister" | "cuMemHostRegister_v2" => given(Some(Foreign::Mapped)),
                "cuModuleGetGlobal_v2" | "cuLibraryGetGlobal" => Done::FoundVariable {
                    address: self.output(0),
                    bytes: self.output(1),
                },
                "cuGraphAddMemAllocNode" | "cuGraphicsMapResources" => Done::Borrowed,
                "cuModuleUnload" | "cuLibraryUnload" => Done::Unloaded,
                "cuGraphAddKernelNode" | "cuGraphAddKernelNode_v2" => {
                    // The parameters of a node start with its function.
                    Done::AddedToGraph(*self.argument::<*const Function>(4))
                }
                "cuFuncSetCacheConfig" | "cuKernelSetCacheConfig" => {
                    Done::PreferredCache(self.argument(0), self.argument(1))
                }
                name if SHARING.iter().any(|start| name.starts_with(start)) => Done::Shared,
                _ => Done::Other,
            }
        }
    }
}

const RELEASING: [&str; 3] = [
    "cuCtxDestroy",
    "cuDevicePrimaryCtxRelease",
    "cuDevicePrimaryCtxReset",
];

const SHARING: [&str; 9] = [
    "cuIpcGetMemHandle",
    "cuIpcOpenMemHandle",
    "cuMemExportToShareableHandle",
    "cuMemImportFromShareableHandle",
    "cuMemPoolExportPointer",
    "cuMemPoolImportPointer",
    "cuImportExternalMemory",
    // Libraries call these two before a network card accesses device memory.
    "cuMemGetHandleForAddressRange",
    "cuPointerSetAttribute",
];
