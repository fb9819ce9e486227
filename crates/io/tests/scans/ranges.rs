//! Which range of a TIFF's samples is shown.

use crate::tiff::*;

#[test]
fn inverted_and_signed_greys_have_full_contrast() {
    assert_eq!(shown(page((3, 1), &[(BITS, 16), (PHOTOMETRIC, 0)], shorts(&[0, 2048, 4095]))), [255, 127, 0]);
    let signed = [(BITS, 16), (PHOTOMETRIC, 0), (SAMPLE_FORMAT, 2)];
    assert_eq!(shown(page((2, 1), &signed, shorts(&[-50_i16 as u16, 900]))), [255, 0]);
    let raised = page((3, 1), &[(BITS, 16)], shorts(&[32_768, 33_280, 33_788]));
    assert_eq!(shown(raised.text(DESCRIPTION, "ImageJ=1.54f\ncf=0\nc0=-32768.0\nc1=1.0\n")), [0, 128, 255]);
}

#[test]
fn missing_data_set_no_range() {
    const NO_DATA: u16 = 42_113;
    for (mark, text) in [(f32::MIN, "-3.40282e+38"), (-9999.0, "-9999")] {
        let heights = page((4, 1), &FLOAT, floats(&[mark, 10.5, 11.5, 14.5]));
        assert_eq!(shown(heights.text(NO_DATA, text)), [0, 0, 64, 255]);
    }
}

#[test]
fn opacity_has_a_range_of_its_own_and_is_applied_once() {
    let rgba = |tags: &[(u16, u16)], alpha: u16, bytes: Vec<u8>| {
        shown(page((2, 1), &[tags, &[(PHOTOMETRIC, 2), (SAMPLES, 4), (EXTRA_SAMPLES, alpha)]].concat(), bytes))
    };
    for opaque in [1.0, 255.0] {
        assert_eq!(rgba(&FLOAT, 2, floats(&[40.0, 200.0, 9.0, opaque, 40.0, 0.0, 0.0, 0.0])), [40, 255]);
    }
    for opaque in [4095, 65_535] {
        assert_eq!(rgba(&[(BITS, 16)], 2, shorts(&[640, 4000, 9, opaque, 0, 0, 0, opaque / 2])), [40, 128]);
    }
    assert_eq!(rgba(&[(BITS, 8)], 1, vec![40, 0, 0, 255, 100, 0, 0, 128]), [40, 227]);
}
