//! The upright crop on which one object is segmented, with all that is known of it before any colour is learned.

use aog_vision::figure::Crop;
use aog_vision::figure::maths::{logit, sigmoid};
use aog_vision::{Pose, plane};
use ndarray::{Array2, Zip};

use super::prior::shape_prior;
use crate::model::{Rule, TerminalParameters};
use crate::search::{Placement, Searcher};

/// Model pixels around the outline points: room for a tail that the parse missed, and ground to learn from.
const MARGIN: f32 = 20.0;
/// Roughness is measured over about this many model pixels.
const GRAIN: f32 = 3.0;

pub(crate) struct Canvas {
    pub(crate) crop: Crop,
    /// The object's own frame in the image, with its origin at the object's middle.
    pub(super) object: Pose,
    /// The shape prior from all parts, and from the large parts alone. With terminals, their figure and the shape
    /// prior together, and the shape prior alone.
    pub(crate) prior: Array2<f32>,
    pub(super) rough_prior: Array2<f32>,
    pub(super) is_grey: bool,
    pub(super) rule: Rule,
}

impl Canvas {
    /// The canvas of one parse, without a rough prior.
    pub(crate) fn new(searcher: &Searcher, placement: &Placement, zoom: f32) -> Self {
        Self::with_priors::<1>(searcher, std::slice::from_ref(placement), zoom)
    }

    /// That of an ensemble of parses, of which the first is the main one.
    fn with_priors<const PRIORS: usize>(searcher: &Searcher, members: &[Placement], zoom: f32) -> Self {
        let main = &members[0];
        let image = searcher.pyramid.image();
        let whole = image.bounds();
        let area = main.bounds.grown(MARGIN * main.pose.scale).intersection(&whole);
        let crop = Crop::new(searcher.pyramid, area, main.pose.scale / zoom, GRAIN * zoom);
        let (height, width) = crop.size();
        // The priors have the model's resolution, so they are averaged at that and enlarged once.
        let coarse = Pose { scale: main.pose.scale, ..crop.frame() };
        let [rows, columns] = [height, width].map(|side| (side as f32 / zoom).ceil() as usize + 1);
        let priors = shape_prior::<PRIORS>(searcher.hierarchy, members, &coarse, (rows, columns));
        let mut priors =
            priors.iter().map(|map| plane::resample(map.view(), &Pose::scaled(zoom.recip()), width, height));
        let [prior, rough_prior] = [(); 2].map(|()| priors.next().unwrap_or_default());
        let (object, is_grey) = (main.centred(searcher.hierarchy), searcher.pyramid.is_grey());
        Self { crop, object, prior, rough_prior, is_grey, rule: Rule::PLAIN }
    }

    /// The canvas for a mask. With trained terminals, their figure is most of the prior, and the shape says which
    /// object a pixel is of.
    pub(crate) fn for_mask(searcher: &Searcher, members: &[Placement], zoom: f32) -> Self {
        /// The shape prior, blurred over these model pixels, vetoes a pixel where it is below this share.
        const REACH: (f32, f32) = (10.0, 0.02);

        let mut canvas = Self::with_priors::<2>(searcher, members, zoom);
        let Some((reading, figure)) = searcher.reading.and_then(|it| Some((it, it.figure.as_ref()?))) else {
            return canvas;
        };
        let TerminalParameters { figure_gain, shape_gain, rule, .. } = reading.terminals.parameters;
        let (rows, columns) = canvas.size();
        let leaning =
            plane::resample(figure.leaning.view(), &canvas.crop.frame().seen_from(&figure.frame), columns, rows);
        let near = plane::blur(canvas.prior.view(), REACH.0 * zoom);
        let fused = Zip::from(&leaning).and(&canvas.prior).and(&near).map_collect(|leaning, &shape, near| {
            sigmoid(0.5 * figure_gain * leaning + shape_gain * logit(shape)) * (near / REACH.1).min(1.0)
        });
        canvas.rough_prior = std::mem::replace(&mut canvas.prior, fused);
        canvas.rule = rule;
        canvas
    }

    /// Rows and columns.
    pub(crate) fn size(&self) -> (usize, usize) {
        self.prior.dim()
    }
}
