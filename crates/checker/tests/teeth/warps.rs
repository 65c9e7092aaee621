//! Lanes that load and store for each other, and the operations that keep them together.

use super::*;

const WARP: &str = "; launch: block=32 args=A,B,3";
const SYNC: &str = "call void @llvm.nvvm.bar.warp.sync(i32 -1)\n";
const ACTIVE: &str = "%active = call i32 asm sideeffect \"activemask.b32 $0;\", \"=r\"()\n";
const STORE_OWN: &str = "store i32 %tid, ptr %own\n";

/// Stores what thread `tid ^ flip` would.
fn store_for(flip: u32) -> String {
    format!(
        "%other = xor i32 %tid, {flip}\n %theirs = getelementptr i32, ptr %out, i32 %other\n store i32 %other, ptr %theirs\n"
    )
}

#[test]
fn a_lane_stores_for_another_only_between_barriers_of_both() {
    let judge = |launch, parts: &[&str]| verdict(launch, STORE_OWN, &parts.concat());
    assert_eq!(judge(WARP, &[SYNC, &store_for(1), SYNC]), None);
    assert_eq!(judge(WARP, &[&store_for(1), SYNC]), Some(Kind::StrayWrite));
    assert_eq!(judge(WARP, &[SYNC, &store_for(1)]), Some(Kind::Race));
    assert_eq!(
        judge(WARP, &[SYNC, &store_for(32), SYNC]),
        Some(Kind::StrayWrite)
    );
    let two_warps = "; launch: block=64 args=A,B,3";
    assert_eq!(judge(two_warps, &[SYNC, &store_for(31), SYNC]), None);
    assert_eq!(
        judge(two_warps, &[SYNC, &store_for(32), SYNC]),
        Some(Kind::StrayWrite)
    );
}

#[test]
fn a_barrier_orders_only_the_lanes_of_its_mask() {
    let halves = "%low = icmp ult i32 %tid, 16\n %mask = select i1 %low, i32 65535, i32 -65536
        call void @llvm.nvvm.bar.warp.sync(i32 %mask)\n";
    let read = |flip| {
        format!(
            "%o = xor i32 %tid, {flip}\n %p = getelementptr i32, ptr %out, i32 %o\n %v = load i32, ptr %p"
        )
    };
    assert_eq!(skip(WARP, &[STORE_OWN, halves, &read(15)].concat()), None);
    assert_eq!(
        skip(WARP, &[STORE_OWN, halves, &read(16)].concat()),
        Some(Kind::Race)
    );
    assert_eq!(skip(WARP, &[STORE_OWN, SYNC, &read(16)].concat()), None);
}

#[test]
fn a_load_for_another_lane_is_ordered_with_its_owners_store() {
    let load = |index| {
        format!(
            "%o = xor i32 %tid, 1\n %p = getelementptr i32, ptr %out, i32 {index}\n %v = load i32, ptr %p\n"
        )
    };
    let trade = "%w = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %v, i32 1, i32 31)\n";
    let store = |value| format!("%next = add i32 {value}, 1\n store i32 %next, ptr %own\n");
    let before = load("%tid") + &store("%v");
    let judge = |parts: &[&str]| verdict(WARP, &before, &parts.concat());
    assert_eq!(judge(&[SYNC, &load("%o"), SYNC, trade, &store("%w")]), None);
    // The shuffle makes the result right here, but it orders no memory.
    assert_eq!(
        judge(&[SYNC, &load("%o"), trade, &store("%w"), SYNC]),
        Some(Kind::Race)
    );
    assert_eq!(
        judge(&[&load("%o"), SYNC, trade, &store("%w")]),
        Some(Kind::OutOfBounds)
    );
}

#[test]
fn a_lane_that_is_missing_from_a_meeting() {
    let leave = "%gone = icmp eq i32 %tid, %n\n br i1 %gone, label %away, label %stay\n away:\n ret void\n stay:\n";
    let elsewhere = leave.replace("ret void", &format!("{SYNC} ret void"));
    for meeting in [
        SYNC,
        "%all = call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 %first)\n",
        "%v = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %tid, i32 0, i32 31)\n",
    ] {
        assert_eq!(verdict(WARP, "", meeting), None);
        for (launch, start) in [
            ("; launch: block=31 args=A,B,3", ""),
            (WARP, leave),
            (WARP, &elsewhere),
        ] {
            assert_eq!(
                verdict(launch, "", &[start, meeting].concat()),
                Some(Kind::Divergent)
            );
        }
    }
    let among_active = "%all = call i1 @llvm.nvvm.vote.all.sync(i32 %active, i1 %first)";
    assert_eq!(
        verdict(WARP, "", &[leave, ACTIVE, among_active].concat()),
        None
    );
}

#[test]
fn activemask_is_mostly_the_whole_warp_but_not_always() {
    let judge = |seed, after: &str| {
        verdict(
            &format!("; launch: block=32 seed={seed} args=A,B,3"),
            "store i32 -1, ptr %own",
            after,
        )
    };
    let trusting = [ACTIVE, "store i32 %active, ptr %own"].concat();
    let split: Vec<_> = (0..60)
        .filter(|&seed| judge(seed, &trusting).is_some())
        .collect();
    assert!((1..12).contains(&split.len()), "{split:?}");
    let voting = [
        ACTIVE,
        "%mask = call i32 @llvm.nvvm.vote.ballot.sync(i32 %active, i1 true)
        %same = xor i32 %mask, %active\n %v = xor i32 %same, -1\n store i32 %v, ptr %own",
    ]
    .concat();
    assert!(split.into_iter().all(|seed| judge(seed, &voting).is_none()));
}

#[test]
fn a_vote_on_poison() {
    let vote = |flag| {
        format!(
            "%sum = add {flag} i32 %n, -1\n %c = icmp eq i32 %sum, 0\n %all = call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 %c)"
        )
    };
    assert_eq!(verdict(WARP, "", &vote("")), None);
    assert_eq!(verdict(WARP, "", &vote("nuw")), Some(Kind::Undefined));
}

#[test]
fn lanes_and_segments_in_a_block_of_two_dimensions() {
    let place = "%y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()\n %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
        %above = mul i32 %y, %width\n %thread = add i32 %above, %tid\n %p = getelementptr i32, ptr %out, i32 %thread\n";
    let judge = |before: &str, after: &str| {
        let body = |value| format!("{place} {value}\n store i32 %v, ptr %p");
        verdict(
            "; launch: block=16x4 args=A,B,3",
            &body(before),
            &body(after),
        )
    };
    let lane = "%v = call i32 @llvm.nvvm.read.ptx.sreg.laneid()";
    assert_eq!(judge("%v = and i32 %thread, 31", lane), None);
    assert_eq!(judge("%v = and i32 %tid, 31", lane), Some(Kind::Result));
    let fourth = |lanes: u32| {
        format!(
            "%v = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %thread, i32 3, i32 {})",
            (32 - lanes) << 8 | 31
        )
    };
    assert_eq!(judge("%v = or i32 %thread, 3", &fourth(4)), None);
    assert_eq!(
        judge("%v = or i32 %thread, 3", &fourth(8)),
        Some(Kind::Result)
    );
}

#[test]
fn tickets_that_activemask_reorders_are_not_compared() {
    let take = "%ticket = atomicrmw add ptr %in, i32 1 monotonic\n store i32 %ticket, ptr %own\n";
    let twice = |between| [take, between, &take.replace("%ticket", "%second")].concat();
    let after = module(PARAMETERS, &twice(ACTIVE));
    let report = check(&case(WARP, &twice("")), Transform::Given(&after), false);
    assert_eq!((kind(&report), report.skipped_launches()), (None, 1));
    assert_eq!(verdict(WARP, &twice(""), take), Some(Kind::Result));
}
