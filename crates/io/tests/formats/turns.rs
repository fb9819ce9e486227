//! Labels on photos that EXIF turns.

use aog_io::{CocoIndex, ReadSettings};
use aog_vision::{Detection, Mask, Part, Point, Rect};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, RgbImage};
use serde_json::json;

use crate::folder::Folder;

/// Stored as 80×40, with a light patch at 8..24 across and 0..8 down.
fn photo(orientation: u8) -> Vec<u8> {
    let stored = RgbImage::from_fn(80, 40, |x, y| [255 * u8::from((8..24).contains(&x) && y < 8); 3].into());
    let exif = [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat();
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 95);
    encoder.set_exif_metadata(exif).unwrap();
    encoder.write_image(&stored, 80, 40, image::ExtendedColorType::Rgb8).unwrap();
    bytes
}

/// Whether the outline covers exactly the light patch, and the number of notes.
fn fits(orientation: u8, (width, height): (u32, u32), [left, top, right, bottom]: [u32; 4]) -> (bool, usize) {
    let folder = Folder::new();
    folder.write("turned.jpg", photo(orientation));
    let points = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top + 1], [left, top]];
    let shapes = json!([{"label": "patch", "points": points}]);
    folder.write("turned.json", json!({"shapes": shapes, "imageWidth": width, "imageHeight": height}).to_string());
    let loaded = folder.open("turned.json").unwrap().entries()[0].load_in_full().unwrap();
    let image = &loaded.example.image;
    let mask = loaded.example.objects[0].mask.as_ref().unwrap();
    (mask.area() == 128 && mask.pixels().all(|(x, y)| image.pixel(x, y)[0] > 128), loaded.notes.len())
}

#[test]
fn the_declared_size_tells_which_frame_was_labelled() {
    for (orientation, upright) in [(5, [0, 8, 8, 24]), (6, [32, 8, 40, 24]), (7, [32, 56, 40, 72]), (8, [0, 56, 8, 72])]
    {
        assert_eq!(fits(orientation, (80, 40), [8, 0, 24, 8]), (true, 0), "stored, {orientation}");
        assert_eq!(fits(orientation, (40, 80), upright), (true, 0), "upright, {orientation}");
    }
}

#[test]
fn where_it_cannot_tell_the_upright_one_is_taken_with_a_note() {
    assert_eq!(fits(3, (80, 40), [56, 32, 72, 40]), (true, 1));
    assert_eq!(fits(1, (80, 40), [8, 0, 24, 8]), (true, 0));
}

#[test]
fn results_go_back_to_where_their_labels_were() {
    for (orientation, [width, height]) in (1..=8).flat_map(|it| [(it, [80, 40]), (it, [40, 20])]).chain([(6, [40, 80])])
    {
        let folder = Folder::new();
        folder.write("turned.jpg", photo(orientation));
        let outline = [4, 2, 12, 2, 12, 6, 8, 6, 8, 10, 4, 10];
        let document = json!({
            "images": [{"id": 1, "file_name": "turned.jpg", "width": width, "height": height}],
            "categories": [{"id": 1, "name": "patch", "keypoints": ["tip"]}],
            "annotations": [{"image_id": 1, "category_id": 1, "segmentation": [outline], "keypoints": [5, 3, 2]}],
        });
        folder.write("annotations.json", document.to_string());
        let mut example = folder.open("").unwrap().entries()[0].load().unwrap();
        let label = example.objects.remove(0);
        let mut found = [Detection::new("patch", Part::new("patch", label.bounds, 1.0))];
        found[0].mask = label.mask;
        found[0].keypoints = label.keypoints;

        let listed = CocoIndex::open(folder.file("annotations.json")).unwrap().photos.remove(0).unwrap();
        listed.move_to_labels(&mut found, (example.image.width(), example.image.height()), &ReadSettings::default());
        let [found] = found;
        let is_inside = |x, y| (4..12).contains(&x) && (2..10).contains(&y) && (x < 8 || y < 6);
        assert_eq!(found.bounds, Rect::new(4.0, 2.0, 8.0, 8.0), "{orientation}, {width}");
        assert_eq!(found.mask, Some(Mask::from_fn(width, height, is_inside)), "{orientation}, {width}");
        assert_eq!(found.keypoints.unwrap().points()[0].unwrap().position, Point::new(5.0, 3.0));
    }
}
