//! What a run measured, as it is stored.

use std::collections::BTreeMap;

use ptx_load_opt_gpu::{Card, Measurement, Outcome};
use serde::{Deserialize, Serialize};

use crate::folder::{PLUGIN, STOCK, Variant};
use crate::scenario::Scenario;

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub card: Card,
    /// Bytes read plus bytes written each second; not measured when results are only checked.
    pub copy_bandwidth: Option<f64>,
    pub assembler: String,
    pub rounds: usize,
    pub seed: u64,
    pub variants: Vec<Variant>,
    pub rows: Vec<Row>,
}

/// One launch of one kernel.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub suite: String,
    pub kernel: String,
    pub scenario: Scenario,
    pub case: String,
    pub least_bytes: u64,
    pub changed_memory: bool,
    /// By variant. A variant that lacks the kernel has no entry.
    pub measurements: BTreeMap<String, Measurement>,
}

impl Row {
    pub fn title(&self) -> String {
        format!("{} {}", self.kernel, self.case)
            .trim_end()
            .to_owned()
    }

    pub fn microseconds(&self, variant: &str) -> Option<f64> {
        Some(self.measurements.get(variant)?.timing?.median_us)
    }

    /// Over stock.
    pub fn speed_up(&self, variant: &str) -> Option<f64> {
        Some(self.microseconds(STOCK)? / self.microseconds(variant)?)
    }

    pub fn deviates(&self, variant: &str) -> bool {
        self.measurements
            .get(variant)
            .is_some_and(|measured| measured.outcome != Outcome::Identical)
    }
}

impl Results {
    /// Everything that must fail the run.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for row in &self.rows {
            let place = format!("{} ({})", row.title(), row.scenario.name());
            if !row.changed_memory {
                faults.push(format!(
                    "{place}: the launch changes no buffer, so it checks nothing"
                ));
            }
            for Variant { name, .. } in self.variants.iter().filter(|variant| variant.must_match) {
                let fault = match row.measurements.get(name).map(|measured| &measured.outcome) {
                    None if name == PLUGIN => "lacks this kernel".into(),
                    None | Some(Outcome::Identical) => continue,
                    Some(Outcome::Different(_)) if name == STOCK => {
                        "differs from itself: the launch has a race".into()
                    }
                    Some(Outcome::Different(at)) => {
                        format!(
                            "differs from stock at element {} of buffer {}",
                            at.element, at.buffer
                        )
                    }
                    Some(Outcome::Failed(cause)) => format!("did not run: {cause}"),
                };
                faults.push(format!("{place}: {name} {fault}"));
            }
        }
        faults
    }
}
