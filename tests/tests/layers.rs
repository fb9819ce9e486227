//! Holds each crate to the crates of the workspace that it may depend on.

use std::process::Command;

use serde_json::Value;

/// Names without the `aog-` prefix. The facade `aog` may depend on every library.
const LIBRARIES: [(&str, &[&str]); 13] = [
    ("bits", &[]),
    ("pac", &[]),
    ("structured", &[]),
    ("mixture", &["bits"]),
    ("graph", &["bits"]),
    ("rcm", &["graph", "structured"]),
    ("vision", &["bits"]),
    ("parts", &["vision", "bits", "mixture", "graph", "pac"]),
    ("object", &["vision", "graph", "rcm", "structured"]),
    ("scene", &["vision", "graph", "rcm", "structured"]),
    ("discover", &["vision", "graph", "rcm", "object"]),
    ("io", &["bits", "vision"]),
    ("draw", &["vision", "graph"]),
];
/// These may depend on the facade alone.
const PROGRAMS: [&str; 5] = ["cli", "experiments", "xtask", "tests", "benches"];

fn allowed(package: &str) -> Vec<&'static str> {
    match LIBRARIES.iter().find(|(library, _)| *library == package) {
        Some((_, dependencies)) => dependencies.to_vec(),
        None if package == "aog" => LIBRARIES.map(|(library, _)| library).into(),
        None if PROGRAMS.contains(&package) => vec!["aog"],
        None => panic!("{package} has no place in the table of layers"),
    }
}

fn short_name(package: &Value) -> &str {
    package["name"].as_str().unwrap().trim_start_matches("aog-")
}

#[test]
fn crates_depend_only_on_the_layers_below() {
    let metadata = Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let members: Vec<_> = packages.iter().map(short_name).collect();
    assert!(members.contains(&"aog"), "the workspace was not read");
    for package in packages {
        let (name, allowed) = (short_name(package), allowed(short_name(package)));
        for dependency in package["dependencies"].as_array().unwrap().iter().map(short_name) {
            let is_fine = !members.contains(&dependency) || allowed.contains(&dependency);
            assert!(is_fine, "{name} may depend on {allowed:?}, but not on {dependency}");
        }
    }
}
