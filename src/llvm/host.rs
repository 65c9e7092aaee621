//! Views that only the analysis of host code needs.

use super::sys::core::*;
use super::{Module, copy_text};

impl Module {
    /// The file that the front end compiled.
    pub fn source_name(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetSourceFileName(self.0, &mut length), length) }
    }
}
