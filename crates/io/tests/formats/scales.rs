//! The real length of a pixel.

use std::fs::File;

use aog_io::{ReadSettings, Scale, read_page_with_levels};
use tiff::encoder::{Rational, TiffEncoder, colortype};
use tiff::tags::{ResolutionUnit, Tag};

use crate::folder::Folder;

#[test]
fn a_tiff_has_a_scale_only_if_someone_meant_it() {
    let folder = Folder::new();
    let ome = r#"<OME><Pixels PhysicalSizeX="0.5" PhysicalSizeY="0.5"/></OME>"#;
    for (description, unit, pixels, expected) in [
        ("ImageJ=1.54f\nunit=\\u00B5m\n", ResolutionUnit::None, 400, Some("0.25um")),
        ("ImageJ=1.54f\nunit=microns\n", ResolutionUnit::None, 400, Some("0.25 µm")),
        ("ImageJ=1.54f\nunit=inch\n", ResolutionUnit::Inch, 7200, None),
        (ome, ResolutionUnit::Inch, 7200, Some("0,5um")),
        (&ome.replace(r#"Y="0.5""#, r#"Y="0.7""#), ResolutionUnit::None, 100, None),
        ("", ResolutionUnit::Centimeter, 500_000, Some("2um/px")),
        ("", ResolutionUnit::Centimeter, 2835, None),
        ("", ResolutionUnit::Inch, 30_000, None),
    ] {
        let mut encoder = TiffEncoder::new(File::create(folder.file("a.tif")).unwrap()).unwrap();
        let mut image = encoder.new_image::<colortype::Gray16>(2, 1).unwrap();
        image.resolution(unit, Rational { n: pixels, d: 100 });
        image.encoder().write_tag(Tag::ImageDescription, description).unwrap();
        image.write_data(&[7, 3000]).unwrap();
        assert_eq!(Scale::of_image(folder.file("a.tif")), expected.map(|it| it.parse().unwrap()), "{description}");
    }
    let (_, levels) = read_page_with_levels(folder.file("a.tif"), 1, &ReadSettings::default()).unwrap();
    assert_eq!(levels.unwrap(), [7.0, 3000.0]);
    assert!(["0.65", "um", "0um", "-1mm", "1 furlong", "infmm"].iter().all(|text| text.parse::<Scale>().is_err()));
}
