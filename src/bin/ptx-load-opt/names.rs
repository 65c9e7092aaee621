//! The names by which kernels go: in IR, in PTX and for people.

use anyhow::{Result, bail};
use ptx_load_opt::llvm::tool::demangle;
pub use ptx_load_opt::saved::in_ptx;
use ptx_load_opt_timer::patterns;

const MAX_LISTED: usize = 30;

/// The demangled name without result and parameters, as in `blas::scale<float>`.
pub fn short(symbol: &str) -> String {
    let full = demangle(symbol).replace("(anonymous namespace)::", "");
    let name = full.strip_prefix("void ").unwrap_or(&full);
    let mut depth = 0;
    let parameters = name.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    });
    match parameters {
        Some(start) if name.ends_with(')') => name[..start].to_owned(),
        _ => name.to_owned(),
    }
}

/// The kernels that a person may mean: by symbol, else by short name, else by that name
/// without its scope and template arguments, else by a pattern. There is at least one.
pub fn matching(symbols: &[String], name: &str) -> Result<Vec<String>> {
    let compact = |text: &str| text.replace(' ', "");
    let bare = |symbol: &str| {
        let short = short(symbol);
        let template = short.split('<').next().unwrap_or_default();
        template.rsplit("::").next().unwrap_or_default().to_owned()
    };
    let spellings: [&dyn Fn(&str) -> String; 3] =
        [&str::to_owned, &|symbol| compact(&short(symbol)), &bare];
    for spell in spellings {
        let found = symbols
            .iter()
            .filter(|symbol| spell(symbol) == compact(name));
        let found: Vec<String> = found.cloned().collect();
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let fits = |symbol: &&String| patterns::matches(name, symbol, &short(symbol));
    let found: Vec<String> = symbols.iter().filter(fits).cloned().collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let mut known: Vec<String> = symbols
        .iter()
        .take(MAX_LISTED)
        .map(|symbol| short(symbol))
        .collect();
    if symbols.len() > MAX_LISTED {
        known.push("…".into());
    }
    bail!("no kernel is named {name}; there are {}", known.join(", "))
}

#[cfg(test)]
mod tests {
    use super::short;

    #[test]
    fn short_names_keep_scopes_and_template_arguments() {
        assert_eq!(short("saxpy"), "saxpy");
        assert_eq!(short("_ZN4blas5scaleIfEEvPT_i"), "blas::scale<float>");
        assert_eq!(short("_ZN12_GLOBAL__N_11fEPFviE"), "f");
    }
}
