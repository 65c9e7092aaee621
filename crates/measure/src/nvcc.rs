//! Takes the kernels out of a program that nvcc has built.

use std::collections::HashMap;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSymbol, SymbolKind};
use ptx_load_opt_protocol::{Behaviour, Build};
use tempfile::TempDir;

use crate::{machine, names};

struct Cubin {
    path: PathBuf,
    /// The symbols of each, by [`names::portable`].
    functions: HashMap<String, String>,
    variables: HashMap<String, String>,
}

pub struct Rival {
    cubins: Vec<Cubin>,
    _folder: TempDir,
}

impl Cubin {
    fn read(path: PathBuf) -> Result<Cubin> {
        let bytes = fs::read(&path)?;
        let (mut functions, mut variables) = (HashMap::new(), HashMap::new());
        for symbol in object::File::parse(&*bytes)?.symbols() {
            let table = match symbol.kind() {
                _ if symbol.is_undefined() => continue,
                SymbolKind::Text => &mut functions,
                _ => &mut variables,
            };
            table.insert(names::portable(symbol.name()?), symbol.name()?.to_owned());
        }
        Ok(Cubin {
            path,
            functions,
            variables,
        })
    }
}

/// Whether the cubin of this name, such as `app.1.sm_86.cubin`, runs on a GPU; and how closely it fits.
fn fit(cubin: &Path, arch: &str) -> Option<u32> {
    let number = |text: &str| {
        let digits = text
            .rsplit_once("sm_")?
            .1
            .split(|c: char| !c.is_ascii_digit());
        digits.take(1).collect::<String>().parse::<u32>().ok()
    };
    let (own, wanted) = (number(cubin.file_name()?.to_str()?)?, number(arch)?);
    (own / 10 == wanted / 10 && own <= wanted).then_some(own)
}

impl Rival {
    pub fn open(files: &[PathBuf], arch: &str) -> Result<Rival> {
        let cuobjdump = machine::cuda_tool("cuobjdump")
            .context("--nvcc needs cuobjdump, of the CUDA toolkit; set CUDA_PATH")?;
        let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
        let mut cubins = Vec::new();
        for (number, file) in files.iter().enumerate() {
            let (name, place) = (file.display(), folder.path().join(number.to_string()));
            fs::metadata(file).with_context(|| format!("cannot read {name}"))?;
            fs::create_dir(&place)?;
            let mut command = Command::new(path::absolute(&cuobjdump)?);
            command.args(["-xelf", "all"]).arg(path::absolute(file)?);
            let output = command.current_dir(&place).output()?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "{name}: {}", complaint.trim());
            let mut found: Vec<PathBuf> = (fs::read_dir(&place)?.flatten())
                .map(|entry| entry.path())
                .collect();
            let best = found.iter().filter_map(|cubin| fit(cubin, arch)).max();
            ensure!(
                best.is_some(),
                "{name} has no machine code for {arch}; build it with -arch={arch}"
            );
            found.retain(|cubin| fit(cubin, arch) == best);
            found.sort();
            for cubin in found {
                cubins.push(Cubin::read(cubin).with_context(|| name.to_string())?);
            }
        }
        Ok(Rival {
            cubins,
            _folder: folder,
        })
    }

    /// nvcc's build of a kernel, unless there is none or it cannot be told from a namesake.
    pub fn build(&self, symbol: &str, is_private: bool, behaviour: &Behaviour) -> Option<Build> {
        let name = names::portable(symbol);
        let mut holders = (self.cubins.iter()).filter(|cubin| cubin.functions.contains_key(&name));
        let cubin = holders.next()?;
        if is_private && holders.next().is_some() {
            return None;
        }
        // Without a variable's contents the kernel could do anything.
        let own = |name: &String| cubin.variables.get(&names::portable(name)).cloned();
        Some(Build {
            cubin: cubin.path.clone(),
            ptx: None,
            symbol: cubin.functions[&name].clone(),
            variables: behaviour.variables.iter().map(own).collect::<Option<_>>()?,
            counts: false,
        })
    }
}
