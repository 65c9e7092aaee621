//! MLIR keeps no names, so a memref takes the one that the source has where it is first accessed.

use std::collections::HashMap;

use ptx_load_opt::analysis::roots::{Root, Roots};
use ptx_load_opt::analysis::summary::Summaries;
use ptx_load_opt::llvm::{Module, Value};

/// The value before the first indices, as in `memref.store %v, %y[%i]`.
fn indexed(operation: &str) -> Option<&str> {
    let before = operation.split_once('[')?.0.trim_end();
    let name = &before[before.rfind('%')?..];
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_$.-#".contains(letter);
    name[1..].chars().all(is_in_name).then_some(name)
}

/// `module` has the lines of `source`, which MLIR's tools got as standard input.
pub fn name_memrefs(module: Module, source: &str) {
    let (lines, summaries) = (Vec::from_iter(source.lines()), Summaries::compute(module));
    for function in module.functions().filter(|each| !each.is_declaration()) {
        let roots = Roots::trace(function, &summaries);
        let named = |access: Value| {
            let Root::Parameter(index) = roots.of(access.address()?).only()? else {
                return None;
            };
            let at = access.location().filter(|at| at.file == "<stdin>")?;
            let line = lines.get(at.line as usize - 1)?;
            Some((
                index,
                indexed(line.get((at.column as usize).saturating_sub(1)..)?)?,
            ))
        };
        let mut names: HashMap<usize, &str> = HashMap::new();
        for (index, name) in function.instructions().filter_map(named) {
            if !names.contains_key(&index) && !names.values().any(|&other| other == name) {
                function.set_source_name(index, name);
                names.insert(index, name);
            }
        }
    }
}
