//! Runs the compilers, and keeps what they made.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

/// Runs a command to its end.
pub(crate) fn execute(command: &mut Command) -> Result<Output> {
    let program = command.get_program().display().to_string();
    let output = (command.output()).with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{command:?} failed ({}):\n{}",
        output.status,
        complaint.trim_end()
    );
    Ok(output)
}

/// What a command prints.
pub(crate) fn printed(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&execute(command)?.stdout).into_owned())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    (fs::create_dir_all(folder).and_then(|()| fs::write(path, contents)))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// What `make` gives, from the file at `path` if that was made from equal `inputs`.
pub(crate) fn cached(
    path: &Path,
    inputs: impl Hash,
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let (key, stored) = (digest(inputs), fs::read(path).unwrap_or_default());
    // A file that was cut short fails to decode.
    if let Some(Ok(contents)) = stored.strip_prefix(key.as_bytes()).map(zstd::decode_all) {
        return Ok(contents);
    }
    let contents = make()?;
    write(
        path,
        [key.into_bytes(), zstd::encode_all(&contents[..], 1)?].concat(),
    )?;
    Ok(contents)
}

#[derive(clap::Args)]
pub(crate) struct Toolkit {
    /// The CUDA toolkit
    #[arg(long, env = "CUDA_PATH", default_value = "/usr/local/cuda")]
    pub cuda_path: PathBuf,
}

pub(crate) struct Assembled {
    pub cubin: Vec<u8>,
    pub log: String,
}

impl Toolkit {
    pub fn program(&self, name: &str) -> Result<PathBuf> {
        let path = self.cuda_path.join("bin").join(name);
        ensure!(
            path.is_file(),
            "there is no {}; give the toolkit as --cuda-path",
            path.display()
        );
        Ok(path)
    }

    pub fn assemble(&self, ptx: &str, arch: &str, flags: &[String]) -> Result<Assembled> {
        let folder = tempfile::tempdir()?;
        let (input, cubin) = (
            folder.path().join("in.ptx"),
            folder.path().join("out.cubin"),
        );
        write(&input, ptx)?;
        let mut ptxas = Command::new(self.program("ptxas")?);
        ptxas
            .args(["-v", "-arch", arch])
            .args(flags)
            .arg(input)
            .arg("-o")
            .arg(&cubin);
        let log = String::from_utf8_lossy(&execute(&mut ptxas)?.stderr).into_owned();
        Ok(Assembled {
            cubin: read(&cubin)?,
            log,
        })
    }

    /// The machine code, with its source lines.
    pub fn disassemble(&self, cubin: &[u8]) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        write(file.path(), cubin)?;
        let flags = ["--print-code", "--print-line-info", "--no-dataflow"];
        printed(
            Command::new(self.program("nvdisasm")?)
                .args(flags)
                .arg(file.path()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_other_inputs_or_a_damaged_file_make_it_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("entry");
        let get = |inputs: u32, made: u8| cached(&path, inputs, || Ok(vec![made])).unwrap();
        assert_eq!([get(1, 10), get(1, 11), get(2, 12)], [[10], [10], [12]]);
        let stored = read(&path).unwrap();
        write(&path, &stored[..stored.len() - 1]).unwrap();
        assert_eq!(get(2, 13), [13]);
    }
}
