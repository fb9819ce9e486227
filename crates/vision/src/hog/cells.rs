//! The work on cells: colour borders, and the normalisation of all channels.

use super::channels::{BORDERS, CHROMA, COLOUR, DIRECTIONS, ORIENTATIONS, STRENGTH};
use super::parameters::Parameters;
use crate::plane::{convolve_rows, gaussian};

/// Compares the colours on either side of each cell. The outermost cells have no such pair, and stay zero.
#[inline(always)]
pub(super) fn find_borders(cells: &mut [f32], (rows, columns): (usize, usize), parameters: Parameters) {
    let Parameters { border_chroma_weight, border_knee, border_rivalry, greatest_border, .. } = parameters;
    if rows < 3 || columns < 3 {
        return;
    }
    let area = rows * columns;
    let (colours, borders) = cells[COLOUR * area..].split_at_mut((BORDERS - COLOUR) * area);
    let mut total = vec![0.0; area];
    // Rows are short, so each pass runs over the plane as one long row, and then mends the sides.
    let inner = area - 2 * (columns + 1);
    for (border, (down, across)) in borders.chunks_exact_mut(area).zip(DIRECTIONS) {
        let step = (down * columns as isize + across) as usize;
        let side = |colour: usize, start: usize| &colours[colour * area + start..][..inner];
        let [ahead, behind] =
            [columns + 1 + step, columns + 1 - step].map(|at| [side(0, at), side(1, at), side(2, at)]);
        let gain = ((down * down + across * across) as f32).recip();
        let out = &mut border[columns + 1..][..inner];
        for at in 0..inner {
            let square = |colour: usize| (ahead[colour][at] - behind[colour][at]).powi(2);
            out[at] = (gain * (square(0) + border_chroma_weight.powi(2) * (square(1) + square(2)))).sqrt();
        }
        for row in border.chunks_exact_mut(columns) {
            (row[0], row[columns - 1]) = (0.0, 0.0);
        }
        total.iter_mut().zip(border).for_each(|(total, border)| *total += *border);
    }
    let mut rivals = vec![0.0; area];
    convolve_rows(&total, columns, &gaussian(2.0, rows.max(columns)), &mut rivals);
    let rivalry = border_rivalry / DIRECTIONS.len() as f32;
    for border in borders.chunks_exact_mut(area) {
        for (value, rivals) in border.iter_mut().zip(&rivals) {
            *value *= greatest_border / (*value + rivalry * rivals + border_knee);
        }
    }
}

#[inline(always)]
pub(super) fn normalise(cells: &mut [f32], (rows, columns): (usize, usize), parameters: Parameters) {
    let Parameters { noise_floor, clip, lightness_unit, chroma_unit, chroma_knee, .. } = parameters;
    let area = rows * columns;
    let [mut energy, mut around] = [vec![0.0; area], vec![0.0; area]];
    let planes: [_; ORIENTATIONS] = std::array::from_fn(|channel| &cells[channel * area..][..area]);
    for (at, energy) in energy.iter_mut().enumerate().take(area) {
        for plane in planes {
            *energy += plane[at] * plane[at];
        }
    }
    convolve_rows(&energy, columns, &[0.25, 0.5, 0.25], &mut around);
    for energy in &mut around {
        *energy = (*energy + noise_floor.powi(2)).sqrt().recip();
    }
    for plane in cells.chunks_exact_mut(area).take(ORIENTATIONS) {
        for (value, gain) in plane.iter_mut().zip(&around) {
            *value = if *value * gain < clip { *value * gain } else { clip };
        }
    }
    let strength = &mut cells[STRENGTH * area..][..area];
    convolve_rows(strength, columns, &[1.0 / 9.0; 9], &mut around);
    for (value, around) in strength.iter_mut().zip(&around) {
        *value /= *value + around + noise_floor;
    }
    let (light_gain, bend) = (lightness_unit.recip(), chroma_unit / chroma_knee);
    for lightness in &mut cells[COLOUR * area..][..area] {
        *lightness *= light_gain;
    }
    for value in &mut cells[CHROMA.start * area..CHROMA.end * area] {
        *value /= chroma_unit + bend * value.abs();
    }
}
