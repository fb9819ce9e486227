//! Data folders, and the objects in their masks.

use std::fs::{self, File};
use std::path::PathBuf;

use aog_io::{Cause, Dataset, Error, ReadSettings, write_image};
use aog_vision::Image;
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage, imageops};
use tempfile::TempDir;

const SIZE: (u32, u32) = (200, 100);

struct Folder(TempDir);

impl Folder {
    fn with_photos(names: &[&str]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        let photo = Image::from_fn(SIZE.0 as usize, SIZE.1 as usize, |_, _| [90; 3]);
        names.iter().for_each(|name| write_image(folder.file(name), &photo).unwrap());
        folder
    }

    fn with(photos: &[&str], masks: &[&str]) -> Self {
        let folder = Self::with_photos(photos);
        masks.iter().for_each(|name| grey(|x, y| 255 * u8::from(left_disc(x, y))).save(folder.file(name)).unwrap());
        folder
    }

    fn file(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn open(&self, classes: &[&str]) -> Result<Dataset, Error> {
        let mut settings = ReadSettings::default();
        settings.classes = classes.iter().map(|&class| class.to_owned()).collect();
        Dataset::open(self.0.path(), &settings)
    }

    /// The labels of each photo's objects.
    fn labels(&self, classes: &[&str]) -> Vec<Vec<String>> {
        let dataset = self.open(classes).unwrap();
        assert!(dataset.problems().is_empty(), "{:?}", dataset.problems());
        let examples = dataset.entries().iter().map(|entry| entry.load().unwrap());
        examples.map(|example| example.objects.into_iter().map(|object| object.label).collect()).collect()
    }
}

fn grey(level: impl Fn(u32, u32) -> u8) -> GrayImage {
    GrayImage::from_fn(SIZE.0, SIZE.1, |x, y| Luma([level(x, y)]))
}

fn disc(centre: (u32, u32), radius: u32) -> impl Fn(u32, u32) -> bool {
    move |x, y| x.abs_diff(centre.0).pow(2) + y.abs_diff(centre.1).pow(2) <= radius.pow(2)
}

fn left_disc(x: u32, y: u32) -> bool {
    disc((50, 50), 30)(x, y)
}

/// Two discs that touch, numbered 1 and 2.
fn id(x: u32, y: u32) -> u8 {
    if left_disc(x, y) { 1 } else { 2 * u8::from(disc((95, 50), 25)(x, y)) }
}

fn area(is_inside: impl Fn(u32, u32) -> bool) -> usize {
    (0..SIZE.0 * SIZE.1).filter(|at| is_inside(at % SIZE.0, at / SIZE.0)).count()
}

/// The areas of the objects read from a mask that `save` writes, largest first.
fn areas(extension: &str, save: impl FnOnce(PathBuf) -> image::ImageResult<()>) -> Result<Vec<usize>, Error> {
    let folder = Folder::with_photos(&["images/a.png"]);
    save(folder.file(&format!("masks/a.{extension}"))).unwrap();
    let objects = folder.open(&[])?.entries()[0].load()?.objects;
    let mut areas: Vec<_> = objects.iter().flat_map(|object| &object.mask).map(|mask| mask.area()).collect();
    areas.sort_by(|one, other| other.cmp(one));
    Ok(areas)
}

fn binary_areas(is_inside: impl Fn(u32, u32) -> bool) -> Vec<usize> {
    areas("png", |path| grey(|x, y| 255 * u8::from(is_inside(x, y))).save(path)).unwrap()
}

#[test]
fn every_way_to_write_one_figure_gives_one_object() {
    let figure = grey(|x, y| 255 * u8::from(left_disc(x, y)));
    let cut_out = RgbaImage::from_fn(SIZE.0, SIZE.1, |x, y| Rgba([0, 0, 0, figure[(x, y)][0]]));
    let jpeg_as_png = |path: PathBuf| {
        figure.save_with_format(&path, image::ImageFormat::Jpeg)?;
        image::load_from_memory(&fs::read(&path)?)?.save(path)
    };
    let ways = [
        areas("jpg", |path| figure.save(path)),
        areas("png", jpeg_as_png),
        areas("png", |path| grey(|x, y| left_disc(x, y).into()).save(path)),
        areas("png", |path| imageops::blur(&figure, 1.0).save(path)),
        areas("png", |path| cut_out.save(path)),
    ];
    for (way, areas) in ways.into_iter().map(Result::unwrap).enumerate() {
        assert!(matches!(areas[..], [found] if found.abs_diff(area(left_disc)) < 30), "way {way}: {areas:?}");
    }
}

#[test]
fn ids_tell_touching_objects_apart() {
    let deep = ImageBuffer::from_fn(SIZE.0, SIZE.1, |x, y| Luma([1000 * u16::from(id(x, y))]));
    let colours = [[0, 0, 0], [128, 0, 0], [0, 128, 0], [224, 224, 192]];
    let with_void = |x, y| if id(x, y) == 0 && disc((50, 50), 32)(x, y) { 3 } else { id(x, y) };
    let indexed = |palette: [[u8; 3]; 4]| {
        move |path| {
            let mut encoder = png::Encoder::new(File::create(path)?, SIZE.0, SIZE.1);
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.concat());
            encoder.write_header().unwrap().write_image_data(&grey(id)).unwrap();
            Ok(())
        }
    };
    let ways = [
        areas("png", |path| grey(id).save(path)),
        areas("png", |path| grey(|x, y| 100 * id(x, y)).save(path)),
        areas("png", |path| deep.save(path)),
        areas("png", |path| {
            RgbImage::from_fn(SIZE.0, SIZE.1, |x, y| Rgb(colours[with_void(x, y) as usize])).save(path)
        }),
        areas("png", indexed(colours)),
        areas("png", indexed([[0; 3]; 4])),
        areas("png", indexed([[68, 1, 84], [33, 145, 140], [253, 231, 37], [0; 3]])),
    ];
    for (way, areas) in ways.into_iter().enumerate() {
        assert_eq!(areas.unwrap(), [area(left_disc), area(|x, y| id(x, y) == 2)], "way {way}");
    }
}

#[test]
fn large_separate_components_are_separate_objects() {
    for other in [disc((110, 50), 24), disc((170, 30), 9)] {
        assert_eq!(binary_areas(|x, y| left_disc(x, y) || other(x, y)), [area(left_disc), area(&other)]);
    }
    assert_eq!(binary_areas(|x, y| x % 50 >= 5 && (20..70).contains(&y)), [45 * 50; 4]);
}

#[test]
fn specks_and_cut_off_pieces_stay_with_their_object() {
    let behind_a_post = |x, y| left_disc(x, y) && !(50..58).contains(&x);
    assert_eq!(binary_areas(behind_a_post), [area(behind_a_post)]);
    let behind_a_rail = |x, y| left_disc(x, y) && !(100..110).contains(&(x + y));
    assert_eq!(binary_areas(behind_a_rail), [area(behind_a_rail)]);
    let with_speck = |x, y| left_disc(x, y) || disc((88, 50), 2)(x, y);
    assert_eq!(binary_areas(with_speck), [area(with_speck)]);
    assert_eq!(binary_areas(|x, y| left_disc(x, y) || (x, y) == (195, 5)), [area(left_disc)]);
}

#[test]
fn blank_and_misshapen_masks_are_refused() {
    let blank = areas("png", |path| grey(|_, _| 0).save(path)).unwrap_err();
    assert!(matches!(blank.cause, Cause::NoObject) && blank.path.ends_with("masks/a.png"));
    let noise = areas("jpg", |path| grey(|x, y| (x * y % 5) as u8).save(path));
    assert!(matches!(noise.unwrap_err().cause, Cause::NoObject));
    let full = |width, height| areas("png", |path| GrayImage::from_pixel(width, height, Luma([255])).save(path));
    assert_eq!(full(51, 25).unwrap(), [51 * 25]);
    assert!(matches!(full(100, 200).unwrap_err().cause, Cause::MaskShape { mask: (100, 200), photo: (200, 100) }));
}

#[test]
fn masks_pair_by_stem_suffix_or_whole_name() {
    let photos = ["images/a.png", "images/b.png", "images/c.png", "images/more/a.png"];
    let folder = Folder::with(&photos, &["masks/a.bmp", "masks/b_mask.png", "masks/c.png.png", "masks/more/a.png"]);
    assert_eq!(folder.labels(&[]), [["object"]; 4]);
    assert_eq!(folder.labels(&["horse"]), [["horse"]; 4]);
    assert!(folder.open(&["horse"]).unwrap().classes().is_empty());
    assert!(matches!(folder.open(&["horse", "cow"]).unwrap_err().cause, Cause::SingleClass));
}

#[test]
fn files_without_a_partner_are_problems() {
    let photos = ["images/a.png", "images/lone.png", "images/twin.png", "images/twin.jpg"];
    let dataset = Folder::with(&photos, &["masks/a.png", "masks/stray.png", "masks/twin.png"]).open(&[]).unwrap();
    assert_eq!(dataset.entries().len(), 1);
    let [stray, twin, lone] = dataset.problems() else { panic!("{:?}", dataset.problems()) };
    assert!(matches!(stray.cause, Cause::NoPhoto(_)) && stray.path.ends_with("stray.png"));
    assert!(matches!(twin.cause, Cause::SameName(_)) && twin.path.ends_with("twin.jpg"));
    assert!(matches!(lone.cause, Cause::NoMask(_)) && lone.path.ends_with("lone.png"));
}

#[test]
fn classes_come_from_either_kind_of_folder() {
    let shared =
        Folder::with(&["images/a.png", "images/b.png"], &["masks/cow/a.png", "masks/pig/a.png", "masks/pig/b.png"]);
    assert_eq!(shared.labels(&[]), [vec!["cow", "pig"], vec!["pig"]]);
    let apart = Folder::with(&["cow/images/a.png", "pig/images/a.png"], &["cow/masks/a.png", "pig/masks/a.png"]);
    assert_eq!(apart.labels(&[]), [["cow"], ["pig"]]);
    for folder in [shared, apart] {
        assert_eq!(folder.open(&[]).unwrap().classes(), ["cow", "pig"]);
        assert_eq!(folder.labels(&["cow"]), [["cow"]]);
        assert!(folder.open(&["hen"]).unwrap_err().to_string().ends_with("the classes are cow, pig"));
    }
}

#[test]
fn other_folders_are_refused() {
    assert!(matches!(Folder::with_photos(&["a.png"]).open(&[]).unwrap_err().cause, Cause::UnknownLayout));
    let splits = Folder::with(&["train/images/a.png", "val/images/a.png"], &["train/masks/a.png", "val/masks/a.png"]);
    assert!(matches!(splits.open(&[]).unwrap_err().cause, Cause::Splits(all) if all[0].ends_with("train")));
}
