//! Compiles the device code of one file for one GPU as a build does, and leaves nothing behind.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ptx_load_opt::remarks::Remarks;
use ptx_load_opt_timer::files;

use super::clang::Clang;
use super::command_line::{Key, Kind, Phase};
use super::cuda_file::{Job, Role};
use super::gpus::{Gpu, Targets};
use super::host_module::HostModule;
use super::{Build, Held, assemble};
use crate::report::rehearsal::{Assembler, Rehearsal, Rehearsed, Skipped};

/// The architecture and the GPU of the code that is wanted; by default, of that for the newest GPU.
fn choose(targets: &Targets, wanted: Option<&str>) -> Result<(Gpu, Gpu)> {
    let mut images = Vec::new();
    for (&arch, made) in targets {
        images.extend(made.has_ptx.then_some((arch, false, arch)));
        images.extend(made.cubins.iter().map(|&gpu| (gpu, true, arch)));
    }
    images.sort();
    let name = |&(gpu, ..): &(Gpu, bool, Gpu)| format!("sm_{gpu}");
    let chosen = (images.iter()).rfind(|image| wanted.is_none_or(|it| it == name(image)));
    chosen.map(|&(gpu, _, arch)| (arch, gpu)).with_context(|| {
        let mut names = Vec::from_iter(images.iter().map(name));
        names.dedup();
        format!("it is built only for {}", names.join(", "))
    })
}

/// `words` are as for [`super::run`].
pub fn rehearse(words: &[OsString], rehearsal: &Rehearsal) -> Result<Rehearsed> {
    let (mut line, named_nvcc) = super::read(words)?;
    line.flags
        .retain(|given| !matches!(given.key, Key::Verbose | Key::DryRun));
    let source = (line.inputs.iter()).find(|input| rehearsal.is_source(input.as_ref()));
    let source = source.context("its command does not name it")?.clone();
    if line.kind(&source)? != Kind::Cuda {
        bail!(Skipped::NotCuda);
    }
    let build = Build::new(line, named_nvcc)?;
    let (arch, gpu) = choose(&build.targets, rehearsal.arch)?;
    let (clang, held) = (Clang::new(&build)?, Held::default());
    let file = build.file(Path::new(&source), 0)?;
    let mut job = Job::new(&build, &clang, &file, &held)?;
    let plugin = job.plugin.as_mut().ok_or(Skipped::Unoptimized)?;
    plugin.save_in(&rehearsal.built_folder())?;
    let (plan, save) = (plugin.plan.clone(), plugin.save.clone());

    let mut annotating = clang.device(arch);
    annotating.args(plugin.flags(None, None)?);
    job.pass(rehearsal.annotate(&mut annotating)?, "annotated.bc")?;
    rehearsal.require_kernels(None)?;

    let (mut facts, mut launch_remarks): (Option<PathBuf>, _) = (None, Remarks::default());
    if file.phase == Phase::Object {
        let host = HostModule::read(&job.host_bitcode(&["-gline-tables-only"])?)?;
        job.check_openmp(&host)?;
        if build.line.has_thread_streams() {
            host.launch_into_thread_streams();
        }
        facts = job.launch_facts(&host, Some(&mut launch_remarks))?;
    }
    let is_fitted =
        file.phase != Phase::Ptx && gpu == arch && job.fits(arch, &build.targets[&arch]);
    let role = if is_fitted {
        Role::Fitted
    } else {
        Role::Bounded
    };
    held.take();
    let ptx = files::read_text(&job.ptx(arch, role, facts.as_deref())?)?;
    let mut flags = vec![format!("-arch=sm_{gpu}")];
    flags.extend(assemble::ptxas_flags(&build.line));
    Ok(Rehearsed {
        arch: format!("sm_{gpu}"),
        ptx,
        messages: held.take(),
        assembler: Some(Assembler {
            program: build.toolkit.tool("ptxas")?,
            flags,
        }),
        launch_remarks: launch_remarks.into_records(),
        plan,
        save,
    })
}
