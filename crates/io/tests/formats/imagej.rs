//! ImageJ's ROIs.

use std::fs;
use std::io::{Cursor, Read};

use aog_io::{is_untouched_rois, write_rois};
use aog_vision::{Detection, Mask, Part, Rect};

use crate::folder::Folder;
use crate::microscopes::write_stack;
use crate::mutator::fuzz;
use crate::{assert_complains, contents, with_file};

/// A ROI of a type in the box from 10, 5 to 30, 15, with whole offsets and perhaps floats after its header.
fn roi(kind: u8, offsets: &[i16], floats: &[f32]) -> Vec<u8> {
    let mut bytes = [*b"Iout", [0, 227, kind, 0]].concat();
    bytes.extend([5, 10, 15, 30, offsets.len() as i16 / 2].iter().flat_map(|it| it.to_be_bytes()));
    bytes.resize(64, 0);
    bytes[51] = if floats.is_empty() { 0 } else { 128 };
    bytes.extend(offsets.iter().flat_map(|it| it.to_be_bytes()).chain(floats.iter().flat_map(|it| it.to_be_bytes())));
    bytes
}

#[test]
fn each_type_of_region_is_read() {
    let corner = [0, 20, 20, 10, 10, 0, 0, 0, 10, 10, 5, 5];
    let cases = [0, 7, 8].map(|kind| (roi(kind, &corner, &[]), "10,5 20x10 area 150")).into_iter().chain([
        (roi(1, &[], &[]), "10,5 20x10"),
        (roi(2, &[], &[]), "10,5 20x10 area 160"),
        (roi(10, &[0, 19, 0, 9], &[]), "10.5,5.5 19x9 1@10.5,5.5 2@29.5,14.5"),
        (roi(10, &[0, 19, 0, 9], &[10.25, 29.0, 5.0, 14.75]), "10.75,5.5 18.75x9.75 1@10.75,5.5 2@29.5,15.25"),
        (roi(10, &[5, 5], &[14.5, 9.5]), "10,5 10x10 area 80"),
    ]);
    for (bytes, expected) in cases {
        let read = contents(&with_file("rois/a_ROI.roi", bytes).open("").unwrap()).concat();
        assert!(read == format!("a: object {expected}"), "{read}");
    }
    assert_complains("a.roi", &roi(0, &corner, &[])[..70], &["damaged"]);
    assert_complains("RoiSet.roi", roi(1, &[], &[]), &["none has its name"]);
}

fn written(folder: &Folder) -> Vec<Detection> {
    let shapes: [fn(usize, usize) -> bool; 3] = [
        |x, y| x + y < 9,
        |x, y| (20..30).contains(&x) && y < 10 && (x, y) != (25, 5) || (x, y) == (33, 3),
        |x, y| x > 60 && (x + y) % 2 == 0,
    ];
    let object = |shape| {
        let mut object = Detection::new("type 2", Part::new("", Rect::default(), 1.0));
        object.mask = Some(Mask::from_fn(80, 40, shape));
        object
    };
    let objects = shapes.map(object);
    write_rois(folder.file("sets/b.zip"), folder.file("images/b.png"), 0, &objects, false).unwrap();
    objects.into()
}

#[test]
fn masks_with_holes_and_pieces_come_back_exactly() {
    let folder = Folder::new();
    let objects = written(&folder);
    let read = folder.open("sets").unwrap().entries()[0].load().unwrap().objects;
    assert!(read.iter().map(|it| (&it.label, &it.mask)).eq(objects.iter().map(|it| (&it.label, &it.mask))));
    assert!(!is_untouched_rois(&folder.file("sets/b.zip")));
    write_rois(folder.file("sets/b.zip"), folder.file("images/b.png"), 0, &objects, true).unwrap();
    assert!(is_untouched_rois(&folder.file("sets/b.zip")));
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let folder = Folder::new();
    written(&folder);
    let set = fs::read(folder.file("sets/b.zip")).unwrap();
    let mut composite = Vec::new();
    zip::ZipArchive::new(Cursor::new(&set)).unwrap().by_index(1).unwrap().read_to_end(&mut composite).unwrap();
    for (name, whole) in [
        ("sets/b.zip", set),
        ("sets/b.roi", composite),
        ("a.roi", roi(0, &[0, 20, 9, 0, 0, 9], &[1.0, 20.0, 9.0, 1.0, 1.0, 9.0])),
        ("b.roi", roi(10, &[0, 19, 0, 9], &[10.25, 29.0, 5.0, 14.75])),
        ("rois/a.roi", roi(2, &[], &[])),
    ] {
        let folder = Folder::new();
        fuzz(name, &whole, 50, |bytes| {
            folder.write(name, bytes);
            folder.assert_is_refused_or_sound();
        });
    }
}

#[test]
fn new_regions_join_the_only_class() {
    let folder = with_file("sets/a.roi", roi(2, &[], &[]));
    let mut objects = written(&folder);
    assert_eq!(folder.open("sets").unwrap().classes(), ["type 2"]);
    objects[0].label = "debris".to_owned();
    write_rois(folder.file("sets/b.zip"), folder.file("images/b.png"), 0, &objects, false).unwrap();
    assert!(folder.open("sets").unwrap().notes()[0].text.contains("start with `debris` or `type 2`"));
}

#[test]
fn regions_come_back_to_their_page_of_a_hyperstack() {
    let folder = Folder::new();
    write_stack(&folder.file("images/s.tif"), "ImageJ=1.54f\nimages=6\nchannels=2\nframes=3\n", 6, |_, _, _| 9);
    write_rois(folder.file("sets/s.zip"), folder.file("images/s.tif"), 3, &written(&folder), false).unwrap();
    assert_eq!(folder.open("sets").unwrap().entries()[1].page(), 3);
}

#[test]
fn points_are_landmarks_if_they_keep_their_shape() {
    let clicks = |seed: i16| (0..60).map(|at| (at * at * seed + at) % 29).collect::<Vec<_>>();
    let turned = [&clicks(3)[30..], &clicks(3)[..30]].concat();
    for (second, objects, notes) in [(None, 30, 1), (Some(clicks(7)), 30, 1), (Some(turned), 1, 0)] {
        let folder = with_file("rois/a.roi", roi(10, &clicks(3), &[]));
        second.inspect(|offsets| folder.write("rois/b.roi", roi(10, offsets, &[])));
        let dataset = folder.open("").unwrap();
        assert_eq!(dataset.entries()[0].load().unwrap().objects.len(), objects);
        assert_eq!(dataset.notes().iter().filter(|note| note.text.contains("but may be")).count(), notes);
    }
}
