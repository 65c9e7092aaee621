//! The device link, the host link and libraries, in the steps that nvcc takes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::assemble::{self, Image};
use super::command_line::Key;
use super::steps::mentions;
use super::{Build, chosen, host, openmp};
use crate::input::tools::operand;

/// nvlink writes this when no input has relocatable code.
const NOTHING_LINKED: &str = "NUM_PRELINKED_OBJECTS 0";

fn library_flags(build: &Build) -> Vec<String> {
    let line = &build.line;
    let folders = library_folders(build).map(|folder| format!("-L{}", folder.display()));
    let libraries = line.all(Key::Library).map(|name| format!("-l{name}"));
    let has_runtime =
        line.last(Key::DeviceRuntime) != Some("none") && find(build, "cudadevrt").is_some();
    folders
        .chain(libraries)
        .chain(chosen([(has_runtime, "-lcudadevrt")]))
        .collect()
}

fn library_folders(build: &Build) -> impl Iterator<Item = &Path> {
    let toolkit = build.toolkit.libraries.iter().map(PathBuf::as_path);
    build
        .line
        .all(Key::LibraryPath)
        .map(Path::new)
        .chain(toolkit)
}

/// The static library that `-l` would name.
fn find(build: &Build, name: &str) -> Option<PathBuf> {
    let mut candidates = library_folders(build).map(|folder| folder.join(format!("lib{name}.a")));
    candidates.find(|library| library.is_file())
}

/// Runs nvlink for each GPU, and returns the cubins.
fn nvlink(build: &Build, objects: &[PathBuf], registrations: &Path) -> Result<Vec<Image>> {
    let line = &build.line;
    let run = |arch: String, cubin: Option<&Path>| {
        let mut nvlink = Command::new(build.toolkit.tool("nvlink")?);
        nvlink
            .args(line.all(Key::NvlinkFlags))
            .arg(format!("--arch={arch}"));
        nvlink.arg(format!(
            "--register-link-binaries={}",
            registrations.display()
        ));
        nvlink.args(chosen([
            (line.has(Key::Shared), "--shared"),
            (!line.optimizes_device(), "-g"),
            (line.has(Key::ResourceUsage), "-v"),
            (line.has(Key::NoWarnings), "-w"),
            (cfg!(target_arch = "x86_64"), "-cpu-arch=X86_64"),
            (cfg!(target_arch = "aarch64"), "-cpu-arch=AARCH64"),
        ]));
        nvlink.args(objects).args(library_flags(build));
        nvlink.args(cubin.into_iter().flat_map(|cubin| [Path::new("-o"), cubin]));
        build.steps.run(&mut nvlink)
    };
    let gpus: BTreeSet<_> = build
        .targets
        .values()
        .flat_map(|images| &images.cubins)
        .collect();
    if gpus.is_empty() {
        // The driver will link the objects' PTX.
        run(format!("compute_{}", build.oldest_gpu()), None)?;
    }
    let mut cubins = Vec::new();
    for &gpu in gpus {
        let path = registrations.with_file_name(format!("sm_{gpu}.cubin"));
        run(format!("sm_{gpu}"), Some(&path))?;
        cubins.push(Image {
            gpu,
            is_ptx: false,
            path,
        });
    }
    Ok(cubins)
}

/// Writes the object that registers the linked code. Unless that `is_asked_for`, it does so only
/// if there is such code, and returns whether it did.
pub fn device(
    build: &Build,
    objects: &[PathBuf],
    output: &Path,
    is_asked_for: bool,
) -> Result<bool> {
    let Build {
        line,
        toolkit,
        steps,
        ..
    } = build;
    let folder = steps.folder("link")?;
    let (registrations, fatbin) = (folder.join("registrations.c"), folder.join("fatbin.c"));
    let cubins = nvlink(build, objects, &registrations)?;
    if !is_asked_for && mentions(&registrations, NOTHING_LINKED) {
        return Ok(false);
    }
    let mut fatbinary = assemble::fatbinary(build, &cubins)?;
    steps.run(
        fatbinary
            .arg("-link")
            .arg(format!("--embedded-fatbin={}", fatbin.display())),
    )?;
    let mut compiler = host::compiler(line)?;
    compiler
        .args(["-c", "-x", "c++"])
        .args(line.host_flags())
        .args(toolkit.include_flags());
    compiler.args([
        &format!("-DFATBINFILE=\"{}\"", fatbin.display()),
        &format!("-DREGISTERLINKBINARYFILE=\"{}\"", registrations.display()),
        "-D__NV_EXTRA_INITIALIZATION=",
        "-D__NV_EXTRA_FINALIZATION=",
        "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__",
    ]);
    steps.run(
        compiler
            .arg(toolkit.tool("crt/link.stub")?)
            .arg("-o")
            .arg(operand(output)),
    )?;
    Ok(true)
}

fn runtime_flags(build: &Build) -> Result<&'static [&'static str]> {
    Ok(match build.line.last(Key::Runtime) {
        Some("none") => &[],
        Some("shared") => &["-lcudart"],
        _ => {
            // Debian keeps it in a folder that only the linker knows.
            ensure!(
                find(build, "cudart_static").is_some()
                    || build.toolkit.include.starts_with("/usr/include"),
                "the CUDA toolkit has no libcudart_static.a; install cuda-cudart-static, or use -cudart shared"
            );
            &["-lcudart_static", "-lrt", "-lpthread", "-ldl"]
        }
    })
}

fn needs_llvm_openmp(build: &Build, objects: &[PathBuf]) -> bool {
    let line = &build.line;
    let is_named = line
        .host_flags()
        .iter()
        .any(|flag| flag.starts_with("-fopenmp"))
        || line.all(Key::Library).any(|name| name == "gomp");
    let libraries = line.all(Key::Library).filter_map(|name| find(build, name));
    let mut files = objects.iter().cloned().chain(libraries);
    is_named && files.any(|file| mentions(&file, openmp::ENTRY_PREFIX))
}

pub fn program(build: &Build, objects: &[PathBuf], output: &Path) -> Result<()> {
    let Build { line, steps, .. } = build;
    let mut linker = host::compiler(line)?;
    linker.args(line.host_flags()).arg("-Wl,--start-group");
    let linked = steps.scratch().join("device_link.o");
    if !line.has(Key::NoDeviceLink) && device(build, objects, &linked, false)? {
        linker.arg(linked);
    }
    linker
        .args(objects)
        .args(chosen([(line.has(Key::Shared), "-shared")]));
    if needs_llvm_openmp(build, objects) {
        let library = openmp::library()?;
        linker
            .arg(&library)
            .args(["-Xlinker", "-rpath", "-Xlinker"])
            .args(library.parent());
    }
    let forwarded = line
        .all(Key::Unknown)
        .filter(|_| !line.forwards_to_compiler());
    linker.args(
        line.all(Key::LinkerFlags)
            .chain(forwarded)
            .flat_map(|flag| ["-Xlinker", flag]),
    );
    linker
        .args(library_flags(build))
        .args(runtime_flags(build)?);
    steps.run(linker.args(["-Wl,--end-group", "-o"]).arg(operand(output)))
}

pub fn library(build: &Build, objects: &[PathBuf], output: &Path) -> Result<()> {
    let line = &build.line;
    let mut archiver = Command::new(line.last(Key::Archiver).unwrap_or("ar"));
    archiver.arg("cr").args(line.all(Key::ArchiverFlags));
    build.steps.run(archiver.arg(operand(output)).args(objects))
}
