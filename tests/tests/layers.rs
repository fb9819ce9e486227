//! Holds each crate to the crates that it may depend on, and the guide to the crates to code that compiles.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

/// What each crate passes on from another.
#[expect(unused_imports, reason = "the check is that they compile")]
mod re_exports {
    use aog::bits::ndarray as _;
    use aog::detect::vision as _;
    use aog::discover::{graph as _, vision as _};
    use aog::draw::vision as _;
    use aog::graph::bits as _;
    use aog::io::{bits as _, vision as _};
    use aog::mixture::bits as _;
    use aog::object::{Learner as _, graph as _, vision as _};
    use aog::parts::{bits as _, graph as _, vision as _};
    use aog::rcm::{graph as _, learning::Features as _, structured as _};
    use aog::scene::{Learner as _, graph as _, vision as _};
    use aog::vision::{bits as _, ndarray as _};
    use aog::{Detection, Example, Findings, Image, Mask, ParseSettings, Part, Progress, Rotation, pac, structured};
}

/// Names without the `aog-` prefix. The facade `aog` may depend on every library.
const LIBRARIES: [(&str, &[&str]); 19] = [
    ("bits", &[]),
    ("pac", &[]),
    ("structured", &[]),
    ("mixture", &["bits"]),
    ("graph", &["bits"]),
    ("rcm", &["graph", "structured"]),
    ("numeric", &[]),
    ("vision", &["bits", "numeric"]),
    ("detect", &["numeric", "vision"]),
    ("pretrained", &["numeric", "vision"]),
    ("pose", &["numeric", "vision", "detect"]),
    ("parts", &["numeric", "vision", "detect", "pose", "bits", "mixture", "graph", "pac", "handwriting"]),
    ("cells", &["numeric", "vision", "detect", "graph"]),
    ("handwriting", &["numeric", "vision", "detect", "graph"]),
    ("object", &["numeric", "vision", "detect", "cells", "graph", "rcm", "structured"]),
    ("scene", &["numeric", "vision", "graph", "rcm", "structured"]),
    ("discover", &["numeric", "vision", "detect", "graph", "rcm", "object"]),
    ("io", &["bits", "vision"]),
    ("draw", &["numeric", "vision", "graph"]),
];
/// These may depend on the facade alone.
const PROGRAMS: [&str; 4] = ["cli", "experiments", "xtask", "benches"];
/// These also hold the command.
const HOSTS: [&str; 2] = ["python", "tests"];

/// The libraries that are of use outside vision.
const ALGORITHMS: [&str; 6] = ["bits", "pac", "structured", "mixture", "graph", "rcm"];
/// All that those may pull in from outside the workspace, directly or not, without their default features. What is
/// allowed is listed, since no list of image, command-line and plotting crates could be complete.
const ALWAYS: [&[&str]; 4] = [
    &["bitvec", "funty", "radium", "tap", "wyz"],
    &["fearless_simd"],
    &["rand", "rand_core", "rand_chacha", "ppv-lite86", "zerocopy"],
    &["thiserror", "thiserror-impl", "proc-macro2", "quote", "syn", "unicode-ident"],
];
/// What their default features may add.
const BY_DEFAULT: [&[&str]; 3] = [
    &["ndarray", "matrixmultiply", "num-complex", "num-integer", "num-traits", "rawpointer"],
    &["rayon", "rayon-core", "crossbeam-deque", "crossbeam-epoch", "crossbeam-utils", "either"],
    &["serde", "serde_core", "serde_derive"],
];

fn allowed(package: &str) -> Vec<&'static str> {
    match LIBRARIES.iter().find(|(library, _)| *library == package) {
        Some((_, dependencies)) => dependencies.to_vec(),
        None if package == "aog" => LIBRARIES.map(|(library, _)| library).into(),
        None if PROGRAMS.contains(&package) => vec!["aog"],
        None if HOSTS.contains(&package) => vec!["aog", "cli"],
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
        let name = short_name(package);
        let allowed = allowed(short_name(package));
        for dependency in package["dependencies"].as_array().unwrap().iter().map(short_name) {
            let is_fine = !members.contains(&dependency) || allowed.contains(&dependency);
            assert!(is_fine, "{name} may depend on {allowed:?}, but not on {dependency}");
        }
    }
}

/// Checks that each algorithm crate, built with `flags`, pulls in only other algorithm crates and those of `outside`.
fn check_algorithms(flags: &[&str], outside: &[&str]) {
    // One at a time, since packages that are selected together share their features.
    for package in ALGORITHMS.map(|name| format!("aog-{name}")) {
        let arguments = ["tree", "-e", "normal", "--offline", "--prefix=none", "--color=never", "-p", &package];
        let output = Command::new(env!("CARGO")).args(arguments).args(flags).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let tree = String::from_utf8(output.stdout).unwrap();
        let mut names: BTreeSet<_> = tree.lines().filter_map(|line| line.split_whitespace().next()).collect();
        assert!(names.contains(package.as_str()), "the tree of {package} was not read");
        names.retain(|name| match name.strip_prefix("aog-") {
            Some(sibling) => !ALGORITHMS.contains(&sibling),
            None => !outside.contains(name),
        });
        assert!(names.is_empty(), "{package} {flags:?} pulls in {names:?}, which this test does not list");
    }
}

#[test]
fn algorithms_pull_in_no_image_command_line_or_plotting_crate() {
    check_algorithms(&["--all-features"], &[ALWAYS.concat(), BY_DEFAULT.concat()].concat());
}

#[test]
fn algorithms_can_do_without_ndarray_rayon_and_serde() {
    check_algorithms(&["--no-default-features"], &ALWAYS.concat());
}

/// `cargo test` compiles that program, as it does every example.
#[test]
fn the_rust_in_the_guide_is_quoted_from_an_example() {
    let guide = include_str!("../../docs/crates.md");
    let program = include_str!("../../crates/aog/examples/train_and_parse.rs");
    let blocks: Vec<_> = guide.split("```").filter_map(|block| block.strip_prefix("rust")).collect();
    assert!(!blocks.is_empty(), "the guide was not read");
    for block in blocks {
        assert!(program.contains(block.trim()), "train_and_parse.rs lacks this block of docs/crates.md:{block}");
    }
}
