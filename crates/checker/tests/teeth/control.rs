//! Wrong control flow and synchronisation, skipped launches, and the reducer.

use super::*;
use ptx_load_opt_checker::reduce::reduce;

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
        verdict(
            "; launch: block=32 args=A,B,3",
            shuffle,
            &shuffle.replace("down", "bfly")
        ),
        Some(Kind::Result)
    );
    let ticket = "%v = atomicrmw add ptr %in, i32 1 monotonic\n store i32 %v, ptr %own";
    let expected = "%u = atomicrmw add ptr %in, i32 1 monotonic\n %v = add i32 %tid, 100\n store i32 %v, ptr %own";
    assert_eq!(verdict(launch, ticket, expected), None);
}

#[test]
fn gpu_arithmetic_still_depends_on_its_operand() {
    let root = |place| {
        format!(
            "%x = load float, ptr %in\n %y = load float, ptr %in1\n %r = call float @llvm.nvvm.rsqrt.approx.f(float {place})\n store float %r, ptr %out"
        )
    };
    let verdict = |place| {
        kind(&check(
            &case(ONE_THREAD, &root("%x")),
            Transform::Given(&module(PARAMETERS, &root(place))),
            false,
        ))
    };
    assert_eq!(verdict("%x"), None);
    assert_eq!(verdict("%y"), Some(Kind::Result));
}

#[test]
fn a_seal_returns_its_operand_and_keeps_poison() {
    for (bits, class) in [(16, 'h'), (32, 'r'), (64, 'l')] {
        let seal = |value: &str| {
            format!(
                r#"%sealed = call i{bits} asm "mov.b{bits} $0, $1; // seal $2", "={class},{class},n"(i{bits} {value}, i32 7)"#
            )
        };
        let load = format!("%x = load i{bits}, ptr %in\n %y = xor i{bits} %x, 1");
        let store = |value| format!("store i{bits} {value}, ptr %out");
        let before = format!("{load}\n {}", store("%x"));
        let after = |value| format!("{load}\n {}\n {}", seal(value), store("%sealed"));
        assert_eq!(verdict(ONE_THREAD, &before, &after("%x")), None);
        assert_eq!(
            verdict(ONE_THREAD, &before, &after("%y")),
            Some(Kind::Result)
        );

        let unused = format!("{before}\n %bad = add nuw i{bits} -1, 1\n {}", seal("%bad"));
        assert_eq!(verdict(ONE_THREAD, &before, &unused), None);
        assert_eq!(
            verdict(
                ONE_THREAD,
                &before,
                &format!("{unused}\n {}", store("%sealed"))
            ),
            Some(Kind::Undefined)
        );
    }
}

#[test]
fn the_hidden_zero_is_zero() {
    let after = r#"%zero = call i32 asm "{ .reg .b32 t; mov.u32 t, %nctaid.z; shr.u32 $0, t, 31; }", "=r"()
        store i32 %zero, ptr %out"#;
    assert_eq!(verdict(ONE_THREAD, "store i32 0, ptr %out", after), None);
    assert_eq!(
        verdict(ONE_THREAD, "store i32 1, ptr %out", after),
        Some(Kind::Result)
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
fn a_branch_on_an_unset_condition_is_outside_the_contract() {
    let body = "%flag = select i1 %first, i1 undef, i1 true
        br i1 %flag, label %set, label %done\n set:\n store i32 1, ptr %out\n br label %done\n done:";
    assert_eq!(skip(ONE_THREAD, body), Some(Kind::Undefined));
    assert_eq!(skip(ONE_THREAD, &body.replace("undef", "false")), None);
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

#[test]
fn a_switch_takes_its_case_and_no_poison() {
    let switch = |value: &str| {
        format!(
            "%k = {value}\n switch i32 %k, label %end [i32 2, label %two]\n two:\n store i32 7, ptr %out\n br label %end\n end:"
        )
    };
    let judge = |value| verdict(ONE_THREAD, "store i32 7, ptr %out", &switch(value));
    assert_eq!(judge("add i32 %n, -1"), None);
    assert_eq!(judge("add i32 %n, 1"), Some(Kind::Result));
    assert_eq!(judge("add nuw i32 %n, -1"), Some(Kind::Undefined));
}

#[test]
fn a_lost_printf() {
    let print = "%count = call i32 @vprintf(ptr null, ptr null)";
    assert_eq!(verdict(ONE_THREAD, print, print), None);
    assert_eq!(verdict(ONE_THREAD, print, ""), Some(Kind::Volatile));
}
