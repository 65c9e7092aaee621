//! Proves that two accesses of one function never touch the same memory.
//!
//! Only evidence that holds for a whole call of the function is used: distinct roots, types, and
//! scopes that are entered once. LLVM's other alias answers hold within one loop iteration.

use std::collections::HashSet;

use super::flow::Flow;
use super::given::{Given, Slot, Source};
use super::roots::{Root, RootSet, Roots};
use super::summary::{Conduct, Summaries, Summary};
use crate::llvm::{Analyses, Function, Place, Value, space};

/// On a parameter: where the `noalias` that the plugin added came from.
pub const NOALIAS_SOURCE: &str = "ptx-noalias-source";
/// On a parameter of a private function: every caller passes global memory.
pub const GLOBAL: &str = "ptx-global";
/// On a parameter of a private function: nothing writes its memory during the launch.
/// The text names the source of that fact.
pub const INVARIANT: &str = "ptx-invariant";

/// One function with everything that is known about its memory.
pub struct Memory<'a> {
    pub function: Function,
    pub analyses: Analyses<'a>,
    pub flow: Flow,
    pub roots: Roots,
    pub summaries: &'a Summaries,
    /// Present if the function only ever starts a launch.
    pub launch: Option<&'a Given>,
    /// Scopes that a thread may enter more than once.
    repeated_scopes: HashSet<Value>,
}

fn scopes_in(list: Option<Value>) -> impl Iterator<Item = Value> {
    list.into_iter().flat_map(Value::node_operands).flatten()
}

/// The least certain of several sources, if all are there.
pub fn weakest(sources: impl IntoIterator<Item = Option<Source>>) -> Option<Source> {
    sources
        .into_iter()
        .try_fold(Source::Proof, |so_far, source| Some(so_far.max(source?)))
}

impl<'a> Memory<'a> {
    pub fn new(
        analyses: Analyses<'a>,
        summaries: &'a Summaries,
        launch: Option<&'a Given>,
    ) -> Memory<'a> {
        let function = analyses.function;
        let flow = Flow::new(&analyses);
        let (mut declared, mut repeated_scopes) = (HashSet::new(), HashSet::new());
        for call in flow.instructions() {
            if call
                .intrinsic()
                .is_some_and(|name| name == "llvm.experimental.noalias.scope.decl")
            {
                let may_repeat = !flow.is_reducible || analyses.loop_of(call.block()).is_some();
                let scopes = scopes_in(Some(call.operand(0)));
                repeated_scopes
                    .extend(scopes.filter(|&scope| !declared.insert(scope) || may_repeat));
            }
        }
        let mut roots = Roots::trace(function, summaries);
        // A pass may have folded an escape away since the summary, whose unknown writes still stand for it.
        roots.escaped.add(summaries.of(function).escaped.iter());
        Memory {
            function,
            analyses,
            flow,
            roots,
            summaries,
            launch,
            repeated_scopes,
        }
    }

    pub fn summary(&self) -> &Summary {
        self.summaries.of(self.function)
    }

    pub fn effect(&self, instruction: Value) -> Summary {
        self.with_conduct(instruction).0
    }

    pub(crate) fn with_conduct(&self, instruction: Value) -> (Summary, Conduct) {
        let (mut effect, mut conduct) = self.summaries.with_conduct(instruction, &self.roots);
        let orders = conduct.acquires
            && (self.launch.is_none() || self.summaries.conduct(self.function).observes);
        effect.pinned |= orders;
        conduct.is_uncrossable |= orders;
        (effect, conduct)
    }

    /// The source named by a string attribute of a parameter.
    pub fn recorded(&self, root: Root, attribute: &str) -> Option<Source> {
        let Root::Parameter(index) = root else {
            return None;
        };
        Source::named(
            &self
                .function
                .attribute_text(Place::Parameter(index), attribute)?,
        )
    }

    pub fn is_global_root(&self, root: Root) -> bool {
        match root {
            Root::Parameter(_) | Root::Member(..) if self.launch.is_some() => {
                let space = root
                    .parameter()
                    .and_then(|index| self.function.parameters()[index].ty().address_space());
                matches!(
                    space,
                    None | Some(space::GENERIC | space::GLOBAL | space::PARAMETER)
                )
            }
            Root::Parameter(index) => self.function.has_attribute(Place::Parameter(index), GLOBAL),
            Root::Variable(variable) => variable.ty().address_space() == Some(space::GLOBAL),
            _ => false,
        }
    }

    /// Whether `pointer` is known to point to global memory.
    pub fn is_global(&self, pointer: Value) -> bool {
        let roots = self.roots.of(pointer);
        match pointer.ty().address_space() {
            Some(space::GLOBAL) => true,
            Some(space::GENERIC) => {
                !roots.is_empty() && roots.iter().all(|root| self.is_global_root(root))
            }
            _ => false,
        }
    }

    /// Whether `pointer` might point to global memory.
    pub fn may_be_global(&self, pointer: Value) -> bool {
        let is_candidate = |root: Root| match root {
            Root::Shared | Root::Private => false,
            Root::Variable(variable) => variable.ty().address_space() != Some(space::CONSTANT),
            _ => true,
        };
        matches!(
            pointer.ty().address_space(),
            Some(space::GENERIC | space::GLOBAL)
        ) && self.roots.of(pointer).iter().any(is_candidate)
    }

    /// Whether `pointer` is into constant memory or an unchanged by-value parameter.
    pub fn is_constant(&self, pointer: Value) -> bool {
        let roots = self.roots.of(pointer);
        self.roots.holders.is_unchanged_parameter(pointer)
            || pointer.ty().address_space() == Some(space::CONSTANT)
            || !roots.is_empty() && roots.iter().all(is_constant_root)
    }

    pub fn has_escaped(&self, root: Root) -> bool {
        let whole = root.parameter().map(|index| Root::Member(index, None));
        self.roots
            .escaped
            .iter()
            .any(|escaped| escaped == root || Some(escaped) == whole)
    }

    /// Why memory that is written and reached through `root` is reached through no other root.
    fn exclusive(&self, root: Root) -> Option<Source> {
        if let Root::Parameter(index) = root
            && self
                .function
                .has_attribute(Place::Parameter(index), "noalias")
        {
            return Some(self.recorded(root, NOALIAS_SOURCE).unwrap_or(Source::Proof));
        }
        (self.launch?.assume_noalias && root.parameter().is_some()).then_some(Source::Assertion)
    }

    /// One direction of `distinct`.
    fn excludes(&self, a: Root, b: Root) -> Option<Source> {
        let by_space = match (a, b) {
            (Root::Private, _) => !matches!(b, Root::Unknown),
            (Root::Shared, _) => self.is_global_root(b),
            (Root::Variable(_), Root::Variable(_)) => true,
            _ => is_constant_root(a),
        };
        if by_space {
            return Some(Source::Proof);
        }
        if b == Root::Unknown && self.has_escaped(a) {
            return None;
        }
        let launched = self
            .launch
            .zip(a.slot())
            .is_some_and(|(given, slot)| match b {
                Root::Variable(_) | Root::Unknown => self.is_out_of_reach(a, given),
                _ => b
                    .slot()
                    .is_some_and(|other| given.launches.are_distinct(slot, other)),
            });
        self.exclusive(a)
            .into_iter()
            .chain(launched.then_some(Source::LaunchSites))
            .min()
    }

    /// Whether launch sites show that only this kernel's parameters lead to `root`'s allocation,
    /// and none that may share the allocation has escaped.
    fn is_out_of_reach(&self, root: Root, given: &Given) -> bool {
        let Some(slot) = root.slot() else {
            return false;
        };
        let is_elsewhere = |other: Root| {
            other
                .slot()
                .is_some_and(|other| given.launches.are_distinct(slot, other))
        };
        given.launches.confined.contains(&slot) && self.roots.escaped.iter().all(is_elsewhere)
    }

    /// Why a write through one root never touches what is accessed through the other.
    pub fn distinct(&self, a: Root, b: Root) -> Option<Source> {
        let may_be_one_member = match (a, b) {
            (Root::Member(x, at), Root::Member(y, other)) => {
                x == y && (at.is_none() || other.is_none())
            }
            _ => false,
        };
        if a == b || may_be_one_member {
            return None;
        }
        self.excludes(a, b)
            .into_iter()
            .chain(self.excludes(b, a))
            .min()
    }

    pub fn distinct_sets(&self, a: &RootSet, b: &RootSet) -> Option<Source> {
        weakest(
            a.iter()
                .flat_map(|a| b.iter().map(move |b| self.distinct(a, b))),
        )
    }

    /// `distinct_sets` for what `pointer` may reach, also using its address space.
    pub fn distinct_from(&self, pointer: Value, others: &RootSet) -> Option<Source> {
        let is_global = pointer.ty().address_space() == Some(space::GLOBAL);
        let is_reachable =
            |root: &Root| !(is_global && matches!(root, Root::Shared | Root::Private));
        self.distinct_sets(
            &self.roots.of(pointer),
            &others.iter().filter(is_reachable).collect(),
        )
    }

    /// Whether metadata separates two accesses of one thread, in whichever iterations they run.
    pub fn metadata_separates(&self, a: Value, b: Value) -> bool {
        let is_entered_once = |access: Value| {
            scopes_in(access.metadata("alias.scope"))
                .all(|scope| !self.repeated_scopes.contains(&scope))
        };
        a.address().is_some()
            && b.address().is_some()
            && (self.analyses.types_differ(a, b)
                || is_entered_once(a) && is_entered_once(b) && self.analyses.scopes_differ(a, b))
    }

    /// Why two instructions of one thread, of which one writes, touch different memory.
    pub fn independent(&self, a: Value, b: Value) -> Option<Source> {
        let touched = |instruction: Value| -> RootSet {
            let effect = self.effect(instruction);
            effect.reads.iter().chain(effect.writes.iter()).collect()
        };
        let by_roots = match (a.address(), b.address()) {
            (Some(x), Some(y)) => {
                let is_held =
                    |pointer: Value| self.roots.holders.inside(pointer).map(|at| at.holder);
                (is_held(x) != is_held(y))
                    .then_some(Source::Proof)
                    .or_else(|| self.distinct_from(x, &self.roots.of(y)))
                    .or_else(|| self.distinct_from(y, &self.roots.of(x)))
            }
            _ => self.distinct_sets(&touched(a), &touched(b)),
        };
        if by_roots != Some(Source::Proof) && self.metadata_separates(a, b) {
            return Some(Source::Proof);
        }
        by_roots
    }

    /// How remarks name a root: as the source does, or by its parameter's name or number and any offset.
    pub fn name_of(&self, root: Root) -> String {
        let in_source = |slot: Slot| self.function.source_name(slot.parameter, slot.offset);
        if let Some(name) = root.slot().and_then(in_source) {
            return name;
        }
        let parameter = |index: usize| self.function.parameter_label(index);
        match root {
            Root::Parameter(index) | Root::Member(index, None) => parameter(index),
            Root::Member(index, Some(offset)) => format!("{}+{offset}", parameter(index)),
            Root::Variable(variable) => variable.name(),
            Root::Shared => "shared memory".to_owned(),
            Root::Private => "local memory".to_owned(),
            Root::Unknown => "(untraced pointer)".to_owned(),
        }
    }

    pub fn name_of_set(&self, roots: &RootSet) -> String {
        let names: Vec<String> = roots.iter().map(|root| self.name_of(root)).collect();
        if names.is_empty() {
            self.name_of(Root::Unknown)
        } else {
            names.join(" or ")
        }
    }

    /// The name of the pointer that an instruction accesses or, for a call, writes.
    pub fn name_accessed(&self, instruction: Value) -> String {
        match instruction.address() {
            Some(pointer) => self.name_of_set(&self.roots.of(pointer)),
            None => self.name_of_set(&self.effect(instruction).writes),
        }
    }
}

fn is_constant_root(root: Root) -> bool {
    matches!(root, Root::Variable(variable)
        if variable.is_constant_global() || variable.ty().address_space() == Some(space::CONSTANT))
}
