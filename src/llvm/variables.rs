//! Adds and removes a module's variables.

use super::sys::LLVMLinkage;
use super::sys::core::*;
use super::{Module, Type, Value, c_string, space};

impl Module {
    /// Adds a variable in global memory that the host can find by name. Several files of one
    /// program may define it.
    pub(crate) fn add_variable(self, name: &str, contents: Value) -> Value {
        let (ty, name) = (contents.ty().0, c_string(name));
        unsafe {
            let made = LLVMAddGlobalInAddressSpace(self.0, ty, name.as_ptr(), space::GLOBAL);
            LLVMSetInitializer(made, contents.0);
            LLVMSetLinkage(made, LLVMLinkage::LLVMWeakAnyLinkage);
            Value(made)
        }
    }

    /// A constant array of these bytes, without a final zero.
    pub(crate) fn byte_array(self, bytes: &[u8]) -> Value {
        let (start, length) = (bytes.as_ptr().cast(), bytes.len() as u32);
        // Its successor, which takes a longer length, came with LLVM 19.
        #[allow(deprecated)]
        Value(unsafe { LLVMConstStringInContext(self.context(), start, length, 1) })
    }
}

impl Value {
    /// Whether a variable keeps the contents that its module gives it.
    pub(crate) fn is_fixed_variable(self) -> bool {
        self.is_constant_global()
            && self.initializer().is_some()
            && unsafe { LLVMIsExternallyInitialized(self.0) } == 0
    }

    /// Makes a variable that another file defines one of this module's, full of zeros.
    pub(crate) fn define_variable(self) {
        assert!(self.is_global_variable());
        unsafe {
            LLVMSetInitializer(self.0, Type(LLVMGlobalGetValueType(self.0)).zero().0);
            LLVMSetExternallyInitialized(self.0, 1);
        }
    }

    /// Deletes a variable that nothing uses.
    pub(crate) fn erase_variable(self) {
        assert!(self.is_global_variable() && !self.is_used());
        unsafe { LLVMDeleteGlobal(self.0) }
    }
}
