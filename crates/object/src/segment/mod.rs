//! From a parse to a mask: a shape prior, colour models of this one object, a pixel classifier and a graph cut.

mod canvas;
mod colours;
mod cues;
pub(crate) mod maths;
mod network;
mod prior;
mod spread;

use aog_vision::{Image, Mask, Point, Pose, graph_cut, pieces, plane};
use ndarray::{Array2, Zip};

pub(crate) use canvas::{Canvas, ZOOM};
pub(crate) use cues::{CUES, Cues};
use maths::{exp, sigmoid};
pub(crate) use network::{LAYERS, Network};
pub(crate) use prior::ensemble;

/// How often colours are learned from the guess and the guess from the colours.
pub(crate) const ROUNDS: usize = 2;
/// The price of cutting between two like pixels, when the plain rule decides, and when a network does: it has already
/// weighed each pixel's neighbours.
const PLAIN_BOND: f32 = 2.0;
const NETWORK_BOND: f32 = 1.0;
/// The share of that price which even the strongest edge leaves.
const BOND_FLOOR: f32 = 0.05;

/// Decides which pixels of a canvas are the object.
#[derive(Debug, Clone, Default)]
pub(crate) struct Segmenter {
    /// A correction to the plain rule for each round; none if there was no held-out parse to learn them from.
    pub(crate) networks: Vec<Network>,
}

impl Segmenter {
    /// The probability of the object at each pixel, and its log odds, after some rounds.
    pub(crate) fn guess(&self, canvas: &Canvas, cues: &Cues, rounds: usize) -> (Array2<f32>, Array2<f32>) {
        let (mut guess, mut odds) = (canvas.prior.clone(), Array2::zeros(canvas.size()));
        for round in 0..rounds {
            let reading = cues.read(&guess);
            odds = reading.plain_odds.clone();
            guess = match (self.networks.get(round), odds.as_slice_mut()) {
                (Some(network), Some(values)) => {
                    network.add_to(&reading.planes(), values);
                    odds.mapv(sigmoid)
                }
                _ if round + 1 < rounds => cut(canvas, &odds, PLAIN_BOND).mapv(f32::from),
                _ => odds.mapv(sigmoid),
            };
        }
        (guess, odds)
    }

    pub(crate) fn segment(&self, canvas: &Canvas) -> Segment {
        let (_, odds) = self.guess(canvas, &Cues::new(canvas), ROUNDS);
        let mut figure = cut(canvas, &odds, if self.networks.is_empty() { PLAIN_BOND } else { NETWORK_BOND });
        drop_strays(&mut figure, &canvas.prior);
        // The odds place the outline between pixels; the cut decides on which side each pixel lies.
        let soft = Zip::from(&figure)
            .and(&odds)
            .map_collect(|&on, &odds| 0.5 * (f32::from(on) + sigmoid(odds).clamp(0.02, 0.98)));
        Segment { frame: canvas.frame, soft: plane::blur(soft.view(), 0.6) }
    }
}

fn cut(canvas: &Canvas, odds: &Array2<f32>, bond: f32) -> Array2<bool> {
    let [right, below] = &canvas.contrast;
    let mean_square =
        right.iter().chain(below).map(|contrast| contrast * contrast).sum::<f32>() / (2 * right.len()) as f32;
    let bonds = |contrast: &Array2<f32>, distance: f32| {
        let falloff = -0.5 / (distance * mean_square + 1e-3);
        contrast.mapv(|contrast| bond / distance * (BOND_FLOOR + exp(falloff * contrast * contrast)))
    };
    let diagonal = |across: isize| bonds(&canvas::contrast(&canvas.lab, (1, across)), std::f32::consts::SQRT_2);
    let by_step = [bonds(right, 1.0), diagonal(-1), bonds(below, 1.0), diagonal(1)];
    graph_cut(odds.view(), |from, to| by_step[if to.0 == from.0 { 0 } else { 2 + to.1 - from.1 }][from])
}

/// Removes the pieces that lie off the parse, such as a rock of the object's colour.
fn drop_strays(figure: &mut Array2<bool>, prior: &Array2<f32>) {
    let labels = pieces(figure.view());
    let mut support = vec![0.0f32; labels.iter().max().map_or(0, |last| last + 1)];
    Zip::from(&labels).and(prior).for_each(|&piece, &share| support[piece] = support[piece].max(share));
    Zip::from(figure).and(&labels).for_each(|on, &piece| *on &= support[piece] > 0.5);
}

/// A mask at the canvas's resolution, with a soft edge.
pub(crate) struct Segment {
    frame: Pose,
    pub(crate) soft: Array2<f32>,
}

impl Segment {
    /// The mask at the image's resolution.
    pub(crate) fn mask(&self, image: &Image) -> Mask {
        let (rows, columns) = self.soft.dim();
        let (start, end) = (self.frame.origin, self.frame.to_image(Point::new(columns as f32, rows as f32)));
        // The canvas was rounded to its own pixels, and may end half of one short of the image's border.
        let span = |start: f32, end: f32, side: usize| {
            start as usize..((end + self.frame.scale / 2.0).ceil() as usize).min(side)
        };
        let (columns, rows) = (span(start.x, end.x, image.width()), span(start.y, end.y, image.height()));
        // A band of rows at a time, so that a large photo needs no large map of floats.
        const BAND: usize = 64;
        let mut band = (usize::MAX, Array2::zeros((0, 0)));
        Mask::from_window(image.width(), image.height(), columns.clone(), rows, |x, y| {
            if band.0 != y / BAND {
                let origin = self.frame.to_model(Point::new(columns.start as f32, (y / BAND * BAND) as f32));
                let pose = Pose { origin, ..Pose::scaled(self.frame.scale.recip()) };
                band = (y / BAND, plane::resample(self.soft.view(), &pose, columns.len(), BAND));
            }
            band.1[[y % BAND, x - columns.start]] > 0.5
        })
    }
}
