//! Wrong "after" modules, one or more for each kind of fault, and right twins that must pass.

use ptx_load_opt_checker::case::Case;
use ptx_load_opt_checker::check::{Transform, check};
use ptx_load_opt_checker::fault::Kind;
use ptx_load_opt_checker::reduce::reduce;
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
         !3 = distinct !{{!3}}"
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

#[test]
fn a_load_moved_over_a_store_is_wrong_only_when_buffers_overlap() {
    assert_eq!(verdict(ONE_THREAD, COPY_PAIR, COPY_VECTOR), None);
    assert_eq!(
        verdict("; launch: args=A,A+8,0", COPY_PAIR, COPY_VECTOR),
        None
    );
    assert_eq!(
        verdict("; launch: args=A,A+4,0", COPY_PAIR, COPY_VECTOR),
        Some(Kind::Result)
    );
}

#[test]
fn derived_and_guessed_launches_find_the_overlap() {
    assert_eq!(
        verdict(OVERLAPPING, COPY_PAIR, COPY_VECTOR),
        Some(Kind::Result)
    );
    let guessed = check(
        &case("", COPY_PAIR),
        Transform::Given(&module(PARAMETERS, COPY_VECTOR)),
        false,
    );
    assert_eq!(kind(&guessed), Some(Kind::Result));
}

#[test]
fn a_lost_store_changes_the_result() {
    let after = COPY_PAIR.replace("store i32 %b, ptr %out1, align 4", "");
    assert_eq!(verdict(ONE_THREAD, COPY_PAIR, &after), Some(Kind::Result));
}

#[test]
fn an_invariant_load_of_memory_written_earlier_or_later() {
    let after = COPY_PAIR.replace("ptr %in, align 4", "ptr %in, align 4, !invariant.load !0");
    assert_eq!(verdict(ONE_THREAD, COPY_PAIR, &after), None);
    assert_eq!(
        verdict("; launch: args=A,A-4,0", COPY_PAIR, &after),
        Some(Kind::Invariant)
    );
    let after = COPY_PAIR.replace("ptr %in1, align 4", "ptr %in1, align 4, !invariant.load !0");
    assert_eq!(
        verdict("; launch: args=A,A+4,0", COPY_PAIR, &after),
        Some(Kind::Invariant)
    );
}

#[test]
fn assembly_loads_are_checked_like_others() {
    let after = r#"%v = call { i32, i32 } asm "ld.global.nc.L2::256B.v2.b32 {$0,$1}, [$2];", "=r,=r,l"(ptr %in)
        call void asm sideeffect "prefetch.global.L2 [$0];", "l"(ptr null)
        store { i32, i32 } %v, ptr %out, align 4"#;
    assert_eq!(verdict(ONE_THREAD, COPY_PAIR, after), None);
    assert_eq!(
        verdict("; launch: args=A+4,B,0", COPY_PAIR, after),
        Some(Kind::Misaligned)
    );
    assert_eq!(
        verdict("; launch: args=A,A,0", COPY_PAIR, after),
        Some(Kind::Invariant)
    );
}

#[test]
fn false_alignment_on_an_access_or_an_argument() {
    let after = COPY_VECTOR.replace("align 4", "align 8");
    assert_eq!(verdict(ONE_THREAD, COPY_PAIR, &after), None);
    assert_eq!(
        verdict("; launch: args=A,B+4,0", COPY_PAIR, &after),
        Some(Kind::Misaligned)
    );
    let claimed = "ptr align 16 %in, ptr %out, i32 %n";
    assert_eq!(
        verdict_with("; launch: args=A+8,B,0", COPY_PAIR, claimed, COPY_PAIR),
        Some(Kind::Misaligned)
    );
}

#[test]
fn false_noalias_and_readonly_on_an_argument() {
    let in_place = "; launch: args=A,A,0";
    let noalias = "ptr %in, ptr noalias %out, i32 %n";
    assert_eq!(
        verdict_with(ONE_THREAD, COPY_PAIR, noalias, COPY_PAIR),
        None
    );
    assert_eq!(
        verdict_with(in_place, COPY_PAIR, noalias, COPY_PAIR),
        Some(Kind::NoAlias)
    );
    let restrict = "ptr noalias readonly %in, ptr %out, i32 %n";
    assert_eq!(
        verdict_with(in_place, COPY_PAIR, restrict, COPY_PAIR),
        Some(Kind::Invariant)
    );
    let readonly = "ptr %in, ptr readonly %out, i32 %n";
    assert_eq!(
        verdict_with(ONE_THREAD, COPY_PAIR, readonly, COPY_PAIR),
        Some(Kind::ReadOnly)
    );
}

#[test]
fn false_alias_scopes_show_only_after_o3() {
    let before = "store i32 1, ptr %in\n store i32 2, ptr %out\n %a = load i32, ptr %in\n store i32 %a, ptr %out1";
    let after = module(
        PARAMETERS,
        &before
            .replace("2, ptr %out", "2, ptr %out, !noalias !1")
            .replace("load i32, ptr %in", "load i32, ptr %in, !alias.scope !1"),
    );
    let case = case("; launch: args=A,A,0", before);
    assert_eq!(kind(&check(&case, Transform::Given(&after), false)), None);
    assert_eq!(
        kind(&check(&case, Transform::Given(&after), true)),
        Some(Kind::Result)
    );
}

#[test]
fn a_read_may_cover_a_gap_but_not_pass_the_end() {
    let before = |last| {
        format!(
            "%p = getelementptr i32, ptr %in, i32 {last}\n %a = load i32, ptr %in\n %b = load i32, ptr %p\n store i32 %a, ptr %out"
        )
    };
    let after = "%v = load <4 x i32>, ptr %in, align 16\n %a = extractelement <4 x i32> %v, i32 0\n store i32 %a, ptr %out";
    let verdict = |last| {
        kind(&check(
            &case(ONE_THREAD, &before(last)),
            Transform::Given(&module(PARAMETERS, after)),
            false,
        ))
    };
    assert_eq!(verdict(3), None);
    assert_eq!(verdict(2), Some(Kind::OutOfBounds));
}

#[test]
fn writing_back_an_unchanged_value_is_stray_unless_this_thread_wrote_there() {
    let write_back = |place| format!("%old = load i32, ptr {place}\n store i32 %old, ptr {place}");
    assert_eq!(
        verdict(ONE_THREAD, COPY_PAIR, &(write_back("%out") + COPY_PAIR)),
        None
    );
    assert_eq!(
        verdict(ONE_THREAD, COPY_PAIR, &(write_back("%in") + COPY_PAIR)),
        Some(Kind::StrayWrite)
    );
    let before = "\n store i32 %tid, ptr %own";
    assert_eq!(
        verdict(TWO_THREADS, before, &(write_back("%out") + before)),
        Some(Kind::StrayWrite)
    );
}

#[test]
fn a_barrier_under_a_divergent_guard() {
    let versioned = |condition| {
        format!(
            "%uniform = icmp eq i32 %n, 3\n br i1 {condition}, label %fast, label %slow\n fast:\n {BARRIER} ret void\n slow:\n {BARRIER}"
        )
    };
    assert_eq!(verdict(TWO_THREADS, BARRIER, &versioned("%uniform")), None);
    assert_eq!(
        verdict(TWO_THREADS, BARRIER, &versioned("%first")),
        Some(Kind::Divergent)
    );
}

#[test]
fn a_load_moved_above_a_barrier() {
    let publish = "%mine = getelementptr i32, ptr addrspace(3) @tile, i32 %tid\n store i32 %n, ptr addrspace(3) %mine
        %other = xor i32 %tid, 1\n %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other\n";
    let read = "%v = load i32, ptr addrspace(3) %theirs\n store i32 %v, ptr %own\n";
    let before = [publish, BARRIER, read].concat();
    assert_eq!(
        verdict("; launch: grid=1 block=4 args=A,B,3", &before, &before),
        None
    );
    assert_eq!(
        verdict(TWO_THREADS, &before, &[publish, read, BARRIER].concat()),
        Some(Kind::Result)
    );
}

#[test]
fn shuffles_and_atomics_compute_their_values() {
    let launch = "; launch: block=4 args=A,B,3 set=A:4:100";
    let shuffle = "%v = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %tid, i32 1, i32 31)\n store i32 %v, ptr %own";
    let expected = "%w = add i32 %tid, 1\n %v = call i32 @llvm.umin.i32(i32 %w, i32 3)\n store i32 %v, ptr %own";
    assert_eq!(verdict(launch, shuffle, expected), None);
    assert_eq!(
        verdict(launch, shuffle, &shuffle.replace("down", "bfly")),
        Some(Kind::Result)
    );
    let ticket = "%v = atomicrmw add ptr %in, i32 1 monotonic\n store i32 %v, ptr %own";
    let expected = "%u = atomicrmw add ptr %in, i32 1 monotonic\n %v = add i32 %tid, 100\n store i32 %v, ptr %own";
    assert_eq!(verdict(launch, ticket, expected), None);
}

#[test]
fn a_global_load_of_shared_memory() {
    let before = "%p = addrspacecast ptr addrspace(3) @tile to ptr\n store i32 1, ptr %p\n %v = load i32, ptr %p";
    let after = before.replace(
        "%v = load i32, ptr %p",
        "%g = addrspacecast ptr %p to ptr addrspace(1)\n %v = load i32, ptr addrspace(1) %g",
    );
    assert_eq!(
        verdict(ONE_THREAD, before, &after),
        Some(Kind::AddressSpace)
    );
}

#[test]
fn a_failing_bounds_check_must_fire_after_the_same_stores() {
    let (store, test) = (
        "store i32 7, ptr %out\n",
        "br i1 %first, label %bad, label %good\n bad:\n call void @fail()\n unreachable\n good:\n",
    );
    let before = [store, test].concat();
    assert_eq!(verdict(ONE_THREAD, &before, &before), None);
    assert_eq!(
        verdict(ONE_THREAD, &before, &[test, store].concat()),
        Some(Kind::Result)
    );
    assert_eq!(verdict(ONE_THREAD, &before, store), Some(Kind::Trap));
}

#[test]
fn a_guard_that_branches_on_poison_or_divides_by_zero() {
    let launch = "; launch: args=A,B,2147483647";
    let guard = |end: &str| {
        format!(
            "{end}\n %ok = icmp sgt i32 %end, 0\n br i1 %ok, label %fast, label %slow\n fast:\n ret void\n slow:"
        )
    };
    assert_eq!(verdict(launch, "", &guard("%end = add i32 %n, 1")), None);
    assert_eq!(
        verdict(launch, "", &guard("%end = add nsw i32 %n, 1")),
        Some(Kind::Undefined)
    );
    assert_eq!(
        verdict(
            launch,
            "",
            &guard("%sum = add nsw i32 %n, 1\n %end = freeze i32 %sum")
        ),
        None
    );
    assert_eq!(
        verdict(launch, "", &guard("%end = udiv i32 %n, %tid")),
        Some(Kind::Undefined)
    );
}

#[test]
fn an_index_that_wraps_32_bits() {
    let copy = |next: &str| {
        format!(
            "%i = zext i32 %n to i64\n {next}\n %p = getelementptr i32, ptr %in, i64 %j\n %v = load i32, ptr %p\n store i32 %v, ptr %out"
        )
    };
    let (before, after) = (
        copy("%m = add i32 %n, 1\n %j = zext i32 %m to i64"),
        copy("%j = add i64 %i, 1"),
    );
    assert_eq!(
        verdict("; launch: args=A,B,4294967294", &before, &after),
        None
    );
    assert_eq!(
        verdict("; launch: args=A,B,4294967295", &before, &after),
        Some(Kind::OutOfBounds)
    );
}

#[test]
fn a_lost_volatile_a_hang_and_broken_ir() {
    assert_eq!(
        verdict(
            ONE_THREAD,
            "%v = load volatile i32, ptr %in",
            "%v = load i32, ptr %in"
        ),
        Some(Kind::Volatile)
    );
    assert_eq!(
        verdict(
            ONE_THREAD,
            "",
            "br label %spin\n spin:\n br label %spin\n end:"
        ),
        Some(Kind::StepLimit)
    );
    assert_eq!(
        verdict(ONE_THREAD, "", "%a = add i32 %b, 1\n %b = add i32 %a, 1"),
        Some(Kind::InvalidIr)
    );
}

#[test]
fn a_launch_whose_original_misbehaves_is_skipped() {
    assert_eq!(skip(TWO_THREADS, "store i32 %tid, ptr %own"), None);
    assert_eq!(
        skip(TWO_THREADS, "store i32 %tid, ptr %out"),
        Some(Kind::Race)
    );
    assert_eq!(
        skip(
            "; launch: grid=2 args=A,B,0",
            &format!("{BARRIER} store i32 1, ptr %own")
        ),
        Some(Kind::Race)
    );
    assert_eq!(
        skip(
            ONE_THREAD,
            "%i = mul nsw i32 %n, 1000000000\n store i32 %i, ptr %out"
        ),
        Some(Kind::Undefined)
    );
    assert_eq!(
        skip("; launch: args=0,B,0", COPY_PAIR),
        Some(Kind::OutOfBounds)
    );
}

#[test]
fn a_launch_that_does_not_fit_the_kernel_is_an_error() {
    assert_eq!(verdict("; launch: args=A,B", "", ""), Some(Kind::BadInput));
    assert!(
        "; launch: block=65"
            .parse::<Case>()
            .unwrap_err()
            .contains("1 to 64 threads")
    );
    assert!(
        "; checker: 2"
            .parse::<Case>()
            .unwrap_err()
            .contains("version 2")
    );
}

#[test]
fn the_reducer_keeps_the_fault_and_drops_the_rest() {
    let padding =
        "%x = mul i32 %n, 5\n %far = getelementptr i32, ptr %out, i32 9\n store i32 %x, ptr %far\n";
    let case = case(
        "; launch: args=A,B,3\n; launch: args=A+4,B,3",
        &[COPY_PAIR, padding].concat(),
    );
    let overclaim = |case: &Case| {
        check(
            case,
            Transform::Given(&case.ir.replace("ptr %in, align 4", "ptr %in, align 8")),
            false,
        )
    };
    let (small, report) = reduce(&case, &overclaim(&case), overclaim);
    assert_eq!(kind(&report), Some(Kind::Misaligned));
    assert_eq!(small.launches.len(), 1);
    assert_eq!(
        (
            small.ir.matches("load i32").count(),
            small.ir.matches("store i32").count()
        ),
        (1, 1),
        "{}",
        small.ir
    );
}
