//! The upright crop on which one object is segmented, with all that is known of it before any colour is learned.

use aog_vision::{Point, Pose, lab, plane};
use ndarray::{Array2, Array3};

use super::colours::Colours;
use super::maths::ln;
use super::prior::shape_prior;
use crate::search::{Placement, Searcher};

/// Canvas pixels per model pixel, for a mask.
pub(crate) const ZOOM: f32 = 1.5;
/// Model pixels around the outline points: room for a tail that the parse missed, and ground to learn from.
const MARGIN: f32 = 20.0;
/// Roughness is the mean log contrast within about this many model pixels. It tells a grey hide from grey gravel.
const ROUGHNESS_BLUR: f32 = 3.0;
/// Contrast below this Lab distance is noise.
const CONTRAST_FLOOR: f32 = 2.0;

pub(crate) struct Canvas {
    /// The canvas in the image.
    pub(crate) frame: Pose,
    /// The object's own frame in the image, with its origin at the object's middle.
    pub(super) object: Pose,
    pub(super) lab: Array3<f32>,
    pub(crate) colours: Colours,
    /// The shape prior from all parts, and from the large parts alone.
    pub(crate) prior: Array2<f32>,
    pub(super) rough_prior: Array2<f32>,
    /// The Lab distance to the next pixel on the right, and to the next one below.
    pub(crate) contrast: [Array2<f32>; 2],
}

impl Canvas {
    /// The canvas of an ensemble of parses, of which the first is the main one.
    pub(crate) fn new(searcher: &Searcher, members: &[Placement], zoom: f32) -> Self {
        let (main, image) = (&members[0], searcher.pyramid.image());
        let whole = image.bounds();
        let area = main.bounds.grown(MARGIN * main.pose.scale).intersection(&whole);
        let frame = Pose { origin: Point::new(area.x, area.y), ..Pose::scaled(main.pose.scale / zoom) };
        let [width, height] = [area.width, area.height].map(|side| ((side / frame.scale).round() as usize).max(2));
        let lab = lab(searcher.pyramid.view(&frame, width, height).view());
        // The priors have the model's resolution, so they are averaged at that and enlarged once.
        let coarse = Pose { scale: main.pose.scale, ..frame };
        let [rows, columns] = [height, width].map(|side| (side as f32 / zoom).ceil() as usize + 1);
        let [prior, rough_prior] = shape_prior(searcher.hierarchy, members, &coarse, (rows, columns))
            .map(|map| plane::resample(map.view(), &Pose::scaled(zoom.recip()), width, height));
        let contrast = [(0, 1), (1, 0)].map(|step| contrast(&lab, step));
        let roughness = (&contrast[0] + &contrast[1]).mapv_into(|contrast| ln(CONTRAST_FLOOR + contrast));
        let colours = Colours::new(&lab, plane::blur(roughness.view(), ROUGHNESS_BLUR * zoom));
        Self { frame, object: main.centred(searcher.hierarchy), lab, colours, prior, rough_prior, contrast }
    }

    /// Rows and columns.
    pub(crate) fn size(&self) -> (usize, usize) {
        self.prior.dim()
    }
}

/// The Lab distance from each pixel to the one `down` and `across` from it; meaningless where that leaves the canvas.
pub(super) fn contrast(lab: &Array3<f32>, (down, across): (usize, isize)) -> Array2<f32> {
    let (_, rows, columns) = lab.dim();
    let step = (down * columns).saturating_add_signed(across);
    let mut squares = vec![0.0; rows * columns];
    for plane in lab.as_slice().unwrap_or_default().chunks_exact(rows * columns) {
        for (square, (here, there)) in squares.iter_mut().zip(plane.iter().zip(&plane[step..])) {
            *square += (here - there).powi(2);
        }
    }
    let mut distances = Array2::from_shape_vec((rows, columns), squares).unwrap_or_default().mapv_into(f32::sqrt);
    if across != 0 {
        distances.column_mut(if across > 0 { columns - 1 } else { 0 }).fill(0.0);
    }
    distances
}
