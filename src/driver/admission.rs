//! Which functions may change, with how much room, and why the others may not.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::calls::with_callees;
use super::run::Run;
use super::{Stage, pointers};
use crate::analysis::kernels::is_optimizable;
use crate::analysis::pressure::Pressure;
use crate::analysis::summary::{bottom_up, callees, has_callees};
use crate::llvm::Function;
use crate::plan::file;
use crate::plan::function::Skip;
use crate::plan::limits::MAX_FUNCTION_SIZE;
use crate::plan::room::Room;
use crate::remarks::{Remarks, render, unmet, words};
use crate::rewrite::private::PrivateCallees;

impl Run<'_> {
    /// The kernels that may change. Says why the others may not.
    pub fn admit(
        &mut self,
        room: impl Fn(Function) -> Option<Room>,
        remarks: &mut Remarks,
    ) -> Vec<Function> {
        let mut admitted = Vec::new();
        for function in self
            .module
            .functions()
            .filter(|function| !function.is_declaration())
        {
            if let Some(cause) = self.why_skipped(function) {
                self.skip(function, cause, remarks);
                continue;
            }
            if !self.launches.contains_key(&function) || !self.has_accesses(function) {
                continue;
            }
            if self.job.stage.includes(Stage::Infer) {
                pointers::remark(&self.memory(function), remarks);
            }
            let Some(room) = room(function) else {
                unmet::left_alone(
                    function,
                    self.switches(function),
                    "no candidate fits",
                    remarks,
                );
                continue;
            };
            match room.hazard(self.summaries.conduct(function), has_callees(function)) {
                Some(hazard) => self.skip(function, Skip::Hazard(hazard), remarks),
                None => {
                    self.rooms.insert(function, room);
                    admitted.push(function);
                }
            }
        }
        admitted
    }

    pub fn skip(&self, function: Function, cause: Skip, remarks: &mut Remarks) {
        let words = words::skip(cause, |at| words::describe(&self.memory(function), at));
        if self.job.prints_plans {
            eprintln!("no plan for {}: {words}", function.name());
        }
        if !matches!(cause, Skip::Declined) {
            unmet::left_alone(function, self.switches(function), &words.reason, remarks);
        }
        render::skip(function, words, remarks);
    }

    pub fn why_skipped(&self, function: Function) -> Option<Skip> {
        let is_declined = |entry: &file::Entry| entry.choices.optimize == Some(false);
        if !is_optimizable(function) {
            Some(Skip::Unoptimizable)
        } else if self.choices.get(&function).is_some_and(is_declined) {
            Some(Skip::Declined)
        } else if function.instructions().nth(MAX_FUNCTION_SIZE).is_some() {
            Some(Skip::TooLarge)
        } else {
            self.summaries
                .conduct(function)
                .is_too_complex
                .then_some(Skip::TooComplex)
        }
    }

    fn has_accesses(&self, function: Function) -> bool {
        let summary = self.summaries.of(function);
        !summary.reads.is_empty() || !summary.writes.is_empty()
    }

    /// Lets the private copies change, and says why the exported functions do not.
    pub fn adopt(&mut self, private: &PrivateCallees, remarks: &mut Remarks) {
        let mut copied = HashSet::new();
        for (original, copy) in private.pairs() {
            copied.insert(original);
            self.summaries.share(original, copy);
            if let Some(choices) = self.choices.get(&original).cloned() {
                self.choices.insert(copy, choices);
            }
            if self.why_skipped(original).is_none() && self.has_accesses(original) {
                self.rooms.insert(copy, Room::default());
            }
        }
        let is_exported = |function: &Function| {
            !function.is_declaration()
                && !function.as_value().is_module_private()
                && !self.launches.contains_key(function)
        };
        for function in self.module.functions().filter(is_exported) {
            if !copied.contains(&function)
                && self.has_accesses(function)
                && self.why_skipped(function).is_none()
            {
                self.skip(function, Skip::Exported, remarks);
            }
        }
    }

    /// The kernels that, with their callees, may need more registers than a bound would leave.
    pub fn likely_to_spill(&self) -> Vec<Function> {
        let reached = with_callees(self.functions());
        let mut words: HashMap<Function, u32> = HashMap::new();
        for function in bottom_up(self.module)
            .into_iter()
            .filter(|each| reached.contains(each))
        {
            let inner = callees(function).filter_map(|callee| words.get(&callee).copied());
            let most = inner.fold(Pressure::new(&self.memory(function)).peak(), u32::max);
            words.insert(function, most);
        }
        let spills = |kernel: &Function| {
            self.launches.contains_key(kernel)
                && self
                    .model(*kernel)
                    .would_spill(self.constraints(*kernel), words[kernel].into())
        };
        self.functions().into_iter().filter(spills).collect()
    }

    /// Gives each callee the least effort among its kernels, and drops those that have none.
    pub fn share_rooms(&mut self, mut kernels: Vec<Function>) {
        kernels.retain(|kernel| self.rooms.contains_key(kernel));
        kernels.sort_by_key(|kernel| std::cmp::Reverse(self.rooms[kernel].effort));
        let mut shared = HashMap::new();
        for kernel in kernels {
            let mut pending = vec![kernel];
            while let Some(function) = pending.pop() {
                if let Entry::Vacant(entry) = shared.entry(function) {
                    entry.insert(self.rooms[&kernel]);
                    pending.extend(callees(function));
                }
            }
        }
        shared.retain(|function, _| self.rooms.contains_key(function));
        self.rooms = shared;
    }
}
