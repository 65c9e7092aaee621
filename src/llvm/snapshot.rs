//! A function's body and attributes as they were, for when a change turns out not to be wanted.

use super::sys::prelude::LLVMValueRef;
use super::{Function, ffi};

/// Until it is dropped, the saved instructions count among the users of what they call.
pub(crate) struct Snapshot {
    function: Function,
    saved: LLVMValueRef,
}

impl Snapshot {
    /// Views of the function's blocks and instructions end here, and again at `restore`.
    pub fn take(function: Function) -> Snapshot {
        assert!(!function.is_declaration());
        let saved = unsafe { ffi::ptxopt_snapshot_take(function.0) };
        Snapshot { function, saved }
    }

    pub fn restore(self) {
        unsafe { ffi::ptxopt_snapshot_restore(self.saved, self.function.0) }
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        unsafe { ffi::ptxopt_snapshot_free(self.saved) }
    }
}
