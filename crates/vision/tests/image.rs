//! An image reads alike however it is stored.

use aog_vision::{Image, luma};

#[test]
fn bits_and_greys_read_as_their_colours() {
    let colours = [[250, 240, 200], [10, 20, 90]];
    for width in 1..27usize {
        let stride = width.div_ceil(8);
        let bytes: Vec<u8> = (0..3 * stride).map(|at| (at * at * 37 + 11 * width) as u8).collect();
        let plain = Image::from_fn(width, 3, |x, y| colours[usize::from(bytes[y * stride + x / 8] << (x % 8) >> 7)]);
        let bits = Image::from_bits(width, 3, bytes, colours).unwrap();
        let grey = bits.without_colour();
        assert!(bits == plain && bits.rgb() == plain.rgb() && grey != plain);
        assert_eq!(grey.rgb(), Image::from_fn(width, 3, |x, y| [luma(plain.pixel(x, y)); 3]).rgb());
        for start in 0..width + 2 {
            let wanted: Vec<_> = (start..width.min(start + 11)).map(|x| luma(plain.pixel(x, 1))).collect();
            for image in [&plain, &bits, &grey] {
                assert_eq!(image.grey_span(1, start..start + 11, &mut vec![7; 5]), wanted, "{width} {start}");
            }
        }
    }
    assert!(Image::from_bits(9, 2, vec![0; 3], colours).is_err() && Image::from_grey(2, 2, vec![0; 12]).is_err());
}
