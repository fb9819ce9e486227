//! Intersection over union (IoU) and pixel accuracy of masks.

use crate::Mask;

/// An object counts as found when more than half of the union is shared.
const FOUND_IOU: f64 = 0.5;

/// How well found masks match true ones, as means over images. The default has seen no image, and its means are 0.
///
/// ```
/// use aog_vision::Mask;
/// use aog_vision::metrics::MaskScores;
///
/// let truth = Mask::from_fn(4, 1, |x, _| x < 2);
/// let scores = MaskScores::of_image(&truth, &Mask::from_fn(8, 2, |x, _| x < 2));
/// assert_eq!((scores.iou(), scores.pixel_accuracy(), scores.found()), (0.5, 0.75, 0.0));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MaskScores {
    images: usize,
    found: usize,
    iou_sum: f64,
    accuracy_sum: f64,
}

impl MaskScores {
    /// The scores of one image, measured at the resolution of the truth.
    pub fn of_image(truth: &Mask, found: &Mask) -> Self {
        Self::of_pixels(truth, &found.resized(truth.width(), truth.height()), truth.width() * truth.height())
    }

    /// The same without the pixels that are `ignored` and not of a true object.
    pub fn ignoring(truth: &Mask, found: &Mask, ignored: &Mask) -> Self {
        let (width, height) = (truth.width(), truth.height());
        let found = found.resized(width, height);
        let ignored = ignored.resized(width, height);
        let found = Mask::from_fn(width, height, |x, y| found.get(x, y) && (truth.get(x, y) || !ignored.get(x, y)));
        Self::of_pixels(truth, &found, width * height + ignored.overlap(truth) - ignored.area())
    }

    fn of_pixels(truth: &Mask, found: &Mask, pixels: usize) -> Self {
        let wrong = truth.area() + found.area() - 2 * truth.overlap(found);
        let iou = truth.iou(found);
        let accuracy = 1.0 - wrong as f64 / pixels.max(1) as f64;
        Self { images: 1, found: usize::from(iou > FOUND_IOU), iou_sum: iou, accuracy_sum: accuracy }
    }

    /// Adds the scores of other images.
    pub fn merge(&mut self, other: &Self) {
        self.images += other.images;
        self.found += other.found;
        self.iou_sum += other.iou_sum;
        self.accuracy_sum += other.accuracy_sum;
    }

    /// The number of images scored.
    pub fn images(&self) -> usize {
        self.images
    }

    /// The mean intersection over union.
    pub fn iou(&self) -> f64 {
        self.mean(self.iou_sum)
    }

    /// The mean share of pixels, object or ground, that are right.
    pub fn pixel_accuracy(&self) -> f64 {
        self.mean(self.accuracy_sum)
    }

    /// The share of images whose intersection over union is above one half.
    pub fn found(&self) -> f64 {
        self.mean(self.found as f64)
    }

    fn mean(&self, sum: f64) -> f64 {
        sum / self.images.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignored_pixels_are_neither_right_nor_wrong() {
        let span = |columns: std::ops::Range<usize>| Mask::from_fn(10, 1, |x, _| columns.contains(&x));
        let scores = MaskScores::ignoring(&span(0..4), &span(1..7), &span(3..6));
        assert_eq!((scores.iou(), scores.pixel_accuracy()), (0.6, 0.75));
    }
}
