//! The half of the tuner that needs no LLVM.
