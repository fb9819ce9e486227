//! Luma (Rec. 601) and CIE L\*a\*b\*.

use ndarray::{Array3, ArrayView3};

use crate::simd::vectorised;

/// The luma of Rec. 601, with weights that sum to 256 so that a grey keeps its level.
#[inline(always)]
pub fn luma([red, green, blue]: [u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue)) >> 8) as u8
}

/// CIE L\*a\*b\* planes (D65) from the three sRGB planes, which run from 0 to 1. Accurate to about half a unit.
pub fn lab(rgb: ArrayView3<f32>) -> Array3<f32> {
    let mut planes = rgb.as_standard_layout().into_owned();
    if let Some(values) = planes.as_slice_mut() {
        vectorised!(convert(values));
    }
    planes
}

#[inline(always)]
pub(crate) fn convert(planes: &mut [f32]) {
    let (first, rest) = planes.split_at_mut(planes.len() / 3);
    let (second, third) = rest.split_at_mut(first.len());
    for ((first, second), third) in first.iter_mut().zip(second).zip(third) {
        let red = linear(*first);
        let green = linear(*second);
        let blue = linear(*third);
        let x = compress(0.433_95 * red + 0.376_21 * green + 0.189_84 * blue);
        let y = compress(0.212_67 * red + 0.715_16 * green + 0.072_17 * blue);
        let z = compress(0.017_76 * red + 0.109_48 * green + 0.872_76 * blue);
        *first = 116.0 * y - 16.0;
        *second = 500.0 * (x - y);
        *third = 200.0 * (y - z);
    }
}

#[inline(always)]
fn linear(value: f32) -> f32 {
    let base = (value + 0.055) * (1.0 / 1.055);
    // The power 2.4, as a blend of two powers that square roots reach.
    let root = base.sqrt();
    let curve = base * base * (0.61 * root + 0.39 * root.sqrt());
    if value > 0.040_45 { curve } else { value * (1.0 / 12.92) }
}

#[inline(always)]
fn compress(value: f32) -> f32 {
    // Two Newton steps for the cube root, from a blend of the square and fourth roots.
    let square_root = value.sqrt();
    let mut root = 0.4 * square_root + 0.6 * square_root.sqrt();
    for _ in 0..2 {
        root = (2.0 * root + value / (root * root)) * (1.0 / 3.0);
    }
    if value > 0.008_856 { root } else { 7.787 * value + 16.0 / 116.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_definition() {
        let linear = |v: f64| if v > 0.04045 { ((v + 0.055) / 1.055).powf(2.4) } else { v / 12.92 };
        let compress = |t: f64| if t > 0.008856 { t.cbrt() } else { 7.787 * t + 16.0 / 116.0 };
        let rgb = Array3::from_shape_fn((3, 1, 4096), |(channel, _, n)| ((n >> (4 * channel)) & 15) as f32 / 15.0);
        let got = lab(rgb.view());
        for n in 0..4096 {
            let [r, g, b] = [0, 1, 2].map(|channel| linear(f64::from(rgb[[channel, 0, n]])));
            let x = compress((0.412453 * r + 0.357580 * g + 0.180423 * b) / 0.950456);
            let y = compress(0.212671 * r + 0.715160 * g + 0.072169 * b);
            let z = compress((0.019334 * r + 0.119193 * g + 0.950227 * b) / 1.088754);
            for (channel, wanted) in [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)].into_iter().enumerate() {
                assert!((f64::from(got[[channel, 0, n]]) - wanted).abs() < 0.7, "colour {n}, channel {channel}");
            }
        }
    }
}
