//! The upright crop on which one object is segmented, with all that is known of it before any colour is learned.

use aog_vision::figure::Crop;
use aog_vision::{Pose, plane};
use ndarray::Array2;

use super::prior::shape_prior;
use crate::search::{Placement, Searcher};

/// Canvas pixels per model pixel, for a mask.
pub(crate) const ZOOM: f32 = 1.5;
/// Model pixels around the outline points: room for a tail that the parse missed, and ground to learn from.
const MARGIN: f32 = 20.0;
/// Roughness is measured over about this many model pixels.
const GRAIN: f32 = 3.0;

pub(crate) struct Canvas {
    pub(crate) crop: Crop,
    /// The object's own frame in the image, with its origin at the object's middle.
    pub(super) object: Pose,
    /// The shape prior from all parts, and from the large parts alone.
    pub(crate) prior: Array2<f32>,
    pub(super) rough_prior: Array2<f32>,
    pub(super) is_grey: bool,
}

impl Canvas {
    /// The canvas of an ensemble of parses, of which the first is the main one.
    pub(crate) fn new(searcher: &Searcher, members: &[Placement], zoom: f32) -> Self {
        let main = &members[0];
        let image = searcher.pyramid.image();
        let whole = image.bounds();
        let area = main.bounds.grown(MARGIN * main.pose.scale).intersection(&whole);
        let crop = Crop::new(searcher.pyramid, area, main.pose.scale / zoom, GRAIN * zoom);
        let (height, width) = crop.size();
        // The priors have the model's resolution, so they are averaged at that and enlarged once.
        let coarse = Pose { scale: main.pose.scale, ..crop.frame() };
        let [rows, columns] = [height, width].map(|side| (side as f32 / zoom).ceil() as usize + 1);
        let [prior, rough_prior] = shape_prior(searcher.hierarchy, members, &coarse, (rows, columns))
            .map(|map| plane::resample(map.view(), &Pose::scaled(zoom.recip()), width, height));
        Self { crop, object: main.centred(searcher.hierarchy), prior, rough_prior, is_grey: searcher.pyramid.is_grey() }
    }

    /// Rows and columns.
    pub(crate) fn size(&self) -> (usize, usize) {
        self.prior.dim()
    }
}
