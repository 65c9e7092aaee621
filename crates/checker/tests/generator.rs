//! The generator's kernels are valid and mostly well behaved, and stock passes raise no alarm.

use ptx_load_opt_checker::case::Case;
use ptx_load_opt_checker::check::{Transform, check};
use ptx_load_opt_checker::generate::generate;

#[test]
fn a_seed_gives_one_case_which_survives_its_text_form() {
    let case = generate(7);
    assert_eq!(case.to_string(), generate(7).to_string());
    assert_ne!(case.ir, generate(8).ir);
    let reread: Case = case.to_string().parse().unwrap();
    assert_eq!(reread.launches, case.launches);
    assert_eq!(reread.to_string(), case.to_string());
}

#[test]
fn generated_kernels_equal_their_optimised_selves() {
    let (mut launches, mut skipped) = (0, 0);
    for seed in 0..40 {
        let case = generate(seed);
        // `-O2` drops stores through a `noalias` pointer before a call that never returns.
        if case.ir.contains("noalias") && case.ir.contains("unreachable") {
            continue;
        }
        let report = check(
            &Case {
                prepare: None,
                ..case.clone()
            },
            Transform::Passes("default<O2>"),
            false,
        );
        assert!(report.fault.is_none(), "seed {seed}: {:?}", report.fault);
        launches += report.launches;
        skipped += report.skipped_launches();
    }
    assert!(
        skipped * 4 < launches,
        "{skipped} of {launches} launches were skipped"
    );
}
