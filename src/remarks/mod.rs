//! What the plugin decided and why. Each remark goes to the host and into a record for the report.

pub(crate) mod findings;
mod lanes;
pub(crate) mod print;
pub(crate) mod remedies;
pub(crate) mod render;
mod reshapes;
mod techniques;
pub(crate) mod unmet;
pub(crate) mod words;

use std::collections::{HashMap, HashSet};
use std::fmt;

use indexmap::IndexSet;

use crate::analysis::given::Source;
pub use crate::llvm::RemarkKind;
use crate::llvm::{Function, Location, Spot, Value};
use crate::plan::function::Site;
use findings::{Advised, Findings, Gain, Stake, Want};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    pub kind: RemarkKind,
    /// A stable name for this kind of decision, such as `NotTagged`.
    pub name: &'static str,
    pub function: String,
    /// The pointer concerned, named as by `Memory::name_of`.
    pub pointer: Option<String>,
    pub location: Option<Location>,
    /// What was done, or not done and why.
    pub message: String,
    /// What the user can do about a miss.
    pub remedy: Option<String>,
    /// The tests of a guard, one readable line each.
    pub guard: Vec<String>,
}

impl Remark {
    pub fn new(kind: RemarkKind, name: &'static str, message: impl Into<String>) -> Remark {
        Remark {
            kind,
            name,
            function: String::new(),
            pointer: None,
            location: None,
            message: message.into(),
            remedy: None,
            guard: Vec::new(),
        }
    }

    pub fn about(self, pointer: Option<String>) -> Remark {
        Remark { pointer, ..self }
    }

    pub fn with_remedy(self, remedy: Option<&str>) -> Remark {
        Remark {
            remedy: remedy.map(str::to_owned),
            ..self
        }
    }

    /// The whole remark on one line.
    pub fn text(&self) -> String {
        let mut text = match &self.pointer {
            Some(pointer) if self.name == "Pointer" => format!("`{pointer}` is {}", self.message),
            _ => self.message.clone(),
        };
        if !self.guard.is_empty() {
            text += &format!("; the guard tests: {}", self.guard.join(", "));
        }
        if let Some(remedy) = &self.remedy {
            text += &format!("; {remedy}");
        }
        text
    }
}

/// A remark with its parts kept apart, for programs. It is shown as the host shows the remark.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Record {
    /// Its message holds neither of the fields below.
    pub remark: Remark,
    /// Where the fact behind it comes from.
    pub source: Option<Source>,
    /// In host code, the kernel whose launches it is about.
    pub launched: Option<String>,
    /// The header's line, if the remark's own location is a call that was inlined from there.
    pub inlined_from: Option<Location>,
}

impl Record {
    /// The remark with every part in its message.
    fn worded(&self) -> Remark {
        let mut remark = self.remark.clone();
        if let Some(kernel) = &self.launched {
            remark.message.insert_str(0, &format!("kernel {kernel}: "));
        }
        if let Some(source) = self.source {
            remark.message += &format!(" (source: {source})");
        }
        remark
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded().text())
    }
}

#[derive(Default)]
pub struct Remarks {
    pub emitted: Vec<Remark>,
    records: IndexSet<Record>,
    /// The host is not told where in a header a remark is, so some records are alike to it.
    told: HashSet<Remark>,
    /// Present while remarks wait to be released, as their changes may still be undone.
    held: Option<Vec<(Spot, Record, Option<Want>)>>,
    /// Present on trial.
    gains: Option<Vec<Stake>>,
    advised: Advised,
}

impl Remarks {
    /// Emits a remark, once: the unrolled copies of a load share theirs.
    pub fn emit(&mut self, function: Function, at: Option<Value>, remark: Remark) {
        self.emit_at(function, &Spot::of(at), remark, None);
    }

    /// `source` is where the fact behind the remark comes from.
    pub(crate) fn emit_at(
        &mut self,
        function: Function,
        at: &Spot,
        remark: Remark,
        source: Option<Source>,
    ) {
        let record = Record {
            remark,
            source,
            launched: None,
            inlined_from: None,
        };
        self.record(function, at, record, None);
    }

    /// The remark of a miss, which trials may have found a remedy for.
    pub(crate) fn emit_miss(&mut self, function: Function, at: &Spot, remark: Remark, want: Want) {
        let record = Record {
            remark,
            source: None,
            launched: None,
            inlined_from: None,
        };
        self.record(function, at, record, Some(want));
    }

    /// On trial, notes what an access gains or, with no site, the function.
    pub(crate) fn gain(
        &mut self,
        function: Function,
        gain: Gain,
        site: impl FnOnce() -> Option<Site>,
    ) {
        if let Some(gains) = &mut self.gains {
            let (pointer, location) = site().map(|it| (it.pointer, it.spot.own)).unzip();
            gains.push(Stake {
                gain,
                function: function.name(),
                pointer,
                location: location.flatten(),
            });
        }
    }

    /// A remark on host code, about the launches of `kernel`.
    pub(crate) fn emit_of_launch(
        &mut self,
        function: Function,
        at: Option<Value>,
        remark: Remark,
        kernel: &str,
    ) {
        let record = Record {
            remark,
            source: None,
            launched: Some(kernel.to_owned()),
            inlined_from: None,
        };
        self.record(function, &Spot::of(at), record, None);
    }

    fn record(&mut self, function: Function, at: &Spot, mut record: Record, want: Option<Want>) {
        record.remark.function = function.name();
        record.remark.location = at.own.clone();
        record.inlined_from = at.location.clone().filter(|_| at.location != at.own);
        if let Some(held) = &mut self.held {
            return held.push((at.clone(), record, want));
        }
        if let Some(want) = want {
            let advice = self.advised.get(&record.remark);
            if let Some(why) = advice.map_or(&want.unguarded, |advice| &advice.unguarded) {
                record.remark.message += &format!(", and {why}");
            }
            record.remark.remedy = advice.and_then(|advice| advice.remedy.clone());
        }
        let remark = record.worded();
        if self.records.insert(record) && self.told.insert(remark.clone()) {
            let text = remark.text();
            log::debug!("{}: {text}", remark.function);
            function.remark_at(at, remark.kind, remark.name, &text);
            self.emitted.push(remark);
        }
    }

    /// Remarks that reach nobody, for a run whose findings count.
    pub(crate) fn on_trial() -> Remarks {
        Remarks {
            held: Some(Vec::new()),
            gains: Some(Vec::new()),
            ..Remarks::default()
        }
    }

    pub(crate) fn is_on_trial(&self) -> bool {
        self.gains.is_some()
    }

    pub(crate) fn into_findings(self) -> Findings {
        let held = self.held.into_iter().flatten();
        Findings {
            gains: self.gains.unwrap_or_default(),
            misses: (held.filter_map(|(_, record, want)| Some((record.remark, want?)))).collect(),
        }
    }

    /// Gives the misses that follow their advice.
    pub(crate) fn follow(&mut self, advised: Advised) {
        self.advised = advised;
    }

    /// Remarks that reach nobody until they are released into these.
    pub(crate) fn hold(&self) -> Remarks {
        Remarks {
            gains: self.is_on_trial().then(Vec::new),
            ..Remarks::on_trial()
        }
    }

    /// Emits those of `held` that are about these functions.
    pub(crate) fn release(&mut self, held: Remarks, functions: impl Iterator<Item = Function>) {
        let named: HashMap<String, Function> = functions.map(|each| (each.name(), each)).collect();
        for (at, record, want) in held.held.into_iter().flatten() {
            if let Some(&function) = named.get(&record.remark.function) {
                self.record(function, &at, record, want);
            }
        }
        if let Some((gains, held)) = self.gains.as_mut().zip(held.gains) {
            gains.extend(
                held.into_iter()
                    .filter(|it| named.contains_key(&it.function)),
            );
        }
    }

    /// In the order in which they were emitted.
    pub fn into_records(self) -> Vec<Record> {
        self.records.into_iter().collect()
    }
}
