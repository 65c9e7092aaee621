//! Tells which language a module was written in, by the marks that its front end leaves.

use crate::llvm::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Cuda,
    OpenCl,
    Julia,
    Mlir,
    /// Such as Fortran, Numba, OpenMP and Rust, or IR with no marks.
    Other,
}

impl Language {
    pub fn of(module: Module) -> Language {
        let texts = |list: &str| -> Vec<String> {
            let nodes = module.named_metadata(list).into_iter();
            let parts = nodes.flat_map(|node| node.node_operands()).flatten();
            parts.filter_map(|part| part.metadata_string()).collect()
        };
        let (flags, producers) = (texts("llvm.module.flags"), texts("llvm.ident"));
        let has_flag = |name: &str| flags.iter().any(|flag| flag == name);
        let has_list = |name: &str| !module.named_metadata(name).is_empty();
        // libdevice names clang as a producer of every module that it is linked into.
        let is_from_clang = has_flag("wchar_size");
        if has_flag("openmp-device") || producers.iter().any(|name| name.contains("flang")) {
            Language::Other
        } else if has_list("opencl.ocl.version") {
            Language::OpenCl
        } else if has_list("julia.kernel") || !is_from_clang && has_flag("stack-protector-guard") {
            Language::Julia
        } else if module.source_name() == "LLVMDialectModule" {
            Language::Mlir
        } else if is_from_clang && has_flag("nvvm-reflect-ftz") {
            Language::Cuda
        } else {
            Language::Other
        }
    }
}
