//! The driver that the program has loaded, as far as the interposer calls it.
//!
//! Handles are plain values, since most are the program's. The driver checks them, and the host
//! never dereferences a device address. Calls act on the thread's current context.

use std::error::Error as _;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fmt;
use std::ptr::null;
use std::sync::OnceLock;

use libloading::Library;

use super::launch::Config;

const NOT_READY: c_int = 600;
const NOT_SUPPORTED: c_int = 801;

macro_rules! handles {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(usize);
    )*};
}
handles!(Context, Stream, Event, Module, Function);

macro_rules! functions {
    ($($name:ident($($argument:ty),*);)*) => {
        /// An old driver lacks some.
        #[allow(non_snake_case)]
        pub(super) struct Functions {
            $(pub $name: Option<unsafe extern "C" fn($($argument),*) -> c_int>,)*
        }

        unsafe fn find_all(library: &'static Library) -> Functions {
            Functions { $($name: unsafe { symbol(library, stringify!($name)) }.ok(),)* }
        }
    };
}
functions! {
    cuGetErrorName(c_int, *mut *const c_char);
    cuCtxPushCurrent_v2(Context);
    cuCtxPopCurrent_v2(*mut Context);
    cuCtxSynchronize();
    cuCtxGetDevice(*mut c_int);
    cuDeviceGetAttribute(*mut c_int, c_int, c_int);
    cuStreamCreate(*mut Stream, u32);
    cuStreamSynchronize(Stream);
    cuStreamIsCapturing(Stream, *mut c_int);
    cuEventCreate(*mut Event, u32);
    cuEventRecord(Event, Stream);
    cuEventQuery(Event);
    cuEventElapsedTime(*mut f32, Event, Event);
    cuMemGetInfo_v2(*mut u64, *mut u64);
    cuMemAlloc_v2(*mut u64, u64);
    cuMemFree_v2(u64);
    cuMemGetAddressRange_v2(*mut u64, *mut u64, u64);
    cuPointerGetAttribute(*mut u64, c_int, u64);
    cuMemsetD8Async(u64, u8, u64, Stream);
    cuMemcpyDtoDAsync_v2(u64, u64, u64, Stream);
    cuMemcpyDtoHAsync_v2(*mut u8, u64, u64, Stream);
    cuModuleLoadData(*mut Module, *const u8);
    cuModuleUnload(Module);
    cuModuleGetFunction(*mut Function, Module, *const c_char);
    cuModuleGetGlobal_v2(*mut u64, *mut u64, Module, *const c_char);
    cuKernelGetFunction(*mut Function, Function);
    cuFuncGetModule(*mut Module, Function);
    cuFuncGetName(*mut *const c_char, Function);
    cuFuncGetParamInfo(Function, usize, *mut usize, *mut usize);
    cuFuncGetAttribute(*mut c_int, c_int, Function);
    cuFuncSetAttribute(Function, c_int, c_int);
    cuFuncSetCacheConfig(Function, c_int);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(*mut c_int, Function, c_int, usize);
    cuLaunchKernelEx(*const Config, Function, *const *const c_void, *const *const c_void);
}

pub(super) static FUNCTIONS: OnceLock<Functions> = OnceLock::new();

/// Calls the driver. Each pointer among the arguments must fit what the function does with it.
macro_rules! call {
    ($name:ident($($argument:expr),*)) => {
        $crate::ffi::driver::check_call(
            stringify!($name),
            ($crate::ffi::driver::FUNCTIONS.get().and_then(|all| all.$name))
                .map(|function| unsafe { function($($argument),*) }),
        )
    };
}
pub(super) use call;

/// Calls a function that stores its result through its first argument.
macro_rules! ask {
    ($name:ident($($argument:expr),*)) => {{
        let mut answer = Default::default();
        call!($name(&mut answer $(, $argument)*)).map(|()| answer)
    }};
}

pub(super) fn unloadable(error: libloading::Error) -> String {
    error
        .source()
        .map_or(error.to_string(), |why| why.to_string())
}

/// # Safety
/// `T` is the symbol's type.
pub(super) unsafe fn symbol<T: Copy>(
    library: &'static Library,
    name: &str,
) -> std::result::Result<T, String> {
    unsafe { library.get::<T>(name) }
        .map(|found| *found)
        .map_err(unloadable)
}

pub(super) fn load() -> std::result::Result<(), String> {
    // SAFETY: the driver is loaded already, and the signatures are those of cuda.h.
    let functions = unsafe {
        let library = Library::new("libcuda.so.1").map_err(unloadable)?;
        find_all(Box::leak(Box::new(library)))
    };
    match FUNCTIONS.get_or_init(|| functions).cuFuncGetParamInfo {
        Some(_) => Ok(()),
        None => Err("the NVIDIA driver is older than 550, which came with CUDA 12.4".into()),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Error {
    function: &'static str,
    status: c_int,
}

pub type Result<T> = std::result::Result<T, Error>;

pub(super) fn check_call(function: &'static str, status: Option<c_int>) -> Result<()> {
    match status.unwrap_or(NOT_SUPPORTED) {
        0 => Ok(()),
        status => Err(Error { function, status }),
    }
}

/// The outcome of one of the program's calls.
pub(super) fn check(status: c_int) -> Result<()> {
    check_call("the program's call", Some(status))
}

fn text(ask: impl FnOnce(*mut *const c_char) -> Result<()>) -> Option<String> {
    let mut start = null();
    ask(&mut start).ok().filter(|()| !start.is_null())?;
    // SAFETY: the driver's strings end in a zero.
    Some(unsafe { CStr::from_ptr(start) }.to_string_lossy().into())
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = text(|name| call!(cuGetErrorName(self.status, name)));
        let name = name.unwrap_or(format!("error {}", self.status));
        write!(out, "{name} from {}", self.function)
    }
}

/// `CUdevice_attribute`.
#[derive(Clone, Copy)]
pub enum Property {
    Multiprocessors = 16,
    ThreadsPerMultiprocessor = 39,
    AccessesPageableMemory = 88,
}

impl Context {
    pub const NONE: Context = Context(0);

    /// Runs `work` with this context current.
    pub fn with<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        call!(cuCtxPushCurrent_v2(self))?;
        let result = work();
        let _: Context = ask!(cuCtxPopCurrent_v2())?;
        result
    }
}

pub fn synchronize() -> Result<()> {
    call!(cuCtxSynchronize())
}

pub fn property(which: Property) -> Result<u64> {
    let device = ask!(cuCtxGetDevice())?;
    ask!(cuDeviceGetAttribute(which as c_int, device)).map(|value: c_int| value as u64)
}

pub fn free_bytes() -> Result<u64> {
    ask!(cuMemGetInfo_v2(&mut 0))
}

/// Bytes of device memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub address: u64,
    pub bytes: u64,
}

/// What the driver knows of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Device,
    Managed,
    Host,
    Unknown,
}

impl Place {
    pub fn of(address: u64) -> Place {
        const MEMORY_TYPE: c_int = 2;
        const IS_MANAGED: c_int = 8;
        let attribute = |which| ask!(cuPointerGetAttribute(which, address));
        match (attribute(MEMORY_TYPE), attribute(IS_MANAGED)) {
            (_, Ok(1..)) => Place::Managed,
            (Ok(1), _) => Place::Host,
            (Ok(2), _) => Place::Device,
            _ => Place::Unknown,
        }
    }
}

impl Span {
    pub fn allocate(bytes: u64) -> Result<Span> {
        ask!(cuMemAlloc_v2(bytes.max(1))).map(|address| Span { address, bytes })
    }

    /// Waits for all work on the GPU.
    pub fn free(self) {
        // It fails only after a fault, when nothing can be done.
        call!(cuMemFree_v2(self.address)).ok();
    }

    /// The allocation that holds an address.
    pub fn around(address: u64) -> Result<Span> {
        let mut bytes = 0;
        let address = ask!(cuMemGetAddressRange_v2(&mut bytes, address))?;
        Ok(Span { address, bytes })
    }

    pub fn contains(self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.bytes
    }
}

impl Stream {
    pub const DEFAULT: Stream = Stream(0);
    pub const PER_THREAD: Stream = Stream(2);

    /// One that does not wait for the default stream.
    pub fn new() -> Result<Stream> {
        ask!(cuStreamCreate(1))
    }

    pub fn synchronize(self) -> Result<()> {
        call!(cuStreamSynchronize(self))
    }

    pub fn is_capturing(self) -> bool {
        let mut status = 0;
        call!(cuStreamIsCapturing(self, &mut status)).is_err() || status != 0
    }

    pub fn clear(self, span: Span) -> Result<()> {
        call!(cuMemsetD8Async(span.address, 0, span.bytes, self))
    }

    pub fn copy(self, from: u64, to: Span) -> Result<()> {
        call!(cuMemcpyDtoDAsync_v2(to.address, from, to.bytes, self))
    }

    /// Waits for this stream alone.
    pub fn read(self, span: Span) -> Result<Vec<u8>> {
        let mut bytes = vec![0; span.bytes as usize];
        let to = bytes.as_mut_ptr();
        call!(cuMemcpyDtoHAsync_v2(to, span.address, span.bytes, self))?;
        self.synchronize().map(|()| bytes)
    }
}

impl Event {
    pub fn new() -> Result<Event> {
        ask!(cuEventCreate(0))
    }

    pub fn record(self, stream: Stream) -> Result<()> {
        call!(cuEventRecord(self, stream))
    }

    pub fn has_happened(self) -> Result<bool> {
        match call!(cuEventQuery(self)) {
            Err(error) if error.status == NOT_READY => Ok(false),
            other => other.map(|()| true),
        }
    }

    pub fn microseconds_since(self, start: Event) -> Result<f64> {
        ask!(cuEventElapsedTime(start, self)).map(|milliseconds: f32| f64::from(milliseconds) * 1e3)
    }
}

fn c_string(name: &str) -> CString {
    CString::new(name).unwrap_or_default()
}

impl Module {
    /// From PTX or a cubin.
    pub fn load(image: &[u8]) -> Result<Module> {
        let image = [image, &[0]].concat();
        ask!(cuModuleLoadData(image.as_ptr()))
    }

    pub fn unload(self) {
        // It fails only after a fault, when nothing can be done.
        call!(cuModuleUnload(self)).ok();
    }

    pub fn function(self, name: &str) -> Result<Function> {
        ask!(cuModuleGetFunction(self, c_string(name).as_ptr()))
    }

    pub fn variable(self, name: &str) -> Result<Span> {
        let (mut bytes, name) = (0, c_string(name));
        let address = ask!(cuModuleGetGlobal_v2(&mut bytes, self, name.as_ptr()))?;
        Ok(Span { address, bytes })
    }
}

/// `CUfunction_attribute`.
#[derive(Clone, Copy)]
pub enum Attribute {
    LocalBytes = 3,
    Registers = 4,
    MostDynamicSharedBytes = 8,
    SharedMemoryCarveout = 9,
    ClusterWidth = 11,
    ClusterHeight = 12,
    ClusterDepth = 13,
    AllowsLargeClusters = 14,
    ClusterScheduling = 15,
}

impl Function {
    /// What a launch's handle stands for in the current context. It may be a `CUkernel`.
    pub fn resolve(self) -> Function {
        match self.module() {
            Ok(_) => self,
            Err(_) => ask!(cuKernelGetFunction(self)).unwrap_or(self),
        }
    }

    pub fn module(self) -> Result<Module> {
        ask!(cuFuncGetModule(self))
    }

    pub fn name(self) -> Option<String> {
        text(|name| call!(cuFuncGetName(name, self)))
    }

    /// The offset and the size of a parameter.
    pub fn parameter(self, index: usize) -> Result<(usize, usize)> {
        let (mut offset, mut bytes) = (0, 0);
        call!(cuFuncGetParamInfo(self, index, &mut offset, &mut bytes)).map(|()| (offset, bytes))
    }

    pub fn attribute(self, which: Attribute) -> Result<i32> {
        ask!(cuFuncGetAttribute(which as c_int, self))
    }

    pub fn set_attribute(self, which: Attribute, value: i32) -> Result<()> {
        call!(cuFuncSetAttribute(self, which as c_int, value))
    }

    pub fn prefer_cache(self, config: i32) -> Result<()> {
        call!(cuFuncSetCacheConfig(self, config))
    }

    /// How many blocks of a launch fit on one multiprocessor.
    pub fn resident_blocks(self, config: &Config) -> Result<i32> {
        let threads = config.block.iter().product::<u32>() as c_int;
        let shared = config.shared_bytes as usize;
        ask!(cuOccupancyMaxActiveBlocksPerMultiprocessor(
            self, threads, shared
        ))
    }
}
