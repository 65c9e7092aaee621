//! Reads the IR and changes nothing.

pub mod given;
