//! The report on one input, which is compiled as `compile` does.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ptx_load_opt::options::{Ptxas, Settings};
use ptx_load_opt::{Input, Output, Plan};

use super::Arguments;
use super::kernels::{Build, Explanation};
use super::rehearsal::Assembler;
use super::schema::{File, Report, Status};
use crate::input::{Language, tools};
use crate::nvcc;
use crate::program::{Program, Request};

/// The plan that `ptx-load-opt nvcc` would take.
fn nearest_plan(source: &Path) -> Option<PathBuf> {
    let found = nvcc::find_plan(source).ok()??;
    let warn = |cause: &_| eprintln!("warning: {cause}\n--no-plan ignores this file silently.");
    Plan::read(&found).inspect_err(warn).ok().map(|_| found)
}

fn explanation(program: &Program, input: &Input, optimized: &Output) -> Result<Explanation> {
    let mut remarks = optimized.remarks().to_vec();
    // MLIR's tools get the input that way.
    let locations = remarks
        .iter_mut()
        .flat_map(|each| &mut each.remark.location);
    for at in locations.filter(|at| at.file == "<stdin>") {
        at.file.clone_from(&program.name);
    }
    Ok(Explanation {
        kernels: input.kernels().to_vec(),
        stock: input.stock()?.unit().clone(),
        optimized: optimized.unit().clone(),
        remarks,
        ptx: program.ptx(optimized.clone())?,
    })
}

fn assembler(settings: &Settings, arch: &str) -> Option<Assembler> {
    let program = match &settings.ptxas {
        Ptxas::Program(program) => program.clone(),
        _ => tools::ptxas()?,
    };
    let mut flags = vec![format!("-arch={arch}")];
    flags.extend((settings.max_registers).map(|most| format!("-maxrregcount={most}")));
    flags.extend(settings.ptxas_flags.iter().cloned());
    Some(Assembler { program, flags })
}

pub fn gather(arguments: &Arguments) -> Result<Report> {
    let input = &arguments.input;
    let mut settings = input.settings(arguments.plan.as_deref())?;
    settings.save = None;
    if settings.options.plan.is_none() && !arguments.no_plan && input.language() == Language::Cuda {
        settings.options.plan = nearest_plan(&input.file);
    }
    let request = Request {
        wants_source: true,
        ..Request::default()
    };
    let program = Program::load(input, &settings, request)?;
    let explain = |input: &Input| explanation(&program, input, &program.explain(input, &settings)?);
    let annotated = program.annotated.as_ref().map(explain).transpose()?;
    let built = match annotated {
        Some(_) => program.optimize(&settings, None)?,
        None => program.explain(&program.input, &settings)?,
    };
    let plain = || match program.annotated {
        Some(_) => explain(&program.input),
        None => explanation(&program, &program.input, &built),
    };
    let mut warnings = built.warnings().to_vec();
    let (stock, ptx) = (program.ptx(program.stock()?)?, program.ptx(built.clone())?);
    // Code that needs a link can be assembled only as relocatable code, and some not at all.
    let registers = assembler(&settings, program.input.arch()).and_then(|mut assembler| {
        assembler.registers(&stock, &ptx).ok().or_else(|| {
            assembler.flags.push("-c".into());
            assembler.registers(&stock, &ptx).ok()
        })
    });
    let build = Build {
        file: Path::new(&program.name),
        arch: program.input.arch(),
        kernels: program.input.kernels(),
        stock: &stock,
        ptx: &ptx,
        registers,
        launch_remarks: &program.launch_remarks,
        definitions: &program.definitions,
    };
    let kernels = build.describe(annotated, plain, &mut warnings)?;
    program.warn(&warnings);
    let file = File {
        path: program.name.clone().into(),
        status: Status::Described,
        cause: None,
        plan: settings.options.plan,
    };
    Ok(Report::new(
        program.name.clone(),
        kernels,
        vec![file],
        warnings,
    ))
}
