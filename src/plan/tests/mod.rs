//! Tests of the planner on small functions, with no rewrite.

mod launch;
mod nests;
mod properties;
mod verifier;

use std::cell::Cell;
use std::rc::Rc;

use super::choices::KernelChoices;
use super::cost::model::Model;
use super::cost::registers::Registers;
use super::function::FunctionPlan;
use super::legality::Grounds;
use super::policy::Policy;
use super::switches::Switches;
use super::versioning::Planner;
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Given;
use crate::analysis::invariance::Invariance;
use crate::analysis::pattern::divergent_values;
use crate::analysis::region::Region;
use crate::analysis::rounding::Fusions;
use crate::analysis::summary::Summaries;
use crate::llvm::Workspace;
use crate::llvm::tool::Unit;
use crate::options::Options;

thread_local! {
    static FAULT: Cell<fn(&mut FunctionPlan)> = const { Cell::new(|_| {}) };
}

/// Stands in for a fault of the planner.
pub(crate) fn tamper(plan: &mut FunctionPlan) {
    FAULT.get()(plan)
}

/// A kernel `k` of the pointers `%a`, `%b` and `%c` and the integers `%x`, `%y` and `%z`. In its body,
/// `%row` is the thread's index times `%z`.
fn kernel(body: &str) -> Unit {
    let text = format!(
        r#"target triple = "nvptx64-nvidia-cuda"
        declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
        define ptx_kernel void @k(ptr %a, ptr %b, ptr %c, i32 %x, i32 %y, i32 %z)
            "target-cpu"="sm_90" "target-features"="+ptx78" {{
        entry:
          %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
          %row = mul nsw i32 %tid, %z
          {body}
          ret void
        }}"#
    );
    let unit = Unit::parse(text.as_bytes(), "test").unwrap();
    unit.verify().unwrap();
    unit
}

/// The body of a kernel that runs `inside` for each `%i` below `%x`.
fn counted(inside: &str) -> String {
    format!(
        "br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %latch]
          {inside}
          br label %latch
        latch:
          %next = add nsw i32 %i, 1
          %more = icmp slt i32 %next, %x
          br i1 %more, label %loop, label %done
        done:"
    )
}

fn with_planner<T>(body: &str, options: &str, test: impl FnOnce(Planner<'_>) -> T) -> T {
    let unit = kernel(body);
    let function = unit.module().function("k").unwrap();
    let (workspace, summaries) = (Workspace::default(), Summaries::compute(unit.module()));
    let mut parsed = Options::default();
    parsed.apply(options).unwrap();
    let given = Given {
        assume_noalias: parsed.assume_noalias,
        assume_align: parsed.assume_align,
        ..Given::default()
    };
    let memory = &Memory::new(workspace.analyze(function), &summaries, Some(&given));
    test(Planner {
        grounds: Grounds {
            memory,
            policy: &Policy::new(function, &parsed, KernelChoices::default()),
            switches: &Switches::default(),
            invariance: &Invariance::new(memory),
            fusions: &Fusions::find(function),
        },
        model: &Model::HOPPER,
        registers: &Registers::new(&Model::HOPPER, memory, None),
        divergent: &divergent_values(memory),
    })
}

fn only_loop(memory: &Memory<'_>) -> Rc<Region> {
    let of = memory
        .flow
        .order
        .iter()
        .find_map(|&block| memory.analyses.loop_of(block));
    Rc::new(Region::along(memory, of.unwrap(), &[]).unwrap())
}
