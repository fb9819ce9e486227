//! Depths, channels and levels, as microscopes record them.

use std::fs::File;
use std::path::Path;

use aog_io::{ReadSettings, count_pages, read_page_with_levels};
use aog_vision::Image;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::folder::Folder;

/// Planes of 80×40 pixels, whose levels are given by plane, x and y.
pub(crate) fn write_stack(path: &Path, description: &str, planes: usize, level: impl Fn(usize, usize, usize) -> u16) {
    let mut encoder = TiffEncoder::new(File::create(path).unwrap()).unwrap();
    for plane in 0..planes {
        let mut image = encoder.new_image::<colortype::Gray16>(80, 40).unwrap();
        image.encoder().write_tag(Tag::ImageDescription, description).unwrap();
        image.write_data(&(0..3200).map(|at| level(plane, at % 80, at / 80)).collect::<Vec<_>>()).unwrap();
    }
}

fn read(path: &Path, page: usize) -> (Image, Vec<f32>) {
    let (image, levels) = read_page_with_levels(path, page, &ReadSettings::default()).unwrap();
    (image, levels.unwrap())
}

#[test]
fn hot_pixels_and_debris_cost_no_contrast_and_sparse_cells_keep_theirs() {
    let folder = Folder::new();
    // The last levels of the first row are replaced.
    let shown = |level: &dyn Fn(usize, usize) -> u16, last: &[u16]| {
        let replaced = |x: usize, y| last.get(79 - x).copied().filter(|_| y == 0);
        write_stack(&folder.file("a.tif"), "", 1, |_, x, y| replaced(x, y).unwrap_or(level(x, y)));
        let (image, _) = read(&folder.file("a.tif"), 1);
        [(0, 0), (79, 39), (79, 0)].map(|(x, y)| image.pixel(x, y)[0])
    };
    let dim = |x: usize, _| if x < 16 { 500 } else { 100 };
    for outliers in [&[65_535; 40][..], &[4095; 8], &[65_535, 41_000, 20_000, 9000, 3000]] {
        assert_eq!(shown(&dim, outliers), [125, 25, 255]);
    }
    for ground in [0, 100] {
        let noise = |x: usize, y: usize| ground + ((x * x + 7 * y) % 40).saturating_sub(20) as u16;
        assert_eq!(shown(&noise, &[32_768, 65_535, 20_000, 9000])[2], 128);
    }
    assert_eq!(shown(&|_, _| 240, &[65_535; 9]), [60, 60, 255]);
    let dark_photo = |x: usize, y: usize| (x * x + 9 * y) as u16;
    assert_eq!(shown(&dark_photo, &[51_200, 65_535, 30_000]), [0, 25, 200]);
}

#[test]
fn the_channels_of_a_field_are_one_page() {
    let folder = Folder::new();
    let file = folder.file("a.tif");
    let ome =
        |order| format!(r#"<OME><Pixels DimensionOrder="{order}" PhysicalSizeZ="7" SizeC="2" SizeZ="2" SizeT="1"/>"#);
    for (description, pages, colour, level) in [
        ("ImageJ=1.54f\nimages=4\nchannels=2\nframes=2\n", 2, [225, 250, 0], 2450.0),
        (&ome("XYCZT"), 2, [225, 250, 0], 2450.0),
        (&ome("XYZCT"), 2, [200, 250, 0], 2100.0),
        ("ImageJ=1.54f\nimages=4\nslices=4\n", 4, [200; 3], 200.0),
        ("ImageJ=1.54f\nimages=4\nchannels=4\n", 1, [175, 225, 237], 1300.0),
        ("ImageJ=1.54f\nimages=6\nchannels=2\n", 4, [200; 3], 200.0),
        ("ImageJ=1.54f\nimages=4\ncf=0\nc0=-300.0\nc1=2.0\n", 4, [200; 3], 100.0),
    ] {
        write_stack(&file, description, 4, |plane, _, _| [100, 200, 900, 4000][plane]);
        let (image, levels) = read(&file, pages.min(2));
        assert_eq!((count_pages(&file), image.pixel(3, 3), levels[0]), (pages, colour, level), "{description}");
    }
}
