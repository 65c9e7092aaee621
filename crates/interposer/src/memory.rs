//! The memory that the program's kernels can reach, and whether a launch stays within what can be saved.

use std::collections::BTreeMap;

use ptx_load_opt_protocol::{Behaviour, Foreign, Skip};

use crate::call::Allocation;
use crate::ffi::driver::{Context, Place, Span};

#[derive(Default)]
pub struct Memory {
    allocations: BTreeMap<u64, Allocation>,
    /// Their sizes, by address.
    variables: BTreeMap<u64, u64>,
    /// Memory that kernels can reach, and whose place is not known.
    pub unplaced: Option<Foreign>,
}

/// What a launch is given.
pub struct Reach<'a> {
    pub behaviour: &'a Behaviour,
    pub pointers: &'a [u64],
    /// The variables that its kernel names.
    pub named: &'a [Span],
    pub accesses_pageable_memory: bool,
    pub assumes_device_pointers: bool,
}

fn foreign(place: Place) -> Option<Foreign> {
    match place {
        Place::Managed => Some(Foreign::Managed),
        Place::Host => Some(Foreign::Mapped),
        Place::Device | Place::Unknown => None,
    }
}

impl Memory {
    pub fn add(&mut self, allocation: Allocation) {
        if allocation.bytes > 0 {
            self.allocations.insert(allocation.address, allocation);
        }
    }

    /// Removes the allocations that start in a range.
    pub fn remove(&mut self, address: u64, bytes: u64) {
        let range = address..address.saturating_add(bytes);
        self.allocations.extract_if(range, |_, _| true).count();
    }

    pub fn add_variable(&mut self, span: Span) {
        if span.address != 0 && span.bytes > 0 {
            self.variables.insert(span.address, span.bytes);
        }
    }

    pub fn forget_variables(&mut self) {
        self.variables.clear();
    }

    /// What a pool holds outlasts a context.
    pub fn forget(&mut self, context: Context) {
        let outlasts = |each: &Allocation| each.context != context || each.stream.is_some();
        self.allocations.retain(|_, each| outlasts(each));
        self.forget_variables();
    }

    /// All that must be saved for a launch, by address; or why that would not be enough.
    pub fn to_save(&self, reach: &Reach<'_>) -> Result<Vec<Span>, Skip> {
        let variables = self.variables.iter().map(|(&at, &bytes)| (at, bytes, None));
        let allocations = self.allocations.values();
        let allocations = allocations.map(|each| (each.address, each.bytes, each.foreign));
        let (mut spans, mut unsaved) = (Vec::new(), self.unplaced);
        for (address, bytes, known) in allocations.chain(variables) {
            // A pool or a mapping can hold any kind of memory.
            match known.or_else(|| foreign(Place::of(address))) {
                None => spans.push(Span { address, bytes }),
                some => unsaved = some,
            }
        }
        if let Some(kind) = reach
            .named
            .iter()
            .find_map(|at| foreign(Place::of(at.address)))
        {
            return Err(Skip::Argument(kind));
        }
        let mut is_lost = false;
        for &pointer in reach.pointers.iter().filter(|&&pointer| pointer != 0) {
            if reach.named.iter().any(|span| span.contains(pointer)) {
                return Err(Skip::VariableByAddress);
            }
            if spans.iter().any(|span| span.contains(pointer)) {
                continue;
            }
            match Place::of(pointer) {
                Place::Managed => return Err(Skip::Argument(Foreign::Managed)),
                Place::Host => return Err(Skip::Argument(Foreign::Mapped)),
                Place::Device => spans.push(Span::around(pointer)?),
                Place::Unknown if reach.accesses_pageable_memory => {
                    if !reach.assumes_device_pointers {
                        return Err(Skip::Argument(Foreign::Pageable));
                    }
                }
                // It may lie just outside the array that it is for.
                Place::Unknown => is_lost = true,
            }
        }
        // Reading memory that is not saved harms nothing, unless the kernel waits on it.
        let behaviour = reach.behaviour;
        let strays = behaviour.writes_elsewhere || behaviour.reads_elsewhere && behaviour.may_wait;
        let unsaved = unsaved.or(reach.accesses_pageable_memory.then_some(Foreign::Pageable));
        match unsaved.filter(|_| (is_lost || strays) && !reach.assumes_device_pointers) {
            Some(kind) => Err(Skip::MayReach(kind)),
            None => {
                spans.sort_by_key(|span| span.address);
                Ok(spans)
            }
        }
    }
}
