//! The plan file: a user's or the tuner's choices among the changes that are legal.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The newest format that this build reads, and the one that it writes.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    pub version: u32,
    /// By the symbol of a kernel or device function.
    #[serde(default, rename = "kernel")]
    pub kernels: BTreeMap<String, KernelChoices>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct KernelChoices {
    /// `false` leaves the kernel as it is.
    pub optimize: Option<bool>,
    /// `true` acts as `guards=always`, `false` as `guards=never`.
    pub guard: Option<bool>,
    /// How many iterations of a loop, as the IR has it, make one batch.
    pub depth: Option<u32>,
    /// By a parameter's name or its number from zero, then `+OFFSET` for a pointer inside it.
    #[serde(
        default,
        rename = "argument",
        skip_serializing_if = "BTreeMap::is_empty"
    )]
    pub arguments: BTreeMap<String, ArgumentChoices>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ArgumentChoices {
    pub nc: Option<bool>,
    /// The widest access to make, in bits.
    pub width: Option<u32>,
    /// In bytes; zero for none.
    pub l2_prefetch: Option<u32>,
    pub eviction: Option<Eviction>,
    /// How many batches ahead to prefetch; zero for none.
    pub prefetch_distance: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Eviction {
    Normal,
    First,
    Last,
    NoAllocate,
}

impl Default for Choices {
    fn default() -> Choices {
        Choices {
            version: VERSION,
            kernels: BTreeMap::new(),
        }
    }
}

impl Choices {
    pub fn read(path: &Path) -> Result<Choices, String> {
        let failure = |cause: &dyn std::fmt::Display| format!("plan {}: {cause}", path.display());
        let text = std::fs::read_to_string(path).map_err(|error| failure(&error))?;
        toml::from_str(&text).map_err(|error| failure(&error))
    }
}
