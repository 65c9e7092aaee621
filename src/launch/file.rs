//! The facts file: TOML with a version first and an end mark last. See docs/launch-facts.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Component, Path};

use serde::Deserialize;

use super::capture;
use super::signature::{Signature, slot_name};
use super::size::LaunchSize;
use crate::analysis::given::{LaunchFacts, Slot};
use crate::llvm::{Function, Value};

/// Version 2 added the sizes of launches.
const VERSION: u64 = 2;
const END: &str = "\n[end]\n";
/// The most kernels that are searched for a store of one kernel's allocations.
const MAX_RECEIVERS: usize = 256;
const REGENERATE: &str = "regenerate it with ptx-launch-facts";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct KernelFacts {
    pub signature: Signature,
    /// Several files define an internal kernel of this name, and the facts hold for each.
    pub has_namesakes: bool,
    /// It is internal to one of several linked files. Linking drops a namesake that is never
    /// launched, so a device module's kernel of this name may be another.
    pub is_internal: bool,
    pub facts: LaunchFacts,
    pub size: LaunchSize,
    /// The allocations that each slot may point into, numbered throughout the file.
    pub allocations: BTreeMap<Slot, BTreeSet<u32>>,
}

/// What one host module proves about its kernels, by their device names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FactsFile {
    /// The one source file that the facts cover; `None` for a whole program.
    pub(super) source: Option<String>,
    pub(super) kernels: BTreeMap<String, KernelFacts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredFile {
    #[serde(rename = "version")]
    _version: u64,
    source: Option<String>,
    #[serde(default)]
    kernel: BTreeMap<String, StoredKernel>,
    #[serde(rename = "end")]
    _end: toml::Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredKernel {
    #[serde(default)]
    namesakes: bool,
    #[serde(default)]
    internal: bool,
    grid: Option<NonZeroU64>,
    block: Option<NonZeroU64>,
    threads: Option<NonZeroU64>,
    parameters: Signature,
    #[serde(default)]
    pointer: BTreeMap<String, StoredPointer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPointer {
    allocations: BTreeSet<u32>,
    align: u64,
    confined: bool,
    distinct: Vec<String>,
}

impl StoredKernel {
    fn validate(self) -> Result<KernelFacts, String> {
        let slots = self.parameters.slots();
        let slot = |name: &str| {
            let found = slots.iter().copied().find(|&slot| slot_name(slot) == name);
            found.ok_or_else(|| format!("'{name}' is not one of its pointers"))
        };
        let (mut facts, mut allocations) = (LaunchFacts::default(), BTreeMap::new());
        for (name, pointer) in &self.pointer {
            let this = slot(name)?;
            allocations.insert(this, pointer.allocations.clone());
            if !pointer.align.is_power_of_two() || pointer.align > 1 << 32 {
                return Err(format!("{} is not an alignment", pointer.align));
            }
            if pointer.align > 1 {
                facts.alignment.insert(this, pointer.align);
            }
            if pointer.confined {
                facts.confined.insert(this);
            }
            for other in &pointer.distinct {
                let other = slot(other)?;
                if other == this {
                    return Err(format!("pointer {name} cannot be distinct from itself"));
                }
                facts.distinct.insert((this.min(other), this.max(other)));
            }
        }
        Ok(KernelFacts {
            signature: self.parameters,
            has_namesakes: self.namesakes,
            is_internal: self.internal,
            facts,
            size: LaunchSize {
                grid: self.grid,
                block: self.block,
                threads: self.threads,
            },
            allocations,
        })
    }
}

impl FactsFile {
    pub fn read(path: &Path) -> Result<FactsFile, String> {
        let bytes = std::fs::read(path)
            .map_err(|error| format!("cannot read the facts file {}: {error}", path.display()))?;
        FactsFile::parse(&String::from_utf8_lossy(&bytes))
            .map_err(|error| format!("the facts file {} {error}", path.display()))
    }

    pub(crate) fn parse(text: &str) -> Result<FactsFile, String> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        // Read before the rest, whose syntax a later version may change.
        let version = text.lines().find_map(|line| {
            let number = line.strip_prefix("version")?.trim().strip_prefix('=')?;
            number.trim().parse::<u64>().ok()
        });
        if let Some(newer) = version.filter(|&version| version > VERSION) {
            return Err(format!(
                "has version {newer}, which is newer than this plugin's version {VERSION}; \
                 upgrade the plugin or {REGENERATE}"
            ));
        }
        if !text.contains(END) {
            return Err(format!(
                "is truncated, or is not a facts file: it lacks the last line '[end]'; {REGENERATE}"
            ));
        }
        if !matches!(version, Some(1..=VERSION)) {
            return Err(format!("states no known version; {REGENERATE}"));
        }
        let stored: StoredFile =
            toml::from_str(&text).map_err(|error| format!("is malformed: {error}"))?;
        let mut kernels = BTreeMap::new();
        for (name, kernel) in stored.kernel {
            let kernel = kernel
                .validate()
                .map_err(|error| format!("is malformed: in kernel {name}, {error}"))?;
            kernels.insert(name, kernel);
        }
        Ok(FactsFile {
            source: stored.source,
            kernels,
        })
    }

    /// Replaces the file at `path` in one step, so that a failure leaves the old one whole.
    pub fn save(&self, path: &Path) -> Result<(), String> {
        let write = || -> std::io::Result<()> {
            let text = self.to_string();
            // Renaming would replace a link, a pipe or a device instead of writing to it.
            let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            if path.metadata().is_ok_and(|existing| !existing.is_file()) {
                return std::fs::write(path, text);
            }
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
            file.write_all(text.as_bytes())?;
            file.persist(path)?;
            Ok(())
        };
        write().map_err(|error| format!("cannot write the facts file {}: {error}", path.display()))
    }

    fn entry(&self, kernel: Function) -> Option<&KernelFacts> {
        let is_namesake = (self.source.as_deref())
            .is_some_and(|source| are_different_sources(source, &kernel.module().source_name()));
        self.kernels.get(&kernel.name()).filter(|_| !is_namesake)
    }

    /// How large the launches of a device module's kernel are.
    pub(crate) fn launch_size(&self, kernel: Function) -> LaunchSize {
        let entry = self.entry(kernel);
        let entry = entry.filter(|_| !is_address_used(kernel.as_value()));
        entry.map(|entry| entry.size).unwrap_or_default()
    }

    /// The facts for a kernel of a device module. An error means that the file is out of date.
    pub fn for_kernel(&self, kernel: Function) -> Result<Option<LaunchFacts>, String> {
        let name = kernel.name();
        let Some(entry) = self.entry(kernel) else {
            return Ok(None);
        };
        let signature = Signature::of_device_kernel(kernel);
        if signature.as_ref() != Some(&entry.signature) {
            let actual = signature.map_or("others".to_owned(), |actual| actual.to_string());
            return Err(format!(
                "the signature of kernel {name} no longer matches the facts file, which has the \
                 parameters {} where the kernel has {actual}; {REGENERATE}",
                entry.signature
            ));
        }
        if is_address_used(kernel.as_value()) {
            return Ok(None);
        }
        let mut facts = entry.facts.clone();
        let kept = self.kept_allocations(kernel, entry);
        (facts.confined).retain(|slot| entry.allocations[slot].is_disjoint(&kept));
        Ok((facts != LaunchFacts::default()).then_some(facts))
    }

    /// Those of an entry's allocations whose address some kernel may store on the device.
    /// A kernel that this module does not define may.
    fn kept_allocations(&self, own: Function, entry: &KernelFacts) -> BTreeSet<u32> {
        let wanted: BTreeSet<u32> = entry.allocations.values().flatten().copied().collect();
        let mut kept = BTreeSet::new();
        let receivers = self.kernels.iter().filter(|(_, other)| {
            (other.allocations.values().flatten()).any(|number| wanted.contains(number))
        });
        let receivers: Vec<_> = receivers.take(MAX_RECEIVERS + 1).collect();
        if receivers.len() > MAX_RECEIVERS {
            return wanted;
        }
        for (name, other) in receivers {
            let kernel = own.module().function(name).filter(|&kernel| {
                !other.has_namesakes
                    && (!other.is_internal || kernel == own)
                    && Signature::of_device_kernel(kernel).as_ref() == Some(&other.signature)
            });
            for (&slot, allocations) in &other.allocations {
                if !allocations.is_disjoint(&wanted)
                    && kernel.is_none_or(|kernel| capture::may_keep(kernel, slot))
                {
                    kept.extend(allocations);
                }
            }
        }
        kept
    }
}

/// Whether code or data refers to this constant. The lists that only keep a symbol do not count.
fn is_address_used(constant: Value) -> bool {
    constant.users().any(|user| {
        if user.is_symbol() {
            !matches!(&*user.name(), "llvm.used" | "llvm.compiler.used")
        } else {
            user.is_instruction() || is_address_used(user)
        }
    })
}

/// IR that names no source is named after its own file, or after the tool that made it.
pub(super) fn is_source(name: &str) -> bool {
    let extension = Path::new(name).extension();
    extension.is_some_and(|extension| !["ll", "bc", "o"].iter().any(|&made| extension == made))
}

/// Whether two modules name different source files, from whichever folders they were compiled in.
fn are_different_sources(a: &str, b: &str) -> bool {
    let from_the_end = |name| {
        let parts = Path::new(name).components().rev();
        parts.take_while(|part| matches!(part, Component::Normal(_)))
    };
    is_source(a) && is_source(b) && from_the_end(a).zip(from_the_end(b)).any(|(a, b)| a != b)
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

impl fmt::Display for KernelFacts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_namesakes {
            writeln!(out, "namesakes = true")?;
        }
        if self.is_internal {
            writeln!(out, "internal = true")?;
        }
        for (key, count) in self.size.known() {
            writeln!(out, "{key} = {count}")?;
        }
        writeln!(out, "parameters = [")?;
        for parameter in &self.signature.0 {
            match (parameter.bytes, &parameter.pointers[..]) {
                (bytes, []) => writeln!(out, "  {{ bytes = {bytes} }},")?,
                (bytes, at) => writeln!(out, "  {{ bytes = {bytes}, pointers = {at:?} }},")?,
            }
        }
        writeln!(out, "]")?;
        let slots = self.signature.slots();
        for &slot in &slots {
            let is_distinct = |other: &Slot| self.facts.are_distinct(slot, *other);
            let others = slots.iter().copied().filter(is_distinct);
            writeln!(
                out,
                "pointer.{} = {{ allocations = {:?}, align = {}, confined = {}, distinct = {:?} }}",
                quoted(&slot_name(slot)),
                Vec::from_iter(self.allocations.get(&slot).into_iter().flatten()),
                self.facts.alignment.get(&slot).unwrap_or(&1),
                self.facts.confined.contains(&slot),
                others.map(slot_name).collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for FactsFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "# Written by ptx-launch-facts. Regenerate it whenever host code changes."
        )?;
        writeln!(out, "version = {VERSION}")?;
        if let Some(source) = &self.source {
            writeln!(out, "source = {}", quoted(source))?;
        }
        for (name, kernel) in &self.kernels {
            write!(out, "\n[kernel.{}]\n{kernel}", quoted(name))?;
        }
        out.write_str(END)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r#"# Written by ptx-launch-facts. Regenerate it whenever host code changes.
version = 2
source = "a.cu"

[kernel."_Z1k"]
grid = 64
block = 256
threads = 8192
parameters = [
  { bytes = 8, pointers = [0] },
  { bytes = 4 },
  { bytes = 24, pointers = [8, 16] },
]
pointer."0" = { allocations = [1], align = 256, confined = true, distinct = ["2+8"] }
pointer."2+8" = { allocations = [2, 3], align = 4, confined = false, distinct = ["0"] }
pointer."2+16" = { allocations = [], align = 1, confined = false, distinct = [] }

[end]
"#;

    #[test]
    fn a_file_is_written_as_it_was_read() {
        assert_eq!(FactsFile::parse(SAMPLE).unwrap().to_string(), SAMPLE);
    }

    #[test]
    fn windows_text_is_the_same_file() {
        let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
        assert_eq!(FactsFile::parse(&windows).unwrap().to_string(), SAMPLE);
    }

    #[test]
    fn every_cut_is_detected() {
        for length in 0..SAMPLE.len() {
            let error = FactsFile::parse(&SAMPLE[..length]).unwrap_err();
            assert!(error.contains("truncated"), "{length}: {error}");
        }
    }

    #[test]
    fn a_newer_version_is_named_whatever_follows() {
        let error = FactsFile::parse("version = 3\nnew syntax").unwrap_err();
        assert!(error.contains("version 3"), "{error}");
    }

    #[test]
    fn impossible_facts_are_refused() {
        for (old, new) in [
            ("align = 4", "align = 3"),
            (r#"["2+8"]"#, r#"["1"]"#),
            (r#"["2+8"]"#, r#"["0"]"#),
            ("confined", "confirmed"),
            ("block = 256", "block = 0"),
        ] {
            let error = FactsFile::parse(&SAMPLE.replace(old, new)).unwrap_err();
            assert!(error.contains("malformed"), "{new}: {error}");
        }
    }

    #[test]
    fn sources_are_compared_from_the_end() {
        assert!(!are_different_sources("../src/a.cu", "/home/p/src/a.cu"));
        assert!(!are_different_sources("a.cu", "device.ll"));
        assert!(are_different_sources("a.cu", "b.cu"));
        assert!(are_different_sources("x/a.cu", "y/a.cu"));
    }
}
