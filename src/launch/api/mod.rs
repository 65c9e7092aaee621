//! Which functions outside the module can reach a kernel.
//!
//! To launch a kernel, or to change the arguments of a launch, code needs one of three things:
//!
//! - The address of the kernel's stub. The trace follows it.
//! - The stream of a launch, or a graph captured from it. The trace follows these too.
//! - A function that finds kernels: by name, by enumeration, from a sibling or from a graph node.
//!
//! The last kind grows with each CUDA release, so the lists here hold the functions that are *not*
//! of that kind. Any other function with a name like theirs stops all facts.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::llvm::{Module, Value};

static PLAIN: LazyLock<HashSet<&str>> = LazyLock::new(|| names(include_str!("plain.txt")));
static FORWARDING: LazyLock<HashSet<&str>> =
    LazyLock::new(|| names(include_str!("forwarding.txt")));

/// The runtime, the driver, and the profiling interface, whose callbacks see every launch.
const API_PREFIXES: [&str; 3] = ["cuda", "cu", "cupti"];

/// NVIDIA's libraries launch only their own kernels into the streams that they are given.
const LIBRARY_PREFIXES: [&str; 14] = [
    "cublas", "cudnn", "cudss", "cufft", "cuFile", "curand", "cusolver", "cusparse", "cutensor",
    "nccl", "npp", "nppi", "npps", "nvjpeg",
];

fn names(list: &str) -> HashSet<&str> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
}

/// Without the marks of an assembler label, a symbol version, an API version and per-thread
/// default streams.
pub fn base_name(symbol: &str) -> &str {
    let mut name = symbol.trim_start_matches('\u{1}');
    name = name.split('@').next().unwrap_or(name);
    while let Some((head, suffix)) = name.rsplit_once('_') {
        let is_version = (suffix.strip_prefix('v')).is_some_and(|n| n.parse::<u32>().is_ok());
        if !is_version && !matches!(suffix, "ptsz" | "ptds") {
            break;
        }
        name = head;
    }
    name
}

fn has_prefix(name: &str, prefixes: &[&str]) -> bool {
    let mut rests = prefixes.iter().filter_map(|&own| name.strip_prefix(own));
    rests.any(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

/// Whether a function only uses the streams, events and graphs among its arguments.
pub fn keeps_handles_private(symbol: &str) -> bool {
    let name = base_name(symbol);
    // With relocatable device code, the module's identifier follows this name.
    PLAIN.contains(name)
        || name.starts_with("__cudaRegisterLinkedBinary")
        || has_prefix(name, &LIBRARY_PREFIXES)
}

/// For a function that finds a symbol by its name, the argument that gives the name.
fn looked_up_argument(symbol: &str) -> Option<usize> {
    match base_name(symbol) {
        "cudaGetDriverEntryPoint" | "cudaGetDriverEntryPointByVersion" | "cuGetProcAddress" => {
            Some(0)
        }
        "dlsym" | "dlvsym" | "dlfunc" | "GetProcAddress" => Some(1),
        _ => None,
    }
}

fn may_find_kernels(symbol: &str) -> bool {
    let name = base_name(symbol);
    let is_listed = keeps_handles_private(name) || FORWARDING.contains(name);
    looked_up_argument(name).is_some()
        || (has_prefix(name.trim_start_matches('_'), &API_PREFIXES) && !is_listed)
}

/// A use of an outside function that can lead to launches that are not visible.
pub struct HiddenLaunch {
    /// The function's name, with the name that it looks up if that is known.
    pub function: String,
    pub user: Value,
}

/// One use of each such function.
pub fn hidden_launches(module: Module) -> Vec<HiddenLaunch> {
    let functions = module.functions();
    let functions = functions.map(|function| (function.as_value(), function.has_final_body()));
    let variables = (module.globals()).map(|global| (global, global.initializer().is_some()));
    let aliases = module.aliases().map(|alias| (alias, true));
    let (own, outside): (Vec<_>, Vec<_>) =
        (functions.chain(variables).chain(aliases)).partition(|&(_, is_defined)| is_defined);
    let own: HashSet<String> = own.iter().map(|(symbol, _)| symbol.name()).collect();
    let hidden_by = |symbol: Value, user: Value| {
        let function = match looked_up_name(symbol, user) {
            // A call through the result counts as unseen code, which covers a listed function.
            Some(name) if !may_find_kernels(&name) && !own.contains(&name) => return None,
            Some(name) => format!("{} of {name}", symbol.name()),
            None => symbol.name(),
        };
        Some(HiddenLaunch { function, user })
    };
    (outside.into_iter())
        .filter(|(symbol, _)| may_find_kernels(&symbol.name()))
        .filter_map(|(symbol, _)| symbol.users().find_map(|user| hidden_by(symbol, user)))
        .collect()
}

/// The constant name that `user` asks the function `lookup` for, if that is all it does with it.
fn looked_up_name(lookup: Value, user: Value) -> Option<String> {
    let arguments = user.call_arguments();
    let name = *arguments.get(looked_up_argument(&lookup.name())?)?;
    let is_fixed = user.callee()?.as_value() == lookup
        && !arguments.contains(&lookup)
        && name.is_constant_global()
        && name.has_final_initializer();
    let text = is_fixed.then(|| name.initializer()?.as_text())??;
    text.split('\0').next().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_function_is_judged_alike() {
        for suffix in ["", "_v2", "_ptsz", "_v3_ptds", "_v10000", "@libcuda.so.1"] {
            for name in ["cuGraphKernelNodeGetParams", "cudaMemcpyAndLaunch", "dlsym"] {
                assert!(may_find_kernels(&format!("{name}{suffix}")), "{name}");
                assert!(may_find_kernels(&format!("\u{1}{name}{suffix}")), "{name}");
            }
            for name in [
                "cuMemcpyHtoD",
                "cudaGraphLaunch",
                "cublasSgemm",
                "cuFileRead",
            ] {
                assert!(!may_find_kernels(&format!("{name}{suffix}")), "{name}");
            }
        }
    }

    #[test]
    fn other_names_are_not_cuda() {
        for name in ["cube", "cuserid", "cuda_check", "curl_easy_init", "cu"] {
            assert!(!may_find_kernels(name), "{name}");
            assert!(!keeps_handles_private(name), "{name}");
        }
    }

    #[test]
    fn each_listed_name_is_a_base_name_in_one_list() {
        assert!(PLAIN.is_disjoint(&FORWARDING));
        for name in PLAIN.union(&FORWARDING) {
            assert_eq!(base_name(name), *name);
        }
    }
}
