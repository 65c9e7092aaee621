//! The report on the files of a build.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};
use ptx_load_opt::options;
use ptx_load_opt_timer::progress_bar;

use super::Arguments;
use super::database::{Database, Entry, Invocation};
use super::rehearsal::Skipped;
use super::schema::{File, Kernel, Report, Status};
use super::text::relative;
use super::worker::{Job, Outcome};
use crate::{nvcc, parallel};

/// `--options` and `--plan`, such that they mean the same in any folder.
fn overrides(arguments: &Arguments) -> Result<String> {
    arguments.input.settings(arguments.plan.as_deref())?;
    let given = arguments
        .input
        .options
        .iter()
        .flat_map(|text| options::items(text));
    let spell = |item: (&str, Option<&str>)| match item {
        (name @ ("plan" | "facts"), Some(path)) => nvcc::path_option(name, Path::new(path)),
        ("ptxas", Some(path)) if path.contains('/') => nvcc::path_option("ptxas", Path::new(path)),
        (name, Some(value)) => Ok(format!("{name}={value}")),
        (name, None) => Ok(name.to_owned()),
    };
    let plan = arguments
        .plan
        .iter()
        .map(|plan| nvcc::path_option("plan", plan));
    Ok(given
        .map(spell)
        .chain(plan)
        .collect::<Result<Vec<_>>>()?
        .join(";"))
}

fn compile(arguments: &Arguments, commands: &[(&Entry, Invocation)]) -> Result<Vec<Outcome>> {
    let options = overrides(arguments)?;
    let is_shown = !arguments.quiet && commands.len() > 1;
    let bar = is_shown.then(|| progress_bar("Compiling files", commands.len()));
    let finished = AtomicUsize::new(0);
    Ok(parallel::map(
        commands,
        arguments.jobs,
        |(entry, invocation)| {
            let job = Job {
                source: entry.file.clone(),
                compiler: invocation.compiler.clone(),
                words: invocation.words.clone(),
                arch: arguments.input.arch.clone(),
                kernels: arguments.kernel.clone(),
                options: options.clone(),
            };
            let outcome = job.run(&entry.directory, &invocation.environment);
            let count = finished.fetch_add(1, Ordering::Relaxed) + 1;
            match &bar {
                Some(bar) if bar.is_hidden() => {
                    eprintln!("[{count}/{}] {}", commands.len(), relative(&entry.file))
                }
                Some(bar) => {
                    bar.set_message(relative(&entry.file));
                    bar.inc(1);
                }
                None => {}
            }
            outcome.unwrap_or_else(|error| Outcome::failure(&entry.file, &error))
        },
    ))
}

/// A report without kernels is an error, which says what became of the files.
fn why_empty(name: &str, files: &[File], wanted: &[String]) -> String {
    let problems = files.iter().filter_map(|file| {
        let unoptimized =
            (file.status == Status::Unoptimized).then(|| Skipped::Unoptimized.to_string());
        let fate = if file.status == Status::GoesToNvcc {
            "it goes to nvcc, without the plugin: "
        } else {
            ""
        };
        Some(format!(
            "\n{}: {fate}{}",
            relative(&file.path),
            file.cause.clone().or(unoptimized)?
        ))
    });
    let problems: String = problems.collect();
    match files.iter().all(|file| file.status == Status::NotCuda) {
        true => format!("{name}: no command compiles CUDA with nvcc or clang"),
        false if !wanted.is_empty() => format!(
            "{name}: no kernel is named {}{problems}",
            wanted.join(" or ")
        ),
        false if problems.is_empty() => format!("{name}: no file has a kernel"),
        false => format!("{name}: no kernel can be described{problems}"),
    }
}

/// Also gives the folders in which the build saves modules.
pub fn gather(arguments: &Arguments, database: &Database) -> Result<(Report, Vec<PathBuf>)> {
    let (mut commands, mut others) = (Vec::new(), Vec::new());
    for entry in &database.entries {
        match database
            .invocation(entry)
            .and_then(|found| Ok(found.ok_or(Skipped::NotCuda)?))
        {
            Ok(invocation) => commands.push((entry, invocation)),
            Err(error) => others.push(Outcome::failure(&entry.file, &error)),
        }
    }
    let (mut kernels, mut files): (Vec<Kernel>, Vec<File>) = Default::default();
    let (mut warnings, mut save_folders) = (Vec::new(), Vec::new());
    for outcome in compile(arguments, &commands)?.into_iter().chain(others) {
        for warning in outcome.warnings {
            let warning = format!("{}: {warning}", relative(&outcome.file.path));
            eprintln!("warning: {warning}");
            warnings.push(warning);
        }
        // Several targets may compile one file alike.
        for kernel in outcome.kernels {
            if !kernels.contains(&kernel) {
                kernels.push(kernel);
            }
        }
        if !files.contains(&outcome.file) {
            files.push(outcome.file);
        }
        save_folders.extend(outcome.save);
    }
    let name = relative(&database.path);
    if kernels.is_empty() {
        bail!(why_empty(&name, &files, &arguments.kernel));
    }
    if !arguments.kernel.is_empty() {
        files.retain(|file| !matches!(file.status, Status::NoKernels | Status::NotCuda));
    }
    let input = match arguments.project {
        Some(_) => name,
        None => arguments.input.name(),
    };
    let mut report = Report::new(input, kernels, files, warnings);
    report.database = Some(database.path.clone());
    Ok((report, save_folders))
}
