//! The library that the CUDA driver loads into a measured program, to replay its launches.
//!
//! The driver loads it because `CUDA_INJECTION64_PATH` names it, and CUPTI then reports each call
//! into the driver, whichever runtime or language makes it. A sample goes like this:
//!
//! 1. Other threads are held at their next call, and the GPU finishes its work.
//! 2. All device memory is copied.
//! 3. The program's own launch runs. That it ends shows that it needs no other grid.
//! 4. What it changed is copied too.
//! 5. Each build runs from the first copy, and its results are compared with the second.
//! 6. Memory is put back as the program's own launch left it.

#![deny(unsafe_code)]

mod call;
mod clock;
mod ffi;
mod gate;
mod kernels;
mod link;
mod memory;
mod replay;
mod snapshot;
mod tracker;
mod turns;
mod workbench;
