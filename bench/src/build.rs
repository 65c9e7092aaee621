//! Step one: PTX for every variant that LLVM makes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::folder::{self, BY_HAND, MANIFEST, Manifest, NVCC, PLUGIN, STOCK, Variant};
use crate::sources::Source;
use crate::stored;
use crate::tools::{OPTIONS, Toolchain, output};

#[derive(clap::Args)]
pub struct Options {
    /// Where the PTX goes
    folder: PathBuf,
    /// A further variant, built with these pass options, as in `always=guards=always;hints=off`
    #[arg(long, value_name = "NAME=OPTIONS", value_parser = folder::named)]
    variant: Vec<(String, String)>,
    /// A further variant from a PTX file; repeat the name to give it several files
    #[arg(long, value_name = "NAME=FILE", value_parser = folder::named)]
    ptx: Vec<(String, String)>,
    /// CUDA source with launch lines, in place of the benchmark's own kernels
    #[arg(long, value_name = "FILE")]
    source: Vec<PathBuf>,
    /// Leave out the plugin's two default variants
    #[arg(long)]
    no_plugin: bool,
    /// Leave out the `clang -fpass-plugin` variant
    #[arg(long)]
    no_clang_plugin: bool,
    #[command(flatten)]
    toolchain: Toolchain,
}

/// How a variant is made from each source.
enum Recipe {
    Llc,
    OptThenLlc(String),
    /// Straight to PTX.
    Clang,
    ClangWithPlugin,
}

impl Recipe {
    fn describe(&self, llvm_version: &str) -> String {
        let clang = format!("clang {llvm_version} -O3");
        match self {
            Self::Llc => format!("{clang}, llc"),
            Self::OptThenLlc(passes) => format!("{clang}, opt -passes={passes}, llc"),
            Self::Clang => clang,
            Self::ClangWithPlugin => format!("{clang} -fpass-plugin"),
        }
    }
}

pub fn build(options: &Options) -> Result<()> {
    let toolchain = &options.toolchain;
    let sources = match &options.source[..] {
        [] => Source::own()?,
        files => files
            .iter()
            .map(|file| Source::new(file))
            .collect::<Result<_>>()?,
    };
    let suites = Vec::from_iter(sources.iter().map(|source| source.suite.clone()));
    folder::ensure_distinct("sources", suites.iter().map(String::as_str))?;

    let recipes = recipes(options);
    let version = toolchain.version()?;
    let mut variants: Vec<Variant> = recipes
        .iter()
        .map(|(name, recipe)| Variant {
            name: name.clone(),
            origin: recipe.describe(&version),
            must_match: true,
            files: suites
                .iter()
                .map(|suite| folder::ptx_name(name, suite))
                .collect(),
        })
        .collect();
    let rewritten = sources.iter().filter(|source| source.by_hand.is_some());
    let by_hand = Vec::from_iter(rewritten.map(|source| folder::ptx_name(BY_HAND, &source.suite)));
    if !by_hand.is_empty() {
        let origin = format!(
            "by_hand.cu and shapes/by_hand, {}",
            Recipe::Clang.describe(&version)
        );
        variants.insert(
            1,
            Variant {
                name: BY_HAND.into(),
                origin,
                must_match: false,
                files: by_hand,
            },
        );
    }

    // Everything is made aside first, so that a failure leaves the folder as it was.
    let cannot_write = || format!("cannot write to {}", options.folder.display());
    fs::create_dir_all(&options.folder).with_context(cannot_write)?;
    let scratch = tempfile::tempdir_in(&options.folder).with_context(cannot_write)?;
    let draft = scratch.path();
    let mut ready = Vec::new();
    for (number, (name, file)) in options.ptx.iter().enumerate() {
        let copy = folder::ptx_name(name, &number.to_string());
        fs::write(draft.join(&copy), stored::read(file.as_ref())?)?;
        ready.push((name.clone(), copy));
    }
    variants.extend(folder::ready_variants(ready));
    let names = variants.iter().map(|variant| variant.name.as_str());
    folder::ensure_distinct("variants", names.chain(NVCC.map(|(name, _)| name)))?;

    for each in &sources {
        let (source, suite) = (&each.file, &each.suite);
        ensure!(
            !folder::launches(source)?.is_empty(),
            "{} has no launches",
            source.display()
        );
        compile(toolchain, source, suite, &recipes, &each.options()?, draft)?;
        if let Some(rewrite) = &each.by_hand {
            let recipe = [(BY_HAND.into(), Recipe::Clang)];
            compile(toolchain, rewrite, suite, &recipe, "", draft)?;
        }
        fs::write(draft.join(format!("{suite}.cu")), stored::read(source)?)?;
        let launch_file = source.with_extension("launches");
        if launch_file.exists() {
            fs::write(
                draft.join(format!("{suite}.launches")),
                stored::read(&launch_file)?,
            )?;
        }
    }
    let manifest = Manifest {
        arch: toolchain.arch.clone(),
        suites,
        variants,
    };
    stored::save(&draft.join(MANIFEST), &manifest)?;
    publish(draft, &options.folder, &manifest).with_context(cannot_write)?;
    let names: Vec<&str> = manifest
        .variants
        .iter()
        .map(|variant| variant.name.as_str())
        .collect();
    println!("{}: {}", options.folder.display(), names.join(", "));
    Ok(())
}

fn recipes(options: &Options) -> Vec<(String, Recipe)> {
    let mut recipes = vec![(STOCK.into(), Recipe::Llc)];
    if !options.no_plugin {
        recipes.push((PLUGIN.into(), Recipe::OptThenLlc("ptx-load-opt".into())));
        if !options.no_clang_plugin {
            recipes.push(("clang_plugin".into(), Recipe::ClangWithPlugin));
        }
    }
    let with_options = |(name, text): &(String, String)| {
        (
            name.clone(),
            Recipe::OptThenLlc(format!("ptx-load-opt<{text}>")),
        )
    };
    recipes.extend(options.variant.iter().map(with_options));
    recipes
}

fn compile(
    toolchain: &Toolchain,
    source: &Path,
    suite: &str,
    recipes: &[(String, Recipe)],
    own_options: &str,
    draft: &Path,
) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (stock_ir, changed_ir) = (
        scratch.path().join("stock.ll"),
        scratch.path().join("changed.bc"),
    );
    output(
        toolchain
            .clang(source, false)?
            .args(["-S", "-emit-llvm", "-o"])
            .arg(&stock_ir),
    )?;
    for (name, recipe) in recipes {
        let ptx = draft.join(folder::ptx_name(name, suite));
        let llc = |ir: &Path| {
            let target = ["-march=nvptx64", "-mcpu", &toolchain.arch];
            output(
                toolchain
                    .llvm("llc")?
                    .args(target)
                    .arg(ir)
                    .arg("-o")
                    .arg(&ptx),
            )
        };
        let make = || match recipe {
            Recipe::Llc => llc(&stock_ir),
            Recipe::OptThenLlc(passes) => {
                let mut opt = toolchain.llvm("opt")?;
                opt.env(OPTIONS, own_options);
                opt.arg("-load-pass-plugin").arg(toolchain.plugin_path()?);
                output(
                    opt.args(["-passes", passes])
                        .arg(&stock_ir)
                        .arg("-o")
                        .arg(&changed_ir),
                )?;
                llc(&changed_ir)
            }
            Recipe::Clang => output(toolchain.clang(source, false)?.args(["-S", "-o"]).arg(&ptx)),
            Recipe::ClangWithPlugin => {
                let mut clang = toolchain.clang(source, true)?;
                output(clang.env(OPTIONS, own_options).args(["-S", "-o"]).arg(&ptx))
            }
        };
        make().with_context(|| format!("variant {name} of {}", source.display()))?;
    }
    Ok(())
}

/// Moves the new files in, and removes what an earlier build made that no longer holds.
/// The PTX that `run` had nvcc make stays for as long as its source and arch are the same.
fn publish(draft: &Path, target: &Path, new: &Manifest) -> Result<()> {
    if let Ok(old) = stored::load::<Manifest>(&target.join(MANIFEST)) {
        let mut stale: Vec<PathBuf> = old
            .variants
            .into_iter()
            .flat_map(|variant| variant.files)
            .collect();
        for suite in &old.suites {
            stale.push(format!("{suite}.launches").into());
            let source = |folder: &Path| fs::read(folder.join(format!("{suite}.cu"))).ok();
            if old.arch != new.arch || source(draft) != source(target) {
                stale.extend(NVCC.map(|(name, _)| folder::ptx_name(name, suite)));
            }
        }
        for name in stale.iter().filter_map(|file| file.file_name()) {
            if target.join(name).exists() {
                fs::remove_file(target.join(name))?;
            }
        }
    }
    for entry in fs::read_dir(draft)? {
        let entry = entry?;
        fs::rename(entry.path(), target.join(entry.file_name()))?;
    }
    Ok(())
}
