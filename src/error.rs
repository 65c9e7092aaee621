//! Why the optimizer, or a step before or after it, failed.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use crate::PtxVersion;
use crate::llvm::MAJOR;

/// Each message is complete, and names its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// LLVM cannot read the IR, or its verifier refuses it.
    #[error("{0}")]
    InvalidIr(String),
    #[error("this IR has 32-bit pointers ({triple}); only nvptx64 is supported")]
    NarrowPointers { triple: String },
    #[error(
        "this IR is for {triple}, not for an NVIDIA GPU; clang makes device IR with --cuda-device-only"
    )]
    NotDeviceIr { triple: String },
    #[error(
        "this is a device module ({triple}), but launches are in host IR; compile with --cuda-host-only"
    )]
    NotHostIr { triple: String },
    #[error(
        "there is no kernel here: no function is __global__ (in LLVM IR, ptx_kernel), and no such template is instantiated"
    )]
    NoKernel,
    #[error("unknown architecture '{arch}'; LLVM {MAJOR} knows {}", known.join(", "))]
    UnknownArch { arch: String, known: Vec<String> },
    #[error("LLVM {MAJOR} does not know PTX {0}")]
    UnknownPtxVersion(PtxVersion),
    #[error("{arch} needs PTX {least} or later, not {given}")]
    OldPtxVersion {
        arch: String,
        least: PtxVersion,
        given: PtxVersion,
    },
    /// An option is unknown, or has a bad value.
    #[error("{0}")]
    Options(String),
    /// The plan cannot be read.
    #[error("{0}")]
    Plan(String),
    /// The launch facts cannot be read or written, or no longer match their kernels.
    #[error("{0}")]
    Facts(String),
    #[error("{}", failure.words(program))]
    Ptxas {
        program: PathBuf,
        failure: PtxasFailure,
    },
    /// One of LLVM's passes, or its back end, reported an error.
    #[error("{0}")]
    Llvm(String),
    /// A fault of this library.
    #[error("internal error: {0}")]
    Internal(String),
}

/// Why the program that `ptxas=` names gave no answer.
#[derive(Debug)]
#[non_exhaustive]
pub enum PtxasFailure {
    NoTemporaryFile(io::Error),
    NotStarted(io::Error),
    Refused {
        status: ExitStatus,
        complaints: Vec<String>,
    },
    NoCubin(io::Error),
    NoRegisters {
        kernel: String,
    },
}

impl PtxasFailure {
    fn words(&self, program: &std::path::Path) -> String {
        let name = program.display();
        match self {
            Self::NoTemporaryFile(cause) => {
                format!("cannot write a temporary file for ptxas: {cause}")
            }
            Self::NotStarted(cause) => format!("cannot run ptxas={name}: {cause}"),
            Self::Refused { status, complaints } => {
                let lines: String = complaints.iter().flat_map(|line| ["\n", line]).collect();
                format!("ptxas={name} failed ({status}){lines}")
            }
            Self::NoCubin(cause) => format!("ptxas={name} wrote no cubin: {cause}"),
            Self::NoRegisters { kernel } => {
                format!("ptxas={name} did not report the registers of `{kernel}`")
            }
        }
    }
}
