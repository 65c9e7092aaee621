//! Views that only the analysis of host code needs.

use std::iter::successors;

use super::sys::core::*;
use super::sys::debuginfo::*;
use super::sys::{LLVMLinkage, LLVMUnnamedAddr};
use super::{Function, Module, Type, Value, copy_c_string, copy_text};

impl Module {
    /// The file that the front end compiled.
    pub fn source_name(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetSourceFileName(self.0, &mut length), length) }
    }

    pub fn aliases(self) -> impl Iterator<Item = Value> {
        let first = Value::new(unsafe { LLVMGetFirstGlobalAlias(self.0) });
        successors(first, |at| {
            Value::new(unsafe { LLVMGetNextGlobalAlias(at.0) })
        })
    }
}

impl Function {
    pub fn return_type(self) -> Type {
        Type(unsafe { LLVMGetReturnType(LLVMGlobalGetValueType(self.0)) })
    }
}

impl Value {
    pub fn is_alias(self) -> bool {
        !unsafe { LLVMIsAGlobalAlias(self.0) }.is_null()
    }

    /// Whether every module that uses this symbol has its own definition, as with a template.
    pub fn is_defined_by_each_user(self) -> bool {
        use LLVMLinkage::{LLVMAvailableExternallyLinkage, LLVMLinkOnceODRLinkage};
        self.is_symbol()
            && matches!(
                unsafe { LLVMGetLinkage(self.0) },
                LLVMLinkOnceODRLinkage | LLVMAvailableExternallyLinkage
            )
    }

    /// Whether a symbol is `unnamed_addr` or `local_unnamed_addr`.
    pub fn has_insignificant_address(self) -> bool {
        self.is_symbol()
            && unsafe { LLVMGetUnnamedAddress(self.0) } != LLVMUnnamedAddr::LLVMNoUnnamedAddr
    }

    pub fn has_section(self) -> bool {
        let name = self.is_symbol().then(|| unsafe { LLVMGetSection(self.0) });
        name.is_some_and(|name| !name.is_null() && unsafe { *name } != 0)
    }

    /// Empty if it has none.
    #[doc(hidden)]
    pub fn section(self) -> String {
        match self.has_section() {
            true => unsafe { copy_c_string(LLVMGetSection(self.0)) },
            false => String::new(),
        }
    }

    /// Whether a variable starts with the value that this module gives it. The host's copy of a
    /// device variable has none.
    pub fn has_final_initializer(self) -> bool {
        self.initializer()
            .is_some_and(|value| !value.is_undefined())
            && !self.is_interposable()
            && unsafe { LLVMIsExternallyInitialized(self.0) } == 0
    }

    /// The text of a constant string, without its final zero.
    pub fn as_text(self) -> Option<String> {
        let is_text = unsafe {
            !LLVMIsAConstantDataArray(self.0).is_null() && LLVMIsConstantString(self.0) != 0
        };
        let mut length = 0;
        let text =
            is_text.then(|| unsafe { copy_text(LLVMGetAsString(self.0, &mut length), length) })?;
        Some(text.trim_end_matches('\0').to_owned())
    }

    /// The source of each lane of a `shufflevector`; negative for an undefined one.
    pub fn shuffle_mask(self) -> Option<Vec<i32>> {
        let shuffle = Value::new(unsafe { LLVMIsAShuffleVectorInst(self.0) })?;
        let lanes = 0..unsafe { LLVMGetNumMaskElements(shuffle.0) };
        Some(
            lanes
                .map(|lane| unsafe { LLVMGetMaskValue(shuffle.0, lane) })
                .collect(),
        )
    }

    /// The file and line of the call whose inlining brought this instruction here.
    pub fn inlined_at(self) -> Option<(String, u32)> {
        self.location()?;
        unsafe {
            let call = LLVMDILocationGetInlinedAt(LLVMInstructionGetDebugLoc(self.0));
            let file =
                (!call.is_null()).then(|| LLVMDIScopeGetFile(LLVMDILocationGetScope(call)))?;
            let mut length = 0;
            let name = (!file.is_null()).then(|| LLVMDIFileGetFilename(file, &mut length))?;
            Some((
                copy_text(name, length as usize),
                LLVMDILocationGetLine(call),
            ))
        }
    }
}
