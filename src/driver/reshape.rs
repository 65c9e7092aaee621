//! The round before the tags. Each step plans on the code that the last has left, and changes it.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{Run, Stage};
use crate::analysis::addresses::{Addresses, Translator};
use crate::analysis::aliasing::Memory;
use crate::analysis::atoms::Atoms;
use crate::analysis::pressure::Pressure;
use crate::analysis::roots::Root;
use crate::analysis::rounding::Fusions;
use crate::analysis::summary::Summary;
use crate::llvm::{Function, Op, Spot, Value};
use crate::options::Guards;
use crate::plan::cost::reshapes as cost;
use crate::plan::function::Site;
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::legality::reshape::nests::{FALLBACK, Nest};
use crate::plan::legality::reshape::{arrays, block_copies, forwarding, masks, stated, words};
use crate::plan::nests::{self, Refusal};
use crate::plan::policy::Policy;
use crate::plan::reshapes::{Reshape, Reshaped};
use crate::plan::room::Effort;
use crate::plan::switches::Transform;
use crate::plan::verify::{self, Violation};
use crate::rewrite::{prepare, reshape as rewrite};

struct Round<'a> {
    run: &'a Run<'a>,
    function: Function,
    policy: &'a Policy,
    done: Vec<Reshaped>,
}

pub(super) fn run(
    run: &Run<'_>,
    function: Function,
    policy: &Policy,
) -> Result<Vec<Reshaped>, Violation> {
    let mut round = Round {
        run,
        function,
        policy,
        done: Vec::new(),
    };
    let allows = |transform: Transform| {
        run.job.stage.includes(Stage::Widen) && run.switches(function).allows(transform)
    };
    let may_guard =
        policy.guards != Guards::Never && run.model(function).room.effort < Effort::NoCopies;
    if allows(Transform::Words) {
        round.make_loads_plain();
        round.join_bytes();
        round.raise_alignments();
    }
    if allows(Transform::LocalArrays) && run.job.stage == Stage::Everything {
        round.promote_arrays();
    }
    if allows(Transform::Masks) && may_guard {
        round.widen_masked();
    }
    if allows(Transform::BlockCopies) && may_guard {
        round.widen_block_copies();
    }
    if allows(Transform::Nests) && run.job.stage == Stage::Everything {
        round.promote_in_nests(may_guard)?;
    }
    if allows(Transform::Forwarding) && run.job.stage == Stage::Everything {
        round.forward_stores();
    }
    Ok(round.done)
}

/// The site of a call that accesses memory through `pointer`.
fn site_of_call(memory: &Memory<'_>, call: Value, pointer: Value, is_load: bool) -> Site {
    Site {
        spot: Spot::of(Some(call)),
        pointer: memory.name_of_set(&memory.roots.of(pointer)),
        is_load,
    }
}

fn has_cycle(function: Function) -> bool {
    let mut passed = HashSet::new();
    function.reverse_post_order().into_iter().any(|block| {
        passed.insert(block);
        block.successors().iter().any(|next| passed.contains(next))
    })
}

impl Round<'_> {
    /// Has `plan` look at the function if an instruction is a candidate. Records what it finds, and
    /// returns the rest of each find.
    fn plan<T>(
        &mut self,
        is_candidate: impl Fn(Value) -> bool,
        plan: impl FnOnce(&Memory<'_>) -> Vec<(Site, Reshape, T)>,
    ) -> Vec<T> {
        if !self.function.instructions().any(is_candidate) {
            return Vec::new();
        }
        let record = |(site, what, rest): (Site, Reshape, T)| {
            self.done.push(Reshaped { site, what });
            rest
        };
        let found = plan(&self.run.memory(self.function));
        found.into_iter().map(record).collect()
    }

    fn make_loads_plain(&mut self) {
        let calls = self.plan(words::is_invariant_load, |memory| {
            let site = |call: Value| site_of_call(memory, call, call.operand(0), true);
            let all = memory.flow.instructions();
            let calls = all.filter(|&call| words::is_invariant_load(call));
            (calls.map(|call| (site(call), Reshape::Plain, call))).collect()
        });
        calls.into_iter().for_each(rewrite::words::make_plain);
    }

    fn join_bytes(&mut self) {
        let is_candidate = |at: Value| words::bytes_of(at).is_some();
        let found = self.plan(is_candidate, |memory| {
            let describe = |word: words::Word| {
                let site = Site::of(memory, word.loads[0]);
                (site, Reshape::Joined(word.loads.len()), word)
            };
            words::find(memory).into_iter().map(describe).collect()
        });
        found.iter().for_each(rewrite::words::join);
        if !found.is_empty() {
            prepare::simplify(&self.run.workspace, self.function);
        }
    }

    fn raise_alignments(&mut self) {
        let is_candidate = |at: Value| stated::understated_size(at).is_some();
        let policy = self.policy;
        let raises = self.plan(is_candidate, |memory| {
            let describe = |raise: stated::Raise| {
                let what = Reshape::Aligned(raise.bytes, raise.source);
                (Site::of(memory, raise.access), what, raise)
            };
            let is_allowed = |raise: &_| {
                let &stated::Raise { access, bytes, .. } = raise;
                bytes <= policy.widest(memory, access)
            };
            let found = stated::find(memory).into_iter();
            found.filter(is_allowed).map(describe).collect()
        });
        for raise in raises {
            raise.access.set_alignment(raise.bytes as u64);
        }
    }

    fn promote_arrays(&mut self) {
        let (model, mut known) = (self.run.model(self.function), None);
        let is_forced = (self.run.switches(self.function)).forces(Transform::LocalArrays);
        let is_variable = |at: Value| at.op() == Op::Alloca;
        let found = self.plan(is_variable, |memory| {
            let addresses = known.insert(Addresses::find(memory));
            let (pressure, mut taken, mut found) = (Pressure::new(memory), 0, Vec::new());
            for variable in memory.flow.instructions().filter(|&at| is_variable(at)) {
                if let Some(array) = arrays::find(memory, addresses, variable)
                    && (is_forced || cost::array_pays(&model, (memory, &pressure), &array, taken))
                {
                    taken += array.bytes / 4;
                    let site = Site::of(memory, array.origin);
                    found.push((site, Reshape::Array(array.bytes), array));
                }
            }
            found
        });
        if let Some(addresses) = known.filter(|_| !found.is_empty()) {
            rewrite::arrays::apply(&found, &addresses);
            prepare::split_variables(&self.run.workspace, self.function);
        }
    }

    fn widen_masked(&mut self) {
        let is_candidate = |at: Value| masks::candidate(at).is_some();
        let found = self.plan(is_candidate, |memory| {
            let fusions = Fusions::find(memory.function);
            let describe = |call: Value| {
                let masked = masks::may_widen(memory, &fusions, call)?;
                let bytes = memory.function.module().store_size(masked.ty)? as i64;
                let site = site_of_call(memory, call, masked.pointer, masked.stored.is_none());
                (bytes <= VECTOR).then_some((site, Reshape::Unmasked(bytes), (call, bytes)))
            };
            memory.flow.instructions().filter_map(describe).collect()
        });
        for (call, bytes) in found {
            rewrite::masks::widen(call, bytes);
        }
    }

    fn widen_block_copies(&mut self) {
        let model = self.run.model(self.function);
        let found = self.plan(block_copies::is_candidate, |memory| {
            let (fusions, pressure) = (Fusions::find(memory.function), Pressure::new(memory));
            let describe = |call: Value| {
                let realigns = cost::realigns(&model, &pressure, call);
                let what = Reshape::WideCopy { realigns };
                (Site::of(memory, call), what, (call, realigns))
            };
            let all = memory.flow.instructions();
            let calls = all.filter(|&call| block_copies::may_widen(memory, &fusions, call));
            calls.map(describe).collect()
        });
        for &(call, realigns) in &found {
            rewrite::block_copies::widen(call, realigns);
        }
        if !found.is_empty() {
            prepare::clean_up(&self.run.workspace, self.function);
        }
    }

    fn forward_stores(&mut self) {
        let mut atoms = Atoms::default();
        let Summary { reads, writes, .. } = self.run.summaries.of(self.function);
        let is_both =
            |root: Root| root != Root::Private && root != Root::Shared && writes.contains(root);
        let may_reload = reads.iter().any(is_both) && has_cycle(self.function);
        let found = self.plan(
            |_| may_reload,
            |memory| {
                let is_candidate = |at: &Value| {
                    at.op() == Op::Load
                        && memory.analyses.loop_of(at.block()).is_some()
                        && memory.may_be_global(at.operand(0))
                        && at.metadata(FALLBACK).is_none()
                        && (memory.roots.of(at.operand(0)).iter())
                            .any(|root| memory.summary().writes.contains(root))
                };
                let loads = Vec::from_iter(memory.flow.instructions().filter(is_candidate));
                if loads.is_empty() {
                    return Vec::new();
                }
                let mut translator = Translator::new(memory);
                let legal = (loads.into_iter())
                    .filter_map(|load| forwarding::find(memory, &mut translator, load));
                let wanted = legal.filter(|each| cost::forwarding_pays(memory, each));
                let found =
                    wanted.map(|each| (Site::of(memory, each.load), Reshape::Forwarded, each));
                let found = found.collect();
                atoms = translator.addresses.atoms;
                found
            },
        );
        rewrite::forwarding::apply(&found, &atoms);
        if !found.is_empty() {
            prepare::simplify(&self.run.workspace, self.function);
        }
    }

    fn find_nests(&mut self, may_check: bool) -> Result<(Vec<Nest>, Addresses), Violation> {
        let memory = &self.run.memory(self.function);
        let addresses = Addresses::find(memory);
        if !memory.flow.is_reducible || memory.flow.has_many_loops {
            return Ok((Vec::new(), addresses));
        }
        let search = nests::Search {
            memory,
            addresses: &addresses,
            model: &self.run.model(self.function),
            may_check,
            is_forced: self.run.switches(self.function).forces(Transform::Nests),
        };
        let (found, refused) = search.run();
        let mut record = |store: Value, what: Reshape| {
            let site = Site::of(memory, store);
            self.done.push(Reshaped { site, what });
        };
        for nest in &found {
            verify::nests::check(memory, &addresses, nest)?;
            for (group, (_, stores)) in nest.groups.iter().enumerate() {
                let checks = nest.checks.iter().filter(|check| check.group == group);
                let others = checks.map(|check| memory.name_accessed(check.accesses[0]));
                let others = Vec::from_iter(IndexSet::<String>::from_iter(others));
                let writes_through = nest.writes_through;
                record(
                    stores[0],
                    Reshape::Promoted {
                        others,
                        writes_through,
                    },
                );
            }
        }
        for (store, cause) in refused {
            let at = match cause {
                Refusal::Illegal(_, at) => at,
                _ => store,
            };
            record(store, Reshape::Unpromoted(cause, Spot::of(Some(at))));
        }
        Ok((found, addresses))
    }

    fn promote_in_nests(&mut self, may_check: bool) -> Result<(), Violation> {
        let stores = self
            .function
            .instructions()
            .filter(|at| at.op() == Op::Store);
        let storing = HashSet::<_>::from_iter(stores.map(Value::block)).len();
        if storing == 0 || storing < cost::LEAST_STORES && !has_cycle(self.function) {
            return Ok(());
        }
        let (found, addresses) = self.find_nests(may_check)?;
        // Later nests go first: their addresses use values that earlier ones are about to duplicate.
        for nest in found.iter().rev() {
            rewrite::nests::promote(nest, &addresses);
        }
        if !found.is_empty() {
            prepare::clean_up(&self.run.workspace, self.function);
        }
        Ok(())
    }
}
