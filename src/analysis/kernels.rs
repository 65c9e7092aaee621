//! Finds a module's kernels and what its functions are compiled for.

use std::collections::HashMap;

use super::occupancy;
use crate::llvm::{Function, Module, Place, space};

/// On a kernel whose `maxntid` an earlier pass of the plugin added.
pub(crate) const ADDED_BLOCK_BOUND: &str = "ptx-added-maxntid";

/// Whether the plugin works on this module.
pub fn is_device_module(module: Module) -> bool {
    module.triple().starts_with("nvptx64")
        && [space::GENERIC, space::GLOBAL]
            .iter()
            .all(|&space| module.pointer_bits(space) == 64)
}

/// Whether a function has a body that may be changed.
pub fn is_optimizable(function: Function) -> bool {
    !function.is_declaration()
        && !["optnone", "naked"]
            .iter()
            .any(|name| function.has_attribute(Place::Function, name))
}

/// The entries of `!nvvm.annotations`, which older front ends use in place of attributes.
pub struct Kernels {
    annotated: HashMap<(Function, String), i64>,
}

impl Kernels {
    pub fn find(module: Module) -> Kernels {
        let mut annotated = HashMap::new();
        for node in module.named_metadata("nvvm.annotations") {
            let parts = node.node_operands();
            let Some(function) = parts
                .first()
                .and_then(|first| first.as_ref()?.as_function())
            else {
                continue;
            };
            for pair in parts[1..].chunks_exact(2) {
                let key = pair[0].and_then(|key| key.metadata_string());
                let number = pair[1]
                    .and_then(|number| number.as_integer())
                    .filter(|&number| number != 0);
                annotated.extend(key.map(|key| (function, key)).zip(number));
            }
        }
        Kernels { annotated }
    }

    fn annotation(&self, function: Function, key: &str) -> Option<i64> {
        self.annotated.get(&(function, key.to_owned())).copied()
    }

    /// A launch bound, as an attribute or annotations; the product, if it has several axes.
    fn bound(&self, kernel: Function, name: &str, annotation: &str) -> Option<i64> {
        let text = kernel
            .attribute_text(Place::Function, &format!("nvvm.{name}"))
            .unwrap_or_default();
        let stated = text
            .split(',')
            .filter_map(|number| number.trim().parse::<i64>().ok());
        let annotated = ["", "x", "y", "z"]
            .into_iter()
            .filter_map(|axis| self.annotation(kernel, &format!("{annotation}{axis}")));
        stated
            .chain(annotated)
            .reduce(i64::saturating_mul)
            .filter(|&bound| bound > 0)
    }

    pub fn is_kernel(&self, function: Function) -> bool {
        function.has_kernel_convention() || self.annotation(function, "kernel").is_some()
    }

    /// Whether the function only ever starts a launch: a kernel that nothing calls.
    pub fn is_entry(&self, function: Function) -> bool {
        self.is_kernel(function)
            && !function
                .as_value()
                .users()
                .any(|user| user.callee() == Some(function))
    }

    /// The registers that ptxas may give a thread, if the kernel's own bounds limit them.
    pub fn register_limit(&self, kernel: Function) -> Option<i64> {
        let threads = ["maxntid", "reqntid"]
            .into_iter()
            .filter_map(|name| self.bound(kernel, name, name))
            .min()
            .filter(|_| !kernel.has_attribute(Place::Function, ADDED_BLOCK_BOUND));
        let blocks = self.resident_blocks(kernel).unwrap_or(1);
        threads
            .map(|threads| {
                occupancy::most_registers(occupancy::warps_in(threads).saturating_mul(blocks))
            })
            .into_iter()
            .chain(self.bound(kernel, "maxnreg", "maxnreg"))
            .min()
    }

    /// How many blocks the kernel wants on each multiprocessor.
    pub(crate) fn resident_blocks(&self, kernel: Function) -> Option<i64> {
        self.bound(kernel, "minctasm", "minctasm")
    }
}

/// The GPU and PTX versions that a function names; zero where it names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub sm: u32,
    pub ptx: u32,
}

impl Target {
    pub fn of(function: Function) -> Target {
        let text = |name: &str| {
            function
                .attribute_text(Place::Function, name)
                .unwrap_or_default()
        };
        Target::parse(&text("target-cpu"), &text("target-features"))
    }

    fn parse(cpu: &str, features: &str) -> Target {
        let number = |text: &str, prefix: &str| -> Option<u32> {
            text.strip_prefix(prefix)?
                .trim_end_matches(char::is_alphabetic)
                .parse()
                .ok()
        };
        let sm = number(cpu, "sm_").unwrap_or(0);
        let stated = features
            .split(',')
            .filter_map(|feature| number(feature, "+ptx"))
            .max();
        // A chip implies the PTX version that introduced it.
        let implied = match sm {
            100.. => 86,
            89.. => 78,
            87.. => 74,
            75.. => 63,
            _ => 0,
        };
        Target {
            sm,
            ptx: stated.unwrap_or(implied),
        }
    }

    /// The widest load from global memory, in bytes.
    pub fn widest_load(self) -> i64 {
        if self.sm >= 100 && self.ptx >= 88 && crate::llvm::MAJOR >= 21 {
            32
        } else {
            16
        }
    }

    pub fn has_l2_prefetch_size(self, bytes: u32) -> bool {
        self.ptx >= 74 && self.sm >= if bytes == 256 { 80 } else { 75 }
    }

    /// Whether it has `activemask`, and with it the votes and shuffles that take a mask.
    pub(crate) fn has_warp_masks(self) -> bool {
        self.ptx >= 62 && self.sm >= 30
    }

    pub fn has_eviction_priority(self) -> bool {
        self.ptx >= 74 && self.sm >= 70
    }
}

#[cfg(test)]
mod tests {
    use super::Target;

    #[test]
    fn reads_chip_and_ptx_version() {
        assert_eq!(
            Target::parse("sm_90a", "+sm_90a,+ptx88"),
            Target { sm: 90, ptx: 88 }
        );
        assert_eq!(Target::parse("sm_90", ""), Target { sm: 90, ptx: 78 });
        assert_eq!(Target::parse("", ""), Target::default());
    }

    #[test]
    fn hints_need_both_versions() {
        assert!(Target { sm: 80, ptx: 74 }.has_l2_prefetch_size(256));
        assert!(!Target { sm: 80, ptx: 73 }.has_l2_prefetch_size(256));
        assert!(!Target { sm: 75, ptx: 80 }.has_l2_prefetch_size(256));
        assert!(Target { sm: 75, ptx: 80 }.has_l2_prefetch_size(128));
    }
}
