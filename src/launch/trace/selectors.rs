//! Integers that choose between allocations, such as `src` and `dst` in `k(buf[src], buf[dst])`.
//!
//! States in which a selector differs are kept apart, which also unrolls short loops over arrays
//! of pointers. The choice of selectors affects only precision and cost.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::objects::Kind;
use super::state::State;
use super::word::Word;
use super::{Tracer, work};
use crate::llvm::{Op, Value};

/// The most values that one search for sources visits.
const MAX_SOURCES: usize = 200;

#[derive(Default)]
pub struct Selectors {
    visited: HashSet<Value>,
    /// Registers, at offset zero, and cells of the objects that a site makes.
    places: IndexSet<(Value, i64)>,
}

impl Selectors {
    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn is_place(&self, site: Value, offset: i64) -> bool {
        self.places.contains(&(site, offset))
    }

    /// Makes selectors of the integers that a value is computed from.
    pub fn add_sources(&mut self, value: Value) {
        let (mut pending, limit) = (vec![value], self.visited.len() + MAX_SOURCES);
        while let Some(value) = pending.pop().filter(|_| work::is_left()) {
            work::spend(work::ENTRY);
            let is_variable = value.is_instruction() || value.is_argument();
            if !is_variable || self.visited.len() >= limit || !self.visited.insert(value) {
                continue;
            }
            if value.ty().integer_bits().is_some() {
                self.places.insert((value, 0));
            }
            pending.extend(sources(value));
        }
    }
}

fn sources(value: Value) -> Vec<Value> {
    let visit = |_: &Value| work::spend(work::ENTRY);
    if value.is_argument() {
        let function = value.function();
        let index = (function.parameters().into_iter().inspect(visit)).position(|own| own == value);
        let calls = function.as_value().users().inspect(visit);
        let calls = calls.filter(|call| call.callee() == Some(function));
        return calls
            .filter_map(|call| call.operands().nth(index?))
            .collect();
    }
    if let Some(callee) = value.callee() {
        let returns = callee
            .blocks()
            .map(|block| block.terminator())
            .inspect(visit);
        let returns = returns.filter(|end| end.op() == Op::Ret);
        return returns.flat_map(Value::operands).collect();
    }
    if value.op() == Op::Load && !value.operand(0).is_null() {
        let address = value.operand(0);
        if address.is_instruction() || address.is_global_variable() {
            let users = address.users().inspect(visit);
            let stores = users.filter(|user| user.op() == Op::Store && user.operand(1) == address);
            return stores.map(|store| store.operand(0)).collect();
        }
    }
    value.operands().collect()
}

impl Tracer<'_> {
    /// Notes an access that would gain from knowing its offset.
    pub(super) fn note_access(&mut self, pointer: Value, address: &Word) {
        let is_blurred = address.targets.iter().any(|&(id, offset)| {
            let object = &self.objects[id];
            offset.exact().is_none()
                && object.leads_to_device
                && object.kind != Kind::Device
                && object.escaped.is_none()
        });
        if is_blurred && !self.is_void {
            self.selectors.add_sources(pointer);
        }
    }

    /// The memory that a selector is loaded from is a selector too.
    pub(super) fn note_load(&mut self, load: Value, address: &Word) {
        if self.selectors.is_place(load, 0)
            && let Some((id, offset)) = address.only_target()
        {
            self.selectors
                .places
                .insert((self.objects[id].site, offset));
        }
    }

    /// The known values of the current call's selectors, which tell loop iterations apart.
    pub(super) fn iteration(&mut self, state: &State) -> Vec<(usize, i64)> {
        work::spend(work::ITEM + self.selectors.count() * 2 * work::ENTRY);
        let context = self.frames.last().map(|frame| frame.context);
        let known = |(index, &(site, offset)): (usize, &(Value, i64))| {
            let local = || {
                state
                    .memory
                    .contents
                    .get(&self.objects.find(context, site)?)
            };
            let bytes = state.registers.get(&site).or_else(|| Some(&**local()?))?;
            let cells = bytes.cells();
            let at = cells
                .binary_search_by_key(&offset, |cell| cell.start)
                .ok()?;
            Some((index, cells[at].word.as_number().exact()?))
        };
        self.selectors
            .places
            .iter()
            .enumerate()
            .filter_map(known)
            .collect()
    }
}
