//! LLVM for a program that is its own host: reading modules, running pipelines and making PTX.
//! The plugin uses it only to try candidates on ptxas.

mod machine;
mod process;
mod symbols;
mod unit;

use std::ffi::c_char;

pub use machine::Machine;
pub use process::{exit_on_crash, explain_unselectable, set_flags};
pub use unit::Unit;

use super::sys::core::LLVMDisposeMessage;
use super::{c_string, copy_c_string};

unsafe extern "C" {
    fn ptxopt_demangle(symbol: *const c_char) -> *mut c_char;
}

/// A C++ or Rust symbol as its source spells it; any other symbol as it is.
pub fn demangle(symbol: &str) -> String {
    unsafe { take_message(ptxopt_demangle(c_string(symbol).as_ptr())) }
}

/// # Safety
/// `message` is null, or a string that LLVM allocated and that nothing else frees.
unsafe fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    let text = unsafe { copy_c_string(message) };
    unsafe { LLVMDisposeMessage(message) };
    text
}
