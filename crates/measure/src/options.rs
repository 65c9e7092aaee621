//! The options that `ptx-load-opt` and `ptx-load-opt-time` share.

use std::ffi::OsString;
use std::path::PathBuf;

/// Longer than anyone waits, and short enough for any clock.
const MOST_SECONDS: f64 = 1e6;

fn seconds(text: &str) -> Result<f64, String> {
    let number = text.parse().ok();
    let number = number.filter(|&number| number > 0.0 && number <= MOST_SECONDS);
    number.ok_or(format!(
        "expected seconds, above 0 and up to {MOST_SECONDS}"
    ))
}

#[derive(clap::Args)]
pub struct RunOptions {
    /// Only the kernels whose name matches; * stands for any text
    #[arg(long, value_name = "PATTERN")]
    pub kernel: Vec<String>,
    /// End the program once it has run this long without reaching a launch to sample
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub stop_after: Option<f64>,
    /// How long a sample waits for the GPU to finish its work
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = 10.0)]
    pub patience: f64,
    /// Take turns on the GPU with other runs that name this file
    #[arg(long, value_name = "FILE")]
    pub lock: Option<PathBuf>,
    /// Assert that pointers which kernels read from memory point to plain device memory
    #[arg(long)]
    pub assume_device_pointers: bool,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
    /// The program and its arguments, or a script that starts it
    #[arg(last = true, value_name = "PROGRAM")]
    pub program: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct MeasureOptions {
    /// Write the report here; - is standard output [default: standard error]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Report in JSON
    #[arg(long)]
    pub json: bool,
    /// The same program or library as nvcc builds it, for a third column
    #[arg(long, value_name = "FILE")]
    pub nvcc: Vec<PathBuf>,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(clap::Args)]
pub struct TuneOptions {
    /// The plan to write, or to merge into; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "plan.toml")]
    pub output: PathBuf,
    /// Stop searching after about this long; running again continues
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    pub budget: u32,
    #[command(flatten)]
    pub run: RunOptions,
}
