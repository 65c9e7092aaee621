//! Renders a plan as remarks: what was done and on whose authority, or why not and what would help.

use indexmap::IndexSet;

use super::techniques;
use super::words::{self, Words};
use super::{Remark, RemarkKind, Remarks};
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Source;
use crate::analysis::region::may_be_copied;
use crate::analysis::roots::Root;
use crate::llvm::{Function, Spot, Value};
use crate::options::Guards;
use crate::plan::cost::Loss;
use crate::plan::function::{FunctionPlan, Ground, Site, Unsuitable};
use crate::plan::legality::attributes::Attributes;
use crate::plan::legality::lookahead::Lookahead;
use crate::plan::legality::repairs::Repair;
use crate::plan::misses::{self, Miss, Narrow, Untagged};
use crate::plan::policy::Policy;
use crate::plan::room::Bound;
use crate::plan::schedule::batch::Batch;
use crate::plan::schedule::outline::Subject;
use crate::plan::search::{Outcome, RegionPlan};
use crate::plan::versioning::{FastCopy, Refusal};

fn missed(name: &'static str, opening: String, (reason, remedy): Words) -> Remark {
    Remark::new(RemarkKind::Missed, name, format!("{opening}: {reason}")).with_remedy(remedy)
}

pub(crate) fn skipped(words: Words) -> Remark {
    missed("Skipped", "left the function alone".into(), words)
}

pub(crate) fn repair(function: Function, repair: Repair, remarks: &mut Remarks) {
    let repaired = |text: String| Remark::new(RemarkKind::Done, "Repaired", text);
    let (index, cause) = match repair {
        Repair::Polled(index) => (
            index,
            "a volatile or atomic load expects its memory to change",
        ),
        Repair::Awaited(index) => (
            index,
            "the previous grid may write it until griddepcontrol.wait",
        ),
        Repair::Tag(load) => {
            let text = "removed `!invariant.load` from a volatile or atomic load";
            return remarks.emit(function, Some(load), repaired(text.into()));
        }
    };
    let name = function.parameter_label(index);
    remarks.emit(
        function,
        None,
        repaired(format!("removed `noalias` from `{name}`: {cause}")).about(Some(name)),
    );
}

pub(crate) fn bound(kernel: Function, bound: Bound, remarks: &mut Remarks) {
    if let Some((attribute, number)) = bound.attribute() {
        let text = format!("added `{attribute}` {number}, so that every launch still fits");
        remarks.emit(kernel, None, Remark::new(RemarkKind::Fact, "Bounded", text));
    }
}

/// Each attribute as the IR spells it, with its source.
pub(super) fn inferred(attributes: Attributes) -> impl Iterator<Item = (String, Source)> {
    let all = [
        attributes
            .readonly
            .then(|| ("readonly".into(), Source::Proof)),
        attributes.noalias.map(|source| ("noalias".into(), source)),
        attributes
            .align
            .map(|(bytes, source)| (format!("align {bytes}"), source)),
    ];
    all.into_iter().flatten()
}

/// All tests of a copy's first version, one line for each kind.
pub(super) fn guard_lines(memory: &Memory<'_>, copy: &FastCopy) -> Vec<String> {
    let facts = copy.facts();
    let checks = copy.motion().checks.iter();
    let small = copy
        .most_threads
        .map(|most| format!("the launch has at most {most} threads"));
    let lines = (small.into_iter().chain(copy.guard.describe(&facts.atoms)))
        .chain(copy.versions[0].guard.describe(&facts.atoms))
        .chain(checks.map(|&(access, stream)| {
            format!(
                "in each batch, {}",
                facts.apart_words(memory, stream, access)
            )
        }));
    IndexSet::<String>::from_iter(lines).into_iter().collect()
}

pub(crate) struct Renderer<'a> {
    pub memory: &'a Memory<'a>,
    pub remarks: &'a mut Remarks,
}

impl Renderer<'_> {
    fn emit(&mut self, site: &Site, remark: Remark, source: Option<Source>) {
        let remark = remark.about(Some(site.pointer.clone()));
        self.remarks
            .emit_at(self.memory.function, &site.spot, remark, source);
    }

    pub fn plan(&mut self, policy: &Policy, plan: &FunctionPlan) {
        for each in &plan.reshapes {
            if !each.what.is_preparation() || plan.has_effect() {
                let (remark, source) = super::reshapes::remark(each);
                self.emit(&each.site, remark, source);
            }
        }
        plan.tags
            .iter()
            .for_each(|tag| self.tag(&tag.site, tag.ground));
        for merged in &plan.merges {
            self.widened(&merged.site, merged.merge.piece.size, merged.merge.source);
        }
        plan.unsuitable
            .into_iter()
            .for_each(|cause| self.unsuitable(cause));
        let is_pipelined = |first: Value| {
            plan.lookaheads
                .iter()
                .any(|each| each.region.position(first).is_some())
        };
        (plan
            .regions
            .iter()
            .filter(|region| !is_pipelined(region.first)))
        .for_each(|region| self.region(policy, region));
        plan.lookaheads.iter().for_each(|each| self.lookahead(each));
        for &(load, miss) in &plan.misses {
            match miss {
                Miss::Untagged(cause) => self.untagged(policy.guards, load, cause),
                Miss::Narrow(cause) => self.narrow(load, cause),
            }
        }
        plan.hints
            .iter()
            .for_each(|&(load, hint)| self.hinted(load, &hint.qualifiers()));
    }

    pub fn attributes(&mut self, index: usize, attributes: Attributes) {
        let name = self.memory.name_of(Root::Parameter(index));
        for (attribute, source) in inferred(attributes) {
            let remark = Remark::new(
                RemarkKind::Fact,
                "Inferred",
                format!("inferred `{attribute}` for `{name}`"),
            );
            let remark = remark.about(Some(name.clone()));
            self.remarks
                .emit_at(self.memory.function, &Spot::of(None), remark, Some(source));
        }
    }

    pub fn tag(&mut self, site: &Site, ground: Ground) {
        let name = &site.pointer;
        match ground {
            Ground::Stated => {}
            Ground::Implied => {
                let text = format!(
                    "the load of `{name}` is .nc already: its argument is noalias and readonly"
                );
                self.emit(site, Remark::new(RemarkKind::Fact, "Invariant", text), None);
            }
            Ground::Found(source) => {
                let text = format!("tagged the load of `{name}` as invariant");
                self.emit(
                    site,
                    Remark::new(RemarkKind::Done, "Tagged", text),
                    Some(source),
                );
            }
        }
    }

    pub fn widened(&mut self, site: &Site, bytes: i64, source: Source) {
        let kind = if site.is_load { "loads" } else { "stores" };
        let text = format!("widened {kind} of `{}` to {} bits", site.pointer, 8 * bytes);
        self.emit(
            site,
            Remark::new(RemarkKind::Done, "Widened", text),
            Some(source),
        );
    }

    pub fn hinted(&mut self, load: Value, qualifiers: &str) {
        let site = Site::of(self.memory, load);
        let text = format!(
            "gave loads of `{}` the cache hint {qualifiers}",
            site.pointer
        );
        self.emit(&site, Remark::new(RemarkKind::Done, "Hinted", text), None);
    }

    pub fn untagged(&mut self, guards: Guards, load: Value, cause: Untagged) {
        let site = Site::of(self.memory, load);
        let opening = format!("load of `{}` not tagged", site.pointer);
        self.emit(
            &site,
            missed(
                "NotTagged",
                opening,
                words::untagged(self.memory, guards, cause),
            ),
            None,
        );
    }

    pub fn narrow(&mut self, load: Value, cause: Narrow) {
        let site = Site::of(self.memory, load);
        let opening = format!("loads of `{}` not widened", site.pointer);
        self.emit(
            &site,
            missed(
                "NotWidened",
                opening,
                words::narrow(self.memory, load, cause),
            ),
            None,
        );
    }

    fn lookahead(&mut self, lookahead: &Lookahead) {
        let meeting = match may_be_copied(self.memory, lookahead.point) {
            true => "this one's work".to_owned(),
            false => words::describe(self.memory, lookahead.point),
        };
        for (loads, text) in [
            (&lookahead.loaded, "issued"),
            (&lookahead.prefetched, "in small launches, prefetched"),
        ] {
            for site in loads.iter().map(|&load| Site::of(self.memory, load)) {
                let text = format!(
                    "{text} the next iteration's load of `{}` before {meeting}",
                    site.pointer
                );
                self.emit(
                    &site,
                    Remark::new(RemarkKind::Done, "Pipelined", text),
                    Some(Source::Proof),
                );
            }
        }
    }

    fn unsuitable(&mut self, cause: Unsuitable) {
        let words = words::unsuitable(cause);
        self.remarks.emit(
            self.memory.function,
            None,
            missed("NotGuarded", "no fast copies".into(), words),
        );
    }

    pub fn region(&mut self, policy: &Policy, region: &RegionPlan) {
        match &region.outcome {
            Outcome::Copied(copies) => copies.iter().for_each(|copy| self.copy(policy, copy)),
            Outcome::Refused(refusal, _) => self.refused(region.first, region.is_loop, *refusal),
        }
    }

    pub fn refused(&mut self, first: Value, is_loop: bool, refusal: Refusal) {
        if is_loop && refusal != Refusal::Lost(Loss::Short) || refusal.is_telling() {
            let opening = format!(
                "no fast copy of this {}",
                if is_loop { "loop" } else { "code" }
            );
            let remark = missed("NotGuarded", opening, words::refusal(self.memory, refusal));
            self.emit(&Site::of(self.memory, first), remark, None);
        }
    }

    pub fn copy(&mut self, policy: &Policy, copy: &FastCopy) {
        let (memory, facts) = (self.memory, copy.facts());
        let mut text = match copy.versions[0].interleave() {
            _ if !facts.is_loop() => {
                "made a fast copy of this code that issues its loads together".into()
            }
            count => format!(
                "made a fast copy of this loop that issues the loads of {count} iteration{} together",
                if count == 1 { "" } else { "s" }
            ),
        };
        let promoted = copy
            .promoted
            .transfers()
            .map(|kept| format!("`{}`", facts.name(memory, kept.stream)));
        let promoted = Vec::from_iter(IndexSet::<String>::from_iter(promoted));
        if !promoted.is_empty() {
            text += &format!(" and keeps {} in registers", promoted.join(", "));
        }
        text += &String::from_iter(
            techniques::of_copy(memory, copy)
                .iter()
                .map(|each| format!("; {each}")),
        );
        let guard = guard_lines(memory, copy);
        let source = (!guard.is_empty())
            .then_some(Source::Guard)
            .max(copy.motion().source);
        let remark = Remark {
            guard,
            ..Remark::new(RemarkKind::Done, "Guarded", text)
        };
        let first = facts
            .region
            .instructions
            .iter()
            .copied()
            .find(|&at| facts.access(at).is_some());
        self.remarks.emit_at(
            memory.function,
            &Spot::of(first),
            remark,
            source.or(Some(Source::Proof)),
        );
        let subject = Subject {
            memory,
            policy,
            facts,
            outline: &copy.outline,
        };
        subject
            .streams()
            .for_each(|stream| self.stream(subject, copy, stream));
    }

    fn stream(&mut self, subject: Subject<'_>, copy: &FastCopy, index: usize) {
        let (memory, stream) = (self.memory, &copy.facts().streams[index]);
        for load in copy.tagged_loads(index) {
            self.tag(&Site::of(memory, load), Ground::Found(Source::Guard));
        }
        let proved = copy.facts().aligned[index];
        let source = if copy.outline.hoped[index] == proved.aligned {
            proved.source
        } else {
            Source::Guard
        };
        let widest = |of: fn(&Batch, usize) -> Option<i64>| {
            copy.batches().filter_map(|batch| of(batch, index)).max()
        };
        let sides = [
            stream.loads().next().zip(widest(Batch::widest_load)),
            stream.stores().next().zip(widest(Batch::widest_store)),
        ];
        for (access, bytes) in sides.into_iter().flatten() {
            self.widened(&Site::of(memory, access.instruction), bytes, source);
        }
        if let Some((kind, name, text)) = techniques::of_lanes(memory, subject, copy, index) {
            self.emit(
                &Site::of(memory, stream.first()),
                Remark::new(kind, name, text),
                None,
            );
        }
        let Some(first) = stream.loads().next().map(|load| load.instruction) else {
            return;
        };
        let mut loads = copy.batches().flat_map(|batch| &batch.loads);
        if let Some(load) = loads.find(|load| load.at.stream == index && !load.hint.is_none()) {
            self.hinted(first, &load.hint.qualifiers());
        }
        if let Some(cause) = misses::of_stream(subject, copy, index) {
            self.narrow(first, cause);
        }
    }
}
