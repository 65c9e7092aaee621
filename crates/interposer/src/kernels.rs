//! The kernels that the program has launched, and which stratum each launch belongs to.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use ptx_load_opt_protocol::{
    self as protocol, KernelId, MARKER_PREFIX, PATH_PREFIX, Size, Stratum,
};

use crate::ffi::driver::{Attribute, Context, Function, Stream};
use crate::ffi::launch::Launch;
use crate::replay::Original;

/// Each stratum of one size starts at this many times the launch that the last one did.
const GROWTH: u64 = 6;

#[derive(Default)]
pub struct Kernels {
    /// By the handle that launches give.
    known: HashMap<(Context, Function), (KernelId, Function)>,
    /// A kernel keeps its number when its module is loaded again.
    numbers: HashMap<(String, Option<PathBuf>), KernelId>,
    launches: HashMap<(KernelId, Size), u64>,
    pub cache_preferences: HashMap<Function, i32>,
}

impl Kernels {
    pub fn id(&self, launch: &Launch) -> Option<KernelId> {
        Some(self.known.get(&(launch.context, launch.handle))?.0)
    }

    /// Learns what a launch's kernel is. `stream` is the interposer's own.
    pub fn meet(&mut self, launch: &Launch, stream: Stream) -> Option<protocol::Kernel> {
        let function = launch.handle.resolve();
        let registers = function.attribute(Attribute::Registers).ok()? as u32;
        let symbol = function.name().or(launch.symbol())?;
        let marker = || {
            let read = |name: String| stream.read(function.module()?.variable(&name)?);
            let tag = read(format!("{MARKER_PREFIX}{symbol}"))?;
            read(format!("{PATH_PREFIX}{}", String::from_utf8_lossy(&tag)))
        };
        let saved_module = (marker().inspect_err(|error| log::debug!("{symbol}: {error}")))
            .map(|path| PathBuf::from(OsStr::from_bytes(&path)))
            .ok();
        let (next, name) = (self.numbers.len(), (symbol.clone(), saved_module.clone()));
        let id = *self.numbers.entry(name).or_insert(next);
        (self.known).insert((launch.context, launch.handle), (id, function));
        Some(protocol::Kernel {
            id,
            symbol,
            saved_module,
            registers,
        })
    }

    /// The function behind a launch whose kernel has been met.
    pub fn original(&self, launch: &Launch) -> Original {
        let known = self.known.get(&(launch.context, launch.handle));
        let function = known.map_or_else(|| launch.handle.resolve(), |&(_, function)| function);
        let preference = |handle| self.cache_preferences.get(&handle).copied();
        Original {
            function,
            cache_preference: preference(function).or(preference(launch.handle)),
        }
    }

    /// Counts a launch. Returns its stratum, and whether it is the first of that.
    pub fn count(&mut self, id: KernelId, launch: &Launch) -> (Stratum, bool) {
        let blocks = launch.config.grid.map(u64::from);
        let blocks = blocks.into_iter().fold(1, u64::saturating_mul);
        let size = Size {
            block: launch.config.block,
            blocks: 1 << blocks.max(1).ilog2(),
        };
        let number = self.launches.entry((id, size)).or_default();
        *number += 1;
        let first = GROWTH.pow(number.ilog(GROWTH));
        (Stratum { size, first }, first == *number)
    }

    /// The driver reuses the handles of a module that is gone.
    pub fn forget_handles(&mut self) {
        self.known.clear();
    }
}
