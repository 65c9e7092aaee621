//! Reads files as people save them, and writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Strips a byte-order mark, and refuses what cannot be UTF-8 text.
pub fn text_bytes(bytes: &[u8]) -> Result<&[u8]> {
    ensure!(!bytes.contains(&0), "this is not UTF-8 text");
    Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// Every line of the result ends in `\n` alone.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || anyhow::Ok(String::from_utf8_lossy(text_bytes(&fs::read(path)?)?).into_owned());
    let text = read().with_context(|| path.display().to_string())?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Writes to standard output. A reader that has left, such as `head`, is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Replaces a file in one step; `-` is standard output.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        return print(bytes);
    }
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would replace a link, a pipe or a device instead of writing to it.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let mut draft = tempfile::Builder::new()
        .permissions(PermissionsExt::from_mode(0o666))
        .tempfile_in(path.parent().unwrap_or(Path::new(".")))
        // The full error names the temporary file, which would only confuse.
        .map_err(|error| io::Error::from(error.kind()))?;
    draft.write_all(bytes)?;
    if let Some(old) = existing {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

/// Fails before long work whose result could not be written, or would replace one of its `inputs`.
pub fn check_output<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if is_standard(path) {
        return Ok(());
    }
    let name = path.display();
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    ensure!(
        folder.is_none_or(Path::is_dir),
        "cannot write {name}: its folder does not exist"
    );
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
    if let Ok(real) = path.canonicalize() {
        let is_output = |input: &Path| input.canonicalize().is_ok_and(|input| input == real);
        ensure!(
            !inputs.into_iter().any(is_output),
            "cannot write {name}: it is also an input"
        );
    }
    Ok(())
}
