//! `ptx-load-opt report`. The types here are the JSON schema, which docs/command.md describes.

mod loads;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use anyhow::Result;
use ptx_load_opt::Record;
use ptx_load_opt::analysis::given::{Slot, Source};
use ptx_load_opt::analysis::summary::callees;
use ptx_load_opt::llvm::tool::demangle;
use ptx_load_opt::llvm::{self, Module};
use ptx_load_opt::remarks::{Remark, RemarkKind};
use ptx_load_opt_timer::files;
use serde::Serialize;

use crate::program::{Program, Request};
use crate::{input, names};
use loads::{Form, Load, Ptx};

/// Rises when a field is removed or changes its meaning.
const SCHEMA_VERSION: u32 = 1;

/// Between a function's name and what tells its copies apart.
const COPY_MARK: &str = "_$_ptx_$_";

pub const EXAMPLES: &str = "\
Examples:
  ptx-load-opt report kernels.cu --arch sm_90 -- -DTILE=16
  ptx-load-opt report kernels.ll --plan plan.toml --kernel matvec
  ptx-load-opt report --json kernels.mlir";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Choices for each kernel and argument, as `tune` writes them
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Only these kernels
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    llvm: &'static str,
    input: String,
    arch: String,
    kernels: Vec<Kernel>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Kernel {
    symbol: String,
    name: String,
    loads: Loads,
    pointers: Vec<Pointer>,
    other_loads: Loads,
    remarks: Vec<Note>,
}

#[derive(Serialize)]
struct Pointer {
    name: String,
    plan_key: String,
    access: String,
    loads: Loads,
}

#[derive(Serialize)]
struct Loads {
    before: Vec<Count>,
    after: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    #[serde(flatten)]
    form: Form,
    count: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Fact,
    Done,
    Missed,
}

#[derive(PartialEq, Serialize)]
struct Note {
    kind: Kind,
    name: &'static str,
    /// The device function concerned, if it is not the kernel itself.
    function: Option<String>,
    pointer: Option<String>,
    location: Option<Location>,
    message: String,
    source: Option<&'static str>,
    guard: Vec<String>,
    remedy: Option<String>,
}

#[derive(PartialEq, Serialize)]
struct Location {
    file: String,
    directory: String,
    line: u32,
    column: u32,
}

impl Location {
    fn path(&self) -> PathBuf {
        Path::new(&self.directory).join(&self.file)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let report = gather(arguments)?;
    let text = if arguments.json {
        serde_json::to_string_pretty(&report)? + "\n"
    } else {
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_declined = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        text::render(&report, stdout().is_terminal() && !is_dumb && !is_declined)
    };
    files::print(text.as_bytes())
}

fn gather(arguments: &Arguments) -> Result<Report> {
    let settings = arguments.input.settings(arguments.plan.as_deref())?;
    let request = Request {
        wants_lines: true,
        wants_remedies: true,
        ..Request::default()
    };
    let program = Program::load(&arguments.input, &settings, request)?;
    let stock = program.stock()?;
    let symbols = program.select(&arguments.kernel)?;
    let optimized = program.optimize(&settings, None)?;
    program.warn(optimized.warnings());
    let mut remarks = optimized.remarks().to_vec();
    // MLIR's tools get the input that way.
    let locations = remarks
        .iter_mut()
        .flat_map(|each| &mut each.remark.location);
    for at in locations.filter(|at| at.file == "<stdin>") {
        at.file.clone_from(&program.name);
    }

    let code = [program.ptx(stock.clone())?, program.ptx(optimized.clone())?]
        .map(|ptx| loads::code_of(&ptx));
    let entries: Vec<String> = symbols.iter().map(|symbol| names::in_ptx(symbol)).collect();
    let both = code.each_ref().map(|code| Ptx::parse(code));
    let modules = [&stock, &optimized].map(|output| output.unit().module());
    let selected = program.input.kernels().iter();
    let selected = selected.filter(|kernel| symbols.contains(&kernel.symbol));
    let mut kernels = Vec::new();
    for (kernel, entry) in selected.zip(&entries) {
        let (symbol, pointers) = (&kernel.symbol, &kernel.pointers);
        let slot = |pointer: &ptx_load_opt::Pointer| Slot {
            parameter: pointer.parameter,
            offset: pointer.offset.unwrap_or(0),
        };
        let slots: Vec<Slot> = pointers.iter().map(slot).collect();
        let found = both.each_ref().map(|ptx| ptx.loads(entry, &slots));
        let describe = |pointer: &ptx_load_opt::Pointer| Pointer {
            name: pointer.name.clone(),
            plan_key: pointer.key(),
            access: pointer.access.to_string(),
            loads: count(&found, |load| load.through.contains(&slot(pointer))),
        };
        let mut notes = launch_notes(symbol, &program.launch_remarks);
        for note in device_notes(symbol, &remarks, modules) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        kernels.push(Kernel {
            symbol: symbol.clone(),
            name: demangle(symbol),
            loads: count(&found, |_| true),
            pointers: pointers.iter().map(describe).collect(),
            other_loads: count(&found, |load| load.through.is_empty()),
            remarks: notes,
        });
    }
    Ok(Report {
        version: SCHEMA_VERSION,
        llvm: llvm::VERSION,
        input: program.name.clone(),
        arch: program.input.arch().to_owned(),
        kernels,
        warnings: optimized.warnings().to_vec(),
    })
}

fn count(found: &[Vec<Load>; 2], is_counted: impl Fn(&Load) -> bool) -> Loads {
    let [before, after] = found.each_ref().map(|loads| {
        let mut counts = BTreeMap::new();
        for load in loads.iter().filter(|load| is_counted(load)) {
            *counts.entry(load.form.clone()).or_insert(0) += 1;
        }
        counts
            .into_iter()
            .rev()
            .map(|(form, count)| Count { form, count })
            .collect()
    });
    Loads { before, after }
}

/// A function, and all that it calls.
fn reach(module: Module, symbol: &str) -> BTreeSet<String> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(module.function(symbol)));
    while let Some(function) = pending.pop() {
        if reached.insert(function.name()) {
            pending.extend(callees(function));
        }
    }
    reached
}

/// A function's name before it was cloned for a calling context.
fn original(symbol: &str) -> &str {
    symbol.split(COPY_MARK).next().unwrap_or(symbol)
}

fn device_notes(kernel: &str, remarks: &[Record], [stock, optimized]: [Module; 2]) -> Vec<Note> {
    let (before, after) = (reach(stock, kernel), reach(optimized, kernel));
    let is_relevant = |record: &&Record| {
        let Remark { function, name, .. } = &record.remark;
        // A private copy has its original's name until the optimizer is done.
        let is_called = after
            .iter()
            .any(|each| each.trim_end_matches(COPY_MARK) == function);
        let was_inlined =
            || optimized.function(function).is_none() && before.contains(original(function));
        *name != "Pointer" && (is_called || was_inlined())
    };
    let note = |record @ Record { remark, .. }: &Record| Note {
        function: (remark.function != kernel).then(|| names::short(original(&remark.function))),
        ..Note::of(record)
    };
    remarks.iter().filter(is_relevant).map(note).collect()
}

fn launch_notes(kernel: &str, remarks: &[Record]) -> Vec<Note> {
    let is_own = |record: &&Record| record.launched.as_deref() == Some(kernel);
    let note = |record: &Record| Note {
        message: format!("host code: {}", record.remark.message),
        ..Note::of(record)
    };
    remarks.iter().filter(is_own).map(note).collect()
}

impl Note {
    fn of(Record { remark, source, .. }: &Record) -> Note {
        Note {
            kind: match remark.kind {
                RemarkKind::Fact => Kind::Fact,
                RemarkKind::Done => Kind::Done,
                RemarkKind::Missed => Kind::Missed,
            },
            name: remark.name,
            function: None,
            pointer: remark.pointer.clone(),
            location: remark.location.clone().map(|at| Location {
                file: at.file,
                directory: at.directory,
                line: at.line,
                column: at.column,
            }),
            message: remark.message.clone(),
            source: source.map(Source::name),
            guard: remark.guard.clone(),
            remedy: remark.remedy.clone(),
        }
    }
}
