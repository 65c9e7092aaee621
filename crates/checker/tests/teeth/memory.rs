//! Wrong claims about memory.

use super::*;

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
fn a_device_function_claims_alignment() {
    let calling = |claim: &str| {
        let kernel = module(PARAMETERS, "call void @put(ptr %out1)");
        format!("{kernel}\ndefine void @put(ptr {claim} %p) {{\n store i8 1, ptr %p\n ret void\n}}")
    };
    let case = format!("{ONE_THREAD}\n{}", calling("")).parse().unwrap();
    let verdict = |claim| kind(&check(&case, Transform::Given(&calling(claim)), false));
    assert_eq!(verdict("align 4"), None);
    assert_eq!(verdict("align 8"), Some(Kind::Misaligned));
}

#[test]
fn type_tags_are_followed_through_structs() {
    let (first, second) = ("!{!6, !5, i64 0}", "!{!6, !5, i64 4}");
    let (char, int, long) = ("!{!4, !4, i64 0}", "!{!5, !5, i64 0}", "!{!7, !7, i64 0}");
    let meeting = |read: &str, written: &str| {
        let body = format!(
            "%a = load i32, ptr %in, !tbaa {read}\n store i32 1, ptr %out, !tbaa {written}"
        );
        skip("; launch: args=A,A,0", &body)
    };
    for (one, other) in [
        (first, first),
        (second, int),
        (int, second),
        (char, first),
        (long, char),
    ] {
        assert_eq!(meeting(one, other), None);
    }
    for (one, other) in [(first, second), (int, long), (long, second)] {
        assert_eq!(meeting(one, other), Some(Kind::TypeAlias));
    }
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
        verdict(
            TWO_THREADS,
            before,
            &format!("store i32 0, ptr %out{before}")
        ),
        Some(Kind::StrayWrite)
    );
}

#[test]
fn a_masked_load_reads_only_its_lanes() {
    let masked = |third| {
        format!("%v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 16 %in, <4 x i1> <i1 1, i1 1, i1 {third}, i1 0>, <4 x i32> poison)
        %pair = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
        store <2 x i32> %pair, ptr %out, align 4")
    };
    assert_eq!(verdict(ONE_THREAD, COPY_PAIR, &masked(0)), None);
    assert_eq!(
        verdict(ONE_THREAD, COPY_PAIR, &masked(1)),
        Some(Kind::OutOfBounds)
    );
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
fn a_thread_may_not_read_what_only_another_does() {
    let read = |index: &str| {
        format!(
            "%other = xor i32 %tid, 1\n %p = getelementptr i32, ptr %in, i32 {index}\n %v = load volatile i32, ptr %p"
        )
    };
    assert_eq!(verdict(TWO_THREADS, &read("%tid"), &read("%tid")), None);
    assert_eq!(
        verdict(TWO_THREADS, &read("%tid"), &read("%other")),
        Some(Kind::OutOfBounds)
    );
}

#[test]
fn reading_ahead_takes_the_option_and_ends_with_the_vector() {
    let before = "%a = load i32, ptr %in1\n store i32 %a, ptr %out";
    let after = |count| {
        format!(
            "%v = load <{count} x i32>, ptr %in, align 4\n %a = extractelement <{count} x i32> %v, i32 1\n store i32 %a, ptr %out"
        )
    };
    let asked = |start| format!("; options: hints=off;read-ahead\n; launch: args=A+{start},B,0");
    assert_eq!(verdict(&asked(0), before, &after(4)), None);
    assert_eq!(verdict(&asked(0), before, &after(8)), None);
    assert_eq!(
        verdict(&asked(16), before, &after(8)),
        Some(Kind::OutOfBounds)
    );
    assert_eq!(
        verdict(ONE_THREAD, before, &after(4)),
        Some(Kind::OutOfBounds)
    );
    assert_eq!(
        verdict(&asked(0), before, &after(5)),
        Some(Kind::OutOfBounds)
    );
    assert_eq!(
        verdict(&asked(4), before, &after(4)),
        Some(Kind::OutOfBounds)
    );
    assert_eq!(
        verdict(&asked(12), before, &after(4)),
        Some(Kind::OutOfBounds)
    );
}

#[test]
fn a_prefetch_names_what_the_warp_loads() {
    let load = "%p = getelementptr i32, ptr %in, i32 %tid\n %v = load volatile i32, ptr %p\n";
    let prefetch = |flip| {
        format!(
            r#"{load} %other = xor i32 %tid, {flip}
        %q = getelementptr i32, ptr %in, i32 %other
        call void asm sideeffect "prefetch.global.L2 [$0];", "l"(ptr %q)"#
        )
    };
    let launch = "; launch: block=64 args=A,B,0";
    assert_eq!(verdict(launch, load, &prefetch(31)), None);
    assert_eq!(
        verdict(launch, load, &prefetch(32)),
        Some(Kind::OutOfBounds)
    );
    assert_eq!(
        verdict(launch, load, &prefetch(64)),
        Some(Kind::OutOfBounds)
    );
    assert_eq!(verdict(launch, &prefetch(64), &prefetch(64)), None);
}

#[test]
fn a_gap_may_hold_an_atomic_but_the_atomic_must_stay_one() {
    const TWO_THREADS: &str = "; launch: grid=1 block=2 args=A,B,3";
    let count =
        "%g = getelementptr i32, ptr %in, i32 1\n %o = atomicrmw or ptr %g, i32 0 monotonic\n";
    let before = format!(
        "{count} %l = getelementptr i32, ptr %in, i32 3\n %a = load i32, ptr %in\n %b = load i32, ptr %l"
    );
    let with = |load: &str| verdict(TWO_THREADS, &before, &format!("{count} {load}"));
    assert_eq!(with("%v = load <4 x i32>, ptr %in, align 16"), None);
    assert_eq!(with("%v = load i32, ptr %g"), Some(Kind::Race));
}
