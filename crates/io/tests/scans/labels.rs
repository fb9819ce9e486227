//! Masks and label images keep the numbers of their TIFF.

use std::fs;

use aog_io::{Dataset, ReadSettings, write_image};
use aog_vision::{Example, Image};

use crate::tiff::*;

const PALETTE: u16 = 320;

/// Five stripes of 8×16 pixels, of which each has the bytes of one sample.
fn load(kind: &str, tags: &[(u16, u16)], samples: Vec<u8>, palette: &[u16]) -> Example {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("data");
    ["images", kind].iter().for_each(|name| fs::create_dir_all(root.join(name)).unwrap());
    write_image(root.join("images/a.png"), &Image::from_fn(40, 16, |_, _| [9; 3])).unwrap();
    let row: Vec<_> = samples.chunks(samples.len() / 5).flat_map(|sample| sample.repeat(8)).collect();
    let stripes = page((40, 16), tags, row.repeat(16));
    let stripes = if palette.is_empty() { stripes } else { stripes.list(PALETTE, palette) };
    fs::write(root.join(kind).join("a.tif"), tiff(&[stripes])).unwrap();
    if kind == "labels" {
        fs::write(root.join("classes.csv"), "id,name\n0,sky\n1,sea\n2,land\n1000003,boat\n").unwrap();
    }
    Dataset::open(&root, &ReadSettings::default()).unwrap().entries()[0].load().unwrap()
}

fn longs(values: [i32; 5]) -> Vec<u8> {
    values.map(i32::to_le_bytes).concat()
}

#[test]
fn every_id_is_an_object() {
    let signed = [(BITS, 32), (SAMPLE_FORMAT, 2)];
    let one_colour = [&[0][..], &[9000; 255]].concat().repeat(3);
    for (tags, samples, palette) in [
        (&[(BITS, 32)][..], longs([0, 1, 2, 1_000_003, 0]), &[][..]),
        (&signed, longs([-1, 1, 2, i32::MAX, 0]), &[]),
        (&signed, longs([0, -5, -6, 7, 0]), &[]),
        (&FLOAT, floats(&[f32::NAN, 1.0, 2.0, 1e6, 0.0]), &[]),
        (&[(BITS, 8), (PHOTOMETRIC, 0)], vec![0, 1, 2, 255, 0], &[]),
        (&[(BITS, 8), (PHOTOMETRIC, 3)], vec![0, 1, 2, 3, 0], &one_colour),
    ] {
        let mut lefts: Vec<_> = load("masks", tags, samples, palette).objects.iter().map(|it| it.bounds.x).collect();
        lefts.sort_by(f32::total_cmp);
        assert_eq!(lefts, [8.0, 16.0, 24.0], "{tags:?}");
    }
}

#[test]
fn every_number_is_its_class() {
    let colours: Vec<_> = (0..768).map(|at| 80 * at).collect();
    for (tags, samples, palette, last) in [
        (&[(BITS, 32), (SAMPLE_FORMAT, 2)][..], longs([0, 1, 1, -1, 1_000_003]), &[][..], 3),
        (&FLOAT, floats(&[0.0, 1.0, 1.0, f32::NAN, 0.0]), &[], 0),
        (&[(BITS, 8), (PHOTOMETRIC, 0)], vec![0, 1, 1, 255, 2], &[], 2),
        (&[(BITS, 8), (PHOTOMETRIC, 3)], vec![0, 1, 1, 255, 2], &colours, 2),
    ] {
        let scene = load("labels", tags, samples, palette).scene.unwrap();
        assert_eq!([0, 8, 24, 32].map(|x| scene.labels.get(x, 0)), [Some(0), Some(1), None, Some(last)], "{tags:?}");
    }
}
