//! The boundary to LLVM. Handles are plain copies that are valid while their [`Module`] lives.

mod builder;
mod jit;
mod types;
mod value;

pub use builder::Builder;
pub use jit::Code;
pub use llvm_sys::{LLVMIntPredicate as Predicate, LLVMOpcode as Opcode, LLVMTypeKind as TypeKind};
pub use types::Type;
pub use value::{Block, Value};

use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::{LLVMLinkage, core::*, prelude::*, target::*, target_machine::*};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::Once;

unsafe extern "C" {
    fn checker_initialize_host();
    fn checker_split_blocks(module: LLVMModuleRef, longest: usize);
    fn checker_run_passes(
        module: LLVMModuleRef,
        machine: LLVMTargetMachineRef,
        pipeline: *const c_char,
        plugin: *const c_char,
    ) -> *mut c_char;
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).expect("NUL bytes were removed")
}

/// Copies and frees a string that LLVM allocated.
unsafe fn take_message(message: *mut c_char) -> String {
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}

/// Walks one of LLVM's intrusive lists.
fn walk<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> Vec<*mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), |&item| present(unsafe { next(item) })).collect()
}

fn target_machine(
    triple: &CStr,
    cpu: &CStr,
    features: &CStr,
    level: LLVMCodeGenOptLevel,
) -> LLVMTargetMachineRef {
    static TARGETS: Once = Once::new();
    unsafe {
        TARGETS.call_once(|| {
            checker_initialize_host();
            LLVMInitializeNVPTXTargetInfo();
            LLVMInitializeNVPTXTarget();
            LLVMInitializeNVPTXTargetMC();
        });
        let (mut target, mut error) = (null_mut(), null_mut());
        if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut error) != 0 {
            panic!("{}", take_message(error));
        }
        LLVMCreateTargetMachine(
            target,
            triple.as_ptr(),
            cpu.as_ptr(),
            features.as_ptr(),
            level,
            LLVMRelocMode::LLVMRelocPIC,
            LLVMCodeModel::LLVMCodeModelSmall,
        )
    }
}

thread_local! {
    static NVPTX: LLVMTargetMachineRef = target_machine(
        c"nvptx64-nvidia-cuda", c"sm_90", c"+ptx80", LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive);
    static REMARKS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The remarks of the passes that have run since the last call.
pub fn take_remarks() -> Vec<String> {
    REMARKS.take()
}

/// Ends the process on an error, as LLVM does. A warning, such as of a plan that cannot be met,
/// is no fault.
extern "C" fn diagnose(diagnostic: LLVMDiagnosticInfoRef, _: *mut std::ffi::c_void) {
    let text = || unsafe { take_message(LLVMGetDiagInfoDescription(diagnostic)) };
    match unsafe { LLVMGetDiagInfoSeverity(diagnostic) } {
        llvm_sys::LLVMDiagnosticSeverity::LLVMDSError => {
            eprintln!("error: {}", text());
            std::process::exit(1);
        }
        _ => REMARKS.with_borrow_mut(|remarks| remarks.push(text())),
    }
}

struct Context(LLVMContextRef);

impl Drop for Context {
    fn drop(&mut self) {
        unsafe { LLVMContextDispose(self.0) }
    }
}

pub struct Module {
    raw: LLVMModuleRef,
    context: std::rc::Rc<Context>,
}

impl Module {
    /// Parses and verifies textual IR.
    pub fn parse(text: &str) -> Result<Self, String> {
        unsafe {
            let context = std::rc::Rc::new(Context(LLVMContextCreate()));
            LLVMContextSetDiagnosticHandler(context.0, Some(diagnose), null_mut());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                text.as_ptr().cast(),
                text.len(),
                c"case".as_ptr(),
            );
            let (mut raw, mut error) = (null_mut(), null_mut());
            let failed =
                llvm_sys::ir_reader::LLVMParseIRInContext2(context.0, buffer, &mut raw, &mut error);
            LLVMDisposeMemoryBuffer(buffer);
            if failed != 0 {
                return Err(take_message(error));
            }
            let module = Self { raw, context };
            module.verify().map(|()| module)
        }
    }

    /// Leaves no block with more than `longest` instructions between its phis and its branch.
    pub fn split_blocks(&self, longest: usize) {
        unsafe { checker_split_blocks(self.raw, longest) }
    }

    pub fn verify(&self) -> Result<(), String> {
        let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
        let mut error = null_mut();
        let broken = unsafe { LLVMVerifyModule(self.raw, action, &mut error) } != 0;
        let message = unsafe { take_message(error) };
        if broken { Err(message) } else { Ok(()) }
    }

    pub fn text(&self) -> String {
        unsafe { take_message(LLVMPrintModuleToString(self.raw)) }
    }

    /// Runs a pipeline as `opt` would for sm_90.
    pub fn run_passes(&self, pipeline: &str, plugin: Option<&Path>) -> Result<(), String> {
        self.run_for(NVPTX.with(|machine| *machine), pipeline, plugin)
    }

    /// Runs a pipeline for a target that can do nothing special.
    pub fn run_generic_passes(&self, pipeline: &str) -> Result<(), String> {
        self.run_for(null_mut(), pipeline, None)
    }

    fn run_for(
        &self,
        machine: LLVMTargetMachineRef,
        pipeline: &str,
        plugin: Option<&Path>,
    ) -> Result<(), String> {
        let plugin = plugin.map(|path| c_string(&path.to_string_lossy()));
        unsafe {
            let error = checker_run_passes(
                self.raw,
                machine,
                c_string(pipeline).as_ptr(),
                plugin.as_ref().map_or(null(), |path| path.as_ptr()),
            );
            if error.is_null() {
                Ok(())
            } else {
                Err(take_message(error))
            }
        }
    }

    pub fn functions(&self) -> Vec<Value> {
        let all = walk(
            unsafe { LLVMGetFirstFunction(self.raw) },
            LLVMGetNextFunction,
        );
        all.into_iter().map(Value).collect()
    }

    pub fn kernels(&self) -> Vec<Value> {
        self.functions()
            .into_iter()
            .filter(|f| f.is_kernel())
            .collect()
    }

    pub fn instructions(&self) -> Vec<Value> {
        self.functions()
            .into_iter()
            .flat_map(Value::instructions)
            .collect()
    }

    pub fn globals(&self) -> Vec<Value> {
        let all = walk(unsafe { LLVMGetFirstGlobal(self.raw) }, LLVMGetNextGlobal);
        all.into_iter().map(Value).collect()
    }

    pub fn store_size(&self, ty: Type) -> u64 {
        unsafe { LLVMStoreSizeOfType(LLVMGetModuleDataLayout(self.raw), ty.0) }
    }

    pub fn add_function(&self, name: &str, ty: Type) -> Value {
        Value(unsafe { LLVMAddFunction(self.raw, c_string(name).as_ptr(), ty.0) })
    }

    /// Adds an exported variable.
    pub fn add_global(&self, name: &str, contents: Value) -> Value {
        unsafe {
            let global = LLVMAddGlobal(self.raw, contents.ty().0, c_string(name).as_ptr());
            LLVMSetInitializer(global, contents.0);
            Value(global)
        }
    }

    /// Drops what ties the functions to NVPTX, and hides them from other modules.
    pub fn make_portable(&self) {
        unsafe {
            llvm_sys::debuginfo::LLVMStripModuleDebugInfo(self.raw);
            LLVMSetModuleInlineAsm2(self.raw, c"".as_ptr(), 0);
            for function in self.functions().into_iter().filter(|f| f.has_body()) {
                let index = llvm_sys::LLVMAttributeFunctionIndex;
                let mut all =
                    vec![null_mut(); LLVMGetAttributeCountAtIndex(function.0, index) as usize];
                LLVMGetAttributesAtIndex(function.0, index, all.as_mut_ptr());
                for attribute in all {
                    if LLVMIsStringAttribute(attribute) != 0 {
                        let mut length = 0;
                        let key = LLVMGetStringAttributeKind(attribute, &mut length);
                        LLVMRemoveStringAttributeAtIndex(function.0, index, key, length);
                    } else {
                        LLVMRemoveEnumAttributeAtIndex(
                            function.0,
                            index,
                            LLVMGetEnumAttributeKind(attribute),
                        );
                    }
                }
                LLVMSetFunctionCallConv(function.0, 0);
                llvm_sys::comdat::LLVMSetComdat(function.0, null_mut());
                LLVMSetVisibility(function.0, llvm_sys::LLVMVisibility::LLVMDefaultVisibility);
                LLVMSetLinkage(function.0, LLVMLinkage::LLVMInternalLinkage);
            }
        }
    }
}

impl Clone for Module {
    fn clone(&self) -> Self {
        Self {
            raw: unsafe { LLVMCloneModule(self.raw) },
            context: self.context.clone(),
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.raw) }
    }
}
