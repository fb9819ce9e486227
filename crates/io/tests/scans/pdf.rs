//! Pages of a PDF, scanned and drawn.

use aog_io::{Cause, Error};
use aog_vision::Image;

use crate::mutator::fuzz;
use crate::tiff::read_all;

/// Of 4×2 pixels.
const SCAN: &str = "BI /W 4 /H 2 /BPC 8 /CS /G /F /AHx ID 00ff40ff 80ff00c0> EI";

/// Each page is its entries and its contents. Readers rebuild the table of offsets.
fn pdf(pages: &[(&str, &str)]) -> Vec<u8> {
    pdf_with(pages, &[])
}

fn stream(entries: &str, contents: &str) -> String {
    format!("<< {entries} /Length {} >>\nstream\n{contents}\nendstream", contents.len())
}

/// The other objects are numbered on from the pages'.
fn pdf_with(pages: &[(&str, &str)], others: &[String]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let tree = format!("<< /Type /Pages /Count {} /Kids [{kids}] >>", pages.len());
    let mut objects = vec!["<< /Type /Catalog /Pages 2 0 R >>".to_owned(), tree];
    for (entries, contents) in pages {
        objects.push(format!("<< /Type /Page /Parent 2 0 R {entries} /Contents {} 0 R >>", objects.len() + 2));
        objects.push(stream("", contents));
    }
    objects.extend_from_slice(others);
    let body: String = objects.iter().zip(1..).map(|(it, number)| format!("{number} 0 obj\n{it}\nendobj\n")).collect();
    format!("%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n").into_bytes()
}

#[test]
fn a_scan_keeps_its_pixels_and_a_drawing_gets_200_to_the_inch() {
    let scan = format!("3.84 0 0 1.92 0 0 cm {SCAN}");
    let on_backdrop = format!("q 18 0 0 9 0 0 cm {SCAN} Q 1 0 0 rg 0 0 9 9 re f");
    let mut pages = read_all(&pdf(&[
        ("/MediaBox [0 0 3.84 1.92]", &scan),
        ("/MediaBox [0 0 3.84 1.92] /Rotate 90", &scan),
        ("/MediaBox [0 0 18 9]", "0 0 9 9 re f"),
        ("/MediaBox [0 0 18 9]", &on_backdrop),
    ]));
    assert!(matches!(pages.pop().unwrap().unwrap_err().cause, Cause::NoSuchPage { page: 5, pages: 4 }));
    let pages: Vec<_> = pages.into_iter().map(Result::unwrap).collect();
    let sizes: Vec<_> = pages.iter().map(|page| (page.width(), page.height())).collect();
    assert_eq!(sizes, [(4, 2), (2, 4), (50, 25), (50, 25)]);
    let levels = |page: usize| pages[page].rgb().iter().step_by(3).copied().collect::<Vec<_>>();
    assert_eq!([levels(0), levels(1)], [[0, 255, 64, 255, 128, 255, 0, 192], [128, 0, 255, 255, 0, 64, 192, 255]]);
    assert_eq!([pages[2].pixel(24, 9), pages[2].pixel(25, 9), pages[3].pixel(9, 9)], [[0; 3], [255; 3], [255, 0, 0]]);
}

#[test]
fn what_is_damaged_or_too_large_is_refused() {
    let small = "/MediaBox [0 0 9 9]";
    for (bytes, words) in [
        (b"%PDF-1.7\n".to_vec(), "pdftoppm"),
        (pdf(&[("/MediaBox [0 0 9000 9000]", "")]), "25000×25000 pixels"),
        (pdf(&[(small, "0.1 0 0 0.1 0 0 cm BI /W 60000 /H 60000 /BPC 8 /CS /G ID 0 EI")]), "60000×60000 pixels"),
        (pdf(&[(small, "9 0 0 9 0 0 cm BI /W 4 /H 4 /BPC 8 /CS /G /F /DCT ID 0000 EI")]), "cannot be decoded"),
    ] {
        let said = read_all(&bytes).swap_remove(0).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

/// A page with one other object, which has every name and may draw itself.
fn read_with(side: u32, contents: &str, entries: &str, inner: &str) -> Result<Image, Error> {
    let resources = "/Resources << /XObject << /A 5 0 R >> /Pattern << /A 5 0 R >> /Font << /A 6 0 R >> \
        /ExtGState << /A << /SMask << /S /Alpha /G 5 0 R >> >> >> >>";
    let font = "<< /Type /Font /Subtype /Type3 /FontBBox [0 0 1 1] /FontMatrix [1 0 0 1 0 0] /FirstChar 97 /LastChar 97 \
        /Widths [0] /CharProcs << /a 5 0 R >> /Encoding << /Differences [97 /a] >> >>";
    let others = [stream(&format!("{entries} /BBox [0 0 {side} {side}] {resources}"), inner), font.to_owned()];
    read_all(&pdf_with(&[(&format!("/MediaBox [0 0 {side} {side}] {resources}"), contents)], &others)).swap_remove(0)
}

#[test]
fn what_would_be_drawn_without_end_is_refused() {
    const FILL: &str = "0 0 90000 90000 re f";
    let tiling = |step: f32| format!("/PatternType 1 /PaintType 1 /TilingType 1 /XStep {step} /YStep {step}");
    for (entries, call) in [
        ("/Subtype /Form", "/A Do"),
        ("/Subtype /Form /Group << >>", "/A gs 0 0 1 1 re f"),
        (&tiling(9e4), "/Pattern cs /A scn 0 0 1 1 re f"),
        ("", "BT /A 1 Tf (a) Tj ET"),
    ] {
        assert_eq!(read_with(9, call, entries, FILL).unwrap().pixel(1, 24), [0; 3], "{call}");
        let said = read_with(90_000, call, entries, &format!("{FILL} {call} {call}")).unwrap_err().to_string();
        assert!(said.contains("20 million lines"), "{call}: {said}");
    }
    for (call, entries) in
        [("/Pattern cs /A scn 0 0 9 9 re f", tiling(0.005)), ("[1] 0 d 0 0 m 99999999 9 l S", "".into())]
    {
        assert!(read_with(9, call, &entries, FILL).unwrap_err().to_string().contains("20 million lines"), "{call}");
    }
}

#[test]
fn a_picture_is_held_to_its_limits_wherever_it_lies() {
    let huge = "0 0 d0 BI /W 60000 /H 60000 /BPC 8 /CS /G ID 0 EI";
    let picture = "/Subtype /Image /Width 4 /Height 4 /BitsPerComponent 8 /ColorSpace /DeviceGray";
    let fax = format!("{picture} /Filter /CCITTFaxDecode /DecodeParms << /Columns 60000 >>");
    // The byte 129, 128 times over with each filter.
    let runs = format!("{picture} /Filter [/AHx /RL /RL /RL /RL]");
    for (call, entries, inner, words) in [
        ("BT /A 1 Tf (a) Tj ET", "", huge, "60000×60000 pixels"),
        ("/A Do", &fax, "0", "60000×4 pixels"),
        ("/A Do", &runs, "8181 8181>", "inflates"),
    ] {
        let said = read_with(9, call, entries, inner).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

/// A long search names a few pages as slow that are within the limit on drawing.
#[test]
fn damage_gives_an_error_or_a_page() {
    let resources = "/Resources << /XObject << /A 5 0 R >> /Pattern << /B 6 0 R >> >>";
    let others = [
        stream("/Subtype /Form /BBox [0 0 9 9] /Matrix [1 0 0 1 0 0]", "2 w [1 2] 0 d 1 1 m 5 2 7 3 8 8 c S"),
        stream("/PatternType 1 /PaintType 1 /BBox [0 0 2 2] /XStep 3 /YStep 3", "0 0 1 1 re f"),
    ];
    let contents = format!("/A Do\n/Pattern cs /B scn 0 0 5 5 re f\n4 0 0 2 1 1 cm {SCAN}");
    let whole = pdf_with(&[(&format!("/MediaBox [0 0 9 9] {resources}"), &contents)], &others);
    assert!(read_all(&whole)[0].is_ok());
    fuzz("a.pdf", &whole, 20, |bytes| assert!(read_all(bytes).iter().flatten().all(|page| page.width() <= 1 << 16)));
}
