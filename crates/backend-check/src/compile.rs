//! Compiles generated kernels to PTX: the front end and `-O3` once, the rest for each variant.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::batch::{Batch, Build, Variant};
use crate::generate::{self, Kernel, Math};
use crate::ptx::Module;
use crate::tools::{self, Toolkit, cached, execute, printed};

/// Enough to outweigh reading CUDA's headers.
const KERNELS_PER_FILE: usize = 32;
const SOURCE: &str = "kernels.cu";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// One kernel for each seed, as in 0..100
    #[arg(long, default_value = "0..5000", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// The plugin to load
    #[arg(long, default_value = "target/release/libptx_load_opt.so")]
    plugin: PathBuf,
    /// Give the plugin the toolkit's ptxas, as `ptxas=`
    #[arg(long)]
    pub ask_ptxas: bool,
    /// The GPU to compile for
    #[arg(long, default_value = "sm_90")]
    arch: String,
    /// Where to keep compiled files for the next run
    #[arg(long, default_value = "target/back-end/cache")]
    cache: PathBuf,

    /// The llvm-config of the LLVM that the plugin was built for
    #[arg(long, env = "LLVM_CONFIG", default_value = "llvm-config-22")]
    llvm_config: PathBuf,
    #[command(flatten)]
    pub toolkit: Toolkit,
}

fn parse_seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let seeds = text
        .split_once("..")
        .and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    seeds
        .filter(|seeds| !seeds.is_empty())
        .ok_or("expected A..B, with A below B")
}

pub(crate) struct Compiler<'a> {
    options: &'a Options,
    llvm: PathBuf,
    plugin: PathBuf,
    cuda_path: PathBuf,
    /// What the output of every step depends on.
    tool_versions: String,
    plugin_digest: String,
    plugin_options: String,
    ptx_feature: String,
    /// Whether each instruction of the optimized IR gets a line of its own.
    has_lines: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(options: &'a Options, max_registers: Option<u32>, has_lines: bool) -> Result<Self> {
        let llvm =
            PathBuf::from(printed(Command::new(&options.llvm_config).arg("--bindir"))?.trim());
        let ptxas = std::path::absolute(options.toolkit.program("ptxas")?)?;
        let version = |program: &Path| printed(Command::new(program).arg("--version"));
        let asked = options
            .ask_ptxas
            .then(|| format!(";ptxas={}", ptxas.display()));
        let limit = max_registers.map(|count| format!(";max-registers={count}"));
        let mut compiler = Self {
            options,
            plugin_digest: tools::digest(
                tools::read(&options.plugin).context("found no plugin; give --plugin")?,
            ),
            plugin: options.plugin.canonicalize()?,
            cuda_path: options.toolkit.cuda_path.canonicalize()?,
            tool_versions: version(&llvm.join("clang"))? + &version(&ptxas)?,
            plugin_options: asked.into_iter().chain(limit).collect(),
            llvm,
            ptx_feature: String::new(),
            has_lines,
        };
        compiler.ptx_feature = ptx_feature(compiler.clang(Path::new("."), Math::Default))?;
        Ok(compiler)
    }

    /// Compiles every seed, on all cores, and hands each file's batch to `then`. The first
    /// `verified` files are also compiled by clang alone.
    pub fn each_batch<T: Send>(
        &self,
        verified: usize,
        then: impl Fn(Batch) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut by_math = BTreeMap::<Math, Vec<Kernel>>::new();
        for kernel in self.options.seeds.clone().map(generate::kernel) {
            by_math.entry(kernel.math).or_default().push(kernel);
        }
        let mut files: Vec<_> = by_math
            .values()
            .flat_map(|all| all.chunks(KERNELS_PER_FILE))
            .collect();
        // The first file of each kind leads, so that a small sample has every flag.
        files.sort_by_key(|kernels| by_math[&kernels[0].math][0].seed != kernels[0].seed);
        (files.into_iter().enumerate().par_bridge())
            .map(|(position, kernels)| then(self.batch(kernels, position < verified)?))
            .collect()
    }

    fn tool(&self, name: &str, folder: &Path) -> Command {
        let mut command = Command::new(self.llvm.join(name));
        // The plugin reads options from here too, which would change every variant unseen.
        command.env_remove("PTX_LOAD_OPT").current_dir(folder);
        command
    }

    fn clang(&self, folder: &Path, math: Math) -> Command {
        let mut clang = self.tool("clang", folder);
        clang.args([
            "-O3",
            "-std=c++17",
            "--cuda-device-only",
            "-Wno-unknown-cuda-version",
        ]);
        clang.arg(format!("--cuda-gpu-arch={}", self.options.arch));
        clang.arg(format!("--cuda-path={}", self.cuda_path.display()));
        clang.args(math.flag());
        clang.args(["-o", "-"]);
        clang
    }

    fn plugin_options(&self, variant: Variant) -> String {
        format!("{}{}", variant.options(), self.plugin_options)
    }

    fn batch(&self, kernels: &[Kernel], verify: bool) -> Result<Batch> {
        let (source, plan, math) = (
            generate::source_file(kernels),
            generate::plan_file(kernels),
            kernels[0].math,
        );
        let identity = (
            &source,
            math.flag(),
            self.has_lines,
            &self.options.arch,
            &self.tool_versions,
        );
        let folder = self.options.cache.join(tools::digest(identity));
        tools::write(&folder.join(SOURCE), &source)?;
        tools::write(&folder.join("plan.toml"), &plan)?;
        let mut modules = Vec::new();
        for variant in [Variant::Stock].into_iter().chain(Variant::OPTIMIZED) {
            let module = Module::parse(&self.ptx(&folder, math, variant, &plan)?);
            if verify {
                self.verify(&folder, kernels, variant, &module)?;
            }
            modules.push((variant, module));
        }
        Ok(Batch {
            arch: self.options.arch.clone(),
            options: self.plugin_options.clone(),
            builds: distinct_builds(kernels, &modules)?,
            kernels: kernels.to_vec(),
        })
    }

    fn ptx(&self, folder: &Path, math: Math, variant: Variant, plan: &str) -> Result<String> {
        let stock = folder.join("stock.bc");
        if !stock.is_file() {
            // The order of a value's uses steers the back end.
            let flags = [SOURCE, "-c", "-emit-llvm", "-Xclang", "-emit-llvm-uselists"];
            let partial = folder.join("partial.bc");
            tools::write(
                &partial,
                execute(self.clang(folder, math).args(flags))?.stdout,
            )?;
            if self.has_lines {
                let mut opt = self.tool("opt", folder);
                opt.args([
                    "-passes=debugify",
                    "-debugify-level=locations",
                    "partial.bc",
                    "-o",
                    "-",
                ]);
                tools::write(&partial, execute(&mut opt)?.stdout)?;
            }
            std::fs::rename(partial, &stock)?;
        }
        let entry = |kind: &str| folder.join(format!("{}.{kind}.cached", variant.name()));
        let options = self.plugin_options(variant);
        // The plugin may ask its host's back end, so opt gets these too.
        let target = [
            format!("-mcpu={}", self.options.arch),
            format!("-mattr={}", self.ptx_feature),
            math.llc_flag().to_owned(),
        ];
        let bitcode = match variant {
            Variant::Stock => tools::read(&stock)?,
            _ => cached(
                &entry("bc"),
                (&self.plugin_digest, &options, plan, &target),
                || {
                    let mut opt = self.tool("opt", folder);
                    opt.arg(format!("-load-pass-plugin={}", self.plugin.display()));
                    opt.arg(format!("-passes=ptx-load-opt<{options}>,globaldce"));
                    opt.args(&target).arg("-codegen-opt-level=3");
                    Ok(execute(opt.args(["stock.bc", "-o", "-"]))?.stdout)
                },
            )?,
        };
        let ptx = cached(&entry("ptx"), &bitcode, || {
            let input = tempfile::NamedTempFile::new()?;
            tools::write(input.path(), &bitcode)?;
            let mut llc = self.tool("llc", folder);
            llc.args(["-O3", "-o", "-"]).args(&target).arg(input.path());
            // Or an instruction without a line would inherit the one before.
            llc.args(self.has_lines.then_some("-use-unknown-locations=Enable"));
            Ok(execute(&mut llc)?.stdout)
        });
        let ptx = ptx.with_context(|| format!("in the variant `{}`", variant.name()))?;
        Ok(String::from_utf8(ptx)?)
    }

    /// Requires that the steps apart give what a user's one command gives.
    fn verify(
        &self,
        folder: &Path,
        kernels: &[Kernel],
        variant: Variant,
        module: &Module,
    ) -> Result<()> {
        let mut clang = self.clang(folder, kernels[0].math);
        if variant != Variant::Stock {
            clang.arg(format!("-fpass-plugin={}", self.plugin.display()));
            clang.env("PTX_LOAD_OPT", self.plugin_options(variant));
        }
        let direct = Module::parse(&printed(clang.args([SOURCE, "-S"]))?);
        for name in kernels.iter().map(Kernel::name) {
            ensure!(
                direct.code_of(&name) == module.code_of(&name),
                "opt and llc give other PTX for {name} than {clang:?}"
            );
        }
        Ok(())
    }
}

/// The version of PTX that clang chose for the toolkit, as in `+ptx88`.
fn ptx_feature(mut clang: Command) -> Result<String> {
    let steps =
        String::from_utf8(execute(clang.args(["-###", "-S", "-x", "cuda", "/dev/null"]))?.stderr)?;
    let feature = steps.split('"').find(|word| word.starts_with("+ptx"));
    Ok(feature.context("clang names no version of PTX")?.to_owned())
}

fn distinct_builds(kernels: &[Kernel], modules: &[(Variant, Module)]) -> Result<Vec<Build>> {
    let mut firsts = vec![Vec::new(); modules.len()];
    for name in kernels.iter().map(Kernel::name) {
        let codes: Vec<String> = modules
            .iter()
            .map(|(_, module)| module.code_of(&name))
            .collect();
        for (build, code) in codes.iter().enumerate() {
            ensure!(
                !code.is_empty(),
                "the variant `{}` lacks {name}",
                modules[build].0.name()
            );
            firsts[build].push(
                codes
                    .iter()
                    .position(|other| other == code)
                    .unwrap_or(build),
            );
        }
    }
    let build = |(position, ((variant, module), first_with_code)): (
        usize,
        (&(Variant, Module), Vec<usize>),
    )| {
        let own = kernels
            .iter()
            .zip(&first_with_code)
            .filter(|&(_, &first)| first == position);
        let names: Vec<String> = own.map(|(kernel, _)| kernel.name()).collect();
        Build {
            variant: *variant,
            ptx: module.only(&names),
            first_with_code,
        }
    };
    Ok(modules.iter().zip(firsts).enumerate().map(build).collect())
}
