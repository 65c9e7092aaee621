//! Puts decisions into words: what was done and on whose authority, or why not and what would help.

use std::collections::{HashMap, HashSet};

use super::batch::Batch;
use super::cost;
use super::fast_copy::Draft;
use super::policy::Policy;
use super::refusal::{Refusal, describe};
use crate::analysis::aliasing::Memory;
use crate::analysis::effects::Reveals;
use crate::analysis::given::Source;
use crate::analysis::invariance::Obstacle;
use crate::analysis::pattern::Spread;
use crate::llvm::{Location, Op, Spot, Value};
use crate::options::Guards;
use crate::remarks::{Remark, RemarkKind, Remarks};

/// Emits the remarks of one function, and remembers what became of each load.
pub struct Account<'r> {
    pub remarks: &'r mut Remarks,
    /// How many loads have been tagged on grounds that stock LLVM cannot have.
    pub tags: usize,
    /// Loads that a fast copy tags.
    tagged: HashSet<Value>,
    /// Their pointers and source lines, which the leftovers of unrolling share.
    tagged_places: HashSet<(String, Option<Location>)>,
    /// Accesses whose width a remark has explained.
    explained: HashSet<Value>,
    /// Loads that only some iterations of a fast copy make.
    conditional: HashSet<Value>,
    refused: HashMap<Value, Refusal>,
}

/// Whether a writer is a call, or takes its address from data that may change.
fn is_unpredictable(memory: &Memory<'_>, writer: Value) -> bool {
    const MAX_FOLLOWED: usize = 64;
    let mut sources = Vec::from_iter(writer.address());
    for next in 0..MAX_FOLLOWED {
        let Some(&value) = sources.get(next) else {
            break;
        };
        if value.op() == Op::Load && !memory.is_constant(value.operand(0)) {
            return true;
        }
        sources.extend(value.operands().filter(|operand| operand.is_instruction()));
    }
    sources.is_empty()
}

impl<'r> Account<'r> {
    pub fn new(remarks: &'r mut Remarks) -> Account<'r> {
        Account {
            remarks,
            tags: 0,
            tagged: HashSet::new(),
            tagged_places: HashSet::new(),
            explained: HashSet::new(),
            conditional: HashSet::new(),
            refused: HashMap::new(),
        }
    }

    /// Must be called once loads have been erased, as new ones may take their identities.
    pub fn forget(&mut self) {
        self.tagged.clear();
    }

    pub fn polled(&mut self, memory: &Memory<'_>, load: Value) {
        let text = format!(
            "load of `{}` not tagged: it is volatile or atomic",
            memory.name_accessed(load)
        );
        self.emit(
            memory,
            load,
            Remark::new(RemarkKind::Missed, "NotTagged", text),
        );
    }

    fn emit(&mut self, memory: &Memory<'_>, access: Value, remark: Remark) {
        self.emit_from(memory, access, remark, None);
    }

    fn emit_from(
        &mut self,
        memory: &Memory<'_>,
        access: Value,
        remark: Remark,
        source: Option<Source>,
    ) {
        let remark = remark.about(Some(memory.name_accessed(access)));
        self.remarks
            .emit_at(memory.function, &Spot::of(Some(access)), remark, source);
    }

    pub fn tagged(&mut self, memory: &Memory<'_>, load: Value, source: Source) {
        self.tags += usize::from(source != Source::Proof);
        self.tagged.insert(load);
        self.tagged_places
            .insert((memory.name_accessed(load), load.location()));
        let text = format!(
            "tagged the load of `{}` as invariant",
            memory.name_accessed(load)
        );
        self.emit_from(
            memory,
            load,
            Remark::new(RemarkKind::Done, "Tagged", text),
            Some(source),
        );
    }

    pub(crate) fn tagged_by_llc(&mut self, memory: &Memory<'_>, load: Value) {
        let text = format!(
            "the load of `{}` is .nc already: its argument is noalias and readonly",
            memory.name_accessed(load)
        );
        self.emit(
            memory,
            load,
            Remark::new(RemarkKind::Fact, "Invariant", text),
        );
    }

    pub fn widened(&mut self, memory: &Memory<'_>, access: Value, bytes: i64, source: Source) {
        let kind = if access.op() == Op::Load {
            "loads"
        } else {
            "stores"
        };
        let text = format!(
            "widened {kind} of `{}` to {} bits",
            memory.name_accessed(access),
            8 * bytes
        );
        self.emit_from(
            memory,
            access,
            Remark::new(RemarkKind::Done, "Widened", text),
            Some(source),
        );
    }

    pub fn hinted(&mut self, memory: &Memory<'_>, load: Value, qualifiers: &str) {
        let text = format!(
            "gave loads of `{}` the cache hint {qualifiers}",
            memory.name_accessed(load)
        );
        self.emit(memory, load, Remark::new(RemarkKind::Done, "Hinted", text));
    }

    fn not_widened(
        &mut self,
        memory: &Memory<'_>,
        load: Value,
        reason: &str,
        remedy: Option<&str>,
    ) {
        let text = format!(
            "loads of `{}` not widened: {reason}",
            memory.name_accessed(load)
        );
        self.emit(
            memory,
            load,
            Remark::new(RemarkKind::Missed, "NotWidened", text).with_remedy(remedy),
        );
    }

    pub fn refused(
        &mut self,
        memory: &Memory<'_>,
        first: Value,
        instructions: impl Iterator<Item = Value>,
        refusal: Refusal,
        is_loop: bool,
    ) {
        for load in instructions.filter(|at| at.op() == Op::Load) {
            self.refused.entry(load).or_insert(refusal);
        }
        if is_loop && !matches!(refusal, Refusal::Short)
            || matches!(
                refusal,
                Refusal::Limit(..) | Refusal::Registers { .. } | Refusal::Rounding(_)
            )
        {
            let (reason, remedy) = refusal.words(memory);
            let text = format!(
                "no fast copy of this {}: {reason}",
                if is_loop { "loop" } else { "code" }
            );
            self.emit(
                memory,
                first,
                Remark::new(RemarkKind::Missed, "NotGuarded", text).with_remedy(remedy),
            );
        }
    }

    pub fn copied(&mut self, draft: &Draft<'_>) {
        let (survey, plan, memory) = (&draft.survey, &draft.plan, draft.survey.memory);
        let version = &plan.versions[0];
        let depth = version
            .batches
            .iter()
            .map(|batch| batch.depth)
            .max()
            .unwrap_or(1);
        let mut text = match survey.region.cycle {
            Some(_) => format!(
                "made a fast copy of this loop that issues the loads of {depth} iteration{} together",
                if depth == 1 { "" } else { "s" }
            ),
            None => "made a fast copy of this code that issues its loads together".to_owned(),
        };
        let kept: indexmap::IndexSet<String> = plan
            .resident
            .transfers()
            .map(|kept| format!("`{}`", survey.name(kept.stream)))
            .collect();
        if !kept.is_empty() {
            text += &format!(
                " and keeps {} in registers",
                kept.into_iter().collect::<Vec<_>>().join(", ")
            );
        }
        let mut guard = plan.guard.describe(&survey.atoms);
        guard.extend(version.guard.describe(&survey.atoms));
        guard.extend(plan.motion.checks.iter().map(|&(access, stream)| {
            format!("in each batch, {}", survey.apart_words(stream, access))
        }));
        let guard: Vec<String> = indexmap::IndexSet::<String>::from_iter(guard)
            .into_iter()
            .collect();
        let source = if guard.is_empty() {
            None
        } else {
            Some(Source::Guard)
        }
        .max(plan.motion.source)
        .unwrap_or(Source::Proof);
        let remark = Remark {
            guard,
            ..Remark::new(RemarkKind::Done, "Guarded", text)
        };
        let first = survey
            .region
            .instructions
            .iter()
            .copied()
            .find(|&at| survey.find(at).is_some());
        self.remarks
            .emit_at(memory.function, &Spot::of(first), remark, Some(source));
        (0..survey.streams.len()).for_each(|stream| self.copied_stream(draft, stream));
    }

    fn copied_stream(&mut self, draft: &Draft<'_>, index: usize) {
        let (survey, plan, memory) = (&draft.survey, &draft.plan, draft.survey.memory);
        let stream = &survey.streams[index];
        self.explained
            .extend(stream.accesses.iter().map(|access| access.instruction));
        for load in stream
            .loads()
            .filter(|load| plan.tagged[index] && load.is_movable)
        {
            self.tagged(memory, load.instruction, Source::Guard);
        }
        self.conditional.extend(
            stream
                .loads()
                .filter(|load| !load.is_movable)
                .map(|load| load.instruction),
        );
        let widths = draft.widths[index];
        let batches = plan.versions.iter().flat_map(|version| &version.batches);
        let transfers: Vec<_> = batches
            .flat_map(Batch::transfers)
            .filter(|transfer| transfer.stream == index)
            .collect();
        for side in [stream.loads().next(), stream.stores().next()]
            .into_iter()
            .flatten()
            .map(|access| access.instruction)
        {
            let own = transfers
                .iter()
                .filter(|transfer| transfer.piece.cells[0].access.op() == side.op());
            let sizes = own.filter(|transfer| transfer.piece.is_wide()).map(|wide| {
                if wide.is_shifted {
                    super::batch::VECTOR
                } else {
                    wide.piece.size
                }
            });
            if let Some(bytes) = sizes.max() {
                self.widened(
                    memory,
                    side,
                    bytes,
                    if widths.hoped == widths.proved {
                        widths.source
                    } else {
                        Source::Guard
                    },
                );
            }
        }
        let Some(load) = stream.loads().next().map(|load| load.instruction) else {
            return;
        };
        if let Some(hinted) = transfers.iter().find(|transfer| !transfer.hint.is_none()) {
            self.hinted(memory, load, &hinted.hint.qualifiers());
        }
        if let Some(&(_, by)) = plan
            .motion
            .blocked
            .iter()
            .find(|&&(blocked, _)| blocked == index)
        {
            let (reason, remedy) = Refusal::Blocked(load, by).words(memory);
            self.not_widened(memory, load, &reason, remedy);
        } else if draft.widest(index).is_none() && !stream.is_stationary() {
            let reason = match survey.patterns[index].spread {
                _ if !plan.motion.hoisted[index] => "they do not run in every iteration",
                Spread::Bytes(bytes) if bytes != 0 && bytes.abs() < 16 => {
                    "neighbouring threads load the neighbouring elements"
                }
                _ if cost::is_row_walk(survey, index) && survey.policy.guards == Guards::Never => {
                    "their alignment is not proved"
                }
                _ => "no two of them are adjacent",
            };
            self.not_widened(memory, load, reason, None);
        }
    }

    /// Explains loads that have neighbours but stay narrow, unless a fast copy takes them.
    pub fn narrow(
        &mut self,
        memory: &Memory<'_>,
        policy: &Policy,
        load: Value,
        obstacle: Option<Value>,
    ) {
        if self.explained.contains(&load) {
            return;
        }
        let (cause, remedy) = match obstacle {
            Some(by) => (
                format!("{} lies between them", describe(memory, by)),
                "use __restrict__, or load them together",
            ),
            None => (
                "their alignment is not proved".to_owned(),
                "use assume-align=16, facts=FILE or an aligned type",
            ),
        };
        self.not_widened(
            memory,
            load,
            &format!("{cause}{}", self.why_unguarded(memory, policy, load)),
            Some(remedy),
        );
    }

    fn why_unguarded(&self, memory: &Memory<'_>, policy: &Policy, load: Value) -> String {
        match self.refused.get(&load) {
            _ if policy.guards == Guards::Never => ", and guards are off".to_owned(),
            Some(Refusal::Unprofitable) | None if policy.guards == Guards::Always => {
                ", and no guard can tell".to_owned()
            }
            Some(
                limit @ (Refusal::Limit(..) | Refusal::Registers { .. } | Refusal::Rounding(_)),
            ) => {
                format!(", and {}", limit.words(memory).0)
            }
            _ => ", and a guard would cost more than it gains".to_owned(),
        }
    }

    pub fn not_tagged(
        &mut self,
        memory: &Memory<'_>,
        policy: &Policy,
        load: Value,
        obstacle: Option<Obstacle>,
    ) {
        let is_leftover =
            load.location().is_some() || matches!(self.refused.get(&load), Some(Refusal::Short));
        if self.tagged.contains(&load)
            || is_leftover
                && self
                    .tagged_places
                    .contains(&(memory.name_accessed(load), load.location()))
        {
            return;
        }
        let (reason, remedy) = match obstacle {
            None => (
                "it may not be in global memory".to_owned(),
                Some("pass the pointer as a kernel argument, or use guards=always"),
            ),
            Some(Obstacle::Callers) => (
                "a caller may pass memory that the launch writes".to_owned(),
                Some("use __restrict__ on the kernel's pointers, or let the function be inlined"),
            ),
            Some(Obstacle::Outside(by)) => {
                let whose = if memory.effect(by).reveals == Reveals::PreviousGrid {
                    "the previous grid"
                } else {
                    "other blocks, other grids or the host"
                };
                (
                    format!("{} may reveal writes by {whose}", describe(memory, by)),
                    Some("use __ldg where the data cannot change"),
                )
            }
            Some(Obstacle::Write(by)) if memory.name_accessed(by) == memory.name_accessed(load) => {
                (
                    format!("the kernel writes it too, in {}", describe(memory, by)),
                    None,
                )
            }
            Some(Obstacle::Write(by))
                if is_unpredictable(memory, by)
                    || !memory.flow.is_reducible
                    || self.conditional.contains(&load) =>
            {
                (
                    format!(
                        "may overlap {}, and no guard can tell",
                        describe(memory, by)
                    ),
                    Some("use __restrict__ or facts=FILE"),
                )
            }
            Some(Obstacle::Write(by)) => (
                format!(
                    "may overlap {}{}",
                    describe(memory, by),
                    self.why_unguarded(memory, policy, load)
                ),
                Some(if policy.guards == Guards::Always {
                    "use __restrict__ or facts=FILE"
                } else {
                    "use guards=always or __restrict__"
                }),
            ),
        };
        let text = format!(
            "load of `{}` not tagged: {reason}",
            memory.name_accessed(load)
        );
        self.emit(
            memory,
            load,
            Remark::new(RemarkKind::Missed, "NotTagged", text).with_remedy(remedy),
        );
    }
}
