//! Renders a plan as remarks: what was done and on whose authority, or why not and what would help.

use indexmap::IndexSet;

use super::findings::{Gain, Want};
use super::words::{self, Words};
use super::{Remark, RemarkKind, Remarks};
use super::{lanes, reshapes, techniques};
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Source;
use crate::analysis::region::may_be_copied;
use crate::analysis::roots::Root;
use crate::llvm::{Function, Spot, Value};
use crate::plan::cost::Loss;
use crate::plan::function::{FunctionPlan, Ground, Site, Unsuitable};
use crate::plan::legality::attributes::Attributes;
use crate::plan::legality::lookahead::Lookahead;
use crate::plan::legality::repairs::Repair;
use crate::plan::misses::{self, Miss, Narrow, Untagged};
use crate::plan::policy::Policy;
use crate::plan::reshapes::{Reshape, Reshaped};
use crate::plan::room::Bound;
use crate::plan::schedule::batch::Batch;
use crate::plan::schedule::outline::Subject;
use crate::plan::search::{Outcome, RegionPlan};
use crate::plan::versioning::{FastCopy, Refusal};

impl Words {
    fn wanting(self, gain: Gain) -> Want {
        Want {
            gain,
            unguarded: self.unguarded,
            levers: self.levers,
        }
    }
}

fn missed(name: &'static str, opening: &str, reason: &str) -> Remark {
    Remark::new(RemarkKind::Missed, name, format!("{opening}: {reason}"))
}

pub(crate) fn skipped(reason: &str) -> Remark {
    missed("Skipped", "left the function alone", reason)
}

pub(crate) fn skip(function: Function, words: Words, remarks: &mut Remarks) {
    let remark = skipped(&words.reason);
    remarks.emit_miss(
        function,
        &Spot::of(None),
        remark,
        words.wanting(Gain::Change),
    );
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

fn copy_gain(is_loop: bool) -> Gain {
    match is_loop {
        true => Gain::LoopCopy,
        false => Gain::TraceCopy,
    }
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

    fn emit_miss(&mut self, site: &Site, remark: Remark, want: Want) {
        let remark = remark.about(Some(site.pointer.clone()));
        self.remarks
            .emit_miss(self.memory.function, &site.spot, remark, want);
    }

    fn gain(&mut self, gain: Gain, site: &Site) {
        self.remarks
            .gain(self.memory.function, gain, || Some(site.clone()));
    }

    fn gain_all(&mut self, gain: Gain, accesses: impl IntoIterator<Item = Value>) {
        let memory = self.memory;
        for access in accesses {
            self.remarks
                .gain(memory.function, gain, || Some(Site::of(memory, access)));
        }
    }

    fn reshape(&mut self, each @ Reshaped { site, what }: &Reshaped) {
        let (remark, source) = reshapes::remark(each);
        match what {
            Reshape::Unpromoted(cause, at) => {
                let want = reshapes::unpromoted(*cause, at).wanting(Gain::Register);
                return self.emit_miss(site, remark, want);
            }
            Reshape::Promoted { .. } => self.gain(Gain::Register, site),
            _ => {}
        }
        self.emit(site, remark, source);
    }

    pub fn plan(&mut self, policy: &Policy, plan: &FunctionPlan) {
        if plan.has_effect() {
            self.remarks
                .gain(self.memory.function, Gain::Change, || None);
        }
        for each in &plan.reshapes {
            if !each.what.is_preparation() || plan.has_effect() {
                self.reshape(each);
            }
        }
        plan.tags
            .iter()
            .for_each(|tag| self.tag(&tag.site, tag.ground));
        for merged in &plan.merges {
            self.widened(&merged.site, merged.merge.piece.size, merged.merge.source);
            let loads = merged.parts.iter().filter(|site| site.is_load);
            loads.for_each(|site| self.gain(Gain::Width, site));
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
                Miss::Untagged(cause) => self.untagged(load, cause),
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
        self.gain(Gain::Tag, site);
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

    pub fn untagged(&mut self, load: Value, cause: Untagged) {
        let (site, words) = (
            Site::of(self.memory, load),
            words::untagged(self.memory, cause),
        );
        let opening = format!("load of `{}` not tagged", site.pointer);
        let remark = missed("NotTagged", &opening, &words.reason);
        self.emit_miss(&site, remark, words.wanting(Gain::Tag));
    }

    pub fn narrow(&mut self, load: Value, cause: Narrow) {
        let (site, words) = (
            Site::of(self.memory, load),
            words::narrow(self.memory, load, cause),
        );
        let opening = format!("loads of `{}` not widened", site.pointer);
        let remark = missed("NotWidened", &opening, &words.reason);
        self.emit_miss(&site, remark, words.wanting(Gain::Width));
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
            missed("NotGuarded", "no fast copies", &words.reason),
        );
    }

    pub fn region(&mut self, policy: &Policy, region: &RegionPlan) {
        match &region.outcome {
            Outcome::Copied(copies) => {
                self.gain_all(copy_gain(region.is_loop), [region.first]);
                copies.iter().for_each(|copy| self.copy(policy, copy));
            }
            Outcome::Refused(refusal, _) => self.refused(region.first, region.is_loop, *refusal),
        }
    }

    pub fn refused(&mut self, first: Value, is_loop: bool, refusal: Refusal) {
        if is_loop && refusal != Refusal::Lost(Loss::Short) || refusal.is_telling() {
            let opening = format!(
                "no fast copy of this {}",
                if is_loop { "loop" } else { "code" }
            );
            let words = words::refusal(self.memory, refusal);
            let remark = missed("NotGuarded", &opening, &words.reason);
            self.emit_miss(
                &Site::of(self.memory, first),
                remark,
                words.wanting(copy_gain(is_loop)),
            );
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

    /// Says of a stream's loads and of its stores that lanes move them together, or why not.
    fn lanes(&mut self, subject: Subject<'_>, copy: &FastCopy, index: usize) {
        let stream = &copy.facts().streams[index];
        for access in stream.loads().take(1).chain(stream.stores().take(1)) {
            let site = Site::of(self.memory, access.instruction);
            let kind = if access.writes { "stores" } else { "loads" };
            let opening = format!("{kind} of `{}`", site.pointer);
            if let Some(lanes) = lanes::of(copy, index, access.writes) {
                let text = format!("{opening} coalesced across {lanes} lanes");
                self.emit(
                    &site,
                    Remark::new(RemarkKind::Done, "Coalesced", text),
                    None,
                );
                self.gain(Gain::Coalescing, &site);
            } else if subject.is_row_walk(index) {
                let words = lanes::why_not(subject, copy, index, access.writes);
                let text = format!("{opening} not coalesced: {words}");
                let remark = Remark::new(RemarkKind::Fact, "NotCoalesced", text);
                self.emit_miss(&site, remark, words.wanting(Gain::Coalescing));
            }
        }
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
        let pieces = copy.batches().flat_map(|batch| &batch.loads);
        let wide = pieces.filter(|load| load.at.stream == index && load.at.piece.is_wide());
        let cells = wide.flat_map(|load| &load.at.piece.cells);
        self.gain_all(
            Gain::Width,
            IndexSet::<Value>::from_iter(cells.map(|cell| cell.access)),
        );
        self.lanes(subject, copy, index);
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
