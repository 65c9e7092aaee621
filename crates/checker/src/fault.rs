//! What can go wrong in a run. In the original it skips the launch; after the plugin it fails it.

use std::fmt;

macro_rules! kinds {
    ($($kind:ident => $name:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$kind),)* _ => None }
            }
        }
    };
}

kinds! {
    Result => "different-result",
    Trap => "different-trap",
    Volatile => "different-volatile",
    Invariant => "invariant-written",
    Misaligned => "misaligned",
    StrayWrite => "stray-write",
    OutOfBounds => "out-of-bounds",
    AddressSpace => "wrong-address-space",
    Divergent => "divergent-barrier",
    NoAlias => "false-noalias",
    ReadOnly => "false-readonly",
    TypeAlias => "false-tbaa",
    Undefined => "undefined-behaviour",
    Race => "race",
    StepLimit => "step-limit",
    Unsupported => "unsupported",
    InvalidIr => "invalid-ir",
    BadInput => "bad-input",
    Crash => "crash",
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Kind,
    pub detail: String,
}

impl Fault {
    pub fn new(kind: Kind, detail: impl Into<String>) -> Self {
        Self {
            kind,
            detail: detail.into(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.kind.name(), self.detail)
    }
}
