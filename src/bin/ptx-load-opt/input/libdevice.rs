//! libdevice, the toolkit's bitcode of the mathematical functions that GPUs have no instruction for.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ptx_load_opt::llvm::Module;

use super::tools;

/// The back end has at most an approximation of these, which it uses only under fast math.
const FUNCTIONS: [&str; 17] = [
    "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "sin", "cos", "tan", "asin", "acos",
    "atan", "atan2", "sinh", "cosh", "tanh",
];

pub const REMEDY: &str =
    "it comes with the CUDA toolkit (package cuda-nvvm), as nvvm/libdevice/libdevice.10.bc";

pub fn is_in(toolkit: &Path) -> bool {
    toolkit.join("nvvm/libdevice/libdevice.10.bc").is_file()
}

/// The toolkit that the environment names, or else that of ptxas, if it has libdevice.
pub fn toolkit() -> Option<PathBuf> {
    let of_ptxas = || {
        Some(
            tools::ptxas()?
                .canonicalize()
                .ok()?
                .ancestors()
                .nth(2)?
                .to_owned(),
        )
    };
    let toolkit = tools::cuda_toolkit().map(PathBuf::from).or_else(of_ptxas);
    toolkit.filter(|toolkit| is_in(toolkit))
}

pub fn lacks(function: &str) -> String {
    format!(
        "{function} is not defined, because libdevice is not linked; {REMEDY}. \
         For CUDA and MLIR, set CUDA_PATH to that toolkit; for IR, use llvm-link."
    )
}

/// libdevice is bitcode, so PTX that calls it can never be loaded. ptxas defines the `_impl` functions.
pub fn check(ptx: &str) -> Result<()> {
    let declarations = ptx.lines().filter(|line| line.starts_with(".extern .func"));
    let mut names = declarations.flat_map(|line| line.split([' ', '(']));
    match names.find(|name| name.starts_with("__nv_") && !name.ends_with("_impl")) {
        Some(name) => bail!(lacks(name)),
        None => Ok(()),
    }
}

/// What to say should the back end give up on a module.
pub fn advice(module: Module) -> Option<String> {
    let replacement = |name: String| {
        let (function, ty) = name.strip_prefix("llvm.")?.split_once('.')?;
        let suffix = if ty.ends_with("f64") { "" } else { "f" };
        FUNCTIONS
            .contains(&function)
            .then(|| format!("__nv_{function}{suffix} for {name}"))
    };
    let used = module
        .functions()
        .filter(|function| function.as_value().is_used());
    let replacements = Vec::from_iter(used.filter_map(|function| replacement(function.name())));
    (!replacements.is_empty()).then(|| {
        format!(
            "GPUs have no exact instruction for such functions. Call libdevice's {}, and link libdevice; {REMEDY}.",
            replacements.join(", ")
        )
    })
}
