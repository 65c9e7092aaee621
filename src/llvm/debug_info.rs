//! Reads debug info: types, variables, and the calls through which code was inlined.

use std::ffi::{c_char, c_uint};
use std::iter::successors;
use std::mem::MaybeUninit;
use std::path::{Component, Path, PathBuf};

use super::sys::debuginfo::*;
use super::sys::prelude::{LLVMMetadataRef, LLVMModuleRef};
use super::{Function, Location, Module, copy_text};

unsafe extern "C" {
    fn ptxopt_debug_fields(node: LLVMMetadataRef, out: *mut Fields);
    fn ptxopt_debug_child(
        node: LLVMMetadataRef,
        index: c_uint,
        count: *mut c_uint,
    ) -> LLVMMetadataRef;
    fn ptxopt_unit_file(location: LLVMMetadataRef) -> LLVMMetadataRef;
    fn ptxopt_keep_only_locations(module: LLVMModuleRef);
}

/// DWARF's numbers for the kinds of node.
pub(super) mod tag {
    pub const ARRAY: u32 = 0x01;
    pub const CLASS: u32 = 0x02;
    pub const MEMBER: u32 = 0x0d;
    pub const POINTER: u32 = 0x0f;
    pub const REFERENCE: u32 = 0x10;
    pub const STRUCT: u32 = 0x13;
    pub const TYPEDEF: u32 = 0x16;
    pub const UNION: u32 = 0x17;
    pub const BASE_CLASS: u32 = 0x1c;
    pub const NUMBER: u32 = 0x24;
    pub const CONST: u32 = 0x26;
    pub const VOLATILE: u32 = 0x35;
    pub const RESTRICT: u32 = 0x37;
}

/// As in bridge/debug_info.cpp.
#[repr(C)]
struct Fields {
    name: *const c_char,
    name_length: usize,
    offset_bits: u64,
    size_bits: u64,
    number: u64,
    ty: LLVMMetadataRef,
    file: LLVMMetadataRef,
    line: c_uint,
    tag: c_uint,
    is_static: bool,
}

/// A function, a variable, a type or a part of one.
pub(super) struct Node {
    raw: LLVMMetadataRef,
    fields: Fields,
}

impl Node {
    fn new(raw: LLVMMetadataRef) -> Option<Node> {
        let mut fields = MaybeUninit::uninit();
        (!raw.is_null()).then(|| unsafe {
            ptxopt_debug_fields(raw, fields.as_mut_ptr());
            let fields = fields.assume_init();
            Node { raw, fields }
        })
    }

    pub fn of(function: Function) -> Option<Node> {
        Node::new(unsafe { LLVMGetSubprogram(function.0) })
    }

    pub fn tag(&self) -> u32 {
        self.fields.tag
    }

    pub fn name(&self) -> String {
        unsafe { copy_text(self.fields.name, self.fields.name_length) }
    }

    /// Of a member, in bytes.
    pub fn offset(&self) -> u64 {
        self.fields.offset_bits / 8
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.fields.size_bits / 8
    }

    /// A variable's number among the parameters, from one; or the length of an array's dimension.
    pub fn number(&self) -> u64 {
        self.fields.number
    }

    pub fn is_static(&self) -> bool {
        self.fields.is_static
    }

    /// Of a variable, a member or an array's elements, without aliases and qualifiers.
    pub fn ty(&self) -> Option<Node> {
        /// IR can hold an alias of itself.
        const MAX_ALIASES: usize = 64;
        let aliases = [tag::TYPEDEF, tag::CONST, tag::VOLATILE, tag::RESTRICT];
        let types = successors(Node::new(self.fields.ty), |ty| Node::new(ty.fields.ty));
        types
            .take(MAX_ALIASES)
            .find(|ty| !aliases.contains(&ty.tag()))
    }

    /// A type's members, an array's dimensions, or a function's variables.
    pub fn children(&self) -> Vec<Node> {
        let mut count = 0;
        unsafe { ptxopt_debug_child(self.raw, 0, &mut count) };
        let child = |index| Node::new(unsafe { ptxopt_debug_child(self.raw, index, &mut 0) });
        (0..count).filter_map(child).collect()
    }

    pub fn location(&self) -> Option<Location> {
        locate(self.fields.file, self.fields.line, 0).filter(|at| at.line > 0)
    }
}

fn locate(file: LLVMMetadataRef, line: u32, column: u32) -> Option<Location> {
    let text = |get: unsafe extern "C" fn(LLVMMetadataRef, *mut c_uint) -> *const c_char| {
        let mut length = 0;
        unsafe { copy_text(get(file, &mut length), length as usize) }
    };
    (!file.is_null()).then(|| Location {
        directory: text(LLVMDIFileGetDirectory),
        file: text(LLVMDIFileGetFilename),
        line,
        column,
    })
}

/// Without `.` and `..`.
fn plain_path(at: &Location) -> PathBuf {
    let mut path = PathBuf::new();
    for part in Path::new(&at.directory).join(&at.file).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => path.push(part),
        }
    }
    path
}

/// Of a `DILocation` and the calls that it was inlined through, the one that is the user's own: the
/// innermost of those whose file is nearest, in the tree of folders, to the file being compiled.
pub(super) fn own_frame(innermost: LLVMMetadataRef) -> Option<(LLVMMetadataRef, Location)> {
    let present = |frame: LLVMMetadataRef| Some(frame).filter(|frame| !frame.is_null());
    let compiled = locate(unsafe { ptxopt_unit_file(present(innermost)?) }, 0, 0);
    let compiled = compiled.as_ref().map(plain_path).unwrap_or_default();
    let frames = successors(Some(innermost), |&frame| {
        present(unsafe { LLVMDILocationGetInlinedAt(frame) })
    });
    let placed = frames.filter_map(|frame| unsafe {
        let file = LLVMDIScopeGetFile(LLVMDILocationGetScope(frame));
        let (line, column) = (LLVMDILocationGetLine(frame), LLVMDILocationGetColumn(frame));
        Some((frame, locate(file, line, column)?))
    });
    let distance = |(_, at): &(LLVMMetadataRef, Location)| {
        let path = plain_path(at);
        let shared = path.iter().zip(&compiled).take_while(|(a, b)| a == b);
        compiled.iter().count() - shared.count()
    };
    placed.filter(|(_, at)| at.line > 0).min_by_key(distance)
}

#[doc(hidden)]
impl Module {
    /// Returns whether there was any.
    pub fn strip_debug_info(self) -> bool {
        unsafe { LLVMStripModuleDebugInfo(self.0) != 0 }
    }

    /// Leaves only the places of instructions, and keeps those out of the PTX.
    pub(super) fn keep_only_locations(self) {
        unsafe { ptxopt_keep_only_locations(self.0) }
    }
}
