//! What checking one case found, and the one-line form in which a worker process returns it.

use crate::fault::{Fault, Kind};
use crate::launch::Launch;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub launches: u64,
    /// Launches in which the transformed kernel entered a fast path.
    pub fast_launches: u64,
    /// Launches for which the original has no defined result, by reason.
    pub skipped: BTreeMap<Kind, u64>,
    pub last_skip: Option<Fault>,
    pub fault: Option<Fault>,
    pub failing_launch: Option<Launch>,
}

fn fault_field(fault: &Option<Fault>) -> String {
    fault.as_ref().map_or(String::new(), |fault| {
        fault
            .to_string()
            .trim_end()
            .replace('\t', " ")
            .replace('\n', "\r")
    })
}

fn parse_fault(field: &str) -> Option<Fault> {
    let (kind, detail) = field.split_once(": ")?;
    Some(Fault::new(
        Kind::from_name(kind)?,
        detail.replace('\r', "\n"),
    ))
}

impl Report {
    pub fn failed(fault: Fault) -> Self {
        Self {
            fault: Some(fault),
            ..Self::default()
        }
    }

    pub fn skipped_launches(&self) -> u64 {
        self.skipped.values().sum()
    }

    pub(crate) fn to_line(&self) -> String {
        let skipped: Vec<_> = self
            .skipped
            .iter()
            .map(|(kind, count)| format!("{}={count}", kind.name()))
            .collect();
        let launch = self
            .failing_launch
            .as_ref()
            .map_or(String::new(), Launch::to_string);
        let (last_skip, fault) = (fault_field(&self.last_skip), fault_field(&self.fault));
        format!(
            "{}\t{}\t{}\t{last_skip}\t{fault}\t{launch}",
            self.launches,
            self.fast_launches,
            skipped.join(",")
        )
    }

    pub(crate) fn from_line(line: &str) -> Option<Self> {
        let [launches, fast, skipped, last_skip, fault, launch] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let skip = |entry: &str| {
            entry
                .split_once('=')
                .and_then(|(kind, count)| Some((Kind::from_name(kind)?, count.parse().ok()?)))
        };
        Some(Self {
            launches: launches.parse().ok()?,
            fast_launches: fast.parse().ok()?,
            skipped: skipped
                .split_terminator(',')
                .map(skip)
                .collect::<Option<_>>()?,
            last_skip: parse_fault(last_skip),
            fault: parse_fault(fault),
            failing_launch: if launch.is_empty() {
                None
            } else {
                launch.parse().ok()
            },
        })
    }
}
