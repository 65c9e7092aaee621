//! An instrumented module, ready to launch: its code and the tables that the machine reads.

use crate::fault::Kind;
use crate::llvm::Code;

/// The most bytes that one load or store may move.
pub const MAX_ACCESS: usize = 256;

/// One place in the code that touches memory.
#[derive(Clone, Default)]
pub struct Site {
    pub bytes: u32,
    /// The size of its widest scalar or vector; 0 for a block of bytes.
    pub width: u32,
    pub alignment: u32,
    pub address_space: u32,
    pub reads: bool,
    pub writes: bool,
    /// Atomic or volatile: it does not race with others of its kind.
    pub synchronised: bool,
    pub volatile: bool,
    pub invariant: bool,
    /// It writes through a `readonly` kernel argument.
    pub breaks_readonly: bool,
    pub loads_pointer: bool,
    /// The size of each floating-point lane.
    pub float_bytes: Option<u8>,
    /// A bit for the `noalias` kernel argument that the address is surely based on.
    pub based_on: u16,
    /// A bit for each `noalias` kernel argument that it surely is not based on.
    pub unrelated_to: u16,
    /// A bit for its TBAA tag, and one for each tag that it promises not to meet.
    pub type_tag: u64,
    pub excluded_tags: u64,
    pub place: String,
}

/// One scalar of a kernel's flattened parameter list.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub is_pointer: bool,
    pub float_bytes: Option<u8>,
    pub alignment: u64,
    pub dereferenceable: u64,
    pub noalias: bool,
}

pub struct Kernel {
    pub name: String,
    pub slots: Vec<Slot>,
    /// The address of a function that takes a pointer to one 64-bit word for each slot.
    pub entry: u64,
}

pub struct Variable {
    pub name: String,
    pub address_space: u32,
    pub bytes: u64,
    /// Empty when the module gives none.
    pub contents: Vec<u8>,
}

pub struct Program {
    pub kernels: Vec<Kernel>,
    pub variables: Vec<Variable>,
    pub sites: Vec<Site>,
    /// What to report when the `require` hook with this index sees its condition fail.
    pub requirements: Vec<(Kind, String)>,
    pub _code: Code,
}
