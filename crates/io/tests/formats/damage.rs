//! Damaged files give an error or sound examples, and never a panic.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::folder::{Folder, files};
use crate::{assert_complains, samples};

const PIECES: [&str; 20] = [
    "",
    "-",
    "0",
    "1e38",
    "-3e38",
    "99999999999999999999",
    "NaN",
    "null",
    "[",
    "]",
    "{}",
    "\"",
    ",",
    ";",
    "\n",
    " ",
    "<",
    "é",
    "../",
    "\0",
];

#[test]
fn every_reader_bears_any_edit() {
    let config = Config { cases: 60, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() };
    let edits = prop::collection::vec((any::<Index>(), 0..6usize, select(&PIECES[..])), 1..4);
    for sample in ["boxes", "outlines", "points", "landmarks"].into_iter().flat_map(samples) {
        for file in files(&sample).into_iter().take(2) {
            let folder = Folder::copy_of(&sample);
            let whole = fs::read(sample.join(&file)).unwrap();
            let outcome = TestRunner::new(config.clone()).run(&edits, |edits| {
                let mut bytes = whole.clone();
                for (at, length, piece) in edits {
                    let at = at.index(bytes.len());
                    bytes.splice(at..bytes.len().min(at + length), piece.bytes());
                }
                folder.write(&file, bytes);
                folder.assert_is_refused_or_sound();
                Ok(())
            });
            outcome.unwrap_or_else(|error| panic!("{}: {error}", sample.join(file).display()));
        }
    }
}

#[test]
fn deep_nesting_is_refused_by_its_limit() {
    assert_complains("a.json", format!(r#"{{"shapes": {}"#, "[".repeat(100_000)), &["limit of 128"]);
    assert_complains("a.xml", format!("<annotation>{}", "<a>".repeat(100_000)), &["limit of 128"]);
    assert_complains("a.yaml", format!("train: images\nnames: {}", "[".repeat(100_000)), &["limit of 128"]);
}

#[test]
fn files_that_would_expand_are_refused() {
    let entities = r#"<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><annotation>&b;</annotation>"#;
    assert_complains("a.xml", entities, &["DTD"]);
    assert_complains("a.yaml", "a: &a [x, x]\nb: &b [*a, *a, *a]\nnames: [*b, *b, *b]", &["aliases"]);
}
