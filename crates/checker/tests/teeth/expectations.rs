//! A case's expectations fail when a change is missing, unwanted or never run.

use super::*;

const TAGGED_PAIR: &str = "
  %a = load i32, ptr %in, align 4, !invariant.load !0
  store i32 %a, ptr %out, align 4
  %b = load i32, ptr %in1, align 4
  store i32 %b, ptr %out1, align 4\n";

/// Entered only when `%n` is the given number.
fn fast_copy(n: u32) -> String {
    format!(
        "%ok = icmp eq i32 %n, {n}\n br i1 %ok, label %ptx.fast, label %rest\n ptx.fast:\n br label %rest\n rest:\n {COPY_PAIR}"
    )
}

fn complaint_about(case: &Case, after: &str) -> String {
    let report = check(case, Transform::Given(after), false);
    report.fault.map_or(String::new(), |fault| fault.detail)
}

fn complaint(expected: &str, after: &str) -> String {
    let header = format!("{ONE_THREAD}\n; checker-expect: {expected}");
    complaint_about(&case(&header, COPY_PAIR), &module(PARAMETERS, after))
}

#[test]
fn each_change_is_told_from_the_others() {
    let changes = [
        ("fast", fast_copy(3)),
        ("tag", TAGGED_PAIR.into()),
        ("merge", COPY_VECTOR.into()),
        ("refused", COPY_PAIR.into()),
        ("refused", fast_copy(4)),
    ];
    for wanted in ["fast", "tag", "merge"] {
        for (found, after) in &changes {
            let unmet = format!("unmet expectations\n  @kernel: expected {wanted}; found {found}");
            assert_eq!(
                complaint(&format!("kernel {wanted}"), after),
                if wanted == *found { "" } else { &unmet }
            );
        }
    }
}

#[test]
fn a_change_that_must_be_refused() {
    assert_eq!(complaint("kernel merge no-tag", COPY_VECTOR), "");
    let tagged = COPY_VECTOR.replacen("align 4", "align 4, !invariant.load !0", 1);
    assert!(
        complaint("kernel merge no-tag", &tagged).ends_with("expected no-tag; found tag merge")
    );
}

#[test]
fn every_kernel_needs_an_expectation_and_a_launch() {
    let with_idle =
        |body| module(PARAMETERS, body) + "\ndefine ptx_kernel void @idle() { ret void }";
    let complaint = |more: &str| {
        let header = format!("{ONE_THREAD}\n; checker-expect: kernel merge\n{more}");
        let case = format!("{header}\n{}", with_idle(COPY_PAIR));
        complaint_about(&case.parse().unwrap(), &with_idle(COPY_VECTOR))
    };
    assert_eq!(complaint(""), "@idle has no expectation");
    assert!(complaint("; checker-expect: idle refused").ends_with("@idle: no launch was compared"));
    assert_eq!(
        complaint("; checker-expect: idle refused\n; launch: kernel=idle"),
        ""
    );
}

#[test]
fn expectations_that_could_not_fail_are_errors() {
    assert!(complaint("kernel refused", COPY_PAIR).starts_with("only refusals"));
    assert_eq!(complaint("kernel", COPY_PAIR), "@kernel has no expectation");
    assert!(complaint("kernel quick", COPY_PAIR).starts_with("`quick` is not"));
    assert!(complaint("other fast", COPY_PAIR).ends_with("names no kernel"));
}

#[test]
fn expectations_are_kept_in_a_case_s_text_until_dropped() {
    let header = format!("{ONE_THREAD}\n; expect: only prose\n; checker-expect: kernel tag");
    let case: Case = case(&header, COPY_PAIR).to_string().parse().unwrap();
    let after = module(PARAMETERS, COPY_PAIR);
    assert!(complaint_about(&case, &after).starts_with("unmet"));
    assert_eq!(complaint_about(&case.without_expectations(), &after), "");
}

#[test]
fn a_technique_counts_once_a_launch_enters_it() {
    let cooperative = |n| fast_copy(n).replace("ptx.fast", "ptx.group");
    assert_eq!(complaint("kernel cooperate no-fast", &cooperative(3)), "");
    assert!(complaint("kernel cooperate", &cooperative(4)).ends_with("found refused"));

    let header =
        format!("{ONE_THREAD}\n; options: read-ahead\n; checker-expect: kernel read-ahead");
    let complaint =
        |after: &str| complaint_about(&case(&header, COPY_PAIR), &module(PARAMETERS, after));
    assert_eq!(
        complaint(&format!("%all = load <4 x i32>, ptr %in\n{COPY_PAIR}")),
        ""
    );
    assert!(complaint(COPY_VECTOR).ends_with("expected read-ahead; found merge"));
}
