//! Makes cubins as a saved module's build did, and keeps them in the store.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ptx_load_opt::saved::Saved;
use ptx_load_opt_measure::Store;
use ptx_load_opt_timer::{Folder, files};

use crate::input::tools;
use crate::tune::without_comments;

/// With no more than these, a block of any size launches.
const COUNTING_REGISTERS: &str = "-maxrregcount=64";

pub struct Assembler<'a> {
    pub ptxas: PathBuf,
    saved: &'a Saved,
    store: &'a Store,
}

fn run(command: &mut Command) -> Result<()> {
    let output = tools::run(command, &[])?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{} failed: {}",
        command.get_program().display(),
        complaint.lines().next().unwrap_or_default()
    );
    Ok(())
}

impl<'a> Assembler<'a> {
    pub fn new(saved: &'a Saved, store: &'a Store, chosen: Option<&Path>) -> Result<Assembler<'a>> {
        let of_build = saved.ptxas().filter(|ptxas| ptxas.is_file());
        let ptxas = chosen.or(of_build).map(Path::to_owned);
        Ok(Assembler {
            ptxas: (ptxas.or_else(tools::ptxas))
                .context("ptxas was not found; set CUDA_PATH, or name it with --ptxas")?,
            saved,
            store,
        })
    }

    /// Returns the cubin's name, which is the same for the same code.
    pub fn exact(&self, ptx: &str) -> Result<String> {
        self.assemble(ptx, self.saved.ptxas_flags())
    }

    /// For a build that counts, which must launch and may spill.
    pub fn roomy(&self, ptx: &str) -> Result<String> {
        let mut flags = self.saved.ptxas_flags();
        let forbids = ["-maxrregcount=", "-Werror", "-warning-as-error"];
        flags.retain(|flag| !forbids.iter().any(|part| flag.contains(part)));
        flags.push(COUNTING_REGISTERS.into());
        self.assemble(ptx, flags)
    }

    fn assemble(&self, ptx: &str, flags: Vec<String>) -> Result<String> {
        let ptx = without_comments(ptx);
        let name = Folder::digest((&ptx, &flags, &self.ptxas));
        if self.store.cubin(&name).exists() {
            return Ok(name);
        }
        let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
        let [source, object, linked] =
            ["kernel.ptx", "kernel.cubin", "linked.cubin"].map(|file| folder.path().join(file));
        fs::write(&source, &ptx)?;
        let mut ptxas = Command::new(&self.ptxas);
        run(ptxas.args(&flags).arg(&source).arg("-o").arg(&object))?;
        let is_relocatable = self.saved.is_relocatable();
        if is_relocatable {
            let mut nvlink = Command::new(self.ptxas.with_file_name("nvlink"));
            nvlink.arg(format!("-arch={}", self.saved.chip()));
            run(nvlink.arg(&object).arg("-o").arg(&linked))?;
        }
        let cubin = fs::read(if is_relocatable { linked } else { object })?;
        files::write(&self.store.ptx(&name), ptx.as_bytes())?;
        files::write(&self.store.cubin(&name), &cubin)?;
        Ok(name)
    }
}
