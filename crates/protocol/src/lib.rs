//! What the interposer and the command that started the program say to each other.
//!
//! Each process has one connection to a Unix socket, and each message is a line of JSON. The
//! interposer speaks first. It decides only what is safe; the command decides what is measured.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// The variable that holds the path of the socket.
pub const SOCKET_VARIABLE: &str = "PTX_LOAD_OPT_SOCKET";

/// With a kernel's symbol after it, the device variable that holds the tag of its saved module.
/// Tags have one length, since nvlink merges the markers of a template only if their sizes agree.
pub const MARKER_PREFIX: &str = "__ptx_load_opt_saved_";
/// With a tag after it, the device variable that holds the path of that saved module.
pub const PATH_PREFIX: &str = "__ptx_load_opt_path_";

/// Beside saved modules, a file that their objects depend on. `tune` touches it, since no dependency
/// file can name a plan that is still to be written.
pub const TUNED_STAMP: &str = "tuned";
/// Beside saved modules: the JSON of the last `measure` that ran one of them, for `report`.
pub const LAST_MEASUREMENT: &str = "measured.json";

/// The device variable of a build that counts: 64-bit counters, each in [`COUNTER_COPIES`] parts.
pub const COUNTERS: &str = "__ptx_load_opt_counters";
/// Threads add to different parts of a counter, so that they do not queue for one address.
pub const COUNTER_COPIES: usize = 1024;

/// A kernel's number within its process.
pub type KernelId = usize;

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// Answered with [`Setup`].
    Hello { version: u32 },
    /// The interposer cannot watch this process.
    Blind { cause: String },
    /// A kernel's first launch. Answered with the [`Variables`] of its module.
    Kernel(Kernel),
    /// The first launch of a stratum. Answered with an optional [`Order`].
    Reached(KernelId, Stratum),
    /// What came of the last order.
    Replayed(Result<Sample, Skip>),
    /// Launches since the last such message.
    Launched(Vec<(Work, Tally)>),
    /// A kernel was put into a graph.
    InGraph { symbol: String },
    /// The interposer ends the process, as [`Setup::stop_after`] asks.
    Stopping,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub cupti: PathBuf,
    /// The seconds to wait for the GPU to finish its work, before a sample is given up.
    pub patience: f64,
    /// The seconds without a new stratum after which the process is ended.
    pub stop_after: Option<f64>,
    /// A file to hold locked while this process has work on the GPU.
    pub lock: Option<PathBuf>,
    /// The user asserts that pointers which kernels load from memory point to device memory.
    pub assumes_device_pointers: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kernel {
    pub id: KernelId,
    pub symbol: String,
    /// From its marker.
    pub saved_module: Option<PathBuf>,
    pub registers: u32,
}

/// The device memory that a module brings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variables {
    /// Those that kernels may write.
    pub names: Vec<String>,
    /// Some kernel takes memory from the device's heap.
    pub uses_heap: bool,
}

/// Launches of one kernel that are taken to be alike, so that the first stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Stratum {
    pub size: Size,
    /// Which launch of that size is its first: 1, 6, 36 and so on.
    pub first: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Size {
    pub block: [u32; 3],
    /// The number of blocks, rounded down to a power of two.
    pub blocks: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Work {
    Kernel(KernelId, Stratum),
    Graph,
}

/// Real launches. One that had not ended when its process did has no time.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub launches: u64,
    pub timed: u64,
    pub microseconds: f64,
    /// How much of that the GPU may have spent waiting for the host to queue the launch.
    pub doubtful_microseconds: f64,
}

/// What must be known about a kernel to replay it safely.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Behaviour {
    /// The pointers in its parameters that it reads or writes through.
    pub pointers: Vec<Slot>,
    /// The variables that it names, and whose contents can change.
    pub variables: Vec<String>,
    /// It writes through a pointer that is not in its parameters.
    pub writes_elsewhere: bool,
    /// It may wait for another block, another grid or the host.
    pub may_wait: bool,
    /// It reads through a pointer that is not in its parameters.
    pub reads_elsewhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub parameter: usize,
    pub offset: usize,
}

/// Builds to replay beside the program's own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub behaviour: Behaviour,
    pub builds: Vec<Build>,
    pub effort: Effort,
    /// Nothing more will be ordered, so a process that may be stopped can be at once.
    pub is_last: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Build {
    pub cubin: PathBuf,
    /// For a GPU that the cubin is not for, where the driver has compiled the program's PTX too.
    pub ptx: Option<PathBuf>,
    pub symbol: String,
    /// Its names for [`Behaviour::variables`].
    pub variables: Vec<String>,
    /// It runs once, for its [`COUNTERS`], and is not timed.
    pub counts: bool,
}

/// How many timings each build gets: the least, and more up to the most while the seconds last.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Effort {
    pub least: usize,
    pub most: usize,
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    /// How many threads the GPU can hold at once.
    pub resident_threads: u64,
    /// Whether the real launch changed any memory.
    pub changed_memory: bool,
    pub own: Replays,
    /// For each build of the order, or why it could not run.
    pub builds: Vec<Result<Replays, String>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Replays {
    pub registers: u32,
    pub microseconds: Vec<f64>,
    pub runs: u32,
    /// The runs that left other bits than the real launch did.
    pub mismatches: u32,
    pub counters: Vec<u64>,
}

/// Why a launch was not replayed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Skip {
    TooLittleMemory {
        needed: u64,
        free: u64,
    },
    /// An argument points to such memory.
    Argument(Foreign),
    /// It follows pointers that may lead to such memory.
    MayReach(Foreign),
    /// It is given the address of a variable that it also names.
    VariableByAddress,
    SeveralDevices,
    /// Another process or device may write this one's memory.
    SharedMemory,
    /// A stream is being captured into a graph.
    Capturing,
    /// Earlier work did not end within the patience.
    Busy,
    /// The real launch did not.
    Unfinished,
    /// The program's own launch was refused, or faulted.
    LaunchFailed(String),
    /// A replay faulted: of this build, or else of the program's own. CUDA then refuses all work.
    Faulted {
        build: Option<usize>,
        cause: String,
    },
    Driver(String),
}

/// Memory that cannot be saved and restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Foreign {
    Managed,
    /// Pinned host memory, which kernels can address.
    Mapped,
    /// Any host memory, where the GPU can address it all.
    Pageable,
    /// What kernels take with `malloc`.
    Heap,
    /// Of a graph, or of a graphics interface.
    Borrowed,
}
