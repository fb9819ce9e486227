//! The OR branches of a class that is labelled by boxes: groups of boxes of about one shape.

use aog_numeric::kmeans;
use aog_vision::{Point, Rect};
use ndarray::Array2;

use crate::level::OBJECT_SIZE;

const MOST_ASPECTS: usize = 4;
/// The spread of ln(width ÷ height) that one aspect covers. Twice this still leaves an IoU of three quarters.
const SPREAD: f32 = 0.18;
/// Beyond this ratio of its sides, a box is taken to be this long, which bounds the size of a model.
pub(super) const LONGEST: f32 = 25.0;

/// The aspect of each box, and each aspect's width and height in model pixels.
pub(super) fn aspects(boxes: &[Rect], seed: u64) -> (Vec<usize>, Vec<Point>) {
    let ratios: Vec<f32> = boxes.iter().map(|it| (it.width / it.height).clamp(LONGEST.recip(), LONGEST).ln()).collect();
    let rows = Array2::from_shape_fn((ratios.len(), 1), |(index, _)| ratios[index]);
    let mut labels = Vec::new();
    let mut means = Vec::new();
    for count in 1..=MOST_ASPECTS {
        labels = kmeans(rows.view(), count, 8, seed);
        let mean = |aspect: usize| {
            let own = || ratios.iter().zip(&labels).filter(|(_, label)| **label == aspect);
            own().map(|(ratio, _)| ratio).sum::<f32>() / own().count() as f32
        };
        means = (0..=labels.iter().copied().max().unwrap_or(0)).map(mean).collect();
        let squares: f32 = ratios.iter().zip(&labels).map(|(ratio, &label)| (ratio - means[label]).powi(2)).sum();
        if squares <= SPREAD * SPREAD * ratios.len() as f32 {
            break;
        }
    }
    (labels, means.iter().map(|ratio| Point::new((ratio / 2.0).exp(), (-ratio / 2.0).exp()) * OBJECT_SIZE).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_of_one_shape_share_an_aspect_whatever_their_size() {
        let sides = [(100.0, 40.0), (52.0, 20.0), (30.0, 30.0), (240.0, 100.0), (90.0, 90.0)];
        let (labels, sizes) = aspects(&sides.map(|(width, height)| Rect::new(0.0, 0.0, width, height)), 0);
        assert_eq!(labels, [0, 0, 1, 0, 1]);
        assert!((sizes[0].x / sizes[0].y - 2.5).abs() < 0.01 && sizes[1] == Point::new(OBJECT_SIZE, OBJECT_SIZE));
    }
}
