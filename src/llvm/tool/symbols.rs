//! Edits to the symbols of a host module, which make its object link with nvcc's.

use super::Unit;
use crate::llvm::sys::comdat::*;
use crate::llvm::sys::core::*;
use crate::llvm::sys::{LLVMLinkage, LLVMVisibility};
use crate::llvm::{Function, Value, c_string};

#[doc(hidden)]
impl Unit {
    /// Replaces a constant array of bytes by one of any length, in the same section.
    pub fn replace_bytes(&self, old: Value, bytes: &[u8]) {
        let module = self.module().0;
        let length = u32::try_from(bytes.len()).expect("no section holds 4 GiB");
        unsafe {
            let context = LLVMGetModuleContext(module);
            // Its successor came with LLVM 19.
            #[allow(deprecated)]
            let value = LLVMConstStringInContext(context, bytes.as_ptr().cast(), length, 1);
            let new = LLVMAddGlobal(module, LLVMTypeOf(value), c"".as_ptr());
            LLVMSetInitializer(new, value);
            LLVMSetGlobalConstant(new, 1);
            LLVMSetLinkage(new, LLVMGetLinkage(old.0));
            LLVMSetSection(new, LLVMGetSection(old.0));
            LLVMSetAlignment(new, LLVMGetAlignment(old.0));
            LLVMReplaceAllUsesWith(old.0, new);
            LLVMDeleteGlobal(old.0);
        }
    }

    /// Renames a function and its COMDAT group. It takes the place of a declaration of that name.
    pub fn rename(&self, function: Function, name: &str) {
        let (module, symbol) = (self.module(), function.as_value());
        if let Some(declared) = module.function(name).filter(|it| it.is_declaration()) {
            declared.as_value().replace_uses_with(symbol);
            declared.erase();
        }
        symbol.set_name(name);
        unsafe {
            if !LLVMGetComdat(symbol.0).is_null() {
                let group = LLVMGetOrInsertComdat(module.0, c_string(&symbol.name()).as_ptr());
                LLVMSetComdat(symbol.0, group);
            }
        }
    }

    /// Gives an instance of a template internal linkage. Any other function stays as it is.
    pub fn keep_instance_private(&self, function: Function) {
        let symbol = function.as_value().0;
        unsafe {
            if !LLVMGetComdat(symbol).is_null() {
                LLVMSetComdat(symbol, std::ptr::null_mut());
                LLVMSetVisibility(symbol, LLVMVisibility::LLVMDefaultVisibility);
                LLVMSetLinkage(symbol, LLVMLinkage::LLVMInternalLinkage);
            }
        }
    }
}
