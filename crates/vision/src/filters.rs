//! Correlation of several templates at once with a feature map.
//!
//! Features and weights are held in 16 bits, two channels to a word, since a CPU multiplies and adds twice as many of
//! those as of floats. A response is then right to about a thousandth of its usual size.

mod bank;
mod padded;

pub use bank::Bank;
pub use padded::Padded;

/// Two numbers of 16 bits in a word, each rounded to the nearest.
#[inline(always)]
fn pair(low: f32, high: f32) -> u32 {
    // Adding 1.5 · 2²³ leaves the whole number in the low bits; unlike a cast, this vectorises.
    const SHIFT: f32 = 12_582_912.0;
    (low + SHIFT).to_bits() & 0xffff | (high + SHIFT).to_bits() << 16
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use ndarray::{Array3, Array4, Axis, s};

    use super::*;

    #[test]
    fn every_back_end_equals_the_plain_dot_product_at_every_size() {
        for (columns, level) in (1..28).flat_map(|columns| [(columns, Level::new()), (columns, Level::baseline())]) {
            let count = 1 + columns % 14;
            let rows = 1 + columns % 11;
            let spacing = 1 + columns % 3;
            let channels = 1 + columns % 4;
            let features = Array3::from_shape_fn((channels, rows + 1, columns + 2), |(c, y, x)| {
                ((c + 3 * y + x * x) % 7) as f32 * 0.3 - 1.0
            });
            let templates = Array4::from_shape_fn((count, channels, 3, 3), |(t, c, y, x)| {
                ((t * 5 + c + y * x + x) % 9) as f32 - 4.0
            });
            let bank = Bank::new(templates.view()).unwrap();
            let got =
                bank.respond_with(level, &Padded::new(features.view(), 3), spacing, (1, 2), (rows, columns)).unwrap();
            for ((template, y, x), &got) in got.indexed_iter() {
                let wanted: f32 = (templates.index_axis(Axis(0), template).indexed_iter())
                    .filter_map(|((c, i, j), weight)| {
                        let (y, x) =
                            ((y + 1 + i * spacing).checked_sub(spacing)?, (x + 2 + j * spacing).checked_sub(spacing)?);
                        Some(weight * features.get((c, y, x))?)
                    })
                    .sum();
                assert!((got - wanted).abs() < 0.01, "{columns} columns: {got} ≠ {wanted}");
            }
        }
    }

    #[test]
    fn the_greatest_response_does_not_overflow_at_any_scale() {
        for (feature, weight) in [(0.999_99, 1.0), (-3e4, 1e-6), (1e-9, -250.0)] {
            let bank = Bank::new(Array4::from_elem((1, 17, 9, 9), weight).view()).unwrap();
            let map = Padded::new(Array3::from_elem((17, 9, 9), feature).view(), 4);
            let got = bank.respond(&map, 1, (4, 4), (1, 1)).unwrap()[[0, 0, 0]];
            assert!((got / (17.0 * 81.0 * feature * weight) - 1.0).abs() < 2e-3, "{got}");
        }
    }

    #[test]
    fn a_mirrored_map_is_that_of_the_mirrored_features() {
        let features = Array3::from_shape_fn((3, 4, 13), |(c, y, x)| (c + 2 * y + x * x) as f32);
        let mirrored = Padded::mirrored(features.view(), 1, |channel| 2 - channel);
        let plain = Padded::new(features.slice(s![..;-1, .., ..;-1]), 1);
        assert!((0..13).all(|x| mirrored.patch(x, 3, 3, 1) == plain.patch(x, 3, 3, 1)));
        assert_eq!(mirrored.patch(0, 1, 1, 1).unwrap(), [148.0, 147.0, 146.0]);
    }

    #[test]
    fn taps_beyond_the_margin_are_refused() {
        let bank = Bank::new(Array4::ones((1, 1, 5, 5)).view()).unwrap();
        let map = Padded::new(Array3::ones((1, 4, 4)).view(), 2);
        assert!((bank.respond(&map, 1, (0, 0), (1, 1)).unwrap()[[0, 0, 0]] - 9.0).abs() < 1e-3);
        assert_eq!(map.patch(0, 0, 5, 1).unwrap().iter().sum::<f32>(), 9.0);
        assert!(bank.respond(&map, 2, (0, 0), (1, 1)).is_none() && bank.respond(&map, 1, (0, 0), (5, 1)).is_none());
    }
}
