//! A rectangle of model pixels on an image, and its features.

use aog_vision::{Point, Pose, Pyramid, Rect, hog, plane};
use ndarray::{Array2, Array3, Axis, s};

use super::{CELL, Features, Maps};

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

    /// The pose of its maps of every `step`-th cell. In a mirror, their last column comes first.
    pub(crate) fn pose_on_grid(&self, step: usize, mirrored: bool) -> Pose {
        if mirrored {
            Self { columns: (self.columns - 1) / step * step + 1, ..*self }.mirrored().pose
        } else {
            self.pose
        }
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

    /// The share of each cell that lies in the image; `None` if all of them do.
    fn inside(&self, pyramid: &Pyramid) -> Option<Array2<f32>> {
        let (width, height) = (pyramid.image().width() as f32, pyramid.image().height() as f32);
        let [along_x, along_y] = self.pose.axes().map(|axis| axis * CELL);
        let gain = (CELL * self.pose.scale).recip();
        let share = |row: i32, column: i32| {
            let at = self.pose.origin + along_x * (column as f32 + 0.5) + along_y * (row as f32 + 0.5);
            // Comparisons, since `min` must mind NaN and so does not vectorise well.
            let least = |a: f32, b: f32| if a < b { a } else { b };
            (least(least(at.x, width - at.x), least(at.y, height - at.y)) * gain + 0.5).clamp(0.0, 1.0)
        };
        let (bottom, right) = (self.rows as i32 - 1, self.columns as i32 - 1);
        let corners = [(0, 0), (0, right), (bottom, 0), (bottom, right)];
        corners.into_iter().any(|(row, column)| share(row, column) < 1.0).then(|| {
            let mut shares = Array2::zeros((self.rows, self.columns));
            for (row, line) in (0..).zip(shares.as_slice_mut().unwrap_or_default().chunks_exact_mut(self.columns)) {
                (0..).zip(line).for_each(|(column, out)| *out = share(row, column));
            }
            shares
        })
    }

    /// The view's features less their mean, ready for the templates.
    pub(crate) fn maps(&self, pyramid: &Pyramid, extractor: &Extractor) -> Maps {
        Features::new(self.cells(pyramid, extractor), 1).maps(false)
    }

    /// The same from pixels that stand in for the view's own.
    pub(crate) fn maps_of(&self, pixels: &Array3<f32>, pyramid: &Pyramid, extractor: &Extractor) -> Maps {
        Features::new(self.centred(extractor.parameters.features(pixels.view()), pyramid, extractor), 1).maps(false)
    }

    /// The same before any smoothing.
    pub(crate) fn cells(&self, pyramid: &Pyramid, extractor: &Extractor) -> Array3<f32> {
        self.centred(extractor.parameters.features_at(pyramid, &self.pose, self.columns, self.rows), pyramid, extractor)
    }

    /// Beyond the image features are zero, which speaks neither for a part nor against it.
    fn centred(&self, mut plain: Array3<f32>, pyramid: &Pyramid, extractor: &Extractor) -> Array3<f32> {
        let inside = self.inside(pyramid);
        for (mut plane, mean) in plain.outer_iter_mut().zip(extractor.means) {
            match &inside {
                Some(inside) => plane.zip_mut_with(inside, |value, inside| *value = (*value - mean) * inside),
                None => plane -= mean,
            }
        }
        // A grey photo does not say that things are grey: it says nothing of their colour.
        if pyramid.is_grey() {
            plain.slice_mut(s![hog::CHROMA, .., ..]).fill(0.0);
        }
        plain
    }

    /// A map of how much the image's colours look like the object's, as the one feature of this view's cells.
    pub(crate) fn figure_cells(&self, pyramid: &Pyramid, figure: &Figure) -> Array3<f32> {
        let cells = Pose { scale: self.pose.scale * CELL, ..self.pose };
        let mut sampled =
            plane::resample(figure.leaning.view(), &cells.seen_from(&figure.frame), self.columns, self.rows);
        if let Some(inside) = self.inside(pyramid) {
            sampled *= &inside;
        }
        sampled.insert_axis(Axis(0))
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
