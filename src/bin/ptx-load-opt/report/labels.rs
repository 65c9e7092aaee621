//! Short names for kernels, by which they can be asked for too.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};
use ptx_load_opt::llvm::Location;
use ptx_load_opt_timer::{patterns, table};

use super::schema::Kernel;
use crate::names;

const MAX_WIDTH: usize = 44;
const MIN_TEMPLATE: usize = 12;
const MAX_LISTED: usize = 30;

/// Without what stands deeper than this in brackets of the given kind.
fn collapsed(name: &str, [open, close]: [char; 2], most: usize, mark: &str) -> String {
    let (mut short, mut depth) = (String::new(), 0usize);
    for letter in name.chars() {
        depth += usize::from(letter == open);
        if depth <= most {
            short.push(letter);
        } else if depth == most + 1 && letter == open {
            short += mark;
        }
        depth = depth.saturating_sub(usize::from(letter == close));
    }
    short
}

/// Without the qualifiers of the names in it.
fn unqualified(name: &str) -> String {
    let words = name.split_inclusive(['<', '>', ',', ' ']);
    words.filter_map(|word| word.rsplit("::").next()).collect()
}

/// The template's name makes room for its arguments, which tell its instances apart.
fn with_arguments(template: &str, arguments: &str) -> String {
    let room = MAX_WIDTH
        .saturating_sub(arguments.chars().count())
        .max(MIN_TEMPLATE);
    match template.chars().count() <= room {
        true => format!("{template}{arguments}"),
        false => format!(
            "{}…{arguments}",
            String::from_iter(template.chars().take(room - 1))
        ),
    }
}

/// Drops as little as it must: lists of parameters, scopes, the deepest template arguments, the end
/// of the template's name, and last all its arguments.
pub fn shorten(name: &str) -> String {
    let plain = collapsed(name, ['(', ')'], 0, "");
    let at_depth = |depth: usize| unqualified(&collapsed(&plain, ['<', '>'], depth, "<…>"));
    let tight = at_depth(1).replace(", ", ",");
    let cut = tight
        .find('<')
        .map(|at| with_arguments(&tight[..at], &tight[at..]));
    let forms = [
        name.to_owned(),
        plain.clone(),
        unqualified(&plain),
        at_depth(2),
        at_depth(1),
    ];
    let fitting = forms
        .into_iter()
        .chain(cut)
        .find(|form| form.chars().count() <= MAX_WIDTH);
    fitting.unwrap_or_else(|| table::shorten(&at_depth(0), MAX_WIDTH))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// An instance for a lambda goes by the lambda's place, as in `for_each<solver.cu:40>`.
pub fn of(symbol: &str, lambda: Option<&Location>) -> String {
    let name = names::short(symbol);
    let Some(((template, _), at)) = name.split_once('<').zip(lambda) else {
        return shorten(&name);
    };
    let place = format!("<{}:{}>", file_name(at.file.as_ref()), at.line);
    with_arguments(&unqualified(template), &place)
}

/// Kernels of one label get their file's name if that tells any apart, and then a number.
pub fn make_unique(kernels: &mut [Kernel]) {
    let mut files: HashMap<String, Vec<String>> = HashMap::new();
    for kernel in &*kernels {
        files
            .entry(kernel.label.clone())
            .or_default()
            .push(file_name(&kernel.file));
    }
    for kernel in &mut *kernels {
        let own = file_name(&kernel.file);
        if files[&kernel.label].iter().any(|other| *other != own) {
            kernel.label += &format!("@{own}");
        }
    }
    let mut seen: HashMap<String, usize> = HashMap::new();
    for kernel in kernels {
        let count = seen.entry(kernel.label.clone()).or_default();
        *count += 1;
        if *count > 1 {
            kernel.label += &format!("#{count}");
        }
    }
}

/// Whether [`select`] may keep a kernel, whose label is not yet unique.
pub fn may_fit(name: &str, symbol: &str, label: &str) -> bool {
    let name = name.split(['@', '#']).next().unwrap_or(name);
    patterns::matches(name, symbol, &names::short(symbol)) || patterns::matches(name, symbol, label)
}

/// Keeps the kernels that have these names, or all if there is no name.
pub fn select(kernels: &mut Vec<Kernel>, wanted: &[String]) -> Result<()> {
    let symbols = Vec::from_iter(kernels.iter().map(|kernel| kernel.symbol.clone()));
    let mut chosen = Vec::new();
    for name in wanted {
        let named = names::matching(&symbols, name).unwrap_or_default();
        let is_exact = |kernel: &Kernel| kernel.label.replace(' ', "") == name.replace(' ', "");
        let fits = |kernel: &&Kernel| match named.is_empty() {
            true => is_exact(kernel) || patterns::matches(name, &kernel.symbol, &kernel.label),
            false => named.contains(&kernel.symbol),
        };
        let before = chosen.len();
        chosen.extend(
            kernels
                .iter()
                .filter(fits)
                .map(|kernel| kernel.label.clone()),
        );
        if chosen.len() == before {
            let mut known =
                Vec::from_iter(kernels.iter().take(MAX_LISTED).map(|it| it.label.as_str()));
            known.extend((kernels.len() > MAX_LISTED).then_some("…"));
            bail!("no kernel is named {name}; there are {}", known.join(", "));
        }
    }
    kernels.retain(|kernel| wanted.is_empty() || chosen.contains(&kernel.label));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::shorten;

    #[test]
    fn names_lose_only_what_they_must() {
        for (long, short) in [
            ("blas::scale<float>", "blas::scale<float>"),
            (
                "paged_attention_kernel<float, float, 64, 16, 128>",
                "paged_attention_kern…<float,float,64,16,128>",
            ),
            (
                "each<step(int, double, Buffer<double>&, Buffer<double>&)::$_0>",
                "each<step::$_0>",
            ),
            (
                "library::detail::reduce<library::detail::plus<float>, 256>",
                "reduce<plus<float>, 256>",
            ),
            (
                "gemm<Shape<Tile<128, 128, 32>, Tile<64, 64, 32>>, float>",
                "gemm<Shape<Tile<…>, Tile<…>>, float>",
            ),
        ] {
            assert_eq!(shorten(long), short);
        }
        assert!(shorten(&"long".repeat(40)).chars().count() <= super::MAX_WIDTH);
    }
}
