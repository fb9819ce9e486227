//! `reproduce-figures`: its files, its seed and its arguments.

use std::fs;
use std::path::Path;
use std::process::Output;

fn reproduce(folder: &Path, threads: &str, arguments: &[&str]) -> Output {
    let mut command = crate::chore("reproduce-figures");
    command.env("RAYON_NUM_THREADS", threads).arg("--quick").arg("-o").arg(folder).args(arguments).output().unwrap()
}

#[test]
fn the_seed_decides_every_byte_and_the_threads_none() {
    let files = |threads, seed| {
        let folder = tempfile::tempdir().unwrap();
        assert!(reproduce(folder.path(), threads, &["--only", "figure-2", "--seed", seed]).status.success());
        ["figure-2/faces.csv", "figure-2/samples.svg", "figure-2/samples.png", "index.html"]
            .map(|file| fs::read(folder.path().join(file)).unwrap())
    };
    let first = files("1", "0");
    assert!(first[2].starts_with(b"\x89PNG") && first == files("3", "0"));
    assert!(first.iter().zip(files("1", "1")).all(|(one, other)| *one != other));
}

#[test]
fn a_run_of_one_experiment_keeps_the_others_in_the_index() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["figure-6", "figure-1"] {
        assert!(reproduce(folder.path(), "1", &["--only", name]).status.success());
    }
    let index = fs::read_to_string(folder.path().join("index.html")).unwrap();
    let sections: Vec<_> = index.split("<section id=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(sections, ["figure-1", "figure-6"]);
    for link in index.split('"').filter(|piece| piece.starts_with("figure-") && piece.contains('/')) {
        assert!(folder.path().join(link).is_file(), "{link}");
    }
}

#[test]
fn wrong_arguments_say_what_would_be_right() {
    let folder = tempfile::tempdir().unwrap();
    let complaint = |arguments: &[&str]| {
        let output = reproduce(folder.path(), "1", arguments);
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    let unknown = complaint(&["--only", "figure-99"]);
    assert!(aog_experiments::EXPERIMENTS.iter().all(|experiment| unknown.contains(experiment.name)));
    assert!(complaint(&["--data", "no/such/folder"]).contains("is not a folder"));
    assert!(complaint(&["--only", "results"]).contains("need --data"));
}
