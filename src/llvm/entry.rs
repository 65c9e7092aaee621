//! Where the host enters the plugin. No panic gets past this file.

use std::ffi::{c_char, c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::sys::prelude::LLVMModuleRef;
use super::sys::target_machine::LLVMTargetMachineRef;
use super::tool::Machine;
use super::{MAJOR, Module, VERSION, copy_c_string, ffi};
use crate::driver;

/// The major version of the LLVM that loaded us. `LLVMGetVersion` came with LLVM 16.
fn host_major() -> Option<u32> {
    unsafe extern "C" {
        fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    }
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    let symbol = unsafe { dlsym(std::ptr::null_mut(), c"LLVMGetVersion".as_ptr()) };
    if symbol.is_null() {
        return None;
    }
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    unsafe {
        std::mem::transmute::<*mut c_void, GetVersion>(symbol)(&mut major, &mut minor, &mut patch)
    };
    Some(major)
}

/// Runs while the plugin is being loaded, before it touches any of the host's C++ objects.
#[unsafe(no_mangle)]
extern "C" fn ptxopt_require_matching_host() {
    let host = match host_major() {
        Some(MAJOR) => return,
        Some(major) => format!("LLVM {major}"),
        None => "an LLVM older than 16".into(),
    };
    eprintln!("error: ptx-load-opt was built for LLVM {VERSION} but is loaded into {host}");
    std::process::exit(1);
}

#[cfg(any(feature = "llvm16", feature = "llvm17"))]
#[llvm_plugin::plugin(name = "ptx-load-opt", version = "0.1.0")]
fn register(builder: &mut llvm_plugin::PassBuilder) {
    // The wrapper is one pointer to LLVM's PassBuilder, and has no accessor for it.
    const _: () = assert!(size_of::<llvm_plugin::PassBuilder>() == size_of::<ffi::Opaque>());
    unsafe { ffi::ptxopt_register(*std::ptr::from_mut(builder).cast::<ffi::Opaque>()) }
}

#[cfg(not(any(feature = "llvm16", feature = "llvm17")))]
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(ffi::Opaque),
    #[cfg(feature = "llvm22")]
    before_code_generation: *const c_void,
}

#[cfg(not(any(feature = "llvm16", feature = "llvm17")))]
#[unsafe(export_name = "llvmGetPassPluginInfo")]
extern "C" fn plugin_info() -> PluginInfo {
    PluginInfo {
        api_version: if MAJOR >= 22 { 2 } else { 1 },
        name: c"ptx-load-opt".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register: ffi::ptxopt_register,
        #[cfg(feature = "llvm22")]
        before_code_generation: std::ptr::null(),
    }
}

/// Runs one pass and returns whether it may have changed the module.
#[unsafe(no_mangle)]
unsafe extern "C" fn ptxopt_run_pass(
    module: LLVMModuleRef,
    machine: LLVMTargetMachineRef,
    name: *const c_char,
    flag: *const c_char,
    parameters: *const c_char,
) -> bool {
    let module = Module(module);
    let [name, flag, parameters] = [name, flag, parameters].map(|s| unsafe { copy_c_string(s) });
    let host = unsafe { Machine::borrowed(machine) };
    let run = || driver::run_named_pass(module, host.as_deref(), &name, &flag, &parameters);
    match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(changed)) => changed,
        Ok(Err(error)) => {
            module.report_error(&format!("{name}: {error}"));
            false
        }
        Err(_) => {
            module.report_error(&format!(
                "{name}: internal error; compile without the plugin"
            ));
            true
        }
    }
}
