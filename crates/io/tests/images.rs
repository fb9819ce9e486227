//! Reading and writing photos.

use std::fs;
use std::path::PathBuf;

use aog_io::{Cause, ReadSettings, list_images, read_image, read_image_with, write_image};
use aog_vision::Image;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ImageBuffer, ImageEncoder, ImageFormat, Luma, RgbImage, Rgba, RgbaImage};
use tempfile::tempdir;

fn ramp() -> Image {
    Image::from_fn(32, 16, |x, y| [8 * x as u8, 16 * y as u8, 90])
}

fn jpeg(exif: Option<Vec<u8>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 95);
    exif.into_iter().for_each(|exif| encoder.set_exif_metadata(exif).unwrap());
    encoder.write_image(ramp().rgb(), 32, 16, image::ExtendedColorType::Rgb8).unwrap();
    bytes
}

#[test]
fn lossless_formats_are_told_by_content() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("misnamed.jpg");
    write_image(&path, &ramp()).unwrap();
    assert_eq!(read_image(&path).unwrap(), ramp());
    for format in [ImageFormat::Bmp, ImageFormat::Tiff, ImageFormat::Pnm, ImageFormat::WebP] {
        RgbImage::from_raw(32, 16, ramp().rgb().to_vec()).unwrap().save_with_format(&path, format).unwrap();
        assert_eq!(read_image(&path).unwrap(), ramp(), "{format:?}");
    }
}

#[test]
fn exif_turns_the_photo_upright() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("turned.jpg");
    let quarter_turn_clockwise = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec();
    fs::write(&path, jpeg(Some(quarter_turn_clockwise))).unwrap();
    let image = read_image(&path).unwrap();
    assert_eq!((image.width(), image.height()), (16, 32));
    let [red, green, _] = image.pixel(0, 0);
    assert!(red < 20 && green > 220, "the bottom-left corner should be at the top left");
}

#[test]
fn orientation_is_found_as_a_long_behind_a_prefix_and_after_the_pixels() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("turned");
    let short = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let long = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x04\0\0\0\x01\0\0\0\x06\0\0\0\0";
    let mut webp = Vec::new();
    let mut encoder = WebPEncoder::new_lossless(&mut webp);
    encoder.set_exif_metadata([&b"Exif\0\0"[..], short].concat()).unwrap();
    encoder.write_image(ramp().rgb(), 32, 16, image::ExtendedColorType::Rgb8).unwrap();
    let mut grey_png = Vec::new();
    let mut writer = png::Encoder::new(&mut grey_png, 32, 16).write_header().unwrap();
    writer.write_image_data(&[9; 512]).unwrap();
    writer.write_chunk(png::chunk::eXIf, short).unwrap();
    writer.finish().unwrap();
    for bytes in [jpeg(Some(long.to_vec())), webp, grey_png] {
        fs::write(&path, &bytes).unwrap();
        assert_eq!(read_image(&path).unwrap().width(), 16, "{:?}", &bytes[..4]);
    }
}

#[test]
fn a_jpeg_may_lack_its_end_marker_and_no_more() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("photo.jpg");
    let whole = jpeg(None);
    let without = |count: usize| {
        fs::write(&path, &whole[..whole.len() - count]).unwrap();
        read_image(&path)
    };
    (1..=2).for_each(|count| assert_eq!(without(count).unwrap(), without(0).unwrap()));
    (4..60).for_each(|count| assert!(matches!(without(count).unwrap_err().cause, Cause::CutShort)));
}

#[test]
fn a_progressive_jpeg_needs_all_its_scans() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("photo.jpg");
    let segment = |marker: u8, body: &[u8]| [&[0xff, marker, 0, body.len() as u8 + 2], body].concat();
    let one_code = |table: u8| segment(0xc4, &[&[table, 1][..], &[0; 16]].concat());
    let scan = |first: u8, last: u8| [segment(0xda, &[1, 1, 0, first, last, 0]), vec![0x7f]].concat();
    let steps = segment(0xdb, &[&[0][..], &[1; 64]].concat());
    let frame = segment(0xc2, &[8, 0, 8, 0, 8, 1, 1, 0x11, 0]);
    let coarse = [vec![0xff, 0xd8], steps, frame, one_code(0), one_code(0x10), scan(0, 0)].concat();
    fs::write(&path, &coarse).unwrap();
    assert!(matches!(read_image(&path).unwrap_err().cause, Cause::CutShort));
    fs::write(&path, [coarse, scan(1, 63)].concat()).unwrap();
    assert_eq!(read_image(&path).unwrap().pixel(7, 7), [128; 3]);
}

#[test]
fn other_kinds_of_image_and_video_are_named_until_they_are_converted() {
    let folder = tempdir().unwrap();
    for name in ["a.JP2", "b.czi", "c.mp4", "d.nd2", "d.tif", "notes.txt"] {
        fs::write(folder.path().join(name), "unknown").unwrap();
    }
    let listed = list_images(folder.path());
    let said: Vec<_> = listed.iter().filter_map(|it| Some(it.as_ref().err()?.to_string())).collect();
    assert_eq!((listed.len(), said.len()), (4, 3));
    for (said, words) in said.iter().zip([["a.JP2", "magick"], ["b.czi", "bfconvert"], ["c.mp4", "ffmpeg"]]) {
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
    }
    assert_eq!(read_image(folder.path().join("c.mp4")).unwrap_err().to_string(), said[2]);
}

#[test]
fn transparency_lies_on_white_and_deep_samples_keep_their_contrast() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("photo.png");
    RgbaImage::from_fn(2, 1, |x, _| Rgba([10, 20, 30, 255 * x as u8])).save(&path).unwrap();
    assert_eq!(read_image(&path).unwrap().rgb(), [255, 255, 255, 10, 20, 30]);
    for peak in [4095u16, 65535] {
        ImageBuffer::from_fn(3, 1, |x, _| Luma([[0, peak / 2, peak][x as usize]])).save(&path).unwrap();
        assert_eq!(read_image(&path).unwrap().rgb(), [0, 0, 0, 127, 127, 127, 255, 255, 255]);
    }
}

#[test]
fn bad_files_are_named_with_the_cause() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("bad.jpg");
    let whole = jpeg(None);
    assert!(matches!(read_image(&path).unwrap_err().cause, Cause::Missing));
    let cases: [(&[u8], &str); 4] = [
        (b"", "is empty"),
        (b"<html>", "not a PNG"),
        (&whole[..whole.len() - 20], "cut short"),
        (b"P6 60000 60000 255 ", "limit of 256000000 pixels"),
    ];
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let message = read_image(&path).unwrap_err().to_string();
        assert!(message.contains("bad.jpg") && message.contains(cause), "{message}");
    }
}

#[test]
fn the_pixel_limit_is_a_setting() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("photo.png");
    let mut settings = ReadSettings::default();
    write_image(&path, &ramp()).unwrap();
    settings.max_pixels = 512;
    assert_eq!(read_image_with(&path, &settings).unwrap(), ramp());
    settings.max_pixels = 511;
    assert!(matches!(read_image_with(&path, &settings).unwrap_err().cause, Cause::TooManyPixels { .. }));
}

#[test]
fn folders_list_their_photos_in_name_order() {
    let folder = tempdir().unwrap();
    assert!(matches!(&list_images(folder.path())[..], [Err(error)] if matches!(error.cause, Cause::NoImages)));
    for name in ["b.JPG", "a.png", "._a.png", "Thumbs.db", "images/c.png", "masks/c.png"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    let listed: Vec<PathBuf> = list_images(folder.path()).into_iter().map(Result::unwrap).collect();
    assert_eq!(listed, ["a.png", "b.JPG", "images/c.png"].map(|name| folder.path().join(name)));
}
