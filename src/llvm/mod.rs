//! The boundary to LLVM: all `unsafe` code and every difference between its versions.
//!
//! `Module`, `Function`, `Block`, `Value`, `Type` and `Loop` are copyable views of objects that
//! LLVM owns. They never free anything. A view is valid until its object is erased, so plans are
//! made before the IR changes and erased instructions are not looked at again.

#![allow(unsafe_code)]

mod analyses;
mod attributes;
mod builder;
mod debug_info;
mod diagnostics;
mod edit;
mod entry;
mod ffi;
mod function;
mod host;
mod module;
mod snapshot;
mod source_names;
pub mod tool;
mod types;
mod value;
mod variables;

pub use analyses::{Analyses, Loop, Workspace};
pub use attributes::Place;
pub use builder::Builder;
pub(crate) use diagnostics::Spot;
pub use diagnostics::{Location, RemarkKind};
pub use function::{Block, Function};
pub use inkwell::IntPredicate;
pub use module::Module;
pub(crate) use snapshot::Snapshot;
#[doc(hidden)]
pub use source_names::Definition;
pub use types::{Type, space};
pub(crate) use value::FastMath;
pub use value::{Flag, Op, Value};

use std::ffi::{CStr, CString, c_char};

use inkwell::llvm_sys as sys;

/// The version of LLVM that this build is for, such as `22.1.8`.
pub const VERSION: &str = env!("PTX_LOAD_OPT_LLVM_VERSION");

/// The major number of [`VERSION`].
pub const MAJOR: u32 = {
    let digits = VERSION.as_bytes();
    (digits[0] - b'0') as u32 * 10 + (digits[1] - b'0') as u32
};

#[cfg(test)]
include!(concat!(env!("OUT_DIR"), "/link_llvm.rs"));

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// # Safety
/// `start` is null or points to `length` bytes.
unsafe fn copy_text(start: *const c_char, length: usize) -> String {
    if start.is_null() {
        return String::new();
    }
    let bytes = unsafe { std::slice::from_raw_parts(start.cast::<u8>(), length) };
    String::from_utf8_lossy(bytes).into_owned()
}

/// # Safety
/// `start` points to a string that ends in a zero byte.
unsafe fn copy_c_string(start: *const c_char) -> String {
    unsafe { CStr::from_ptr(start) }
        .to_string_lossy()
        .into_owned()
}
