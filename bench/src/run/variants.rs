//! Chooses the variants of a run, adds nvcc's, and loads them.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context, Result, ensure};
use ptx_load_opt_gpu::{Assembler, Gpu, Kernel, Module, ptx};

use super::{Options, ensure_all_match, selects};
use crate::folder::{self, Manifest, NVCC, STOCK, Variant};
use crate::{stored, tools};

pub fn choose(options: &Options, manifest: &Manifest) -> Result<Vec<Variant>> {
    let wanted = |name: &str| name == STOCK || selects(&options.variant, name);
    let mut variants = manifest.variants.clone();
    ensure!(
        variants.first().is_some_and(|first| first.name == STOCK),
        "the manifest does not start with {STOCK}"
    );
    let mut ready = Vec::new();
    for (name, file) in &options.ptx {
        ready.push((name.clone(), path::absolute(file)?));
    }
    variants.extend(folder::ready_variants(ready));
    let names = variants.iter().map(|variant| variant.name.as_str());
    let names: Vec<&str> = names.chain(NVCC.map(|(name, _)| name)).collect();
    folder::ensure_distinct("variants", names.iter().copied())?;
    ensure_all_match("variant", &options.variant, &names)?;

    variants.retain(|variant| wanted(&variant.name));
    let from_nvcc: Vec<Variant> = thread::scope(|scope| {
        let workers: Vec<_> = NVCC
            .into_iter()
            .filter(|(name, _)| wanted(name))
            .map(|(name, flags)| {
                scope.spawn(move || nvcc_variant(&options.folder, manifest, name, flags))
            })
            .collect();
        workers
            .into_iter()
            .filter_map(|worker| worker.join().expect("nvcc's worker panicked"))
            .collect()
    });
    variants.splice(1..1, from_nvcc);
    Ok(variants)
}

fn nvcc_variant(folder: &Path, manifest: &Manifest, name: &str, flags: &[&str]) -> Option<Variant> {
    let make = || -> Result<Variant> {
        let (mut files, mut release) = (Vec::<PathBuf>::new(), String::new());
        for suite in &manifest.suites {
            let file = folder::ptx_name(name, suite);
            let path = folder.join(&file);
            if !path.exists() {
                let mut nvcc = Command::new(
                    tools::cuda_tool("nvcc").context("nvcc is not in CUDA_PATH or on PATH")?,
                );
                nvcc.args(["-ptx", "-O3", "-arch", &manifest.arch])
                    .args(flags);
                tools::output(
                    nvcc.arg(folder.join(format!("{suite}.cu")))
                        .arg("-o")
                        .arg(&path),
                )?;
            }
            release = release_in(&stored::read(&path)?).into();
            files.push(file);
        }
        let origin = format!("nvcc {release} {}", flags.join(" "))
            .trim_end()
            .to_owned();
        Ok(Variant {
            name: name.into(),
            origin,
            must_match: false,
            files,
        })
    };
    make()
        .inspect_err(|error| eprintln!("note: no {name} column: {error:#}"))
        .ok()
}

/// The version in a CUDA tool's banner.
pub fn release_in(banner: &str) -> &str {
    let after = banner
        .split_once(", release ")
        .and_then(|(_, rest)| rest.split(',').next());
    after.unwrap_or("of unknown version")
}

pub struct Loaded {
    /// Each with the name of its variant, in the variants' order.
    modules: Vec<(String, Module)>,
    /// Why a variant that must match could not be loaded. The others are still measured.
    pub faults: Vec<String>,
}

impl Loaded {
    /// Loads only the files that define one of `kernels`.
    pub fn new(
        gpu: &Gpu,
        assembler: &Assembler,
        folder: &Path,
        variants: &[Variant],
        kernels: &[&str],
    ) -> Result<Self> {
        let mut files = Vec::new();
        for variant in variants {
            for file in &variant.files {
                let text = stored::read(&folder.join(file))?;
                let entries = ptx::entries(&text);
                ensure!(
                    !entries.is_empty(),
                    "{} defines no PTX kernel",
                    file.display()
                );
                if kernels.iter().any(|&kernel| entries.contains_key(kernel)) {
                    files.push((variant, file, text));
                }
            }
        }
        let texts: Vec<&str> = files.iter().map(|(_, _, text)| text.as_str()).collect();
        let mut loaded = Self {
            modules: Vec::new(),
            faults: Vec::new(),
        };
        for ((variant, file, _), module) in files.iter().zip(gpu.load(&texts, assembler)) {
            match module.with_context(|| file.display().to_string()) {
                Ok(module) => loaded.modules.push((variant.name.clone(), module)),
                Err(error) if variant.name == STOCK => return Err(error),
                Err(error) if variant.must_match => loaded.faults.push(format!("{error:#}")),
                Err(error) => eprintln!("note: {error:#}"),
            }
        }
        Ok(loaded)
    }

    /// The variants that have this kernel, stock first, and their builds of it.
    pub fn builds_of(
        &self,
        kernel: &str,
        is_left_out: impl Fn(&str) -> bool,
    ) -> Result<(Vec<&str>, Vec<Kernel<'_>>)> {
        let (mut names, mut builds) = (Vec::new(), Vec::new());
        for (name, module) in &self.modules {
            if let Some(build) = module.kernel(kernel)?
                && !names.contains(&name.as_str())
                && !is_left_out(name)
            {
                names.push(name.as_str());
                builds.push(build);
            }
        }
        ensure!(
            names.first() == Some(&STOCK),
            "stock's PTX has no such kernel; is it `extern \"C\"`?"
        );
        Ok((names, builds))
    }
}
