//! What earlier releases made public, as thin wrappers of what replaced it.

pub mod driver;
pub mod plan;
pub mod rewrite;
