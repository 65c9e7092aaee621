//! A launch by the program, which can be repeated with another function.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::slice;

use ptx_load_opt_protocol::Slot;

use super::driver::{Context, Function, Result, Stream, call};

const COOPERATIVE: u32 = 2;
/// The attributes that say how a kernel runs: its access policy, cooperation, clusters and shared
/// memory. The others tie it to other work.
const REPEATED: [u32; 6] = [1, COOPERATIVE, 4, 5, 11, 14];
/// In `extra`, the key of the buffer that holds all parameters.
const BUFFER_POINTER: usize = 1;

/// `CUlaunchAttribute`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Attribute {
    id: u32,
    value: [u64; 8],
}

/// `CUlaunchConfig`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Config {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    stream: Stream,
    attributes: *const Attribute,
    attribute_count: u32,
}

impl Config {
    pub(super) fn new(grid: [u32; 3], block: [u32; 3], shared_bytes: u32) -> Config {
        Config {
            grid,
            block,
            shared_bytes,
            stream: Stream::DEFAULT,
            attributes: null(),
            attribute_count: 0,
        }
    }
}

/// It points into the program's call, so it exists only within a callback.
pub struct Launch {
    pub context: Context,
    /// A `CUfunction`, or a `CUkernel`.
    pub handle: Function,
    pub config: Config,
    pub stream: Stream,
    is_cooperative: bool,
    symbol: *const c_char,
    parameters: *const *const u8,
    extra: *const usize,
}

impl Launch {
    /// # Safety
    /// The pointers are those of a launch, and outlive the result.
    pub(super) unsafe fn new(
        handle: Function,
        config: Config,
        parameters: *const *const u8,
    ) -> Launch {
        Launch {
            context: Context::NONE,
            handle,
            config,
            stream: config.stream,
            is_cooperative: false,
            symbol: null(),
            parameters,
            extra: null(),
        }
    }

    /// # Safety
    /// As for [`Launch::new`].
    pub(super) unsafe fn set_extra(&mut self, extra: *const usize) {
        self.extra = extra;
    }

    /// # Safety
    /// As for [`Launch::new`].
    pub(super) unsafe fn set_symbol(&mut self, symbol: *const c_char) {
        self.symbol = symbol;
    }

    pub(super) fn set_cooperative(&mut self) {
        self.is_cooperative = true;
    }

    pub fn symbol(&self) -> Option<String> {
        // SAFETY: CUPTI's name ends in a zero.
        let name = (!self.symbol.is_null()).then(|| unsafe { CStr::from_ptr(self.symbol) })?;
        Some(name.to_string_lossy().into_owned())
    }

    /// The pointer in a slot of the parameters of `function`, which is the one being launched.
    /// `None` if the program has passed none there.
    pub fn pointer(&self, function: Function, slot: Slot) -> Result<Option<u64>> {
        let (start, bytes) = function.parameter(slot.parameter)?;
        if slot.offset + size_of::<u64>() > bytes {
            return Ok(None);
        }
        // SAFETY: the slot lies within the parameter, which the driver is about to read itself.
        unsafe {
            let parameter = match self.parameters.is_null() {
                false => Some(*self.parameters.add(slot.parameter)),
                true => self.buffer().map(|buffer| buffer.add(start)),
            };
            let parameter = parameter.filter(|parameter| !parameter.is_null());
            Ok(parameter.map(|at| at.add(slot.offset).cast::<u64>().read_unaligned()))
        }
    }

    fn buffer(&self) -> Option<*const u8> {
        let mut pair = self.extra;
        // SAFETY: `extra` holds keys and values, and ends with the key zero.
        unsafe {
            while !pair.is_null() && *pair != 0 {
                if *pair == BUFFER_POINTER {
                    return Some(*pair.add(1).cast());
                }
                pair = pair.add(2);
            }
        }
        None
    }

    /// Queues the same launch of a function that has the same parameters.
    pub fn repeat(&self, function: Function, stream: Stream) -> Result<()> {
        let given = match self.config.attribute_count {
            0 => &[],
            // SAFETY: the program's configuration has that many.
            count => unsafe { slice::from_raw_parts(self.config.attributes, count as usize) },
        };
        let mut attributes = given.to_vec();
        attributes.retain(|attribute| REPEATED.contains(&attribute.id));
        attributes.extend(self.is_cooperative.then_some(Attribute {
            id: COOPERATIVE,
            value: [1, 0, 0, 0, 0, 0, 0, 0],
        }));
        let config = Config {
            stream,
            attributes: attributes.as_ptr(),
            attribute_count: attributes.len() as u32,
            ..self.config
        };
        let (parameters, extra) = (self.parameters.cast(), self.extra.cast());
        call!(cuLaunchKernelEx(&config, function, parameters, extra))
    }
}

/// Queues a kernel of the interposer's own, whose parameters are all 64 bits wide.
pub fn launch_own<const N: usize>(
    function: Function,
    [blocks, threads]: [u32; 2],
    stream: Stream,
    arguments: [u64; N],
) -> Result<()> {
    let config = Config {
        stream,
        ..Config::new([blocks, 1, 1], [threads, 1, 1], 0)
    };
    let pointers = arguments
        .each_ref()
        .map(|at| (&raw const *at).cast::<c_void>());
    call!(cuLaunchKernelEx(
        &config,
        function,
        pointers.as_ptr(),
        null_mut()
    ))
}
