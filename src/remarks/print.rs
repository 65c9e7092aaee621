//! Renders a plan as the text of `print<ptx-plan>`, with the candidates that lost.

use std::fmt::{self, Display, Formatter};

use super::render::{guard_lines, inferred};
use super::words;
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::{Atom, Atoms};
use crate::analysis::poly::{AtomId, Poly};
use crate::analysis::roots::Root;
use crate::llvm::{Location, Value};
use crate::plan::cost::{Alternative, Lost};
use crate::plan::function::{FunctionPlan, Ground, Site};
use crate::plan::legality::tags::Marking;
use crate::plan::misses::Miss;
use crate::plan::schedule::batch::{Batch, LoadKind, Transfer};
use crate::plan::schedule::candidates::Addressing;
use crate::plan::schedule::prefetches::Prefetch;
use crate::plan::schedule::{Role, Stage};
use crate::plan::search::{Outcome, RegionPlan};
use crate::plan::versioning::{FastCopy, Planner};

pub(crate) struct Printed<'a> {
    pub planner: Planner<'a>,
    pub plan: &'a FunctionPlan,
}

fn line(location: Option<&Location>) -> String {
    location.map_or(String::new(), |at| format!(" at line {}", at.line))
}

fn site(site: &Site) -> String {
    format!("`{}`{}", site.pointer, line(site.spot.own.as_ref()))
}

fn polynomial(atoms: &Atoms, poly: &Poly) -> String {
    let of = |inner: &Poly| polynomial(atoms, inner);
    let atom = |&id: &AtomId| match atoms.get(id) {
        Atom::Signed(value) | Atom::Unsigned(value) | Atom::Pointer(value) => match value.name() {
            name if name.is_empty() => format!("v{}", id.0),
            name => name,
        },
        Atom::Iteration(_) => format!("k{}", id.0),
        Atom::Thread(axis) => format!("tid.{}", ["x", "y", "z"][*axis]),
        Atom::BlockSize(axis) => format!("ntid.{}", ["x", "y", "z"][*axis]),
        Atom::Min(a, b) => format!("min({}, {})", of(a), of(b)),
        Atom::Max(a, b) => format!("max({}, {})", of(a), of(b)),
        Atom::Quotient(a, b) => format!("({}) / ({})", of(a), of(b)),
    };
    let term = |(product, scale): (&[AtomId], i64)| {
        let scale = (scale != 1 || product.is_empty()).then(|| scale.to_string());
        Vec::from_iter(scale.into_iter().chain(product.iter().map(atom))).join("*")
    };
    match poly.is_zero() {
        true => "0".into(),
        false => Vec::from_iter(poly.terms().map(term))
            .join(" + ")
            .replace("+ -", "- "),
    }
}

fn transfer(verb: &str, Transfer { stream, row, piece }: &Transfer) -> String {
    let row = if *row == 0 {
        String::new()
    } else {
        format!(" row {row}")
    };
    format!(
        "{verb} {} bytes of stream {stream}{row} at {}",
        piece.size, piece.offset
    )
}

fn batch(out: &mut Formatter<'_>, batch: &Batch) -> fmt::Result {
    for load in batch.issue_order.iter().map(|&index| &batch.loads[index]) {
        let notes = [
            match load.kind {
                LoadKind::Plain => None,
                LoadKind::Realigned => Some("realigned".into()),
                LoadKind::Skewed { skew, width } => {
                    Some(format!("{skew} bytes into a vector of {width}"))
                }
                LoadKind::Carried(_) => Some("carried".into()),
            },
            (load.marking == Marking::Invariant).then(|| "invariant".into()),
            (!load.hint.is_none()).then(|| load.hint.qualifiers()),
            load.is_pipelined.then(|| "issued a batch early".into()),
        ];
        let notes: String = notes
            .into_iter()
            .flatten()
            .map(|note| format!(", {note}"))
            .collect();
        writeln!(out, "          {}{notes}", transfer("load", &load.at))?;
    }
    for Prefetch { stream, at, lead } in &batch.prefetches {
        write!(
            out,
            "          prefetch stream {stream} row {} at {}, {} batches ahead",
            at.lane, at.offset, lead.batches
        )?;
        if lead.spread > 1 {
            write!(out, ", over {} lanes", lead.spread)?;
        }
        writeln!(
            out,
            "{}",
            lead.most_threads
                .map_or(String::new(), |most| format!(", up to {most} threads"))
        )?;
    }
    for trade in &batch.trades {
        let kind = if trade.writes { "stores" } else { "loads" };
        writeln!(
            out,
            "          trade {} {kind} of stream {}",
            trade.members.len(),
            trade.stream
        )?;
    }
    (batch.stores.iter())
        .try_for_each(|store| writeln!(out, "          {}", transfer("store", store)))
}

fn stage(out: &mut Formatter<'_>, stage: &Stage) -> fmt::Result {
    let role = match stage.role {
        Role::Peel(peel) => format!("peel until stream {} is aligned", peel.lead),
        Role::LeadIn(until) => format!("lead-in to iteration {until}"),
        Role::Cooperative(lanes) if stage.batch.pool.is_some() => {
            format!("pooled by {lanes} lanes")
        }
        Role::Cooperative(lanes) => format!("across {lanes} lanes"),
        Role::LongRows => "long rows".into(),
        Role::Main => "main".into(),
        Role::Remainder => "remainder".into(),
    };
    write!(out, "        {role}: interleave {}", stage.batch.interleave)?;
    if stage.reserve > 0 {
        write!(out, ", while {} more follow", stage.reserve)?;
    }
    writeln!(out)?;
    batch(out, &stage.batch)
}

fn lost(out: &mut Formatter<'_>, lost: &Lost) -> fmt::Result {
    let what = match lost.alternative {
        Alternative::Tag(stream) => format!("tags on stream {stream}"),
        Alternative::Lanes(lanes) => format!("groups of {lanes} lanes"),
        Alternative::Version(candidate) => {
            let addressing = match candidate.addressing {
                Addressing::Aligned => "aligned",
                Addressing::Mixed => "mixed",
                Addressing::Realigned => "realigned",
                Addressing::Narrow => "narrow",
            };
            format!("{addressing}, interleave {}", candidate.interleave)
        }
    };
    writeln!(out, "      lost: {what}: {}", words::loss(lost.loss))
}

impl Printed<'_> {
    fn memory(&self) -> &Memory<'_> {
        self.planner.grounds.memory
    }

    fn legality(&self, out: &mut Formatter<'_>, copy: &FastCopy) -> fmt::Result {
        let (memory, facts, motion) = (self.memory(), copy.facts(), copy.motion());
        let show = |poly: &Poly| polynomial(&facts.atoms, poly);
        if facts.is_loop() {
            writeln!(out, "      iterations: {}", show(&facts.trips.count))?;
        }
        for (index, stream) in facts.streams.iter().enumerate() {
            let notes = [
                (motion.hoisted[index], ", loads go first"),
                (motion.sunk[index], ", stores go last"),
                (copy.licence.tag_tests[index].is_some(), ", may be tagged"),
            ];
            writeln!(
                out,
                "      stream {index}: `{}` from {} by {}, aligned to {}{}",
                facts.name(memory, index),
                show(&stream.start),
                show(&stream.stride),
                facts.aligned[index].aligned.bytes,
                String::from_iter(
                    notes
                        .into_iter()
                        .filter_map(|(holds, note)| holds.then_some(note))
                )
            )?;
        }
        for &(stream, by) in &motion.blocked {
            writeln!(
                out,
                "      stream {stream} cannot pass {}",
                words::describe(memory, by)
            )?;
        }
        for &access in &facts.loose {
            let note = if motion.early.contains_key(&access) {
                ", goes first"
            } else {
                ""
            };
            writeln!(
                out,
                "      loose: {}{note}",
                site(&Site::of(memory, access))
            )?;
        }
        if let count @ 1.. = copy.recomputed.values.len() + copy.recomputed.counters.len() {
            writeln!(out, "      values computed again afterwards: {count}")?;
        }
        guard_lines(memory, copy)
            .iter()
            .try_for_each(|test| writeln!(out, "      test: {test}"))
    }

    fn copy(&self, out: &mut Formatter<'_>, copy: &FastCopy) -> fmt::Result {
        self.legality(out, copy)?;
        if !copy.promoted.is_empty() {
            writeln!(out, "      promoted:")?;
            batch(out, &copy.promoted)?;
        }
        for (index, version) in copy.versions.iter().enumerate() {
            writeln!(out, "      version {index}:")?;
            version
                .stages
                .iter()
                .try_for_each(|each| stage(out, each))?;
        }
        copy.lost.iter().try_for_each(|each| lost(out, each))
    }

    fn region(&self, out: &mut Formatter<'_>, region: &RegionPlan) -> fmt::Result {
        let kind = if region.is_loop { "loop" } else { "trace" };
        write!(
            out,
            "  {kind} from {}:",
            site(&Site::of(self.memory(), region.first))
        )?;
        match region.outcome {
            Outcome::Copied(_) => writeln!(out)?,
            Outcome::Refused(cause, _) => {
                writeln!(out, " no copy: {}", words::refusal(self.memory(), cause))?
            }
        }
        let title = |copy: &FastCopy| match copy.facts().constants.is_empty() {
            true => "copy",
            false => "copy for unit strides",
        };
        for copy in region.copies() {
            writeln!(out, "    {}:", title(copy))?;
            self.copy(out, copy)?;
        }
        for (copy, cause) in &region.rejected {
            writeln!(out, "    rejected {}: {}", title(copy), words::loss(*cause))?;
            self.copy(out, copy)?;
        }
        Ok(())
    }

    fn miss(&self, out: &mut Formatter<'_>, load: Value, miss: Miss) -> fmt::Result {
        let memory = self.memory();
        let (what, reason) = match miss {
            Miss::Untagged(cause) => ("untagged", words::untagged(memory, cause)),
            Miss::Narrow(cause) => ("narrow", words::narrow(memory, load, cause)),
        };
        writeln!(out, "  {what}: {}: {reason}", site(&Site::of(memory, load)))
    }
}

impl Display for Printed<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (
            memory,
            plan,
            Planner {
                model, registers, ..
            },
        ) = (self.memory(), self.plan, self.planner);
        writeln!(out, "plan of {}:", memory.function.name())?;
        writeln!(
            out,
            "  registers: {} live words, {} free",
            registers.peak(),
            model.free_registers
        )?;
        for &(index, attributes) in &plan.attributes {
            let name = memory.name_of(Root::Parameter(index));
            inferred(attributes).try_for_each(|(text, source)| {
                writeln!(out, "  attribute: `{name}` {text} ({source})")
            })?;
        }
        for each in &plan.reshapes {
            let (remark, _) = super::reshapes::remark(each);
            let at = line(each.site.spot.own.as_ref());
            writeln!(out, "  first{at}: {}", remark.text())?;
        }
        for tag in &plan.tags {
            let ground = match tag.ground {
                Ground::Stated => "the input",
                Ground::Implied => "llc",
                Ground::Found(source) => source.name(),
            };
            writeln!(out, "  tag: {} ({ground})", site(&tag.site))?;
        }
        for merged in &plan.merges {
            let (piece, kind) = (
                &merged.merge.piece,
                if merged.site.is_load {
                    "loads"
                } else {
                    "stores"
                },
            );
            let (count, source) = (piece.cells.len(), merged.merge.source);
            writeln!(
                out,
                "  merge: {count} {kind} of {} into {} bytes ({source})",
                site(&merged.site),
                piece.size
            )?;
        }
        if let Some(cause) = plan.unsuitable {
            writeln!(out, "  no copies: {}", words::unsuitable(cause))?;
        }
        plan.regions
            .iter()
            .try_for_each(|region| self.region(out, region))?;
        for each in &plan.lookaheads {
            for (verb, loads) in [("loaded", &each.loaded), ("prefetched", &each.prefetched)] {
                loads.iter().try_for_each(|&load| {
                    writeln!(
                        out,
                        "  {verb} an iteration early: {}",
                        site(&Site::of(memory, load))
                    )
                })?;
            }
        }
        for &(load, hint) in &plan.hints {
            writeln!(
                out,
                "  hint: {} {}",
                site(&Site::of(memory, load)),
                hint.qualifiers()
            )?;
        }
        plan.misses
            .iter()
            .try_for_each(|&(load, miss)| self.miss(out, load, miss))?;
        match plan.bound.attribute() {
            Some((attribute, number)) => writeln!(out, "  wants: {attribute} {number}"),
            None => Ok(()),
        }
    }
}
