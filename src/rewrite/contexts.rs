//! Carries what callers know about their pointers into callees.
//!
//! The facts become attributes of a private clone that only calls with the same facts reach. The
//! original is never changed, so callers that are not in sight lose nothing.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::private::{COPY_MARK, unreachable};
use crate::analysis::aliasing::{GLOBAL, INVARIANT};
use crate::llvm::{Function, Place, Value};
use crate::plan::choices::KernelChoices;
use crate::plan::legality::attributes::Passed;
use crate::plan::limits::MAX_CLONES;
use crate::plan::switches::Switches;

/// What a call passes, and what the plan file chooses for its caller.
pub type Context = (Vec<Passed>, KernelChoices);

type Key = (Context, Switches);

#[derive(Default)]
pub struct Contexts {
    clones: IndexMap<Function, Vec<(Key, Function)>>,
}

pub enum Redirected {
    /// The call tells its callee nothing new.
    Needless,
    Existing,
    New(Function),
    TooMany,
}

impl Contexts {
    pub fn redirect(&mut self, call: Value, callee: Function, context: Context) -> Redirected {
        self.redirect_with(call, callee, context, Switches::UNSET)
    }

    /// Callers with other switches get other clones.
    pub(crate) fn redirect_with(
        &mut self,
        call: Value,
        callee: Function,
        context: Context,
        switches: Switches,
    ) -> Redirected {
        if context
            .0
            .iter()
            .enumerate()
            .all(|(index, &passed)| passed.is_known(callee, index))
        {
            return Redirected::Needless;
        }
        let clones = self.clones.entry(callee).or_default();
        if let Some(&(_, clone)) = clones
            .iter()
            .find(|(known, _)| known.0 == context && known.1 == switches)
        {
            call.set_callee(clone);
            return Redirected::Existing;
        }
        if clones.len() == MAX_CLONES {
            return Redirected::TooMany;
        }
        let clone = callee.private_clone();
        clone
            .as_value()
            .set_name(&format!("{}{COPY_MARK}{}", callee.name(), clones.len()));
        for (index, passed) in context.0.iter().enumerate() {
            let place = Place::Parameter(index);
            if passed.is_global {
                clone.set_attribute_text(place, GLOBAL, "");
            }
            passed
                .invariant
                .into_iter()
                .for_each(|source| clone.set_attribute_text(place, INVARIANT, source.name()));
            passed
                .align
                .into_iter()
                .for_each(|bytes| clone.set_attribute(place, "align", bytes));
        }
        call.set_callee(clone);
        clones.push(((context, switches), clone));
        Redirected::New(clone)
    }

    /// Deletes the originals that only their like still call, and gives their names to their
    /// first clones. Returns what was deleted.
    pub fn retire_originals(self) -> HashSet<Function> {
        let originals = self.clones.keys().copied();
        let dead = unreachable(
            originals
                .filter(|each| each.as_value().is_module_private())
                .collect(),
        );
        let names: HashMap<Function, String> = dead
            .iter()
            .map(|&original| (original, original.name()))
            .collect();
        for (original, clones) in self
            .clones
            .iter()
            .filter(|(original, _)| dead.contains(original))
        {
            original.erase();
            clones[0].1.as_value().set_name(&names[original]);
        }
        dead
    }
}
