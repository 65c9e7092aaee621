//! The host functions that stand for kernels. A stub's address names its kernel in a launch.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::signature::POINTER_BYTES;
use super::trace::library::plain_name;
use crate::llvm::{Function, Module, Op, Type, Value};

const PREFIX: &str = "__device_stub__";

pub struct Stub {
    /// The kernel's name in the device module.
    pub kernel: String,
    /// `None` if the body is missing or not understood. A parameter has no type if the stub gets
    /// it indirectly.
    pub parameters: Option<Vec<Option<Type>>>,
}

pub fn find(module: Module) -> IndexMap<Function, Stub> {
    let registrar = module.function("__cudaRegisterFunction").into_iter();
    let registered: IndexMap<Function, String> = registrar
        .flat_map(|registrar| registrar.as_value().users())
        .filter_map(|call| match call.call_arguments()[..] {
            [_, stub, name, ..] => Some((stub.as_function()?, name.initializer()?.as_text()?)),
            _ => None,
        })
        .collect();
    let stub = |function: Function| {
        let name = registered.get(&function).cloned();
        let kernel = name.or_else(|| kernel_name(&function.name()))?;
        let parameters = parameter_types(function);
        Some((function, Stub { kernel, parameters }))
    };
    module.functions().filter_map(stub).collect()
}

/// Takes the stub's prefix out of a plain or mangled name.
pub fn kernel_name(stub: &str) -> Option<String> {
    // llvm-link numbers the internal symbols that collide.
    let stub = stub.split('.').next()?;
    if let Some(plain) = stub.strip_prefix(PREFIX) {
        return Some(plain.to_owned());
    }
    let mut rest = stub.strip_prefix("_Z")?;
    loop {
        // Each enclosing name follows its length, and may end in digits itself.
        rest = rest.trim_start_matches(['N', 'L', 'B']);
        let name = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let length: usize = rest[..rest.len() - name.len()].parse().ok()?;
        if let Some(tail) = name.strip_prefix(PREFIX) {
            let head = &stub[..stub.len() - rest.len()];
            return Some(format!("{head}{}{tail}", length.checked_sub(PREFIX.len())?));
        }
        rest = name.get(length..)?;
    }
}

/// Reads the types from the array of argument addresses that the stub launches with.
fn parameter_types(stub: Function) -> Option<Vec<Option<Type>>> {
    let is_launch = |call: &Value| {
        let callee = call.callee().map(Function::name);
        callee.is_some_and(|name| plain_name(&name) == "cudaLaunchKernel")
    };
    let [_, .., array, _, _] = stub.instructions().find(is_launch)?.call_arguments()[..] else {
        return None;
    };
    let parameters: HashMap<Value, usize> = stub.parameters().into_iter().zip(0..).collect();
    let mut types = BTreeMap::new();
    for store in stub.instructions().filter(|at| at.op() == Op::Store) {
        let (mut base, mut offset) = (store.operand(1), 0);
        while let Some((constant, indices)) = base.gep_offset(stub.module()) {
            indices.is_empty().then_some(())?;
            (base, offset) = (base.operand(0), offset + constant);
        }
        if base == array {
            let argument = store.operand(0);
            let ty = match parameters.get(&argument) {
                Some(&index) => stub.by_value_type(index),
                None => Some(argument.allocated_type()?),
            };
            types.insert(offset, ty);
        }
    }
    let is_dense = (types.keys().zip(0..)).all(|(&at, index)| at == index * POINTER_BYTES as i64);
    let is_complete = array.op() == Op::Alloca && (!types.is_empty() || parameters.is_empty());
    (is_dense && is_complete).then(|| types.into_values().collect())
}

#[cfg(test)]
mod tests {
    use super::kernel_name;

    #[test]
    fn the_kernel_is_named_after_its_stub() {
        for (stub, kernel) in [
            ("__device_stub__add", "add"),
            ("_Z18__device_stub__addPfS_", "_Z3addPfS_"),
            ("_ZL18__device_stub__addPf.12", "_ZL3addPf"),
            ("_ZN3ns118__device_stub__addIfEEvPT_", "_ZN3ns13addIfEEvPT_"),
            (
                "_ZN12_GLOBAL__N_116__device_stub__kEPf",
                "_ZN12_GLOBAL__N_11kEPf",
            ),
        ] {
            assert_eq!(kernel_name(stub).as_deref(), Some(kernel));
        }
    }

    #[test]
    fn other_functions_are_no_stubs() {
        for name in [
            "main",
            "_Z3addPf",
            "_Z99add",
            "_Z3runIXadL_Z16__device_stub__kvEEEvv",
        ] {
            assert_eq!(kernel_name(name), None, "{name}");
        }
    }
}
