//! Where the driver and CUPTI enter. No panic gets past this file.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use libloading::Library;

use super::decode::Call;
use super::driver::{self, Context};
use crate::gate;

const DRIVER_DOMAIN: u32 = 1;
const RESOURCE_DOMAIN: u32 = 3;
const CONTEXT_DESTROY_STARTING: u32 = 2;
const API_ENTER: u32 = 0;

/// The start of `CUpti_CallbackData`.
#[repr(C)]
struct CallbackData {
    site: u32,
    function_name: *const c_char,
    parameters: *const c_void,
    result: *const c_int,
    symbol: *const c_char,
    context: Context,
}

type Callback = unsafe extern "C" fn(*mut c_void, u32, u32, *const c_void);
type GetName = unsafe extern "C" fn(u32, u32, *mut *const c_char) -> c_int;

static GET_NAME: OnceLock<GetName> = OnceLock::new();

thread_local! {
    /// The calls of this thread are the interposer's own.
    static IS_UNOBSERVED: Cell<bool> = const { Cell::new(false) };
    /// How many calls of the program this thread is in. The driver calls itself at times.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Runs the interposer's own code. After a panic the program goes on by itself.
pub fn unobserved(work: impl FnOnce()) {
    let was = IS_UNOBSERVED.replace(true);
    if catch_unwind(AssertUnwindSafe(work)).is_err() {
        gate::abandon();
    }
    IS_UNOBSERVED.set(was);
}

/// The driver calls this from `cuInit`.
#[unsafe(export_name = "InitializeInjection")]
extern "C" fn initialize() -> c_int {
    extern "C" fn on_exit() {
        unobserved(gate::close);
    }
    unobserved(|| {
        if gate::open(|cupti| driver::load().and_then(|()| subscribe(cupti))) {
            super::process::at_exit(on_exit);
        }
    });
    1
}

fn subscribe(path: &Path) -> Result<(), String> {
    type Subscribe = unsafe extern "C" fn(*mut *mut c_void, Callback, *mut c_void) -> c_int;
    type EnableDomain = unsafe extern "C" fn(u32, *mut c_void, u32) -> c_int;
    type Enable = unsafe extern "C" fn(u32, *mut c_void, u32, u32) -> c_int;
    type Describe = unsafe extern "C" fn(c_int, *mut *const c_char) -> c_int;
    // SAFETY: the signatures are those of cupti_callbacks.h, and the library stays loaded.
    unsafe {
        let cupti: &Library = Box::leak(Box::new(Library::new(path).map_err(driver::unloadable)?));
        let describe: Describe = driver::symbol(cupti, "cuptiGetResultString")?;
        let check = |status: c_int| {
            let mut text = c"an unknown error".as_ptr();
            if status == 0 {
                return Ok(());
            }
            describe(status, &mut text);
            let text = CStr::from_ptr(text).to_string_lossy();
            Err(format!("{} failed with {text}", path.display()))
        };
        let get_name = driver::symbol(cupti, "cuptiGetCallbackName")?;
        GET_NAME.get_or_init(|| get_name);
        let subscribe: Subscribe = driver::symbol(cupti, "cuptiSubscribe")?;
        let enable_domain: EnableDomain = driver::symbol(cupti, "cuptiEnableDomain")?;
        let enable: Enable = driver::symbol(cupti, "cuptiEnableCallback")?;
        let mut handle = null_mut();
        check(subscribe(&mut handle, on_event, null_mut()))?;
        check(enable_domain(1, handle, DRIVER_DOMAIN))?;
        check(enable(1, handle, RESOURCE_DOMAIN, CONTEXT_DESTROY_STARTING))
    }
}

unsafe extern "C" fn on_event(_: *mut c_void, domain: u32, id: u32, data: *const c_void) {
    if IS_UNOBSERVED.get() {
        return;
    }
    // SAFETY: the domain says what `data` is. `CUpti_ResourceData` starts with its context.
    unobserved(|| unsafe {
        match (domain, id) {
            (DRIVER_DOMAIN, _) => on_call(id, &*data.cast()),
            (RESOURCE_DOMAIN, CONTEXT_DESTROY_STARTING) => gate::forget(*data.cast::<Context>()),
            _ => {}
        }
    });
}

unsafe fn on_call(id: u32, data: &CallbackData) {
    let is_entering = data.site == API_ENTER;
    // The call that loaded the interposer has no entry.
    let Some(depth) = (DEPTH.get()).checked_add_signed(if is_entering { 1 } else { -1 }) else {
        return;
    };
    if DEPTH.replace(depth).min(depth) > 0 {
        return;
    }
    // SAFETY: CUPTI's pointers hold for the callback, and its names for ever.
    unsafe {
        // Unlike `function_name`, this name is sure to have the suffix of the function's version.
        let mut name = null();
        GET_NAME.get().map(|get| get(DRIVER_DOMAIN, id, &mut name));
        let name = (!name.is_null()).then(|| CStr::from_ptr(name).to_str().ok());
        let name = name.flatten().unwrap_or_default();
        let call = Call::new(name, data.parameters, data.context);
        let launch = call.launch(data.symbol);
        if is_entering {
            log::trace!("{name}");
            gate::enter(call.entering(launch.as_ref()));
        } else {
            let status = driver::check(data.result.as_ref().copied().unwrap_or(0));
            gate::leave(call.done(status.is_ok()), launch.as_ref(), status);
        }
    }
}
