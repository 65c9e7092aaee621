//! The calls into the driver that matter, as values.

use ptx_load_opt_protocol::Foreign;

use crate::ffi::driver::{Context, Function, Stream};
use crate::ffi::launch::Launch;

/// What a call is about to do.
pub enum Entering<'a> {
    Launch(&'a Launch),
    LaunchGraph(Context, Stream),
    Allocate,
    Free {
        address: u64,
        bytes: u64,
    },
    BeginCapture,
    /// It may destroy a context, and with it the events that time launches.
    Release,
    /// It only waits for the GPU, so a sample need not wait for it.
    Wait,
    Other,
}

/// What a call has done.
pub enum Done {
    Allocated(Allocation),
    /// The program has asked for the address of a variable.
    FoundVariable {
        address: u64,
        bytes: u64,
    },
    /// Kernels can now reach memory whose place is not known.
    Borrowed,
    /// Another process or device can now reach memory of this one, or this one theirs.
    Shared,
    Unloaded,
    /// A capture has ended, or could not begin.
    EndedCapture,
    AddedToGraph(Function),
    PreferredCache(Function, i32),
    Other,
}

#[derive(Clone, Copy)]
pub struct Allocation {
    pub context: Context,
    pub address: u64,
    pub bytes: u64,
    /// `None` for device memory.
    pub foreign: Option<Foreign>,
    /// The stream in whose order it was made.
    pub stream: Option<Stream>,
}
