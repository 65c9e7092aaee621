use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// There is no driver or no device.
    NoGpu(String),
    /// ptxas or the driver refused the PTX.
    Assemble(String),
    /// The launch does not fit the kernel, or the driver refused it. The GPU is still usable.
    Launch(String),
    /// The kernel at this position faulted. CUDA refuses all further work from this process.
    Fault { kernel: usize, cause: String },
    /// Any other call into the driver failed.
    Driver(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGpu(cause) => write!(f, "no usable NVIDIA GPU: {cause}"),
            Self::Assemble(cause) => write!(f, "cannot assemble the PTX: {cause}"),
            Self::Launch(cause) => write!(f, "cannot launch: {cause}"),
            Self::Fault { cause, .. } => write!(f, "the kernel faulted: {cause}"),
            Self::Driver(cause) => write!(f, "CUDA driver: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
