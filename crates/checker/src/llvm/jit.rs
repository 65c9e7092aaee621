//! Compiles a module for the host, at the cheapest level, and links it with ORC.

use super::{Module, c_string, take_message, target_machine};
use llvm_sys::orc2::{lljit::*, *};
use llvm_sys::{core::*, error::*, target::*, target_machine::*};
use std::ffi::CStr;
use std::ptr::null_mut;

struct Host {
    machine: LLVMTargetMachineRef,
    jit: LLVMOrcLLJITRef,
}

thread_local! {
    static HOST: Host = Host::new();
}

/// Nothing here enables fused multiply-add, which would round differently from copy to copy.
fn host_features() -> &'static CStr {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("f16c") {
        return c"+f16c";
    }
    c""
}

impl Host {
    fn new() -> Self {
        let triple = c_string(&unsafe { take_message(LLVMGetDefaultTargetTriple()) });
        let machine = target_machine(
            &triple,
            c"",
            host_features(),
            LLVMCodeGenOptLevel::LLVMCodeGenLevelNone,
        );
        let mut jit = null_mut();
        outcome(unsafe { LLVMOrcCreateLLJIT(&mut jit, null_mut()) })
            .expect("LLVM has no JIT for this host");
        Self { machine, jit }
    }
}

fn outcome(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}

/// Executable code, unloaded on drop. Exported names must be unique among live `Code`s.
pub struct Code(LLVMOrcResourceTrackerRef);

impl Code {
    pub fn compile(module: &Module) -> Result<Self, String> {
        HOST.with(|host| unsafe {
            let triple = c_string(&take_message(LLVMGetTargetMachineTriple(host.machine)));
            LLVMSetTarget(module.raw, triple.as_ptr());
            let layout = LLVMCreateTargetDataLayout(host.machine);
            LLVMSetModuleDataLayout(module.raw, layout);
            LLVMDisposeTargetData(layout);

            let (mut error, mut object) = (null_mut(), null_mut());
            let kind = LLVMCodeGenFileType::LLVMObjectFile;
            if LLVMTargetMachineEmitToMemoryBuffer(
                host.machine,
                module.raw,
                kind,
                &mut error,
                &mut object,
            ) != 0
            {
                return Err(take_message(error));
            }
            let code = Self(LLVMOrcJITDylibCreateResourceTracker(
                LLVMOrcLLJITGetMainJITDylib(host.jit),
            ));
            outcome(LLVMOrcLLJITAddObjectFileWithRT(host.jit, code.0, object)).map(|()| code)
        })
    }

    pub fn address(&self, symbol: &str) -> Result<u64, String> {
        let mut address = 0;
        HOST.with(|host| {
            outcome(unsafe {
                LLVMOrcLLJITLookup(host.jit, &mut address, c_string(symbol).as_ptr())
            })
        })?;
        Ok(address)
    }

    /// The contents of an exported variable that is `size` bytes long.
    pub fn bytes(&self, symbol: &str, size: u64) -> Result<Vec<u8>, String> {
        let start = self.address(symbol)? as *const u8;
        Ok(unsafe { std::slice::from_raw_parts(start, size as usize) }.to_vec())
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        unsafe {
            // Failing to unload costs memory and nothing else.
            let _ = outcome(LLVMOrcResourceTrackerRemove(self.0));
            LLVMOrcReleaseResourceTracker(self.0);
        }
    }
}
