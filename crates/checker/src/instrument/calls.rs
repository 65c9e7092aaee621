//! Replaces NVPTX intrinsics, inline assembly and block copies with hooks.

use super::Rewriter;
use crate::fault::Kind;
use crate::llvm::{Module, Opcode, Predicate, Value};
use crate::machine::hooks::{Hook, Register};
use crate::machine::meeting::Operation;
use crate::program::Site;

/// These order memory or pass time, which a machine that runs one thread at a time need not do.
const NO_EFFECT: [&str; 7] = [
    "llvm.nvvm.membar",
    "llvm.nvvm.fence",
    "llvm.nvvm.griddepcontrol",
    "llvm.nvvm.nanosleep",
    "llvm.lifetime",
    "llvm.invariant.",
    "llvm.experimental.noalias.scope.decl",
];

/// Intrinsics that the host would compile, but that would follow a device pointer.
const UNWATCHED: [&str; 3] = ["llvm.nvvm.", "llvm.masked.", "llvm.vp."];

/// What a call becomes.
enum Lowered {
    Kept,
    Removed,
    Replaced(Value),
    Unsupported,
}

fn meeting(name: &str) -> Option<Operation> {
    let parts: Vec<_> = name.strip_prefix("llvm.nvvm.")?.split('.').collect();
    Some(match parts[..] {
        ["barrier", "cta", "sync", .., "all"] => Operation::Barrier,
        ["barrier", "cta", "red", "popc", .., "all"] | ["barrier0", "popc"] => {
            Operation::BarrierCount
        }
        ["barrier", "cta", "red", "and", .., "all"] | ["barrier0", "and"] => Operation::BarrierAll,
        ["barrier", "cta", "red", "or", .., "all"] | ["barrier0", "or"] => Operation::BarrierAny,
        ["bar", "warp", "sync"] => Operation::WarpBarrier,
        ["shfl", "sync", "idx", "i32" | "f32"] => Operation::ShuffleIndex,
        ["shfl", "sync", "up", "i32" | "f32"] => Operation::ShuffleUp,
        ["shfl", "sync", "down", "i32" | "f32"] => Operation::ShuffleDown,
        ["shfl", "sync", "bfly", "i32" | "f32"] => Operation::ShuffleXor,
        ["vote", "ballot", "sync"] => Operation::Ballot,
        ["vote", "any", "sync"] => Operation::VoteAny,
        ["vote", "all", "sync"] => Operation::VoteAll,
        ["activemask"] => Operation::ActiveMask,
        _ => return None,
    })
}

/// The value of assembly whose only purpose is to hide that value from llc and ptxas.
fn hidden_value(call: Value) -> Option<Value> {
    if !call.is(Opcode::LLVMCall) || !call.callee().is_asm() || !call.ty().is_int() {
        return None;
    }
    // A grid is at most 65,535 blocks deep.
    const ZERO: &str = "{ .reg .b32 t; mov.u32 t, %nctaid.z; shr.u32 $0, t, 31; }";
    let (text, ty) = (call.callee().asm_text(), call.ty());
    let seal = format!("mov.b{} $0, $1; // seal $2", ty.bits());
    match call.arguments()[..] {
        [] if text == ZERO && ty.bits() == 32 => Some(ty.zero()),
        [value, _] if text == seal && value.ty().is_int() && value.ty().bits() == ty.bits() => {
            Some(value)
        }
        _ => None,
    }
}

/// Puts each such value in the place of its assembly, so that poison is followed through it.
pub(super) fn reveal_hidden_values(module: &Module) {
    for instruction in module.instructions() {
        if let Some(value) = hidden_value(instruction) {
            instruction.replace_with(value);
            instruction.erase();
        }
    }
}

impl Rewriter<'_> {
    pub(super) fn rewrite_call(&mut self, call: Value, accesses: Vec<Site>) {
        let callee = call.callee();
        let (name, lowered) = if callee.is_asm() {
            let text = callee.asm_text();
            let lowered = self.lower_asm(call, text.trim(), accesses);
            (text, lowered)
        } else if callee.has_body() {
            return self.keep_call(call, accesses);
        } else if callee.is_function() {
            let name = callee.name();
            let lowered = self.lower_external(call, &name, accesses);
            (name, lowered)
        } else {
            ("an indirect call".into(), Lowered::Unsupported)
        };
        match lowered {
            Lowered::Kept => return,
            Lowered::Removed => {}
            Lowered::Replaced(value) => call.replace_with(value),
            Lowered::Unsupported => self.forbid(
                self.builder.int(1).constant(1),
                Kind::Unsupported,
                &name,
                call,
            ),
        }
        if !call.users().is_empty() {
            call.replace_with(call.ty().zero());
        }
        call.erase();
    }

    /// The host copies a `byval` argument itself, so that must come from host memory.
    fn keep_call(&mut self, call: Value, mut sources: Vec<Site>) {
        let b = self.builder;
        call.make_plain_call();
        for (index, parameter) in (0..).zip(call.callee().parameters()) {
            let Some(ty) = parameter.byval_type() else {
                continue;
            };
            b.before(call.block().function().blocks()[0].first_after_phis());
            let copy = b.alloca(ty);
            b.before(call);
            let (from, to) = (
                self.register(sources.remove(0)),
                self.register(Site::default()),
            );
            self.hook(
                Hook::Copy,
                b.void(),
                &[
                    copy,
                    call.operand(index),
                    b.word(b.module.store_size(ty)),
                    to,
                    from,
                ],
            );
            call.set_operand(index, copy);
        }
    }

    fn lower_asm(&mut self, call: Value, text: &str, mut accesses: Vec<Site>) -> Lowered {
        if let Some(site) = accesses.pop() {
            let address = self.translate(call.operand(0), site, None);
            return Lowered::Replaced(self.builder.load(call.ty(), address));
        }
        if let Some(name) = (text.strip_prefix("mov.u32 $0, %")).and_then(|it| it.strip_suffix(';'))
        {
            return self.special_register(call, name);
        }
        let is_single = text.matches(';').count() <= 1;
        match text.split(['.', ';', ' ']).next() {
            Some("exit" | "trap") => self.trap(),
            Some("activemask") if text == "activemask.b32 $0;" => {
                self.meet(call, Operation::ActiveMask)
            }
            Some("prefetch") if is_single && text.ends_with("[$0];") => self.prefetch(call),
            Some("prefetch" | "membar" | "fence" | "griddepcontrol") if is_single => {
                Lowered::Removed
            }
            _ if text.is_empty() && call.ty().is_void() => Lowered::Removed,
            _ if !text.contains(['[', '%']) && !text.contains("sync") => self.stand_in(call),
            _ => Lowered::Unsupported,
        }
    }

    /// Replaces arithmetic that only a GPU can do with a hash of its operands. Both versions get
    /// the same one, and it reads as a moderate float.
    fn stand_in(&self, call: Value) -> Lowered {
        let (b, arguments) = (self.builder, call.arguments());
        let is_number = |value: &Value| {
            let ty = value.ty();
            ty.is_int() || ty.float_bytes().is_some() && !ty.is_vector()
        };
        if arguments.is_empty() || !is_number(&call) || !arguments.iter().all(is_number) {
            return Lowered::Unsupported;
        }
        let hash = arguments.iter().fold(b.word(0), |hash, &argument| {
            self.hook(Hook::Hash, b.int(64), &[hash, b.to_word(argument)])
        });
        Lowered::Replaced(b.word_as(hash, call.ty()))
    }

    fn trap(&self) -> Lowered {
        self.hook(Hook::Trap, self.builder.void(), &[]);
        Lowered::Removed
    }

    fn prefetch(&self, call: Value) -> Lowered {
        self.ask(
            call,
            Hook::Prefetch,
            &[self.builder.to_word(call.operand(0))],
        )
    }

    fn meet(&mut self, call: Value, operation: Operation) -> Lowered {
        let (b, mut arguments) = (self.builder, call.arguments());
        // A warp operation's mask comes first. A barrier's number, if it has one, is ignored.
        if operation.is_barrier() {
            arguments = vec![b.word(0), arguments[arguments.len() - 1]];
        }
        self.meetings += 1;
        let mut words = vec![b.word(self.meetings), b.word(operation as u64)];
        words.extend(arguments.into_iter().map(|argument| b.to_word(argument)));
        words.resize(6, b.word(0));
        self.ask(call, Hook::Meet, &words)
    }

    fn ask(&self, call: Value, hook: Hook, arguments: &[Value]) -> Lowered {
        let answer = self.hook(hook, self.builder.int(64), arguments);
        if call.ty().is_void() {
            Lowered::Removed
        } else {
            Lowered::Replaced(self.builder.word_as(answer, call.ty()))
        }
    }

    fn lower_external(&mut self, call: Value, name: &str, accesses: Vec<Site>) -> Lowered {
        let (b, arguments) = (self.builder, call.arguments());
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        if !accesses.is_empty() {
            let sites: Vec<_> = accesses
                .into_iter()
                .map(|site| self.register(site))
                .collect();
            let length = b.to_word(arguments[2]);
            match sites[..] {
                [from, to] => self.hook(
                    Hook::Copy,
                    b.void(),
                    &[arguments[0], arguments[1], length, to, from],
                ),
                _ => self.hook(
                    Hook::Fill,
                    b.void(),
                    &[arguments[0], b.to_word(arguments[1]), length, sites[0]],
                ),
            };
            return Lowered::Removed;
        }
        if let Some(register) = name.strip_prefix("llvm.nvvm.read.ptx.sreg.") {
            return self.special_register(call, register);
        }
        if let Some(operation) = meeting(name) {
            return self.meet(call, operation);
        }
        if let Some(space) = name.strip_prefix("llvm.nvvm.isspacep.") {
            let spaces = [("global", 1), ("shared", 3), ("const", 4), ("local", 5)];
            return match spaces.iter().find(|known| known.0 == space) {
                Some(&(_, number)) => {
                    self.ask(call, Hook::InSpace, &[arguments[0], b.word(number)])
                }
                None => Lowered::Unsupported,
            };
        }
        // The host's fast instruction selector knows `select` but not these.
        let extremes = [
            ("llvm.smin.", Predicate::LLVMIntSLT),
            ("llvm.smax.", Predicate::LLVMIntSGT),
            ("llvm.umin.", Predicate::LLVMIntULT),
            ("llvm.umax.", Predicate::LLVMIntUGT),
        ];
        if let Some(&(_, predicate)) = extremes.iter().find(|known| name.starts_with(known.0)) {
            let first = b.compare(predicate, arguments[0], arguments[1]);
            return Lowered::Replaced(b.select(first, arguments[0], arguments[1]));
        }
        match name {
            "llvm.assume" => {
                let broken = b.binary(Opcode::LLVMXor, arguments[0], b.int(1).constant(1));
                self.forbid(broken, Kind::Undefined, "an assumption is false", call);
                Lowered::Removed
            }
            "_Z13get_global_idj" if arguments[0].as_int() == Some(0) => self.ask(
                call,
                Hook::Register,
                &[b.word(Register::GlobalThread as u64)],
            ),
            "vprintf" => self.ask(call, Hook::Print, &[]),
            _ if name == "__assertfail" || call.callee().never_returns() => self.trap(),
            _ if starts(&["llvm.prefetch", "llvm.nvvm.prefetch"]) => self.prefetch(call),
            _ if starts(&NO_EFFECT) => Lowered::Removed,
            _ if starts(&["llvm.nvvm.", "__nv_"])
                && call.ty().float_bytes().is_some()
                && !name.contains("sync") =>
            {
                self.stand_in(call)
            }
            _ if name.starts_with("llvm.") && !starts(&UNWATCHED) => Lowered::Kept,
            _ => Lowered::Unsupported,
        }
    }

    /// Grids have one dimension, and blocks two.
    fn special_register(&self, call: Value, name: &str) -> Lowered {
        let register = match name {
            "tid.x" => Register::ThreadX,
            "tid.y" => Register::ThreadY,
            "ntid.x" => Register::BlockWidth,
            "ntid.y" => Register::BlockHeight,
            "ctaid.x" => Register::Block,
            "nctaid.x" => Register::GridSize,
            "laneid" => Register::Lane,
            "warpsize" => return Lowered::Replaced(call.ty().constant(32)),
            "tid.z" | "ctaid.y" | "ctaid.z" => {
                return Lowered::Replaced(call.ty().zero());
            }
            "ntid.z" | "nctaid.y" | "nctaid.z" => {
                return Lowered::Replaced(call.ty().constant(1));
            }
            _ => return Lowered::Unsupported,
        };
        self.ask(call, Hook::Register, &[self.builder.word(register as u64)])
    }
}
