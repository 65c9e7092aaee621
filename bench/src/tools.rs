//! Finds and runs the compilers.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The variable from which the plugin takes options.
pub const OPTIONS: &str = "PTX_LOAD_OPT";

/// What both steps on the LLVM side need to know.
#[derive(clap::Args)]
pub struct Toolchain {
    /// The plugin to load
    #[arg(long, default_value = "target/release/libptx_load_opt.so")]
    pub plugin: PathBuf,
    /// The GPU to compile for
    #[arg(long, default_value = "sm_90")]
    pub arch: String,
    /// The llvm-config of the LLVM that the plugin was built for
    #[arg(long, env = "LLVM_CONFIG", default_value = "llvm-config-22")]
    llvm_config: PathBuf,
    /// The CUDA toolkit, where clang does not find it by itself
    #[arg(long, env = "CUDA_PATH")]
    cuda_path: Option<PathBuf>,
    /// Further flags for clang
    #[arg(last = true)]
    clang_flags: Vec<String>,
}

impl Toolchain {
    pub fn version(&self) -> Result<String> {
        Ok(output(Command::new(&self.llvm_config).arg("--version"))?
            .trim()
            .to_owned())
    }

    pub fn llvm(&self, tool: &str) -> Result<Command> {
        let folder = output(Command::new(&self.llvm_config).arg("--bindir"))?;
        let mut command = Command::new(Path::new(folder.trim()).join(tool));
        // The plugin reads its options from here too, which would change every variant unseen.
        command.env_remove(OPTIONS);
        Ok(command)
    }

    /// A device compile at `-O3`, still without its kind of output.
    pub fn clang(&self, source: &Path, with_plugin: bool) -> Result<Command> {
        let mut clang = self.llvm("clang")?;
        clang.args([
            "-x",
            "cuda",
            "--cuda-device-only",
            "-O3",
            "-Wno-unknown-cuda-version",
        ]);
        clang.arg(format!("--cuda-gpu-arch={}", self.arch));
        if let Some(toolkit) = &self.cuda_path {
            clang.arg(format!("--cuda-path={}", toolkit.display()));
        }
        if with_plugin {
            clang.arg(format!("-fpass-plugin={}", self.plugin_path()?.display()));
        }
        clang.args(&self.clang_flags).arg(source);
        Ok(clang)
    }

    pub fn plugin_path(&self) -> Result<PathBuf> {
        self.plugin.canonicalize().with_context(|| {
            format!(
                "no plugin at {}; run `cargo build --release` or give --plugin",
                self.plugin.display()
            )
        })
    }
}

/// Looks in `CUDA_PATH`, then on `PATH`.
pub fn cuda_tool(name: &str) -> Option<PathBuf> {
    let toolkit = env::var_os("CUDA_PATH").map(|root| Path::new(&root).join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = toolkit.into_iter().chain(env::split_paths(&path));
    folders
        .map(|folder| folder.join(name))
        .find(|tool| tool.is_file())
}

/// Runs a command to its end and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{program} failed ({}):\n{}",
        output.status,
        complaint.trim_end()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// One of the benchmark's own kernel files.
pub fn kernel_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("kernels")
        .join(name)
}
