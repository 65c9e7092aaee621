//! The names of kernels that have no saved module to say them.

use cpp_demangle::{DemangleOptions, Symbol};

fn demangle(symbol: &str, options: DemangleOptions) -> String {
    let parsed = Symbol::new(symbol)
        .ok()
        .filter(|_| symbol.starts_with("_Z"));
    let name = parsed.and_then(|parsed| parsed.demangle_with_options(&options).ok());
    (name.as_deref().unwrap_or(symbol)).replace("(anonymous namespace)::", "")
}

/// Without result and parameters, as in `blas::scale<float>`.
pub fn short(symbol: &str) -> String {
    demangle(symbol, DemangleOptions::new().no_params().no_return_type())
}

/// The same for nvcc and clang, which mangle what is private to a file in different ways.
pub fn portable(symbol: &str) -> String {
    let symbol = match symbol.strip_prefix("__nv_static_") {
        Some(rest) => rest.find("__Z").map_or(symbol, |at| &rest[at + 1..]),
        None => symbol.split("__intern__").next().unwrap_or(symbol),
    };
    let name = demangle(symbol, DemangleOptions::new());
    let scopes = name.split("::");
    Vec::from_iter(scopes.filter(|scope| !scope.starts_with("_INTERNAL_"))).join("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_compilers_name_private_symbols_alike() {
        for (clang, nvcc) in [
            ("_ZL5scalePf", "_Z5scalePf"),
            ("_ZL5table", "table"),
            (
                "_ZL5table",
                "_ZN34_INTERNAL_1a2b3c4d_4_k_cu_0f0f0f0f5tableE",
            ),
            (
                "_ZN12_GLOBAL__N_15scaleEPf",
                "_ZN36_GLOBAL__N__1a2b3c4d_4_k_cu_0f0f0f0f5scaleEPf",
            ),
            (
                "_ZL5scalePf__intern__0123456789abcdef",
                "__nv_static_25__1a2b3c4d_4_k_cu_0f0f0f0f__Z5scalePf",
            ),
        ] {
            assert_eq!(portable(clang), portable(nvcc));
        }
        assert_ne!(portable("_Z5scalePf"), portable("_Z5scalePd"));
    }

    #[test]
    fn a_plain_name_is_not_taken_for_a_type() {
        assert_eq!(["f", "_Z1fIiEvPT_"].map(short), ["f", "f<int>"]);
    }
}
