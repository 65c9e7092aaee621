//! Tags single loads, and gives them cache hints.
//!
//! A tag claims that the memory has one value during the launch, which the caller has shown. llc
//! heeds it only in address space 1, so a pointer known to be global is cast there. A hint has no
//! spelling in the IR and becomes inline assembly, which reads the same bytes.

use std::collections::HashSet;

use super::bytes::join;
use crate::llvm::{Block, Builder, Flag, Function, Op, Type, Value, space};
use crate::plan::hints::Hint;

pub fn as_global(builder: &Builder, pointer: Value) -> Value {
    let global = builder.module.pointer_type(space::GLOBAL);
    if pointer.op() == Op::AddrSpaceCast && pointer.operand(0).ty() == global {
        return pointer.operand(0);
    }
    builder.cast(Op::AddrSpaceCast, pointer, global)
}

/// On a load that llc makes `.nc` by itself, while the plugin works on its kernel.
pub(crate) const TAGGED_BY_LLC: &str = "ptx.tagged.by.llc";

fn is_tagged_by_llc(at: &Value) -> bool {
    at.op() == Op::Load && at.is_plain_access() && at.operand(0).is_read_only_argument()
}

/// Must precede every change to the kernel.
pub(crate) fn mark_tagged_by_llc(kernel: Function) {
    let loads = kernel.instructions().filter(is_tagged_by_llc);
    loads.for_each(|load| load.mark(TAGGED_BY_LLC));
}

/// Tags those loads that llc makes `.nc` by itself and that no write can precede. With nothing for
/// them to pass, the tag leaves the code as it was.
pub(crate) fn tag_before_writes(kernel: Function) {
    let mut passed = HashSet::new();
    let is_entered_once = |block: &Block| {
        block
            .predecessors()
            .iter()
            .all(|from| passed.contains(from))
            && passed.insert(*block)
    };
    let blocks = kernel
        .reverse_post_order()
        .into_iter()
        .take_while(is_entered_once);
    let early = blocks
        .flat_map(Block::instructions)
        .take_while(|at| !at.has(Flag::Writes));
    early
        .filter(is_tagged_by_llc)
        .for_each(|load| load.mark("invariant.load"));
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
    let (pointer, is_invariant) = (
        as_global(&builder, load.operand(0)),
        load.metadata("invariant.load").is_some(),
    );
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
