//! Computes, beside each scalar that could be poison, a flag that says whether it is.
//!
//! Hardware gives an overflowing `add nsw` a value, so without this a guard that branches on
//! poison would pass, and so would a launch that the original has no meaning for. Floats, vectors,
//! and values read from memory count as clean, and `inbounds` is not checked.

use crate::llvm::{Builder, Opcode, Opcode::*, Predicate::*, Value};
use std::collections::{HashMap, HashSet};

/// An `i1` that is true for poison; `None` if the value never is.
type Flag = Option<Value>;

pub struct Poison<'b> {
    b: &'b Builder<'b>,
    enabled: bool,
    suspects: HashSet<Value>,
    flags: HashMap<Value, Flag>,
}

/// Poison, or a condition that was never set: a branch on either is undefined.
fn is_indeterminate(value: Value) -> bool {
    value.is_poison() || value.is_undefined() && value.ty().is_int() && value.ty().bits() == 1
}

fn is_pure_intrinsic(call: Value) -> bool {
    let name = call.callee().name();
    let family = name
        .strip_prefix("llvm.")
        .and_then(|rest| rest.split('.').next());
    matches!(
        family,
        Some(
            "smin"
                | "smax"
                | "umin"
                | "umax"
                | "abs"
                | "fshl"
                | "fshr"
                | "usub"
                | "uadd"
                | "ptrmask"
        )
    )
}

/// Whether poison in an operand can reach the result.
fn propagates(instruction: Value) -> bool {
    (instruction.ty().is_int() || instruction.ty().is_pointer())
        && match instruction.opcode() {
            Some(LLVMCall) => is_pure_intrinsic(instruction),
            Some(
                LLVMFreeze | LLVMLoad | LLVMAtomicRMW | LLVMAlloca | LLVMExtractValue
                | LLVMExtractElement | LLVMFCmp,
            ) => false,
            _ => true,
        }
}

fn shift_may_overflow(shift: Value) -> bool {
    !shift
        .operand(1)
        .as_int()
        .is_some_and(|by| (0..i64::from(shift.ty().bits())).contains(&by))
}

/// Whether the instruction can make poison from clean operands.
fn creates(instruction: Value) -> bool {
    match instruction.opcode() {
        Some(LLVMAdd | LLVMSub | LLVMMul | LLVMTrunc) => {
            instruction.is_nsw() || instruction.is_nuw()
        }
        Some(LLVMShl) => {
            instruction.is_nsw() || instruction.is_nuw() || shift_may_overflow(instruction)
        }
        Some(LLVMLShr | LLVMAShr) => instruction.is_exact() || shift_may_overflow(instruction),
        Some(LLVMUDiv | LLVMSDiv) => instruction.is_exact(),
        Some(LLVMOr) => instruction.is_disjoint(),
        Some(LLVMZExt) => instruction.is_nneg(),
        Some(LLVMICmp) => instruction.is_same_sign() && instruction.operand(0).ty().is_int(),
        Some(LLVMGetElementPtr) => {
            instruction.is_nuw_address()
                && instruction.operands()[1..]
                    .iter()
                    .any(|index| index.as_int().is_none_or(|by| by < 0))
        }
        _ => false,
    }
}

impl<'b> Poison<'b> {
    pub fn new(b: &'b Builder<'b>, instructions: &[Value]) -> Self {
        let is_source = |&i: &Value| {
            propagates(i) && (creates(i) || i.operands().iter().any(|&o| is_indeterminate(o)))
        };
        let mut pending: Vec<_> = instructions.iter().copied().filter(is_source).collect();
        let mut suspects = HashSet::new();
        while let Some(value) = pending.pop() {
            if suspects.insert(value) {
                pending.extend(value.users().into_iter().filter(|&user| propagates(user)));
            }
        }
        Self {
            b,
            enabled: !instructions.is_empty(),
            suspects,
            flags: HashMap::new(),
        }
    }

    /// Whether the instruction is given poison that it must not see, or would hide from us.
    pub fn misuse(&mut self, instruction: Value) -> Flag {
        let operands = match instruction.opcode().filter(|_| self.enabled)? {
            LLVMBr | LLVMSwitch => vec![instruction.operand(0)],
            LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMRet => {
                instruction.operands()
            }
            LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem => vec![instruction.operand(1)],
            // A prefetch may name any address, and `with.overflow` may be speculated.
            LLVMCall if is_pure_intrinsic(instruction) || Self::tolerates_poison(instruction) => {
                vec![]
            }
            LLVMCall => instruction.arguments(),
            _ => vec![],
        };
        // Passes put literal poison in place of arguments and results that nothing reads.
        let is_branch = instruction.is(LLVMBr) || instruction.is(LLVMSwitch);
        let flags: Vec<_> = operands
            .into_iter()
            .filter(|o| is_branch || !o.is_constant())
            .map(|o| self.flag(o))
            .collect();
        self.b.before(instruction);
        self.any(flags)
    }

    fn tolerates_poison(call: Value) -> bool {
        let callee = call.callee();
        if callee.is_asm() {
            return callee.asm_text().starts_with("prefetch");
        }
        let name = callee.name();
        name.starts_with("llvm.")
            && !["llvm.mem", "llvm.assume", "llvm.nvvm.vote"]
                .iter()
                .any(|start| name.starts_with(start))
    }

    fn any(&self, flags: impl IntoIterator<Item = Flag>) -> Flag {
        let mut distinct: Vec<_> = flags.into_iter().flatten().collect();
        distinct.dedup();
        distinct
            .into_iter()
            .reduce(|left, right| self.b.binary(LLVMOr, left, right))
    }

    fn flag(&mut self, value: Value) -> Flag {
        let (b, bit) = (self.b, self.b.int(1));
        if is_indeterminate(value) {
            return Some(bit.constant(1));
        }
        if !self.suspects.contains(&value) {
            return None;
        }
        if let Some(&known) = self.flags.get(&value) {
            return known;
        }
        if value.is(LLVMPHI) {
            b.before(value);
            let merged = b.phi(bit);
            self.flags.insert(value, Some(merged));
            for (incoming, block) in value.incoming() {
                merged.add_incoming(self.flag(incoming).unwrap_or(bit.zero()), block);
            }
            return Some(merged);
        }
        let operands = value.operands();
        let mut flags: Vec<_> = operands
            .iter()
            .map(|&o| if o == value { None } else { self.flag(o) })
            .collect();
        // Reaching this value again through a phi has already finished the job.
        if let Some(&known) = self.flags.get(&value) {
            return known;
        }
        b.before(value.next().expect("a terminator has no result"));
        if value.is(LLVMSelect) && (flags[1].is_some() || flags[2].is_some()) {
            let [yes, no] = [flags[1], flags[2]].map(|flag| flag.unwrap_or(bit.zero()));
            flags = vec![flags[0], Some(b.select(operands[0], yes, no))];
        }
        if creates(value) {
            flags.extend(self.broken_promises(value));
        }
        let flag = self.any(flags);
        self.flags.insert(value, flag);
        flag
    }

    fn broken_promises(&self, value: Value) -> Vec<Flag> {
        let (b, left) = (self.b, value.operand(0));
        let right = || value.operand(1);
        let differs = |one, other| b.compare(LLVMIntNE, one, other);
        let negative = |number: Value| b.compare(LLVMIntSLT, number, number.ty().zero());
        let wraps = |operation: &str| {
            let overflow = |sign| {
                b.extract(
                    b.intrinsic(
                        &format!("llvm.{sign}{operation}.with.overflow"),
                        &[left, right()],
                    ),
                    1,
                )
            };
            vec![
                value.is_nsw().then(|| overflow('s')),
                value.is_nuw().then(|| overflow('u')),
            ]
        };
        let undone_by = |inverse: Opcode| differs(b.binary(inverse, value, right()), left);
        let extended_by = |cast: Opcode| differs(b.cast(cast, value, left.ty()), left);
        let too_far = || {
            shift_may_overflow(value).then(|| {
                b.compare(
                    LLVMIntUGE,
                    right(),
                    value.ty().constant(value.ty().bits().into()),
                )
            })
        };
        match value.opcode() {
            Some(LLVMAdd) => wraps("add"),
            Some(LLVMSub) => wraps("sub"),
            Some(LLVMMul) => wraps("mul"),
            Some(LLVMTrunc) => vec![
                value.is_nsw().then(|| extended_by(LLVMSExt)),
                value.is_nuw().then(|| extended_by(LLVMZExt)),
            ],
            Some(LLVMShl) => vec![
                too_far(),
                value.is_nsw().then(|| undone_by(LLVMAShr)),
                value.is_nuw().then(|| undone_by(LLVMLShr)),
            ],
            Some(LLVMLShr | LLVMAShr) => {
                vec![too_far(), value.is_exact().then(|| undone_by(LLVMShl))]
            }
            Some(LLVMUDiv | LLVMSDiv) => vec![Some(undone_by(LLVMMul))],
            Some(LLVMOr) => vec![Some(differs(
                b.binary(LLVMAnd, left, right()),
                value.ty().zero(),
            ))],
            Some(LLVMZExt) => vec![Some(negative(left))],
            Some(LLVMICmp) => vec![Some(negative(b.binary(LLVMXor, left, right())))],
            Some(LLVMGetElementPtr) => vec![Some(b.compare(LLVMIntULT, value, left))],
            _ => vec![],
        }
    }
}
