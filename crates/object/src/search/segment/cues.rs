//! What is known of each pixel, given a guess at the mask. Every cue has about unit range.

use aog_vision::figure::maths::{ln, logit};
use aog_vision::{Point, plane};
use ndarray::{Array2, Axis};

use super::canvas::Canvas;
use super::edge_aware::Edges;
use super::matte::{self, Matte};
use super::occlusion::{self, Occlusion};
use crate::level::OBJECT_SIZE;
use crate::model::PIXEL_CUES;

const _: () = assert!(PIXEL_CUES == FIXED + GUESSED + matte::FIXED + matte::GUESSED + occlusion::CUES);
const FIXED: usize = 16;
const GUESSED: usize = 16;

fn blur(map: &Array2<f32>, sigma: f32) -> Array2<f32> {
    plane::blur(map.view(), sigma)
}

/// The cues that do not depend on the guess.
pub(crate) struct Cues<'a> {
    canvas: &'a Canvas,
    edges: Edges,
    shape_odds: Array2<f32>,
    fixed: [Array2<f32>; FIXED],
    matte: Matte,
    occlusion: Occlusion,
}

/// All cues for one guess, and the log odds of the plain rule, which the network corrects.
pub(crate) struct CuePlanes<'a> {
    fixed: &'a [Array2<f32>; FIXED],
    guessed: [Array2<f32>; GUESSED],
    matte: (&'a [Array2<f32>; matte::FIXED], [Array2<f32>; matte::GUESSED]),
    occlusion: &'a [Array2<f32>; occlusion::CUES],
    pub(crate) plain_odds: Array2<f32>,
}

impl CuePlanes<'_> {
    pub(crate) fn slices(&self) -> Vec<&[f32]> {
        self.fixed
            .iter()
            .chain(&self.guessed)
            .chain(self.matte.0)
            .chain(&self.matte.1)
            .chain(self.occlusion)
            .map(|plane| plane.as_slice().unwrap_or_default())
            .collect()
    }
}

impl<'a> Cues<'a> {
    pub(crate) fn new(canvas: &'a Canvas) -> Self {
        let edges = Edges::new(canvas.crop.contrast());
        let shape_odds = blur(&canvas.prior, 1.5).mapv_into(logit);
        let [light, red, yellow] = [0, 1, 2].map(|channel| canvas.crop.lab().index_axis(Axis(0), channel).to_owned());
        let gradient =
            (&canvas.crop.contrast()[0] + &canvas.crop.contrast()[1]).mapv_into(|contrast| ln(1.0 + contrast) - 2.0);
        let along = |axis: fn(Point) -> f32| {
            let at = |x: f32, y: f32| {
                axis(canvas.object.to_model(canvas.crop.frame().to_image(Point::new(x, y)))) / (OBJECT_SIZE / 2.0)
            };
            let first = at(0.5, 0.5);
            let right = at(1.0, 0.0) - at(0.0, 0.0);
            let down = at(0.0, 1.0) - at(0.0, 0.0);
            Array2::from_shape_fn(canvas.size(), |(y, x)| first + right * x as f32 + down * y as f32)
        };
        let roughness = blur(&gradient, 1.0);
        let occlusion = occlusion::occlusion(canvas, &roughness, &edges);
        let matte = Matte::new(canvas, light.clone(), roughness.clone());
        let fixed = [
            &shape_odds * 0.5,
            &canvas.prior * 2.0 - 1.0,
            blur(&canvas.prior, 4.0) * 4.0 - 2.0,
            blur(&canvas.prior, 10.0) * 4.0 - 2.0,
            canvas.rough_prior.mapv(|share| 0.5 * logit(share)),
            edges.smooth(&canvas.prior, 12.0, 30.0) * 4.0 - 2.0,
            (&light - &blur(&light, 1.5)) * 0.15,
            (&light - &blur(&light, 5.0)) * 0.08,
            light * 0.04 - 2.0,
            // Hue itself would teach the network the coats of the training objects.
            (&red - &blur(&red, 5.0)) * 0.15,
            (&yellow - &blur(&yellow, 5.0)) * 0.15,
            roughness,
            blur(&gradient, 4.0),
            edges.smooth(&gradient, 12.0, 60.0),
            along(|at| at.x),
            along(|at| at.y),
        ];
        Self { canvas, edges, shape_odds, fixed, matte, occlusion }
    }

    /// How unlike the rest of the object each pixel is in hue.
    pub(crate) fn odd_hue(&self) -> &Array2<f32> {
        &self.occlusion.odd_hue
    }

    /// `guess` is the probability of the object at each pixel.
    pub(crate) fn read(&self, guess: &Array2<f32>) -> CuePlanes<'_> {
        let [shape_weight, colour_weight, lean] = self.canvas.rule.weights;
        let colour = self.canvas.crop.colours().global_ratio(guess);
        let [near, wide, overall] = self.canvas.crop.colours().local_ratios(guess).map(|odds| odds * 0.3);
        let mut plain_odds = &self.shape_odds * shape_weight + &colour * colour_weight + lean;
        let soft = blur(guess, 2.0);
        let distance_to = |side: f32| {
            let starts = soft.mapv(|share| if (share - side).abs() < 0.08 { 0.0 } else { 200.0 });
            self.edges.distance(starts).mapv_into(|distance| 0.6 * ln(1.0 + distance) - 1.0)
        };
        // How well colour agrees with the guess at all tells how far to trust it in this image.
        let agreement = colour.iter().zip(guess).map(|(ratio, share)| ratio * (2.0 * share - 1.0)).sum::<f32>()
            / colour.len() as f32;
        let smoothed = self.edges.smooth(&plain_odds, 8.0, 20.0) * 0.4;
        let (nearby, blurred) = (blur(&near, 1.2), blur(guess, 6.0) * 4.0 - 2.0);
        if let Some([weights @ .., lean]) = self.canvas.rule.sharpening {
            let shape = self.canvas.rough_prior.mapv(|share| 0.5 * logit(share));
            plain_odds.fill(lean);
            weights
                .into_iter()
                .zip([&smoothed, &nearby, &blurred, &shape])
                .for_each(|(weight, cue)| plain_odds.scaled_add(weight, cue));
        }
        let guessed = [
            &colour * 0.4,
            blur(&colour, 1.2) * 0.4,
            blur(&colour, 4.0) * 0.5,
            smoothed,
            self.edges.smooth(guess, 40.0, 40.0) * 4.0 - 2.0,
            nearby,
            blur(&wide, 3.0),
            near,
            wide,
            overall,
            guess.mapv(|share| 0.5 * logit(share)),
            &soft * 4.0 - 2.0,
            blurred,
            distance_to(1.0),
            distance_to(0.0),
            Array2::from_elem(guess.dim(), agreement - 2.0),
        ];
        let matte = (&self.matte.fixed, self.matte.read(guess, &self.edges));
        CuePlanes { fixed: &self.fixed, guessed, matte, occlusion: &self.occlusion.cues, plain_odds }
    }
}
