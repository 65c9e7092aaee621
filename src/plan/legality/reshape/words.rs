//! When other ways to load a word may become one plain load, which the planner can move and widen.
//!
//! Bytes from adjacent addresses that are only shifted together are the word at the lowest of them,
//! perhaps with its bytes swapped. One load in the place of the first gets the same bytes if the others
//! are sure to follow, with no write before them. It states no more alignment than that byte did.
//!
//! `ld.global.nc` in assembly, which is `__ldg` for 16-bit floats, claims what a tag does.

use std::collections::HashSet;

use crate::analysis::aliasing::Memory;
use crate::analysis::assembly;
use crate::analysis::atoms::Atoms;
use crate::analysis::linear::{Linear, Scope};
use crate::llvm::{Flag, Op, Value, space};

/// Eight bytes take at most this many shifts, extensions and ors in a row.
const MAX_DEPTH: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// What puts the bytes together.
    pub result: Value,
    /// By address.
    pub loads: Vec<Value>,
    /// The number of the load that comes first.
    pub first: usize,
    pub is_big_endian: bool,
    /// The bits of the result below the word.
    pub shift: i64,
}

/// Adds the loaded bytes that `value` is made of, each with its place in bits.
fn collect(value: Value, depth: usize, found: &mut Vec<(Value, i64)>) -> Option<()> {
    let bits = value.ty().integer_bits()?;
    let is_private = depth == 0 || value.users().nth(1).is_none();
    (value.is_instruction() && is_private && depth < MAX_DEPTH && found.len() < 8).then_some(())?;
    let start = found.len();
    match value.op() {
        Op::Load if bits == 8 && value.is_plain_access() => found.push((value, 0)),
        Op::ZExt => collect(value.operand(0), depth + 1, found)?,
        Op::Or | Op::Add => {
            (value.operands()).try_for_each(|side| collect(side, depth + 1, found))?
        }
        Op::Shl => {
            let by = value.operand(1).as_integer();
            let by = by.filter(|by| (0..i64::from(bits)).contains(by))?;
            collect(value.operand(0), depth + 1, found)?;
            found[start..].iter_mut().for_each(|(_, at)| *at += by);
        }
        _ => return None,
    }
    let fits = |&(_, at): &(Value, i64)| at + 8 <= bits.into();
    found[start..].iter().all(fits).then_some(())
}

/// The bytes that an instruction puts together, if they are as many as a word has.
pub(crate) fn bytes_of(result: Value) -> Option<Vec<(Value, i64)>> {
    let mut found = Vec::new();
    matches!(result.op(), Op::Or | Op::Add).then_some(())?;
    collect(result, 0, &mut found)?;
    found.len().is_power_of_two().then_some(found)
}

pub(crate) fn find(memory: &Memory<'_>) -> Vec<Word> {
    let (mut atoms, mut linear) = (Atoms::default(), Linear::new(memory, Scope::Proved));
    let mut taken = HashSet::new();
    let of_result = |result: Value| {
        let mut bytes = bytes_of(result)?;
        bytes.sort_by_key(|&(_, place)| place);
        let (lowest, shift) = bytes[0];
        let origin = linear.address(&mut atoms, lowest.operand(0))?.poly;
        let mut distances = Vec::new();
        for (index, &(load, place)) in (0..).zip(&bytes) {
            let is_fit = place == shift + 8 * index
                && load.block() == lowest.block()
                && memory.may_be_global(load.operand(0))
                && !taken.contains(&load);
            is_fit.then_some(())?;
            let address = linear.address(&mut atoms, load.operand(0))?.poly;
            distances.push((&address - &origin).as_constant()?);
        }
        let steps = |step: i64| (0..).zip(&distances).all(|(at, &by)| by == at * step);
        let is_big_endian = [false, true][[1, -1].into_iter().position(steps)?];
        let mut loads = Vec::from_iter(bytes.into_iter().map(|(load, _)| load));
        if is_big_endian {
            loads.reverse();
        }
        let earlier = |load: Value| loads.iter().filter(|each| each.comes_before(load)).count();
        let first = loads.iter().position(|&load| earlier(load) == 0)?;
        let last = loads.iter().max_by_key(|&&load| earlier(load))?;
        let is_quiet = |&at: &Value| {
            let effect = memory.effect(at);
            effect.writes.is_empty() && !effect.pinned && !effect.may_stop
        };
        let passed = super::between(loads[first], *last)?;
        passed.iter().all(is_quiet).then_some(())?;
        taken.extend(loads.iter().copied());
        Some(Word {
            result,
            loads,
            first,
            is_big_endian,
            shift,
        })
    };
    // Backwards, so that a word comes before its halves.
    let instructions = Vec::from_iter(memory.flow.instructions());
    let backwards = instructions.into_iter().rev();
    backwards.filter_map(of_result).collect()
}

/// Whether a call is assembly that does nothing but load its result as invariant.
pub(crate) fn is_invariant_load(call: Value) -> bool {
    let is_one_load = |(text, is_volatile): (String, bool)| {
        let bits = assembly::invariant_load_bits(&text);
        !is_volatile && bits.is_some() && bits == call.ty().integer_bits()
    };
    let is_global = |pointer: Value| {
        let space = pointer.ty().address_space();
        matches!(space, Some(space::GENERIC | space::GLOBAL))
    };
    call.assembly().is_some_and(is_one_load)
        && !call.has(Flag::Writes)
        && matches!(call.call_arguments()[..], [pointer] if is_global(pointer))
}
