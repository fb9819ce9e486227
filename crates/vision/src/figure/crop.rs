//! The pixels around one object, with the contrast-sensitive Potts bonds of GrabCut's cut.

use ndarray::{Array2, Array3};

use super::Colours;
use super::maths::{exp, ln};
use crate::{Point, Pose, Pyramid, Rect, graph_cut, lab, plane};

/// Contrast below this Lab distance is noise.
const CONTRAST_FLOOR: f32 = 2.0;
/// The share of the price of a cut which even the strongest edge leaves.
const BOND_FLOOR: f32 = 0.05;
/// No crop has a longer side.
const LONGEST_SIDE: usize = 4096;

/// An upright piece of an image, prepared for cutting one object out of it.
#[derive(Debug, Clone)]
pub struct Crop {
    frame: Pose,
    lab: Array3<f32>,
    contrast: [Array2<f32>; 2],
    colours: Colours,
}

impl Crop {
    /// Samples `area` at `scale` image pixels to one of its own, and keeps from 2 to 4,096 of those each way.
    ///
    /// A pixel's roughness is the mean log contrast within about `grain` pixels. It tells a grey hide from grey gravel.
    pub fn new(pyramid: &Pyramid, area: Rect, scale: f32, grain: f32) -> Self {
        let frame = Pose { origin: Point::new(area.x, area.y), ..Pose::scaled(scale) };
        let [width, height] =
            [area.width, area.height].map(|side| ((side / scale).round() as usize).clamp(2, LONGEST_SIDE));
        let lab = lab(pyramid.view(&frame, width, height).view());
        let contrast = [(0, 1), (1, 0)].map(|step| contrast(&lab, step));
        let roughness = (&contrast[0] + &contrast[1]).mapv_into(|contrast| ln(CONTRAST_FLOOR + contrast));
        let colours = Colours::new(&lab, plane::blur(roughness.view(), grain));
        Self { frame, lab, contrast, colours }
    }

    /// Where it lies in the image.
    pub fn frame(&self) -> Pose {
        self.frame
    }

    /// Its rows and columns.
    pub fn size(&self) -> (usize, usize) {
        self.contrast[0].dim()
    }

    /// Its pixels in CIE L\*a\*b\*.
    pub fn lab(&self) -> &Array3<f32> {
        &self.lab
    }

    /// The Lab distance from each pixel to the next on the right, and to the next below.
    pub fn contrast(&self) -> &[Array2<f32>; 2] {
        &self.contrast
    }

    /// Its colours, from which models of the object and the ground are learned.
    pub fn colours(&self) -> &Colours {
        &self.colours
    }

    /// The likeliest figure, given the log odds of each pixel and the price of cutting between two like ones. It is
    /// empty unless the odds have the crop's size.
    pub fn cut(&self, odds: &Array2<f32>, bond: f32) -> Array2<bool> {
        if odds.dim() != self.size() {
            return Array2::default(self.size());
        }
        let [right, below] = &self.contrast;
        let mean_square =
            right.iter().chain(below).map(|contrast| contrast * contrast).sum::<f32>() / (2 * right.len()) as f32;
        let bonds = |contrast: &Array2<f32>, distance: f32| {
            let falloff = -0.5 / (distance * mean_square + 1e-3);
            contrast.mapv(|contrast| bond / distance * (BOND_FLOOR + exp(falloff * contrast * contrast)))
        };
        let diagonal = |across: isize| bonds(&contrast(&self.lab, (1, across)), std::f32::consts::SQRT_2);
        let by_step = [bonds(right, 1.0), diagonal(-1), bonds(below, 1.0), diagonal(1)];
        graph_cut(odds.view(), |from, to| by_step[if to.0 == from.0 { 0 } else { 2 + to.1 - from.1 }][from])
    }
}

/// The Lab distance from each pixel to the one `down` and `across` from it; meaningless where that leaves the crop.
fn contrast(lab: &Array3<f32>, (down, across): (usize, isize)) -> Array2<f32> {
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
