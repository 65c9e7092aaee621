//! Proves facts about kernel arguments from the host code that launches the kernels.

mod api;
mod capture;
mod explain;
mod file;
mod program;
mod prove;
mod signature;
mod size;
mod stubs;
mod trace;

use std::num::NonZeroUsize;
use std::path::Path;

pub use file::FactsFile;
pub(crate) use size::LaunchSize;
#[doc(hidden)]
pub use stubs::kernel_name as kernel_of_stub;

use crate::llvm::Module;
use crate::options;
use crate::remarks::Remarks;

/// The steps that one attempt to trace a program may take, unless the user says otherwise.
const WORK_LIMIT: usize = 1_000_000;

/// The pass `ptx-launch-facts<out=FILE;whole-program;work-limit=N>`.
pub fn write_facts(module: Module, parameters: &str, remarks: &mut Remarks) -> Result<(), String> {
    let (mut out, mut whole_program, mut work_limit) = (None, false, None);
    for item in options::items(parameters) {
        match item {
            ("out", Some(path)) if !path.is_empty() => out = Some(Path::new(path)),
            ("out", _) => return Err("option 'out' needs a value: a file".into()),
            ("whole-program", None) => whole_program = true,
            ("whole-program", _) => return Err("option 'whole-program' takes no value".into()),
            ("work-limit", steps) => {
                let steps = steps.and_then(|steps| steps.parse().ok());
                work_limit = Some(steps.ok_or_else(|| {
                    format!("option 'work-limit' needs a number of steps above 0; the default is {WORK_LIMIT}")
                })?);
            }
            (name, _) => {
                return Err(format!(
                    "unknown option '{name}'; the valid ones are out=FILE, whole-program, work-limit=N"
                ));
            }
        }
    }
    let out = out.ok_or("name the file to write, as in ptx-launch-facts<out=FILE>")?;
    let triple = module.triple();
    if triple.starts_with("nvptx") {
        return Err(format!(
            "this is a device module ({triple}), but launches are in host IR; \
             compile with --cuda-host-only"
        ));
    }
    collect_within(module, whole_program, work_limit, remarks).save(out)
}

/// What holds at every launch in a host module. With `whole_program`, the caller asserts that no
/// code outside the module names anything in it but `main`.
pub fn collect(module: Module, whole_program: bool, remarks: &mut Remarks) -> FactsFile {
    collect_within(module, whole_program, None, remarks)
}

/// The same, with another limit on the steps of an attempt.
#[doc(hidden)]
pub fn collect_within(
    module: Module,
    whole_program: bool,
    work_limit: Option<NonZeroUsize>,
    remarks: &mut Remarks,
) -> FactsFile {
    let work_limit = work_limit.map_or(WORK_LIMIT, NonZeroUsize::get);
    let program = program::Program::new(module, whole_program, work_limit);
    FactsFile {
        source: (!whole_program).then(|| module.source_name()),
        kernels: prove::prove(&program, remarks),
    }
}
