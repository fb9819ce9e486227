//! Reading rows of bits, and writing arrays.

use std::fs;
use std::io::Write;

use aog_bits::BitMatrix;
use aog_io::{Cause, Error, RowSettings, Rows, read_rows, write_image, write_npy};
use aog_vision::Image;
use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;
use tempfile::tempdir;

fn read_at(bytes: impl AsRef<[u8]>, threshold: Option<f64>) -> Result<Rows, Error> {
    let folder = tempdir().unwrap();
    let mut settings = RowSettings::default();
    settings.threshold = threshold;
    fs::write(folder.path().join("data"), bytes).unwrap();
    read_rows(folder.path().join("data"), &settings)
}

fn read(bytes: impl AsRef<[u8]>) -> Rows {
    read_at(bytes, None).unwrap()
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, words: &str) {
    let message = read_at(bytes, None).unwrap_err().to_string();
    assert!(message.contains("data: ") && message.contains(words), "{message}");
}

fn spelt(rows: &Rows) -> String {
    let row = |row| (0..rows.bits.columns()).map(|column| if rows.bits.get(row, column) { '1' } else { '0' }).collect();
    (0..rows.bits.rows()).map(row).collect::<Vec<String>>().join(" ")
}

fn npy(name: &str, order: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{name}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), body].concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn pattern(row: usize, column: usize) -> bool {
    (row * 31 + column * column) % 7 < 3
}

#[test]
fn every_type_and_order_of_array_gives_the_same_bits() {
    let single = 1f32.to_le_bytes();
    let double = 1f64.to_le_bytes();
    let integers = [("b1", 1), ("u1", 1), ("i1", 1), ("u2", 2), ("i2", 2), ("u4", 4), ("i4", 4), ("u8", 8), ("i8", 8)];
    let integers = integers.map(|(name, bytes)| (name, &[1, 0, 0, 0, 0, 0, 0, 0][..bytes]));
    for (name, one) in integers.into_iter().chain([("f2", &[0, 0x3c][..]), ("f4", &single), ("f8", &double)]) {
        for (mark, order) in [('<', "False"), ('>', "False"), ('<', "True"), ('>', "True")] {
            let one: Vec<u8> = if mark == '<' { one.into() } else { one.iter().rev().copied().collect() };
            let bit = |at: usize| match order {
                "True" => pattern(at % 70, at / 70 % 5 * 13 + at / 350),
                _ => pattern(at / 65, at % 65),
            };
            let body: Vec<_> = (0..70 * 65).flat_map(|at| one.iter().map(move |byte| byte * bit(at) as u8)).collect();
            let rows = read(npy(&format!("{mark}{name}"), order, "70, 5, 13", &body));
            assert_eq!(rows.bits, BitMatrix::from_fn(70, 65, pattern), "{mark}{name} {order}");
            assert_eq!((rows.image_size, rows.threshold, rows.notes.len()), (Some((13, 5)), None, 0));
        }
    }
}

#[test]
fn the_threshold_is_chosen_from_all_rows_unless_it_is_given() {
    let grey = npy("|u1", "False", "3, 2", &[0, 1, 99, 100, 200, 3]);
    let rows = read(&grey);
    assert_eq!((spelt(&rows).as_str(), rows.threshold), ("00 01 10", Some(100.0)));
    assert_eq!(rows.notes, ["Values run from 0 to 200; those of at least 100 are ON."]);
    for (threshold, bits) in [(2.5, "00 11 11"), (-1.0, "11 11 11"), (300.0, "00 00 00")] {
        assert_eq!(spelt(&read_at(&grey, Some(threshold)).unwrap()), bits);
    }
    assert_eq!(spelt(&read(npy("|i1", "False", "1, 2", &[0xff, 1]))), "01");
    assert!(matches!(read_at(&grey, Some(f64::NAN)).unwrap_err().cause, Cause::Threshold(_)));
}

#[test]
fn idx_is_read_gzipped_or_not() {
    let idx = [0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 3, 0, 255, 128, 127, 0, 250];
    for rows in [read(idx), read(gzip(&idx))] {
        assert_eq!((spelt(&rows).as_str(), rows.image_size), ("011 001", Some((3, 1))));
    }
    refused(&gzip(&idx)[..20], "cut short");
    refused(&idx[..20], "cut short in row 2 of 2");
    refused([0, 0, 8, 1, 0, 0, 0, 1, 7], "two dimensions");
}

#[test]
fn tables_are_read_as_their_makers_write_them() {
    for (text, has_header, names) in [
        ("1,0,1\n0,0,1\n1,1,0", false, None),
        ("\u{feff}a;b;c\r\nTRUE;FALSE;TRUE\r\nfalse;false;True\r\n1,0;1;0,0\r\n\r\n", true, None),
        ("# made by numpy\n1.0e+00 0.0e+00  1\n 0 0 1\n1 1 0\n", false, None),
        ("0,1,2\n1,0,1\n0,0,1\n1,1,0\n", true, None),
        ("1, 0, 1,\n0, 0, 1,\n1, 1, 0,\n", false, None),
        (",0,1,2\n0,1,0,1\n1,0,0,1\n2,1,1,0\n", true, Some("0|1|2")),
        ("\"x;y\",1,0,1\nb c,0,0,1\n#3,1,1,0\n", false, Some("x;y|b c|#3")),
        ("a\tb\tc\nx\t1\t0\t1\ny\t0\t0\t1\nz\t1\t1\t0\n", true, Some("x|y|z")),
        ("17,1,0,1\n5,0,0,1\n9,1,1,0\n", false, Some("17|5|9")),
        ("ID,a,b,c\n1,1,0,1\n1,0,0,1\n0,1,1,0\n", true, Some("1|1|0")),
        ("Survey; 2024,,,\n,,,\nsite,a,b,c\ns,1,0,1\n\n,,,\nt,0,0,1\nu,1,1,0\n\nSource: us\n", true, Some("s|t|u")),
        ("sep=;\rA;B;C;ID\r1;0;1;7\r0;0;1;8\r1;1;0;9\r", true, Some("7|8|9")),
        ("site,a,b,c\n-,-,0/1,-\ns,1,0,1\nt,0,0,1\nu,1,1,0\n", true, Some("s|t|u")),
        ("site,a,b,c,notes\ns,１,0,1,\nt,0,0,1,\nu,1,1,0,\n", true, Some("s|t|u")),
        ("1,0,1,s\n0,0,1,t\n1,1,0,u\n", false, Some("s|t|u")),
        ("site,a,b,c,Sum\ns,1,0,1,2\nt,0,0,1,1\nu,1,1,0,2\nTotal,2,1,2,5\n", true, Some("s|t|u")),
        ("park,name,a,b,c\np,s,yes,no,yes\np,t,no,no,yes\npark,name,a,b,c\nq,u,yes,yes,no\n", true, Some("s|t|u")),
        (",,trees,trees,herbs\n,site,a,b,c\n,s,1,0,1\n,t,0,0,1\n,u,1,1,0\n", true, Some("s|t|u")),
    ] {
        let rows = read(text);
        assert_eq!((spelt(&rows).as_str(), rows.threshold), ("101 001 110", None), "{text}");
        assert_eq!(rows.names.map(|names| names.join("|")).as_deref(), names, "{text}");
        assert_eq!(rows.notes.iter().any(|note| note.contains("header")), has_header, "{text}");
    }
    assert_eq!(spelt(&read("1,2,3\n4,5,6\n")), "000 111");
}

#[test]
fn thousands_are_told_from_decimals_by_the_other_cells() {
    for text in [
        "a,b\n\"1,200\",0.5\n900,\"2,000.0\"\n",
        "a;b\n1.200;0,5\n900;2.000\n",
        "a;b\n1\u{a0}200;0\n900;2'000\n",
        "a\tb\n1,200,000\t0\n900,000\t2,000,000\n",
    ] {
        assert_eq!(spelt(&read(text)), "10 01", "{text}");
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "a\tb\n1,200\t0\n900\t2,000\n").unwrap();
    let error = read_rows(&file, &RowSettings::default()).unwrap_err().to_string();
    assert!(error.contains("row 2, column 1") && error.contains("thousands or decimals"), "{error}");
}

#[test]
fn names_are_read_in_any_encoding() {
    let text = "site\ta\nGräfenhainichen Süd\t1\nKöln\t0\n";
    let wide: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [wide, text.chars().map(|it| it as u8).collect()] {
        assert_eq!(read(bytes).names.unwrap(), ["Gräfenhainichen Süd", "Köln"]);
    }
}

#[test]
fn an_archive_gives_its_one_array_of_rows() {
    let npz = |members: &[(&str, &str)]| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, shape) in members {
            archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(&npy("|u1", "False", shape, &[1, 0, 1, 1])).unwrap();
        }
        archive.finish().unwrap().into_inner()
    };
    assert_eq!(spelt(&read(npz(&[("y.npy", "4,"), ("x.npy", "2, 2")]))), "10 11");
    refused(npz(&[("train.npy", "2, 2"), ("test.npy", "1, 4")]), "(train, test)");
    refused(npz(&[("data.npy", "4,"), ("format.npy", "")]), "sparse");
    refused(npz(&[("x.npy", "600000000, 1")]), "limit of 4 GiB");
    refused(npz(&[("xl/workbook.xml", "")]), "saved as CSV");
}

#[test]
fn faults_are_named_with_their_place() {
    refused("", "empty");
    refused("a,b\n", "no rows");
    refused("a,b,c\r\n1,0,1\r\n1,0\r\n", "row 3 has 2 cells, but the rows before it have 3");
    refused("1,0\n1,0,1\n", "row 2 has 3 cells");
    refused("1,NaN\n1,0\n", "row 1, column 2 is \"NaN\"");
    refused("1,x,0\n1,0,1\n", "row 1, column 2 is \"x\"");
    refused("1,0,1\n1,,1\n", "row 2, column 2 is empty");
    refused(b"PK\x03\x04", "archive is damaged");
    refused("id,a,b\ns,1,0\nt\nu,0,1\n", "row 3 has 1 cells");
    refused("id,a,b\ns,x,0\nt,,1\nu,x,1\n", "row 2, column 2 is \"x\"");
    refused("1,0\n0,1\n\n1,99\n0,0\n", "row 4, column 2 is 99");
    refused("1,0\n0,1\n1,1\n1,1\n3,3\n", "row 5, column 1 is 3");
    refused("a,b,age,c\n1,0,31,1\n0,1,31,0\n1,1,54,0\n", "row 2, column 3 is 31");
    refused(npy("|u1", "False", "4, 2", &[0, 1, 1, 0, 1, 9, 0, 0]), "row 3, column 2 is 9");
    let values = [0.0, f32::NAN, 1.0, 0.0].map(f32::to_le_bytes).concat();
    refused(npy("<f4", "False", "2, 2", &values), "row 1, column 2 is NaN");
    refused(npy("<f4", "True", "2, 2", &values), "row 2, column 1 is NaN");
    refused(npy("<c8", "False", "1, 2", &values), "\"<c8\"");
    refused(npy("|u1", "False", "0, 2", &[]), "no rows");
    refused(npy("|u1", "False", "999999999999, 4", &values), "cut short in row 5");
    refused(npy("|u1", "True", "999999999999, 4", &values), "cut short");
    refused(npy("|u1", "False", "1, 999999999999", &values), "limit");
    refused(npy("<f8", "False", "99999999999, 99999999999", &values), "no file can hold");
}

#[test]
fn a_folder_gives_a_row_for_each_image_that_can_be_read() {
    let folder = tempdir().unwrap();
    let settings = RowSettings::default();
    assert!(matches!(read_rows(&folder, &settings).unwrap_err().cause, Cause::NoImages));
    let draw = |name, width, lit| {
        let image = Image::from_fn(width, 2, |x, y| [if (x, y) == lit { 200 } else { 10 }; 3]);
        write_image(folder.path().join(name), &image).unwrap();
    };
    draw("b.png", 3, (1, 0));
    draw("c.png", 3, (0, 1));
    fs::write(folder.path().join("a.png"), "").unwrap();
    let rows = read_rows(&folder, &settings).unwrap();
    assert_eq!((spelt(&rows).as_str(), rows.image_size, rows.problems.len()), ("010000 000100", Some((3, 2)), 1));
    assert_eq!(rows.names.unwrap(), ["b.png", "c.png"]);
    draw("d.png", 4, (0, 0));
    assert!(read_rows(&folder, &settings).unwrap_err().to_string().contains("d.png: the image is 4×2"));
}

#[test]
fn written_arrays_are_aligned_and_read_back() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("array.npy");
    let bytes: Vec<u8> = (0..500 * 700).map(|at| pattern(at / 700, at % 700).into()).collect();
    write_npy(&path, &[500, 700], &bytes).unwrap();
    assert_eq!(read(fs::read(&path).unwrap()).bits, BitMatrix::from_fn(500, 700, pattern));
    write_npy(&path, &[2, 2], &[0.1, 0.9, 0.6, 0.4]).unwrap();
    assert_eq!(fs::read(&path).unwrap().len() % 64, 4 * 8);
    assert_eq!(spelt(&read(fs::read(&path).unwrap())), "01 10");
    assert!(write_npy(&path, &[2, 3], &[0u8; 5]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn no_text_causes_a_panic(text in "[01a2,;\t \"\n]{0,24}") {
        if let Ok(rows) = read_at(text, None) {
            prop_assert!(rows.bits.rows() > 0 && rows.bits.columns() > 0);
        }
    }
}
