//! Makes clang's relocatable PTX fit for nvlink.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use ptx_load_opt_timer::files;

use super::steps::{self, Unbuildable};

/// Lists the other files' kernels that the host launches, for clang's own linker. It names them as
/// `.func`, which nvlink refuses.
const USED_BY_HOST: &str = " __clang_gpu_used_external[";

/// What a launch from the device calls.
const DEVICE_LAUNCHES: [&str; 2] = ["__cudaCDP2LaunchDevice", "cudaLaunchDevice"];

pub fn adapt(path: &Path) -> Result<()> {
    let bytes = steps::read(path)?;
    let ptx = String::from_utf8_lossy(&bytes);
    if DEVICE_LAUNCHES.iter().any(|name| ptx.contains(name)) {
        let cause = "it launches kernels from the device";
        return Err(Unbuildable(cause.into()).into());
    }
    let exported = exported_statics(&ptx);
    let is_stale = |line: &str| {
        line.starts_with(".extern") && words(line).any(|word| exported.contains_key(word))
    };
    let lines = ptx.split_inclusive('\n');
    let lines = lines.filter(|line| !line.contains(USED_BY_HOST) && !is_stale(line));
    let renamed = lines
        .flat_map(words)
        .map(|word| exported.get(word).copied().unwrap_or(word));
    files::write(path, String::from_iter(renamed).as_bytes())
}

/// Names, and what lies between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || "_$".contains(character);
    let pieces = text.split_inclusive(move |character| !is_in_name(character));
    pieces.flat_map(move |piece| {
        <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(|it| !is_in_name(it)).len()))
    })
}

/// clang renames a `static` variable once the host uses it, and device code that came before keeps
/// the old name, as an undefined one. This gives the new name of each.
fn exported_statics(ptx: &str) -> HashMap<&str, &str> {
    let definitions = ptx.lines().filter(|line| line.starts_with(".visible"));
    let names = definitions.flat_map(words);
    names
        .filter_map(|name| Some((name.rsplit_once("__static__")?.0, name)))
        .collect()
}
