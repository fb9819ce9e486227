//! From log odds to a mask: a graph cut, and the connected components that the shape prior supports.

use ndarray::{Array2, Zip};

use super::Crop;
use super::maths::sigmoid;
use crate::{Image, Mask, Point, Pose, pieces, plane};

/// A figure at a crop's resolution, with a soft edge.
#[derive(Debug, Clone)]
pub struct Segment {
    frame: Pose,
    soft: Array2<f32>,
}

impl Segment {
    /// [Cuts](Crop::cut) the figure out, and keeps the pieces in which `prior` somewhere exceeds a half. That removes
    /// what lies off the object, such as a rock of its colour.
    pub fn new(crop: &Crop, odds: &Array2<f32>, bond: f32, prior: &Array2<f32>) -> Self {
        if odds.dim() != crop.size() || prior.dim() != crop.size() {
            return Self { frame: crop.frame(), soft: Array2::zeros(crop.size()) };
        }
        let labels = pieces(crop.cut(odds, bond).view());
        let mut support = vec![0.0f32; labels.iter().max().map_or(0, |last| last + 1)];
        Zip::from(&labels).and(prior).for_each(|&piece, &share| support[piece] = support[piece].max(share));
        // The odds place the outline between pixels; the cut decides on which side each pixel lies.
        let soft = Zip::from(&labels).and(odds).map_collect(|&piece, &odds| {
            0.5 * (f32::from(piece > 0 && support[piece] > 0.5) + sigmoid(odds).clamp(0.02, 0.98))
        });
        Self { frame: crop.frame(), soft: plane::blur(soft.view(), 0.6) }
    }

    /// A number from 0 to 1 for each pixel of the crop, which is above a half on the figure.
    pub fn soft(&self) -> &Array2<f32> {
        &self.soft
    }

    /// The mask at the image's resolution.
    pub fn mask(&self, image: &Image) -> Mask {
        let (rows, columns) = self.soft.dim();
        let (start, end) = (self.frame.origin, self.frame.to_image(Point::new(columns as f32, rows as f32)));
        // The crop was rounded to its own pixels, and may end half of one short of the image's border.
        let span = |start: f32, end: f32, side: usize| {
            start as usize..((end + self.frame.scale / 2.0).ceil() as usize).min(side)
        };
        let (columns, rows) = (span(start.x, end.x, image.width()), span(start.y, end.y, image.height()));
        // A band of rows at a time, so that a large photo needs no large map of floats.
        const BAND: usize = 64;
        let mut band = (usize::MAX, Array2::zeros((0, 0)));
        Mask::from_rows(image.width(), image.height(), columns.clone(), rows, &mut |y, row| {
            if band.0 != y / BAND {
                let origin = self.frame.to_model(Point::new(columns.start as f32, (y / BAND * BAND) as f32));
                let pose = Pose { origin, ..Pose::scaled(self.frame.scale.recip()) };
                band = (y / BAND, plane::resample(self.soft.view(), &pose, columns.len(), BAND));
            }
            let soft = band.1.row(y % BAND).to_slice().unwrap_or_default();
            row.iter_mut().zip(soft).for_each(|(on, &soft)| *on = soft > 0.5);
        })
    }
}
