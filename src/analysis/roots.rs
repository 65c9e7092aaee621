//! Traces each pointer of one function to the roots that it may be based on.
//!
//! The sets only grow, so the walk reaches a fixed point. A root whose address goes somewhere
//! that is not followed has *escaped*, and any `Root::Unknown` may then be based on it.

use std::collections::{HashMap, HashSet};

use super::effects;
use super::given::Slot;
use super::holders::{Holders, is_copy};
use super::summary::Summaries;
use crate::llvm::{Function, Op, Type, Value, space};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// A pointer parameter.
    Parameter(usize),
    /// A pointer held inside a parameter, at this byte offset if it is known.
    Member(usize, Option<u64>),
    /// A variable in global or constant memory.
    Variable(Value),
    Shared,
    /// The thread's own stack, or a parameter passed by value.
    Private,
    /// Loaded from memory, made from an integer, or returned by an unknown function.
    Unknown,
}

impl Root {
    pub fn slot(self) -> Option<Slot> {
        match self {
            Root::Parameter(parameter) => Some(Slot {
                parameter,
                offset: 0,
            }),
            Root::Member(parameter, Some(offset)) => Some(Slot { parameter, offset }),
            _ => None,
        }
    }

    /// The parameter through which the function receives this root.
    pub fn parameter(self) -> Option<usize> {
        match self {
            Root::Parameter(index) | Root::Member(index, _) => Some(index),
            _ => None,
        }
    }
}

/// Past this many variables in a set, more count as `Root::Unknown`, which keeps sets small.
const MAX_VARIABLES: usize = 32;

/// The walk gives up after this many sweeps over a large function; a small one may take more.
const MAX_SWEEPS: usize = 10;
const SPARE_VISITS: usize = 200_000;
/// Comparing this many pairs of roots takes as long as a visit.
const PAIRS_PER_VISIT: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RootSet(Vec<Root>);

impl RootSet {
    fn of(root: Root) -> RootSet {
        RootSet(vec![root])
    }

    pub fn iter(&self) -> impl Iterator<Item = Root> {
        self.0.iter().copied()
    }

    pub fn contains(&self, root: Root) -> bool {
        self.0.contains(&root)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub fn only(&self) -> Option<Root> {
        (self.0.len() == 1).then(|| self.0[0])
    }

    /// Adds roots and returns whether any was new.
    pub fn add(&mut self, roots: impl IntoIterator<Item = Root>) -> bool {
        let before = self.0.len();
        for mut root in roots {
            if matches!(root, Root::Variable(_))
                && self.0.len() >= MAX_VARIABLES
                && !self.contains(root)
            {
                root = Root::Unknown;
            }
            if !self.contains(root) {
                self.0.push(root);
            }
        }
        self.0.len() > before
    }
}

impl FromIterator<Root> for RootSet {
    fn from_iter<I: IntoIterator<Item = Root>>(roots: I) -> RootSet {
        let mut set = RootSet::default();
        set.add(roots);
        set
    }
}

pub struct Roots {
    function: Function,
    parameters: HashMap<Value, usize>,
    pub holders: Holders,
    of_instruction: HashMap<Value, RootSet>,
    contents: HashMap<Value, RootSet>,
    pub escaped: RootSet,
    pub returned: RootSet,
    changed: bool,
    /// Whether the walk reached its fixed point within its limit. If not, roots are missing.
    pub(crate) is_complete: bool,
}

fn holds_pointers(ty: Type) -> bool {
    ty.is_pointer()
        || ty
            .elements()
            .is_some_and(|(element, _)| holds_pointers(element))
        || ty.fields().into_iter().any(holds_pointers)
}

/// The value that an `extractvalue` takes, if an `insertvalue` in sight put it there.
fn inserted_member(extract: Value) -> Option<Value> {
    const MAX_MEMBERS: usize = 64;
    let path = (extract.op() == Op::ExtractValue).then(|| extract.indices())?;
    let earlier = std::iter::successors(Some(extract.operand(0)), |built| {
        (built.op() == Op::InsertValue).then(|| built.operand(0))
    });
    let overlaps = |insert: &Value| insert.indices().iter().zip(&path).all(|(a, b)| a == b);
    let last = earlier
        .take(MAX_MEMBERS)
        .filter(|built| built.op() == Op::InsertValue)
        .find(overlaps)?;
    (last.indices() == path).then(|| last.operand(1))
}

/// Whether an integer that may hold an address could become a pointer again.
/// Pointers that `is_traced` accepts do not count.
fn may_become_pointer(integer: Value, is_traced: impl Fn(Value) -> bool) -> bool {
    const MAX_FOLLOWED: usize = 4096;
    let mut seen = HashSet::from([integer]);
    let mut pending = vec![integer];
    while let Some(value) = pending.pop() {
        for user in value.users() {
            let stays_a_number = match user.op() {
                Op::ICmp | Op::FCmp | Op::Br | Op::Switch => continue,
                Op::FAdd | Op::FSub | Op::FMul | Op::FDiv => continue,
                Op::IntToPtr if is_traced(user) => continue,
                Op::Gep if !user.operand(0).is_null() => continue,
                Op::Call => user.intrinsic().is_some() && effects::of(user).is_pure(),
                Op::Store | Op::AtomicRmw | Op::CmpXchg | Op::Ret | Op::Invoke => false,
                _ => true,
            };
            if !stays_a_number || user.ty().is_pointer() || seen.len() > MAX_FOLLOWED {
                return true;
            }
            if seen.insert(user) {
                pending.push(user);
            }
        }
    }
    false
}

impl Roots {
    pub fn trace(function: Function, summaries: &Summaries) -> Roots {
        let parameters = function.parameters();
        let mut roots = Roots {
            function,
            parameters: parameters.iter().copied().zip(0..).collect(),
            holders: Holders::find(function),
            of_instruction: HashMap::new(),
            contents: HashMap::new(),
            escaped: RootSet::default(),
            returned: RootSet::default(),
            changed: true,
            is_complete: false,
        };
        for (index, &parameter) in parameters.iter().enumerate() {
            if function.by_value_type(index).is_some() {
                roots.keep(parameter, &RootSet::of(Root::Member(index, None)));
            }
        }
        let order = function.reverse_post_order();
        let mut visits_left = MAX_SWEEPS * function.instructions().count() + SPARE_VISITS;
        roots.changed = true;
        while std::mem::take(&mut roots.changed) {
            for instruction in order.iter().flat_map(|block| block.instructions()) {
                let found = roots.visit(instruction, summaries);
                let cost = 1 + found.len() * found.len() / PAIRS_PER_VISIT;
                let Some(left) = visits_left.checked_sub(cost) else {
                    return roots;
                };
                visits_left = left;
                if !found.is_empty() {
                    roots.changed |= roots
                        .of_instruction
                        .entry(instruction)
                        .or_default()
                        .add(found.iter());
                }
            }
        }
        roots.is_complete = true;
        roots
    }

    /// What a pointer, or the pointers in an aggregate, may be based on.
    pub fn of(&self, value: Value) -> RootSet {
        match value.ty().address_space() {
            Some(space::SHARED | space::SHARED_CLUSTER) => return RootSet::of(Root::Shared),
            Some(space::LOCAL) if !value.is_argument() && self.holders.inside(value).is_some() => {
                return RootSet::of(Root::Private);
            }
            _ => {}
        }
        if value.is_instruction() {
            return self.of_instruction.get(&value).cloned().unwrap_or_default();
        }
        if !holds_pointers(value.ty()) || value.is_undefined() {
            return RootSet::default();
        }
        RootSet::of(match (self.parameters.get(&value), value.op()) {
            (Some(&index), _) if self.function.by_value_type(index).is_some() => Root::Private,
            (Some(&index), _) if value.ty().is_pointer() => Root::Parameter(index),
            (Some(&index), _) => Root::Member(index, None),
            (None, Op::Gep | Op::AddrSpaceCast | Op::BitCast) => return self.of(value.operand(0)),
            _ if value.is_global_variable() => Root::Variable(value),
            (None, Op::None) if !value.ty().is_pointer() && value.operand_count() > 0 => {
                return self.of_operands(value);
            }
            _ => Root::Unknown,
        })
    }

    /// The root that `value` is, with no offset added, if it comes straight from a parameter.
    pub fn received(&self, value: Value) -> Option<Root> {
        if value.op() == Op::IntToPtr {
            return self.member(value.operand(0));
        }
        match self.parameters.get(&value) {
            Some(_) => self.of(value).only().filter(|root| root.slot().is_some()),
            None => self.member(value),
        }
    }

    /// The part of a parameter that `value` is a copy of.
    fn member(&self, value: Value) -> Option<Root> {
        let module = self.function.module();
        if value.op() == Op::Load && self.holders.is_unchanged_parameter(value.operand(0)) {
            let at = self.holders.inside(value.operand(0))?;
            let offset = at.offset.and_then(|offset| u64::try_from(offset).ok());
            return Some(Root::Member(self.parameters[&at.holder], offset));
        }
        if value.op() != Op::ExtractValue {
            let index = *self.parameters.get(&value)?;
            return (!value.ty().is_pointer()).then_some(Root::Member(index, Some(0)));
        }
        let Root::Member(index, Some(mut offset)) = self.member(value.operand(0))? else {
            return None;
        };
        let mut ty = value.operand(0).ty();
        for step in value.indices() {
            let (inner, at) = module.member(ty, step)?;
            (ty, offset) = (inner, offset + at);
        }
        Some(Root::Member(index, Some(offset)))
    }

    /// The pointers that may be stored at `pointer`.
    fn contents_at(&self, pointer: Value) -> RootSet {
        match self.holders.inside(pointer) {
            Some(at) => self.contents.get(&at.holder).cloned().unwrap_or_default(),
            None => RootSet::of(Root::Unknown),
        }
    }

    /// Translates a root of the callee's summary to this function's roots.
    pub fn at_call(&self, call: Value, root: Root) -> RootSet {
        match root {
            Root::Parameter(index) => self.of(call.operand(index)),
            Root::Member(index, _) => {
                let argument = call.operand(index);
                let mut inside = if argument.ty().is_pointer() {
                    self.contents_at(argument)
                } else {
                    self.of(argument)
                };
                // An integer in the argument may be an address too.
                let may_be_integer = |ty: Type| !holds_only_pointers_or_narrow_fields(ty);
                let passed = call.callee().and_then(|callee| callee.by_value_type(index));
                if may_be_integer(passed.unwrap_or(argument.ty())) {
                    inside.add([Root::Unknown]);
                }
                inside
            }
            Root::Private => RootSet::default(),
            other => RootSet::of(other),
        }
    }

    fn escape(&mut self, roots: &RootSet) {
        let tracked = |root: &Root| root.parameter().is_some();
        self.changed |= self.escaped.add(roots.iter().filter(tracked));
    }

    fn keep(&mut self, pointer: Value, stored: &RootSet) {
        match self.holders.inside(pointer) {
            Some(at) => {
                self.changed |= self
                    .contents
                    .entry(at.holder)
                    .or_default()
                    .add(stored.iter())
            }
            None => self.escape(stored),
        }
    }

    fn of_operands(&self, instruction: Value) -> RootSet {
        instruction
            .operands()
            .flat_map(|operand| self.of(operand).0)
            .collect()
    }

    /// Records what an instruction does with pointers, and returns the roots of its result.
    fn visit(&mut self, instruction: Value, summaries: &Summaries) -> RootSet {
        let gives_pointers = holds_pointers(instruction.ty());
        match instruction.op() {
            Op::Alloca => return RootSet::of(Root::Private),
            Op::Gep | Op::AddrSpaceCast => return self.of(instruction.operand(0)),
            Op::Load => return self.visit_load(instruction),
            Op::Call => return self.visit_call(instruction, summaries),
            Op::Store => {
                let value = instruction.operand(0);
                let mut stored = self.of(value);
                if self.moves_number_that_may_be_address(instruction) {
                    stored.add([Root::Unknown]);
                }
                self.keep(instruction.operand(1), &stored);
            }
            Op::IntToPtr => {
                return self.visit_integer_parameter(instruction);
            }
            Op::PtrToInt => self.expose(instruction, &self.of(instruction.operand(0))),
            Op::ICmp => {}
            Op::Ret => {
                let returned = self.of_operands(instruction);
                self.changed |= self.returned.add(returned.iter());
            }
            Op::AtomicRmw | Op::CmpXchg => {
                let stored = instruction
                    .operands()
                    .skip(1)
                    .flat_map(|operand| self.of(operand).0)
                    .collect();
                self.escape(&stored);
                return RootSet::from_iter(gives_pointers.then_some(Root::Unknown));
            }
            Op::ExtractValue
            | Op::InsertValue
            | Op::Phi
            | Op::Select
            | Op::Freeze
            | Op::BitCast
                if gives_pointers =>
            {
                let exact = self
                    .member(instruction)
                    .filter(|_| instruction.ty().is_pointer());
                let inserted = || inserted_member(instruction).map(|member| self.of(member));
                return exact
                    .map(RootSet::of)
                    .or_else(inserted)
                    .unwrap_or_else(|| self.of_operands(instruction));
            }
            Op::ExtractValue => {}
            _ => return self.visit_unknown(instruction),
        }
        RootSet::default()
    }

    /// An address that arrives as an integer escapes if that goes anywhere else.
    fn visit_integer_parameter(&mut self, cast: Value) -> RootSet {
        let Some(root) = self.received(cast) else {
            return RootSet::of(Root::Unknown);
        };
        let mut whole = cast.operand(0);
        while whole.op() == Op::ExtractValue {
            whole = whole.operand(0);
        }
        let is_traced = |pointer: Value| self.received(pointer).is_some();
        if !self.escaped.contains(root) && may_become_pointer(whole, is_traced) {
            self.escape(&RootSet::of(root));
        }
        RootSet::of(root)
    }

    fn visit_unknown(&mut self, instruction: Value) -> RootSet {
        self.escape(&self.of_operands(instruction));
        RootSet::from_iter(holds_pointers(instruction.ty()).then_some(Root::Unknown))
    }

    fn expose(&mut self, integer: Value, roots: &RootSet) {
        let is_news = roots
            .iter()
            .any(|root| root.parameter().is_some() && !self.escaped.contains(root));
        if is_news && may_become_pointer(integer, |_| false) {
            self.escape(roots);
        }
    }

    fn moves_number_that_may_be_address(&self, access: Value) -> bool {
        let ty = access.accessed_type();
        !holds_only_pointers_or_narrow_fields(ty)
            || !holds_pointers(ty) && self.holders.may_move_address(access)
    }

    fn visit_load(&mut self, load: Value) -> RootSet {
        let exact = self
            .member(load)
            .filter(|_| self.function.module().store_size(load.ty()) == Some(8));
        let loaded = exact.map_or_else(|| self.contents_at(load.operand(0)), RootSet::of);
        if self.moves_number_that_may_be_address(load) {
            self.expose(load, &loaded);
        }
        match (holds_pointers(load.ty()), loaded.is_empty()) {
            (false, _) => RootSet::default(),
            (true, true) => RootSet::of(Root::Unknown),
            (true, false) => loaded,
        }
    }

    fn visit_call(&mut self, call: Value, summaries: &Summaries) -> RootSet {
        let effect = effects::of(call);
        if let Some(callee) = effect.callee {
            let summary = summaries.of(callee);
            let translate = |roots: &RootSet| -> RootSet {
                roots
                    .iter()
                    .flat_map(|root| self.at_call(call, root).0)
                    .collect()
            };
            let (escaped, returned) = (translate(&summary.escaped), translate(&summary.returned));
            self.escape(&escaped);
            return returned;
        }
        if is_copy(call) {
            self.keep(call.operand(0), &self.contents_at(call.operand(1)));
            return RootSet::default();
        }
        let is_prefetch = |(text, _): (String, bool)| {
            text.starts_with("prefetch") && text.matches(';').count() == 1
        };
        let takes_only_pointers_it_accesses =
            call.assembly().is_none_or(is_prefetch) && !holds_pointers(call.ty());
        let only_inspects =
            call.intrinsic().is_some() && effect.is_pure() && call.ty().integer_bits() == Some(1);
        let only_accesses = !effect.opaque && !effect.is_pure() && takes_only_pointers_it_accesses;
        if only_inspects || only_accesses || effects::is_marker(call) {
            return RootSet::default();
        }
        for argument in call
            .call_arguments()
            .into_iter()
            .filter(|argument| argument.ty().is_pointer())
        {
            self.escape(&self.contents_at(argument));
        }
        self.visit_unknown(call)
    }
}

/// Whether no part of this type is a number wide enough to hold an address.
fn holds_only_pointers_or_narrow_fields(ty: Type) -> bool {
    if let Some((element, _)) = ty.elements() {
        return ty.is_array() && holds_only_pointers_or_narrow_fields(element);
    }
    if ty.is_struct() {
        return ty
            .fields()
            .into_iter()
            .all(holds_only_pointers_or_narrow_fields);
    }
    ty.integer_bits().is_none_or(|bits| bits < 64)
}
