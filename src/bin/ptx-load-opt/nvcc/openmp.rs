//! OpenMP in the host code of a CUDA file. clang compiles it for LLVM's runtime, and GCC links its
//! own. LLVM's serves the objects of both, so it goes first.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ptx_load_opt::llvm::MAJOR;

/// How the entries that only LLVM's runtime has start.
pub const ENTRY_PREFIX: &str = "__kmpc_";

/// Ours first. Debian installs the runtime of only one LLVM at a time, and any of them will do.
fn library_folders() -> impl Iterator<Item = PathBuf> {
    let own = Path::new(env!("PTX_LOAD_OPT_LLVM_BINDIR")).with_file_name("lib");
    let others = (14..MAJOR + 8).rev();
    let others = others.map(|major| format!("/usr/lib/llvm-{major}/lib").into());
    [own].into_iter().chain(others)
}

fn missing() -> String {
    format!("OpenMP needs LLVM's runtime; install libomp-{MAJOR}-dev")
}

/// Stands in for `omp.h` where clang has none.
pub fn header() -> String {
    let versions = library_folders().flat_map(|folder| fs::read_dir(folder.join("clang")));
    let versions = versions.flatten().flatten();
    let mut headers = versions.map(|version| version.path().join("include/omp.h"));
    match headers.find(|header| header.is_file()) {
        Some(header) => format!("#include \"{}\"\n", header.display()),
        None => format!("#error \"{}\"\n", missing()),
    }
}

pub fn library() -> Result<PathBuf> {
    let mut libraries = library_folders().map(|folder| folder.join("libomp.so"));
    libraries
        .find(|library| library.is_file())
        .with_context(missing)
}
