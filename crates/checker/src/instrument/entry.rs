//! A uniform way into any kernel: a function that takes one 64-bit word for each scalar.

use crate::llvm::{Builder, Opcode, Type, Value};
use crate::program::Slot;

fn passed_type(parameter: Value) -> Type {
    parameter.byval_type().unwrap_or(parameter.ty())
}

fn leaves(ty: Type) -> Vec<Type> {
    ty.members().map_or(vec![ty], |members| {
        members.into_iter().flat_map(leaves).collect()
    })
}

fn becomes_pointer(value: Value) -> bool {
    value
        .users()
        .iter()
        .any(|user| user.is(Opcode::LLVMIntToPtr))
}

pub fn slots(kernel: Value) -> Vec<Slot> {
    let mut slots = vec![];
    for parameter in kernel.parameters() {
        let (ty, first) = (passed_type(parameter), slots.len());
        slots.extend(leaves(ty).into_iter().map(|leaf| Slot {
            is_pointer: leaf.is_pointer(),
            float_bytes: leaf.float_bytes(),
            ..Slot::default()
        }));
        if let Some(members) = ty.members() {
            for user in parameter.users() {
                if user.is(Opcode::LLVMExtractValue) && becomes_pointer(user) {
                    let earlier: usize = members[..user.member_index()]
                        .iter()
                        .map(|&ty| leaves(ty).len())
                        .sum();
                    slots[first + earlier].is_pointer = true;
                }
            }
        } else if parameter.byval_type().is_none() {
            let slot = &mut slots[first];
            slot.is_pointer |= becomes_pointer(parameter);
            slot.alignment = parameter.attribute_value("align").unwrap_or(1);
            slot.dereferenceable = parameter.attribute_value("dereferenceable").unwrap_or(0);
            slot.noalias = parameter.has_attribute("noalias");
        }
    }
    slots
}

pub fn build(b: &Builder, kernel: Value, name: &str) {
    let entry = b
        .module
        .add_function(name, b.void().function(&[b.pointer()]));
    b.at_end(entry.append_block("entry"));
    let mut unpacker = Unpacker {
        b,
        words: entry.parameters()[0],
        used: 0,
    };
    let arguments: Vec<_> = kernel
        .parameters()
        .into_iter()
        .map(|parameter| unpacker.argument(parameter))
        .collect();
    b.call(kernel.value_type(), kernel, &arguments);
    b.ret();
}

struct Unpacker<'b> {
    b: &'b Builder<'b>,
    words: Value,
    used: u64,
}

impl Unpacker<'_> {
    fn scalar(&mut self, ty: Type) -> Value {
        let (b, word) = (self.b, self.b.int(64));
        self.used += 1;
        if b.module.store_size(ty) > 8 {
            return ty.zero();
        }
        b.word_as(
            b.load(word, b.element(word, self.words, &[self.used - 1])),
            ty,
        )
    }

    fn fill(&mut self, ty: Type, address: Value) {
        let Some(members) = ty.members() else {
            return self.b.store(self.scalar(ty), address);
        };
        for (index, member) in members.into_iter().enumerate() {
            self.fill(member, self.b.element(ty, address, &[0, index as u64]));
        }
    }

    fn argument(&mut self, parameter: Value) -> Value {
        let (b, ty, byval) = (
            self.b,
            passed_type(parameter),
            parameter.byval_type().is_some(),
        );
        if !byval && ty.members().is_none() {
            return self.scalar(ty);
        }
        let copy = b.alloca(ty);
        self.fill(ty, copy);
        if byval {
            b.word_as(b.to_word(copy), parameter.ty())
        } else {
            b.load(ty, copy)
        }
    }
}
