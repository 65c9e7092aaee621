//! The folder that both halves of the tuner work on.
//!
//! The builder writes `candidates.json` and `ptx/`; the timer writes `measured.json`. PTX is named
//! by its contents, so a measurement holds for as long as the code that it measured exists.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ptx_load_opt_gpu::Card;
use ptx_load_opt_gpu::launch::{self, Launch, ParseError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files;

const VERSION: u32 = 1;
const MANIFEST: &str = "candidates.json";
const MEASURED: &str = "measured.json";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// Stands for all that the PTX was made from.
    pub fingerprint: String,
    /// A plan file without kernels.
    pub empty_plan: String,
    pub launches: Launches,
    pub kernels: Vec<Kernel>,
}

/// Descriptions of launches, kept as their author wrote them.
#[derive(Serialize, Deserialize)]
pub struct Launches {
    pub file: String,
    /// CUDA source with `//@` lines, as opposed to a launch file.
    pub is_source: bool,
    pub text: String,
}

impl Launches {
    pub fn parse(&self) -> Result<Vec<Launch>> {
        let parse = if self.is_source {
            launch::parse_source
        } else {
            launch::parse_file
        };
        parse(&self.text).map_err(|ParseError { line, message }| {
            anyhow::anyhow!("{}:{line}: {message}", self.file)
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Kernel {
    /// Its name in the PTX.
    pub symbol: String,
    /// Its name for people.
    pub name: String,
    /// The lines that describe its launches.
    pub lines: Vec<usize>,
    /// Stands for its stock code and its launches.
    pub key: String,
    /// Stock first, then the plugin's own choices, then the rest. Several may share their PTX.
    pub candidates: Vec<Candidate>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// Its table in the plan file.
    pub entry: String,
    pub summary: String,
    /// Of two that are equally fast, the one with the lower number is taken. Zero for stock.
    pub complexity: usize,
    pub ptx: String,
}

impl Kernel {
    /// The simplest candidate for each PTX, in order of first appearance.
    pub fn distinct(&self) -> Vec<&Candidate> {
        let mut distinct: Vec<&Candidate> = Vec::new();
        for candidate in &self.candidates {
            match distinct.iter_mut().find(|kept| kept.ptx == candidate.ptx) {
                Some(kept) if candidate.complexity < kept.complexity => *kept = candidate,
                Some(_) => {}
                None => distinct.push(candidate),
            }
        }
        distinct
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Measured {
    pub card: Option<Card>,
    /// By [`Kernel::key`].
    pub kernels: BTreeMap<String, Record>,
}

impl Measured {
    pub fn record(&self, kernel: &Kernel) -> Option<&Record> {
        self.kernels.get(&kernel.key)
    }
}

/// What is known about one kernel. The maps are by [`Candidate::ptx`].
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// Why no candidate's results can be checked.
    pub unchecked: Option<String>,
    pub rejected: BTreeMap<String, String>,
    /// Speed-ups from the brief timing.
    pub screened: BTreeMap<String, f64>,
    /// The last careful timing, in which all of these ran side by side.
    pub finals: BTreeMap<String, Score>,
}

/// A candidate's figures over all launches of its kernel.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Score {
    pub microseconds: f64,
    /// The geometric mean.
    pub speed_up: f64,
    pub least_speed_up: f64,
    /// The largest interquartile range, as a share of its median.
    pub spread: f64,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

pub struct Folder(pub PathBuf);

impl Folder {
    /// A name that stands for these contents.
    pub fn digest(contents: impl Hash) -> String {
        let mut hasher = DefaultHasher::new();
        contents.hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    pub fn create(&self) -> Result<()> {
        fs::create_dir_all(self.0.join("ptx"))
            .with_context(|| format!("cannot create {}", self.0.display()))
    }

    pub fn manifest(&self) -> Result<Option<Manifest>> {
        let manifest: Option<Manifest> = self.load(MANIFEST)?;
        let mut kernels = manifest.iter().flat_map(|manifest| &manifest.kernels);
        ensure!(
            kernels.all(|kernel| kernel.candidates.len() >= 2 && !kernel.lines.is_empty()),
            "{} is damaged; delete it",
            self.0.join(MANIFEST).display()
        );
        Ok(manifest)
    }

    pub fn save_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.save(MANIFEST, manifest)
    }

    pub fn measured(&self) -> Result<Measured> {
        Ok(self.load(MEASURED)?.unwrap_or_default())
    }

    pub(crate) fn save_measured(&self, measured: &Measured) -> Result<()> {
        self.save(MEASURED, measured)
    }

    pub(crate) fn measured_path(&self) -> PathBuf {
        self.0.join(MEASURED)
    }

    /// Stores PTX and returns its name.
    pub fn add_ptx(&self, text: &str) -> Result<String> {
        let name = Folder::digest(text);
        files::write(&self.ptx_path(&name), text.as_bytes())?;
        Ok(name)
    }

    pub fn ptx(&self, name: &str) -> Result<String> {
        files::read_text(&self.ptx_path(name))
    }

    /// Deletes the PTX that only the `old` manifest needed.
    pub fn prune(&self, old: &Manifest, new: &Manifest) {
        let names = |manifest: &Manifest| -> BTreeSet<String> {
            let candidates = manifest
                .kernels
                .iter()
                .flat_map(|kernel| &kernel.candidates);
            candidates.map(|candidate| candidate.ptx.clone()).collect()
        };
        for name in names(old).difference(&names(new)) {
            // A file that stays only takes room.
            fs::remove_file(self.ptx_path(name)).ok();
        }
    }

    fn ptx_path(&self, name: &str) -> PathBuf {
        self.0
            .join("ptx")
            .join(format!("{}.ptx", name.replace('/', "")))
    }

    /// Reads a versioned file of the folder, if it is there.
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.0.join(name);
        if !path.exists() {
            return Ok(None);
        }
        let text = files::read_text(&path)?;
        let damaged = || format!("{} is damaged; delete it", path.display());
        let head: Versioned<()> = serde_json::from_str(&text).with_context(damaged)?;
        ensure!(
            head.version == VERSION,
            "{} has version {}, but this program reads version {VERSION}",
            path.display(),
            head.version
        );
        serde_json::from_str(&text).map(Some).with_context(damaged)
    }

    pub fn save(&self, name: &str, contents: impl Serialize) -> Result<()> {
        let file = Versioned {
            version: VERSION,
            contents,
        };
        files::write(&self.0.join(name), &serde_json::to_vec_pretty(&file)?)
    }
}
