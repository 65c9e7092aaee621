//! The GPU and the PTX version to compile for.

use anyhow::{Context, Error, Result, ensure};
use ptx_load_opt::llvm::tool::{Machine, Unit, set_flags};
use ptx_load_opt::llvm::{MAJOR, Module, Place};

/// Every later GPU runs its PTX, and it has every cache hint.
pub const DEFAULT_ARCH: &str = "sm_80";

/// The first PTX version with cache hints on loads.
const HINTS_PTX: u32 = 74;

pub fn check_arch(arch: &str) -> Result<()> {
    let chips = Machine::chips().map_err(Error::msg)?;
    ensure!(
        chips.iter().any(|chip| chip == arch),
        "unknown architecture '{arch}'; LLVM {MAJOR} knows {}",
        chips.join(", ")
    );
    Ok(())
}

/// Reads `8.3` as 83.
pub fn parse_ptx_version(text: &str) -> Result<u32, String> {
    let digit = |text: &str| text.parse::<u32>().ok().filter(|&digit| digit < 10);
    let version = text
        .split_once('.')
        .and_then(|(major, minor)| Some(10 * digit(major)? + digit(minor)?));
    version.ok_or_else(|| "expected a version such as 8.3".to_owned())
}

fn stated(module: Module, attribute: &str) -> impl Iterator<Item = String> {
    let bodies = module
        .functions()
        .filter(|function| !function.is_declaration());
    bodies.filter_map(move |function| function.attribute_text(Place::Function, attribute))
}

#[derive(Hash)]
pub struct Target {
    triple: String,
    pub arch: String,
    ptx: u32,
    /// As after `-O`.
    level: u8,
}

impl Target {
    /// What was asked for, else what the IR states, else the defaults.
    pub fn choose(unit: &Unit, arch: Option<&str>, ptx: Option<u32>, level: u8) -> Result<Target> {
        let module = unit.module();
        let triple = module.triple();
        ensure!(
            !triple.starts_with("nvptx-"),
            "this IR has 32-bit pointers ({triple}); only nvptx64 is supported"
        );
        ensure!(
            triple.is_empty() || triple.starts_with("nvptx64"),
            "this IR is for {triple}, not for an NVIDIA GPU; clang makes device IR with --cuda-device-only"
        );
        // The back end takes the size of shared-memory pointers from a flag, not from the module.
        if unit.data_layout().contains("p3:32") {
            set_flags(&["-nvptx-short-ptr".to_owned()]);
        }
        let own = stated(module, "target-cpu").find(|chip| chip.starts_with("sm_"));
        let arch = arch.or(own.as_deref()).unwrap_or(DEFAULT_ARCH).to_owned();
        check_arch(&arch).context("choose another with --arch")?;

        let mut target = Target {
            triple,
            arch,
            ptx: 0,
            level,
        };
        let least = target.version_in_ptx()?;
        let features = stated(module, "target-features")
            .collect::<Vec<_>>()
            .join(",");
        let own = features
            .split(',')
            .filter_map(|feature| feature.strip_prefix("+ptx")?.parse().ok());
        target.ptx = ptx.unwrap_or(own.max().unwrap_or(HINTS_PTX).max(least));
        let dotted = |version: u32| format!("{}.{}", version / 10, version % 10);
        let (wanted, arch) = (dotted(target.ptx), &target.arch);
        ensure!(
            target.ptx >= least,
            "{arch} needs PTX {} or later, not {wanted}",
            dotted(least)
        );
        ensure!(
            target.version_in_ptx()? == target.ptx,
            "LLVM {MAJOR} does not know PTX {wanted}; choose another with --ptx-version"
        );
        Ok(target)
    }

    fn features(&self) -> String {
        match self.ptx {
            0 => String::new(),
            version => format!("+ptx{version}"),
        }
    }

    pub fn machine(&self) -> Result<Machine> {
        Machine::new(&self.triple, &self.arch, &self.features(), self.level == 3)
            .map_err(Error::msg)
    }

    /// The version that the back end writes; it has no other way to tell what a chip needs.
    fn version_in_ptx(&self) -> Result<u32> {
        let (machine, empty) = (self.machine()?, Unit::parse(b"", "").map_err(Error::msg)?);
        machine.adopt(&empty);
        let ptx = machine.ptx(empty).map_err(Error::msg)?;
        let version = ptx.lines().find_map(|line| line.strip_prefix(".version "));
        parse_ptx_version(version.unwrap_or_default().trim()).map_err(Error::msg)
    }

    /// The optimizer learns its target from each function's attributes.
    pub fn apply(&self, unit: &Unit) -> Result<()> {
        self.machine()?.adopt(unit);
        for function in unit
            .module()
            .functions()
            .filter(|function| !function.is_declaration())
        {
            let old = function
                .attribute_text(Place::Function, "target-features")
                .unwrap_or_default();
            let chip = format!("+{}", self.arch);
            let is_kept = |feature: &&str| {
                *feature == chip
                    || !(feature.is_empty()
                        || feature.starts_with("+ptx")
                        || feature.starts_with("+sm_"))
            };
            let version = self.features();
            let features: Vec<&str> = [version.as_str()]
                .into_iter()
                .chain(old.split(',').filter(is_kept))
                .collect();
            function.set_attribute_text(Place::Function, "target-cpu", &self.arch);
            function.set_attribute_text(Place::Function, "target-features", &features.join(","));
        }
        Ok(())
    }
}
