//! Imports flow one way: no folder names one that comes after it.

use std::fs;
use std::path::Path;

/// Each folder of `src`, with the modules that its code must not name.
const LAYERS: [(&str, &[&str]); 8] = [
    ("analysis", &["plan", "rewrite", "remarks", "driver"]),
    ("plan", &["rewrite", "remarks", "driver"]),
    (
        "plan/legality",
        &[
            "schedule",
            "cost",
            "verify",
            "versioning",
            "pattern",
            "pressure",
        ],
    ),
    ("plan/schedule", &["cost", "verify", "versioning"]),
    ("plan/cost", &["verify", "versioning"]),
    ("plan/verify", &["cost", "pattern"]),
    ("rewrite", &["cost", "remarks", "driver", "policy"]),
    ("remarks", &["rewrite", "driver"]),
];

fn breaches(path: &Path, forbidden: &[&str]) -> Vec<String> {
    if path.is_dir() {
        let entries = fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let sources = entries.filter(|entry| !entry.ends_with("tests"));
        return sources
            .flat_map(|entry| breaches(&entry, forbidden))
            .collect();
    }
    let names = |line: &&str| {
        let is_named = |module: &&str| {
            [":", ";"]
                .iter()
                .any(|end| line.contains(&format!("::{module}{end}")))
        };
        !line.contains("//") && !line.contains("crate::compat") && forbidden.iter().any(is_named)
    };
    let text = fs::read_to_string(path).unwrap();
    text.lines()
        .filter(names)
        .map(|line| format!("{}: {line}", path.display()))
        .collect()
}

#[test]
fn no_folder_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (folder, forbidden) in LAYERS {
        assert_eq!(breaches(&source.join(folder), forbidden), [""; 0]);
    }
    assert_ne!(breaches(&source.join("plan/cost"), &["schedule"]), [""; 0]);
}
