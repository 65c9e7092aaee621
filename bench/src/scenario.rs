//! The ways in which a kernel is launched.

use serde::{Deserialize, Serialize};

/// The label of launches that take the main launch's place when results are only checked.
const SMALL: &str = "small";
pub const LABELS: [&str; 4] = ["", SMALL, "in-place", "short"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Scenario {
    /// Separate, aligned buffers
    Default,
    /// Every buffer starts one element late
    Misaligned,
    /// An output overlaps an input
    InPlace,
    /// Loops of 1 to 8 iterations
    Short,
}

impl Scenario {
    pub const ALL: [Self; 4] = [Self::Default, Self::Misaligned, Self::InPlace, Self::Short];

    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Misaligned => "misaligned",
            Self::InPlace => "in-place",
            Self::Short => "short",
        }
    }

    /// The label of the launches that this scenario runs.
    pub fn label(self, small: bool) -> &'static str {
        match self {
            Self::Default | Self::Misaligned if small => SMALL,
            Self::Default | Self::Misaligned => "",
            Self::InPlace | Self::Short => self.name(),
        }
    }

    pub fn offset_elements(self) -> u32 {
        u32::from(self == Self::Misaligned)
    }
}
