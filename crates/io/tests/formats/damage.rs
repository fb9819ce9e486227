//! Damaged files give an error or sound examples, and never a panic.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use aog_io::{RowSettings, mask_from_run_lengths, read_rows, write_npy};
use zip::write::SimpleFileOptions;

use crate::folder::{Folder, files};
use crate::mutator::fuzz;
use crate::{assert_complains, samples};

#[test]
fn every_reader_of_labels_bears_any_edit() {
    let fails = |sample: &PathBuf, file: &PathBuf| {
        let folder = Folder::copy_of(sample);
        let name = sample.join(file).to_string_lossy().rsplit("samples").next().unwrap().to_owned();
        let read = |bytes: &[u8]| {
            folder.write(file, bytes);
            folder.assert_is_refused_or_sound();
        };
        std::panic::catch_unwind(|| fuzz(&name, &fs::read(sample.join(file)).unwrap(), 50, read)).is_err()
    };
    let all = ["boxes", "outlines", "points", "landmarks"].into_iter().flat_map(samples);
    assert_eq!(all.map(|it| files(&it).iter().take(2).filter(|file| fails(&it, file)).count()).sum::<usize>(), 0);
}

#[test]
fn every_reader_of_rows_bears_any_edit() {
    let folder = Folder::new();
    write_npy(folder.file("rows"), &[3, 2, 2], &[0.0, 1.0, 1.0, 0.0].repeat(3)).unwrap();
    let npy = fs::read(folder.file("rows")).unwrap();
    let at = npy.windows(5).position(|word| word == b"False").unwrap();
    let fortran = [&npy[..at], b"True ", &npy[at + 5..]].concat();
    let mut npz = zip::ZipWriter::new(Cursor::new(Vec::new()));
    npz.start_file("x.npy", SimpleFileOptions::default()).unwrap();
    npz.write_all(&npy).unwrap();
    for (name, whole) in [
        ("a.npz", npz.finish().unwrap().into_inner()),
        ("a.npy", npy),
        ("fortran.npy", fortran),
        ("a.idx", [[0, 0, 8, 3], [0, 0, 0, 2], [0, 0, 0, 2], [0, 0, 0, 2], [0, 255, 9, 0], [200, 0, 0, 99]].concat()),
        ("a.csv", b"Animals\n\nfur,name,wings,legs\n1,cat,0,1\n1,bat,1,1\n0,eel,0,0\n2,Total,1,2\n".into()),
        ("b.csv", b"sep=;\r\n0,25;0,5;1\r\n0,75;0;0,1\r\n1;0,9;0\r\n".into()),
    ] {
        let read = |bytes: &[u8]| {
            folder.write(name, bytes);
            read_rows(folder.file(name), &RowSettings::default()).map(|it| it.bits.rows() * it.bits.columns())
        };
        read(&whole).unwrap();
        fuzz(name, &whole, 50, |bytes| assert_ne!(read(bytes).ok(), Some(0)));
    }
}

#[test]
fn run_lengths_bear_any_edit() {
    fuzz("counts", b"o4T1e0I9G;E]b1H", 200, |bytes| {
        let mask = mask_from_run_lengths(&String::from_utf8_lossy(bytes), 40, 50);
        assert!(mask.is_none_or(|mask| mask.pixels().all(|(x, y)| x < 40 && y < 50)));
    });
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
