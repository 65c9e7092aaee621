//! Proves facts about kernel arguments from the host code that launches the kernels.

mod api;
mod capture;
mod explain;
mod file;
mod program;
mod prove;
mod signature;
mod stubs;
mod trace;

use std::path::Path;

pub use file::FactsFile;

use crate::llvm::Module;
use crate::options;
use crate::remarks::Remarks;

/// The pass `ptx-launch-facts<out=FILE;whole-program>`.
pub fn write_facts(module: Module, parameters: &str, remarks: &mut Remarks) -> Result<(), String> {
    let (mut out, mut whole_program) = (None, false);
    for item in options::items(parameters) {
        match item {
            ("out", Some(path)) if !path.is_empty() => out = Some(Path::new(path)),
            ("out", _) => return Err("option 'out' needs a value: a file".into()),
            ("whole-program", None) => whole_program = true,
            ("whole-program", _) => return Err("option 'whole-program' takes no value".into()),
            (name, _) => {
                return Err(format!(
                    "unknown option '{name}'; the valid ones are out=FILE, whole-program"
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
    collect(module, whole_program, remarks).save(out)
}

/// What holds at every launch in a host module. With `whole_program`, the caller asserts that no
/// code outside the module names anything in it but `main`.
pub fn collect(module: Module, whole_program: bool, remarks: &mut Remarks) -> FactsFile {
    FactsFile {
        source: (!whole_program).then(|| module.source_name()),
        kernels: prove::prove(&program::Program::new(module, whole_program), remarks),
    }
}
