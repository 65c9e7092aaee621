//! Says why a launch was not replayed, and what would help.

use ptx_load_opt_protocol::{Foreign, Skip};

pub const NOT_SAVED: &str = "it was not built by ptx-load-opt with save=";
pub const NOT_CHOSEN: &str = "--kernel leaves it out";
pub const IN_GRAPH: &str = "it runs in a graph";
pub const NOT_REACHED: &str = "the program ended before its replay did";

fn memory(kind: Foreign) -> &'static str {
    match kind {
        Foreign::Managed => "managed memory",
        Foreign::Mapped => "mapped host memory",
        Foreign::Pageable => "host memory, which this GPU can address",
        Foreign::Heap => "the device's heap",
        Foreign::Borrowed => "the memory of a graph or of a graphics interface",
    }
}

/// `builds` names those of the order.
pub fn explain(skip: &Skip, builds: &[impl AsRef<str>]) -> String {
    let mebibytes = |bytes: &u64| bytes.div_ceil(1 << 20);
    match skip {
        Skip::TooLittleMemory { needed, free } => format!(
            "too little memory: saving the program's takes {} MiB, and {} MiB are free",
            mebibytes(needed),
            mebibytes(free)
        ),
        Skip::Argument(kind) => format!("it uses {}", memory(*kind)),
        Skip::MayReach(kind) => format!(
            "it follows pointers that may lead to {}; if none does, pass --assume-device-pointers",
            memory(*kind)
        ),
        Skip::VariableByAddress => "it is given the address of a variable that it names".into(),
        Skip::SeveralDevices => "the process uses several devices or contexts".into(),
        Skip::SharedMemory => "the process shares device memory with another, or a device".into(),
        Skip::Capturing => "a graph was being captured".into(),
        Skip::Busy => {
            "earlier work did not end within --patience; it may wait for this launch".into()
        }
        Skip::Unfinished => {
            "it did not end within --patience; it may wait for the host or another grid".into()
        }
        Skip::LaunchFailed(cause) => format!("the program's own launch failed: {cause}"),
        Skip::Faulted { build, cause } => {
            let name = build.and_then(|at| builds.get(at)).map(AsRef::as_ref);
            format!(
                "a replay of {} faulted ({cause}), after which CUDA refused the program's work too",
                name.unwrap_or("the program's own build")
            )
        }
        Skip::Driver(cause) => format!("the driver failed: {cause}"),
    }
}

/// Whether a later launch of the kernel is worth the cost of trying.
pub fn may_pass(skip: &Skip) -> bool {
    !matches!(skip, Skip::Busy | Skip::Unfinished | Skip::Faulted { .. })
}
