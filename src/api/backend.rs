//! Settles a [`Target`] for one module, and sets up LLVM's back end for it.

use std::sync::Mutex;

use super::{PtxVersion, Target};
use crate::Error;
use crate::llvm::tool::{Machine, Unit, set_flags};
use crate::llvm::{Module, Place};

/// The first PTX version with cache hints on loads.
const HINTS_PTX: PtxVersion = PtxVersion(74);

/// The back end takes the size of shared-memory pointers from a flag, not from the module.
fn follow_pointer_size(unit: &Unit) {
    static ARE_SHORT: Mutex<bool> = Mutex::new(false);
    let wanted = unit.data_layout().contains("p3:32");
    let mut are_short = ARE_SHORT.lock().expect("setting a flag does not panic");
    if std::mem::replace(&mut *are_short, wanted) != wanted {
        set_flags(&[format!("-nvptx-short-ptr={wanted}")]);
    }
}

fn stated(module: Module, attribute: &str) -> impl Iterator<Item = String> {
    let bodies = module
        .functions()
        .filter(|function| !function.is_declaration());
    bodies.filter_map(move |function| function.attribute_text(Place::Function, attribute))
}

#[derive(Clone, Debug, Hash)]
pub struct Backend {
    triple: String,
    pub arch: String,
    /// `None` leaves it to LLVM, which takes the oldest that the GPU allows.
    ptx: Option<PtxVersion>,
    /// As after `-O`.
    pub level: u8,
}

impl Backend {
    /// What was asked for, else what the IR states, else the defaults.
    pub fn choose(unit: &Unit, target: &Target) -> Result<Backend, Error> {
        let module = unit.module();
        let triple = module.triple();
        if triple.starts_with("nvptx-") {
            return Err(Error::NarrowPointers { triple });
        }
        if !(triple.is_empty() || triple.starts_with("nvptx64")) {
            return Err(Error::NotDeviceIr { triple });
        }
        follow_pointer_size(unit);
        let own = || stated(module, "target-cpu").find(|chip| chip.starts_with("sm_"));
        let arch = target.arch.clone().or_else(own);
        let arch = arch.unwrap_or_else(|| Target::DEFAULT_ARCH.to_owned());
        Target::new(&arch)?;

        let mut backend = Backend {
            triple,
            arch,
            ptx: None,
            level: target.level,
        };
        let least = backend.version_in_ptx()?;
        let features = Vec::from_iter(stated(module, "target-features")).join(",");
        let own = features
            .split(',')
            .filter_map(|feature| feature.strip_prefix("+ptx")?.parse().ok());
        let own = own.max().map_or(HINTS_PTX, PtxVersion);
        let given = target.ptx_version.unwrap_or(own.max(least));
        if given < least {
            let arch = backend.arch;
            return Err(Error::OldPtxVersion { arch, least, given });
        }
        backend.ptx = Some(given);
        if backend.version_in_ptx()? != given {
            return Err(Error::UnknownPtxVersion(given));
        }
        Ok(backend)
    }

    fn features(&self) -> String {
        self.ptx
            .map_or(String::new(), |version| format!("+ptx{}", version.0))
    }

    pub fn machine(&self) -> Result<Machine, Error> {
        Machine::new(&self.triple, &self.arch, &self.features(), self.level == 3)
            .map_err(Error::Llvm)
    }

    /// The version that the back end writes; it has no other way to tell what a chip needs.
    fn version_in_ptx(&self) -> Result<PtxVersion, Error> {
        let (machine, empty) = (self.machine()?, Unit::parse(b"", "").map_err(Error::Llvm)?);
        machine.adopt(&empty);
        let ptx = machine.ptx(empty).map_err(Error::Llvm)?;
        let version = ptx.lines().find_map(|line| line.strip_prefix(".version "));
        version.unwrap_or_default().trim().parse()
    }

    /// The optimizer learns its target from each function's attributes.
    pub fn apply(&self, unit: &Unit) -> Result<(), Error> {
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
