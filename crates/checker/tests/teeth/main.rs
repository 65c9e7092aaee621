//! Wrong "after" modules, one or more for each kind of fault, and right twins that must pass.

mod control;
mod expectations;
mod memory;
mod warps;

use ptx_load_opt_checker::case::Case;
use ptx_load_opt_checker::check::{Transform, check};
use ptx_load_opt_checker::fault::Kind;
use ptx_load_opt_checker::report::Report;

const PARAMETERS: &str = "ptr %in, ptr %out, i32 %n";
const ONE_THREAD: &str = "; launch: args=A,B,3";
const OVERLAPPING: &str = "; overlap: A B\n; launch: seed=0 args=A,B,3\n; launch: args=A,B,3\n; launch: args=A,B,3\n; launch: args=A,B,3";
const TWO_THREADS: &str = "; launch: block=2 args=A,B,3";
const BARRIER: &str = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)\n";

const COPY_PAIR: &str = "
  %a = load i32, ptr %in, align 4
  store i32 %a, ptr %out, align 4
  %b = load i32, ptr %in1, align 4
  store i32 %b, ptr %out1, align 4\n";
const COPY_VECTOR: &str = "
  %v = load <2 x i32>, ptr %in, align 4
  store <2 x i32> %v, ptr %out, align 4\n";

fn module(parameters: &str, body: &str) -> String {
    format!(
        "target datalayout = \"e-i64:64-i128:128-v16:16-v32:32-n16:32:64\"
         target triple = \"nvptx64-nvidia-cuda\"
         @tile = internal addrspace(3) global [4 x i32] poison, align 4
         declare void @fail() noreturn
         declare i32 @vprintf(ptr, ptr)
         define ptx_kernel void @kernel({parameters}) {{
         entry:
           %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
           %first = icmp eq i32 %tid, 0
           %in1 = getelementptr i32, ptr %in, i32 1
           %out1 = getelementptr i32, ptr %out, i32 1
           %own = getelementptr i32, ptr %out, i32 %tid
           {body}
           ret void
         }}
         !0 = !{{}}
         !1 = !{{!2}}
         !2 = distinct !{{!2, !3}}
         !3 = distinct !{{!3}}
         !4 = !{{!\"char\", !{{!\"root\"}}, i64 0}}
         !5 = !{{!\"int\", !4, i64 0}}
         !6 = !{{!\"pair\", !5, i64 0, !5, i64 4}}
         !7 = !{{!\"long\", !4, i64 0}}"
    )
}

fn case(launches: &str, body: &str) -> Case {
    format!("{launches}\n{}", module(PARAMETERS, body))
        .parse()
        .unwrap()
}

fn kind(report: &Report) -> Option<Kind> {
    report.fault.as_ref().map(|fault| fault.kind)
}

fn verdict_with(launches: &str, before: &str, parameters: &str, after: &str) -> Option<Kind> {
    let report = check(
        &case(launches, before),
        Transform::Given(&module(parameters, after)),
        true,
    );
    assert_eq!(report.skipped_launches(), 0, "{:?}", report.last_skip);
    kind(&report)
}

fn verdict(launches: &str, before: &str, after: &str) -> Option<Kind> {
    verdict_with(launches, before, PARAMETERS, after)
}

/// Why a launch of this original is skipped.
fn skip(launches: &str, body: &str) -> Option<Kind> {
    let report = check(&case(launches, body), Transform::Passes("verify"), false);
    assert_eq!(kind(&report), None);
    report.last_skip.map(|reason| reason.kind)
}
