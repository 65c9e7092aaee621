use std::collections::HashSet;

use indexmap::IndexSet;

use super::survey::Survey;
use crate::analysis::given::Source;
use crate::analysis::streams::Access;
use crate::llvm::Value;
use crate::plan::legality::motion::{self as current, Early, Wishes};
use crate::plan::switches::Switches;

#[derive(Clone, Debug, Default)]
pub struct Motion {
    pub hoisted: Vec<bool>,
    pub sunk: Vec<bool>,
    pub apart: IndexSet<(usize, usize)>,
    pub checks: IndexSet<(Value, usize)>,
    pub early: IndexSet<Value>,
    pub slice: HashSet<Value>,
    pub blocked: Vec<(usize, Value)>,
    pub source: Option<Source>,
}

impl Motion {
    pub(super) fn of(motion: &current::Motion) -> Motion {
        let motion = motion.clone();
        let early = motion.early.values().flat_map(|early| &early.slice);
        Motion {
            slice: motion.slice.iter().chain(early).copied().collect(),
            early: motion.early.into_keys().collect(),
            hoisted: motion.hoisted,
            sunk: motion.sunk,
            apart: motion.apart,
            checks: motion.checks,
            blocked: motion.blocked,
            source: motion.source,
        }
    }

    /// The slice is not kept by load, so each has all of it.
    pub(super) fn current(&self) -> current::Motion {
        let motion = self.clone();
        let early = |load| {
            (
                load,
                Early {
                    round: 1,
                    slice: self.slice.clone(),
                },
            )
        };
        current::Motion {
            early: motion.early.into_iter().map(early).collect(),
            slice: motion.slice,
            hoisted: motion.hoisted,
            sunk: motion.sunk,
            apart: motion.apart,
            checks: motion.checks,
            blocked: motion.blocked,
            source: motion.source,
            ..current::Motion::default()
        }
    }

    pub fn uses(&self, stream: usize) -> bool {
        self.current().uses(stream)
    }

    pub fn tests(&self, stream: usize) -> bool {
        self.current().tests(stream)
    }

    pub fn moves(&self, stream: usize, access: &Access) -> bool {
        self.current().moves(stream, access)
    }
}

pub fn decide(survey: &Survey<'_>, hoisted: Vec<bool>, sunk: Vec<bool>) -> Motion {
    let (wishes, facts) = (Wishes { hoisted, sunk }, survey.facts());
    let granted = current::grant(
        survey.memory,
        survey.policy,
        Switches::none(),
        &facts,
        wishes,
    );
    Motion::of(&granted.expect("a survey has no gates"))
}
