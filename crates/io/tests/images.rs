//! Reading and writing photos.

use std::fs;
use std::path::PathBuf;

use aog_io::{Cause, ReadSettings, list_images, read_image, read_image_with, write_image};
use aog_vision::Image;
use image::codecs::jpeg::JpegEncoder;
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
