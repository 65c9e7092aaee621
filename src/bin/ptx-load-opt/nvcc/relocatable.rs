//! Makes clang's relocatable PTX fit for nvlink.

use std::path::Path;

use anyhow::Result;
use ptx_load_opt_timer::files;

use super::steps::{self, Unbuildable};

/// Lists the other files' kernels that the host launches, for clang's own linker. It names them as
/// `.func`, which nvlink refuses.
const USED_BY_HOST: &str = " __clang_gpu_used_external[";

/// What a launch from the device calls.
const DEVICE_LAUNCHES: [&str; 2] = ["__cudaCDP2LaunchDevice", "cudaLaunchDevice"];

pub fn adapt(path: &Path) -> Result<()> {
    let bytes = steps::read(path)?;
    let ptx = String::from_utf8_lossy(&bytes);
    if DEVICE_LAUNCHES.iter().any(|name| ptx.contains(name)) {
        let cause = "it launches kernels from the device";
        return Err(Unbuildable(cause.into()).into());
    }
    let lines = ptx.split_inclusive('\n');
    let kept: String = lines.filter(|line| !line.contains(USED_BY_HOST)).collect();
    files::write(path, kept.as_bytes())
}
