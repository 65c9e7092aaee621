//! Finds the CUDA toolkit, as NVIDIA, conda, PyPI or Debian lays it out.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use ptx_load_opt_timer::files;

use super::gpus::{Gpu, Known};
use crate::input::tools;

const COMPILER_PACKAGE: &str = "cuda-nvcc (nvidia-cuda-toolkit on Debian)";

pub struct Toolkit {
    bin: PathBuf,
    /// What clang takes as `--cuda-path`.
    pub root: PathBuf,
    pub include: PathBuf,
    pub libraries: Vec<PathBuf>,
    /// Major, minor and build.
    pub version: [u32; 3],
}

/// The folder of the tools. Links are followed, since a lone one to nvcc or ptxas is common.
fn find_bin(nvcc: Option<&Path>) -> Result<PathBuf> {
    let beside = |tool: PathBuf| {
        let real = tool.canonicalize().ok()?;
        let mut folders = [tool.parent()?, real.parent()?].into_iter();
        let found = folders.rfind(|folder| folder.join("ptxas").is_file());
        found.map(Path::to_owned)
    };
    if let Some(found) = nvcc.map(Path::to_owned).and_then(beside) {
        return Ok(found);
    }
    if let Some(named) = tools::cuda_toolkit().map(PathBuf::from) {
        let tools = ["bin/ptxas", "bin/nvcc"].map(|tool| named.join(tool));
        return tools.into_iter().find_map(beside).with_context(|| {
            let named = named.display();
            format!("{named} has no bin/ptxas; install {COMPILER_PACKAGE}, or set CUDA_PATH")
        });
    }
    let on_path = ["nvcc", "ptxas"].into_iter().flat_map(tools::on_path);
    let mut candidates = on_path.chain(["/usr/local/cuda/bin/ptxas".into()]);
    candidates.find_map(beside).with_context(|| {
        format!("no CUDA toolkit was found; install {COMPILER_PACKAGE}, or set CUDA_PATH")
    })
}

fn version(ptxas: &Path) -> Option<[u32; 3]> {
    let text = stdout(Command::new(ptxas).arg("--version"))?;
    let numbers = text.split_once(", V")?.1.lines().next()?.split('.');
    let numbers: Option<Vec<u32>> = numbers.map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok()
}

pub fn stdout(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.trim().to_owned())
}

impl Toolkit {
    /// `nvcc` is the compiler that a build system named after its launcher.
    pub fn find(nvcc: Option<&Path>) -> Result<Toolkit> {
        let bin = std::path::absolute(find_bin(nvcc)?)?;
        let top = bin.parent().unwrap_or(&bin);
        let target = match env::consts::ARCH {
            "aarch64" if top.join("targets/sbsa-linux").is_dir() => "sbsa",
            other => other,
        };
        let named = tools::cuda_toolkit().map(PathBuf::from);
        let named =
            named.filter(|named| named.join("bin").canonicalize().is_ok_and(|it| it == bin));
        let homes = [top.to_owned(), top.join(format!("targets/{target}-linux"))];
        let homes: Vec<PathBuf> = homes.into_iter().chain(named).collect();
        let lacks = |what: &str, package: &str| {
            format!(
                "the CUDA toolkit in {} has no {what}; install {package}",
                top.display()
            )
        };
        let home = (homes.iter()).find(|home| home.join("include/cuda_runtime.h").is_file());
        let home = home.with_context(|| lacks("cuda_runtime.h", "cuda-cudart-dev"))?;
        let root = [home.clone(), top.to_owned(), top.join("lib/cuda")]
            .into_iter()
            .find(|root| root.join("nvvm/libdevice/libdevice.10.bc").is_file());
        let libraries = ["lib64/stubs", "lib64", "lib/stubs", "lib"].map(|name| home.join(name));
        let ptxas = bin.join("ptxas");
        Ok(Toolkit {
            root: root.with_context(|| lacks("libdevice", "cuda-nvvm"))?,
            include: home.join("include"),
            libraries: libraries.into_iter().filter(|each| each.is_dir()).collect(),
            version: version(&ptxas)
                .with_context(|| format!("`{} --version` failed", ptxas.display()))?,
            bin,
        })
    }

    /// A file in the folder of the tools.
    pub fn tool(&self, name: &str) -> Result<PathBuf> {
        let debian = self.bin.join("../lib/nvidia-cuda-toolkit/bin");
        let mut candidates = [&self.bin, &debian].into_iter().map(|bin| bin.join(name));
        candidates.find(|tool| tool.is_file()).with_context(|| {
            format!(
                "{} has no {name}; install {COMPILER_PACKAGE}",
                self.bin.display()
            )
        })
    }

    /// The flags that make its headers visible to any compiler.
    pub fn include_flags(&self) -> Vec<String> {
        let folders = [self.include.clone(), self.include.join("cccl")].into_iter();
        // Naming a standard folder would put it before the C++ library's.
        let folders =
            folders.filter(|folder| folder.is_dir() && folder != Path::new("/usr/include"));
        folders
            .map(|folder| format!("-isystem{}", folder.display()))
            .collect()
    }

    pub fn print_version(&self) -> Result<()> {
        let [major, minor, build] = self.version;
        let text =
            format!("Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.{build}\n");
        files::print(text.as_bytes())
    }
}

impl Known for Toolkit {
    fn default_gpu(&self) -> Gpu {
        Gpu::plain(if self.version[0] >= 13 { 75 } else { 52 })
    }

    fn supported_gpus(&self) -> Result<BTreeSet<Gpu>> {
        let help = stdout(Command::new(self.tool("ptxas")?).arg("--help"));
        let help = help.context("`ptxas --help` failed")?;
        let numbers = (help.split('\'')).filter_map(|word| word.strip_prefix("sm_")?.parse().ok());
        let gpus: BTreeSet<Gpu> = numbers.map(Gpu::plain).collect();
        anyhow::ensure!(!gpus.is_empty(), "`ptxas --help` lists no GPU");
        Ok(gpus)
    }

    fn installed_gpus(&self) -> BTreeSet<Gpu> {
        let query = self.tool("__nvcc_device_query").ok();
        let answer = query.and_then(|query| stdout(&mut Command::new(query)));
        let answer = answer.unwrap_or_default();
        let numbers = answer
            .split(',')
            .filter_map(|number| number.trim().parse().ok());
        numbers.map(Gpu::plain).collect()
    }
}
