//! Reads off each access what it claims: size, alignment, invariance, provenance and type.

use super::place;
use super::type_tags::TypeTags;
use crate::llvm::{Module, Opcode, Type, Value};
use crate::program::Site;
use std::collections::HashSet;

pub fn pointer_operand(instruction: Value) -> Option<u32> {
    match instruction.opcode()? {
        Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => Some(0),
        Opcode::LLVMStore => Some(1),
        _ => None,
    }
}

/// Where an address may come from.
#[derive(Default)]
struct Origins {
    /// Pointer parameters of kernels.
    parameters: Vec<Value>,
    /// A variable, the stack, or a pointer that no parameter can have reached.
    other: bool,
    /// It could be anything.
    unknown: bool,
}

pub struct Sites<'m> {
    module: &'m Module,
    /// Whether a pointer read from memory could be a parameter that the module put there.
    stores_pointers: bool,
    noalias: Vec<Value>,
    type_tags: TypeTags,
}

impl<'m> Sites<'m> {
    pub fn new(module: &'m Module, instructions: &[Value]) -> Self {
        let stores_pointers = instructions.iter().any(|instruction| {
            instruction.is(Opcode::LLVMStore) && instruction.operand(0).ty().is_pointer()
        });
        let parameters = module.kernels().into_iter().flat_map(Value::parameters);
        let noalias = parameters
            .filter(|p| p.has_attribute("noalias") && p.byval_type().is_none())
            .collect();
        Self {
            module,
            stores_pointers,
            noalias,
            type_tags: TypeTags::new(instructions),
        }
    }

    /// The accesses that an instruction makes, reads first.
    pub fn describe(&self, instruction: Value) -> Vec<Site> {
        if instruction.is(Opcode::LLVMCall) {
            return self.describe_call(instruction);
        }
        let Some(index) = pointer_operand(instruction) else {
            return vec![];
        };
        let (is_load, is_store) = (
            instruction.is(Opcode::LLVMLoad),
            instruction.is(Opcode::LLVMStore),
        );
        let ty = if is_load {
            instruction.ty()
        } else {
            instruction.operand(1 - index).ty()
        };
        let mut site = self.site(instruction, instruction.operand(index), !is_store, !is_load);
        site.bytes = self.module.store_size(ty) as u32;
        site.width = self.widest_part(ty);
        site.alignment = instruction.alignment();
        site.volatile = instruction.is_volatile();
        site.synchronised = site.volatile || instruction.is_atomic();
        site.invariant |= instruction.metadata("invariant.load").is_some();
        site.loads_pointer = is_load && ty.is_pointer();
        site.float_bytes = ty.float_bytes();
        (site.type_tag, site.excluded_tags) = self.type_tags.bits(instruction);
        vec![site]
    }

    fn widest_part(&self, ty: Type) -> u32 {
        let Some(members) = ty.members() else {
            return self.module.store_size(ty) as u32;
        };
        let widths = members.into_iter().map(|member| self.widest_part(member));
        widths.max().unwrap_or(0)
    }

    fn describe_call(&self, call: Value) -> Vec<Site> {
        let (callee, arguments) = (call.callee(), call.arguments());
        if callee.is_asm() {
            return self
                .describe_asm(call, &callee.asm_text())
                .into_iter()
                .collect();
        }
        let name = callee.name();
        let block = |index: u32, writes: bool| Site {
            alignment: call.argument_alignment(index),
            ..self.site(call, call.operand(index), !writes, writes)
        };
        if name.starts_with("llvm.memcpy") || name.starts_with("llvm.memmove") {
            vec![block(1, false), block(0, true)]
        } else if name.starts_with("llvm.memset") {
            vec![block(0, true)]
        } else if callee.has_body() {
            let passed = callee
                .parameters()
                .into_iter()
                .zip(arguments.iter().copied());
            passed
                .filter(|(p, _)| p.byval_type().is_some())
                .map(|(_, source)| self.site(call, source, true, false))
                .collect()
        } else {
            vec![]
        }
    }

    /// An `ld.global` whose only operand is its address.
    fn describe_asm(&self, call: Value, text: &str) -> Option<Site> {
        let parts: Vec<_> = text.split_whitespace().next()?.split('.').collect();
        let &[address] = call.arguments().as_slice() else {
            return None;
        };
        if !parts.starts_with(&["ld", "global"])
            || !text.trim_end().ends_with("];")
            || text.contains('+')
        {
            return None;
        }
        let lanes = parts
            .iter()
            .find_map(|part| part.strip_prefix('v')?.parse().ok())
            .unwrap_or(1);
        let bytes = lanes * parts.last()?.get(1..)?.parse::<u32>().ok()? / 8;
        if call.ty().is_void() || self.module.store_size(call.ty()) != u64::from(bytes) {
            return None;
        }
        let site = self.site(call, address, true, false);
        Some(Site {
            bytes,
            width: bytes,
            alignment: bytes,
            address_space: 1,
            invariant: parts.contains(&"nc"),
            ..site
        })
    }

    fn site(&self, instruction: Value, address: Value, reads: bool, writes: bool) -> Site {
        let origins = self.origins(address);
        let only_parameters = !origins.other && !origins.unknown && !origins.parameters.is_empty();
        let all =
            |name| only_parameters && origins.parameters.iter().all(|p| p.has_attribute(name));
        let mut site = Site {
            reads,
            writes,
            alignment: 1,
            address_space: if address.ty().is_pointer() {
                address.ty().address_space()
            } else {
                0
            },
            // llc gives these loads `.nc` without any tag.
            invariant: !writes && all("noalias") && all("readonly"),
            breaks_readonly: writes && (all("readonly") || all("readnone")),
            place: place(instruction.block()),
            ..Site::default()
        };
        for parameter in self.noalias.iter().filter(|_| !origins.unknown) {
            let kernel = parameter.owner().0;
            let siblings = self
                .noalias
                .iter()
                .filter(|other| other.owner().0 == kernel);
            let bit = 1u16
                .checked_shl(siblings.take_while(|&other| other != parameter).count() as u32)
                .unwrap_or(0);
            // Bits are numbered within a kernel, so only that kernel's own accesses may set them.
            let in_kernel = instruction.block().function() == kernel
                || only_parameters && origins.parameters.iter().all(|p| p.owner().0 == kernel);
            if only_parameters && origins.parameters == [*parameter] {
                site.based_on |= bit;
            } else if in_kernel && !origins.parameters.contains(parameter) {
                site.unrelated_to |= bit;
            }
        }
        site
    }

    fn origins(&self, address: Value) -> Origins {
        use Opcode::*;
        let mut origins = Origins::default();
        let (mut pending, mut seen) = (vec![address], HashSet::new());
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            match value.opcode() {
                Some(
                    LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMFreeze | LLVMPtrToInt,
                ) => pending.push(value.operand(0)),
                Some(LLVMPHI) => pending.extend(value.operands()),
                Some(LLVMSelect) => pending.extend(&value.operands()[1..]),
                Some(LLVMAlloca) => origins.other = true,
                Some(LLVMLoad) if value.ty().is_pointer() && !self.stores_pointers => {
                    origins.other = true
                }
                Some(LLVMExtractValue)
                    if value.operand(0).is_argument() && value.operand(0).owner().0.is_kernel() =>
                {
                    origins.other = true
                }
                Some(LLVMCall) if value.callee().name().starts_with("llvm.ptrmask") => {
                    pending.push(value.operand(0))
                }
                Some(_) => origins.unknown = true,
                None if !value.is_argument() || value.byval_type().is_some() => {
                    origins.other = true
                }
                None => {
                    let (function, position) = value.owner();
                    if function.is_kernel() {
                        origins.parameters.push(value);
                    }
                    let calls = function
                        .users()
                        .into_iter()
                        .filter(|user| user.is(LLVMCall) && user.callee() == function);
                    pending.extend(calls.map(|call| call.operand(position as u32)));
                }
            }
        }
        origins
    }
}
