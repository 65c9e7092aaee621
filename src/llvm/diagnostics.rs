//! Source locations, and messages sent through the host's diagnostics.

use super::debug_info::own_frame;
use super::sys::core::*;
use super::sys::debuginfo::LLVMInstructionGetDebugLoc;
use super::sys::prelude::LLVMMetadataRef;
use super::{Function, Module, Value, c_string, copy_text, ffi};

/// Which of `-Rpass`, `-Rpass-missed` and `-Rpass-analysis` shows a remark.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RemarkKind {
    Done,
    Missed,
    Fact,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub directory: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// Where an instruction is in the source. Unlike a `Value`, it outlives the instruction.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    raw: LLVMMetadataRef,
    pub location: Option<Location>,
    /// The same or, for code inlined from a header, the call in the user's own file.
    pub own: Option<Location>,
}

// The pointer is read only together with a `Function`, which stays on its thread.
unsafe impl Send for Spot {}
unsafe impl Sync for Spot {}

impl Spot {
    /// With no instruction, the start of the function.
    pub fn of(at: Option<Value>) -> Spot {
        let at = at.filter(|at| at.is_instruction());
        let frame = at.and_then(|at| own_frame(unsafe { LLVMInstructionGetDebugLoc(at.0) }));
        let (raw, own) = frame.unzip();
        Spot {
            raw: raw.unwrap_or(std::ptr::null_mut()),
            location: at.and_then(Value::location),
            own,
        }
    }
}

impl Value {
    /// Where debug info places this instruction.
    pub fn location(self) -> Option<Location> {
        let line = if self.is_instruction() {
            unsafe { LLVMGetDebugLocLine(self.0) }
        } else {
            0
        };
        if line == 0 {
            return None;
        }
        let mut length = 0;
        unsafe {
            let file = LLVMGetDebugLocFilename(self.0, &mut length);
            let file = copy_text(file, length as usize);
            let directory = LLVMGetDebugLocDirectory(self.0, &mut length);
            let directory = copy_text(directory, length as usize);
            Some(Location {
                directory,
                file,
                line,
                column: LLVMGetDebugLocColumn(self.0),
            })
        }
    }
}

impl Function {
    /// A parameter's name in the IR or, failing that, in the debug info.
    pub fn parameter_name(self, index: usize) -> Option<String> {
        let mut name = self.parameters().get(index)?.name();
        if name.is_empty() {
            let mut length = 0;
            let start = unsafe { ffi::ptxopt_source_name(self.0, index as u32, &mut length) };
            name = unsafe { copy_text(start, length) };
        }
        (!name.is_empty()).then_some(name)
    }

    /// A parameter's name or, if it has none, its number.
    pub(crate) fn parameter_label(self, index: usize) -> String {
        self.parameter_name(index)
            .unwrap_or_else(|| format!("argument {index}"))
    }

    /// Emits an optimization remark at an instruction of this function, or at its start.
    pub fn remark(self, at: Option<Value>, kind: RemarkKind, name: &str, text: &str) {
        self.remark_at(&Spot::of(at), kind, name, text);
    }

    pub(crate) fn remark_at(self, at: &Spot, kind: RemarkKind, name: &str, text: &str) {
        let (name, text) = (c_string(name), c_string(text));
        if !self.is_declaration() {
            unsafe { ffi::ptxopt_remark(self.0, at.raw, kind, name.as_ptr(), text.as_ptr()) }
        }
    }
}

impl Module {
    /// Whether the host prints or records the remarks that explain a miss.
    pub(crate) fn shows_misses(self) -> bool {
        unsafe { ffi::ptxopt_shows_misses(self.0) }
    }

    /// Makes the host fail with this message.
    pub fn report_error(self, text: &str) {
        unsafe { ffi::ptxopt_diagnose(self.0, c_string(text).as_ptr(), true) }
    }

    pub fn report_warning(self, text: &str) {
        unsafe { ffi::ptxopt_diagnose(self.0, c_string(text).as_ptr(), false) }
    }
}
