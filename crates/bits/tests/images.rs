//! Every operation on images, against its definition bit by bit.

use aog_bits::{BitImage, Error, Template};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Shape = (usize, usize, usize);

fn plain(shape: Shape, bit: impl FnMut(usize, usize, usize) -> bool) -> BitImage {
    BitImage::from_fn(shape, bit).unwrap()
}

/// Calls `test` with an image of each width up to 600, some of them taller than a word is wide.
fn at_every_width(share: f64, mut test: impl FnMut(&BitImage, Shape, &mut ChaCha8Rng)) {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    for width in 1..=600 {
        let shape = (1 + width % 3, if width % 41 == 0 { 60 + width / 5 } else { 1 + width % 5 }, width);
        test(&plain(shape, |_, _, _| random.random_bool(share)), shape, random);
    }
}

fn around(random: &mut ChaCha8Rng, size: usize) -> isize {
    random.random_range(0..2 * size + 3) as isize - size as isize - 1
}

#[test]
fn crops_pastes_and_shifts_move_each_bit() {
    at_every_width(0.5, |image, shape @ (channels, height, width), random| {
        let (top, left) = (random.random_range(0..height), random.random_range(0..width));
        let (rows, columns) = (random.random_range(1..=height - top), random.random_range(1..=width - left));
        let part = image.cropped((top, left), (rows, columns)).unwrap();
        assert_eq!(part, plain((channels, rows, columns), |c, y, x| image.get(c, top + y, left + x)));

        let down = around(random, height);
        let right = around(random, width);
        let source = |y: usize, x: usize| (y.wrapping_sub_signed(down), x.wrapping_sub_signed(right));
        assert_eq!(image.shifted(down, right), plain(shape, |c, y, x| image.get(c, source(y, x).0, source(y, x).1)));
        let mut pasted = image.clone();
        pasted.paste(&part, (down, right)).unwrap();
        let wanted = plain(shape, |c, y, x| match source(y, x) {
            (y, x) if y < rows && x < columns => part.get(c, y, x),
            _ => image.get(c, y, x),
        });
        assert_eq!(pasted, wanted);
    });
}

#[test]
fn flips_and_turns_move_each_bit() {
    at_every_width(0.5, |image, shape @ (channels, height, width), _| {
        let bottom = height - 1;
        let right = width - 1;
        let across = (channels, width, height);
        assert_eq!(image.mirrored(), plain(shape, |c, y, x| image.get(c, y, right - x)));
        assert_eq!(image.flipped(), plain(shape, |c, y, x| image.get(c, bottom - y, x)));
        assert_eq!(image.turned(1), plain(across, |c, y, x| image.get(c, bottom - x, y)));
        assert_eq!(image.turned(2), plain(shape, |c, y, x| image.get(c, bottom - y, right - x)));
        assert_eq!(image.turned(-1), plain(across, |c, y, x| image.get(c, x, right - y)));
        assert_eq!(&image.turned(4), image);
    });
}

#[test]
fn logic_stacking_and_flattening_keep_each_bit() {
    at_every_width(0.5, |image, shape @ (channels, height, width), random| {
        let other = plain(shape, |_, _, _| random.random());
        let both = |gate: fn(bool, bool) -> bool| plain(shape, |c, y, x| gate(image.get(c, y, x), other.get(c, y, x)));
        assert_eq!(image.clone().and(&other), Ok(both(|a, b| a & b)));
        assert_eq!(image.clone().or(&other), Ok(both(|a, b| a | b)));
        assert_eq!(image.clone().xor(&other), Ok(both(|a, b| a ^ b)));
        assert_eq!(image.clone().inverted(), both(|a, _| !a));
        let stacked =
            plain((2 * channels, height, width), |c, y, x| [image, &other][c / channels].get(c % channels, y, x));
        assert_eq!(BitImage::stack([image, &other]), Ok(stacked));

        let flat = image.flattened();
        let bytes = image.view().to_bytes();
        assert_eq!(flat.view().to_bytes(), bytes);
        assert_eq!(image.count_ones(), bytes.iter().filter(|&&byte| byte == 1).count());
        assert_eq!(BitImage::from_row(shape, flat.view(), 0).as_ref(), Ok(image));
        assert_eq!(BitImage::from_bytes(shape, &bytes, 1).as_ref(), Ok(image));
    });
}

#[test]
fn dilation_is_the_or_of_a_square() {
    at_every_width(0.02, |image, shape, random| {
        let radius = random.random_range(0..7);
        let near = |at: usize| at.saturating_sub(radius)..=at + radius;
        let wanted = plain(shape, |c, y, x| near(y).any(|y| near(x).any(|x| image.get(c, y, x))));
        assert_eq!(image.clone().dilated(radius), wanted);
    });
    assert_eq!(plain((1, 9, 200), |_, y, x| (y, x) == (8, 3)).dilated(usize::MAX).count_ones(), 1800);
}

#[test]
fn bad_input_is_an_error() {
    let mut image = plain((1, 4, 5), |_, _, _| true);
    let other = plain((2, 4, 6), |_, _, _| true);
    assert_eq!(BitImage::zeros((1, 3, 0)), Err(Error::EmptyImage));
    assert_eq!(BitImage::stack([]), Err(Error::EmptyImage));
    assert!(matches!(BitImage::zeros((usize::MAX, 2, 2)), Err(Error::TooLarge { .. })));
    assert!(image.cropped((usize::MAX, 0), (2, 1)).is_err() && image.cropped((0, 1), (4, 5)).is_err());
    assert!(image.paste(&other, (0, 0)).is_err() && BitImage::stack([&image, &other]).is_err());
    assert!(image.clone().and(&other).is_err() && Template::masked(&image, &other).is_err());
    assert!(image.shifted(isize::MIN, isize::MAX).count_ones() == 0 && !image.get(usize::MAX, 0, 0));
    let template = Template::hits(&image).unwrap();
    assert!(template.at_least(&other, 1).is_err() && template.at_least(&image.turned(1), 1).is_err());
    assert!(template.count_into(&image, &mut [0; 2]).is_err());
    assert_eq!([19, 20, usize::MAX].map(|most| template.at_most(&image, most).unwrap().count_ones()), [0, 1, 1]);
}

#[cfg(all(feature = "ndarray", feature = "serde"))]
#[test]
fn images_convert_to_arrays_and_stored_words() {
    let array = ndarray::array![[[1, 0, 0]], [[0, 1, 1]]];
    let image = BitImage::from_array(array.view(), |&value| value == 1).unwrap();
    assert_eq!(image.to_array::<i32>(), array);
    let stored = r#"{"shape":[2,1,3],"words":[1,6]}"#;
    assert_eq!(serde_json::to_string(&image).unwrap(), stored);
    assert_eq!(serde_json::from_str(stored).ok(), Some(image));
    assert!(serde_json::from_str::<BitImage>(&stored.replace('2', "0")).is_err());
}
