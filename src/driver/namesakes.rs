//! Several files may each have a `static` kernel of one name. A plan tells them apart as `FILE:NAME`.

use std::path::{self, Path};

use crate::llvm::Module;
use crate::plan::file::PlanFile;

/// Under `-fgpu-rdc`, clang follows the name of a `static` kernel with one of these and a hash of
/// its command line.
const UNIQUE_SUFFIXES: [&str; 2] = ["__intern__", ".intern."];

/// A kernel's name as it is in every build.
pub(crate) fn stable_name(symbol: &str) -> &str {
    let cut = |suffix| Some(symbol.split_once(suffix)?.0);
    UNIQUE_SUFFIXES.into_iter().find_map(cut).unwrap_or(symbol)
}

/// Puts the entries that name this module's file under their kernels' symbols. They override
/// plain entries, and those that give more of the path override those that give less.
pub(super) fn resolve(mut plan: PlanFile, module: Module) -> PlanFile {
    let source = path::absolute(module.source_name()).unwrap_or_default();
    let mut keys: Vec<String> = plan.kernels.keys().cloned().collect();
    keys.sort_by_key(String::len);
    for key in keys {
        let own = |(file, _): &(&str, &str)| !file.is_empty() && source.ends_with(Path::new(file));
        let Some((_, name)) = key.rsplit_once(':').filter(own) else {
            continue;
        };
        let mut symbols = module.functions().map(|function| function.name());
        if let Some(symbol) = symbols.find(|symbol| stable_name(symbol) == name)
            && let Some(choices) = plan.kernels.remove(&key)
        {
            plan.kernels.insert(symbol, choices);
        }
    }
    plan
}
