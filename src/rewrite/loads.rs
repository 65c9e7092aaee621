//! Tags single loads, and gives them cache hints.
//!
//! llc heeds a tag only in address space 1, so the pointer is cast there. A hint becomes inline assembly.

use super::bytes::join;
use crate::llvm::{Builder, Op, Type, Value, space};
use crate::plan::legality::hints::Hint;

pub fn as_global(builder: &Builder, pointer: Value) -> Value {
    let global = builder.module.pointer_type(space::GLOBAL);
    if pointer.op() == Op::AddrSpaceCast && pointer.operand(0).ty() == global {
        return pointer.operand(0);
    }
    builder.cast(Op::AddrSpaceCast, pointer, global)
}

/// Tags a load from global memory.
pub fn tag(load: Value) {
    load.set_operand(0, as_global(&Builder::before(load), load.operand(0)));
    load.mark("invariant.load");
}

/// A load with a hint, if there is one and the type is whole, aligned words.
pub fn hinted(
    builder: &Builder,
    ty: Type,
    pointer: Value,
    alignment: u64,
    is_invariant: bool,
    hint: Hint,
) -> Option<Value> {
    let words = hint
        .words(builder.module, ty, alignment)
        .filter(|_| pointer.ty().address_space() == Some(space::GLOBAL))?;
    let word = builder.module.integer_type(32);
    let outputs: Vec<String> = (0..words).map(|index| format!("${index}")).collect();
    let (shape, result, outputs) = match words {
        1 => (String::new(), word, outputs.concat()),
        _ => (
            format!(".v{words}"),
            word.repeated(words),
            format!("{{{}}}", outputs.join(",")),
        ),
    };
    let text = format!(
        "ld.global{}{}{shape}.b32 {outputs}, [${words}];",
        if is_invariant { ".nc" } else { "" },
        hint.qualifiers()
    );
    let loaded = builder.assembly(
        &text,
        &("=r,".repeat(words as usize) + "l"),
        result,
        &[pointer],
    );
    Some(builder.cast(
        Op::BitCast,
        join(builder, &super::bytes::split(builder, loaded, words)),
        ty,
    ))
}

/// Replaces a load from global memory by one with a hint that suits its type.
pub fn add_hint(load: Value, hint: Hint) {
    let builder = Builder::before(load);
    let (pointer, is_invariant) = (as_global(&builder, load.operand(0)), load.is_tagged());
    if let Some(replacement) = hinted(
        &builder,
        load.ty(),
        pointer,
        load.alignment(),
        is_invariant,
        hint,
    ) {
        load.replace_uses_with(replacement);
        load.erase();
    }
}

/// Has L2 fetch the line at an address in global memory.
pub(super) fn prefetch(builder: &Builder, pointer: Value) {
    builder.assembly(
        "prefetch.global.L2 [$0];",
        "l",
        builder.module.void_type(),
        &[pointer],
    );
}
