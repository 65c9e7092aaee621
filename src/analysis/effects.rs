//! What one instruction does to memory and to the order of threads.
//!
//! NVVM intrinsics are told apart by name, because their attributes mislead: a tensor-map store
//! has only read-only operands, and a fence looks like a barrier. Whatever is not known here
//! counts as admitting writers from outside.

use super::assembly::{self, Assembly};
use crate::llvm::{Flag, Function, Op, Type, Value, space};

const COLLECTIVES: [&str; 6] = ["shfl.", "vote.", "match.", "redux.", "activemask", "mma."];
const STAY_IN_PLACE: [&str; 7] = [
    "read.ptx.sreg.clock",
    "read.ptx.sreg.globaltimer",
    "nanosleep",
    "griddepcontrol.launch",
    "cp.async.commit.group",
    "cp.async.wait.",
    "prefetch",
];
const TEXTURE_FETCHES: [&str; 2] = ["tex.", "tld4."];

/// Whose writes an instruction can order with its thread's loads: by showing those that went before,
/// or by releasing memory to those that follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reveals {
    #[default]
    Nothing,
    /// Those of the other threads of its block.
    Block,
    /// Those of other blocks, other grids or the host.
    Outside,
    /// Those of the previous grid, even to memory that the source declares `restrict`.
    PreviousGrid,
}

#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// Pointers that it reads through.
    pub reads: Vec<Value>,
    /// Pointers that it writes through.
    pub writes: Vec<Value>,
    pub reveals: Reveals,
    /// It must run where it is, and as often. Most such instructions are uncopyable or uncrossable.
    pub pinned: bool,
    /// The next instruction may never run.
    pub may_stop: bool,
    /// Its operands may be used in ways that `reads` and `writes` do not list.
    pub opaque: bool,
    /// A function whose summary says the rest.
    pub callee: Option<Function>,
}

impl Effect {
    fn pinned() -> Effect {
        Effect {
            pinned: true,
            ..Effect::default()
        }
    }

    fn revealing(reveals: Reveals) -> Effect {
        Effect {
            reveals,
            ..Effect::pinned()
        }
    }

    fn stop() -> Effect {
        Effect {
            may_stop: true,
            ..Effect::pinned()
        }
    }

    fn unknown() -> Effect {
        Effect {
            reveals: Reveals::Outside,
            opaque: true,
            ..Effect::stop()
        }
    }

    pub fn is_pure(&self) -> bool {
        self.reads.is_empty() && self.writes.is_empty() && !self.pinned && self.callee.is_none()
    }
}

/// The operands of `llvm.masked.load` or `llvm.masked.store`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Masked {
    pub pointer: Value,
    pub mask: Value,
    pub ty: Type,
    pub stored: Option<Value>,
}

impl Masked {
    pub fn of(call: Value) -> Option<Masked> {
        // Before LLVM 22, the alignment is an operand in the middle.
        let (name, arguments) = (call.intrinsic()?, call.call_arguments());
        let (pointer, mask, stored) = match (name.strip_prefix("llvm.masked.")?, &arguments[..]) {
            (kind, &[pointer, .., mask, _]) if kind.starts_with("load.") => (pointer, mask, None),
            (kind, &[value, pointer, .., mask]) if kind.starts_with("store.") => {
                (pointer, mask, Some(value))
            }
            _ => return None,
        };
        Some(Masked {
            pointer,
            mask,
            ty: stored.unwrap_or(call).ty(),
            stored,
        })
    }
}

/// An intrinsic that only informs the optimizer or the debugger; a copy of the code may omit it.
pub fn is_marker(instruction: Value) -> bool {
    const MARKERS: [&str; 5] = [
        "assume",
        "dbg.",
        "donothing",
        "experimental.noalias.scope.decl",
        "pseudoprobe",
    ];
    instruction
        .intrinsic()
        .is_some_and(|name| has_prefix(&name["llvm.".len()..], &MARKERS))
}

/// The axis, 0 to 2, if this instruction reads the special register `name`, such as `tid`.
pub fn special_register(value: Value, name: &str) -> Option<usize> {
    let intrinsic = value.intrinsic()?;
    let axis = intrinsic
        .strip_prefix("llvm.nvvm.read.ptx.sreg.")?
        .strip_prefix(name)?;
    [".x", ".y", ".z"]
        .iter()
        .position(|&candidate| candidate == axis)
}

/// Whether an instruction calls code whose registers are not decided with this module's kernels: in
/// another file, behind a pointer, or in a function that cannot be given a private copy.
pub(crate) fn leaves_module(instruction: Value) -> bool {
    // The driver supplies these, and they fit any launch bound.
    const SYSTEM_CALLS: [&str; 4] = ["__assertfail", "free", "malloc", "vprintf"];
    match (instruction.assembly(), instruction.callee()) {
        (Some((text, _)), _) => assembly::calls(&text),
        (None, Some(callee)) if callee.is_declaration() => {
            let name = callee.name();
            // In OpenCL C, only the built-in functions have mangled names.
            let is_built_in = name.starts_with("_Z") && callee.module().triple().ends_with("cl");
            !(is_built_in
                || has_prefix(&name, &["llvm.", "__nv_", "__nvvm_"])
                || SYSTEM_CALLS.contains(&name.as_str()))
        }
        (None, Some(callee)) => {
            !callee.has_final_body() || callee.is_variadic() || callee.has_kernel_convention()
        }
        (None, None) => instruction.is_call(),
    }
}

pub fn of(instruction: Value) -> Effect {
    match instruction.op() {
        _ if is_access(instruction) => of_access(instruction),
        Op::Call => of_call(instruction),
        Op::Fence => Effect::revealing(Reveals::Outside),
        Op::Invoke => Effect::unknown(),
        _ if instruction.has(Flag::Reads) || instruction.has(Flag::Writes) => Effect::unknown(),
        _ => Effect::default(),
    }
}

/// Whether the result of an instruction with this effect may tell how far another thread has got.
pub(crate) fn observes(instruction: Value, effect: &Effect) -> bool {
    match instruction.assembly() {
        _ if is_access(instruction) => is_observing_access(instruction),
        _ if !effect.opaque => false,
        Some((text, _)) => assembly::has_memory_operand(&text),
        None => instruction.is_used() || instruction.intrinsic().is_none(),
    }
}

/// Whether threads must reach an instruction with this effect together, so that it must not be copied
/// under a guard that may part them.
pub(crate) fn is_uncopyable(instruction: Value, effect: &Effect) -> bool {
    let is_solitary = |name: String| match name.strip_prefix("llvm.nvvm.") {
        Some(name) => [&STAY_IN_PLACE[..], &TEXTURE_FETCHES, &["atomic.", "exit"]]
            .iter()
            .any(|prefixes| has_prefix(name, prefixes)),
        None => ["vprintf", "__assertfail", "llvm.trap"].contains(&name.as_str()),
    };
    effect.pinned
        && match (instruction.assembly(), instruction.callee()) {
            _ if effect.opaque => true,
            (Some((text, _)), _) => !matches!(
                assembly::classify(&text),
                Assembly::Arithmetic | Assembly::Exit
            ),
            (None, Some(callee)) => !is_solitary(callee.name()),
            (None, None) => false,
        }
}

/// Whether no load or store may pass an instruction with this effect. A warp's exchange of registers
/// orders no memory. Nor does arithmetic that is only `volatile`, as CUDA's headers make `dp4a`.
pub(crate) fn is_uncrossable(instruction: Value, effect: &Effect) -> bool {
    let orders_nothing = || match (instruction.assembly(), instruction.intrinsic()) {
        (Some((text, volatile)), _) => match assembly::classify(&text) {
            Assembly::Arithmetic => !instruction.clobbers_memory(),
            Assembly::Collective => !volatile && !instruction.has(Flag::Writes),
            _ => false,
        },
        (None, Some(name)) => name
            .strip_prefix("llvm.nvvm.")
            .is_some_and(|name| has_prefix(name, &COLLECTIVES)),
        (None, None) => false,
    };
    effect.pinned && !orders_nothing()
}

/// Whether an access has acquire semantics. It orders later loads if its thread has observed anything.
pub(crate) fn acquires(instruction: Value) -> bool {
    is_access(instruction) && instruction.acquires()
}

/// Whether an instruction also reads through addresses that are not pointers of the IR.
pub(crate) fn reads_anywhere(instruction: Value) -> bool {
    match (instruction.assembly(), instruction.callee()) {
        (Some((text, _)), _) => assembly::loads(&text),
        (None, Some(callee)) => {
            let name = callee.name();
            let intrinsic = name.strip_prefix("llvm.nvvm.");
            // `printf` does for `%s`.
            name == "vprintf" || intrinsic.is_some_and(|name| has_prefix(name, &TEXTURE_FETCHES))
        }
        (None, None) => false,
    }
}

fn is_access(instruction: Value) -> bool {
    matches!(
        instruction.op(),
        Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg
    )
}

/// A thread learns of another's progress only by looking at what it read. An atomic update whose
/// result is dropped tells it nothing.
fn is_observing_access(access: Value) -> bool {
    !access.is_plain_access() && (access.op() == Op::Load || access.is_used())
}

fn of_access(access: Value) -> Effect {
    let pointers: Vec<Value> = access.address().into_iter().collect();
    let mut effect = Effect {
        pinned: access.is_volatile(),
        ..Effect::default()
    };
    if access.op() != Op::Store {
        effect.reads = pointers.clone();
    }
    let observes = is_observing_access(access);
    effect.pinned |= observes;
    // After a release, whoever acquires it may overwrite what this thread has loaded, and ptxas
    // would sink a `.nc` load below that.
    if observes || access.is_ordered() {
        effect.reveals = if is_in_own_block(pointers[0]) && !access.has_scope("cluster") {
            Reveals::Block
        } else {
            Reveals::Outside
        };
    }
    if access.op() != Op::Load {
        effect.writes = pointers;
    }
    effect
}

/// Whether `pointer` is into shared memory. Other blocks of a cluster reach that only through
/// `mapa`, which counts as revealing their writes.
fn is_in_own_block(pointer: Value) -> bool {
    let derived =
        |at: &Value| matches!(at.op(), Op::Gep | Op::AddrSpaceCast).then(|| at.operand(0));
    std::iter::successors(Some(pointer), derived)
        .take(16)
        .filter_map(|at| at.ty().address_space())
        .find(|&found| found != space::GENERIC)
        == Some(space::SHARED)
}

fn has_prefix(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

fn pointer_arguments(call: Value) -> Vec<Value> {
    call.call_arguments()
        .into_iter()
        .filter(|argument| argument.ty().is_pointer())
        .collect()
}

fn of_call(call: Value) -> Effect {
    if let Some((text, volatile)) = call.assembly() {
        return of_assembly(call, &text, volatile);
    }
    let Some(callee) = call.callee() else {
        return Effect::unknown();
    };
    if is_marker(call) {
        return Effect::default();
    }
    if callee.has_final_body() && !callee.is_variadic() {
        return Effect {
            callee: Some(callee),
            pinned: call.call_has_bundles(),
            ..Effect::default()
        };
    }
    let name = callee.name();
    let known = match name.strip_prefix("llvm.") {
        Some(intrinsic) => of_intrinsic(call, intrinsic),
        None if callee.is_declaration() => of_library_call(call, &name),
        None => None,
    };
    known.unwrap_or_else(|| {
        if call.has(Flag::Reads) || call.has(Flag::Writes) {
            return Effect::unknown();
        }
        let may_stop = !call.call_will_return();
        let pinned = may_stop || call.has(Flag::Convergent) || call.call_has_bundles();
        Effect {
            pinned,
            may_stop,
            ..Effect::default()
        }
    })
}

fn of_assembly(call: Value, text: &str, volatile: bool) -> Effect {
    let effect = match assembly::classify(text) {
        // `volatile` asks to be neither dropped nor repeated, and a memory clobber not to be passed.
        Assembly::Arithmetic => Effect {
            pinned: volatile || call.has(Flag::Writes),
            ..Effect::default()
        },
        Assembly::Reads | Assembly::Collective => Effect::pinned(),
        Assembly::Barrier => Effect::revealing(Reveals::Block),
        Assembly::Exit => Effect::stop(),
        Assembly::Unknown => Effect::unknown(),
        Assembly::DependentLaunch => Effect {
            reveals: Reveals::PreviousGrid,
            ..Effect::unknown()
        },
    };
    Effect {
        reads: pointer_arguments(call),
        ..effect
    }
}

fn of_library_call(call: Value, name: &str) -> Option<Effect> {
    match name {
        "__assertfail" => Some(Effect::stop()),
        "vprintf" => Some(Effect {
            reads: pointer_arguments(call),
            ..Effect::pinned()
        }),
        // libdevice's mathematics, before it is linked in.
        _ if name.starts_with("__nv_")
            && pointer_arguments(call).is_empty()
            && call.ty().is_float() =>
        {
            Some(Effect::default())
        }
        _ => None,
    }
}

fn of_intrinsic(call: Value, name: &str) -> Option<Effect> {
    if let Some(name) = name.strip_prefix("nvvm.") {
        return of_nvvm_intrinsic(call, name);
    }
    let pointers = pointer_arguments(call);
    if has_prefix(
        name,
        &[
            "memcpy.p",
            "memcpy.inline.",
            "memmove.p",
            "memset.p",
            "memset.inline.",
        ],
    ) {
        let is_volatile = call.call_arguments().last()?.as_integer() != Some(0);
        let (writes, reads) = (pointers[..1].to_vec(), pointers[1..].to_vec());
        return (!is_volatile).then_some(Effect {
            reads,
            writes,
            ..Effect::default()
        });
    }
    match name {
        "trap" | "debugtrap" | "ubsantrap" => Some(Effect::stop()),
        _ if name.starts_with("masked.") => of_masked(call, name),
        _ if name.starts_with("lifetime.") => Some(Effect {
            writes: pointers,
            ..Effect::default()
        }),
        _ => None,
    }
}

fn of_masked(call: Value, name: &str) -> Option<Effect> {
    let (moved, reads, writes) = match name.split('.').nth(1)? {
        "load" | "gather" | "expandload" => (call, vec![call.operand(0)], Vec::new()),
        "store" | "scatter" | "compressstore" => {
            (call.operand(0), Vec::new(), vec![call.operand(1)])
        }
        _ => return None,
    };
    // Pointers that it moves are not followed.
    let (lane, _) = moved.ty().elements()?;
    (!lane.is_pointer()).then_some(Effect {
        reads,
        writes,
        ..Effect::default()
    })
}

fn of_nvvm_intrinsic(call: Value, name: &str) -> Option<Effect> {
    const BARRIERS: [&str; 6] = [
        "barrier0",
        "barrier.cta.",
        "barrier.sync",
        "barrier.n",
        "bar.sync",
        "bar.warp.sync",
    ];
    let pointers = pointer_arguments(call);
    let is_matrix = name.starts_with("wmma.");
    Some(match name {
        "griddepcontrol.wait" => Effect::revealing(Reveals::PreviousGrid),
        "exit" => Effect::stop(),
        _ if has_prefix(name, &BARRIERS) => Effect::revealing(Reveals::Block),
        _ if has_prefix(name, &COLLECTIVES) || has_prefix(name, &STAY_IN_PLACE) => Effect::pinned(),
        _ if name.starts_with("mapa") => Effect {
            reveals: Reveals::Outside,
            ..Effect::default()
        },
        _ if has_prefix(name, &TEXTURE_FETCHES) => Effect::pinned(),
        _ if has_prefix(name, &["ldg.global.", "ldu.global."]) => Effect {
            reads: pointers,
            ..Effect::default()
        },
        _ if name.starts_with("ldmatrix.") || is_matrix && name.contains(".load.") => Effect {
            reads: pointers,
            ..Effect::pinned()
        },
        _ if name.starts_with("stmatrix.") || is_matrix && name.contains(".store.") => Effect {
            writes: pointers,
            ..Effect::pinned()
        },
        _ if has_prefix(
            name,
            &["cp.async.ca.shared.global", "cp.async.cg.shared.global"],
        ) =>
        {
            Effect {
                writes: pointers[..1].to_vec(),
                reads: pointers[1..].to_vec(),
                ..Effect::pinned()
            }
        }
        _ if name.starts_with("atomic.") && !call.is_used() => Effect {
            writes: pointers,
            ..Effect::pinned()
        },
        _ if name.starts_with("read.ptx.sreg.") && !call.has(Flag::Writes) => Effect::default(),
        _ => return None,
    })
}
