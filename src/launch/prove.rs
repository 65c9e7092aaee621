//! Keeps what holds at every launch of each kernel, and says what defeated the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::api;
use super::explain::{self, Places};
use super::file::{self, KernelFacts};
use super::program::Program;
use super::size::LaunchSize;
use super::trace::{self, Cause, Launch, MAX_POINTERS, ObjectId, Pointer, Stop, Trace};
use crate::analysis::given::{LaunchFacts, Slot};
use crate::llvm::{Function, Value};
use crate::remarks::{Remark, RemarkKind, Remarks};

/// The most remarks that one kernel gets about hidden launches, and about pairs of pointers.
const MAX_HIDDEN_LAUNCHES: usize = 8;
const MAX_SHARED_PAIRS: usize = 64;

const WHOLE_PROGRAM: &str = "llvm-link all host IR and add the option whole-program";
const RAISE_LIMIT: &str = "raise it with work-limit=N";

/// The stubs that share one device name. Internal kernels of different files can, and then only
/// what holds for all of them is recorded.
struct Kernel<'a> {
    name: &'a str,
    stubs: Vec<Function>,
    launches: Vec<&'a Launch>,
}

impl Kernel<'_> {
    fn remark(&self, remarks: &mut Remarks, at: Option<Value>, remark: Remark) {
        let function = at.map_or(self.stubs[0], Value::function);
        remarks.emit_of_launch(function, at, remark, self.name);
    }

    fn miss(&self, remarks: &mut Remarks, name: &'static str, launch: &Launch, message: String) {
        let remark = Remark::new(RemarkKind::Missed, name, message);
        self.remark(remarks, Some(launch.path[0]), remark);
    }
}

fn no_facts(reason: &str) -> Remark {
    Remark::new(
        RemarkKind::Missed,
        "NoLaunchFacts",
        format!("no facts, because {reason}"),
    )
}

fn report_hidden_launches(hidden: &[api::HiddenLaunch], kernel: &Kernel, remarks: &mut Remarks) {
    for api::HiddenLaunch { function, user } in hidden.iter().take(MAX_HIDDEN_LAUNCHES) {
        let reason = format!("{function} can lead to launches that are not visible");
        let at = Some(*user).filter(|user| user.is_instruction());
        kernel.remark(remarks, at, no_facts(&reason));
    }
}

/// The remark is for every kernel.
fn trace_or_explain(program: &Program, places: &Places) -> Result<Trace, Box<Remark>> {
    if program.module.pointer_bits(0) != 64 {
        return Err(no_facts("the host's pointers do not have 64 bits").into());
    }
    let explain = |stop| match stop {
        Stop::WorkLimit => {
            let limit = program.work_limit;
            no_facts(&format!(
                "the analysis reached its work limit of {limit} steps"
            ))
            .with_remedy(Some(RAISE_LIMIT))
        }
        Stop::Reentry(call) => {
            no_facts(&format!("{} can return more than once", places.call(call)))
        }
    };
    trace::trace(program).map_err(|stop| explain(stop).into())
}

fn report_savings(program: &Program, trace: &Trace, remarks: &mut Remarks) {
    let mut report = |function: Function, saving: &str| {
        let limit = program.work_limit;
        let message = format!("{saving}, to stay within the work limit of {limit} steps");
        let remark = Remark::new(RemarkKind::Missed, "WorkLimit", message);
        remarks.emit(function, None, remark.with_remedy(Some(RAISE_LIMIT)));
    };
    for &function in &trace.savings.abandoned {
        report(
            function,
            &format!("calls of {} are not followed", function.name()),
        );
    }
    let mut defined = program.module.functions().filter(|f| !f.is_declaration());
    if let Some(function) = program
        .main
        .or(defined.next())
        .filter(|_| trace.savings.merges_all)
    {
        report(function, "pointers that are swapped are not told apart");
    }
}

pub fn prove(program: &Program, remarks: &mut Remarks) -> BTreeMap<String, KernelFacts> {
    let mut kernels: BTreeMap<&str, Kernel> = BTreeMap::new();
    for (&function, stub) in &program.stubs {
        let name = stub.kernel.as_str();
        let (stubs, launches) = Default::default();
        let kernel = kernels.entry(name).or_insert(Kernel {
            name,
            stubs,
            launches,
        });
        kernel.stubs.push(function);
    }
    if kernels.is_empty() {
        return BTreeMap::new();
    }
    let hidden = api::hidden_launches(program.module);
    if !hidden.is_empty() {
        (kernels.values()).for_each(|kernel| report_hidden_launches(&hidden, kernel, remarks));
        return BTreeMap::new();
    }
    let places = Places::default();
    let trace = match trace_or_explain(program, &places) {
        Ok(trace) => trace,
        Err(remark) => {
            (kernels.values()).for_each(|kernel| kernel.remark(remarks, None, (*remark).clone()));
            return BTreeMap::new();
        }
    };
    report_savings(program, &trace, remarks);
    for launch in &trace.launches {
        let kernel = kernels.get_mut(program.stubs[&launch.stub].kernel.as_str());
        kernel
            .expect("every stub has a kernel")
            .launches
            .push(launch);
    }
    // A kernel that the file does not list could keep its pointers, and nobody would check.
    let mut unchecked = BTreeSet::new();
    kernels.retain(|_, kernel| {
        let Some(remark) = refusal(program, &trace, &places, kernel) else {
            return true;
        };
        kernel.remark(remarks, None, remark);
        let pointers = kernel.launches.iter().flat_map(|launch| &launch.pointers);
        unchecked.extend(pointers.flat_map(|pointer| &pointer.allocations));
        false
    });
    let mut uncalled: HashMap<&str, Vec<Launch>> = HashMap::new();
    for launch in trace::trace_alone(program, &program.leftovers) {
        let name = &program.stubs[&launch.stub].kernel;
        uncalled.entry(name).or_default().push(launch);
    }
    let mut prover = Prover {
        uncalled,
        places,
        shared_pairs: 0,
        trace: &trace,
        is_linked: !file::is_source(&program.module.source_name()),
        unchecked,
        numbers: BTreeMap::new(),
        remarks,
    };
    let proved = kernels.values();
    proved
        .map(|kernel| (kernel.name.to_owned(), prover.facts(kernel)))
        .collect()
}

/// Why a kernel gets no entry at all.
fn refusal(program: &Program, trace: &Trace, places: &Places, kernel: &Kernel) -> Option<Remark> {
    let parameters = |stub: &Function| &program.stubs[stub].parameters;
    for stub in &kernel.stubs {
        if parameters(stub).is_none() {
            return Some(no_facts(
                "its stub is missing or does not call cudaLaunchKernel",
            ));
        }
        let object = trace.objects.find(None, stub.as_value());
        match object.and_then(|id| trace.objects[id].escaped) {
            Some(Cause::Visible(symbol)) if symbol == stub.as_value() => {
                let remark = no_facts("it has external linkage, so other files may launch it");
                return Some(
                    remark.with_remedy(Some(&format!("make it static, or {WHOLE_PROGRAM}"))),
                );
            }
            Some(cause) => {
                return Some(no_facts(&format!(
                    "its address escapes through {}",
                    places.cause(cause)
                )));
            }
            None => {}
        }
    }
    let Some(first) = kernel.launches.first() else {
        return Some(no_facts("the host never launches it"));
    };
    for launch in &kernel.launches {
        let escaped = (launch.streams.iter()).find_map(|&id| trace.objects[id].escaped);
        let (how, cause) = match (escaped, launch.untraced_stream) {
            (Some(cause), _) => ("stream or graph escapes through", cause),
            (None, Some(cause)) => ("stream depends on", cause),
            (None, None) => continue,
        };
        return Some(no_facts(&format!(
            "unseen code could capture and edit {}: its {how} {}",
            places.launch(&launch.path),
            places.cause(cause),
        )));
    }
    let launched: HashSet<Function> = kernel.launches.iter().map(|launch| launch.stub).collect();
    let is_ambiguous = kernel
        .launches
        .iter()
        .any(|launch| launch.signature != first.signature)
        || (kernel.stubs.iter())
            .any(|stub| !launched.contains(stub) && parameters(stub) != parameters(&first.stub));
    if is_ambiguous {
        return Some(no_facts("kernels with different parameters share its name"));
    }
    match first.pointers.len() {
        0 => Some(no_facts("it has no pointer argument")),
        1..=MAX_POINTERS => None,
        _ => Some(no_facts(&format!(
            "it has more than {MAX_POINTERS} pointers"
        ))),
    }
}

struct Prover<'a> {
    trace: &'a Trace,
    is_linked: bool,
    /// Launches in functions that are left over from inlining. They count only if they overlap.
    uncalled: HashMap<&'a str, Vec<Launch>>,
    places: Places,
    /// The pairs of the current kernel that may share an allocation.
    shared_pairs: usize,
    unchecked: BTreeSet<ObjectId>,
    /// The number by which the file names each allocation.
    numbers: BTreeMap<ObjectId, u32>,
    remarks: &'a mut Remarks,
}

impl Prover<'_> {
    fn facts(&mut self, kernel: &Kernel) -> KernelFacts {
        let signature = kernel.launches[0].signature.clone();
        if let Some(uncalled) = self.uncalled.get_mut(kernel.name) {
            uncalled.retain(|launch| launch.signature == signature);
        }
        self.shared_pairs = 0;
        let slots = signature.slots();
        let (mut facts, mut allocations) = (LaunchFacts::default(), BTreeMap::new());
        let mut traced: Vec<(usize, Slot)> = Vec::new();
        for (index, &slot) in slots.iter().enumerate() {
            let pointers = || kernel.launches.iter().map(|launch| &launch.pointers[index]);
            let mut number = |&id: &ObjectId| {
                let next = self.numbers.len() as u32 + 1;
                *self.numbers.entry(id).or_insert(next)
            };
            let all = pointers().flat_map(|pointer| &pointer.allocations);
            allocations.insert(slot, all.map(&mut number).collect());
            if !self.is_traced(kernel, index, slot) {
                continue;
            }
            let alignment = pointers().map(|pointer| pointer.alignment).min();
            facts.alignment.extend(
                alignment
                    .filter(|&bytes| bytes > 1)
                    .map(|bytes| (slot, bytes)),
            );
            if self.is_confined(kernel, index, slot) {
                facts.confined.insert(slot);
            }
            for &earlier in &traced {
                if self.are_distinct(kernel, earlier, (index, slot)) {
                    facts.distinct.insert((earlier.1, slot));
                }
            }
            traced.push((index, slot));
        }
        if !traced.is_empty() {
            let message = format!(
                "launch sites show the allocations of {} of {} pointers, and that {} of {} pairs differ",
                traced.len(),
                slots.len(),
                facts.distinct.len(),
                slots.len() * (slots.len() - 1) / 2,
            );
            kernel.remark(
                self.remarks,
                None,
                Remark::new(RemarkKind::Done, "LaunchFacts", message),
            );
        }
        let sizes = kernel.launches.iter().map(|launch| launch.size);
        KernelFacts {
            signature,
            size: sizes.reduce(LaunchSize::largest).unwrap_or_default(),
            has_namesakes: kernel.stubs.len() > 1,
            is_internal: self.is_linked && kernel.stubs[0].as_value().is_module_private(),
            facts,
            allocations,
        }
    }

    fn is_traced(&mut self, kernel: &Kernel, index: usize, slot: Slot) -> bool {
        let mut launches = kernel.launches.iter();
        let defeat = launches.find_map(|launch| Some((launch, launch.pointers[index].untraced?)));
        if let Some((launch, cause)) = defeat {
            let message = format!(
                "{} is not traced to an allocation at {}: it depends on {}",
                explain::argument(slot),
                self.places.launch(&launch.path),
                self.places.cause(cause),
            );
            kernel.miss(self.remarks, "UntracedArgument", launch, message);
        }
        defeat.is_none()
    }

    fn is_confined(&mut self, kernel: &Kernel, index: usize, slot: Slot) -> bool {
        let leak = |id: &ObjectId| match self.trace.objects[*id].escaped {
            Some(cause) => Some(self.places.cause(cause)),
            None => (self.unchecked.contains(id)).then(|| "a kernel that has no facts".to_owned()),
        };
        let defeat = kernel.launches.iter().find_map(|launch| {
            Some((
                launch,
                launch.pointers[index].allocations.iter().find_map(leak)?,
            ))
        });
        let Some((launch, leak)) = defeat else {
            return true;
        };
        let message = format!(
            "the device may have another way to the allocation of {} at {}: its address escapes through {leak}",
            explain::argument(slot),
            self.places.launch(&launch.path),
        );
        kernel.miss(self.remarks, "ExposedAllocation", launch, message);
        false
    }

    fn are_distinct(&mut self, kernel: &Kernel, a: (usize, Slot), b: (usize, Slot)) -> bool {
        let overlap = |a: &Pointer, b: &Pointer| !a.allocations.is_disjoint(&b.allocations);
        let uncalled = self.uncalled.get(kernel.name).into_iter().flatten();
        let mut launches = kernel.launches.iter().copied().chain(uncalled);
        let defeat = launches.find(|launch| overlap(&launch.pointers[a.0], &launch.pointers[b.0]));
        self.shared_pairs += usize::from(defeat.is_some());
        if let Some(launch) = defeat.filter(|_| self.shared_pairs <= MAX_SHARED_PAIRS) {
            let message = format!(
                "{} and {} may lie in one allocation at {}",
                explain::argument(a.1),
                explain::argument(b.1),
                self.places.launch(&launch.path),
            );
            kernel.miss(self.remarks, "SharedAllocation", launch, message);
        }
        defeat.is_none()
    }
}
