//! Finds each kernel's room by trying its candidates on ptxas.
//!
//! A trial transforms a copy of the module, compiles that as the host will, and assembles it. A
//! candidate fits if the largest block that stock can launch still launches, nothing more is spilled
//! and as many warps are resident. Only a kernel that never waits for other blocks may give some of
//! those up, and only if the cost model or the user wants it to, or as the last chance of its copies. One that does not is
//! tried again under a cap, then with less and less in its batches, then with no fast copies, and last left
//! alone. The plugin is deterministic, so the real module then gets the code that was measured.

use std::collections::HashMap;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::Job;
use super::ptxas::Usage;
use super::trials::{Candidate, Trials};
use crate::Error;
use crate::analysis::kernels::Kernels;
use crate::analysis::occupancy;
use crate::analysis::summary::has_callees;
use crate::llvm::{Function, Module};
use crate::options::Ptxas;
use crate::plan::room::{Effort, Room};
use crate::remarks::{Remark, RemarkKind, Remarks, render};

/// The room of each kernel, by its name; `None` where nothing fits.
struct Fitted(IndexMap<String, Option<Room>>);

impl Fitted {
    fn room(&self, kernel: Function) -> Option<Room> {
        self.0.get(&kernel.name()).copied().flatten()
    }
}

impl Candidate {
    /// The most registers that it may take where stock takes these.
    fn ceiling(&self, stock: i64) -> i64 {
        match self.may_wait || !self.may_grow && !self.has_own_limit {
            true => occupancy::most_registers(occupancy::resident_warps(stock)),
            false if self.has_own_limit => occupancy::MAX_REGISTERS,
            false => occupancy::most_registers(occupancy::largest_block(stock)),
        }
    }

    fn fits(&self, usage: Usage, stock: Usage) -> bool {
        usage.registers <= self.ceiling(stock.registers)
            && usage.relocatable_registers <= self.ceiling(stock.relocatable_registers)
            && usage.spilled_bytes <= stock.spilled_bytes
    }

    /// The room to try after `failed`.
    fn next(&self, failed: Room, stock: Usage) -> Option<Room> {
        let ceiling = self.ceiling(stock.registers.min(stock.relocatable_registers));
        let (effort, cap) = match failed.effort {
            effort if failed.cap.is_none() && !self.has_own_limit => (effort, Some(ceiling)),
            Effort::Full => (Effort::Careful, failed.cap),
            Effort::Careful => (Effort::NoGroups, failed.cap),
            // A large guard may spill under any batch, and its copy gains far more than a few warps do.
            Effort::NoGroups => (
                Effort::SmallBatches,
                failed.cap.map(|cap| ceiling.min(cap + occupancy::GRANULE)),
            ),
            Effort::SmallBatches => (Effort::NoCopies, None),
            Effort::NoCopies => return None,
        };
        Some(Room {
            effort,
            cap,
            ..failed
        })
    }
}

/// Each kernel's room: what ptxas shows, if it is asked, and else the unmeasured one.
pub(super) fn rooms(
    module: Module,
    job: &Job<'_>,
    remarks: &mut Remarks,
) -> Result<impl Fn(Function) -> Option<Room> + use<>, Error> {
    let fitted = match &job.settings.ptxas {
        Ptxas::Program(program) => search(module, job, program, remarks)?,
        _ => None,
    };
    Ok(move |kernel| (fitted.as_ref()).map_or(Some(Room::default()), |it| it.room(kernel)))
}

/// `None` if no GPU is named, so that there is nothing to assemble for.
fn search(
    module: Module,
    job: &Job<'_>,
    program: &Path,
    remarks: &mut Remarks,
) -> Result<Option<Fitted>, Error> {
    let Some(trials) = Trials::new(module, job, program)? else {
        module.report_warning(
            "ptx-load-opt: ptxas is not asked, because neither the IR nor -mcpu names a GPU",
        );
        return Ok(None);
    };
    let rolled = trials.staying_rolled()?;
    let first = |name: String| {
        let room = Room {
            is_measured: true,
            stays_rolled: rolled.contains(&name),
            ..Room::default()
        };
        (name, Some(room))
    };
    let kernels = Kernels::find(module);
    let entries = module
        .functions()
        .filter(|&each| !each.is_declaration() && kernels.is_entry(each));
    let mut rooms: IndexMap<String, Option<Room>> =
        entries.map(Function::name).map(first).collect();
    let mut unsettled = Fitted(rooms.clone());
    let mut stock: HashMap<String, Usage> = HashMap::new();
    // The usage of each kernel's first candidate that did not fit.
    let mut rejected: IndexMap<String, Usage> = IndexMap::new();
    // The size, the cap and the usage of its last one.
    let mut failed: HashMap<String, ((usize, Option<i64>), Usage)> = HashMap::new();
    // The kernels that may share a changed callee. A wrapper's body is its own once it is inlined.
    let calls = |name: &&String| module.function(name).is_some_and(has_callees);
    let mut callers: IndexSet<String> = rooms.keys().filter(calls).cloned().collect();
    loop {
        let (unit, candidates) = trials.transform(|kernel| unsettled.room(kernel))?;
        for each in candidates.iter().filter(|each| !each.has_callees) {
            callers.shift_remove(&each.name);
        }
        let looks_of = |each: &Candidate| (each.size, rooms[&each.name].and_then(|room| room.cap));
        // What looks like the candidate that has just failed is passed over with no trial.
        let mut measured: HashMap<String, Usage> = (candidates.iter())
            .filter_map(|each| {
                let &(looks, usage) = failed.get(&each.name)?;
                (!each.has_callees
                    && looks == looks_of(each)
                    && !each.fits(usage, stock[&each.name]))
                .then(|| (each.name.clone(), usage))
            })
            .collect();
        let names = candidates.iter().map(|each| &each.name);
        let names: Vec<&String> = names.filter(|&name| !measured.contains_key(name)).collect();
        measured.extend(trials.assemble(unit, &names)?.usage);
        // What fits beside the leanest kernel fits beside any.
        let in_doubt = |each: &&Candidate| !each.fits(measured[&each.name], Usage::default());
        let doubtful: Vec<&Candidate> = candidates.iter().filter(in_doubt).collect();
        let names = doubtful.iter().map(|each| &each.name);
        let unknown: Vec<&String> = names.filter(|&name| !stock.contains_key(name)).collect();
        if !unknown.is_empty() {
            stock.extend(trials.assemble(trials.stock()?, &unknown)?.usage);
        }
        unsettled.0.clear();
        let mut disturbs_callees = false;
        for candidate in doubtful {
            let (name, usage) = (&candidate.name, measured[&candidate.name]);
            log::debug!(
                "{name}: {:?} takes {usage:?}, and stock {:?}",
                rooms[name],
                stock[name]
            );
            if !candidate.fits(usage, stock[name]) {
                rejected.entry(name.clone()).or_insert(usage);
                let cap = rooms[name].and_then(|room| room.cap);
                failed.insert(name.clone(), ((candidate.size, cap), usage));
                rooms[name] = rooms[name].and_then(|failed| candidate.next(failed, stock[name]));
                unsettled.0.insert(name.clone(), rooms[name]);
                disturbs_callees |= candidate.has_callees;
            }
        }
        for name in callers.iter().filter(|_| disturbs_callees) {
            unsettled.0.insert(name.clone(), rooms[name]);
        }
        if unsettled.0.values().all(Option::is_none) {
            break;
        }
    }
    for (name, usage) in rejected {
        let kernel = module
            .function(&name)
            .expect("the trials' modules are copies of this one");
        remarks.emit(kernel, None, explain(rooms[&name], usage, stock[&name]));
    }
    Ok(Some(Fitted(rooms)))
}

fn explain(room: Option<Room>, rejected: Usage, stock: Usage) -> Remark {
    let words = |usage: Usage| {
        format!(
            "{} registers ({} if relocatable) and {} bytes of spills",
            usage.registers, usage.relocatable_registers, usage.spilled_bytes
        )
    };
    let cause = format!(
        "ptxas gave the best candidate {}, and stock {}",
        words(rejected),
        words(stock)
    );
    let (kind, name, outcome) = match room.map(|room| room.effort) {
        None => return render::skipped(&cause),
        Some(Effort::Full) => (RemarkKind::Fact, "Bounded", "capped the registers"),
        Some(Effort::Careful) => (RemarkKind::Fact, "Bounded", "took smaller batches"),
        Some(Effort::NoGroups) => (RemarkKind::Fact, "Bounded", "coalesced no rows"),
        Some(Effort::SmallBatches) => (RemarkKind::Fact, "Bounded", "halved the batches"),
        Some(Effort::NoCopies) => (RemarkKind::Missed, "NotGuarded", "no fast copies"),
    };
    Remark::new(kind, name, format!("{outcome}: {cause}"))
}
