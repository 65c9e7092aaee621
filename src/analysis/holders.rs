//! Private memory whose every use is in sight: local variables and by-value parameters.
//!
//! A pointer that is kept in such a place has not escaped.

use std::collections::{BTreeSet, HashMap};

use crate::llvm::{Function, Op, Type, Value};

/// A position inside a holder.
#[derive(Clone, Copy)]
pub struct Inside {
    /// The alloca or by-value parameter.
    pub holder: Value,
    pub offset: Option<i64>,
}

#[derive(Default)]
pub struct Holders {
    inside: HashMap<Value, Inside>,
    written: HashMap<Value, bool>,
    /// The offsets at which something that may be an address is loaded or stored; `None` for any.
    addresses: HashMap<Value, BTreeSet<Option<i64>>>,
}

const ADDRESS_BYTES: i64 = 8;

/// Whether this type is a number that is too narrow for an address, or is made for arithmetic.
fn is_plain_number(ty: Type) -> bool {
    ty.is_float() || ty.integer_bits().is_some_and(|bits| bits < 64)
}

/// Whether this is a `memcpy` or `memmove`.
pub fn is_copy(instruction: Value) -> bool {
    instruction
        .intrinsic()
        .is_some_and(|name| name.starts_with("llvm.memcpy.") || name.starts_with("llvm.memmove."))
}

fn is_passed_by_value(call: Value, pointer: Value) -> bool {
    call.callee().is_some_and(|callee| {
        let arguments = call.call_arguments();
        let parameters = callee.parameters().len();
        let mut positions = (0..arguments.len()).filter(|&index| arguments[index] == pointer);
        positions.all(|index| index < parameters && callee.by_value_type(index).is_some())
    })
}

impl Holders {
    pub fn find(function: Function) -> Holders {
        let parameters = function.parameters().into_iter().enumerate();
        let by_value = parameters.filter(|&(index, _)| function.by_value_type(index).is_some());
        let allocas = function
            .instructions()
            .filter(|instruction| instruction.op() == Op::Alloca);
        let mut holders = Holders::default();
        for holder in by_value.map(|(_, parameter)| parameter).chain(allocas) {
            holders.admit(function, holder);
        }
        holders
    }

    /// Records `holder`, unless its address goes anywhere that is not followed here.
    fn admit(&mut self, function: Function, holder: Value) -> Option<()> {
        let mut found = vec![(holder, Some(0))];
        let (mut written, mut addresses) = (false, BTreeSet::new());
        let mut next = 0;
        while let Some(&(pointer, offset)) = found.get(next) {
            next += 1;
            for user in pointer.users() {
                let is_lifetime = || {
                    user.intrinsic()
                        .is_some_and(|name| name.starts_with("llvm.lifetime."))
                };
                if user.address().is_some() && !is_plain_number(user.accessed_type()) {
                    let bytes = function.module().store_size(user.accessed_type());
                    let offset = offset.filter(|_| bytes <= Some(ADDRESS_BYTES as u64));
                    addresses.insert(offset);
                }
                match user.op() {
                    Op::Load => {}
                    Op::Store if user.operand(0) != pointer => written = true,
                    Op::AddrSpaceCast | Op::BitCast if user.ty().is_pointer() => {
                        found.push((user, offset))
                    }
                    Op::Gep => {
                        let (constant, variable) = user.gep_offset(function.module())?;
                        let known = offset.filter(|_| variable.is_empty());
                        found.push((user, known.map(|offset: i64| offset.wrapping_add(constant))));
                    }
                    Op::Call if is_copy(user) => written |= user.operand(0) == pointer,
                    Op::Call if is_lifetime() || is_passed_by_value(user, pointer) => {}
                    _ => return None,
                }
            }
        }
        self.inside.extend(
            found
                .into_iter()
                .map(|(pointer, offset)| (pointer, Inside { holder, offset })),
        );
        self.written.insert(holder, written);
        self.addresses.insert(holder, addresses);
        Some(())
    }

    pub fn inside(&self, pointer: Value) -> Option<Inside> {
        self.inside.get(&pointer).copied()
    }

    /// Whether a load or store of a number in a holder may move an address, or a piece of one. It
    /// does not if the holder declares just such a number there, and nothing treats it otherwise.
    pub(crate) fn may_move_address(&self, access: Value) -> bool {
        let (function, ty) = (access.function(), access.accessed_type());
        let is_declared_number = || {
            let Inside { holder, offset } = self.inside(access.address()?)?;
            let (offset, module) = (offset.filter(|_| is_plain_number(ty))?, function.module());
            let whole = holder.allocated_type().or_else(|| {
                let mut parameters = function.parameters().into_iter();
                function.by_value_type(parameters.position(|each| each == holder)?)
            })?;
            let end = offset.checked_add(module.store_size(ty)? as i64)?;
            let addresses = &self.addresses[&holder];
            let mut overlapping =
                addresses.range(Some(offset.checked_sub(ADDRESS_BYTES - 1)?)..Some(end));
            // Bytes are what unions and buffers are made of.
            let is_number = module.scalar_at(whole, offset.try_into().ok()?)? == ty
                && ty.integer_bits() != Some(8)
                && !addresses.contains(&None)
                && overlapping.next().is_none();
            Some(is_number)
        };
        self.inside(access.address().expect("it is an access"))
            .is_some()
            && !ty.is_pointer()
            && is_declared_number() != Some(true)
    }

    /// Whether `pointer` is into a by-value parameter that keeps the value it was passed.
    pub fn is_unchanged_parameter(&self, pointer: Value) -> bool {
        self.inside(pointer)
            .is_some_and(|at| at.holder.is_argument() && !self.written[&at.holder])
    }
}
