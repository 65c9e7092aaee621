//! The folder that holds builds of a program's kernels, and what tuning has found out about them.
//!
//! A compiler writes `kernels/` and `cubins/`, and the tuner writes `timings.json`. Each is named
//! by what it was made from, so nothing in the folder can be taken for another build's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use ptx_load_opt_gpu::Card;
use ptx_load_opt_protocol::{Behaviour, Build, Variables};
use ptx_load_opt_timer::{Folder, Kernel, Record};
use serde::{Deserialize, Serialize};

const TIMINGS: &str = "timings.json";

/// One kernel of one saved module.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub module: PathBuf,
    /// Stands for the program and the ptxas that made its builds.
    pub compiler: String,
    pub source: PathBuf,
    /// Its name in a plan, without a file.
    pub plan_name: String,
    /// Another file may have a kernel of that name.
    pub is_private: bool,
    pub variables: Variables,
    /// Its names, and its candidates if it is being tuned. Their `ptx` is the name of a cubin.
    pub kernel: Kernel,
    /// Or why it cannot be replayed.
    pub builds: Result<Builds, String>,
}

/// The cubins are given by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Builds {
    pub behaviour: Behaviour,
    /// Its results may depend on where its module is loaded.
    pub uses_addresses: bool,
    /// Whether the program's build differs from stock.
    pub is_changed: bool,
    pub stock: String,
    /// Counts how often a thread takes a fast copy, falls back, and finds pointers misaligned.
    pub guards: Option<String>,
    /// Counts the iterations of each loop that loads, and how often it is entered.
    pub trips: Option<String>,
}

/// What the launches that matter most tell about the candidates that can pay.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Launches {
    /// The mean iterations of the longest of the busy loops; `None` if that was not counted.
    pub trips: Option<f64>,
    /// Threads, as a share of those that the GPU can hold, in the smallest launch.
    pub fullness: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Timings {
    pub card: Option<Card>,
    /// Stands for the program's command line.
    pub command: String,
    /// By [`Kernel::key`].
    pub kernels: BTreeMap<String, Findings>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// `None` where only stock and the plugin's own choices compete.
    pub launches: Option<Launches>,
    /// Why its results cannot be compared with stock's, if so.
    pub incomparable: Option<String>,
    pub record: Record,
}

/// The half that needs LLVM.
pub trait Compiler {
    /// The entry for a kernel of a saved module, built now unless the store has it.
    fn entry(&self, module: &Path, symbol: &str) -> Result<Entry>;
}

pub struct Store(Folder);

impl Store {
    /// Makes the folder if need be.
    pub fn create(path: &Path) -> Result<Store> {
        for part in ["kernels", "cubins"] {
            fs::create_dir_all(path.join(part))
                .with_context(|| format!("cannot create {}", path.display()))?;
        }
        Store::open(path)
    }

    pub fn open(path: &Path) -> Result<Store> {
        anyhow::ensure!(
            path.join("kernels").is_dir(),
            "{} holds no builds of a program; make them with --build-only",
            path.display()
        );
        // The program may run in another folder.
        Ok(Store(Folder(path::absolute(path)?)))
    }

    pub fn path(&self) -> &Path {
        &self.0.0
    }

    /// A saved module's file name stands for its contents, wherever the file is.
    pub fn key(module: &Path, symbol: &str) -> String {
        Folder::digest((
            module.file_name().unwrap_or_default().to_string_lossy(),
            symbol,
        ))
    }

    pub fn entry(&self, key: &str) -> Result<Option<Entry>> {
        self.0.load(&format!("kernels/{key}.json"))
    }

    pub fn save_entry(&self, entry: &Entry) -> Result<()> {
        let key = Store::key(&entry.module, &entry.kernel.symbol);
        self.0.save(&format!("kernels/{key}.json"), entry)
    }

    pub fn timings(&self) -> Result<Timings> {
        Ok(self.0.load(TIMINGS)?.unwrap_or_default())
    }

    pub(crate) fn save_timings(&self, timings: &Timings) -> Result<()> {
        self.0.save(TIMINGS, timings)
    }

    pub fn cubin(&self, name: &str) -> PathBuf {
        let file = format!("{}.cubin", name.replace('/', ""));
        self.path().join("cubins").join(file)
    }

    /// What that cubin was made from.
    pub fn ptx(&self, name: &str) -> PathBuf {
        self.cubin(name).with_extension("ptx")
    }

    /// One of a kernel's cubins, for the interposer to time.
    pub(crate) fn build(&self, symbol: &str, builds: &Builds, cubin: &str) -> Build {
        Build {
            cubin: self.cubin(cubin),
            ptx: Some(self.ptx(cubin)),
            symbol: symbol.to_owned(),
            variables: builds.behaviour.variables.clone(),
            counts: false,
        }
    }
}
