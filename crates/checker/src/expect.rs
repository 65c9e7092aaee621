//! What a case expects the plugin to do to each kernel: `; checker-expect: KERNEL fast no-tag`.
//!
//! A change counts only if a compared launch ran it, so code that no launch reaches proves nothing.

use crate::fault::{Fault, Kind};
use crate::machine::Outcome;
use crate::techniques::Technique;
use std::collections::{BTreeMap, BTreeSet};

/// To earlier checkers this is a comment, and no prose starts so.
pub(crate) const DIRECTIVE: &str = "; checker-expect:";
/// Stands for none of the changes.
const REFUSED: &str = "refused";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Tag,
    Merge,
    Entered(Technique),
}

impl Change {
    fn all() -> impl Iterator<Item = Self> {
        let mut techniques = Technique::all().map(Self::Entered);
        let fast_copy = techniques.next().into_iter();
        fast_copy.chain([Self::Tag, Self::Merge]).chain(techniques)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Merge => "merge",
            Self::Entered(technique) => technique.name(),
        }
    }

    fn shows(self, before: &Outcome, after: &Outcome) -> bool {
        match self {
            Self::Entered(technique) => after.entered & technique.bit() != 0,
            Self::Tag => after.invariant_bytes > before.invariant_bytes,
            // A width that the original never uses, and not just a piece of one that it does.
            Self::Merge => before.widths.iter().zip(after.widths).any(|(old, new)| {
                (new & !old)
                    .checked_ilog2()
                    .is_some_and(|widest| widest > old.trailing_zeros())
            }),
        }
    }
}

/// Each change that is named, and whether it must or must not show.
type Wanted = Vec<(Change, bool)>;

fn parse_word(word: &str) -> Result<Wanted, String> {
    if word == REFUSED {
        return Ok(Change::all().map(|change| (change, false)).collect());
    }
    let name = word.strip_prefix("no-").unwrap_or(word);
    let change = Change::all().find(|change| change.name() == name);
    change
        .map(|change| vec![(change, name == word)])
        .ok_or(format!(
            "`{word}` is not an expectation: {}, one of those after no-, or {REFUSED}",
            Vec::from_iter(Change::all().map(Change::name)).join(", ")
        ))
}

pub(crate) struct Expectations {
    wanted: BTreeMap<String, Wanted>,
    /// Has an entry for each kernel of which a launch was compared.
    seen: BTreeMap<String, BTreeSet<Change>>,
}

impl Expectations {
    /// A case with any expectation cannot pass with a plugin that does nothing.
    pub(crate) fn parse(case: &str, kernels: &[String]) -> Result<Self, String> {
        let mut wanted = BTreeMap::<String, Wanted>::new();
        for line in case.lines().filter_map(|line| line.strip_prefix(DIRECTIVE)) {
            let mut words = line.split_whitespace();
            let kernel = words.next().unwrap_or_default();
            if !kernels.iter().any(|name| name == kernel) {
                return Err(format!("the expectation for `{kernel}` names no kernel"));
            }
            for word in words {
                let changes = parse_word(word)?;
                wanted.entry(kernel.into()).or_default().extend(changes);
            }
        }
        if case.lines().any(|line| line.starts_with(DIRECTIVE)) {
            if let Some(kernel) = kernels.iter().find(|name| !wanted.contains_key(*name)) {
                return Err(format!("@{kernel} has no expectation"));
            }
            if !wanted.values().flatten().any(|&(_, shows)| shows) {
                return Err("only refusals are expected; add a kernel that must change".into());
            }
        }
        Ok(Self {
            wanted,
            seen: BTreeMap::new(),
        })
    }

    pub(crate) fn record(&mut self, kernel: &str, before: &Outcome, after: &Outcome) {
        let shown = Change::all().filter(|change| change.shows(before, after));
        self.seen.entry(kernel.into()).or_default().extend(shown);
    }

    pub(crate) fn verify(&self) -> Result<(), Fault> {
        let unmet: String = self
            .wanted
            .iter()
            .filter_map(|(kernel, wanted)| Some((kernel, self.shortfall(kernel, wanted)?)))
            .map(|(kernel, why)| format!("\n  @{kernel}: {why}"))
            .collect();
        if unmet.is_empty() {
            return Ok(());
        }
        let detail = format!("unmet expectations{unmet}");
        Err(Fault::new(Kind::BadInput, detail))
    }

    fn shortfall(&self, kernel: &str, wanted: &Wanted) -> Option<String> {
        let Some(seen) = self.seen.get(kernel) else {
            return Some("no launch was compared".into());
        };
        let missed: Vec<_> = wanted
            .iter()
            .filter(|(change, shows)| seen.contains(change) != *shows)
            .map(|&(change, shows)| format!("{}{}", if shows { "" } else { "no-" }, change.name()))
            .collect();
        let mut found: Vec<_> = Change::all()
            .filter(|it| seen.contains(it))
            .map(Change::name)
            .collect();
        if found.is_empty() {
            found.push(REFUSED);
        }
        (!missed.is_empty())
            .then(|| format!("expected {}; found {}", missed.join(" "), found.join(" ")))
    }
}
