//! Decides which values a guard can know: those that have one value over all that it covers, and
//! that are defined before it or can be computed again there.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::aliasing::Memory;
use super::effects::{self, special_register};
use super::region::Region;
use super::rounding::is_fusable;
use crate::llvm::{Op, Type, Value};

/// Deeper expressions are given up, which bounds the recursion.
pub const MAX_DEPTH: usize = 96;

/// The instructions that a guard may compute again, each with the operands to use.
pub type Recipes = IndexMap<Value, Vec<Value>>;

/// What a guard covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    /// One execution of its region.
    Region,
    /// All that its thread does.
    Thread,
    /// All that the threads of its block do.
    Block,
}

pub struct Fixed<'m> {
    memory: &'m Memory<'m>,
    pub region: &'m Region,
    pub cover: Cover,
    /// Loads that may not be taken as fixed.
    banned: HashSet<Value>,
    known: HashMap<Value, Option<Value>>,
    /// The first instruction to compute each expression, so that unrolled copies share an atom.
    numbered: HashMap<(String, Type, Vec<Value>), Value>,
    pub recipes: Recipes,
    /// Loads of the region that are fixed only if none of its stores changes them.
    pub presumed: Vec<Value>,
}

impl<'m> Fixed<'m> {
    pub fn new(
        memory: &'m Memory<'m>,
        region: &'m Region,
        cover: Cover,
        banned: HashSet<Value>,
    ) -> Fixed<'m> {
        Fixed {
            memory,
            region,
            cover,
            banned,
            known: HashMap::new(),
            numbered: HashMap::new(),
            recipes: Recipes::new(),
            presumed: Vec::new(),
        }
    }

    /// The value that stands for `value` in the guard, if it is fixed.
    pub fn get(&mut self, value: Value) -> Option<Value> {
        self.search(value, 0)
    }

    fn search(&mut self, value: Value, depth: usize) -> Option<Value> {
        if !value.is_instruction() {
            return Some(value);
        }
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let found = if depth < MAX_DEPTH {
            self.decide(value, depth)
        } else {
            None
        };
        self.known.insert(value, found);
        found
    }

    fn decide(&mut self, value: Value, depth: usize) -> Option<Value> {
        let analyses = &self.memory.analyses;
        let point = self.region.guard_point();
        let is_before = self.region.position(value).is_none() && analyses.dominates(value, point);
        let home = analyses.loop_of(value.block());
        match self.cover {
            Cover::Region if is_before => return Some(value),
            Cover::Thread if is_before && home.is_none() => return Some(value),
            Cover::Region if value.op() == Op::Phi => {
                return self.search(*self.region.resolved.get(&value)?, depth + 1);
            }
            _ => {}
        }
        let is_in_sight = is_before && home.is_none_or(|home| home.contains(point.block()));
        let is_presumed = value.op() == Op::Load && !self.memory.is_constant(value.operand(0));
        if !self.is_repeatable(value, is_in_sight) {
            return None;
        }
        let operands: Vec<Value> = value
            .operands()
            .map(|operand| self.search(operand, depth + 1))
            .collect::<Option<_>>()?;
        if is_in_sight {
            return Some(value);
        }
        let key = self.expression(value).map(|(name, skip)| {
            (
                name,
                value.ty(),
                operands.iter().copied().take(skip).collect(),
            )
        });
        let first = key.as_ref().and_then(|key| self.numbered.get(key).copied());
        if first.is_none() && !value.is_speculatable() && !self.runs_unchanged(value, &operands) {
            return None;
        }
        if is_presumed {
            self.presumed.push(value);
        }
        if first.is_none() {
            self.numbered.extend(key.map(|key| (key, value)));
            self.recipes.insert(value, operands);
        }
        first.or(Some(value))
    }

    /// Whether equal operands give equal results, over all that the guard covers.
    fn is_repeatable(&self, value: Value, is_in_sight: bool) -> bool {
        match value.op() {
            Op::Load if !value.is_plain_access() => false,
            Op::Load if self.memory.is_constant(value.operand(0)) => true,
            Op::Load if self.cover == Cover::Region => {
                !self.banned.contains(&value) && self.region.always_runs(value)
            }
            Op::Load => is_in_sight && value.is_tagged(),
            // In a guard, it might round in another way.
            _ if !is_in_sight && is_fusable(value) => false,
            Op::Call => {
                let Some(name) = value.intrinsic() else {
                    return false;
                };
                let is_same_in = |registers: &[&str]| {
                    registers
                        .iter()
                        .any(|name| special_register(value, name).is_some())
                };
                match name.starts_with("llvm.nvvm.read.ptx.sreg.") {
                    true => {
                        is_same_in(&["ntid", "ctaid", "nctaid"])
                            || self.cover != Cover::Block && is_same_in(&["tid"])
                    }
                    false => value.is_speculatable() && effects::of(value).is_pure(),
                }
            }
            // Each copy of a `freeze` may choose another value.
            Op::Phi | Op::Alloca | Op::Freeze => false,
            _ => !value.is_terminator() && effects::of(value).is_pure(),
        }
    }

    /// Whether the original is sure to run `value` on the operands that the guard would use.
    fn runs_unchanged(&self, value: Value, operands: &[Value]) -> bool {
        let Some(position) = self.region.position(value) else {
            return false;
        };
        // A presumed load is checked only after the guard has used it.
        let may_be_stale = !self.presumed.is_empty()
            && operands
                .iter()
                .any(|operand| self.recipes.contains_key(operand));
        let follows_a_write = || {
            self.region.instructions[..position]
                .iter()
                .any(|&earlier| !self.memory.effect(earlier).writes.is_empty())
        };
        self.cover == Cover::Region
            && self.region.is_certain(value)
            && !(may_be_stale && follows_a_write())
    }

    /// A name for what `value` computes, and how many of its operands complete the description.
    fn expression(&self, value: Value) -> Option<(String, usize)> {
        match value.op() {
            Op::Gep => {
                let (constant, variable) = value.gep_offset(self.memory.function.module())?;
                variable
                    .is_empty()
                    .then(|| (format!("offset {constant}"), 1))
            }
            op @ (Op::Load
            | Op::SExt
            | Op::ZExt
            | Op::Trunc
            | Op::IntToPtr
            | Op::AddrSpaceCast
            | Op::Add
            | Op::Sub
            | Op::Mul
            | Op::Shl) => Some((format!("{op:?}"), 2)),
            _ => None,
        }
    }
}
