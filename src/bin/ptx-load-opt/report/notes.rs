//! Picks the remarks that concern a kernel and are borne out by its code, and words them for people.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ptx_load_opt::analysis::given::Slot;
use ptx_load_opt::analysis::summary::callees;
use ptx_load_opt::llvm::Module;
use ptx_load_opt::{Access, Pointer, Record, Remark, RemarkKind};
use regex_lite::{Captures, Regex};

use super::kernels::{Explanation, slot};
use super::labels;
use super::schema::{HOST_CODE, Kernel, Kind, Note};
use crate::names;

/// Between a function's name and what tells its copies apart.
const COPY_MARK: &str = "_$_ptx_$_";

/// Remedies that speak of the pass `ptx-launch-facts`, and the same for the command.
const AS_FLAGS: [(&str, &str); 2] = [
    (
        "llvm-link all host IR and add the option whole-program",
        "build with --whole-program if no other file names anything in this one",
    ),
    ("work-limit=N", "--work-limit N"),
];

static SYMBOL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b_[ZR][\w$]+").expect("the pattern is valid"));
/// How remarks on host code, which has no names for them, refer to pointers.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:the pointer at byte (\d+) of )?argument (\d+)").expect("the pattern is valid")
});

/// A function, and all that it calls.
fn reach(module: Module, symbol: &str) -> BTreeSet<String> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(module.function(symbol)));
    while let Some(function) = pending.pop() {
        if reached.insert(function.name()) {
            pending.extend(callees(function));
        }
    }
    reached
}

/// A function's name before it was cloned for a calling context.
fn original(symbol: &str) -> &str {
    symbol.split(COPY_MARK).next().unwrap_or(symbol)
}

fn demangled(text: &str) -> String {
    let short = |found: &Captures| labels::shorten(&names::short(original(&found[0])));
    SYMBOL.replace_all(text, short).into_owned()
}

fn note(record: &Record) -> Note {
    let Record { remark, source, .. } = record;
    Note {
        kind: match remark.kind {
            RemarkKind::Fact => Kind::Fact,
            RemarkKind::Done => Kind::Done,
            RemarkKind::Missed => Kind::Missed,
        },
        name: remark.name.into(),
        function: None,
        pointer: remark.pointer.as_deref().map(demangled),
        location: remark.location.clone().map(Into::into),
        inlined_from: record.inlined_from.clone().map(Into::into),
        message: demangled(&remark.message),
        source: source.map(|source| source.name().into()),
        guard: remark.guard.iter().map(|test| demangled(test)).collect(),
        remedy: remark.remedy.as_deref().map(demangled),
    }
}

fn on_device(kernel: &str, explanation: &Explanation) -> Vec<Note> {
    let (stock, optimized) = (explanation.stock.module(), explanation.optimized.module());
    let (before, after) = (reach(stock, kernel), reach(optimized, kernel));
    let is_relevant = |record: &&Record| {
        let Remark { function, name, .. } = &record.remark;
        // A private copy has its original's name until the optimizer is done.
        let is_called = (after.iter()).any(|each| each.trim_end_matches(COPY_MARK) == function);
        let was_inlined =
            || optimized.function(function).is_none() && before.contains(original(function));
        !["Pointer", "OtherKernels"].contains(name) && (is_called || was_inlined())
    };
    let note = |record @ Record { remark, .. }: &Record| Note {
        function: (remark.function != kernel).then(|| demangled(original(&remark.function))),
        ..note(record)
    };
    let relevant = explanation.remarks.iter().filter(is_relevant);
    relevant.map(note).collect()
}

/// `None` if it is about a pointer that the kernel does not use.
fn on_host(record: &Record, pointers: &[Pointer]) -> Option<Note> {
    let mut note = note(record);
    let (mut named, mut is_idle) = (Vec::new(), false);
    let name = |found: &Captures| {
        let wanted = found[2].parse().ok().map(|parameter| Slot {
            parameter,
            offset: found
                .get(1)
                .map_or(0, |it| it.as_str().parse().unwrap_or(0)),
        });
        let pointer = pointers
            .iter()
            .find(|&pointer| Some(slot(pointer)) == wanted);
        is_idle |= !pointers.is_empty() && pointer.is_none_or(|it| it.access == Access::Unused);
        named.extend(pointer.map(|pointer| pointer.name.clone()));
        pointer.map_or(found[0].to_owned(), |it| format!("`{}`", it.name))
    };
    note.message = format!("{HOST_CODE}{}", ARGUMENT.replace_all(&note.message, name));
    for (option, flag) in AS_FLAGS {
        note.remedy = note.remedy.map(|remedy| remedy.replace(option, flag));
    }
    note.pointer = named.into_iter().next();
    (!is_idle).then_some(note)
}

/// Whether the kernel's code shows what a note claims, and the note concerns something that it uses.
fn is_telling(note: &Note, kernel: &Kernel) -> bool {
    let own = note.pointer.as_ref().filter(|_| note.function.is_none());
    let pointer = kernel.pointers.iter().find(|it| Some(&it.name) == own);
    let loads = pointer.map_or(&kernel.loads, |pointer| &pointer.loads);
    let were_read_only = !loads.before.is_empty() && loads.before.iter().all(|it| it.form.nc);
    match (note.kind, note.name.as_str()) {
        (_, "Repaired") => true,
        _ if pointer.is_some_and(|it| it.access == Access::Unused.to_string()) => false,
        (_, "Tagged" | "NotTagged") if were_read_only => false,
        (Kind::Done, _) => kernel.changed,
        _ => true,
    }
}

pub fn of(
    kernel: &Kernel,
    pointers: &[Pointer],
    launches: &[Record],
    explanation: &Explanation,
) -> Vec<Note> {
    let is_own = |record: &&Record| record.launched.as_ref() == Some(&kernel.symbol);
    let launches = launches.iter().filter(is_own);
    let mut notes = Vec::from_iter(launches.filter_map(|record| on_host(record, pointers)));
    for note in on_device(&kernel.symbol, explanation) {
        if is_telling(&note, kernel) && !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}
