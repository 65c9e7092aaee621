//! Whether a kernel may keep a pointer that it receives, which the host cannot see.
//!
//! One kernel can store an argument in device memory, and a later one load it from there.

use std::collections::HashSet;

use super::signature::POINTER_BYTES;
use crate::analysis::given::Slot;
use crate::llvm::{Flag, Function, Op, Value};

/// More values than this count as a capture.
const MAX_VALUES: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// Computed from the pointer.
    Derived,
    /// The address of local memory that holds the pointer, at this offset if it is known.
    Holder(Option<i64>),
}

type Use = (Value, Role);

pub fn may_keep(kernel: Function, slot: Slot) -> bool {
    let role = match kernel.by_value_type(slot.parameter) {
        Some(_) => Role::Holder(Some(slot.offset as i64)),
        None => Role::Derived,
    };
    let Some(&parameter) = kernel.parameters().get(slot.parameter) else {
        return true;
    };
    let (mut seen, mut pending) = (HashSet::new(), vec![(parameter, role)]);
    while let Some((value, role)) = pending.pop() {
        if !seen.insert((value, role)) {
            continue;
        }
        for user in value.users() {
            match consequences(value, role, user) {
                Some(next) if seen.len() < MAX_VALUES => pending.extend(next),
                _ => return true,
            }
        }
    }
    !kernel.has_final_body()
}

/// The values that a use passes the pointer on to; `None` if it may leave the thread.
fn consequences(value: Value, role: Role, user: Value) -> Option<Vec<Use>> {
    let module = user.function().module();
    Some(match (user.op(), role) {
        (Op::ICmp | Op::Br | Op::Switch, _) | (Op::Load, Role::Derived) => Vec::new(),
        (Op::Load, Role::Holder(offset)) => {
            let size = module.store_size(user.ty())? as i64;
            let overlaps = offset.is_none_or(|at| at < size && at > -(POINTER_BYTES as i64));
            Vec::from_iter(overlaps.then_some((user, Role::Derived)))
        }
        (Op::Store, _) if user.operand(0) != value => Vec::new(),
        (Op::Store, Role::Derived) => {
            let is_whole = module.store_size(value.ty()) == Some(POINTER_BYTES);
            vec![holder(user.operand(1), is_whole.then_some(0))?]
        }
        (Op::AtomicRmw | Op::CmpXchg, Role::Derived)
            if user.operands().skip(1).all(|v| v != value) =>
        {
            Vec::new()
        }
        (Op::Call, _) => return passed_to_call(value, role, user),
        (Op::Ret, _) => {
            let calls = user
                .function()
                .as_value()
                .users()
                .filter(|call| call.is_call());
            calls.map(|call| (call, role)).collect()
        }
        (Op::Gep, Role::Holder(offset)) => {
            let step = user
                .gep_offset(module)
                .filter(|(_, indices)| indices.is_empty());
            vec![(
                user,
                Role::Holder(
                    offset
                        .zip(step)
                        .map(|(at, (step, _))| at.wrapping_sub(step)),
                ),
            )]
        }
        (Op::AddrSpaceCast, _) => vec![(user, role)],
        (Op::Phi | Op::Select, Role::Holder(_)) => vec![(user, Role::Holder(None))],
        (_, Role::Derived) if !user.has(Flag::Writes) && !user.is_terminator() => {
            vec![(user, role)]
        }
        _ => return None,
    })
}

/// The local variable that `address` points into, once the pointer is stored `offset` bytes on.
fn holder(mut address: Value, mut offset: Option<i64>) -> Option<Use> {
    while address.is_instruction() && matches!(address.op(), Op::Gep | Op::AddrSpaceCast) {
        if address.op() == Op::Gep {
            let (step, indices) = address.gep_offset(address.function().module())?;
            offset = offset
                .filter(|_| indices.is_empty())
                .map(|at| at.wrapping_add(step));
        }
        address = address.operand(0);
    }
    (address.op() == Op::Alloca).then_some((address, Role::Holder(offset)))
}

fn passed_to_call(value: Value, role: Role, call: Value) -> Option<Vec<Use>> {
    let (callee, arguments) = (call.callee()?, call.call_arguments());
    let Some(intrinsic) = call.intrinsic() else {
        let parameters = callee.parameters();
        if !callee.has_final_body() || arguments.len() != parameters.len() {
            return None;
        }
        let receivers = arguments.into_iter().zip(parameters);
        let receivers = receivers.filter(|&(argument, _)| argument == value);
        return Some(receivers.map(|(_, parameter)| (parameter, role)).collect());
    };
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| intrinsic.starts_with(prefix));
    let is_copy = is(&["llvm.memcpy", "llvm.memmove"]);
    let only_accesses = is(&[
        "llvm.lifetime",
        "llvm.assume",
        "llvm.memset",
        "llvm.prefetch",
    ]);
    let is_address = value.ty().is_pointer();
    match role {
        Role::Holder(offset) if is_copy && arguments[1] == value => {
            Some(vec![holder(arguments[0], offset)?])
        }
        _ if is_address && (is_copy || only_accesses) => Some(Vec::new()),
        Role::Derived if is_address && is(&["llvm.nvvm.ldg", "llvm.nvvm.ldu"]) => Some(Vec::new()),
        Role::Derived if is(&["llvm.assume"]) => Some(Vec::new()),
        Role::Derived if !call.has(Flag::Reads) && !call.has(Flag::Writes) => {
            Some(vec![(call, role)])
        }
        _ => None,
    }
}
