//! Grey windows of an image. Unlike a [`Pyramid`](crate::Pyramid) they copy no more of it than they show, which a
//! sheet of a hundred megapixels needs.

use ndarray::Array2;

use super::paper::Paper;
use crate::plane::resample;
use crate::simd::vectorised;
use crate::{Image, Point, Pose, Rect, luma};

/// The `width` × `height` samples that start at the pose's origin: 0 for paper and 1 for ink.
pub(super) fn window(image: &Image, paper: &Paper, pose: &Pose, width: usize, height: usize) -> Array2<f32> {
    let factor = pose.scale.floor().max(1.0);
    let is_whole = pose.scale == factor && pose.origin.x.fract() == 0.0 && pose.origin.y.fract() == 0.0;
    if is_whole && pose.angle == 0.0 && !pose.mirrored {
        return blocks(image, paper, pose.origin, factor as usize, (width, height));
    }
    let corners = Rect::new(0.0, 0.0, width as f32, height as f32).corners();
    let frame = image.bounds().grown(factor);
    let seen = Rect::around(corners.map(|corner| pose.to_image(corner))).grown(factor).intersection(&frame);
    let origin = Point::new(seen.x.floor(), seen.y.floor());
    let size = [seen.width, seen.height].map(|side| (side / factor) as usize + 2);
    let source = blocks(image, paper, origin, factor as usize, size.into());
    resample(source.view(), &pose.seen_from(&Pose { origin, ..Pose::scaled(factor) }), width, height)
}

/// The means of squares of `side` pixels.
fn blocks(image: &Image, paper: &Paper, origin: Point, side: usize, (width, height): (usize, usize)) -> Array2<f32> {
    let mut plane = Array2::zeros((height, width));
    let gain = (paper.contrast * (side * side) as f32).recip();
    let mut line = vec![0.0; width * side];
    let mut scratch = Vec::new();
    for (y, mut row) in plane.rows_mut().into_iter().enumerate() {
        line.fill(0.0);
        for down in y * side..(y + 1) * side {
            let (left, top) = (origin.x as isize, (origin.y as isize).saturating_add_unsigned(down));
            vectorised!(add_row(image, paper, left, top, gain, &mut line, &mut scratch));
        }
        match row.as_slice_mut() {
            Some(row) if side == 1 => row.copy_from_slice(&line),
            _ => row.iter_mut().zip(line.chunks_exact(side)).for_each(|(mean, block)| *mean = block.iter().sum()),
        }
    }
    plane
}

#[inline(always)]
fn add_row(image: &Image, paper: &Paper, left: isize, y: isize, gain: f32, line: &mut [f32], scratch: &mut Vec<u8>) {
    let row = y.clamp(0, image.height() as isize - 1);
    if paper.is_endless && row != y {
        return;
    }
    let value = |level: u8| (f32::from(level) - paper.level) * gain;
    let (before, rest) = line.split_at_mut(left.min(0).unsigned_abs().min(line.len()));
    let start = left.max(0) as usize;
    let shown = image.grey_span(row as usize, start..start.saturating_add(rest.len()), scratch);
    let (inside, after) = rest.split_at_mut(shown.len());
    inside.iter_mut().zip(shown).for_each(|(sum, &level)| *sum += value(level));
    if !paper.is_endless {
        for (outside, column) in [(before, 0), (after, image.width() - 1)] {
            let edge = value(luma(image.pixel(column, row as usize)));
            outside.iter_mut().for_each(|sum| *sum += edge);
        }
    }
}
