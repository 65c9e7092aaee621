//! What a caller can say about the GPU and the code generation for it.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::llvm::tool::Machine;

/// What to compile for. By default that is what the IR states, else sm_80 and PTX 7.4.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub(super) arch: Option<String>,
    pub(super) ptx_version: Option<PtxVersion>,
    pub(super) level: u8,
}

impl Target {
    /// Every later GPU runs its PTX, and it has every cache hint.
    pub const DEFAULT_ARCH: &str = "sm_80";

    /// A GPU that this LLVM knows, such as `sm_90`.
    pub fn new(arch: &str) -> Result<Target, Error> {
        let (arch, known) = (arch.to_owned(), Machine::chips().map_err(Error::Llvm)?);
        if !known.contains(&arch) {
            return Err(Error::UnknownArch { arch, known });
        }
        Ok(Target {
            arch: Some(arch),
            ..Target::default()
        })
    }

    /// Writes PTX of this version.
    pub fn ptx_version(mut self, version: PtxVersion) -> Target {
        self.ptx_version = Some(version);
        self
    }

    /// Runs LLVM's own pipeline first, as `-O1` to `-O3` do; a higher level counts as 3.
    /// The default, 0, is for IR that is optimized already.
    pub fn level(mut self, level: u8) -> Target {
        self.level = level.min(3);
        self
    }
}

/// A version of the PTX language. It is parsed from, and shown as, text such as `8.3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PtxVersion(pub(super) u32);

impl FromStr for PtxVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<PtxVersion, Error> {
        let digit = |text: &str| text.parse::<u32>().ok().filter(|&digit| digit < 10);
        text.split_once('.')
            .and_then(|(major, minor)| Some(PtxVersion(10 * digit(major)? + digit(minor)?)))
            .ok_or_else(|| Error::Options("expected a version such as 8.3".into()))
    }
}

impl fmt::Display for PtxVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.0 / 10, self.0 % 10)
    }
}
