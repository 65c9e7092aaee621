//! Decides what to tag, widen and guard, and changes nothing.

pub mod choices;
