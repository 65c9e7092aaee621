//! Finds what measuring needs: a GPU, CUPTI and the interposer.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use ptx_load_opt_gpu::Card;

use crate::options::RunOptions;

pub(crate) const INJECTION_VARIABLE: &str = "CUDA_INJECTION64_PATH";
const INTERPOSER: &str = "libptx_load_opt_interposer.so";
const CUPTI_VARIABLE: &str = "PTX_LOAD_OPT_CUPTI";
/// Where toolkits, conda and Linux distributions keep libraries.
const LIBRARY_FOLDERS: [&str; 5] = [
    "lib64",
    "extras/CUPTI/lib64",
    "lib",
    "lib/x86_64-linux-gnu",
    "lib/aarch64-linux-gnu",
];

pub struct Machine {
    pub card: Card,
    pub(crate) cupti: PathBuf,
    pub(crate) interposer: PathBuf,
}

impl Machine {
    /// Fails before anything is built or run.
    pub fn open(options: &RunOptions) -> Result<Machine> {
        options.command()?;
        // The driver loads only one such library.
        ensure!(
            env::var_os(INJECTION_VARIABLE).is_none_or(|library| library.is_empty()),
            "{INJECTION_VARIABLE} is set, as under a profiler; measure without one"
        );
        let advice = "Run this where the GPU is. If that machine has no LLVM, prepare a folder here \
                      with --build-only, and use ptx-load-opt-time there.";
        Ok(Machine {
            card: Card::first().map_err(|error| anyhow!("{error}\n{advice}"))?,
            cupti: cupti()?,
            interposer: interposer()?,
        })
    }
}

fn listed(variable: &str) -> Vec<PathBuf> {
    let folders = env::var_os(variable).unwrap_or_default();
    let folders = env::split_paths(&folders);
    folders.filter(|at| !at.as_os_str().is_empty()).collect()
}

/// The CUDA toolkits that may be here, the likeliest first.
fn toolkits() -> Vec<PathBuf> {
    let of_nvcc = |folder: PathBuf| {
        let nvcc = folder.join("nvcc").canonicalize().ok()?;
        Some(nvcc.parent()?.parent()?.to_owned())
    };
    let mut found = [listed("CUDA_PATH"), listed("CUDA_HOME")].concat();
    found.extend(listed("PATH").into_iter().filter_map(of_nvcc));
    found.extend(listed("CONDA_PREFIX"));
    found.extend(["/usr/local/cuda", "/usr"].map(PathBuf::from));
    found
}

/// A program of the CUDA toolkit.
pub(crate) fn cuda_tool(name: &str) -> Option<PathBuf> {
    let folders = toolkits().into_iter().map(|toolkit| toolkit.join("bin"));
    let mut places = folders.chain(listed("PATH")).map(|at| at.join(name));
    places.find(|place| place.is_file())
}

fn cupti() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os(CUPTI_VARIABLE).filter(|path| !path.is_empty()) {
        let name = || format!("{CUPTI_VARIABLE}={}", chosen.display());
        return fs::canonicalize(&chosen).with_context(name);
    }
    let within = |folder: PathBuf| {
        let files = fs::read_dir(folder).ok()?.flatten();
        let names_it = |name: &[u8]| name.starts_with(b"libcupti.so");
        let found = files.filter(|file| names_it(file.file_name().as_encoded_bytes()));
        found
            .filter_map(|file| file.path().canonicalize().ok())
            .max()
    };
    let of_toolkit = |toolkit: PathBuf| LIBRARY_FOLDERS.map(|folder| toolkit.join(folder));
    let of_toolkits = toolkits().into_iter().flat_map(of_toolkit);
    let mut folders = listed("LD_LIBRARY_PATH").into_iter().chain(of_toolkits);
    folders.find_map(within).with_context(|| {
        format!(
            "libcupti.so, through which launches are seen, was not found. It is part of the CUDA \
             toolkit (the package cuda-cupti, or nvidia-cuda-cupti on PyPI); install it, then set \
             CUDA_PATH, or set {CUPTI_VARIABLE} to the file"
        )
    })
}

/// It is beside this program in a build folder, and in `../lib` once installed.
fn interposer() -> Result<PathBuf> {
    let this = env::current_exe().context("cannot find this program's own file")?;
    let folder = this.parent().unwrap_or(Path::new("/"));
    let places = [
        folder.join(INTERPOSER),
        folder.join("../lib").join(INTERPOSER),
    ];
    let found = places.iter().find_map(|place| place.canonicalize().ok());
    found.with_context(|| {
        format!(
            "{INTERPOSER} is neither in {} nor in ../lib from there; `make install` and `make dist` \
             provide it",
            folder.display()
        )
    })
}
