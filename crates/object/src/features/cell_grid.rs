//! A rectangle of model pixels on an image, and its features.

use aog_vision::{Point, Pose, Pyramid, Rect, hog, plane};
use ndarray::{Array2, Array3, Axis, Zip, s};

use super::{CELL, Features};

/// How pixels become the features that a class's templates were trained on.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Extractor {
    pub(crate) parameters: hog::Parameters,
    /// The mean of each feature over ordinary photos.
    pub(crate) means: [f32; hog::CHANNELS],
}

/// A rectangle of model pixels, in whole cells, laid on an image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct CellGrid {
    pub(crate) pose: Pose,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl CellGrid {
    /// The view that covers `area`, which is given in the pose's frame.
    pub(crate) fn covering(pose: &Pose, area: &Rect) -> Self {
        let [columns, rows] = [area.width, area.height].map(|side| ((side / CELL).ceil() as usize).max(1));
        Self { pose: pose.shifted(Point::new(area.x, area.y)), columns, rows }
    }

    /// The view that covers `area` and starts whole cells from the pose's origin, and that start in the pose's frame.
    pub(crate) fn on_grid(pose: &Pose, area: &Rect) -> (Self, Point) {
        let corner = Point::new((area.x / CELL).floor(), (area.y / CELL).floor()) * CELL;
        (Self::covering(pose, &Rect::around([corner, area.corners()[2]])), corner)
    }

    /// The same part of the image, seen in a mirror.
    pub(crate) fn mirrored(&self) -> Self {
        self.reflected_about(self.columns as f32 * CELL / 2.0)
    }

    /// The view in a mirror that stands at `x`.
    pub(crate) fn reflected_about(&self, x: f32) -> Self {
        Self { pose: Pose { mirrored: !self.pose.mirrored, ..self.pose.shifted(Point::new(2.0 * x, 0.0)) }, ..*self }
    }

    /// Its width and height in model pixels.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.columns * hog::SIDE, self.rows * hog::SIDE)
    }

    pub(crate) fn pixels(&self, pyramid: &Pyramid) -> Array3<f32> {
        pyramid.view(&self.pose, self.size().0, self.size().1)
    }

    /// The share of each cell that lies in the image.
    fn inside(&self, pyramid: &Pyramid) -> Array2<f32> {
        let (width, height) = (pyramid.image().width() as f32, pyramid.image().height() as f32);
        let [along_x, along_y] = self.pose.axes().map(|axis| axis * CELL);
        Array2::from_shape_fn((self.rows, self.columns), |(row, column)| {
            let at = self.pose.origin + along_x * (column as f32 + 0.5) + along_y * (row as f32 + 0.5);
            let depth = at.x.min(width - at.x).min(at.y).min(height - at.y);
            (depth / (CELL * self.pose.scale) + 0.5).clamp(0.0, 1.0)
        })
    }

    /// The view's features less their mean. Beyond the image they are zero, which speaks neither for a part nor
    /// against it.
    pub(crate) fn features(&self, pyramid: &Pyramid, extractor: &Extractor) -> Features {
        self.features_of(&self.pixels(pyramid), pyramid, extractor)
    }

    /// The same from pixels that stand in for the view's own.
    pub(crate) fn features_of(&self, pixels: &Array3<f32>, pyramid: &Pyramid, extractor: &Extractor) -> Features {
        Features::new(self.cells(pixels, pyramid, extractor))
    }

    /// The same before any smoothing.
    pub(crate) fn cells(&self, pixels: &Array3<f32>, pyramid: &Pyramid, extractor: &Extractor) -> Array3<f32> {
        let mut plain = extractor.parameters.features(pixels.view());
        let inside = self.inside(pyramid);
        for (mut plane, mean) in plain.outer_iter_mut().zip(extractor.means) {
            Zip::from(&mut plane).and(&inside).for_each(|value, inside| *value = (*value - mean) * inside);
        }
        // A grey photo does not say that things are grey: it says nothing of their colour.
        if pyramid.is_grey() {
            plain.slice_mut(s![hog::CHROMA, .., ..]).fill(0.0);
        }
        plain
    }

    /// A map of how much the image's colours look like the object's, as the one feature of this view's cells.
    pub(crate) fn figure_features(&self, pyramid: &Pyramid, figure: &Figure) -> Features {
        let cells = Pose { scale: self.pose.scale * CELL, ..self.pose };
        let sampled = plane::resample(figure.leaning.view(), &cells.seen_from(&figure.frame), self.columns, self.rows);
        Features::new((sampled * self.inside(pyramid)).insert_axis(Axis(0)))
    }
}

/// How much each pixel's colour is that of one object, from −1 for its ground's to 1 for its own.
pub(crate) struct Figure {
    pub(crate) frame: Pose,
    pub(crate) leaning: Array2<f32>,
}

/// The part of a pose's frame that holds the image.
pub(crate) fn image_area(pyramid: &Pyramid, pose: &Pose) -> Rect {
    let frame = Rect::new(0.0, 0.0, pyramid.image().width() as f32, pyramid.image().height() as f32);
    Rect::around(frame.corners().map(|corner| pose.to_model(corner)))
}
