//! Which code `-arch`, `-code` and `-gencode` ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use super::command_line::{CommandLine, Key, NO_LTO, Phase};

/// As in `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gpu {
    pub number: u32,
    /// `a` adds the features of this GPU alone, and `f` those of its family.
    pub suffix: Option<char>,
}

/// What is made from the PTX of one virtual architecture.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Images {
    pub cubins: BTreeSet<Gpu>,
    /// Whether the PTX itself is embedded, for the driver to compile.
    pub has_ptx: bool,
}

/// By virtual architecture. Never empty.
pub type Targets = BTreeMap<Gpu, Images>;

/// What only the toolkit and the machine know.
pub trait Known {
    fn default_gpu(&self) -> Gpu;
    fn supported_gpus(&self) -> Result<BTreeSet<Gpu>>;
    fn installed_gpus(&self) -> BTreeSet<Gpu>;
}

impl Gpu {
    pub fn plain(number: u32) -> Gpu {
        Gpu {
            number,
            suffix: None,
        }
    }

    /// The GPU, and whether the name is that of a real one.
    fn parse(name: &str) -> Result<(Gpu, bool)> {
        let parse = || {
            let (kind, rest) = name.split_once('_')?;
            let digits = rest.strip_suffix(['a', 'f']).unwrap_or(rest);
            let gpu = Gpu {
                number: digits.parse::<u16>().ok()?.into(),
                suffix: rest[digits.len()..].chars().next(),
            };
            matches!(kind, "sm" | "compute").then_some((gpu, kind == "sm"))
        };
        ensure!(
            !name.starts_with("lto_"),
            "{name} cannot be honoured: {NO_LTO}"
        );
        parse().with_context(|| format!("'{name}' is no GPU; write it as sm_90 or compute_90"))
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.number)?;
        self.suffix.map_or(Ok(()), |suffix| write!(out, "{suffix}"))
    }
}

/// The names in `a,b`, `[a,b]` or `"a,b"`.
fn names(list: &str) -> impl Iterator<Item = &str> {
    let names = list.split([',', '[', ']', '"', '\\', ' ']);
    names.filter(|name| !name.is_empty())
}

fn add<'a>(targets: &mut Targets, arch: &str, codes: impl Iterator<Item = &'a str>) -> Result<()> {
    let (source, is_real) = Gpu::parse(arch)?;
    ensure!(
        !is_real,
        "with code to make, the architecture must be compute_{source}, not {arch}"
    );
    let images = targets.entry(source).or_default();
    for code in codes {
        match Gpu::parse(code)? {
            (gpu, true) if gpu.number >= source.number => images.cubins.extend([gpu]),
            (gpu, false) if gpu == source => images.has_ptx = true,
            _ => bail!("{code} cannot be made from {arch}"),
        }
    }
    ensure!(*images != Images::default(), "no code is named for {arch}");
    Ok(())
}

fn add_pair(targets: &mut Targets, pair: &str) -> Result<()> {
    let (mut arch, mut codes) = (None, Vec::new());
    for name in names(pair) {
        match name.strip_prefix("arch=") {
            Some(name) => arch = Some(name),
            None => codes.extend(names(name.trim_start_matches("code="))),
        }
    }
    let arch = arch.context("expected arch=compute_NN,code=sm_NN")?;
    add(targets, arch, codes.into_iter())
}

fn add_shorthand(
    targets: &mut Targets,
    arch: &str,
    phase: Phase,
    known: &impl Known,
) -> Result<()> {
    let (cubins, ptx): (BTreeSet<Gpu>, Vec<Gpu>) = match arch {
        "all" | "all-major" => {
            let mut all = known.supported_gpus()?;
            let (oldest, is_major) = (all.first().copied(), |gpu: &Gpu| {
                gpu.number.is_multiple_of(10)
            });
            let newest = all.iter().copied().rfind(is_major);
            all.retain(|gpu| arch == "all" || is_major(gpu) || Some(*gpu) == oldest);
            (all, newest.into_iter().collect())
        }
        "native" => match known.installed_gpus() {
            installed if !installed.is_empty() => (installed, Vec::new()),
            _ => {
                let gpu = known.default_gpu();
                eprintln!("warning: -arch=native finds no GPU, so sm_{gpu} is used");
                ([gpu].into(), vec![gpu])
            }
        },
        _ => match Gpu::parse(arch)? {
            (gpu, false) => ([].into(), vec![gpu]),
            (gpu, true) if matches!(phase, Phase::Ptx | Phase::Cubin) => ([gpu].into(), vec![gpu]),
            // PTX for sm_90a runs on no later GPU, so that for sm_90 goes with it.
            (gpu, true) => ([gpu].into(), vec![gpu, Gpu::plain(gpu.number)]),
        },
    };
    for gpu in cubins {
        targets.entry(gpu).or_default().cubins.insert(gpu);
    }
    for gpu in ptx {
        targets.entry(gpu).or_default().has_ptx = true;
    }
    Ok(())
}

pub fn targets(line: &CommandLine, known: &impl Known) -> Result<Targets> {
    let mut targets = Targets::new();
    for pair in line.all(Key::GenerateCode) {
        add_pair(&mut targets, pair).with_context(|| format!("-gencode {pair}"))?;
    }
    let phase = line.phase();
    match (line.last(Key::Architecture), line.has(Key::Code)) {
        (Some(arch), true) => add(&mut targets, arch, line.all(Key::Code).flat_map(names)),
        (Some(arch), false) => add_shorthand(&mut targets, arch, phase, known),
        (None, true) => bail!("-code needs -arch"),
        (None, false) if !targets.is_empty() => Ok(()),
        (None, false) => {
            let default = format!("sm_{}", known.default_gpu());
            add_shorthand(&mut targets, &default, phase, known)
        }
    }
    .context("-arch")?;
    let cubins = targets.values().flat_map(|images| &images.cubins).count();
    match phase {
        Phase::Ptx => ensure!(targets.len() == 1, "-ptx needs exactly one architecture"),
        Phase::Cubin => ensure!(
            targets.len() == 1 && cubins == 1,
            "-cubin needs exactly one real GPU, as in -arch=sm_90"
        ),
        _ => {}
    }
    Ok(targets)
}
