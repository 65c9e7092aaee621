//! A module that this program owns.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::rc::Rc;

use super::{Machine, take_message};
use crate::llvm::sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use crate::llvm::sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use crate::llvm::sys::core::*;
use crate::llvm::sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use crate::llvm::sys::linker::LLVMLinkModules2;
use crate::llvm::sys::prelude::*;
use crate::llvm::sys::transforms::pass_builder::*;
use crate::llvm::sys::{LLVMDiagnosticSeverity, LLVMLinkage, ir_reader};
use crate::llvm::{Function, Module, c_string, copy_c_string};

struct Context {
    raw: LLVMContextRef,
    errors: RefCell<Vec<String>>,
    warnings: RefCell<Vec<String>>,
}

impl Context {
    fn new() -> Rc<Context> {
        extern "C" fn record(info: LLVMDiagnosticInfoRef, context: *mut c_void) {
            let context = unsafe { &*context.cast::<Context>() };
            let list = match unsafe { LLVMGetDiagInfoSeverity(info) } {
                LLVMDiagnosticSeverity::LLVMDSError => &context.errors,
                LLVMDiagnosticSeverity::LLVMDSWarning => &context.warnings,
                _ => return,
            };
            let text = unsafe { take_message(LLVMGetDiagInfoDescription(info)) };
            list.borrow_mut().push(text.trim_end().to_owned());
        }
        let context = Rc::new(Context {
            raw: unsafe { LLVMContextCreate() },
            errors: RefCell::default(),
            warnings: RefCell::default(),
        });
        let address = Rc::as_ptr(&context).cast_mut().cast();
        unsafe { LLVMContextSetDiagnosticHandler(context.raw, Some(record), address) };
        context
    }

    fn parse(&self, bytes: &[u8], name: &str) -> Result<LLVMModuleRef, String> {
        let (mut module, mut error) = (null_mut(), null_mut());
        unsafe {
            let (start, name) = (bytes.as_ptr().cast(), c_string(name));
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRangeCopy(start, bytes.len(), name.as_ptr());
            // Its successor, which leaves the buffer to the caller, came with LLVM 22.
            #[allow(deprecated)]
            let failed = ir_reader::LLVMParseIRInContext(self.raw, buffer, &mut module, &mut error);
            if failed != 0 {
                return Err(take_message(error));
            }
        }
        Ok(module)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe { LLVMContextDispose(self.raw) }
    }
}

/// Clones share a context, and with it their errors and warnings.
pub struct Unit {
    raw: LLVMModuleRef,
    context: Rc<Context>,
}

impl Unit {
    /// Reads text or bitcode. An error is in LLVM's words, and starts with `name`.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Unit, String> {
        let context = Context::new();
        let raw = context.parse(bytes, name)?;
        Ok(Unit { raw, context })
    }

    pub fn link(&self, bytes: &[u8], name: &str) -> Result<(), String> {
        let other = self.context.parse(bytes, name)?;
        // A failure arrives as a diagnostic.
        unsafe { LLVMLinkModules2(self.raw, other) };
        self.take_errors()
    }

    /// The view must not outlive the unit.
    pub fn module(&self) -> Module {
        Module(self.raw)
    }

    pub fn data_layout(&self) -> String {
        unsafe { copy_c_string(LLVMGetDataLayoutStr(self.raw)) }
    }

    pub fn text(&self) -> String {
        unsafe { take_message(LLVMPrintModuleToString(self.raw)) }
    }

    pub fn bitcode(&self) -> Vec<u8> {
        unsafe { take_buffer(LLVMWriteBitcodeToMemoryBuffer(self.raw)) }
    }

    pub fn verify(&self) -> Result<(), String> {
        let (action, mut message) = (
            LLVMVerifierFailureAction::LLVMReturnStatusAction,
            null_mut(),
        );
        let failed = unsafe { LLVMVerifyModule(self.raw, action, &mut message) } != 0;
        let message = unsafe { take_message(message) };
        if failed { Err(message) } else { Ok(()) }
    }

    /// Fails with the errors that passes have reported since the last call.
    pub fn take_errors(&self) -> Result<(), String> {
        let errors = self.context.errors.take();
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors.join("\n"))
        }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.context.warnings.take()
    }

    /// Runs LLVM's own passes. clang turns `vectorize` on from `-O2`.
    pub fn run_passes(
        &self,
        pipeline: &str,
        machine: Option<&Machine>,
        vectorize: bool,
    ) -> Result<(), String> {
        let machine = machine.map_or(null_mut(), |machine| machine.0);
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetLoopVectorization(options, vectorize.into());
            LLVMPassBuilderOptionsSetSLPVectorization(options, vectorize.into());
            let error = LLVMRunPasses(self.raw, c_string(pipeline).as_ptr(), machine, options);
            LLVMDisposePassBuilderOptions(options);
            if !error.is_null() {
                let message = LLVMGetErrorMessage(error);
                let text = copy_c_string(message);
                LLVMDisposeErrorMessage(message);
                return Err(text);
            }
        }
        self.take_errors()
    }

    /// A copy that holds only this function and what it needs.
    pub fn extract(&self, name: &str) -> Result<Unit, String> {
        let copy = self.clone();
        copy.retain(|function| function.name() == name)?;
        Ok(copy)
    }

    /// Deletes all but these functions and what they need.
    pub(crate) fn retain(&self, is_wanted: impl Fn(Function) -> bool) -> Result<(), String> {
        let mut others = Vec::new();
        for function in self
            .module()
            .functions()
            .filter(|each| !each.is_declaration())
        {
            let linkage = match is_wanted(function) {
                true => LLVMLinkage::LLVMExternalLinkage,
                false => {
                    others.push((function.name(), unsafe { LLVMGetLinkage(function.0) }));
                    LLVMLinkage::LLVMInternalLinkage
                }
            };
            unsafe { LLVMSetLinkage(function.0, linkage) };
        }
        // These lists would keep every kernel that is `static` or a template.
        for list in [c"llvm.used", c"llvm.compiler.used"] {
            let list = unsafe { LLVMGetNamedGlobal(self.raw, list.as_ptr()) };
            if !list.is_null() {
                unsafe { LLVMDeleteGlobal(list) };
            }
        }
        self.run_passes("globaldce", None, false)?;
        // Linkage decides how a callee gets its arguments.
        for (name, linkage) in others {
            if let Some(kept) = self.module().function(&name) {
                unsafe { LLVMSetLinkage(kept.0, linkage) };
            }
        }
        Ok(())
    }
}

impl Module {
    /// Bitcode from which the back end makes the same code as from the module itself.
    pub(crate) fn exact_bitcode(self) -> Vec<u8> {
        unsafe extern "C" {
            fn ptxopt_exact_bitcode(module: LLVMModuleRef) -> LLVMMemoryBufferRef;
        }
        unsafe { take_buffer(ptxopt_exact_bitcode(self.0)) }
    }
}

impl Clone for Unit {
    fn clone(&self) -> Unit {
        Unit {
            raw: unsafe { LLVMCloneModule(self.raw) },
            context: self.context.clone(),
        }
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.raw) }
    }
}

/// # Safety
/// Nothing else frees `buffer`.
pub(super) unsafe fn take_buffer(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    unsafe {
        let (start, length) = (LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        let bytes = std::slice::from_raw_parts(start.cast::<u8>(), length).to_vec();
        LLVMDisposeMemoryBuffer(buffer);
        bytes
    }
}
