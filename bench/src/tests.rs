use ptx_load_opt_gpu::launch::Argument;
use ptx_load_opt_gpu::{Card, Difference, Measurement, Outcome, Resources, Timing};

use crate::folder::{self, Variant};
use crate::results::{Results, Row};
use crate::scenario::{LABELS, Scenario};
use crate::sources::Source;
use crate::{chart, report, stored, summary, tools};

fn row(kernel: &str, times: &[(&str, f64)]) -> Row {
    let measured = |time| Measurement {
        outcome: Outcome::Identical,
        timing: Some(Timing::of(vec![time])),
        resources: Resources {
            registers: 32,
            local_bytes: 0,
            spill_bytes: Some(0),
            max_block_threads: 1024,
        },
    };
    Row {
        suite: "plain".into(),
        kernel: kernel.into(),
        scenario: Scenario::Default,
        case: String::new(),
        least_bytes: 50_000_000,
        changed_memory: true,
        measurements: times
            .iter()
            .map(|&(name, time)| (name.into(), measured(time)))
            .collect(),
    }
}

fn results() -> Results {
    let variant = |(name, must_match): (&str, bool)| Variant {
        name: name.into(),
        origin: String::new(),
        must_match,
        files: vec![],
    };
    Results {
        card: Card {
            name: "A <card>".into(),
            arch: "sm_90".into(),
        },
        copy_bandwidth: Some(1e12),
        assembler: "ptxas".into(),
        rounds: 1,
        seed: 1,
        variants: [("stock", true), ("by_hand", false), ("plugin", true)]
            .map(variant)
            .into(),
        rows: vec![
            row(
                "a",
                &[("stock", 800.0), ("by_hand", 200.0), ("plugin", 100.0)],
            ),
            row("b", &[("stock", 200.0), ("plugin", 100.0)]),
        ],
    }
}

fn measured<'a>(results: &'a mut Results, variant: &str) -> &'a mut Measurement {
    results.rows[0].measurements.get_mut(variant).unwrap()
}

#[test]
fn the_table_counts_a_missing_kernel_as_stock() {
    let table = summary::groups(&results())[0].table(true).markdown();
    assert!(
        table.contains("| a | 800 | 4.00 | 8.00 | 2.00 | 32→32 | 6→50 |"),
        "{table}"
    );
    assert!(table.contains("| b | 200 | - | 2.00 | - |"), "{table}");
    assert!(
        table.contains("| geometric mean |  | 2.00 | 4.00 |"),
        "{table}"
    );
}

#[test]
fn only_variants_that_must_match_fail_the_run() {
    let mut results = results();
    let different = Outcome::Different(Difference {
        buffer: 1,
        element: 7,
    });
    measured(&mut results, "by_hand").outcome = different.clone();
    assert!(results.faults().is_empty());
    assert!(summary::text(&results).contains("!4.00"));
    measured(&mut results, "plugin").outcome = different;
    assert_eq!(
        results.faults(),
        ["a (default): plugin differs from stock at element 7 of buffer 1"]
    );
    results.rows[1].changed_memory = false;
    assert!(results.faults()[1].contains("checks nothing"));
}

#[test]
fn new_spills_and_smaller_blocks_are_named() {
    let mut results = results();
    let resources = &mut measured(&mut results, "plugin").resources;
    (resources.spill_bytes, resources.max_block_threads) = (Some(8), 512);
    let expected =
        "plugin: bit-identical in 2 of 2 launches; a largest block 1024→512; a spills 0→8 bytes.";
    assert_eq!(summary::verdicts(&results)[1], expected);
}

#[test]
fn the_chart_shows_the_means_and_escapes_text() {
    let results = results();
    let svg = chart::svg(&summary::groups(&results)[0], &results.card.name);
    assert!(
        svg.contains("A &lt;card>") && svg.contains(">8.00<"),
        "{svg}"
    );
    assert_eq!(svg.matches(">4.00<").count(), 2);
}

#[test]
fn filling_a_page_again_changes_nothing_else() {
    let once = report::fill("a\n<!-- begin x -->old<!-- end x -->\nb", "x", "new\n").unwrap();
    assert_eq!(once, "a\n<!-- begin x -->\n\nnew\n\n<!-- end x -->\nb");
    assert_eq!(report::fill(&once, "x", "new").unwrap(), once);
    assert!(report::fill(&once, "y", "").is_err());
}

#[test]
fn stored_results_come_back_unless_their_version_is_unknown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("r.json");
    stored::save(&path, &results()).unwrap();
    assert_eq!(
        summary::text(&stored::load(&path).unwrap()),
        summary::text(&results())
    );
    stored::write(&path, r#"{"version": 2}"#).unwrap();
    assert!(
        format!("{:#}", stored::load::<Results>(&path).err().unwrap()).contains("version is 2")
    );
}

#[test]
fn every_kernel_has_a_main_and_a_small_launch() {
    fn pointers(arguments: &[Argument]) -> usize {
        let count = |argument: &Argument| match argument {
            Argument::Pack(fields) => pointers(fields),
            other => usize::from(matches!(other, Argument::Pointer { .. })),
        };
        arguments.iter().map(count).sum()
    }
    for file in ["plain.cu", "more.cu"].map(tools::kernel_file) {
        let launches = folder::launches(&file).unwrap();
        let main: Vec<_> = launches
            .iter()
            .filter(|launch| launch.label.is_empty())
            .collect();
        assert_eq!(
            main.len(),
            stored::read(&file).unwrap().matches("\nKERNEL ").count()
        );
        for launch in &launches {
            let kernel = &launch.kernel;
            assert!(LABELS.contains(&launch.label.as_str()), "{kernel}");
            assert!(
                main.iter()
                    .any(|m| m.kernel == *kernel && m.arguments.len() == launch.arguments.len()),
                "{kernel}"
            );
            assert!(
                launches
                    .iter()
                    .any(|l| l.kernel == *kernel && l.label == "small"),
                "{kernel}"
            );
            assert_eq!(
                pointers(&launch.arguments) > launch.buffers.len(),
                launch.label == "in-place",
                "{kernel}"
            );
        }
    }
}

#[test]
fn each_shape_has_a_launch_and_each_rewrite_a_shape() {
    let sources = Source::own().unwrap();
    let shapes = Vec::from_iter(
        sources
            .iter()
            .filter(|each| folder::family(&each.suite) == "shapes"),
    );
    for shape in &shapes {
        assert!(
            !folder::launches(&shape.file).unwrap().is_empty(),
            "{}",
            shape.suite
        );
    }
    let rewrites = std::fs::read_dir(tools::kernel_file("shapes/by_hand")).unwrap();
    assert_eq!(
        shapes.iter().flat_map(|shape| &shape.by_hand).count(),
        rewrites.count()
    );
}

#[test]
fn a_source_may_state_options() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("k.cu");
    let text = "// ptx-load-opt: hints=off\r\nint x;\r\n  // ptx-load-opt: guards=always \r\n";
    stored::write(&path, text).unwrap();
    assert_eq!(
        Source::new(&path).unwrap().options().unwrap(),
        "hints=off;guards=always"
    );
}

#[test]
fn the_overview_names_the_launch_that_gains_least() {
    let results = results();
    let groups = summary::groups(&results);
    let table = summary::overview(&[&groups[0]], &["nvcc", "plugin"]).markdown();
    assert!(
        table.ends_with("| plain.cu, default | - | 4.00 | 2.00 | b |\n"),
        "{table}"
    );
}
