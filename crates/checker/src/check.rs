//! Checks one case: transforms it, compiles each version once, and compares them on every launch.

use crate::case::Case;
use crate::expect::Expectations;
use crate::fault::{Fault, Kind};
use crate::launch::Launch;
use crate::llvm::{Module, take_remarks};
use crate::machine::{self, Outcome};
use crate::program::Program;
use crate::report::Report;
use crate::techniques::{self, Coverage, Technique};
use crate::{guess, instrument, overlap};
use fastrand::Rng;
use std::io::Write;
use std::path::Path;

const O3: &str = "default<O3>";
/// What the plugin says when it takes back a plan that breaks its own rules.
const REJECTED_PLAN: &str = "failed verification";
const ORDER_SHOWS: &str = "results that depend on the order of atomics";
const GUESSED_LAUNCHES: usize = 96;
/// Overlapping launches derived from each disjoint one.
const OVERLAPS: usize = 3;

/// Where the transformed module comes from.
#[derive(Clone, Copy)]
pub enum Transform<'a> {
    Plugin(&'a Path),
    /// The text of the result.
    Given(&'a str),
    /// A pipeline of LLVM's own passes.
    Passes(&'a str),
}

fn bad_input(why: impl ToString) -> Fault {
    Fault::new(Kind::BadInput, why.to_string())
}

/// The plugin's input.
pub(crate) fn prepare(case: &Case) -> Result<Module, Fault> {
    let module = Module::parse(&case.ir).map_err(bad_input)?;
    if let Some(passes) = &case.prepare {
        module.run_passes(passes, None).map_err(bad_input)?;
    }
    Ok(module)
}

/// Returns the output, and the remarks.
fn run_plugin(case: &Case, before: &Module, plugin: &Path) -> Result<(Module, Vec<String>), Fault> {
    let mut options: Vec<String> = case.options.split_terminator(';').map(Into::into).collect();
    let mut plan = None;
    let depth = case.depth.map(|depth| format!("depth = {depth}"));
    let choices: Vec<_> = depth.into_iter().chain(case.plan.clone()).collect();
    if !choices.is_empty() {
        let file = plan.insert(tempfile::NamedTempFile::new().map_err(bad_input)?);
        let entries: String = before
            .kernels()
            .iter()
            .map(|k| format!("[kernel.{:?}]\n{}\n", k.name(), choices.join("\n")))
            .collect();
        file.write_all(format!("version = {}\n{entries}", case.plan_version()).as_bytes())
            .map_err(bad_input)?;
        options.push(format!("plan={}", file.path().display()));
    }
    let pass = if options.is_empty() {
        "ptx-load-opt".into()
    } else {
        format!("ptx-load-opt<{}>", options.join(";"))
    };
    let after = before.clone();
    take_remarks();
    after.run_passes(&pass, Some(plugin)).map_err(bad_input)?;
    after
        .verify()
        .map_err(|why| Fault::new(Kind::InvalidIr, why))?;
    Ok((after, take_remarks()))
}

/// The text of the plugin's input and of its output.
pub fn before_and_after(case: &Case, plugin: &Path) -> Result<(String, String), Fault> {
    let before = prepare(case)?;
    Ok((before.text(), run_plugin(case, &before, plugin)?.0.text()))
}

fn compile(module: Module, track_poison: bool) -> Result<Program, Fault> {
    instrument::compile(module, track_poison).map_err(|why| Fault::new(Kind::Unsupported, why))
}

fn compile_optimised(module: &Module) -> Result<Program, Fault> {
    let optimised = module.clone();
    optimised.run_passes(O3, None).map_err(bad_input)?;
    compile(optimised, false)
}

/// With `optimise`, the transformed module is also run after `-O3`, which exploits false claims.
pub fn check(case: &Case, transform: Transform, optimise: bool) -> Report {
    examine(case, transform, optimise).0
}

pub(crate) fn examine(case: &Case, transform: Transform, optimise: bool) -> (Report, Coverage) {
    let (mut report, mut coverage) = (Report::default(), Coverage::default());
    if let Err(fault) = try_check(case, transform, optimise, &mut report, &mut coverage) {
        report.fault = Some(fault);
    }
    (report, coverage)
}

fn try_check(
    case: &Case,
    transform: Transform,
    optimise: bool,
    report: &mut Report,
    coverage: &mut Coverage,
) -> Result<(), Fault> {
    let input = prepare(case)?;
    if input.kernels().is_empty() {
        return Err(bad_input("the module defines no kernel"));
    }
    let kernels: Vec<_> = input.kernels().iter().map(|kernel| kernel.name()).collect();
    let expectations = Expectations::parse(&case.ir, &kernels).map_err(bad_input)?;
    let output = match transform {
        Transform::Plugin(path) => {
            let (output, remarks) = run_plugin(case, &input, path)?;
            if let Some(remark) = remarks.iter().find(|it| it.contains(REJECTED_PLAN)) {
                return Err(Fault::new(Kind::InvalidIr, remark));
            }
            coverage.emitted = techniques::emitted(&output, &remarks);
            output
        }
        Transform::Passes(pipeline) => {
            let output = input.clone();
            output.run_passes(pipeline, None).map_err(bad_input)?;
            output
        }
        Transform::Given(text) => {
            Module::parse(text).map_err(|why| Fault::new(Kind::InvalidIr, why))?
        }
    };
    let mut comparison = Comparison {
        before: compile(input.clone(), true)?,
        optimised: optimise.then(|| compile_optimised(&output)).transpose()?,
        after: compile(output, true)?,
        stock_optimised: None,
        input,
        may_read_ahead: case.may_read_ahead(),
        expectations,
        report,
        coverage,
    };

    let mut rng = Rng::with_seed(case.launches.first().map_or(0, |launch| launch.seed));
    let mut launches: Vec<_> = case
        .launches
        .iter()
        .map(|launch| (launch.clone(), case.overlap.clone()))
        .collect();
    if launches.is_empty() {
        let keep_apart = guess::has_unchecked_promises(&comparison.input)
            || case.options.contains("assume-noalias");
        for kernel in &comparison.before.kernels {
            for _ in 0..GUESSED_LAUNCHES {
                let (launch, free) = guess::launch(&comparison.before, kernel, &mut rng);
                launches.push((launch, if keep_apart { vec![] } else { free }));
            }
        }
    }
    for (launch, buffers) in launches {
        let Some(disjoint) = comparison.compare(&launch)? else {
            continue;
        };
        for _ in 0..OVERLAPS {
            if let Some(overlapping) = overlap::derive(
                &launch,
                &disjoint,
                &buffers,
                case.assumed_alignment(),
                &mut rng,
            ) {
                comparison.compare(&overlapping)?;
            }
        }
    }
    comparison.expectations.verify()
}

struct Comparison<'r> {
    input: Module,
    before: Program,
    after: Program,
    optimised: Option<Program>,
    /// The input after `-O3`, compiled only when `optimised` has a fault.
    stock_optimised: Option<Program>,
    may_read_ahead: bool,
    expectations: Expectations,
    report: &'r mut Report,
    coverage: &'r mut Coverage,
}

impl Comparison<'_> {
    /// Returns the original's run, unless the launch was skipped.
    fn compare(&mut self, launch: &Launch) -> Result<Option<Outcome>, Fault> {
        self.report.launches += 1;
        let mut original = machine::observe(&self.before, launch);
        let (fault, excused) = match original.fault.take() {
            Some(fault) => {
                let excused = fault.kind != Kind::BadInput;
                (fault, excused)
            }
            None => match self.first_fault(launch, &original)? {
                None => return Ok(Some(original)),
                Some(fault) if fault.kind == Kind::Result && original.saw_nan => (
                    Fault::new(Kind::Unsupported, "results that depend on a NaN's payload"),
                    true,
                ),
                Some(fault) => {
                    let excused = fault.detail.ends_with(ORDER_SHOWS);
                    (fault, excused)
                }
            },
        };
        if excused {
            *self.report.skipped.entry(fault.kind).or_default() += 1;
            self.report.last_skip = Some(fault);
            return Ok(None);
        }
        self.report.failing_launch = Some(launch.clone());
        Err(fault)
    }

    fn first_fault(&mut self, launch: &Launch, original: &Outcome) -> Result<Option<Fault>, Fault> {
        let may_read_ahead = self.may_read_ahead;
        let judge = |program: &Program| {
            let mut run = machine::judge(program, launch, original, may_read_ahead);
            if run.fault.is_some() && run.was_reordered && original.depends_on_order {
                run.fault = Some(Fault::new(Kind::Unsupported, ORDER_SHOWS));
            }
            run
        };
        let after = judge(&self.after);
        self.report.fast_launches += u64::from(after.entered & Technique::FastCopy.bit() != 0);
        if after.fault.is_none() {
            self.coverage.entered |= after.entered;
            let first = &self.before.kernels[0].name;
            let kernel = launch.kernel.as_ref().unwrap_or(first);
            self.expectations.record(kernel, original, &after);
        }
        let (None, Some(optimised)) = (&after.fault, &self.optimised) else {
            return Ok(after.fault);
        };
        let Some(fault) = judge(optimised).fault else {
            return Ok(None);
        };
        // `-O3` takes liberties of its own, such as dropping stores before a trap.
        let stock = match &mut self.stock_optimised {
            Some(stock) => stock,
            empty => empty.insert(compile_optimised(&self.input)?),
        };
        let stock_agrees = judge(stock).fault.is_none();
        Ok(stock_agrees.then(|| Fault::new(fault.kind, format!("after -O3, {}", fault.detail))))
    }
}
