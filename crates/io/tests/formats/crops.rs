//! Images without labels, as crops and legends.

use std::path::Path;

use aog_io::{Cause, Dataset, Error, ReadSettings, write_image};
use aog_vision::Image;
use image::{Rgba, RgbaImage};

use crate::contents;
use crate::folder::Folder;

fn is_ring(x: usize, y: usize) -> bool {
    (((x % 40) as f32 - 19.5).hypot((y % 40) as f32 - 19.5) - 14.0).abs() < 1.0
}

fn rings(width: usize, height: usize) -> Image {
    Image::from_fn(width, height, |x, y| [if is_ring(x, y) { 0 } else { 255 }; 3])
}

fn with(images: &[(&str, &Image)]) -> Folder {
    let folder = Folder::new();
    images.iter().for_each(|(name, image)| write_image(folder.file(Path::new("legend").join(name)), image).unwrap());
    folder
}

fn open(folder: &Folder, name: &str, classes: &[&str]) -> Result<Dataset, Error> {
    let mut settings = ReadSettings::default();
    settings.classes = classes.iter().map(|&class| class.to_owned()).collect();
    Dataset::open_or_crops(folder.file(name), &settings)
}

#[test]
fn a_class_is_a_subfolder_or_a_stem_and_transparency_is_a_mask() {
    let ring = rings(40, 40);
    let folder =
        with(&[("pump/1.png", &ring), ("pump/old/2.png", &ring), ("valve.png", &ring), ("out/masks/a.png", &ring)]);
    folder.write("legend/out/parses.jsonl", "");
    let strokes =
        RgbaImage::from_fn(40, 40, |x, y| Rgba([0, 0, 0, if is_ring(x as usize, y as usize) { 255 } else { 0 }]));
    strokes.save(folder.file("legend/clear.png")).unwrap();
    let area = strokes.pixels().filter(|pixel| pixel[3] > 0).count();
    let clear = format!("clear: clear 5,5 30x30 area {area}");
    let all = [&clear, "1: pump 0,0 40x40", "2: pump 0,0 40x40", "valve: valve 0,0 40x40"];
    assert_eq!(contents(&open(&folder, "legend", &[]).unwrap()), all);
    assert_eq!(contents(&open(&folder, "legend", &["valve"]).unwrap()), all[3..]);
    assert_eq!(contents(&open(&folder, "legend/valve.png", &["tap"]).unwrap()), ["valve: tap 0,0 40x40"]);
    assert!(matches!(folder.open("legend").unwrap_err().cause, Cause::UnknownLayout));
}

#[test]
fn a_blank_a_gradient_and_noise_have_no_structure() {
    let mut state = 1u32;
    let noise = Image::from_fn(60, 60, |_, _| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        [(state >> 24) as u8; 3]
    });
    for image in [Image::from_fn(60, 60, |_, _| [90; 3]), Image::from_fn(60, 60, |x, _| [2 * x as u8; 3]), noise] {
        let folder = with(&[("bad.png", &image), ("ring.png", &rings(40, 40))]);
        assert!(matches!(open(&folder, "legend/bad.png", &[]).unwrap_err().cause, Cause::NoStructure));
        let legend = open(&folder, "legend", &[]).unwrap();
        assert_eq!((legend.classes(), legend.problems().len()), (vec!["ring"], 1));
    }
}

#[test]
fn whole_sheets_and_photos_and_results_are_no_legend() {
    let photo = Image::from_fn(64, 48, |x, y| [((x / 8 * 67 + y / 8 * 101) % 256) as u8; 3]);
    let refusal = |folder: &Folder| open(folder, "legend", &[]).unwrap_err().to_string();
    assert!(refusal(&with(&[("plan.png", &rings(200, 120))])).contains("many separate marks"));
    assert!(refusal(&with(&[("IMG_1.png", &photo), ("IMG_2.png", &photo), ("IMG_3.png", &photo)])).contains("series"));
    assert!(refusal(&with(&[("images/a.png", &photo)])).contains("not labelled data"));
    let results = with(&[("a.png", &photo)]);
    assert!(open(&results, "legend", &[]).is_ok());
    results.write("legend/parses.jsonl", "");
    assert!(refusal(&results).contains("results of `aog`"));
}
