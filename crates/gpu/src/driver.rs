//! Owning wrappers over the CUDA driver; all of the crate's unsafe code.
//!
//! cudarc's safe layer takes memory from a pool, which hides overruns from compute-sanitizer, and
//! drops the JIT's log, so these wrappers use the layer below it. All work goes to the default
//! stream of the calling thread's context.

use std::ffi::{CString, c_void};
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::Arc;

use cudarc::driver::sys::{self, CUjit_option};
use cudarc::driver::{CudaContext, DriverError, result};

use crate::{Error, Result};

pub use sys::CUfunction_attribute as Attribute;

const LOG_BYTES: usize = 1 << 20;

fn describe(error: DriverError) -> String {
    match error.error_string() {
        Ok(text) => format!("{} ({:?})", text.to_string_lossy(), error.0),
        Err(_) => format!("{:?}", error.0),
    }
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        Self::Driver(describe(error))
    }
}

fn require_driver() -> Result<()> {
    // SAFETY: this only loads the system's driver library. cudarc panics on any call without it.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::NoGpu(
            "the CUDA driver (libcuda.so.1) is not installed".into(),
        ));
    }
    Ok(())
}

/// The name and the compute capability of the first device. It makes no context, which could keep
/// another process off the device.
pub fn first_device() -> Result<(String, [i32; 2])> {
    use sys::CUdevice_attribute::*;
    require_driver()?;
    let ask = || {
        result::init()?;
        let device = result::device::get(0)?;
        // SAFETY: the driver has just given this device.
        let attribute = |which| unsafe { result::device::get_attribute(device, which) };
        let major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        Ok((result::device::get_name(device)?, [major, minor]))
    };
    ask().map_err(|error| Error::NoGpu(describe(error)))
}

pub fn open() -> Result<Arc<CudaContext>> {
    require_driver()?;
    CudaContext::new(0).map_err(|error| Error::NoGpu(describe(error)))
}

/// One allocation of exactly the size asked for.
pub struct Memory {
    address: u64,
    bytes: usize,
}

impl Memory {
    pub fn new(bytes: u64) -> Result<Self> {
        let bytes = bytes as usize;
        // SAFETY: the host never dereferences device memory.
        let address = unsafe { result::malloc_sync(bytes) }.map_err(|error| {
            Error::Driver(format!(
                "cannot allocate {bytes} bytes: {}",
                describe(error)
            ))
        })?;
        Ok(Self { address, bytes })
    }

    pub fn holding(contents: &[u8]) -> Result<Self> {
        let memory = Self::new(contents.len() as u64)?;
        // SAFETY: the allocation is as long as `contents`, and the copy is synchronous.
        unsafe { result::memcpy_htod_sync(memory.address, contents) }?;
        Ok(memory)
    }

    pub fn address(&self) -> u64 {
        self.address
    }

    pub fn bytes(&self) -> u64 {
        self.bytes as u64
    }

    pub fn set_first(&self, bytes: u64, value: u8) -> Result<()> {
        let bytes = self.bytes.min(bytes as usize);
        // SAFETY: the range lies within the allocation.
        Ok(unsafe { result::memset_d8_async(self.address, value, bytes, null_mut()) }?)
    }

    pub fn copy_from(&self, source: &Self) -> Result<()> {
        let bytes = self.bytes.min(source.bytes);
        // SAFETY: the range lies within both allocations.
        Ok(unsafe { result::memcpy_dtod_async(self.address, source.address, bytes, null_mut()) }?)
    }

    /// Waits for the work queued so far.
    pub fn read_words(&self) -> Result<Vec<u64>> {
        let mut words = vec![0; self.bytes / 8];
        // SAFETY: `words` is no longer than the allocation, and the copy is synchronous.
        unsafe { result::memcpy_dtoh_sync(&mut words, self.address) }?;
        Ok(words)
    }

    /// Waits for the work queued so far. The range is cut to the allocation.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<u8>> {
        let range = range.start.min(self.bytes)..range.end.min(self.bytes);
        let mut bytes = vec![0; range.len()];
        // SAFETY: the range lies within the allocation, and the copy is synchronous.
        unsafe { result::memcpy_dtoh_sync(&mut bytes, self.address + range.start as u64) }?;
        Ok(bytes)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: freed once; the driver first waits for queued work. It fails only after a fault.
        let _ = unsafe { result::free_sync(self.address) };
    }
}

pub struct LoadedModule {
    handle: sys::CUmodule,
    _context: Arc<CudaContext>,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for LoadedModule {}

impl LoadedModule {
    /// Loads PTX, or a cubin that ptxas wrote. Also returns the JIT's log.
    pub fn new(context: &Arc<CudaContext>, image: &[u8]) -> Result<(Self, String)> {
        context.bind_to_thread()?;
        let image = [image, &[0]].concat();
        let (mut notes, mut errors) = (vec![0u8; LOG_BYTES], vec![0u8; LOG_BYTES]);
        let number = std::ptr::without_provenance_mut::<c_void>;
        let (mut options, mut values): (Vec<_>, Vec<_>) = [
            (
                CUjit_option::CU_JIT_INFO_LOG_BUFFER,
                notes.as_mut_ptr().cast(),
            ),
            (
                CUjit_option::CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                number(LOG_BYTES),
            ),
            (
                CUjit_option::CU_JIT_ERROR_LOG_BUFFER,
                errors.as_mut_ptr().cast(),
            ),
            (
                CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                number(LOG_BYTES),
            ),
            (CUjit_option::CU_JIT_LOG_VERBOSE, number(1)),
        ]
        .into_iter()
        .unzip();
        let mut handle = null_mut();
        // SAFETY: the image ends in a NUL, and both logs have the size given and outlive the call.
        let status = unsafe {
            sys::cuModuleLoadDataEx(
                &mut handle,
                image.as_ptr().cast(),
                options.len() as u32,
                options.as_mut_ptr(),
                values.as_mut_ptr(),
            )
        };
        let text = |log: &[u8]| {
            let used = log.split(|&byte| byte == 0).next().unwrap_or_default();
            String::from_utf8_lossy(used).into_owned()
        };
        if let Err(error) = status.result() {
            let message = format!("{}\n{}", describe(error), text(&errors));
            return Err(Error::Assemble(message.trim_end().to_owned()));
        }
        Ok((
            Self {
                handle,
                _context: context.clone(),
            },
            text(&notes),
        ))
    }

    pub fn function(&self, name: &str) -> Result<Function<'_>> {
        let name = CString::new(name).map_err(|error| Error::Launch(error.to_string()))?;
        // SAFETY: the module is loaded, and outlives the function.
        let handle = unsafe { result::module::get_function(self.handle, name) }?;
        Ok(Function {
            handle,
            _module: PhantomData,
        })
    }
}

impl Drop for LoadedModule {
    fn drop(&mut self) {
        // SAFETY: unloaded once, and no function borrows it any more.
        let _ = unsafe { result::module::unload(self.handle) };
    }
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    handle: sys::CUfunction,
    _module: PhantomData<&'a LoadedModule>,
}

impl Function<'_> {
    pub fn attribute(self, attribute: Attribute) -> Result<u32> {
        // SAFETY: the function's module is loaded.
        Ok(unsafe { result::function::get_function_attribute(self.handle, attribute) }? as u32)
    }

    /// Queues a launch. `arguments` must have the number and sizes of the kernel's parameters.
    pub fn launch(
        self,
        grid: [u32; 3],
        block: [u32; 3],
        arguments: &[impl AsRef<[u8]>],
    ) -> Result<()> {
        let mut pointers: Vec<*mut c_void> = arguments
            .iter()
            .map(|bytes| bytes.as_ref().as_ptr().cast_mut().cast())
            .collect();
        // SAFETY: the driver copies each parameter before it returns; `arguments::encode` checked
        // the sizes against the PTX. The kernel can reach no host memory.
        unsafe {
            result::launch_kernel(
                self.handle,
                grid.into(),
                block.into(),
                0,
                null_mut(),
                &mut pointers,
            )
        }
        .map_err(|error| Error::Launch(describe(error)))
    }
}

/// A point in the queue of work, at which the device notes the time.
pub struct Event(sys::CUevent);

impl Event {
    pub fn new() -> Result<Self> {
        Ok(Self(result::event::create(
            sys::CUevent_flags::CU_EVENT_DEFAULT,
        )?))
    }

    pub fn record(&self) -> Result<()> {
        // SAFETY: the event is alive.
        Ok(unsafe { result::event::record(self.0, null_mut()) }?)
    }

    /// Waits for this event.
    pub fn microseconds_since(&self, start: &Self) -> Result<f64> {
        // SAFETY: both events are alive.
        let milliseconds = unsafe {
            result::event::synchronize(self.0)?;
            result::event::elapsed(start.0, self.0)?
        };
        Ok(f64::from(milliseconds) * 1e3)
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: destroyed once.
        let _ = unsafe { result::event::destroy(self.0) };
    }
}

pub fn synchronize() -> std::result::Result<(), String> {
    result::ctx::synchronize().map_err(describe)
}
