//! One labelling, saved in every way that label images are.

use std::fs;

use aog_io::{Dataset, Error, ReadSettings};
use png::{BitDepth, ColorType};

/// Void, sky, sky, road.
const COLOURS: [u8; 12] = [0, 0, 0, 128, 128, 128, 128, 128, 128, 90, 0, 40];
const TABLE: &str = "name,r,g,b,ignore\nsky,128,128,128,0\nroad,90,0,40,0\nvoid,0,0,0,1\n";
const WANTED: &str = "- sky sky road";

fn png(colour: ColorType, depth: BitDepth, palette: &[u8], samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

fn rgb(samples: &[u8]) -> Vec<u8> {
    png(ColorType::Rgb, BitDepth::Eight, &[], samples)
}

fn grey(samples: &[u8]) -> Vec<u8> {
    png(ColorType::Grayscale, BitDepth::Eight, &[], samples)
}

/// The name of each pixel's class.
fn read(table: Option<&str>, labels: &[u8], classes: &[&str]) -> Result<String, Error> {
    let root = tempfile::tempdir().unwrap();
    let mut settings = ReadSettings::default();
    let folder = root.path().join("train");
    for (file, bytes) in [("images/a.png", &rgb(&[7; 12])[..]), ("labels/a_GT.png", labels)] {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        fs::write(folder.join(file), bytes).unwrap();
    }
    table.iter().for_each(|table| fs::write(root.path().join("classes.csv"), table).unwrap());
    settings.classes = classes.iter().map(|&class| class.into()).collect();
    let scene = Dataset::open(folder, &settings)?.entries()[0].load()?.scene.unwrap();
    Ok([0, 1, 2, 3].map(|x| scene.labels.get(x, 0).map_or("-", |class| &scene.classes[class].name)).join(" "))
}

#[test]
fn colours_palettes_and_numbers_read_alike() {
    let files = [
        rgb(&COLOURS),
        png(
            ColorType::Rgba,
            BitDepth::Eight,
            &[],
            &[9, 9, 9, 0, 128, 128, 128, 255, 128, 128, 128, 255, 90, 0, 40, 255],
        ),
        png(ColorType::Indexed, BitDepth::Two, &[90, 0, 40, 0, 0, 0, 128, 128, 128], &[0b01_10_10_00]),
        png(ColorType::Indexed, BitDepth::Eight, &[0; 9], &[2, 0, 0, 1]),
        grey(&[255, 0, 0, 1]),
        png(ColorType::GrayscaleAlpha, BitDepth::Sixteen, &[], &[0, 9, 0, 0, 0, 0, 9, 9, 0, 0, 9, 9, 0, 1, 9, 9]),
        png(ColorType::Grayscale, BitDepth::Sixteen, &[], &[255, 255, 0, 0, 0, 0, 0, 1]),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(read(Some(TABLE), file, &[]).unwrap(), WANTED, "file {index}");
    }
    // An optimiser saves a picture of greys as greyscale.
    assert_eq!(read(Some(TABLE), &grey(&[0, 128, 128, 0]), &[]).unwrap(), "- sky sky -");
    assert_eq!(read(Some(TABLE), &grey(&[0; 4]), &[]).unwrap(), "- - - -");
    assert_eq!(read(Some("road,255,255,255\nsky,0,0,0"), &grey(&[0, 0, 0, 255]), &[]).unwrap(), "sky sky sky road");
    assert_eq!(read(Some(TABLE), &rgb(&COLOURS), &["road"]).unwrap(), "- - - road");
}

#[test]
fn tables_read_as_people_save_them() {
    let tables = [
        "\u{feff}sep=;\r\nMy classes\r\n\r\nRed; Green; Blue; Class; Ignore\r\n128;128;128;sky;FALSE\r\n;;;;\r\n90,0;0;40;\"road\";\r\n0;0;0;x;TRUE",
        "sky\t128\t128\t128\rroad\t90\t0\t40\rVoid\t0\t0\t0\r",
        "id,name,color\n7,sky,#808080\n8,road,#010101\n9,road,5A0028\n0,unlabeled,#000000\n",
        "name,r,g,b\n,-,-,-\nsky,1.28E+02,128,128\nroad,９０,0,40\nvoid,0,0,0\nTotal,218,328,168\n",
    ];
    for table in tables {
        assert_eq!(read(Some(table), &rgb(&COLOURS), &[]).unwrap(), WANTED, "{table}");
    }
    assert_eq!(read(Some(tables[2]), &grey(&[0, 7, 7, 9]), &[]).unwrap(), WANTED);
    assert_eq!(read(Some("id,name\n0,cafe\u{301}"), &grey(&[0; 4]), &[]).unwrap(), ["café"; 4].join(" "));
    let unnamed = "r,g,b,ignore\n128,128,128,0\n90,0,40,0\n0,0,0,1";
    assert_eq!(read(Some(unnamed), &rgb(&COLOURS), &[]).unwrap(), "- #808080 #808080 #5a0028");
    assert!(read(Some("name,r,g,b"), &rgb(&COLOURS), &[]).unwrap_err().to_string().contains("no rows below"));
    for headings in ["pixel value,class", "Idx,Name", "label,name", "id,what", "class,what", "nr,what"] {
        let table = format!("{headings}\n7,sky\n0,void\n9,road");
        assert_eq!(read(Some(&table), &grey(&[0, 7, 7, 9]), &[]).unwrap(), WANTED, "{headings}");
    }
    assert_eq!(read(Some("void\nsky\nroad\n"), &rgb(&[0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2]), &[]).unwrap(), WANTED);
}

#[test]
fn without_a_table_each_value_is_a_class() {
    assert_eq!(read(None, &rgb(&COLOURS), &[]).unwrap(), "- #808080 #808080 #5a0028");
    assert_eq!(read(None, &grey(&[255, 0, 0, 3]), &[]).unwrap(), "- 0 0 3");
    assert_eq!(read(None, &grey(&[255, 0, 0, 255]), &[]).unwrap(), "255 0 0 255");
}

#[test]
fn faults_name_their_file_and_cause() {
    let faults = [
        (
            "name,r,g,b\nsky,128,128,128\nvoid,0,0,0",
            rgb(&COLOURS),
            "a_GT.png: the colour 90,0,40 (#5a0028), first at x = 3",
        ),
        (TABLE, grey(&[0, 1, 9, 1]), "a_GT.png: the value 9, first at x = 2"),
        ("name,r,g,b\nsky,1,2,300", rgb(&COLOURS), "classes.csv: line 2: column 4 is \"300\""),
        ("sky,1,2,3\nsea,1,2,3", rgb(&COLOURS), "classes.csv: line 2: `sea` has the colour or the number of `sky`"),
        ("void,0,0,0", rgb(&COLOURS), "classes.csv: there is no class"),
    ];
    for (table, file, words) in faults {
        let error = read(Some(table), &file, &[]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn an_image_that_makes_sense_both_ways_is_read_as_the_others_are() {
    let root = tempfile::tempdir().unwrap();
    ["images", "labels"].iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
    fs::write(root.path().join("classes.csv"), TABLE).unwrap();
    for (other, class) in [(grey(&[0, 1, 1, 2]), Some(0)), (rgb(&COLOURS), None)] {
        for (name, labels) in [("a.png", grey(&[0; 4])), ("b.png", other)] {
            fs::write(root.path().join("images").join(name), rgb(&[7; 12])).unwrap();
            fs::write(root.path().join("labels").join(name), labels).unwrap();
        }
        let example = Dataset::open(root.path(), &ReadSettings::default()).unwrap().entries()[0].load().unwrap();
        assert_eq!(example.scene.unwrap().labels.get(0, 0), class);
    }
}
