//! Luma (Rec. 601) and CIE L\*a\*b\*.

use fearless_simd::{Level, Select, Simd, dispatch, f32x16, prelude::*, u32x16};
use ndarray::{Array3, ArrayView3};

use crate::simd::{LANES, load, store};

/// The luma of Rec. 601, with weights that sum to 256 so that a grey keeps its level.
#[inline(always)]
pub fn luma([red, green, blue]: [u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue)) >> 8) as u8
}

/// CIE L\*a\*b\* planes (D65) from the three sRGB planes, which run from 0 to 1. Accurate to a fifth of a unit.
pub fn lab(rgb: ArrayView3<f32>) -> Array3<f32> {
    let mut planes = rgb.as_standard_layout().into_owned();
    if let Some(values) = planes.as_slice_mut() {
        convert(values);
    }
    planes
}

/// The same in place.
pub(crate) fn convert(planes: &mut [f32]) {
    let (first, rest) = planes.split_at_mut(planes.len() / 3);
    let (second, third) = rest.split_at_mut(first.len());
    let blocks = first.chunks_mut(LANES).zip(second.chunks_mut(LANES)).zip(third.chunks_mut(LANES));
    dispatch!(Level::new(), simd => for ((first, second), third) in blocks {
        let (red, green, blue) = (linear(load(simd, first)), linear(load(simd, second)), linear(load(simd, third)));
        let x = compress(red.mul_add(0.433_95, green.mul_add(0.376_21, blue * 0.189_84)));
        let y = compress(red.mul_add(0.212_67, green.mul_add(0.715_16, blue * 0.072_17)));
        let z = compress(red.mul_add(0.017_76, green.mul_add(0.109_48, blue * 0.872_76)));
        store(y.mul_sub(116.0, 16.0), first);
        store((x - y) * 500.0, second);
        store((y - z) * 200.0, third);
    });
}

/// L\* in place of each grey.
pub(crate) fn lightness_of_greys(plane: &mut [f32]) {
    dispatch!(Level::new(), simd => for greys in plane.chunks_mut(LANES) {
        store(compress(linear(load(simd, greys))).mul_sub(116.0, 16.0), greys);
    });
}

#[inline(always)]
fn linear<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    let base = value.mul_add(1.0 / 1.055, 0.055 / 1.055);
    let square = base * base;
    // The power 2.4 is a square times the power 0.4, to which this polynomial was fitted.
    let upper = base.mul_sub(1.049_193, 3.598_489).mul_add(square, base.mul_sub(4.993_612, 3.737_314));
    let curve = square * upper.mul_add(square, base.mul_add(2.067_426, 0.226_136));
    value.simd_gt(0.040_45).select(curve, value * (1.0 / 12.92))
}

#[inline(always)]
fn compress<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    // A third of the exponent gives a guess at the inverse cube root, whose Newton steps need no division.
    let third = (value.bitcast::<u32x16<S>>() >> 15) * 0x2aab;
    let mut inverse: f32x16<S> = (u32x16::splat(value.simd, 0x54a2_1d2a) - third).bitcast();
    for _ in 0..2 {
        inverse *= (value * (-1.0 / 3.0) * inverse).mul_add(inverse * inverse, 4.0 / 3.0);
    }
    value.simd_gt(0.008_856).select(value * inverse * inverse, value.mul_add(7.787, 16.0 / 116.0))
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
                assert!((f64::from(got[[channel, 0, n]]) - wanted).abs() < 0.2, "colour {n}, channel {channel}");
            }
        }
    }
}
